//! The command line. Results go to standard output, and messages to standard error.

mod apply;
mod args;
mod attach;
#[cfg(test)]
mod attach_tests;
mod chart;
mod chart_grammar;
mod check;
mod compose;
mod cues;
mod diff;
mod dispatch;
mod draw;
mod edit;
mod edit_grammar;
mod export;
mod grammar;
mod import;
mod inspect;
mod level;
mod long_trace;
mod mask;
mod opening;
mod output;
mod populate;
mod problems;
mod progress;
mod run_report;
mod simulate;
mod spec;
mod suggest;
mod survey;
mod test;
mod trial;
mod update;
mod verify;
mod verify_report;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;

use crate::text::Result;
use grammar::Arguments;
use output::{Status, tell_error};

/// Runs the process's command. With none, `open_window` is called with the workspace that was named.
pub fn run(open_window: fn(Option<PathBuf>) -> Result<()>) -> ExitCode {
    let Arguments { workspace, action } = Arguments::parse();
    let result = match action {
        Some(action) => dispatch::perform(action, workspace.as_deref().unwrap_or(Path::new("."))),
        None => open_window(workspace).map(|()| Status::Fine),
    };
    let status = result.unwrap_or_else(|error| {
        tell_error(&error);
        Status::BadInput
    });
    ExitCode::from(status.exit_code())
}
