//! The only code that reads and writes files: the workspace, what is imported into it, and what is exported from it.

pub mod batch;
mod bundle;
mod changes;
mod disk;
mod documents;
mod durable;
#[cfg(test)]
pub mod faults;
mod file_merge;
mod folder_lock;
pub mod format;
pub mod gather;
mod journal;
#[cfg(test)]
mod level_tests;
pub mod levels;
mod links;
mod load;
mod lock;
mod neighbours;
mod originals;
mod pairing;
mod profiles;
mod project_format;
mod project_reading;
pub mod project_saving;
mod publish;
pub mod recipes;
pub mod recordings;
mod reports;
mod revisions;
pub mod role;
pub mod saved_names;
pub mod scenarios;
mod shelf;
mod signals;
pub mod specs;
mod stamps;
mod starter;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod swap;
mod transaction;
pub mod trash;
mod updates;
mod uses;
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use bundle::{ExportPlan, Fate, Surroundings, write_picture};
pub use changes::Changes;
pub use documents::DocumentKind;
pub use lock::{Held, Listener, Notice};
pub use profiles::{default_profile, read_profile, usual_profile};
pub use reports::Reports;
pub use revisions::{Revision, is_record, read_settings_file, read_version};
pub use starter::create;
pub use transaction::{FileChange, Move, Transaction};
pub use updates::{FileUpdate, any_waiting, contested_places};
pub use uses::{Usage, Use};
pub use watch::Watcher;

use crate::module::{Games, Module};
use crate::project::{Program, Project, link, link_masked};
use crate::text::{Blob, Diagnostic, Files, Result, names, refuse};
use journal::Journal;
use load::Loader;
use lock::Lock;
use shelf::{Shelf, Stored, relist, reread};

pub const PROJECT_FILE: &str = "project.ron";
pub const SETTINGS_FILE: &str = "sheaf.ron";
/// Holds the lock and the trash. Git is told to ignore it.
const PRIVATE_FOLDER: &str = ".sheaf";

/// A part of the workspace that is read, and can be damaged, on its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Settings,
    Module(String),
    Project(String),
}

impl Unit {
    pub fn folder(&self) -> String {
        match self {
            Self::Settings => String::new(),
            Self::Module(name) => format!("library/{name}"),
            Self::Project(name) => format!("projects/{name}"),
        }
    }

    /// The unit that a path from the workspace's root lies in, and the rest of the path.
    fn of(path: &str) -> Option<(Self, &str)> {
        if path == SETTINGS_FILE {
            return Some((Self::Settings, path));
        }
        let (top, rest) = path.split_once('/')?;
        let (name, rest) = rest.split_once('/').unwrap_or((rest, ""));
        match top {
            "library" => Some((Self::Module(name.to_owned()), rest)),
            "projects" => Some((Self::Project(name.to_owned()), rest)),
            _ => None,
        }
    }
}

/// What is on disk, as last read. Each module and project is read when it is first needed, and clones share it.
#[derive(Clone)]
pub struct Workspace {
    root: PathBuf,
    settings: Arc<Stored<Games>>,
    modules: Shelf<Module>,
    projects: Shelf<Project>,
    loader: Arc<Loader>,
    lock: Lock,
}

/// What is read as the workspace is opened, and so shows one moment. Each other unit is whole by itself.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    Nothing,
    /// With the library modules that it was made from.
    Project(&'a str),
    Everything,
}

impl Workspace {
    pub fn exists_at(root: &Path) -> bool {
        // Git keeps no empty folder, so a clone may lack either.
        root.join("library").is_dir() || root.join("projects").is_dir() || root.join(SETTINGS_FILE).is_file()
    }

