//! A random search for facts, guided by the wiring. It follows the wires back from a fact to a stimulus, sets out from
//! the known state in which most instances on that way are ready to pass the event on, and walks at random, keeping the
//! steps that leave no fewer of them ready.

use std::collections::BTreeSet;
use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::automaton::Local;
use super::budget::Budget;
use super::camps::{Camp, Camps};
use super::effect::Fact;
use super::model::{Model, OccasionId};
use super::play::{Ending, Player, StepChoices};
use super::possible::Possible;
use super::witnesses::Witnesses;
use crate::project::InstanceId;

const STEPS_IN_A_WALK: usize = 500;
const LONGEST_WAY_BACK: usize = 12;
/// How often a step is kept though it loses ground, without which a walk gets stuck.
const SETBACKS: f64 = 0.02;

/// The same calls give the same runs.
pub struct Hunt<'a> {
    model: &'a Model,
    random: Xoshiro256PlusPlus,
    camps: Camps,
    moves: Vec<Link>,
    /// For each occasion, the moves that send it.
    senders: Vec<Vec<usize>>,
}

/// A move that does something.
#[derive(Clone, Copy)]
struct Link {
    occasion: OccasionId,
    instance: InstanceId,
    from: Local,
    effect: usize,
}

/// Those further from the game are harder to move, so they count for more.
fn score(links: &[Link], state: &[Local]) -> usize {
    let mut score = 0;
    for link in links {
        score = 2 * score + usize::from(state[link.instance.index()] == link.from);
    }
    score
}

impl<'a> Hunt<'a> {
    pub fn new(possible: &Possible<'a>) -> Self {
        let model = possible.model;
        let mut moves = Vec::new();
        let mut senders = vec![Vec::new(); model.occasions.len()];
        for occasion in possible.occasion_ids() {
            for &turn in &model.occasions[occasion].turns {
                for (from, made) in possible.acting_moves(turn).filter(|(_, made)| made.effect != 0) {
                    for send in &model.automata[turn.instance].effect(made).sends {
                        senders[send.occasion].push(moves.len());
                    }
                    moves.push(Link { occasion, instance: turn.instance, from, effect: made.effect as usize });
                }
            }
        }
        Self { model, random: Xoshiro256PlusPlus::seed_from_u64(0), camps: Camps::new(model), moves, senders }
    }

    /// Plays about so many turns, or until it has found a run for each wanted fact.
    pub fn run(&mut self, mut wanted: BTreeSet<Fact>, turns: usize, found: &mut Witnesses, budget: &Budget) {
        let mut played = 0;
        while played < turns && !wanted.is_empty() && budget.check().is_ok() {
            let links = self.way_back(&wanted);
            let (work, runs) = self.walk(&links, &mut wanted);
            played += work + self.moves.len();
            for (fact, steps) in runs {
                let run = found.add(shortened(self.model, fact, steps, budget));
                found.facts.extend(run.map(|run| (fact, run)));
            }
        }
    }

    fn visits(&self, link: &Link) -> usize {
        self.camps.0[link.instance][link.effect].visits
    }

    /// From a move that shows a wanted fact, or every other time from a rare one, back toward the game.
    fn way_back(&mut self, wanted: &BTreeSet<Fact>) -> Vec<Link> {
        const RIVALS: usize = 8;
        let model = self.model;
        let shows_one = |link: &&Link| !model.automata[link.instance].effects[link.effect].facts.is_disjoint(wanted);
        let mut first = self.moves.iter().filter(shows_one).choose(&mut self.random).copied();
        if self.random.random_bool(0.5) {
            let rivals = Vec::from_iter(self.moves.sample(&mut self.random, RIVALS).copied());
            first =
                rivals.into_iter().filter(|link| self.visits(link) > 0).min_by_key(|link| self.visits(link)).or(first);
        }
        let mut links = Vec::from_iter(first);
        while let Some(last) = links.last()
            && links.len() < LONGEST_WAY_BACK
        {
            let senders = self.senders[last.occasion].iter().map(|&index| self.moves[index]);
            let seen = Vec::from_iter(senders.filter(|link| self.visits(link) > 0));
            let Some(&next) = seen.choose(&mut self.random) else { break };
            links.push(next);
        }
        links
    }

