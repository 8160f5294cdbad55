//! Writes the nodes of godot-statecharts as SCXML.

use std::collections::{BTreeSet, HashMap};

use super::expression;
use super::scene::{self, Section};
use super::tree::{Kind, Node, Tree, identifier};
use crate::chart::xml::escaped;
use crate::text::{Result, list};

const NAMESPACES: &str = r#"xmlns="http://www.w3.org/2005/07/scxml" xmlns:scai="http://www.scytheai.com/scxml""#;
const MOST_GUARDS: usize = 10_000;
const DEEPEST_GUARD: usize = 50;

pub fn chart<'a>(tree: &'a Tree<'a>) -> Result<String> {
    let mut writer =
        Writer { tree, properties: BTreeSet::new(), counters: Vec::new(), left_out: BTreeSet::new(), guards: 0 };
    let chart = &tree.nodes[0];
    writer.note_signals(chart);
    let mut lines = Vec::new();
    for &child in &chart.children {
        lines.extend(writer.state(&tree.nodes[child])?);
    }
    let data = writer.data(chart.section);
    if !data.is_empty() {
        lines.splice(0..0, element("datamodel", "", data));
    }
    let mut about = "Made from a scene of godot-statecharts.".to_owned();
    if !writer.left_out.is_empty() {
        about += &format!(" Left out are the connections to {}.", list(writer.left_out));
    }
    let root = element("scxml", &format!(r#" {NAMESPACES} version="1.0" datamodel="ecmascript""#), lines);
    Ok(format!("<!-- {about} -->\n{}\n", root.join("\n")))
}

fn element(tag: &str, attributes: &str, inside: Vec<String>) -> Vec<String> {
    if inside.is_empty() {
        return vec![format!("<{tag}{attributes}/>")];
    }
    let mut lines = vec![format!("<{tag}{attributes}>")];
    lines.extend(inside.into_iter().map(|line| format!("    {line}")));
    lines.push(format!("</{tag}>"));
    lines
}

/// Nothing for an empty value.
fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!(r#" {name}="{}""#, escaped(value)) }
}

fn transition(event: &str, guards: &[&str], rest: &str, actions: Vec<String>) -> Vec<String> {
    let guards = Vec::from_iter(guards.iter().filter(|guard| !guard.is_empty()));
    let bracketed = guards.iter().map(|guard| if guards.len() > 1 { format!("({guard})") } else { guard.to_string() });
    let guard = Vec::from_iter(bracketed).join(" && ");
    element("transition", &format!("{}{}{rest}", attribute("event", event), attribute("cond", &guard)), actions)
}

fn is_delayed(node: &Node) -> bool {
    delay_of(node).parse::<f64>().map_or(true, |seconds| seconds > 0.0)
}

/// Older versions of the add-on store a number.
fn delay_of(node: &Node) -> String {
    match node.section.property("delay_in_seconds") {
        Some(_) => node.section.text("delay_in_seconds").trim().to_owned(),
        None => node.section.property("delay_seconds").unwrap_or("0").to_owned(),
    }
}

struct Writer<'a> {
    tree: &'a Tree<'a>,
    /// Those that the expressions read.
    properties: BTreeSet<String>,
    /// The variables that say which of a state's delayed transitions is waiting.
    counters: Vec<String>,
    left_out: BTreeSet<String>,
    guards: usize,
}

#[derive(Default)]
struct Parts {
    on_entry: Vec<String>,
    on_exit: Vec<String>,
    transitions: Vec<String>,
}

