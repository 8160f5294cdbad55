//! Follows a plan on the engine, with real data. Timers fire when they are due, whatever the plan says.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashMap;

use super::actor::{Actor, Choices, Said, Take};
use super::answers::Candidates;
use super::looping::Posture;
use super::slips::{Intruder, Slip, asks_in_vain, slip_in, strays};
use crate::engine::{Datum, Engine, EventId, Machine, Message, Npc, Runaway, Site, Stimulus, Time, Timer, Wait};
use crate::project::InstanceId;
use crate::simulate::Cue;
use crate::verify::effect::Fact;
use crate::verify::model::{Kind, Model};
use crate::verify::plan::{Plan, Planned};
use crate::verify::time::{Clock, Times};
use crate::verify::trace::{Step, Trace};

/// Of one step, with different values from the game.
const MAX_TRIES: usize = 300;
const MAX_UNPLANNED_TIMERS: usize = 5_000;

#[derive(Default)]
pub struct Performance {
    pub trace: Trace,
    /// Each with how many of the trace's steps it takes.
    pub facts: BTreeMap<Fact, usize>,
    pub runaway: Option<Runaway>,
    pub(super) slips: Vec<Slip>,
    pub(super) intruders: Vec<Intruder>,
}

struct Performer<'a> {
    plan: &'a Plan<'a>,
    times: &'a Times,
    model: &'a Model,
    engine: Engine,
    npc: Npc,
    /// The index of the next planned step.
    next: usize,
    now: Time,
    /// When the last planned step came.
    anchor: Time,
    habits: HashMap<Site, bool>,
    said: Said,
    has_stopped: bool,
    unplanned_timers: usize,
    done: Performance,
}

/// One try at a step.
struct Outcome {
    npc: Npc,
    take: Take,
    stimulus: Stimulus,
    runaway: Option<Runaway>,
    strays: Vec<InstanceId>,
}

pub fn perform(plan: &Plan, times: &Times) -> Performance {
    let mut performer = Performer {
        plan,
        times,
        model: plan.model,
        engine: Engine::default(),
        npc: Npc::new(&plan.model.machine),
        next: 0,
        now: Time(0),
        anchor: Time(0),
        habits: HashMap::default(),
        said: Said::default(),
        has_stopped: false,
        unplanned_timers: 0,
        done: Performance::default(),
    };
    performer.run();
    performer.done
}

