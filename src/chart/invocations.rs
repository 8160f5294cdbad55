//! What an `<invoke>` runs: a sub-chart, or one of the class's activities.

use super::actions::{ActionKind, is_scxml_type};
use super::namespaces::{is_scxml, own_attribute};
use super::opening::read_root;
use super::read::Fetch;
use super::xml::{self, Element, Node};
use super::{Chart, Part};
use crate::expr::Language;
use crate::text::names::{self, TakenNames};

/// In one chart, with all that those invoke in turn.
const MAX_SUB_CHARTS: usize = 200;
const MAX_DEPTH: usize = 8;

#[derive(Debug)]
pub struct Invocation {
    pub element: Node,
    /// What follows `done.invoke.`.
    pub id: String,
    /// What stands before the names of its states and variables. No other of the chart's has it.
    pub name: String,
    /// The id of the state that holds it.
    pub holder: String,
    /// It is handed the events that come to its parent.
    pub forwards: bool,
    pub service: Service,
}

/// The one state of an activity.
pub const ACTIVITY_STATE: &str = "running";

#[derive(Debug)]
pub enum Service {
    Chart(Box<Chart>),
    /// The methods that start it and cancel it.
    Activity {
        start: String,
        cancel: String,
    },
}

#[derive(Default)]
pub(super) struct Nesting {
    /// The path and the language of each chart that leads to the one at hand, outermost first.
    parents: Vec<(String, Language)>,
    count: usize,
}

impl Nesting {
    pub fn is_inside_one(&self) -> bool {
        !self.parents.is_empty()
    }

    /// A chart that stands inside another, and names no language, has the other's.
    pub fn language_of(&self, root: Element) -> Language {
        match self.parents.last() {
            Some((path, language)) if *path == root.document.source.path && root.attribute("datamodel").is_none() => {
                *language
            }
            _ => Language::named(&root.plain_text("datamodel")),
        }
    }
}

impl Chart {
    pub fn invocation_of(&self, invoke: &Node) -> Option<&Invocation> {
        self.invocations.iter().find(|invocation| invocation.element.get().identity() == invoke.get().identity())
    }

    /// The name of each activity that it or a sub-chart runs, with those of the sub-charts before it.
    pub fn activities(&self) -> Vec<String> {
        let mut names = Vec::new();
        for invocation in &self.invocations {
            match &invocation.service {
                Service::Activity { .. } => names.push(invocation.name.clone()),
                Service::Chart(inner) => {
                    names.extend(inner.activities().iter().map(|name| format!("{}.{name}", invocation.name)));
                }
            }
        }
        names
    }

    pub fn sub_charts(&self) -> impl Iterator<Item = (&Invocation, &Self)> {
        self.invocations.iter().filter_map(|invocation| match &invocation.service {
            Service::Chart(chart) => Some((invocation, &**chart)),
            Service::Activity { .. } => None,
        })
    }
}

/// Leaves out those that cannot be run.
pub(super) fn read_invocations(chart: &Chart, fetch: Fetch, nesting: &mut Nesting) -> Vec<Invocation> {
    let mut invocations = Vec::new();
    let mut taken = TakenNames::default();
    for (index, state) in chart.model.states.iter().enumerate().skip(1) {
        for part in &state.parts {
            let Part::Other(action) = part else { continue };
            let invoke = action.element.get();
            if !matches!(action.kind, ActionKind::Invoke) || nesting.count == MAX_SUB_CHARTS {
                continue;
            }
            nesting.count += 1;
            let Some(service) = activity(invoke).or_else(|| sub_chart(chart, invoke, fetch, nesting)) else { continue };
            let state_id = state.id.clone().unwrap_or_else(|| format!("state{index}"));
            let written = invoke.attribute("id").map(|id| id.plain_text());
            // The Commons dialect, which has `targettype`, always forwards.
            let asks_for_events =
                invoke.plain_text("autoforward") == "true" || invoke.attribute("targettype").is_some();
            invocations.push(Invocation {
                element: action.element.clone(),
                name: taken.take_first_free(written.as_ref().unwrap_or(&state_id)),
                id: written.unwrap_or_else(|| format!("{state_id}.{}", invocations.len() + 1)),
                holder: state_id,
                forwards: matches!(service, Service::Chart(_)) && asks_for_events,
                service,
            });
        }
    }
    invocations
}

fn activity(invoke: Element) -> Option<Service> {
    let start = invoke.plain_text("src");
    if !["scai:activity", "activity"].contains(&invoke.plain_text("type").as_str()) || !names::is_identifier(&start) {
        return None;
    }
    let cancel = match own_attribute(invoke, "cancel") {
        Some(method) => method.plain_text(),
        None => cancelling_method(&start),
    };
    if names::is_identifier(&cancel) { Some(Service::Activity { start, cancel }) } else { None }
}

/// Spelled as the other is: `cancelWalkTo`, `CancelWalkTo` or `cancel_walk_to`.
fn cancelling_method(start: &str) -> String {
    let mut letters = start.chars();
    match letters.next() {
        Some(first) if first.is_uppercase() => format!("Cancel{start}"),
        Some(first) if !start.contains('_') => format!("cancel{}{}", first.to_uppercase(), letters.as_str()),
        _ => format!("cancel_{start}"),
    }
}

fn sub_chart(parent: &Chart, invoke: Element, fetch: Fetch, nesting: &mut Nesting) -> Option<Service> {
    if !is_scxml_type(invoke) || nesting.parents.len() == MAX_DEPTH {
        return None;
    }
    let content = invoke.children().find(|child| is_scxml(*child, "content"));
    let inline = content.and_then(|content| content.children().next());
    let document;
    let root = match inline {
        Some(root) => root,
        None => {
            let file = parent.file_named_by(invoke)?;
            // A chart that invokes itself would never end.
            if file.path == parent.source.path || nesting.parents.iter().any(|(path, _)| *path == file.path) {
                return None;
            }
            document = xml::parse(file).ok()?;
            document.root()
        }
    };
    nesting.parents.push((parent.source.path.clone(), parent.language));
    let read = read_root(root, fetch, nesting);
    nesting.parents.pop();
    let chart = read.ok()?;
    if chart.flaws.is_empty() && chart.state_count > 0 { Some(Service::Chart(Box::new(chart))) } else { None }
}
