//! Answers questions exactly. It begins with no data and no time, and keeps track of more only when a run that the
//! model has is none that the engine has.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::budget::{Budget, Decided, Undecided};
use super::data::{Dataflow, Precision};
use super::effect::Fact;
use super::follow::Itinerary;
use super::formula::Atom;
use super::influence::upstream_of;
use super::model::Model;
use super::possible::Possible;
use super::property::{Property, watched_by};
use super::real::{Goal, Needs, Performance, realize};
use super::reasons::too_vague;
use super::refine::Answer;
use super::survey::Method;
use super::time::{Clock, Rule};
use super::view::Scope;
use crate::engine::Datum;

#[derive(Clone)]
pub struct Inquiry<'a> {
    pub model: Arc<Model>,
    method: Method,
    /// Known from a coarser model.
    impossible: &'a BTreeSet<Fact>,
    /// Only its clocks and assumptions.
    pub scope: Scope,
    /// Whether the last proof holds whatever the instances do that cannot reach its atoms.
    pub is_proof_local: bool,
}

enum Tried {
    Real(Box<Performance>),
    /// The model has learnt why it is not, so the question can be asked again.
    Refined,
}

impl<'a> Inquiry<'a> {
    pub fn new(model: Arc<Model>, method: Method, impossible: &'a BTreeSet<Fact>) -> Self {
        Self { model, method, impossible, scope: Scope::default(), is_proof_local: false }
    }

    /// Keeps track of what the atoms compare, finely enough to say whether they are true.
    fn watch(&mut self, atoms: &[Atom], budget: &Budget) {
        let watched = watched_by(atoms);
        let is_covered = |(datum, shape): &(Datum, _)| {
            self.model.precision.tracked.get(datum).is_some_and(|tracked| tracked.includes(shape))
        };
        if !watched.iter().all(is_covered) {
            let flow = Arc::new(Dataflow::new(&self.model.machine, &watched));
            let precision = self.model.precision.with(&flow, watched.iter().map(|(datum, _)| *datum));
            self.model = Arc::new(self.model.refined(flow, precision, budget));
        }
    }

    /// A real run that violates the property and keeps the assumptions, or `None` if there is none.
    pub fn violation(
        &mut self,
        property: &Property,
        assumed: &[Rule],
        budget: &Budget,
    ) -> Decided<Option<Performance>> {
        self.scope.rule.clone_from(&property.rule);
        loop {
            let atoms = property.atoms_with(&self.scope.assumed);
            self.watch(&atoms, budget);
            let model = self.model.clone();
            let possible = Possible::new(&model, self.impossible);
            match self.method.violation(property, &possible, &self.scope, budget)? {
                Answer::Run(itinerary) => {
                    let goal = Goal::Violation(property, assumed);
                    if let Tried::Real(performance) = self.try_run(&itinerary, goal, budget)? {
                        return Ok(Some(*performance));
                    }
                }
                Answer::Proof { is_local } => {
                    self.is_proof_local = is_local;
                    // A mark that lapses takes a position, which a real run does not have.
                    if property.formula.has_next() && self.scope.clocks.iter().any(|it| matches!(it, Clock::Stay(_))) {
                        return Err(Undecided(
                            "A formula with `X` cannot be proved where it rests on `timeIn`.".to_owned(),
                        ));
                    }
                    match too_vague(&possible, &atoms) {
                        Some(reason) => self.keep_more_values(budget).ok_or(reason)?,
                        None => return self.require_whole().map(|()| None),
                    }
                }
            }
        }
    }

    /// A real run that meets the goal, which is no violation, or `None` if there is none.
    pub fn run_to(&mut self, goal: Goal, budget: &Budget) -> Decided<Option<Performance>> {
        loop {
            let Some(itinerary) = self.itinerary_to(goal, budget)? else { return self.require_whole().map(|()| None) };
            if let Tried::Real(performance) = self.try_run(&itinerary, goal, budget)? {
                return Ok(Some(*performance));
            }
        }
    }

    pub fn itinerary_to(&self, goal: Goal, budget: &Budget) -> Decided<Option<Itinerary>> {
        self.model.require_fit_for_views(budget)?;
        let possible = Possible::new(&self.model, self.impossible);
        let prover = self.method.prover(&possible, budget, budget.bytes / 2, self.scope.clone());
        match goal {
            Goal::Fact(fact) => prover.run_with(&fact.with_its_like()),
            _ => prover.overrun(),
        }
    }

    pub fn require_whole(&self) -> Decided<()> {
        self.model.gap().map_or(Ok(()), Err)
    }

    fn try_run(&mut self, itinerary: &Itinerary, goal: Goal, budget: &Budget) -> Decided<Tried> {
        let attempt = realize(&self.model, itinerary, &self.scope, goal);
        let Some(needs) = attempt.needs else {
            return attempt.performance.map(|it| Tried::Real(Box::new(it))).ok_or_else(Undecided::unreplayable);
        };
        if let Goal::Violation(_, assumed) = goal
            && let Some(index) = needs.assumption
            && !self.scope.assumed.contains(&assumed[index])
        {
            self.scope.assumed.push(assumed[index].clone());
            return Ok(Tried::Refined);
        }
        self.learn(&needs, budget).map(|()| Tried::Refined)
    }

    pub fn learn(&mut self, needs: &Needs, budget: &Budget) -> Decided<()> {
        budget.check()?;
        let model = self.model.clone();
        let mut precision = needs.finer_than(&model).unwrap_or_else(|| model.precision.clone());
        let clocks_before = self.scope.clocks.len();
        self.scope.clocks.extend(&needs.clocks);
        let for_clocks = needs.clocks.iter().flat_map(|&clock| model.flow.read_by(clock));
        precision = precision.with(&model.flow, for_clocks.filter(|datum| !matches!(datum, Datum::Parameter(_))));
        if precision != model.precision {
            self.refine(precision, budget);
        } else if self.scope.clocks.len() == clocks_before {
            self.keep_more_values(budget).ok_or_else(|| needs.reason(&model))?;
        }
        Ok(())
    }

    fn refine(&mut self, precision: Precision, budget: &Budget) {
        self.model = Arc::new(self.model.refined(self.model.flow.clone(), precision, budget));
    }

    fn keep_more_values(&mut self, budget: &Budget) -> Option<()> {
        self.model.overflowing().next()?;
        self.refine(self.model.precision.with_more_values()?, budget);
        Some(())
    }

    /// Whether it keeps time for an instance that cannot reach the atoms. A timer that is set over and over with no
    /// delay stops time for all, so a proof may then rest on that instance too.
    pub fn has_clocks_beyond(&self, atoms: &[Atom]) -> bool {
        if self.scope.clocks.is_empty() {
            return false;
        }
        let upstream = upstream_of(&Possible::new(&self.model, self.impossible), [].into(), atoms);
        self.scope.clocks.iter().any(|clock| !upstream.contains(&clock.instance(&self.model.machine)))
    }

    /// Those on whose values the answers so far rest.
    pub fn parameters(&self) -> BTreeSet<usize> {
        let of_clocks = self.scope.clocks.iter().flat_map(|&clock| self.model.flow.read_by(clock));
        let data = self.model.precision.tracked.keys().copied().chain(of_clocks);
        data.filter_map(|datum| if let Datum::Parameter(index) = datum { Some(index) } else { None }).collect()
    }
}
