//! The charts that run inside an instance, besides its own. An activity is one too, with a single state.
//!
//! They share the instance's turn. What they and their parents say to each other waits in a queue of letters, and a
//! letter is opened only when the chart that had the last one has come to rest.

use super::address::{Address, Errand};
use super::code::Block;
use super::events::EventId;
use super::ids::StateId;
use crate::expr::Dialect;

/// An instance's own chart has this number, and its sub-charts those that follow.
pub const OWN_CHART: usize = 0;

#[derive(Debug)]
pub struct SubChart {
    /// What stands before the names of its states and variables.
    pub name: String,
    /// Stands for it, after the states of the instance's own chart.
    pub root: StateId,
    pub parent: usize,
    /// The state of the instance's own chart in which it runs.
    pub holder: StateId,
    pub dialect: Dialect,
    /// Events that come to the instance reach it.
    pub hears_outside: bool,
    /// What is done on opening a letter, by its errand.
    pub errands: [Block; 4],
    pub activity: Option<Activity>,
    /// For an activity: calls the game again, with the ticket that it has.
    pub resumption: Block,
}

#[derive(Clone, Copy, Debug)]
pub struct Activity {
    /// Holds the number by which the game knows its latest run. The next variable is the compiled runtime's.
    pub ticket: usize,
    pub first_ticket: f64,
    pub succeeded: EventId,
    pub failed: EventId,
}

impl SubChart {
    /// The chart that opens a letter which has this one's address.
    pub fn reader(&self, address: Address) -> usize {
        if matches!(address.errand, Errand::Prepare | Errand::Up) { self.parent } else { address.chart }
    }
}
