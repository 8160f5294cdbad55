//! Saving an edit and reading outside changes, which in a large project take longer than a frame.
//!
//! A job does the work on a clone of the editor, which then takes the editor's place. Nothing else touches the editor
//! meanwhile: the application finishes the work before it carries out another intent.

use std::time::Duration;

use super::Workbench;
use crate::analysis::{Job, Wake};
use crate::editor::{Command, Editor, Outcome};
use crate::text::{Diagnostic, Result};

pub(super) enum DiskWork {
    Saving(Box<Command>, Job<(Editor, Result<Outcome>)>),
    /// With the word for it once it is done.
    Reversing(&'static str, Job<(Editor, Result<Option<String>>)>),
    Reading(Job<(Editor, Result<bool>)>),
}

type HistoryStep = fn(&mut Editor) -> Result<Option<String>>;

pub struct Unsaved {
    pub cause: Diagnostic,
    /// Absent where it was no new edit that failed.
    pub command: Option<Box<Command>>,
}

impl Workbench {
    pub fn is_using_the_disk(&self) -> bool {
        self.disk_work.is_some()
    }

    pub fn is_saving(&self) -> bool {
        matches!(self.disk_work, Some(DiskWork::Saving(..) | DiskWork::Reversing(..)))
    }

    pub(super) fn begin_reversing(&mut self, wake: impl Wake, step: HistoryStep, done: &'static str) {
        assert!(self.disk_work.is_none(), "earlier work is finished first");
        let mut editor = self.state.editor.clone();
        let job = Job::start(wake, move |_| {
            let label = step(&mut editor);
            Ok((editor, label))
        });
        self.disk_work = Some(DiskWork::Reversing(done, job));
    }

    pub fn begin_saving(&mut self, wake: impl Wake, command: Command) {
        assert!(self.disk_work.is_none(), "earlier work is finished first");
        let mut editor = self.state.editor.clone();
        let to_apply = command.clone();
        let job = Job::start(wake, move |_| {
            let outcome = editor.apply(&to_apply);
            Ok((editor, outcome))
        });
        self.disk_work = Some(DiskWork::Saving(Box::new(command), job));
    }

    /// Does nothing while other work goes on. The watcher keeps its news until then.
    pub fn begin_reading_outside_changes(&mut self, wake: impl Wake) {
        let (None, Ok(watcher)) = (&self.disk_work, &self.watcher) else { return };
        let Some(touched) = watcher.take() else { return };
        // A folder that has come back is watched before it is read.
        watcher.follow_links(self.state.editor.workspace());
        let mut editor = self.state.editor.clone();
        let units = if touched.is_everything { editor.workspace().all_units() } else { Vec::from_iter(touched.units) };
        let job = Job::start(wake, move |_| {
            let has_changed = editor.refresh(&units);
            Ok((editor, has_changed))
        });
        self.disk_work = Some(DiskWork::Reading(job));
    }

    /// Takes in the work if it ends within this time.
    pub fn finish_disk_work(&mut self, patience: Duration) -> Result<(), Unsaved> {
        match self.disk_work.take() {
            None => Ok(()),
            Some(DiskWork::Saving(command, job)) => {
                let Some(result) = job.wait_for(patience) else {
                    self.disk_work = Some(DiskWork::Saving(command, job));
                    return Ok(());
                };
                let outcome = self.take_editor(result);
                self.show_outcome(&command, outcome).map_err(|cause| Unsaved { cause, command: Some(command) })
            }
            Some(DiskWork::Reversing(done, job)) => {
                let Some(result) = job.wait_for(patience) else {
                    self.disk_work = Some(DiskWork::Reversing(done, job));
                    return Ok(());
                };
                let projects_before = self.project_names();
                let label = self.take_editor(result);
                self.show_reversal(&projects_before, label, done).map_err(|cause| Unsaved { cause, command: None })
            }
            Some(DiskWork::Reading(job)) => {
                let Some(result) = job.wait_for(patience) else {
                    self.disk_work = Some(DiskWork::Reading(job));
                    return Ok(());
                };
                let has_changed = self.take_editor(result);
                self.settle();
                if has_changed.map_err(|cause| Unsaved { cause, command: None })? {
                    self.status = "Brought up to date with changes on disk.".to_owned();
                }
                Ok(())
            }
        }
    }

    fn take_editor<T>(&mut self, result: Result<(Editor, Result<T>)>) -> Result<T> {
        let (editor, outcome) = result?;
        self.state.editor = editor;
        if let Ok(watcher) = &self.watcher {
            watcher.follow_links(self.state.editor.workspace());
        }
        outcome
    }

    /// For a window that is ending, and will show nothing more. Returns why an edit on its way was not saved.
    pub fn wait_for_saving(&mut self) -> Result<()> {
        match self.disk_work.take() {
            Some(DiskWork::Saving(_, job)) => self.wait_for_editor(&job),
            Some(DiskWork::Reversing(_, job)) => self.wait_for_editor(&job),
            Some(DiskWork::Reading(_)) | None => Ok(()),
        }
    }

    fn wait_for_editor<T: Send + 'static>(&mut self, job: &Job<(Editor, Result<T>)>) -> Result<()> {
        if let Some(result) = job.wait_for(Duration::MAX) {
            self.take_editor(result)?;
        }
        Ok(())
    }
}
