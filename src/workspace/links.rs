//! Classes that stay in the game's own folder. Sheaf reads and watches them there, and never writes them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gather::{origins_of, read_class, slashed};
use super::publish::real_path;
use super::{Workspace, disk};
use crate::class::Language;
use crate::module::{Definition, Draft, Instance, Module};
use crate::text::{Files, Result, paths, refuse};

/// What cannot be read is left out, and the module then says so.
pub(super) fn read(root: &Path, definition: &Definition) -> Files {
    let mut files = Files::new();
    for path in definition.linked_paths().filter(|path| Language::of_game_file(path).is_some()) {
        if let Ok(blob) = disk::try_read(&root.join(path)) {
            files.insert(path.clone(), blob);
        }
    }
    files
}

/// Whether the linked files of a module, and of its members, are still as they were read.
pub(super) fn are_current(root: &Path, module: &Module) -> bool {
    read(root, &module.definition) == module.linked && are_all_current(root, &module.members)
}

pub(super) fn are_all_current(root: &Path, instances: &[Instance]) -> bool {
    instances.iter().all(|instance| are_current(root, &instance.module))
}

/// From the workspace's root, so that the link holds in each clone of a repository that has both.
fn path_from(root: &Path, file: &Path) -> Result<String> {
    let root = real_path(root);
    let file = real_path(file);
    if ["library", "projects"].iter().any(|folder| file.starts_with(root.join(folder))) {
        refuse!("`{}` is one of Sheaf's own copies. Link to the file in the game's folder.", file.display());
    }
    if root.components().next() != file.components().next() {
        return Ok(slashed(&file));
    }
    let path = paths::reference(&slashed(&root.join("file")), &slashed(&file));
    Ok(if path.starts_with("../") { path } else { format!("./{path}") })
}

impl Workspace {
    /// The links to a class's file, and to those beside it that add to it.
    pub fn links_to_class(&self, file: &Path) -> Result<Vec<String>> {
        origins_of(&read_class(&[file])?).iter().map(|origin| path_from(&self.root, origin)).collect()
    }

    /// The draft with links in place of its copies of classes.
    pub fn link_classes(&self, draft: &mut Draft) -> Result<()> {
        let mut definition = draft.module.definition.clone();
        let mut files = draft.module.files.clone();
        for (class, origins) in definition.classes.iter_mut().zip(&draft.class_origins) {
            files.retain(|path, _| !class.files.contains(path));
            class.files = origins.iter().map(|origin| path_from(&self.root, origin)).collect::<Result<_>>()?;
            class.linked = true;
        }
        let linked = read(&self.root, &definition);
        draft.module = Arc::new(Module::linking(definition, files, linked, Vec::new()));
        Ok(())
    }

    /// Of the modules and the projects that have been read.
    pub(super) fn linked_files(&self) -> BTreeSet<PathBuf> {
        let mut pending = Vec::from_iter(self.modules.values().filter_map(|entry| entry.get()?.content.as_ref().ok()));
        for project in self.projects.values().filter_map(|entry| entry.get()?.content.as_ref().ok()) {
            pending.extend(project.instances.iter().map(|instance| &instance.module));
        }
        let mut found = BTreeSet::new();
        while let Some(module) = pending.pop() {
            found.extend(module.definition.linked_paths().map(|path| real_path(&self.root.join(path))));
            pending.extend(module.members.iter().map(|member| &member.module));
        }
        found
    }
}
