//! After an edit, the verifier says what a fresh one would, and works only on what the edit can affect.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::exactness::random_condition;
use super::*;
use crate::check::testing::Parts;
use crate::module::Choice;
use crate::simulate::Run;
use crate::testing::{counting, seeded};

/// With all that it finds unasked, and how often it looked at its budget on the way, which grows with its work.
fn surveyed(project: &Project, method: Method, earlier: Option<&Verifier>) -> (Verifier, Vec<String>, usize) {
    let looks = AtomicUsize::new(0);
    let report = |_| looks.fetch_add(1, Ordering::Relaxed) < usize::MAX;
    let budget = Budget::new(Duration::from_secs(DEFAULT_SECONDS), DEFAULT_MEGABYTES, &report);
    let program = project.program();
    let machine = Arc::new(Machine::new(&program).unwrap());
    let verifier = Verifier::by(method, &program, machine.clone(), earlier, &budget);
    let mut answers = Vec::from_iter(verifier.findings(&program, &budget).into_iter().map(|it| it.problem.message));
    let work = looks.load(Ordering::Relaxed);
    for (state, reach) in verifier.reachability(&budget) {
        if let Ok(Some(route)) = &reach {
            let run = Run::new(machine.clone(), route.trace().cues());
            assert!(run.has_stopped || (!run.has_failed_cue && run.moments.iter().any(|moment| moment.enters(state))));
        }
        answers.push(format!("{state:?} {:?}", reach.map(|route| route.is_some())));
    }
    (verifier, answers, work)
}

/// One of its two instances is that of another random project. The second hears the first.
fn edited(seed: u64, position: usize) -> Project {
    let mut project = counting::project(seed, true);
    project.0.instances[position] = counting::project(seed + 1000, true).0.instances.remove(position);
    project
}

/// It comes first, so that the numbers of all other states move.
fn with_aside(seed: u64, states: &str) -> Project {
    let mut project = counting::project(seed, true);
    let aside = Project::new().with("Aside", Parts::states(states).game_event("z"));
    project.0.instances.splice(0..0, aside.0.instances);
    project
}

const STILL: &str = r#"<state id="a"><transition event="z"/></state>"#;
const MOVING: &str = r#"<state id="a"><transition event="z" target="b"/></state><state id="b"/>"#;

fn random_specs(machine: &Machine, dice: &mut Dice) -> Vec<Spec> {
    let mut condition = || loop {
        let text = random_condition(machine, dice).text;
        if text.contains("M0.") {
            return text;
        }
    };
    let claims = [
        Claim::Never(format!("{} && {}", condition(), condition())),
        Claim::CanReach(format!("{} && {}", condition(), condition())),
        Claim::Within(condition(), condition(), "0.003ms".into()),
        Claim::Eventually(condition(), condition()),
        Claim::Most("M0.n".into()),
    ];
    claims.into_iter().map(|claim| Spec { claim, ..Spec::default() }).collect()
}

#[test]
fn every_answer_after_an_edit_is_that_of_a_fresh_verifier() {
    let mut kept = BTreeSet::new();
    for seed in 0..u64::from(seeded(9).cases) {
        // Views leave every fact to the memory, where a plain search would find most at once.
        let method = if seed % 3 == 2 { Method::Views } else { Method::Quickest };
        let (mut before, ..) = surveyed(&counting::project(seed, true), method, None);
        let specs = random_specs(&before.model.machine, &mut Dice::new(seed));
        let mut judgements = Vec::from_iter(specs.iter().map(|spec| judged(&before, spec)));
        for (number, project) in [with_aside(seed, MOVING), edited(seed, 1), edited(seed, 0)].iter().enumerate() {
            let (fresh, expected, _) = surveyed(project, method, None);
            let (after, answers, _) = surveyed(project, method, Some(&before));
            assert_eq!(answers, expected, "seed {seed}");
            for (spec, earlier) in specs.iter().zip(&mut judgements) {
                let given = Given { specs: &[], earlier: Some(&*earlier) };
                let judgement = after.judge(spec, given, &Budget::default()).unwrap();
                let outcome = |it: &Judgement| (it.verdict.clone(), it.answer.as_ref().map(|answer| answer.number));
                assert_eq!(outcome(&judgement), outcome(&judged(&fresh, spec)), "seed {seed}: {spec:?}");
                if judgement.is_reused {
                    assert_ne!(number, 2, "seed {seed}: {spec:?}");
                    kept.insert((judgement.verdict.word(), judgement.trace.is_some(), judgement.answer.is_some()));
                }
                *earlier = judgement;
            }
            before = after;
        }
    }
    // Proofs and counterexamples, both answers to "can reach", and the answers to questions.
    assert_eq!(kept.len(), 5, "{kept:?}");
}

