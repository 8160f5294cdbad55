//! The functions that the runtime calls, in which the instances take their turns in order.

use std::collections::{BTreeMap, BTreeSet};

use super::writer::{Purpose, Writer};
use crate::compile::optimise::optimised;
use crate::compile::parts::Parts;
use crate::compile::tree::{Block, Case, Expr, Function, Operator, Statement};
use crate::engine::{Action, Destination, EventId, EventName, NO_EVENT, TransitionId};
use crate::project::InstanceId;

/// The bodies of the functions that the runtime calls, and the functions that those call.
pub struct Bodies {
    pub start: Block,
    pub deliver: Block,
    pub deliver_timer: Block,
    pub poll: Block,
    pub resume: Block,
    pub stop: Block,
    pub fits: Block,
    pub functions: Vec<Function>,
}

/// What the instances have added so far.
#[derive(Default)]
struct Turns {
    start: Block,
    poll: Block,
    resume: Block,
    stop: Block,
    type_tests: Vec<Case>,
    timers: Vec<Case>,
    /// For each event, the turn of each instance that hears it.
    on_event: BTreeMap<EventId, BTreeMap<InstanceId, Block>>,
    /// The instances that can rest on a guard.
    pollers: BTreeSet<InstanceId>,
}

fn unless_stopped() -> Statement {
    Statement::when(Expr::Call("hasStopped", Vec::new()), vec![Statement::Return(None)])
}

pub(super) fn after_eventless_move() -> Block {
    vec![Statement::call("recordMove", Vec::new()), Statement::Continue]
}

/// The rest of a turn, given one round of it.
pub(super) fn until_at_rest(body: Block) -> Block {
    let condition = Expr::Call("mayGoOn", vec![Expr::name("round")]);
    vec![
        Statement::For { counter: "round".to_owned(), first: Expr::Int(0), condition, counts_down: false, body },
        Statement::call("endTurn", Vec::new()),
    ]
}

