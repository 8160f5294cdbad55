//! How a view's steps change its timing: when each may begin, and what turns and positions do.

use std::collections::BTreeSet;

use super::timing::{Alarm, Timing};
use super::{Clock, ClockOp, Rule, RuleKind};
use crate::engine::{Delay, StateId, Time};
use crate::project::InstanceId;
use crate::verify::formula::Atom;
use crate::verify::model::{Kind, Model, OccasionId, TICK};
use crate::verify::monitor::{Bits, bits_where, has_bit};
use crate::verify::turn::MANY_TIMERS;

#[derive(Default)]
pub struct Timekeeper {
    pub clocks: BTreeSet<Clock>,
    /// The assumptions, and then the spec's rule if it has one.
    rules: Vec<Rule>,
    assumption_count: usize,
    /// Every alarm that is no timer. A run must not leave one pending for ever.
    pub lapsing: Vec<Alarm>,
    /// The instances whose timers have ids that are data.
    vague_ids: BTreeSet<InstanceId>,
    /// The timed states of the instances that may rest on an eventless transition.
    polled: BTreeSet<StateId>,
}

/// What a step is, as far as time goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Beginning {
    /// The start, or an idle moment. No time passes.
    Instant,
    Tick,
    GameEvent,
    /// With its kind, if the view keeps its time.
    Timer(Option<(InstanceId, usize)>),
    /// Time passes up to an alarm that is no timer.
    Lapse,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// With the lapsing alarms that have ended on the way.
    Goes(Timing, Bits),
    BreaksTheRule,
}

fn exactly(time: Time) -> Delay {
    Delay { least: time, most: Some(time) }
}

impl Timekeeper {
    pub fn new(model: &Model, clocks: &BTreeSet<Clock>, assumed: &[Rule], rule: Option<&Rule>) -> Self {
        let machine = &model.machine;
        let rules = Vec::from_iter(assumed.iter().chain(rule).cloned());
        let mut lapsing = BTreeSet::from_iter((0..rules.len()).map(Alarm::Rule));
        let mut polled = BTreeSet::new();
        for &clock in clocks {
            let Clock::Stay(timed) = clock else { continue };
            let instance = clock.instance(machine);
            for op in model.automata[instance].effects.iter().flat_map(|effect| &effect.clockwork) {
                if let ClockOp::Stayed { state, time, .. } = *op
                    && state == timed
                    && time > Time(0)
                {
                    lapsing.insert(Alarm::Mark(state, time));
                }
            }
            if model.occasions[TICK].turns.iter().any(|turn| turn.instance == instance) {
                polled.insert(timed);
            }
        }
        let vague_ids = machine.instances.ids().filter(|&id| machine.instances[id].has_free_timer_ids).collect();
        let lapsing = Vec::from_iter(lapsing);
        Self { clocks: clocks.clone(), rules, assumption_count: assumed.len(), lapsing, vague_ids, polled }
    }

    pub fn is_idle(&self) -> bool {
        self.clocks.is_empty() && self.rules.is_empty()
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    pub fn needs_ticks(&self) -> bool {
        !self.polled.is_empty()
    }

    pub fn beginning_of(&self, model: &Model, occasion: OccasionId) -> Beginning {
        match model.occasions[occasion].kind {
            Kind::Start | Kind::Idle => Beginning::Instant,
            Kind::Tick => Beginning::Tick,
            Kind::Event(_) => Beginning::GameEvent,
            Kind::Timer { instance, event, .. } if self.clocks.contains(&Clock::Timer(instance, event)) => {
                let kinds = &model.automata[instance].timer_kinds;
                let kind = kinds.iter().position(|kind| Some(kind) == model.timer_of(occasion));
                Beginning::Timer(kind.map(|kind| (instance, kind)))
            }
            Kind::Timer { .. } => Beginning::Timer(None),
        }
    }

    /// An assumption's alarm never does: time cannot pass it.
    fn may_lapse(&self, alarm: Alarm) -> bool {
        match alarm {
            Alarm::Mark(..) => true,
            Alarm::Rule(rule) => rule >= self.assumption_count,
            Alarm::Timer { .. } => false,
        }
    }

    /// The lapsing alarms that are not pending.
    pub fn absent(&self, timing: &Timing) -> Bits {
        bits_where(&self.lapsing, |alarm| !timing.alarms.pending.contains(alarm))
    }

    /// The ways in which the step may begin.
    pub fn begin(&self, before: &Timing, beginning: Beginning) -> Vec<Outcome> {
        if before.alarms.owes_tick && matches!(beginning, Beginning::Instant | Beginning::GameEvent) {
            return Vec::new();
        }
        let mut timing = before.clone();
        if beginning != Beginning::Instant {
            timing.zone.elapse();
        }
        let must_not_be_due = |_, alarm| match (beginning, alarm) {
            (Beginning::Instant | Beginning::Lapse, _) => false,
            (Beginning::Tick, Alarm::Timer { .. }) => true,
            (Beginning::GameEvent, Alarm::Timer { may_be_overtaken, .. }) => !may_be_overtaken,
            _ => self.may_lapse(alarm),
        };
        if !timing.require_not_due(must_not_be_due) {
            return Vec::new();
        }
        if beginning == Beginning::Lapse {
            return self.lapses(&timing);
        }
        timing.alarms.owes_tick = false;
        timing.alarms.is_timer_step = matches!(beginning, Beginning::Timer(_));
        let timings = match beginning {
            Beginning::Timer(Some(kind)) if !timing.alarms.lost.contains(&kind) => firings(&timing, kind),
            _ => vec![timing],
        };
        timings.into_iter().map(|timing| Outcome::Goes(timing, 0)).collect()
    }

    fn lapses(&self, before: &Timing) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        for (at, &alarm) in before.alarms.pending.iter().enumerate().filter(|(_, alarm)| self.may_lapse(**alarm)) {
            let mut timing = before.clone();
            if !timing.zone.require_due(at) {
                continue;
            }
            timing.remove(at);
            timing.alarms.owes_tick |= matches!(alarm, Alarm::Mark(state, _) if self.polled.contains(&state));
            let is_too_late = matches!(alarm, Alarm::Rule(rule) if self.rules[rule].response().is_some());
            let absent = self.absent(&timing);
            outcomes.push(if is_too_late { Outcome::BreaksTheRule } else { Outcome::Goes(timing, absent) });
        }
        outcomes
    }

