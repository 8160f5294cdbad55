//! One project under one mask: its model, and all that is decided of it with no spec.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::budget::{Budget, Decided, Undecided};
use super::effect::Fact;
use super::findings::Finding;
use super::groundwork::Groundwork;
use super::influence::{Versions, versions_of};
use super::inquiry::Inquiry;
use super::ledger::{Evidence, Ledger};
use super::memory::{Earlier, Memory};
use super::model::Model;
use super::possible::Possible;
use super::property::Property;
use super::recall::{NoMemory, Recall};
use super::survey::Method;
use super::trace::{Route, Trace};
use super::view::Scope;
use crate::engine::{Machine, StateId};
use crate::project::{InstanceId, Program};
use crate::text::list;

/// A run that enters a state, or `None` if it is unreachable.
pub type Reach = Decided<Option<Route>>;

pub struct Verifier {
    pub model: Arc<Model>,
    pub(super) ground: Groundwork,
    pub(super) method: Method,
    /// Why the project may do more than the model.
    pub(super) gap: Option<Undecided>,
    /// The instances with a hidden send whose events are not declared.
    secretive: BTreeSet<InstanceId>,
    /// Specs have no need of it.
    ledger: OnceLock<Ledger>,
    pub(super) versions: Versions,
    /// On the model and the survey. What follows from them shares their budget.
    time_spent: Duration,
}

/// The instances that may send anything, and why nothing can then be proved.
pub(super) fn hidden_sends(program: &Program, machine: &Machine) -> (BTreeSet<InstanceId>, Option<Undecided>) {
    let undeclared =
        BTreeSet::from_iter(program.instances.ids().filter(|&index| program.instances[index].may_send_anything()));
    let skipping = BTreeSet::from_iter(machine.instances.ids().filter(|&index| machine.instances[index].skips_actions));
    let blame = |instances: &BTreeSet<InstanceId>, words: &str| {
        let names = list(instances.iter().map(|&index| &program.instances[index].name));
        Some(Undecided(format!("{names} {words}")))
    };
    let reason = if !undeclared.is_empty() {
        blame(&undeclared, "may send events that are not known. `check` shows where: declare them, or mend the class.")
    } else if !skipping.is_empty() {
        blame(&skipping, "sends events from a loop over data, or from an element that Sheaf does not run.")
    } else {
        None
    };
    (&undeclared | &skipping, reason)
}

impl Verifier {
    pub fn new(program: &Program, machine: Arc<Machine>, budget: &Budget) -> Self {
        Self::by(Method::Quickest, program, machine, None, budget)
    }

    /// It keeps those of the `earlier` verifier's answers that the edits since cannot have changed.
    pub(super) fn by(
        method: Method,
        program: &Program,
        machine: Arc<Machine>,
        earlier: Option<&Self>,
        budget: &Budget,
    ) -> Self {
        let (secretive, hidden) = hidden_sends(program, &machine);
        let model = Arc::new(Model::new(machine, budget));
        let gap = hidden.or_else(|| budget.check().err()).or_else(|| model.gap());
        let versions = versions_of(program, &model.machine);
        let earlier = if gap.is_none() { earlier.and_then(Self::as_earlier) } else { None };
        let has_memory = earlier.is_some();
        let mut memory: Box<dyn Recall> = match earlier {
            Some(earlier) => Box::new(Memory::new(earlier, &model, &versions)),
            None => Box::new(NoMemory),
        };
        let ground = Groundwork::new(model.clone(), gap.is_some(), method, &mut *memory, budget);
        let verifier = Self {
            model: ground.model.clone(),
            ground,
            method,
            gap,
            secretive,
            ledger: OnceLock::new(),
            versions: versions.clone(),
            time_spent: budget.time_spent(),
        };
        if has_memory {
            verifier.ledger(&mut *memory, budget);
        }
        verifier
    }

