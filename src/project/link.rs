//! Flattens groups, and applies each instance's settings to its interface.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::calls::{Reference, resolve_calls};
use super::ids::InstanceId;
use super::wiring::Wiring;
use super::{Clash, Project};
use crate::chart::Renames;
use crate::chart::events::hears;
use crate::class::have_same_letters;
use crate::expr::Value;
use crate::module::{
    Direction, Event, EventSource, Game, Instance, Interface, LostSettings, Module, Parameter, Settings, ValueKind,
};
use crate::text::{IdVec, names};

/// What check and export work from.
#[derive(Debug)]
pub struct Program {
    pub game: Game,
    /// In project order, with each group's members in its place.
    pub instances: IdVec<InstanceId, Linked>,
    pub wiring: Wiring,
    pub mask: Option<String>,
    pub delivery_limit: Option<std::num::NonZeroU16>,
    pub clashes: Vec<Clash>,
}

#[derive(Clone, Debug)]
pub struct Linked {
    pub name: String,
    /// The ids from the project's instance down to this one, joined by `/`.
    pub path: String,
    /// The position of the project's instance that is, or holds, this one.
    pub position: usize,
    /// The library module that it was copied from.
    pub origin: Option<String>,
    pub module: Arc<Module>,
    pub interface: Arc<Interface>,
    /// One for each of the interface's events.
    pub ports: Vec<Port>,
    /// The values that the designer set.
    pub values: BTreeMap<String, String>,
    /// For each type called, the path of the instance that the designer chose.
    pub chosen_providers: BTreeMap<String, String>,
    pub references: Vec<Reference>,
    /// The inputs such as `X.entry` that the interpreter raises.
    pub notices: BTreeSet<String>,
    pub lost: LostSettings,
    /// Where the mask switches it off, the ports that it would have. It then keeps its place, and has an empty module.
    pub silenced: Option<Vec<Port>>,
}

/// An event as one instance uses it.
#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub direction: Direction,
    pub source: EventSource,
    pub is_ignored: bool,
    pub sends: bool,
    pub hears: bool,
}

pub fn link(project: &Project, game: &Game) -> Program {
    link_masked(project, game, None)
}

pub fn link_masked(project: &Project, game: &Game, mask: Option<&str>) -> Program {
    let mut instances = Vec::new();
    for (position, instance) in project.instances.iter().enumerate() {
        instances.extend(flatten(&instance.under(mask), position, game));
    }
    if project.instances.iter().any(|instance| !instance.module.members.is_empty()) {
        keep_names_apart(&mut instances);
    }
    let mut instances = IdVec::from(instances);
    respell_sends(&mut instances);
    find_notices(&mut instances);
    if let Some(mask) = mask {
        for linked in &mut instances {
            if project.instances[linked.position].settings.off_in.contains(mask) {
                linked.switch_off();
            }
        }
    }
    resolve_calls(&mut instances, game);
    Program {
        game: game.clone(),
        wiring: Wiring::new(&instances),
        instances,
        mask: mask.map(str::to_owned),
        delivery_limit: project.delivery_limit,
        clashes: project.clashes.clone(),
    }
}

/// A class that sends `Event.DoorOpen` means the project's `door.open`, which its module could not know.
fn respell_sends(instances: &mut IdVec<InstanceId, Linked>) {
    let mut respelled = Vec::new();
    for (index, linked) in instances.iter_with_ids() {
        for send in linked.interface.class.iter().flat_map(|class| class.spelled_sends()) {
            let heard = instances.iter().flat_map(|other| &other.ports).filter(|port| port.hears);
            let alike = Vec::from_iter(heard.map(|port| &port.name).filter(|it| have_same_letters(it, &send.name)));
            if let Some(&name) = alike.first()
                && !alike.contains(&&send.name)
                && let Some(port) = linked.ports.iter().position(|port| port.name == send.name)
            {
                respelled.push((index, port, name.clone()));
            }
        }
    }
    for (index, port, name) in respelled {
        instances[index].ports[port].name = name;
    }
}

/// An input such as `vehicle.exit` that has a sender is that sender's event, even beside a state named `vehicle`.
fn find_notices(instances: &mut IdVec<InstanceId, Linked>) {
    let mut found = Vec::new();
    for (index, linked) in instances.iter_with_ids() {
        let Some(chart) = &linked.module.chart else { continue };
        for name in &chart.notices {
            let is_renamed = linked.renames().contains_key(name.as_str());
            let mut ports = instances.iter().flat_map(|other| &other.ports);
            let is_sent = ports.any(|port| (port.sends || port.source == EventSource::Game) && hears(name, &port.name));
            if !is_renamed && !is_sent {
                found.push((index, name.clone()));
            }
        }
    }
    for (index, name) in found {
        instances[index].notices.insert(name);
    }
}

