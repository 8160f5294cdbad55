//! What the numbers in an NPC's record stand for, as a text that the generated code carries and sends.

use serde_json::{Value as Json, json};

use crate::compile::compilation::Compilation;
use crate::compile::slots::Slots;
use crate::engine::Machine;
use crate::record::{Legend, SlotMeaning, VariableMeaning, chart_digest};
use crate::simulate::Holder;
use crate::text::short_digest;

/// Compilers limit the length of a literal.
const PIECE_CHARACTERS: usize = 2000;

/// `masks` are the templates'.
pub fn describe(compilation: &Compilation, machine: &Machine, masks: &Json) -> Json {
    let program = compilation.program;
    let mut parameters = Vec::new();
    for (instance, linked) in program.instances.iter_with_ids() {
        parameters.extend(linked.interface.parameters().map(|declared| (instance.index(), declared.name.clone())));
    }
    let legend = Legend {
        project: compilation.name.to_owned(),
        language: compilation.target.map(|target| target.classes.name()).unwrap_or_default().to_owned(),
        is_crowd: compilation.crowd.is_some(),
        instances: program.instances.iter().map(|it| (it.name.clone(), chart_digest(program, it))).collect(),
        masks: serde_json::from_value(masks.clone()).expect("each mask has a name, and what it switches off"),
        events: (0..machine.events.count()).map(|event| machine.events.name(event).to_owned()).collect(),
        questions: machine.questions.iter().map(|it| (it.instance.index(), it.name.clone())).collect(),
        parameters,
        slots: slots(machine),
        variables: (0..machine.variables.len()).map(|variable| meaning_of(machine, variable)).collect(),
        ..Legend::default()
    };
    let text = serde_json::to_string(&legend).expect("it is plain data");
    let characters = Vec::from_iter(text.chars());
    let pieces = Vec::from_iter(characters.chunks(PIECE_CHARACTERS).map(String::from_iter));
    json!({"key": short_digest(&text), "pieces": pieces})
}

fn slots(machine: &Machine) -> Vec<SlotMeaning> {
    let slots = Slots::new(machine);
    let mut meanings = Vec::new();
    for slot in &slots.all {
        let instance = slot.states.first().map_or(0, |&state| machine.states[state].instance.index());
        let states = slot.states.iter().map(|&state| machine.states[state].id.clone()).collect();
        meanings.push(SlotMeaning { instance, history: None, states });
    }
    for (&history, copies) in &slots.records {
        for &copy in copies.values() {
            meanings[copy].history = Some(machine.states[history].id.clone());
        }
    }
    meanings
}

fn meaning_of(machine: &Machine, variable: usize) -> VariableMeaning {
    match Holder::of(machine, variable) {
        Some((holder, name)) => {
            VariableMeaning::Held(machine.variables[variable].instance.index(), holder, name.to_owned())
        }
        None if machine.clock == Some(variable) => VariableMeaning::Clock,
        None if machine.seed == Some(variable) => VariableMeaning::Dice,
        None => VariableMeaning::Passing,
    }
}
