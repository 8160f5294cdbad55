//! The verifier on charts with data, chance and sub-charts, where it tries more than can really happen.

use super::*;
use crate::check::testing::Parts;
use crate::engine::Time;
use crate::expr::Value;
use crate::simulate::{Cue, Happening, Run};
use crate::testing::{language, seeded};

/// Only what the game may send, with payloads that are positions.
pub fn random_run(machine: &Arc<Machine>, seed: u64) -> Run {
    let dice = &mut Dice::new(seed);
    let mut run = Run::new(machine.clone(), vec![Cue::Seed(seed as u32), Cue::Start]);
    for _ in 0..60 {
        let npc = &run.moments.last().unwrap().npc;
        let open = Vec::from_iter(machine.sources.iter().filter(|source| npc.may_come(machine, source)));
        if open.is_empty() || dice.percent(25) {
            run.push(Cue::Wait(Time(500_000)));
        } else {
            run.push(Cue::send(machine.events.name(dice.pick(&open).event), Value::typed("{x: 1, y: 2}").unwrap()));
        }
    }
    run
}

#[test]
fn nothing_that_a_run_does_is_called_impossible_and_each_witness_replays() {
    let mut witnesses = 0;
    let mut proofs = 0;
    for seed in 0..u64::from(seeded(40).cases) {
        let program = language::thinned_project(seed, 4).program();
        let machine = Arc::new(Machine::new(&program).unwrap());
        let verifier = Verifier::new(&program, machine.clone(), &Budget::new(std::time::Duration::MAX, 10, &|_| true));
        let mut facts = std::collections::BTreeSet::new();
        for run in (0..4).map(|number| random_run(&machine, number)) {
            for happening in run.moments.iter().flat_map(|moment| moment.happenings()) {
                facts.insert(match happening {
                    Happening::Entered(state) => Fact::Entered(*state),
                    Happening::Took(transition) => Fact::Took(*transition),
                    _ => continue,
                });
            }
        }
        // Some of these charts count without end. What is not decided by then is unknown, which is no false verdict.
        let patience = Budget::new(std::time::Duration::from_secs(5), 100, &|_| true);
        verifier.reachability(&patience);
        for fact in facts {
            assert_ne!(verifier.trace_to(fact, &patience), Ok(None), "seed {seed}: {fact:?}");
        }
        for state in machine.charted().flat_map(|instance| machine.proper_states(instance)) {
            match trace_to(&verifier, state) {
                Ok(Some(_)) => witnesses += 1,
                Ok(None) => proofs += 1,
                Err(reason) => {
                    assert_ne!(reason, Undecided::unreplayable(), "seed {seed}: {}", machine.states[state].id)
                }
            }
        }
    }
    println!("{witnesses} witnesses and {proofs} proofs");
    assert!(witnesses > 150 && proofs > 10, "{witnesses} and {proofs}");
}

fn verdicts<const COUNT: usize>(parts: Parts, formulas: [&str; COUNT]) -> [Verdict; COUNT] {
    let verifier = verifier(&Project::new().with("A", parts), Method::Quickest);
    formulas.map(|formula| {
        verifier.judge(&Spec::of_formula(formula), Given::default(), &Budget::default()).unwrap().verdict
    })
}

#[test]
fn each_weighted_transition_is_tried_and_one_is_always_taken() {
    let states = r#"<state id="idle"><transition event="go" target="rare" scai:weight="1e-9"/>
        <transition event="go" target="never" scai:weight="0"/><transition event="go" target="often" scai:weight="1"/>
        </state><state id="rare"/><state id="never"/><state id="often"/>"#;
    let found =
        verdicts(Parts::states(states).game_event("go"), ["G !A.rare", "G !A.never", "G(event(go) -> !A.idle)"]);
    assert_eq!(found, [Verdict::Violated, Verdict::Holds, Verdict::Holds]);
}

#[test]
fn a_sub_chart_and_an_activity_are_proved_with_their_parent() {
    let states = r#"<state id="a"><transition event="stop" target="b"/><transition event="done.invoke" target="c"/>
          <invoke id="trip"><content><scxml><state id="going"><invoke id="walk" type="scai:activity" src="walk"/>
            <transition event="done.invoke" target="end"/><transition event="error.invoke" target="lost"/></state>
          <state id="lost"/><final id="end"/></scxml></content></invoke></state><state id="b"/><state id="c"/>"#;
    let formulas = ["G(A.trip.walk.running -> A.a)", "G !A.trip.lost", "G !A.c", "G(A.trip.lost -> G !A.c)"];
    let found = verdicts(Parts::states(states).game_event("stop"), formulas);
    assert_eq!(found, [Verdict::Holds, Verdict::Violated, Verdict::Violated, Verdict::Holds]);
}

#[test]
fn a_range_may_be_left_and_a_loop_that_sends_proves_nothing() {
    let acting = |actions: &str| {
        let data = r#"<datamodel><data id="n" scai:type="0..1"/><data id="all" expr="[1, 2, 3]"/></datamodel>"#;
        let states = format!(r#"{data}<state id="a"><transition event="go">{actions}</transition></state>"#);
        let [verdict] = verdicts(Parts::states(&states).game_event("go"), ["G(event(go) -> F event(out))"]);
        verdict
    };
    assert_eq!(acting(r#"<send event="out"/><script>n++</script>"#), Verdict::Holds);
    assert_eq!(acting(r#"<script>n++</script><send event="out"/>"#), Verdict::Violated);
    let looping = r#"<send event="out"/><foreach array="all" item="one"><send event="out"/></foreach>"#;
    assert!(matches!(acting(looping), Verdict::Unknown(_)));
}

#[test]
fn errors_from_a_growing_record_or_from_late_laps_are_not_ruled_out() {
    for actions in [
        r#"<assign location="x" expr="{last: x}"/>"#,
        r#"<foreach array="x" item="foe"><if cond="foe * 2"/></foreach>"#,
    ] {
        let step = |from: usize| {
            let next = from + 1;
            format!(r#"<state id="e{from}"><transition event="error.execution" target="e{next}"/></state>"#)
        };
        let states = format!(
            r#"<datamodel><data id="x"/></datamodel><state id="all">{}<state id="e4"/>
               <transition event="go">{actions}</transition></state>"#,
            String::from_iter((0..4).map(step))
        );
        let states = if actions.contains("foreach") {
            states.replace(r#" event="go""#, r#" event="go" cond="In('e0')""#)
        } else {
            states
        };
        assert_ne!(verdicts(Parts::states(&states).game_event("go"), ["G !A.e4"]), [Verdict::Holds], "{actions}");
    }
}
