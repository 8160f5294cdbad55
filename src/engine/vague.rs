//! Values that stand for many. The verifier keeps them in variables and payloads, where it lacks the real ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::expr::{Value, record_text};

/// A vague value is an object with a member of this name, which no chart can spell.
const MARK: &str = "\0";

#[derive(Clone, Debug, PartialEq)]
pub enum Vague {
    Any,
    Number(Interval),
    /// Something that is not null, nor one of these values. If `false` is among them, it counts as true.
    Thing {
        is_not: Vec<Value>,
        members: BTreeMap<String, Value>,
    },
}

/// With both its ends. An open end is the next float inward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub least: f64,
    pub most: f64,
    pub is_whole: bool,
}

impl Interval {
    pub const ALL: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY, is_whole: false };

    /// Absent for what is not known to be a number.
    pub fn of(value: &Value) -> Option<Self> {
        match (value, Vague::of(value)) {
            (&Value::Number(number), _) if number.is_finite() => {
                Some(Self { least: number, most: number, is_whole: number.fract() == 0.0 })
            }
            (_, Some(Vague::Number(interval))) => Some(interval),
            _ => None,
        }
    }

    /// Absent where they share no number.
    pub fn within(self, other: Self) -> Option<Self> {
        let mut shared = Self {
            least: self.least.max(other.least),
            most: self.most.min(other.most),
            is_whole: self.is_whole || other.is_whole,
        };
        if shared.is_whole {
            // Adding zero takes the sign from a negative zero.
            shared.least = shared.least.ceil() + 0.0;
            shared.most = shared.most.floor() + 0.0;
        }
        if shared.least <= shared.most { Some(shared) } else { None }
    }

    pub fn value(self) -> Value {
        if self.least == self.most { Value::Number(self.least) } else { Vague::Number(self).value() }
    }
}

impl Vague {
    pub fn of(value: &Value) -> Option<Self> {
        let Value::Object(members) = value else { return None };
        let Value::List(parts) = members.get(MARK)? else { return Some(Self::Any) };
        if let [Value::Number(least), Value::Number(most), Value::Boolean(is_whole)] = parts[..] {
            return Some(Self::Number(Interval { least, most, is_whole }));
        }
        let mut members = BTreeMap::clone(members);
        members.remove(MARK);
        Some(Self::Thing { is_not: parts.to_vec(), members })
    }

    pub fn value(self) -> Value {
        let mut all = BTreeMap::new();
        let mark = match self {
            Self::Any => Value::Null,
            Self::Number(Interval { least, most, is_whole }) => {
                Value::List([Value::Number(least), Value::Number(most), Value::Boolean(is_whole)].into())
            }
            Self::Thing { is_not, members } => {
                all = members;
                Value::List(is_not.into())
            }
        };
        all.insert(MARK.to_owned(), mark);
        Value::Object(Arc::new(all))
    }

    /// Of any value.
    pub fn words(value: &Value) -> String {
        let listed = |fields: &mut dyn Iterator<Item = (&str, &Value)>| {
            record_text(fields.map(|(name, it)| (name, Self::words(it))))
        };
        match (Self::of(value), value) {
            (Some(Self::Any), _) => "anything".to_owned(),
            (Some(Self::Number(Interval { least, most, .. })), _) => format!("between {least:.3} and {most:.3}"),
            (Some(Self::Thing { members, .. }), _) if members.is_empty() => "something else".to_owned(),
            (Some(Self::Thing { members, .. }), _) => listed(&mut members.iter().map(|(name, it)| (name.as_str(), it))),
            (None, Value::Record(record)) => listed(&mut record.fields().iter().map(|(name, it)| (&**name, it))),
            (None, _) => value.quoted(),
        }
    }

    /// Whether the value is vague, or holds one that is.
    pub fn is_in(value: &Value) -> bool {
        match value {
            Value::Object(members) => members.contains_key(MARK),
            Value::List(items) => items.iter().any(Self::is_in),
            Value::Record(record) => record.fields().iter().any(|(_, field)| Self::is_in(field)),
            _ => false,
        }
    }

    /// Whether the real value is one of those that the other stands for.
    pub fn covers(standing: &Value, real: &Value) -> bool {
        let member = |name: &str| match real {
            Value::Object(members) => members.get(name).cloned().unwrap_or_default(),
            Value::Record(record) => record.get(name).cloned().unwrap_or_default(),
            _ => Value::Null,
        };
        match (Self::of(standing), standing) {
            (Some(Self::Any), _) => true,
            (Some(Self::Number(interval)), _) => {
                matches!(real, Value::Number(number) if (interval.least..=interval.most).contains(number))
            }
            (Some(Self::Thing { is_not, members }), _) => {
                *real != Value::Null
                    && !is_not.contains(real)
                    && members.iter().all(|(name, value)| Self::covers(value, &member(name)))
            }
            (None, Value::Record(record)) => {
                record.fields().iter().all(|(name, value)| Self::covers(value, &member(name)))
            }
            (None, _) => Self::is_in(standing) || standing == real,
        }
    }
}
