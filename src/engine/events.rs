//! Events by number. Names are sorted word by word, so all that a descriptor hears is one run of numbers.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::address::Address;
use crate::chart::events::{WILDCARD, descriptors_of, hears};
use crate::expr::Value;

pub type EventId = usize;

/// What an eventless transition waits for.
pub const NO_EVENT: EventId = 0;
/// Any event that no descriptor but `*` hears.
pub const STRANGER: EventId = 1;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Message {
    pub event: EventId,
    pub payload: Value,
    extras: Option<Arc<Extras>>,
}

/// What few messages have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Extras {
    /// A name that no chart spells out. The event is then that of the nearest descriptor that hears it.
    own_name: Option<String>,
    address: Option<Address>,
    details: Value,
}

impl Message {
    pub fn new(event: EventId, payload: Value) -> Self {
        Self { event, payload, extras: None }
    }

    fn own_name(&self) -> Option<&str> {
        self.extras.as_ref()?.own_name.as_deref()
    }

    #[inline]
    pub fn address(&self) -> Option<Address> {
        self.extras.as_ref()?.address
    }

    pub fn details(&self) -> Value {
        self.extras.as_ref().map_or(Value::Null, |extras| extras.details.clone())
    }

    pub fn label(&mut self, address: Option<Address>, details: Value) {
        let extras = Extras { own_name: self.own_name().map(str::to_owned), address, details };
        self.extras = if extras == Extras::default() { None } else { Some(Arc::new(extras)) };
    }

    pub(super) fn forget_data(&mut self, keeps_payload: bool) {
        if !keeps_payload {
            self.payload = Value::Null;
        }
        self.label(self.address(), Value::Null);
    }
}

#[derive(Debug, Default)]
pub struct Events {
    names: Vec<Arc<str>>,
}

impl Events {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.filter(|name| !name.is_empty() && *name != WILDCARD).collect();
        names.sort_unstable_by(|a, b| a.split('.').cmp(b.split('.')));
        names.dedup();
        // `NO_EVENT` and `STRANGER` come first, and have no names.
        Self { names: ["", ""].into_iter().chain(names).map(Arc::from).collect() }
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names[STRANGER + 1..].iter().map(|name| &**name)
    }

    pub fn name(&self, event: EventId) -> &str {
        &self.names[event]
    }

    /// False for what only `*` can hear.
    pub fn is_spelled(&self, event: EventId) -> bool {
        event > STRANGER
    }

    pub fn id(&self, name: &str) -> Option<EventId> {
        let found = self.names[STRANGER + 1..].binary_search_by(|other| other.split('.').cmp(name.split('.')));
        found.ok().map(|index| index + STRANGER + 1)
    }

    pub(super) fn heard_by(&self, descriptor: &str) -> Range<EventId> {
        match self.id(descriptor) {
            Some(first) => first..first + self.names[first..].partition_point(|name| hears(descriptor, name)),
            None if descriptor == WILDCARD => STRANGER..self.count(),
            None => STRANGER..STRANGER,
        }
    }

    pub fn message(&self, name: &str, payload: Value) -> Message {
        let event = descriptors_of(name).find_map(|descriptor| self.id(descriptor)).unwrap_or(STRANGER);
        let mut message = Message::new(event, payload);
        if self.name(event) != name {
            message.extras = Some(Arc::new(Extras { own_name: Some(name.to_owned()), ..Extras::default() }));
        }
        message
    }

    pub fn name_of<'a>(&'a self, message: &'a Message) -> &'a str {
        match message.own_name() {
            Some(name) => name,
            None => self.name(message.event),
        }
    }

    /// `_event.name`.
    pub(super) fn name_value(&self, message: &Message) -> Value {
        match message.own_name() {
            Some(name) => Value::text(name),
            None if message.event == NO_EVENT => Value::Null,
            None => Value::Text(self.names[message.event].clone()),
        }
    }
}

/// An event's bit in a quick filter of 64. [`NO_EVENT`] has one to itself.
#[inline]
pub fn filter_bit(event: EventId) -> u64 {
    if event == NO_EVENT { 1 } else { 2 << (event % 63) }
}
