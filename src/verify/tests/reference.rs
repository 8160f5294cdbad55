//! Plain exhaustive search on the engine itself: whole steps of whole NPCs, with no automata, views or diagrams.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use crate::engine::{Engine, EventId, Host, Machine, Message, Note, Npc, StateId, Stimulus, Uncertainty};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::verify::effect::Fact;
use crate::verify::formula::Atom;
use crate::verify::monitor::{Bits, Monitor, bits_where, members};
use crate::verify::turn::MANY_TIMERS;

const MAX_ASSUMPTIONS: usize = 9;
const MAX_STATES: usize = 1500;

#[derive(Clone)]
struct Position {
    npc: Npc,
    entered: BTreeSet<StateId>,
    event: Option<EventId>,
    is_settled: bool,
}

impl Position {
    fn makes_true(&self, atom: &Atom) -> bool {
        match *atom {
            Atom::Compare(_) | Atom::Awaits(..) => unreachable!("these formulas have none"),
            Atom::Active(state) => self.npc.is_in(state),
            Atom::Happened(fact) => self.entered.iter().any(|&state| fact == Fact::Entered(state)),
            Atom::Event(event) => self.event == Some(event),
            Atom::Settled => self.is_settled,
        }
    }
}

/// A game event, or an instance's timer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    event: EventId,
    /// Absent for a game event.
    timer_of: Option<InstanceId>,
}

struct Step {
    origin: Option<Origin>,
    cancelled: BTreeSet<Origin>,
    positions: Vec<Position>,
    to: usize,
}

#[derive(Default)]
pub struct Reference {
    /// By the state that they start from. The first state is the one before the start.
    steps: Vec<Vec<Step>>,
    pub facts: BTreeSet<Fact>,
    pub has_runaway: bool,
    /// It gave up somewhere, so it shows only what does happen.
    pub is_partial: bool,
}

#[derive(Clone, Copy)]
pub enum Violation {
    /// By a finite run, which needs this many at least.
    Prefix {
        game_events: usize,
    },
    Loop,
}

/// The settled states that have been met.
struct States {
    npcs: Vec<Npc>,
    /// By the state without its data.
    ids: HashMap<Npc, usize>,
}

impl States {
    fn id(&mut self, machine: &Machine, npc: Npc) -> usize {
        let mut key = npc.clone();
        key.forget_data(machine, |_| false);
        let id = *self.ids.entry(key).or_insert(self.npcs.len());
        if id == self.npcs.len() {
            self.npcs.push(npc);
        }
        id
    }
}

/// A state, with what the monitor owes in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Point {
    state: usize,
    owed: Bits,
}

struct Edge<'a> {
    from: Point,
    step: &'a Step,
    /// The untils that it does not put off at some position.
    kept: Bits,
    to: Point,
}

/// What some step of a loop must do.
#[derive(Clone, Copy)]
enum Duty {
    Keep(Bits),
    BeFair(Origin),
}

#[derive(Default)]
struct Game {
    script: Vec<bool>,
    asked: usize,
    instance: InstanceId,
    facts: BTreeSet<Fact>,
    cancelled: BTreeSet<Origin>,
    entered: BTreeSet<StateId>,
    positions: Vec<Position>,
}

impl Host for Game {
    fn answer(&mut self, _: usize, _: &[Value], _: &mut Vec<Message>) -> Option<Value> {
        None
    }

    fn is_assuming(&self) -> bool {
        true
    }

    fn assume(&mut self, _: InstanceId, _: Uncertainty) -> Option<bool> {
        self.asked += 1;
        self.script.resize(self.script.len().max(self.asked.min(MAX_ASSUMPTIONS)), false);
        Some(self.script.get(self.asked - 1) == Some(&true))
    }

    fn observe(&mut self, note: Note) {
        match note {
            Note::Shown { instance } => self.instance = instance,
            Note::TimerCancelled(timer) => {
                self.cancelled.insert(Origin { event: timer.message.event, timer_of: Some(self.instance) });
            }
            Note::Took { transition } => {
                self.facts.insert(Fact::Took(transition));
            }
            Note::Sent { message, .. } => {
                self.facts.insert(Fact::Sent(self.instance, message.event));
            }
            Note::Entered { state } => {
                self.facts.insert(Fact::Entered(state));
                self.entered.insert(state);
            }
            Note::Reached { delivered, npc, ai_queue, game_queue } => self.positions.push(Position {
                npc: npc.clone(),
                entered: std::mem::take(&mut self.entered),
                event: delivered.map(|queued| queued.message.event),
                is_settled: ai_queue.is_empty() && game_queue.is_empty(),
            }),
            _ => {}
        }
    }
}

fn stimuli(machine: &Machine, npc: &Npc) -> Vec<(Stimulus, Option<Origin>)> {
    let sources = machine.sources.iter().filter(|source| npc.may_come(machine, source));
    let mut stimuli = Vec::new();
    for event in BTreeSet::from_iter(sources.map(|source| source.event)) {
        let origin = Origin { event, timer_of: None };
        stimuli.push((Stimulus::Event(Message::new(event, Value::Null)), Some(origin)));
    }
    for (index, timer) in npc.timers().iter().enumerate() {
        let origin = Origin { event: timer.message.event, timer_of: Some(timer.instance) };
        stimuli.push((Stimulus::Timer(index), Some(origin)));
    }
    stimuli.push((Stimulus::Tick, None));
    stimuli
}

