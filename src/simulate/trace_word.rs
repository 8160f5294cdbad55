//! The words with which the lines of a game's trace begin. Compiled NPCs are given theirs from here.

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// Traces with no version are of the first, which has neither snapshots nor variables nor timers.
pub const TRACE_VERSION: usize = 2;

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
    Version,
    Snapshot,
    Remembers,
    Clock,
    Dice,
    Holds,
    Timers,
    Timer,
    Label,
}

impl TraceWord {
    pub fn named(word: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(word)).ok()
    }
}
