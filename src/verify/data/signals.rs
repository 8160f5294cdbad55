//! Events with their payloads, each as an occasion of its own.

use foldhash::HashMap;

use crate::engine::{EventId, Vague};
use crate::expr::Value;

/// Their numbers follow those of the events, each of which stands for itself with any payload.
#[derive(Clone, Default)]
pub struct Signals {
    event_count: usize,
    all: Vec<(EventId, Value)>,
    ids: HashMap<(EventId, Value), usize>,
}

impl Signals {
    pub fn new(event_count: usize) -> Self {
        Self { event_count, ..Self::default() }
    }

    /// Absent for one that has not been added.
    pub fn id(&self, event: EventId, payload: &Value) -> Option<usize> {
        if Vague::of(payload) == Some(Vague::Any) {
            return Some(event);
        }
        self.ids.get(&(event, payload.clone())).copied()
    }

    pub fn add(&mut self, event: EventId, payload: &Value) -> usize {
        if let Some(id) = self.id(event, payload) {
            return id;
        }
        let id = self.event_count + self.all.len();
        self.all.push((event, payload.clone()));
        self.ids.insert((event, payload.clone()), id);
        id
    }

    /// The event, and its payload if that is not just any.
    pub fn get(&self, id: usize) -> (EventId, Option<&Value>) {
        match id.checked_sub(self.event_count) {
            Some(index) => (self.all[index].0, Some(&self.all[index].1)),
            None => (id, None),
        }
    }

    /// Those with a payload.
    pub fn ids(&self) -> std::ops::Range<usize> {
        self.event_count..self.event_count + self.all.len()
    }
}
