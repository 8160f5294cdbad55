//! Commands on a project's scenarios, specs and recipes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::command_parts::Revision;
use super::outcome::Outcome;
use super::spawns;
use crate::populate::{Change, Recipe};
use crate::project::Project;
use crate::simulate::{Names, Renaming, Scenario};
use crate::text::{Files, Result, count, list, names, quoted_list};
use crate::verify::{Spec, renamed_cue};
use crate::workspace::{Changes, DocumentKind, format, recipes, saved_names, scenarios, specs, trash};

/// The tidy name, if it is free or `replaced` has it. What it replaces goes to the trash.
pub(super) fn make_room(
    changes: &mut Changes,
    kind: DocumentKind,
    project: &str,
    name: &str,
    replaced: Option<&str>,
) -> Result<String> {
    changes.workspace.project(project)?;
    let known = kind.names(changes.workspace, project);
    let taken = known.iter().map(String::as_str).filter(|other| Some(*other) != replaced);
    let name = names::require_new(kind.noun(), name, taken)?;
    if let Some(old) = replaced {
        keep_in_trash(changes, kind, project, old);
    }
    Ok(name)
}

pub fn save_scenario(
    changes: &mut Changes,
    project: &str,
    name: &str,
    scenario: &Scenario,
    replaces: bool,
) -> Result<Outcome> {
    let replaced = if replaces { Some(names::tidy(name)) } else { None };
    let name = make_room(changes, DocumentKind::Scenario, project, name, replaced.as_deref())?;
    scenarios::put(changes, project, &name, scenario);
    Ok(Outcome::new(format!("save the scenario {name}")))
}

pub fn add_scenarios(changes: &mut Changes, project: &str, name: &str, added: &[Scenario]) -> Result<Outcome> {
    changes.workspace.project(project)?;
    let taken = Vec::from_iter(
        DocumentKind::Scenario.names(changes.workspace, project).iter().map(|it| names::collision_key(it)),
    );
    let free =
        (1..).map(|number| format!("{name} {number:03}")).filter(|it| !taken.contains(&names::collision_key(it)));
    for (scenario, name) in added.iter().zip(free) {
        scenarios::put(changes, project, &name, scenario);
    }
    Ok(Outcome::new(format!("add {}", count(added.len(), "scenario"))))
}

pub fn save_spec(
    changes: &mut Changes,
    project: &str,
    name: &str,
    spec: &Spec,
    replaced: Option<&str>,
) -> Result<Outcome> {
    let name = make_room(changes, DocumentKind::Spec, project, name, replaced)?;
    let path = DocumentKind::Spec.path(project, &name);
    let old_path = DocumentKind::Spec.path(project, replaced.unwrap_or(&name));
    let blob = format::write(spec, changes.stored(&old_path).as_ref());
    changes.put(old_path, None);
    changes.put(path, Some(blob));
    if let Some(old) = replaced {
        revise_recipes(changes, project, |_, recipe| recipe.rename_spec(old, &name));
    }
    Ok(Outcome::new(format!("save the spec {name}")).creating(&name))
}

/// An edit of a recipe under its own name is one of many, and leaves nothing in the trash.
pub fn save_recipe(
    changes: &mut Changes,
    project: &str,
    name: &str,
    recipe: &Recipe,
    replaced: Option<&str>,
) -> Result<Outcome> {
    let name = if replaced == Some(name) {
        name.to_owned()
    } else {
        make_room(changes, DocumentKind::Recipe, project, name, replaced)?
    };
    changes.workspace.project(project)?;
    recipes::put(changes, project, &name, replaced.unwrap_or(&name), recipe);
    Ok(Outcome::new(format!("save the recipe {name}")).creating(&name))
}

pub fn revise_recipe(changes: &mut Changes, project: &str, name: &str, revision: &Revision) -> Result<Outcome> {
    let mut recipe = recipes::read(changes.workspace, project, name)?;
    (revision.0)(&mut recipe)?;
    save_recipe(changes, project, name, &recipe, Some(name))
}

pub fn copy_recipe(changes: &mut Changes, project: &str, old: &str, name: &str, keeps_old: bool) -> Result<Outcome> {
    let recipe = recipes::read(changes.workspace, project, old)?;
    if !keeps_old {
        let new = names::tidy(name);
        spawns::revise_of(changes, project, project, |spawn| spawns::follow(&mut spawn.recipe, old, &new));
    }
    let replaced = if keeps_old { None } else { Some(old) };
    save_recipe(changes, project, name, &recipe, replaced)
}

/// Changes each recipe that can be read, and that the command has not written itself.
fn revise_recipes(changes: &mut Changes, project: &str, mut revise: impl FnMut(&str, &mut Recipe)) {
    for (name, recipe) in DocumentKind::Recipe.read_all::<Recipe>(changes.workspace, project) {
        let Ok(old) = recipe else { continue };
        let mut new = old.clone();
        revise(&name, &mut new);
        if new != old && !changes.touches(&DocumentKind::Recipe.path(project, &name)) {
            recipes::put(changes, project, &name, &name, &new);
        }
    }
}

/// For a name that the recipes of any project may use.
pub fn revise_all_recipes(changes: &mut Changes, except: Option<&str>, revise: impl Fn(&mut Recipe)) {
    for project in changes.workspace.project_names().filter(|name| Some(*name) != except) {
        revise_recipes(changes, project, |_, recipe| revise(recipe));
    }
}

