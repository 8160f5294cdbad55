//! What the numbers in an NPC's record stand for. Recordings hold it as JSON, so its spellings are a promise.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::bytes::Cursor;
use crate::project::{Linked, Program};
use crate::simulate::Holder;
use crate::text::{Blob, Diagnostic, Result, short_digest};

const MAX_INSTANCES: usize = 10_000;
const MAX_NAME_BYTES: usize = 1000;

/// Where a number stands beside a name, it is an instance's.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Legend {
    pub project: String,
    /// The name of its profile.
    pub language: String,
    pub is_crowd: bool,
    /// Each with the digest of its chart.
    pub instances: Vec<(String, u32)>,
    pub masks: Vec<MaskMeaning>,
    pub events: Vec<String>,
    pub questions: Vec<(usize, String)>,
    pub parameters: Vec<(usize, String)>,
    pub slots: Vec<SlotMeaning>,
    pub variables: Vec<VariableMeaning>,
    /// The length of its text, which bounds that of the names in a snapshot.
    #[serde(skip)]
    pub weight: usize,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MaskMeaning {
    /// Empty for none.
    pub name: String,
    pub off: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SlotMeaning {
    pub instance: usize,
    /// Present where it holds what a history remembers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub history: Option<String>,
    /// From the number 1.
    pub states: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VariableMeaning {
    Held(usize, Holder, String),
    Clock,
    Dice,
    /// It means nothing between two steps.
    Passing,
}

/// It changes with all that an instance's chart does, but not with its parameters. It is 0 where there is no chart.
pub fn chart_digest(program: &Program, linked: &Linked) -> u32 {
    let Some(chart) = &linked.module.chart else { return 0 };
    let texts = Vec::from_iter(chart.sources().map(|source| Blob::new(&*source.text).fingerprint().to_owned()));
    let mut changed_events = Vec::new();
    for (event, port) in linked.events() {
        if (&event.name, event.direction) != (&port.name, port.direction) {
            changed_events.push(json!([event.name, port.name, port.direction]));
        }
    }
    short_digest(&json!([texts, changed_events, program.delivery_limit]).to_string()).max(1)
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES && !name.contains(char::is_control)
}

impl MaskMeaning {
    pub fn name(&self) -> Option<&str> {
        if self.name.is_empty() { None } else { Some(&self.name) }
    }
}

impl Legend {
    /// From the body of a `Charts` frame. Every instance that it names by number is then sure to be there.
    pub fn read(body: &[u8]) -> Result<Self> {
        let mut cursor = Cursor::new(body);
        let mut text = String::new();
        while !cursor.is_at_end() {
            text += &cursor.text()?;
        }
        let damaged = || Diagnostic::new("The description of its charts is damaged.");
        let legend = Self { weight: text.len(), ..serde_json::from_str(&text).map_err(|_| damaged())? };
        let mut owners = Vec::from_iter(legend.questions.iter().chain(&legend.parameters).map(|(owner, _)| *owner));
        owners.extend(legend.slots.iter().filter(|slot| !slot.states.is_empty()).map(|slot| slot.instance));
        for variable in &legend.variables {
            if let VariableMeaning::Held(owner, ..) = variable {
                owners.push(*owner);
            }
        }
        // Its names are shown, and printed.
        let names = legend.instances.iter().map(|(name, _)| name).chain([&legend.project]);
        let is_plain = names.chain(legend.masks.iter().map(|mask| &mask.name)).all(|name| is_name(name));
        let has_owners = owners.iter().all(|&owner| owner < legend.instances.len());
        let is_sound = is_plain && has_owners && legend.instances.len() <= MAX_INSTANCES;
        if is_sound { Ok(legend) } else { Err(damaged()) }
    }

    /// The instances that have a chart and are on, in order, each with its digest.
    pub fn charts_under(&self, mask: &MaskMeaning) -> Vec<(&str, u32)> {
        let off = BTreeSet::from_iter(&mask.off);
        let mut charts = Vec::new();
        for (index, (name, digest)) in self.instances.iter().enumerate() {
            if *digest != 0 && !off.contains(&index) {
                charts.push((name.as_str(), *digest));
            }
        }
        charts
    }

    /// The instances whose charts are not those of the program, which is linked under the same mask.
    /// If only their order differs, that is all of them.
    pub fn differences(&self, mask: &MaskMeaning, program: &Program) -> Vec<String> {
        let in_game = self.charts_under(mask);
        let mut here = Vec::from_iter(program.instances.iter().map(|it| (&*it.name, chart_digest(program, it))));
        here.retain(|(_, digest)| *digest != 0);
        if in_game == here {
            return Vec::new();
        }
        let here = BTreeSet::from_iter(here);
        let mut differing = &here ^ &BTreeSet::from_iter(in_game);
        if differing.is_empty() {
            differing = here;
        }
        let mut names = Vec::from_iter(differing.into_iter().map(|(name, _)| name.to_owned()));
        names.dedup();
        names
    }
}
