//! Sending, raising and cancelling.

use super::builder::Builder;
use super::hearing::{ERROR_EVENT, UNREACHABLE_EVENT};
use super::system::SCXML_PROCESSOR;
use crate::chart::xml::{Attribute, Node};
use crate::chart::{self, Delay, Queue, Recipient, TimerId};
use crate::engine::address::{Address, Errand};
use crate::engine::code::{Action, Block, Code, Destination, EventName, Label};
use crate::engine::events::EventId;
use crate::engine::machine::Role;
use crate::expr::{Function, Operator, Value};
use crate::text::Place;

/// Where a `<send>` goes.
#[derive(Clone, Copy)]
enum Way {
    /// Among the chart's raised events.
    Internal,
    /// To all instances, or in a sub-chart to itself.
    Usual,
    Parent,
    /// To the sub-chart that has this number.
    Child(usize),
}

/// All of a `<send>` but where it goes.
struct Parcel {
    event: EventName,
    payload: Code,
    delay: Option<Code>,
    id: Code,
}

impl Builder<'_, '_> {
    fn label(&self, address: Option<Address>, details: Vec<(&str, Code)>) -> Option<Box<Label>> {
        let has_details = self.setting.has_event_details && !details.is_empty();
        if address.is_none() && !has_details {
            return None;
        }
        Some(Box::new(Label { address, details: if has_details { Code::record(details) } else { Code::NULL } }))
    }

    /// `kind` is the event's `_event.type`.
    pub(super) fn raising(&self, event: EventId, payload: Code, kind: &str) -> Action {
        let label = self.label(None, vec![("type", Code::text(kind))]);
        Action::Send { to: Destination::Chart, event: EventName::Known(event), payload, label }
    }

    pub(super) fn letter(&self, address: Address, event: EventId, payload: Code, details: Vec<(&str, Code)>) -> Action {
        let label = self.label(Some(address), details);
        Action::Send { to: Destination::Letters, event: EventName::Known(event), payload, label }
    }

    pub(super) fn raise(&mut self, event: &chart::EventName, element: &Node) -> Action {
        let label = self.label(None, vec![("type", Code::text("internal"))]);
        Action::Send { to: Destination::Chart, event: self.event_name(event, element), payload: Code::NULL, label }
    }

    pub(super) fn broadcast(
        &mut self,
        queue: Queue,
        event: &chart::EventName,
        payload: Option<&Attribute>,
        element: &Node,
    ) -> Action {
        let to = if queue == Queue::Ai { Destination::AiQueue } else { Destination::GameQueue };
        let payload = payload.map_or(Code::NULL, |payload| self.value(payload));
        Action::Send { to, event: self.event_name(event, element), payload, label: None }
    }

    fn event_name(&mut self, event: &chart::EventName, element: &Node) -> EventName {
        let code = match event {
            chart::EventName::Missing(_) => Code::NULL,
            chart::EventName::Plain(name) => Code::text(&self.text(name)),
            chart::EventName::Expression(code) => self.value(code),
        };
        self.event_of(code, &element.get().whole_place())
    }

    /// Absent for one that leaves the NPC. Statements that must come first are added to the block.
    pub(super) fn send(&mut self, send: &chart::Send, element: &Node, block: &mut Block) -> Option<Action> {
        let event = send.event.as_ref()?;
        let place = element.place();
        let way = match send.to {
            Recipient::Illegal => return Some(self.illegal_send(send, element, block)),
            _ if send.is_foreign => return None,
            Recipient::Unnamed => Way::Usual,
            Recipient::Internal => Way::Internal,
            Recipient::Parent if self.invoked.is_some() => Way::Parent,
            Recipient::Parent if send.delay.is_none() => Way::Usual,
            Recipient::Invoked => Way::Child(self.child_with_id(&element.get().plain_text("target")["#_".len()..])?),
            // Only a chart that listens for the error can mean it.
            Recipient::Session => {
                let error = self.heard_event(UNREACHABLE_EVENT)?;
                return Some(self.failure_of(send, error, element, block));
            }
            Recipient::Parent | Recipient::Other => return None,
        };
        let delay = send.delay.as_ref().map(|delay| match delay {
            Delay::Fixed(time) => Code::number(time.milliseconds()),
            Delay::Expression(code) => self.value(code),
        });
        let id = self.timer_id(&send.id, element, block);
        let event = self.event_name(event, element);
        let parcel = Parcel { event, payload: self.payload(&send.payload), delay, id };
        let computed = ["typeexpr", "targetexpr"].map(|name| element.get().keep_attribute(name));
        if computed.iter().any(Option::is_some) {
            block.push(self.now_run(element));
        }
        if let Some(kind) = &computed[0] {
            block.push(self.require_scxml_type(kind).at(&place));
        }
        Some(match &computed[1] {
            Some(target) => self.send_to_computed(target, &parcel, &place, block),
            None => self.dispatch(way, &parcel),
        })
    }

    /// Where a chart can read the error's `sendid`, the error is raised with it.
    fn illegal_send(&mut self, send: &chart::Send, element: &Node, block: &mut Block) -> Action {
        match self.heard_event(ERROR_EVENT) {
            Some(error) if self.setting.has_event_details && !matches!(send.id, TimerId::None) => {
                let failure = self.failure_of(send, error, element, block);
                block.push(failure.at(&element.place()));
                Action::Abandon
            }
            _ => {
                block.push(self.now_run(element));
                Action::Evaluate(Code::Fail("nothing has this `<send>`'s target and type".to_owned()))
            }
        }
    }

