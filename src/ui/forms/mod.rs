//! The forms that describe a module. The wizard and the inspector show the same ones.

mod card;
mod class;
mod events;
mod methods;
mod parameters;

use egui::Ui;

pub use card::interface_card;
pub use events::direction_and_source;

use super::outbox::{Intent, Outbox};
use super::theme::{layer_icon, palette};
use super::widgets::fields::{comma_separated, pick, saved_line, saved_paragraph};
use super::widgets::{hint, section};
use crate::module::{Choice, Games, Interface, Layer, Module};
use crate::text::paths;

pub struct Form<'a> {
    pub module: &'a Module,
    /// The interface with the class that is being described.
    pub interface: &'a Interface,
    /// Says whose choice it is: the wizard's draft's, or a stored module's.
    pub intent: &'a dyn Fn(Choice) -> Intent,
    pub out: &'a mut Outbox,
}

impl Form<'_> {
    fn choose(&mut self, choice: Choice) {
        self.out.push((self.intent)(choice));
    }

    fn line(&mut self, ui: &mut Ui, name: &str, saved: &str, placeholder: &str, choice: impl FnOnce(String) -> Choice) {
        saved_line(ui, self.out, name, saved, placeholder, |text| (self.intent)(choice(text.to_owned())));
    }

    /// A field that adds something to a list. Leaving it blank adds nothing.
    fn adder(&mut self, ui: &mut Ui, name: &str, placeholder: &str, choice: impl FnOnce(String) -> Choice) {
        saved_line(ui, self.out, name, "", placeholder, |text| {
            if text.trim().is_empty() {
                return Intent::Dismiss;
            }
            (self.intent)(choice(text.to_owned()))
        });
    }

    pub fn description(&mut self, ui: &mut Ui) {
        section(ui, "Description");
        let saved = &self.interface.description;
        let intent = |text: &str| (self.intent)(Choice::Description(text.to_owned()));
        saved_paragraph(ui, self.out, "Description", saved, "What it does, for whoever reuses it", intent);
    }

    pub fn game(&mut self, ui: &mut Ui, games: &Games) {
        section(ui, "Game");
        let interface = self.interface;
        let mut options = Vec::new();
        if !interface.has_game_imports() {
            options.push(None);
        }
        options.extend(games.names().into_iter().map(Some));
        let label = |game: &Option<&str>| game.unwrap_or("Any game").to_owned();
        if let Some(game) = pick(ui, "Module's game", &interface.game.as_deref(), options, label) {
            self.choose(Choice::Game { class: interface.class_index, game: game.map(str::to_owned) });
        }
        if interface.has_game_imports() {
            hint(ui, "The class has game imports, which tie it to one game.");
        }
    }

    /// Every layer with what it is for.
    pub fn layer_list(&mut self, ui: &mut Ui) {
        section(ui, "Layer");
        egui::Grid::new("layers").spacing([18.0, 0.0]).show(ui, |ui| {
            for layer in Layer::ALL {
                let label = egui::RichText::new(format!("{} {}", layer_icon(layer), layer.label()))
                    .color(palette(ui).layer(layer));
                if ui.radio(layer == self.interface.layer, label).accessible_name(layer.label()).clicked() {
                    self.choose(Choice::Layer(layer));
                }
                ui.weak(purpose(layer));
                ui.end_row();
            }
        });
    }

    pub fn layer_menu(&mut self, ui: &mut Ui) {
        section(ui, "Layer");
        let label = |layer: &Layer| layer.label().to_owned();
        if let Some(layer) = pick(ui, "Module's layer", &self.interface.layer, Layer::ALL, label) {
            self.choose(Choice::Layer(layer));
        }
    }

    pub fn tags(&mut self, ui: &mut Ui) {
        section(ui, "Tags");
        let saved = self.module.definition.tags.join(", ");
        let placeholder = "Words to find it by, with commas between";
        self.line(ui, "Tags", &saved, placeholder, |text| Choice::Tags(comma_separated(&text)));
    }
}

fn purpose(layer: Layer) -> &'static str {
    match layer {
        Layer::Sensor => "Turns the game's state into events.",
        Layer::Analyzer => "Draws conclusions from other events.",
        Layer::Memorizer => "Remembers, and answers calls.",
        Layer::Strategizer => "Picks the NPC's goal.",
        Layer::Decider => "Decides how to reach a goal.",
        Layer::Executor => "Carries a decision out, step by step.",
        Layer::Coordinator => "Settles conflicts between actions.",
        Layer::Actuator => "Acts on the game.",
    }
}

/// Lets the designer say which of several classes the forms are about.
pub fn class_picker(ui: &mut Ui, module: &Module, index: &mut usize) {
    *index = (*index).min(module.interfaces().len() - 1);
    if module.classes.len() > 1 {
        ui.horizontal(|ui| {
            ui.weak("With the class");
            let label = |index: &usize| {
                module.definition.classes[*index].files.first().map_or("", |path| short_path(path)).to_owned()
            };
            if let Some(picked) = pick(ui, "Class", index, 0..module.classes.len(), label) {
                *index = picked;
            }
        });
    }
}

pub fn link_choice(ui: &mut Ui, is_linked: &mut bool) {
    let tip = "Sheaf watches the file where it is. It makes no copy, and an export leaves the class out.";
    ui.checkbox(is_linked, "Leave the class in the game's own folder").on_hover_text(tip);
}

/// A linked file's way from the workspace is too long for a list.
pub fn short_path(path: &str) -> &str {
    if paths::is_linked(path) { paths::file_name(path) } else { path }
}
