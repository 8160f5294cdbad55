//! One NPC's state between steps.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bits::Bits;
use super::events::{EventId, Message, NO_EVENT, filter_bit};
use super::ids::StateId;
use super::machine::{Kind, Machine, Source};
use crate::chart::Time;
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::IdRange;

/// All that differs between two settled NPCs of one machine. It has a clock only if a chart reads one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Npc {
    pub(super) bits: Bits,
    pub(super) variables: Box<[Value]>,
    /// The soonest first, and of two that are due together the older.
    pub(super) timers: Vec<Timer>,
    /// The instances that rest on a guarded eventless transition, in order. Every delivery and tick reaches them.
    pub(super) waiting: Vec<InstanceId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Timer {
    pub remaining: Time,
    pub instance: InstanceId,
    pub message: Message,
    /// What `<cancel>` knows it by.
    pub id: Value,
}

/// A state's bit has the state's number.
#[inline]
fn bits_of(states: IdRange<StateId>) -> Range<usize> {
    states.start.index()..states.end.index()
}

impl Npc {
    /// One that has not started.
    pub fn new(machine: &Machine) -> Self {
        let variables = vec![Value::Null; machine.variables.len()].into();
        Self { bits: Bits::new(machine.bit_count), variables, timers: Vec::new(), waiting: Vec::new() }
    }

    pub fn is_in(&self, state: StateId) -> bool {
        self.bits.has(state.index())
    }

    #[inline]
    pub(super) fn set_active(&mut self, state: StateId, is_active: bool) {
        self.bits.put(state.index(), is_active);
    }

    #[inline]
    pub(super) fn first_active(&self, among: IdRange<StateId>) -> Option<StateId> {
        self.bits.first_in(bits_of(among)).map(StateId::new)
    }

    #[inline]
    pub(super) fn last_active(&self, among: IdRange<StateId>) -> Option<StateId> {
        self.bits.last_in(bits_of(among)).map(StateId::new)
    }

    pub fn active_states(&self, machine: &Machine, instance: InstanceId) -> impl Iterator<Item = StateId> {
        self.bits.all_in(bits_of(machine.instances[instance].inner_states())).map(StateId::new)
    }

    pub fn active_leaves(&self, machine: &Machine, instance: InstanceId) -> impl Iterator<Item = StateId> {
        self.active_states(machine, instance).filter(|&state| machine.states[state].kind == Kind::Atomic)
    }

    /// Whether an active state of the instance has a transition on the event, or a variable follows it.
    pub fn awaits(&self, machine: &Machine, instance: InstanceId, event: EventId) -> bool {
        let hears = |state| machine.hears_outside(state) && machine.transitions_on(state, event).next().is_some();
        self.active_states(machine, instance).any(hears) || machine.instances[instance].followed.contains(&event)
    }

    /// Whether an active state of the instance has an eventless transition.
    pub fn rests_on_guard(&self, machine: &Machine, instance: InstanceId) -> bool {
        self.active_states(machine, instance).any(|state| machine.states[state].heard & filter_bit(NO_EVENT) != 0)
    }

    /// Whether the event may come in this way now, by the verifier's assumptions.
    pub fn may_come(&self, machine: &Machine, source: &Source) -> bool {
        source.is_class || self.awaits(machine, source.instance, source.event)
    }

    /// Its random numbers begin afresh. Until this is called, they are those of the seed 0.
    pub fn set_seed(&mut self, machine: &Machine, seed: u32) {
        if let Some(variable) = machine.seed {
            self.variables[variable] = Value::Number(seed.into());
        }
    }

    /// Makes a state active, and those above it, with none of their actions. `settle_with` must follow.
    pub fn put_in(&mut self, machine: &Machine, state: StateId) {
        for above in machine.ancestry(state).filter(|&above| machine.states[above].parent != above) {
            self.set_active(above, true);
        }
    }

    /// Gives a history the record that it would have if its parent had been left in these states.
    pub fn remember(&mut self, machine: &Machine, history: StateId, states: &[StateId]) {
        let Kind::History { is_deep, record } = machine.states[history].kind else { return };
        let parent = machine.states[history].parent;
        for (offset, state) in machine.descendants(parent).enumerate() {
            let is_child = machine.states[state].parent == parent;
            let is_region =
                machine.states[parent].kind == Kind::Parallel && machine.states[parent].children.contains(&state);
            let was_active = is_region || states.iter().any(|&inner| inner == state || machine.lies_in(inner, state));
            self.bits.put(record + offset, was_active && (is_deep || is_child));
        }
    }

    /// The states in a history's record. None for any other state.
    pub fn remembered_by(&self, machine: &Machine, history: StateId) -> Vec<StateId> {
        let Kind::History { record, .. } = machine.states[history].kind else { return Vec::new() };
        let inside = machine.descendants(machine.states[history].parent).enumerate();
        inside.filter(|(offset, _)| self.bits.has(record + offset)).map(|(_, state)| state).collect()
    }

    pub fn settle_with(&mut self, machine: &Machine, mut timers: Vec<Timer>) {
        timers.sort_by_key(|timer| timer.remaining.0);
        self.timers = timers;
        let is_waiting = |&instance: &InstanceId| self.rests_on_guard(machine, instance);
        self.waiting = machine.charted().filter(is_waiting).collect();
    }

    pub fn forget_object(&mut self, object: &Value) {
        for value in self.variables.iter_mut().filter(|value| *value == object) {
            *value = Value::Null;
        }
    }

    pub fn set_variable(&mut self, variable: usize, value: Value) {
        self.variables[variable] = value;
    }

    /// The event that ends the run of an activity, if that run is still going on.
    pub fn end_of_activity(&self, machine: &Machine, ticket: f64, has_succeeded: bool) -> Option<Message> {
        for chart in machine.instances.iter().flat_map(|instance| &instance.sub_charts) {
            if let Some(activity) = chart.activity
                && self.variables[activity.ticket] == Value::Number(ticket)
                && self.first_active(machine.descendants(chart.root)).is_some()
            {
                return Some(Message::new(
                    if has_succeeded { activity.succeeded } else { activity.failed },
                    Value::Null,
                ));
            }
        }
        None
    }

    /// What a variable that the engine counts in holds.
    pub(super) fn count_in(&self, variable: Option<usize>) -> f64 {
        match variable.map(|variable| &self.variables[variable]) {
            Some(Value::Number(count)) => *count,
            _ => 0.0,
        }
    }

    pub fn variables(&self) -> &[Value] {
        &self.variables
    }

    pub fn timers(&self) -> &[Timer] {
        &self.timers
    }

    /// Lets time pass, out of what is `left`, but no further than to the next timer. Returns whether one is due.
    pub(super) fn pass_time(&mut self, machine: &Machine, left: &mut Time) -> bool {
        let passed = match self.timers.first() {
            Some(next) => next.remaining.0.min(left.0),
            None => left.0,
        };
        for timer in &mut self.timers {
            timer.remaining.0 -= passed;
        }
        if let Some(clock) = machine.clock {
            self.variables[clock] = Value::Number(self.count_in(machine.clock) + passed as f64);
        }
        left.0 -= passed;
        self.timers.first().is_some_and(|next| next.remaining.0 == 0)
    }
}
