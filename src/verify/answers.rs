//! What the wiring picture needs of the automata.

use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::time::Duration;

use super::automaton::{Automaton, Input};
use super::budget::Budget;
use crate::engine::{EventId, Machine};
use crate::project::InstanceId;
use crate::text::IdVec;

/// What each instance may send in its turn on an event. An instance is worked out when it is first asked about.
pub struct Answers(IdVec<InstanceId, OnceLock<Automaton>>);

impl Answers {
    pub fn new(machine: &Machine) -> Self {
        Self(machine.instances.iter().map(|_| OnceLock::new()).collect())
    }

    pub fn to(&self, machine: &Machine, instance: InstanceId, event: EventId) -> BTreeSet<EventId> {
        // A chart that is too large to list in the blink of an eye shows what was found of it.
        const MEGABYTES: usize = 4;
        let automaton = self.0[instance].get_or_init(|| {
            let budget = Budget::new(Duration::MAX, MEGABYTES, &|_| true);
            Automaton::without_data(machine, instance, &budget)
        });
        let Some(table) = automaton.table_for(Input::Event(event)) else { return BTreeSet::new() };
        let sends = automaton.tables[table].acting_moves().flat_map(|(_, made)| &automaton.effect(made).sends);
        sends.map(|send| send.occasion).collect()
    }
}
