//! The grammar of the editing subcommands.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::args::{InProject, name};
use crate::class::Language;
use crate::module::{DEFAULT_GAME, Direction, EventSource, Layer};
use crate::text::names::tidy;

/// The commands that make one edit and print nothing.
#[derive(Subcommand)]
pub enum Edit {
    /// Make an empty project
    New {
        project: String,
        /// The game that it is for
        #[arg(long, default_value = DEFAULT_GAME)]
        game: String,
    },
    /// Add an instance of a module to a project
    Add {
        #[arg(value_parser = name)]
        project: String,
        #[arg(value_parser = name)]
        module: String,
        /// [default: the module's name]
        #[arg(long = "as", value_name = "INSTANCE")]
        name: Option<String>,
    },
    /// Rename an event in one instance
    Rename {
        #[command(flatten)]
        at: InProject,
        /// The event's present name in that instance
        old: String,
        new: String,
        /// NEW is another of the instance's events, and gets the name OLD
        #[arg(long)]
        swap: bool,
    },
    /// Give a parameter a value
    Set {
        #[command(flatten)]
        at: InProject,
        #[arg(value_parser = name)]
        parameter: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
        /// Only under this behaviour mask
        #[arg(long, value_parser = name)]
        mask: Option<String>,
    },
    /// Give a parameter the module's default again
    Unset {
        #[command(flatten)]
        at: InProject,
        #[arg(value_parser = name)]
        parameter: String,
        /// Let this behaviour mask have the project's value again
        #[arg(long, value_parser = name)]
        mask: Option<String>,
    },
    /// Change an event's direction or source in one instance, or ignore it
    Event {
        #[command(flatten)]
        at: InProject,
        event: String,
        #[command(flatten)]
        change: EventChange,
    },
    /// Choose the instance that answers another's calls to a type
    Call {
        #[command(flatten)]
        at: InProject,
        #[arg(value_name = "TYPE")]
        type_name: String,
        #[arg(value_parser = name)]
        provider: String,
    },
    /// Declare the events that a script, an invoke, a computed name or a method may send
    Declare {
        #[command(flatten)]
        at: InProject,
        /// As `check` names it, or `this.method`
        key: String,
        #[arg(value_name = "EVENT")]
        events: Vec<String>,
    },
    /// Rename, duplicate, move or remove an instance, or save it to the library
    Instance {
        #[command(flatten)]
        at: InProject,
        #[command(flatten)]
        change: InstanceChange,
    },
    /// Rename, duplicate or delete a project, or change its game
    Project {
        #[arg(value_parser = name)]
        project: String,
        #[command(flatten)]
        change: ProjectChange,
    },
    /// Rename or delete a library module, or correct what was guessed about it
    Module {
        #[arg(value_parser = name)]
        module: String,
        /// Change a project's own copy: MODULE is then an instance, or a group's member as GROUP_MEMBER
        #[arg(long = "in", value_name = "PROJECT", value_parser = name, conflicts_with_all = ["rename", "delete"])]
        project: Option<String>,
        #[command(flatten)]
        change: Box<ModuleChange>,
    },
    /// Describe a game
    Game {
        name: String,
        /// The language that picks among a module's classes
        #[arg(long, ignore_case = true)]
        language: Option<Language>,
        /// The class of a task whose module has none
        #[arg(long, value_name = "CLASS")]
        task_class: Option<String>,
        /// What its projects export with: a built-in profile, or a folder from the workspace's root
        #[arg(long)]
        profile: Option<String>,
        /// How the names of its imports begin, separated by commas
        #[arg(long, value_name = "STARTS", value_delimiter = ',')]
        imports: Option<Vec<String>>,
        /// How its code spells the types of payloads, separated by commas: Entity=UnityEngine.GameObject, or
        /// for a vector of your own Position=Point(float X Y)
        #[arg(long, value_name = "PAIRS", value_delimiter = ',')]
        types: Option<Vec<String>>,
    },
}

