//! Verdicts, as words or as JSON.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::output::Status;
use crate::analysis::Checked;
use crate::check::{ProblemCode, Severity};
use crate::engine::StateId;
use crate::simulate::{Cue, Scenario};
use crate::text::{Result, count, list, with_commas};
use crate::verify::{
    Assumed, Decided, Finding, Judgement, Line, Parameters, Reach, Route, Spec, Step, Trace, Undecided, Verdict,
    Verifier, assumptions, free_questions,
};

pub struct Outcome {
    /// Absent for a formula from the command line.
    pub name: Option<String>,
    /// Absent where its file cannot be read.
    pub spec: Option<Spec>,
    pub judgement: Result<Judgement>,
}

pub struct Report<'a> {
    checked: &'a Checked,
    verifier: &'a Verifier,
    findings: Vec<Finding>,
    states: BTreeMap<StateId, Reach>,
    outcomes: Vec<Outcome>,
    count: Option<Decided<u128>>,
}

pub fn trace_text(trace: &Trace) -> String {
    let mut text: String = trace.lines().iter().map(line_text).collect();
    if let Some(advice) = &trace.advice {
        text += &format!("         help: {advice}\n");
    }
    text
}

fn line_text(line: &Line) -> String {
    let number = match line.number {
        Some(number) => format!("{number}."),
        None => String::new(),
    };
    let mut text = format!("    {number:>4} {}\n", line.text);
    for note in &line.notes {
        text += &format!("           {note}\n");
    }
    text
}

pub fn add_trace_json(entry: &mut Json, trace: Option<&Trace>) {
    let Some(trace) = trace else {
        entry["trace"] = json!([]);
        entry["steps"] = json!([]);
        entry["loop_start"] = Json::Null;
        return;
    };
    entry["trace"] = trace.game_events().collect();
    entry["steps"] = trace.steps.iter().map(step_json).collect();
    entry["loop_start"] = json!(trace.loop_start);
}

fn step_json(step: &Step) -> Json {
    let mut assumed = Vec::new();
    for Assumed { instance, assumption, outcome, .. } in &step.assumptions {
        assumed.push(json!({"instance": instance, "condition": assumption, "outcome": outcome}));
    }
    let (kind, event) = step.kind_and_event();
    let mut entry = json!({"kind": kind, "event": event, "assumed": assumed});
    match &step.cue {
        Cue::SendWith(_, payload) => entry["payload"] = json!(payload),
        Cue::Wait(time) => {
            entry["wait_ms"] = json!(time.milliseconds());
            entry["timers"] =
                step.fired.iter().map(|(instance, event)| json!({"instance": instance, "event": event})).collect();
        }
        _ => {}
    }
    let mut answers = Vec::new();
    for answer in &step.answers {
        match answer {
            Cue::Set(instance, question, value) => {
                answers.push(json!({"instance": instance, "question": question, "value": value}))
            }
            Cue::Carries(event, payload) => answers.push(json!({"event": event, "value": payload})),
            _ => {}
        }
    }
    if !answers.is_empty() {
        entry["answers"] = answers.into();
    }
    entry
}

pub fn spec_summary(statuses: &[Status]) -> String {
    let held = statuses.iter().filter(|status| **status == Status::Fine).count();
    let unknown = statuses.iter().filter(|status| **status == Status::Unknown).count();
    let failed = statuses.len() - held - unknown;
    format!("{} held, {failed} failed, {unknown} unknown", count(held, "spec"))
}

impl Outcome {
    /// One that can be read. It is not counted among the specs.
    pub fn is_assumption(&self) -> bool {
        self.judgement.as_ref().is_ok_and(|judgement| judgement.verdict == Verdict::Assumed)
    }

    pub fn status(&self) -> Status {
        match self.judgement.as_ref().map(|judgement| &judgement.verdict) {
            Ok(Verdict::Holds | Verdict::Assumed) => Status::Fine,
            Ok(Verdict::Unknown(_)) => Status::Unknown,
            Err(_) if self.spec.is_none() || self.name.is_none() => Status::BadInput,
            Ok(Verdict::Violated) | Err(_) => Status::ProjectErrors,
        }
    }

