mod agreement;
mod cases;
mod edits;
mod exactness;
mod exhaustive;
mod language;
mod lookout;
mod reference;
mod spin;

use std::collections::BTreeSet;
use std::sync::Arc;

use super::effect::Fact;
use super::model::Model;
use super::spec::fair_events;
use super::survey::Method;
use super::*;
use crate::check::testing::Npc as Project;
use crate::engine::Machine;
use crate::testing::random::Dice;

fn verifier(project: &Project, method: Method) -> Verifier {
    let program = project.program();
    Verifier::by(method, &program, Arc::new(Machine::new(&program).unwrap()), None, &Budget::default())
}

fn judged(verifier: &Verifier, spec: &Spec) -> Judgement {
    verifier.judge(spec, Given::default(), &Budget::default()).unwrap()
}

/// A real run that enters the state.
fn trace_to(verifier: &Verifier, state: crate::engine::StateId) -> Decided<Option<Trace>> {
    verifier.trace_to(Fact::Entered(state), &Budget::default())
}

/// What the model that has neither data nor time makes of a spec.
fn first_answer(verifier: &Verifier, spec: &Spec) -> Option<follow::Itinerary> {
    let machine = &verifier.model.machine;
    let property = property::Property::named(&spec.check(machine).unwrap(), &spec.fair, machine).unwrap();
    match verifier.method.violation(&property, &verifier.possible(), &Default::default(), &Budget::default()).unwrap() {
        refine::Answer::Run(itinerary) => Some(itinerary),
        refine::Answer::Proof { .. } => None,
    }
}

/// Half have the shapes that designers write, and half have any.
fn random_spec(model: &Model, dice: &mut Dice) -> Spec {
    let machine = &model.machine;
    let mut parts = Vec::new();
    for depth in [1, 1, 3, 0, 0] {
        parts.push(format!("({})", random_formula(machine, dice, depth)));
    }
    let shapes =
        ["G(#3 -> F #1)", "G(settled && #3 -> #0)", "G F #0", "F G #0", "G(#3 -> (!settled W #4))", "G(#3 -> X #1)"];
    let shape = if dice.percent(60) { dice.pick(&shapes) } else { "#2" };
    let mut formula = shape.to_owned();
    for (index, part) in parts.iter().enumerate() {
        formula = formula.replace(&format!("#{index}"), part);
    }
    let mut fair = Vec::from_iter(fair_events(machine).into_iter().map(str::to_owned));
    let chance = dice.pick(&[0, 0, 40, 100]);
    fair.retain(|_| dice.percent(chance));
    Spec { fair, ..Spec::of_formula(&formula) }
}

fn random_formula(machine: &Machine, dice: &mut Dice, depth: usize) -> String {
    if depth == 0 {
        return random_atom(machine, dice);
    }
    let left = random_operand(machine, dice, depth);
    let right = random_operand(machine, dice, depth);
    let operators: &[&str] = if depth == 1 {
        &["&&", "||", "||", "!"]
    } else {
        &["&&", "||", "->", "U", "R", "W", "!", "G", "G", "F", "F", "X"]
    };
    match dice.pick(operators) {
        prefix @ ("!" | "G" | "F" | "X") => format!("{prefix}({left})"),
        infix => format!("({left}) {infix} ({right})"),
    }
}

/// It is less deep than the formula that it is for.
fn random_operand(machine: &Machine, dice: &mut Dice, depth: usize) -> String {
    let less = 1 + dice.below(depth);
    random_formula(machine, dice, depth - less)
}

fn random_atom(machine: &Machine, dice: &mut Dice) -> String {
    let states = Vec::from_iter(machine.charted().flat_map(|instance| machine.proper_states(instance)));
    let state = &machine.states[dice.pick(&states)];
    let state = format!("{}.{}", machine.instances[state.instance].name, state.id);
    let events = Vec::from_iter(machine.events.names());
    let event = format!("event({})", dice.pick(&events));
    dice.pick(&[&state, &state, &format!("!{state}"), &format!("entered({state})"), &event, "settled"]).to_owned()
}
