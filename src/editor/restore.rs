//! Bringing back what the trash holds.

use super::outcome::Outcome;
use super::{documents, instances};
use crate::text::{Files, Result, names};
use crate::workspace::trash::{self, Deleted};
use crate::workspace::{Changes, DocumentKind, Unit};

pub fn restore(changes: &mut Changes, number: u32) -> Result<Outcome> {
    let (deleted, files) = trash::take(changes, number)?;
    let kept_in = trash::files_folder(number);
    let name = match &deleted {
        Deleted::Module(name) => {
            restore_folder(changes, name, changes.workspace.module_names(), Unit::Module, &files, &kept_in)?
        }
        Deleted::Project(name) => {
            restore_folder(changes, name, changes.workspace.project_names(), Unit::Project, &files, &kept_in)?
        }
        Deleted::Scenario { project, name } => {
            documents::restore(changes, DocumentKind::Scenario, project, name, &files)?
        }
        Deleted::Spec { project, name } => documents::restore(changes, DocumentKind::Spec, project, name, &files)?,
        Deleted::Recipe { project, name } => documents::restore(changes, DocumentKind::Recipe, project, name, &files)?,
        Deleted::Level { project, name } => documents::restore(changes, DocumentKind::Level, project, name, &files)?,
        Deleted::Instance { project, position, settings } => {
            instances::restore(changes, project, *position, settings, &files, &kept_in)?
        }
    };
    Ok(Outcome::new(format!("restore the {deleted}")).creating(&name))
}

/// Its old name may have been given to another since.
fn restore_folder<'a>(
    changes: &mut Changes,
    name: &str,
    taken: impl Iterator<Item = &'a str>,
    unit: fn(String) -> Unit,
    files: &Files,
    kept_in: &str,
) -> Result<String> {
    names::require_file_name(name)?;
    let name = names::first_free(name, taken);
    let folder = unit(name.clone()).folder();
    changes.put_folder(&folder, files);
    changes.carry_rest(kept_in, files, &folder)?;
    Ok(name)
}
