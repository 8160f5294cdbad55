//! Follows running games, and recordings of them. A game sends only what went into each NPC. Sheaf runs the same charts
//! on that, and the game's checks show whether the two still agree.

mod connection;
mod design;
mod followed;
mod hub;
mod intake;
mod keeping_up;
mod picture;
mod requests;
mod service;
mod shadow;
mod stretch;
#[cfg(test)]
mod tests;
mod traps;
mod versions;

pub use connection::{Address, DEFAULT_PORT};
pub use design::Edition;
pub use followed::{NpcKey, Standing};
pub use hub::{Hub, Notice};
pub use picture::{Heat, Picked, Picture, Row};
pub use requests::{Request, Tweak};
pub use service::LiveService;
pub use shadow::Mark;
pub use stretch::Stretch;
pub use traps::Breakpoints;
