//! Runs of an NPC with no game: cues say what the game does and what is expected, and the run records the rest.

mod account;
mod answers;
mod asked;
mod cue;
mod expectations;
mod game_trace;
mod outcome;
mod record;
mod recording;
mod renaming;
mod run;
mod session;
mod snapshot;
mod state_changes;
#[cfg(test)]
mod tests;
mod timer_name;
mod trace_word;
mod transition_moves;

pub use account::{Account, Line, Mood, Verdict};
pub use asked::Asked;
pub use cue::{Cue, Given, Literal, Scenario};
pub use game_trace::{GameTrace, is_game_trace};
pub use outcome::Expected;
pub use record::{Answer, Cause, Happening, Moment, Step};
pub use renaming::{Names, PartRename, Renaming};
pub use run::{Failure, Run};
pub use session::{Breakpoint, Examiner, Session, Stride};
pub use snapshot::{Holder, Pending, Snapshot};
pub use state_changes::StateChanges;
pub use timer_name::TimerName;
pub use trace_word::{TRACE_VERSION, TraceWord};
pub use transition_moves::TransitionName;

use std::sync::Arc;

use crate::check::{Problem, ProblemCode, check};
use crate::engine::Machine;
use crate::module::Game;
use crate::project::{InstanceId, Program, Project, link_masked};
use crate::text::{Diagnostic, Result};

/// Fails, with the instance, where a chart as exported is not known. Other errors do not keep the charts from running.
pub fn machine_of(program: &Program, problems: &[Problem]) -> Result<Machine, (InstanceId, Diagnostic)> {
    let unsafe_rename = problems.iter().find(|problem| problem.code == ProblemCode::UnsafeRename);
    if let Some(problem) = unsafe_rename
        && let Some(instance) = problem.instance
    {
        return Err((instance, Diagnostic { message: problem.message.clone(), place: problem.place.clone() }));
    }
    Machine::new(program)
}

impl Scenario {
    pub fn run(&self, project: &Project, game: &Game) -> Result<Run> {
        if let Some(mask) = &self.mask {
            project.require_mask(mask)?;
        }
        let program = link_masked(project, game, self.mask.as_deref());
        let machine = machine_of(&program, &check(&program)).map_err(|(_, error)| error)?;
        Ok(Run::new(Arc::new(machine), self.steps.clone()))
    }
}
