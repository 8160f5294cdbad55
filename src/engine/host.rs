//! What the engine asks of the game, and what it tells an observer.

use std::collections::VecDeque;

use super::code::Code;
use super::durations::Delay;
use super::events::{EventId, Message};
use super::ids::{StateId, TransitionId};
use super::npc::{Npc, Timer};
use super::queued::Queued;
use super::uncertainty::Uncertainty;
use crate::chart::Time;
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::Place;

/// A piece of an NPC's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    Variable(usize),
    Parameter(usize),
    Payload(EventId),
}

/// The game, or what stands in for it.
pub trait Host {
    /// The answer to one of the machine's questions, or `None` for its default. What is put in `sends` is broadcast.
    fn answer(&mut self, question: usize, arguments: &[Value], sends: &mut Vec<Message>) -> Option<Value>;

    /// What stands in for a random outcome, or for something else that the engine would work out.
    fn pinned(&mut self, _question: usize) -> Option<Value> {
        None
    }

    /// What such a question sends, of the events that are declared for it.
    fn sent_by(&mut self, _question: usize, _sends: &mut Vec<Message>) {}

    /// The outcome that a stored scenario assumes for the whole of such a question, whose parts are now decided.
    fn assumed_whole(&mut self, _instance: InstanceId, _uncertainty: Uncertainty) -> Option<bool> {
        None
    }

    /// The value that a parameter has for this NPC, if not the project's.
    fn parameter(&mut self, _instance: InstanceId, _name: &str) -> Option<Value> {
        None
    }

    /// A member of one of the game's objects, if the game knows better than the value itself.
    fn member(&mut self, _instance: InstanceId, _name: &str, _sends: &mut Vec<Message>) -> Option<Value> {
        None
    }

    /// Whether it stands in for a game whose data is not known. No expression then fails for want of data.
    fn is_assuming(&self) -> bool {
        false
    }

    /// Whether it assumes only what the game answers and what chance decides. Data and time are then real.
    fn has_real_data(&self) -> bool {
        false
    }

    /// Whether it keeps the datum, as a value that may be vague.
    fn tracks(&self, _datum: Datum) -> bool {
        false
    }

    /// What a tracked datum gets: one of several values that together cover the estimate.
    fn narrow(&mut self, _datum: Datum, estimate: Value, _is_the_games: bool) -> Value {
        estimate
    }

    /// The payload of an event that a call is assumed to send.
    fn carried_by(&mut self, _event: EventId) -> Value {
        Value::Null
    }

    /// The outcome that it assumes. With `None`, a condition has its value, and nothing else happens.
    fn assume(&mut self, _instance: InstanceId, _uncertainty: Uncertainty) -> Option<bool> {
        None
    }

    /// A host that does not look at notes pays nothing for them.
    fn observe(&mut self, _note: Note) {}
}

/// What the engine does, as it does it.
#[derive(Clone, Copy)]
pub enum Note<'a> {
    /// An instance is shown an event, or with none tries its eventless transitions again.
    Shown {
        instance: InstanceId,
    },
    /// It takes an event that it raised itself.
    Raised(&'a Message),
    /// One of its charts takes an event from another, or a sub-chart one of its own.
    Opened(&'a Message),
    Logged {
        label: &'a str,
        value: &'a Value,
    },
    GuardFalse {
        transition: TransitionId,
    },
    /// It was enabled, and gave way to one that leaves some of the same states.
    Preempted {
        transition: TransitionId,
    },
    Took {
        transition: TransitionId,
    },
    Entered {
        state: StateId,
    },
    Answered {
        question: usize,
        arguments: &'a [Value],
        value: &'a Value,
    },
    Assigned {
        variable: usize,
        value: &'a Value,
    },
    Sent {
        message: &'a Message,
        through_game: bool,
    },
    TimerSet {
        message: &'a Message,
        delay: Time,
    },
    TimerCancelled(&'a Timer),
    /// For a host that assumes: a timer's delay is about to be worked out.
    Delaying(&'a Code),
    /// For a host that assumes: a timer is set, with one of these delays.
    Delayed(&'a Timer, Delay),
    /// An assumption has said whether a state has been active for this long.
    Stayed {
        state: StateId,
        time: Time,
        is_reached: bool,
    },
    /// A value does not fit the range or the choices of the variable that has this name.
    Misfit(&'a str),
    Failed {
        place: &'a Place,
        fault: &'a str,
    },
    /// The initial states are entered, a tick has passed, or `delivered` has been shown to all.
    Reached {
        delivered: Option<&'a Queued>,
        npc: &'a Npc,
        ai_queue: &'a VecDeque<Queued>,
        game_queue: &'a VecDeque<Queued>,
    },
}
