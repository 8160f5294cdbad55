//! Seeded runs in the playground, with no window.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::formula::{Formula, Term};
use super::validate::Plan;
use super::{Breeder, Member, Population, Recipe, Report, Stock};
use crate::expr::Value;
use crate::playground::{DEFAULT_SPEED, Design, Entrant, Playground, values_of};
use crate::project::{link, link_masked};
use crate::text::{Diagnostic, Result, refuse};

pub const MAX_PLAYING: usize = 5000;

/// For each member, the value of each of the recipe's metrics.
#[derive(Clone, Debug)]
pub struct Trial {
    pub rows: Vec<Vec<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistic {
    pub mean: f64,
    pub deviation: f64,
}

impl Statistic {
    /// With the deviation of a sample.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values = Vec::from_iter(values);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>();
        let variance = squares / (count - 1.0).max(1.0);
        Self { mean, deviation: variance.sqrt() }
    }
}

impl std::fmt::Display for Statistic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let digits = if self.mean.abs() < 1.0 { 2 } else { 1 };
        write!(formatter, "{:.digits$} ± {:.digits$}", self.mean, self.deviation)
    }
}

impl Trial {
    pub fn column(&self, metric: usize) -> impl Iterator<Item = f64> {
        self.rows.iter().map(move |row| row[metric])
    }
}

fn measure(playground: &Playground, actor: usize, metric: &Formula) -> Result<f64> {
    let metrics = playground.world().things[actor].metrics.named();
    metric.number(&|term| match term {
        Term::Name(name) => {
            let (_, value) = metrics.iter().find(|(other, _)| other == name).expect("a metric's names are checked");
            Ok(Value::Number(*value))
        }
        Term::Count(event) => Ok(Value::Number(playground.actors[actor].count_of(event).into())),
    })
}

impl Stock {
    /// The members, and then the recipe's others.
    pub fn entrants(&self, members: &[Member], recipe: &Recipe) -> Result<Vec<Entrant>> {
        if members.len() > MAX_PLAYING {
            refuse!("The playground takes {MAX_PLAYING} members at most.");
        }
        let mut entrants = Vec::new();
        for member in members {
            let project = member.project();
            entrants.push(Entrant {
                name: member.name.clone(),
                kind: self.name.clone(),
                speed: DEFAULT_SPEED,
                design: member.structure.design.clone(),
                values: values_of(&link(&project, &self.game)),
                mask: None,
                member: Some(Arc::new(project)),
            });
        }
        for (other, design) in recipe.others.iter().zip(&self.others) {
            for number in 1..=other.count {
                entrants.push(Entrant { speed: other.speed, ..Entrant::plain(&other.project, number, design) });
            }
        }
        Ok(entrants)
    }

    /// As `entrants`, with each member under one of the project's masks.
    pub fn masked_entrants(&self, members: &[Member], recipe: &Recipe, mask: &str) -> Result<Vec<Entrant>> {
        let mut entrants = self.entrants(members, recipe)?;
        let mut designs = HashMap::new();
        for (entrant, member) in entrants.iter_mut().zip(members) {
            let program = link_masked(&member.project(), &self.game, Some(mask));
            entrant.values = values_of(&program);
            entrant.mask = Some(mask.to_owned());
            entrant.design = match designs.entry(Arc::as_ptr(&member.structure)) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => Arc::clone(new.insert(Arc::new(Design::of(program)?))),
            };
        }
        Ok(entrants)
    }

    /// An NPC that has stopped would pass for an idle one, so its fault is the trial's.
    fn played(&self, members: &[Member], recipe: &Recipe, seed: u64, report: Report) -> Result<Playground> {
        let mut playground = Playground::new(self.entrants(members, recipe)?, seed, false);
        if !playground.run(recipe.seconds, report) {
            refuse!("The trial was cancelled.");
        }
        for actor in &playground.actors {
            let Some(fault) = &actor.record.fault else { continue };
            let place = fault.place.as_ref().map(|place| place.within(&format!("projects/{}", actor.entrant.kind)));
            return Err(Diagnostic {
                message: format!("{} has stopped. {}", actor.entrant.name, fault.message),
                place,
            });
        }
        Ok(playground)
    }

    /// Alone, so that the verdict on a member does not depend on how many others there are.
    pub(super) fn is_fit(
        &self,
        member: &Member,
        recipe: &Recipe,
        fitness: &Formula,
        seed: u64,
        report: Report,
    ) -> Result<bool> {
        let playground = self.played(std::slice::from_ref(member), recipe, seed, report)?;
        Ok(measure(&playground, 0, fitness)? != 0.0)
    }

    pub fn trial(&self, population: &Population, recipe: &Recipe, report: Report) -> Result<Trial> {
        let plan = Plan::new(self, recipe)?;
        let playground = self.played(&population.members, recipe, recipe.seed, report)?;
        let mut rows = Vec::new();
        for actor in 0..population.members.len() {
            let mut row = Vec::new();
            for metric in &plan.metrics {
                row.push(measure(&playground, actor, metric)?);
            }
            rows.push(row);
        }
        Ok(Trial { rows })
    }
}

impl Breeder<'_> {
    /// Each run has a population and a world of its own, from the seeds that follow the recipe's.
    pub fn trials(&mut self, recipe: &Recipe, runs: std::ops::Range<u64>, report: Report) -> Result<Vec<Trial>> {
        let count = (runs.end - runs.start) as f32;
        let mut trials = Vec::new();
        for (done, run) in runs.enumerate() {
            let recipe = Recipe { seed: recipe.seed.wrapping_add(run), ..recipe.clone() };
            match self.breed_and_try(&recipe, &|fraction| report((done as f32 + fraction) / count)) {
                Ok(trial) => trials.push(trial),
                Err(error) if run == 0 => return Err(error),
                Err(error) => {
                    let message = format!("With the seed {}: {}", recipe.seed, error.message);
                    return Err(Diagnostic { message, ..error });
                }
            }
        }
        Ok(trials)
    }

    /// Only the trial counts as progress.
    fn breed_and_try(&mut self, recipe: &Recipe, report: Report) -> Result<Trial> {
        let population = self.breed(recipe, &|_| report(0.0))?;
        self.stock.trial(&population, recipe, report)
    }
}
