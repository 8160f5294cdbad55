//! The model that every question begins with, what its survey found, and what its runaways leave open.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::budget::{Budget, Decided, Undecided};
use super::effect::{Endless, Fact};
use super::findings::Finding;
use super::formula::Atom;
use super::influence::upstream_of;
use super::inquiry::Inquiry;
use super::model::Model;
use super::possible::Possible;
use super::property::Property;
use super::recall::Recall;
use super::refine::stays_within_delivery_limit;
use super::runaways::{Suspect, try_suspects};
use super::survey::{Method, Survey};
use super::view::{Scope, View};
use crate::project::InstanceId;

/// Each loop that is listed may show another behind it.
const MAX_ROUNDS: usize = 4;

pub struct Groundwork {
    /// It has no data, unless a loop cannot be listed without.
    pub model: Arc<Model>,
    pub survey: Survey,
    /// Of the survey's, those that mean the same in a finer model.
    pub impossible: BTreeSet<Fact>,
    suspects: Vec<Suspect>,
    /// The model without data has a runaway, so other parameters might make one real.
    pub has_suspects: bool,
    /// The instances that a loop which sends without end may reach. The model lacks some of their runs.
    pub unlisted: BTreeSet<InstanceId>,
}

fn is_unbounded(fact: &Fact) -> bool {
    matches!(fact, Fact::Runaway(_, Endless::Unbounded))
}

impl Groundwork {
    pub fn new(mut model: Arc<Model>, has_gap: bool, method: Method, memory: &mut dyn Recall, budget: &Budget) -> Self {
        let mut round = 0;
        loop {
            round += 1;
            let survey = Survey::new(&model, has_gap, method, memory, &budget.share(0.9).with_grace());
            let impossible = survey.impossible.iter().copied().filter(|fact| !fact.is_runaway()).collect();
            let lacks_runs = survey.runaways().any(|fact| is_unbounded(&fact));
            let none = BTreeSet::new();
            let mut inquiry = Inquiry::new(model.clone(), method, if lacks_runs { &none } else { &impossible });
            let suspects = try_suspects(&survey, &mut inquiry, &budget.share(0.5).with_grace());
            let finer = inquiry.model;
            if lacks_runs && round < MAX_ROUNDS && finer.precision != model.precision && finer.gap().is_none() {
                model = finer;
                continue;
            }
            let has_suspects = round > 1 || !suspects.is_empty();
            let is_final = finer.precision == model.precision;
            let mut groundwork = Self { model, survey, impossible, suspects, has_suspects, unlisted: BTreeSet::new() };
            groundwork.unlisted = groundwork.downstream_of_unlisted_loops(is_final);
            return groundwork;
        }
    }

    pub fn possible(&self) -> Possible<'_> {
        Possible::new(&self.model, &self.impossible)
    }

    /// Whether data or time shows that it is not real.
    fn is_ruled_out(&self, runaway: Fact) -> bool {
        self.suspects.iter().any(|suspect| suspect.fact == Some(runaway) && matches!(suspect.finding, Ok(None)))
    }

    /// Where only a finer model has ruled a loop out, this one still lacks the runs in which it ends.
    fn downstream_of_unlisted_loops(&self, is_final: bool) -> BTreeSet<InstanceId> {
        let machine = &self.model.machine;
        let loops = self.survey.runaways().filter(|fact| is_unbounded(fact) && !(is_final && self.is_ruled_out(*fact)));
        let loopers = BTreeSet::from_iter(loops.map(|fact| fact.instance(machine)));
        if loopers.is_empty() {
            return loopers;
        }
        let possible = self.possible();
        machine.charted().filter(|&it| !upstream_of(&possible, [it].into(), &[]).is_disjoint(&loopers)).collect()
    }

    /// Each that is real, or of which that is not known.
    pub fn runaways(&self) -> Vec<Decided<Finding>> {
        let mut findings =
            Vec::from_iter(self.suspects.iter().filter_map(|suspect| suspect.finding.clone().transpose()));
        findings.dedup_by(|later, earlier| match (later, earlier) {
            (Ok(later), Ok(earlier)) => later.problem.message == earlier.problem.message,
            _ => false,
        });
        findings
    }

    pub fn may_overrun(&self) -> bool {
        self.suspects.iter().any(|suspect| suspect.fact.is_none() && !matches!(suspect.finding, Ok(None)))
    }

    /// A runaway cuts a run short, so nothing can be promised of what it bears on.
    pub fn covers_every_run(&self, property: &Property) -> Decided<()> {
        const CUT_SHORT: &str = "No violation was found, but a runaway may cut a run short. Fix that first.";
        if self.suspects.is_empty() {
            return Ok(());
        }
        let machine = &self.model.machine;
        let possible = self.possible();
        let atoms = property.atoms_with(&[]);
        let is_safety = property.monitor.is_safety();
        let is_about_all = property.formula.has_next() || (!is_safety && atoms.contains(&Atom::Settled));
        let instances = upstream_of(&possible, machine.charted().filter(|_| is_about_all).collect(), &atoms);
        let is_cut_short = self.survey.runaways().any(|fact| {
            let is_harmless = is_safety && matches!(fact, Fact::Runaway(_, Endless::Harmless) | Fact::PileUp(..));
            !is_harmless && !self.is_ruled_out(fact) && instances.contains(&fact.instance(machine))
        });
        let lacks_runs = !instances.is_disjoint(&self.unlisted);
        let scope = Scope { instances, has_all_events: is_about_all, ..Scope::default() };
        let overruns = || self.may_overrun() && !stays_within_delivery_limit(&View::new(&possible, &scope, &atoms));
        if is_cut_short || lacks_runs || overruns() { Err(Undecided(CUT_SHORT.to_owned())) } else { Ok(()) }
    }
}
