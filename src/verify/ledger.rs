//! The exact answer for each thing that a chart can do. It counts as possible only once the engine has done it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::budget::{Budget, Decided, Undecided};
use super::data::Precision;
use super::effect::Fact;
use super::follow::Itinerary;
use super::formula::Atom;
use super::inquiry::Inquiry;
use super::model::Model;
use super::real::{Goal, Performance, realize};
use super::recall::{Recall, Recalled};
use super::survey::{Method, Survey};
use super::trace::{Route, Trace};
use super::view::Scope;
use super::witnesses::Witness;
use super::workers::in_parallel;

#[derive(Clone)]
pub enum Evidence {
    Route(Route),
    /// A run of the first model that rests on no data and no time, and so is real as it is.
    Plain(Witness),
}

impl Evidence {
    /// The model and the survey are those that the ledger was made from.
    pub fn trace(&self, fact: Fact, model: &Model, survey: &Survey) -> Decided<Trace> {
        let steps = match self {
            Self::Route(route) => return Ok(route.trace()),
            &Self::Plain(run) => survey.found.steps(run),
        };
        let attempt = realize(model, &Itinerary { steps, loop_start: None }, &Scope::default(), Goal::Fact(fact));
        match attempt.performance {
            Some(performance) if attempt.needs.is_none() => Ok(performance.trace),
            _ => Err(Undecided::unreplayable()),
        }
    }
}

fn is_asked(fact: &Fact) -> bool {
    !fact.is_runaway() && !matches!(fact, Fact::Cancelled(..))
}

/// What it does not list, the model without data rules out.
#[derive(Default)]
pub struct Ledger {
    entries: BTreeMap<Fact, Decided<Option<Evidence>>>,
    open: BTreeSet<Fact>,
    /// They are ruled out with the help of a timer in an instance that cannot reach them.
    far_fetched: BTreeSet<Fact>,
}

impl Ledger {
    pub fn new(
        model: &Arc<Model>,
        survey: &Survey,
        impossible: &BTreeSet<Fact>,
        method: Method,
        memory: &mut dyn Recall,
        budget: &Budget,
    ) -> Self {
        let mut ledger = Self { open: survey.not_ruled_out().filter(is_asked).collect(), ..Self::default() };
        for (&fact, answer) in &survey.recalled {
            ledger.keep(fact, answer.clone());
        }
        let is_plain = survey.found.plain_runs(model);
        for (&fact, &run) in &survey.found.facts {
            if is_plain(run) && !matches!(fact, Fact::Entered(_)) {
                ledger.settle(fact, Ok(Some(Evidence::Plain(run))));
            }
        }
        let mut model = model.clone();
        let mut impossible = impossible.clone();
        let mut finer = ledger.replay(&model, survey, budget);
        for fact in ledger.open.clone() {
            if let Some(answer) = memory.answer(fact, budget) {
                ledger.keep(fact, answer);
            }
        }
        while let Some(precision) = finer
            && !ledger.open.is_empty()
        {
            let refined = model.refined(model.flow.clone(), precision, budget);
            if refined.gap().is_some() {
                break;
            }
            model = Arc::new(refined);
            finer = ledger.replay(&model, &survey.again(&model, &ledger.open, &impossible, &budget.share(0.5)), budget);
            impossible
                .extend(ledger.entries.iter().filter(|(_, entry)| matches!(entry, Ok(None))).map(|(fact, _)| fact));
        }
        ledger.inquire(&Inquiry::new(model, method, &impossible), budget);
        ledger
    }

    pub fn get(&self, fact: Fact) -> Decided<Option<&Evidence>> {
        match self.entries.get(&fact) {
            Some(Ok(evidence)) => Ok(evidence.as_ref()),
            Some(Err(reason)) => Err(reason.clone()),
            None => Ok(None),
        }
    }

    /// Whether its answer stands for as long as all that can reach the fact stays as it is.
    pub fn lasts(&self, fact: Fact) -> bool {
        is_asked(&fact) && !self.far_fetched.contains(&fact)
    }

    fn keep(&mut self, fact: Fact, answer: Recalled) {
        let evidence = match answer {
            Recalled::Never => None,
            Recalled::Happens(route) => Some(Evidence::Route(route)),
        };
        self.open.remove(&fact);
        self.entries.insert(fact, Ok(evidence));
    }

