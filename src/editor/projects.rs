//! Commands on whole projects.

use super::outcome::Outcome;
use super::project_files::{instance_folder, project_folder, save_project};
use super::{documents, library, spawns};
use crate::module::{Game, Origin, Settings};
use crate::project::{Project, ProjectFile};
use crate::text::{Files, Format, Result, count, names, refuse};
use crate::workspace::role::{Role, Task};
use crate::workspace::saved_names;
use crate::workspace::trash::{self, Deleted};
use crate::workspace::{Changes, DocumentKind, Unit, project_saving};

fn new_name(changes: &Changes, name: &str) -> Result<String> {
    names::require_new("project", name, changes.workspace.project_names())
}

pub fn create(changes: &mut Changes, name: &str, game: &str) -> Result<Outcome> {
    let name = new_name(changes, name)?;
    save_project(changes, &name, &ProjectFile { game: Game::tidy_name(game)?, ..ProjectFile::default() })?;
    Ok(Outcome::new(format!("create the project {name}")).creating(&name))
}

pub fn duplicate(changes: &mut Changes, project: &str, name: &str) -> Result<Outcome> {
    changes.workspace.project(project)?;
    let name = new_name(changes, name)?;
    changes.put_folder(&project_folder(&name), &changes.stored_folder(&project_folder(project)));
    Ok(Outcome::new(format!("duplicate {project} as {name}")).creating(&name))
}

pub fn adopt(changes: &mut Changes, parent: &str, name: &str, member: &Project) -> Result<Outcome> {
    let name = new_name(changes, name)?;
    for instance in &member.instances {
        changes.put_folder(&instance_folder(&name, &instance.settings.id), &instance.module.files);
    }
    save_project(changes, &name, &member.file())?;
    for spec in DocumentKind::Spec.names(changes.workspace, parent) {
        let blob = changes.stored(&DocumentKind::Spec.path(parent, &spec));
        changes.put(DocumentKind::Spec.path(&name, &spec), blob);
    }
    Ok(Outcome::new(format!("make a project of the member {name}")).creating(&name))
}

pub fn rename(changes: &mut Changes, project: &str, name: &str) -> Result<Outcome> {
    let outcome = duplicate(changes, project, name)?;
    let name = names::tidy(name);
    changes.move_folder(&project_folder(project), &project_folder(&name))?;
    documents::revise_all_recipes(changes, Some(project), |recipe| recipe.rename_project(project, &name));
    spawns::revise_of(changes, project, &name, |spawn| spawns::follow(&mut spawn.project, project, &name));
    trash::follow_rename(changes, project, &name);
    saved_names::follow_project(changes, project, &name)?;
    Ok(Outcome { label: format!("rename {project} to {name}"), ..outcome })
}

pub fn delete(changes: &mut Changes, project: &str) -> Result<Outcome> {
    changes.workspace.project(project)?;
    trash::put_folder(changes, &project_folder(project), Deleted::Project(project.to_owned()))?;
    let warnings = spawns::warnings_of_loss(changes, project, |owner, _| owner != project);
    Ok(Outcome { warnings, ..Outcome::new(format!("delete the project {project}")) })
}

pub fn accept_merge(changes: &mut Changes, project: &str) -> Result<Outcome> {
    let stored = changes.workspace.project(project)?;
    if stored.clashes.is_empty() {
        refuse!("No merge has left a clash in `{project}`.");
    }
    project_saving::save_whole(changes, project, &stored.file())?;
    Ok(Outcome::new(format!("accept the merge in {project}")))
}

pub fn upgrade(changes: &mut Changes) -> Result<Outcome> {
    let workspace = changes.workspace;
    let mut upgraded = 0;
    let mut warnings = Vec::new();
    for name in workspace.project_names() {
        match workspace.project(name) {
            Ok(project) if project.format < Format::CURRENT => {
                project_saving::save_whole(changes, name, &project.file())?;
                upgraded += 1;
            }
            Ok(_) => {}
            Err(error) => warnings.push(format!("`{name}` was left as it is. {error}")),
        }
    }
    let label = format!("store {} in format {}", count(upgraded, "project"), Format::CURRENT.0);
    Ok(Outcome { warnings, ..Outcome::new(label) })
}

pub fn set_game(changes: &mut Changes, project: &str, game: &str) -> Result<Outcome> {
    let file = ProjectFile { game: Game::tidy_name(game)?, ..changes.workspace.project(project)?.file() };
    save_project(changes, project, &file)?;
    Ok(Outcome::new(format!("make {project} a project for {}", file.game)))
}

pub fn describe(changes: &mut Changes, project: &str, text: &str) -> Result<Outcome> {
    let file = ProjectFile { description: text.trim().to_owned(), ..changes.workspace.project(project)?.file() };
    save_project(changes, project, &file)?;
    Ok(Outcome::new(format!("describe {project}")))
}

pub fn limit_deliveries(changes: &mut Changes, project: &str, limit: std::num::NonZeroU16) -> Result<Outcome> {
    let file = ProjectFile { delivery_limit: Some(limit), ..changes.workspace.project(project)?.file() };
    save_project(changes, project, &file)?;
    Ok(Outcome::new(format!("allow {project} {limit} deliveries a step")))
}

pub fn import_role(changes: &mut Changes, role: &Role, game: &str) -> Result<Outcome> {
    let project = new_name(changes, &role.name)?;
    let mut file = ProjectFile { game: Game::tidy_name(game)?, ..ProjectFile::default() };
    let mut added: Vec<(String, Files)> = Vec::new();
    for task in &role.tasks {
        names::require_file_name(&task.draft.name)?;
        let (module, files) = module_for_task(changes, task, &mut added)?;
        let name = names::first_free(&task.draft.name, file.instances.iter().map(|settings| settings.name.as_str()));
        changes.put_folder(&instance_folder(&project, &name), &files);
        let origin = Some(Origin::new(&module, &files));
        file.instances.push(Settings {
            id: name.clone(),
            name,
            origin,
            parameters: task.values.clone(),
            ..Settings::default()
        });
    }
    for (index, task) in role.tasks.iter().enumerate() {
        for (type_name, &provider) in &task.providers {
            let id = file.instances[provider].id.clone();
            file.instances[index].calls.insert(type_name.clone(), id);
        }
    }
    save_project(changes, &project, &file)?;
    Ok(Outcome::new(format!("import the role {project}")).creating(&project))
}

/// The name and files of the task's module in the library. A new one is put there, and noted in `added`.
fn module_for_task(changes: &mut Changes, task: &Task, added: &mut Vec<(String, Files)>) -> Result<(String, Files)> {
    let workspace = changes.workspace;
    let files = library::stored_form(&task.draft)?;
    if let Some(known) = task.known_module(workspace) {
        return Ok((task.draft.name.clone(), known.files.clone()));
    }
    if let Some(same) = added.iter().find(|(_, other)| *other == files) {
        return Ok(same.clone());
    }
    let taken = workspace.module_names().chain(added.iter().map(|(name, _)| name.as_str()));
    let name = names::first_free(&task.draft.name, taken);
    changes.put_folder(&Unit::Module(name.clone()).folder(), &files);
    added.push((name.clone(), files.clone()));
    Ok((name, files))
}
