//! When each step of a run must come, for its timers to fire as they do in it.

use std::collections::{BTreeMap, BTreeSet};

use super::inequalities::{Inequality, Point, earliest};
use super::{Clock, ClockOp, Rule};
use crate::engine::{StateId, Time, Timer};
use crate::verify::model::{Kind, Model};
use crate::verify::plan::Plan;

/// What keeps two moments apart, in microseconds. The widest that fits is the easiest to read.
const GAPS: [i64; 2] = [100_000, 1_000];

/// The first points are the steps. Each of the others is the moment at which a timer is due.
pub struct Schedule<'a> {
    model: &'a Model,
    points: usize,
    inequalities: Vec<Inequality>,
    /// Those that keep a timer from being overdue, or a loop from beginning before a stay is past its tests.
    punctuality: Vec<Inequality>,
    /// From the oldest.
    pending: Vec<(&'a Timer, Point)>,
    /// The points of the timers that have no delay at all.
    instant: BTreeSet<Point>,
    /// By step, with the point of each timer that it sets.
    settings: Vec<Vec<Point>>,
    /// The step in which each active state that is timed was entered.
    entries: BTreeMap<StateId, Point>,
}

pub struct Times {
    pub of_steps: Vec<Time>,
    /// By step, the delay of each timer that it sets.
    pub delays: Vec<Vec<Time>>,
}

