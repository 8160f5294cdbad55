//! Suggestions, races, coverage, and what survives an edit or a runaway elsewhere.

use super::*;
use crate::module::{Choice, Games, Layer};
use crate::simulate::Run;

fn brain() -> Project {
    let doer = |name: &str| {
        Parts::states(&format!(
            r#"<state id="idle"><transition event="start_{name}" target="busy"/></state>
            <state id="busy"><transition event="stop_{name}" target="idle"/></state>"#
        ))
    };
    let mode = |name: &str| {
        format!(
            "<state id=`{name}`><onentry><scai:aiEvent name=`start_{name}`/></onentry>
             <onexit><scai:aiEvent name=`stop_{name}`/></onexit><transition event=`r` target=`rest`/></state>"
        )
    };
    let rest = "<state id=`rest`><transition event=`f` target=`fight`/><transition event=`h` target=`hide`/></state>";
    one(&format!("{rest}{}{}", mode("fight"), mode("hide"))).with("Fight", doer("fight")).with("Hide", doer("hide"))
}

#[test]
fn true_facts_and_near_misses_are_offered_unless_they_are_saved() {
    let offered = |project: &Project, specs: &[(String, Spec)]| {
        verifier(project, Method::Quickest).suggestions(specs, &Budget::default())
    };
    let all = offered(&brain(), &[]);
    for name in ["Fight.busy excludes Hide.busy", "start_hide is followed by stop_hide"] {
        assert!(all.iter().any(|it| it.name == name && it.judgement.verdict == Verdict::Holds), "{name}");
    }
    let saved = [("mine".to_owned(), all[0].spec.clone())];
    assert_eq!(offered(&brain(), &saved).len(), all.len() - 1);

    let walker = r#"<state id="idle"><transition event="start_hide" target="going"/></state><state id="lost"/>
        <state id="going"><transition event="there" target="idle"><scai:aiEvent name="hidden"/></transition></state>"#;
    let asked = |states: &str| {
        let states = states.replace("start_hide", "stop_hide");
        let all = offered(&brain().with("Walk", Parts::states(&states).game_event("there")), &[]);
        all.into_iter().find(|it| it.name == "Walk answers stop_hide").unwrap().judgement
    };
    assert_eq!(asked(walker).verdict, Verdict::Holds);
    let straying = walker.replace(
        r#"<transition event="there""#,
        r#"<transition event="there" cond="this.isLost()" target="lost"/><transition event="there""#,
    );
    assert!(asked(&straying).trace.is_some());
}

#[test]
fn a_race_is_two_orders_whose_order_in_the_project_decides() {
    let races = |legs: &str| {
        let relay = |order: &str| {
            Parts::states(&format!(
                r#"<state id="s"><transition event="alarm"><scai:aiEvent name="{order}"/></transition></state>"#
            ))
        };
        let project = Project::new()
            .with("Coward", relay("run").game_event("alarm"))
            .with("Hero", relay("halt"))
            .with("Legs", Parts::states(legs).choose(Choice::Layer(Layer::Actuator)));
        let game = Games::default().get(&project.0.game);
        Verifiers::new(Arc::new(project.0), game).races(&None, &Budget::default()).unwrap()
    };
    let contested = races(
        r#"<state id="all"><transition event="run" target="running"/><transition event="halt" target="still"/>
        <state id="still"/><state id="running"/></state>"#,
    );
    assert_eq!(contested.len(), 1);
    assert!(contested[0].problem.advice.contains("it ends in `still`. In the opposite order, it ends in `running`"));
    assert!(
        races(r#"<state id="still"><transition event="run halt" target="busy"/></state><state id="busy"/>"#).is_empty()
    );
}

#[test]
fn written_scenarios_pass_and_cover_what_the_saved_ones_leave() {
    let verifier =
        verifier(&brain().with("Door", Parts::states(&DOOR.replace('`', "\"")).game_event("k")), Method::Quickest);
    let first = verifier.coverage(&[], &Budget::default());
    assert_eq!([first.covered, first.uncovered.len(), first.dead], [0, 11, 2]);
    for scenario in &first.scenarios {
        let run = Run::new(verifier.model.machine.clone(), scenario.steps.clone());
        assert!(run.failures.is_empty() && run.cues.iter().any(|cue| cue.is_expectation()));
    }
    assert!(!verifier.coverage(&first.scenarios[1..], &Budget::default()).uncovered.is_empty());
    assert_eq!(verifier.coverage(&first.scenarios, &Budget::default()).covered, 11);
}

#[test]
fn a_proof_is_kept_through_an_edit_that_cannot_reach_it() {
    let spec = Spec::of_formula("G(settled && Fight.busy -> !Hide.busy)");
    let aside =
        |state: &str| Parts::states(&format!(r#"<state id="{state}"><transition event="z"/></state>"#)).game_event("z");
    let earlier = judged(&verifier(&brain().with("Aside", aside("old")), Method::Quickest), &spec);
    let again = |project: &Project| {
        let given = Given { specs: &[], earlier: Some(&earlier) };
        let judgement = verifier(project, Method::Quickest).judge(&spec, given, &Budget::default()).unwrap();
        (judgement.is_reused, judgement.verdict)
    };
    assert_eq!(again(&brain().with("Aside", aside("new"))), (true, Verdict::Holds));
    let meddler = r#"<state id="s"><transition event="z"><scai:aiEvent name="start_hide"/></transition></state>"#;
    assert_eq!(again(&brain().with("Aside", Parts::states(meddler).game_event("z"))), (false, Verdict::Violated));
}

#[test]
fn a_runaway_leaves_unknown_only_what_it_can_reach() {
    for (sent, expected) in [("noise", "holds"), ("stop_hide", "unknown")] {
        for actions in [
            format!(r#"<transition cond="this.x()" target="s"><scai:aiEvent name="{sent}"/></transition>"#),
            format!(
                r#"<transition event="z echo"><scai:aiEvent name="echo"/><scai:aiEvent name="{sent}"/></transition>"#
            ),
        ] {
            let states = format!(r#"<state id="s">{actions}<transition event="z"/></state>"#);
            let project = brain().with("Loop", Parts::states(&states).game_event("z"));
            let formulas = ["G(settled && Fight.busy -> !Hide.busy)", "G(event(stop_hide) -> F Hide.idle)"];
            assert_eq!(verdicts(&project, formulas), [expected; 2], "{actions}");
        }
    }
}
