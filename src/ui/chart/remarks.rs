//! What there is to say about an edit before it is made. It is tried on a copy, so nothing is checked twice over.

use super::drawn::Drawn;
use super::vocabulary::unknown_names;
use crate::chart::{Edit, Outline};
use crate::editor::edited_module;
use crate::module::Activities;
use crate::module::Module;
use crate::text::names;

/// A larger chart would make typing lag, and is checked when the field is left.
const MOST_BYTES: usize = 300_000;

#[derive(Clone, Default)]
pub(super) struct Remarks {
    /// Why the edit would be refused.
    pub refusal: Option<String>,
    /// What `check` would then report.
    pub warning: Option<String>,
    pub unknown_names: Vec<String>,
}

impl Remarks {
    pub fn on(drawn: &Drawn, edit: &Edit) -> Self {
        if drawn.outline.states[0].tag.source.text.len() > MOST_BYTES {
            return Self::default();
        }
        let after = match edited_module(&drawn.module, &drawn.chart.way, edit) {
            Ok((after, _)) => after,
            Err(error) => return Self { refusal: Some(error.message), ..Self::default() },
        };
        let known = complaints(&drawn.module);
        let warning = complaints(&after).into_iter().find(|complaint| !known.contains(complaint));
        let outline = after.chart.as_ref().and_then(|chart| chart.at(&drawn.chart.way)).map(Outline::new);
        let mut unknown_names = outline.map(|outline| unknown_names(&after, &outline)).unwrap_or_default();
        unknown_names.retain(|name| !drawn.vocabulary.unknown_names.contains(name));
        Self { refusal: None, warning, unknown_names }
    }

    pub fn is_empty(&self) -> bool {
        self.refusal.is_none() && self.warning.is_none() && self.unknown_names.is_empty()
    }
}

fn complaints(module: &Module) -> Vec<String> {
    let Some(chart) = &module.chart else { return Vec::new() };
    let mut complaints = Vec::from_iter(chart.slips.iter().map(|slip| slip.cause.message.clone()));
    let Some(class) = &module.interface().class else { return complaints };
    let methods = Vec::from_iter(class.methods.iter().map(|method| method.name.as_str()));
    let activities = Activities::of(Some(chart), class);
    let is_needed = |call: &&String| *call != "createEvent" && !activities.is_cancel_of_long_call(call);
    for call in chart.calls.iter().filter(is_needed).filter(|call| !methods.contains(&call.as_str())) {
        let near = names::nearest(call, methods.iter().copied());
        let hint = near.map_or(String::new(), |near| format!(" Did you mean `{near}`?"));
        complaints.push(format!("The class has no method `{call}`.{hint}"));
    }
    complaints
}
