//! Keeps, through renames, the names by which saved games know a project's states and variables.

use sha2::{Digest, Sha256};

use super::load::SAVED_NAMES_FOLDER;
use super::{Changes, Unit};
use crate::project::{Renamed, SavedName, saved_name};
use crate::simulate::{PartRename, Renaming};
use crate::text::{Format, Result};

fn path(project: &str, name: &SavedName) -> String {
    let digest = Sha256::digest(format!("{:?}", (&name.instance, name.of, &name.saved_as)));
    let file = String::from_iter(digest[..8].iter().map(|byte| format!("{byte:02x}")));
    format!("{}/{SAVED_NAMES_FOLDER}/{file}.ron", Unit::Project(project.to_owned()).folder())
}

pub fn follow(changes: &mut Changes, project: &str, before: &[SavedName], renaming: &Renaming) {
    let mut after = after_renames(before, &renaming.of_saved_parts);
    for name in &mut after {
        renaming.path(&mut name.instance);
    }
    store(changes, project, before, &after);
}

/// Once its folder has the new name.
pub fn follow_project(changes: &mut Changes, old: &str, new: &str) -> Result<()> {
    let before = &changes.project(new)?.saved_names;
    let rename = PartRename { instance: String::new(), of: Renamed::Project, old: old.to_owned(), new: new.to_owned() };
    store(changes, new, before, &after_renames(before, &[rename]));
    Ok(())
}

fn after_renames(before: &[SavedName], renames: &[PartRename]) -> Vec<SavedName> {
    let mut after = before.to_vec();
    for rename in renames {
        let instance = rename.instance.clone();
        let saved_as = saved_name(before, &instance, rename.of, &rename.old);
        after.retain(|it| it.instance != instance || it.of != rename.of || it.saved_as != saved_as);
        // Whatever had the new name has been deleted since, or is renamed in this edit too.
        for deleted in after.iter_mut().filter(|it| it.instance == instance && it.of == rename.of) {
            if deleted.now == rename.new {
                deleted.now.clear();
            }
        }
        after.push(SavedName { format: Format::default(), instance, of: rename.of, saved_as, now: rename.new.clone() });
    }
    after.retain(|name| name.saved_as != name.now);
    after
}

fn store(changes: &mut Changes, project: &str, before: &[SavedName], after: &[SavedName]) {
    for gone in before.iter().filter(|name| !after.contains(name)) {
        changes.put(path(project, gone), None);
    }
    for name in after.iter().filter(|name| !before.contains(name)) {
        changes.put_ron(path(project, name), name);
    }
}
