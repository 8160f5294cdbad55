//! Plain search of the engine with real data and real time: every answer, every payload and every microsecond.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::engine::{Engine, Host, Machine, Message, Note, Npc, QuestionKind, StateId, Stimulus, Time, Wait};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::testing::counting::{LEVELS, LONGEST_DELAY};
use crate::verify::effect::Fact;

const MAX_STATES: usize = 6000;

pub struct Position {
    pub npc: Npc,
    pub entered: Vec<StateId>,
    pub delivered: Option<Message>,
    pub is_settled: bool,
    /// Since its edge began.
    pub time: u64,
}

/// The start, a game event or a wait.
pub struct Edge {
    pub positions: Vec<Position>,
    pub length: u64,
    pub to: usize,
}

#[derive(Default)]
pub struct Graph {
    /// By the state that they start from. The first state is the one before the start.
    pub edges: Vec<Vec<Edge>>,
    pub facts: BTreeSet<Fact>,
}

struct Game<'a> {
    machine: &'a Machine,
    /// Each choice so far, with how many there were.
    script: Vec<(usize, usize)>,
    asked: usize,
    instance: InstanceId,
    time: u64,
    facts: BTreeSet<Fact>,
    entered: Vec<StateId>,
    positions: Vec<Position>,
}

impl Game<'_> {
    fn choose(&mut self, count: usize) -> usize {
        if self.asked == self.script.len() {
            self.script.push((0, count));
        }
        self.asked += 1;
        self.script[self.asked - 1].0
    }
}

impl Host for Game<'_> {
    fn answer(&mut self, _: usize, _: &[Value], _: &mut Vec<Message>) -> Option<Value> {
        Some(Value::Boolean(self.choose(2) == 1))
    }

    fn pinned(&mut self, question: usize) -> Option<Value> {
        let is_chance = self.machine.questions[question].kind == QuestionKind::Chance;
        if is_chance { Some(Value::Number(2.0 + self.choose(3) as f64)) } else { None }
    }

    fn observe(&mut self, note: Note) {
        match note {
            Note::Shown { instance } => self.instance = instance,
            Note::Entered { state } => self.entered.push(state),
            Note::Failed { fault, .. } => {
                let name = fault.split('`').nth(1).unwrap();
                self.facts
                    .insert(Fact::Misfit(self.machine.variables_of(self.instance).find(|it| it.1 == name).unwrap().0));
            }
            Note::Reached { delivered, npc, ai_queue, game_queue } => self.positions.push(Position {
                npc: npc.clone(),
                entered: std::mem::take(&mut self.entered),
                delivered: delivered.map(|queued| queued.message.clone()),
                is_settled: ai_queue.is_empty() && game_queue.is_empty(),
                time: self.time,
            }),
            _ => {}
        }
        self.facts.extend(Fact::of(note, self.machine, self.instance));
    }
}

#[derive(Clone)]
enum Move {
    Step(Stimulus),
    Wait(u64),
}

fn moves(machine: &Machine, npc: &Npc) -> Vec<Move> {
    let longest = if machine.clock.is_some() { LONGEST_DELAY } else { 1 };
    let mut moves = Vec::from_iter((0..=longest).map(Move::Wait));
    let sources = machine.sources.iter().filter(|source| npc.may_come(machine, source));
    for event in BTreeSet::from_iter(sources.map(|source| source.event)) {
        let payloads = match machine.events.name(event) {
            "pick" => Vec::from([0.0, 1.0, 2.0].map(Value::Number)),
            "level" => Vec::from(LEVELS.map(Value::Number)),
            _ => vec![Value::Null],
        };
        moves.extend(payloads.into_iter().map(|payload| Move::Step(Stimulus::Event(Message::new(event, payload)))));
    }
    moves
}

/// With each stay counted from now, and no further than a guard can tell.
fn key_of(machine: &Machine, mut npc: Npc) -> Npc {
    let Some(clock) = machine.clock else { return npc };
    let before = npc.clone();
    let number_in =
        |variable: usize| if let Value::Number(number) = before.variables()[variable] { number } else { 0.0 };
    for (state, variable) in machine.charted().flat_map(|it| machine.code_of(it)).filter_map(|code| code.stopwatch()) {
        let stay = if before.is_in(state) { number_in(clock) - number_in(variable) } else { 0.0 };
        npc.set_variable(variable, Value::Number(stay.min(LONGEST_DELAY as f64)));
    }
    npc.set_variable(clock, Value::Null);
    npc
}