    /// Unless it `is_full`, a spec that holds takes one line.
    pub fn text(&self, prefix: &str, is_full: bool) -> String {
        let sentence = self.spec.as_ref().map(Spec::words).unwrap_or_default();
        let word = match self.judgement.as_ref().map(|judgement| &judgement.verdict) {
            Ok(Verdict::Holds) if self.spec.as_ref().is_some_and(|spec| spec.claim.is_question()) => {
                "answer".to_owned()
            }
            Ok(verdict @ (Verdict::Holds | Verdict::Assumed)) => verdict.word().to_owned(),
            Ok(verdict) => verdict.word().to_uppercase(),
            Err(_) => "BROKEN".to_owned(),
        };
        let is_full = is_full || self.status() != Status::Fine;
        let mut text = format!("{word:7} {prefix}{}\n", self.name.as_ref().unwrap_or(&sentence));
        if is_full && self.name.is_some() && self.spec.is_some() {
            text += &format!("        {sentence}\n");
        }
        match &self.judgement {
            Ok(judgement @ Judgement { verdict, trace, warnings, answer, .. }) => {
                let conditions = if is_full { judgement.conditions() } else { None };
                for sentence in answer.iter().map(|answer| &answer.words).chain(&conditions) {
                    text += &format!("        {sentence}\n");
                }
                if let Verdict::Unknown(reason) = verdict {
                    text += &format!("        {reason}\n");
                }
                for warning in warnings {
                    text += &format!("        warning: {warning}\n");
                }
                if is_full && let Some(trace) = trace {
                    text += &trace_text(trace);
                }
            }
            Err(error) => text += &error.with_excerpt(),
        }
        text.trim_end().to_owned()
    }

    pub fn json(&self) -> Json {
        let mut entry = json!({"name": self.name, "sentence": self.spec.as_ref().map(Spec::words), "vacuous": false});
        match &self.judgement {
            Ok(Judgement {
                formula, verdict, trace, is_vacuous, warnings, answer, parameters, assumptions, ..
            }) => {
                entry["answer"] = json!(answer.as_ref().map(|answer| &answer.words));
                entry["number"] = json!(answer.as_ref().and_then(|answer| answer.number));
                entry["any_parameters"] = json!(*parameters == Parameters::Any);
                entry["parameters"] = json!(if let Parameters::While(values) = parameters { &values[..] } else { &[] });
                entry["assumes"] = json!(assumptions);
                add_trace_json(&mut entry, trace.as_ref());
                entry["formula"] = json!(formula);
                entry["verdict"] = json!(verdict.word());
                entry["vacuous"] = json!(is_vacuous);
                entry["warnings"] = json!(warnings);
                entry["reason"] = match verdict {
                    Verdict::Unknown(reason) => json!(reason),
                    _ => Json::Null,
                };
            }
            Err(error) => {
                add_trace_json(&mut entry, None);
                entry["verdict"] = json!("unknown");
                entry["reason"] = json!(error.message);
            }
        }
        entry
    }

    fn counterexample(&self) -> Option<Scenario> {
        let spec = self.spec.as_ref()?;
        let judgement = self.judgement.as_ref().ok()?;
        if judgement.verdict == Verdict::Violated { judgement.scenario(spec) } else { None }
    }
}

impl<'a> Report<'a> {
    pub fn new(
        checked: &'a Checked,
        verifier: &'a Verifier,
        findings: Vec<Finding>,
        states: BTreeMap<StateId, Reach>,
        outcomes: Vec<Outcome>,
        count: Option<Decided<u128>>,
    ) -> Self {
        Self { checked, verifier, findings, states, outcomes, count }
    }

    /// A search that was cut short is no finding, but an unknown verdict.
    pub fn has_findings(&self) -> bool {
        self.findings.iter().any(|finding| finding.problem.code != ProblemCode::Undecided)
    }

    pub fn status(&self) -> Status {
        let mut worst = Status::Fine;
        for finding in &self.findings {
            if finding.problem.severity == Severity::Error {
                worst = worst.max(Status::ProjectErrors);
            } else if finding.problem.code == ProblemCode::Undecided {
                worst = worst.max(Status::Unknown);
            }
        }
        for outcome in &self.outcomes {
            worst = worst.max(outcome.status());
        }
        if self.states.iter().any(|(_, verdict)| verdict.is_err()) {
            worst = worst.max(Status::Unknown);
        }
        worst
    }

