//! Breadth-first search for a run that shows each fact. It can store every state, or only those with something new.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashSet;

use super::automaton::{Local, UNSTARTED};
use super::budget::Budget;
use super::effect::Fact;
use super::model::{Model, OccasionId};
use super::play::{Ending, Player, StepChoices};
use super::witnesses::Witness;
pub use super::witnesses::Witnesses;
use crate::project::InstanceId;
use crate::text::{IdRange, IdVec};

/// A step with more ways than this is not searched to the end.
const MAX_WAYS: usize = 5_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    All,
    /// A state is kept if some instance is in a state that it has not been in, or has done something new.
    Novel,
    /// Or if two are in states that they have not been in together.
    NovelPairs,
}

struct Node {
    locals: Rc<[Local]>,
    /// The node before it and the step from there. Absent for the first.
    origin: Option<(usize, StepChoices)>,
    /// The run to it, once some witness has needed that.
    run: Option<Witness>,
}

pub struct Search<'a> {
    model: &'a Model,
    keep: Keep,
    /// Takes only the moves that need no assumption.
    pub is_certain: bool,
    /// How many more turns it may play.
    work: usize,
    /// The facts that it has yet to find, if it may end then.
    wanted: Option<BTreeSet<Fact>>,
    is_whole: bool,
    nodes: Vec<Node>,
    stored: HashSet<Rc<[Local]>>,
    /// Two instances with their states, packed into one number since that is hashed fastest.
    pairs: HashSet<u128>,
    /// The effects that have been seen.
    effects: IdVec<InstanceId, Vec<bool>>,
}

impl<'a> Search<'a> {
    pub fn new(model: &'a Model, keep: Keep, work: usize) -> Self {
        let effects = model.automata.iter().map(|automaton| vec![false; automaton.effects.len()]).collect();
        let first = Node { locals: vec![UNSTARTED; model.automata.len()].into(), origin: None, run: None };
        Self {
            model,
            keep,
            is_certain: false,
            work,
            wanted: None,
            is_whole: keep == Keep::All,
            nodes: vec![first],
            stored: HashSet::default(),
            pairs: HashSet::default(),
            effects,
        }
    }

    /// Searches on from the end of a run, or with none from the start, until it has found any `wanted` facts.
    /// Returns the number of settled states if it has seen them all.
    pub fn run(
        mut self,
        after: &[StepChoices],
        found: &mut Witnesses,
        wanted: Option<BTreeSet<Fact>>,
        budget: &Budget,
    ) -> Option<usize> {
        self.wanted = wanted;
        let mut player = Player::new(self.model);
        for (index, choices) in after.iter().enumerate() {
            let ending = player.replay(&self.nodes[index].locals, choices);
            self.note(index, &player, ending, found);
            if ending != Ending::Settled {
                return None;
            }
            self.nodes.push(Node {
                locals: Rc::from(&*player.locals),
                origin: Some((index, choices.clone())),
                run: None,
            });
        }
        if after.is_empty() {
            self.expand(0, self.model.start, &mut player, found);
        }
        // Timers and ticks add nothing to a trace's length, so they are used up before the next game event.
        let mut layer_start = after.len().max(1);
        while layer_start < self.nodes.len() {
            let mut layer_end = layer_start;
            while layer_end < self.nodes.len() {
                if self.must_stop(layer_end, budget) {
                    return None;
                }
                self.expand_stimuli(layer_end, false, &mut player, found);
                layer_end += 1;
            }
            for index in layer_start..layer_end {
                if self.must_stop(index, budget) {
                    return None;
                }
                self.expand_stimuli(index, true, &mut player, found);
            }
            layer_start = layer_end;
        }
        if self.is_whole { Some(self.nodes.len() - 1) } else { None }
    }

    fn must_stop(&self, index: usize, budget: &Budget) -> bool {
        let has_all = self.wanted.as_ref().is_some_and(BTreeSet::is_empty);
        self.work == 0 || has_all || (index.is_multiple_of(64) && budget.check().is_err())
    }

