//! Commands on modules.

use std::collections::HashSet;

use super::documents;
use super::members::{self, Edited, Revise};
use super::module_ref::ModuleRef;
use super::outcome::Outcome;
use super::project_files::{instance_folder, save_project};
use crate::module::{Choice, DEFINITION_FILE, Definition, Draft, Instance, Settings};
use crate::text::names::TakenNames;
use crate::text::{Blob, Files, Result, count, find_file, merge, names, paths, refuse};
use crate::workspace::trash::{self, Deleted};
use crate::workspace::{Changes, Unit, format};

pub fn import(changes: &mut Changes, drafts: &[Draft]) -> Result<Outcome> {
    let mut added: Vec<String> = Vec::new();
    let mut taken = TakenNames::from_iter(changes.workspace.module_names());
    for draft in drafts {
        let name = taken.take_new("module", &draft.name)?;
        let mut draft = draft.clone();
        draft.adopt(&changes.workspace.games())?;
        changes.put_folder(&Unit::Module(name.clone()).folder(), &stored_form(&draft)?);
        added.push(name);
    }
    Ok(match added.as_slice() {
        [only] => Outcome::new(format!("add {only} to the library")).creating(only),
        _ => Outcome::new(format!("import {}", count(added.len(), "module"))),
    })
}

/// The draft's files and its definition, as the library will hold them.
pub fn stored_form(draft: &Draft) -> Result<Files> {
    let mut files = draft.module.files.clone();
    require_portable(&files)?;
    if files.contains_key(DEFINITION_FILE) {
        refuse!("A module cannot bring a file called `{DEFINITION_FILE}`, since Sheaf keeps its own under that name.");
    }
    files.insert(DEFINITION_FILE.to_owned(), format::write(&draft.module.definition, None));
    Ok(files)
}

pub(super) fn require_portable(files: &Files) -> Result<()> {
    let mut seen = HashSet::new();
    for path in files.keys() {
        for part in path.split('/') {
            if let Err(error) = names::require_file_name(part) {
                refuse!("The file `{path}` cannot be kept in a workspace. {error}");
            }
        }
        if !seen.insert(names::collision_key(path)) {
            refuse!(
                "`{path}` differs from another of the module's files only in case, \
                 and Windows and macOS would take them for one."
            );
        }
    }
    Ok(())
}

pub fn rename(changes: &mut Changes, module: &str, name: &str) -> Result<Outcome> {
    let workspace = changes.workspace;
    workspace.module(module)?;
    let name = names::require_new("module", name, workspace.module_names())?;
    changes.move_folder(&Unit::Module(module.to_owned()).folder(), &Unit::Module(name.clone()).folder())?;
    let follow: Revise = &|settings, instance, edited| {
        rename_origin(settings, module, &name);
        count_as_unedited(settings, instance, edited);
    };
    for other in workspace.module_names() {
        let Ok(group) = workspace.module(other) else { continue };
        let name_afterwards = if other == module { &name } else { other };
        let folder = Unit::Module(name_afterwards.to_owned()).folder();
        members::put(changes, &folder, members::revised(&group, follow));
    }
    for project in workspace.project_names() {
        let Ok(stored) = workspace.project(project) else { continue };
        let mut file = stored.file();
        for (settings, instance) in file.instances.iter_mut().zip(&stored.instances) {
            members::revise_instance(changes, &instance_folder(project, &settings.id), settings, instance, follow);
        }
        save_project(changes, project, &file)?;
    }
    trash::revise_instances(changes, |_, settings| rename_origin(settings, module, &name));
    documents::revise_all_recipes(changes, None, |recipe| recipe.rename_module(module, &name));
    Ok(Outcome::new(format!("rename {module} to {name}")).creating(&name))
}

fn rename_origin(settings: &mut Settings, old: &str, new: &str) {
    if let Some(origin) = &mut settings.origin
        && origin.module == old
    {
        origin.module = new.to_owned();
    }
}

/// The library's group changes as its copy does, so the copy does not count as edited.
fn count_as_unedited(settings: &mut Settings, instance: &Instance, edited: &Edited) {
    let Some(origin) = &mut settings.origin else { return };
    for (path, blob) in edited {
        if let Some(blob) = blob
            && origin.has_same(path, &instance.module.files)
        {
            origin.files.insert(path.clone(), blob.fingerprint().to_owned());
        }
    }
}

pub fn delete(changes: &mut Changes, module: &str) -> Result<Outcome> {
    changes.workspace.module(module)?;
    trash::put_folder(changes, &Unit::Module(module.to_owned()).folder(), Deleted::Module(module.to_owned()))?;
    Ok(Outcome::new(format!("delete the module {module}")))
}

pub(super) fn redefine(changes: &mut Changes, target: &ModuleRef, definition: &Definition) {
    changes.put_ron(paths::join(&target.folder(), DEFINITION_FILE), definition);
}

pub fn choose(changes: &mut Changes, target: &ModuleRef, choice: &Choice) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    redefine(changes, target, &choice.applied_to(&module)?);
    Ok(Outcome::new(format!("change the interface of {name}")))
}

pub fn save_file(changes: &mut Changes, target: &ModuleRef, path: &str, base: &Blob, edited: &Blob) -> Result<Outcome> {
    let (_, module) = target.resolve(changes.workspace)?;
    let Some((path, present)) = find_file(&module.files, path) else {
        refuse!("`{path}` is no longer in the module, so your text was not saved.")
    };
    let Some(merged) = merge(base, present, edited) else {
        refuse!("`{path}` was changed by another program on the same lines, so your text was not saved.");
    };
    changes.put(paths::join(&target.folder(), path), Some(merged));
    Ok(Outcome::new(format!("edit {}", paths::file_name(path))))
}
