//! Decides, for everything that a chart can do, whether it ever does.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::budget::{Budget, Decided, Undecided};
use super::effect::Fact;
use super::hunt::Hunt;
use super::model::Model;
use super::play::StepChoices;
use super::possible::Possible;
use super::property::Property;
use super::recall::{Recall, Recalled};
use super::refine::{Answer, Prover};
use super::search::{Keep, Search, Witnesses};
use super::view::Scope;
use super::witnesses::Witness;
use super::workers::{in_parallel, worker_count};

/// The turns that a plain search may play: some hundredths of a second. Memory grows with them.
pub const QUICK_WORK: usize = 3_000_000;
/// How many facts are decided side by side before what they show is used for the rest.
const BATCH: usize = 8;

/// Each way of deciding, so that tests can hold one against another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Plain searches, and views for what they leave.
    Quickest,
    #[cfg(test)]
    Views,
    #[cfg(test)]
    Slice,
    #[cfg(test)]
    Unreduced,
}

pub struct Survey {
    method: Method,
    pub found: Witnesses,
    /// Those that some run might show, judged without regard to order.
    candidates: BTreeSet<Fact>,
    pub impossible: BTreeSet<Fact>,
    /// Their answers are kept from before an edit. They are no longer among the candidates.
    pub recalled: BTreeMap<Fact, Recalled>,
    /// The cancellings of timers that are known to happen from before an edit.
    cancellations: BTreeSet<Fact>,
    undecided: BTreeMap<Fact, Undecided>,
    overrun: Decided<()>,
    pub settled_states: Option<usize>,
}

/// For each open fact. Where views decide a fact at all they do so early, so the hunt's share grows with the effort.
fn hunted_turns(effort: usize) -> usize {
    let per_effort = effort.saturating_mul(200).saturating_add(4_000);
    effort.saturating_mul(per_effort)
}

impl Method {
    pub fn prover<'a>(self, possible: &'a Possible, budget: &'a Budget, bytes: usize, scope: Scope) -> Prover<'a> {
        let prover = Prover::new(possible, budget, bytes, scope);
        #[cfg(test)]
        if self == Self::Unreduced {
            return prover.unreduced();
        }
        prover
    }

    fn attempt(
        self,
        fact: Fact,
        effort: usize,
        possible: &Possible,
        budget: &Budget,
    ) -> Decided<Option<Vec<StepChoices>>> {
        // At the least effort, it takes about a hundredth of a second.
        const WORK: usize = 150_000;
        budget.check()?;
        possible.model.require_fit_for_views(budget)?;
        let budget = budget.with_quota(effort.saturating_mul(WORK));
        let itinerary =
            self.prover(possible, &budget, budget.bytes / worker_count(), Scope::default()).run_with(&[fact])?;
        Ok(itinerary.map(|itinerary| itinerary.steps))
    }

    /// Growing views suit a property that a few instances decide, and the whole slice one that most do.
    pub fn violation(
        self,
        property: &Property,
        possible: &Possible,
        scope: &Scope,
        budget: &Budget,
    ) -> Decided<Answer> {
        possible.model.require_fit_for_views(budget)?;
        let attempt = |is_whole_slice: bool, budget: &Budget| {
            let mut prover = self.prover(possible, budget, budget.bytes / 2, scope.clone());
            if is_whole_slice {
                prover = prover.sliced_for(property)?;
            }
            prover.violation(property)
        };
        match self {
            Self::Quickest => budget.race(attempt),
            #[cfg(test)]
            other => attempt(other == Self::Slice, budget),
        }
    }
}

