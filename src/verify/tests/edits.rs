//! After an edit, the verifier says what a fresh one would, and works only on what the edit can affect.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::exactness::random_condition;
use super::*;
use crate::check::testing::Parts;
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
            assert!(!run.has_failed_cue && run.moments.iter().any(|moment| moment.enters(state)));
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
        let (before, ..) = surveyed(&counting::project(seed, true), method, None);
        let specs = random_specs(&before.model.machine, &mut Dice::new(seed));
        let judgements = Vec::from_iter(specs.iter().map(|spec| judged(&before, spec)));
        for (number, project) in [edited(seed, 0), edited(seed, 1), with_aside(seed, MOVING)].iter().enumerate() {
            let (fresh, expected, _) = surveyed(project, method, None);
            let (after, answers, _) = surveyed(project, method, Some(&before));
            assert_eq!(answers, expected, "seed {seed}");
            for (spec, earlier) in specs.iter().zip(&judgements) {
                let given = Given { specs: &[], earlier: Some(earlier) };
                let judgement = after.judge(spec, given, &Budget::default()).unwrap();
                let outcome = |it: &Judgement| (it.verdict.clone(), it.answer.as_ref().map(|answer| answer.number));
                assert_eq!(outcome(&judgement), outcome(&judged(&fresh, spec)), "seed {seed}: {spec:?}");
                if judgement.is_reused {
                    assert_ne!(number, 0, "seed {seed}: {spec:?}");
                    kept.insert((judgement.verdict.word(), judgement.trace.is_some(), judgement.answer.is_some()));
                }
            }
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
