//! Time: the zones in which a view keeps it, the rules that specs state about it, and the waits of one run.

mod inequalities;
mod rule;
mod schedule;
mod timekeeper;
mod timing;
mod zone;

pub use rule::{Rule, RuleKind};
pub use schedule::{Schedule, Times};
pub use timekeeper::{Beginning, Outcome, Timekeeper};
pub use timing::{TimingId, Timings};

use crate::engine::{Delay, EventId, Machine, StateId, Time, Timer};
use crate::project::InstanceId;

/// What a view may keep the time of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clock {
    /// An instance's timers for an event.
    Timer(InstanceId, EventId),
    /// `timeIn` of a state.
    Stay(StateId),
}

/// What a turn does with time. A `timer` is an index into its automaton's kinds of timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClockOp {
    Set {
        timer: usize,
        delay: Delay,
    },
    Cancel {
        timer: usize,
    },
    Enter(StateId),
    Leave(StateId),
    /// The turn goes this way only if the state has been active for this long, or only if it has not.
    Stayed {
        state: StateId,
        time: Time,
        is_reached: bool,
    },
}

impl Clock {
    pub fn of(timer: &Timer) -> Self {
        Self::Timer(timer.instance, timer.message.event)
    }

    pub fn instance(self, machine: &Machine) -> InstanceId {
        match self {
            Self::Timer(instance, _) => instance,
            Self::Stay(state) => machine.states[state].instance,
        }
    }
}

impl ClockOp {
    pub fn clock(self, kinds: &[Timer]) -> Clock {
        match self {
            Self::Set { timer, .. } | Self::Cancel { timer } => Clock::of(&kinds[timer]),
            Self::Enter(state) | Self::Leave(state) | Self::Stayed { state, .. } => Clock::Stay(state),
        }
    }
}