impl<'a> Schedule<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        let mut schedule = Self {
            model: plan.model,
            points: plan.steps.len(),
            inequalities: Vec::new(),
            punctuality: Vec::new(),
            pending: Vec::new(),
            instant: BTreeSet::new(),
            settings: vec![Vec::new(); plan.steps.len()],
            entries: BTreeMap::new(),
        };
        let mut lap_entries = BTreeMap::new();
        for (step, planned) in plan.steps.iter().enumerate() {
            if step > 0 {
                schedule.require(Inequality::new(step - 1, step, 0));
                schedule.begin(step, planned.occasion);
            }
            if plan.begins_lap(step) {
                if plan.loop_start != Some(step) {
                    schedule.repeat(step, plan.lap_length, &lap_entries);
                }
                lap_entries.clone_from(&schedule.entries);
            }
            for played in &planned.played {
                let kinds = &plan.model.automata[played.turn.instance].timer_kinds;
                for op in played.effect(plan.model).clockwork_with_leavings() {
                    schedule.apply(step, op, kinds);
                }
            }
        }
        schedule
    }

    fn require(&mut self, inequality: Inequality) {
        self.inequalities.push(inequality);
    }

    fn begin(&mut self, step: Point, occasion: usize) {
        let fired = self.pending.iter().position(|(timer, _)| Some(*timer) == self.model.timer_of(occasion));
        let is_in_wait = matches!(self.model.occasions[occasion].kind, Kind::Timer { .. } | Kind::Idle);
        for (at, &(timer, due)) in self.pending.iter().enumerate() {
            let is_strict = fired.map_or(!is_in_wait, |fired| at < fired);
            let may_be_overtaken = self.model.occasions[occasion].delivered().is_some() && self.instant.contains(&due);
            let is_strict = is_strict && (fired.is_some() || !may_be_overtaken);
            let punctual = Inequality::new(step, due, 0).strict_if(is_strict).of(Clock::of(timer));
            let rival = fired.into_iter().find(|_| is_strict).map(|fired| Clock::of(self.pending[fired].0));
            self.punctuality.push(Inequality { rival, ..punctual });
        }
        if let Some(at) = fired {
            let (timer, due) = self.pending.remove(at);
            self.require(Inequality::new(due, step, 0).of(Clock::of(timer)));
        }
    }

    /// Time must go on from lap to lap, and a state that lasts through one must be past all its tests before it.
    fn repeat(&mut self, step: Point, lap_length: usize, entries_before: &BTreeMap<StateId, Point>) {
        if !self.pending.is_empty() || !self.entries.is_empty() {
            self.require(Inequality::new(step - lap_length, step, 0).strict_if(true));
        }
        for (&state, &entry) in entries_before {
            if self.entries.get(&state) == Some(&entry)
                && let Some(horizon) = self.model.flow.stopwatches.get(&state).and_then(|stopwatch| stopwatch.horizon)
            {
                self.punctuality.push(stay(entry, step, horizon, Clock::Stay(state)));
            }
        }
    }

    fn apply(&mut self, step: Point, op: ClockOp, kinds: &'a [Timer]) {
        let clock = op.clock(kinds);
        match op {
            ClockOp::Set { timer, delay } => {
                let due = self.points;
                self.points += 1;
                self.require(Inequality::new(step, due, delay.least.0 as i64).of(clock));
                if let Some(most) = delay.most {
                    self.require(Inequality::new(due, step, -(most.0 as i64)).of(clock));
                }
                if delay.most == Some(Time(0)) {
                    self.instant.insert(due);
                }
                self.pending.push((&kinds[timer], due));
                self.settings[step].push(due);
            }
            ClockOp::Cancel { timer } => {
                if let Some(at) = self.pending.iter().position(|(other, _)| **other == kinds[timer]) {
                    self.pending.remove(at);
                }
            }
            ClockOp::Enter(state) => drop(self.entries.insert(state, step)),
            ClockOp::Leave(state) => drop(self.entries.remove(&state)),
            ClockOp::Stayed { state, time, is_reached } => {
                let Some(&entry) = self.entries.get(&state) else { return };
                if is_reached {
                    self.inequalities.push(stay(entry, step, time, clock));
                } else {
                    self.require(Inequality::new(step, entry, 1 - time.0 as i64).of(clock));
                }
            }
        }
    }

    pub fn keep(&mut self, plan: &Plan, assumed: &Rule) {
        for [first, last] in plan.episodes(assumed).map(|(steps, _)| steps) {
            self.require(Inequality::new(last, first, -(assumed.time.0 as i64)));
        }
    }

    /// Makes the last episode that can break the rule do so.
    pub fn violate(&mut self, plan: &Plan, rule: &Rule) {
        let must_be_late = rule.response().is_some();
        let Some(([first, last], _)) = plan.episodes(rule).filter(|(_, has_ended)| *has_ended != must_be_late).last()
        else {
            return;
        };
        if must_be_late {
            self.require(Inequality::new(first, last, rule.time.0 as i64).strict_if(true));
        } else {
            self.require(Inequality::new(last, first, -(rule.time.0 as i64)).strict_if(true));
        }
    }

    /// What a run does after it has met its goal is arbitrary, so its last step may have tests that no time passes.
    /// Returns whether there was one to forget.
    pub fn forget_last_test(&mut self) -> bool {
        let last_step = self.settings.len() - 1;
        let is_test =
            |it: &Inequality| matches!(it.clock, Some(Clock::Stay(_))) && it.earlier.max(it.later) == last_step;
        self.inequalities.iter().rposition(is_test).map(|at| self.inequalities.remove(at)).is_some()
    }

    /// Timers that are not `punctual` may be left overdue. Fails with the clocks that stand in each other's way.
    pub fn solve(&self, is_punctual: impl Fn(Clock) -> bool) -> Result<Times, BTreeSet<Clock>> {
        let punctuality = self.punctuality.iter().filter(|inequality| inequality.clock.is_some_and(&is_punctual));
        let mut inequalities = Vec::from_iter(self.inequalities.iter().chain(punctuality));
        // In the order of the run, so that one pass carries a delay to its end.
        let step_count = self.settings.len();
        inequalities.sort_by_key(|it| [it.earlier, it.later].into_iter().filter(|&point| point < step_count).max());
        let tightest = earliest(self.points, &inequalities, 1)?;
        let widest = GAPS.iter().find_map(|&gap| earliest(self.points, &inequalities, gap).ok());
        let moments = widest.unwrap_or(tightest);
        let mut times = Times { of_steps: Vec::new(), delays: Vec::new() };
        for (step, settings) in self.settings.iter().enumerate() {
            times.of_steps.push(Time((moments[step] - moments[0]) as u64));
            times.delays.push(settings.iter().map(|&due| Time((moments[due] - moments[step]) as u64)).collect());
        }
        Ok(times)
    }
}

fn stay(entry: Point, step: Point, time: Time, clock: Clock) -> Inequality {
    // `timeIn() > 2` turns a microsecond after a round time, and reads better with the whole gap.
    let is_strict = time.0 % 1000 == 1;
    Inequality::new(entry, step, time.0 as i64 - i64::from(is_strict)).strict_if(is_strict).of(clock)
}