impl Writer<'_> {
    pub fn bodies(mut self, parts: &Parts) -> Bodies {
        let mut turns = Turns::default();
        for instance in self.machine.charted() {
            self.turn_to(instance);
            self.add_turns(&mut turns, parts);
        }
        let mut cases = Vec::new();
        for (event, listeners) in turns.on_event {
            let body = self.in_order(event, listeners, &turns.pollers);
            cases.push(Case { labels: vec![self.event(event)], body });
        }
        let otherwise = self.in_order(NO_EVENT, BTreeMap::new(), &turns.pollers);
        let deliver = Statement::Switch { subject: Expr::name("delivered"), cases, otherwise };
        let deliver_timer =
            Statement::Switch { subject: Expr::name("instance"), cases: turns.timers, otherwise: Block::new() };
        let fits =
            Statement::Switch { subject: Expr::name("variable"), cases: turns.type_tests, otherwise: Block::new() };
        Bodies {
            start: turns.start,
            deliver: optimised(vec![deliver]),
            deliver_timer: optimised(vec![deliver_timer]),
            poll: turns.poll,
            resume: optimised(turns.resume),
            stop: turns.stop,
            fits: optimised(vec![fits, Statement::Return(Some(Expr::Boolean(true)))]),
            functions: self.functions,
        }
    }

    fn add_turns(&mut self, turns: &mut Turns, parts: &Parts) {
        let instance = self.instance;
        let settle = self.settle();
        let timed = self.sent_to(|to| matches!(to, Destination::Timer { .. }));
        let mut rest_of_turn = settle.clone();
        if !settle.is_empty() || !timed.is_empty() {
            rest_of_turn.push(unless_stopped());
        }

        let start = vec![self.procedure(Purpose::Start, "start", Self::start)];
        let is_on = Expr::Call("isOn", vec![Expr::id(instance)]);
        turns.start.push(Statement::when(is_on, [start, settle.clone()].concat()));
        turns.resume.push(self.resumption(parts, &settle));
        turns.stop.splice(0..0, self.stopping());
        turns.type_tests.extend(self.type_tests());

        let on_event =
            self.block(Purpose::Errand(0), "on event".to_owned(), &self.machine.instances[instance].on_event);
        let on_event = self.inline_or_call(on_event, 1, Purpose::Errand(0), "on event".to_owned());
        for (event, listeners) in self.machine.listeners.iter().enumerate().skip(1) {
            if listeners.contains(&instance) {
                let turn = [on_event.clone(), self.hear(event), rest_of_turn.clone()].concat();
                turns.on_event.entry(event).or_default().insert(instance, turn);
            }
        }
        if self.may_wait() {
            let is_from_first = Expr::name("first").with(Operator::AtMost, Expr::id(instance));
            let is_before_end = Expr::id(instance).with(Operator::Less, Expr::name("end"));
            turns.poll.push(Statement::when(is_from_first.with(Operator::And, is_before_end), rest_of_turn));
            turns.pollers.insert(instance);
        }
        if !timed.is_empty() {
            let hearing = [on_event, vec![self.on_current(&timed)]].concat();
            let body = [self.unless_addressed(hearing), settle].concat();
            turns.timers.push(Case { labels: vec![Expr::id(instance)], body });
        }
    }

    /// The listeners' turns, with those of the instances between them that may rest on a guard.
    fn in_order(
        &mut self,
        event: EventId,
        turns: BTreeMap<InstanceId, Block>,
        pollers: &BTreeSet<InstanceId>,
    ) -> Block {
        let first_listener = turns.keys().next().copied();
        let after_all = (self.machine.instances.next_id(), Block::new());
        let mut block = Block::new();
        let mut first = InstanceId::default();
        for (listener, turn) in turns.into_iter().chain([after_all]) {
            if pollers.range(first..listener).next().is_some() {
                block.push(Statement::call("poll", vec![Expr::id(first), Expr::id(listener)]));
                block.push(unless_stopped());
            }
            block.extend(turn);
            first = listener.next();
        }
        if block.last() == Some(&unless_stopped()) {
            block.pop();
        }
        let Some(instance) = first_listener else { return block };
        // Java's limit on a method's length would not take them all in one.
        self.instance = instance;
        let words = format!("and others on {}", self.machine.events.name(event));
        self.inline_or_call(block.clone(), 2, Purpose::Body(block), words)
    }

    /// The events that the instance sends to such a destination. With a computed name, that is any.
    fn sent_to(&self, is_wanted: impl Fn(&Destination) -> bool) -> BTreeSet<EventId> {
        let mut events = BTreeSet::new();
        for statement in self.machine.statements_of(self.instance) {
            match &statement.action {
                Action::Send { to, event: EventName::Known(event), .. } if is_wanted(to) => events.extend([*event]),
                Action::Send { to, .. } if is_wanted(to) => events.extend(1..self.machine.events.count()),
                _ => {}
            }
        }
        events
    }

    /// Whether it can rest in a state that has an eventless transition.
    fn may_wait(&self) -> bool {
        let is_guarded = |&transition: &TransitionId| self.machine.transitions[transition].guard.is_some();
        let eventless = self.hearers_by_event.iter().filter(|((_, event), _)| *event == NO_EVENT);
        eventless.flat_map(|(_, hearers)| hearers.values()).any(|transitions| transitions.iter().all(is_guarded))
    }

    pub(super) fn on_current(&mut self, events: &BTreeSet<EventId>) -> Statement {
        let mut cases = Vec::new();
        for &event in events {
            cases.push(Case { labels: vec![self.event(event)], body: self.hear(event) });
        }
        Statement::Switch { subject: Expr::Call("currentEvent", Vec::new()), cases, otherwise: Block::new() }
    }

    /// Takes eventless transitions and raised events until there are none. Empty for a chart that has neither.
    fn settle(&mut self) -> Block {
        let instance = &self.machine.instances[self.instance];
        if !instance.sub_charts.is_empty() {
            return vec![self.procedure(Purpose::Settle, "settle", Self::rounds_of_all_charts)];
        }
        let mut raised = self.sent_to(|to| matches!(to, Destination::Chart));
        if let Some(error_event) = instance.error_event {
            raised.insert(error_event);
        }
        if !instance.has_eventless && raised.is_empty() {
            return Block::new();
        }
        vec![self.procedure(Purpose::Settle, "settle", |writer| writer.rounds(&raised))]
    }

    fn rounds(&mut self, raised: &BTreeSet<EventId>) -> Block {
        let mut body = Block::new();
        if let Some(has_moved) = self.selection(NO_EVENT) {
            body.push(Statement::when(has_moved, after_eventless_move()));
        }
        body.push(Statement::when(Expr::Call("nextRaised", Vec::new()).negated(), vec![Statement::Break]));
        body.push(self.on_current(raised));
        until_at_rest(body)
    }

    fn hear(&mut self, event: EventId) -> Block {
        match self.selection(event) {
            Some(call) => vec![Statement::Do(call)],
            None => Block::new(),
        }
    }
}
