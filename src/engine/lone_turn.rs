//! One instance on its own, with only the data that is tracked, a round at a time.
//! It serves a host that tries every assumption.

use std::collections::VecDeque;

use super::events::{EventId, Message, NO_EVENT};
use super::host::{Datum, Host};
use super::machine::Machine;
use super::npc::{Npc, Timer};
use super::sub_chart::OWN_CHART;
use super::turn::{Engine, Turn};
use super::vague::Vague;
use crate::chart::Time;
use crate::expr::Value;
use crate::project::InstanceId;

/// What begins a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opening<'a> {
    Start,
    /// With no payload given, it may have any.
    Event(EventId, Option<&'a Value>),
    /// One of the pending timers, by its index.
    Timer(usize),
    /// An event that the instance does not hear, or none, has it try its eventless transitions again.
    Retry(EventId),
}

/// An instance in the middle of its turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoneTurn {
    pub npc: Npc,
    raised: VecDeque<Message>,
    letters: VecDeque<Message>,
    /// Which of its charts has the turn.
    chart: usize,
    current: Message,
}

impl LoneTurn {
    pub fn new(npc: Npc) -> Self {
        Self { npc, raised: VecDeque::new(), letters: VecDeque::new(), chart: OWN_CHART, current: Message::default() }
    }

    /// Takes the opening, or with none the next round. Returns whether the turn goes on.
    pub fn advance(
        &mut self,
        engine: &mut Engine,
        machine: &Machine,
        instance: InstanceId,
        opening: Option<Opening>,
        host: &mut impl Host,
    ) -> bool {
        self.swap_work(engine);
        let mut turn = Turn { engine, machine, npc: &mut self.npc, host, instance };
        let mut goes_on = true;
        match opening {
            Some(Opening::Start) => turn.enter_chart(),
            Some(Opening::Event(event, Some(payload))) => self.current = Message::new(event, payload.clone()),
            Some(Opening::Event(event, None) | Opening::Retry(event)) => {
                let is_tracked = turn.host.tracks(Datum::Payload(event));
                self.current = Message::new(event, if is_tracked { Vague::Any.value() } else { Value::Null });
            }
            Some(Opening::Timer(index)) => self.current = turn.npc.timers.remove(index).message,
            None => {
                let mut raised = None;
                goes_on = turn.round(&mut raised, &self.current);
                if let Some(message) = raised {
                    self.current = message;
                }
            }
        }
        if matches!(opening, Some(Opening::Event(..) | Opening::Timer(_))) && self.current.event != NO_EVENT {
            turn.hear(&self.current);
        }
        if opening.is_some() {
            if self.current.address().is_some() {
                self.current = Message::default();
            }
            turn.run(&machine.instances[instance].retries, &self.current);
        }
        self.swap_work(engine);
        engine.empty_queues();
        let is_kept = |datum| host.tracks(datum);
        for message in self.raised.iter_mut().chain(&mut self.letters) {
            message.forget_data(is_kept(Datum::Payload(message.event)));
        }
        self.npc.forget_data(machine, is_kept);
        goes_on
    }

    fn swap_work(&mut self, engine: &mut Engine) {
        std::mem::swap(&mut engine.raised, &mut self.raised);
        std::mem::swap(&mut engine.letters, &mut self.letters);
        std::mem::swap(&mut engine.chart, &mut self.chart);
    }
}

impl Npc {
    /// Leaves what the verifier tells apart: states, histories, which timers are pending, and the data that it keeps.
    pub fn forget_data(&mut self, machine: &Machine, is_kept: impl Fn(Datum) -> bool) {
        for (variable, value) in self.variables.iter_mut().enumerate() {
            if !is_kept(Datum::Variable(variable)) {
                *value = Value::Null;
            }
        }
        self.waiting.clear();
        for timer in &mut self.timers {
            timer.forget_data(machine, &is_kept);
        }
        self.timers.sort_by_cached_key(|Timer { instance, message, id, .. }| {
            (*instance, message.event, message.address(), id.quoted(), message.payload.quoted())
        });
    }

    pub fn drop_timer(&mut self, index: usize) {
        self.timers.remove(index);
    }

    pub fn repeat_timer(&mut self, index: usize) {
        self.timers.insert(index, self.timers[index].clone());
    }
}

impl Timer {
    pub fn forget_data(&mut self, machine: &Machine, is_kept: impl Fn(Datum) -> bool) {
        self.remaining = Time(0);
        self.message.forget_data(is_kept(Datum::Payload(self.message.event)));
        // The members of one of the game's objects may change while the timer runs.
        if let Some(Vague::Thing { is_not, .. }) = Vague::of(&self.message.payload) {
            self.message.payload = Vague::Thing { is_not, members: Default::default() }.value();
        }
        if machine.instances[self.instance].has_free_timer_ids {
            self.id = Value::Null;
        }
    }
}
