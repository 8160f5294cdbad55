//! What a turn does.

use std::collections::BTreeSet;

use super::time::ClockOp;
use crate::engine::{EventId, Machine, Note, Site, StateId, TransitionId};
use crate::project::InstanceId;

/// Something that a turn does, which a finding or a formula may ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact {
    Runaway(InstanceId, Endless),
    /// An instance sets a timer while several like it are pending.
    PileUp(InstanceId, EventId),
    Entered(StateId),
    Took(TransitionId),
    /// The state was active in the turn, and is not at its end.
    Left(StateId),
    /// By an instance.
    Sent(InstanceId, EventId),
    /// An instance's timer.
    Cancelled(InstanceId, EventId),
    /// An assignment would take the variable out of its type.
    Misfit(usize),
}

/// A turn that may never end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Endless {
    /// It can end too, and going round once more changes nothing.
    Harmless,
    /// It ends the run.
    Fatal,
    /// It sends events each time round and can then end, in more ways than the model holds.
    Unbounded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Send {
    /// The event's, or that of the event with its payload.
    pub occasion: usize,
    pub through_game: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guess {
    pub site: Site,
    pub outcome: bool,
    /// Otherwise the NPC's data or the time may rule it out.
    pub is_the_games: bool,
}

/// All that a turn does but change the instance's state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    pub sends: Vec<Send>,
    pub facts: BTreeSet<Fact>,
    /// One set of assumptions that leads to it, in the order in which the engine asks.
    pub assumptions: Vec<Guess>,
    pub clockwork: Vec<ClockOp>,
    pub is_runaway: bool,
}

impl Fact {
    /// The one that the note tells of, in a turn of the instance.
    pub fn of(note: Note, machine: &Machine, instance: InstanceId) -> Option<Self> {
        Some(match note {
            Note::Took { transition } => Self::Took(transition),
            Note::Entered { state } => Self::Entered(state),
            Note::Sent { message, .. } => Self::Sent(instance, message.event),
            Note::TimerCancelled(timer) => Self::Cancelled(instance, timer.message.event),
            Note::Misfit(name) => Self::Misfit(machine.variables_of(instance).find(|(_, other)| *other == name)?.0),
            _ => return None,
        })
    }

    /// Which kind a runaway is depends on the model.
    pub fn with_its_like(self) -> Vec<Self> {
        let Self::Runaway(instance, _) = self else { return vec![self] };
        Vec::from([Endless::Harmless, Endless::Fatal, Endless::Unbounded].map(|kind| Self::Runaway(instance, kind)))
    }

    pub fn is_runaway(self) -> bool {
        matches!(self, Self::Runaway(..) | Self::PileUp(..))
    }

    pub fn instance(self, machine: &Machine) -> InstanceId {
        match self {
            Self::Runaway(instance, _)
            | Self::PileUp(instance, _)
            | Self::Sent(instance, _)
            | Self::Cancelled(instance, _) => instance,
            Self::Misfit(variable) => machine.variables[variable].instance,
            Self::Entered(state) | Self::Left(state) => machine.states[state].instance,
            Self::Took(transition) => machine.states[machine.transitions[transition].source].instance,
        }
    }
}

impl Effect {
    pub fn piles_up_timers(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::PileUp(..)))
    }

    /// Its clockwork, and then each state that it has left.
    pub fn clockwork_with_leavings(&self) -> impl Iterator<Item = ClockOp> {
        let leaving = |fact: &Fact| if let Fact::Left(state) = fact { Some(ClockOp::Leave(*state)) } else { None };
        self.clockwork.iter().copied().chain(self.facts.iter().filter_map(leaving))
    }

    pub fn entered_states(&self) -> impl Iterator<Item = StateId> {
        self.facts.iter().filter_map(|fact| match fact {
            Fact::Entered(state) => Some(*state),
            _ => None,
        })
    }
}