    pub fn require_at(root: &Path) -> Result<()> {
        if !Self::exists_at(root) {
            let lack = if root.is_dir() { "it has no library/ or projects/ folder" } else { "there is no such folder" };
            refuse!("`{}` is not a workspace: {lack}. `sheaf init DIR` makes one.", root.display());
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn open(root: &Path) -> Result<Self> {
        Self::open_with(root, Extent::Nothing, Arc::new(|_| {}))
    }

    /// First puts right whatever an interrupted process has left.
    pub fn open_with(given_root: &Path, extent: Extent, listener: Listener) -> Result<Self> {
        let root = std::path::absolute(given_root).unwrap_or_else(|_| given_root.to_owned());
        for news in publish::recover_all(&root) {
            listener(Notice::Recovered(news));
        }
        let empty = Self::empty(&root, listener);
        empty.lock.reading(|| {
            Self::require_at(given_root)?;
            let mut workspace = empty.clone();
            workspace.refresh(&[Unit::Settings])?;
            workspace.read_ahead(extent);
            Ok(workspace)
        })
    }

    /// With nothing read.
    fn empty(root: &Path, listener: Listener) -> Self {
        Self {
            root: root.to_owned(),
            settings: Arc::new(Stored { files: Files::new(), content: Ok(Arc::default()) }),
            modules: Shelf::new(),
            projects: Shelf::new(),
            loader: Arc::new(Loader::new(root)),
            lock: Lock::new(root, listener),
        }
    }

    fn read_ahead(&self, extent: Extent) {
        match extent {
            Extent::Nothing => {}
            Extent::Project(name) => {
                if let Ok(project) = self.project(name) {
                    self.outdated(&project);
                }
            }
            Extent::Everything => {
                self.damaged();
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The built-in games stand in for settings that are damaged.
    pub fn games(&self) -> Arc<Games> {
        self.settings.content.clone().unwrap_or_default()
    }

    pub fn intact_games(&self) -> Result<Arc<Games>> {
        self.settings.content.clone()
    }

    pub fn module_names(&self) -> impl Iterator<Item = &str> {
        self.modules.keys().map(String::as_str)
    }

    pub fn project_names(&self) -> impl Iterator<Item = &str> {
        self.projects.keys().map(String::as_str)
    }

    /// Fails for a module that is unknown or damaged.
    pub fn module(&self, name: &str) -> Result<Arc<Module>> {
        match self.stored_module(name) {
            Some(stored) => stored.content.clone(),
            None => Err(names::unknown("The library", "module", name, self.module_names())),
        }
    }

    pub fn project(&self, name: &str) -> Result<Arc<Project>> {
        match self.stored_project(name) {
            Some(stored) => stored.content.clone(),
            None => Err(names::unknown("The workspace", "project", name, self.project_names())),
        }
    }

    pub fn link(&self, project: &Project) -> Program {
        link(project, &self.games().get(&project.game))
    }

    pub fn link_masked(&self, project: &Project, mask: Option<&str>) -> Result<Program> {
        if let Some(mask) = mask {
            project.require_mask(mask)?;
        }
        Ok(link_masked(project, &self.games().get(&project.game), mask))
    }

    /// Reads everything, and returns what cannot be used.
    pub fn damaged(&self) -> Vec<(Unit, Diagnostic)> {
        let mut damaged = Vec::new();
        for unit in self.all_units() {
            let error = match &unit {
                Unit::Settings => self.intact_games().err(),
                Unit::Module(name) => self.module(name).err(),
                Unit::Project(name) => self.project(name).err(),
            };
            if let Some(error) = error {
                damaged.push((unit, error));
            }
        }
        damaged
    }

    fn stored_module(&self, name: &str) -> Option<&Stored<Module>> {
        let stored = self.modules.get(name)?.get_or_init(|| {
            let folder = Unit::Module(name.to_owned()).folder();
            let files = self.lock.reading(|| disk::read_folder(&self.root.join(&folder)));
            Arc::new(Stored::new(files, |files| self.loader.module(&folder, files)))
        });
        Some(stored)
    }

    fn stored_project(&self, name: &str) -> Option<&Stored<Project>> {
        let stored = self.projects.get(name)?.get_or_init(|| {
            let folder = Unit::Project(name.to_owned()).folder();
            let files = self.lock.reading(|| disk::read_folder(&self.root.join(&folder)));
            Arc::new(Stored::new(files, |files| self.loader.project(&folder, files)))
        });
        Some(stored)
    }

    /// A unit's files, by their paths from its folder.
    pub fn files(&self, unit: &Unit) -> Option<&Files> {
        match unit {
            Unit::Settings => Some(&self.settings.files),
            Unit::Module(name) => Some(&self.stored_module(name)?.files),
            Unit::Project(name) => Some(&self.stored_project(name)?.files),
        }
    }

    /// Looks again at which units there are, and at the files of these. Returns whether anything had changed.
    pub fn refresh(&mut self, units: &[Unit]) -> Result<bool> {
        let mut has_changed = false;
        self.lock.clone().reading(|| {
            has_changed |= relist(&mut self.modules, &self.root.join("library"))?;
            has_changed |= relist(&mut self.projects, &self.root.join("projects"))?;
            for unit in units {
                has_changed |= self.reread_unit(unit);
            }
            Ok(has_changed)
        })
    }

    /// Returns whether it had changed.
    fn reread_unit(&mut self, unit: &Unit) -> bool {
        let folder = unit.folder();
        let path = self.root.join(&folder);
        let root = &self.root;
        let loader = &self.loader;
        match unit {
            Unit::Settings => {
                let settings = read_settings(&self.root);
                let has_changed = settings.files != self.settings.files;
                self.settings = Arc::new(settings);
                has_changed
            }
            Unit::Module(name) => {
                let is_current = |module: &Module| links::are_current(root, module);
                reread(self.modules.get_mut(name), &path, is_current, |files| loader.module(&folder, files))
            }
            Unit::Project(name) => {
                let is_current = |project: &Project| links::are_all_current(root, &project.instances);
                reread(self.projects.get_mut(name), &path, is_current, |files| loader.project(&folder, files))
            }
        }
    }

    pub fn all_units(&self) -> Vec<Unit> {
        let mut units = vec![Unit::Settings];
        units.extend(self.modules.keys().cloned().map(Unit::Module));
        units.extend(self.projects.keys().cloned().map(Unit::Project));
        units
    }

    /// Waits until no other Sheaf is reading or writing here, and keeps them out while the result lives.
    pub fn lock(&self) -> Result<Held> {
        self.lock.for_writing()
    }

    /// Makes the changes, all or none, and reads the result back. `title` names them if they are interrupted.
    pub fn commit(&mut self, _: &Held, title: &str, transaction: &Transaction) -> Result<()> {
        let written = Journal::of_workspace(&self.root).commit(title, transaction);
        self.refresh(&units_of(&transaction.files))?;
        written
    }

    /// A file as it is on disk now.
    pub fn read_file(&self, path: &str) -> Result<Option<Blob>> {
        disk::read_if_there(&self.root.join(path))
    }
}

pub fn units_of(changes: &[FileChange]) -> Vec<Unit> {
    let found = changes.iter().filter_map(|change| Unit::of(&change.path));
    let units: BTreeSet<_> = found.map(|(unit, _)| unit).collect();
    units.into_iter().collect()
}

fn read_settings(root: &Path) -> Stored<Games> {
    let files = match disk::read_if_there(&root.join(SETTINGS_FILE)) {
        Ok(Some(blob)) => Ok(Files::from([(SETTINGS_FILE.to_owned(), blob)])),
        Ok(None) => Ok(Files::new()),
        Err(error) => Err(error),
    };
    Stored::new(files, |files| match files.get(SETTINGS_FILE) {
        Some(blob) => format::read(SETTINGS_FILE, blob).map(Arc::new),
        None => Ok(Arc::default()),
    })
}
