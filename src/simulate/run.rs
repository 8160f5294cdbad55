//! Follows cues on the engine.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::record::{Answer, Assumed, Assumptions, Cause, Happening, Moment, Recorder, Step};
use super::recording::{RecordedAnswer, Recording};
use super::snapshot::Snapshot;
use super::{Cue, TimerName};
use crate::engine::{Engine, EventId, Machine, Npc, Stimulus, Time, Wait};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::{Diagnostic, Result, list, names, refuse};

/// Keeps a long wait on a fast timer from filling the memory.
const MAX_ENTRIES: usize = 2_000_000;

pub struct Run {
    pub machine: Arc<Machine>,
    pub cues: Vec<Cue>,
    /// Never empty: the first is the start.
    pub steps: Vec<Step>,
    pub moments: Vec<Moment>,
    pub failures: Vec<Failure>,
    /// After a runaway, or at the limit, no more steps are taken.
    pub has_stopped: bool,
    /// One of the failures is a cue's, and no chart's own error.
    pub has_failed_cue: bool,
    is_recorded: bool,
    /// How many steps came before the first that is kept.
    pub forgotten_steps: usize,
    engine: Engine,
    npc: Npc,
    answers: BTreeMap<usize, Answer>,
    /// Present once the run is assuming.
    assumptions: Option<Assumptions>,
    recording: Recording,
    clock: Time,
    entries: usize,
    /// How many moments have been searched for errors.
    noted: usize,
}

/// An expectation that was not met, a cue that could not be followed, or a runaway.
#[derive(Debug)]
pub struct Failure {
    /// Absent for a start that no cue asks for.
    pub cue: Option<usize>,
    /// The last one taken by then.
    pub step: usize,
    pub message: String,
}

/// The first error of a turn on whose event no transition was taken.
fn unhandled_error(happenings: &[Happening], error_event: Option<EventId>) -> Option<&Diagnostic> {
    let mut handled = Vec::new();
    for (index, happening) in happenings.iter().enumerate() {
        if matches!(happening, Happening::Raised(message) if Some(message.event) == error_event) {
            handled.push(moves_before_next_event(&happenings[index + 1..]));
        }
    }
    // The errors are raised as events in the order in which they happened.
    let mut handled = handled.into_iter();
    for happening in happenings {
        let Happening::Failed(error) = happening else { continue };
        if handled.next() != Some(true) {
            return Some(error);
        }
    }
    None
}

fn moves_before_next_event(happenings: &[Happening]) -> bool {
    for happening in happenings {
        match happening {
            Happening::Raised(_) | Happening::Opened(_) => return false,
            Happening::Took(_) => return true,
            _ => {}
        }
    }
    false
}

impl Run {
    pub fn new(machine: Arc<Machine>, cues: Vec<Cue>) -> Self {
        let mut run = Self {
            npc: Npc::new(&machine),
            machine,
            cues: Vec::new(),
            steps: Vec::new(),
            moments: Vec::new(),
            failures: Vec::new(),
            has_stopped: false,
            has_failed_cue: false,
            is_recorded: false,
            forgotten_steps: 0,
            engine: Engine::default(),
            answers: BTreeMap::new(),
            assumptions: None,
            recording: Recording::default(),
            clock: Time(0),
            entries: 0,
            noted: 0,
        };
        if !matches!(cues.iter().find(|cue| !cue.is_answer()), Some(Cue::Start | Cue::Resume(_))) {
            let result = run.take_step(Stimulus::Start, Cause::Start);
            run.note(result);
        }
        for cue in cues {
            run.push(cue);
        }
        run
    }

    pub fn push(&mut self, cue: Cue) {
        self.cues.push(cue.clone());
        let may_resume = matches!(cue, Cue::Resume(_)) && self.entries <= MAX_ENTRIES;
        // What a game's trace says of the step that ran away is still checked.
        if self.has_stopped && !may_resume && !self.is_about_last_step(&cue) {
            return;
        }
        let mut result = self.follow(&cue);
        if cue.is_stimulus()
            && let Some(difference) = self.recording.take_difference(&self.machine)
        {
            result = Err(Diagnostic::new(difference));
        }
        self.note(result);
    }

