//! The modules or the projects of a workspace, by name. Each is read when it is first needed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::disk;
use crate::text::{Files, Result};

pub(super) type Shelf<T> = BTreeMap<String, OnceLock<Arc<Stored<T>>>>;

pub(super) struct Stored<T> {
    pub files: Files,
    pub content: Result<Arc<T>>,
}

impl<T> Stored<T> {
    pub fn new(files: Result<Files>, load: impl FnOnce(&Files) -> Result<Arc<T>>) -> Self {
        match files {
            Ok(files) => Self { content: load(&files), files },
            Err(error) => Self { files: Files::new(), content: Err(error) },
        }
    }
}

/// Returns whether a name has come or gone.
pub(super) fn relist<T>(shelf: &mut Shelf<T>, folder: &Path) -> Result<bool> {
    let (mut names, _) = disk::list(folder)?;
    // Git leaves a folder behind when an ignored file is in it.
    names.retain(|name| is_occupied(shelf, name) || may_hold_files(&folder.join(name)));
    if shelf.keys().eq(&names) {
        return Ok(false);
    }
    let mut old = std::mem::take(shelf);
    for name in names {
        let entry = old.remove(&name).unwrap_or_default();
        shelf.insert(name, entry);
    }
    Ok(true)
}

fn is_occupied<T>(shelf: &Shelf<T>, name: &str) -> bool {
    let Some(entry) = shelf.get(name) else { return false };
    entry.get().is_none_or(|stored| !stored.files.is_empty())
}

fn may_hold_files(folder: &Path) -> bool {
    let is_empty = disk::list(folder).is_ok_and(|(_, files)| files.is_empty())
        && disk::walk(folder).is_ok_and(|paths| paths.is_empty());
    !is_empty
}

/// Returns whether the entry has changed. One that was never read stays so.
pub(super) fn reread<T>(
    entry: Option<&mut OnceLock<Arc<Stored<T>>>>,
    folder: &Path,
    are_links_current: impl FnOnce(&T) -> bool,
    load: impl FnOnce(&Files) -> Result<Arc<T>>,
) -> bool {
    let Some(stored) = entry.and_then(OnceLock::get_mut) else { return false };
    let files = disk::read_folder(folder);
    let has_same_files = files.as_ref().is_ok_and(|files| *files == stored.files && !files.is_empty());
    if has_same_files && stored.content.as_deref().ok().is_none_or(are_links_current) {
        return false;
    }
    *stored = Arc::new(Stored::new(files, load));
    true
}
