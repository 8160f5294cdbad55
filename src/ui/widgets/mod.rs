//! The parts that panels are made of.

pub mod camera;
pub mod code;
pub mod fields;
pub mod form;
mod highlight;
pub mod path_field;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Button, Color32, FontId, Frame, Label, Layout, Margin, Response, RichText, Sense, Stroke, Ui, vec2};

use super::action::Action;
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::{self, palette, sizes};
use crate::check::Severity;
use crate::module::Layer;
use crate::text::Diagnostic;

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(theme::bold(sizes().text))
}

pub fn faint(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

fn icon_text(icon: Icon) -> RichText {
    RichText::new(icon.to_string()).size(sizes().text + 1.0)
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) -> Response {
    ui.label(icon_text(icon).color(colour))
}

pub fn button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    ui.add(Button::new((icon_text(icon), label))).accessible_name(label)
}

/// The button that a view is there for.
pub fn primary(ui: &mut Ui, icon: Option<Icon>, label: &str) -> Response {
    let fill = palette(ui).accent.0;
    let colour = palette(ui).on_accent.0;
    let text = strong(label).color(colour);
    let button = match icon {
        Some(icon) => Button::new((icon_text(icon).color(colour), text)),
        None => Button::new(text),
    };
    ui.add(button.fill(fill).stroke(Stroke::new(1.0, fill))).accessible_name(label)
}

pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    sensing_icon_button(ui, icon, label, Sense::click())
}

/// Tab passes it by, so that typing one value after another never presses it.
pub fn reset_button(ui: &mut Ui, label: &str) -> Response {
    sensing_icon_button(ui, Icon::RotateCcw, label, Sense::CLICK)
}

fn sensing_icon_button(ui: &mut Ui, icon: Icon, label: &str, sense: Sense) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(5.0, 3.0));
    let response = ui.add(Button::new(icon_text(icon)).frame_when_inactive(false).sense(sense));
    ui.spacing_mut().button_padding = padding;
    response.accessible_name(label).on_hover_text(label)
}

pub fn menu_item(ui: &mut Ui, icon: Icon, label: &str) -> bool {
    button(ui, icon, label).clicked()
}

pub fn action_item(ui: &mut Ui, out: &mut Outbox, action: Action, is_enabled: bool) {
    let button = Button::new((icon_text(action.icon()), action.label())).shortcut_text(action.shortcut_text(ui.ctx()));
    if ui.add_enabled(is_enabled, button).accessible_name(action.label()).clicked() {
        out.push(Intent::Do(action));
    }
}

/// `make` is one of the kinds of button here.
pub fn action_button(ui: &mut Ui, out: &mut Outbox, action: Action, make: fn(&mut Ui, Icon, &str) -> Response) {
    let mut response = make(ui, action.icon(), action.label());
    let keys = action.shortcut_text(ui.ctx());
    if !keys.is_empty() {
        response = response.on_hover_text(faint(keys));
    }
    if response.clicked() {
        out.push(Intent::Do(action));
    }
}

pub fn primary_with_icon(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    primary(ui, Some(icon), label)
}

/// An underlined tab.
pub fn tab(ui: &mut Ui, label: &str, is_current: bool) -> Response {
    let colour = if is_current { palette(ui).text } else { palette(ui).weak };
    let text = RichText::new(label).color(colour.0);
    let response = ui.add(Button::new(text).frame_when_inactive(false).stroke(Stroke::NONE));
    if is_current {
        let underline = Stroke::new(2.0, palette(ui).accent.0);
        ui.painter().hline(response.rect.shrink(4.0).x_range(), response.rect.bottom() + 1.0, underline);
    }
    response
}

pub fn chip(ui: &mut Ui, text: impl Into<String>, colour: Color32) -> Response {
    let text = text.into();
    let mut job = LayoutJob::simple_singleline(text.clone(), FontId::proportional(sizes().small_text), colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(ui.max_rect().width() - 16.0);
    let galley = ui.painter().layout_job(job);
    let (rect, response) = ui.allocate_exact_size(galley.size() + vec2(14.0, 5.0), Sense::hover());
    ui.painter().rect_filled(rect, rect.height() / 2.0, colour.gamma_multiply(0.14));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &text));
    response
}

pub fn layer_chip(ui: &mut Ui, layer: Layer) {
    chip(ui, format!("{} {}", theme::layer_icon(layer), layer.label()), palette(ui).layer(layer));
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(sizes().gap);
    ui.label(section_title(title));
}

/// A section's title, and on its right the button that adds to it.
pub fn section_with_adder(ui: &mut Ui, title: &str, tip: &str) -> Response {
    let title = |ui: &mut Ui| {
        ui.label(section_title(title));
    };
    split_row(ui, |ui| icon_button(ui, Icon::Plus, tip), title)
}

fn section_title(title: &str) -> RichText {
    RichText::new(title.to_uppercase()).font(theme::bold(sizes().small_text - 1.0)).weak().extra_letter_spacing(0.6)
}

/// A message, with what stands in backquotes set as code.
fn message_job(ui: &Ui, text: &str, colour: Color32, size: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_message(ui, &mut job, text, colour, size);
    job
}

pub fn append_message(ui: &Ui, job: &mut LayoutJob, text: &str, colour: Color32, size: f32) {
    for (index, part) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        let font_id = if is_code { FontId::monospace(size - 1.0) } else { FontId::proportional(size) };
        let background = if is_code { palette(ui).weak.0.gamma_multiply(0.14) } else { Color32::TRANSPARENT };
        let format = TextFormat { font_id, color: colour, background, valign: Align::Center, ..TextFormat::default() };
        job.append(part, 0.0, format);
    }
}

