//! Where a real step departs from its plan.

use std::collections::BTreeSet;

use crate::engine::{Code, Datum, EventId, Machine, NO_EVENT, Npc, Vague};
use crate::project::InstanceId;
use crate::verify::effect::Fact;
use crate::verify::model::Model;
use crate::verify::monitor::index_in;
use crate::verify::oracle::Refusals;
use crate::verify::plan::{Plan, Planned};
use crate::verify::time::Clock;

/// A turn that did not go as planned.
pub struct Slip {
    pub instance: InstanceId,
    /// What the plan had guessed at in it.
    pub data: BTreeSet<Datum>,
}

/// A step that time brought about, and that the plan does not have.
pub struct Intruder {
    pub clock: Clock,
    pub moved: BTreeSet<InstanceId>,
    pub events: BTreeSet<EventId>,
}

/// The instances that did not do as planned, in the order of their turns.
pub fn strays(model: &Model, planned: &Planned, facts: &BTreeSet<Fact>, npc: &Npc) -> Vec<InstanceId> {
    let machine = &model.machine;
    let counts = |fact: &&Fact| matches!(fact, Fact::Took(_) | Fact::Sent(..) | Fact::Misfit(_));
    let expected =
        BTreeSet::from_iter(planned.played.iter().flat_map(|played| &played.effect(model).facts).filter(counts));
    let real = BTreeSet::from_iter(facts.iter().filter(counts));
    let mut astray = BTreeSet::from_iter(expected.symmetric_difference(&real).map(|fact| fact.instance(machine)));
    for datum in model.precision.tracked.keys() {
        let Datum::Variable(variable) = *datum else { continue };
        let instance = machine.variables[variable].instance;
        let Some(last) = planned.played.iter().rfind(|played| played.turn.instance == instance) else { continue };
        let state = &model.automata[instance].states[last.made.to as usize];
        if !last.effect(model).is_runaway && !Vague::covers(&state.variables()[variable], &npc.variables()[variable]) {
            astray.insert(instance);
        }
    }
    let mut strays =
        Vec::from_iter(planned.played.iter().map(|played| played.turn.instance).filter(|it| astray.remove(it)));
    strays.extend(astray);
    strays
}

/// The data that each turn guesses at.
pub fn all_guesses(plan: &Plan) -> Vec<BTreeSet<Datum>> {
    let mut all = Vec::new();
    for planned in &plan.steps {
        for played in &planned.played {
            index_in(&mut all, slip_in(plan.model, planned, played.turn.instance).data);
        }
    }
    all
}

pub fn slip_in(model: &Model, planned: &Planned, instance: InstanceId) -> Slip {
    let turns = planned.played.iter().filter(|played| played.turn.instance == instance);
    let guesses = turns.flat_map(|played| &played.effect(model).assumptions).filter(|guess| !guess.is_the_games);
    Slip {
        instance,
        data: guesses
            .flat_map(|guess| model.flow.read_at(guess.site.address))
            .filter(|datum| model.flow.shapes.contains_key(datum))
            .collect(),
    }
}

/// The game's answers have made every guard false in a state that is marked as having a true one.
pub fn asks_in_vain(machine: &Machine, refusals: &Refusals) -> bool {
    let Some(state) = refusals.broken_mark(machine) else { return false };
    let mut guards = machine.transitions_on(state, NO_EVENT).filter_map(|it| machine.transitions[it].guard.as_ref());
    guards.any(|guard| guard.code.contains(&|part| matches!(part, Code::Ask(..))))
}
