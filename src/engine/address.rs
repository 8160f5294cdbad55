//! Whom a letter between an instance's charts is for, and why.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Errand {
    /// The parent works out the parameters.
    Prepare,
    Begin,
    /// An event for the sub-chart.
    Down,
    /// An event from it.
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address {
    pub chart: usize,
    pub errand: Errand,
}

impl Errand {
    pub const ALL: [Self; 4] = [Self::Prepare, Self::Begin, Self::Down, Self::Up];

    pub fn of(self, chart: usize) -> Address {
        Address { chart, errand: self }
    }
}

impl Address {
    /// `None` for 0.
    pub fn numbered(number: usize) -> Option<Self> {
        let place = number.checked_sub(1)?;
        Some(Errand::ALL[place % Errand::ALL.len()].of(place / Errand::ALL.len() + 1))
    }

    /// From 1, with a sub-chart's four in a row.
    pub fn number(self) -> usize {
        (self.chart - 1) * Errand::ALL.len() + self.errand as usize + 1
    }
}
