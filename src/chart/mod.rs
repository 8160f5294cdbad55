//! The statechart model, read from SCXML. The text is the truth, and the model points into it.

mod actions;
mod declarations;
mod edit;
pub mod events;
pub mod godot;
mod invocations;
mod model;
mod namespaces;
mod notation;
mod opening;
mod outline;
mod read;
mod rename;
mod survey;
#[cfg(test)]
mod tests;
mod time;
mod timing;
mod values;
pub mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use actions::{
    Action, ActionKind, Branch, Content, Delay, EventName, Payload, Queue, Recipient, Send, TimerId, is_plain_name,
    literal_in,
};
pub use declarations::{Invoke, InvokeKind, Variable};
pub use edit::{Edit, VariablePart, pasted_ids};
pub use invocations::{ACTIVITY_STATE, Invocation, Service};
pub use model::{Block, Model, Part, State, StateKind, Targets, Transition};
pub use namespaces::{COMMONS, NOTE, SCAI, SCXML, is_commons, is_include, is_scxml_namespace, own_attribute};
pub use notation::{Route, Step, Trigger, listed, parse_steps};
pub use opening::{read, sources};
pub use outline::{DrawnState, EditableAction, Outline, Owner, Shape, Transition as DrawnTransition};
pub use rename::Renames;
pub use survey::{Slip, SlipKind};
pub use time::Time;
pub use timing::Timing;

use crate::expr::{Dialect, Language, Type, Typings};
use crate::text::{Blob, Diagnostic, Files, Place, Result, Source, one_line};

#[derive(Debug)]
pub struct Chart {
    pub source: Arc<Source>,
    /// The files that the chart refers to, directly or not, by path.
    pub included: BTreeMap<String, Arc<Source>>,
    pub references: Vec<Reference>,
    /// The comment that introduces the chart.
    pub description: String,
    pub language: Language,
    pub model: Model,
    /// The sub-charts and the activities that Sheaf runs. What they send, hear and call counts as this chart's.
    pub invocations: Vec<Invocation>,
    pub typings: Typings,
    /// By event: what the chart sends with it, and what it expects with it.
    pub sent_payloads: BTreeMap<String, Type>,
    pub read_payloads: BTreeMap<String, Type>,
    /// Some code reads more of `_event` than its name and its data.
    pub reads_event_details: bool,
    /// Some `<send>` names a session that may not be there.
    pub sends_to_sessions: bool,
    /// The number of `state`, `parallel` and `final` elements.
    pub state_count: usize,
    /// Those that only name an initial or a history's default state do not count.
    pub transition_count: usize,
    pub mentions: Vec<Mention>,
    /// The methods that the chart calls on `this`.
    pub calls: BTreeSet<String>,
    /// The fields that it reads of `this`.
    pub fields: BTreeSet<String>,
    pub hidden_sends: Vec<HiddenSend>,
    /// The scripts and invokes that Sheaf runs. They hide nothing, and what a module declares for one still counts.
    pub open_sends: Vec<HiddenSend>,
    /// The inputs that are named like the Commons dialect's `X.entry`, `X.exit` and `x.change`.
    pub notices: BTreeSet<String>,
    /// Mistakes in a chart that is well formed all the same.
    pub flaws: Vec<Diagnostic>,
    pub slips: Vec<Slip>,
    /// Another editor's own copy of the chart, which no rename reaches.
    pub embedded_diagram: Option<Place>,
    /// Event names in attributes of elements that Sheaf does not know.
    pub foreign_names: Vec<(String, Place)>,
    hazards: rename::Hazards,
}

/// One place where the text names an event.
#[derive(Clone, Debug)]
pub struct Mention {
    pub name: String,
    pub role: Role,
    pub place: Place,
    /// Whether another name can be put in `place` with nothing else changing.
    pub is_exact: bool,
    /// The member of the class that goes along as the payload.
    pub payload_member: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heard,
    /// `aiEvent`, `gameEvent` or `createEvent`.
    Broadcast,
    /// `<send>` with no delay.
    Sent,
    /// `<raise>`, or a timer: it never leaves the chart.
    Raised,
    /// Compared with `_event.name`.
    Compared,
    /// In a sub-chart, sent to the chart that invokes it.
    ToParent,
    /// Sent to a sub-chart, or kept inside one. It is no part of the interface.
    Inner,
}

/// Code that may send events which wiring cannot see.
#[derive(Clone, Debug)]
pub struct HiddenSend {
    /// Names this code in a module's definition. It changes when the code does.
    pub key: String,
    pub kind: HiddenKind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HiddenKind {
    ComputedName,
    Script,
    Invoke,
}

impl HiddenSend {
    pub fn new(kind: HiddenKind, code: &str, place: Place) -> Self {
        let word = match kind {
            HiddenKind::ComputedName => "name",
            HiddenKind::Script => "script",
            HiddenKind::Invoke => "invoke",
        };
        let code = Blob::new(one_line(code));
        Self { key: format!("{word}-{}", code.fingerprint()), kind, place }
    }

    pub fn noun(&self) -> &'static str {
        match self.kind {
            HiddenKind::ComputedName => "A computed event name",
            HiddenKind::Script => "A script",
            HiddenKind::Invoke => "An invoke",
        }
    }
}

/// One file's reference to another.
#[derive(Debug)]
pub struct Reference {
    /// The path as written, without any `file:` before it or `#` after it.
    pub place: Place,
    pub to: String,
}

impl Chart {
    /// Reads the chart at `path`, which `files` must hold, along with what it includes.
    pub fn among(files: &Files, path: &str) -> Result<Self> {
        read(path, &files[path], &mut |path| files.get(path).cloned().ok_or_else(|| "is missing".to_owned()))
    }

    /// The sub-chart at the end of a way down, on which each number is one of a chart's invocations.
    pub fn at(&self, way: &[usize]) -> Option<&Self> {
        let Some((&first, rest)) = way.split_first() else { return Some(self) };
        match &self.invocations.get(first)?.service {
            Service::Chart(inner) => inner.at(rest),
            Service::Activity { .. } => None,
        }
    }

    /// Absent for a data model that is not one of Sheaf's own.
    pub fn dialect(&self) -> Option<Dialect> {
        self.language.own_dialect()
    }

    /// The events that the interpreter raises and the chart names.
    pub fn own_events(&self) -> &[String] {
        &self.hazards.own_events
    }

    pub fn root(&self) -> &xml::Node {
        &self.model.states[Model::CHART].element
    }

    /// The chart's own file, then those that it refers to.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        std::iter::once(&self.source).chain(self.included.values())
    }
}
