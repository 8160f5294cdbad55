//! The games that a workspace knows.

use egui::{ScrollArea, Ui};

use super::Dialog;
use crate::class::Language;
use crate::editor::Command;
use crate::module::{Game, GameChoices};
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::View;
use crate::ui::widgets::fields::{comma_separated, is_entered, line, pick, saved_line};
use crate::ui::widgets::{self, faint, hint, section, split_row, strong, truncated};

#[derive(Default)]
pub struct Games {
    new_name: String,
}

impl Dialog for Games {
    fn title(&self) -> String {
        "Games".to_owned()
    }

    fn size(&self) -> (f32, Option<f32>) {
        (580.0, Some(560.0))
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        let Some(view) = view else { return };
        let games = &view.survey.games;
        hint(
            ui,
            "A game's language picks among a module's classes, and its profile is what its projects export with. \
             A class with one of its imports is tied to it. \
             In a Mammoth bundle, its task class stands in for a module that has none.",
        );
        ScrollArea::vertical().max_height(ui.available_height() - 66.0).show(ui, |ui| {
            for name in games.names() {
                let game = games.get(name);
                widgets::card(ui, false, |ui| {
                    language_row(ui, &game, out);
                    text_rows(ui, &game, out);
                });
            }
        });

        section(ui, "Add a game");
        let mut is_name_entered = false;
        let name_field = |ui: &mut Ui| {
            let field = ui.add(line(&mut self.new_name, "Its name")).accessible_name("New game");
            is_name_entered = is_entered(&field);
        };
        let is_clicked = split_row(ui, |ui| ui.button("Add").clicked(), name_field);
        if (is_clicked || is_name_entered) && !self.new_name.trim().is_empty() {
            let name = std::mem::take(&mut self.new_name);
            let choices = GameChoices { language: Some(Language::Java), ..GameChoices::default() };
            out.edit(Command::DescribeGame { name, choices });
        }
    }
}

fn language_row(ui: &mut Ui, game: &Game, out: &mut Outbox) {
    let menu = |ui: &mut Ui| {
        let label =
            |language: &Option<Language>| language.map_or("Any language", |language| language.label()).to_owned();
        pick(ui, &format!("Language of {}", game.name), &game.language, Language::for_games().map(Some), label)
    };
    let title = |ui: &mut Ui| {
        truncated(ui, strong(&game.name));
    };
    if let Some(language) = split_row(ui, menu, title) {
        let choices = GameChoices { language, ..GameChoices::default() };
        out.edit(Command::DescribeGame { name: game.name.clone(), choices });
    }
}

fn text_rows(ui: &mut Ui, game: &Game, out: &mut Outbox) {
    let profile = game.profile.as_deref().unwrap_or("");
    let example = "mammoth, csharp, cpp, java, gdscript, or a folder";
    text_row(ui, out, game, "Profile", profile, example, |choices, text| choices.profile = Some(text.to_owned()));

    let imports = game.imports.join(", ");
    let example = "How their names begin, such as MyGame. or mygame/";
    text_row(ui, out, game, "Imports", &imports, example, |choices, text| {
        choices.imports = Some(comma_separated(text));
    });

    let types = Vec::from_iter(game.types.iter().map(|(name, spelling)| format!("{name} = {spelling}"))).join(", ");
    let example = "Of payloads, such as Entity = UnityEngine.GameObject";
    text_row(ui, out, game, "Types", &types, example, |choices, text| choices.types = Some(comma_separated(text)));

    text_row(ui, out, game, "Task class", &game.task_class, "", |choices, text| {
        choices.task_class = Some(text.to_owned());
    });
}

fn text_row(
    ui: &mut Ui,
    out: &mut Outbox,
    game: &Game,
    label: &str,
    saved: &str,
    example: &str,
    choose: fn(&mut GameChoices, &str),
) {
    let intent = |text: &str| {
        let mut choices = GameChoices::default();
        choose(&mut choices, text);
        Intent::Edit(Command::DescribeGame { name: game.name.clone(), choices })
    };
    ui.horizontal(|ui| {
        ui.scope(|ui| {
            ui.set_width(70.0);
            ui.label(faint(label));
        });
        saved_line(ui, out, &format!("{label} of {}", game.name), saved, example, intent);
    });
}