    fn settle(&mut self, fact: Fact, entry: Decided<Option<Evidence>>) {
        if self.open.remove(&fact) {
            self.entries.insert(fact, entry);
        }
    }

    /// A run vouches for all that it does on its way, whatever it was meant for.
    fn take_in(&mut self, performance: Performance) {
        let whole = Arc::new(performance.trace);
        for (fact, length) in performance.facts {
            let entry = Ok(Some(Evidence::Route(Route { whole: whole.clone(), length })));
            let is_better = match self.entries.get(&fact) {
                Some(Ok(Some(Evidence::Route(route)))) => length < route.length,
                Some(Err(_) | Ok(None)) => true,
                _ => false,
            };
            if self.open.remove(&fact) || is_better {
                self.entries.insert(fact, entry);
            }
        }
    }

    /// The longest runs come first. Returns the data that those which are not real lack.
    fn replay(&mut self, model: &Model, survey: &Survey, budget: &Budget) -> Option<Precision> {
        let mut runs = BTreeMap::<_, Vec<Fact>>::new();
        for fact in self.open.clone() {
            match survey.run_with(fact) {
                Ok(Some(run)) => runs.entry(Reverse(run)).or_default().push(fact),
                other => self.settle(fact, other.map(|_| None)),
            }
        }
        let mut wanted = Vec::new();
        for (Reverse(run), facts) in runs {
            // A state's own run is the shortest, so one that was entered on another's way still gets it.
            let is_due =
                |fact: &&Fact| self.open.contains(fact) || self.is_roundabout(**fact, survey.found.length(run));
            let Some(&fact) = facts.iter().find(is_due) else { continue };
            if budget.check().is_err() {
                return None;
            }
            let itinerary = Itinerary { steps: survey.found.steps(run), loop_start: None };
            let attempt = realize(model, &itinerary, &Scope::default(), Goal::Fact(fact));
            if let Some(performance) = attempt.performance {
                self.take_in(performance);
            }
            wanted.extend(attempt.needs.and_then(|needs| needs.finer_than(model)).map(|finer| (fact, finer)));
        }
        wanted.retain(|(fact, _)| self.open.contains(fact));
        let data = Vec::from_iter(wanted.iter().flat_map(|(_, finer)| finer.tracked.keys().copied()));
        if data.is_empty() { None } else { Some(model.precision.with(&model.flow, data)) }
    }

    fn is_roundabout(&self, fact: Fact, shortest: usize) -> bool {
        matches!(fact, Fact::Entered(_))
            && matches!(self.get(fact), Ok(Some(Evidence::Route(route))) if route.length > shortest)
    }

    /// Each round gives each open question more work than the last, so that the hard ones do not starve the easy.
    fn inquire(&mut self, first: &Inquiry, budget: &Budget) {
        const FIRST_WORK: usize = 300_000;
        const BATCH: usize = 4;
        let mut inquiries = BTreeMap::<Fact, Inquiry>::new();
        let mut work = FIRST_WORK;
        while !self.open.is_empty() {
            let mut waiting = Vec::from_iter(self.open.iter().rev().copied());
            while !waiting.is_empty() {
                let batch = Vec::from_iter(
                    std::iter::from_fn(|| waiting.pop()).filter(|it| self.open.contains(it)).take(BATCH),
                );
                let answers = in_parallel(&batch, |&fact| {
                    let mut inquiry = inquiries.get(&fact).unwrap_or(first).clone();
                    let budget = budget.with_quota(work);
                    (budget.check().and_then(|()| inquiry.run_to(Goal::Fact(fact), &budget)), inquiry)
                });
                for (fact, (answer, inquiry)) in batch.into_iter().zip(answers) {
                    if matches!(answer, Ok(None)) && inquiry.has_clocks_beyond(&[Atom::Happened(fact)]) {
                        self.far_fetched.insert(fact);
                    }
                    match answer {
                        Ok(Some(performance)) => self.take_in(performance),
                        Err(reason) if reason == Undecided::outworked() => drop(inquiries.insert(fact, inquiry)),
                        other => self.settle(fact, other.map(|_| None)),
                    }
                }
            }
            work = work.saturating_mul(6);
        }
    }
}
