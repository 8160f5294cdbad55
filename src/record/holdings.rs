//! All that an NPC held at the last head or check of its record.

use super::bytes::{Cursor, named};
use super::legend::{Legend, VariableMeaning};
use super::pages::Cast;
use super::values::Objects;
use crate::engine::{MAX_TIMERS, Time};
use crate::expr::Value;
use crate::simulate::{Cue, Literal, Pending, Snapshot};
use crate::text::{Result, refuse};

/// By the legend's numbers.
#[derive(Default)]
pub struct Holdings {
    pub parameters: Vec<Value>,
    slots: Vec<usize>,
    variables: Vec<Value>,
    timers: Vec<Pending>,
    /// About how much memory the lists, records and texts among these take. A byte on a page can be a whole value here.
    pub weight: usize,
}

fn weight_of(value: &Value) -> usize {
    let of_item = |item| size_of::<Value>() + weight_of(item);
    match value {
        Value::Text(text) => text.len(),
        Value::List(items) => items.iter().map(of_item).sum(),
        Value::Record(record) => record.fields().iter().map(|(name, item)| name.len() + of_item(item)).sum(),
        _ => 0,
    }
}

fn weight_of_timer(timer: &Pending) -> usize {
    let of_label = timer.label.as_ref().map_or(0, |(_, details)| weight_of(&details.0));
    size_of::<Pending>() + timer.event.len() + weight_of(&timer.id.0) + weight_of(&timer.payload.0) + of_label
}

fn replace(place: &mut Value, value: Value, weight: &mut usize) {
    *weight = *weight + weight_of(&value) - weight_of(place);
    *place = value;
}

/// The next item of a list of changes, or `None` at its end.
fn next_place(cursor: &mut Cursor) -> Result<Option<usize>> {
    Ok(cursor.index()?.checked_sub(1))
}

impl Holdings {
    pub fn blank(legend: &Legend) -> Self {
        Self {
            parameters: vec![Value::Null; legend.parameters.len()],
            slots: vec![0; legend.slots.len()],
            variables: vec![Value::Null; legend.variables.len()],
            timers: Vec::new(),
            weight: 0,
        }
    }

    /// Returns a cue for each that has changed, unless its instance is off.
    pub fn read_parameters(&mut self, cursor: &mut Cursor, cast: &Cast, objects: &mut Objects) -> Result<Vec<Cue>> {
        let mut cues = Vec::new();
        while let Some(place) = next_place(cursor)? {
            let (instance, name) = named(&cast.legend.parameters, place, "a parameter")?;
            replace(&mut self.parameters[place], objects.value(cursor)?, &mut self.weight);
            if let Some(owner) = cast.instance_if_on(*instance) {
                cues.push(Cue::Parameter(owner.to_owned(), name.clone(), self.parameters[place].clone()));
            }
        }
        Ok(cues)
    }

    /// The slots and the variables that have changed, and all the timers.
    pub fn read_changes(&mut self, cursor: &mut Cursor, legend: &Legend, objects: &mut Objects) -> Result<()> {
        while let Some(place) = next_place(cursor)? {
            let slot = named(&legend.slots, place, "a chart")?;
            let number = cursor.index()?;
            if let Some(state) = number.checked_sub(1) {
                named(&slot.states, state, "a state")?;
            }
            self.slots[place] = number;
        }
        while let Some(place) = next_place(cursor)? {
            named(&legend.variables, place, "a variable")?;
            replace(&mut self.variables[place], objects.value(cursor)?, &mut self.weight);
        }
        let timer_count = cursor.index()?;
        if timer_count > MAX_TIMERS {
            refuse!("It has more than {MAX_TIMERS} timers, which is the limit.");
        }
        let timers = (0..timer_count).map(|_| timer(cursor, legend, objects)).collect::<Result<Vec<_>>>()?;
        self.weight += timers.iter().map(weight_of_timer).sum::<usize>();
        self.weight -= std::mem::replace(&mut self.timers, timers).iter().map(weight_of_timer).sum::<usize>();
        Ok(())
    }

    /// The deepest active state of each chart and region, with its instance.
    pub fn states<'a>(&'a self, legend: &'a Legend) -> impl Iterator<Item = (&'a str, &'a str)> {
        let in_use =
            legend.slots.iter().zip(&self.slots).filter(|(slot, number)| slot.history.is_none() && **number > 0);
        in_use.map(|(slot, number)| (legend.instances[slot.instance].0.as_str(), slot.states[number - 1].as_str()))
    }

    pub fn snapshot(&self, cast: &Cast) -> Snapshot {
        let legend = &*cast.legend;
        let mut snapshot = Snapshot { timers: self.timers.clone(), ..Snapshot::default() };
        snapshot.states = self.states(legend).map(|(instance, id)| (instance.to_owned(), id.to_owned())).collect();
        for (slot, &number) in legend.slots.iter().zip(&self.slots) {
            if let (Some(history), 1..) = (&slot.history, number) {
                let (instance, _) = &legend.instances[slot.instance];
                snapshot.remembered.push((instance.clone(), history.clone(), slot.states[number - 1].clone()));
            }
        }
        for (meaning, value) in legend.variables.iter().zip(&self.variables) {
            let value = Literal(value.clone());
            match meaning {
                VariableMeaning::Held(instance, holder, name) => {
                    if let Some(owner) = cast.instance_if_on(*instance) {
                        snapshot.held.push((owner.to_owned(), *holder, name.clone(), value));
                    }
                }
                VariableMeaning::Clock => snapshot.clock = value,
                VariableMeaning::Dice => snapshot.dice = value,
                VariableMeaning::Passing => {}
            }
        }
        snapshot
    }
}

/// Its name is null, or a text that no chart spells out, or a list of that, an address and the rest of its `_event`.
fn timer(cursor: &mut Cursor, legend: &Legend, objects: &mut Objects) -> Result<Pending> {
    let (instance, _) = named(&legend.instances, cursor.index()?, "an instance")?;
    let spelled = named(&legend.events, cursor.index()?, "an event")?;
    let left = Time(cursor.count()?);
    let mut name = objects.value(cursor)?;
    let mut label = None;
    if let Value::List(parts) = name.clone()
        && let [own_name, address, details] = &*parts
    {
        let number = if let Value::Number(number) = address { *number as usize } else { 0 };
        label = Some((number, Literal(details.clone())));
        name = own_name.clone();
    }
    let event = if let Value::Text(text) = name { text.to_string() } else { spelled.clone() };
    let id = Literal(objects.value(cursor)?);
    let payload = Literal(objects.value(cursor)?);
    Ok(Pending { instance: instance.clone(), event, left, id, payload, label })
}