impl Reference {
    pub fn new(machine: &Machine) -> Self {
        let mut reference = Self::default();
        let mut states = States { npcs: vec![Npc::new(machine)], ids: HashMap::new() };
        while reference.steps.len() < states.npcs.len() {
            let id = reference.steps.len();
            let from = states.npcs[id].clone();
            let mut steps = Vec::new();
            if id == 0 {
                steps.extend(reference.steps_on(machine, &mut states, &from, Stimulus::Start, None));
            } else {
                let idle = Position { npc: from.clone(), entered: BTreeSet::new(), event: None, is_settled: true };
                steps.push(Step { origin: None, cancelled: BTreeSet::new(), positions: vec![idle], to: id });
                for (stimulus, origin) in stimuli(machine, &from) {
                    steps.extend(reference.steps_on(machine, &mut states, &from, stimulus, origin));
                }
            }
            reference.steps.push(steps);
        }
        reference
    }

    /// One for each set of assumptions.
    fn steps_on(
        &mut self,
        machine: &Machine,
        states: &mut States,
        from: &Npc,
        stimulus: Stimulus,
        origin: Option<Origin>,
    ) -> Vec<Step> {
        let mut steps = Vec::new();
        let mut script = Vec::new();
        loop {
            let mut npc = from.clone();
            let mut game = Game { script, ..Game::default() };
            let has_settled = Engine::default().step(machine, &mut npc, stimulus.clone(), &mut game).is_ok();
            self.facts.extend(game.facts);
            if !has_settled {
                self.has_runaway = true;
                self.is_partial = true;
                return steps;
            }
            if game.asked > MAX_ASSUMPTIONS || npc.timers().len() >= MANY_TIMERS || states.npcs.len() > MAX_STATES {
                self.is_partial = true;
            } else {
                let to = states.id(machine, npc);
                steps.push(Step { origin, cancelled: game.cancelled, positions: game.positions, to });
            }
            let Some(last_false) = game.script.iter().rposition(|outcome| !outcome) else { return steps };
            script = [&game.script[..last_false], &[true]].concat();
        }
    }

    pub fn settled_states(&self) -> usize {
        self.steps.len() - 1
    }

    /// `None` if the formula holds.
    pub fn violation(&self, monitor: &Monitor, is_fair: impl Fn(EventId) -> bool) -> Option<Violation> {
        let (edges, shortest) = self.watch_every_run(monitor);
        if let Some(game_events) = shortest {
            return Some(Violation::Prefix { game_events });
        }
        let mut duties = Vec::from_iter(members(monitor.untils()).map(|until| Duty::Keep(1 << until)));
        for origin in BTreeSet::from_iter(self.steps.iter().flatten().filter_map(|step| step.origin)) {
            if is_fair(origin.event) {
                duties.push(Duty::BeFair(origin));
            }
        }
        duties.push(Duty::Keep(0));
        if self.has_fair_loop(edges, &duties) { Some(Violation::Loop) } else { None }
    }

    /// Every edge that a run can take, and the fewest game events that violate the formula, if any finite run does.
    fn watch_every_run(&self, monitor: &Monitor) -> (Vec<Edge<'_>>, Option<usize>) {
        let mut open = VecDeque::from([(Point { state: 0, owed: monitor.first }, 0)]);
        let mut seen = HashSet::new();
        let mut edges = Vec::new();
        let mut shortest = None;
        while let Some((from, length)) = open.pop_front() {
            if !seen.insert(from) {
                continue;
            }
            for step in &self.steps[from.state] {
                let is_game_event = step.origin.is_some_and(|origin| origin.timer_of.is_none());
                let length = length + usize::from(is_game_event);
                for (owed, kept) in watch(monitor, from.owed, &step.positions) {
                    if owed == 0 && shortest.is_none_or(|known| length < known) {
                        shortest = Some(length);
                    }
                    let to = Point { state: step.to, owed };
                    if is_game_event {
                        open.push_back((to, length));
                    } else {
                        open.push_front((to, length));
                    }
                    edges.push(Edge { from, step, kept, to });
                }
            }
        }
        (edges, shortest)
    }

    /// Edges go until each that is left can lead to every duty.
    fn has_fair_loop(&self, mut edges: Vec<Edge>, duties: &[Duty]) -> bool {
        loop {
            let count_before = edges.len();
            for &duty in duties {
                let goals = edges.iter().filter(|edge| self.does(edge, duty)).map(|edge| edge.from).collect();
                let leading = leading_to(goals, &edges);
                edges.retain(|edge| leading.contains(&edge.to));
            }
            if edges.len() == count_before {
                return !edges.is_empty();
            }
        }
    }

    fn does(&self, edge: &Edge, duty: Duty) -> bool {
        match duty {
            Duty::Keep(untils) => edge.kept & untils == untils,
            Duty::BeFair(origin) => {
                edge.step.origin == Some(origin)
                    || edge.step.cancelled.contains(&origin)
                    || self.steps[edge.from.state].iter().all(|step| step.origin != Some(origin))
            }
        }
    }
}

/// The points, and all from which the edges lead to one of them.
fn leading_to(mut points: HashSet<Point>, edges: &[Edge]) -> HashSet<Point> {
    loop {
        let count_before = points.len();
        for edge in edges {
            if points.contains(&edge.to) {
                points.insert(edge.from);
            }
        }
        if points.len() == count_before {
            return points;
        }
    }
}

/// What the monitor may owe after the positions, each with the untils that it has kept on the way.
fn watch(monitor: &Monitor, owed: Bits, positions: &[Position]) -> BTreeSet<(Bits, Bits)> {
    let mut standings = BTreeSet::from([(owed, 0)]);
    for position in positions {
        let met = monitor.met_by(bits_where(&monitor.atoms, |atom| position.makes_true(atom)));
        let mut after = BTreeSet::new();
        for (owed, kept) in standings {
            for next in monitor.continuations(owed, met) {
                after.insert((next.owed, kept | !next.put_off));
            }
        }
        standings = after;
    }
    standings
}
