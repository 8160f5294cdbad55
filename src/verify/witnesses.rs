//! The first run that was found for each fact. Runs share their beginnings, so that long ones cost little.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::automaton::Local;
use super::effect::Fact;
use super::model::{Locals, Model};
use super::play::{Player, StepChoices};
use crate::project::InstanceId;

/// A run, by its last step. One that goes on from another is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Witness(usize);

#[derive(Default)]
pub struct Witnesses {
    /// Each with the run before it.
    steps: Vec<(Option<Witness>, StepChoices)>,
    lengths: Vec<usize>,
    pub facts: BTreeMap<Fact, Witness>,
    pub overrun: Option<Witness>,
    /// The states in which each instance was seen settled.
    pub rests: HashSet<(InstanceId, Local)>,
}

impl Witnesses {
    pub fn extend(&mut self, run: Option<Witness>, step: StepChoices) -> Witness {
        self.lengths.push(1 + run.map_or(0, |run| self.length(run)));
        self.steps.push((run, step));
        Witness(self.steps.len() - 1)
    }

    /// `None` for no steps.
    pub fn add(&mut self, steps: Vec<StepChoices>) -> Option<Witness> {
        let mut run = None;
        for step in steps {
            run = Some(self.extend(run, step));
        }
        run
    }

    /// The run up to its first step, up to its second, and so on to the whole of it.
    fn beginnings(&self, run: Witness) -> Vec<Witness> {
        let mut beginnings = Vec::from_iter(std::iter::successors(Some(run), |run| self.steps[run.0].0));
        beginnings.reverse();
        beginnings
    }

    pub fn length(&self, run: Witness) -> usize {
        self.lengths[run.0]
    }

    /// Says of a run whether it has no timer fire, and guesses nothing but the game's answers.
    pub fn plain_runs(&self, model: &Model) -> impl Fn(Witness) -> bool + use<> {
        let mut player = Player::new(model);
        let unstarted = model.unstarted();
        let mut ends: Vec<Option<Locals>> = Vec::new();
        for (before, choices) in &self.steps {
            let from = before.map_or(Some(&unstarted), |before| ends[before.0].as_ref());
            let is_plain = from.is_some_and(|from| {
                player.replay(from, choices);
                let mut guesses = player.played.iter().flat_map(|played| &played.effect(model).assumptions);
                model.timer_of(choices.occasion).is_none() && guesses.all(|guess| guess.is_the_games)
            });
            ends.push(if is_plain && model.precision.tracked.is_empty() { Some(player.locals.clone()) } else { None });
        }
        move |run| ends[run.0].is_some()
    }

    pub fn steps(&self, run: Witness) -> Vec<StepChoices> {
        self.beginnings(run).iter().map(|beginning| self.steps[beginning.0].1.clone()).collect()
    }
}