    /// Keeps only where the last step ended, as the first step. The next cue must be an answer or a stimulus.
    pub fn forget_past(&mut self) {
        let past_steps = self.steps.len() - 1;
        self.forgotten_steps += past_steps;
        self.steps.drain(..past_steps);
        self.moments.drain(..self.moments.len() - 1);
        self.steps[0].cue = None;
        self.steps[0].moments = 0..1;
        self.moments[0].step = 0;
        self.noted = 1;
        self.entries = 0;
        self.cues.clear();
        self.failures.clear();
    }

    fn is_about_last_step(&self, cue: &Cue) -> bool {
        matches!(cue, Cue::Delivered(_) | Cue::CameTo(_))
            && self.cues.iter().rposition(Cue::is_stimulus) == self.steps.last().and_then(|step| step.cue)
    }

    fn note(&mut self, result: Result<()>) {
        let cue = self.cues.len().checked_sub(1);
        // An error that no chart handles makes a guard false, so a run with one could pass for the wrong reason.
        if let Some(failure) = self.new_unhandled_error(cue) {
            self.failures.push(failure);
        }
        self.noted = self.moments.len();
        if let Err(error) = result {
            self.has_failed_cue = true;
            self.failures.push(Failure { cue, step: self.steps.len().saturating_sub(1), message: error.message });
        }
    }

    fn new_unhandled_error(&self, cue: Option<usize>) -> Option<Failure> {
        for moment in &self.moments[self.noted..] {
            for (instance, happenings) in &moment.turns {
                let instance = &self.machine.instances[*instance];
                if let Some(error) = unhandled_error(happenings, instance.error_event) {
                    let message = format!("An expression in {} failed: {}.", instance.name, error.message);
                    return Some(Failure { cue, step: moment.step, message });
                }
            }
        }
        None
    }

    fn follow(&mut self, cue: &Cue) -> Result<()> {
        match cue {
            Cue::Set(..) | Cue::SetSends(..) => {
                let mut answers = std::mem::take(&mut self.answers);
                let result = self.apply_answer(cue, &mut answers);
                self.answers = answers;
                result
            }
            Cue::Parameter(instance, name, value) => self.set_parameter(instance, name, value),
            Cue::Seed(seed) => {
                self.npc.set_seed(&self.machine, *seed);
                Ok(())
            }
            Cue::Gone(object) => {
                self.npc.forget_object(object);
                Ok(())
            }
            Cue::Gave(instance, asked, given) => {
                let instance = self.machine.find_instance(instance)?;
                self.recording.answers.push_back(RecordedAnswer {
                    instance,
                    asked: asked.clone(),
                    given: given.clone(),
                });
                Ok(())
            }
            Cue::Assuming => {
                self.assumptions.get_or_insert_default();
                Ok(())
            }
            Cue::Recorded => {
                self.is_recorded = true;
                Ok(())
            }
            Cue::Answering => {
                self.assumptions.get_or_insert_default().has_real_data = true;
                Ok(())
            }
            Cue::Carries(event, payload) => {
                let event = self.machine.find_event(event)?;
                self.assumptions.get_or_insert_default().payloads.insert(event, payload.clone());
                Ok(())
            }
            Cue::Assume(instance, assumption, outcome) => {
                let assumed = Assumed {
                    instance: self.machine.find_instance(instance)?,
                    assumption: assumption.clone(),
                    outcome: *outcome,
                    is_used: false,
                };
                self.assumptions.get_or_insert_default().outcomes.push(assumed);
                Ok(())
            }
            Cue::Fire(instance, timer) => self.take_step(Stimulus::Timer(self.pending(instance, timer)?), Cause::Timer),
            Cue::Tick => self.take_step(Stimulus::Tick, Cause::Tick),
            Cue::Assign(instance, name, value) => self.assign(instance, name, value),
            Cue::Start if self.steps.is_empty() => self.take_step(Stimulus::Start, Cause::Start),
            Cue::Start => refuse!("The NPC has started already. Only answers and assumptions may come before `Start`."),
            Cue::Resume(snapshot) => self.resume(snapshot),
            Cue::Send(event) => self.send(event, Value::Null),
            Cue::SendWith(event, payload) => self.send(event, payload.clone()),
            Cue::Wait(time) => self.wait(*time),
            Cue::Idle(time) => self.idle(*time),
            expectation => self.expect(expectation),
        }
    }

