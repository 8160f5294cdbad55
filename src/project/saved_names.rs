//! A saved game knows a state or a variable by the first name that it had, so that no rename costs a player's save.

use serde::{Deserialize, Serialize};

use crate::text::Format;

/// Each is a file of its own, so that two branches' renames merge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedName {
    pub format: Format,
    /// Its path of ids.
    pub instance: String,
    pub of: Renamed,
    pub saved_as: String,
    pub now: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Renamed {
    State,
    Variable,
    /// A sub-chart or an activity. One with no id is named after its state.
    SubChart,
    /// By its path of ids, which grouping changes. It lies in no instance, and nor does the project.
    Instance,
    Project,
}

/// A new state that takes a name which an old one is still saved under gets a mark after it.
pub fn saved_name(all: &[SavedName], instance: &str, of: Renamed, now: &str) -> String {
    let own = || all.iter().filter(|name| name.instance == instance && name.of == of);
    if let Some(renamed) = own().find(|name| name.now == now) {
        return renamed.saved_as.clone();
    }
    let mut free = now.to_owned();
    while own().any(|name| name.saved_as == free) {
        free.push('\'');
    }
    free
}