impl Performer<'_> {
    fn run(&mut self) {
        // Each with the length of the trace, and the time.
        let mut lap_starts: Vec<(Posture, usize, Time)> = Vec::new();
        let mut next_lap = self.plan.loop_start.unwrap_or(usize::MAX);
        while self.next < self.plan.steps.len() && !self.has_stopped {
            if self.next >= next_lap {
                next_lap += self.plan.lap_length;
                let posture = Posture::of(&self.npc, &self.model.machine, &self.model.flow);
                let length = self.done.trace.steps.len();
                let mut earlier = lap_starts.iter().rev().filter(|(_, start, _)| *start < length);
                if let Some((_, start, _)) = earlier.find(|(old, _, then)| posture.repeats(old, self.now > *then)) {
                    self.done.trace.loop_start = Some(*start);
                    return;
                }
                lap_starts.push((posture, length, self.now));
            }
            self.go_on();
        }
        if let [.., (before, ..), (after, ..)] = &lap_starts[..] {
            self.blame_drift(before, after);
        }
    }

    fn blame_drift(&mut self, before: &Posture, after: &Posture) {
        for variable in after.changed_variables(before) {
            let instance = self.model.machine.variables[variable].instance;
            self.done.slips.push(Slip { instance, data: [Datum::Variable(variable)].into() });
        }
        for clock in after.running_clocks() {
            self.done.intruders.push(Intruder { clock, moved: BTreeSet::new(), events: BTreeSet::new() });
        }
    }

    /// When the next planned step is to come, if it is no timer's.
    fn target(&self) -> Time {
        let times = &self.times.of_steps;
        Time(self.anchor.0 + times[self.next].0 - times[self.next.saturating_sub(1)].0)
    }

    fn is_planned(&self, timer: &Timer) -> bool {
        let Some(wanted) = self.plan.steps.get(self.next).and_then(|step| self.model.timer_of(step.occasion)) else {
            return false;
        };
        let machine = &self.model.machine;
        let [mut timer, mut wanted] = [timer.clone(), wanted.clone()];
        timer.forget_data(machine, |_| false);
        wanted.forget_data(machine, |_| false);
        timer == wanted
    }

    fn go_on(&mut self) {
        let machine = &*self.model.machine;
        let kind = self.model.occasions[self.plan.steps[self.next].occasion].kind;
        let early = self.target().0.saturating_sub(self.now.0);
        match kind {
            Kind::Timer { instance, .. } => match self.npc.timers().iter().find(|timer| self.is_planned(timer)) {
                Some(timer) => self.wait(timer.remaining),
                None => self.skip(instance),
            },
            _ if early > 0 => self.wait(Time(early)),
            Kind::Start => self.cue(Stimulus::Start, false),
            Kind::Idle | Kind::Tick => self.cue(Stimulus::Tick, kind == Kind::Idle),
            Kind::Event(event) => {
                let mut sources = machine.sources.iter().filter(|source| source.event == event);
                let first = sources.clone().next().expect("the game sends only what has a source");
                if sources.any(|source| self.npc.may_come(machine, source)) {
                    self.cue(Stimulus::Event(Message::new(event, Default::default())), false);
                } else {
                    self.skip(first.instance);
                }
            }
        }
    }

    fn skip(&mut self, blamed: InstanceId) {
        self.done.slips.push(Slip { instance: blamed, data: BTreeSet::new() });
        self.next += 1;
        self.anchor = self.now;
    }

    fn cue(&mut self, stimulus: Stimulus, is_idle: bool) {
        let machine = &*self.model.machine;
        let mut step = Step { is_idle, ..Step::of(Cue::Tick) };
        match self.step(stimulus, true).0 {
            Stimulus::Start => step.cue = Cue::Start,
            Stimulus::Event(message) => {
                step.class = sending_class(machine, message.event);
                step.cue = Cue::send(machine.events.name(message.event), message.payload);
            }
            _ => {}
        }
        self.write(step);
    }

    fn write(&mut self, step: Step) {
        let said = std::mem::take(&mut self.said);
        let answers = said.cues(&self.model.machine);
        self.done.trace.steps.push(Step { answers, assumptions: said.assumptions(), ..step });
    }

    fn wait(&mut self, length: Time) {
        let machine = &*self.model.machine;
        let end = self.now.0 + length.0;
        let mut step = Step::of(Cue::Wait(length));
        let mut wait = Wait::new(length);
        while !self.has_stopped {
            let next = wait.advance(machine, &mut self.npc);
            self.now = Time(end - wait.left.0);
            match next {
                Ok(Stimulus::Tick) => {
                    self.end_wait();
                    break;
                }
                Ok(stimulus) => {
                    let timer = self.npc.timers()[0].clone();
                    step.fired.push((
                        machine.instances[timer.instance].name.clone(),
                        machine.events.name_of(&timer.message).to_owned(),
                    ));
                    self.fire(stimulus, &timer);
                }
                Err(_) => self.has_stopped = true,
            }
        }
        self.write(step);
    }

    fn fire(&mut self, stimulus: Stimulus, timer: &Timer) {
        let is_planned = self.is_planned(timer);
        let (_, facts) = self.step(stimulus, is_planned);
        if !is_planned {
            self.note_intruder(Clock::of(timer), &facts, Some(timer.message.event));
            self.unplanned_timers += 1;
            self.has_stopped |= self.unplanned_timers > MAX_UNPLANNED_TIMERS;
        }
    }

    fn end_wait(&mut self) {
        let model = self.model;
        let is_planned = self.plan.steps.get(self.next).is_some_and(|planned| {
            let does_something = planned.played.iter().any(|played| !played.effect(model).facts.is_empty());
            model.occasions[planned.occasion].kind == Kind::Tick && does_something && self.target() <= self.now
        });
        let timed = Vec::from_iter(model.flow.stopwatches.keys().copied().filter(|&state| self.npc.is_in(state)));
        let (_, facts) = self.step(Stimulus::Tick, is_planned);
        for state in timed.into_iter().filter(|_| !is_planned && !facts.is_empty()) {
            self.note_intruder(Clock::Stay(state), &facts, None);
        }
    }

    fn note_intruder(&mut self, clock: Clock, facts: &BTreeSet<Fact>, fired: Option<EventId>) {
        let intruders = &mut self.done.intruders;
        if intruders.iter().all(|intruder| intruder.clock != clock) {
            intruders.push(Intruder { clock, moved: BTreeSet::new(), events: BTreeSet::from_iter(fired) });
        }
        for intruder in intruders.iter_mut().filter(|intruder| intruder.clock == clock) {
            for &fact in facts {
                intruder.moved.insert(fact.instance(&self.model.machine));
                if let Fact::Sent(_, event) = fact {
                    intruder.events.insert(event);
                }
            }
        }
    }

    /// Takes the step with the values from the game that keep nearest to the plan.
    fn step(&mut self, stimulus: Stimulus, is_planned: bool) -> (Stimulus, BTreeSet<Fact>) {
        let planned = if is_planned { Some(&self.plan.steps[self.next]) } else { None };
        let before = self.npc.clone();
        let candidates = Candidates::new(self.model, &before, planned);
        let mut choices = Choices::default();
        let mut best = self.try_step(stimulus.clone(), planned, &candidates, &mut choices);
        for _ in 1..MAX_TRIES {
            if best.strays.is_empty() || !choices.advance() {
                break;
            }
            let other = self.try_step(stimulus.clone(), planned, &candidates, &mut choices);
            if other.strays.len() < best.strays.len() {
                best = other;
            }
        }
        if let Some(planned) = planned {
            self.done.slips.extend(best.strays.iter().map(|&instance| slip_in(self.model, planned, instance)));
            self.next += 1;
            self.anchor = self.now;
        }
        let Outcome { npc, take, stimulus, runaway, strays } = best;
        self.npc = npc;
        self.said = take.said;
        self.habits.extend(take.given);
        self.has_stopped |= runaway.is_some();
        if asks_in_vain(&self.model.machine, &take.refusals) && (planned.is_none() || !strays.is_empty()) {
            self.has_stopped = true;
            return (stimulus, take.facts);
        }
        self.done.runaway = runaway;
        for &fact in &take.facts {
            self.done.facts.entry(fact).or_insert(self.done.trace.steps.len() + 1);
        }
        (stimulus, take.facts)
    }

    fn try_step(
        &mut self,
        mut stimulus: Stimulus,
        planned: Option<&Planned>,
        candidates: &Candidates,
        choices: &mut Choices,
    ) -> Outcome {
        let model = self.model;
        let mut outcomes = HashMap::<_, VecDeque<bool>>::default();
        let mut delays = VecDeque::new();
        if let Some(planned) = planned {
            for guess in planned.played.iter().flat_map(|played| &played.effect(model).assumptions) {
                outcomes.entry(guess.site).or_default().push_back(guess.outcome);
            }
            delays.extend(&self.times.delays[self.next]);
            if let Stimulus::Event(message) = &mut stimulus {
                let class = model.occasions[planned.occasion].payload.as_ref();
                message.payload = choices.pick(candidates.payloads(message.event, class)).unwrap_or_default();
            }
        }
        let take = Take::new(self.said.clone(), &self.npc);
        let mut actor =
            Actor { machine: &model.machine, candidates, choices, outcomes, delays, habits: &self.habits, take };
        let mut npc = self.npc.clone();
        let runaway = self.engine.step(&model.machine, &mut npc, stimulus.clone(), &mut actor).err();
        let strays = planned.map_or(Vec::new(), |planned| strays(model, planned, &actor.take.facts, &npc));
        Outcome { npc, take: actor.take, stimulus, runaway, strays }
    }
}

/// The first instance whose class sends the event, if the game itself does not.
fn sending_class(machine: &Machine, event: EventId) -> Option<String> {
    let mut sources = machine.sources.iter().filter(|source| source.event == event);
    let first = sources.next()?;
    if first.is_class && sources.all(|source| source.is_class) {
        Some(machine.instances[first.instance].name.clone())
    } else {
        None
    }
}
