//! What was deleted, kept so that it can come back after Sheaf has closed.

use serde::{Deserialize, Serialize};

use super::{Changes, PRIVATE_FOLDER, Workspace, disk, format};
use crate::module::Settings;
use crate::text::{Files, Format, Result, files_under, refuse};

const NOTE_FILE: &str = "deleted.ron";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Deleted {
    Module(String),
    Project(String),
    Instance { project: String, position: usize, settings: Box<Settings> },
    Scenario { project: String, name: String },
    Spec { project: String, name: String },
    Recipe { project: String, name: String },
    Level { project: String, name: String },
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Note {
    format: Format,
    deleted: Deleted,
}

impl std::fmt::Display for Deleted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Module(name) => write!(formatter, "module {name}"),
            Self::Project(name) => write!(formatter, "project {name}"),
            Self::Scenario { project, name } => write!(formatter, "scenario {name} of {project}"),
            Self::Spec { project, name } => write!(formatter, "spec {name} of {project}"),
            Self::Recipe { project, name } => write!(formatter, "recipe {name} of {project}"),
            Self::Level { project, name } => write!(formatter, "level {name} of {project}"),
            Self::Instance { project, settings, .. } => write!(formatter, "instance {} of {project}", settings.name),
        }
    }
}

fn folder(number: u32) -> String {
    format!("{PRIVATE_FOLDER}/trash/{number}")
}

pub fn files_folder(number: u32) -> String {
    format!("{}/files", folder(number))
}

fn note_path(number: u32) -> String {
    format!("{}/{NOTE_FILE}", folder(number))
}

fn numbers(workspace: &Workspace) -> Vec<u32> {
    let (folders, _) = disk::list(&workspace.root.join(PRIVATE_FOLDER).join("trash")).unwrap_or_default();
    let mut numbers: Vec<_> = folders.iter().filter_map(|name| name.parse().ok()).collect();
    numbers.sort_by_key(|&number| std::cmp::Reverse(number));
    numbers
}

/// The latest first, each with the number that restores it.
pub fn contents(workspace: &Workspace) -> Vec<(u32, Deleted)> {
    let mut contents = Vec::new();
    for number in numbers(workspace) {
        if let Ok(Some(blob)) = workspace.read_file(&note_path(number))
            && let Ok(note) = format::read::<Note>(NOTE_FILE, &blob)
        {
            contents.push((number, note.deleted));
        }
    }
    contents
}

/// Returns the folder that the files go to.
pub fn put(changes: &mut Changes, files: &Files, deleted: Deleted) -> String {
    let mut number = match numbers(changes.workspace).first() {
        Some(latest) => latest.saturating_add(1),
        None => 1,
    };
    while changes.touches(&note_path(number)) {
        number += 1;
    }
    changes.put_folder(&files_folder(number), files);
    changes.put_ron(note_path(number), &Note { format: Format::CURRENT, deleted });
    files_folder(number)
}

/// Moves a folder there, with all that lies in it.
pub fn put_folder(changes: &mut Changes, folder: &str, deleted: Deleted) -> Result<()> {
    let files = changes.remove_folder(folder);
    let kept_in = put(changes, &files, deleted);
    changes.carry_rest(folder, &files, &kept_in)
}

fn revise(changes: &mut Changes, change: impl Fn(&mut Deleted)) {
    for (number, stored) in contents(changes.workspace) {
        let mut deleted = stored.clone();
        change(&mut deleted);
        if deleted != stored {
            changes.put_ron(note_path(number), &Note { format: Format::CURRENT, deleted });
        }
    }
}

/// Keeps a project's deleted instances and documents restorable under its new name.
pub fn follow_rename(changes: &mut Changes, old: &str, new: &str) {
    revise(changes, |deleted| {
        if let Deleted::Instance { project, .. }
        | Deleted::Scenario { project, .. }
        | Deleted::Spec { project, .. }
        | Deleted::Recipe { project, .. }
        | Deleted::Level { project, .. } = deleted
            && project == old
        {
            new.clone_into(project);
        }
    });
}

/// `change` is given each deleted instance, with its project's name.
pub fn revise_instances(changes: &mut Changes, change: impl Fn(&str, &mut Settings)) {
    revise(changes, |deleted| {
        if let Deleted::Instance { project, settings, .. } = deleted {
            change(project, settings);
        }
    });
}

pub fn take(changes: &mut Changes, number: u32) -> Result<(Deleted, Files)> {
    let folder = folder(number);
    let files = disk::read_folder(&changes.workspace.root.join(&folder))?;
    let Some(note) = files.get(NOTE_FILE) else { refuse!("The trash holds nothing numbered {number}.") };
    let Note { deleted, .. } = format::read(&note_path(number), note)?;
    for path in files.keys() {
        changes.put(format!("{folder}/{path}"), None);
    }
    Ok((deleted, files_under(&files, "files")))
}
