//! The one place where intents are carried out.

use std::path::PathBuf;

use egui::{Context, Theme, ViewportCommand};

use super::{App, view_of};
use crate::editor::Command;
use crate::text::{Result, refuse};
use crate::ui::action::Action;
use crate::ui::dialogs::{self, Submission};
use crate::ui::outbox::Intent;
use crate::ui::panels::top_bar::is_enabled;
use crate::ui::waker;
use crate::workspace::{self, Workspace};

impl App {
    /// An edit is only begun here. It is saved while the window goes on.
    pub(super) fn carry_out(&mut self, context: &Context, intent: Intent) -> Result<()> {
        match intent {
            Intent::Do(action) => self.perform(context, action)?,
            Intent::Edit(command) => self.begin_saving(context, command),
            Intent::Submit => self.submit(context)?,
            Intent::Open(dialog) => self.open_dialog(dialog),
            Intent::CloseDialog => self.dialog = None,
            Intent::Dismiss => {
                self.aftermath.clear();
                if let Some(bench) = &mut self.bench {
                    bench.warnings.clear();
                }
            }
            Intent::ChooseInDialog(choice) => {
                if let Some(dialog) = &mut self.dialog {
                    dialog.error = None;
                    dialog.content.choose(choice)?;
                }
            }
            Intent::Import(paths) => self.import(context, paths)?,
            Intent::OpenWorkspace(root) => self.open(context, root),
            Intent::OpenExample => {
                let root = self.home.join("Examples");
                if !Workspace::exists_at(&root) {
                    workspace::create(&root, true)?;
                }
                self.open(context, root);
            }
            Intent::Fail(error) => return Err(error),
            navigation => {
                if let Some(bench) = &mut self.bench {
                    bench.navigate(navigation);
                }
            }
        }
        Ok(())
    }

    fn begin_saving(&mut self, context: &Context, command: Command) {
        if let Some(bench) = &mut self.bench {
            bench.begin_saving(waker(context), command);
        }
    }

    fn submit(&mut self, context: &Context) -> Result<()> {
        let Some(dialog) = &mut self.dialog else { return Ok(()) };
        let view = view_of(self.bench.as_ref(), self.dialogs_project.as_deref());
        match dialog.content.submit(view)? {
            Submission::Pending => return Ok(()),
            Submission::Edit(command) => {
                self.begin_saving(context, command);
                self.turns.closes_dialog = true;
                return Ok(());
            }
            Submission::OpenWorkspace(root) => self.open(context, root),
            Submission::Replay(scenario, report) => {
                if let Some(bench) = &mut self.bench {
                    bench.navigate(Intent::Replay(scenario));
                    bench.status = report;
                }
            }
            Submission::Recording(recording) => {
                if let Some(bench) = &mut self.bench {
                    bench.open_recording(waker(context), recording);
                }
            }
            Submission::Done(report) => {
                if let Some(bench) = &mut self.bench {
                    bench.status = report;
                }
            }
        }
        self.dialog = None;
        Ok(())
    }

    fn import(&mut self, context: &Context, paths: Vec<PathBuf>) -> Result<()> {
        let Some(bench) = &self.bench else {
            let Some(root) = paths.into_iter().find(|path| Workspace::exists_at(path)) else {
                refuse!("Open or create a workspace first, then drop the files again.");
            };
            self.open(context, root);
            return Ok(());
        };
        if let Some(dialog) = &mut self.dialog {
            dialog.error = None;
            if dialog.content.take_paths(context, &paths) {
                return Ok(());
            }
            if dialog.content.holds_work() {
                refuse!("Finish or cancel this before importing something else.");
            }
        }
        self.open_dialog(dialogs::importer(context, bench.view(), paths));
        Ok(())
    }

    fn perform(&mut self, context: &Context, action: Action) -> Result<()> {
        match action {
            Action::NewWorkspace => self.open_dialog(Box::new(dialogs::WorkspacePrompt::to_create(&self.home))),
            Action::OpenWorkspace => self.open_dialog(Box::new(dialogs::WorkspacePrompt::to_open())),
            Action::Palette => {
                let palette = dialogs::Palette::new(|action| is_enabled(action, self.bench.as_ref()));
                self.open_dialog(Box::new(palette));
            }
            Action::CloseWorkspace => {
                self.bench = None;
                self.opening = None;
                self.failure = None;
                context.send_viewport_cmd(ViewportCommand::Title("Sheaf".into()));
            }
            Action::Quit => context.send_viewport_cmd(ViewportCommand::Close),
            Action::SwitchTheme => {
                context.set_theme(if context.theme() == Theme::Dark { Theme::Light } else { Theme::Dark });
            }
            _ => {
                if let Some(bench) = &mut self.bench
                    && let Some(intent) = bench.perform(waker(context), action)
                {
                    self.carry_out(context, intent)?;
                }
            }
        }
        Ok(())
    }
}
