//! `verify`: the findings that need no spec, and each spec's verdict.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::apply::apply;
use super::args;
use super::output::{Status, show, show_json};
use super::problems::checked;
use super::progress::progress;
use super::verify_report::{Outcome, Report};
use crate::analysis::{Checked, Scope};
use crate::editor::{Command, Editor};
use crate::engine::Machine;
use crate::text::{Result, names, refuse};
use crate::verify::{Budget, DEFAULT_MEGABYTES, DEFAULT_SECONDS, Given, Judgement, Spec, Verifier, Verifiers};
use crate::workspace::{DocumentKind, Workspace, specs};

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    pub npc: args::Masked,
    /// Check this formula, or the saved spec of this name [default: every saved spec]
    #[arg(long = "spec", value_name = "FORMULA")]
    specs: Vec<String>,
    /// For the formulas: this game event comes if it stays possible. `*` means all
    #[arg(long, value_name = "EVENT", requires = "specs")]
    fair: Vec<String>,
    /// Count the settled states, even where that takes longer than the verdicts
    #[arg(long)]
    count: bool,
    /// Keep the first counterexample or runaway in the project, as a scenario
    #[arg(long, value_name = "NAME", value_parser = args::name)]
    save: Option<String>,
    /// Fail on a finding too, such as a state that is never reached
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limits: Limits,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// The time that each spec may take, and the search that needs none
    #[arg(long, value_name = "NUMBER", default_value_t = DEFAULT_SECONDS)]
    seconds: u64,
    /// The memory that the verifier may use
    #[arg(long, value_name = "NUMBER", default_value_t = DEFAULT_MEGABYTES)]
    megabytes: usize,
}

impl Limits {
    /// Shows progress on a terminal, once the work has taken a moment.
    pub fn spend<T>(self, what: &str, work: impl FnOnce(&Budget) -> T) -> T {
        progress(what, |report| work(&Budget::new(Duration::from_secs(self.seconds), self.megabytes, report)))
    }
}

/// Verifies one project, each question within the limits.
pub struct Bench<'a> {
    project: &'a str,
    limits: Limits,
    verifiers: Verifiers,
    specs: Vec<(String, Spec)>,
}

impl<'a> Bench<'a> {
    pub fn new(workspace: &Workspace, checked: &'a Checked, limits: Limits) -> Self {
        Self {
            project: &checked.name,
            limits,
            verifiers: checked.verifiers(),
            specs: specs::readable(workspace, &checked.name),
        }
    }

    fn verifier(&mut self, mask: &Option<String>) -> Result<Arc<Verifier>> {
        self.limits.spend(self.project, |budget| self.verifiers.under(mask, budget))
    }

    pub fn judge(&mut self, name: Option<String>, spec: Result<Spec>) -> Outcome {
        let judgement = match &spec {
            Ok(spec) => self.judgement(name.as_deref().unwrap_or("spec"), spec),
            Err(error) => Err(error.clone()),
        };
        Outcome { name, spec: spec.ok(), judgement }
    }

    fn judgement(&mut self, title: &str, spec: &Spec) -> Result<Judgement> {
        let verifier = self.verifier(&spec.mask)?;
        self.limits.spend(title, |budget| verifier.judge(spec, Given::specs(&self.specs), budget))
    }
}

/// A saved spec with its name, or a formula with none.
type ChosenSpec = (Option<String>, Result<Spec>);

impl Verify {
    /// Those that `--spec` gives, or else the saved ones.
    fn chosen_specs(&self, workspace: &Workspace, machine: &Machine) -> Result<Vec<ChosenSpec>> {
        let mut saved = DocumentKind::Spec.read_all::<Spec>(workspace, &self.npc.project);
        if self.specs.is_empty() {
            saved.retain(|(_, spec)| !self.is_under_other_mask(spec));
            return Ok(saved.into_iter().map(|(name, spec)| (Some(name), spec)).collect());
        }
        self.specs.iter().map(|text| self.given_spec(workspace, machine, &saved, text)).collect()
    }

    fn given_spec(
        &self,
        workspace: &Workspace,
        machine: &Machine,
        saved: &[(String, Result<Spec>)],
        text: &str,
    ) -> Result<ChosenSpec> {
        if let Some((name, spec)) = saved.iter().find(|(name, _)| *name == names::tidy(text)) {
            if !self.fair.is_empty() || self.is_under_other_mask(spec) {
                refuse!(
                    "The saved spec `{name}` has its own fairness and mask. \
                     Leave out `--fair` and `--mask`, or give a formula."
                );
            }
            return Ok((Some(name.clone()), spec.clone()));
        }
        if names::nearest(text, saved.iter().map(|(name, _)| name.as_str())).is_some() {
            return Err(DocumentKind::Spec.unknown(workspace, &self.npc.project, text));
        }
        let spec = Spec { mask: self.npc.mask.clone(), fair: self.fair.clone(), ..Spec::of_formula(text) };
        spec.check(machine)?;
        Ok((None, Ok(spec)))
    }

    fn is_under_other_mask(&self, spec: &Result<Spec>) -> bool {
        self.npc.mask.is_some() && spec.as_ref().is_ok_and(|spec| spec.mask != self.npc.mask)
    }
}

pub fn run(editor: &mut Editor, verify: &Verify) -> Result<Status> {
    let workspace = editor.workspace();
    let args::Masked { project, mask } = &verify.npc;
    let checked = checked(workspace, project, mask.as_deref(), Scope::Wiring)?;
    let Some(machine) = checked.machine_to_run() else { return Ok(Status::ProjectErrors) };
    let specs = verify.chosen_specs(workspace, &machine)?;

    let mut bench = Bench::new(workspace, &checked, verify.limits);
    let verifier = bench.verifier(mask)?;
    let mut outcomes = Vec::new();
    for (name, spec) in specs {
        outcomes.push(bench.judge(name, spec));
    }
    let count = if verify.count {
        Some(verify.limits.spend("counting", |budget| verifier.count_states(budget)))
    } else {
        verifier.counted_states().map(Ok)
    };
    let findings = verify.limits.spend(project, |budget| verifier.findings(checked.masked_program(), budget));
    let states = verify.limits.spend(project, |budget| verifier.reachability(budget));
    let report = Report::new(&checked, &verifier, findings, states, outcomes, count);
    if verify.json {
        show_json(&report.json());
    } else {
        show(&report.text());
    }
    let mut status = report.status().max(checked.status());
    if verify.strict && report.has_findings() {
        status = status.max(Status::ProjectErrors);
    }

    if let Some(name) = &verify.save {
        let Some(scenario) = report.first_counterexample() else {
            refuse!("There is no counterexample, so no scenario was saved.")
        };
        let save = Command::SaveScenario { project: project.clone(), name: name.clone(), scenario, replaces: false };
        apply(editor, &save)?;
    }
    Ok(status)
}