    fn failure_of(&mut self, send: &chart::Send, error: EventId, element: &Node, block: &mut Block) -> Action {
        block.push(self.now_run(element));
        let id = self.timer_id(&send.id, element, block);
        let label = self.label(None, vec![("type", Code::text("platform")), ("sendid", id)]);
        Action::Send { to: Destination::Chart, event: EventName::Known(error), payload: Code::NULL, label }
    }

    pub(super) fn require_scxml_type(&mut self, kind: &Attribute) -> Action {
        let text = Code::Call(Function::Text, vec![self.value(kind)]);
        let is_other = Code::Not(Box::new(Code::Call(Function::Includes, vec![text, Code::text("scxml")])));
        let failure = Action::Evaluate(Code::Fail("this type is not SCXML's".to_owned()));
        Action::If(vec![(is_other, vec![failure.at(&kind.value().place())])])
    }

    fn send_to_computed(&mut self, target: &Attribute, parcel: &Parcel, place: &Place, block: &mut Block) -> Action {
        let target = self.value(target);
        let target = self.once(target, place, block);
        let is = |name: &str| target.clone().with(Operator::Identical, Code::text(name));
        let mut ways = vec![(is("#_internal"), Way::Internal)];
        ways.push((is("#_parent"), if self.invoked.is_some() { Way::Parent } else { Way::Usual }));
        for child in self.children() {
            ways.push((is(&format!("#_{}", child.invocation.id)), Way::Child(child.number)));
        }
        let text = Code::Call(Function::Text, vec![target.clone()]);
        ways.push((Code::Call(Function::StartsWith, vec![text, Code::text("#_scxml_")]), Way::Usual));
        let mut branches = Vec::new();
        for (condition, way) in ways {
            branches.push((condition, vec![self.dispatch(way, parcel).at(place)]));
        }
        let failure = Action::Evaluate(Code::Fail("nothing has this `<send>`'s target".to_owned()));
        branches.push((Code::Constant(Value::Boolean(true)), vec![failure.at(place)]));
        Action::If(branches)
    }

    fn dispatch(&mut self, way: Way, parcel: &Parcel) -> Action {
        let own = self.invoked.as_ref();
        let mut details = vec![("sendid", parcel.id.clone()), ("origintype", Code::text(SCXML_PROCESSOR))];
        let (address, origin) = match (way, own) {
            (Way::Child(child), _) => (Some(Errand::Down.of(child)), "#_parent".to_owned()),
            (Way::Parent, Some(own)) => {
                details.push(("invokeid", Code::text(&own.invocation.id)));
                (Some(Errand::Up.of(own.number)), format!("#_{}", own.invocation.id))
            }
            _ => (own.map(|own| Errand::Down.of(own.number)), self.location()),
        };
        details.push(("origin", Code::text(&origin)));
        let (to, label) = match (&parcel.delay, way) {
            (Some(delay), _) => (self.timer(delay.clone(), parcel), self.label(address, details)),
            (None, Way::Internal) => {
                let details = vec![("type", Code::text("internal")), ("sendid", parcel.id.clone())];
                (Destination::Chart, self.label(None, details))
            }
            (None, _) if address.is_some() => (Destination::Letters, self.label(address, details)),
            (None, _) => (Destination::AiQueue, self.label(None, details)),
        };
        Action::Send { to, event: parcel.event.clone(), payload: parcel.payload.clone(), label }
    }

    fn timer(&mut self, delay: Code, parcel: &Parcel) -> Destination {
        if let EventName::Known(event) = parcel.event {
            self.machine.timer_events.push(event);
        }
        Destination::Timer { delay, id: self.among_own_timers(parcel.id.clone()) }
    }

    pub(super) fn cancel(&mut self, id: &TimerId, element: &Node, block: &mut Block) -> Action {
        let id = self.timer_id(id, element, block);
        Action::Cancel { id: self.among_own_timers(id) }
    }

    /// An instance's charts share its timers, so a sub-chart's ids begin with its name.
    fn among_own_timers(&mut self, id: Code) -> Code {
        self.instance_mut().has_free_timer_ids |= id.is_free();
        match id {
            _ if self.invoked.is_none() => id,
            Code::Constant(id) => Code::text(&self.full_name(&id.to_string())),
            _ => Code::Call(Function::Concat, vec![Code::text(&self.full_name("")), id]),
        }
    }

    fn timer_id(&mut self, id: &TimerId, element: &Node, block: &mut Block) -> Code {
        match id {
            TimerId::None => Code::NULL,
            TimerId::Plain(id) => Code::text(self.text(id).trim_matches('\'')),
            TimerId::Expression(code) => self.value(code),
            TimerId::Generated(location) => self.generate_id(&self.text(location), element, block),
        }
    }

    /// Adds the statements that count the sends, and store a new id in the variable.
    fn generate_id(&mut self, location: &str, send: &Node, block: &mut Block) -> Code {
        let Some(variable) = self.variable(location) else { return Self::undeclared(location) };
        let counter = self.new_hidden_variable(Role::Counter(variable));
        let so_far = Code::Variable(counter).choose(Code::Variable(counter), Code::number(0.0));
        let id = Code::text(&format!("send{counter}.")).with(Operator::Add, Code::Variable(counter));
        block.extend(self.stored(counter, so_far.with(Operator::Add, Code::number(1.0)), &send.place()));
        block.extend(self.stored(variable, id, &send.place()));
        Code::Variable(variable)
    }
}
