//! A chart's action as a step. One that says more than the notation can stays an element.

use super::parse::parse_steps;
use super::step::{Route, Step};
use crate::chart::timing::length_of;
use crate::chart::xml::Element;
use crate::chart::{Action, ActionKind, Branch, Chart, EventName, Queue, Recipient, Send};
use crate::expr::Statement;
use crate::text::one_line;

fn has_only(element: Element, attributes: &[&str]) -> bool {
    element.attribute_names().all(|name| attributes.contains(&name))
}

fn is_empty(element: Element) -> bool {
    element.children().next().is_none() && element.content().text.trim().is_empty()
}

/// Only its ends are trimmed, since a text in it may hold several spaces.
fn code(element: Element, attribute: &str) -> String {
    let text = element.attribute(attribute).map(|value| value.text.into_owned()).unwrap_or_default();
    if text.contains('\n') { one_line(&text) } else { text.trim().to_owned() }
}

impl Step {
    pub fn of(action: &Action, chart: &Chart) -> Self {
        let step = Self::written(action, chart);
        match step {
            Some(step)
                if parse_steps(&step.to_string()).is_ok_and(|again| super::listed(&again) == step.to_string()) =>
            {
                step
            }
            _ => Self::Element(summary(action.element.get())),
        }
    }

    fn written(action: &Action, chart: &Chart) -> Option<Self> {
        let element = action.element.get();
        let is_bare = |attributes| has_only(element, attributes) && is_empty(element);
        Some(match &action.kind {
            ActionKind::Broadcast { queue, event: EventName::Plain(event), .. } => Self::Send {
                event: event.plain_text(),
                payload: code(element, "payload"),
                route: if *queue == Queue::Game { Route::Game } else { Route::Modules },
            },
            ActionKind::Raise(EventName::Plain(event)) => Self::Raise(event.plain_text()),
            ActionKind::Send(send) => sending(element, send)?,
            ActionKind::Cancel(_) if is_bare(&["sendid"]) => Self::Cancel(element.plain_text("sendid")),
            ActionKind::Assign { location: Some(target), .. } if is_bare(&["location", "name", "expr"]) => {
                Self::Assign { target: target.plain_text(), value: code(element, "expr") }
            }
            ActionKind::Log(Some(_)) if is_bare(&["expr"]) && code(element, "expr").ends_with(')') => {
                Self::Call(code(element, "expr"))
            }
            ActionKind::Log(Some(_)) if is_bare(&["expr", "label"]) => Self::Log(code(element, "expr")),
            ActionKind::Script(None) => script(element, chart)?,
            ActionKind::If(branches) => Self::If(branches.iter().map(|it| branch(it, chart)).collect::<Option<_>>()?),
            ActionKind::ForEach => {
                let names = ["item", "index"].into_iter().filter_map(|name| element.attribute(name));
                let names = Vec::from_iter(names.map(|name| name.plain_text())).join(", ");
                Self::ForEach { names, list: code(element, "array"), steps: all_written(&action.inner, chart)? }
            }
            _ => return None,
        })
    }
}

fn all_written(actions: &[Action], chart: &Chart) -> Option<Vec<Step>> {
    if actions.iter().any(has_own_label) {
        return None;
    }
    actions.iter().map(|action| Step::written(action, chart)).collect()
}

/// The notation labels a log by its value, so rewriting the block around this one would lose its label.
fn has_own_label(action: &Action) -> bool {
    let element = action.element.get();
    let label = code(element, "label");
    let is_made_from_value =
        label == "note" || code(element, "expr").replace("this.", "").contains(&label.replace("this.", ""));
    matches!(action.kind, ActionKind::Log(_)) && !is_made_from_value
}

fn branch(branch: &Branch, chart: &Chart) -> Option<(String, Vec<Step>)> {
    Some((code(branch.element.get(), "cond"), all_written(&branch.actions, chart)?))
}

/// Only one that means the same on one line.
fn script(element: Element, chart: &Chart) -> Option<Step> {
    let text = element.content().text;
    let line = if text.trim().contains('\n') { one_line(&text) } else { text.trim().to_owned() };
    let size = |code: &str| Some(Statement::all_in(&chart.language.read_script(code)?).len());
    if size(&line)? == size(&text)? && !line.contains("//") { Some(Step::Script(line)) } else { None }
}

fn sending(element: Element, send: &Send) -> Option<Step> {
    let Some(EventName::Plain(event)) = &send.event else { return None };
    let has_own_id = element.attribute("id").is_none() || element.plain_text("id") == event.plain_text();
    if !has_only(element, &["event", "id", "target", "delay", "delayexpr"]) || !has_own_id {
        return None;
    }
    let route = match (send.to, &send.delay) {
        (Recipient::Unnamed, Some(_)) => Route::Timer(length_of(&element.tag())),
        (Recipient::Unnamed, None) => Route::Modules,
        (Recipient::Parent, None) => Route::Parent,
        (Recipient::Invoked, None) => Route::SubChart(element.plain_text("target")["#_".len()..].to_owned()),
        _ => return None,
    };
    let mut fields = Vec::new();
    for child in element.children() {
        match child.name() {
            "content" if child.attribute("expr").is_some() => {
                return Some(Step::Send { event: event.plain_text(), payload: code(child, "expr"), route });
            }
            "param" if has_only(child, &["name", "expr"]) => {
                fields.push(format!("{}: {}", child.plain_text("name"), code(child, "expr")));
            }
            _ => return None,
        }
    }
    let payload = if fields.is_empty() { String::new() } else { format!("{{{}}}", fields.join(", ")) };
    Some(Step::Send { event: event.plain_text(), payload, route })
}

/// Its name, and the words of what it is most about.
fn summary(element: Element) -> String {
    let about = ["event", "eventexpr", "name", "location", "sendid", "cond", "label", "array", "expr"];
    let subject = about.iter().map(|name| element.plain_text(name)).find(|text| !text.is_empty()).unwrap_or_default();
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let words = String::from_iter(subject.chars().map(|c| if is_plain(c) { c } else { ' ' }).take(40));
    let delay = element.plain_text("delay").replace(|c| !is_plain(c), "");
    let ending = if delay.is_empty() { delay } else { format!("after {delay}") };
    one_line(&format!("{} {words} {ending}", element.name()))
}
