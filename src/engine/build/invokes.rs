//! An `<invoke>`, as the chart that holds it sees it.

use super::builder::Builder;
use super::hearing::{done_invoke_events, failed_invoke_event};
use super::invoked::Invoked;
use crate::chart::{self, Part, Payload, Service};
use crate::engine::address::Errand;
use crate::engine::code::{Action, Block, Code, Destination, EventName, Label, Statement};
use crate::engine::events::NO_EVENT;
use crate::engine::sub_chart::SubChart;
use crate::expr::{Operator, Value};
use crate::text::Place;

impl<'a> Builder<'a, '_> {
    /// Before any action is read, since one may send to a sub-chart that stands later in the text.
    pub(super) fn number_invocations(&mut self) {
        let is_reached = self.machine.hears_outside(self.root);
        for invocation in &self.chart.invocations {
            let is_activity = matches!(invocation.service, Service::Activity { .. });
            let invoked = Invoked {
                number: self.shared.invoked.len() + 1,
                name: self.full_name(&invocation.name),
                invocation,
                parent: self.chart,
                parent_number: self.number(),
                done_event: self.first_heard(&done_invoke_events(invocation)),
                failed_event: self.heard_event(&failed_invoke_event(invocation)),
                given: Vec::new(),
            };
            let sub_chart = SubChart {
                name: invoked.name.clone(),
                root: self.root,
                parent: self.number(),
                holder: self.root,
                dialect: invoked.chart().language.dialect(),
                hears_outside: is_activity || (is_reached && invocation.forwards),
                errands: Default::default(),
                activity: None,
                resumption: Block::new(),
            };
            self.instance_mut().sub_charts.push(sub_chart);
            if invocation.forwards {
                self.on_event.push(forwarding(invoked.number, &invocation.element.place()));
            }
            self.shared.invoked.push(invoked);
        }
    }

    pub(super) fn children(&self) -> Vec<Invoked<'a>> {
        self.shared.invoked.iter().filter(|invoked| invoked.parent_number == self.number()).cloned().collect()
    }

    pub(super) fn child_with_id(&self, id: &str) -> Option<usize> {
        self.children().iter().find(|child| child.invocation.id == id).map(|child| child.number)
    }

    pub(super) fn sub_chart_mut(&mut self, number: usize) -> &mut SubChart {
        &mut self.instance_mut().sub_charts[number - 1]
    }

    /// Each starts once the chart has come to rest in the state, and is cancelled after the state's exit actions.
    pub(super) fn add_invocations(&mut self, state: usize) {
        for part in &self.model.states[state].parts {
            let Part::Other(invoke) = part else { continue };
            let is_meant =
                |child: &Invoked| child.invocation.element.get().identity() == invoke.element.get().identity();
            let Some(child) = self.children().into_iter().find(is_meant) else { continue };
            let place = invoke.element.place();
            let holder = self.machine.state_in_chart(self.state);
            self.sub_chart_mut(child.number).holder = self.machine.state_from_chart(self.instance, holder);
            let prepare = self.letter(Errand::Prepare.of(child.number), NO_EVENT, Code::NULL, Vec::new());
            let on_entry = vec![self.now_run(&invoke.element), prepare.at(&place)];
            self.state_mut(state).on_entry.push(on_entry);
            self.define_preparation(invoke, &child, state);
            self.define_finalize(invoke, child.number);
            self.state_mut(state).on_exit.push(vec![stopping(child.number, &place)]);
        }
    }

    fn define_preparation(&mut self, invoke: &chart::Action, child: &Invoked, state: usize) {
        let element = invoke.element.get();
        let place = element.place();
        let mut block = Block::new();
        if let Some(kind) = element.keep_attribute("typeexpr") {
            block.push(self.require_scxml_type(&kind).at(&place));
        }
        if let Some(location) = element.keep_attribute("idlocation") {
            let name = self.text(&location);
            match self.variable(&name) {
                Some(variable) => block.extend(self.assignment(variable, Code::text(&child.invocation.id), &place)),
                None => block.push(Action::Evaluate(Self::undeclared(&name)).at(&place)),
            }
        }
        let fields = match Payload::fields_of(element) {
            Some(Payload::Fields(names, parameters)) => self.fields(names.as_ref(), &parameters),
            _ => Vec::new(),
        };
        if let Service::Activity { start, cancel } = &child.invocation.service {
            let arguments = fields.into_iter().map(|(_, value)| value).collect();
            block.extend(self.activity_start(child, start, arguments));
            let cancelling = self.activity_cancel(child, cancel);
            self.state_mut(state).on_exit.push(vec![cancelling]);
        } else {
            self.shared.invoked[child.number - 1].given = fields.iter().map(|(name, _)| name.clone()).collect();
            let given = fields.iter().map(|(name, value)| (name.as_str(), value.clone()));
            let payload = if fields.is_empty() { Code::NULL } else { Code::record(given) };
            block.push(self.letter(Errand::Begin.of(child.number), NO_EVENT, payload, Vec::new()).at(&place));
        }
        self.sub_chart_mut(child.number).errands[Errand::Prepare as usize] = block;
    }

    /// It runs before the parent takes an event from the sub-chart, which is then forwarded like any other.
    fn define_finalize(&mut self, invoke: &chart::Action, child: usize) {
        let mut block = Block::new();
        for finalize in invoke.inner.iter().filter(|inner| inner.element.get().name() == "finalize") {
            block.push(Action::Try(self.block(&finalize.inner), Block::new()).at(&finalize.element.place()));
        }
        for other in self.children().iter().filter(|other| other.invocation.forwards) {
            block.push(forwarding(other.number, &invoke.element.place()));
        }
        self.sub_chart_mut(child).errands[Errand::Up as usize] = block;
    }
}

/// Hands the event on to a sub-chart, if that is running.
fn forwarding(chart: usize, place: &Place) -> Statement {
    let label = Some(Box::new(Label { address: Some(Errand::Down.of(chart)), details: Code::EventDetails }));
    let event = EventName::Computed(Code::EventName, Vec::new());
    let send = Action::Send { to: Destination::Letters, event, payload: Code::Payload, label };
    Action::If(vec![(Code::Runs(chart).with(Operator::And, Code::EventName), vec![send.at(place)])]).at(place)
}

/// What a sub-chart has said by the time that it ends of itself still arrives.
fn stopping(chart: usize, place: &Place) -> Statement {
    let stop = |is_cancelled| vec![Action::Stop { chart, is_cancelled }.at(place)];
    Action::If(vec![(Code::Runs(chart), stop(true)), (Code::Constant(Value::Boolean(true)), stop(false))]).at(place)
}
