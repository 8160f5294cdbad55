//! What a game's black box writes: frames, and in them each NPC's pages. `docs/protocol.md` has the format.

mod bytes;
mod frames;
mod holdings;
mod legend;
mod orders;
mod pages;
pub mod protocol;
mod reader;
mod scribe;
mod values;

pub use frames::{Frame, Splitter, is_recording};
pub use legend::{Legend, SlotMeaning, VariableMeaning, chart_digest};
pub use orders::Command;
pub use pages::{Cast, NpcRecord, Page};
pub use reader::{Passage, PassageKind, Reader};
pub use scribe::Scribe;
