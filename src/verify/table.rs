//! What one input does to an instance, in each of its states.

use std::sync::Arc;

use crate::engine::EventId;

/// A state of an automaton: the instance's active states, its histories, its pending timers and its tracked data.
pub type Local = u32;
pub const UNSTARTED: Local = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Start,
    /// By its occasion, which may have a payload.
    Event(usize),
    /// As [`crate::engine::Opening::Retry`]. The event is none, unless the chart reads its name.
    Retry(EventId),
    /// By its index among the automaton's timers.
    Timer(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub to: Local,
    pub effect: u32,
}

/// In a large chart most events do nothing in most states, so only the other rows are stored.
pub struct Table {
    pub input: Input,
    /// The states in which the instance attends to the input, in order.
    sources: Vec<Local>,
    /// One for each source.
    rows: Vec<Box<[Move]>>,
    /// For each state that has been explored, the move that does nothing. Empty for a start or a timer.
    stays: Arc<[Move]>,
    /// One for each state, where that takes little room. A search looks up millions of rows.
    every_row: Vec<Box<[Move]>>,
}

impl Move {
    pub fn staying_in(state: Local) -> Self {
        Self { to: state, effect: 0 }
    }
}

impl Table {
    pub fn new(input: Input) -> Self {
        Self { input, sources: Vec::new(), rows: Vec::new(), stays: Arc::default(), every_row: Vec::new() }
    }

    /// States come in order.
    pub fn add_row(&mut self, state: Local, row: Box<[Move]>) {
        self.sources.push(state);
        self.rows.push(row);
    }

    pub fn finish(&mut self, state_count: usize, stays: &Arc<[Move]>) {
        if matches!(self.input, Input::Event(_) | Input::Retry(_)) {
            self.stays = stays.clone();
        }
        if state_count <= 16 * self.rows.len() + 64 {
            self.every_row = (0..state_count as Local).map(|state| self.search_row(state).into()).collect();
        }
    }

    /// It is empty where the input cannot come.
    #[inline]
    pub fn row(&self, state: Local) -> &[Move] {
        match self.every_row.get(state as usize) {
            Some(row) => row,
            None => self.search_row(state),
        }
    }

    fn search_row(&self, state: Local) -> &[Move] {
        match (self.sources.binary_search(&state), self.stays.get(state as usize)) {
            (Ok(index), _) => &self.rows[index],
            (Err(_), Some(stay)) if state != UNSTARTED => std::slice::from_ref(stay),
            (Err(_), _) => &[],
        }
    }

    pub fn sources(&self) -> &[Local] {
        &self.sources
    }

    pub fn moves(&self) -> impl Iterator<Item = (Local, Move)> {
        let end = self.sources.last().map_or(0, |last| last + 1).max(self.stays.len() as Local);
        (0..end).flat_map(|from| self.row(from).iter().map(move |&made| (from, made)))
    }

    /// All the moves that do anything, and perhaps some that do not.
    pub fn acting_moves(&self) -> impl Iterator<Item = (Local, Move)> {
        self.sources.iter().zip(&self.rows).flat_map(|(&from, row)| row.iter().map(move |&made| (from, made)))
    }
}
