//! Inputs. Each has a name, by which screen readers and tests know it.

use egui::{ComboBox, Key, Margin, Modifiers, Response, TextEdit, Ui, vec2};

use super::note;
use crate::module::ValueKind;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;

pub fn line<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text).hint_text(placeholder(hint)).margin(Margin::symmetric(7, 5)).desired_width(f32::INFINITY)
}

fn placeholder(hint: &str) -> egui::RichText {
    egui::RichText::new(hint).italics()
}

/// Selects all of a field's text and gives it the keyboard.
pub fn focus_all(response: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(&response.ctx, response.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&response.ctx, response.id);
    response.request_focus();
}

pub fn is_entered(response: &Response) -> bool {
    response.lost_focus() && response.ctx.input(|input| input.key_pressed(Key::Enter))
}

/// A line that is saved when the designer leaves it.
pub fn saved_line(
    ui: &mut Ui,
    out: &mut Outbox,
    name: &str,
    saved: &str,
    hint: &str,
    intent: impl FnOnce(&str) -> Intent,
) -> Response {
    let id = ui.make_persistent_id(name);
    out.field(ui, id, saved, |ui, text| ui.add(line(text, hint).id(id)).accessible_name(name), intent)
}

pub fn saved_paragraph(
    ui: &mut Ui,
    out: &mut Outbox,
    name: &str,
    saved: &str,
    hint: &str,
    intent: impl FnOnce(&str) -> Intent,
) {
    let id = ui.make_persistent_id(name);
    let show = |ui: &mut Ui, text: &mut String| {
        let edit = TextEdit::multiline(text)
            .id(id)
            .hint_text(placeholder(hint))
            .margin(Margin::symmetric(7, 5))
            .desired_rows(3);
        ui.add(edit.desired_width(f32::INFINITY)).accessible_name(name)
    };
    out.field(ui, id, saved, show, intent);
}

/// The words of a list typed with commas between.
pub fn comma_separated(text: &str) -> Vec<String> {
    text.split([',', ';', '，']).map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()).collect()
}

/// An editor for a parameter's value. An emptied field means no value of its own.
pub fn value(
    ui: &mut Ui,
    out: &mut Outbox,
    name: &str,
    kind: ValueKind,
    saved: Option<&str>,
    intent: impl Fn(Option<String>) -> Intent,
) {
    if kind == ValueKind::Boolean {
        ui.horizontal(|ui| {
            for word in ["true", "false"] {
                if ui.radio(saved == Some(word), word).accessible_name(format!("{name} {word}")).clicked() {
                    out.push(intent(Some(word.to_owned())));
                }
            }
        });
        return;
    }
    let is_value = |text: &str| kind == ValueKind::Text || !text.trim().is_empty();
    let hint = if saved.is_some() && kind == ValueKind::Text { "Empty text" } else { "No value" };
    let response = saved_line(ui, out, name, saved.unwrap_or(""), hint, |text| {
        if is_value(text) { intent(Some(text.to_owned())) } else { intent(None) }
    });
    if let Some(text) = out.typed(response.id).or(saved)
        && is_value(text)
        && let Err(error) = kind.parse(text)
    {
        note(ui, &error.message, palette(ui).error.0);
    }
}

const LONGEST_PLAIN_LIST: usize = 12;

/// What has been typed since the list was opened, in lower case.
fn typed_ahead(ui: &mut Ui) -> String {
    let id = ui.scope_id().with("typed ahead");
    let pass = ui.ctx().cumulative_pass_nr();
    let mut text = match ui.data(|data| data.get_temp::<(u64, String)>(id)) {
        Some((last_pass, text)) if last_pass + 1 >= pass => text,
        _ => String::new(),
    };
    ui.add(line(&mut text, "Type to narrow").desired_width(200.0)).request_focus();
    ui.data_mut(|data| data.insert_temp(id, (pass, text.clone())));
    text.trim().to_lowercase()
}

/// A drop-down list. Returns the option that was picked, if it is a new one.
pub fn pick<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    current: &T,
    options: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> String,
) -> Option<T> {
    let mut picked = None;
    let combo = ComboBox::from_id_salt(name)
        .icon(|ui, rect, _, _| paint_chevron(ui, rect))
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .selected_text(label(current))
        .show_ui(ui, |ui| picked = option_list(ui, current, Vec::from_iter(options), &label));
    combo.response.accessible_name(name);
    picked
}

fn paint_chevron(ui: &Ui, rect: egui::Rect) {
    let centre = rect.center();
    let points = vec![centre + vec2(-2.0, -2.0), centre + vec2(2.0, 2.0), centre + vec2(6.0, -2.0)];
    ui.painter().line(points, egui::Stroke::new(1.3, palette(ui).weak.0));
}

fn option_list<T: PartialEq>(ui: &mut Ui, current: &T, mut options: Vec<T>, label: impl Fn(&T) -> String) -> Option<T> {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    if options.len() > LONGEST_PLAIN_LIST {
        let sought = typed_ahead(ui);
        options.retain(|option| label(option).to_lowercase().contains(&sought));
    }
    if options.is_empty() {
        ui.weak("There is none.");
    }
    let mut picked = None;
    let takes_the_only_one = options.len() == 1 && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    for option in options {
        let is_current = option == *current;
        if ui.selectable_label(is_current, label(&option)).clicked() || takes_the_only_one {
            picked = if is_current { None } else { Some(option) };
            ui.close();
        }
    }
    picked
}
