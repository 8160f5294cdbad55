//! How many deliveries a step of a view can have at most.

use std::collections::BTreeSet;

use super::model::OccasionId;
use super::view::{Branch, KeptTurn, View};
use crate::engine::EventId;
use crate::project::InstanceId;

impl View<'_> {
    /// The most deliveries that each occasion leads to, itself included.
    /// Where events may cause one another in a cycle, it fails with the instances on such cycles.
    pub fn most_deliveries(&self) -> Result<Vec<u64>, BTreeSet<InstanceId>> {
        let mut most = vec![0; self.turns.len()];
        let mut open = BTreeSet::from_iter(0..self.turns.len());
        while !open.is_empty() {
            let ready = Vec::from_iter(open.iter().copied().filter(|&occasion| !self.causes_any(occasion, &open)));
            if ready.is_empty() {
                return Err(self.instances_on_cycles(open));
            }
            for occasion in ready {
                most[occasion] = self.most_after(self.turns_on(occasion), &most).saturating_add(1);
                open.remove(&occasion);
            }
        }
        Ok(most)
    }

    pub fn most_after(&self, turns: &[KeptTurn], most: &[u64]) -> u64 {
        let mut total: u64 = 0;
        for kept in turns {
            let by_branch = self.branches[kept.branches].iter().map(|branch| most_after_branch(branch, most));
            total = total.saturating_add(by_branch.max().unwrap_or(0));
        }
        total
    }

    /// Each of the `open` occasions leads to a cycle. What none of them sends is not on one.
    fn instances_on_cycles(&self, mut open: BTreeSet<OccasionId>) -> BTreeSet<InstanceId> {
        loop {
            let mut caused = BTreeSet::new();
            let mut senders = BTreeSet::new();
            for kept in open.iter().flat_map(|&occasion| self.turns_on(occasion)) {
                for event in self.sent_by(kept).filter(|event| open.contains(event)) {
                    caused.insert(event);
                    senders.insert(kept.turn.instance);
                }
            }
            if caused == open {
                return senders;
            }
            open = caused;
        }
    }

    fn causes_any(&self, occasion: OccasionId, others: &BTreeSet<OccasionId>) -> bool {
        self.turns_on(occasion).iter().flat_map(|kept| self.sent_by(kept)).any(|event| others.contains(&event))
    }

    fn sent_by(&self, kept: &KeptTurn) -> impl Iterator<Item = EventId> {
        self.branches[kept.branches].iter().flat_map(|branch| &branch.label.sends).map(|send| send.occasion)
    }
}

fn most_after_branch(branch: &Branch, most: &[u64]) -> u64 {
    branch.label.sends.iter().map(|send| most[send.occasion]).fold(0, u64::saturating_add)
}
