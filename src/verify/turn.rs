//! Every way in which one instance's turn can go. The engine takes each round, under each set of assumptions.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::effect::{Effect, Endless, Fact, Send};
use super::oracle::{Notebook, Oracle, next_script};
use super::time::ClockOp;
use crate::engine::{Engine, LoneTurn, MAX_ROUNDS, Machine, Npc, Opening};
use crate::project::InstanceId;

/// This many like timers stand for any larger number too.
pub const MANY_TIMERS: usize = 5;
const MAX_ROUNDS_TRIED: usize = 50_000;

/// The turn has more ways to go than can be listed.
pub struct TooLarge;

/// A point between two rounds.
struct Point {
    turn: LoneTurn,
    effect: Effect,
    goes_on: bool,
}

/// All of a point but the assumptions that led to it.
#[derive(PartialEq, Eq, Hash)]
struct PointKey {
    turn: LoneTurn,
    sends: Vec<Send>,
    facts: BTreeSet<Fact>,
    clockwork: Vec<ClockOp>,
}

struct Runaway {
    effect: Effect,
    /// It sends events each time round.
    is_noisy: bool,
}

impl Runaway {
    /// `rests` are the ways in which the same turn can end.
    fn kind(&self, rests: &[(Npc, Effect)]) -> Endless {
        if self.is_noisy && !rests.is_empty() {
            Endless::Unbounded
        } else if rests.iter().any(|(_, effect)| effect.facts.is_superset(&self.effect.facts)) {
            Endless::Harmless
        } else {
            Endless::Fatal
        }
    }
}

pub struct Turns<'a> {
    machine: &'a Machine,
    instance: InstanceId,
    pub book: Notebook<'a>,
    engine: Engine,
    rounds_tried: usize,
    path: Vec<Point>,
    /// With the depth at which each was met.
    seen: HashMap<PointKey, usize>,
    rests: Vec<(Npc, Effect)>,
    runaways: Vec<Runaway>,
}

impl<'a> Turns<'a> {
    pub fn new(book: Notebook<'a>) -> Self {
        Self {
            machine: book.machine,
            instance: book.instance,
            book,
            engine: Engine::default(),
            rounds_tried: 0,
            path: Vec::new(),
            seen: HashMap::default(),
            rests: Vec::new(),
            runaways: Vec::new(),
        }
    }

    /// Where each way leaves the instance, and what it does. A runaway leaves it where it was.
    pub fn outcomes(&mut self, from: &Npc, opening: Opening) -> Result<Vec<(Npc, Effect)>, TooLarge> {
        self.rounds_tried = 0;
        self.seen.clear();
        let start = Point { turn: LoneTurn::new(from.clone()), effect: Effect::default(), goes_on: true };
        let points = self.rounds(&start, Some(opening))?;
        self.follow_all(points)?;

        let mut outcomes = std::mem::take(&mut self.rests);
        let rest_count = outcomes.len();
        for runaway in std::mem::take(&mut self.runaways) {
            let kind = runaway.kind(&outcomes[..rest_count]);
            let mut effect = Effect { sends: Vec::new(), is_runaway: true, ..runaway.effect };
            effect.facts.insert(Fact::Runaway(self.instance, kind));
            outcomes.push((from.clone(), effect));
        }
        for (to, effect) in &mut outcomes[..rest_count] {
            let visited = from.active_states(self.machine, self.instance).chain(effect.entered_states());
            let left = Vec::from_iter(visited.filter(|&state| !to.is_in(state)).map(Fact::Left));
            effect.facts.extend(left);
        }
        Ok(outcomes)
    }

    fn follow_all(&mut self, points: Vec<Point>) -> Result<(), TooLarge> {
        for point in points {
            self.follow(point)?;
        }
        Ok(())
    }

