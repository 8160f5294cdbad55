//! A window with no screen, for timing its frames.

use std::path::Path;
use std::time::Duration;

use crate::editor::Command;
use crate::timing::{FRAME_MILLISECONDS, milliseconds};
use crate::ui::app::{App, Memory};

pub struct Window {
    context: egui::Context,
    app: App,
}

impl Window {
    /// Open on the workspace's first project, with its whole wiring in view.
    pub fn on(root: &Path) -> Self {
        let context = egui::Context::default();
        crate::ui::theme::install(&context);
        let app = App::new(&context, Memory::default(), root.to_owned(), Some(root.to_owned()));
        let mut window = Self { context, app };
        while window.app.is_busy() {
            window.frame(Vec::new());
        }
        for _ in 0..5 {
            window.frame(Vec::new());
        }
        window
    }

    /// Zooms in at the middle of the canvas.
    pub fn zoom(&mut self, factor: f32) {
        self.frame(vec![egui::Event::PointerMoved(egui::pos2(770.0, 330.0))]);
        self.frame(vec![egui::Event::Zoom(factor)]);
    }

    pub fn press(&mut self, modifiers: egui::Modifiers, key: egui::Key) {
        for pressed in [true, false] {
            self.frame(vec![egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
        }
    }

    pub fn click(&mut self, pos: egui::Pos2) {
        self.frame(vec![egui::Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let button = egui::PointerButton::Primary;
            let modifiers = egui::Modifiers::NONE;
            self.frame(vec![egui::Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    pub fn live_picture(&self) -> &crate::live::Picture {
        self.app.live_picture().expect("a workspace is open")
    }

    pub fn seconds_played(&self) -> Option<f64> {
        self.app.seconds_played()
    }

    /// The next frame carries it out, as it would a click's.
    pub fn ask_for(&mut self, command: Command) {
        self.app.ask_for(command);
    }

    pub fn is_checking(&mut self) -> bool {
        self.app.is_using_the_disk() || self.app.service().is_checking()
    }

    /// Returns a frame's milliseconds, and leaves the rest of its time to the jobs, as a screen would.
    pub fn frame_at_60_hz(&mut self) -> f64 {
        let time = milliseconds(|| self.frame(Vec::new()));
        std::thread::sleep(Duration::from_secs_f64((FRAME_MILLISECONDS - time).max(0.0) / 1000.0));
        time
    }

    /// Lays one frame out, and turns it into triangles.
    pub fn frame(&mut self, events: Vec<egui::Event>) {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let input = egui::RawInput { screen_rect, events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.app.show(ui));
        std::hint::black_box(self.context.tessellate(std::mem::take(&mut output.shapes), 1.0));
        output.drop_without_applying_deltas();
    }
}
