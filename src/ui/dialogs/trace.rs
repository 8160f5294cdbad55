//! Opens the trace that a compiled NPC wrote in a game.

use std::path::PathBuf;

use egui::{Context, Ui};

use super::{Dialog, Submission};
use crate::analysis::Job;
use crate::simulate::Scenario;
use crate::text::{Result, refuse};
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::View;
use crate::ui::waker;
use crate::ui::widgets::hint;
use crate::ui::widgets::path_field::{PathField, PathKind};
use crate::verify::Watchman;
use crate::workspace::scenarios::ScenarioFile;
use crate::workspace::{recordings, specs};

#[derive(Default)]
pub struct OpenTrace {
    file: PathField,
    stage: Stage,
}

/// The run, and words that report it.
type Read = (Scenario, String);

#[derive(Default)]
enum Stage {
    #[default]
    Choosing,
    Chosen,
    Reading(Job<Read>),
    Done(Result<Read>),
}

impl OpenTrace {
    fn start_reading(&self, context: &Context, view: Option<View>) -> Result<Job<Read>> {
        let Some(View { workspace, project: Some(checked), .. }) = view else {
            refuse!("Open the trace's project first.");
        };
        let path = workspace.root().join(self.file.path());
        let project = checked.project.clone();
        let game = checked.program.game.clone();
        let mut specs = specs::readable(workspace, &checked.name);
        specs.retain(|(_, spec)| spec.claim.is_assumption());
        Ok(Job::start(waker(context), move |_| {
            let file = ScenarioFile::read(&path)?;
            let mask = file.scenario.mask.as_deref();
            if let Some(mask) = mask {
                project.require_mask(mask)?;
            }
            let mut remarks = Vec::from_iter(file.warning(&project, &game, mask));
            if !specs.is_empty() {
                let run = file.scenario.run(&project, &game)?;
                let mut watchman = Watchman::new(&specs, &run.machine);
                watchman.follow(&run, 0);
                remarks.extend(watchman.breaches());
            }
            let report = if remarks.is_empty() { "Opened the trace.".to_owned() } else { remarks.join(" ") };
            Ok((file.scenario, report))
        }))
    }

    fn advance(&mut self, context: &Context, view: Option<View>, out: &mut Outbox) {
        if matches!(self.stage, Stage::Chosen) {
            self.stage = match self.start_reading(context, view) {
                Ok(job) => Stage::Reading(job),
                Err(error) => Stage::Done(Err(error)),
            };
        }
        if let Stage::Reading(job) = &self.stage
            && let Some(result) = job.take_result()
        {
            self.stage = Stage::Done(result);
        }
        if matches!(self.stage, Stage::Done(_)) {
            out.push(Intent::Submit);
        }
    }
}

impl Dialog for OpenTrace {
    fn title(&self) -> String {
        "Replay a trace from the game".to_owned()
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        self.advance(ui.ctx(), view, out);
        hint(
            ui,
            "Open a recording, a game's bug report, or what an NPC wrote after its `SetTrace`. \
             The debugger repeats the run with the game's own answers, and says where the charts now do otherwise.",
        );
        let Some(paths) = self.file.ui(ui, "Trace file", PathKind::Files, None) else { return };
        if self.take_paths(ui.ctx(), &paths) {
            out.push(Intent::Submit);
        }
    }

    fn has_paths_to_look_at(&self) -> bool {
        true
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        Some(("Replay".to_owned(), !self.file.is_blank()))
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        if let Some(recording) = view.and_then(|view| recordings::open(&view.workspace.root().join(self.file.path()))) {
            return Ok(Submission::Recording(Box::new(recording)));
        }
        let Stage::Done(result) = std::mem::take(&mut self.stage) else {
            self.stage = Stage::Chosen;
            return Ok(Submission::Pending);
        };
        let (scenario, report) = result?;
        Ok(Submission::Replay(scenario, report))
    }

    fn is_busy(&self) -> bool {
        !matches!(self.stage, Stage::Choosing)
    }

    fn take_paths(&mut self, _: &Context, paths: &[PathBuf]) -> bool {
        let Some(path) = paths.first() else { return false };
        self.file = PathField::holding(path);
        true
    }
}
