//! The list of problems under the board.

use egui::text::LayoutJob;
use egui::{
    Align, Button, FontId, Frame, Label, Margin, Panel, Response, RichText, Role, ScrollArea, Sense, TextFormat, Ui,
    UiBuilder, WidgetInfo,
};

use crate::check::{Problem, Severity, count_of};
use crate::editor::Fix;
use crate::text::{count, list};
use crate::ui::action::Action;
use crate::ui::icon::Icon;
use crate::ui::inspector::Focus;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::prove::notices;
use crate::ui::theme::{self, palette, sizes};
use crate::ui::view::{Checked, View};
use crate::ui::widgets::{self, chip, hint, strong};
use crate::workspace::Unit;

/// With nothing to list, it takes one line and leaves the room to the canvas.
/// It starts low beside a chart, which needs the room.
pub fn panel(ui: &mut Ui, frame: Frame, view: View, is_low: bool, out: &mut Outbox) {
    let is_all_well = view.survey.damaged.is_empty()
        && view.project.is_some_and(|checked| checked.problems().is_empty())
        && notices::severities(view).next().is_none();
    if is_all_well {
        let frame = frame.inner_margin(Margin::symmetric(sizes().margin, 3));
        Panel::bottom("no problems").frame(frame).show(ui, |ui| all_well(ui, view, out));
    } else {
        let frame = frame.inner_margin(Margin::symmetric(sizes().margin, 5));
        let heights = 40.0..=ui.available_height() * 0.7;
        let (id, usual) = if is_low { ("a chart's problems", 124.0) } else { ("problems", 160.0) };
        let panel = Panel::bottom(id).frame(frame).resizable(true).default_size(usual).size_range(heights);
        panel.show(ui, |ui| show(ui, view, out));
    }
}

fn all_well(ui: &mut Ui, view: View, out: &mut Outbox) {
    let proofs = view.proofs;
    ui.horizontal(|ui| {
        widgets::icon(ui, Icon::CircleCheck, palette(ui).good.0);
        ui.label("No wiring problems.");
        notices::activity(ui, view, out);
        if proofs.tally.is_some() && !proofs.is_busy() && !proofs.is_stopped {
            if proofs.specs.is_empty() {
                ui.label("The verifier finds nothing amiss.");
            } else {
                ui.label("The verifier finds nothing amiss, and every spec holds.");
            }
        }
    });
}

fn show(ui: &mut Ui, view: View, out: &mut Outbox) {
    let problems: &[Problem] = match view.project {
        Some(checked) => checked.problems(),
        None => &[],
    };
    ui.horizontal(|ui| {
        ui.label(strong("Problems"));
        for severity in [Severity::Error, Severity::Warning] {
            let from_verifier = notices::severities(view).filter(|other| *other == severity).count();
            let number = count_of(problems, severity) + from_verifier;
            let (icon, colour) = palette(ui).severity(severity);
            if number > 0 {
                chip(ui, format!("{icon} {}", count(number, severity.word())), colour);
            }
        }
        if !view.survey.damaged.is_empty() {
            chip(ui, format!("{} damaged", view.survey.damaged.len()), palette(ui).error.0);
        }
        if let Some(checked) = view.project {
            ignore_together(ui, view, checked, out);
        }
        notices::activity(ui, view, out);
    });
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        damaged(ui, view);
        let Some(checked) = view.project else { return };
        rows(ui, checked, Severity::Warning, out);
        notices::specs_and_scenarios(ui, view, out);
        notices::findings(ui, view, checked, out);
    });
}

/// Offers to ignore the loose ports of the selected cards or, with none selected, of all.
fn ignore_together(ui: &mut Ui, view: View, checked: &Checked, out: &mut Outbox) {
    let selected = Vec::from_iter(view.selected_positions());
    let mut pins = checked.layout().loose_pins();
    pins.retain(|pin| selected.is_empty() || selected.contains(&pin.position));
    if pins.len() < 2 {
        return;
    }
    let label = match selected[..] {
        [] => format!("Ignore all {} loose ports", pins.len()),
        [only] => format!("Ignore the {} loose ports of {}", pins.len(), checked.layout().cards[only].name),
        _ => format!("Ignore the {} loose ports of the selected cards", pins.len()),
    };
    if small_button(ui, &label, &label) {
        out.edit(checked.fixer(&view.survey.modules).ignoring(&pins));
    }
}

fn damaged(ui: &mut Ui, view: View) {
    for (unit, error) in &view.survey.damaged {
        let name = match unit {
            Unit::Settings => "The workspace's list of games".to_owned(),
            Unit::Module(name) => format!("The module {name}"),
            Unit::Project(name) => format!("The project {name}"),
        };
        widgets::banner(ui, Icon::CircleX, palette(ui).error.0, |ui| {
            ui.label(strong(format!("{name} cannot be opened, and is left untouched")));
            widgets::diagnostic_text(ui, error);
        });
    }
}

