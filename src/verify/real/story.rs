//! Cuts a counterexample down to what matters, and notes what each step does to the things that the spec names.

use std::collections::BTreeSet;

use super::looks::Looks;
use crate::engine::{Datum, Time};
use crate::project::InstanceId;
use crate::simulate::{Cause, Moment, Run};
use crate::text::{list, quoted_list};
use crate::verify::budget::Budget;
use crate::verify::formula::Atom;
use crate::verify::model::Model;
use crate::verify::property::{Property, tests_in};
use crate::verify::time::{Rule, RuleKind};
use crate::verify::trace::Trace;

/// A longer one is left as it is, since each cut costs a whole run.
const LONGEST: usize = 120;

struct Teller<'a> {
    model: &'a Model,
    property: &'a Property,
    assumed: &'a [Rule],
    atoms: Vec<Atom>,
    /// Those of the trace as it was found. A cut may add none.
    failures: usize,
}

pub fn told(model: &Model, mut trace: Trace, property: &Property, assumed: &[Rule], budget: &Budget) -> Trace {
    let mut teller = Teller { model, property, assumed, atoms: property.atoms_with(&[]), failures: 0 };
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

impl Teller<'_> {
    fn run(&self, trace: &Trace) -> Run {
        Run::new(self.model.machine.clone(), trace.cues())
    }

    fn is_counterexample(&self, trace: &Trace) -> bool {
        let run = self.run(trace);
        let looks = Looks::of(&run, &self.model.flow);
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
        let machine = &*self.model.machine;
        let run = self.run(trace);
        let stimuli = (0..run.cues.len()).filter(|&cue| run.cues[cue].is_stimulus());
        let mut taken = 0;
        for (step, cue) in trace.steps.iter_mut().zip(stimuli) {
            let first = taken;
            taken += run.steps[first..].partition_point(|simulated| simulated.cue <= Some(cue));
            let simulated = &run.steps[first..taken];
            let Some(last) = simulated.last() else { continue };
            step.fired.clear();
            for timer in simulated.iter().filter(|it| it.cause == Cause::Timer).map(|it| &run.moments_of(it)[0]) {
                let owner = timer.delivered.as_ref().and_then(|queued| queued.sender).unwrap_or_default();
                step.fired
                    .push((machine.instances[owner].name.clone(), timer.event(machine).unwrap_or_default().to_owned()));
            }
            let moments = simulated[0].moments.start..last.moments.end;
            let before = moments.start.checked_sub(1).map(|index| &run.moments[index]);
            step.results = self.results(before, &run.moments[moments]);
        }
        let looks = Looks::of(&run, &self.model.flow);
        trace.ending = self.ending(&looks);
        trace.advice = self.advice(trace, &looks, &run);
    }

    fn instances(&self) -> BTreeSet<InstanceId> {
        self.atoms.iter().filter_map(|atom| atom.instance(&self.model.machine)).collect()
    }

    fn results(&self, before: Option<&Moment>, moments: &[Moment]) -> Vec<String> {
        let machine = &*self.model.machine;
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
        let machine = &*self.model.machine;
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
