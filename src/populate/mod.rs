//! Populations: varied NPCs drawn from a project by a recipe, each checked, and measured in the playground.

mod breeder;
mod chance;
mod compose;
mod formula;
mod judge;
mod ranges;
mod recipe;
mod renames;
mod rules;
mod site_name;
mod steer;
mod table;
#[cfg(test)]
mod tests;
mod transform;
mod trial;
mod validate;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub use breeder::Breeder;
pub use compose::swap_candidates;
pub use recipe::{Change, DEFAULT_RECIPE, Draw, Goal, Other, Recipe, Spread, Variant, Varied};
pub use rules::{ACTION, Condition, EVENT, Effect, Part, Rule, Site, built_in_rules};
pub use steer::{Steered, steer};
pub use table::{Cell, Heading, Table};
pub use trial::{Statistic, Trial};

use crate::module::{Game, Module};
use crate::playground::Design;
use crate::project::Project;
use crate::text::count;
use crate::verify::Spec;

pub const MAX_MEMBERS: usize = 100_000;

/// Is told the fraction that is done, and says whether to go on.
pub type Report<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// All of the workspace that a recipe needs.
#[derive(Clone)]
pub struct Stock {
    pub name: String,
    pub project: Arc<Project>,
    pub game: Game,
    /// The library's modules that it adds or swaps in.
    pub modules: BTreeMap<String, Arc<Module>>,
    /// Those that the recipe names, and the project's assumptions.
    pub specs: Vec<(String, Spec)>,
    /// One for each of the others in its trials.
    pub others: Vec<Arc<Design>>,
}

/// The instances and charts that members with the same variants share.
#[derive(Debug)]
pub struct Structure {
    pub project: Arc<Project>,
    pub design: Arc<Design>,
    /// Those that the project itself does not have.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Member {
    /// From 1.
    pub number: usize,
    pub name: String,
    pub draw: Draw,
    pub structure: Arc<Structure>,
}

#[derive(Clone, Debug, Default)]
pub struct Population {
    pub members: Vec<Member>,
    /// How many draws were dropped for each reason.
    pub dropped: BTreeMap<String, usize>,
}

impl Stock {
    fn demands(&self) -> impl Iterator<Item = &(String, Spec)> {
        self.specs.iter().filter(|(_, spec)| !spec.claim.is_assumption())
    }
}

impl Draw {
    fn applied_to(&self, project: &Project) -> Project {
        let mut project = project.clone();
        for instance in &mut project.instances {
            let settings = &mut instance.settings;
            if let Some(values) = self.values.get(&settings.name) {
                settings.parameters.extend(values.clone());
            }
        }
        project
    }
}

impl Member {
    pub fn project(&self) -> Project {
        self.draw.applied_to(&self.structure.project)
    }
}

impl Population {
    pub fn summary(&self, stock: &Stock) -> String {
        let (structures, _) = self.structures();
        let members = count(self.members.len(), "member");
        let structures = count(structures.len(), "design");
        let warnings = count(self.warnings().len(), "new warning");
        let dropped = count(self.dropped.values().sum(), "candidate");
        let verified = match stock.demands().count() {
            0 => "The recipe names no spec".to_owned(),
            specs => format!("Each member meets {}", count(specs, "spec")),
        };
        format!("{members} in {structures}, with no errors and {warnings}. {verified}. {dropped} rejected.")
    }

    /// Each with how many members have it.
    pub fn warnings(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for member in &self.members {
            for warning in &member.structure.warnings {
                *counts.entry(warning).or_default() += 1;
            }
        }
        counts.into_iter().map(|(warning, members)| format!("In {}, {warning}", count(members, "member"))).collect()
    }

    /// In the order in which members first have them, with the index of each member's.
    pub fn structures(&self) -> (Vec<&Structure>, Vec<usize>) {
        let mut structures = Vec::new();
        let mut indices = HashMap::new();
        let mut of_members = Vec::with_capacity(self.members.len());
        for member in &self.members {
            let index = *indices.entry(Arc::as_ptr(&member.structure)).or_insert(structures.len());
            if index == structures.len() {
                structures.push(&*member.structure);
            }
            of_members.push(index);
        }
        (structures, of_members)
    }
}
