//! The playground's page.

mod editor;
mod levels;
mod npc;
mod overlays;
mod properties;
mod run;
mod scene;
mod sending;
mod terrain;

use std::sync::Arc;
use std::time::Duration;

use egui::{CentralPanel, Frame, Panel, Ui};

use super::breed::{CrowdPreview, recipe_menu};
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::palette;
use super::view::{Checked, View};
use super::widgets::camera::Camera;
use super::widgets::fields::pick;
use super::widgets::form::Form;
use super::widgets::{self, faint, icon_button, split_row};
use crate::analysis::{Picture, Stage};
use crate::playground::{Input, Level};
use levels::Levels;
use run::{Pace, Run};

const SPEEDS: [u32; 5] = [1, 2, 5, 20, 100];

#[derive(Default)]
pub struct Page {
    levels: Levels,
    /// Present while the level is being edited.
    editor: Option<editor::Editor>,
    run: Option<Run>,
    pace: Pace,
    /// Cones, paths and states. Until the designer says, a level has them and the park does not.
    shows_details: Option<bool>,
    selected: Option<usize>,
    sender: sending::Sender,
    camera: Camera,
}

impl Page {
    pub fn toggle(&mut self) {
        self.pace.is_playing = !self.pace.is_playing;
        self.editor = None;
    }

    pub fn restart(&mut self) {
        self.run = None;
    }

    pub fn show_level(&mut self, project: &str, level: Option<String>) {
        self.levels.choose(project, level);
        self.editor = None;
        self.selected = None;
        self.camera.fit();
    }

    pub fn edit_level(&mut self) {
        self.editor = Some(editor::Editor::default());
        self.pace.is_playing = false;
        self.run = None;
    }

    /// That of the piece that is selected in the editor.
    pub fn removal(&self) -> Option<Intent> {
        let (name, level) = self.levels.shown()?;
        self.editor.as_ref()?.removal(&Form::of_level(self.levels.project(), name, level.as_ref().ok()?))
    }

    pub fn remove_selected(&mut self) -> Option<Intent> {
        let (name, level) = self.levels.shown()?;
        self.editor.as_mut()?.take_removal(&Form::of_level(self.levels.project(), name, level.as_ref().ok()?))
    }

    pub fn seconds(&self) -> Option<f64> {
        Some(self.run.as_ref()?.picture()?.seconds)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.run.as_ref().is_some_and(Run::is_busy)
    }

    pub fn fit(&mut self) {
        self.camera.fit();
    }

    pub fn ui(
        &mut self,
        ui: &mut Ui,
        side: Frame,
        (view, checked): (View, &Checked),
        crowd: &mut CrowdPreview,
        out: &mut Outbox,
    ) {
        let is_displaced = self.levels.follow(view, &checked.name);
        if is_displaced {
            self.editor = None;
            self.selected = None;
        }
        let shown = self.levels.shown().cloned();
        if shown.is_none() {
            self.editor = None;
            crowd.follow(ui.ctx(), view, checked);
        }
        let stage = match &shown {
            Some((_, Ok(level))) if self.editor.is_none() => Some(Stage::Level(level.clone())),
            Some(_) => None,
            None => crowd.bred.clone().map(Stage::Park),
        };
        self.run.take_if(|run| !stage.as_ref().is_some_and(|stage| run.is_of(stage, checked)));
        if let Some(stage) = stage {
            self.run.get_or_insert_with(|| Run::start(ui.ctx(), view, checked, stage, self.selected)).follow(view, out);
        }
        let bar = Panel::top("play controls").frame(side.inner_margin(6));
        bar.show(ui, |ui| self.controls(ui, view, checked, crowd, out));
        let centre = CentralPanel::default().frame(side.fill(palette(ui).canvas.0));
        match (&shown, &mut self.editor) {
            (Some((_, Err(error))), _) => drop(centre.show(ui, |ui| widgets::error(ui, error))),
            (Some((name, Ok(level))), Some(editor)) => {
                let form = Form::of_level(&checked.name, name, level);
                side_panel(side).show(ui, |ui| properties::show(ui, view, &form, editor, out));
                centre.show(ui, |ui| editor.ui(ui, &mut self.camera, &form, out));
            }
            _ if self.run.is_some() => self.show_run(ui, side, centre),
            _ => drop(centre.show(ui, |ui| crowd.status(ui))),
        }
    }

