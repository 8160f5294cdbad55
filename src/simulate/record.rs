//! The host that stands in for the game, and what it writes down.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::recording::{Asking, Recording};
use crate::engine::{
    Assumption, Code, EventId, Host, Machine, Message, Note, Npc, Question, QuestionKind, Queued, StateId, Time,
    TransitionId, Uncertainty,
};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::Diagnostic;

/// One game event, timer or tick, and all that follows from it.
#[derive(Debug)]
pub struct Step {
    pub cause: Cause,
    /// The cue that led to it. Absent for a start that no cue asks for.
    pub cue: Option<usize>,
    pub time: Time,
    /// Never empty.
    pub moments: Range<usize>,
    /// Why the game could not have sent the event just then.
    pub objection: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Start,
    Game,
    Timer,
    Tick,
}

/// A position in a run: after the initial states are entered, after a delivery, or after a tick.
#[derive(Debug)]
pub struct Moment {
    pub step: usize,
    pub delivered: Option<Queued>,
    /// Each instance that had a turn, with what it did.
    pub turns: Vec<(InstanceId, Vec<Happening>)>,
    pub npc: Npc,
    pub ai_queue: Vec<Queued>,
    pub game_queue: Vec<Queued>,
}

/// The engine's notes, kept.
#[derive(Debug)]
pub enum Happening {
    Raised(Message),
    Opened(Message),
    Logged { label: String, value: Value },
    GuardFalse(TransitionId),
    Preempted(TransitionId),
    Took(TransitionId),
    Entered(StateId),
    Answered { question: usize, arguments: Vec<Value>, value: Value },
    Assigned { variable: usize, value: Value },
    Assumed(Assumption, bool),
    Sent { message: Message, through_game: bool },
    TimerSet { message: Message, delay: Time },
    TimerCancelled(Message),
    Failed(Diagnostic),
}

/// What the designer has said that the game does when it is asked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub value: Option<Value>,
    pub sends: Vec<EventId>,
}

impl Answer {
    /// A switch is off until it is set.
    pub fn value_for(&self, question: &Question) -> Value {
        let is_switch = question.is_tested && !question.is_read && question.default == Value::Null;
        match &self.value {
            Some(value) => value.clone(),
            None if is_switch => Value::Boolean(false),
            None => question.default.clone(),
        }
    }
}

fn entered_in(happenings: &[Happening]) -> impl Iterator<Item = StateId> {
    happenings
        .iter()
        .filter_map(|happening| if let Happening::Entered(state) = happening { Some(*state) } else { None })
}

impl Moment {
    /// A tick in which nothing moved, which is no position of a spec's.
    pub fn is_empty_tick(&self, step: &Step) -> bool {
        step.cause == Cause::Tick && step.moments.len() == 1 && self.movers().next().is_none()
    }

    pub fn happenings(&self) -> impl Iterator<Item = &Happening> {
        self.turns.iter().flat_map(|(_, happenings)| happenings)
    }

    pub fn is_settled(&self) -> bool {
        self.ai_queue.is_empty() && self.game_queue.is_empty()
    }

    pub fn event<'a>(&'a self, machine: &'a Machine) -> Option<&'a str> {
        Some(machine.events.name_of(&self.delivered.as_ref()?.message))
    }

    /// The instances that took a transition or entered a state.
    pub fn movers(&self) -> impl Iterator<Item = InstanceId> {
        let moves = |happening: &Happening| matches!(happening, Happening::Took(_) | Happening::Entered(_));
        self.turns.iter().filter(move |(_, happenings)| happenings.iter().any(moves)).map(|(instance, _)| *instance)
    }

    pub fn entered(&self) -> impl Iterator<Item = StateId> {
        self.turns.iter().flat_map(|(_, happenings)| entered_in(happenings))
    }

    pub fn enters(&self, state: StateId) -> bool {
        self.entered().any(|entered| entered == state)
    }

    /// The instance's active leaves that it entered in this moment.
    pub fn arrivals<'a>(&self, machine: &'a Machine, instance: InstanceId) -> Vec<&'a str> {
        let turns = self.turns.iter().filter(|(owner, _)| *owner == instance);
        let entered: BTreeSet<_> = turns.flat_map(|(_, happenings)| entered_in(happenings)).collect();
        let leaves = self.npc.active_leaves(machine, instance).filter(|state| entered.contains(state));
        leaves.map(|state| machine.states[state].id.as_str()).collect()
    }

    pub fn leaves<'a>(&self, machine: &'a Machine, instance: InstanceId) -> Vec<&'a str> {
        self.npc.active_leaves(machine, instance).map(|state| machine.states[state].id.as_str()).collect()
    }

    /// The chart's own variables, each with its name.
    pub fn variables<'a>(
        &'a self,
        machine: &'a Machine,
        instance: InstanceId,
    ) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let all = machine.variables.iter().zip(self.npc.variables());
        all.filter(move |(variable, _)| variable.instance == instance && !variable.name.is_empty())
            .map(|(variable, value)| (variable.name.as_str(), value))
    }
}

/// An outcome that a cue has given for the next step.
pub(super) struct Assumed {
    pub instance: InstanceId,
    pub assumption: Assumption,
    pub outcome: bool,
    pub is_used: bool,
}

/// What a run that is assuming has been told.
#[derive(Default)]
pub(super) struct Assumptions {
    /// For the next step, or where data is real for the next event or wait.
    pub outcomes: Vec<Assumed>,
    pub has_real_data: bool,
    pub payloads: BTreeMap<EventId, Value>,
}

