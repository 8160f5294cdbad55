//! Imports and calls, which belong to one class.

use egui::{RichText, Ui};

use super::Form;
use crate::module::{Choice, Offer};
use crate::text::quoted_list;
use crate::ui::widgets::{hint, section};

impl Form<'_> {
    pub fn imports(&mut self, ui: &mut Ui) {
        section(ui, "Imports from the game");
        let interface = self.interface;
        let class = match interface.class_index {
            Some(class) if !interface.imports.is_empty() => class,
            _ => {
                hint(ui, "There are no imports, so nothing ties the module to one game.");
                return;
            }
        };
        hint(ui, "Tick those that only one game has. A module with none suits any game.");
        for import in &interface.imports {
            if let Some(is_from_game) = tick(ui, &import.name, import.is_from_game) {
                self.choose(Choice::GameImport { class, name: import.name.clone(), is_from_game });
            }
        }
    }

    pub fn calls(&mut self, ui: &mut Ui) {
        let Some(class) = self.interface.class_index else {
            self.calls_to_game(ui);
            section(ui, "Calls between modules");
            hint(ui, "The module has no class, so it makes none and offers none.");
            return;
        };
        self.calls_made(ui, class);
        self.calls_offered(ui, class);
        self.calls_to_game(ui);
    }

    fn calls_made(&mut self, ui: &mut Ui, class: usize) {
        section(ui, "Calls to other modules");
        let calls = &self.interface.calls;
        if calls.is_empty() {
            hint(ui, "The class calls no method of its fields.");
        } else {
            hint(ui, "Tick those that another module must answer.");
        }
        for call in calls {
            if let Some(is_to_module) = tick(ui, &call.key(), call.is_to_module) {
                self.choose(Choice::Call { class, key: call.key(), is_to_module });
            }
        }
    }

    fn calls_offered(&mut self, ui: &mut Ui, class: usize) {
        section(ui, "Calls offered");
        let offers = &self.interface.offers;
        if offers.is_empty() {
            hint(ui, "The class has no public methods.");
        } else {
            hint(ui, "Tick the methods that are there for other modules to call.");
        }
        for offer in offers {
            if let Some(is_offered) = tick(ui, &offer.method, offer.is_offered) {
                self.choose(Choice::Offer { class, method: offer.method.clone(), is_offered });
            }
            describe_offer(ui, offer);
        }
    }
}

fn describe_offer(ui: &mut Ui, offer: &Offer) {
    let mut about = offer.description.clone();
    if !offer.sends.is_empty() {
        about = format!("{about} May send {}.", quoted_list(&offer.sends));
    }
    let about = about.trim();
    if about.is_empty() {
        return;
    }
    ui.add_space(-ui.spacing().item_spacing.y - 2.0);
    let indent = egui::Margin { left: 22, ..Default::default() };
    egui::Frame::new().inner_margin(indent).show(ui, |ui| hint(ui, about));
}

/// Returns the new state if the designer changed it.
fn tick(ui: &mut Ui, name: &str, mut is_ticked: bool) -> Option<bool> {
    let checkbox = ui.checkbox(&mut is_ticked, RichText::new(name).monospace());
    if checkbox.changed() { Some(is_ticked) } else { None }
}
