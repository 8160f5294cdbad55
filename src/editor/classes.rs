//! Commands on a module's classes.

use std::path::Path;

use super::library::{redefine, require_portable};
use super::module_ref::ModuleRef;
use super::outcome::Outcome;
use crate::class::Language;
use crate::module::{ClassChoices, DEFINITION_FILE, Definition, Module};
use crate::text::{Blob, Result, names, paths, refuse};
use crate::workspace::trash::{self, Deleted};
use crate::workspace::{Changes, format, gather};

pub fn add_class(changes: &mut Changes, target: &ModuleRef, class: &[(String, Blob)]) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    let mut definition = module.definition.clone();
    let mut files = module.files.clone();
    make_room_for_class(&mut definition);
    gather::add_class(&mut definition, &mut files, class);
    require_portable(&files)?;
    changes.put_folder(&target.folder(), &files);
    redefine(changes, target, &definition);
    Ok(Outcome::new(format!("add a class to {name}")))
}

/// With several classes, each has a game of its own.
fn make_room_for_class(definition: &mut Definition) {
    if let [only] = definition.classes.as_mut_slice() {
        only.game = only.game.take().or(definition.game.take());
    }
}

pub fn link(changes: &mut Changes, target: &ModuleRef, file: &Path) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    require_no_group(&module)?;
    let links = changes.workspace.links_to_class(file)?;
    let mut definition = module.definition.clone();
    let is_namesake = |path: &String| paths::file_name(path) == paths::file_name(&links[0]);
    let namesakes = Vec::from_iter(
        (0..module.classes.len()).filter(|&at| definition.classes[at].files.first().is_some_and(is_namesake)),
    );
    if namesakes.len() > 1 {
        refuse!(
            "{name} has several classes in a file `{}`. Remove the one that this replaces.",
            paths::file_name(&links[0])
        );
    }
    if let [index] = namesakes[..] {
        let class = &mut definition.classes[index];
        let old_files = std::mem::replace(&mut class.files, links.clone());
        if class.linked && !module.linked.contains_key(&old_files[0]) {
            follow_move(changes, &old_files, &links);
        }
        if !std::mem::replace(&mut class.linked, true) {
            trash::put(changes, &module.files, as_deleted(changes, target, &name)?);
            delete_unused(changes, target, &module, &definition, &old_files);
        }
    } else {
        make_room_for_class(&mut definition);
        definition.classes.push(ClassChoices { files: links, linked: true, ..ClassChoices::default() });
    }
    redefine(changes, target, &definition);
    Ok(Outcome::new(format!("link a class to {name}")))
}

/// Every module and every copy that links to a class which has moved.
fn follow_move(changes: &mut Changes, old_links: &[String], new_links: &[String]) {
    let workspace = changes.workspace;
    for unit in workspace.all_units() {
        let files = workspace.files(&unit).into_iter().flatten();
        for (path, blob) in files.filter(|(path, _)| paths::file_name(path) == DEFINITION_FILE) {
            let Ok(mut definition) = format::read::<Definition>(path, blob) else { continue };
            if let Some(class) = definition.classes.iter_mut().find(|class| class.linked && class.files == old_links) {
                class.files = new_links.to_vec();
                changes.put_ron(paths::join(&unit.folder(), path), &definition);
            }
        }
    }
}

fn require_no_group(module: &Module) -> Result<()> {
    if !module.members.is_empty() {
        refuse!("A group has no class of its own. Give one to its members.");
    }
    Ok(())
}

/// Those of the paths that no class has in the new definition.
fn delete_unused(changes: &mut Changes, target: &ModuleRef, module: &Module, now: &Definition, old_paths: &[String]) {
    for path in old_paths {
        if module.files.contains_key(path) && now.classes.iter().all(|other| !other.files.contains(path)) {
            changes.put(paths::join(&target.folder(), path), None);
        }
    }
}

pub fn write_class(changes: &mut Changes, target: &ModuleRef, language: Language) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    require_no_group(&module)?;
    if module.classes.iter().flatten().any(|class| class.language == language) {
        refuse!("{name} has a {} class already.", language.label());
    }
    let class_name = names::class_name(module.definition.chart.as_deref().map_or(&name, paths::stem));
    let file = format!("{class_name}.{}", language.extensions()[0]);
    add_class(changes, target, &[(file, Blob::new(module.twin_class(&class_name, language)))])
}

pub fn add_script(changes: &mut Changes, target: &ModuleRef, script: Option<&Blob>) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    if let Some(existing) = module.script() {
        refuse!("{name} has a Lua class already. Edit `{}`.", existing.path);
    }
    require_no_group(&module)?;
    let stem = match &module.definition.chart {
        Some(chart) => paths::stem(chart),
        None => &name,
    };
    let script = script.cloned().unwrap_or_else(|| Blob::new(module.blank_script()));
    changes.put(paths::join(&target.folder(), &format!("{stem}.lua")), Some(script));
    Ok(Outcome::new(format!("add a Lua class to {name}")))
}

pub fn remove_class(changes: &mut Changes, target: &ModuleRef, class: usize) -> Result<Outcome> {
    let (name, module) = target.resolve(changes.workspace)?;
    let mut definition = module.definition.clone();
    if class >= definition.classes.len() {
        refuse!("{name} has no such class.");
    }
    trash::put(changes, &module.files, as_deleted(changes, target, &name)?);
    let removed = definition.classes.remove(class);
    delete_unused(changes, target, &module, &definition, &removed.files);
    if let [only] = definition.classes.as_mut_slice() {
        definition.game = only.game.take().or(definition.game);
    }
    redefine(changes, target, &definition);
    Ok(Outcome::new(format!("remove a class from {name}")))
}

fn as_deleted(changes: &Changes, target: &ModuleRef, name: &str) -> Result<Deleted> {
    let project = match target {
        ModuleRef::Instance { project, .. } if !target.is_member() => project,
        _ => return Ok(Deleted::Module(name.to_owned())),
    };
    let found = changes.workspace.project(project)?;
    let position = found.position(name)?;
    let settings = Box::new(found.instances[position].settings.clone());
    Ok(Deleted::Instance { project: project.clone(), position, settings })
}
