//! Applies commands to the workspace, and undoes them. Every edit is on disk before it shows.

mod apply;
mod arrangements;
mod causes;
mod charts;
mod classes;
mod command;
mod command_parts;
mod documents;
mod fixes;
mod groups;
mod history;
mod instance_edits;
mod instances;
mod levels;
mod library;
mod masks;
mod members;
mod module_ref;
mod outcome;
mod plan;
mod project_files;
mod projects;
mod restore;
mod rewire;
mod rewiring;
#[cfg(feature = "gui")]
mod search;
mod spawns;
#[cfg(test)]
mod tests;
mod updates;

pub use apply::Editor;
pub use arrangements::positions_of;
pub use causes::by_cause;
pub use charts::edited_module;
pub use command::Command;
pub use command_parts::{Contested, Grouping, InstanceEdit, MaskEdit, Revision};
pub use fixes::{Fix, Fixer};
pub use groups::paired_events;
pub use module_ref::{ChartRef, ModuleRef};
pub use outcome::Outcome;
pub use rewire::Rewirer;
pub use rewiring::Rewiring;
#[cfg(feature = "gui")]
pub use search::{Filter, Order};
