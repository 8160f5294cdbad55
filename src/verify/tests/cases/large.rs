//! Large projects, long runs and spent budgets.

use std::time::Duration;

use super::*;
use crate::testing::{layered, project_of};
use crate::verify::follow::Itinerary;
use crate::verify::hunt::Hunt;
use crate::verify::possible::Possible;
use crate::verify::real::{Goal, realize};
use crate::verify::search::{Keep, Search, Witnesses};

#[test]
fn a_counterexample_may_be_thousands_of_steps_long() {
    let bit = |index: usize| {
        Parts::states(&format!(
            r#"<state id="zero"><transition event="c{index}" target="one"/></state>
            <state id="one">
              <transition event="c{index}" target="zero"><scai:aiEvent name="c{}"/></transition>
            </state>"#,
            index + 1
        ))
    };
    let mut counter = Project::new().with("B0", bit(0).game_event("c0"));
    for index in 1..13 {
        counter = counter.with(&format!("B{index}"), bit(index));
    }
    assert_eq!(judge(&counter, Claim::Never("B12.one".into()), &[]).trace.unwrap().game_events().count(), 4096);
}

#[test]
fn a_spent_budget_is_never_a_proof() {
    let program = project_of(&layered::project(1)).program();
    let machine = Arc::new(Machine::new(&program).unwrap());
    let verifier = Verifier::new(&program, machine.clone(), &Budget::default());
    let never = Spec::of_formula("G !Referee.clash");
    for (budget, reason) in [
        (Budget::new(Duration::ZERO, 100, &|_| true), "time budget"),
        (Budget::new(Duration::MAX, 0, &|_| true), "budget"),
        (Budget::new(Duration::MAX, 100, &|_| false), "cancelled"),
    ] {
        let judgement = verifier.judge(&never, Given::default(), &budget).unwrap();
        assert!(matches!(judgement.verdict, Verdict::Unknown(text) if text.contains(reason)));
        let starved = Verifier::new(&program, machine.clone(), &budget);
        assert!(trace_to(&starved, machine.find_state("Referee", "clash").unwrap()).is_err());
        assert!(matches!(
            starved.judge(&never, Given::default(), &Budget::default()).unwrap().verdict,
            Verdict::Unknown(_)
        ));
    }
}

#[test]
fn the_hunt_finds_runs_to_states_of_a_tangled_project_that_plain_search_misses() {
    let project = project_of(&layered::tangled(0));
    let model = Model::new(Arc::new(Machine::new(&project.program()).unwrap()), &Budget::default());
    let possible = Possible::new(&model, &BTreeSet::new());
    let mut found = Witnesses::default();
    Search::new(&model, Keep::Novel, 300_000).run(&[], &mut found, None, &Budget::default());
    let is_missed = |fact: &&Fact| matches!(fact, Fact::Entered(_)) && !found.facts.contains_key(fact);
    let missed = BTreeSet::from_iter(possible.facts.iter().filter(is_missed).take(5).copied());
    Hunt::new(&possible).run(missed.clone(), 20_000_000, &mut found, &Budget::default());
    let mut hunted = Vec::new();
    for fact in missed {
        let itinerary = Itinerary { steps: found.steps(found.facts[&fact]), loop_start: None };
        hunted.push(realize(&model, &itinerary, &Default::default(), Goal::Fact(fact)).needs.is_none());
    }
    assert_eq!(hunted, [true; 5]);
}

#[test]
fn every_state_of_a_layered_project_is_decided() {
    let project = project_of(&layered::project(0));
    let verifier = verifier(&project, Method::Quickest);
    let machine = &verifier.model.machine;
    let states = machine.charted().flat_map(|instance| machine.proper_states(instance));
    let unreachable = states.filter(|&state| trace_to(&verifier, state).unwrap().is_none());
    assert_eq!(Vec::from_iter(unreachable.map(|state| machine.states[state].id.as_str())), ["with3", "clash"]);
    let opening = verifier.judge(&Spec::of_formula("G !Lock.open"), Given::default(), &Budget::default()).unwrap();
    assert_eq!(machine.instances.len(), 50);
    assert_eq!(opening.trace.unwrap().game_events().count(), layered::LOCK_LENGTH);
}