pub fn message(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    ui.add(Label::new(message_job(ui, text, colour, sizes().text)).wrap())
}

pub fn hint(ui: &mut Ui, text: &str) -> Response {
    note(ui, text, palette(ui).weak.0)
}

pub fn note(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    ui.add(Label::new(message_job(ui, text, colour, sizes().small_text)).wrap())
}

/// A row whose right side takes what it needs, and whose left side takes the rest.
pub fn split_row<R>(ui: &mut Ui, right: impl FnOnce(&mut Ui) -> R, left: impl FnOnce(&mut Ui)) -> R {
    let row = |ui: &mut Ui| {
        let result = right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), left);
        result
    };
    let size = vec2(ui.available_width(), sizes().control);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), row).inner
}

pub fn truncated(ui: &mut Ui, text: impl Into<egui::WidgetText>) -> Response {
    ui.add(Label::new(text).truncate())
}

pub fn card<R>(ui: &mut Ui, is_marked: bool, content: impl FnOnce(&mut Ui) -> R) -> egui::InnerResponse<R> {
    let outline = if is_marked { palette(ui).accent } else { palette(ui).border };
    let frame =
        Frame::new().fill(palette(ui).raised.0).stroke(Stroke::new(1.0, outline.0)).corner_radius(sizes().radius);
    frame.inner_margin(Margin::symmetric(10, 7)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 4.0;
        content(ui)
    })
}

/// A tinted box with an icon, for something that needs attention.
pub fn banner(ui: &mut Ui, mark: Icon, colour: Color32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(colour.gamma_multiply(0.1))
        .stroke(Stroke::new(1.0, colour.gamma_multiply(0.5)))
        .corner_radius(sizes().radius);
    frame.inner_margin(Margin::symmetric(10, 7)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            icon(ui, mark, colour);
            ui.vertical(content);
        });
    });
}

pub fn diagnostic(ui: &mut Ui, diagnostic: &Diagnostic, severity: Severity) {
    let (mark, colour) = palette(ui).severity(severity);
    banner(ui, mark, colour, |ui| diagnostic_text(ui, diagnostic));
}

pub fn error(ui: &mut Ui, error: &Diagnostic) {
    diagnostic(ui, error, Severity::Error);
}

pub fn diagnostic_text(ui: &mut Ui, diagnostic: &Diagnostic) {
    message(ui, &diagnostic.message, palette(ui).text.0);
    if let Some(place) = &diagnostic.place {
        let (line, column) = place.line_and_column();
        hint(ui, &format!("{}, line {line}, column {column}", place.source.path));
        let excerpt: String = place.source.text[place.line()].trim().chars().take(200).collect();
        truncated(ui, RichText::new(excerpt).monospace());
    }
}

/// Says what an empty place is for, and what to do next.
pub fn empty_state(ui: &mut Ui, mark: Icon, title: &str, advice: &str, next: impl FnOnce(&mut Ui)) {
    ui.vertical_centered(|ui| {
        ui.add_space((ui.available_height() * 0.22).clamp(8.0, 120.0));
        ui.set_max_width(ui.available_width().min(380.0));
        ui.label(RichText::new(mark.to_string()).size(30.0).weak());
        ui.label(strong(title));
        ui.label(RichText::new(advice).weak());
        ui.add_space(sizes().gap / 2.0);
        next(ui);
    });
}

/// One line of text for a widget that paints itself, cut short with an ellipsis. Returns its width.
pub fn paint_line(ui: &Ui, left_centre: egui::Pos2, width: f32, text: &str, font: FontId, colour: Color32) -> f32 {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    let galley = ui.painter().layout_job(job);
    let size = galley.size();
    ui.painter().galley(left_centre - vec2(0.0, size.y / 2.0), galley, colour);
    size.x
}

/// `Move Actuator` for `MoveActuator`, so that a name can break between its words.
pub fn spaced_words(name: &str) -> String {
    let mut spaced = String::new();
    for character in name.chars() {
        let starts_word = character.is_uppercase() && spaced.ends_with(|last: char| last.is_lowercase() || last == '_');
        if starts_word {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced.replace("_ ", " ")
}

/// Shows how far a job has come. Returns whether the designer cancelled it.
pub fn progress(ui: &mut Ui, label: &str, fraction: f32) -> bool {
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(100));
    ui.label(label);
    ui.add(egui::ProgressBar::new(fraction).desired_height(6.0).fill(palette(ui).accent.0)).accessible_name(label);
    ui.button("Stop").clicked()
}

/// Lays a list's item out only while it is in sight, so that a long list costs little more than a short one.
pub fn if_visible(ui: &mut Ui, key: impl std::hash::Hash + std::fmt::Debug, content: impl FnOnce(&mut Ui)) {
    const GUESSED_HEIGHT: f32 = 60.0;
    const MARGIN: f32 = 600.0;
    let id = ui.make_persistent_id(&key);
    let size = vec2(1.0, ui.data(|data| data.get_temp(id)).unwrap_or(GUESSED_HEIGHT));
    if ui.clip_rect().expand(MARGIN).intersects(egui::Rect::from_min_size(ui.cursor().min, size)) {
        let height = ui.push_id(&key, content).response.rect.height();
        ui.data_mut(|data| data.insert_temp(id, height));
    } else {
        ui.allocate_space(size);
    }
}
