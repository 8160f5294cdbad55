//! From a machine to the tree.

mod actions;
mod attention;
mod calls;
mod chance;
mod compounds;
mod dispatch;
mod expressions;
mod fits;
mod resuming;
mod selection;
mod sub_charts;
mod transitions;
mod writer;

pub use writer::Writer;
