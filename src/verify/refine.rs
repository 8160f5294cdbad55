//! Decides one question on a view that grows until it has no such run, or has one that the whole model has too.

use std::collections::BTreeSet;

use super::budget::{Budget, Decided, Undecided};
use super::cycles::Lasso;
use super::effect::Fact;
use super::explorer::{Explorer, States};
use super::flow::Aim;
use super::follow::{Itinerary, follow};
use super::formula::Atom;
use super::model::OccasionId;
use super::monitor::Bits;
use super::play::Ending;
use super::possible::Possible;
use super::property::{Flaw, Property};
use super::view::{Scope, View};
use crate::project::InstanceId;

/// For each instance in it, in the steps that the sets count.
const WORK_OF_A_VIEW: usize = 2_000;

pub struct Prover<'a> {
    pub possible: &'a Possible<'a>,
    pub budget: &'a Budget<'a>,
    /// Its share of the budget's memory.
    pub bytes: usize,
    /// Where the views begin.
    pub scope: Scope,
    /// Whether the last view left events out.
    had_gaps: bool,
}

pub enum Answer {
    Run(Itinerary),
    Proof {
        /// It holds whatever other events come between those that it is about.
        is_local: bool,
    },
}

/// What the search of one view comes to.
enum ViewOutcome {
    /// A run that the whole model has too, or `None` if there is no such run.
    Answer(Option<Itinerary>),
    /// The view must hold the states of these instances.
    Needs(BTreeSet<InstanceId>),
}

impl<'a> Prover<'a> {
    pub fn new(possible: &'a Possible, budget: &'a Budget, bytes: usize, mut scope: Scope) -> Self {
        scope.instances.extend(scope.clocks.iter().map(|clock| clock.instance(&possible.model.machine)));
        Self { possible, budget, bytes, scope, had_gaps: false }
    }

    /// Begins with the whole model, which leaves nothing to refine.
    pub fn unreduced(mut self) -> Self {
        self.scope.instances = self.possible.model.machine.charted().collect();
        self.scope.has_all_events = true;
        self
    }

    /// A run with one of the facts.
    pub fn run_with(mut self, facts: &[Fact]) -> Decided<Option<Itinerary>> {
        self.search(Aim::Atom, &Vec::from_iter(facts.iter().copied().map(Atom::Happened)))
    }

    pub fn overrun(mut self) -> Decided<Option<Itinerary>> {
        self.scope.has_all_events = true;
        let view = View::new(self.possible, &self.scope, &[]);
        if stays_within_delivery_limit(&view) {
            return Ok(None);
        }
        self.search(Aim::Overrun, &[])
    }

    /// Fairness is taken in only as far as a violation that was found is unfair.
    pub fn violation(mut self, property: &Property) -> Decided<Answer> {
        let model = self.possible.model;
        self.scope.has_all_events |= property.formula.has_next();
        loop {
            let atoms = self.atoms_for(property)?;
            let Some(itinerary) = self.search(Aim::Violation(&property.monitor), &atoms)? else {
                return Ok(Answer::Proof { is_local: self.had_gaps });
            };
            match property.flaw_in(model, &itinerary) {
                None => return Ok(Answer::Run(itinerary)),
                Some(Flaw::Unfair(neglected)) if neglected.iter().all(|group| !self.scope.fair.contains(group)) => {
                    self.be_fair_to(neglected)
                }
                Some(Flaw::NoViolation) if !self.scope.has_all_events => self.scope.has_all_events = true,
                Some(_) => return Err(Undecided::unreplayable()),
            }
        }
    }

    /// The monitor's, and then those that excuse a timer from coming.
    fn atoms_for(&self, property: &Property) -> Decided<Vec<Atom>> {
        let mut atoms = property.atoms_with(&self.scope.assumed);
        for group in &self.scope.fair {
            if let Some(excuse) = self.possible.model.excuse(group)
                && self.possible.facts.contains(&excuse)
            {
                atoms.push(Atom::Happened(excuse));
            }
        }
        if atoms.len() > Bits::BITS as usize {
            return Err(Undecided(format!("Its atoms and its fair timers may be {} together at most.", Bits::BITS)));
        }
        Ok(atoms)
    }

    fn be_fair_to(&mut self, groups: Vec<Vec<OccasionId>>) {
        let occasions = groups.concat();
        self.add_gatekeepers(|occasion| occasions.contains(&occasion));
        self.scope.fair.extend(groups);
    }

    /// Takes into the scope the instances that decide whether the wanted stimuli may come.
    fn add_gatekeepers(&mut self, is_wanted: impl Fn(OccasionId) -> bool) {
        for stimulus in &self.possible.model.stimuli {
            if is_wanted(stimulus.occasion) {
                self.scope.instances.extend(stimulus.gates.iter().map(|gate| gate.instance));
            }
        }
    }

    fn add_instances_of(&mut self, atoms: &[Atom]) {
        let machine = &self.possible.model.machine;
        self.scope.instances.extend(atoms.iter().filter_map(|atom| atom.instance(machine)));
    }