    fn level(&self) -> Option<&Arc<Level>> {
        let (_, level) = self.levels.shown()?;
        level.as_ref().ok()
    }

    fn shows_details(&self) -> bool {
        self.shows_details.unwrap_or(self.level().is_some())
    }

    fn show_run(&mut self, ui: &mut Ui, side: Frame, centre: CentralPanel) {
        let shows_details = self.shows_details();
        let Some(run) = &mut self.run else { return };
        let mut requests = npc::Requests::default();
        match run.outcome() {
            Some(Err(error)) => drop(centre.show(ui, |ui| widgets::error(ui, error))),
            Some(Ok(picture)) if !run.is_retelling() => {
                let stage = &run.stage;
                let panel = |ui: &mut Ui| npc::show(ui, stage, picture, &mut self.selected, &mut self.sender);
                requests = side_panel(side).show(ui, panel).inner;
                centre.show(ui, |ui| {
                    requests.inputs.extend(player_row(ui, picture));
                    scene::show(ui, &mut self.camera, stage, picture, shows_details, &mut self.selected);
                });
            }
            _ => {
                ui.ctx().request_repaint_after(Duration::from_millis(100));
                let words = if run.is_retelling() {
                    "Playing the run again for the debugger…"
                } else {
                    "Starting the NPCs…"
                };
                centre.show(ui, |ui| ui.add(egui::ProgressBar::new(run.share_done()).text(words)));
            }
        }
        self.pace.is_playing &= !requests.opens_debugger;
        run.ask_for_next_picture(ui, &self.pace, self.selected, requests);
    }

    fn controls(&mut self, ui: &mut Ui, view: View, checked: &Checked, crowd: &CrowdPreview, out: &mut Outbox) {
        let seconds = self.seconds().unwrap_or(0.0) as u64;
        let mut camera = self.camera;
        let mut fits_again = false;
        let camera_buttons = |ui: &mut Ui| camera.buttons(ui);
        split_row(ui, camera_buttons, |ui| {
            let (icon, label) = if self.pace.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Start") };
            if widgets::primary(ui, Some(icon), label).clicked() {
                self.toggle();
            }
            if icon_button(ui, Icon::RotateCcw, "Start over").clicked() {
                self.restart();
            }
            if let Some(speed) = pick(ui, "Speed", &self.pace.speed, SPEEDS, |speed| format!("{speed}× speed")) {
                self.pace.speed = speed;
            }
            ui.monospace(format!("{}:{:02}", seconds / 60, seconds % 60));
            let mut shows_details = self.shows_details();
            let tip = "Vision cones, paths, waypoints, and each NPC's state";
            if ui.checkbox(&mut shows_details, "Details").on_hover_text(tip).changed() {
                self.shows_details = Some(shows_details);
            }
            ui.separator();
            if let Some(picked) = self.levels.menu(ui, out) {
                self.show_level(&checked.name, picked);
                fits_again = true;
            }
            if self.levels.shown().is_none() {
                recipe_menu(ui, view, checked, crowd, out);
            } else if self.editor.is_some() {
                self.editor.take_if(|_| widgets::button(ui, Icon::CircleCheck, "Done editing").clicked());
            } else if self.level().is_some() && widgets::button(ui, Icon::BrickWall, "Edit the level").clicked() {
                self.edit_level();
            }
        });
        if !fits_again {
            self.camera = camera;
        }
    }
}

fn side_panel(side: Frame) -> Panel {
    Panel::right("npc").frame(side).default_size(360.0).size_range(300.0..=560.0)
}

/// What the designer has the player do by mouse.
fn player_row(ui: &mut Ui, picture: &Picture) -> Vec<Input> {
    let mut inputs = Vec::new();
    let is_down = scene::player_in(picture).is_some_and(|player| !player.body.is_alive());
    ui.horizontal(|ui| {
        if is_down {
            widgets::chip(ui, "The player is down. Start over to play on.", palette(ui).error.0);
            return;
        }
        if widgets::button(ui, Icon::Volume2, "Make a noise").on_hover_text("E").clicked() {
            inputs.push(Input::MakeNoise);
        }
        if widgets::button(ui, Icon::Swords, "Attack").on_hover_text("Space").clicked() {
            inputs.push(Input::Attack);
        }
        widgets::truncated(
            ui,
            faint("W, A, S and D or the arrows steer the player. Shift sneaks, E makes a noise, and Space attacks."),
        );
    });
    inputs
}
