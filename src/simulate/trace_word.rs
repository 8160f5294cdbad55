//! The words with which the lines of a game's trace begin. Compiled NPCs are given theirs from here.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TraceWord {
    Npc,
    Parameter,
    Seed,
    Gone,
    Start,
    Send,
    Sent,
    Wait,
    Argument,
    Answer,
    Member,
    Delivered,
    In,
    Settled,
    Stopped,
    Restore,
}

impl TraceWord {
    pub fn named(word: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(word)).ok()
    }
}