    fn as_earlier(&self) -> Option<Earlier<'_>> {
        if self.has_suspects() || self.gap.is_some() {
            return None;
        }
        Some(Earlier { ground: &self.ground, ledger: self.ledger.get()?, versions: &self.versions })
    }

    /// The first call decides all that can be asked, within its budget.
    fn ledger(&self, memory: &mut dyn Recall, budget: &Budget) -> &Ledger {
        self.ledger.get_or_init(|| {
            let Groundwork { survey, impossible, .. } = &self.ground;
            Ledger::new(&self.model, survey, impossible, self.method, memory, &self.what_is_left_of(budget))
        })
    }

    pub(super) fn possible(&self) -> Possible<'_> {
        self.ground.possible()
    }

    pub(super) fn inquiry(&self) -> Inquiry<'_> {
        Inquiry::new(self.model.clone(), self.method, &self.ground.impossible)
    }

    /// For the findings and the states' verdicts, which need a little time even when the survey has used it all.
    pub(super) fn what_is_left_of<'a>(&self, budget: &Budget<'a>) -> Budget<'a> {
        budget.renewed().less(self.time_spent).with_grace()
    }

    fn require_no_gap(&self) -> Decided<()> {
        self.gap.clone().map_or(Ok(()), Err)
    }

    /// Each that is real, or of which that is not known.
    pub fn runaways(&self) -> Vec<Decided<Finding>> {
        let mut findings = self.ground.runaways();
        if !self.ground.may_overrun() {
            findings.extend(self.gap.clone().map(Err));
        }
        findings
    }

    /// Whether it might run away if its parameters were other than they are.
    pub fn has_suspects(&self) -> bool {
        self.ground.has_suspects
    }

    /// Fails where the project has runs that bear on the property, and that the model lacks or cuts short.
    pub(super) fn covers_every_run(&self, property: &Property) -> Decided<()> {
        self.require_no_gap()?;
        self.ground.covers_every_run(property)
    }

    /// `None` if it never happens.
    pub(super) fn evidence(&self, fact: Fact, budget: &Budget) -> Decided<Option<&Evidence>> {
        let evidence = self.ledger(&mut NoMemory, budget).get(fact)?;
        if evidence.is_none() && self.gap.is_some() && !self.is_beyond_its_instance(fact) {
            self.require_no_gap()?;
        }
        if evidence.is_none() && self.ground.unlisted.contains(&fact.instance(&self.model.machine)) {
            let reason = "A loop of eventless transitions may send any number of events. Fix that runaway first.";
            return Err(Undecided(reason.to_owned()));
        }
        Ok(evidence)
    }

    /// An automaton holds what its instance does whatever it is sent, unless it tells apart names that no chart spells.
    fn is_beyond_its_instance(&self, fact: Fact) -> bool {
        let instance = fact.instance(&self.model.machine);
        let automaton = &self.model.automata[instance];
        !automaton.is_partial
            && !self.secretive.contains(&instance)
            && !self.model.machine.reads_event_name(instance)
            && automaton.effects.iter().all(|effect| !effect.facts.contains(&fact))
    }

    /// A real run in which it happens.
    pub(super) fn trace_to(&self, fact: Fact, budget: &Budget) -> Decided<Option<Trace>> {
        self.evidence(fact, budget)?.map(|evidence| evidence.trace(fact, &self.model, &self.ground.survey)).transpose()
    }

    pub fn reachability(&self, budget: &Budget) -> BTreeMap<StateId, Reach> {
        let machine = &self.model.machine;
        let mut verdicts = BTreeMap::new();
        for state in machine.charted().flat_map(|instance| machine.proper_states(instance)) {
            let verdict = self.evidence(Fact::Entered(state), budget).map(|evidence| match evidence {
                Some(Evidence::Route(route)) => Some(route.clone()),
                _ => None,
            });
            verdicts.insert(state, verdict);
        }
        verdicts
    }

    /// The count, if the survey has already seen every state.
    pub fn counted_states(&self) -> Option<u128> {
        let count = self.ground.survey.settled_states?;
        if self.is_countable().is_ok() { Some(count as u128) } else { None }
    }

    pub fn count_states(&self, budget: &Budget) -> Decided<u128> {
        self.is_countable()?;
        if let Some(count) = self.counted_states() {
            return Ok(count);
        }
        self.model.require_fit_for_views(budget)?;
        let budget = budget.renewed();
        self.method.prover(&self.possible(), &budget, budget.bytes, Scope::default()).settled_states()
    }

    fn is_countable(&self) -> Decided<()> {
        self.require_no_gap()?;
        if self.ground.survey.runaways().any(|fact| matches!(fact, Fact::PileUp(..))) {
            return Err(Undecided("Timers may pile up.".to_owned()));
        }
        if !self.ground.unlisted.is_empty() {
            return Err(Undecided("A loop may send any number of events.".to_owned()));
        }
        Ok(())
    }
}
