//! What the verifier reports without being asked.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::Verifier;
use super::budget::{Budget, Decided, Undecided};
use super::effect::Fact;
use super::trace::Trace;
use crate::check::{Problem, ProblemCode, Rule};
use crate::engine::{EventId, Machine, StateId, TransitionId};
use crate::project::{InstanceId, Program};
use crate::simulate::{Happening, Run};
use crate::text::{IdVec, count, quoted_list};

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: Problem,
    pub part: Part,
    pub trace: Option<Trace>,
}

/// Indices are those of the chart's outline.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Whole,
    State(usize),
    Transition(usize),
}

const UNREACHABLE_STATE: Rule = Rule::warning(ProblemCode::UnreachableState);
const TRAP_STATE: Rule = Rule::warning(ProblemCode::TrapState);
const DEAD_TRANSITION: Rule = Rule::warning(ProblemCode::DeadTransition);
const DEAD_OUTPUT: Rule = Rule::warning(ProblemCode::DeadOutput);
const OUT_OF_RANGE: Rule = Rule::warning(ProblemCode::OutOfRange);
const UNDECIDED: Rule = Rule::warning(ProblemCode::Undecided);

impl Finding {
    pub(super) fn new(rule: &'static Rule, instance: Option<InstanceId>, message: String, advice: &str) -> Self {
        Self { problem: Problem::new(rule, instance, message, advice), part: Part::Whole, trace: None }
    }
}

struct Finder<'a> {
    verifier: &'a Verifier,
    machine: &'a Machine,
    program: &'a Program,
    budget: &'a Budget<'a>,
    index: Index<'a>,
    findings: Vec<Finding>,
    /// For each reason, how many questions it has left open.
    undecided: BTreeMap<String, usize>,
}

/// What would otherwise be searched for once for each state or transition.
struct Index<'a> {
    by_source: BTreeSet<(StateId, TransitionId)>,
    by_target: BTreeSet<(StateId, TransitionId)>,
    events: IdVec<TransitionId, Vec<&'a str>>,
    ignored: HashSet<(InstanceId, &'a str)>,
    sent_by_classes: HashSet<(InstanceId, EventId)>,
}

impl<'a> Index<'a> {
    fn new(machine: &'a Machine, program: &'a Program) -> Self {
        let ignored = program.ports().filter(|(_, port)| port.is_ignored);
        let class_sources = machine.sources.iter().filter(|source| source.is_class);
        let mut index = Self {
            by_source: BTreeSet::new(),
            by_target: BTreeSet::new(),
            events: machine.transitions.iter().map(|_| Vec::new()).collect(),
            ignored: ignored.map(|(id, port)| (id.instance, port.name.as_str())).collect(),
            sent_by_classes: class_sources.map(|source| (source.instance, source.event)).collect(),
        };
        for id in machine.instances.iter().flat_map(|instance| instance.transitions.clone()) {
            let transition = &machine.transitions[id];
            index.by_source.insert((transition.source, id));
            index.by_target.extend(transition.targets.iter().map(|&target| (target, id)));
        }
        for trigger in machine.states.iter().flat_map(|state| &state.triggers) {
            index.events[trigger.transition].push(machine.events.name(trigger.events.start));
        }
        index
    }
}

impl Verifier {
    /// Each fault is reported where it begins, and not again for all that lies in or behind it in the same chart.
    pub fn findings(&self, program: &Program, budget: &Budget) -> Vec<Finding> {
        let machine = &*self.model.machine;
        let index = Index::new(machine, program);
        let mut finder = Finder {
            verifier: self,
            machine,
            program,
            budget,
            index,
            findings: Vec::new(),
            undecided: BTreeMap::new(),
        };
        for runaway in self.runaways() {
            if let Some(finding) = finder.decided(runaway) {
                finder.findings.push(finding);
            }
        }
        for instance in machine.charted() {
            for state in machine.proper_states(instance) {
                finder.look_at_state(state);
            }
            for transition in machine.instances[instance].transitions.clone() {
                finder.look_at_transition(transition);
            }
            finder.look_at_outputs(instance);
            for (variable, _) in machine.variables_of(instance) {
                finder.look_at_variable(variable);
            }
        }
        let mut findings = finder.findings;
        for (reason, number) in finder.undecided {
            let questions = count(number, "question");
            let message =
                format!("The answer to {questions} about states, transitions, outputs, ranges or runaways is unknown.");
            findings.push(Finding::new(&UNDECIDED, None, message, &reason));
        }
        for finding in &mut findings {
            locate(finding, program);
        }
        findings
    }
}