impl Writer<'_> {
    /// The game sets a property with an event.
    fn data(&self, chart: &Section) -> Vec<String> {
        let given = chart.property("initial_expression_properties").unwrap_or("");
        let mut first_values = HashMap::new();
        for entry in scene::split(given.trim_start_matches('{').trim_end_matches('}'), ',') {
            if let [name, value] = scene::split(entry, ':')[..] {
                first_values.insert(scene::texts_in(name).concat(), value.trim_start_matches('&'));
            }
        }
        let mut lines = Vec::new();
        for name in &self.properties {
            let first = attribute("expr", first_values.get(name).unwrap_or(&""));
            lines.push(format!(r#"<data id="{name}"{first} scai:follow="set_{name}"/>"#));
        }
        lines.extend(self.counters.iter().map(|name| format!(r#"<data id="{name}" expr="0"/>"#)));
        lines
    }

    fn note_signals(&mut self, node: &Node) {
        for connection in self.tree.connections_of(node) {
            let signal = connection.attribute_text("signal");
            let is_kept = ["state_entered", "state_exited", "taken"].contains(&signal.as_str());
            if !is_kept || connection.attribute("binds").is_some() {
                self.left_out.insert(format!("`{}`", identifier(&connection.attribute_text("method"))));
            }
        }
    }

    fn calls(&self, node: &Node, signal: &str) -> Vec<String> {
        let mut calls = Vec::new();
        for connection in self.tree.connections_of(node) {
            if connection.attribute_text("signal") == signal && connection.attribute("binds").is_none() {
                let method = identifier(connection.attribute_text("method").trim_start_matches('_'));
                calls.push(format!("<script>this.{method}()</script>"));
            }
        }
        calls
    }

    fn state(&mut self, node: &Node) -> Result<Vec<String>> {
        let tree = self.tree;
        self.note_signals(node);
        let mut attributes = attribute("id", &node.id);
        if node.kind == Kind::Transition {
            return Err(node.section.place.clone().error("A transition must be the child of a state."));
        }
        if node.kind == Kind::History {
            attributes += if node.section.property("deep") == Some("true") { r#" type="deep""# } else { "" };
            let target = attribute("target", &tree.state_at(node, node.section, "default_state")?.id);
            return Ok(element("history", &attributes, transition("", &[], &target, Vec::new())));
        }
        if node.section.property("initial_state").is_some() {
            attributes += &attribute("initial", &tree.state_at(node, node.section, "initial_state")?.id);
        }
        let children = node.children.iter().map(|&child| &tree.nodes[child]);
        let (transitions, states): (Vec<_>, Vec<_>) = children.partition(|child| child.kind == Kind::Transition);
        let mut parts = Parts { on_entry: self.calls(node, "state_entered"), ..Parts::default() };
        parts.on_exit = self.calls(node, "state_exited");
        if tree.script_of(node.section).starts_with("animation_") {
            let names = [node.section.text("animation_name"), node.section.text("state_name")].concat();
            let name = if names.is_empty() { node.section.attribute_text("name") } else { names };
            let call = format!("this.playAnimation({})", serde_json::Value::from(name));
            parts.on_entry.insert(0, format!("<script>{}</script>", escaped(&call)));
        }
        self.add_transitions(node, &transitions, &mut parts)?;
        let mut inside = Vec::new();
        for (tag, actions) in [("onentry", parts.on_entry), ("onexit", parts.on_exit)] {
            if !actions.is_empty() {
                inside.extend(element(tag, "", actions));
            }
        }
        inside.extend(parts.transitions);
        for state in states {
            inside.extend(self.state(state)?);
        }
        Ok(element(if node.kind == Kind::Parallel { "parallel" } else { "state" }, &attributes, inside))
    }

    /// A state waits for one delayed transition at a time. Another takes its place, and the same one is not restarted.
    fn add_transitions(&mut self, state: &Node, transitions: &[&Node], parts: &mut Parts) -> Result<()> {
        let delayed_count = transitions.iter().filter(|node| is_delayed(node)).count();
        let counter = format!("{}_waiting", state.id);
        // An automatic transition that is waiting holds back those after it.
        let mut held_back = Vec::new();
        for (number, node) in (1..).zip(transitions) {
            self.note_signals(node);
            let event = node.section.text("event");
            let event = if event.is_empty() { event } else { identifier(&event) };
            let guard = self.guard(node, &node.section.text("guard"), 0)?;
            let free = if event.is_empty() { held_back.join(" && ") } else { String::new() };
            let target = self.tree.state_at(node, node.section, "to")?;
            let is_inner = state.kind == Kind::State && target.path.starts_with(&format!("{}/", state.path));
            let way = attribute("type", if is_inner { "internal" } else { "" }) + &attribute("target", &target.id);
            let taken = self.calls(node, "taken");
            if !is_delayed(node) {
                parts.transitions.extend(transition(&event, &[&guard, &free], &way, taken));
                continue;
            }
            let timer = format!("{}_after{}", state.id, if delayed_count > 1 { number.to_string() } else { "".into() });
            let seconds = expression::translate(&delay_of(node), &mut self.properties);
            let length = match seconds.parse::<f64>() {
                Ok(number) => attribute("delay", &format!("{number}s")),
                Err(_) => attribute("delayexpr", &format!("({seconds}) * 1000 + 'ms'")),
            };
            let start = format!(r#"<send id="{timer}" event="{timer}"{length}/>"#);
            let cancel = format!(r#"<cancel sendid="{timer}"/>"#);
            let count = |value: usize| format!(r#"<assign location="{counter}" expr="{value}"/>"#);
            let is_on_entry = event.is_empty() && guard.is_empty();
            parts.on_exit.push(cancel.clone());
            if is_on_entry && delayed_count == 1 {
                parts.on_entry.push(start);
                parts.transitions.extend(transition(&timer, &[], &way, taken));
                continue;
            }
            if self.counters.last() != Some(&counter) {
                self.counters.push(counter.clone());
                parts.on_exit.push(count(0));
            }
            if is_on_entry {
                parts.on_entry.extend([count(number), start]);
            } else {
                let is_new = format!("{counter} != {number}");
                let actions = vec![cancel, count(number), start];
                parts.transitions.extend(transition(&event, &[&guard, &free, &is_new], "", actions));
            }
            if !event.is_empty() {
                parts.transitions.extend(transition(&event, &[&guard], "", Vec::new()));
            } else if !guard.is_empty() {
                held_back.push(format!("!({guard})"));
            }
            let is_awaited = format!("{counter} == {number}");
            parts.transitions.extend(transition(&timer, &[&is_awaited], &way, [vec![count(0)], taken].concat()));
        }
        Ok(())
    }

    /// Empty for no guard.
    fn guard(&mut self, node: &Node, id: &str, depth: usize) -> Result<String> {
        let refused = |reason: &str| Err(node.section.place.clone().error(reason));
        if id.is_empty() {
            return Ok(String::new());
        }
        self.guards += 1;
        if depth > DEEPEST_GUARD || self.guards > MOST_GUARDS {
            return refused(&format!("A scene may have {MOST_GUARDS} guards, {DEEPEST_GUARD} deep."));
        }
        let Some(guard) = self.tree.resource(id) else {
            return refused("Its guard lies in another file. Choose Make Unique on the guard in Godot first.");
        };
        let (joint, of_none) = match self.tree.script_of(guard).as_str() {
            "expression_guard" => return Ok(expression::translate(&guard.text("expression"), &mut self.properties)),
            "state_is_active_guard" => return Ok(format!("In('{}')", self.tree.state_at(node, guard, "state")?.id)),
            "not_guard" if guard.property("guard").is_none() => return Ok("true".to_owned()),
            "not_guard" => return Ok(format!("!({})", self.guard(node, &guard.text("guard"), depth + 1)?)),
            "all_of_guard" => (" && ", "true"),
            "any_of_guard" => (" || ", "false"),
            _ => return refused("Its guard has a script that is not one of godot-statecharts."),
        };
        // The list's type comes first, as in `Array[ExtResource("1")]([SubResource("a")])`.
        let written = guard.property("guards").unwrap_or("");
        let mut parts = Vec::new();
        for inner in scene::texts_in(written.split_once("]([").map_or(written, |(_, items)| items)) {
            parts.push(format!("({})", self.guard(node, &inner, depth + 1)?));
        }
        Ok(if parts.is_empty() { of_none.to_owned() } else { parts.join(joint) })
    }
}