    /// A snapshot that does not fit ends the run, since what follows would be about another NPC.
    fn resume(&mut self, snapshot: &Snapshot) -> Result<()> {
        let outcome = snapshot.npc(&self.machine).map(|npc| self.npc = npc);
        self.has_stopped = outcome.is_err();
        self.entries += 1 + self.npc.variables().len();
        let first = self.moments.len();
        self.moments.push(Moment {
            step: self.steps.len(),
            delivered: None,
            turns: Vec::new(),
            npc: self.npc.clone(),
            ai_queue: Vec::new(),
            game_queue: Vec::new(),
        });
        let cue = self.cues.len().checked_sub(1);
        self.steps.push(Step {
            cause: Cause::Start,
            cue,
            time: self.clock,
            moments: first..first + 1,
            objection: None,
        });
        outcome
    }

    /// As the last `Parameter` gave it.
    pub fn parameter_in_game(&self, instance: InstanceId, name: &str) -> Option<&Value> {
        self.recording.parameters.get(&instance)?.get(name)
    }

    fn set_parameter(&mut self, instance: &str, name: &str, value: &Value) -> Result<()> {
        let index = self.machine.find_instance(instance)?;
        let known = &self.machine.instances[index].parameter_names;
        if !known.iter().any(|parameter| parameter == name) {
            return Err(names::unknown(&format!("`{instance}`"), "parameter", name, known.iter().map(String::as_str)));
        }
        self.recording.parameters.entry(index).or_default().insert(name.to_owned(), value.clone());
        Ok(())
    }

    /// The number of the variable, if it can take the value.
    pub fn assignable(&self, instance: &str, name: &str, value: &Value) -> Result<usize> {
        let number = self.machine.find_variable(instance, name)?;
        if let Some(kind) = &self.machine.variables[number].kind
            && !kind.admits(value)
        {
            refuse!("`{name}` has the type {kind}, so it cannot be {}.", value.quoted());
        }
        Ok(number)
    }

    fn assign(&mut self, instance: &str, name: &str, value: &Value) -> Result<()> {
        let variable = self.assignable(instance, name, value)?;
        self.npc.set_variable(variable, value.clone());
        let Some(event) = self.machine.variables[variable].published else {
            return self.take_step(Stimulus::Tick, Cause::Tick);
        };
        let message = self.machine.events.message(self.machine.events.name(event), value.clone());
        self.take_step(Stimulus::Event(message), Cause::Game)
    }

    fn send(&mut self, event: &str, payload: Value) -> Result<()> {
        let message = self.machine.events.message(&names::tidy(event), payload);
        let objection = self.objection(message.event);
        let is_heard =
            self.machine.events.is_spelled(message.event) && !self.machine.listeners[message.event].is_empty();
        let result = self.take_step(Stimulus::Event(message), Cause::Game);
        if !is_heard
            && !self.is_recorded
            && let Err(unknown_event) = self.machine.find_event(event)
        {
            // The step's own failure comes first.
            result?;
            return Err(unknown_event);
        }
        self.steps.last_mut().expect("a step was just taken").objection = objection;
        result
    }

    /// The game sends an event only while an instance that marks it as the game's is waiting for it.
    fn objection(&self, event: EventId) -> Option<String> {
        let machine = &*self.machine;
        let sources = Vec::from_iter(machine.sources.iter().filter(|source| source.event == event));
        if sources.iter().any(|source| self.npc.may_come(machine, source)) {
            return None;
        }
        let waiters = list(sources.iter().map(|source| &machine.instances[source.instance].name));
        if waiters.is_empty() {
            return Some("No instance marks this event as coming from the game.".to_owned());
        }
        Some(format!("The game should send this event only while {waiters} waits for it."))
    }

    pub fn is_assuming(&self) -> bool {
        self.assumptions.is_some()
    }

    /// The index of the soonest timer that goes by this name.
    fn pending(&self, instance: &str, name: &TimerName) -> Result<usize> {
        let index = self.machine.find_instance(instance)?;
        match self.npc.timers().iter().position(|timer| timer.instance == index && name.fits(timer, &self.machine)) {
            Some(found) => Ok(found),
            None => refuse!("{instance} has no timer pending for `{name}`."),
        }
    }

