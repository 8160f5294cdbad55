//! Replays a game's long trace one call at a time, and prints each step as it goes, so that memory stays flat.

use std::sync::Arc;

use super::output::{Status, show};
use super::run_report::{failure_json, show_settled, step_json, step_text, tell_failures};
use crate::analysis::Checked;
use crate::engine::Machine;
use crate::simulate::{Cue, Run};
use crate::text::{Place, Result};
use crate::verify::Watchman;
use crate::workspace::scenarios::LongTrace;

/// A trace with more is long.
pub const MOST_CUES_AT_ONCE: usize = 1000;

pub struct Replay<'a> {
    checked: &'a Checked,
    machine: Arc<Machine>,
    watchman: &'a mut Watchman,
    as_json: bool,
    is_explained: bool,
    run: Option<Run>,
    /// Each as JSON.
    failures: Vec<String>,
    status: Status,
}

impl<'a> Replay<'a> {
    pub fn new(
        checked: &'a Checked,
        machine: Arc<Machine>,
        watchman: &'a mut Watchman,
        as_json: bool,
        is_explained: bool,
    ) -> Self {
        Self {
            checked,
            machine,
            watchman,
            as_json,
            is_explained,
            run: None,
            failures: Vec::new(),
            status: Status::Fine,
        }
    }

    /// `later_cues` come from the flags.
    pub fn of(mut self, trace: &LongTrace, later_cues: Vec<Cue>) -> Result<Status> {
        if self.as_json {
            show("{\"steps\": [");
        }
        trace.replay(|cues, places| self.play(cues, &places))?;
        self.play(later_cues, &[]);
        if self.as_json {
            show(&format!("], \"failures\": [{}]}}", self.failures.join(",")));
        } else if let Some(run) = &self.run {
            show_settled(run);
        }
        Ok(self.status)
    }

    fn play(&mut self, cues: Vec<Cue>, places: &[Place]) {
        let first_new_step = usize::from(self.run.is_some());
        let run = match &mut self.run {
            Some(run) => {
                run.forget_past();
                for cue in cues {
                    run.push(cue);
                }
                run
            }
            None => self.run.insert(Run::new(self.machine.clone(), cues)),
        };
        self.watchman.follow(run, first_new_step);
        for (index, step) in run.steps.iter().enumerate().skip(first_new_step) {
            if self.as_json {
                show(&format!("{}{}", if index == 0 { "" } else { "," }, step_json(run, step)));
            } else {
                show(&step_text(self.checked, run, step, self.is_explained));
            }
        }
        if self.as_json {
            self.failures.extend(run.failures.iter().map(|failure| failure_json(run, failure).to_string()));
        }
        self.status = self.status.max(tell_failures(run, places));
    }
}
