//! A scenario as it is stored. Its spellings are a promise.

use std::collections::BTreeMap;
use std::sync::Arc;

use ron::value::RawValue;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::asked::Asked;
use super::snapshot::Snapshot;
use super::timer_name::TimerName;
use crate::engine::{Assumption, Time};
use crate::expr::Value;
use crate::text::Format;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub format: Format,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The behaviour mask that it runs under.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask: Option<String>,
    pub steps: Vec<Cue>,
}

/// Where a cue has two names, the first is an instance's. An expectation is about the last `Start`, `Send` or `Wait`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cue {
    /// From now on the game gives this answer to a call, a field or an opaque expression.
    Set(String, String, #[serde(deserialize_with = "value")] Value),
    /// From now on the call sends these events.
    SetSends(String, String, Vec<String>),
    /// From now on no expression fails for want of the game's data, and `Assume` counts.
    Assuming,
    /// The same, but only for what the game answers and what chance decides, and an `Assume` lasts through a `Wait`.
    Answering,
    /// The cues were recorded in a game, which may send events that no chart knows.
    Recorded,
    /// From now on the event has this payload where a call is assumed to send it.
    Carries(String, #[serde(deserialize_with = "value")] Value),
    /// The outcome of a condition in the next step, whatever its value. Of several for one condition, the last stays.
    Assume(String, Assumption, bool),
    /// From now on the parameter has this value, and not the project's.
    Parameter(String, String, #[serde(deserialize_with = "value")] Value),
    /// The NPC's random numbers begin afresh, from this seed.
    Seed(u32),
    /// The game has destroyed this object, so each variable that holds it is null from now on.
    Gone(#[serde(deserialize_with = "value")] Value),
    /// So much time passed in the game, and no guard came true in it. No guard is tried.
    Idle(#[serde(serialize_with = "write_time", deserialize_with = "time")] Time),
    /// The game's next answer in the next event or wait, which must be to just this call, field or `.member`.
    Gave(String, Asked, Given),
    /// Needed only after answers that the start should see. Without it, the NPC starts before the first cue.
    Start,
    /// The NPC is put into this state, with no action run. It may take the place of `Start`.
    Resume(Box<Snapshot>),
    Send(String),
    SendWith(String, #[serde(deserialize_with = "value")] Value),
    Wait(#[serde(serialize_with = "write_time", deserialize_with = "time")] Time),

    /// A pending timer fires before its time.
    Fire(String, TimerName),
    /// Eventless transitions are tried again, though no timer comes due.
    Tick,
    /// A variable gets this value from outside. It is published if the variable is, and otherwise there is a tick.
    Assign(String, String, #[serde(deserialize_with = "value")] Value),
    In(String, String),
    NotIn(String, String),
    Sent(String),
    NotSent(String),
    /// These and no others, in this order.
    Broadcast(Vec<String>),
    /// These and no others were delivered, with these payloads: the game's own event and timers too.
    Delivered(Vec<(String, Literal)>),
    /// After one step or another, each of these was newly the deepest active state of its region, and no other was.
    CameTo(Vec<(String, String)>),
    /// These timers and no others are pending: each with its instance, its event and the time that it has left.
    Timers(Vec<(String, String, Left)>),
    /// The NPC is in these states, and has these values and these timers.
    Matches(Box<Snapshot>),
    /// The NPC ran away.
    Stopped,
    Called(String, String),
    NotCalled(String, String),
    Equals(String, String, #[serde(deserialize_with = "value")] Value),
    /// For `Meets`: the cues from here on may repeat for ever, if they leave the NPC as they found it.
    Repeats,
    /// The whole run does not violate this formula, with fairness on these events. Both are written as in a spec.
    Meets(String, Vec<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Literal(#[serde(deserialize_with = "value")] pub Value);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Left(#[serde(serialize_with = "write_time", deserialize_with = "time")] pub Time);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Given {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Literal>,
    pub value: Literal,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sends: Vec<(String, Literal)>,
}

impl Cue {
    pub fn send(event: &str, payload: Value) -> Self {
        if payload == Value::Null { Self::Send(event.to_owned()) } else { Self::SendWith(event.to_owned(), payload) }
    }

    pub fn is_answer(&self) -> bool {
        matches!(
            self,
            Self::Set(..)
                | Self::SetSends(..)
                | Self::Assuming
                | Self::Answering
                | Self::Recorded
                | Self::Carries(..)
                | Self::Repeats
                | Self::Assume(..)
                | Self::Parameter(..)
                | Self::Seed(_)
                | Self::Gone(_)
                | Self::Idle(_)
                | Self::Gave(..)
        )
    }

    /// Whether it makes the NPC take steps.
    pub fn is_stimulus(&self) -> bool {
        matches!(
            self,
            Self::Start
                | Self::Resume(_)
                | Self::Send(_)
                | Self::SendWith(..)
                | Self::Wait(_)
                | Self::Fire(..)
                | Self::Tick
                | Self::Assign(..)
        )
    }

    pub fn is_expectation(&self) -> bool {
        !self.is_answer() && !self.is_stimulus()
    }
}

fn value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    literal(&Box::<RawValue>::deserialize(deserializer)?).map_err(D::Error::custom)
}

/// Left to itself, RON takes any bare word for a text, `null` and `True` too.
fn literal(raw: &RawValue) -> Result<Value, String> {
    let text = raw.trim().get_ron();
    if let Ok(raw_members) = raw.into_rust::<BTreeMap<String, &RawValue>>() {
        let mut members = BTreeMap::new();
        for (name, raw_member) in raw_members {
            members.insert(name, literal(raw_member)?);
        }
        return Ok(Value::Object(Arc::new(members)));
    }
    if let Ok(items) = raw.into_rust::<Vec<&RawValue>>() {
        return items.into_iter().map(literal).collect::<Result<_, _>>().map(Value::List);
    }
    if let Ok((Fields(raw_fields),)) = raw.into_rust::<(Fields,)>() {
        let fields = raw_fields.into_iter().map(|(name, field)| Ok((name, literal(&field)?)));
        return fields.collect::<Result<_, String>>().map(Value::Record);
    }
    if text == "null" || text == "()" {
        return Ok(Value::Null);
    }
    if let Ok(truth) = raw.into_rust::<bool>() {
        return Ok(Value::Boolean(truth));
    }
    if let Ok(number) = raw.into_rust::<f64>() {
        return Ok(Value::Number(number));
    }
    if let Ok(quoted) = raw.into_rust::<String>() {
        return Ok(Value::text(&quoted));
    }
    Err(format!("`{text}` is not a value. Write true, false, null, a number, or a text in quotes"))
}

/// A map, in the order in which it is written.
struct Fields(Vec<(String, Box<RawValue>)>);

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a record's fields")
    }

    fn visit_map<Map: MapAccess<'de>>(mut self, mut map: Map) -> Result<Self, Map::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

pub(super) fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
    Time::typed(&String::deserialize(deserializer)?)
        .map_err(|error| D::Error::custom(error.message.trim_end_matches('.')))
}

pub(super) fn write_time<S: Serializer>(time: &Time, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(time)
}