    /// Each timer that comes due is a step, and so is the tick at the end.
    fn wait(&mut self, length: Time) -> Result<()> {
        let end = self.clock.0.saturating_add(length.0);
        let mut wait = Wait::new(length);
        loop {
            let next = wait.advance(&self.machine, &mut self.npc);
            self.clock = Time(end - wait.left.0);
            self.has_stopped |= next.is_err();
            match next? {
                Stimulus::Tick => return self.take_step(Stimulus::Tick, Cause::Tick),
                timer => self.take_step(timer, Cause::Timer)?,
            }
        }
    }

    /// Where the charts have changed so that a timer comes due after all, it is a wait.
    fn idle(&mut self, length: Time) -> Result<()> {
        if self.npc.timers().first().is_some_and(|timer| timer.remaining <= length) {
            return self.wait(length);
        }
        Wait::new(length).advance(&self.machine, &mut self.npc)?;
        self.clock = Time(self.clock.0.saturating_add(length.0));
        Ok(())
    }

    /// After the last cue.
    pub fn now(&self) -> (&Npc, Time) {
        (&self.npc, self.clock)
    }

    /// A part of a game's run, which begins when the NPC has this age. The cues take no time.
    pub fn from_age(machine: Arc<Machine>, age: Time, cues: Vec<Cue>) -> Self {
        let mut run = Self::new(machine, [vec![Cue::Recorded], cues].concat());
        run.clock = age;
        for step in &mut run.steps {
            step.time = age;
        }
        run
    }

    /// For a snapshot that comes after time of which nothing is known.
    pub fn skip_to(&mut self, age: Time) {
        self.clock = self.clock.max(age);
    }

    fn take_step(&mut self, stimulus: Stimulus, cause: Cause) -> Result<()> {
        let machine = &*self.machine;
        let first = self.moments.len();
        let mut recorder = Recorder {
            machine,
            answers: &self.answers,
            recording: &mut self.recording,
            assumptions: self.assumptions.as_mut(),
            step: self.steps.len(),
            moments: &mut self.moments,
            turns: Vec::new(),
            entries: &mut self.entries,
        };
        let result = self.engine.step(machine, &mut self.npc, stimulus, &mut recorder);
        let leftover = match &mut self.assumptions {
            Some(assumptions) if !(assumptions.has_real_data && cause == Cause::Timer) => {
                std::mem::take(&mut assumptions.outcomes)
            }
            _ => Vec::new(),
        };
        let cue = self.cues.len().checked_sub(1);
        self.steps.push(Step { cause, cue, time: self.clock, moments: first..self.moments.len(), objection: None });
        self.has_stopped = result.is_err() || self.entries > MAX_ENTRIES;
        if let Err(runaway) = result {
            refuse!("{}", runaway.describe(machine));
        }
        if self.has_stopped {
            refuse!("The run stops here, at {}: its trace has two million entries, which is the limit.", self.clock);
        }
        for Assumed { instance, assumption, is_used, .. } in leftover {
            if !is_used && !machine.can_assume(instance, &assumption) {
                refuse!(
                    "The chart of `{}` has no condition `{assumption}` to assume.",
                    machine.instances[instance].name
                );
            }
        }
        Ok(())
    }

    pub fn moments_of(&self, step: &Step) -> &[Moment] {
        &self.moments[step.moments.clone()]
    }

    /// Where the step left the NPC.
    pub fn end_of(&self, step: &Step) -> &Moment {
        &self.moments[step.moments.end - 1]
    }

    /// What the charts sent, in the order of delivery.
    pub fn broadcast(&self, step: &Step) -> impl Iterator<Item = &str> {
        self.moments_of(step)[1..].iter().filter_map(|moment| moment.event(&self.machine))
    }

    pub(super) fn moment_before(&self, index: usize) -> Option<&Moment> {
        Some(&self.moments[index.checked_sub(1)?])
    }

    /// The answers and expectations that follow a cue, or a start that no cue asks for.
    pub(super) fn cues_until_stimulus(&self, after: Option<usize>) -> &[Cue] {
        let following = match after {
            Some(cue) => &self.cues[cue + 1..],
            None => &self.cues[..],
        };
        let end = following.iter().position(Cue::is_stimulus).unwrap_or(following.len());
        &following[..end]
    }
}