/// Lists the problems that are at least this severe, those of one cause as one. A click goes to the cause.
pub fn rows(ui: &mut Ui, checked: &Checked, mildest: Severity, out: &mut Outbox) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, cause) in checked.causes().iter().enumerate() {
        let first = &checked.problems()[cause.problems[0]];
        if first.severity > mildest {
            continue;
        }
        widgets::if_visible(ui, index, |ui| {
            let problems: Vec<_> = cause.problems.iter().map(|&index| &checked.problems()[index]).collect();
            let fixes = cause.fixes();
            if cause_row(ui, checked, &problems, fixes, out).clicked() {
                out.push(Intent::CloseDialog);
                out.push(match checked.target_for(first) {
                    Some(target) => Intent::Reveal(target, Focus::on(first)),
                    None => Intent::Do(Action::Search),
                });
            }
        });
    }
}

fn owner_of<'a>(checked: &'a Checked, problem: &Problem) -> &'a str {
    match problem.instance {
        Some(instance) => &checked.program.instances[instance].name,
        None => &checked.name,
    }
}

fn cause_row(ui: &mut Ui, checked: &Checked, cause: &[&Problem], fixes: &[Fix], out: &mut Outbox) -> Response {
    let problem = cause[0];
    let alike = cause.iter().filter(|other| other.code == problem.code);
    let owners = list(alike.map(|other| owner_of(checked, other)));
    let mut notes = Vec::new();
    if let Some(other) = cause.iter().find(|other| other.code != problem.code) {
        notes.push(format!("Likewise in {}: {}", owner_of(checked, other), other.message));
    }
    if fixes.is_empty() {
        notes.push(problem.advice.clone());
    }
    let notes = notes.join("\n");
    let note = if notes.is_empty() { None } else { Some(&notes) };
    let response = row(ui, &owners, problem, note, |ui| {
        for fix in fixes {
            if small_button(ui, &fix.label, &format!("{}: {}", fix.label, problem.message)) {
                out.edit(fix.command.clone());
            }
        }
    });
    if fixes.is_empty() {
        return response;
    }
    response.on_hover_ui(|ui| {
        hint(ui, &problem.advice);
    })
}

pub fn small_button(ui: &mut Ui, label: &str, name: &str) -> bool {
    ui.spacing_mut().button_padding = egui::vec2(7.0, 1.0);
    let button = Button::new(RichText::new(label).small()).wrap_mode(egui::TextWrapMode::Extend);
    ui.add(button).accessible_name(name).clicked()
}

pub fn row(
    ui: &mut Ui,
    owner: &str,
    problem: &Problem,
    note: Option<&String>,
    buttons: impl FnOnce(&mut Ui),
) -> Response {
    let background = ui.painter().add(egui::Shape::Noop);
    let frame = Frame::new().inner_margin(Margin::symmetric(6, 4));
    let scope = ui.scope_builder(UiBuilder::new().sense(Sense::click()), |ui| {
        frame.show(ui, |ui| row_content(ui, owner, problem, note, buttons));
    });
    let response = scope.response;
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{} in {owner}: {}", problem.code, problem.message))
    });
    if response.hovered() || response.has_focus() {
        ui.painter().set(background, egui::Shape::rect_filled(response.rect, sizes().radius, palette(ui).hovered.0));
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}

fn row_content(ui: &mut Ui, owner: &str, problem: &Problem, note: Option<&String>, buttons: impl FnOnce(&mut Ui)) {
    ui.set_width(ui.available_width());
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_top(|ui| {
        let (icon, colour) = palette(ui).severity(problem.severity);
        widgets::icon(ui, icon, colour);
        ui.vertical(|ui| {
            ui.add(Label::new(headline(ui, owner, problem)).wrap());
            if let Some(note) = note {
                hint(ui, note);
            }
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                buttons(ui);
            });
        });
    });
}

/// The owner, the message and the code, as one paragraph.
fn headline(ui: &Ui, owner: &str, problem: &Problem) -> LayoutJob {
    const UNBREAKABLE_HYPHEN: &str = "\u{2011}";
    let palette = palette(ui);
    let mut job = LayoutJob::default();
    job.append(&format!("{owner}  "), 0.0, TextFormat::simple(theme::bold(sizes().text), palette.text.0));
    widgets::append_message(ui, &mut job, &problem.message, palette.text.0, sizes().text);
    let mut code_format = TextFormat::simple(FontId::proportional(sizes().small_text), palette.weak.0);
    code_format.valign = Align::Center;
    job.append(&problem.code.name().replace('-', UNBREAKABLE_HYPHEN), 8.0, code_format);
    job
}
