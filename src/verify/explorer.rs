//! Steps taken from whole sets of states at once.

use std::collections::BTreeMap;

use super::automaton::{Local, UNSTARTED};
use super::budget::{Budget, Decided, Undecided};
use super::flow::{Aim, Done, Flow, Node, NodeId, Rank, Watch};
use super::sets::{EMPTY, Set, Sets};
use super::view::{IDLE, START, View};

/// Settled states. No set in it is empty.
pub type States = BTreeMap<Watch, Set>;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub watch: Watch,
    /// By level.
    pub locals: Vec<Local>,
}

/// One way in which a wave begins.
pub struct Entry<'s> {
    pub states: &'s States,
    pub opener: usize,
    /// What counts as done from the outset.
    pub done: Done,
}

/// What has come to each node and has yet to flow on.
type Pending = BTreeMap<(Rank, NodeId), Set>;

/// One step from a set of states.
#[derive(Default)]
pub struct Wave {
    /// What flowed through each node, in an order in which every edge leads forward.
    pub passed: Vec<(NodeId, Set)>,
    pub must_do: Done,
    pub reached: States,
    pub has_found: bool,
}

pub fn in_set(states: &States, watch: Watch) -> Set {
    states.get(&watch).copied().unwrap_or(EMPTY)
}

pub struct Explorer<'a> {
    pub flow: Flow<'a>,
    pub sets: Sets<'a>,
}

impl<'a> Explorer<'a> {
    pub fn new(view: &'a View, aim: Aim<'a>, budget: &'a Budget, bytes: usize) -> Self {
        Self { flow: Flow::new(view, aim), sets: Sets::new(budget, bytes) }
    }

    /// All but the start.
    pub fn openers(&self) -> Vec<usize> {
        Vec::from_iter(IDLE..self.flow.view.openers.len())
    }

    pub fn start(&mut self) -> Decided<Wave> {
        let unstarted = self.sets.single(&vec![UNSTARTED; self.flow.view.levels.len()]);
        let from = States::from([(self.flow.first_watch(), unstarted)]);
        self.step(&from, &[START])
    }

    pub fn step(&mut self, from: &States, openers: &[usize]) -> Decided<Wave> {
        self.wave(plain_entries(from, openers), Done::default())
    }

