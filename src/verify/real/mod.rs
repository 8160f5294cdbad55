//! Turns an itinerary of the model into a run of the engine with real data and real waits, or says what the model
//! must keep track of to tell why there is none.

mod actor;
mod again;
mod answers;
mod looks;
mod looping;
mod performer;
mod slips;
mod story;

use std::collections::BTreeSet;

pub use again::{replayed, shows};
pub use looks::{Looks, check_demands, is_true_at};
pub use performer::Performance;
pub use story::{told, told_again};

use super::data::Precision;
use super::effect::Fact;
use super::follow::Itinerary;
use super::formula::Atom;
use super::model::Model;
use super::plan::Plan;
use super::property::Property;
use super::time::{Clock, Rule, Schedule, Times};
use super::view::Scope;
use crate::engine::{Datum, Runaway};
use crate::project::InstanceId;
use crate::simulate::Run;
use performer::perform;
use slips::all_guesses;

/// Timers of different periods need a few before all are as they were.
const LAPS: usize = 24;

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Fact(Fact),
    /// A step that passes the limit on deliveries.
    Overrun,
    /// With all the assumptions about the game.
    Violation(&'a Property, &'a [Rule]),
}

/// What may explain why an itinerary is no real run.
#[derive(Default)]
pub struct Needs {
    /// The likeliest first.
    pub data: Vec<BTreeSet<Datum>>,
    pub clocks: BTreeSet<Clock>,
    /// One that the run breaks.
    pub assumption: Option<usize>,
}

impl Needs {
    /// With the first of its data that the model lacks.
    pub fn finer_than(&self, model: &Model) -> Option<Precision> {
        let mut finer = self.data.iter().map(|data| model.precision.with(&model.flow, data.iter().copied()));
        finer.find(|precision| precision.tracked.len() > model.precision.tracked.len())
    }
}

pub struct Attempt {
    /// As near as the engine came. Absent where the itinerary's times contradict each other.
    pub performance: Option<Performance>,
    /// Absent if that meets the goal.
    pub needs: Option<Needs>,
}

impl Performance {
    pub fn shows(&self, fact: Fact) -> bool {
        match (fact, &self.runaway) {
            (Fact::Runaway(instance, _), Some(Runaway::Transitions(stuck, _))) => instance == *stuck,
            (Fact::PileUp(..), Some(Runaway::Timers(..))) => true,
            _ => self.facts.contains_key(&fact),
        }
    }
}

pub fn realize(model: &Model, itinerary: &Itinerary, scope: &Scope, goal: Goal) -> Attempt {
    let atoms = match goal {
        Goal::Violation(property, _) => property.atoms_with(&scope.assumed),
        Goal::Fact(fact) => vec![Atom::Happened(fact)],
        Goal::Overrun => Vec::new(),
    };
    let plan = Plan::new(model, itinerary, LAPS, if scope.has_rules() { atoms.clone() } else { Vec::new() });
    let mut schedule = Schedule::new(&plan);
    for assumed in &scope.assumed {
        schedule.keep(&plan, assumed);
    }
    if let Some(rule) = &scope.rule {
        schedule.violate(&plan, rule);
    }
    let punctual = schedule.solve(|_| true);
    let any_conflict = punctual.as_ref().err().cloned().unwrap_or_default();
    let times = match punctual.or_else(|_| lenient_times(&mut schedule, scope)) {
        Ok(times) => times,
        Err(clocks) => {
            // With all those clocks kept already, it is the way that the plan takes which must be wrong.
            let is_stuck = clocks.is_subset(&scope.clocks);
            let data = if is_stuck { all_guesses(&plan) } else { Vec::new() };
            return Attempt { performance: None, needs: Some(Needs { clocks, data, assumption: None }) };
        }
    };
    let performance = perform(&plan, &times);
    let mut needs = Needs::default();
    let is_met = match goal {
        Goal::Fact(fact) => performance.shows(fact),
        Goal::Overrun => matches!(performance.runaway, Some(Runaway::Deliveries(_))),
        Goal::Violation(property, assumed) => {
            let run = Run::new(model.machine.clone(), performance.trace.cues());
            let looks = Looks::of(&run, &model.flow);
            let is_violated = looks.violate(property) && run.steps.iter().all(|step| step.objection.is_none());
            if is_violated {
                needs.assumption = assumed.iter().position(|rule| looks.breach_of(rule).is_some());
            }
            is_violated && needs.assumption.is_none()
        }
    };
    if is_met {
        return Attempt { performance: Some(performance), needs: None };
    }
    if needs.assumption.is_none_or(|index| scope.assumed.contains(&goal.assumed()[index])) {
        needs.data = performance.slips.iter().map(|slip| slip.data.clone()).collect();
        let culprits = culprits(model, &performance, &atoms, scope);
        let is_punctual = |clock| scope.clocks.contains(&clock) || culprits.contains(&clock);
        let conflict = schedule.solve(is_punctual).err().unwrap_or_default();
        let mut blamed = [conflict, culprits, any_conflict].into_iter();
        needs.clocks = blamed.find(|clocks| !clocks.is_subset(&scope.clocks)).unwrap_or_default();
    }
    Attempt { performance: Some(performance), needs: Some(needs) }
}

/// A timer that the itinerary forgets seldom matters, so it is left to fire when it is due.
fn lenient_times(schedule: &mut Schedule, scope: &Scope) -> Result<Times, BTreeSet<Clock>> {
    loop {
        match schedule.solve(|clock| scope.clocks.contains(&clock)) {
            Err(clocks) if clocks.is_subset(&scope.clocks) && schedule.forget_last_test() => {}
            result => return result,
        }
    }
}

impl<'a> Goal<'a> {
    fn assumed(self) -> &'a [Rule] {
        if let Self::Violation(_, assumed) = self { assumed } else { &[] }
    }
}

/// The clocks that went off unplanned. It prefers the first that moved an instance which matters.
fn culprits(model: &Model, performance: &Performance, atoms: &[Atom], scope: &Scope) -> BTreeSet<Clock> {
    let mut suspects = BTreeSet::<InstanceId>::from_iter(atoms.iter().filter_map(|atom| atom.instance(&model.machine)));
    suspects.extend(performance.slips.iter().map(|slip| slip.instance));
    let mut intruders = performance.intruders.iter().filter(|intruder| !scope.clocks.contains(&intruder.clock));
    let all = intruders.clone().map(|intruder| intruder.clock).collect();
    let culprit = intruders.find(|intruder| {
        !intruder.moved.is_disjoint(&suspects)
            || atoms.iter().filter_map(Atom::event).any(|it| intruder.events.contains(&it))
    });
    culprit.map_or(all, |culprit| [culprit.clock].into())
}
