//! Runs a project's scenarios, and says how each ends.

use super::checked::Checked;
use crate::simulate::{Cue, Run, Scenario};
use crate::text::{Diagnostic, Result};
use crate::verify::{Spec, check_demands};
use crate::workspace::scenarios::ScenarioFile;

pub enum Ending {
    Passed,
    ExpectsNothing,
    /// The run has at least one failure.
    Failed(Box<Run>),
    /// Its mask is gone, or a chart cannot be run under it.
    CannotRun(Diagnostic),
}

/// Under the scenario's own mask, whichever the project was checked under.
pub fn test_scenario(checked: &Checked, scenario: &Scenario, specs: &[(String, Spec)]) -> Ending {
    let mut run = scenario.run(&checked.project, &checked.program.game);
    if let Ok(run) = &mut run {
        check_demands(run, specs);
    }
    match run {
        Err(error) => Ending::CannotRun(error),
        Ok(run) if !run.failures.is_empty() => Ending::Failed(Box::new(run)),
        Ok(run) if run.cues.iter().any(Cue::is_expectation) => Ending::Passed,
        Ok(_) => Ending::ExpectsNothing,
    }
}

/// What is kept of a test. The run is not, since it may be large.
pub struct Tested {
    pub name: String,
    pub scenario: Result<Scenario>,
    /// Absent if it passes.
    pub trouble: Option<Trouble>,
}

pub enum Trouble {
    Fails(String),
    /// Also for a file that cannot be read.
    CannotRun(String),
}

impl Trouble {
    /// It follows the scenario's name in a sentence.
    pub fn verdict(&self) -> &'static str {
        match self {
            Self::Fails(_) => "fails",
            Self::CannotRun(_) => "cannot be run",
        }
    }

    pub fn reason(&self) -> &String {
        match self {
            Self::Fails(reason) | Self::CannotRun(reason) => reason,
        }
    }
}

impl Tested {
    pub(super) fn new(checked: &Checked, name: String, file: Result<ScenarioFile>, specs: &[(String, Spec)]) -> Self {
        let scenario = file.map(|file| file.scenario);
        let ending = match &scenario {
            Ok(scenario) => test_scenario(checked, scenario, specs),
            Err(error) => Ending::CannotRun(error.clone()),
        };
        let trouble = match ending {
            Ending::Passed | Ending::ExpectsNothing => None,
            Ending::Failed(run) => Some(Trouble::Fails(run.failures[0].message.clone())),
            Ending::CannotRun(error) => Some(Trouble::CannotRun(error.message)),
        };
        Self { name, scenario, trouble }
    }
}
