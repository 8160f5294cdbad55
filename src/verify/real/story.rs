//! Cuts a counterexample down to what matters, and notes what each step does to the things that the spec names.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::again::{note_timers, replayed, simulated_steps};
use super::looks::Looks;
use crate::engine::{Datum, Machine, Time};
use crate::project::InstanceId;
use crate::simulate::{Moment, Run};
use crate::text::{list, quoted_list};
use crate::verify::budget::Budget;
use crate::verify::data::Dataflow;
use crate::verify::formula::Atom;
use crate::verify::model::Model;
use crate::verify::property::{Property, tests_in, watched_by};
use crate::verify::time::{Rule, RuleKind};
use crate::verify::trace::Trace;

/// A longer one is left as it is, since each cut costs a whole run.
const LONGEST: usize = 120;

struct Teller<'a> {
    machine: &'a Arc<Machine>,
    flow: &'a Dataflow,
    property: &'a Property,
    assumed: &'a [Rule],
    atoms: Vec<Atom>,
    /// Those of the trace as it was found. A cut may add none.
    failures: usize,
}

pub fn told(model: &Model, mut trace: Trace, property: &Property, assumed: &[Rule], budget: &Budget) -> Trace {
    let mut teller = Teller::new(&model.machine, &model.flow, property, assumed);
    teller.failures = teller.run(&trace).failures.len();
    if trace.steps.len() <= LONGEST {
        while let Some(shorter) = teller.shorter(&trace, budget) {
            trace = shorter;
        }
        teller.mark_what_matters(&mut trace, budget);
    }
    teller.annotate(&mut trace);
    trace
}

/// One from before an edit, if it is still a counterexample.
pub fn told_again(machine: &Arc<Machine>, trace: Trace, property: &Property, assumed: &[Rule]) -> Option<Trace> {
    let flow = Dataflow::new(machine, &watched_by(&property.atoms_with(assumed)));
    let (mut trace, _) = replayed(machine, trace)?;
    let teller = Teller { failures: usize::MAX, ..Teller::new(machine, &flow, property, assumed) };
    if !teller.is_counterexample(&trace) {
        return None;
    }
    teller.annotate(&mut trace);
    Some(trace)
}

/// Each sentence once, with how often it came.
fn tallied(sentences: &[String]) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut tallied = Vec::new();
    for sentence in sentences.iter().filter(|&sentence| seen.insert(sentence)) {
        tallied.push(match sentences.iter().filter(|&other| other == sentence).count() {
            1 => sentence.clone(),
            times => format!("{sentence} {times} times"),
        });
    }
    tallied
}

impl<'a> Teller<'a> {
    fn new(machine: &'a Arc<Machine>, flow: &'a Dataflow, property: &'a Property, assumed: &'a [Rule]) -> Self {
        Self { machine, flow, property, assumed, atoms: property.atoms_with(&[]), failures: 0 }
    }

    fn run(&self, trace: &Trace) -> Run {
        Run::new(self.machine.clone(), trace.cues())
    }

    fn is_counterexample(&self, trace: &Trace) -> bool {
        let run = self.run(trace);
        let looks = Looks::of(&run, self.flow);
        let states = &run.machine.states;
        let marked = Vec::from_iter(states.ids().filter(|&state| states[state].is_exhaustive));
        run.failures.len() <= self.failures
            && run.steps.iter().all(|step| step.objection.is_none())
            && !run.moments.iter().any(|moment| marked.iter().any(|&state| moment.npc.is_in(state)))
            && looks.is_loop() == trace.loop_start.is_some()
            && looks.violate(self.property)
            && self.assumed.iter().all(|rule| looks.breach_of(rule).is_none())
    }

    /// With long stretches left out first.
    fn shorter(&self, trace: &Trace, budget: &Budget) -> Option<Trace> {
        let count = trace.steps.len();
        let mut lengths = vec![2, 1];
        while lengths[0] * 2 < count {
            lengths.insert(0, lengths[0] * 2);
        }
        for length in lengths {
            for from in (1..=count.saturating_sub(length)).rev().step_by(length.div_ceil(4)) {
                budget.check().ok()?;
                let shorter = trace.without(from..from + length);
                if shorter != *trace && self.is_counterexample(&shorter) {
                    return Some(shorter);
                }
            }
        }
        (1..count).filter_map(|first| trace.with_waits_joined(first)).find(|joined| self.is_counterexample(joined))
    }

    /// An outcome matters if the other would not do as well.
    fn mark_what_matters(&self, trace: &mut Trace, budget: &Budget) {
        for step in 0..trace.steps.len() {
            for index in 0..trace.steps[step].assumptions.len().min(LONGEST) {
                if budget.check().is_err() {
                    return;
                }
                let mut other = trace.clone();
                other.steps[step].assumptions[index].outcome ^= true;
                trace.steps[step].assumptions[index].matters = !self.is_counterexample(&other);
            }
        }
    }

