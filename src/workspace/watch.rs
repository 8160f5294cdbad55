//! Notices what other programs do to the workspace.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::event::Flag;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{Unit, Workspace};
use crate::text::{Diagnostic, Result};

/// Editors save in several steps, so changes are told after this much quiet.
const QUIET: Duration = Duration::from_millis(120);
/// A long run of changes is told this often all the same.
const LONGEST_WAIT: Duration = Duration::from_millis(600);
const FOLDERS: [&str; 2] = ["library", "projects"];

pub struct Watcher {
    watcher: Arc<Mutex<RecommendedWatcher>>,
    batches: Receiver<Touched>,
    root: PathBuf,
    linked_files: Arc<Mutex<BTreeSet<PathBuf>>>,
}

#[derive(Debug, Default)]
pub struct Touched {
    pub units: BTreeSet<Unit>,
    /// A whole folder came or went, or the system lost count.
    pub is_everything: bool,
}

impl Watcher {
    /// `wake` is called, from another thread, whenever [`Self::take`] has something new.
    pub fn start(root: &Path, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let (event_sender, events) = channel();
        let linked_files = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let shared_links = linked_files.clone();
        let own_root = root.clone();
        let handler = move |mut event: notify::Result<Event>| {
            if let Ok(event) = &mut event {
                let linked = shared_links.lock().unwrap_or_else(PoisonError::into_inner);
                event.paths.retain(|path| !is_beside_a_link(path, &linked, &own_root));
                if event.paths.iter().any(|path| *path != own_root && leads_to_a_link(path, &linked)) {
                    event.attrs.set_flag(Flag::Rescan);
                }
            }
            // Reading a file is an event too, and would have Sheaf chase itself.
            if !event.as_ref().is_ok_and(|event| event.kind.is_access()) {
                let _ = event_sender.send(event);
            }
        };
        let mut watcher = notify::recommended_watcher(handler).map_err(failure)?;
        watcher.watch(&root, RecursiveMode::NonRecursive).map_err(failure)?;
        watch_folders(&mut watcher, &root).map_err(failure)?;
        let watcher = Arc::new(Mutex::new(watcher));
        let (batch_sender, batches) = channel();
        let weak = Arc::downgrade(&watcher);
        let started = Self { watcher, batches, root: root.clone(), linked_files };
        std::thread::spawn(move || {
            while let Some(touched) = next_batch(&events, &root) {
                if touched.is_everything
                    && let Some(shared) = weak.upgrade()
                    && let Ok(mut watcher) = shared.lock()
                {
                    let _ = watch_folders(&mut watcher, &root);
                }
                let is_news = touched.is_everything || !touched.units.is_empty();
                if is_news && batch_sender.send(touched).is_ok() {
                    wake();
                }
            }
        });
        Ok(started)
    }

    /// A change to a class that the workspace now links to counts as one to everything.
    pub fn follow_links(&self, workspace: &Workspace) {
        let files = workspace.linked_files();
        self.linked_files.lock().unwrap_or_else(PoisonError::into_inner).clone_from(&files);
        let mut watcher = self.watcher.lock().unwrap_or_else(PoisonError::into_inner);
        // Editors save by replacing a file, and git removes whole folders, so the nearest folder there is is watched.
        let folders = BTreeSet::from_iter(files.iter().filter_map(|file| file.ancestors().find(|it| it.is_dir())));
        for folder in folders.into_iter().filter(|folder| *folder != self.root) {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    /// Any change in this folder counts as one to everything.
    pub fn also_watch(&self, folder: &Path) -> Result<()> {
        let mut watcher = self.watcher.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        watcher.watch(&folder, RecursiveMode::Recursive).map_err(failure)
    }

    pub fn take(&self) -> Option<Touched> {
        let mut all = self.batches.try_recv().ok()?;
        for more in self.batches.try_iter() {
            all.units.extend(more.units);
            all.is_everything |= more.is_everything;
        }
        Some(all)
    }
}

/// The game's other files, and an export among them, are no news.
fn is_beside_a_link(path: &Path, linked: &BTreeSet<PathBuf>, root: &Path) -> bool {
    let is_beside = path.parent().is_some_and(|folder| folder != root && leads_to_a_link(folder, linked));
    is_beside && !leads_to_a_link(path, linked)
}

fn leads_to_a_link(path: &Path, linked: &BTreeSet<PathBuf>) -> bool {
    linked.iter().any(|file| file.starts_with(path))
}

fn failure(error: notify::Error) -> Diagnostic {
    Diagnostic::new(format!("Changes made by other programs will not show by themselves: {error}."))
}

/// The root may be a whole game's repository, so only these two are watched in depth.
fn watch_folders(watcher: &mut RecommendedWatcher, root: &Path) -> notify::Result<()> {
    for name in FOLDERS {
        let folder = root.join(name);
        if folder.is_dir() {
            watcher.watch(&folder, RecursiveMode::Recursive)?;
        }
    }
    Ok(())
}

fn next_batch(events: &Receiver<notify::Result<Event>>, root: &Path) -> Option<Touched> {
    let first = events.recv().ok()?;
    let started = Instant::now();
    let mut touched = Touched::default();
    touched.add(first, root);
    while started.elapsed() < LONGEST_WAIT {
        let Ok(event) = events.recv_timeout(QUIET) else { break };
        touched.add(event, root);
    }
    Some(touched)
}

impl Touched {
    fn add(&mut self, event: notify::Result<Event>, root: &Path) {
        let Ok(event) = event else {
            self.is_everything = true;
            return;
        };
        self.is_everything |= event.need_rescan();
        for path in &event.paths {
            let path = path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
            let is_elsewhere = path.split_once('/').is_some_and(|(first, _)| !FOLDERS.contains(&first));
            self.is_everything |= is_elsewhere || FOLDERS.contains(&path.as_str());
            if let Some((unit, _)) = Unit::of(&path) {
                self.units.insert(unit);
            }
        }
    }
}
