//! What templates are given. `docs/profiles.md` lists it.

mod actions;
mod behaviour;
mod code;
mod describer;
mod instances;
mod legend;
mod masks;
mod states;

pub use describer::{context, refusals};
