//! What an expression can come to.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::parser::parse;
use super::record::Record;
use crate::text::{names, refuse};

const NAME_MEMBER: &str = "object";

/// Two values are `==` if they are the same to the bit, as a stored state needs. A chart's `==` is its dialect's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(untagged, expecting = "A value is true, false, a number, a text in quotes, {\"member\": value} or () for null")]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    Text(Arc<str>),
    /// One of the game's own, of which a chart can only read members.
    Object(Arc<BTreeMap<String, Value>>),
    /// Neither a list nor a record ever changes: an assignment to a part makes a new one.
    List(Arc<[Value]>),
    #[serde(skip_deserializing)]
    Record(Record),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// One of the game's objects, of which a trace tells nothing but what it is called.
    pub fn called(name: Arc<str>) -> Self {
        Self::Object(Arc::new([(NAME_MEMBER.to_owned(), Self::Text(name))].into()))
    }

    fn name_in_game(&self) -> Option<&str> {
        let Self::Object(members) = self else { return None };
        match members.get(NAME_MEMBER) {
            Some(Self::Text(name)) if members.len() == 1 => Some(name),
            _ => None,
        }
    }

    pub fn is_compound(&self) -> bool {
        matches!(self, Self::List(_) | Self::Record(_))
    }

    /// With each record as one of the game's objects, which is how a scenario usually spells one.
    pub fn as_the_games(&self) -> Self {
        match self {
            Self::List(items) => Self::List(items.iter().map(Self::as_the_games).collect()),
            Self::Record(record) => {
                let members = record.fields().iter().map(|(name, value)| (name.to_string(), value.as_the_games()));
                Self::Object(Arc::new(members.collect()))
            }
            _ => self.clone(),
        }
    }

    /// Reads JSON, or a list or a record as a chart writes it. Other words are a text, and nothing is null.
    pub fn typed(text: &str) -> crate::text::Result<Self> {
        let text = text.trim();
        let is_word = ["true", "false", "null"].iter().any(|word| word.eq_ignore_ascii_case(text));
        let json = if is_word { text.to_lowercase() } else { text.to_owned() };
        if let Ok(value) = serde_json::from_str(&json) {
            return Ok(value);
        }
        if text.starts_with(['{', '[', '"']) {
            if let Some(value) = parse(text, Dialect::EcmaScript).and_then(|syntax| syntax.constant()) {
                return Ok(value);
            }
            refuse!(
                "`{text}` is not a value. \
                 Write a number, true, false, null, a text, a list, or an object such as {{\"x\": 1}}."
            );
        }
        if text.contains(',') && finite_number(&text.replace(',', ".")).is_some() {
            refuse!(
                "Write the number `{text}` with a point for its decimals and no commas, or put it in quotes as a text."
            );
        }
        let unquoted = text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        Ok(match finite_number(text) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Null,
            None => Self::text(unquoted.unwrap_or(text)),
        })
    }

    /// As a designer would type it, and JSON reads it. An object that has only a name is `<Player>`.
    pub fn quoted(&self) -> String {
        match self {
            Self::Text(text) => serde_json::Value::from(&**text).to_string(),
            _ => self.to_string(),
        }
    }
}

fn finite_number(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    if number.is_finite() { Some(number) } else { None }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan()),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Record(a), Self::Record(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null => {}
            Self::Boolean(value) => value.hash(state),
            Self::Number(number) => {
                // Every NaN equals every other, so all must hash alike.
                let bits = if number.is_nan() { None } else { Some(number.to_bits()) };
                bits.hash(state);
            }
            Self::Text(text) => text.hash(state),
            Self::Object(members) => members.hash(state),
            Self::List(items) => items.hash(state),
            Self::Record(record) => record.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => formatter.write_str("null"),
            Self::Boolean(value) => value.fmt(formatter),
            Self::Number(number) if number.is_infinite() => {
                formatter.write_str(if *number > 0.0 { "Infinity" } else { "-Infinity" })
            }
            // Adding zero takes the sign from a negative zero.
            Self::Number(number) => (number + 0.0).fmt(formatter),
            Self::Text(text) => formatter.write_str(text),
            Self::Object(_) if let Some(name) = self.name_in_game() => write!(formatter, "<{name}>"),
            Self::Object(members) => {
                let mut written = Vec::new();
                for (name, value) in members.iter() {
                    written.push(format!("{}: {}", Self::text(name).quoted(), value.quoted()));
                }
                write!(formatter, "{{{}}}", written.join(", "))
            }
            Self::List(items) => write!(formatter, "[{}]", Vec::from_iter(items.iter().map(Self::quoted)).join(", ")),
            Self::Record(record) => {
                let fields = record.fields().iter().map(|(name, value)| (&**name, value.quoted()));
                formatter.write_str(&record_text(fields))
            }
        }
    }
}

/// `{x: 1, "hit points": 3}`, from names and what stands for their values.
pub fn record_text<'a>(fields: impl Iterator<Item = (&'a str, String)>) -> String {
    let mut written = Vec::new();
    for (name, value) in fields {
        let name = if names::is_identifier(name) { name.to_owned() } else { Value::text(name).quoted() };
        written.push(format!("{name}: {value}"));
    }
    format!("{{{}}}", written.join(", "))
}
