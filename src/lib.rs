//! Sheaf builds game AI from reusable statecharts. Its interfaces are the `sheaf` command, its window and its files.

// Without the window, what only it uses is left over.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod analysis;
mod chart;
mod check;
mod class;
mod cli;
mod compile;
mod difference;
mod editor;
mod engine;
mod export;
mod expr;
mod layout;
mod live;
mod mammoth;
mod module;
mod playground;
mod populate;
mod project;
mod record;
mod review;
mod simulate;
#[cfg(test)]
mod testing;
mod text;
#[cfg(feature = "gui")]
mod ui;
mod verify;
mod workspace;

/// Runs `sheaf` with the process's arguments.
pub fn run() -> std::process::ExitCode {
    analysis::crash::report_panics(workspace::Reports::of_user());
    #[cfg(feature = "gui")]
    return cli::run(ui::open_window);
    #[cfg(not(feature = "gui"))]
    cli::run(|_| text::refuse!("This build of Sheaf has no window. `sheaf --help` lists its commands."))
}
