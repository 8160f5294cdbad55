//! The views of a session, for the designer's own run and for a game's.

use egui::{Frame, Panel, Ui};

use super::{charts, sequence, trace, variables, why, wiring};
use crate::live::Heat;
use crate::module::Layer;
use crate::simulate::{Cue, Session};
use crate::text::count;
use crate::ui::icon::Icon;
use crate::ui::outbox::Outbox;
use crate::ui::theme::sizes;
use crate::ui::view::Checked;
use crate::ui::widgets;

#[derive(Default)]
pub struct Views {
    picture: Picture,
    trace: trace::Trace,
    variables: variables::Variables,
    wiring: wiring::Wiring,
    charts: charts::Charts,
    sequence: sequence::Sequence,
    /// The game's answers cannot be changed.
    is_games: bool,
    shows_heat: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Picture {
    #[default]
    Wiring,
    Charts,
    Sequence,
    States,
}

#[derive(Clone, Copy)]
pub struct Extras<'a> {
    /// How far the moment's event has travelled, from 0 to 1.
    pub travel: f32,
    pub heat: Option<&'a Heat>,
}

/// Returns the room that is left for the right panel.
pub fn left_panel(ui: &mut Ui, side: Frame, id: &'static str, content: impl FnOnce(&mut Ui)) -> f32 {
    let room_for_sides = ui.available_width() - 430.0;
    let widest = (room_for_sides - 300.0).max(256.0);
    let panel = Panel::left(id).frame(side).default_size(264.0).size_range(256.0..=widest);
    room_for_sides - panel.show(ui, content).response.rect.width()
}

impl Views {
    /// They open on the brain's chart, since one that followed a game would change too fast to read.
    pub fn of_game(checked: &Checked) -> Self {
        let mut views = Self { picture: Picture::Charts, is_games: true, ..Self::default() };
        let mut charted = checked.program.instances.iter().filter(|linked| linked.module.chart.is_some());
        let brain = charted.clone().find(|linked| linked.interface.layer == Layer::Strategizer);
        views.charts.first.pinned = brain.or(charted.next()).map(|linked| linked.path.clone());
        views
    }

    pub fn fit(&mut self) {
        if self.picture == Picture::Charts {
            self.charts.first.camera.fit();
        } else {
            self.wiring.canvas.camera.fit();
        }
    }

    /// The run's moments, and the one at the cursor explained.
    pub fn right_panel(
        &mut self,
        ui: &mut Ui,
        side: Frame,
        room: f32,
        session: &mut Session,
        checked: &Checked,
        out: &mut Outbox,
    ) {
        let id = if self.is_games { "game's trace" } else { "trace" };
        Panel::right(id).frame(side).default_size(350.0).size_range(300.0..=room.max(300.0)).show(ui, |ui| {
            let height = ui.available_height();
            let trace = Panel::top("moments")
                .frame(Frame::new())
                .resizable(true)
                .default_size(height * 0.42)
                .size_range(120.0..=(height - 140.0).max(120.0));
            trace.show(ui, |ui| self.trace.ui(ui, session, checked));
            ui.add_space(sizes().gap);
            why::show(ui, session, checked, !self.is_games, out);
        });
    }

    fn picture_tabs(&mut self, ui: &mut Ui, heat: Option<&Heat>) {
        let shown = self.picture;
        let tools = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            match shown {
                Picture::Wiring => self.wiring.canvas.camera.buttons(ui),
                Picture::Charts => self.charts.first.camera.buttons(ui),
                Picture::Sequence | Picture::States => {}
            }
            if let (Picture::Charts, Some(heat)) = (shown, heat) {
                let tip = format!("Colours each state by its share of the time of {}.", count(heat.npc_count, "NPC"));
                ui.toggle_value(&mut self.shows_heat, "Crowd").on_hover_text(tip);
            }
        };
        widgets::split_row(ui, tools, |ui| {
            ui.selectable_value(&mut self.picture, Picture::Wiring, "Wiring");
            ui.selectable_value(&mut self.picture, Picture::Charts, "Charts");
            ui.selectable_value(&mut self.picture, Picture::Sequence, "Sequence");
            ui.selectable_value(&mut self.picture, Picture::States, "Variables");
        });
    }

    /// Returns an assignment that the designer has typed.
    pub fn pictures(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        checked: &Checked,
        extras: Extras,
        out: &mut Outbox,
    ) -> Option<Cue> {
        self.picture_tabs(ui, extras.heat);
        if session.run.machine.charted().next().is_none() {
            let advice = "Add a module that has a chart.";
            widgets::empty_state(ui, Icon::Workflow, "There is nothing to run", advice, |_| ());
            return None;
        }
        match self.picture {
            Picture::Wiring => {
                if let Some(instance) = self.wiring.ui(ui, session, checked, extras.travel) {
                    self.picture = Picture::Charts;
                    self.charts.first.pinned = Some(checked.program.instances[instance].path.clone());
                }
            }
            Picture::Charts => {
                let heat = if self.shows_heat { extras.heat } else { None };
                self.charts.ui(ui, session, checked, heat, out);
            }
            Picture::Sequence => self.sequence.ui(ui, session, checked),
            Picture::States => return self.variables.ui(ui, session, checked),
        }
        None
    }
}
