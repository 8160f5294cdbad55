//! The data that a model keeps, and how it keeps the values few.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::dataflow::Dataflow;
use super::shape::{Shape, combinations};
use crate::engine::{Datum, Interval, Vague};
use crate::expr::{Type, Value};

const FIRST_VALUES: usize = 32;
const MOST_VALUES: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub struct Precision {
    pub tracked: BTreeMap<Datum, Shape>,
    /// How many values of a datum are kept as they are. Any more stand for their whole class.
    pub values: usize,
}

impl Default for Precision {
    fn default() -> Self {
        Self { tracked: BTreeMap::new(), values: FIRST_VALUES }
    }
}

impl Precision {
    /// With this data too, and all that it is worked out from.
    pub fn with(&self, flow: &Dataflow, data: impl IntoIterator<Item = Datum>) -> Self {
        let all = flow.with_sources(data.into_iter().chain(self.tracked.keys().copied()));
        Self { tracked: all.into_iter().map(|datum| (datum, flow.shapes[&datum].clone())).collect(), ..*self }
    }

    /// Absent at the limit.
    pub fn with_more_values(&self) -> Option<Self> {
        if self.values < MOST_VALUES { Some(Self { values: 8 * self.values, ..self.clone() }) } else { None }
    }
}

/// Serves the making of one automaton.
pub struct Keeper<'a> {
    pub precision: &'a Precision,
    kept: HashMap<Datum, HashSet<Value>>,
    /// The data that had more values than are kept.
    pub overflowing: Vec<Datum>,
}

impl<'a> Keeper<'a> {
    pub fn new(precision: &'a Precision) -> Self {
        Self { precision, kept: HashMap::default(), overflowing: Vec::new() }
    }

    /// Values that together cover the estimate. There is at least one.
    pub fn options(&mut self, datum: Datum, estimate: &Value, is_the_games: bool) -> Vec<Value> {
        let options = self.split(datum, &self.precision.tracked[&datum], estimate, is_the_games);
        if options.is_empty() { vec![Vague::Any.value()] } else { options }
    }

    fn keeps(&mut self, datum: Datum, value: &Value) -> bool {
        let kept = self.kept.entry(datum).or_default();
        if matches!(value, Value::Null | Value::Boolean(_)) || kept.contains(value) {
            return true;
        }
        if kept.len() < self.precision.values {
            kept.insert(value.clone());
            return true;
        }
        if !self.overflowing.contains(&datum) {
            self.overflowing.push(datum);
        }
        false
    }

    fn split(&mut self, datum: Datum, shape: &Shape, estimate: &Value, is_the_games: bool) -> Vec<Value> {
        if !Vague::is_in(estimate) && (shape.literals.contains(estimate) || self.keeps(datum, estimate)) {
            return vec![estimate.clone()];
        }
        if let Some(interval) = Interval::of(estimate) {
            return shape.number_classes(interval);
        }
        let options = match (Vague::of(estimate), estimate) {
            (Some(Vague::Any), _) if is_the_games || shape.declared.is_some() => shape.classes(),
            (Some(Vague::Thing { .. }), _) => vec![estimate.clone()],
            (None, Value::Record(record)) => {
                let mut fields = Vec::new();
                for (name, value) in record.fields() {
                    let options = match shape.fields.get(&**name) {
                        Some(field) => self.split(datum, field, value, is_the_games),
                        None if shape.is_opaque && !Vague::is_in(value) && self.keeps(datum, value) => {
                            vec![value.clone()]
                        }
                        None => vec![Vague::Any.value()],
                    };
                    fields.push((name.to_string(), options));
                }
                return combinations(fields.into_iter()).into_iter().map(record_of).collect();
            }
            _ => return vec![Vague::Any.value()],
        };
        if matches!(datum, Datum::Variable(_)) { as_stored(options, shape) } else { options }
    }
}

fn record_of(fields: BTreeMap<String, Value>) -> Value {
    Value::Record(fields.into_iter().collect())
}

/// The members of one of the game's objects may change while a variable holds it. Those of a record do not.
fn as_stored(options: Vec<Value>, shape: &Shape) -> Vec<Value> {
    let mut stored = Vec::new();
    for option in options {
        let value = match Vague::of(&option) {
            Some(Vague::Thing { is_not, .. }) if !matches!(shape.declared, Some(Type::Record(_))) => {
                Vague::Thing { is_not, members: BTreeMap::new() }.value()
            }
            _ => option,
        };
        if !stored.contains(&value) {
            stored.push(value);
        }
    }
    stored
}