    pub fn first_counterexample(&self) -> Option<Scenario> {
        if let Some(scenario) = self.outcomes.iter().find_map(Outcome::counterexample) {
            return Some(scenario);
        }
        for finding in &self.findings {
            if let Some(trace) = &finding.trace {
                return Some(trace.scenario(finding.problem.message.clone(), self.checked.mask.clone()));
            }
        }
        None
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for finding in &self.findings {
            text += &self.checked.text(&finding.problem);
            if let Some(trace) = &finding.trace {
                text += &trace_text(trace);
            }
            text += "\n";
        }
        for outcome in &self.outcomes {
            text += &outcome.text("", true);
            text += "\n\n";
        }
        text += "The verdicts assume:\n";
        for assumption in assumptions(&self.verifier.model.machine) {
            text += &format!("  {assumption}\n");
        }
        text += &self.free_text();
        text += &format!("\n{}", self.state_summary());
        match &self.count {
            Some(Ok(number)) => {
                text += &format!("\nSettled states (combinations it can rest in): {}", with_commas(*number))
            }
            Some(Err(Undecided(reason))) => text += &format!("\nThe settled states were not counted. {reason}"),
            None => {}
        }
        let statuses = Vec::from_iter(self.outcomes.iter().filter(|it| !it.is_assumption()).map(Outcome::status));
        if !statuses.is_empty() {
            text += &format!("\n{}", spec_summary(&statuses));
        }
        text
    }

    fn free_text(&self) -> String {
        const SHOWN: usize = 8;
        let free = free_questions(&self.verifier.model.machine);
        if free.is_empty() {
            return String::new();
        }
        let mut items = Vec::from_iter(free.iter().take(SHOWN).map(|question| format!("`{question}`")));
        if free.len() > SHOWN {
            items.push(format!("{} more, which `--json` lists", free.len() - SHOWN));
        }
        format!("  What stays free: {}.\n", list(items))
    }

    fn state_summary(&self) -> String {
        let states_that_are = |word| self.states.iter().filter(|(_, verdict)| verdict_word(verdict) == word).count();
        let reachable = count(states_that_are("reachable"), "state");
        let unreachable = states_that_are("unreachable");
        let unknown = states_that_are("unknown");
        format!("{}: {reachable} reachable, {unreachable} unreachable, {unknown} unknown", self.checked.name)
    }

    pub fn json(&self) -> Json {
        let mut report = json!({
            "states": self.states_json(),
            "specs": Json::from_iter(self.outcomes.iter().map(Outcome::json)),
            "findings": Json::from_iter(self.findings.iter().map(|finding| self.finding_json(finding))),
            "assumptions": assumptions(&self.verifier.model.machine),
            "free": free_questions(&self.verifier.model.machine),
        });
        if let Some(Ok(number)) = self.count {
            report["settled_states"] = match u64::try_from(number) {
                Ok(exact) => json!(exact),
                Err(_) => json!(number as f64),
            };
        }
        report
    }

    /// The traces of a long chart's states grow with the square of its length, so only the shortest are listed.
    fn states_json(&self) -> Json {
        const MAX_EVENTS: usize = 500_000;
        const MAX_STEPS: usize = 30_000;
        let routes = self.states.values().flatten().flatten();
        let mut lengths: Vec<_> = routes.map(|route| route.steps().len()).collect();
        lengths.sort_unstable();
        let longest_with_events = longest_within(&lengths, MAX_EVENTS);
        let longest_with_steps = longest_within(&lengths, MAX_STEPS);
        let machine = &self.verifier.model.machine;
        let mut entries = Vec::new();
        for (&state, verdict) in &self.states {
            let state = &machine.states[state];
            let mut entry = json!({
                "instance": machine.instances[state.instance].name,
                "state": state.id,
                "verdict": verdict_word(verdict),
                "reason": verdict.as_ref().err().map(|Undecided(reason)| reason),
            });
            add_trace_json(&mut entry, None);
            let steps = verdict.iter().flatten().next().map_or(&[][..], Route::steps);
            if steps.len() <= longest_with_events {
                entry["trace"] = steps.iter().filter_map(Step::game_event).collect();
            }
            if steps.len() <= longest_with_steps {
                entry["steps"] = steps.iter().map(step_json).collect();
            } else {
                entry["unlisted_steps"] = json!(steps.len());
            }
            entries.push(entry);
        }
        entries.into()
    }

    fn finding_json(&self, finding: &Finding) -> Json {
        let mut entry = self.checked.json(&finding.problem);
        add_trace_json(&mut entry, finding.trace.as_ref());
        entry
    }
}

/// The greatest length up to which the sorted lengths come to no more than the total.
fn longest_within(lengths: &[usize], total: usize) -> usize {
    let mut sum = 0;
    for &length in lengths {
        sum += length;
        if sum > total {
            return length - 1;
        }
    }
    usize::MAX
}

fn verdict_word(verdict: &Reach) -> &'static str {
    match verdict {
        Ok(Some(_)) => "reachable",
        Ok(None) => "unreachable",
        Err(_) => "unknown",
    }
}
