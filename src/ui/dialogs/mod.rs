//! Modal dialogs. One is open at a time.

mod condition;
mod creating;
mod export;
mod folder_import;
mod games;
mod masks;
mod palette;
mod profile;
mod prompts;
mod recording;
mod recovery;
mod rewiring;
mod role_import;
mod scenario;
mod spec;
mod trace;
mod update;
mod wizard;

use std::path::{Path, PathBuf};

use egui::{Context, Frame, Key, Modal, Popup, Ui};

pub use creating::{NewGroup, NewModule};
pub use export::Export;
pub use folder_import::FolderImport;
pub use games::Games;
pub use masks::Masks;
pub use palette::Palette;
pub use prompts::{AddClass, NamePrompt, SavePicture, WorkspacePrompt};
pub use recording::SaveRecording;
pub use recovery::{Trash, UnsavedText};
pub use rewiring::{Replace, Rewire, consequences};
pub use scenario::SaveScenario;
pub use spec::EditSpec;
pub use trace::OpenTrace;
pub use update::Update;
pub use wizard::Wizard;

use super::outbox::{Intent, Outbox};
use super::theme::sizes;
use super::view::View;
use super::widgets::{self, split_row};
use crate::editor::Command;
use crate::module::{Choice, is_script};
use crate::text::{Diagnostic, Result};
use crate::workspace::{gather, recordings, role};

pub enum Submission {
    /// A job is at work. The dialog stays open, and submits itself again when that ends.
    Pending,
    Edit(Command),
    OpenWorkspace(PathBuf),
    /// Opens a run in the debugger, with words that report it.
    Replay(crate::simulate::Scenario, String),
    /// Shows the NPCs of a recording.
    Recording(Box<dyn std::io::Read + Send>),
    /// The work is done, and these words report it.
    Done(String),
}

/// The view is absent on the welcome page.
pub trait Dialog {
    fn title(&self) -> String;

    /// The width, and for a dialog whose body fills it the height.
    fn size(&self) -> (f32, Option<f32>) {
        (460.0, None)
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox);

    /// The main button's label and whether it is enabled. A dialog with none is only looked at and closed.
    fn main_button(&self, _view: Option<View>) -> Option<(String, bool)> {
        None
    }

    /// Buttons that stand left of the main one, added from the right.
    fn more_buttons(&mut self, _ui: &mut Ui) {}

    fn cancel_label(&self) -> &'static str {
        "Cancel"
    }

    fn submit(&mut self, _view: Option<View>) -> Result<Submission> {
        Ok(Submission::Done(String::new()))
    }

    /// In a field for a path, Enter looks at the path and does not submit.
    fn has_paths_to_look_at(&self) -> bool {
        false
    }

    /// Whether closing it would lose something, so that only its own button may.
    fn holds_work(&self) -> bool {
        false
    }

    /// Text that the dialog alone holds, which must outlive a crash.
    fn unsaved_text(&self) -> Option<String> {
        None
    }

    fn choose(&mut self, _choice: Choice) -> Result<()> {
        Ok(())
    }

    /// Offers files that were dropped on the window. Returns whether the dialog took them.
    fn take_paths(&mut self, _context: &Context, _paths: &[PathBuf]) -> bool {
        false
    }

    /// Whether a job of the dialog's is running.
    fn is_busy(&self) -> bool {
        false
    }
}

pub fn show(
    context: &Context,
    dialog: &mut dyn Dialog,
    error: Option<&Diagnostic>,
    view: Option<View>,
    out: &mut Outbox,
) {
    let is_escaped = !Popup::is_any_open(context) && context.input(|input| input.key_pressed(Key::Escape));
    let is_entered = !Popup::is_any_open(context) && context.input(|input| input.key_pressed(Key::Enter));
    let focused = context.memory(|memory| memory.focused());
    let is_in_field = context.text_edit_focused();
    let frame = Frame::popup(&context.global_style()).inner_margin(18).corner_radius(sizes().radius + 4);
    let room = context.content_rect().size() - egui::vec2(80.0, 170.0);
    let (width, height) = dialog.size();
    let modal = Modal::new(egui::Id::unique(("dialog", dialog.title()))).frame(frame).show(context, |ui| {
        ui.set_width(width.min(room.x));
        widgets::truncated(ui, egui::RichText::new(dialog.title()).heading());
        ui.add_space(4.0);
        let mut content = |ui: &mut Ui| {
            ui.push_id("body", |ui| dialog.body(ui, view, out));
        };
        match height {
            Some(height) => {
                let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), height.min(room.y)));
                content(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)));
            }
            None => content(ui),
        }
        ui.add_space(sizes().gap);
        footer(ui, dialog, view, out);
    });
    keep_menus_above(context, modal.response.layer_id);
    if let Some(error) = error {
        refusal_above(context, modal.response.rect, error);
    }
    // A button that has the keyboard takes Enter itself, and so does a field of several lines.
    let has_left_field = is_in_field && !context.text_edit_focused() && !dialog.has_paths_to_look_at();
    let is_ready = dialog.main_button(view).is_some_and(|(_, is_ready)| is_ready) && !dialog.is_busy();
    if is_entered && is_ready && (focused.is_none() || has_left_field) && !out.has_intents() {
        out.push(Intent::Submit);
    }
    if is_escaped && !dialog.holds_work() {
        out.push(Intent::CloseDialog);
    }
}

