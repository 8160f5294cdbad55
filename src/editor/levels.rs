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

/// The levels of every project that can be read, each with its project and its name.
fn all_levels(changes: &Changes) -> Vec<(String, String, Level)> {
    let mut all = Vec::new();
    for owner in changes.workspace.project_names() {
        for (name, level) in DocumentKind::Level.read_all::<Level>(changes.workspace, owner) {
            all.extend(level.map(|level| (owner.to_owned(), name, level)));
        }
    }
    all
}

/// Changes the spawn points of one project's NPCs, so that they follow a rename. `now` is that project's present name.
pub fn revise_spawns_of(changes: &mut Changes, project: &str, now: &str, revise: impl Fn(&mut Spawn)) {
    for (owner, name, old) in all_levels(changes) {
        let mut new = old.clone();
        for spawn in new.spawns.iter_mut().filter(|spawn| spawn.project_or(&owner) == project) {
            revise(spawn);
        }
        if new != old {
            levels::put(changes, if owner == project { now } else { &owner }, &name, &name, &new);
        }
    }
}

/// One for each level that has NPCs of the project, with something that is being deleted.
pub fn warnings_of_loss(changes: &Changes, project: &str, is_hit: impl Fn(&str, &Spawn) -> bool) -> Vec<String> {
    let mut warnings = Vec::new();
    for (owner, name, level) in all_levels(changes) {
        if level.spawns.iter().any(|spawn| spawn.project_or(&owner) == project && is_hit(&owner, spawn)) {
            warnings.push(format!(
                "The level `{name}` of `{owner}` uses it, and cannot be played until you mend its spawn points."
            ));
        }
    }
    warnings
}

/// Spawn points follow a recipe that is renamed.
pub fn copy_recipe(changes: &mut Changes, project: &str, old: &str, name: &str, keeps_old: bool) -> Result<Outcome> {
    if !keeps_old {
        revise_spawns_of(changes, project, project, |spawn| follow(&mut spawn.recipe, old, &names::tidy(name)));
    }
    documents::copy_recipe(changes, project, old, name, keeps_old)
}

pub fn delete_document(changes: &mut Changes, kind: DocumentKind, project: &str, name: &str) -> Result<Outcome> {
    let warnings = warnings_of_loss(changes, project, |_, spawn| kind == DocumentKind::Recipe && spawn.recipe == name);
    Ok(Outcome { warnings, ..documents::delete(changes, kind, project, name)? })
}

/// For a name that a spawn point holds.
pub fn follow(held: &mut String, old: &str, new: &str) {
    if held == old {
        new.clone_into(held);
    }
}
