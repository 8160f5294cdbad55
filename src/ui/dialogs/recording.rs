//! Saves what Sheaf has kept of the games.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use egui::Ui;

use super::{Dialog, Submission};
use crate::text::Result;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::View;
use crate::ui::widgets::hint;
use crate::ui::widgets::path_field::{PathField, PathKind};
use crate::workspace::recordings::RecordingFile;

const FILE_NAME: &str = "game.trace";

pub struct SaveRecording {
    coming: Receiver<Vec<u8>>,
    bytes: Option<Vec<u8>>,
    file: Option<PathField>,
}

impl SaveRecording {
    pub fn new(coming: Receiver<Vec<u8>>) -> Self {
        Self { coming, bytes: None, file: None }
    }

    fn path(&self, view: Option<View>) -> Option<PathBuf> {
        let path = view?.workspace.root().join(self.file.as_ref()?.path());
        if path.is_dir() { Some(path.join(FILE_NAME)) } else { Some(path) }
    }
}

impl Dialog for SaveRecording {
    fn title(&self) -> String {
        "Save the recording".to_owned()
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        let Some(view) = view else { return };
        if self.bytes.is_none() {
            self.bytes = self.coming.try_recv().ok();
            ui.ctx().request_repaint();
        }
        hint(
            ui,
            "It has every NPC in the list, as far back as Sheaf remembers. Drop it on the window to see it again.",
        );
        let file = self.file.get_or_insert_with(|| PathField::holding(&view.workspace.root().join(FILE_NAME)));
        if file.ui(ui, "Recording's file", PathKind::Folder, None).is_some() && self.bytes.is_some() {
            out.push(Intent::Submit);
        }
    }

    fn main_button(&self, view: Option<View>) -> Option<(String, bool)> {
        let label = if self.path(view)?.exists() { "Replace" } else { "Save" };
        Some((label.to_owned(), self.bytes.is_some()))
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        let (Some(path), Some(bytes)) = (self.path(view), &self.bytes) else { return Ok(Submission::Pending) };
        RecordingFile::create(&path)?.add(bytes)?;
        Ok(Submission::Done(format!("Saved {}.", path.display())))
    }
}
