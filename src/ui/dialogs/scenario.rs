//! Saves a run as a scenario.

use egui::Ui;

use super::{Dialog, Submission};
use crate::editor::Command;
use crate::simulate::{Expected, Run, Scenario};
use crate::text::{Result, count, names};
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::view::View;
use crate::ui::widgets::fields::{focus_all, is_entered, line};
use crate::ui::widgets::{self, hint, section};
use crate::workspace::DocumentKind;

pub struct SaveScenario {
    project: String,
    name: String,
    description: String,
    run: Run,
    expected: Expected,
    wants_focus: bool,
}

impl SaveScenario {
    pub fn new(project: &str, name: String, description: String, run: Run) -> Self {
        let expected = Expected { states: true, broadcasts: true, calls: false };
        Self { project: project.to_owned(), name, description, run, expected, wants_focus: true }
    }

    fn replaces(&self, view: Option<View>) -> bool {
        let Some(view) = view else { return false };
        DocumentKind::Scenario.names(view.workspace, &self.project).contains(&names::tidy(&self.name))
    }
}

impl Dialog for SaveScenario {
    fn title(&self) -> String {
        "Save the run as a scenario".to_owned()
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        section(ui, "Name");
        let field = ui.add(line(&mut self.name, "flees from a wolf")).accessible_name("Name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            focus_all(&field, &self.name);
        }
        if is_entered(&field) && !self.name.trim().is_empty() && !self.replaces(view) {
            out.push(Intent::Submit);
        }
        section(ui, "Description");
        ui.add(line(&mut self.description, "What it shows")).accessible_name("Description");
        section(ui, "After each event and wait, expect");
        ui.checkbox(&mut self.expected.states, "The listeners' states, and the variables that changed");
        ui.checkbox(&mut self.expected.broadcasts, "The same broadcasts, in the same order");
        ui.checkbox(&mut self.expected.calls, "The calls that were made");
        let steps = count(self.run.steps.len(), "step");
        hint(ui, &format!("The run has {steps}. Steps from an opened scenario keep the expectations that they have."));
        if let Some(failure) = self.run.failures.first() {
            let warning = format!("The scenario will fail as the run does. {}", failure.message);
            widgets::note(ui, &warning, palette(ui).warning.0);
        }
    }

    fn main_button(&self, view: Option<View>) -> Option<(String, bool)> {
        let label = if self.replaces(view) { "Replace" } else { "Save" };
        Some((label.to_owned(), !self.name.trim().is_empty()))
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        let scenario = Scenario {
            description: self.description.trim().to_owned(),
            mask: self.run.machine.mask.clone(),
            steps: self.run.with_expectations(self.expected),
            ..Scenario::default()
        };
        Ok(Submission::Edit(Command::SaveScenario {
            project: self.project.clone(),
            name: self.name.clone(),
            scenario,
            replaces: self.replaces(view),
        }))
    }
}