fn flatten(instance: &Instance, position: usize, game: &Game) -> Vec<Linked> {
    if instance.module.members.is_empty() {
        return vec![Linked::new(instance, position, game)];
    }
    let mut flattened = Vec::new();
    for member in instance.members_as_used(game) {
        flattened.extend(flatten(&member, position, game));
    }
    let LostSettings { events, parameters } = instance.lost_settings();
    flattened[0].lost.events.extend(events);
    flattened[0].lost.parameters.extend(parameters);
    flattened
}

/// A member's flattened name may be one that the designer gave to another instance.
fn keep_names_apart(instances: &mut [Linked]) {
    let is_member = |linked: &Linked| linked.path.contains('/');
    let mut taken: Vec<_> =
        instances.iter().filter(|linked| !is_member(linked)).map(|linked| linked.name.clone()).collect();
    for linked in instances.iter_mut().filter(|linked| is_member(linked)) {
        linked.name = names::first_free(&linked.name, taken.iter().map(String::as_str));
        taken.push(linked.name.clone());
    }
}

impl Port {
    fn new(event: &Event, settings: &Settings) -> Self {
        let used = settings.events.get(&event.name);
        let direction = settings.direction_of(event);
        Self {
            name: settings.event_name(&event.name).to_owned(),
            direction,
            source: used.and_then(|used| used.source).unwrap_or(event.source),
            is_ignored: used.is_some_and(|used| used.ignored),
            // Where the files are silent, the designer's word is all there is to go by.
            sends: event.is_broadcast || (direction == Direction::Output && event.place.is_none()),
            hears: event.is_heard || direction == Direction::Input,
        }
    }
}

impl Linked {
    fn new(instance: &Instance, position: usize, game: &Game) -> Self {
        let settings = &instance.settings;
        let interface = instance.module.interface_for(game);
        Self {
            name: settings.name.clone(),
            path: settings.id.clone(),
            position,
            origin: settings.origin.as_ref().map(|origin| origin.module.clone()),
            module: instance.module.clone(),
            ports: interface.events.iter().map(|event| Port::new(event, settings)).collect(),
            interface,
            values: settings.parameters.clone(),
            chosen_providers: settings.calls.clone(),
            references: Vec::new(),
            notices: BTreeSet::new(),
            lost: instance.lost_settings(),
            silenced: None,
        }
    }

    fn switch_off(&mut self) {
        self.module = Arc::new(Module::new(Default::default(), Default::default(), Vec::new()));
        self.interface = self.module.interface().clone();
        self.silenced = Some(std::mem::take(&mut self.ports));
        self.notices.clear();
        self.values.clear();
        self.lost = LostSettings::default();
    }

    /// Whether it has a hidden send that is not declared, or a class whose sends may not all have been read.
    pub fn may_send_anything(&self) -> bool {
        let is_misread = match &self.interface.class {
            Some(class) => !class.syntax_errors.is_empty(),
            None => self.interface.class_index.is_some(),
        };
        let declared = &self.module.definition.hidden_sends;
        is_misread || self.interface.hidden_sends.iter().any(|send| !declared.contains_key(&send.key))
    }

    pub fn events(&self) -> impl Iterator<Item = (&Event, &Port)> {
        self.interface.events.iter().zip(&self.ports)
    }

    /// The new name of each event that has one.
    pub fn renames(&self) -> Renames<'_> {
        self.events()
            .filter(|(event, port)| event.name != port.name)
            .map(|(event, port)| (event.name.as_str(), port.name.as_str()))
            .collect()
    }

    pub fn value<'a>(&'a self, parameter: &'a Parameter) -> Option<&'a str> {
        self.values.get(&parameter.name).or(parameter.default.as_ref()).map(String::as_str)
    }

    /// As a chart reads it.
    pub fn typed_value(&self, parameter: &Parameter) -> Value {
        let Some(text) = self.value(parameter) else { return Value::Null };
        match parameter.kind {
            ValueKind::Boolean => Value::Boolean(text == "true"),
            ValueKind::Character | ValueKind::Text => Value::text(text),
            ValueKind::Integer { .. } | ValueKind::Number { .. } => text.parse().map_or(Value::Null, Value::Number),
        }
    }

    /// The folder of the instance's files, from the project's folder.
    pub fn folder(&self) -> String {
        self.path.split('/').map(|id| format!("instances/{id}")).collect::<Vec<_>>().join("/")
    }
}
