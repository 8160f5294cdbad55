//! Other revisions of a workspace, laid out in a temporary folder so that they can be opened like any other.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use tempfile::TempDir;

use super::load::Loader;
use super::project_format::SettingsFile;
use super::stamps::Stamped;
use super::{Extent, SETTINGS_FILE, Unit, Workspace, disk, format, originals};
use crate::module::Settings;
use crate::text::{Blob, Diagnostic, Files, Result, names, paths, refuse};

/// A workspace, and the folder that must outlive it.
pub struct Revision {
    pub workspace: Workspace,
    _folder: Option<TempDir>,
}

impl Revision {
    pub fn at_hand(workspace: Workspace) -> Self {
        Self { workspace, _folder: None }
    }

    /// Linked classes are read as they are now, from `root`.
    fn of_files(root: &Path, files: &Files) -> Result<Self> {
        let failure = |error| Diagnostic::new(format!("No temporary folder can be made: {}.", disk::plain(&error)));
        let folder = tempfile::tempdir().map_err(failure)?;
        std::fs::create_dir(folder.path().join("library")).map_err(failure)?;
        for (path, blob) in files {
            if path.split('/').all(|part| names::require_file_name(part).is_ok()) {
                std::fs::create_dir_all(folder.path().join(paths::folder(path))).map_err(failure)?;
                std::fs::write(folder.path().join(path), &**blob).map_err(failure)?;
            }
        }
        let mut workspace = Workspace::open_with(folder.path(), Extent::Nothing, Arc::new(|_| {}))?;
        workspace.loader = Arc::new(Loader::new(root));
        Ok(Self { workspace, _folder: Some(folder) })
    }

    /// The workspace as a commit has it. `name` is whatever git takes: `HEAD~2`, a branch, a tag.
    pub fn in_git(root: &Path, name: &str) -> Result<Self> {
        let listing =
            git(root, &["ls-tree", "-r", "-z", "--end-of-options", name, "library", "projects", SETTINGS_FILE], "")
                .map_err(|error| Diagnostic::new(format!("`{name}` is no file, no folder and no revision. {error}")))?;
        let listing = String::from_utf8_lossy(&listing);
        let mut paths = Vec::new();
        let mut objects = String::new();
        for (details, path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
            // Links and submodules have other modes.
            if let [mode, "blob", object] = details.split(' ').collect::<Vec<_>>()[..]
                && mode.starts_with("100")
            {
                paths.push(path);
                objects += &format!("{object}\n");
            }
        }
        let contents = git(root, &["cat-file", "--batch=%(objectsize)"], &objects)?;
        let mut rest = &contents[..];
        let mut files = Files::new();
        for path in paths {
            let Some((content, after)) = next_object(rest) else { refuse!("Git lacks `{path}` of `{name}`.") };
            files.insert(path.to_owned(), Blob::new(content));
            rest = after;
        }
        Self::of_files(root, &files)
    }

    /// `git difftool --dir-diff` hands over two folders with the changed files alone. The rest is the workspace's.
    pub fn completed(workspace: &Workspace, side: &Path, other_side: &Path) -> Result<Self> {
        let prefix = git(workspace.root(), &["rev-parse", "--show-prefix"], "")?;
        let prefix = String::from_utf8_lossy(&prefix);
        let prefix = prefix.trim_end_matches('\n');
        let mut files = Files::new();
        for unit in workspace.all_units() {
            for (path, blob) in workspace.files(&unit).into_iter().flatten() {
                files.insert(paths::join(&unit.folder(), path), blob.clone());
            }
        }
        for path in disk::walk(&other_side.join(prefix))? {
            files.remove(&path);
        }
        files.extend(disk::read_folder(&side.join(prefix))?);
        files.retain(|path, _| Unit::of(path).is_some());
        Self::of_files(workspace.root(), &files)
    }
}

/// Each is its size on a line, its bytes, and a line end.
fn next_object(output: &[u8]) -> Option<(&[u8], &[u8])> {
    let line_end = output.iter().position(|&byte| byte == b'\n')?;
    let size = std::str::from_utf8(&output[..line_end]).ok()?.parse().ok()?;
    let (content, rest) = output[line_end + 1..].split_at_checked(size)?;
    Some((content, rest.get(1..)?))
}

fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
    let run = || {
        // A pipe would fill up while nobody reads the output.
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        let mut command = Command::new("git");
        // Git sets these for a diff tool, and they would hide which folder of the repository this is.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        command.args(arguments).current_dir(folder).stdin(Stdio::from(file)).output()
    };
    let output = run().map_err(|error| Diagnostic::new(format!("Git cannot be run: {}.", disk::plain(&error))))?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        refuse!("Git says: {}", message.lines().next().unwrap_or_default().trim_start_matches("fatal: "));
    }
    Ok(output.stdout)
}

/// One version of a file. Git names one that is not there `/dev/null`, on every system.
pub fn read_version(path: &Path) -> Result<Option<Blob>> {
    if path == Path::new("/dev/null") || path == Path::new("nul") { Ok(None) } else { disk::read(path).map(Some) }
}

pub fn read_settings_file(path: &str, blob: &Blob) -> Result<Settings> {
    Ok(format::read::<SettingsFile>(path, blob)?.into_settings(paths::stem(path)))
}

/// Whether it is a stamp or an original, which say nothing to a reviewer.
pub fn is_record(path: &str) -> bool {
    let last_folder = paths::file_name(paths::folder(path));
    last_folder == originals::FOLDER || Stamped::of_stamp(&paths::join(last_folder, paths::file_name(path))).is_some()
}
