//! A number that stands for a machine's shape.

use serde_json::json;

use super::machine::{Kind, Machine};
use crate::text::short_digest;

impl Machine {
    /// Tells apart machines whose saved states mean different things. Guards, actions and parameters do not count.
    pub fn fingerprint(&self) -> u32 {
        let mut states = Vec::new();
        let mut histories = Vec::new();
        for state in &self.states {
            states.push(json!([
                self.instances[state.instance].name,
                state.instance,
                state.id,
                state.parent,
                state.children.len(),
                state.kind == Kind::Parallel,
                state.kind == Kind::Atomic,
            ]));
            if let Kind::History { is_deep, .. } = state.kind {
                histories.push(is_deep);
            }
        }
        let transitions: Vec<_> =
            self.transitions.iter().map(|transition| (transition.source, &transition.targets)).collect();
        let variables: Vec<_> = self.variables.iter().map(|variable| (variable.instance, &variable.name)).collect();
        let events: Vec<_> = self.events.names().collect();
        let shape = json!([states, histories, transitions, variables, events]);
        short_digest(&shape.to_string())
    }
}
