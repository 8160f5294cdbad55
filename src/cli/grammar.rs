//! The command line's grammar. Its spellings are a promise.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::args::name;
use super::attach::Attach;
use super::chart_grammar::ChartCommand;
use super::check::Check;
use super::compose::Compose;
use super::diff::Diff;
use super::edit_grammar::Edit;
use super::export::Export;
use super::import::Import;
use super::mask::Mask;
use super::populate::{Populate, RecipeCommand};
use super::simulate::Simulate;
use super::spec::SpecCommand;
use super::suggest::{Cover, Suggest};
use super::test::Test;
use super::trial::{Steer, TrialCommand};
use super::update::Update;
use super::verify::Verify;

const EXIT_STATUSES: &str = "Exit status: 0 fine, warnings included; \
    1 errors in the project, a runaway, a violated spec or a failed test; \
    2 bad usage or unreadable input; \
    3 an unknown verdict.";

/// Build game AI from reusable statecharts. With no command, Sheaf opens its window.
#[derive(Parser)]
#[command(name = "sheaf", version, after_help = EXIT_STATUSES)]
pub struct Arguments {
    /// The workspace [default: the current folder, or for the window the last one]
    #[arg(short, long, global = true, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    #[command(subcommand)]
    pub action: Option<Action>,
}

#[derive(Subcommand)]
pub enum Action {
    /// Make a workspace, with the starter modules and examples
    Init {
        dir: PathBuf,
        /// Leave out the starter modules and examples
        #[arg(long)]
        empty: bool,
    },
    /// Show the interface guessed from a chart, a class, or one of each
    Inspect {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Import a chart or a class as a module, a folder as many modules, or a role file as a project
    Import(Import),
    /// List the modules and projects, or a project's instances
    List {
        #[arg(value_parser = name)]
        project: Option<String>,
    },
    /// Show every problem in a project, or in all of them
    Check(Check),
    /// Write a project as a bundle, as code for a game, or as a model for Spin
    Export(Export),
    /// Breed varied NPCs from a project, check each, and write them out
    Populate(Populate),
    /// List a project's recipes for populations, or change one
    Recipe(RecipeCommand),
    /// Run populations in the playground with no window, and report their metrics
    Trial(TrialCommand),
    /// List a project's levels for the playground, or make or change one
    Level(super::level::LevelCommand),
    /// Run a level with no window, and say what its NPCs lack there and how they end
    Play(super::level::PlayCommand),
    /// Search for the mix of variants that meets a recipe's target
    Steer(Steer),
    /// Run an NPC on events, waits and answers, in the order given, and print what it does
    Simulate(Simulate),
    /// Follow a running game: record it, check the specs on it, and send it each edit
    Attach(Attach),
    /// Find what an NPC can never do, and prove or refute its specs
    Verify(Verify),
    /// List a project's specs, or save or delete one
    Spec(Box<SpecCommand>),
    /// Offer specs that hold or nearly do, and look for races
    Suggest(Suggest),
    /// List the transitions that no saved scenario takes, or write scenarios that do
    Cover(Cover),
    /// Run the saved scenarios and specs of a project, or of every project
    Test(Test),
    /// List a project's behaviour masks, or make, change or delete one
    Mask(Mask),
    /// Merge the library's changes into a project's instances, or every project's, keeping their own edits
    Update(Update),
    /// List the projects, groups and recipes that use a module
    Uses {
        #[arg(value_parser = name)]
        module: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Say what has changed between two revisions: states, wires, parameters and verdicts
    Diff(Diff),
    /// Store every project in the current format, so that a team's branches all start from it
    Upgrade,
    /// List what was deleted, or bring one thing back
    Restore {
        /// Its number in the list
        number: Option<u32>,
    },
    #[command(flatten)]
    Edit(Edit),
    #[command(flatten)]
    Compose(Compose),
    /// Change a chart's states, transitions and actions
    Chart(ChartCommand),
}
