//! The events and the states, each with its constant.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::behaviour::descriptors_of;
use crate::compile::code_type::{CodeType, Plain};
use crate::compile::names::{Case, Namer};
use crate::compile::targets::Target;
use crate::engine::{Kind, Machine, StateId, TransitionId};
use crate::module::EventSource;
use crate::project::Program;

#[derive(Serialize)]
pub struct Event<'a> {
    name: &'a str,
    pub identifier: String,
    pub number: usize,
    description: Option<&'a str>,
    payload: Option<&'a str>,
    is_from_game: bool,
    /// Present for one that the game's own code sends: the name of its typed method.
    method: Option<String>,
    /// How the game's settings spell its payload's type.
    game_type: Option<&'a str>,
    plain_type: Plain,
    /// Whichever of those two counts. Absent for one that carries nothing.
    #[serde(rename = "type")]
    code_type: Option<CodeType>,
    /// A chart sends it, and none hears it.
    pub leaves: bool,
}

pub fn events<'a>(program: &'a Program, machine: &'a Machine, target: &Target) -> Vec<Event<'a>> {
    let mut by_name: HashMap<&str, Vec<_>> = HashMap::new();
    for (event, port) in program.instances.iter().flat_map(|linked| linked.events()) {
        by_name.entry(&port.name).or_default().push(event);
    }
    let from_game = HashSet::<usize>::from_iter(machine.sources.iter().map(|source| source.event));
    let ports = || program.ports().map(|(_, port)| port);
    let told = HashSet::<&str>::from_iter(ports().filter(|port| port.source == EventSource::Game).map(|it| &*it.name));
    let sent = HashSet::<&str>::from_iter(ports().filter(|port| port.sends).map(|port| &*port.name));
    let heard = HashSet::<&str>::from_iter(ports().filter(|port| port.hears).map(|port| &*port.name));
    let mut methods = Namer::avoiding(
        "GameEvents ai notify notifyAll wait toString hashCode getClass clone finalize equals \
        Equals ToString GetHashCode GetType MemberwiseClone Finalize ReferenceEquals",
    );
    let first_number = machine.events.count() - machine.events.names().count();
    let mut namer = target.namer("Event");
    let mut events = Vec::new();
    for (number, name) in (first_number..).zip(machine.events.names()) {
        let declared = by_name.remove(name).unwrap_or_default();
        let payload = declared.iter().find_map(|event| event.payload.as_deref());
        let written_type = payload.unwrap_or("any");
        let plain_type = Plain::of(written_type);
        let code_type = CodeType::written(written_type, &program.game, target);
        let is_from_game = from_game.contains(&number);
        events.push(Event {
            name,
            identifier: namer.name(target.constant_case, &[name]),
            number,
            description: declared.iter().map(|event| event.description.as_str()).find(|text| !text.is_empty()),
            payload,
            is_from_game,
            method: if told.contains(name) { Some(methods.name(target.method_case, &[name])) } else { None },
            game_type: payload.and_then(|written| program.game.types.get(written)).map(|it| it.spelling.as_str()),
            plain_type,
            code_type: if plain_type == Plain::Nothing { None } else { Some(code_type) },
            leaves: sent.contains(name) && !told.contains(name) && !heard.contains(name),
        });
    }
    events
}

/// All but the charts themselves and the histories.
pub fn proper_states(machine: &Machine) -> impl Iterator<Item = StateId> {
    machine.charted().flat_map(|instance| machine.proper_states(instance))
}

/// In a population an instance may have several charts, whose states share a constant where they share an id.
/// For each state this has the next such, or 0. Zeros at the end are left off.
pub fn next_alike(machine: &Machine) -> Vec<usize> {
    let mut next = Vec::new();
    let mut latest = HashMap::new();
    for (number, index) in proper_states(machine).enumerate() {
        let state = &machine.states[index];
        let earlier = latest.insert((&machine.instances[state.instance].name, &state.id), number);
        if let Some(earlier) = earlier
            && !state.id.is_empty()
        {
            next.resize(next.len().max(earlier + 1), 0);
            next[earlier] = number;
        }
    }
    next
}

pub fn states(machine: &Machine, case: Case) -> Vec<Json> {
    let mut namer = Namer::avoiding("State");
    let mut named = HashSet::new();
    let mut states = Vec::new();
    for index in proper_states(machine) {
        let state = &machine.states[index];
        let instance = &machine.instances[state.instance].name;
        let parent = &machine.states[state.parent];
        let is_first = state.id.is_empty() || named.insert((instance, &state.id));
        let transitions = BTreeSet::from_iter(state.triggers.iter().map(|trigger| trigger.transition));
        states.push(json!({
            "instance": instance,
            "id": state.id,
            "identifier": if is_first { Some(namer.name(case, &[instance, &state.id])) } else { None },
            "parent": if parent.parent == state.parent { None } else { Some(&parent.id) },
            "kind": match state.kind { Kind::Parallel => "parallel", Kind::Compound => "compound", _ => "atomic" },
            "transitions": Json::from_iter(transitions.into_iter().map(|index| transition(machine, index))),
        }));
    }
    states
}

fn transition(machine: &Machine, index: TransitionId) -> Json {
    let transition = &machine.transitions[index];
    json!({
        "events": descriptors_of(machine, index),
        "guard": transition.guard.as_ref().map(|guard| &guard.text),
        "targets": Json::from_iter(transition.targets.iter().map(|&target| machine.states[target].id.as_str())),
    })
}
