//! Commands on a project's behaviour masks.

use super::command_parts::MaskEdit;
use super::outcome::Outcome;
use super::project_files::save_project;
use super::spawns;
use crate::project::{Project, ProjectFile};
use crate::simulate::Scenario;
use crate::text::{Result, list, names, quoted_list, refuse};
use crate::verify::Spec;
use crate::workspace::{Changes, DocumentKind, scenarios, specs, trash};

pub fn edit(changes: &mut Changes, project_name: &str, mask: &str, edit: &MaskEdit) -> Result<Outcome> {
    let project = changes.workspace.project(project_name)?;
    let mut file = project.file();
    let mask = names::tidy(mask);
    let is_new = matches!(edit, MaskEdit::Define { may_create: true, .. }) && !file.masks.contains_key(&mask);
    let other_masks = project.masks.keys().map(String::as_str).filter(|other| *other != mask);
    if is_new {
        names::require_new("mask", &mask, other_masks.clone())?;
    } else {
        project.require_mask(&mask)?;
    }
    // A restored instance may name a mask that is gone, and must not join a later one of that name.
    for settings in &mut file.instances {
        settings.keep_masks(|name| project.masks.contains_key(name));
    }
    let outcome = match edit {
        MaskEdit::Define { description, off, on, .. } => {
            let stored_description = file.masks.entry(mask.clone()).or_default();
            if let Some(text) = description {
                *stored_description = text.trim().to_owned();
            }
            for instance in off {
                file.instances[project.position(instance)?].off_in.insert(mask.clone());
            }
            for instance in on {
                file.instances[project.position(instance)?].off_in.remove(&mask);
            }
            let verb = if is_new { "create" } else { "change" };
            Outcome::new(format!("{verb} the mask {mask}"))
        }
        MaskEdit::Rename(name) => {
            let name = names::require_new("mask", name, other_masks)?;
            rename(changes, project_name, &mut file, &mask, &name)
        }
        MaskEdit::Delete => {
            require_unused(changes, project_name, &mask)?;
            let warnings = spawns::warnings_of_loss(changes, project_name, |_, spawn| spawn.mask == mask);
            Outcome { warnings, ..delete(&project, &mut file, &mask) }
        }
    };
    save_project(changes, project_name, &file)?;
    Ok(outcome)
}

fn rename(changes: &mut Changes, project: &str, file: &mut ProjectFile, mask: &str, name: &str) -> Outcome {
    let description = file.masks.remove(mask).unwrap_or_default();
    file.masks.insert(name.to_owned(), description);
    for settings in &mut file.instances {
        settings.rename_mask(mask, name);
    }
    trash::revise_instances(changes, |owner, settings| {
        if owner == project {
            settings.rename_mask(mask, name);
        }
    });
    for (scenario_name, mut scenario) in scenarios_under(changes, project, mask) {
        scenario.mask = Some(name.to_owned());
        scenarios::put(changes, project, &scenario_name, &scenario);
    }
    for (spec_name, mut spec) in specs_under(changes, project, mask) {
        spec.mask = Some(name.to_owned());
        changes.put_ron(DocumentKind::Spec.path(project, &spec_name), &spec);
    }
    spawns::revise_of(changes, project, project, |spawn| spawns::follow(&mut spawn.mask, mask, name));
    Outcome::new(format!("rename the mask {mask} to {name}")).creating(name)
}

fn require_unused(changes: &Changes, project: &str, mask: &str) -> Result<()> {
    let scenarios = scenarios_under(changes, project, mask);
    if !scenarios.is_empty() {
        let names = quoted_list(scenarios.iter().map(|(name, _)| name));
        refuse!("`{mask}` is kept, since scenarios run under it: {names}.");
    }
    let specs = specs_under(changes, project, mask);
    if !specs.is_empty() {
        let names = quoted_list(specs.iter().map(|(name, _)| name));
        refuse!("`{mask}` is kept, since specs are about it: {names}.");
    }
    Ok(())
}

fn delete(project: &Project, file: &mut ProjectFile, mask: &str) -> Outcome {
    file.masks.remove(mask);
    for settings in &mut file.instances {
        settings.keep_masks(|other| other != mask);
    }
    let mut switched_off = list(project.switched_off_by(mask));
    if switched_off.is_empty() {
        switched_off = "nothing".to_owned();
    }
    Outcome::new(format!("delete the mask {mask}, which switched off {switched_off}"))
}

fn scenarios_under(changes: &Changes, project: &str, mask: &str) -> Vec<(String, Scenario)> {
    let mut found = Vec::new();
    for (name, file) in scenarios::of_project(changes.workspace, project) {
        if let Ok(file) = file
            && file.scenario.mask.as_deref() == Some(mask)
        {
            found.push((name, file.scenario));
        }
    }
    found
}

fn specs_under(changes: &Changes, project: &str, mask: &str) -> Vec<(String, Spec)> {
    let mut specs = specs::readable(changes.workspace, project);
    specs.retain(|(_, spec)| spec.mask.as_deref() == Some(mask));
    specs
}