    /// Only the steps that have done `must_do` count as reaching their ends.
    pub fn wave<'s>(&mut self, entries: impl Iterator<Item = Entry<'s>>, must_do: Done) -> Decided<Wave> {
        let mut pending = Pending::new();
        for Entry { states, opener, done } in entries {
            for (&watch, &set) in states {
                let node = self.flow.id(Node::Begin { watch, opener, done });
                self.add_pending(&mut pending, node, set);
            }
        }
        let mut wave = Wave { must_do, ..Wave::default() };
        while !wave.has_found {
            let Some(((_, node), set)) = pending.pop_last() else { break };
            wave.passed.push((node, set));
            self.sets.steps += 4;
            match self.flow.nodes[node] {
                Node::Found => wave.has_found = true,
                Node::Settled(watch, done) if done.includes(must_do) => self.add(&mut wave.reached, watch, set),
                _ => {}
            }
            self.flow_on(&mut pending, node, set);
            if wave.passed.len().is_multiple_of(1024) {
                self.check()?;
            }
        }
        self.check()?;
        Ok(wave)
    }

    /// Sends the set along each edge of the node.
    fn flow_on(&mut self, pending: &mut Pending, node: NodeId, set: Set) {
        for index in 0..self.flow.edges(node).len() {
            let edge = self.flow.known_edges(node)[index];
            let moved = match edge.change {
                Some(change) => self.sets.apply(set, change),
                None => set,
            };
            if moved != EMPTY {
                self.add_pending(pending, edge.to, moved);
            }
        }
    }

    fn add_pending(&mut self, pending: &mut Pending, node: NodeId, set: Set) {
        let waiting = pending.entry((self.flow.ranks[node], node)).or_insert(EMPTY);
        *waiting = self.sets.union(*waiting, set);
    }

    pub fn check(&mut self) -> Decided<()> {
        self.sets.check(self.flow.bytes + self.flow.timings.bytes)?;
        if self.flow.too_vague().is_some() {
            return Err(Undecided("The view is too vague.".to_owned()));
        }
        Ok(())
    }

    fn add(&mut self, states: &mut States, watch: Watch, set: Set) {
        let held = states.entry(watch).or_insert(EMPTY);
        *held = self.sets.union(*held, set);
    }

    pub fn unite(&mut self, states: &mut States, more: &States) {
        for (&watch, &set) in more {
            self.add(states, watch, set);
        }
    }

    pub fn map_sets(&mut self, states: &States, mut change: impl FnMut(&mut Sets<'a>, Watch, Set) -> Set) -> States {
        let mut mapped = States::new();
        for (&watch, &set) in states {
            let changed = change(&mut self.sets, watch, set);
            if changed != EMPTY {
                mapped.insert(watch, changed);
            }
        }
        mapped
    }

    pub fn without(&mut self, states: &States, others: &States) -> States {
        self.map_sets(states, |sets, watch, set| sets.difference(set, in_set(others, watch)))
    }

    /// Leaves out the states that the others hold with a zone that is at least as wide. They lead nowhere else.
    pub fn uncovered(&mut self, states: &States, others: &States) -> States {
        let mut left = States::new();
        for (&watch, &set) in states {
            let [first, last] = watch.timing.kin().map(|timing| Watch { timing, ..watch });
            let mut set = set;
            for (other, &covered) in others.range(first..=last) {
                self.sets.steps += 1;
                if set != EMPTY && self.flow.timings.includes(other.timing, watch.timing) {
                    set = self.sets.difference(set, covered);
                }
            }
            if set != EMPTY {
                left.insert(watch, set);
            }
        }
        left
    }

    /// A loop must come back to just the zone that it left, so no wider one will do there.
    pub fn news(&mut self, states: &States, seen: &States) -> States {
        let must_be_exact = self.flow.seeks_loop() || self.flow.view.timekeeper.is_idle();
        if must_be_exact { self.without(states, seen) } else { self.uncovered(states, seen) }
    }

    pub fn only(&mut self, state: &State) -> States {
        States::from([(state.watch, self.sets.single(&state.locals))])
    }

    /// All that the openers lead to from these states, or `None` as soon as the aim is found.
    /// `bound` is known to hold all of that.
    pub fn closure(
        &mut self,
        mut reached: States,
        openers: &[usize],
        bound: Option<&States>,
    ) -> Decided<Option<States>> {
        // As in saturation, the openers that touch only the lower levels are used up again after each gain. The
        // diagrams then stay near the size of the last one, which is small. Breadth first, they swell a hundredfold.
        let mut order = openers.to_vec();
        order.sort_by_key(|&opener| std::cmp::Reverse(self.flow.view.openers[opener].height));
        // For each opener in that order, the states from which it has been taken.
        let mut expanded = vec![States::new(); order.len()];
        let mut epoch = self.sets.epoch();
        while bound != Some(&reached) {
            let Some(next) = expanded.iter().position(|states| *states != reached) else { break };
            while expanded[next] != reached {
                let from = self.without(&reached, &expanded[next]);
                let wave = self.step(&from, &[order[next]])?;
                if wave.has_found {
                    return Ok(None);
                }
                expanded[next].clone_from(&reached);
                let is_timed = !self.flow.view.timekeeper.is_idle();
                let gained = if is_timed { self.news(&wave.reached, &reached) } else { wave.reached };
                self.unite(&mut reached, &gained);
            }
            let live = expanded.iter_mut().chain([&mut reached]);
            self.sets.collect(&mut epoch, live.flat_map(States::values_mut));
        }
        self.check()?;
        Ok(Some(reached))
    }
}

/// One for each opener, with nothing done yet.
pub fn plain_entries<'s>(states: &'s States, openers: &'s [usize]) -> impl Iterator<Item = Entry<'s>> {
    openers.iter().map(move |&opener| Entry { states, opener, done: Done::default() })
}
