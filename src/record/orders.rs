//! What Sheaf tells a game, as frames.

use serde_json::json;

use super::bytes::put_frame;
use super::protocol::Order;
use crate::expr::Value;

/// A number by itself is an NPC's id.
pub enum Command<'a> {
    Refusal(&'a str),
    Pause,
    Resume,
    TellIdle,
    Send {
        id: u64,
        event: &'a str,
        payload: &'a Value,
    },
    /// `published` is the event that tells of the variable's new values.
    Assign {
        id: u64,
        instance: &'a str,
        variable: &'a str,
        value: &'a Value,
        published: Option<&'a str>,
    },
    Snapshot(u64),
    Restart(u64),
    /// `name` is `Instance.parameter`.
    Parameter {
        id: u64,
        name: &'a str,
        text: &'a str,
    },
    /// For the NPCs that start from now on with the old value.
    NewDefault {
        project: &'a str,
        mask: &'a str,
        name: &'a str,
        old: &'a Value,
        new: &'a Value,
    },
    Reload {
        project: &'a str,
        files: &'a [String],
    },
}

/// Numbers of any width, packed with the lowest bit first, as in a compiled NPC's saves.
#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    count: usize,
}

impl Command<'_> {
    pub fn put(&self, frames: &mut Vec<u8>) {
        let mut bits = Bits::default();
        let (order, id, body) = match *self {
            Self::Refusal(reason) => (Order::Refusal, 0, reason.into()),
            Self::Pause => (Order::Pause, 0, Vec::new()),
            Self::Resume => (Order::Resume, 0, Vec::new()),
            Self::TellIdle => (Order::TellIdle, 0, Vec::new()),
            Self::Snapshot(id) => (Order::Snapshot, id, Vec::new()),
            Self::Restart(id) => (Order::Restart, id, Vec::new()),
            Self::Send { id, event, payload } => {
                bits.put_name(event);
                bits.put_value(payload);
                (Order::Send, id, bits.bytes)
            }
            Self::Assign { id, instance, variable, value, published } => {
                bits.put_name(variable);
                bits.put_value(value);
                bits.put_name(instance);
                bits.put_name(published.unwrap_or_default());
                (Order::Assign, id, bits.bytes)
            }
            Self::Parameter { id, name, text } => (Order::Parameter, id, format!("{name}\n{text}").into()),
            Self::NewDefault { project, mask, name, old, new } => {
                let edit = json!({
                    "project": project, "mask": mask, "name": name, "old": old.to_string(), "new": new.to_string()
                });
                (Order::NewDefault, 0, edit.to_string().into())
            }
            Self::Reload { project, files } => {
                (Order::Reload, 0, json!({"project": project, "files": files}).to_string().into())
            }
        };
        put_frame(frames, order as u8, id, &body);
    }
}

impl Bits {
    fn put(&mut self, number: u64, width: usize) {
        for bit in 0..width {
            if self.count.is_multiple_of(8) {
                self.bytes.push(0);
            }
            self.bytes[self.count / 8] |= ((number >> bit & 1) as u8) << (self.count % 8);
            self.count += 1;
        }
    }

    fn put_units(&mut self, text: &str) {
        for byte in text.bytes() {
            self.put(byte.into(), 8);
        }
    }

    fn put_name(&mut self, name: &str) {
        self.put_units(name);
        self.put(0, 8);
    }

    /// What is typed as one of the game's objects arrives as a record.
    fn put_value(&mut self, value: &Value) {
        const NULL: u64 = 0;
        const BOOLEAN: u64 = 1;
        const NUMBER: u64 = 2;
        const TEXT: u64 = 3;
        const LIST: u64 = 5;
        match value {
            Value::Null => self.put(NULL, 3),
            Value::Boolean(truth) => {
                self.put(BOOLEAN, 3);
                self.put((*truth).into(), 1);
            }
            Value::Number(number) => {
                self.put(NUMBER, 3);
                self.put(number.to_bits(), 64);
            }
            Value::Text(text) => {
                self.put(TEXT, 3);
                self.put(text.len() as u64, 32);
                self.put_units(text);
            }
            Value::List(items) => {
                self.put(LIST, 3);
                self.put(items.len() as u64, 16);
                for item in items.iter() {
                    self.put_value(item);
                }
            }
            Value::Object(members) => self.put_fields(members.iter().map(|(name, member)| (&**name, member)).collect()),
            Value::Record(record) => self.put_fields(record.fields().iter().map(|(name, it)| (&**name, it)).collect()),
        }
    }

    fn put_fields(&mut self, fields: Vec<(&str, &Value)>) {
        const RECORD: u64 = 6;
        self.put(RECORD, 3);
        self.put(2 * fields.len() as u64, 16);
        for (name, value) in fields {
            self.put_value(&Value::text(name));
            self.put_value(value);
        }
    }
}
