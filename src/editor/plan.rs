//! Hands each command to the file that plans its changes.

use std::sync::Arc;

use super::command::Command;
use super::command_parts::{InstanceEdit, MaskEdit};
use super::module_ref::ChartRef;
use super::outcome::Outcome;
use super::{
    arrangements, charts, classes, documents, groups, instance_edits, instances, levels, library, masks, projects,
    restore, updates,
};
use crate::module::GameChoices;
use crate::text::Result;
use crate::workspace::{Changes, SETTINGS_FILE, Unit, Workspace};

/// What must be read afresh before the command is planned.
pub fn units_to_refresh(command: &Command, workspace: &Workspace) -> Vec<Unit> {
    let projects = || workspace.project_names().map(|name| Unit::Project(name.to_owned()));
    match command {
        Command::Import(_) | Command::NewProject { .. } => Vec::new(),
        Command::ImportRole { .. }
        | Command::Update { .. }
        | Command::UpdateAll { .. }
        | Command::SaveToLibrary { .. }
        | Command::Upgrade
        | Command::Edit { edit: InstanceEdit::Revert, .. }
        | Command::RenameModule { .. } => workspace.all_units(),
        Command::Restore(_) => projects().collect(),
        // Any project's levels may name what these rename.
        Command::RenameProject { .. }
        | Command::CopyRecipe { .. }
        | Command::Mask { edit: MaskEdit::Rename(_), .. } => projects().chain([Unit::Settings]).collect(),
        Command::DeleteModule(module) => vec![Unit::Module(module.clone())],
        Command::Choose { target, .. }
        | Command::AddClass { target, .. }
        | Command::LinkClass { target, .. }
        | Command::RemoveClass { target, .. }
        | Command::SaveFile { target, .. }
        | Command::AddScript { target, .. }
        | Command::WriteClass { target, .. }
        | Command::EditChart { chart: ChartRef { module: target, .. }, .. }
        | Command::Arrange { chart: ChartRef { module: target, .. }, .. } => {
            vec![target.unit()]
        }
        Command::Add { project, module, .. } => vec![Unit::Project(project.clone()), Unit::Module(module.clone())],
        Command::DuplicateProject { project, .. }
        | Command::DeleteProject(project)
        | Command::AcceptMerge(project)
        | Command::SetGame { project, .. }
        | Command::DescribeProject { project, .. }
        | Command::LimitDeliveries { project, .. }
        | Command::Edit { project, .. }
        | Command::EditMany { project, .. }
        | Command::SaveScenario { project, .. }
        | Command::AddScenarios { project, .. }
        | Command::SaveSpec { project, .. }
        | Command::SaveRecipe { project, .. }
        | Command::ReviseRecipe { project, .. }
        | Command::AddLevel { project, .. }
        | Command::ReviseLevel { project, .. }
        | Command::Adopt { parent: project, .. }
        | Command::DeleteDocument { project, .. }
        | Command::Mask { project, .. }
        | Command::Group { project, .. }
        | Command::Ungroup { project, .. } => vec![Unit::Project(project.clone()), Unit::Settings],
        Command::DescribeGame { .. } => vec![Unit::Settings],
    }
}