pub(super) struct Recorder<'a> {
    pub machine: &'a Machine,
    pub answers: &'a BTreeMap<usize, Answer>,
    /// Present once the run is assuming.
    pub assumptions: Option<&'a mut Assumptions>,
    pub recording: &'a mut Recording,
    pub step: usize,
    pub moments: &'a mut Vec<Moment>,
    pub turns: Vec<(InstanceId, Vec<Happening>)>,
    /// Counts all that is kept.
    pub entries: &'a mut usize,
}

impl Host for Recorder<'_> {
    fn answer(&mut self, question: usize, arguments: &[Value], sends: &mut Vec<Message>) -> Option<Value> {
        let machine = self.machine;
        let asked = &machine.questions[question];
        if let Some(value) = self.recording.next(machine, asked.instance, Asking::Question(asked), arguments, sends) {
            return Some(value);
        }
        let answer = self.answers.get(&question).cloned().unwrap_or_default();
        sends.extend(answer.sends.iter().map(|&event| Message::new(event, Value::Null)));
        if answer.value.is_none()
            && let Some(parameter) = self.parameter(asked.instance, &asked.name)
        {
            return Some(parameter);
        }
        Some(answer.value_for(asked))
    }

    /// Null takes the pin out again.
    fn pinned(&mut self, question: usize) -> Option<Value> {
        let value = self.answers.get(&question)?.value.clone()?;
        let is_released = value == Value::Null && self.machine.questions[question].kind == QuestionKind::Chance;
        if is_released { None } else { Some(value) }
    }

    fn sent_by(&mut self, question: usize, sends: &mut Vec<Message>) {
        let events = self.answers.get(&question).map_or(&[][..], |answer| &answer.sends);
        sends.extend(events.iter().map(|&event| Message::new(event, Value::Null)));
    }

    /// One that is spelled as its only part is, is left for that.
    fn assumed_whole(&mut self, instance: InstanceId, whole: Uncertainty) -> Option<bool> {
        let Uncertainty::IsTrue(code) = whole else { return None };
        let Code::Settable(_, inner) = code else { return None };
        if self.machine.spell(code) == self.machine.spell(inner) { None } else { self.assume(instance, whole) }
    }

    fn parameter(&mut self, instance: InstanceId, name: &str) -> Option<Value> {
        self.recording.parameters.get(&instance)?.get(name).cloned()
    }

    fn member(&mut self, instance: InstanceId, name: &str, sends: &mut Vec<Message>) -> Option<Value> {
        self.recording.next(self.machine, instance, Asking::Member(name), &[], sends)
    }

    fn is_assuming(&self) -> bool {
        self.assumptions.is_some()
    }

    fn has_real_data(&self) -> bool {
        self.assumptions.as_ref().is_some_and(|assumptions| assumptions.has_real_data)
    }

    fn carried_by(&mut self, event: EventId) -> Value {
        self.assumptions.as_ref().and_then(|assumptions| assumptions.payloads.get(&event)).cloned().unwrap_or_default()
    }

    fn assume(&mut self, instance: InstanceId, uncertainty: Uncertainty) -> Option<bool> {
        let assumptions = &mut self.assumptions.as_mut()?.outcomes;
        let assumption = uncertainty.named(self.machine);
        let is_meant =
            |assumed: &Assumed| assumed.instance == instance && assumed.assumption.is_stored_like(&assumption);
        let first = assumptions.iter().position(is_meant)?;
        assumptions[first].is_used = true;
        let outcome = assumptions[first].outcome;
        // The last one for a condition stays.
        if assumptions[first + 1..].iter().any(is_meant) {
            assumptions.remove(first);
        }
        let (_, happenings) = self.turns.last_mut()?;
        happenings.push(Happening::Assumed(assumption, outcome));
        Some(outcome)
    }

    fn observe(&mut self, note: Note) {
        *self.entries += 1;
        let happening = match note {
            Note::Shown { instance } => {
                self.turns.push((instance, Vec::new()));
                return;
            }
            Note::Reached { delivered, npc, ai_queue, game_queue } => {
                *self.entries += ai_queue.len() + game_queue.len() + npc.timers().len() + npc.variables().len();
                self.moments.push(Moment {
                    step: self.step,
                    delivered: delivered.cloned(),
                    turns: std::mem::take(&mut self.turns),
                    npc: npc.clone(),
                    ai_queue: ai_queue.iter().cloned().collect(),
                    game_queue: game_queue.iter().cloned().collect(),
                });
                return;
            }
            Note::Raised(message) => Happening::Raised(message.clone()),
            Note::Opened(message) => Happening::Opened(message.clone()),
            Note::Logged { label, value } => Happening::Logged { label: label.to_owned(), value: value.clone() },
            Note::GuardFalse { transition } => Happening::GuardFalse(transition),
            Note::Preempted { transition } => Happening::Preempted(transition),
            Note::Took { transition } => Happening::Took(transition),
            Note::Entered { state } => Happening::Entered(state),
            Note::Answered { question, arguments, value } => {
                Happening::Answered { question, arguments: arguments.to_vec(), value: value.clone() }
            }
            Note::Assigned { variable, value } => Happening::Assigned { variable, value: value.clone() },
            Note::Sent { message, through_game } => Happening::Sent { message: message.clone(), through_game },
            Note::TimerSet { message, delay } => Happening::TimerSet { message: message.clone(), delay },
            Note::TimerCancelled(timer) => Happening::TimerCancelled(timer.message.clone()),
            Note::Delaying(_) | Note::Delayed(..) | Note::Stayed { .. } | Note::Misfit(_) => return,
            Note::Failed { place, fault } => Happening::Failed(place.clone().error(fault)),
        };
        let (_, happenings) = self.turns.last_mut().expect("only an instance that has its turn does anything");
        happenings.push(happening);
    }
}
