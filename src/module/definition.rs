//! What the designer chose about a module. Whatever is absent here is guessed from its files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Settings;
use crate::text::Format;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Definition {
    pub format: Format,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layer: Option<Layer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassChoices>,
    /// A class of the game's own, whose source the module does not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_class: Option<String>,
    /// Types of other modules that this one needs, though no call to them is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub events: BTreeMap<String, EventChoices>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, ParameterChoices>,
    /// Of the methods that the chart calls on `this`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub methods: BTreeMap<String, MethodChoices>,
    /// The events that each script, invoke or computed name may send, by [`crate::chart::HiddenSend::key`].
    /// Those of a method, beyond what its class shows, are under `this.method`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hidden_sends: BTreeMap<String, Vec<String>>,
    /// A group's instances, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub instances: Vec<Settings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassChoices {
    /// The class's own file, then its other parts and its superclasses.
    pub files: Vec<String>,
    /// They stay in the game's own folder. Their paths start at the workspace's root, with `./` or `../`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub linked: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub game_imports: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub offers: BTreeMap<String, bool>,
    /// By `Type.method`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub calls: BTreeMap<String, bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EventChoices {
    /// The designer added this event, which the files do not name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub declared: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<EventSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ParameterChoices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposed: Option<bool>,
    /// Declares a parameter that is no field of the class.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MethodChoices {
    /// As [`super::MethodSignature`] reads it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// The game must answer a call with one of these events.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<String>>,
}

/// From input to output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Layer {
    Sensor,
    Analyzer,
    Memorizer,
    Strategizer,
    Decider,
    Executor,
    Coordinator,
    Actuator,
}

impl Layer {
    pub const ALL: [Self; 8] = [
        Self::Sensor,
        Self::Analyzer,
        Self::Memorizer,
        Self::Strategizer,
        Self::Decider,
        Self::Executor,
        Self::Coordinator,
        Self::Actuator,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Sensor => "Sensor",
            Self::Analyzer => "Analyzer",
            Self::Memorizer => "Memorizer",
            Self::Strategizer => "Strategizer",
            Self::Decider => "Decider",
            Self::Executor => "Executor",
            Self::Coordinator => "Coordinator",
            Self::Actuator => "Actuator",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum Direction {
    Input,
    Output,
    Private,
}

impl Direction {
    pub const ALL: [Self; 3] = [Self::Input, Self::Output, Self::Private];

    pub fn label(self) -> &'static str {
        match self {
            Self::Input => "Input",
            Self::Output => "Output",
            Self::Private => "Private",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
pub enum EventSource {
    Ai,
    Game,
}

impl EventSource {
    pub const ALL: [Self; 2] = [Self::Ai, Self::Game];

    pub fn label(self) -> &'static str {
        match self {
            Self::Ai => "AI",
            Self::Game => "Game",
        }
    }
}

const METHOD_PREFIX: &str = "this.";

/// The key among the hidden sends under which a method's events are stored.
pub fn method_key(method: &str) -> String {
    format!("{METHOD_PREFIX}{method}")
}

impl Definition {
    pub fn linked_paths(&self) -> impl Iterator<Item = &String> {
        self.classes.iter().filter(|class| class.linked).flat_map(|class| &class.files)
    }

    /// The events that each method is declared to send.
    pub fn method_sends(&self) -> impl Iterator<Item = (&str, &Vec<String>)> {
        self.hidden_sends.iter().filter_map(|(key, events)| Some((key.strip_prefix(METHOD_PREFIX)?, events)))
    }
}
