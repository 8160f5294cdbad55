//! New workspaces, and the modules and examples that they start with.

use std::path::Path;
use std::sync::Arc;

use include_dir::include_dir;

use super::journal::Journal;
use super::{
    Changes, DocumentKind, FileChange, PROJECT_FILE, SETTINGS_FILE, Transaction, Workspace, disk, durable, format,
    levels, project_format, project_saving, recipes, transaction,
};
use crate::module::{Games, Origin};
use crate::project::ProjectFile;
use crate::text::{Blob, Result, embedded_files, files_under, refuse};

pub fn create(root: &Path, with_examples: bool) -> Result<()> {
    let journal = Journal::of_workspace(root);
    if journal.exists() {
        // Opening puts an interrupted start right, and may then find no workspace.
        let _ = Workspace::open_with(root, super::Extent::Nothing, Arc::new(|_| {}));
    }
    let is_occupied =
        |folder| disk::list(&root.join(folder)).is_ok_and(|(folders, files)| !(folders.is_empty() && files.is_empty()));
    if root.join(SETTINGS_FILE).exists() || is_occupied("library") || is_occupied("projects") {
        refuse!("`{}` already holds a workspace, and was left as it is.", root.display());
    }
    let settings = Some(format::write(&Games::default(), None));
    let mut files = Transaction::of(vec![FileChange { path: SETTINGS_FILE.to_owned(), before: None, after: settings }]);
    if with_examples {
        files = examples(root)?;
    }
    journal.commit("Making the workspace", &files)?;
    for folder in ["library", "projects"] {
        durable::make_folder(&root.join(folder)).map_err(|error| transaction::not_written(root, &error))?;
    }
    Ok(())
}

/// The examples are kept in the short form of format 1, and saved here as any project is.
fn examples(root: &Path) -> Result<Transaction> {
    let library = embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/library"));
    let stored = embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/workspaces/examples"));
    let workspace = Workspace::empty(root, Arc::new(|_| {}));
    let mut changes = Changes::new(&workspace);
    changes.put_folder("library", &library);
    changes.put_folder("", &stored);
    for (path, blob) in files_under(&stored, "projects") {
        let Some((project, rest)) = path.split_once('/') else { continue };
        if rest == PROJECT_FILE {
            save_example(&mut changes, project, &blob)?;
        } else if let Some(name) = project_format::name_in(&DocumentKind::Recipe.folder(), rest) {
            // Laid out as Sheaf does it, so that a first edit changes only its own lines.
            recipes::put(&mut changes, project, name, name, &format::read(&path, &blob)?);
        } else if let Some(name) = project_format::name_in(&DocumentKind::Level.folder(), rest) {
            levels::put(&mut changes, project, name, name, &format::read(&path, &blob)?);
        }
    }
    changes.keep_records();
    changes.finish()
}

/// An example does not store an instance that is the library's module as it stands: its origin lists no files.
fn save_example(changes: &mut Changes, project: &str, stored: &Blob) -> Result<()> {
    let mut file: ProjectFile = format::read(project, stored)?;
    for settings in &mut file.instances {
        if let Some(origin) = &mut settings.origin
            && origin.files.is_empty()
        {
            let module = changes.folder_after(&format!("library/{}", origin.module));
            *origin = Origin::new(&origin.module, &module);
            changes.put_folder(&format!("projects/{project}/instances/{}", settings.id), &module);
        }
    }
    project_saving::save_whole(changes, project, &file)
}
