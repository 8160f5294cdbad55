//! The shortest path through a view, found by the way back from one state that the steps reach.

use super::automaton::Local;
use super::budget::Decided;
use super::explorer::{Explorer, State, States, Wave, in_set};
use super::flow::{Edge, Node, NodeId, Watch};
use super::model::{OccasionId, Turn};
use super::sets::{Epoch, Set};
use super::view::Label;

/// A step of a view.
#[derive(Clone)]
pub struct Sketch<'a> {
    pub from: State,
    pub occasion: OccasionId,
    pub turns: Vec<SketchedTurn<'a>>,
}

#[derive(Clone)]
pub struct SketchedTurn<'a> {
    pub turn: Turn,
    pub label: &'a Label,
    /// The instance's next state, if the view holds it.
    pub to: Option<Local>,
}

pub struct Path<'a> {
    pub steps: Vec<Sketch<'a>>,
    pub end: State,
}

/// One step of the breadth-first search.
struct Ring<'o> {
    from: States,
    openers: &'o [usize],
    /// The states that it was the first to reach.
    fresh: States,
}

/// How a state came to a node of a wave.
struct Arrival<'a> {
    /// Where it came from, as an index into what the wave passed.
    source: usize,
    edge: Edge<'a>,
    locals_before: Vec<Local>,
}

fn states_of<'r>(rings: &'r mut [Ring]) -> impl Iterator<Item = &'r mut States> {
    rings.iter_mut().flat_map(|ring| [&mut ring.from, &mut ring.fresh])
}

impl<'a> Explorer<'a> {
    /// A path with the fewest game events that begins with a step of `first`, to the aim or to one of `targets`.
    pub fn shortest(&mut self, first: Wave, openers: &[usize], targets: &States) -> Decided<Option<Path<'a>>> {
        let (costly, free): (Vec<usize>, Vec<usize>) =
            openers.iter().partition(|&&opener| self.flow.view.openers[opener].is_game_event);
        let mut rings = Vec::new();
        let mut seen = States::new();
        // What has been reached since the last game event.
        let mut layer = States::new();
        let mut epoch = self.sets.epoch();
        let mut from = States::new();
        let mut used = &free;
        let mut latest = None;
        loop {
            let wave: &Wave = latest.as_ref().unwrap_or(&first);
            let mut fresh = self.news(&wave.reached, &seen);
            let hits = self.map_sets(&fresh, |sets, watch, set| sets.intersection(set, in_set(targets, watch)));
            self.unite(&mut seen, &fresh);
            self.unite(&mut layer, &fresh);
            self.check()?;
            if let Some(end) = self.goal_in(wave, &hits) {
                let last = self.step_back(wave, &end);
                let steps = self.steps_up_to(last, rings, &first, &mut epoch)?;
                return Ok(Some(Path { steps, end }));
            }
            rings.push(Ring { from, openers: used, fresh: fresh.clone() });
            let live = states_of(&mut rings).chain([&mut seen, &mut layer, &mut fresh]);
            self.sets.collect(&mut epoch, live.flat_map(States::values_mut));
            if !fresh.is_empty() {
                from = fresh;
                used = &free;
            } else if !layer.is_empty() {
                from = std::mem::take(&mut layer);
                used = &costly;
            } else {
                return Ok(None);
            }
            latest = Some(self.step(&from, used)?);
        }
    }

    /// A state in which the wave found the aim, or else one of the targets that it hit.
    fn goal_in(&self, wave: &Wave, hits: &States) -> Option<State> {
        if wave.has_found
            && let Some(&(_, set)) = wave.passed.last()
        {
            return Some(State { watch: Watch::default(), locals: self.sets.first(set) });
        }
        let (&watch, &set) = hits.first_key_value()?;
        Some(State { watch, locals: self.sets.first(set) })
    }

    /// Goes back through the rings, and takes the step of each again, since only the first wave is kept.
    fn steps_up_to(
        &mut self,
        last: Sketch<'a>,
        mut rings: Vec<Ring>,
        first: &Wave,
        epoch: &mut Epoch,
    ) -> Decided<Vec<Sketch<'a>>> {
        let mut steps = vec![last];
        while !rings.is_empty() {
            let state = &steps[steps.len() - 1].from;
            let index = rings
                .iter()
                .rposition(|ring| self.sets.contains(in_set(&ring.fresh, state.watch), &state.locals))
                .expect("a step begins in what an earlier one reached");
            let step = if index == 0 {
                self.step_back(first, state)
            } else {
                let again = self.step(&rings[index].from, rings[index].openers)?;
                self.step_back(&again, state)
            };
            steps.push(step);
            rings.truncate(index);
            self.sets.collect(epoch, states_of(&mut rings).flat_map(States::values_mut));
        }
        steps.reverse();
        Ok(steps)
    }

    fn step_back(&self, wave: &Wave, end: &State) -> Sketch<'a> {
        let is_end = |&(node, set): &(NodeId, Set)| match self.flow.nodes[node] {
            Node::Found => true,
            Node::Settled(watch, done) => {
                watch == end.watch && done.includes(wave.must_do) && self.sets.contains(set, &end.locals)
            }
            _ => false,
        };
        let mut at = wave.passed.iter().rposition(is_end).expect("the wave reached the state");
        let mut locals = end.locals.clone();
        let mut turns = Vec::new();
        loop {
            let (node, _) = wave.passed[at];
            if let Node::Begin { watch, opener, .. } = self.flow.nodes[node] {
                turns.reverse();
                let occasion = self.flow.view.openers[opener].occasion;
                return Sketch { from: State { watch, locals }, occasion, turns };
            }
            let arrival =
                self.arrival(&wave.passed[..at], node, &locals).expect("what flowed into a node came along an edge");
            if let Some((turn, branch)) = arrival.edge.branch {
                let to = arrival.edge.change.map(|change| locals[change.level]);
                turns.push(SketchedTurn { turn, label: &branch.label, to });
            }
            at = arrival.source;
            locals = arrival.locals_before;
        }
    }

    /// From the latest of the `earlier` nodes that can have sent the state to this one.
    fn arrival(&self, earlier: &[(NodeId, Set)], node: NodeId, locals: &[Local]) -> Option<Arrival<'a>> {
        for (source, &(source_node, set)) in earlier.iter().enumerate().rev() {
            for &edge in self.flow.known_edges(source_node) {
                if edge.to == node
                    && let Some(locals_before) = self.sets.origin(set, edge.change, locals)
                {
                    return Some(Arrival { source, edge, locals_before });
                }
            }
        }
        None
    }
}