impl Survey {
    /// Its answers are about the model, which with a gap is less than the project.
    pub fn new(model: &Model, has_gap: bool, method: Method, memory: &mut dyn Recall, budget: &Budget) -> Self {
        let mut possible = Possible::new(model, &BTreeSet::new());
        let mut survey = Self::of_nothing_yet(method, possible.facts.clone(), BTreeSet::new());
        if survey.has_seen_all(model, budget) {
            return survey;
        }
        survey.search(model, Keep::Novel, &[], budget);
        survey.recall(memory, budget);
        survey.search(model, Keep::NovelPairs, &[], budget);
        if !survey.impossible.is_empty() {
            possible = Possible::new(model, &survey.impossible);
        }
        if survey.found.overrun.is_none() && !has_gap {
            let half = budget.share(0.5);
            let fit = model.require_fit_for_views(budget);
            match fit.and_then(|()| method.prover(&possible, &half, budget.bytes, Scope::default()).overrun()) {
                Ok(itinerary) => survey.found.overrun = itinerary.and_then(|run| survey.found.add(run.steps)),
                Err(reason) => survey.overrun = Err(reason),
            }
        }
        survey.prove(model, possible, budget);
        survey
    }

    /// Decides the `wanted` facts alone, on a finer model than this survey's. The `impossible` ones are known.
    pub fn again(&self, model: &Model, wanted: &BTreeSet<Fact>, impossible: &BTreeSet<Fact>, budget: &Budget) -> Self {
        let possible = Possible::new(model, impossible);
        let mut survey = Self::of_nothing_yet(self.method, wanted & &possible.facts, impossible.clone());
        // Data seldom makes the states fewer, so a search that could not see them all is not made again.
        if self.settled_states.is_some() && survey.has_seen_all(model, budget) {
            return survey;
        }
        survey.search(model, Keep::Novel, &[], budget);
        survey.prove(model, possible, budget);
        survey
    }

    fn of_nothing_yet(method: Method, candidates: BTreeSet<Fact>, impossible: BTreeSet<Fact>) -> Self {
        Self {
            method,
            found: Witnesses::default(),
            candidates,
            impossible,
            recalled: BTreeMap::new(),
            cancellations: BTreeSet::new(),
            undecided: BTreeMap::new(),
            overrun: Ok(()),
            settled_states: None,
        }
    }

    /// If a plain search sees every state, all is decided.
    fn has_seen_all(&mut self, model: &Model, budget: &Budget) -> bool {
        if self.method == Method::Quickest {
            self.settled_states = Search::new(model, Keep::All, QUICK_WORK).run(&[], &mut self.found, None, budget);
        }
        if self.settled_states.is_some() {
            self.impossible.extend(Vec::from_iter(self.open()));
        }
        self.settled_states.is_some()
    }

    fn recall(&mut self, memory: &mut dyn Recall, budget: &Budget) {
        for fact in Vec::from_iter(self.open()) {
            if memory.rules_out(fact) {
                self.impossible.insert(fact);
            } else if matches!(fact, Fact::Cancelled(..)) && memory.had_run_with(fact) {
                // Nobody asks for its run, but only whether it is ruled out.
                self.candidates.remove(&fact);
                self.cancellations.insert(fact);
            } else if let Some(answer) = memory.answer(fact, budget) {
                self.candidates.remove(&fact);
                self.recalled.insert(fact, answer);
            }
        }
    }

    fn is_open(&self, fact: &Fact) -> bool {
        !(self.found.facts.contains_key(fact) || self.impossible.contains(fact) || self.undecided.contains_key(fact))
    }

    fn open(&self) -> impl Iterator<Item = Fact> {
        self.candidates.iter().copied().filter(|fact| self.is_open(fact))
    }

    /// It ends once no fact is open.
    fn search(&mut self, model: &Model, keep: Keep, after: &[StepChoices], budget: &Budget) {
        let wanted = BTreeSet::from_iter(self.open());
        if self.method == Method::Quickest && !wanted.is_empty() {
            Search::new(model, keep, QUICK_WORK).run(after, &mut self.found, Some(wanted), budget);
        }
    }

