//! The nodes of godot-statecharts in a scene, and what they refer to.

use std::collections::HashMap;

use super::scene::Section;
use crate::text::names::{TakenNames, is_identifier_character};
use crate::text::{Result, paths, refuse};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Chart,
    State,
    Parallel,
    History,
    Transition,
}

pub struct Node<'a> {
    pub section: &'a Section<'a>,
    pub kind: Kind,
    /// From the scene's root.
    pub path: String,
    /// A state's, in the chart.
    pub id: String,
    pub children: Vec<usize>,
}

pub struct Tree<'a> {
    /// The first is the StateChart.
    pub nodes: Vec<Node<'a>>,
    by_path: HashMap<String, usize>,
    /// By their kind and their id.
    resources: HashMap<(&'a str, String), &'a Section<'a>>,
    /// By the path of the node that emits.
    connections: HashMap<String, Vec<&'a Section<'a>>>,
}

const DEEPEST: usize = 100;

impl<'a> Tree<'a> {
    pub fn new(sections: &'a [Section<'a>]) -> Result<Self> {
        let mut tree =
            Self { nodes: Vec::new(), by_path: HashMap::new(), resources: HashMap::new(), connections: HashMap::new() };
        let mut ids = TakenNames::default();
        for section in sections {
            match section.kind {
                "node" => tree.add(section, &mut ids)?,
                "connection" => tree.connections.entry(section.attribute_text("from")).or_default().push(section),
                kind => _ = tree.resources.insert((kind, section.attribute_text("id")), section),
            }
        }
        if tree.nodes.len() < 2 {
            refuse!("The scene has no StateChart node of godot-statecharts with a state in it.");
        }
        Ok(tree)
    }

    fn add(&mut self, section: &'a Section<'a>, ids: &mut TakenNames) -> Result<()> {
        let name = section.attribute_text("name");
        let parent_path = section.attribute_text("parent");
        let parent = self.by_path.get(&parent_path).copied();
        let refused = |reason: &str| Err(section.place.clone().error(reason));
        let kind = match self.script_of(section).as_str() {
            "state_chart" if self.nodes.is_empty() => Kind::Chart,
            "state_chart" => return refused("A module has one chart. Save this second one as a scene of its own."),
            _ if parent.is_none() => return Ok(()),
            "atomic_state" | "compound_state" | "animation_player_state" | "animation_tree_state" => Kind::State,
            "parallel_state" => Kind::Parallel,
            "history_state" => Kind::History,
            "transition" => Kind::Transition,
            _ if section.attribute("instance").is_some() => {
                return refused("This part of the chart is another scene. Choose Make Local on it in Godot first.");
            }
            _ if section.attribute_text("type") == "Node" && section.property("script").is_some() => {
                return refused("This node of the chart has a script that is not one of godot-statecharts.");
            }
            _ => return Ok(()),
        };
        let path = match parent_path.as_str() {
            "" => ".".to_owned(),
            "." => name.clone(),
            _ => format!("{parent_path}/{name}"),
        };
        if path.matches('/').count() > DEEPEST {
            return refused(&format!("A scene's chart may nest {DEEPEST} deep."));
        }
        let id = if kind == Kind::Transition { String::new() } else { ids.take_first_free(&identifier(&name)) };
        let number = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].children.push(number);
        }
        self.by_path.insert(path.clone(), number);
        self.nodes.push(Node { section, kind, path, id, children: Vec::new() });
        Ok(())
    }

    /// The name of its script's file, without the extension.
    pub fn script_of(&self, section: &Section) -> String {
        let script = self.resources.get(&("ext_resource", section.text("script")));
        script.map_or(String::new(), |it| paths::stem(&it.attribute_text("path")).to_owned())
    }

    pub fn resource(&self, id: &str) -> Option<&'a Section<'a>> {
        self.resources.get(&("sub_resource", id.to_owned())).copied()
    }

    pub fn connections_of(&self, node: &Node) -> &[&'a Section<'a>] {
        self.connections.get(&node.path).map_or(&[], Vec::as_slice)
    }

    /// The state that a property of `holder` leads to, by a path from `node`.
    pub fn state_at(&self, node: &Node, holder: &Section, key: &str) -> Result<&Node<'a>> {
        let written = holder.text(key);
        let mut steps = Vec::from_iter(node.path.split('/').filter(|step| *step != "."));
        for step in written.split('/') {
            match step {
                ".." => _ = steps.pop(),
                "." => {}
                _ => steps.push(step),
            }
        }
        match self.by_path.get(&steps.join("/")).map(|&number| &self.nodes[number]) {
            Some(found) if ![Kind::Chart, Kind::Transition].contains(&found.kind) => Ok(found),
            _ => Err(holder.place.clone().error(format!("Its `{key}` leads to no state. Set it in Godot first."))),
        }
    }
}

/// `Player_Presence` for `Player Presence`.
pub fn identifier(name: &str) -> String {
    let joined = name.trim().replace(|c| !is_identifier_character(c), "_");
    if joined.starts_with(|c: char| !c.is_numeric()) { joined } else { format!("_{joined}") }
}
