//! With counters, payloads and timers, every verdict is that of a plain exhaustive search, in both directions.

use std::collections::BTreeMap;

use super::exhaustive::{Graph, Position};
use super::*;
use crate::engine::Time;
use crate::expr::Value;
use crate::simulate::{Cue, Run};
use crate::testing::{counting, seeded};

type Check = Box<dyn Fn(&Position) -> bool>;

/// As a spec writes it, and as the search sees it.
pub struct Condition {
    pub text: String,
    is_true: Check,
    /// Each position at which it is true is one more time that it happens.
    is_momentary: bool,
}

pub fn random_condition(machine: &Machine, dice: &mut Dice) -> Condition {
    let instance = dice.pick(&["M0", "M1"]);
    let id = dice.pick(&["a", "b", "c"]);
    let state = machine.find_state(instance, id).unwrap();
    let name = dice.pick(&["n", "n", "free"]);
    let variable = machine.find_variable(instance, name).unwrap();
    let number = Value::Number(dice.below(3) as f64);
    let event_name = dice.pick(&Vec::from_iter(machine.events.names()));
    let event = machine.events.id(event_name).unwrap();
    let delivers = move |it: &Position| it.delivered.as_ref().is_some_and(|message| message.event == event);
    let (text, is_true, is_momentary): (_, Check, _) = match dice.below(8) {
        0..3 => (format!("{instance}.{id}"), Box::new(move |it| it.npc.is_in(state)), false),
        3 => (format!("entered({instance}.{id})"), Box::new(move |it| it.entered.contains(&state)), true),
        4 | 5 => (
            format!("{instance}.{name} == {number}"),
            Box::new(move |it| it.npc.variables()[variable] == number),
            false,
        ),
        6 if matches!(event_name, "told" | "pick") => (
            format!("payload({event_name}) == {number}"),
            Box::new(move |it| delivers(it) && it.delivered.as_ref().unwrap().payload == number),
            true,
        ),
        _ => (format!("event({event_name})"), Box::new(delivers), true),
    };
    Condition { text, is_true, is_momentary }
}

impl Condition {
    fn occurs(&self, position: &Position, was_true: bool) -> bool {
        (self.is_true)(position) && (self.is_momentary || !was_true)
    }
}

/// The memory of each watcher is whether the condition was true, and how long it has been waiting.
fn holds_within(graph: &Graph, first: &Condition, then: &Condition, limit: u64) -> bool {
    let watcher = |(was_true, waited): (bool, Option<u64>), passed: u64, it: &Position| {
        let mut waited = waited.map(|waited| waited + passed);
        if waited > Some(limit) {
            return None;
        }
        if first.occurs(it, was_true) {
            waited.get_or_insert(0);
        }
        Some(((first.is_true)(it), if (then.is_true)(it) { None } else { waited }))
    };
    graph.watch((false, None), watcher).is_some()
}

fn keeps_its_distance(graph: &Graph, condition: &Condition, limit: u64, must_stay: bool) -> bool {
    let watcher = |(was_true, age): (bool, u64), passed: u64, it: &Position| {
        let age = limit.min(age + passed);
        let is_true = (condition.is_true)(it);
        let begins = if must_stay { is_true && !was_true } else { condition.occurs(it, was_true) };
        let ends = if must_stay { was_true && !is_true } else { begins };
        if ends && age < limit { None } else { Some((is_true, if begins { 0 } else { age })) }
    };
    graph.watch((false, limit), watcher).is_some()
}

fn always_follows(graph: &Graph, first: &Condition, then: &Condition) -> bool {
    let watcher = |is_owed: bool, _, it: &Position| Some((is_owed || (first.is_true)(it)) && !(then.is_true)(it));
    let avoiding = graph.avoiding(&then.is_true);
    !graph.watch(false, watcher).unwrap().iter().any(|(state, is_owed)| *is_owed && avoiding.contains(state))
}

