//! `test`: every saved scenario and spec, and where each that fails goes wrong.

use clap::Args;
use serde_json::{Value, json};

use super::args;
use super::output::{Status, show, show_json, tell, tell_error};
use super::problems::checked;
use super::run_report::{located, step_text};
use super::verify::{Bench, Limits};
use super::verify_report::spec_summary;
use crate::analysis::{Checked, Ending, Scope, test_scenario};
use crate::text::{Result, count};
use crate::verify::Spec;
use crate::workspace::scenarios::{self, ScenarioFile};
use crate::workspace::specs;
use crate::workspace::{DocumentKind, Workspace};

#[derive(Args)]
pub struct Test {
    /// [default: every project]
    #[arg(value_parser = args::name)]
    pub project: Option<String>,
    /// Run the scenarios alone
    #[arg(long)]
    no_specs: bool,
    #[command(flatten)]
    limits: Limits,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Tester<'a> {
    workspace: &'a Workspace,
    test: &'a Test,
    passed: usize,
    failed: usize,
    spec_statuses: Vec<Status>,
    scenario_entries: Vec<Value>,
    spec_entries: Vec<Value>,
    /// Why a project could not be tested, or has errors all the same.
    error_entries: Vec<Value>,
}

enum Outcome {
    Passed,
    ExpectsNothing,
    Failed(Status, String),
}

/// A project that cannot be read does not keep the others from being tested.
pub fn run(workspace: &Workspace, test: &Test) -> Status {
    let mut tester = Tester {
        workspace,
        test,
        passed: 0,
        failed: 0,
        spec_statuses: Vec::new(),
        scenario_entries: Vec::new(),
        spec_entries: Vec::new(),
        error_entries: Vec::new(),
    };
    let projects = match &test.project {
        Some(project) => vec![project.as_str()],
        None => workspace.project_names().collect(),
    };
    let mut worst = Status::Fine;
    for project in projects {
        let status = match tester.test_project(project) {
            Ok(status) => status,
            Err(error) => {
                tell_error(&error);
                tester.error_entries.push(json!({"project": project, "message": error.to_string()}));
                Status::BadInput
            }
        };
        worst = worst.max(status);
    }
    tester.sum_up(worst);
    worst
}

impl Tester<'_> {
    fn test_project(&mut self, project: &str) -> Result<Status> {
        let workspace = self.workspace;
        let checked = checked(workspace, project, None, Scope::Wiring)?;
        let files = scenarios::of_project(workspace, project);
        let can_run = checked.machine_to_run().is_some();
        if !can_run || checked.status() != Status::Fine {
            self.error_entries.push(json!({"project": project, "message": checked.summary()}));
        }
        if !can_run {
            self.failed += files.len();
            return Ok(Status::ProjectErrors);
        }
        for stray in DocumentKind::ALL.iter().flat_map(|kind| kind.strays(workspace, project)) {
            tell(&format!("warning: {project}: `{stray}` is not run, since its name does not end in `.ron`."));
        }
        let mut status = checked.status();
        let specs = specs::readable(workspace, project);
        for (name, file) in files {
            let outcome = outcome_of(&checked, file, &specs);
            if let Outcome::Failed(scenario_status, _) = outcome {
                status = status.max(scenario_status);
            }
            self.report_scenario(project, &name, &outcome);
        }
        if !self.test.no_specs {
            status = status.max(self.judge_specs(&checked));
        }
        Ok(status)
    }

    fn report_scenario(&mut self, project: &str, name: &str, outcome: &Outcome) {
        let failure = if let Outcome::Failed(_, report) = outcome { Some(report) } else { None };
        if failure.is_some() {
            self.failed += 1;
        } else {
            self.passed += 1;
        }
        if self.test.json {
            let entry = json!({"project": project, "name": name, "passed": failure.is_none(), "message": failure});
            self.scenario_entries.push(entry);
            return;
        }
        show(&match outcome {
            Outcome::Passed => format!("ok      {project}: {name}"),
            Outcome::ExpectsNothing => format!("ok      {project}: {name} (it expects nothing)"),
            Outcome::Failed(_, report) => format!("FAILED  {project}: {name}\n{report}"),
        });
    }

    fn judge_specs(&mut self, checked: &Checked) -> Status {
        let project = &checked.name;
        let mut bench = Bench::new(self.workspace, checked, self.test.limits);
        let mut worst = Status::Fine;
        for (name, spec) in DocumentKind::Spec.read_all(self.workspace, project) {
            let outcome = bench.judge(Some(name), spec);
            if self.test.json {
                let mut entry = outcome.json();
                entry["project"] = json!(project);
                self.spec_entries.push(entry);
            } else {
                show(&outcome.text(&format!("{project}: "), false));
            }
            if !outcome.is_assumption() {
                self.spec_statuses.push(outcome.status());
            }
            worst = worst.max(outcome.status());
        }
        worst
    }

    fn sum_up(self, worst: Status) {
        if self.test.json {
            show_json(&json!({
                "passed": self.passed,
                "failed": self.failed,
                "scenarios": self.scenario_entries,
                "specs": self.spec_entries,
                "errors": self.error_entries,
            }));
            return;
        }
        let has_scenarios = self.passed + self.failed > 0;
        let has_specs = !self.spec_statuses.is_empty();
        if has_scenarios || (!has_specs && worst != Status::Fine) {
            show(&format!("{} passed, {} failed", count(self.passed, "scenario"), self.failed));
        } else if !has_specs {
            show("There are no scenarios or specs. `sheaf simulate --save NAME` and `sheaf spec` make them.");
        }
        if has_specs {
            show(&spec_summary(&self.spec_statuses));
        }
    }
}

fn outcome_of(checked: &Checked, file: Result<ScenarioFile>, specs: &[(String, Spec)]) -> Outcome {
    let file = match file {
        Ok(file) => file,
        Err(error) => return Outcome::Failed(Status::BadInput, error.with_excerpt()),
    };
    match test_scenario(checked, &file.scenario, specs) {
        Ending::Passed => Outcome::Passed,
        Ending::ExpectsNothing => Outcome::ExpectsNothing,
        Ending::CannotRun(error) => Outcome::Failed(Status::ProjectErrors, error.with_excerpt()),
        Ending::Failed(run) => {
            let failure = &run.failures[0];
            let step = step_text(checked, &run, &run.steps[failure.step], true);
            let report = format!("{}\nThe step before that:\n{step}", located(failure, &file.places).with_excerpt());
            Outcome::Failed(Status::ProjectErrors, report)
        }
    }
}
