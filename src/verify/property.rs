//! What a spec demands of a machine, and whether an itinerary of a model breaks that.

use std::collections::BTreeMap;

use super::automaton::Local;
use super::comparison::Test;
use super::data::Shape;
use super::effect::Fact;
use super::follow::Itinerary;
use super::formula::{Atom, Formula, Name, Unary};
use super::model::{Kind, Model, OccasionId};
use super::monitor::{Monitor, index_in};
use super::plan::Plan;
use super::play::{Player, StepChoices};
use super::time::Rule;
use crate::engine::{Datum, EventId, Machine};
use crate::text::{Result, names};

/// Among the fair events, it stands for every game event.
pub const EVERYTHING: &str = "*";

/// A formula of temporal logic, or a rule about time.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement<A> {
    Formula(Formula<A>),
    Rule(Rule<A>),
}

pub struct Property {
    /// For a rule, one that nothing violates.
    pub formula: Formula<Atom>,
    pub monitor: Monitor,
    pub rule: Option<Rule>,
    /// The game events that come if they stay possible, and the timers that the spec names with them.
    pub fair: Vec<EventId>,
}

/// Why an itinerary is no counterexample.
pub enum Flaw {
    Unfair(Vec<Vec<OccasionId>>),
    NoViolation,
}

impl<A> Statement<A> {
    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> Result<B>) -> Result<Statement<B>> {
        Ok(match self {
            Self::Formula(formula) => Statement::Formula(formula.map(change)?),
            Self::Rule(rule) => Statement::Rule(rule.map(change)?),
        })
    }

    pub fn atoms(&self) -> Vec<&A> {
        match self {
            Self::Formula(formula) => formula.atoms().collect(),
            Self::Rule(rule) => rule.atoms().collect(),
        }
    }

    /// If one is never true, the statement tests nothing.
    pub fn premises(&self) -> Vec<&Formula<A>> {
        match self {
            Self::Formula(formula) => formula.premises().collect(),
            Self::Rule(rule) => vec![&rule.trigger],
        }
    }
}

impl Property {
    pub fn named(statement: &Statement<Name>, fair: &[String], machine: &Machine) -> Result<Self> {
        let unfair = Self::new(statement.map(&mut |name| name.resolve(machine))?)?;
        Ok(Self { fair: Self::fair_among(fair, machine), ..unfair })
    }

    pub fn fair_among(named: &[String], machine: &Machine) -> Vec<EventId> {
        let is_named = |event: &EventId| {
            named.iter().any(|name| name == EVERYTHING || names::tidy(name) == machine.events.name(*event))
        };
        (0..machine.events.count()).filter(is_named).collect()
    }

    /// With no fairness.
    pub fn new(statement: Statement<Atom>) -> Result<Self> {
        let (formula, rule) = match statement {
            Statement::Formula(formula) => (formula, None),
            Statement::Rule(rule) => (Formula::Constant(true).under(Unary::Always), Some(rule)),
        };
        Ok(Self { monitor: Monitor::new(&formula)?, formula, rule, fair: Vec::new() })
    }

    /// The monitor's first, and each once.
    pub fn atoms_with(&self, assumed: &[Rule]) -> Vec<Atom> {
        let mut atoms = self.monitor.atoms.clone();
        for atom in self.rule.iter().chain(assumed).flat_map(Rule::atoms) {
            index_in(&mut atoms, atom.clone());
        }
        atoms
    }

    pub fn flaw_in(&self, model: &Model, itinerary: &Itinerary) -> Option<Flaw> {
        let plan = Plan::new(model, itinerary, 1, self.atoms_with(&[]));
        let is_violated = match &self.rule {
            Some(rule) => plan.episodes(rule).any(|(_, has_ended)| has_ended != rule.response().is_some()),
            None => plan.violates(&self.formula),
        };
        if !is_violated {
            return Some(Flaw::NoViolation);
        }
        let loop_start = itinerary.loop_start?;
        let states = itinerary.states(model);
        // Those that the spec names are the likelier to bear on it.
        for mut groups in [model.fairness(&self.fair, false), model.fairness(&[], true)] {
            groups.retain(|group| {
                let mut lap = itinerary.steps.iter().zip(&states).skip(loop_start);
                lap.all(|(step, state)| model.neglects(state, step, group))
            });
            if !groups.is_empty() {
                return Some(Flaw::Unfair(groups));
            }
        }
        None
    }
}

pub fn tests_in(atoms: &[Atom]) -> impl Iterator<Item = &Test> {
    atoms.iter().filter_map(|atom| if let Atom::Compare(test) = atom { Some(&**test) } else { None })
}

/// What the atoms ask of the data.
pub fn watched_by(atoms: &[Atom]) -> Vec<(Datum, Shape)> {
    tests_in(atoms).flat_map(Test::shapes).collect()
}

impl Model {
    /// A timer that is cancelled has not stayed possible, even if another like it is set at once.
    pub fn excuse(&self, fair: &[OccasionId]) -> Option<Fact> {
        let Kind::Timer { instance, event, .. } = self.occasions[fair[0]].kind else { return None };
        Some(Fact::Cancelled(instance, event))
    }

    /// Each is a game event, or an instance's timers for one event: if one of them stays possible, one comes.
    pub fn fairness(&self, events: &[EventId], has_all_timers: bool) -> Vec<Vec<OccasionId>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for id in self.stimuli.iter().map(|stimulus| stimulus.occasion) {
            match self.occasions[id].kind {
                Kind::Event(event) if events.contains(&event) => groups.entry((event, None)).or_default().push(id),
                Kind::Timer { instance, event, .. } if has_all_timers || events.contains(&event) => {
                    groups.entry((event, Some(instance))).or_default().push(id)
                }
                _ => {}
            }
        }
        groups.into_values().collect()
    }

    /// Whether one of the stimuli may come in the state, and yet the step neither is one nor cancels them.
    fn neglects(&self, state: &[Local], step: &StepChoices, fair: &[OccasionId]) -> bool {
        if fair.contains(&step.occasion) {
            return false;
        }
        if let Some(excuse) = self.excuse(fair) {
            let mut player = Player::new(self);
            player.replay(state, step);
            if player.played.iter().any(|played| played.effect(self).facts.contains(&excuse)) {
                return false;
            }
        }
        self.stimuli.iter().any(|stimulus| fair.contains(&stimulus.occasion) && stimulus.may_come(state))
    }
}
