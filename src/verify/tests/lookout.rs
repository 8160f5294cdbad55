//! Specs on a run that is seen a moment at a time, and perhaps not from its start.

use super::language::random_run;
use super::*;
use crate::check::testing::Parts;
use crate::engine::Time;
use crate::expr::Value;
use crate::module::Choice;
use crate::simulate::{Cue, Run};
use crate::testing::{project_of, random, seeded};

/// The time of the breach, where the lookout joins at that moment.
fn breach_in(run: &Run, spec: &Spec, first: usize) -> Option<Time> {
    let list = Arc::new(Watchlist::new(&[("it".to_owned(), spec.clone())], &run.machine));
    let mut lookout = Lookout::new(list, first == 0);
    let mut breaches = Vec::new();
    for moment in &run.moments[first..] {
        let step = &run.steps[moment.step];
        if !moment.is_empty_tick(step) {
            lookout.look(run, moment, (step.time, ()), &mut breaches);
        }
    }
    let (_, now) = run.now();
    lookout.let_time_pass(now, &mut breaches);
    assert!(breaches.len() <= 1, "only the first is reported");
    breaches.first().map(|breach| breach.time)
}

/// A number in the script is a wait in seconds. The lookout joins at `|`, or else at the start.
fn second_of_breach(claim: &Claim, script: &str) -> Option<u64> {
    let states = r#"<state id="shut"><transition event="knock" target="open"/></state>
        <state id="open"><transition event="slam" target="shut"/></state>"#;
    let project = Project::new().with("Door", Parts::states(states).game_event("knock").game_event("slam"));
    let mut run = Run::new(Arc::new(Machine::new(&project.program()).unwrap()), vec![Cue::Start]);
    let mut first = 0;
    for word in script.split(' ') {
        match word.parse::<u64>() {
            Ok(seconds) => run.push(Cue::Wait(Time(seconds * 1_000_000))),
            Err(_) if word == "|" => first = run.moments.len() - 1,
            Err(_) => run.push(Cue::send(word, Value::Null)),
        }
    }
    breach_in(&run, &Spec { claim: claim.clone(), ..Spec::default() }, first).map(|time| time.0 / 1_000_000)
}

#[test]
fn a_time_is_judged_only_if_its_beginning_was_seen() {
    let within = Claim::Within("Door.open".into(), "Door.shut".into(), "3s".into());
    let assumed = Claim::Assume("Door.open".into(), "slam".into(), "3s".into());
    let stays = Claim::Stays("Door.open".into(), "3s".into());
    let once = Claim::AtMostOnce("Door.open".into(), "3s".into());
    for (claim, script, expected) in [
        (&within, "1 knock 3 slam 9", None),
        (&within, "1 knock 9", Some(4)),
        (&within, "1 knock | 2 slam knock 9", Some(6)),
        (&assumed, "1 knock 2 slam 9", None),
        (&assumed, "1 knock 4 slam", Some(4)),
        (&stays, "knock 3 slam", None),
        (&stays, "1 knock 2 slam", Some(3)),
        (&stays, "knock 2 knock | knock 2 slam", None),
        (&once, "knock slam 3 knock", None),
        (&once, "knock slam 2 knock", Some(2)),
        (&once, "knock 2 knock | slam 2 knock", None),
    ] {
        assert_eq!(second_of_breach(claim, script), expected, "{claim:?} on `{script}`");
    }
}

#[test]
fn a_formula_about_the_start_needs_the_start() {
    let starts_shut = Claim::Formula("Door.shut".into());
    assert_eq!(second_of_breach(&starts_shut, "knock | 1 knock"), None);
    assert_eq!(second_of_breach(&Claim::Formula("Door.open".into()), "1 knock"), Some(0));
    assert_eq!(second_of_breach(&Claim::Never("Door.open".into()), "knock slam | 2 knock"), Some(2));
    assert_eq!(second_of_breach(&Claim::Never("Door.open".into()), "knock 1 knock | 2 slam"), Some(1));
    assert_eq!(second_of_breach(&Claim::Eventually("Door.open".into(), "Door.shut".into()), "knock 99"), None);
}

#[test]
fn a_parameter_counts_with_the_value_that_the_game_has_given_it() {
    let states = r#"<datamodel><data id="knocks" expr="0"/></datamodel><state id="shut">
        <transition event="knock" cond="knocks &lt; patience"><assign location="knocks" expr="knocks + 1"/></transition>
        </state>"#;
    let declared = Choice::DeclareParameter { parameter: "patience".into(), type_name: Some("int".into()) };
    let value = Choice::Default { parameter: "patience".into(), value: Some("1".into()) };
    let project = Project::new().with("Door", Parts::states(states).game_event("knock").choose(declared).choose(value));
    let machine = Arc::new(Machine::new(&project.program()).unwrap());
    let mut cues = vec![Cue::Parameter("Door".into(), "patience".into(), Value::Number(3.0)), Cue::Start];
    cues.extend((0..5).map(|_| Cue::send("knock", Value::Null)));
    let run = Run::new(machine, cues);
    assert_eq!(breach_in(&run, &Spec::of_formula("G(Door.knocks <= Door.patience)"), 0), None);
    assert!(breach_in(&run, &Spec::of_formula("G(Door.knocks < Door.patience)"), 0).is_some());
}

#[test]
fn no_run_breaks_a_spec_that_is_proved_wherever_it_is_joined() {
    let mut proved = 0;
    let mut broken = 0;
    for seed in 0..u64::from(seeded(60).cases) {
        let verifier = verifier(&project_of(&random::project(seed)), Method::Quickest);
        let run = random_run(&verifier.model.machine, seed);
        if run.has_stopped {
            continue;
        }
        let dice = &mut Dice::new(seed);
        for _ in 0..6 {
            let spec = random_spec(&verifier.model, dice);
            let is_broken = [0, dice.below(run.moments.len())].iter().any(|&at| breach_in(&run, &spec, at).is_some());
            let holds = judged(&verifier, &spec).verdict == Verdict::Holds;
            assert!(!(is_broken && holds), "seed {seed}: {:?}", spec.claim);
            proved += usize::from(holds);
            broken += usize::from(is_broken);
        }
    }
    assert!(proved > 20 && broken > 20, "{proved} and {broken}");
}