pub fn delete(changes: &mut Changes, kind: DocumentKind, project: &str, name: &str) -> Result<Outcome> {
    if !kind.names(changes.workspace, project).iter().any(|other| other == name) {
        return Err(kind.unknown(changes.workspace, project, name));
    }
    keep_in_trash(changes, kind, project, name);
    changes.put(kind.path(project, name), None);
    let warnings =
        spawns::warnings_of_loss(changes, project, |_, spawn| kind == DocumentKind::Recipe && spawn.recipe == name);
    Ok(Outcome { warnings, ..Outcome::new(format!("delete the {} {name}", kind.noun())) })
}

pub fn restore(changes: &mut Changes, kind: DocumentKind, project: &str, name: &str, files: &Files) -> Result<String> {
    changes.workspace.project(project)?;
    names::require_file_name(name)?;
    let name = names::first_free(name, kind.names(changes.workspace, project).iter().map(String::as_str));
    changes.put(kind.path(project, &name), files.values().next().cloned());
    Ok(name)
}

fn keep_in_trash(changes: &mut Changes, kind: DocumentKind, project: &str, name: &str) {
    if let Some(blob) = changes.stored(&kind.path(project, name)) {
        let files = Files::from([(format!("{}.ron", kind.noun()), blob)]);
        trash::put(changes, &files, kind.deleted(project, name));
    }
}

/// Makes what a command renames in a project the same undo step as renaming it in the scenarios, specs and recipes.
/// Returns a warning for each instance that recipes go on naming after it has gone, and each such state and
/// transition.
pub fn follow_renames(changes: &mut Changes) -> Result<Vec<String>> {
    let workspace = changes.workspace;
    let mut warnings = Vec::new();
    for project in &changes.projects() {
        let (Ok(before), Ok(after)) = (workspace.project(project), changes.project(project)) else { continue };
        let has_documents = DocumentKind::ALL.iter().any(|kind| !kind.names(workspace, project).is_empty());
        let mut pairs = before.instances.iter().zip(&after.instances);
        if !has_documents && pairs.all(|(old, new)| Arc::ptr_eq(&old.module, &new.module)) {
            continue;
        }
        let renaming = Renaming::between(&Names::of(&workspace.link(&before)), &Names::of(&workspace.link(&after)));
        warnings.extend(lost_state_warnings(changes, project, &renaming));
        saved_names::follow(changes, project, &before.saved_names, &renaming);
        scenarios::rename_in(changes, project, &renaming)?;
        warnings.extend(rename_in_recipes(changes, project, &renaming, &before, &after));
        rename_in_specs(changes, project, &renaming);
    }
    Ok(warnings)
}

fn lost_state_warnings(changes: &Changes, project: &str, renaming: &Renaming) -> Vec<String> {
    let mut warnings = Vec::new();
    if renaming.lost_states.is_empty() {
        return warnings;
    }
    let scenarios = scenarios::of_project(changes.workspace, project);
    let specs = specs::readable(changes.workspace, project);
    for (instance, id) in &renaming.lost_states {
        let probe = Renaming::probe_for_state(instance, id);
        let mut users = Vec::new();
        for (name, file) in &scenarios {
            if file.as_ref().is_ok_and(|file| file.scenario.steps.iter().any(|cue| renamed_cue(cue, &probe) != *cue)) {
                users.push(format!("the scenario `{name}`"));
            }
        }
        for (name, spec) in &specs {
            if spec.after(&probe) != *spec {
                users.push(format!("the spec `{name}`"));
            }
        }
        if !users.is_empty() {
            warnings.push(format!("`{instance}` in `{project}` no longer has a state `{id}`. Mend {}.", list(users)));
        }
    }
    warnings
}

/// Returns the warnings.
fn rename_in_recipes(
    changes: &mut Changes,
    project: &str,
    renaming: &Renaming,
    before: &Project,
    after: &Project,
) -> Vec<String> {
    let workspace = changes.workspace;
    let unflattened = renaming.unflattened(before, after);
    let mut recipes_by_lost_instance: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut warnings = Vec::new();
    revise_recipes(changes, project, |name, recipe| {
        for member in recipe.follow(&unflattened, |module| workspace.module(module).ok()) {
            warnings.push(format!(
                "The recipe `{name}` pins member {member} with a rule at a transition that is now gone. \
                 Unpin it, or look at it again."
            ));
        }
        for instance in instances_named_by(recipe) {
            if before.position(instance).is_ok() && after.position(instance).is_err() {
                recipes_by_lost_instance.entry(instance.clone()).or_default().push(name.to_owned());
            }
        }
    });
    for (instance, recipes) in recipes_by_lost_instance {
        warnings.push(format!(
            "The project no longer has an instance `{instance}`. Take it out of these recipes: {}.",
            quoted_list(recipes)
        ));
    }
    warnings
}

fn instances_named_by(recipe: &Recipe) -> BTreeSet<&String> {
    let with_parameters = recipe.parameters.iter().map(|parameter| &parameter.instance);
    recipe.changes().map(Change::instance).chain(with_parameters).collect()
}

fn rename_in_specs(changes: &mut Changes, project: &str, renaming: &Renaming) {
    for (name, spec) in specs::readable(changes.workspace, project) {
        let path = DocumentKind::Spec.path(project, &name);
        let renamed = spec.after(renaming);
        if renamed != spec && !changes.touches(&path) {
            changes.put_ron(path, &renamed);
        }
    }
}
