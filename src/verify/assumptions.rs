//! What every verdict rests on, in words.

use std::collections::BTreeSet;

use crate::engine::{Machine, QuestionKind};

const ASSUMPTIONS: [&str; 7] = [
    "Once the NPC has finished reacting, the game may send any event that a chart is waiting for, \
     if that input is marked as coming from the game. A class may send its events then too.",
    "Timers fire when they are due, and a random delay may have any length in its range. \
     The game may act at any moment between, or do nothing for ever.",
    "When a chart calls a method that can send events, each may be sent once or not at all, in any order.",
    "Variables, parameters and `In()` have their real values. \
     What a chart asks the game or leaves to chance may come out differently each time.",
    "A payload from the game has its declared type, and one that is used as a number is a number.",
    "Expressions work without errors, except in a chart that has a transition on `error.execution`. \
     A value may still leave its range or its choices.",
    "An input that nobody sends never comes.",
];

pub fn assumptions(machine: &Machine) -> Vec<String> {
    let mut assumptions = Vec::from(ASSUMPTIONS.map(str::to_owned));
    for state in machine.states.iter().filter(|state| state.is_exhaustive) {
        let instance = &machine.instances[state.instance].name;
        assumptions.push(format!(
            "`{instance}.{}` is marked: the guard of one of its eventless transitions is always true.",
            state.id
        ));
    }
    assumptions
}

/// The questions to the game and the chances whose answers a chart uses, each as `Instance.question`.
pub fn free_questions(machine: &Machine) -> BTreeSet<String> {
    let mut free = BTreeSet::new();
    for question in &machine.questions {
        let is_used = question.is_tested || question.is_read;
        if is_used && !matches!(question.kind, QuestionKind::WorkedOut | QuestionKind::NotRun) {
            free.insert(format!("{}.{}", machine.instances[question.instance].name, question.name));
        }
    }
    free
}
