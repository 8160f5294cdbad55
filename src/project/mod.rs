//! A project is one NPC. Linking turns its instances into one program that remembers its sources.

mod calls;
mod clash;
mod ids;
mod link;
mod saved_names;
mod union;
mod wiring;

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};

pub use clash::Clash;
pub use ids::InstanceId;
pub use link::{Linked, Port, Program, link, link_masked};
pub use saved_names::{Renamed, SavedName, saved_name};
pub use union::Union;
pub use wiring::{Pin, PortId};

use crate::module::{Instance, Settings};
use crate::text::{Format, Result, names};

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// That it is stored in.
    pub format: Format,
    pub game: String,
    pub description: String,
    /// How many deliveries a step may take, if not the default.
    pub delivery_limit: Option<NonZeroU16>,
    /// Each behaviour mask's description, by its name. An instance says what each does to it.
    pub masks: BTreeMap<String, String>,
    pub instances: Vec<Instance>,
    pub clashes: Vec<Clash>,
    /// Of the states and variables that have been renamed.
    pub saved_names: Vec<SavedName>,
}

/// All of a project but the copies of its modules. Format 1 stores this as one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProjectFile {
    pub format: Format,
    pub game: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub delivery_limit: Option<NonZeroU16>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub masks: BTreeMap<String, String>,
    #[serde(default)]
    pub instances: Vec<Settings>,
}

impl Project {
    pub fn file(&self) -> ProjectFile {
        let instances = self.instances.iter().map(|instance| instance.settings.clone()).collect();
        ProjectFile {
            format: self.format,
            game: self.game.clone(),
            description: self.description.clone(),
            delivery_limit: self.delivery_limit,
            masks: self.masks.clone(),
            instances,
        }
    }

    pub fn require_mask(&self, name: &str) -> Result<()> {
        if self.masks.contains_key(name) {
            return Ok(());
        }
        Err(names::unknown("The project", "mask", name, self.masks.keys().map(String::as_str)))
    }

    pub fn switched_off_by(&self, mask: &str) -> impl Iterator<Item = &str> {
        self.instances
            .iter()
            .filter(move |instance| instance.settings.off_in.contains(mask))
            .map(|instance| instance.settings.name.as_str())
    }

    /// Each value that the mask sets, by `Instance.parameter`.
    pub fn set_by(&self, mask: &str) -> Vec<(String, &str)> {
        let mut values = Vec::new();
        for Instance { settings, .. } in &self.instances {
            for (parameter, value) in settings.set_in.get(mask).into_iter().flatten() {
                values.push((format!("{}.{parameter}", settings.name), value.as_str()));
            }
        }
        values
    }

    pub fn instance_names(&self) -> impl Iterator<Item = &str> {
        self.instances.iter().map(|instance| instance.settings.name.as_str())
    }

    /// The module's own name for the event, if the instance has renamed it.
    pub fn original_name(&self, pin: &Pin) -> Option<String> {
        let events = &self.instances[pin.position].settings.events;
        let (original, _) = events.iter().find(|(_, used)| used.name.as_ref() == Some(&pin.event))?;
        Some(original.clone())
    }

    /// Where the instance of this name stands in the project's order.
    pub fn position(&self, name: &str) -> Result<usize> {
        let name = names::tidy(name);
        let found = self.instance_names().position(|other| other == name);
        found.ok_or_else(|| names::unknown("The project", "instance", &name, self.instance_names()))
    }
}
