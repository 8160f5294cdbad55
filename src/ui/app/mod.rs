//! The window's state, and what it does in each frame.

mod rescue;
mod responses;
mod turns;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use egui::{Context, Ui, ViewportCommand};
use serde::{Deserialize, Serialize};

use super::action::Action;
use super::dialogs::{self, Dialog};
use super::outbox::{Intent, Outbox};
use super::panels::top_bar::is_enabled;
use super::panels::{self, welcome};
use super::view::View;
use super::waker;
use super::workbench::{Opened, Workbench};
use crate::analysis::{Job, crash};
use crate::check::Severity;
use crate::text::{Diagnostic, Result};
use crate::workspace::{Notice, Workspace};

/// What is remembered between runs.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    was_open: bool,
    tabs: Vec<String>,
    current_tab: Option<String>,
}

impl Memory {
    fn workspace_left_open(&self) -> Option<PathBuf> {
        let root = self.recent.first()?;
        if self.was_open && Workspace::exists_at(root) { Some(root.clone()) } else { None }
    }
}

pub struct App {
    memory: Memory,
    /// Where new workspaces and the examples go.
    home: PathBuf,
    bench: Option<Workbench>,
    opening: Option<Job<Opened>>,
    dialog: Option<OpenDialog>,
    /// The project that the dialog was opened over. It must not work on another that takes its place.
    dialogs_project: Option<String>,
    out: Outbox,
    failure: Option<Diagnostic>,
    /// What was typed for the edit that failed.
    unsaved: Option<String>,
    turns: turns::Turns,
    /// What is to be said of how an earlier Sheaf ended: where a panic's report is, or what was put right.
    aftermath: Vec<String>,
    /// What jobs have heard from the workspace.
    notices: Arc<Mutex<Vec<Notice>>>,
    /// Who has the lock that a job waits for.
    waiting: Option<Diagnostic>,
    is_rescued: bool,
}

struct OpenDialog {
    content: Box<dyn Dialog>,
    error: Option<Diagnostic>,
}

/// With no project, unless the current one is that named.
fn view_of<'a>(bench: Option<&'a Workbench>, project: Option<&str>) -> Option<View<'a>> {
    let mut view = bench?.view();
    if view.project.is_some_and(|checked| Some(checked.name.as_str()) != project) {
        view.project = None;
    }
    Some(view)
}

/// The error for a dialog whose project is gone.
fn missing_project(view: Option<View>, project: Option<&str>) -> Option<Diagnostic> {
    let name = project?;
    if view?.workspace.project_names().any(|other| other == name) {
        return None;
    }
    Some(Diagnostic::new(format!("The project {name} was renamed or removed outside this window.")))
}

impl App {
    pub fn new(context: &Context, memory: Memory, home: PathBuf, workspace: Option<PathBuf>) -> Self {
        let last = memory.workspace_left_open();
        let mut app = Self {
            memory,
            home,
            bench: None,
            opening: None,
            dialog: None,
            dialogs_project: None,
            out: Outbox::default(),
            failure: None,
            unsaved: None,
            turns: turns::Turns::default(),
            aftermath: Vec::from_iter(crash::take_notice().map(|notice| notice.message)),
            notices: Arc::default(),
            waiting: None,
            is_rescued: false,
        };
        if let Some(root) = workspace.or(last) {
            app.open(context, root);
        }
        app
    }

    pub fn memory(&mut self) -> &Memory {
        self.memory.was_open = self.bench.is_some();
        self.memory.tabs = self.bench.as_ref().map(|bench| bench.tabs.clone()).unwrap_or_default();
        self.memory.current_tab = self.bench.as_ref().and_then(|bench| bench.current_tab.clone());
        &self.memory
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.opening.is_some()
            || !self.turns.is_empty()
            || self.bench.as_ref().is_some_and(Workbench::is_busy)
            || self.dialog.as_ref().is_some_and(|dialog| dialog.content.is_busy())
    }

    #[cfg(test)]
    pub fn live_picture(&self) -> Option<&crate::live::Picture> {
        Some(&self.bench.as_ref()?.live.picture)
    }

    #[cfg(test)]
    pub fn seconds_played(&self) -> Option<f64> {
        self.bench.as_ref()?.playing.seconds()
    }

    #[cfg(test)]
    pub fn service(&mut self) -> &mut crate::analysis::Service {
        self.bench.as_mut().expect("a workspace is open").service()
    }

    /// As a click in the next frame would.
    #[cfg(test)]
    pub fn ask_for(&mut self, command: crate::editor::Command) {
        self.out.edit(command);
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.take_input(&context);
        panels::top_bar::show(ui, self.bench.as_ref(), &mut self.out);
        match &mut self.bench {
            Some(bench) if self.opening.is_none() => bench.show(ui, &mut self.out),
            _ => welcome::show(ui, &self.memory.recent, self.opening.as_ref().map(Job::fraction), &mut self.out),
        }
        self.show_dialog(&context);
        self.show_notice(&context);
        panels::drop_overlay(&context);
        self.carry_out_intents(&context);
    }

