//! Commands on a project's levels.

use super::command_parts::Revision;
use super::documents::{self, make_room};
use super::outcome::Outcome;
use crate::playground::Level;
use crate::playground::level::Spawn;
use crate::text::{Result, names};
use crate::workspace::{Changes, DocumentKind, levels};

/// With `old`, it is a copy of that level, or takes its place.
pub fn add(changes: &mut Changes, project: &str, name: &str, old: Option<&str>, keeps_old: bool) -> Result<Outcome> {
    let level = match old {
        Some(old) => levels::read(changes.workspace, project, old)?,
        None => Level::default(),
    };
    let replaced = if keeps_old { None } else { old };
    let name = make_room(changes, DocumentKind::Level, project, name, replaced)?;
    levels::put(changes, project, &name, replaced.unwrap_or(&name), &level);
    Ok(Outcome::new(format!("save the level {name}")).creating(&name))
}

pub fn revise(changes: &mut Changes, project: &str, name: &str, revision: &Revision<Level>) -> Result<Outcome> {
    let mut level = levels::read(changes.workspace, project, name)?;
    (revision.0)(&mut level)?;
    level.validate()?;
    levels::put(changes, project, name, name, &level);
    Ok(Outcome::new(format!("edit the level {name}")))
}

/// Changes the spawn points of one project's NPCs, in the levels of every project, so that they follow a rename.
pub fn revise_spawns_of(changes: &mut Changes, project: &str, revise: impl Fn(&mut Spawn)) {
    for owner in changes.workspace.project_names() {
        for (name, level) in DocumentKind::Level.read_all::<Level>(changes.workspace, owner) {
            let Ok(old) = level else { continue };
            let mut new = old.clone();
            for spawn in new.spawns.iter_mut().filter(|spawn| spawn.project_or(owner) == project) {
                revise(spawn);
            }
            if new != old && !changes.touches(&DocumentKind::Level.path(owner, &name)) {
                levels::put(changes, owner, &name, &name, &new);
            }
        }
    }
}

/// Spawn points follow a recipe that is renamed.
pub fn copy_recipe(changes: &mut Changes, project: &str, old: &str, name: &str, keeps_old: bool) -> Result<Outcome> {
    if !keeps_old {
        revise_spawns_of(changes, project, |spawn| follow(&mut spawn.recipe, old, &names::tidy(name)));
    }
    documents::copy_recipe(changes, project, old, name, keeps_old)
}

/// For a name that a spawn point holds.
pub fn follow(held: &mut String, old: &str, new: &str) {
    if held == old {
        new.clone_into(held);
    }
}
