//! What the verifier has to say, as rows among the problems.

use egui::Ui;

use super::Standing;
use crate::analysis::{Entry, Notice, Tested, Trouble};
use crate::check::{Problem, ProblemCode, Rule, Severity};
use crate::editor::Command;
use crate::layout::Mark;
use crate::simulate::Scenario;
use crate::text::names;
use crate::ui::action::Action;
use crate::ui::inspector::Focus;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::panels::problems::{row, small_button};
use crate::ui::view::{Checked, View};
use crate::ui::widgets::{self, faint};
use crate::verify::{Part, Verdict};
use crate::workspace::DocumentKind;

const UNMET_SPEC: Rule = Rule::warning(ProblemCode::Spec);
const FAILING_SCENARIO: Rule = Rule::warning(ProblemCode::Scenario);

/// One for each row.
pub fn severities(view: View) -> impl Iterator<Item = Severity> {
    let proofs = view.proofs;
    let findings = proofs.notices.iter().map(|notice| notice.finding.problem.severity);
    let specs = proofs.specs.iter().filter(|entry| entry.needs_attention()).count();
    let scenarios = troubled_scenarios(view).len();
    findings.chain(std::iter::repeat_n(Severity::Warning, specs + scenarios))
}

/// While a chart keeps them all from running, its own problem stands for them.
fn troubled_scenarios(view: View<'_>) -> Vec<(&Tested, &Trouble)> {
    let (Some((_, analysed)), Some(all)) = (view.analysed(), view.service.tested()) else { return Vec::new() };
    if analysed.machine().is_err() {
        return Vec::new();
    }
    all.iter().filter_map(|tested| Some((tested, tested.trouble.as_ref()?))).collect()
}

/// The progress of the verifier with a way to stop it, or a way to go on.
pub fn activity(ui: &mut Ui, view: View, out: &mut Outbox) {
    if view.proofs.is_busy() {
        ui.ctx().request_repaint_after(std::time::Duration::from_millis(200));
        ui.label(faint("Verifying"));
        ui.add(egui::ProgressBar::new(view.proofs.fraction()).desired_width(90.0).desired_height(5.0))
            .accessible_name("Verifying");
        if small_button(ui, "Stop", "Stop verifying") {
            out.push(Intent::Verify(false));
        }
    } else if view.proofs.is_stopped {
        ui.label(faint("Verifying was stopped."));
        if small_button(ui, "Go on", "Go on verifying") {
            out.push(Intent::Verify(true));
        }
    }
}

pub fn save(view: View, name: &str, scenario: Scenario, out: &mut Outbox) {
    let Some(checked) = view.project else { return };
    let taken = DocumentKind::Scenario.names(view.workspace, &checked.name);
    let name = names::first_free(name, taken.iter().map(String::as_str));
    out.edit(Command::SaveScenario { project: checked.name.clone(), name, scenario, replaces: false });
}

pub fn findings(ui: &mut Ui, view: View, checked: &Checked, out: &mut Outbox) {
    ui.add_enabled_ui(view.proofs.tally.is_some(), |ui| {
        for (index, notice) in view.proofs.notices.iter().enumerate() {
            widgets::if_visible(ui, ("finding", index), |ui| finding(ui, view, checked, notice, out));
        }
    });
}

fn finding(ui: &mut Ui, view: View, checked: &Checked, notice: &Notice, out: &mut Outbox) {
    let problem = &notice.finding.problem;
    let buttons = |ui: &mut Ui| {
        let Some(trace) = &notice.finding.trace else { return };
        let scenario = || trace.scenario(problem.message.clone(), checked.mask.clone());
        if small_button(ui, "Replay", &format!("Replay: {}", problem.message)) {
            out.push(Intent::Replay(scenario()));
        }
        if small_button(ui, "Save as a scenario", &format!("Save: {}", problem.message)) {
            save(view, &format!("{} {}", notice.owner, problem.code), scenario(), out);
        }
    };
    if row(ui, &notice.owner, problem, Some(&problem.advice), buttons).clicked() {
        go_to(notice, out);
    }
}

fn go_to(notice: &Notice, out: &mut Outbox) {
    let Some((target, _)) = &notice.target else {
        out.push(Intent::ShowSpec(None));
        return;
    };
    out.push(Intent::OpenChart(Some(target.clone())));
    if let Some(place) = &notice.finding.problem.place {
        out.push(Intent::Reveal(target.clone(), Focus::in_text(place)));
    }
    out.push(Intent::SelectInChart(mark_of(&notice.finding.part)));
}

pub fn mark_of(part: &Part) -> Mark {
    match part {
        Part::State(state) => Mark::State(*state),
        Part::Transition(transition) => Mark::Transition(*transition),
        Part::Whole => Mark::None,
    }
}

pub fn specs_and_scenarios(ui: &mut Ui, view: View, out: &mut Outbox) {
    for entry in view.proofs.specs.iter().filter(|entry| entry.needs_attention()) {
        let problem = Problem::new(&UNMET_SPEC, None, format!("The spec {}.", Standing::of(ui, entry).words), "");
        let cause = match &entry.judgement {
            Some(Err(error)) => Some(&error.message),
            _ => None,
        };
        if row(ui, &entry.name, &problem, cause, |ui| counterexample_button(ui, entry, out)).clicked() {
            out.push(Intent::ShowSpec(Some(entry.name.clone())));
        }
    }
    for (tested, trouble) in troubled_scenarios(view) {
        let problem = Problem::new(&FAILING_SCENARIO, None, format!("The scenario {}.", trouble.verdict()), "");
        if row(ui, &tested.name, &problem, Some(trouble.reason()), |_| ()).clicked() {
            out.push(match (&tested.scenario, trouble) {
                (Ok(scenario), Trouble::Fails(_)) => Intent::Replay(scenario.clone()),
                _ => Intent::Do(Action::Debug),
            });
        }
    }
}

fn counterexample_button(ui: &mut Ui, entry: &Entry, out: &mut Outbox) {
    let (Ok(spec), Some(Ok(judgement))) = (&entry.spec, &entry.judgement) else { return };
    let has_counterexample = judgement.verdict == Verdict::Violated && judgement.trace.is_some();
    if has_counterexample && small_button(ui, "Replay", &format!("Replay {}", entry.name)) {
        out.push(Intent::Replay(judgement.scenario(spec).unwrap_or_default()));
    }
}
