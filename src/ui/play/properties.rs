//! The forms beside the level's editor: of the selected piece, and of the whole level.

use egui::{ScrollArea, Ui};

use super::editor::Editor;
use super::terrain::nth_colour;
use crate::playground::Level;
use crate::playground::level::{Faction, Piece, Spawn};
use crate::text::names;
use crate::ui::icon::Icon;
use crate::ui::outbox::Outbox;
use crate::ui::view::View;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::form::{Form, part, removable, sized};
use crate::ui::widgets::{self, hint, section};
use crate::workspace::DocumentKind;

pub fn show(ui: &mut Ui, view: View, form: &Form<Level>, editor: &mut Editor, out: &mut Outbox) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        // One that has just been put down is there only once it has been saved.
        if let Some(piece) = editor.selected
            && !form.value.clone().points_of(piece).is_empty()
        {
            ui.push_id(format!("{piece:?}"), |ui| selected(ui, view, form, piece, out));
            if piece != Piece::Player && widgets::button(ui, Icon::Trash2, "Remove it").clicked() {
                out.push(editor.take_removal(form).expect("a piece is selected"));
            }
            ui.separator();
        }
        section(ui, "The level");
        part!(form.description).paragraph(ui, out, "Level's description", "What the level is for");
        row(ui, "Metres", |ui| {
            part!(form.width).number(ui, out, "Level's width");
            ui.label("by");
            part!(form.height).number(ui, out, "Level's height");
        });
        factions(ui, form, out);
    });
}

fn row(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        sized(ui, 72.0, |ui| ui.weak(label));
        sized(ui, ui.available_width() - 4.0, content);
    });
}

fn selected(ui: &mut Ui, view: View, form: &Form<Level>, piece: Piece, out: &mut Outbox) {
    let level = form.value;
    let factions = || level.factions.iter().map(|faction| &faction.name);
    match piece {
        Piece::Player => {
            section(ui, "The player");
            let player = part!(form.player);
            row(ui, "Faction", |ui| part!(player.faction).pick(ui, out, "Player's faction", "", factions()));
            hint(ui, "NPCs of its faction take it for their leader.");
        }
        Piece::Wall(index) | Piece::WallCorner(index) => {
            section(ui, "A wall");
            let wall = level.walls[index];
            let size = format!("{:.1} by {:.1} metres", wall.to.x - wall.from.x, wall.to.y - wall.from.y);
            hint(ui, &format!("{size}. Drag the dot at its corner to resize it."));
        }
        Piece::Item(index) => {
            section(ui, "An item");
            let Some(item) = part!(form.items).items().nth(index).map(|item| item.form) else { return };
            row(ui, "Kind", |ui| part!(item.kind).text(ui, out, "Item's kind", "acorn"));
            hint(ui, "Lua classes know `acorn`, `trash`, `trash can` and `tree`. A word such as `home` names a place.");
        }
        Piece::Waypoint { spawn, index } => {
            section(ui, &format!("Waypoint {} of spawn point {}", index + 1, spawn + 1));
        }
        Piece::Spawn(index) => {
            section(ui, &format!("Spawn point {}", index + 1));
            let Some(spawn) = part!(form.spawns).items().nth(index).map(|item| item.form) else { return };
            cast(ui, view, &spawn, out);
            row(ui, "Faction", |ui| part!(spawn.faction).pick(ui, out, "Spawn point's faction", "", factions()));
            row(ui, "Facing", |ui| {
                part!(spawn.facing).number(ui, out, "Spawn point's facing");
                ui.weak("degrees clockwise");
            });
        }
    }
}

/// Who starts at a spawn point.
fn cast(ui: &mut Ui, view: View, form: &Form<Spawn>, out: &mut Outbox) {
    let project = form.value.project_or(form.project);
    row(ui, "Project", |ui| {
        let Some(picked) =
            pick(ui, "Spawn point's project", &project, view.workspace.project_names(), |it| it.to_string())
        else {
            return;
        };
        let stored = if picked == form.project { "" } else { picked }.to_owned();
        out.push(form.change(move |spawn| {
            spawn.project.clone_from(&stored);
            spawn.recipe.clear();
            spawn.mask.clear();
        }));
    });
    let recipes = [String::new()].into_iter().chain(DocumentKind::Recipe.names(view.workspace, project));
    row(ui, "Recipe", |ui| part!(form.recipe).pick(ui, out, "Spawn point's recipe", "None: all are alike", recipes));
    let mut masks = vec![String::new()];
    match view.workspace.project(project) {
        Ok(stored) => masks.extend(stored.masks.keys().cloned()),
        Err(error) => widgets::error(ui, &error),
    }
    row(ui, "Mask", |ui| part!(form.mask).pick(ui, out, "Spawn point's mask", "None", masks));
    row(ui, "NPCs", |ui| part!(form.count).number(ui, out, "Count of NPCs"));
}

fn factions(ui: &mut Ui, form: &Form<Level>, out: &mut Outbox) {
    let all = part!(form.factions);
    let known = || all.value.iter().map(|faction| faction.name.as_str());
    if widgets::section_with_adder(ui, "Factions", "Add a faction").clicked() {
        out.push(all.addition(Faction { name: names::first_free("faction", known()), enemies: Vec::new() }));
    }
    hint(ui, "NPCs of one faction are allies. They watch for those whom it sees as enemies.");
    for item in all.items() {
        let faction = &item.form;
        let name = &faction.value.name;
        let label = format!("faction {}", item.index + 1);
        let removed = name.clone();
        ui.push_id(item.index, |ui| {
            widgets::card(ui, false, |ui| {
                removable(ui, out, &label, form.attempt(move |level| level.remove_faction(&removed)), |ui, out| {
                    widgets::icon(ui, Icon::Bot, nth_colour(ui, item.index));
                    form.name(ui, out, &label, item.index, name, Level::rename_faction);
                });
                ui.horizontal_wrapped(|ui| {
                    ui.weak("Enemies");
                    for other in known().filter(|other| other != name) {
                        part!(faction.enemies).tick(ui, out, other, other.to_owned());
                    }
                });
            });
        });
    }
}