fn locate(finding: &mut Finding, program: &Program) {
    let Some(instance) = finding.problem.instance else { return };
    let Some(chart) = program.instances[instance].module.chart.as_deref() else { return };
    let tag = match finding.part {
        Part::State(state) => chart.model.states[state].element.get().tag(),
        Part::Transition(transition) => chart.model.transitions[transition].element.get().tag(),
        Part::Whole => return,
    };
    finding.problem.place = Some(tag.place());
}

impl Finder<'_> {
    fn decided<T>(&mut self, answer: Decided<T>) -> Option<T> {
        match answer {
            Ok(answer) => Some(answer),
            Err(Undecided(reason)) => {
                *self.undecided.entry(reason).or_default() += 1;
                None
            }
        }
    }

    /// Whether the fact is proved never to happen. If that is unknown, it counts as an open question.
    fn never(&mut self, fact: Fact) -> bool {
        self.decided(self.verifier.evidence(fact, self.budget).map(|evidence| evidence.is_none())) == Some(true)
    }

    fn is_entered(&self, state: StateId) -> bool {
        self.machine.states[state].parent == state
            || matches!(self.verifier.evidence(Fact::Entered(state), self.budget), Ok(Some(_)))
    }

    fn is_or_lies_in(&self, state: StateId, ancestor: StateId) -> bool {
        state == ancestor || self.machine.lies_in(state, ancestor)
    }

    /// Those that are listed under the state, or under one inside it.
    fn within(&self, listed: &BTreeSet<(StateId, TransitionId)>, state: StateId) -> BTreeSet<TransitionId> {
        let first = TransitionId::default();
        listed.range((state, first)..(self.machine.states[state].end, first)).map(|(_, id)| *id).collect()
    }

    fn add(
        &mut self,
        rule: &'static Rule,
        instance: InstanceId,
        part: Part,
        message: String,
        advice: &str,
    ) -> &mut Finding {
        self.findings.push_mut(Finding { part, ..Finding::new(rule, Some(instance), message, advice) })
    }

    fn look_at_state(&mut self, index: StateId) {
        let machine = self.machine;
        let state = &machine.states[index];
        let id = &state.id;
        let part = Part::State(machine.state_in_chart(index));
        if self.never(Fact::Entered(index)) && self.is_entered(state.parent) {
            let advice = self.advice_for_unreachable(index);
            self.add(&UNREACHABLE_STATE, state.instance, part, format!("`{id}` is never entered."), &advice);
        } else if self.is_trap(index) {
            let message = format!("`{id}` can be entered, and is then never left.");
            let advice = "Its ways out wait for something that never comes there.";
            let trace = self.verifier.trace_to(Fact::Entered(index), self.budget).unwrap_or(None);
            let finding = self.add(&TRAP_STATE, state.instance, part, message, advice);
            finding.trace = trace;
        }
    }

    fn advice_for_unreachable(&self, state: StateId) -> String {
        let machine = self.machine;
        let mut sources = BTreeSet::new();
        for way_in in self.within(&self.index.by_target, state) {
            let transition = &machine.transitions[way_in];
            if !self.is_or_lies_in(transition.source, state) {
                sources.insert(&machine.states[transition.source].id);
            }
        }
        if sources.is_empty() {
            return "No transition leads to it. Add one, or delete the state.".to_owned();
        }
        format!("The way in from {} is never taken. Look at what that waits for.", quoted_list(sources))
    }

    /// One that is left and entered again within a turn is no trap, and nor is one that its parent's transitions leave.
    fn is_trap(&mut self, state: StateId) -> bool {
        let ways_out = self.ways_out(state);
        if ways_out.is_empty() || !self.is_entered(state) {
            return false;
        }
        for transition in ways_out {
            if !self.never(Fact::Took(transition)) {
                return false;
            }
        }
        self.never(Fact::Left(state))
    }

    /// The transitions from within the state to one that is neither within it nor around it.
    fn ways_out(&self, state: StateId) -> Vec<TransitionId> {
        let machine = self.machine;
        let is_elsewhere = |&target: &StateId| !self.is_or_lies_in(target, state) && !machine.lies_in(state, target);
        let mut ways_out = Vec::from_iter(self.within(&self.index.by_source, state));
        ways_out.retain(|&index| machine.transitions[index].targets.iter().any(is_elsewhere));
        ways_out
    }

    /// An event that the designer ignores is a deliberate loose end.
    fn look_at_transition(&mut self, index: TransitionId) {
        let machine = self.machine;
        let transition = &machine.transitions[index];
        let source = &machine.states[transition.source];
        let events = self.index.events[index].clone();
        let is_ignored = events.iter().all(|event| self.index.ignored.contains(&(source.instance, event)));
        if is_ignored || !self.is_entered(transition.source) || !self.never(Fact::Took(index)) {
            return;
        }
        let targets = quoted_list(transition.targets.iter().map(|&target| &machine.states[target].id));
        let mut route = if targets.is_empty() {
            format!("in `{}`", source.id)
        } else {
            format!("from `{}` to {targets}", source.id)
        };
        let named_events = quoted_list(events.iter().filter(|event| !event.is_empty()));
        if !named_events.is_empty() {
            route += &format!(" on {named_events}");
        }
        let advice = match transition.guard {
            Some(_) => "Its event never comes there while its guard can be true, or another transition always wins.",
            None => "Its event never comes there, or another transition always wins.",
        };
        let part = Part::of_transition(machine, index);
        self.add(&DEAD_TRANSITION, source.instance, part, format!("The transition {route} never fires."), advice);
    }

    fn look_at_variable(&mut self, index: usize) {
        let machine = self.machine;
        let variable = &machine.variables[index];
        let Some(kind) = &variable.kind else { return };
        let Some(Some(trace)) = self.decided(self.verifier.trace_to(Fact::Misfit(index), self.budget)) else { return };
        let message = format!("A run gives `{}` a value outside its type, `{kind}`.", variable.name);
        let advice = "The assignment then fails, and the actions after it are skipped. Guard it, or widen the type.";
        let run = Run::new(self.verifier.model.machine.clone(), trace.cues());
        let named = format!("`{}`", variable.name);
        let mut happenings = run.moments.iter().flat_map(|moment| moment.happenings());
        let place = happenings.find_map(|happening| match happening {
            Happening::Failed(error) if error.message.starts_with(&named) => error.place.clone(),
            _ => None,
        });
        let finding = self.add(&OUT_OF_RANGE, variable.instance, Part::Whole, message, advice);
        finding.problem.place = place;
        finding.trace = Some(trace);
    }

    fn look_at_outputs(&mut self, instance: InstanceId) {
        let machine = self.machine;
        for (event, port) in self.program.instances[instance].events() {
            if !port.sends || port.is_ignored {
                continue;
            }
            let Some(id) = machine.events.id(&port.name) else { continue };
            let is_from_class = self.index.sent_by_classes.contains(&(instance, id));
            if !is_from_class && self.never(Fact::Sent(instance, id)) {
                let message = format!("`{}` is never really sent.", port.name);
                let advice = "No run comes to an action that sends it.";
                let finding = self.add(&DEAD_OUTPUT, instance, Part::Whole, message, advice);
                finding.problem.place = event.place.clone();
            }
        }
    }
}

impl Part {
    /// One of a sub-chart is shown on the state that invokes it.
    pub(super) fn of_transition(machine: &Machine, transition: TransitionId) -> Self {
        let holder = Self::State(machine.state_in_chart(machine.transitions[transition].source));
        machine.transition_in_chart(transition).map_or(holder, Self::Transition)
    }
}
