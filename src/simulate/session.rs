//! A run that is being debugged: a place in it, breakpoints, and what an edit does to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Answer, Cue, Moment, Names, Renaming, Run, Step};
use crate::engine::Machine;
use crate::expr::Value;

pub struct Session {
    pub run: Run,
    pub breakpoints: BTreeSet<Breakpoint>,
    /// The moment that is shown.
    cursor: usize,
    names: Names,
    /// It is called on each run that the session makes, and adds the failures that only the verifier can judge.
    pub examiner: Examiner,
}

pub type Examiner = Arc<dyn Fn(&mut Run) + Send + Sync>;

/// By name, so that it outlives an edit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breakpoint {
    /// An instance enters a state.
    State(String, String),
    Event(String),
}

impl Breakpoint {
    pub fn words(&self) -> String {
        match self {
            Self::Event(event) => format!("{event} is delivered"),
            Self::State(instance, id) => format!("{instance} enters {id}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    Delivery,
    /// To where the NPC is settled.
    Step,
    /// To a breakpoint, or else as far as the run goes.
    Run,
}

fn answer_the_same(first: &Cue, second: &Cue) -> bool {
    match (first, second) {
        (Cue::Set(instance, name, _), Cue::Set(other_instance, other_name, _))
        | (Cue::SetSends(instance, name, _), Cue::SetSends(other_instance, other_name, _)) => {
            instance == other_instance && name == other_name
        }
        _ => false,
    }
}

impl Session {
    pub fn new(machine: Arc<Machine>, names: Names) -> Self {
        Self::of_run(Run::new(machine, Vec::new()), names)
    }

    pub fn of_run(run: Run, names: Names) -> Self {
        Self { cursor: run.moments.len() - 1, run, breakpoints: BTreeSet::new(), names, examiner: Arc::new(|_| ()) }
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn moment(&self) -> &Moment {
        &self.run.moments[self.cursor]
    }

    pub fn step(&self) -> &Step {
        &self.run.steps[self.moment().step]
    }

    pub fn is_at_end(&self) -> bool {
        self.cursor + 1 == self.run.moments.len()
    }

    pub fn go_to(&mut self, moment: usize) {
        self.cursor = moment.min(self.run.moments.len() - 1);
    }

    pub fn go_forward(&mut self, stride: Stride) {
        let stop = (self.cursor + 1..self.run.moments.len()).find(|&moment| self.stops_at(moment, stride));
        self.go_to(stop.unwrap_or(usize::MAX));
    }

    /// From the tick that ends a wait, if nothing moved in it, back to what the wait's last timer did.
    pub fn leave_empty_tick(&mut self) {
        let step = self.step();
        let is_empty_tick = self.moment().is_empty_tick(step);
        let steps_before = &self.run.steps[..self.moment().step];
        if is_empty_tick && steps_before.last().is_some_and(|before| before.cue == step.cue) {
            self.cursor -= 1;
        }
    }

    pub fn go_back(&mut self, stride: Stride) {
        self.cursor = (0..self.cursor).rfind(|&moment| self.stops_at(moment, stride)).unwrap_or(0);
    }

    fn stops_at(&self, moment: usize, stride: Stride) -> bool {
        let is_settled = self.run.steps[self.run.moments[moment].step].moments.end == moment + 1;
        stride == Stride::Delivery || (stride == Stride::Step && is_settled) || self.breakpoint_at(moment).is_some()
    }

    pub fn breakpoint_at(&self, moment: usize) -> Option<&Breakpoint> {
        let moment = &self.run.moments[moment];
        self.breakpoints.iter().find(|breakpoint| match breakpoint {
            Breakpoint::Event(name) => moment.event(&self.run.machine) == Some(name),
            Breakpoint::State(instance, id) => {
                self.run.machine.find_state(instance, id).is_ok_and(|state| moment.enters(state))
            }
        })
    }

    pub fn toggle(&mut self, breakpoint: Breakpoint) {
        if !self.breakpoints.remove(&breakpoint) {
            self.breakpoints.insert(breakpoint);
        }
    }

    /// How many cues come before the next event or wait, seen from the cursor.
    fn cues_so_far(&self) -> usize {
        let cue = self.step().cue;
        let up_to_step = cue.map_or(0, |cue| cue + 1);
        up_to_step + self.run.cues_until_stimulus(cue).len()
    }

    /// The NPC that the next cue would meet.
    pub fn settled(&self) -> &Moment {
        let last = self.run.steps.partition_point(|step| step.cue <= self.step().cue) - 1;
        self.run.end_of(&self.run.steps[last])
    }

    /// Whether a new event would take the place of later ones.
    pub fn has_future(&self) -> bool {
        self.cues_so_far() < self.run.cues.len()
    }

    /// False where the run has stopped at the cursor's step.
    pub fn can_go_on(&self) -> bool {
        !self.run.has_stopped || self.run.steps.last().is_some_and(|last| last.cue != self.step().cue)
    }

    pub fn answers(&self) -> BTreeMap<usize, Answer> {
        self.run.answers_after(self.cues_so_far())
    }

    /// Sends an event or waits, after the cursor's step and in place of what followed it.
    /// The cursor goes to its first moment.
    pub fn stimulate(&mut self, cue: Cue) {
        if self.has_future() {
            self.replay(self.run.cues[..self.cues_so_far()].to_vec());
        }
        let first = self.run.moments.len();
        self.run.push(cue);
        self.go_to(first);
    }

    /// Gives an answer from the cursor's step on, that step excluded. What followed is run again with it.
    pub fn answer(&mut self, cue: Cue) {
        self.insert_answer(self.cues_so_far(), cue);
    }

    /// Takes the cursor's step again with another answer, and goes to its end.
    pub fn retry_with(&mut self, question: usize, value: Value) {
        let cue = self.setting(question, value);
        if self.step().cue.is_none() {
            self.replay([Cue::Start].into_iter().chain(self.run.cues.clone()).collect());
        }
        self.insert_answer(self.step().cue.unwrap_or(0), cue);
        self.go_to(self.step().moments.end - 1);
    }

    pub fn setting(&self, question: usize, value: Value) -> Cue {
        let question = &self.run.machine.questions[question];
        Cue::Set(self.run.machine.instances[question.instance].name.clone(), question.name.clone(), value)
    }

    /// It replaces an answer to the same question that no step has seen.
    fn insert_answer(&mut self, at: usize, cue: Cue) {
        let mut cues = self.run.cues.clone();
        let mut unseen = (0..at).rev().take_while(|&index| !cues[index].is_stimulus());
        match unseen.find(|&index| answer_the_same(&cues[index], &cue)) {
            Some(index) => cues[index] = cue,
            None => cues.insert(at, cue),
        }
        self.replay(cues);
    }

    /// A new run, which starts with the answers that stand now.
    pub fn restart(&mut self) {
        let machine = &self.run.machine;
        let mut cues = Vec::new();
        for (index, answer) in self.answers() {
            if let Some(value) = answer.value {
                cues.push(self.setting(index, value));
            }
            if !answer.sends.is_empty() {
                let question = &machine.questions[index];
                let instance = machine.instances[question.instance].name.clone();
                let events = answer.sends.iter().map(|&event| machine.events.name(event).to_owned()).collect();
                cues.push(Cue::SetSends(instance, question.name.clone(), events));
            }
        }
        if !cues.is_empty() {
            cues.push(Cue::Start);
        }
        self.load(cues);
    }

    pub fn load(&mut self, cues: Vec<Cue>) {
        self.run = self.run_of(cues);
        self.go_to_outcome();
    }

    /// To the first failure, or else to the end.
    pub fn go_to_outcome(&mut self) {
        match self.run.failures.first() {
            Some(failure) => self.go_to(self.run.steps[failure.step].moments.end - 1),
            None => self.go_to(usize::MAX),
        }
    }

    /// What an edit has renamed, after which the project has these names.
    pub fn renaming_to(&self, names: &Names) -> Renaming {
        Renaming::between(&self.names, names)
    }

    #[cfg(test)]
    pub fn follow_edit(&mut self, machine: Arc<Machine>, names: Names) {
        let renaming = self.renaming_to(&names);
        let cues = self.run.cues.iter().map(|cue| renaming.applied_to(cue)).collect();
        self.take_run(Run::new(machine, cues), names);
    }

    /// Takes a run on the project as it is now, which has these names. The breakpoints follow what was renamed.
    pub fn take_run(&mut self, run: Run, names: Names) {
        let renaming = self.renaming_to(&names);
        for mut breakpoint in std::mem::take(&mut self.breakpoints) {
            match &mut breakpoint {
                Breakpoint::State(instance, id) => renaming.state(instance, id),
                Breakpoint::Event(name) => renaming.event(name),
            }
            self.breakpoints.insert(breakpoint);
        }
        self.names = names;
        self.replace_run(run);
    }

    fn replay(&mut self, cues: Vec<Cue>) {
        self.replace_run(self.run_of(cues));
    }

    fn run_of(&self, cues: Vec<Cue>) -> Run {
        let mut run = Run::new(self.run.machine.clone(), cues);
        (self.examiner)(&mut run);
        run
    }

    /// The cursor keeps its place within its step, or stays at the step's end if it was there.
    fn replace_run(&mut self, run: Run) {
        let step = self.moment().step;
        let old_moments = self.step().moments.clone();
        let offset = self.cursor - old_moments.start;
        let stays_at_end = offset > 0 && self.cursor + 1 >= old_moments.end;
        self.run = run;
        let new_moments = &self.run.steps[step.min(self.run.steps.len() - 1)].moments;
        let last = new_moments.end - 1;
        self.cursor = if stays_at_end { last } else { last.min(new_moments.start + offset) };
    }
}
