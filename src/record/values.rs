//! The values on a page.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bytes::Cursor;
use super::protocol::{FIRST_SMALL_NUMBER, Mark, OBJECT_PLACES};
use crate::expr::{MAX_NESTING, Value};
use crate::text::{Result, refuse};

/// Ten times what a chart can make.
const MAX_ITEMS: usize = 20_000;
const MAX_LABEL_CHARACTERS: usize = 60;
/// Past so many, an object is known by its number alone.
const MAX_NAMED_OBJECTS: usize = 256;

/// The game's objects that have been met. Each keeps its first name, since the name is what tells it from others.
#[derive(Default)]
pub struct Objects {
    places: BTreeMap<u8, Value>,
    labels: BTreeMap<u64, Arc<str>>,
    /// In the value that is being read.
    item_count: usize,
}

impl Objects {
    pub fn value(&mut self, cursor: &mut Cursor) -> Result<Value> {
        self.item_count = 0;
        self.value_at(cursor, 0)
    }

    fn value_at(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Value> {
        let first = cursor.byte()?;
        if let Some(small) = first.checked_sub(FIRST_SMALL_NUMBER) {
            return Ok(Value::Number(small.into()));
        }
        let Ok(mark) = Mark::try_from(u64::from(first)) else { refuse!("It has a value of an unknown kind.") };
        Ok(match mark {
            Mark::Null => Value::Null,
            Mark::False | Mark::True => Value::Boolean(mark == Mark::True),
            Mark::Single => single(cursor)?,
            Mark::Double => Value::Number(f64::from_le_bytes(cursor.array()?)),
            Mark::Text => Value::text(&cursor.text()?),
            Mark::List => Value::List(self.items(cursor, depth)?.into()),
            Mark::Record => {
                let mut fields = Vec::new();
                for field in self.items(cursor, depth)?.chunks(2) {
                    let [Value::Text(name), value] = field else { refuse!("It has a record whose field has no name.") };
                    fields.push((name.clone(), value.clone()));
                }
                Value::Record(fields.into_iter().collect())
            }
            Mark::FlatPoint | Mark::Point => {
                let axes = if mark == Mark::Point { &["x", "y", "z"][..] } else { &["x", "y"] };
                Value::Record(axes.iter().map(|&axis| Ok((axis, single(cursor)?))).collect::<Result<_>>()?)
            }
            Mark::NewObject => self.new_object(cursor)?,
            Mark::KnownObject => match self.places.get(&cursor.byte()?) {
                Some(object) => object.clone(),
                None => refuse!("It has an object that it has not named."),
            },
        })
    }

    fn items(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Vec<Value>> {
        if depth > MAX_NESTING {
            refuse!("It has a value that is nested more than {MAX_NESTING} deep, which is the limit.");
        }
        let mut items = Vec::new();
        for _ in 0..cursor.count()? {
            self.item_count += 1;
            if self.item_count > MAX_ITEMS {
                refuse!("It has a value of more than 20,000 items, which is the limit.");
            }
            items.push(self.value_at(cursor, depth + 1)?);
        }
        Ok(items)
    }

    fn new_object(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let place = cursor.byte()?;
        let identity = cursor.count()?;
        let name = cursor.text()?;
        if usize::from(place) >= OBJECT_PLACES {
            refuse!("It has more than {OBJECT_PLACES} places for objects, which is the limit.");
        }
        let object = Value::called(self.label(identity, &name));
        self.places.insert(place, object.clone());
        Ok(object)
    }

    fn label(&mut self, identity: u64, name: &str) -> Arc<str> {
        if let Some(label) = self.labels.get(&identity) {
            return label.clone();
        }
        let numbered = format!("#{identity:x}");
        if self.labels.len() == MAX_NAMED_OBJECTS {
            return numbered.into();
        }
        let mut label = String::from_iter(name.chars().take(MAX_LABEL_CHARACTERS));
        if label.is_empty() || self.labels.values().any(|other| **other == label) {
            label = format!("{label} {numbered}").trim().to_owned();
        }
        self.labels.entry(identity).or_insert(label.into()).clone()
    }
}

fn single(cursor: &mut Cursor) -> Result<Value> {
    Ok(Value::Number(f32::from_le_bytes(cursor.array()?).into()))
}
