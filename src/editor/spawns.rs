//! Keeps the levels' spawn points in step with the projects, masks and recipes that they name.

use crate::playground::Level;
use crate::playground::level::Spawn;
use crate::workspace::{Changes, DocumentKind, levels};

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
pub fn revise_of(changes: &mut Changes, project: &str, now: &str, revise: impl Fn(&mut Spawn)) {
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

/// For a name that a spawn point holds.
pub fn follow(held: &mut String, old: &str, new: &str) {
    if held == old {
        new.clone_into(held);
    }
}
