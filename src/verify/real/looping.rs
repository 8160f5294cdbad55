//! Whether a real run has come back to where it was, so that it can go round for ever.

use crate::engine::{Datum, Machine, Npc, StateId, Time};
use crate::expr::Value;
use crate::verify::data::Dataflow;
use crate::verify::time::Clock;

/// All of an NPC that can bear on what it does next.
#[derive(PartialEq)]
pub struct Posture {
    npc: Npc,
    /// From the soonest.
    timers: Vec<(Clock, Time)>,
    stays: Vec<Stay>,
}

#[derive(PartialEq)]
struct Stay {
    state: StateId,
    /// In microseconds, and no further than any test can tell.
    length: f64,
    is_running: bool,
}

impl Posture {
    pub fn of(npc: &Npc, machine: &Machine, flow: &Dataflow) -> Self {
        let number_in =
            |variable: usize| if let Value::Number(number) = npc.variables()[variable] { number } else { 0.0 };
        let mut stays = Vec::new();
        for (&state, stopwatch) in &flow.stopwatches {
            let held = number_in(stopwatch.variable);
            let length = if npc.is_in(state) { machine.clock.map_or(0.0, number_in) - held } else { held };
            let horizon = stopwatch.horizon.map_or(f64::INFINITY, |horizon| horizon.0 as f64);
            stays.push(Stay { state, length: length.min(horizon), is_running: npc.is_in(state) && length < horizon });
        }
        let timers = npc.timers().iter().map(|timer| (Clock::of(timer), timer.remaining)).collect();
        let mut npc = npc.clone();
        npc.forget_data(machine, |datum: Datum| flow.shapes.contains_key(&datum));
        Self { npc, timers, stays }
    }

    /// A lap that takes no time does not count while something waits for time to pass.
    pub fn repeats(&self, earlier: &Self, has_time_passed: bool) -> bool {
        self == earlier && (has_time_passed || self.running_clocks().next().is_none())
    }

    pub fn running_clocks(&self) -> impl Iterator<Item = Clock> {
        let stays = self.stays.iter().filter(|stay| stay.is_running).map(|stay| Clock::Stay(stay.state));
        self.timers.iter().map(|(clock, _)| *clock).chain(stays)
    }

    pub fn changed_variables(&self, earlier: &Self) -> impl Iterator<Item = usize> {
        let pairs = self.npc.variables().iter().zip(earlier.npc.variables());
        pairs.enumerate().filter(|(_, (now, then))| now != then).map(|(variable, _)| variable)
    }
}