    /// Absent where the time rules the turn out.
    pub fn after_turn(&self, before: &Timing, instance: InstanceId, clockwork: &[ClockOp]) -> Option<Outcome> {
        let mut timing = before.clone();
        let mut ended = 0;
        for &op in clockwork {
            match op {
                ClockOp::Set { timer, delay } => set_timer(&mut timing, (instance, timer), delay),
                ClockOp::Cancel { timer } => self.cancel_timer(&mut timing, (instance, timer)),
                ClockOp::Enter(state) | ClockOp::Leave(state) => {
                    while let Some(at) = timing.position(|alarm| matches!(alarm, Alarm::Mark(it, _) if it == state)) {
                        timing.remove(at);
                    }
                    ended |= self.absent(&timing);
                }
                ClockOp::Stayed { state, time, is_reached } => {
                    if timing.alarms.pending.contains(&Alarm::Mark(state, time)) == is_reached {
                        return None;
                    }
                }
            }
            for &alarm in &self.lapsing {
                if let Alarm::Mark(state, time) = alarm
                    && op == ClockOp::Enter(state)
                {
                    timing.add(alarm, exactly(time));
                }
            }
        }
        Some(Outcome::Goes(timing, ended))
    }

    fn cancel_timer(&self, timing: &mut Timing, kind: (InstanceId, usize)) {
        if self.vague_ids.contains(&kind.0) && count_of(timing, kind) > 1 {
            lose_count(timing, kind);
        }
        if let Some(at) = timing.position(|alarm| alarm.timer_kind() == Some(kind)) {
            timing.remove(at);
        }
    }

    /// `value` says which atoms are true at the position.
    pub fn after_position(&self, mut timing: Timing, mut ended: Bits, value: impl Fn(&Atom) -> bool) -> Outcome {
        let triggered = std::mem::take(&mut timing.alarms.triggered);
        for (index, rule) in self.rules.iter().enumerate() {
            let reading = rule.read(&value, has_bit(triggered, index));
            timing.alarms.triggered |= Bits::from(reading.is_true) << index;
            let alarm = Alarm::Rule(index);
            if reading.ends
                && let Some(at) = timing.position(|other| other == alarm)
            {
                if rule.response().is_none() {
                    return Outcome::BreaksTheRule;
                }
                timing.remove(at);
                ended |= self.absent(&timing);
            }
            let is_going_on = rule.kind == RuleKind::Stays && has_bit(triggered, index);
            if reading.begins && !is_going_on && !timing.alarms.pending.contains(&alarm) {
                // A response at the very end of its time is not yet late.
                let is_deadline = rule.response().is_some() && self.may_lapse(alarm);
                let time = Time(rule.time.0 + u64::from(is_deadline));
                if time > Time(0) || rule.response().is_some() {
                    timing.add(alarm, exactly(time));
                }
            }
        }
        Outcome::Goes(timing, ended)
    }
}

/// Of timers that are due together, the oldest fires first.
fn firings(before: &Timing, kind: (InstanceId, usize)) -> Vec<Timing> {
    let mut timings = Vec::new();
    for (at, _) in before.alarms.pending.iter().enumerate().filter(|(_, alarm)| alarm.timer_kind() == Some(kind)) {
        let mut timing = before.clone();
        if timing.zone.require_due(at)
            && timing.require_not_due(|other, alarm| other < at && alarm.timer_kind().is_some())
        {
            timing.remove(at);
            timings.push(timing);
        }
    }
    timings
}

fn count_of(timing: &Timing, kind: (InstanceId, usize)) -> usize {
    timing.alarms.pending.iter().filter(|alarm| alarm.timer_kind() == Some(kind)).count()
}

fn set_timer(timing: &mut Timing, kind: (InstanceId, usize), delay: Delay) {
    if count_of(timing, kind) + 1 == MANY_TIMERS {
        lose_count(timing, kind);
    }
    if !timing.alarms.lost.contains(&kind) {
        let may_be_overtaken = delay.least == Time(0) && !timing.alarms.is_timer_step;
        timing.add(Alarm::Timer { kind, may_be_overtaken }, delay);
    }
}

fn lose_count(timing: &mut Timing, kind: (InstanceId, usize)) {
    while let Some(at) = timing.position(|alarm| alarm.timer_kind() == Some(kind)) {
        timing.remove(at);
    }
    timing.alarms.lost.push(kind);
    timing.alarms.lost.sort_unstable();
}