    /// Each round gives each open question more work than the last, so that the hard ones do not starve the easy.
    fn prove<'a>(&mut self, model: &'a Model, mut possible: Possible<'a>, budget: &Budget) {
        budget.plan(self.open().count());
        let mut effort: usize = 1;
        let mut hunt = None;
        while self.open().next().is_some() {
            if self.method == Method::Quickest {
                let turns = hunted_turns(effort).saturating_mul(self.open().count());
                hunt.get_or_insert_with(|| Hunt::new(&possible)).run(
                    self.open().collect(),
                    turns,
                    &mut self.found,
                    budget,
                );
            }
            let mut waiting = VecDeque::from_iter(self.open());
            loop {
                if let Err(reason) = budget.check() {
                    let open = Vec::from_iter(self.open());
                    self.undecided.extend(open.into_iter().map(|fact| (fact, reason.clone())));
                    return;
                }
                let batch = self.next_batch(&mut waiting);
                if batch.is_empty() {
                    break;
                }
                let open_before = self.open().count();
                let impossible_before = self.impossible.len();
                let answers = in_parallel(&batch, |&fact| self.method.attempt(fact, effort, &possible, budget));
                for (fact, answer) in batch.into_iter().zip(answers) {
                    self.take_in(model, fact, answer, budget);
                }
                if self.impossible.len() > impossible_before {
                    possible = Possible::new(model, &self.impossible);
                    self.impossible.extend(self.candidates.difference(&possible.facts));
                }
                for _ in self.open().count()..open_before {
                    budget.advance();
                }
            }
            effort = effort.saturating_mul(6);
        }
    }

    /// Passes over those that an earlier batch has decided on its way.
    fn next_batch(&self, waiting: &mut VecDeque<Fact>) -> Vec<Fact> {
        let mut batch = Vec::new();
        while batch.len() < BATCH {
            let Some(fact) = waiting.pop_front() else { break };
            if self.is_open(&fact) {
                batch.push(fact);
            }
        }
        batch
    }

    fn take_in(&mut self, model: &Model, fact: Fact, answer: Decided<Option<Vec<StepChoices>>>, budget: &Budget) {
        match answer {
            Ok(Some(steps)) => {
                self.search(model, Keep::Novel, &steps, budget);
                if !self.found.facts.contains_key(&fact)
                    && let Some(run) = self.found.add(steps)
                {
                    self.found.facts.insert(fact, run);
                }
            }
            Ok(None) => {
                self.impossible.insert(fact);
            }
            Err(reason) if reason == Undecided::outworked() => {}
            Err(reason) => {
                self.undecided.insert(fact, reason);
            }
        }
    }

    /// The run that shows the fact, or `None` if no run of the model does. It is not for a recalled fact.
    pub fn run_with(&self, fact: Fact) -> Decided<Option<Witness>> {
        if let Some(&run) = self.found.facts.get(&fact) {
            return Ok(Some(run));
        }
        if !self.candidates.contains(&fact) {
            return Ok(None);
        }
        if let Some(reason) = self.undecided.get(&fact)
            && !self.impossible.contains(&fact)
        {
            return Err(reason.clone());
        }
        Ok(None)
    }

    pub fn has_run_with(&self, fact: Fact) -> bool {
        self.found.facts.contains_key(&fact) || self.cancellations.contains(&fact)
    }

    pub fn overrun(&self) -> Decided<Option<Witness>> {
        if self.found.overrun.is_none() {
            self.overrun.clone()?;
        }
        Ok(self.found.overrun)
    }

    /// Those that were found, and those that were left undecided.
    pub fn not_ruled_out(&self) -> impl Iterator<Item = Fact> {
        self.candidates.iter().copied().filter(|fact| !self.impossible.contains(fact))
    }

    /// The runaways within one instance that are not ruled out.
    pub fn runaways(&self) -> impl Iterator<Item = Fact> {
        self.not_ruled_out().take_while(|fact| fact.is_runaway())
    }
}
