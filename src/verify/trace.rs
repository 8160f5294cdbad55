//! A run as a designer reads it and as the debugger replays it.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::{Assumption, Time};
use crate::simulate::{Cue, Scenario};
use crate::text::{count, list};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The first is the start.
    pub steps: Vec<Step>,
    /// The step that comes again after the last, for ever.
    pub loop_start: Option<usize>,
    /// What is wrong at its end, where that does not go without saying.
    pub ending: Option<String>,
    pub advice: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assumed {
    pub instance: String,
    pub assumption: Assumption,
    pub outcome: bool,
    /// One that could as well be otherwise is not told.
    pub matters: bool,
}

/// The start, an event, a wait or a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub cue: Cue,
    /// It is a tick in which nothing is meant to happen.
    pub is_idle: bool,
    pub assumptions: Vec<Assumed>,
    /// The values that the game gives in it, and that the NPC keeps.
    pub answers: Vec<Cue>,
    /// The instance whose class sends the event, if the game itself does not.
    pub class: Option<String>,
    /// The instance and the event of each timer that fires in a wait.
    pub fired: Vec<(String, String)>,
    /// What it does to the things that the spec names.
    pub results: Vec<String>,
}

pub struct Line {
    /// Absent for a remark between steps.
    pub number: Option<usize>,
    pub text: String,
    /// What it assumes, and what comes of it.
    pub notes: Vec<String>,
}

impl Trace {
    pub fn lines(&self) -> Vec<Line> {
        const SHOWN: usize = 40;
        let remark = |text: String| Line { number: None, text, notes: Vec::new() };
        let mut lines = Vec::new();
        for (index, step) in self.steps.iter().enumerate().take(SHOWN) {
            if self.loop_start == Some(index) {
                if self.steps[index..].iter().all(Step::is_empty) {
                    break;
                }
                lines.push(remark("Then this repeats for ever:".to_owned()));
            }
            lines.push(Line { number: Some(index), text: step.words(), notes: step.notes() });
        }
        if self.steps.len() > SHOWN {
            lines.push(remark(format!("And {} more steps.", self.steps.len() - SHOWN)));
        } else if self.loop_start.is_some_and(|start| self.steps[start..].iter().all(Step::is_empty)) {
            lines.push(remark("Then nothing happens, for ever.".to_owned()));
        }
        lines.extend(self.ending.clone().map(remark));
        lines
    }

    /// It expects nothing.
    pub fn scenario(&self, description: String, mask: Option<String>) -> Scenario {
        Scenario { description, mask, steps: self.cues(), ..Scenario::default() }
    }

    pub fn cues(&self) -> Vec<Cue> {
        let mut cues = vec![Cue::Answering];
        for (index, step) in self.steps.iter().enumerate() {
            if self.loop_start == Some(index) {
                cues.push(Cue::Repeats);
            }
            cues.extend(step.answers.iter().cloned());
            for Assumed { instance, assumption, outcome, .. } in &step.assumptions {
                cues.push(Cue::Assume(instance.clone(), assumption.clone(), *outcome));
            }
            cues.push(step.cue.clone());
        }
        cues
    }

    pub fn game_events(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(Step::game_event)
    }

    pub fn has_assumptions(&self) -> bool {
        self.steps.iter().any(|step| !step.assumptions.is_empty() || !step.answers.is_empty())
    }

    /// A loop that loses all its steps idles.
    pub(super) fn without(&self, cut: Range<usize>) -> Self {
        let mut trace = self.clone();
        trace.steps.drain(cut.clone());
        trace.loop_start = self.loop_start.map(|start| start - (cut.end.min(start) - cut.start.min(start)));
        if trace.loop_start == Some(trace.steps.len()) {
            trace.steps.push(Step { is_idle: true, ..Step::of(Cue::Tick) });
        }
        trace
    }

    /// Absent unless this step and the next are both waits.
    pub(super) fn with_waits_joined(&self, first: usize) -> Option<Self> {
        let [before, after] = self.steps.get(first..first + 2)? else { return None };
        let (Cue::Wait(early), Cue::Wait(late)) = (&before.cue, &after.cue) else { return None };
        if self.loop_start == Some(first + 1) {
            return None;
        }
        let mut trace = self.without(first + 1..first + 2);
        let joined = &mut trace.steps[first];
        joined.cue = Cue::Wait(Time(early.0 + late.0));
        joined.assumptions.extend(after.assumptions.iter().cloned());
        joined.answers.extend(after.answers.iter().cloned());
        Some(trace)
    }
}

