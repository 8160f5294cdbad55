//! The events that must answer each call, and the states in which a chart waits for them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::flows::calls_in;
use crate::compile::interfaces::Interfaces;
use crate::compile::tree::Type;
use crate::engine::{EventId, Machine, StateId};
use crate::module::{EventSource, Layer};
use crate::project::{InstanceId, Linked, Program};

const ACTIVITY_COMMENT: &str = "Starts an activity. Its ticket comes first: give that to the NPC's Finish at the end.";

#[derive(Serialize)]
pub struct Wait<'a> {
    instance: &'a str,
    call: String,
    /// "arrived or blocked".
    answers: String,
    events: BTreeSet<EventId>,
    /// The wait is over once none of these is active. They are numbered as the constants of `State` are.
    states: BTreeSet<usize>,
    /// The chart starts in none of those, so an NPC that is restored into one is waiting.
    may_be_restored: bool,
}

/// Gives each method its comment and the number of its wait.
pub fn note_waits<'a>(program: &'a Program, machine: &'a Machine, interfaces: &mut Interfaces) -> Vec<Wait<'a>> {
    let mut waits = Vec::new();
    let numbers = state_numbers(machine);
    for instance in machine.charted() {
        let linked = &program.instances[instance];
        let mut answers = answers_in(machine, instance, linked);
        let activities = machine.instances[instance].sub_charts.iter().flat_map(|chart| &chart.resumption);
        let activities = calls_in(machine, activities);
        let own = &mut interfaces.instances[instance];
        for method in own.methods.iter_mut().filter(|method| !method.is_field) {
            let is_declared = declared_answers(linked, &method.name).is_some();
            let events = answers.remove(method.name.as_str()).unwrap_or_default();
            if activities.contains(&method.name.as_str()) && method.returns == Type::Void {
                method.starts_activity = true;
                ACTIVITY_COMMENT.clone_into(&mut method.comment);
            } else if !events.is_empty() && (is_declared || method.returns == Type::Void) {
                let hears_one = |&state: &StateId| events.iter().any(|&event| hears(machine, state, event));
                let waiting = Vec::from_iter(machine.proper_states(instance).filter(hears_one));
                let may_be_restored = waiting.iter().all(|&state| !is_at_rest(machine, state));
                let states = waiting.iter().map(|state| numbers[state]).collect();
                let answers = one_of(machine, &events);
                method.comment = format!("Answer with {answers}.");
                method.wait = Some(waits.len());
                let call = method.name.clone();
                waits.push(Wait { instance: &linked.name, call, answers, events, states, may_be_restored });
            }
        }
        if let Some(interface) = own.interface {
            for (shared, method) in interfaces.all[interface].methods.iter_mut().zip(&own.methods) {
                add_sentence(&mut shared.comment, &method.comment);
                shared.starts_activity |= method.starts_activity;
            }
        }
    }
    waits
}

pub(super) fn add_sentence(comment: &mut String, sentence: &str) {
    if !comment.contains(sentence) {
        *comment = format!("{comment} {sentence}").trim().to_owned();
    }
}

/// In a population, states that share a constant go by the first of them.
fn state_numbers(machine: &Machine) -> BTreeMap<StateId, usize> {
    let mut firsts = BTreeMap::new();
    let mut numbers = BTreeMap::new();
    for (number, index) in machine.charted().flat_map(|instance| machine.proper_states(instance)).enumerate() {
        let state = &machine.states[index];
        let first = *firsts.entry((&machine.instances[state.instance].name, &state.id)).or_insert(number);
        numbers.insert(index, if state.id.is_empty() { number } else { first });
    }
    numbers
}

fn declared_answers<'a>(linked: &'a Linked, method: &str) -> Option<&'a Vec<String>> {
    linked.module.definition.methods.get(method)?.answers.as_ref()
}

fn answers_in<'a>(
    machine: &'a Machine,
    instance: InstanceId,
    linked: &'a Linked,
) -> BTreeMap<&'a str, BTreeSet<EventId>> {
    let mut answers = BTreeMap::new();
    // Elsewhere a state that calls the game and then hears it is seldom waiting for it.
    if linked.interface.layer == Layer::Actuator {
        answers = guessed_answers(machine, instance, linked);
    }
    for method in linked.module.called_methods() {
        if let Some(names) = declared_answers(linked, method) {
            let named = linked.events().filter(|(event, _)| names.contains(&event.name));
            answers.insert(method, named.filter_map(|(_, port)| machine.events.id(&port.name)).collect());
        }
    }
    answers
}

/// A call on the way into a state is answered by the game's events that lead out of it.
fn guessed_answers<'a>(
    machine: &'a Machine,
    instance: InstanceId,
    linked: &Linked,
) -> BTreeMap<&'a str, BTreeSet<EventId>> {
    let of_game = linked.ports.iter().filter(|port| port.source == EventSource::Game);
    let of_game = Vec::from_iter(of_game.filter_map(|port| machine.events.id(&port.name)));
    let mut entries = Vec::new();
    for state in machine.proper_states(instance) {
        entries.push((state, calls_in(machine, machine.states[state].on_entry.iter().flatten())));
    }
    for transition in &machine.transitions[machine.instances[instance].transitions.clone()] {
        entries.extend(transition.targets.iter().map(|&target| (target, calls_in(machine, &transition.actions))));
    }
    let mut answers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (entered, methods) in entries {
        for method in methods {
            let busy = Vec::from_iter(machine.ancestry(entered).take_while(|&state| !is_at_rest(machine, state)));
            let leads_out = |&event: &EventId| busy.iter().any(|&state| leaves_on(machine, state, event));
            answers.entry(method).or_default().extend(of_game.iter().copied().filter(leads_out));
        }
    }
    answers
}

fn hears(machine: &Machine, state: StateId, event: EventId) -> bool {
    machine.transitions_on(state, event).next().is_some()
}

fn leaves_on(machine: &Machine, state: StateId, event: EventId) -> bool {
    machine.transitions_on(state, event).any(|transition| !machine.transitions[transition].targets.is_empty())
}

/// The chart starts in it, so what it hears is no answer to anything.
fn is_at_rest(machine: &Machine, state: StateId) -> bool {
    machine.ancestry(state).all(|inner| {
        let parent = &machine.states[machine.states[inner].parent];
        let starts_there = |&first: &StateId| first == inner || machine.lies_in(first, inner);
        machine.states[inner].parent == inner || parent.initial.is_empty() || parent.initial.iter().any(starts_there)
    })
}

fn one_of(machine: &Machine, events: &BTreeSet<EventId>) -> String {
    let names = Vec::from_iter(events.iter().map(|&event| machine.events.name(event)));
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