    fn best_camp(&mut self, links: &[Link]) -> Rc<Camp> {
        let grounds = self.camps.0.iter().flatten();
        let camps = grounds.filter_map(|ground| ground.camps.choose(&mut self.random));
        let best = camps.max_by_key(|camp| (score(links, &camp.locals), std::cmp::Reverse(camp.length)));
        best.cloned().unwrap_or_else(|| Camp::unstarted(self.model))
    }

    /// Returns how many turns it played, and a run for each fact that is no longer wanted.
    fn walk(&mut self, links: &[Link], wanted: &mut BTreeSet<Fact>) -> (usize, Vec<(Fact, Vec<StepChoices>)>) {
        let model = self.model;
        let mut player = Player::new(model);
        let mut camp = self.best_camp(links);
        let mut work = 0;
        let mut runs = Vec::new();
        for _ in 0..STEPS_IN_A_WALK {
            let is_start = camp.length == 0;
            let occasion = match model.stimuli.choose(&mut self.random) {
                _ if is_start => model.start,
                Some(stimulus) if stimulus.may_come(&camp.locals) => stimulus.occasion,
                _ => continue,
            };
            let ending = player.choose(&camp.locals, occasion, |count| self.random.random_range(0..count));
            work += player.played.len() + 1;
            if ending == Ending::Abandoned || (!is_start && player.played.iter().all(|played| played.made.effect == 0))
            {
                continue;
            }
            let next = camp.after(player.choices(), player.locals.clone());
            let around = [&camp, if ending == Ending::Settled { &next } else { &camp }];
            for &played in player.played.iter().filter(|played| played.made.effect != 0) {
                if self.camps.visit(played, around, &mut self.random) {
                    let shown = played.effect(model).facts.iter().filter(|fact| wanted.remove(fact));
                    runs.extend(shown.map(|&fact| (fact, next.steps())));
                }
            }
            let is_progress = is_start
                || score(links, &next.locals) >= score(links, &camp.locals)
                || self.random.random_bool(SETBACKS);
            if ending == Ending::Settled && is_progress && (next.locals != camp.locals || is_start) {
                camp = next;
            }
        }
        (work, runs)
    }
}

/// Leaves out ever smaller stretches, as long as the run still shows the fact.
fn shortened(model: &Model, fact: Fact, mut steps: Vec<StepChoices>, budget: &Budget) -> Vec<StepChoices> {
    let mut length = steps.len();
    while length > 1 {
        length = length.div_ceil(2);
        let mut from = 1;
        while from + length < steps.len() && budget.check().is_ok() {
            match retraced(model, fact, steps[..from].iter().chain(&steps[from + length..])) {
                Some(shorter) => steps = shorter,
                None => from += length,
            }
        }
    }
    steps
}

/// Takes those of the steps that may come, as nearly in the same ways as it can.
fn retraced<'s>(model: &Model, fact: Fact, steps: impl Iterator<Item = &'s StepChoices>) -> Option<Vec<StepChoices>> {
    let instance = fact.instance(&model.machine);
    let mut player = Player::new(model);
    let mut state = model.unstarted();
    let mut taken = Vec::new();
    for choices in steps {
        if model.stimuli.iter().any(|stimulus| stimulus.occasion == choices.occasion && !stimulus.may_come(&state)) {
            continue;
        }
        let ending = player.replay(&state, choices);
        taken.push(player.choices());
        let mut turns = player.played.iter().filter(|played| played.turn.instance == instance);
        if ending != Ending::Abandoned && turns.any(|played| played.effect(model).facts.contains(&fact)) {
            return Some(taken);
        }
        if ending != Ending::Settled {
            return None;
        }
        state.clone_from(&player.locals);
    }
    None
}
