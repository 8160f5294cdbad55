//! What the verifier offers on request: facts to keep, near misses, races, and what no scenario covers.

use egui::Ui;

use super::{detail, notices};
use crate::editor::Command;
use crate::text::{count, names};
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::panels::problems::small_button;
use crate::ui::theme::palette;
use crate::ui::view::{Checked, View};
use crate::ui::widgets::{self, button, hint, message, section, split_row};
use crate::verify::{Coverage, Finding, Suggestion, Verdict};

pub fn show(ui: &mut Ui, view: View, checked: &Checked, out: &mut Outbox) {
    let proofs = view.proofs;
    section(ui, "Suggestions");
    if proofs.is_seeking_insights() {
        ui.horizontal(|ui| notices::activity(ui, view, out));
    }
    let Some(insights) = &proofs.insights else {
        hint(
            ui,
            "Sheaf can find true facts to keep as specs, \
             modules that race for an actuator, and transitions that no scenario takes.",
        );
        if !proofs.is_seeking_insights() && button(ui, Icon::ScanSearch, "Look for facts, races and gaps").clicked() {
            out.push(Intent::SeekInsights);
        }
        return;
    };
    let is_saved = |suggestion: &&Suggestion| {
        proofs.specs.iter().any(|it| it.spec.as_ref().is_ok_and(|it| *it == suggestion.spec))
    };
    let offered = insights.suggestions.iter().filter(|suggestion| !is_saved(suggestion));
    let (facts, near_misses): (Vec<_>, Vec<_>) = offered.partition(|it| it.judgement.verdict == Verdict::Holds);
    hint(
        ui,
        if facts.is_empty() {
            "No more true facts were found."
        } else {
            "These are true. Keep one, and it is proved after every edit."
        },
    );
    for fact in facts {
        suggestion(ui, view, checked, fact, out);
    }
    if !near_misses.is_empty() {
        section(ui, "Nearly true");
        for near_miss in near_misses {
            suggestion(ui, view, checked, near_miss, out);
        }
    }
    section(ui, "Races");
    if insights.races.is_empty() {
        hint(ui, "No two modules were found whose order decides what an actuator does.");
    }
    for (index, finding) in insights.races.iter().enumerate() {
        ui.push_id(index, |ui| race(ui, checked, finding, out));
    }
    coverage(ui, checked, &insights.coverage, proofs.is_seeking_insights(), out);
}

fn suggestion(ui: &mut Ui, view: View, checked: &Checked, suggestion: &Suggestion, out: &mut Outbox) {
    let Suggestion { name, spec, judgement } = suggestion;
    widgets::card(ui, false, |ui| {
        let buttons = |ui: &mut Ui| {
            if small_button(ui, "Keep", &format!("Keep {name}")) {
                let name = names::first_free(name, view.proofs.specs.iter().map(|entry| entry.name.as_str()));
                out.edit(Command::SaveSpec { project: checked.name.clone(), name, spec: spec.clone(), replaced: None });
            }
            if judgement.trace.is_some() && small_button(ui, "Replay", &format!("Replay {name}")) {
                out.push(Intent::Replay(judgement.scenario(spec).unwrap_or_default()));
            }
        };
        split_row(ui, buttons, |ui| {
            widgets::truncated(ui, widgets::strong(name));
        });
        hint(ui, &spec.words());
        if let Some(trace) = &judgement.trace {
            egui::CollapsingHeader::new("The run that breaks it").id_salt(name).show(ui, |ui| detail::story(ui, trace));
        }
    });
}

fn race(ui: &mut Ui, checked: &Checked, finding: &Finding, out: &mut Outbox) {
    let problem = &finding.problem;
    widgets::card(ui, false, |ui| {
        message(ui, &problem.message, palette(ui).text.0);
        hint(ui, &problem.advice);
        if let Some(trace) = &finding.trace
            && small_button(ui, "Replay", &format!("Replay: {}", problem.message))
        {
            out.push(Intent::Replay(trace.scenario(problem.message.clone(), checked.mask.clone())));
        }
    });
}

fn coverage(ui: &mut Ui, checked: &Checked, coverage: &Coverage, is_outdated: bool, out: &mut Outbox) {
    section(ui, "Coverage");
    ui.label(coverage.summary());
    if !coverage.uncovered.is_empty() {
        egui::CollapsingHeader::new(format!("{} left", coverage.uncovered.len())).id_salt("uncovered").show(ui, |ui| {
            for uncovered in &coverage.uncovered {
                hint(ui, &format!("{}: {}", uncovered.instance, uncovered.words));
            }
        });
    }
    let label = format!("Write {} for the rest", count(coverage.scenarios.len(), "scenario"));
    if !coverage.scenarios.is_empty() && !is_outdated && button(ui, Icon::Save, &label).clicked() {
        let scenarios = coverage.scenarios.clone();
        out.edit(Command::AddScenarios { project: checked.name.clone(), name: "coverage".to_owned(), scenarios });
    }
}