/// With whether the search finds that it holds.
fn random_claim(kind: usize, graph: &Graph, machine: &Machine, dice: &mut Dice) -> (Claim, bool) {
    let first = random_condition(machine, dice);
    let then = random_condition(machine, dice);
    let limit = 1 + dice.below(6) as u64;
    let [a, b, time] = [first.text.clone(), then.text.clone(), Time(limit).to_string()];
    let always = |is_met: &dyn Fn(&Position) -> bool| {
        graph.watch((), |(), _, it| if is_met(it) { Some(()) } else { None }).is_some()
    };
    match kind {
        0 => (Claim::Never(format!("{a} && {b}")), always(&|it| !((first.is_true)(it) && (then.is_true)(it)))),
        1 => (Claim::IfSettled(a, b), always(&|it| !it.is_settled || !(first.is_true)(it) || (then.is_true)(it))),
        2 => (Claim::Within(a, b, time), holds_within(graph, &first, &then, limit)),
        3 => (Claim::AtMostOnce(a, time), keeps_its_distance(graph, &first, limit, false)),
        4 if !first.is_momentary => (Claim::Stays(a, time), keeps_its_distance(graph, &first, limit, true)),
        _ => (Claim::Eventually(a, b), always_follows(graph, &first, &then)),
    }
}

/// Nothing is forced but what the game answers, and no timer is fired by hand.
fn assert_is_real(trace: &Trace, case: &str) {
    for cue in trace.cues() {
        let is_forced = matches!(&cue, Cue::Assume(_, assumption, _) if assumption.to_string() != "sees()");
        assert!(!is_forced && !matches!(cue, Cue::Fire(..) | Cue::Assuming), "{case}: {cue:?}");
    }
}

fn compare_facts(seed: u64, verifier: &Verifier, graph: &Graph, tally: &mut BTreeMap<String, usize>) {
    let machine = &verifier.model.machine;
    let states = machine.charted().flat_map(|instance| machine.proper_states(instance)).map(Fact::Entered);
    let misfits = (0..machine.variables.len()).map(Fact::Misfit);
    for fact in states.chain(machine.transitions.ids().map(Fact::Took)).chain(misfits) {
        let case = format!("seed {seed}: {fact:?}");
        let trace = verifier.trace_to(fact, &Budget::default()).unwrap_or_else(|why| panic!("{case}: {why:?}"));
        assert_eq!(trace.is_some(), graph.facts.contains(&fact), "{case}");
        match (trace, fact) {
            (Some(trace), Fact::Entered(state)) => {
                assert_is_real(&trace, &case);
                assert!(Run::new(machine.clone(), trace.cues()).moments.iter().any(|it| it.enters(state)), "{case}");
            }
            (None, _) if verifier.ground.survey.run_with(fact) != Ok(None) => {
                *tally.entry("ruled out by data or time".into()).or_default() += 1
            }
            _ => {}
        }
    }
}

fn compare(seed: u64, tally: &mut BTreeMap<String, usize>) {
    let verifier = verifier(&counting::project(seed, true), Method::Quickest);
    let machine = &verifier.model.machine;
    let Some(graph) = Graph::of(machine) else { return *tally.entry("too large".into()).or_default() += 1 };
    compare_facts(seed, &verifier, &graph, tally);
    let dice = &mut Dice::new(seed);
    for kind in 0..6 {
        let (claim, holds) = random_claim(kind, &graph, machine, dice);
        let case = format!("seed {seed}: {claim:?}");
        let spec = Spec { claim, ..Spec::default() };
        let judgement = verifier.judge(&spec, Given::default(), &Budget::default()).unwrap();
        assert_eq!(judgement.verdict, if holds { Verdict::Holds } else { Verdict::Violated }, "{case}");
        if let Some(scenario) = judgement.scenario(&spec) {
            assert_is_real(judgement.trace.as_ref().unwrap(), &case);
            let mut run = Run::new(machine.clone(), scenario.steps);
            check_demands(&mut run, &[]);
            assert!(run.failures.last().is_some_and(|failure| failure.message.contains("should meet")), "{case}");
        }
        *tally.entry(format!("{kind} {}", judgement.verdict.word())).or_default() += 1;
    }
}

#[test]
fn every_verdict_on_data_and_time_is_that_of_plain_exhaustive_search() {
    let mut tally = BTreeMap::new();
    let cases = seeded(60).cases;
    for seed in 0..cases {
        compare(seed.into(), &mut tally);
    }
    println!("{tally:?}");
    assert!(tally.remove("too large").unwrap_or(0) < cases as usize / 4);
    assert!(tally.len() == 13 && tally.values().all(|&count| count >= 5), "{tally:?}");
}
