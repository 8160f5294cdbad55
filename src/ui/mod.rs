//! The window.

mod action;
pub mod app;
mod breed;
mod canvas;
mod chart;
mod debugger;
mod dialogs;
mod forms;
mod icon;
mod inspector;
mod intents;
mod live;
mod outbox;
mod panels;
mod play;
mod prove;
mod system;
#[cfg(test)]
mod tests;
pub mod theme;
mod view;
mod widgets;
mod workbench;

use std::path::PathBuf;

use crate::analysis::Wake;
use crate::text::{Diagnostic, Result, refuse};
use crate::workspace::Workspace;
use app::App;

const MEMORY_KEY: &str = "sheaf";

/// Opens the window on a workspace, or else on the last one, or else on the welcome page.
pub fn open_window(workspace: Option<PathBuf>) -> Result<()> {
    let terminal = system::close_own_console();
    let result = run_window(workspace);
    if let Err(error) = &result
        && matches!(terminal, system::Terminal::Absent)
    {
        system::show_failure(error);
    }
    result
}

fn run_window(workspace: Option<PathBuf>) -> Result<()> {
    let is_set = |variable| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_os = "macos"))) && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        refuse!("There is no display to open the window on. `sheaf --help` lists the commands that need none.");
    }
    if let Some(root) = &workspace {
        Workspace::require_at(root)?;
    }
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon/sheaf.png"));
    let viewport = egui::ViewportBuilder::default()
        .with_title("Sheaf")
        .with_app_id("Sheaf")
        .with_icon(icon.expect("the icon is a PNG file"))
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([1000.0, 620.0]);
    let create: eframe::AppCreator = Box::new(|creation| {
        theme::install(&creation.egui_ctx);
        let memory = creation.storage.and_then(|storage| eframe::get_value(storage, MEMORY_KEY)).unwrap_or_default();
        let home = dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default().join("Sheaf");
        Ok(Box::new(App::new(&creation.egui_ctx, memory, home, workspace)))
    });
    let options =
        eframe::NativeOptions { viewport, event_loop_builder: system::event_loop_hook(), ..Default::default() };
    eframe::run_native("Sheaf", options, create).map_err(|error| {
        // The cause comes after the place in the library's source that met it.
        let error = error.to_string();
        let cause = error.rsplit(": ").next().unwrap_or(&error);
        Diagnostic::new(format!("The window could not be opened: there is no display that Sheaf can use ({cause})."))
    })
}

impl eframe::App for App {
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.guard_closing(context);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.save_typed_text();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.rescuing(|app| app.show(ui));
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, MEMORY_KEY, self.memory());
    }
}

/// Asks for a frame, from any thread.
fn waker(context: &egui::Context) -> impl Wake + use<> {
    let context = context.clone();
    move || context.request_repaint()
}