impl Graph {
    /// Absent if it is too large.
    pub fn of(machine: &Machine) -> Option<Self> {
        let mut graph = Self::default();
        let mut npcs = vec![Npc::new(machine)];
        let mut ids = HashMap::new();
        while let Some(from) = npcs.get(graph.edges.len()).cloned() {
            let mut edges = Vec::new();
            let moves = if graph.edges.is_empty() { vec![Move::Step(Stimulus::Start)] } else { moves(machine, &from) };
            for made in moves {
                for (npc, positions) in graph.outcomes(machine, &from, &made) {
                    let to = *ids.entry(key_of(machine, npc.clone())).or_insert(npcs.len());
                    if to == npcs.len() {
                        npcs.push(npc);
                    }
                    edges.push(Edge { positions, length: if let Move::Wait(length) = made { length } else { 0 }, to });
                }
            }
            graph.edges.push(edges);
            if npcs.len() > MAX_STATES {
                return None;
            }
        }
        Some(graph)
    }

    fn outcomes(&mut self, machine: &Machine, from: &Npc, made: &Move) -> Vec<(Npc, Vec<Position>)> {
        let mut outcomes = Vec::new();
        let mut script = Vec::new();
        loop {
            let mut npc = from.clone();
            let facts = std::mem::take(&mut self.facts);
            let instance = InstanceId::default();
            let mut game = Game {
                machine,
                script,
                asked: 0,
                instance,
                time: 0,
                facts,
                entered: Vec::new(),
                positions: Vec::new(),
            };
            let mut wait = Wait::new(Time(if let Move::Wait(length) = *made { length } else { 0 }));
            loop {
                let stimulus = match made {
                    Move::Step(stimulus) => stimulus.clone(),
                    Move::Wait(length) => {
                        let stimulus = wait.advance(machine, &mut npc).unwrap();
                        game.time = length - wait.left.0;
                        stimulus
                    }
                };
                Engine::default().step(machine, &mut npc, stimulus.clone(), &mut game).unwrap();
                if !matches!(stimulus, Stimulus::Timer(_)) {
                    break;
                }
            }
            self.facts = game.facts;
            outcomes.push((npc, game.positions));
            script = game.script;
            while script.pop_if(|(index, count)| *index + 1 == *count).is_some() {}
            let Some((last, _)) = script.last_mut() else { return outcomes };
            *last += 1;
        }
    }

    /// Follows every run with a watcher, which is given the time since the last position. `None` from it is a
    /// violation. Returns each state with each memory that the watcher has there, unless it meets one.
    pub fn watch<M: Copy + Eq + std::hash::Hash>(
        &self,
        first: M,
        watcher: impl Fn(M, u64, &Position) -> Option<M>,
    ) -> Option<HashSet<(usize, M)>> {
        let mut seen = HashSet::from([(0, first)]);
        let mut open = vec![(0, first)];
        while let Some((state, before)) = open.pop() {
            for edge in &self.edges[state] {
                let mut memory = before;
                let mut time = 0;
                for position in &edge.positions {
                    memory = watcher(memory, position.time - time, position)?;
                    time = position.time;
                }
                if seen.insert((edge.to, memory)) {
                    open.push((edge.to, memory));
                }
            }
        }
        Some(seen)
    }

    /// The states from which time can go on for ever with the condition never true.
    pub fn avoiding(&self, is_true: impl Fn(&Position) -> bool) -> HashSet<usize> {
        let mut edges = Vec::new();
        for (from, all) in self.edges.iter().enumerate() {
            edges.extend(all.iter().filter(|edge| !edge.positions.iter().any(&is_true)).map(|edge| (from, edge)));
        }
        loop {
            let mut leading =
                HashSet::from_iter(edges.iter().filter(|(_, edge)| edge.length > 0).map(|(from, _)| *from));
            let mut size = 0;
            while size < leading.len() {
                size = leading.len();
                let sources =
                    Vec::from_iter(edges.iter().filter(|(_, edge)| leading.contains(&edge.to)).map(|it| it.0));
                leading.extend(sources);
            }
            let count = edges.len();
            edges.retain(|(_, edge)| leading.contains(&edge.to));
            if edges.len() == count {
                return leading;
            }
        }
    }
}
