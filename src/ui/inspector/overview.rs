//! What a module is, and its classes.

use egui::{RichText, Ui};

use crate::editor::{Command, ModuleRef};
use crate::ui::dialogs::AddClass;
use crate::ui::forms::{Form, interface_card, short_path};
use crate::ui::icon::Icon;
use crate::ui::outbox::Intent;
use crate::ui::view::View;
use crate::ui::widgets::{self, faint, hint, icon_button, section, split_row, truncated};

pub(super) fn show(ui: &mut Ui, view: View, target: &ModuleRef, form: &mut Form) {
    super::mistakes(ui, target, form.module, form.out);
    interface_card(ui, form.module, form.interface);
    if matches!(target, ModuleRef::Instance { .. }) {
        hint(ui, "This is the project's own copy, before its renames. Changes here leave the library as it is.");
    }
    form.description(ui);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().combo_width = 130.0;
        ui.vertical(|ui| form.layer_menu(ui));
        ui.vertical(|ui| form.game(ui, &view.survey.games));
    });
    form.tags(ui);
    if form.module.members.is_empty() {
        classes(ui, target, form);
    }
}

fn classes(ui: &mut Ui, target: &ModuleRef, form: &mut Form) {
    section(ui, "Classes");
    let module = form.module;
    for (index, (choices, interface)) in module.definition.classes.iter().zip(module.interfaces()).enumerate() {
        let files = Vec::from_iter(choices.files.iter().map(|path| short_path(path))).join(", ");
        let remove = |ui: &mut Ui| {
            let is_removed = icon_button(ui, Icon::X, &format!("Remove {files}")).clicked();
            ui.label(faint(interface.game.as_deref().unwrap_or("any game")));
            if choices.linked {
                ui.label(faint("linked,")).on_hover_text(choices.files.join("\n"));
            }
            is_removed
        };
        let name = |ui: &mut Ui| {
            truncated(ui, RichText::new(&files).monospace());
        };
        if split_row(ui, remove, name) {
            form.out.edit(Command::RemoveClass { target: target.clone(), class: index });
        }
    }
    if widgets::button(ui, Icon::Plus, "Add a class…").on_hover_text("For another language or game").clicked() {
        form.out.push(Intent::open(AddClass::to(target.clone())));
    }
}
