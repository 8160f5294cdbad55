//! On the model with no data and no time, every way of deciding gives what plain exhaustive search gives.

use std::collections::BTreeMap;

use super::reference::{Reference, Violation};
use super::*;
use crate::testing::{project_of, random, seeded};
use crate::verify::monitor::{Bits, Monitor, has_bit};
use crate::verify::property::Property;
use crate::verify::word::Word;

const SPECS: usize = 6;

/// Returns what kinds of case it met.
fn compare(seed: u64) -> Vec<&'static str> {
    let project = project_of(&random::project(seed));
    let verifiers = [Method::Quickest, Method::Views, Method::Slice, Method::Unreduced].map(|method| {
        let program = project.program();
        let budget = Budget::new(std::time::Duration::MAX, 20, &|_| true);
        Verifier::by(method, &program, Arc::new(Machine::new(&program).unwrap()), None, &budget)
    });
    let model = &verifiers[0].model;
    let reference = Reference::new(&model.machine);
    let facts = comparable_facts(model);
    for verifier in &verifiers {
        compare_survey(seed, verifier, &reference, &facts);
    }
    if reference.is_partial {
        return vec![if reference.has_runaway { "runaway" } else { "too large" }];
    }
    let mut met = Vec::new();
    if !verifiers[0].ground.survey.impossible.is_empty() {
        met.push("impossible by order");
    }
    let dice = &mut Dice::new(seed);
    for _ in 0..SPECS {
        let spec = random_spec(model, dice);
        met.push(compare_verdicts(seed, &verifiers, &reference, &spec));
    }
    met
}

/// Those of the kinds that the reference records.
fn comparable_facts(model: &Model) -> BTreeSet<Fact> {
    let effects = model.automata.iter().flat_map(|automaton| &automaton.effects);
    let facts = effects.flat_map(|effect| &effect.facts).copied();
    facts.filter(|fact| matches!(fact, Fact::Entered(_) | Fact::Took(_) | Fact::Sent(..))).collect()
}

fn compare_survey(seed: u64, verifier: &Verifier, reference: &Reference, facts: &BTreeSet<Fact>) {
    let case = format!("seed {seed}, {:?}", verifier.method);
    assert!(reference.facts.iter().all(|&fact| verifier.ground.survey.run_with(fact) != Ok(None)), "{case}");
    assert!(!reference.has_runaway || verifier.has_suspects(), "{case}");
    if reference.is_partial {
        return;
    }
    for &fact in facts {
        let happens = reference.facts.contains(&fact);
        assert_eq!(verifier.ground.survey.run_with(fact).map(|run| run.is_some()), Ok(happens), "{case}: {fact:?}");
    }
    for (state, reach) in verifier.reachability(&Budget::default()) {
        assert!(reach.is_ok(), "{case}: {state:?}");
    }
    assert!(verifier.runaways().is_empty(), "{case}");
    assert_eq!(verifier.count_states(&Budget::default()), Ok(reference.settled_states() as u128), "{case}");
}

/// Returns what kind of case it was.
fn compare_verdicts(seed: u64, verifiers: &[Verifier], reference: &Reference, spec: &Spec) -> &'static str {
    let model = &verifiers[0].model;
    let machine = &*model.machine;
    let monitor = Property::named(&spec.check(machine).unwrap(), &spec.fair, machine).unwrap().monitor;
    let is_fair =
        |event| machine.timer_events.contains(&event) || spec.fair.iter().any(|it| it == machine.events.name(event));
    let violation = reference.violation(&monitor, is_fair);
    for verifier in verifiers {
        let case = format!("seed {seed}, {:?}: {spec:?}", verifier.method);
        let itinerary = first_answer(verifier, spec);
        assert_eq!(itinerary.is_some(), violation.is_some(), "{case}");
        if let (Some(Violation::Prefix { game_events }), Some(itinerary)) = (violation, itinerary)
            && monitor.is_safety()
        {
            let is_game_event = |occasion| model.stimuli.iter().any(|it| it.occasion == occasion && it.is_game_event);
            assert_eq!(
                itinerary.steps.iter().filter(|step| is_game_event(step.occasion)).count(),
                game_events,
                "{case}"
            );
        }
    }
    let verdict = judged(&verifiers[0], spec).verdict;
    assert!(
        verdict == Verdict::Holds || (verdict == Verdict::Violated && violation.is_some()),
        "seed {seed}: {spec:?}: {verdict:?}"
    );
    match violation {
        None if reference.violation(&monitor, |_| false).is_some() => "holds by fairness",
        None => "holds",
        Some(Violation::Loop) => "violated by a loop",
        Some(Violation::Prefix { .. }) => "violated by a prefix",
    }
}

#[test]
fn every_reduction_agrees_with_plain_exhaustive_search() {
    let mut tally = BTreeMap::<_, usize>::new();
    for seed in 0..seeded(150).cases {
        for kind in compare(seed.into()) {
            *tally.entry(kind).or_default() += 1;
        }
    }
    println!("{tally:?}");
    for kind in
        ["runaway", "impossible by order", "holds", "holds by fairness", "violated by a loop", "violated by a prefix"]
    {
        assert!(tally.get(kind) >= Some(&5), "too few cases of `{kind}`: {tally:?}");
    }
}

/// A position of a word, and what the monitor owes there.
type Point = (usize, Bits);

/// All that a path can come to from a point, with the untils that it has kept on the way.
fn onward(monitor: &Monitor, letters: &[Bits], loop_start: usize, start: Point) -> BTreeSet<(Point, Bits)> {
    let mut seen = BTreeSet::new();
    let mut open = vec![(start, 0)];
    while let Some(((at, owed), kept)) = open.pop() {
        let next_at = if at + 1 == letters.len() { loop_start } else { at + 1 };
        for next in monitor.continuations(owed, monitor.met_by(letters[at])) {
            let point = (next_at, next.owed);
            let kept = kept | (monitor.untils() & !next.put_off);
            if seen.insert((point, kept)) {
                open.push((point, kept));
            }
        }
    }
    seen
}

fn accepts(monitor: &Monitor, letters: &[Bits], loop_start: usize) -> bool {
    let reached = onward(monitor, letters, loop_start, (0, monitor.first));
    reached
        .into_iter()
        .any(|(point, _)| onward(monitor, letters, loop_start, point).contains(&(point, monitor.untils())))
}

#[test]
fn the_monitor_accepts_just_the_words_that_violate_its_formula() {
    let verifier = verifier(&project_of(&random::project(0)), Method::Quickest);
    let model = &verifier.model;
    let dice = &mut Dice::new(1);
    for _ in 0..2000 {
        let formula = Spec::of_formula(&random_formula(&model.machine, dice, 4)).check(&model.machine).unwrap();
        let property = Property::named(&formula, &[], &model.machine).unwrap();
        let monitor = &property.monitor;
        let length = 1 + dice.below(5);
        let letters = Vec::from_iter((0..length).map(|_| dice.below(1 << 16) as Bits));
        let loop_start = dice.below(length);
        let value =
            |at: usize, atom: &_| has_bit(letters[at], monitor.atoms.iter().position(|other| other == atom).unwrap());
        let word = Word { length, loop_start: Some(loop_start), value };
        assert_eq!(accepts(monitor, &letters, loop_start), word.violates(&property.formula), "{formula}");
    }
}
