//! From a folder's files to a module or a project.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::{format, links, project_reading};
use crate::module::{DEFINITION_FILE, Definition, Instance, Module, Settings};
use crate::project::{Project, SavedName};
use crate::text::{Files, Result, files_under, names, refuse};

pub const SAVED_NAMES_FOLDER: &str = "renames";

/// Reads each distinct module once, however many copies of it the projects hold.
pub struct Loader {
    /// The workspace's, where the paths of linked classes start.
    root: PathBuf,
    hasher: RandomState,
    known: Mutex<HashMap<u64, Weak<Module>>>,
}

impl Loader {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), hasher: RandomState::new(), known: Mutex::default() }
    }

    /// `folder` serves only to name files in messages.
    pub fn module(&self, folder: &str, files: &Files) -> Result<Arc<Module>> {
        let key = self.hasher.hash_one(files);
        let known = self.known().get(&key).and_then(Weak::upgrade);
        if let Some(module) = known
            && module.files == *files
            && links::are_current(&self.root, &module)
        {
            return Ok(module);
        }
        let path = format!("{folder}/{DEFINITION_FILE}");
        let Some(blob) = files.get(DEFINITION_FILE) else { refuse!("`{path}` is missing.") };
        let definition: Definition = format::read(&path, blob)?;
        let members = self.instances(folder, files, &definition.instances)?;
        let linked = links::read(&self.root, &definition);
        let module = Arc::new(Module::linking(definition, files.clone(), linked, members));
        self.known().insert(key, Arc::downgrade(&module));
        Ok(module)
    }

    fn known(&self) -> MutexGuard<'_, HashMap<u64, Weak<Module>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn project(&self, folder: &str, files: &Files) -> Result<Arc<Project>> {
        let (file, clashes) = project_reading::read(folder, files)?;
        let instances = self.instances(folder, files, &file.instances)?;
        Ok(Arc::new(Project {
            format: file.format,
            game: file.game,
            description: file.description,
            delivery_limit: file.delivery_limit,
            masks: file.masks,
            instances,
            clashes,
            saved_names: read_saved_names(folder, files)?,
        }))
    }

    fn instances(&self, folder: &str, files: &Files, all: &[Settings]) -> Result<Vec<Instance>> {
        let mut taken_ids = HashSet::new();
        let mut taken_names = HashSet::new();
        let mut instances = Vec::new();
        for settings in all {
            // Both become paths, and a merge or an editor may have put anything here.
            claim_name(folder, &settings.id, &mut taken_ids)?;
            claim_name(folder, &settings.name, &mut taken_names)?;
            let inner = format!("instances/{}", settings.id);
            if !files.contains_key(&format!("{inner}/{DEFINITION_FILE}")) {
                refuse!(
                    "`{folder}/{inner}/{DEFINITION_FILE}` is missing. Bring it back from git, \
                     copy the module's files there from the library, \
                     or remove `{}`: in format 2, delete `settings/{}.ron`.",
                    settings.name,
                    settings.id
                );
            }
            let module = self.module(&format!("{folder}/{inner}"), &files_under(files, &inner))?;
            instances.push(Instance { settings: settings.clone(), module });
        }
        Ok(instances)
    }
}

fn read_saved_names(folder: &str, files: &Files) -> Result<Vec<SavedName>> {
    let mut names = Vec::new();
    for (file, blob) in files_under(files, SAVED_NAMES_FOLDER).iter().filter(|(file, _)| file.ends_with(".ron")) {
        names.push(format::read(&format!("{folder}/{SAVED_NAMES_FOLDER}/{file}"), blob)?);
    }
    Ok(names)
}

fn claim_name(folder: &str, name: &str, taken: &mut HashSet<String>) -> Result<()> {
    if let Err(error) = names::require_file_name(name) {
        refuse!("An instance in `{folder}` has an unfit name. {error}");
    }
    if !taken.insert(names::collision_key(name)) {
        refuse!("Two instances in `{folder}` are called `{name}`.");
    }
    Ok(())
}