impl Step {
    pub(super) fn of(cue: Cue) -> Self {
        Self {
            cue,
            is_idle: false,
            assumptions: Vec::new(),
            answers: Vec::new(),
            class: None,
            fired: Vec::new(),
            results: Vec::new(),
        }
    }

    fn is_empty(&self) -> bool {
        self.is_idle || (matches!(self.cue, Cue::Wait(_)) && self.fired.is_empty() && self.results.is_empty())
    }

    pub fn game_event(&self) -> Option<&str> {
        if let Cue::Send(event) | Cue::SendWith(event, _) = &self.cue { Some(event) } else { None }
    }

    /// A wait in which timers fire goes by the last of them.
    pub fn kind_and_event(&self) -> (&'static str, Option<&str>) {
        match (&self.cue, self.fired.last()) {
            (Cue::Send(event) | Cue::SendWith(event, _), _) => ("event", Some(event)),
            (Cue::Start, _) => ("start", None),
            (_, Some((_, event))) => ("timer", Some(event)),
            _ if self.is_idle => ("idle", None),
            _ => ("tick", None),
        }
    }

    fn words(&self) -> String {
        let sender = match &self.class {
            Some(instance) => format!("The class of {instance}"),
            None => "The game".to_owned(),
        };
        match &self.cue {
            Cue::Send(event) => format!("{sender} sends `{event}`"),
            Cue::SendWith(event, payload) => format!("{sender} sends `{event}` with {}", payload.quoted()),
            Cue::Wait(time) => self.wait_in_words(*time),
            Cue::Start => "The NPC starts".to_owned(),
            _ if self.is_idle => "Nothing happens".to_owned(),
            _ => "A tick passes".to_owned(),
        }
    }

    fn wait_in_words(&self, time: Time) -> String {
        const NAMED: usize = 3;
        let mut timers = Vec::new();
        for (instance, event) in &self.fired {
            let timer = format!("`{event}` of {instance}");
            if !timers.contains(&timer) {
                timers.push(timer);
            }
        }
        match (&timers[..], self.fired.len()) {
            ([], _) => format!("{time} pass"),
            ([timer], 1) => format!("{time} pass, and the timer {timer} fires"),
            ([timer], times) => format!("{time} pass, and the timer {timer} fires {}", count(times, "time")),
            _ if timers.len() <= NAMED => format!("{time} pass, and the timers {} fire", list(timers)),
            (_, times) => format!("{time} pass, and {times} timers fire, the last {}", timers[timers.len() - 1]),
        }
    }

    /// A runaway can have hundreds of assumptions, of which the first few tell the story.
    fn notes(&self) -> Vec<String> {
        const SHOWN: usize = 8;
        let mut notes = Vec::new();
        for answer in &self.answers {
            match answer {
                Cue::Set(instance, question, value) => {
                    notes.push(format!("assuming `{question}` is {} in {instance}", value.quoted()));
                }
                Cue::Carries(event, payload) => {
                    notes.push(format!("assuming `{event}` comes with {}", payload.quoted()))
                }
                _ => {}
            }
        }
        for Assumed { instance, assumption, outcome, .. } in self.assumptions.iter().filter(|it| it.matters) {
            notes.push(format!("assuming `{assumption}` is {outcome} in {instance}"));
        }
        if notes.len() > SHOWN {
            let more = notes.split_off(SHOWN).len();
            notes.push(format!("assuming {more} more"));
        }
        if !self.results.is_empty() {
            notes.push(format!("so {}", list(&self.results)));
        }
        notes
    }
}

/// The beginning of a trace that the facts along it share.
#[derive(Clone)]
pub struct Route {
    pub(super) whole: Arc<Trace>,
    pub(super) length: usize,
}

impl Route {
    pub fn steps(&self) -> &[Step] {
        &self.whole.steps[..self.length]
    }

    pub fn trace(&self) -> Trace {
        Trace { steps: self.steps().to_vec(), ..Trace::default() }
    }
}
