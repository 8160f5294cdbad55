//! A module's events: what its files do with each, and what the designer says of it.

use std::collections::BTreeMap;

use super::{Definition, Direction, EventSource};
use crate::chart::events::WILDCARD;
use crate::chart::{Chart, HiddenSend, Role};
use crate::class::{Class, SendForm};
use crate::expr::Type;
use crate::text::Place;

#[derive(Clone, Debug)]
pub struct Event {
    pub name: String,
    pub direction: Direction,
    pub source: EventSource,
    pub payload: Option<String>,
    /// What the chart sends with it, and what it expects with it, as far as its code shows.
    pub sent_type: Option<Type>,
    pub read_type: Option<Type>,
    pub description: String,
    /// A transition hears it.
    pub is_heard: bool,
    /// The chart or the class hands it to the other instances.
    pub is_broadcast: bool,
    /// The chart raises it, or sets a timer for it.
    pub is_raised: bool,
    /// The class sends it.
    pub is_from_class: bool,
    /// Code whose text Sheaf cannot rename is declared to send it.
    pub is_hidden: bool,
    /// The first undelayed `<send>` of it.
    pub plain_send: Option<Place>,
    /// Where the files first name it, if they do.
    pub place: Option<Place>,
}

impl Event {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            direction: Direction::Input,
            source: EventSource::Ai,
            payload: None,
            sent_type: None,
            read_type: None,
            description: String::new(),
            is_heard: false,
            is_broadcast: false,
            is_raised: false,
            is_from_class: false,
            is_hidden: false,
            plain_send: None,
            place: None,
        }
    }

    fn guessed_direction(&self) -> Direction {
        if self.is_broadcast {
            Direction::Output
        } else if self.is_raised {
            Direction::Private
        } else {
            Direction::Input
        }
    }
}

/// The events by name, as the files and the declarations for hidden sends show them.
pub(super) fn found(definition: &Definition, chart: Option<&Chart>, class: Option<&Class>) -> BTreeMap<String, Event> {
    let mut events = BTreeMap::new();
    if let Some(chart) = chart {
        add_mentions(&mut events, chart, class);
    }
    if let Some(class) = class {
        add_class_sends(&mut events, class);
    }
    let declarable = hidden_sends(chart, class).chain(chart.into_iter().flat_map(|chart| &chart.open_sends));
    let of_hidden_sends = declarable.filter_map(|send| definition.hidden_sends.get(&send.key));
    let of_methods = definition.method_sends().map(|(_, events)| events);
    for name in of_hidden_sends.chain(of_methods).flatten() {
        let event = entry(&mut events, name, None);
        event.is_broadcast = true;
        event.is_hidden = true;
    }
    for event in events.values_mut() {
        event.direction = event.guessed_direction();
    }
    events
}

fn entry<'a>(events: &'a mut BTreeMap<String, Event>, name: &str, place: Option<&Place>) -> &'a mut Event {
    let event = events.entry(name.to_owned()).or_insert_with(|| Event::new(name));
    if event.place.is_none() {
        event.place = place.cloned();
    }
    event
}

fn add_mentions(events: &mut BTreeMap<String, Event>, chart: &Chart, class: Option<&Class>) {
    for mention in &chart.mentions {
        if matches!(mention.role, Role::Compared | Role::Inner) || mention.name == WILDCARD {
            continue;
        }
        let event = entry(events, &mention.name, Some(&mention.place));
        event.sent_type = chart.sent_payloads.get(&mention.name).cloned();
        event.read_type = chart.read_payloads.get(&mention.name).cloned();
        event.is_heard |= mention.role == Role::Heard;
        event.is_raised |= mention.role == Role::Raised;
        event.is_broadcast |= matches!(mention.role, Role::Broadcast | Role::Sent);
        if mention.role == Role::Sent && event.plain_send.is_none() {
            event.plain_send = Some(mention.place.clone());
        }
        if event.payload.is_none()
            && let Some(class) = class
            && let Some(member) = &mention.payload_member
        {
            event.payload = class.member_type(member).map(str::to_owned);
        }
    }
}

fn add_class_sends(events: &mut BTreeMap<String, Event>, class: &Class) {
    for send in &class.sends {
        let event = entry(events, &send.name, Some(&send.place));
        event.is_broadcast = true;
        event.is_from_class = true;
        if send.form == SendForm::Told {
            event.source = EventSource::Game;
        }
        if event.payload.is_none() {
            event.payload.clone_from(&send.payload_type);
        }
    }
}

pub(super) fn hidden_sends<'a>(
    chart: Option<&'a Chart>,
    class: Option<&'a Class>,
) -> impl Iterator<Item = &'a HiddenSend> {
    let mut sends = Vec::new();
    if let Some(chart) = chart {
        sends.extend(&chart.hidden_sends);
    }
    if let Some(class) = class {
        sends.extend(&class.hidden_sends);
    }
    sends.into_iter()
}

/// Lays the designer's choices over the events. Those for an event that has left the files wait for its return.
pub(super) fn with_choices(mut events: BTreeMap<String, Event>, definition: &Definition) -> Vec<Event> {
    for (name, choices) in &definition.events {
        if choices.declared {
            events.entry(name.clone()).or_insert_with(|| Event::new(name));
        }
        let Some(event) = events.get_mut(name) else { continue };
        event.direction = choices.direction.unwrap_or(event.direction);
        event.source = choices.source.unwrap_or(event.source);
        if choices.payload.is_some() {
            event.payload.clone_from(&choices.payload);
        }
        if event.payload.as_deref() == Some("") {
            event.payload = None;
        }
        if !choices.description.is_empty() {
            event.description.clone_from(&choices.description);
        }
    }
    events.into_values().collect()
}