    /// Begins with every instance that can affect the property, and all the fairness on what they hear.
    pub fn sliced_for(mut self, property: &Property) -> Decided<Self> {
        // Most questions are settled on a small view sooner than this one is built.
        const HEAD_START: usize = 200_000;
        self.budget.charge(HEAD_START);
        let atoms = &property.atoms_with(&self.scope.assumed);
        self.add_instances_of(atoms);
        let view = loop {
            self.budget.check()?;
            let view = View::new(self.possible, &self.scope, atoms);
            let count_before = self.scope.instances.len();
            self.scope.instances.extend(view.all_turns().map(|turn| turn.instance));
            self.add_gatekeepers(|occasion| view.keeps(occasion));
            if self.scope.instances.len() == count_before {
                break view;
            }
        };
        let mut heard = Vec::new();
        for group in self.possible.model.fairness(&property.fair, false) {
            if group.iter().any(|&occasion| view.keeps(occasion)) && !self.scope.fair.contains(&group) {
                heard.push(group);
            }
        }
        self.be_fair_to(heard);
        Ok(self)
    }

    pub fn settled_states(self) -> Decided<u128> {
        let whole = self.unreduced();
        let view = View::new(whole.possible, &whole.scope, &[]);
        let mut explorer = Explorer::new(&view, Aim::Nothing, whole.budget, whole.bytes);
        let start = explorer.start()?.reached;
        let reached = explorer.closure(start, &explorer.openers(), None)?.unwrap_or_default();
        let Some(&set) = reached.values().next() else { return Ok(0) };
        explorer.sets.count(set).ok_or_else(|| Undecided("There are more than 10^38.".to_owned()))
    }

    fn search(&mut self, aim: Aim, atoms: &[Atom]) -> Decided<Option<Itinerary>> {
        self.add_instances_of(atoms);
        loop {
            self.budget.charge(WORK_OF_A_VIEW * self.scope.instances.len());
            self.budget.check()?;
            let view = View::new(self.possible, &self.scope, atoms);
            if view.timekeeper.lapsing.len() > Bits::BITS as usize {
                return Err(Undecided(format!("It rests on more than {} tests of `timeIn`.", Bits::BITS)));
            }
            self.had_gaps = view.has_gaps;
            match self.search_view(&view, aim)? {
                ViewOutcome::Answer(answer) => return Ok(answer),
                ViewOutcome::Needs(instances) => self.widen(instances)?,
            }
        }
    }

    /// If the scope has the wanted instances already, it becomes the whole model. Fails if it is that already.
    fn widen(&mut self, wanted: BTreeSet<InstanceId>) -> Decided<()> {
        if !wanted.is_subset(&self.scope.instances) {
            self.scope.instances.extend(wanted);
            return Ok(());
        }
        let whole = BTreeSet::from_iter(self.possible.model.machine.charted());
        if self.scope.has_all_events && whole.is_subset(&self.scope.instances) {
            // Where an instance was explored only in part, its turns break off.
            return Err(self.possible.model.gap().unwrap_or_else(Undecided::unreplayable));
        }
        self.scope.instances.extend(whole);
        self.scope.has_all_events = true;
        Ok(())
    }

    fn search_view(&self, view: &View, aim: Aim) -> Decided<ViewOutcome> {
        // An instance that has forgotten its state could keep a cycle of events going for ever.
        if let Err(on_cycles) = view.most_deliveries()
            && !on_cycles.is_subset(&self.scope.instances)
        {
            return Ok(ViewOutcome::Needs(on_cycles));
        }
        let mut explorer = Explorer::new(view, aim, self.budget, self.bytes);
        let run = match self.run_in(&mut explorer, aim) {
            Ok(Some(run)) => run,
            Ok(None) => return Ok(ViewOutcome::Answer(None)),
            Err(reason) => {
                let Some(vaguest) = explorer.flow.too_vague() else { return Err(reason) };
                return Ok(ViewOutcome::Needs(BTreeSet::from([vaguest])));
            }
        };
        let ending = if matches!(aim, Aim::Overrun) { Some(Ending::Overrun) } else { None };
        match follow(view, &run.stem, &run.lap, ending) {
            Ok(itinerary) => Ok(ViewOutcome::Answer(Some(itinerary))),
            Err(blamed) => Ok(ViewOutcome::Needs(blamed)),
        }
    }

    fn run_in<'v>(&self, explorer: &mut Explorer<'v>, aim: Aim) -> Decided<Option<Lasso<'v>>> {
        let start = explorer.start()?;
        let openers = explorer.openers();
        let reached = if start.has_found { None } else { explorer.closure(start.reached.clone(), &openers, None)? };
        let run = match (reached, aim) {
            (None, _) => {
                let path = explorer.shortest(start, &openers, &States::new())?;
                path.map(|path| Lasso { stem: path.steps, lap: Vec::new() })
            }
            (Some(reached), Aim::Violation(monitor)) if !monitor.is_safety() => {
                explorer.fair_loop(&reached, monitor, &self.scope.fair)?
            }
            (Some(_), _) => None,
        };
        explorer.check()?;
        Ok(run)
    }
}

pub fn stays_within_delivery_limit(view: &View) -> bool {
    let Ok(most) = view.most_deliveries() else { return false };
    view.openers.iter().all(|opener| {
        let is_delivery = view.model.occasions[opener.occasion].delivered().is_some();
        let deliveries = most[opener.occasion] - u64::from(!is_delivery);
        deliveries <= view.model.machine.max_deliveries as u64
    })
}