#[test]
fn the_automatic_checks_work_only_on_what_an_edit_can_affect() {
    let [mut afresh, mut again] = [0, 0];
    // None of these has a chart that waits on a condition, which would look again at each of the aside's events.
    for seed in 0..3 {
        let old = with_aside(seed, STILL);
        let new = with_aside(seed, MOVING);
        let (before, ..) = surveyed(&old, Method::Views, None);
        let (_, expected, all_work) = surveyed(&new, Method::Views, None);
        let (_, answers, work) = surveyed(&new, Method::Views, Some(&before));
        assert_eq!(answers, expected, "seed {seed}");
        afresh += all_work;
        again += work;
    }
    assert!(5 * again < afresh, "{again} of {afresh}");
}

/// The verdicts before and after the states of `B`, which comes first, change.
fn verdicts_around(others: impl Fn() -> Project, formula: &str, states: [&str; 2]) -> [&'static str; 2] {
    let spec = Spec::of_formula(formula);
    let [old, new] = states.map(|states| {
        let mut project = Project::new().with("B", Parts::states(&states.replace('`', "\"")));
        project.0.instances.extend(others().0.instances);
        project
    });
    let (before, ..) = surveyed(&old, Method::Quickest, None);
    let earlier = judged(&before, &spec);
    let (after, ..) = surveyed(&new, Method::Quickest, Some(&before));
    let later = after.judge(&spec, Given { specs: &[], earlier: Some(&earlier) }, &Budget::default()).unwrap();
    [earlier.verdict.word(), later.verdict.word()]
}

fn with_states(name: &str, states: &str, game_events: &[&str], project: Project) -> Project {
    let mut parts = Parts::states(&states.replace('`', "\""));
    for event in game_events {
        parts = parts.game_event(event);
    }
    project.with(name, parts)
}

#[test]
fn mending_a_runaway_that_cut_runs_short_undoes_the_proofs_behind_it() {
    let others = || {
        let hearing = "<state id=`a`><transition event=`go` target=`x`/></state><state id=`x`/>";
        let sending = "<state id=`c`><transition event=`k`><scai:aiEvent name=`go`/></transition></state>";
        let project = with_states("C", sending, &["k"], with_states("A", hearing, &[], Project::new()));
        with_states("Aside", STILL, &["z"], project)
    };
    let endless =
        "<state id=`b`><transition event=`go` target=`l`/></state><state id=`l`><transition target=`l`/></state>";
    let [_, later] = verdicts_around(others, "G !A.x", [endless, "<state id=`b`/>"]);
    assert_eq!(later, "violated");
}

#[test]
fn a_guard_on_an_events_name_elsewhere_undoes_a_proof_that_the_name_never_comes() {
    let others = || {
        let hearing =
            "<state id=`a`><transition event=`hit.head` target=`x`/><transition event=`hit`/></state><state id=`x`/>";
        with_states("Aside", STILL, &["z"], with_states("A", hearing, &["hit"], Project::new()))
    };
    let naming = "<state id=`b`><transition event=`*` cond=`_event.name == 'hit.head'`/></state>";
    let [_, later] = verdicts_around(others, "G !A.x", ["<state id=`b`/>", naming]);
    let mut project = Project::new().with("B", Parts::states(&naming.replace('`', "\"")));
    project.0.instances.extend(others().0.instances);
    assert_eq!(later, judged(&verifier(&project, Method::Quickest), &Spec::of_formula("G !A.x")).verdict.word());
}

#[test]
fn a_proof_is_not_kept_when_a_parameter_that_it_compares_with_changes() {
    let with_limit = |limit: &str| {
        let counting = "<datamodel><data id=`n` expr=`3`/></datamodel><state id=`a`/>";
        let reading = r#"<state id="b"><transition event="z" cond="limit > 1"/></state>"#;
        let declared = Choice::DeclareParameter { parameter: "limit".into(), type_name: Some("int".into()) };
        let value = Choice::Default { parameter: "limit".into(), value: Some(limit.into()) };
        let parts = Parts::states(reading).game_event("z").choose(declared).choose(value);
        verifier(&with_states("A", counting, &[], Project::new()).with("B", parts), Method::Quickest)
    };
    let spec = Spec::of_formula("G(A.n <= B.limit)");
    let earlier = judged(&with_limit("5"), &spec);
    let later = with_limit("1").judge(&spec, Given { specs: &[], earlier: Some(&earlier) }, &Budget::default());
    assert_eq!([earlier.verdict, later.unwrap().verdict], [Verdict::Holds, Verdict::Violated]);
}