    fn follow(&mut self, point: Point) -> Result<(), TooLarge> {
        if !point.goes_on {
            return self.add_rest(point.turn.npc, point.effect);
        }
        let Point { turn, effect, .. } = &point;
        let depth = self.path.len();
        let lap_start = self.path.iter().position(|other| other.turn == *turn && other.effect.facts == effect.facts);
        if lap_start.is_some() || depth == MAX_ROUNDS {
            self.add_runaway(effect, lap_start);
            return Ok(());
        }
        // A longer way to a known point matters only if the rest of it could pass the limit on rounds.
        let key = PointKey {
            turn: turn.clone(),
            sends: effect.sends.clone(),
            facts: effect.facts.clone(),
            clockwork: effect.clockwork.clone(),
        };
        if self.seen.get(&key).is_some_and(|&known| known >= depth || depth + self.seen.len() < MAX_ROUNDS) {
            return Ok(());
        }
        self.seen.insert(key, depth);
        let next = self.rounds(&point, None)?;
        self.path.push(point);
        let result = self.follow_all(next);
        self.path.pop();
        result
    }

    fn add_rest(&mut self, npc: Npc, effect: Effect) -> Result<(), TooLarge> {
        let is_known = self.rests.iter().any(|(other_npc, other)| {
            *other_npc == npc
                && other.sends == effect.sends
                && other.facts == effect.facts
                && other.clockwork == effect.clockwork
        });
        if !is_known {
            self.rests.push((npc, effect));
        }
        if self.rests.len() > MAX_ROUNDS { Err(TooLarge) } else { Ok(()) }
    }

    /// `lap_start` is an index into the path. It is absent where the turn met the limit on rounds without repeating.
    fn add_runaway(&mut self, effect: &Effect, lap_start: Option<usize>) {
        let before_lap = match lap_start {
            Some(index) => &self.path[index].effect,
            None => effect,
        };
        let is_noisy = lap_start.is_none() || before_lap.sends != effect.sends;
        if self.runaways.iter().any(|other| other.effect.facts == effect.facts && other.is_noisy == is_noisy) {
            return;
        }
        let laps = effect.assumptions[before_lap.assumptions.len()..].repeat(MAX_ROUNDS);
        let assumptions = [&effect.assumptions[..], &laps].concat();
        self.runaways.push(Runaway { effect: Effect { assumptions, ..effect.clone() }, is_noisy });
    }

    /// The points that one round leads to.
    fn rounds(&mut self, from: &Point, opening: Option<Opening>) -> Result<Vec<Point>, TooLarge> {
        let mut allowed = Vec::new();
        let mut ruled_out = Vec::new();
        let mut untried = Some(Vec::new());
        while let Some(script) = untried {
            self.rounds_tried += 1;
            if self.rounds_tried > MAX_ROUNDS_TRIED {
                return Err(TooLarge);
            }
            let mut oracle = Oracle::new(&mut self.book, script, from.effect.clone());
            let mut turn = from.turn.clone();
            let goes_on = turn.advance(&mut self.engine, self.machine, self.instance, opening, &mut oracle);
            // A round with very many assumptions takes as long as many rounds.
            self.rounds_tried += oracle.asked / 32;
            let Oracle { script, mut effect, refusals, .. } = oracle;
            self.saturate_timers(&mut turn.npc, &from.turn.npc, &mut effect);
            let point = Point { turn, effect, goes_on };
            if refusals.broken_mark(self.machine).is_some() {
                ruled_out.push(point);
            } else {
                allowed.push(point);
            }
            untried = next_script(script);
        }
        // Where `In()` alone makes every guard false, the mark is wrong, and the run must not vanish.
        Ok(if allowed.is_empty() { ruled_out } else { allowed })
    }

    fn saturate_timers(&self, npc: &mut Npc, before: &Npc, effect: &mut Effect) {
        let mut index = 0;
        while let Some(timer) = npc.timers().get(index).cloned() {
            let count = |npc: &Npc| npc.timers().iter().filter(|other| **other == timer).count();
            if count(npc) >= MANY_TIMERS && count(npc) > count(before) {
                effect.facts.insert(Fact::PileUp(self.instance, timer.message.event));
            }
            if count(npc) > MANY_TIMERS {
                npc.drop_timer(index);
            } else {
                index += 1;
            }
        }
    }
}
