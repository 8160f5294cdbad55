//! The window, driven by clicks and keys alone.

mod analysing;
mod breeding;
mod compiling;
mod composing;
mod debugging;
mod drawing;
mod importing;
mod live;
mod painter;
mod playing;
mod proving;
mod safety;
mod shooter;
mod snapshots;
mod wiring;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::app::{App, Memory};
use super::theme;

struct Window {
    harness: Harness<'static, App>,
    home: TempDir,
}

fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

impl Window {
    /// A first run, on the welcome page. Its workspace, once it has one, is `Examples` in its home.
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let app = App::new(&egui::Context::default(), Memory::default(), home.path().to_owned(), None);
        let paths = vec![home.path().display().to_string(), env!("CARGO_MANIFEST_DIR").to_owned()];
        let builder = Harness::builder()
            .renderer(painter::Painter::hiding(paths))
            .with_size([1280.0, 720.0])
            .with_step_dt(0.05)
            .with_max_steps(100)
            .with_context_setup(theme::install);
        let frame = |ui: &mut egui::Ui, app: &mut App| {
            app.guard_closing(ui.ctx());
            app.show(ui);
        };
        let mut window = Self { harness: builder.build_ui_state(frame, app), home };
        window.settle();
        window
    }

    fn on_squirrel() -> Self {
        let mut window = Self::new();
        window.click("Open the squirrel example");
        window
    }

    /// Only the library's rows that are in view can be clicked.
    fn search_library(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::F);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(words);
        self.enter();
    }

    fn path(&self, path: &str) -> PathBuf {
        self.home.path().join("Examples").join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The text of all the files that hold the settings of the squirrel's instances.
    fn settings(&self) -> String {
        let files = self.path("projects/squirrel/settings").read_dir().unwrap();
        let mut texts: Vec<_> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        texts.sort();
        texts.concat()
    }

    /// Edits a file as another program would.
    fn replace_in(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old));
        fs::write(self.path(path), self.read(path).replace(old, new)).unwrap();
    }

    /// The deadline only keeps a failure from hanging.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_done(self) {
            assert!(Instant::now() < deadline, "waited in vain");
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
        }
    }

    /// Runs until the window is idle. It fails if the window goes on asking to be drawn.
    fn settle(&mut self) {
        self.harness.step();
        loop {
            self.wait_until(|window| !window.harness.state().is_busy());
            self.harness.run();
            // What a frame does may start a job in the next.
            if !self.harness.state().is_busy() {
                return;
            }
        }
    }

    fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    /// Clicks the last widget whose name starts so: the one in a dialog or a menu, if one is open.
    #[track_caller]
    fn click(&mut self, name: &str) {
        for is_clicking in [false, true] {
            let node = self
                .harness
                .query_all_by_label(name)
                .last()
                .or_else(|| self.harness.query_all_by_label_contains(name).last());
            let node = node.unwrap_or_else(|| panic!("nothing is called {name}"));
            if is_clicking {
                node.click()
            } else {
                node.scroll_to_me()
            }
            self.settle();
        }
        // Two clicks in quick succession would be a double click.
        self.harness.run_steps(10);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn ask_to_close(&mut self) {
        let viewport = self.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        self.harness.step();
    }

    fn enter(&mut self) {
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.settle();
    }

    #[track_caller]
    fn fill(&mut self, field: &str, text: &str) {
        self.click(field);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    fn drag(&mut self, from: &str, to: &str) {
        let from = self.harness.get_by_label(from).rect().center();
        let to = self.harness.get_by_label(to).rect().center();
        self.drag_between(from, to);
    }

    fn drag_between(&mut self, from: egui::Pos2, to: egui::Pos2) {
        self.harness.hover_at(from);
        self.harness.drag_at(from);
        for position in [from.lerp(to, 0.5), to] {
            self.harness.hover_at(position);
            self.harness.run_steps(2);
        }
        self.harness.drop_at(to);
        self.settle();
    }

    /// Runs the first command that the palette finds for these words.
    fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.type_text(words);
        self.enter();
    }

    fn import(&mut self, path: &Path) {
        self.click("Import…");
        self.type_text(path.to_str().unwrap());
        self.enter();
    }

    fn instances(&self, project: &str) -> Vec<String> {
        let project = crate::workspace::Workspace::open(&self.path("")).unwrap().project(project).unwrap();
        project.instance_names().map(str::to_owned).collect()
    }
}
