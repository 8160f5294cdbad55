//! A project as data for templates, with its charts compiled to the language that they are for.
//!
//! `lower` turns the machine into a `tree`, `optimise` shortens that, and one of the `targets` prints it. The runtime
//! is read into the same tree. `context` gathers all this for the templates.

mod adapters;
mod code_type;
mod compilation;
mod context;
mod contract;
mod crowd;
mod interfaces;
mod lower;
pub mod names;
mod optimise;
mod overloads;
mod parts;
mod runtime;
mod settings;
mod slots;
mod targets;
mod tree;

pub use adapters::Exported;
pub use compilation::Compilation;
pub use context::{context, refusals};
pub use crowd::Crowd;
pub use targets::{TARGETS, Target};