    /// Keeps the window open over a dialog's unfinished work. A minimised window draws no frame, so this needs none.
    pub fn guard_closing(&mut self, context: &Context) {
        if context.input(|input| input.viewport().close_requested())
            && let Some(dialog) = &mut self.dialog
            && dialog.content.holds_work()
        {
            dialog.error = Some(Diagnostic::new("Finish or cancel this before closing Sheaf."));
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn show_dialog(&mut self, context: &Context) {
        let Some(dialog) = &mut self.dialog else { return };
        let project = self.dialogs_project.as_deref();
        let view = view_of(self.bench.as_ref(), project);
        let missing = missing_project(view, project);
        let error = missing.as_ref().or(dialog.error.as_ref());
        dialogs::show(context, dialog.content.as_mut(), error, view, &mut self.out);
    }

    fn show_notice(&mut self, context: &Context) {
        if let Some(failure) = &self.failure {
            panels::notice(context, Severity::Error, failure, self.unsaved.as_deref(), &mut self.out);
        } else if let Some(waiting) = &self.waiting {
            panels::notice(context, Severity::Warning, waiting, None, &mut self.out);
        } else if !self.aftermath.is_empty() {
            let aftermath = Diagnostic::new(self.aftermath.join("\n"));
            panels::notice(context, Severity::Warning, &aftermath, None, &mut self.out);
        } else if self.dialog.is_none()
            && let Some(bench) = &self.bench
            && !bench.warnings.is_empty()
        {
            let warnings = Diagnostic::new(bench.warnings.join("\n"));
            panels::notice(context, Severity::Warning, &warnings, None, &mut self.out);
        }
    }

    fn take_input(&mut self, context: &Context) {
        if let Some(opened) = self.opening.as_ref().and_then(Job::take_result) {
            self.opening = None;
            self.failure = match opened {
                Ok(opened) => self.adopt(context, Workbench::new(opened)).err(),
                Err(error) => Some(error),
            };
        }
        self.take_finished_work();
        self.take_notices();
        if let Some(bench) = &mut self.bench {
            bench.begin_reading_outside_changes(waker(context));
        }
        self.return_to_dialogs_project();
        if let Some(bench) = &mut self.bench {
            bench.advance(&waker(context));
        }
        if context.input(|input| input.viewport().close_requested()) {
            self.out.push(Intent::Do(Action::Save));
        }
        let dropped: Vec<_> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.out.push(Intent::Import(dropped));
        }
        if self.dialog.is_none()
            && let Some(action) = Action::pressed(context, |action| is_enabled(action, self.bench.as_ref()))
        {
            self.out.push(Intent::Do(action));
        }
    }

    fn open(&mut self, context: &Context, root: PathBuf) {
        let wake = waker(context);
        let notices = self.notices.clone();
        let context_to_wake = context.clone();
        let listener = Arc::new(move |notice| {
            notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice);
            context_to_wake.request_repaint();
        });
        let open = move |progress: &_| Workbench::open(&root, wake, listener, progress);
        self.opening = Some(Job::start(waker(context), open));
    }

    fn take_notices(&mut self) {
        let notices = std::mem::take(&mut *self.notices.lock().unwrap_or_else(PoisonError::into_inner));
        for notice in notices {
            match notice {
                Notice::Waiting(words) => self.waiting = Some(Diagnostic::new(words)),
                Notice::Recovered(words) => self.aftermath.push(words),
            }
        }
        if self.opening.is_none() && !self.is_using_the_disk() {
            self.waiting = None;
        }
    }

    fn open_dialog(&mut self, content: Box<dyn Dialog>) {
        self.dialogs_project = self.bench.as_ref().and_then(|bench| bench.current_tab.clone());
        self.dialog = Some(OpenDialog { content, error: None });
    }

    /// A checkout may take the project away for a moment, which closes its tab.
    fn return_to_dialogs_project(&mut self) {
        if self.dialog.is_some()
            && let Some(bench) = &mut self.bench
            && let Some(name) = &self.dialogs_project
            && !bench.tabs.contains(name)
            && bench.view().workspace.project(name).is_ok()
        {
            bench.navigate(Intent::ShowProject(name.clone()));
        }
    }

    fn adopt(&mut self, context: &Context, mut bench: Workbench) -> Result<()> {
        const MAX_RECENT: usize = 8;
        let root = bench.view().workspace.root().to_owned();
        if self.memory.recent.first() == Some(&root) {
            bench.open_tabs(&self.memory.tabs, self.memory.current_tab.clone());
        } else {
            bench.open_tabs(&[], None);
        }
        context.send_viewport_cmd(ViewportCommand::Title(format!("{} – Sheaf", panels::folder_name(&root))));
        self.memory.recent.retain(|other| *other != root);
        self.memory.recent.insert(0, root);
        self.memory.recent.truncate(MAX_RECENT);
        self.bench.insert(bench).watching()
    }
}
