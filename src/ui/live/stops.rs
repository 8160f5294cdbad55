//! The breakpoints that pause the game.

use egui::{Popup, PopupCloseBehavior, RichText, Ui};

use super::viewer::Viewer;
use crate::engine::Machine;
use crate::live::Breakpoints;
use crate::text::Diagnostic;
use crate::ui::debugger;
use crate::ui::icon::Icon;
use crate::ui::theme::palette;
use crate::ui::widgets::fields::{is_entered, line};
use crate::ui::widgets::{self, split_row};
use crate::verify::Condition;

#[derive(Default)]
pub struct Stops {
    sought: String,
    condition: String,
    mistake: Option<Diagnostic>,
}

impl Stops {
    pub fn button(&mut self, ui: &mut Ui, viewer: &Viewer, breakpoints: &mut Breakpoints) {
        let label = match breakpoints.plain.len() + breakpoints.conditions.len() + usize::from(breakpoints.on_breaches)
        {
            0 => "Breakpoints".to_owned(),
            count => format!("Breakpoints ({count})"),
        };
        let button = widgets::button(ui, Icon::CircleDot, &label);
        let Some(stretch) = &viewer.stretch else { return };
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(330.0);
            ui.checkbox(&mut breakpoints.are_for_picked, "Only for the picked NPC");
            ui.checkbox(&mut breakpoints.on_breaches, "When a spec or an assumption is broken");
            self.conditions(ui, &stretch.design.machine, &mut breakpoints.conditions);
            ui.separator();
            debugger::breakpoints(ui, &stretch.design.machine, &mut breakpoints.plain, &mut self.sought);
        });
    }

    fn conditions(&mut self, ui: &mut Ui, machine: &Machine, conditions: &mut Vec<String>) {
        conditions.retain(|text| {
            let remove = |ui: &mut Ui| widgets::icon_button(ui, Icon::X, &format!("Remove {text}")).clicked();
            !split_row(ui, remove, |ui| drop(widgets::truncated(ui, RichText::new(text).monospace())))
        });
        let field = ui.add(line(&mut self.condition, "A condition, such as Vitals.health < 0.3"));
        if is_entered(&field.accessible_name("Condition")) && !self.condition.trim().is_empty() {
            self.mistake = Condition::new(&self.condition, machine).err();
            if self.mistake.is_none() {
                conditions.push(std::mem::take(&mut self.condition).trim().to_owned());
            }
        }
        if let Some(mistake) = &self.mistake {
            widgets::note(ui, &mistake.message, palette(ui).error.0);
        }
    }
}
