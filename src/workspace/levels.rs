//! A project's levels, and the NPCs that their spawn points stand for.

use std::collections::HashMap;
use std::sync::Arc;

use ron::ser::PrettyConfig;

use super::{Changes, DocumentKind, Workspace, format, recipes};
use crate::playground::level::Spawn;
use crate::playground::{Design, Entrant, Level};
use crate::populate::{Breeder, Recipe, Report};
use crate::text::{Diagnostic, Result, names};

pub fn read(workspace: &Workspace, project: &str, name: &str) -> Result<Level> {
    let level: Level = DocumentKind::Level.read(workspace, project, name)?;
    let in_file = |error: Diagnostic| format!("In `{}`: {}", DocumentKind::Level.path(project, name), error.message);
    level.validate().map_err(|error| Diagnostic::new(in_file(error)))?;
    Ok(level)
}

/// Each wall, item and spawn point has a line of its own. `old_name` is that of the file whose comments are kept.
pub fn put(changes: &mut Changes, project: &str, name: &str, old_name: &str, level: &Level) {
    let old_path = DocumentKind::Level.path(project, old_name);
    let blob = format::write_in(&PrettyConfig::new().depth_limit(2).into(), level, changes.stored(&old_path).as_ref());
    changes.put(old_path, None);
    changes.put(DocumentKind::Level.path(project, name), Some(blob));
}

/// Those of each spawn point in turn. `mask` is for the owner's NPCs that have none of their own.
pub fn entrants(
    workspace: &Workspace,
    owner: &str,
    level: &Level,
    mask: Option<&str>,
    report: Report,
) -> Result<Vec<Entrant>> {
    let mut entrants = Vec::new();
    let mut designs = HashMap::new();
    for (index, spawn) in level.spawns.iter().enumerate() {
        let project = spawn.project_or(owner);
        let mask = match spawn.mask.as_str() {
            "" if project == owner => mask,
            "" => None,
            own => Some(own),
        };
        let spawned = Spawned { workspace, project, mask, spawn };
        let found = if spawn.recipe.is_empty() { spawned.copies(&mut designs) } else { spawned.members(report) };
        let at_spawn = |error: Diagnostic| Diagnostic {
            message: format!("At spawn point {}: {}", index + 1, error.message),
            ..error
        };
        entrants.extend(found.map_err(at_spawn)?);
    }
    let mut counts = HashMap::new();
    let mut taken = names::TakenNames::default();
    for entrant in &mut entrants {
        if entrant.member.is_none() {
            let number = counts.entry(entrant.kind.clone()).or_insert(0);
            *number += 1;
            entrant.name = format!("{}-{number}", entrant.kind);
        }
        entrant.name = taken.take_first_free(&entrant.name);
    }
    Ok(entrants)
}

struct Spawned<'a> {
    workspace: &'a Workspace,
    project: &'a str,
    mask: Option<&'a str>,
    spawn: &'a Spawn,
}

impl<'a> Spawned<'a> {
    fn copies(&self, designs: &mut HashMap<(&'a str, Option<&'a str>), Arc<Design>>) -> Result<Vec<Entrant>> {
        let key = (self.project, self.mask);
        let design = match designs.get(&key) {
            Some(known) => known.clone(),
            None => Arc::new(design(self.workspace, self.project, self.mask)?),
        };
        let entrant = Entrant { mask: self.mask.map(str::to_owned), ..Entrant::plain(self.project, 1, &design) };
        designs.insert(key, design);
        Ok(vec![entrant; self.spawn.count])
    }

    fn members(&self, report: Report) -> Result<Vec<Entrant>> {
        let stored = recipes::read(self.workspace, self.project, &self.spawn.recipe)?;
        let mut recipe = Recipe { count: self.spawn.count, others: Vec::new(), ..stored };
        recipe.pinned.retain(|&number, _| number <= recipe.count);
        let stock = recipes::stock(self.workspace, self.project, &recipe)?;
        let population = Breeder::new(&stock).breed(&recipe, report)?;
        match self.mask {
            Some(mask) => {
                stock.project.require_mask(mask)?;
                stock.masked_entrants(&population.members, &recipe, mask)
            }
            None => stock.entrants(&population.members, &recipe),
        }
    }
}

pub fn design(workspace: &Workspace, project: &str, mask: Option<&str>) -> Result<Design> {
    Design::of(workspace.link_masked(&*workspace.project(project)?, mask)?)
}