    /// Either the game events, or all the others but idling.
    fn expand_stimuli(&mut self, index: usize, are_game_events: bool, player: &mut Player, found: &mut Witnesses) {
        let model = self.model;
        for stimulus in &model.stimuli[1..] {
            if stimulus.is_game_event == are_game_events && stimulus.may_come(&self.nodes[index].locals) {
                self.expand(index, stimulus.occasion, player, found);
            }
        }
    }

    fn expand(&mut self, index: usize, occasion: OccasionId, player: &mut Player, found: &mut Witnesses) {
        player.begin(&self.nodes[index].locals, occasion);
        for _ in 0..MAX_WAYS.min(self.work) {
            let ending = player.next(|played| !self.is_certain || played.effect(self.model).assumptions.is_empty());
            let Some(ending) = ending else { return };
            self.work = self.work.saturating_sub(player.played.len() + 1);
            if ending == Ending::Abandoned {
                self.is_whole = false;
                continue;
            }
            let (has_done_more, run) = self.note(index, player, ending, found);
            if ending != Ending::Settled {
                continue;
            }
            let has_moved = index == 0 || player.played.iter().any(|played| played.from != played.made.to);
            if has_moved && !self.stored.contains(&*player.locals) {
                self.consider(index, player, has_done_more, run, found);
            }
        }
        self.is_whole = false;
    }

    fn consider(
        &mut self,
        parent: usize,
        player: &Player,
        has_done_more: bool,
        run: Option<Witness>,
        found: &mut Witnesses,
    ) {
        let before = &self.nodes[parent].locals;
        let after = &player.locals;
        let mut is_new = has_done_more || self.keep == Keep::All;
        for changed in after.ids().filter(|&instance| before[instance.index()] != after[instance]) {
            found.rests.insert((changed, after[changed]));
            let partners =
                if self.keep == Keep::NovelPairs { after.ids() } else { IdRange::new(changed, changed.next()) };
            self.work = self.work.saturating_sub(partners.len());
            if self.keep == Keep::All {
                continue;
            }
            for partner in partners {
                let packed = |instance: InstanceId| (instance.index() as u128) << 32 | u128::from(after[instance]);
                is_new |= self.pairs.insert(packed(changed.min(partner)) << 64 | packed(changed.max(partner)));
            }
        }
        if is_new {
            let locals: Rc<[Local]> = Rc::from(&**after);
            self.work = self.work.saturating_sub(locals.len() / 4);
            self.stored.insert(locals.clone());
            self.nodes.push(Node { locals, origin: Some((parent, player.choices())), run });
        }
    }

    /// Returns whether the step had an effect that this search has not seen, and the run if it has become a witness.
    fn note(
        &mut self,
        parent: usize,
        player: &Player,
        ending: Ending,
        found: &mut Witnesses,
    ) -> (bool, Option<Witness>) {
        let mut is_new = false;
        let mut run = None;
        for played in &player.played {
            let is_seen = &mut self.effects[played.turn.instance][played.made.effect as usize];
            if *is_seen {
                continue;
            }
            *is_seen = true;
            is_new = true;
            for &fact in &played.effect(self.model).facts {
                if !found.facts.contains_key(&fact) {
                    let run = *run.get_or_insert_with(|| self.run_through(parent, player, found));
                    found.facts.insert(fact, run);
                    if let Some(wanted) = &mut self.wanted {
                        wanted.remove(&fact);
                    }
                }
            }
        }
        if ending == Ending::Overrun && found.overrun.is_none() {
            found.overrun = Some(self.run_through(parent, player, found));
        }
        (is_new, run)
    }

    /// The steps to the node, and then the player's.
    fn run_through(&mut self, mut node: usize, player: &Player, found: &mut Witnesses) -> Witness {
        let mut missing = Vec::new();
        while self.nodes[node].run.is_none()
            && let Some((parent, choices)) = &self.nodes[node].origin
        {
            missing.push((node, choices.clone()));
            node = *parent;
        }
        let mut run = self.nodes[node].run;
        for (node, choices) in missing.into_iter().rev() {
            run = Some(found.extend(run, choices));
            self.nodes[node].run = run;
        }
        found.extend(run, player.choices())
    }
}
