//! What the survey and the ledger may ask of the answers from before an edit.

use super::budget::Budget;
use super::effect::Fact;
use super::trace::Route;

#[derive(Clone)]
pub enum Recalled {
    Never,
    /// The engine has repeated the run on the project as it is now.
    Happens(Route),
}

pub trait Recall {
    /// Whether it was ruled out with no need of data or time.
    fn rules_out(&mut self, fact: Fact) -> bool;

    /// Whether the model without data had a run with it.
    fn had_run_with(&mut self, fact: Fact) -> bool;

    fn answer(&mut self, fact: Fact, budget: &Budget) -> Option<Recalled>;
}

/// For a first verification.
pub struct NoMemory;

impl Recall for NoMemory {
    fn rules_out(&mut self, _: Fact) -> bool {
        false
    }

    fn had_run_with(&mut self, _: Fact) -> bool {
        false
    }

    fn answer(&mut self, _: Fact, _: &Budget) -> Option<Recalled> {
        None
    }
}