    fn annotate(&self, trace: &mut Trace) {
        let run = self.run(trace);
        note_timers(trace, &run);
        for (step, simulated) in trace.steps.iter_mut().zip(simulated_steps(&run)) {
            let Some(last) = simulated.last() else { continue };
            let moments = simulated[0].moments.start..last.moments.end;
            let before = moments.start.checked_sub(1).map(|index| &run.moments[index]);
            step.results = self.results(before, &run.moments[moments]);
        }
        let looks = Looks::of(&run, self.flow);
        trace.ending = self.ending(&looks);
        trace.advice = self.advice(trace, &looks, &run);
    }

    fn instances(&self) -> BTreeSet<InstanceId> {
        self.atoms.iter().filter_map(|atom| atom.instance(self.machine)).collect()
    }

    fn results(&self, before: Option<&Moment>, moments: &[Moment]) -> Vec<String> {
        let machine = &**self.machine;
        let after = &moments[moments.len() - 1];
        let mut sendings = Vec::new();
        for queued in moments.iter().filter_map(|moment| moment.delivered.as_ref()) {
            let is_named = self.atoms.iter().any(|atom| atom.event() == Some(queued.message.event));
            if let Some(sender) = queued.sender
                && is_named
                && !machine.timer_events.contains(&queued.message.event)
            {
                let event = machine.events.name_of(&queued.message);
                sendings.push(format!("{} sends `{event}`", machine.instances[sender].name));
            }
        }
        let mut results = tallied(&sendings);
        for instance in self.instances() {
            let leaves = after.leaves(machine, instance);
            let mut passed = Vec::from_iter(self.passed_states(moments, instance));
            passed.retain(|id| !leaves.contains(id));
            let name = &machine.instances[instance].name;
            if !passed.is_empty() {
                results.push(format!("{name} passes through {}", quoted_list(passed)));
            }
            if before.is_none_or(|before| before.leaves(machine, instance) != leaves) {
                results.push(format!("{name} is in {}", quoted_list(leaves)));
            }
        }
        for datum in
            BTreeSet::from_iter(tests_in(&self.atoms).flat_map(|test| [Some(test.subject), test.other]).flatten())
        {
            let Datum::Variable(variable) = datum else { continue };
            let value = &after.npc.variables()[variable];
            if before.is_none_or(|before| before.npc.variables()[variable] != *value) {
                results.push(format!("`{}` is {}", machine.variables[variable].name, value.quoted()));
            }
        }
        results
    }

    /// The named states that were entered, and are not active at the end.
    fn passed_states(&self, moments: &[Moment], instance: InstanceId) -> BTreeSet<&str> {
        let machine = &**self.machine;
        let mut passed = BTreeSet::new();
        for state in moments.iter().flat_map(Moment::entered) {
            let is_named = self.atoms.iter().any(|atom| atom.state() == Some(state));
            if is_named && machine.states[state].instance == instance && !moments[moments.len() - 1].npc.is_in(state) {
                passed.insert(machine.states[state].id.as_str());
            }
        }
        passed
    }

    fn ending(&self, looks: &Looks) -> Option<String> {
        let rule = self.property.rule.as_ref()?;
        let length = looks.breach_of(rule)?;
        Some(match rule.kind {
            RuleKind::Within(_) => format!("By then it has waited {length}, where {} is allowed.", rule.time),
            RuleKind::AtMostOnce if length == Time(0) => "That is twice, with no time between.".to_owned(),
            RuleKind::AtMostOnce => format!("That is twice in {length}."),
            RuleKind::Stays if length == Time(0) => "It has lasted no time at all.".to_owned(),
            RuleKind::Stays => format!("It has lasted only {length}."),
        })
    }

    /// For a loop, which is often the game's doing and not the NPC's.
    fn advice(&self, trace: &Trace, looks: &Looks, run: &Run) -> Option<String> {
        const NAMED: usize = 3;
        let machine = &*run.machine;
        let lap = &trace.steps[trace.loop_start?..];
        let last = &run.moments[run.moments.len() - 1].npc;
        let mut awaited = looks.neglected();
        awaited.retain(|&event| machine.listeners[event].iter().any(|&it| last.awaits(machine, it, event)));
        let instances = self.instances();
        awaited.sort_by_key(|&event| !machine.listeners[event].iter().any(|it| instances.contains(it)));
        if !awaited.is_empty() {
            let names = Vec::from_iter(awaited.iter().take(NAMED).map(|&it| format!("`{}`", machine.events.name(it))));
            let more = if awaited.len() > NAMED { ", among others" } else { "" };
            return Some(format!(
                "The NPC is left waiting for {}{more}. Name what is sure to come under the spec's fairness.",
                list(names)
            ));
        }
        let event = lap.iter().find_map(|step| step.game_event())?;
        Some(format!(
            "The game may send `{event}` for ever. If yours stops, use the sentence “Once A stops happening”."
        ))
    }
}
