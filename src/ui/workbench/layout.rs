//! Which panels a workbench shows, and where.

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{Mode, Workbench};
use crate::editor::ModuleRef;
use crate::ui::outbox::Outbox;
use crate::ui::theme::{palette, sizes};
use crate::ui::view::View;
use crate::ui::{debugger, panels, prove, widgets};

impl Workbench {
    pub fn show(&mut self, ui: &mut Ui, out: &mut Outbox) {
        let side = Frame::new().fill(palette(ui).panel.0).inner_margin(sizes().margin);
        let room_for_sides = ui.available_width() - 380.0;
        panels::status_bar(ui, self.view(), &self.status);
        if let Some(failure) = &self.state.service.failure {
            Panel::top("failed job").frame(side).show(ui, |ui| widgets::error(ui, failure));
        }
        if self.shown_mode() == Mode::Compose {
            self.show_composer(ui, side, room_for_sides, out);
        } else {
            self.show_page(ui, side, out);
        }
    }

    fn show_tabs(&self, ui: &mut Ui, side: Frame, out: &mut Outbox) {
        let current = self.current_tab.as_deref();
        let takes_mask = !self.shows_crowd();
        let panel = Panel::top("tabs").frame(side.inner_margin(6));
        panel.show(ui, |ui| panels::tabs::show(ui, self.view(), &self.tabs, current, takes_mask, out));
    }

    /// A mode that takes the whole window.
    fn show_page(&mut self, ui: &mut Ui, side: Frame, out: &mut Outbox) {
        let view = self.state.view();
        let Some(checked) = view.project else { return };
        // Its NPCs may be of any project.
        if self.mode == Mode::Live {
            self.live.ui(ui, side, view, out);
            return;
        }
        self.show_tabs(ui, side, out);
        if self.mode == Mode::Breed {
            self.crowd.follow(ui.ctx(), view, checked);
        }
        let centre = CentralPanel::default().frame(side);
        let analysed = view.analysed().map(|(_, analysed)| analysed);
        match (self.mode, analysed, self.debuggers.get_mut(&checked.name)) {
            (Mode::Breed, ..) => self.breeding.ui(ui, side, (view, checked), &mut self.crowd, out),
            (Mode::Play, ..) => self.playing.ui(ui, side, (view, checked), &mut self.crowd, out),
            (Mode::Prove, Some(analysed), _) => prove::show(ui, side, view, analysed, self.shown_spec.as_deref(), out),
            (Mode::Run, Some(analysed), _) if analysed.machine().is_err() => {
                centre.show(ui, |ui| debugger::obstacle(ui, analysed, out));
            }
            (Mode::Run, _, Some(debugger)) => debugger.ui(ui, side, view, out),
            // The project's first analysis is not there yet.
            _ => {
                centre.show(ui, |_| ());
            }
        }
    }

    fn show_composer(&mut self, ui: &mut Ui, side: Frame, room_for_sides: f32, out: &mut Outbox) {
        self.chart.take_if(|chart| !chart.follow(self.state.view()));
        let library_width = self.show_library(ui, side, room_for_sides - 380.0, out);
        self.show_inspector(ui, side, room_for_sides - library_width, out);
        self.show_tabs(ui, side, out);
        let view = self.state.view();
        let is_in_library =
            self.chart.as_ref().is_some_and(|chart| matches!(chart.chart.module, ModuleRef::Library(_)));
        let has_damage = !view.survey.damaged.is_empty();
        if view.analysed().is_some() && (has_damage || !is_in_library) {
            view.show_analysed(out, |view, _, out| panels::problems::panel(ui, side, view, self.chart.is_some(), out));
        } else if has_damage {
            panels::problems::panel(ui, side, View { project: None, ..view }, false, out);
        }
        CentralPanel::default().frame(side.fill(palette(ui).canvas.0)).show(ui, |ui| match &mut self.chart {
            Some(chart) => chart.ui(ui, view, out),
            None => self.board.ui(ui, view, self.current_tab.as_deref(), out),
        });
    }

    /// An open chart's form takes the library's place. Returns the panel's width.
    fn show_library(&mut self, ui: &mut Ui, side: Frame, widest: f32, out: &mut Outbox) -> f32 {
        let view = self.state.view();
        let (id, usual, narrowest) =
            if self.chart.is_some() { ("chart's form", 300.0, 290.0) } else { ("library", 262.0, 236.0) };
        let panel = Panel::left(id).frame(side).default_size(usual).size_range(narrowest..=widest.max(narrowest));
        let shown = panel.show(ui, |ui| match &mut self.chart {
            Some(chart) => chart.properties(ui, view, out),
            None => self.library.ui(ui, view, out),
        });
        shown.response.rect.width()
    }

    fn show_inspector(&mut self, ui: &mut Ui, side: Frame, widest: f32, out: &mut Outbox) {
        let view = self.state.view();
        if view.selection.is_none() || self.chart.as_ref().is_some_and(|chart| !chart.shows_text) {
            self.is_inspector_open = false;
            return;
        }
        // Opening at once would put the inspector under the second click of a double click.
        let double_click_delay = ui.ctx().options(|options| options.input_options.max_double_click_delay) as f32;
        let since_click = ui.input(|input| input.pointer.time_since_last_click());
        if self.chart.is_some() || since_click >= double_click_delay {
            self.is_inspector_open = true;
        }
        if self.is_inspector_open {
            let panel = Panel::right("inspector").frame(side).default_size(390.0).size_range(380.0..=widest.max(380.0));
            panel.show(ui, |ui| self.inspector.ui(ui, view, out));
        } else {
            ui.ctx().request_repaint();
        }
    }
}
