//! The page of specs and their verdicts.

mod detail;
mod insights;
pub mod notices;

use egui::{Button, CentralPanel, Color32, Frame, Panel, Response, RichText, ScrollArea, Ui};

use super::action::Action;
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::{palette, sizes};
use super::view::{Checked, View};
use super::widgets::{self, hint, section};
use crate::analysis::Entry;
use crate::verify::Verdict;

/// How a spec stands.
struct Standing {
    mark: Icon,
    colour: Color32,
    /// They follow the spec's name in a sentence.
    words: &'static str,
}

impl Standing {
    fn of(ui: &Ui, entry: &Entry) -> Self {
        let palette = palette(ui);
        let warning = |mark, words| Self { mark, colour: palette.warning.0, words };
        let error = |words| Self { mark: Icon::CircleX, colour: palette.error.0, words };
        match &entry.judgement {
            None => Self { mark: Icon::Clock, colour: palette.weak.0, words: "waits to be checked" },
            Some(Err(_)) => error("cannot be checked"),
            Some(Ok(judgement)) => match judgement.verdict {
                Verdict::Assumed if judgement.warnings.is_empty() => {
                    Self { mark: Icon::ShieldCheck, colour: palette.accent.0, words: "is assumed" }
                }
                Verdict::Assumed => warning(Icon::TriangleAlert, "is assumed, with a warning"),
                Verdict::Holds if let Some(answer) = &judgement.answer => match answer.number {
                    Some(_) => Self { mark: Icon::CircleCheck, colour: palette.good.0, words: "is answered" },
                    None => warning(Icon::TriangleAlert, "finds no limit"),
                },
                Verdict::Holds if judgement.is_vacuous => warning(Icon::TriangleAlert, "holds, but tests nothing"),
                Verdict::Holds if !judgement.warnings.is_empty() => {
                    warning(Icon::TriangleAlert, "holds, with a warning")
                }
                Verdict::Holds => Self { mark: Icon::CircleCheck, colour: palette.good.0, words: "holds" },
                Verdict::Violated => error("is violated"),
                Verdict::Unknown(_) => warning(Icon::CircleAlert, "is unknown"),
            },
        }
    }
}

/// `shown` is the name of the spec to show. With none, it shows what needs no spec.
pub fn show(ui: &mut Ui, side: Frame, view: View, checked: &Checked, shown: Option<&str>, out: &mut Outbox) {
    let shown = view.proofs.specs.iter().find(|entry| Some(entry.name.as_str()) == shown);
    let widest = (ui.available_width() - 520.0).max(240.0);
    Panel::left("specs")
        .frame(side)
        .default_size(340.0)
        .size_range(240.0..=widest)
        .show(ui, |ui| list(ui, view, shown, out));
    let centre = side.fill(palette(ui).canvas.0).inner_margin(2 * sizes().margin);
    CentralPanel::default().frame(centre).show(ui, |ui| {
        ScrollArea::vertical().id_salt(shown.map(|entry| &entry.name)).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(820.0));
            match shown {
                Some(entry) => detail::spec(ui, view, checked, entry, out),
                None => detail::overview(ui, view, checked, out),
            }
        });
    });
}

fn list(ui: &mut Ui, view: View, shown: Option<&Entry>, out: &mut Outbox) {
    let colour = if view.proofs.notices.is_empty() { palette(ui).weak.0 } else { palette(ui).warning.0 };
    let overview = list_row(ui, shown.is_none(), Icon::ScanSearch, colour, "Automatic checks");
    if overview.accessible_name("Automatic checks").clicked() {
        out.push(Intent::ShowSpec(None));
    }
    section(ui, "Specs");
    widgets::action_button(ui, out, Action::NewSpec, widgets::button);
    if view.proofs.specs.is_empty() {
        hint(
            ui,
            "A spec says what the NPC must always or never do. \
             It is proved again after every edit, and by `sheaf test`.",
        );
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for entry in &view.proofs.specs {
            let standing = Standing::of(ui, entry);
            let sentence = format!("{} {}", entry.name, standing.words);
            let is_shown = shown.is_some_and(|shown| shown.name == entry.name);
            let row = list_row(ui, is_shown, standing.mark, standing.colour, &entry.name);
            if row.accessible_name(&sentence).on_hover_text(&sentence).clicked() {
                out.push(Intent::ShowSpec(Some(entry.name.clone())));
            }
        }
    });
}

fn list_row(ui: &mut Ui, is_shown: bool, mark: Icon, colour: Color32, label: &str) -> Response {
    let atoms = (RichText::new(mark.to_string()).color(colour), label, egui::Atom::grow());
    ui.add(Button::selectable(is_shown, atoms).truncate().min_size(egui::vec2(ui.available_width(), 0.0)))
}
