//! Recordings of games, which may be far larger than any file of a workspace.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::disk;
use crate::record::{Frame, NpcRecord, Page, Splitter, is_recording};
use crate::text::{Diagnostic, Result, names, refuse};

const MAX_RECORDING_BYTES: u64 = 2 << 30;

/// One that is being written.
pub struct RecordingFile {
    file: File,
    path: PathBuf,
    pub length: u64,
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("`{}` {}.", path.display(), disk::cause(error)))
}

/// `None` for any other file, and for one that cannot be read.
pub fn open(path: &Path) -> Option<impl Read + Send + use<>> {
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut first_bytes = vec![0; 6];
    file.read_exact(&mut first_bytes).ok()?;
    if is_recording(&first_bytes) { Some(io::Cursor::new(first_bytes).chain(file)) } else { None }
}

/// The NPC of that name or number, or else the first of the project's. With it comes the name of each of the others.
/// A recording that has been cut off is read as far as it goes.
pub fn read_npc(path: &Path, project: &str, wanted: Option<&str>) -> Result<(NpcRecord, Vec<String>)> {
    let mut casts = BTreeMap::new();
    let mut named = BTreeMap::new();
    each_frame(path, |frame| {
        if let Frame::Npc { id, name, cast, .. } = frame {
            named.insert(id, cast.name_for(&name, id));
            casts.entry(id).or_insert(cast);
        }
    })?;
    let mut ids = casts.keys().copied();
    let id = match wanted {
        Some(name) => ids.clone().find(|id| named[id] == name).or(ids.find(|id| id.to_string() == name)),
        None => ids.clone().find(|id| casts[id].legend.project == project).or(ids.next()),
    };
    let Some(id) = id else {
        let Some(name) = wanted else { refuse!("`{}` has no NPC in it.", path.display()) };
        return Err(names::unknown("The recording", "NPC", name, named.values().map(String::as_str)));
    };
    let name = named.remove(&id).unwrap_or_default();
    let mut record = NpcRecord { name, cast: casts[&id].clone(), pages: Vec::new() };
    let mut cast = record.cast.clone();
    each_frame(path, |frame| match frame {
        Frame::Npc { id: other, cast: new, .. } if other == id => cast = new,
        Frame::Page { id: other, is_after_gap, bytes } if other == id => {
            record.pages.push(Page { cast: cast.clone(), is_after_gap, bytes });
        }
        Frame::MoreOfPage { id: other, bytes } if other == id => {
            if let Some(last) = record.pages.last_mut() {
                last.bytes.extend(bytes);
            }
        }
        _ => {}
    })?;
    Ok((record, named.into_values().collect()))
}

fn each_frame(path: &Path, mut take: impl FnMut(Frame)) -> Result<()> {
    let mut file = File::open(path).map_err(|error| unreadable(path, &error))?;
    let mut splitter = Splitter::default();
    let mut piece = vec![0; 1 << 16];
    loop {
        let count = file.read(&mut piece).map_err(|error| unreadable(path, &error))?;
        if count == 0 {
            return Ok(());
        }
        splitter.add(&piece[..count]);
        while let Some(frame) = splitter.next_frame().map_err(|error| damaged(path, &error))? {
            take(frame);
        }
    }
}

pub fn damaged(path: &Path, cause: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!("The recording `{}` cannot be read. {}", path.display(), cause.message))
}

impl RecordingFile {
    /// It replaces an earlier recording, and no other file.
    pub fn create(path: &Path) -> Result<Self> {
        let has_content = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
        if has_content && open(path).is_none() {
            refuse!("`{}` is there already, and is no recording. Choose another name.", path.display());
        }
        let file = File::create(path).map_err(|error| unwritable(path, &error))?;
        Ok(Self { file, path: path.to_owned(), length: 0 })
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.length += bytes.len() as u64;
        if self.length > MAX_RECORDING_BYTES {
            refuse!("`{}` has come to 2 GB, which is the limit for a recording.", self.path.display());
        }
        self.file.write_all(bytes).map_err(|error| unwritable(&self.path, &error))
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("`{}` cannot be written: {}.", path.display(), disk::plain(error)))
}
