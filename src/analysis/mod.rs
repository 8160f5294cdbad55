//! All that is worked out about a project, for both front ends.
//! The command line calls these functions and waits. The window runs them in jobs, through a [`Service`].

mod checked;
pub mod crash;
mod crowd;
mod export_preview;
mod insights;
mod job;
mod latest;
mod play;
mod proofs;
mod scenarios;
mod service;
#[cfg(test)]
mod tests;

pub use checked::{Checked, Scope};
pub use crowd::{Bred, BreedingInput};
pub use export_preview::{ExportOrder, ExportPreview};
pub use insights::Saved;
pub use job::{Job, Progress, Wake};
pub use latest::Latest;
pub use play::{ActorStatus, Order, Picture, Playing, Retold, Stage, Watched};
pub use proofs::{Entry, Notice, Proofs, Tally};
pub use scenarios::{Ending, Tested, Trouble, test_scenario};
pub use service::{Analysed, Service};
