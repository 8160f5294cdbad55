//! How an instance's charts take turns: letters, and the starting and stopping of sub-charts.

use super::address::Errand;
use super::events::{Message, NO_EVENT};
use super::host::{Host, Note};
use super::machine::Kind;
use super::sub_chart::OWN_CHART;
use super::turn::Turn;
use crate::expr::Value;

impl<H: Host> Turn<'_, H> {
    /// Takes an event that has come to the instance. A sub-chart's timer becomes a letter.
    #[inline]
    pub fn hear(&mut self, message: &Message) {
        if message.address().is_some() {
            return self.engine.letters.push_back(message.clone());
        }
        self.run(&self.machine.instances[self.instance].on_event, message);
        self.take_transitions(message.event, message);
    }

    /// The chart that it is for has the turn from now on.
    pub(super) fn open(&mut self, letter: &Message) {
        let address = letter.address().expect("a letter has an address");
        let sub_chart = self.machine.instances[self.instance].sub_chart(address.chart);
        self.engine.chart = sub_chart.reader(address);
        if letter.event != NO_EVENT {
            self.host.observe(Note::Opened(letter));
        }
        self.run(&sub_chart.errands[address.errand as usize], letter);
        if letter.event != NO_EVENT {
            self.take_transitions(letter.event, letter);
        }
    }

    pub(super) fn is_running(&self, chart: usize) -> bool {
        let root = self.machine.instances[self.instance].root_of(chart);
        self.npc.first_active(self.machine.descendants(root)).is_some()
    }

    pub(super) fn start_sub_chart(&mut self, chart: usize, current: &Message) {
        let sub_chart = self.machine.instances[self.instance].sub_chart(chart);
        if let Some(activity) = sub_chart.activity {
            let ticket = &mut self.npc.variables[activity.ticket];
            *ticket = Value::Number(if let Value::Number(last) = *ticket { last + 1.0 } else { activity.first_ticket });
        }
        self.enter_initial_states(sub_chart.root, current);
    }

    pub(super) fn stop_sub_chart(&mut self, chart: usize, is_cancelled: bool, current: &Message) {
        debug_assert_ne!(chart, OWN_CHART);
        let machine = self.machine;
        let root = machine.instances[self.instance].root_of(chart);
        let outer = std::mem::replace(&mut self.engine.chart, chart);
        let raised_before = self.engine.raised.len();
        self.exit_below(root, current);
        self.engine.raised.truncate(raised_before);
        self.engine.chart = outer;

        for state in machine.descendants(root) {
            if let Kind::History { record, .. } = machine.states[state].kind {
                for offset in 0..machine.descendants(machine.states[state].parent).len() {
                    self.npc.bits.put(record + offset, false);
                }
            }
        }
        let errand_of = |message: &Message| match message.address() {
            Some(address) if address.chart == chart => Some(address.errand),
            _ => None,
        };
        self.engine.letters.retain(|letter| errand_of(letter).is_none_or(|it| it == Errand::Up && !is_cancelled));
        let instance = self.instance;
        for timer in self.npc.timers.extract_if(.., |it| it.instance == instance && errand_of(&it.message).is_some()) {
            self.host.observe(Note::TimerCancelled(&timer));
        }
    }
}
