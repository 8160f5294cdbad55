//! All that a view knows of time at one point, and a table that numbers such timings.

use foldhash::HashMap;

use super::zone::Zone;
use crate::engine::{Delay, StateId, Time};
use crate::project::InstanceId;
use crate::verify::monitor::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Alarm {
    /// It lapses once a state has been active for this long.
    Mark(StateId, Time),
    /// Of one of the view's rules.
    Rule(usize),
    Timer {
        /// The instance, and an index into its automaton's kinds of timer.
        kind: (InstanceId, usize),
        /// It may be due from the outset, and was set outside a wait, so the game may still come first.
        may_be_overtaken: bool,
    },
}

/// What is known for sure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alarms {
    /// The marks and rules in order, and then the timers from the oldest.
    pub pending: Vec<Alarm>,
    /// The kinds of timer of which it has lost count. They may fire at any time.
    pub lost: Vec<(InstanceId, usize)>,
    /// A mark has lapsed since the eventless transitions were last tried, so a wait is under way that a tick will end.
    pub owes_tick: bool,
    pub is_timer_step: bool,
    /// The rules whose trigger was true at the last position.
    pub triggered: Bits,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Timing {
    pub alarms: Alarms,
    pub zone: Zone,
}

impl Alarm {
    pub fn timer_kind(self) -> Option<(InstanceId, usize)> {
        if let Self::Timer { kind, .. } = self { Some(kind) } else { None }
    }
}

impl Timing {
    pub fn position(&self, is_wanted: impl Fn(Alarm) -> bool) -> Option<usize> {
        self.alarms.pending.iter().position(|&alarm| is_wanted(alarm))
    }

    pub fn add(&mut self, alarm: Alarm, delay: Delay) {
        let pending = &mut self.alarms.pending;
        let at = if alarm.timer_kind().is_some() { pending.len() } else { pending.partition_point(|&it| it < alarm) };
        pending.insert(at, alarm);
        self.zone.insert(at, delay);
    }

    pub fn remove(&mut self, at: usize) -> Alarm {
        self.zone.remove(at);
        self.alarms.pending.remove(at)
    }

    /// Returns whether the zone still holds anything.
    pub fn require_not_due(&mut self, is_meant: impl Fn(usize, Alarm) -> bool) -> bool {
        let mut meant = self.alarms.pending.iter().enumerate().filter(|(at, alarm)| is_meant(*at, **alarm));
        meant.all(|(at, _)| self.zone.require_not_due(at))
    }
}

/// Those that differ only in their zones sort together. The default has no alarms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimingId {
    alarms: u32,
    whole: u32,
}

impl TimingId {
    /// The first and the last that may have the same alarms.
    pub fn kin(self) -> [Self; 2] {
        [Self { whole: 0, ..self }, Self { whole: u32::MAX, ..self }]
    }
}

pub struct Timings {
    all: Vec<Timing>,
    ids: HashMap<Timing, TimingId>,
    alarm_ids: HashMap<Alarms, u32>,
    pub bytes: usize,
}

impl Timings {
    pub fn new() -> Self {
        let mut timings = Self { all: Vec::new(), ids: HashMap::default(), alarm_ids: HashMap::default(), bytes: 0 };
        timings.id(Timing::default());
        timings
    }

    pub fn id(&mut self, timing: Timing) -> TimingId {
        if let Some(&id) = self.ids.get(&timing) {
            return id;
        }
        let next = self.alarm_ids.len() as u32;
        let alarms = *self.alarm_ids.entry(timing.alarms.clone()).or_insert(next);
        let id = TimingId { alarms, whole: self.all.len() as u32 };
        self.bytes += 4 * size_of::<Timing>() + 2 * (timing.zone.bytes() + size_of_val(&timing.alarms.pending[..]));
        self.all.push(timing.clone());
        self.ids.insert(timing, id);
        id
    }

    pub fn get(&self, id: TimingId) -> &Timing {
        &self.all[id.whole as usize]
    }

    /// The two have the same alarms.
    pub fn includes(&self, wider: TimingId, other: TimingId) -> bool {
        self.get(wider).zone.includes(&self.get(other).zone)
    }
}
