//! Which data can decide anything, and the classes of values that the verifier tells apart.

mod dataflow;
mod demand;
mod precision;
mod shape;
mod signals;

pub use dataflow::{Dataflow, declared_type};
pub use precision::{Keeper, Precision};
pub use shape::{Shape, example_of};
pub use signals::Signals;
