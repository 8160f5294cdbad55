//! What the verifier offers on request.

use super::checked::Checked;
use crate::simulate::Scenario;
use crate::text::Result;
use crate::verify::{Budget, Coverage, Finding, Spec, Suggestion, Verifiers};
use crate::workspace::{Workspace, scenarios, specs};

/// A project's saved documents that can be read.
#[derive(Clone, Default, PartialEq)]
pub struct Saved {
    pub specs: Vec<(String, Spec)>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone)]
pub struct Insights {
    pub suggestions: Vec<Suggestion>,
    pub races: Vec<Finding>,
    pub coverage: Coverage,
}

impl Saved {
    pub fn of(workspace: &Workspace, project: &str) -> Self {
        let files = scenarios::of_project(workspace, project).into_iter();
        Self {
            specs: specs::readable(workspace, project),
            scenarios: files.filter_map(|(_, file)| Some(file.ok()?.scenario)).collect(),
        }
    }
}

impl Insights {
    /// Under the mask that the project was checked with.
    pub fn find(checked: &Checked, verifiers: &mut Verifiers, saved: &Saved, budget: &Budget) -> Result<Self> {
        let verifier = verifiers.under(&checked.mask, budget)?;
        Ok(Self {
            coverage: verifier.coverage(&saved.scenarios, budget),
            races: verifiers.races(&checked.mask, budget)?,
            suggestions: verifier.suggestions(&saved.specs, budget),
        })
    }
}