#[derive(Args)]
#[group(required = true)]
pub struct EventChange {
    #[arg(long, ignore_case = true)]
    pub direction: Option<Direction>,
    #[arg(long, ignore_case = true)]
    pub source: Option<EventSource>,
    /// Silence no-input and no-receiver for it
    #[arg(long, num_args = 0..=1, default_missing_value = "true")]
    pub ignore: Option<bool>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct InstanceChange {
    #[arg(long, value_name = "NAME")]
    pub rename: Option<String>,
    #[arg(long, value_name = "NAME")]
    pub duplicate: Option<String>,
    /// Its place in the project's order, from 1
    #[arg(long, value_name = "POSITION")]
    pub move_to: Option<std::num::NonZeroUsize>,
    /// Drop its settings for events and parameters that its module no longer has
    #[arg(long)]
    pub forget_lost: bool,
    /// Give it the library's files again. Its edited copy goes to the trash
    #[arg(long)]
    pub revert: bool,
    /// Make its edited copy the library's version of its module, or with NAME a new module
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    pub save_to_library: Option<Option<String>>,
    /// `restore` brings it back
    #[arg(long)]
    pub remove: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct ProjectChange {
    #[arg(long, value_name = "NAME")]
    pub rename: Option<String>,
    #[arg(long, value_name = "NAME")]
    pub duplicate: Option<String>,
    #[arg(long)]
    pub game: Option<String>,
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// A step with more deliveries than this is a runaway. It is 255 until it is set
    #[arg(long, value_name = "NUMBER")]
    pub delivery_limit: Option<std::num::NonZeroU16>,
    /// Say that it is as it should be, after `check` has named a clash of two merged branches
    #[arg(long)]
    pub accept_merge: bool,
    /// `restore` brings it back
    #[arg(long)]
    pub delete: bool,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct ModuleChange {
    #[arg(long, value_name = "NAME")]
    pub rename: Option<String>,
    #[arg(long, ignore_case = true)]
    pub layer: Option<Layer>,
    #[arg(long)]
    pub game: Option<String>,
    /// All its tags, with commas between
    #[arg(long, value_delimiter = ',')]
    pub tags: Option<Vec<String>>,
    #[arg(long, value_name = "TEXT")]
    pub description: Option<String>,
    /// Whether a field is a parameter
    #[arg(long, value_name = "FIELD=BOOL", value_parser = switch)]
    pub parameter: Option<(String, bool)>,
    /// Write a class to fill in, with the parameters and the methods of the one that it has
    #[arg(long, value_name = "LANGUAGE")]
    pub write_class: Option<Language>,
    /// Add a parameter that no class has, as in `limit=int`
    #[arg(long, value_name = "NAME=TYPE", value_parser = pair)]
    pub add_parameter: Option<(String, String)>,
    /// The value that a parameter has where a project sets none
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    pub default: Option<(String, String)>,
    /// The type of what an event carries, as in `hit=int`
    #[arg(long, value_name = "EVENT=TYPE", value_parser = pair)]
    pub payload: Option<(String, String)>,
    /// The types of a call to the game, as in `runTo(place: Position)`. The name alone leaves them to be guessed
    #[arg(long)]
    pub signature: Option<String>,
    /// The events that end a call, as in `runTo=arrived,blocked`, or `nothing`. With none they are guessed
    #[arg(long, value_name = "METHOD=EVENTS", value_parser = pair)]
    pub answers: Option<(String, String)>,
    /// Whether a call goes to another module
    #[arg(long, value_name = "TYPE.METHOD=BOOL", value_parser = switch)]
    pub call: Option<(String, bool)>,
    /// Whether a method is offered to other modules
    #[arg(long, value_name = "METHOD=BOOL", value_parser = switch)]
    pub offer: Option<(String, bool)>,
    /// Whether an import ties the class to one game
    #[arg(long, value_name = "IMPORT=BOOL", value_parser = switch)]
    pub game_import: Option<(String, bool)>,
    /// A class for another language or game
    #[arg(long, value_name = "FILE")]
    pub add_class: Option<PathBuf>,
    /// A class that stays in the game's own folder. It takes the place of one whose file has that name
    #[arg(long, value_name = "FILE")]
    pub link_class: Option<PathBuf>,
    /// The module as it was goes to the trash
    #[arg(long, value_name = "FILE")]
    pub remove_class: Option<String>,
    /// `restore` brings it back
    #[arg(long)]
    pub delete: bool,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, rest) = text.split_once('=').ok_or("write a name, `=`, and what it gets")?;
    Ok((tidy(name), rest.to_owned()))
}

fn switch(text: &str) -> Result<(String, bool), &'static str> {
    match text.rsplit_once('=') {
        Some((name, "true")) => Ok((tidy(name), true)),
        Some((name, "false")) => Ok((tidy(name), false)),
        _ => Err("write NAME=true or NAME=false"),
    }
}
