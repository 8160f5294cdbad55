//! Which transitions the saved scenarios take, and new scenarios that take the rest.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::engine::{Machine, TransitionId};
use crate::simulate::{Expected, Happening, Run, Scenario};
use crate::text::{count, quoted_list};
use crate::verify::Verifier;
use crate::verify::budget::Budget;
use crate::verify::effect::Fact;

#[derive(Clone, Default)]
pub struct Coverage {
    /// How many transitions the saved scenarios take.
    pub covered: usize,
    /// Those that some run takes, and no saved scenario.
    pub uncovered: Vec<Uncovered>,
    /// How many no run takes.
    pub dead: usize,
    /// Of how many that is not known.
    pub unknown: usize,
    /// Together they take the uncovered ones, and expect what the NPC does now.
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone)]
pub struct Uncovered {
    pub instance: String,
    pub words: String,
}

impl Coverage {
    pub fn summary(&self) -> String {
        let possible = self.covered + self.uncovered.len();
        let mut text = format!(
            "The saved scenarios take {} of the {} that can fire.",
            self.covered,
            count(possible, "transition")
        );
        if self.unknown > 0 {
            text += &format!(" Of {} more it is not known whether they can.", self.unknown);
        }
        text
    }
}

fn taken_in(run: &Run) -> impl Iterator<Item = TransitionId> {
    let happenings = run.moments.iter().flat_map(|moment| moment.happenings());
    happenings
        .filter_map(|happening| if let Happening::Took(transition) = happening { Some(*transition) } else { None })
}

fn in_words(machine: &Machine, id: TransitionId) -> Uncovered {
    let transition = &machine.transitions[id];
    let source = &machine.states[transition.source];
    let mut words = format!("in `{}`", source.id);
    if !transition.targets.is_empty() {
        let targets = quoted_list(transition.targets.iter().map(|&target| &machine.states[target].id));
        words = format!("from `{}` to {targets}", source.id);
    }
    let triggers = source.triggers.iter().filter(|trigger| trigger.transition == id);
    let events = quoted_list(triggers.map(|it| machine.events.name(it.events.start)).filter(|name| !name.is_empty()));
    if !events.is_empty() {
        words += &format!(" on {events}");
    }
    if let Some(guard) = &transition.guard {
        words += &format!(" if `{}`", guard.text);
    }
    Uncovered { instance: machine.instances[source.instance].name.clone(), words }
}

impl Verifier {
    /// Of the saved scenarios, those under this verifier's mask count.
    pub fn coverage(&self, saved: &[Scenario], budget: &Budget) -> Coverage {
        let machine = &self.model.machine;
        let mut taken = BTreeSet::new();
        for scenario in saved.iter().filter(|scenario| scenario.mask == machine.mask) {
            taken.extend(taken_in(&Run::new(machine.clone(), scenario.steps.clone())));
        }
        let mut coverage = Coverage { covered: taken.len(), ..Coverage::default() };
        let mut traces = Vec::new();
        for transition in machine.transitions.ids().filter(|transition| !taken.contains(transition)) {
            match self.trace_to(Fact::Took(transition), budget) {
                Ok(Some(trace)) => {
                    coverage.uncovered.push(in_words(machine, transition));
                    traces.push((transition, trace));
                }
                Ok(None) => coverage.dead += 1,
                Err(_) => coverage.unknown += 1,
            }
        }
        // A long run takes many on its way.
        traces.sort_by_key(|(_, trace)| Reverse(trace.steps.len()));
        for (transition, trace) in traces {
            if taken.contains(&transition) {
                continue;
            }
            let run = Run::new(machine.clone(), trace.cues());
            if run.failures.is_empty() {
                taken.extend(taken_in(&run));
                let Uncovered { instance, words } = in_words(machine, transition);
                coverage.scenarios.push(Scenario {
                    steps: run.with_expectations(Expected { states: true, broadcasts: true, calls: false }),
                    ..trace.scenario(format!("Takes the transition of {instance} {words}."), machine.mask.clone())
                });
            }
        }
        coverage
    }
}
