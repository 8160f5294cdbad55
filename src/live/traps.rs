//! The breakpoints of a running game.

use std::collections::BTreeSet;

use crate::engine::{Machine, StateId};
use crate::simulate::{Breakpoint, Moment, Run};
use crate::verify::Condition;

/// Of one project. They go by name, so that they outlive an edit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Breakpoints {
    pub plain: BTreeSet<Breakpoint>,
    /// Each is written as in a spec, and stops the game when it becomes true.
    pub conditions: Vec<String>,
    pub on_breaches: bool,
    /// Otherwise any of the project's NPCs sets them off.
    pub are_for_picked: bool,
}

/// The breakpoints whose names one machine has, each with its words.
#[derive(Default)]
pub struct Traps {
    states: Vec<(StateId, String)>,
    events: Vec<(String, String)>,
    conditions: Vec<(Condition, String)>,
}

impl Traps {
    pub fn new(breakpoints: &Breakpoints, machine: &Machine) -> Self {
        let mut traps = Self::default();
        for breakpoint in &breakpoints.plain {
            match breakpoint {
                Breakpoint::Event(name) => traps.events.push((name.clone(), breakpoint.words())),
                Breakpoint::State(instance, id) => {
                    traps.states.extend(machine.find_state(instance, id).map(|state| (state, breakpoint.words())));
                }
            }
        }
        for text in &breakpoints.conditions {
            traps.conditions.extend(Condition::new(text, machine).map(|it| (it, format!("`{text}` has become true"))));
        }
        traps
    }

    /// Which conditions hold.
    pub fn conditions_at(&self, run: &Run, moment: &Moment) -> Vec<bool> {
        self.conditions.iter().map(|(condition, _)| condition.is_met(run, moment)).collect()
    }

    /// The words of one that the moment sets off. `were_met` is brought up to date.
    pub fn sprung_by(&self, run: &Run, moment: &Moment, were_met: &mut [bool]) -> Option<&str> {
        let mut sprung = None;
        for ((condition, words), was_met) in self.conditions.iter().zip(were_met) {
            let is_met = condition.is_met(run, moment);
            if is_met && !*was_met {
                sprung = Some(words);
            }
            *was_met = is_met;
        }
        let by_event = self.events.iter().find(|(name, _)| moment.event(&run.machine) == Some(name));
        let by_state = self.states.iter().find(|(state, _)| moment.enters(*state));
        let words = by_event.map(|(_, words)| words).or(by_state.map(|(_, words)| words)).or(sprung);
        words.map(String::as_str)
    }
}
