//! The host under which a round is taken in each of its ways.

use std::collections::BTreeSet;

use super::data::{Keeper, Precision, Signals};
use super::effect::{Effect, Fact, Guess, Send};
use super::monitor::index_in;
use super::time::ClockOp;
use crate::engine::{
    Datum, EventId, Host, Machine, Message, NO_EVENT, Note, StateId, Timer, TransitionId, Uncertainty, Vague,
};
use crate::expr::Value;
use crate::project::InstanceId;

/// What all the rounds of one instance share.
pub struct Notebook<'a> {
    pub machine: &'a Machine,
    pub instance: InstanceId,
    pub keeper: Keeper<'a>,
    signals: &'a Signals,
    /// What it sends that has no number yet, and so goes with any payload.
    pub new_signals: Vec<(EventId, Value)>,
    /// One of each kind that it sets.
    pub timers: Vec<Timer>,
    timed_states: BTreeSet<StateId>,
}

impl<'a> Notebook<'a> {
    pub fn new(machine: &'a Machine, instance: InstanceId, precision: &'a Precision, signals: &'a Signals) -> Self {
        let timed_states = machine.code_of(instance).filter_map(|code| Some(code.stopwatch()?.0)).collect();
        let keeper = Keeper::new(precision);
        Self { machine, instance, keeper, signals, new_signals: Vec::new(), timers: Vec::new(), timed_states }
    }

    fn tracks(&self, datum: Datum) -> bool {
        self.keeper.precision.tracked.contains_key(&datum)
    }

    fn occasion_of(&mut self, message: &Message) -> usize {
        if !self.tracks(Datum::Payload(message.event)) {
            return message.event;
        }
        self.signals.id(message.event, &message.payload).unwrap_or_else(|| {
            index_in(&mut self.new_signals, (message.event, message.payload.clone()));
            message.event
        })
    }

    fn kind_of(&mut self, timer: &Timer) -> usize {
        let mut timer = timer.clone();
        timer.forget_data(self.machine, |datum| self.tracks(datum));
        index_in(&mut self.timers, timer)
    }
}

/// Gives the outcomes of a script, and then false.
pub struct Oracle<'a, 'book> {
    book: &'a mut Notebook<'book>,
    pub script: Vec<bool>,
    pub asked: usize,
    pub effect: Effect,
    pub refusals: Refusals,
}

impl<'a, 'book> Oracle<'a, 'book> {
    pub fn new(book: &'a mut Notebook<'book>, script: Vec<bool>, effect: Effect) -> Self {
        Self { book, script, asked: 0, effect, refusals: Refusals::default() }
    }

    fn next_outcome(&mut self) -> bool {
        if self.asked == self.script.len() {
            self.script.push(false);
        }
        self.asked += 1;
        self.script[self.asked - 1]
    }

    fn note_time(&mut self, note: Note) {
        let op = match note {
            Note::Delayed(timer, delay) => ClockOp::Set { timer: self.book.kind_of(timer), delay },
            Note::TimerCancelled(timer) => ClockOp::Cancel { timer: self.book.kind_of(timer) },
            Note::Entered { state } if self.book.timed_states.contains(&state) => ClockOp::Enter(state),
            Note::Stayed { state, time, is_reached } => ClockOp::Stayed { state, time, is_reached },
            _ => return,
        };
        self.effect.clockwork.push(op);
    }
}

impl Host for Oracle<'_, '_> {
    fn answer(&mut self, _: usize, _: &[Value], _: &mut Vec<Message>) -> Option<Value> {
        None
    }

    fn is_assuming(&self) -> bool {
        true
    }

    fn tracks(&self, datum: Datum) -> bool {
        self.book.tracks(datum)
    }

    fn narrow(&mut self, datum: Datum, estimate: Value, is_the_games: bool) -> Value {
        let mut options = self.book.keeper.options(datum, &estimate, is_the_games);
        while options.len() > 1 {
            let later_half = options.split_off(options.len() / 2);
            if self.next_outcome() {
                options = later_half;
            }
        }
        options.remove(0)
    }

    fn carried_by(&mut self, event: EventId) -> Value {
        let datum = Datum::Payload(event);
        if self.tracks(datum) { self.narrow(datum, Vague::Any.value(), true) } else { Value::Null }
    }

    fn assume(&mut self, _: InstanceId, uncertainty: Uncertainty) -> Option<bool> {
        let outcome = self.next_outcome();
        self.effect.assumptions.push(Guess {
            site: uncertainty.site(),
            outcome,
            is_the_games: uncertainty.is_the_games(),
        });
        Some(outcome)
    }

    fn observe(&mut self, note: Note) {
        self.refusals.observe(note);
        self.note_time(note);
        if let Note::Sent { message, through_game } = note {
            self.effect.sends.push(Send { occasion: self.book.occasion_of(message), through_game });
        }
        self.effect.facts.extend(Fact::of(note, self.book.machine, self.book.instance));
    }
}

/// The script that comes next in binary order, if any does.
pub fn next_script(mut script: Vec<bool>) -> Option<Vec<bool>> {
    let last_false = script.iter().rposition(|outcome| !outcome)?;
    script.truncate(last_false);
    script.push(true);
    Some(script)
}

/// The transitions whose guard was false. One that fails is neither true nor false.
#[derive(Default)]
pub struct Refusals {
    refused: Vec<TransitionId>,
    has_just_failed: bool,
}

impl Refusals {
    pub fn observe(&mut self, note: Note) {
        if let Note::GuardFalse { transition } = note
            && !self.has_just_failed
        {
            self.refused.push(transition);
        }
        self.has_just_failed = matches!(note, Note::Failed { .. });
    }

    /// A state that is marked as having one guard that is always true, and had none.
    pub fn broken_mark(&self, machine: &Machine) -> Option<StateId> {
        let mut sources = self.refused.iter().map(|&transition| machine.transitions[transition].source);
        sources.find(|&state| {
            let mut eventless = machine.transitions_on(state, NO_EVENT).peekable();
            machine.states[state].is_exhaustive
                && eventless.peek().is_some()
                && eventless.all(|other| self.refused.contains(&other))
        })
    }
}
