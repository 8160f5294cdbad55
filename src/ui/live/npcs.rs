//! The list of the games' NPCs.

use egui::{Align2, FontId, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use crate::live::{Picture, Request, Row, Standing};
use crate::text::count;
use crate::ui::icon::Icon;
use crate::ui::theme::{self, palette, sizes};
use crate::ui::widgets::{fields, hint, paint_line};

const ROW_HEIGHT: f32 = 36.0;

#[derive(Default)]
pub struct List {
    sought: String,
    reveals_picked: bool,
}

impl List {
    pub fn reveal_picked(&mut self) {
        self.sought.clear();
        self.reveals_picked = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, picture: &Picture, requests: &mut Vec<Request>) {
        let prompt = format!("Find among {}, or a state…", count(picture.rows.len(), "NPC"));
        ui.add(fields::line(&mut self.sought, &prompt)).accessible_name("Find an NPC");
        let sought = self.sought.to_lowercase();
        let has_all_words = |row: &&Row| sought.split_whitespace().all(|word| row.words.contains(word));
        let rows = Vec::from_iter(picture.rows.iter().map(|row| &**row).filter(has_all_words));
        if rows.is_empty() {
            hint(ui, "No NPC has that in its name or its states.");
        }
        let picked = picture.picked.as_ref().map(|picked| picked.row.key);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().id_salt("npcs").auto_shrink(false);
        if std::mem::take(&mut self.reveals_picked)
            && let Some(place) = rows.iter().position(|row| Some(row.key) == picked)
        {
            area = area.vertical_scroll_offset((place as f32 - 1.0).max(0.0) * ROW_HEIGHT);
        }
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            for row in &rows[range] {
                if show_row(ui, row, Some(row.key) == picked) {
                    requests.push(Request::Pick(row.key));
                }
            }
        });
    }
}

fn doing(row: &Row) -> String {
    let words = match &row.standing {
        Standing::NotStarted => "not started".to_owned(),
        Standing::Stopped(_) => "stopped".to_owned(),
        Standing::OutOfStep(_) => format!("out of step: {}", row.states),
        Standing::UnknownCharts => format!("other charts: {}", row.states),
        Standing::InStep => row.states.clone(),
    };
    if row.is_gone { format!("gone: {words}") } else { words }
}

/// Returns whether it was clicked.
fn show_row(ui: &mut Ui, row: &Row, is_picked: bool) -> bool {
    let palette = palette(ui);
    let doing = doing(row);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_picked, format!("{}: {doing}", row.name)));
    if is_picked || response.hovered() {
        ui.painter().rect_filled(rect, 4.0, if is_picked { palette.selected.0 } else { palette.hovered.0 });
    }
    let left = rect.left_center() + vec2(6.0, 0.0);
    let small = FontId::proportional(sizes().small_text);
    let colour = if row.is_gone { palette.weak.0 } else { palette.text.0 };
    paint_line(
        ui,
        left - vec2(0.0, 8.0),
        rect.width() - 30.0,
        &row.name,
        theme::bold(sizes().small_text + 0.5),
        colour,
    );
    paint_line(ui, left + vec2(0.0, 8.0), rect.width() - 12.0, &doing, small.clone(), palette.weak.0);
    if !row.breaches.is_empty() {
        ui.painter().text(
            rect.right_top() + vec2(-12.0, 10.0),
            Align2::CENTER_CENTER,
            Icon::CircleX,
            small,
            palette.error.0,
        );
    }
    if row.places.is_empty() { response.clicked() } else { response.on_hover_text(&row.places).clicked() }
}
