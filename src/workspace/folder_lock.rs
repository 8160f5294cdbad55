//! Keeps two exports out of one folder, with a lock file beside it that is there only while it is held.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::durable;

pub struct FolderLock {
    path: PathBuf,
    /// Absent where no lock can be made, which must not prevent an export.
    file: Option<File>,
}

fn lock_path(folder: &Path) -> PathBuf {
    durable::hidden_beside(folder, "lock")
}

impl FolderLock {
    /// `None` if another process has it.
    pub fn try_take(folder: &Path) -> Option<Self> {
        let path = lock_path(folder);
        loop {
            let Ok(file) = durable::open_lock_file(&path) else { return Some(Self { path, file: None }) };
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return None,
                // Its last holder has just removed it.
                Ok(()) if !is_at(&file, &path) => {}
                _ => return Some(Self { path, file: Some(file) }),
            }
        }
    }

    pub fn wait_until_free(folder: &Path) {
        if let Ok(file) = File::open(lock_path(folder)) {
            let _ = file.lock_shared();
        }
    }

    pub fn release(self) -> io::Result<()> {
        durable::remove(&self.path)
    }
}

impl Drop for FolderLock {
    /// Closing the file is not enough while a program that another thread is starting has a copy of it.
    fn drop(&mut self) {
        if let Some(file) = &self.file {
            let _ = file.unlock();
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |metadata: io::Result<std::fs::Metadata>| metadata.map(|metadata| metadata.ino()).ok();
    inode(file.metadata()) == inode(path.metadata())
}

#[cfg(not(unix))]
fn is_at(_: &File, path: &Path) -> bool {
    path.exists()
}