/// A click that begins and ends in one frame raises both the dialog and the menu that it opens, in either order.
fn keep_menus_above(context: &Context, dialog: egui::LayerId) {
    for layer in context.memory(|memory| Vec::from_iter(memory.layer_ids())) {
        if layer.order == dialog.order && Popup::is_id_open(context, layer.id) {
            context.set_sublayer(dialog, layer);
        }
    }
}

/// It floats, so that the form does not shift under the pointer.
fn refusal_above(context: &Context, dialog: egui::Rect, error: &Diagnostic) {
    let area = egui::Area::new(egui::Id::unique("refusal")).order(egui::Order::Tooltip).interactable(false);
    area.pivot(egui::Align2::LEFT_BOTTOM).fixed_pos(dialog.left_top() - egui::vec2(0.0, 4.0)).show(context, |ui| {
        Frame::popup(ui.style()).inner_margin(0).show(ui, |ui| {
            ui.set_width(dialog.width() - 2.0);
            widgets::error(ui, error);
        });
    });
}

fn footer(ui: &mut Ui, dialog: &mut dyn Dialog, view: Option<View>, out: &mut Outbox) {
    let main_button = dialog.main_button(view);
    let cancel_label = if main_button.is_some() { dialog.cancel_label() } else { "Close" };
    let mut is_submitted = false;
    let mut is_cancelled = false;
    let right = |ui: &mut Ui| {
        if let Some((label, is_ready)) = main_button {
            let is_enabled = is_ready && !dialog.is_busy();
            is_submitted = ui.add_enabled_ui(is_enabled, |ui| widgets::primary(ui, None, &label)).inner.clicked();
        }
        dialog.more_buttons(ui);
    };
    split_row(ui, right, |ui| is_cancelled = ui.button(cancel_label).clicked());
    if is_submitted {
        out.push(Intent::Submit);
    }
    if is_cancelled {
        out.discard_typing();
        out.push(Intent::CloseDialog);
    }
}

/// The dialog that suits what was dropped or picked.
pub fn importer(context: &Context, view: View, paths: Vec<PathBuf>) -> Box<dyn Dialog> {
    let mut dialog: Box<dyn Dialog> = match &paths[..] {
        [only] if role::is_role_file(only) => {
            return Box::new(role_import::RoleImport::new(context, view, only.clone()));
        }
        [only] if is_trace(only) => Box::new(OpenTrace::default()),
        _ if is_one_module(&paths) => Box::new(Wizard::default()),
        _ => Box::new(FolderImport::default()),
    };
    dialog.take_paths(context, &paths);
    dialog
}

fn is_trace(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "trace") || recordings::open(path).is_some()
}

fn is_one_module(paths: &[PathBuf]) -> bool {
    let charts = paths.iter().filter(|path| is_chart(path)).count();
    charts <= 1 && paths.len() <= 4 && !paths.iter().any(|path| path.is_dir() || role::is_role_file(path))
}

fn is_chart(path: &Path) -> bool {
    gather::language_of(path).is_none() && !is_script(&path.to_string_lossy())
}

/// A list on the left, and on the right the one thing in it that is selected.
fn list_and_detail(ui: &mut Ui, width: f32, list: impl FnOnce(&mut Ui), detail: impl FnOnce(&mut Ui)) {
    let (left, right) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + width);
    let mut side = ui.new_child(egui::UiBuilder::new().id_salt("list").max_rect(left));
    egui::ScrollArea::vertical().auto_shrink(false).show(&mut side, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), list);
    });
    let right = right.with_min_x(right.left() + 14.0);
    detail(&mut ui.new_child(egui::UiBuilder::new().id_salt("detail").max_rect(right)));
}
