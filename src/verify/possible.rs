//! What may happen, judged without regard to order: an event that is ever sent may come in any state.
//! It is quick, and whatever it rules out is ruled out.

use std::collections::BTreeSet;

use super::automaton::{Local, Move, UNSTARTED};
use super::effect::Fact;
use super::model::{Gate, Model, OccasionId, Turn};
use crate::engine::{EventId, Npc};
use crate::project::InstanceId;
use crate::text::IdVec;

pub struct Possible<'a> {
    pub model: &'a Model,
    pub occasions: Vec<bool>,
    states: IdVec<InstanceId, Vec<bool>>,
    /// The effects that have no fact which is known never to happen.
    allowed: IdVec<InstanceId, Vec<bool>>,
    pub facts: BTreeSet<Fact>,
    /// By table.
    sent: IdVec<InstanceId, Vec<BTreeSet<EventId>>>,
}

impl<'a> Possible<'a> {
    pub fn new(model: &'a Model, impossible: &BTreeSet<Fact>) -> Self {
        let mut possible = Self {
            model,
            occasions: vec![false; model.occasions.len()],
            states: IdVec::new(),
            allowed: IdVec::new(),
            facts: BTreeSet::new(),
            sent: IdVec::new(),
        };
        for automaton in &model.automata {
            possible.states.push((0..automaton.states.len()).map(|state| state == UNSTARTED as usize).collect());
            possible
                .allowed
                .push(automaton.effects.iter().map(|effect| effect.facts.is_disjoint(impossible)).collect());
        }
        Growth::new(&mut possible).run();
        for (instance, automaton) in model.automata.iter_with_ids() {
            let turns = (0..automaton.tables.len()).map(|table| Turn { instance, table });
            let by_table = turns.map(|turn| possible.gather_sent(turn)).collect();
            possible.sent.push(by_table);
        }
        possible
    }

    fn gather_sent(&self, turn: Turn) -> BTreeSet<EventId> {
        let mut events = BTreeSet::new();
        for (_, made) in self.acting_moves(turn) {
            for send in &self.model.automata[turn.instance].effect(made).sends {
                events.insert(send.occasion);
            }
        }
        events
    }

    fn allows(&self, instance: InstanceId, from: Local, made: Move) -> bool {
        self.states[instance][from as usize] && self.allowed[instance][made.effect as usize]
    }

    pub fn moves(&self, turn: Turn) -> impl Iterator<Item = (Local, Move)> {
        self.model.table(turn).moves().filter(move |&(from, made)| self.allows(turn.instance, from, made))
    }

    /// Leaves out most of those that do nothing.
    pub fn acting_moves(&self, turn: Turn) -> impl Iterator<Item = (Local, Move)> {
        self.model.table(turn).acting_moves().filter(move |&(from, made)| self.allows(turn.instance, from, made))
    }

    pub fn states_of(&self, instance: InstanceId) -> impl Iterator<Item = &Npc> {
        let all = self.model.automata[instance].states.iter().zip(&self.states[instance]);
        all.filter(|(_, is_possible)| **is_possible).map(|(npc, _)| npc)
    }

    pub fn occasion_ids(&self) -> impl Iterator<Item = OccasionId> {
        (0..self.occasions.len()).filter(|&id| self.occasions[id])
    }

    pub fn sent_in(&self, turn: Turn) -> &BTreeSet<EventId> {
        &self.sent[turn.instance][turn.table]
    }
}

/// Follows each occasion and each state once, as it is found.
struct Growth<'a, 'model> {
    possible: &'a mut Possible<'model>,
    new_occasions: Vec<OccasionId>,
    new_states: Vec<(InstanceId, Local)>,
    /// By table: whether some occasion that has been followed gives the instance that turn.
    has_turn: IdVec<InstanceId, Vec<bool>>,
    used_effects: IdVec<InstanceId, Vec<bool>>,
    /// The gates of each instance that have not been seen open, with what they let in.
    closed_gates: IdVec<InstanceId, Vec<(&'model Gate, OccasionId)>>,
}

impl<'a, 'model> Growth<'a, 'model> {
    fn new(possible: &'a mut Possible<'model>) -> Self {
        let model = possible.model;
        let automata = &model.automata;
        let mut growth = Self {
            possible,
            new_occasions: Vec::new(),
            new_states: automata.ids().map(|instance| (instance, UNSTARTED)).collect(),
            has_turn: automata.iter().map(|automaton| vec![false; automaton.tables.len()]).collect(),
            used_effects: automata.iter().map(|automaton| vec![false; automaton.effects.len()]).collect(),
            closed_gates: automata.iter().map(|_| Vec::new()).collect(),
        };
        growth.find_occasion(model.start);
        for stimulus in &model.stimuli {
            if stimulus.gates.is_empty() {
                growth.find_occasion(stimulus.occasion);
            }
            for gate in &stimulus.gates {
                growth.closed_gates[gate.instance].push((gate, stimulus.occasion));
            }
        }
        growth
    }

    fn run(mut self) {
        loop {
            if let Some(occasion) = self.new_occasions.pop() {
                self.follow_occasion(occasion);
            } else if let Some((instance, state)) = self.new_states.pop() {
                self.follow_state(instance, state);
            } else {
                return;
            }
        }
    }

    fn find_occasion(&mut self, occasion: OccasionId) {
        if mark(&mut self.possible.occasions[occasion]) {
            self.new_occasions.push(occasion);
        }
    }

    fn follow_occasion(&mut self, occasion: OccasionId) {
        let model = self.possible.model;
        for &turn in &model.occasions[occasion].turns {
            if mark(&mut self.has_turn[turn.instance][turn.table]) {
                for (from, made) in model.table(turn).acting_moves() {
                    self.make(turn.instance, from, made);
                }
            }
        }
    }

    fn follow_state(&mut self, instance: InstanceId, state: Local) {
        let automaton = &self.possible.model.automata[instance];
        for &table in automaton.tables_from.get(state as usize).into_iter().flatten() {
            if self.has_turn[instance][table] {
                for &made in automaton.tables[table].row(state) {
                    self.make(instance, state, made);
                }
            }
        }
        let opened = self.closed_gates[instance].extract_if(.., |(gate, _)| gate.is_open[state as usize]);
        for (_, occasion) in Vec::from_iter(opened) {
            self.find_occasion(occasion);
        }
    }

    fn make(&mut self, instance: InstanceId, from: Local, made: Move) {
        if !self.possible.allows(instance, from, made) {
            return;
        }
        if mark(&mut self.possible.states[instance][made.to as usize]) {
            self.new_states.push((instance, made.to));
        }
        if mark(&mut self.used_effects[instance][made.effect as usize]) {
            let effect = self.possible.model.automata[instance].effect(made);
            for send in &effect.sends {
                self.find_occasion(send.occasion);
            }
            self.possible.facts.extend(&effect.facts);
        }
    }
}

/// Sets the flag, and returns whether that is news.
fn mark(flag: &mut bool) -> bool {
    !std::mem::replace(flag, true)
}
