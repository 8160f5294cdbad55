//! What the charts' calls ask of a game: their types, and the events that must answer them.

mod body;
mod flows;
mod waits;

pub use body::{Body, misfit_in};
pub use waits::note_waits;