pub fn plan(command: &Command, changes: &mut Changes) -> Result<Outcome> {
    match command {
        Command::Import(drafts) => library::import(changes, drafts),
        Command::ImportRole { role, game } => projects::import_role(changes, role, game),
        Command::RenameModule { module, name } => library::rename(changes, module, name),
        Command::DeleteModule(module) => library::delete(changes, module),
        Command::Choose { target, choice } => library::choose(changes, target, choice),
        Command::LinkClass { target, file } => classes::link(changes, target, file),
        Command::AddClass { target, files } => classes::add_class(changes, target, files),
        Command::RemoveClass { target, class } => classes::remove_class(changes, target, *class),
        Command::SaveFile { target, path, base, edited } => library::save_file(changes, target, path, base, edited),
        Command::NewProject { name, game } => projects::create(changes, name, game),
        Command::RenameProject { project, name } => projects::rename(changes, project, name),
        Command::DuplicateProject { project, name } => projects::duplicate(changes, project, name),
        Command::DeleteProject(project) => projects::delete(changes, project),
        Command::SetGame { project, game } => projects::set_game(changes, project, game),
        Command::DescribeProject { project, text } => projects::describe(changes, project, text),
        Command::LimitDeliveries { project, limit } => projects::limit_deliveries(changes, project, *limit),
        Command::Add { project, module, name, position } => {
            instances::add(changes, project, module, name.as_deref(), *position)
        }
        Command::Edit { project, instance, edit } => {
            instance_edits::edit(changes, project, &[(instance.clone(), edit.clone())])
        }
        Command::EditMany { project, label, edits } => {
            instance_edits::edit(changes, project, edits)?;
            Ok(Outcome::new(label.clone()))
        }
        Command::Group { project, grouping } => groups::group(changes, project, grouping),
        Command::Ungroup { project, instance } => groups::ungroup(changes, project, instance),
        Command::EditChart { chart, shape, edit, positions } => {
            charts::edit(changes, chart, shape, edit, positions.as_ref())
        }
        Command::Arrange { chart, label, positions } => arrangements::arrange(changes, chart, label, positions),
        Command::Update { project, instances, contested } => updates::update(changes, project, instances, *contested),
        Command::UpdateAll { module, contested } => updates::update_all(changes, module.as_deref(), *contested),
        Command::SaveToLibrary { project, instance, new_name } => {
            updates::save_to_library(changes, project, instance, new_name.as_deref())
        }
        Command::AcceptMerge(project) => projects::accept_merge(changes, project),
        Command::Upgrade => projects::upgrade(changes),
        Command::DescribeGame { name, choices } => describe_game(changes, name, choices),
        Command::SaveScenario { project, name, scenario, replaces } => {
            documents::save_scenario(changes, project, name, scenario, *replaces)
        }
        Command::AddScenarios { project, name, scenarios } => {
            documents::add_scenarios(changes, project, name, scenarios)
        }
        Command::SaveSpec { project, name, spec, replaced } => {
            documents::save_spec(changes, project, name, spec, replaced.as_deref())
        }
        Command::SaveRecipe { project, name, recipe, replaced } => {
            documents::save_recipe(changes, project, name, recipe, replaced.as_deref())
        }
        Command::ReviseRecipe { project, name, revision } => documents::revise_recipe(changes, project, name, revision),
        Command::CopyRecipe { project, old, name, keeps_old } => {
            documents::copy_recipe(changes, project, old, name, *keeps_old)
        }
        Command::AddLevel { project, name, old, keeps_old } => {
            levels::add(changes, project, name, old.as_deref(), *keeps_old)
        }
        Command::ReviseLevel { project, name, revision } => levels::revise(changes, project, name, revision),
        Command::Adopt { parent, name, member } => projects::adopt(changes, parent, name, member),
        Command::WriteClass { target, language } => classes::write_class(changes, target, *language),
        Command::AddScript { target, script } => classes::add_script(changes, target, script.as_ref()),
        Command::DeleteDocument { kind, project, name } => documents::delete(changes, *kind, project, name),
        Command::Mask { project, mask, edit } => masks::edit(changes, project, mask, edit),
        Command::Restore(number) => restore::restore(changes, *number),
    }
}

fn describe_game(changes: &mut Changes, name: &str, choices: &GameChoices) -> Result<Outcome> {
    let mut games = Arc::unwrap_or_clone(changes.workspace.intact_games()?);
    games.describe(name, choices)?;
    changes.put_ron(SETTINGS_FILE.to_owned(), &games);
    Ok(Outcome::new(format!("describe the game {name}")))
}
