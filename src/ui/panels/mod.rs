//! The window's fixed parts.

pub mod board;
mod cards;
mod follow;
mod group;
pub mod library;
pub mod problems;
pub mod tabs;
pub mod top_bar;
pub mod welcome;

use std::path::Path;

use egui::{Align2, Area, Color32, Context, Frame, Id, Label, LayerId, Margin, Order, Panel, Response, Ui, vec2};

use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::{self, palette, sizes};
use super::view::View;
use super::widgets::{self, faint, split_row, truncated};
use crate::check::Severity;
use crate::text::Diagnostic;

/// What is being dragged.
pub enum Dragged {
    Module(String),
    /// By its position in the current project.
    Instance(usize),
}

pub fn folder_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Why what the designer tried did not happen, or what else it did. It floats, so that nothing moves under the pointer.
pub fn notice(context: &Context, severity: Severity, notice: &Diagnostic, unsaved: Option<&str>, out: &mut Outbox) {
    let area = Area::new(Id::unique("notice")).order(Order::Foreground).anchor(Align2::CENTER_BOTTOM, [0.0, -76.0]);
    area.show(context, |ui| {
        let (mark, colour) = palette(ui).severity(severity);
        let fill = palette(ui).panel.0.blend(colour.gamma_multiply(0.15));
        let frame = Frame::popup(ui.style()).fill(fill).stroke((1.0, colour));
        frame.inner_margin(sizes().margin).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                widgets::icon(ui, mark, colour);
                ui.vertical(|ui| {
                    ui.set_width(480.0);
                    widgets::diagnostic_text(ui, notice);
                    if let Some(text) = unsaved
                        && ui.button("Copy what I typed").clicked()
                    {
                        context.copy_text(text.to_owned());
                    }
                });
                if widgets::icon_button(ui, Icon::X, "Dismiss").clicked() {
                    out.push(Intent::Dismiss);
                }
            });
        });
    });
}

pub fn status_bar(ui: &mut Ui, view: View, status: &str) {
    let status = if status.is_empty() { "Every edit is saved at once." } else { status };
    let show_status = |ui: &mut Ui| {
        truncated(ui, faint(status));
    };
    let show_folder = |ui: &mut Ui| truncated(ui, faint(view.workspace.root().display().to_string()));
    let frame = Frame::new().fill(palette(ui).panel.0).inner_margin(Margin::symmetric(sizes().margin, 0));
    Panel::bottom("status").frame(frame).show(ui, |ui| {
        let folder_width = ui.available_width() / 4.0;
        let folder_row = |ui: &mut Ui| {
            ui.set_max_width(folder_width);
            show_folder(ui)
        };
        split_row(ui, |ui| ui.scope(folder_row), show_status);
    });
}

/// Says what dropping would do, while files are held over the window.
pub fn drop_overlay(context: &Context) {
    if context.input(|input| input.raw.hovered_files.is_empty()) {
        return;
    }
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::unique("drop")));
    let screen = context.content_rect();
    let advice = "Drop charts, classes, a folder or a role file to import";
    painter.rect_filled(screen, 0.0, Color32::from_black_alpha(190));
    painter.text(screen.center(), Align2::CENTER_CENTER, advice, theme::bold(20.0), Color32::WHITE);
}

/// Shows a name at the pointer while it is dragged.
fn drag_label(ui: &Ui, response: &Response, name: &str) {
    if response.dragged()
        && let Some(pointer) = ui.ctx().pointer_interact_pos()
    {
        // Or the search field would keep Ctrl+Z from undoing the drop.
        ui.memory_mut(|memory| memory.stop_text_input());
        let corner = pointer + vec2(14.0, 10.0);
        let area = Area::new(Id::unique("dragged")).order(Order::Tooltip).interactable(false).fixed_pos(corner);
        area.show(ui.ctx(), |ui| Frame::popup(ui.style()).show(ui, |ui| ui.add(Label::new(name).extend())));
    }
}
