//! Commands on a project's levels.

use super::command_parts::Revision;
use super::documents::make_room;
use super::outcome::Outcome;
use crate::playground::Level;
use crate::text::Result;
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
