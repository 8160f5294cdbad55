//! The answers from before an edit that the edit cannot have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::budget::Budget;
use super::effect::Fact;
use super::groundwork::Groundwork;
use super::influence::{Versions, footing_of, upstream_of};
use super::ledger::Ledger;
use super::model::Model;
use super::possible::Possible;
use super::real::{replayed, shows};
use super::recall::{Recall, Recalled};
use super::trace::Route;
use crate::engine::{Machine, StateId, TransitionId};
use crate::project::InstanceId;

/// What a verifier had found before the edit. It must have had no gap, and suspected no runaway, since either may have
/// hidden runs.
pub struct Earlier<'a> {
    pub ground: &'a Groundwork,
    pub ledger: &'a Ledger,
    pub versions: &'a Versions,
}

pub struct Memory<'a> {
    earlier: Earlier<'a>,
    then: Possible<'a>,
    now: Possible<'a>,
    versions: &'a Versions,
    /// For each instance that was asked about: itself before the edit, if the edit cannot reach it.
    twins: BTreeMap<InstanceId, Option<InstanceId>>,
}

impl Recall for Memory<'_> {
    fn rules_out(&mut self, fact: Fact) -> bool {
        self.before_the_edit(fact).is_some_and(|old_fact| self.earlier.ground.survey.impossible.contains(&old_fact))
    }

    fn had_run_with(&mut self, fact: Fact) -> bool {
        self.before_the_edit(fact).is_some_and(|old_fact| self.earlier.ground.survey.has_run_with(old_fact))
    }

    fn answer(&mut self, fact: Fact, budget: &Budget) -> Option<Recalled> {
        let old_fact = self.before_the_edit(fact)?;
        if !self.earlier.ledger.lasts(old_fact) || budget.check().is_err() {
            return None;
        }
        let Some(evidence) = self.earlier.ledger.get(old_fact).ok()? else { return Some(Recalled::Never) };
        let old_trace = evidence.trace(old_fact, self.then.model, &self.earlier.ground.survey).ok()?;
        let (trace, run) = replayed(&self.now.model.machine, old_trace)?;
        let route = Route { length: trace.steps.len(), whole: Arc::new(trace) };
        if shows(&run, fact) { Some(Recalled::Happens(route)) } else { None }
    }
}

impl<'a> Memory<'a> {
    pub fn new(earlier: Earlier<'a>, model: &'a Model, versions: &'a Versions) -> Self {
        let then = Possible::new(&earlier.ground.model, &BTreeSet::new());
        let now = Possible::new(model, &BTreeSet::new());
        Self { earlier, then, now, versions, twins: BTreeMap::new() }
    }

    fn twin_of(&mut self, instance: InstanceId) -> Option<InstanceId> {
        if let Some(&twin) = self.twins.get(&instance) {
            return twin;
        }
        let name = &self.now.model.machine.instances[instance].name;
        let footing = |possible: &Possible, versions: &Versions, instance: InstanceId| {
            footing_of(&possible.model.machine, versions, &upstream_of(possible, [instance].into(), &[]))
        };
        let twin = self.then.model.machine.instances.find_id(|other| other.name == *name);
        let is_unaffected = twin.is_some_and(|twin| {
            footing(&self.then, self.earlier.versions, twin) == footing(&self.now, self.versions, instance)
        });
        let twin = if is_unaffected { twin } else { None };
        self.twins.insert(instance, twin);
        twin
    }

    /// The same fact, in the numbers that the earlier machine had.
    fn before_the_edit(&mut self, fact: Fact) -> Option<Fact> {
        let now: &Machine = &self.now.model.machine;
        let then: &Machine = &self.then.model.machine;
        let instance = fact.instance(now);
        let twin = self.twin_of(instance)?;
        let [new, old] = [&now.instances[instance], &then.instances[twin]];
        let state = |id: StateId| old.states.clone().nth(id.index() - new.states.start.index());
        let transition = |id: TransitionId| old.transitions.clone().nth(id.index() - new.transitions.start.index());
        let event = |id| then.events.id(now.events.name(id));
        Some(match fact {
            Fact::Runaway(_, kind) => Fact::Runaway(twin, kind),
            Fact::PileUp(_, id) => Fact::PileUp(twin, event(id)?),
            Fact::Entered(id) => Fact::Entered(state(id)?),
            Fact::Took(id) => Fact::Took(transition(id)?),
            Fact::Left(id) => Fact::Left(state(id)?),
            Fact::Sent(_, id) => Fact::Sent(twin, event(id)?),
            Fact::Cancelled(_, id) => Fact::Cancelled(twin, event(id)?),
            Fact::Misfit(index) => {
                Fact::Misfit(then.variables_of(twin).find(|(_, name)| *name == now.variables[index].name)?.0)
            }
        })
    }
}
