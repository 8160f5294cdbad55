//! One spec with its verdict, or what the verifier found with none.

use egui::{RichText, Ui};

use super::{Standing, insights, notices};
use crate::analysis::{Entry, Tally};
use crate::editor::Command;
use crate::text::{count, quoted_list, with_commas};
use crate::ui::dialogs::EditSpec;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::view::{Checked, View};
use crate::ui::widgets::{self, banner, button, faint, hint, message, section, split_row, strong};
use crate::verify::{self, Claim, Judgement, Line, Spec, Trace, Verdict};
use crate::workspace::DocumentKind;

pub fn overview(ui: &mut Ui, view: View, checked: &Checked, out: &mut Outbox) {
    ui.heading("Automatic checks");
    hint(
        ui,
        "States that are never entered or never left, transitions that never fire, \
         outputs that are never sent, values that leave their range, and endless loops.",
    );
    ui.add_space(4.0);
    if let Err((instance, error)) = checked.machine() {
        let name = &checked.program.instances[*instance].name;
        ui.label(strong(format!("{name} cannot be run, so nothing can be proved")));
        widgets::error(ui, error);
    } else if let Some(tally) = &view.proofs.tally {
        tally_banner(ui, tally, view.proofs.notices.len());
        notices::findings(ui, view, checked, out);
        insights::show(ui, view, checked, out);
    } else {
        ui.horizontal(|ui| notices::activity(ui, view, out));
    }
    assumptions(ui, checked);
}

fn tally_banner(ui: &mut Ui, tally: &Tally, findings: usize) {
    let is_fine = findings == 0;
    let mark = if is_fine { Icon::CircleCheck } else { Icon::TriangleAlert };
    let colour = if is_fine { palette(ui).good.0 } else { palette(ui).warning.0 };
    let title = if is_fine { "Nothing is amiss".to_owned() } else { count(findings, "finding") };
    banner(ui, mark, colour, |ui| {
        ui.label(strong(title));
        let reachable = count(tally.reachable, "state");
        ui.label(format!("{reachable} reachable, {} unreachable, {} unknown.", tally.unreachable, tally.unknown));
        if let Some(number) = tally.settled_states {
            ui.label(format!("Combinations of states that the NPC can rest in: {}.", with_commas(number)));
        }
    });
}

fn assumptions(ui: &mut Ui, checked: &Checked) {
    let Ok(machine) = checked.machine() else { return };
    section(ui, "What a verdict assumes");
    for assumption in &verify::assumptions(machine) {
        hint(ui, assumption);
    }
    let free = verify::free_questions(machine);
    if !free.is_empty() {
        ui.collapsing(format!("What stays free: {}", count(free.len(), "answer")), |ui| hint(ui, &quoted_list(&free)));
    }
}

pub fn spec(ui: &mut Ui, view: View, checked: &Checked, entry: &Entry, out: &mut Outbox) {
    let buttons = |ui: &mut Ui| spec_buttons(ui, checked, entry, out);
    split_row(ui, buttons, |ui| {
        widgets::truncated(ui, RichText::new(&entry.name).heading());
    });
    if let Ok(spec) = &entry.spec {
        if !spec.description.is_empty() {
            hint(ui, &spec.description);
        }
        widgets::card(ui, false, |ui| message(ui, &spec.words(), palette(ui).text.0));
    }
    verdict_banner(ui, view, entry, out);
    if let (Ok(spec), Some(Ok(judgement))) = (&entry.spec, &entry.judgement) {
        evidence(ui, view, &entry.name, spec, judgement, out);
        if !matches!(spec.claim, Claim::Formula(_) | Claim::Assume(..)) && !judgement.formula.is_empty() {
            section(ui, "As a formula");
            ui.add(egui::Label::new(RichText::new(&judgement.formula).monospace()).wrap().selectable(true));
        }
    }
    assumptions(ui, checked);
}

fn spec_buttons(ui: &mut Ui, checked: &Checked, entry: &Entry, out: &mut Outbox) {
    if widgets::icon_button(ui, Icon::Trash2, "Delete the spec").clicked() {
        out.edit(Command::DeleteDocument {
            kind: DocumentKind::Spec,
            project: checked.name.clone(),
            name: entry.name.clone(),
        });
    }
    if let Ok(spec) = &entry.spec
        && button(ui, Icon::Pencil, "Edit spec…").clicked()
    {
        out.push(Intent::open(EditSpec::of(&entry.name, spec)));
    }
}

fn verdict_banner(ui: &mut Ui, view: View, entry: &Entry, out: &mut Outbox) {
    let standing = Standing::of(ui, entry);
    banner(ui, standing.mark, standing.colour, |ui| {
        let answer = entry.judgement.iter().flatten().find_map(|judgement| judgement.answer.as_ref());
        ui.label(strong(answer.map_or(format!("It {}", standing.words), |answer| answer.words.clone())));
        let colour = palette(ui).text.0;
        match &entry.judgement {
            None => {
                ui.horizontal(|ui| notices::activity(ui, view, out));
            }
            Some(Err(error)) => {
                message(ui, &error.message, colour);
            }
            Some(Ok(judgement)) => {
                if let Verdict::Unknown(reason) = &judgement.verdict {
                    message(ui, reason, colour);
                }
                if judgement.verdict == Verdict::Assumed {
                    message(
                        ui,
                        "Other specs take it on trust. Each trace that you open from the game is checked against it.",
                        colour,
                    );
                }
                if judgement.is_reused {
                    hint(ui, "The last edit cannot have changed this verdict.");
                }
                for warning in judgement.conditions().iter().chain(&judgement.warnings) {
                    message(ui, warning, colour);
                }
            }
        }
    });
}

fn evidence(ui: &mut Ui, view: View, name: &str, spec: &Spec, judgement: &Judgement, out: &mut Outbox) {
    let Some(trace) = &judgement.trace else { return };
    let kind = if judgement.verdict == Verdict::Violated { "counterexample" } else { "example" };
    section(ui, kind);
    let scenario = || judgement.scenario(spec).unwrap_or_default();
    ui.horizontal(|ui| {
        if widgets::primary(ui, Some(Icon::Bug), "Replay in the debugger").clicked() {
            out.push(Intent::Replay(scenario()));
        }
        if button(ui, Icon::Save, "Save as a scenario").clicked() {
            notices::save(view, &format!("{name} {kind}"), scenario(), out);
        }
    });
    story(ui, trace);
}

pub fn story(ui: &mut Ui, trace: &Trace) {
    widgets::card(ui, false, |ui| {
        for line in trace.lines() {
            ui.horizontal_top(|ui| trace_line(ui, &line));
        }
    });
    if let Some(advice) = &trace.advice {
        hint(ui, advice);
    }
}

fn trace_line(ui: &mut Ui, line: &Line) {
    ui.spacing_mut().interact_size.y = 0.0;
    let number = line.number.map(|number| number.to_string()).unwrap_or_default();
    ui.add_sized([22.0, 18.0], egui::Label::new(faint(number)));
    ui.vertical(|ui| {
        let colour = if line.number.is_some() { palette(ui).text.0 } else { palette(ui).accent.0 };
        message(ui, &line.text, colour);
        for note in &line.notes {
            hint(ui, note);
        }
    });
}
