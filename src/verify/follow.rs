//! Tries a view's run on the whole model. Where that fails, it names the instances whose states the view must hold.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::automaton::UNSTARTED;
use super::model::{Locals, Model, Turn};
use super::paths::{Sketch, SketchedTurn};
use super::play::{Ending, Played, Player, StepChoices};
use super::view::View;
use crate::project::InstanceId;

/// Instances outside the view may need a few laps before they too repeat themselves.
const MAX_LAPS: usize = 12;
const MAX_WAYS_TRIED: usize = 20_000;

/// A run of the whole model.
#[derive(Clone, Debug, Default)]
pub struct Itinerary {
    pub steps: Vec<StepChoices>,
    /// The step that comes again after the last.
    pub loop_start: Option<usize>,
}

impl Itinerary {
    /// The state before each step, and the one after the last.
    pub fn states(&self, model: &Model) -> Vec<Locals> {
        let mut player = Player::new(model);
        let mut states = vec![model.unstarted()];
        for (index, choices) in self.steps.iter().enumerate() {
            player.replay(&states[index], choices);
            states.push(player.locals.clone());
        }
        states
    }

    /// Whether each step finds the moves that it picks.
    pub fn is_playable(&self, model: &Model) -> bool {
        let mut player = Player::new(model);
        let mut locals = model.unstarted();
        for choices in &self.steps {
            if player.replay(&locals, choices) != Ending::Settled {
                return false;
            }
            locals.clone_from(&player.locals);
        }
        true
    }
}

struct Follower<'a> {
    view: &'a View<'a>,
    sketches: Vec<&'a Sketch<'a>>,
    stem_length: usize,
    lap_length: usize,
    wanted_ending: Option<Ending>,
    /// The state before each step so far.
    states: Vec<Locals>,
    itinerary: Itinerary,
    tried: HashSet<(usize, Locals)>,
    ways_tried: usize,
    /// The step and the turn at which the furthest attempt failed.
    furthest: (usize, usize),
    /// Who was to blame for that.
    blamed: BTreeSet<InstanceId>,
}

/// With no lap, the last step is only the beginning of one, which must have the `ending` if there is one.
pub fn follow(
    view: &View,
    stem: &[Sketch],
    lap: &[Sketch],
    ending: Option<Ending>,
) -> Result<Itinerary, BTreeSet<InstanceId>> {
    let laps = std::iter::repeat_n(lap, MAX_LAPS).flatten();
    let sketches = Vec::from_iter(stem.iter().chain(laps));
    let liars = nearest(view, liars(view, &sketches[..stem.len() + 2 * lap.len()]));
    if !liars.is_empty() {
        return Err(liars);
    }
    let mut follower = Follower {
        view,
        sketches,
        stem_length: stem.len(),
        lap_length: lap.len(),
        wanted_ending: ending,
        states: vec![view.model.unstarted()],
        itinerary: Itinerary::default(),
        tried: HashSet::default(),
        ways_tried: 0,
        furthest: (0, 0),
        blamed: BTreeSet::new(),
    };
    if follower.run() { Ok(follower.itinerary) } else { Err(follower.blamed) }
}

/// The instances outside the view that could not take their turns in that order, whatever else they heard.
fn liars(view: &View, sketches: &[&Sketch]) -> BTreeSet<InstanceId> {
    let seen = HashSet::from_iter(view.all_turns());
    let forgetful = sketches.iter().flat_map(|sketch| &sketch.turns).filter(|sketched| sketched.to.is_none());
    let mut instances = BTreeSet::from_iter(forgetful.map(|sketched| sketched.turn.instance));
    instances.retain(|&instance| !can_play_its_part(view, instance, sketches, &seen));
    instances
}

/// Between its sketched turns, the instance may take any that the view has not `seen`.
fn can_play_its_part(view: &View, instance: InstanceId, sketches: &[&Sketch], seen: &HashSet<Turn>) -> bool {
    let tables = &view.model.automata[instance].tables;
    let unseen = Vec::from_iter((0..tables.len()).filter(|&table| !seen.contains(&Turn { instance, table })));
    let mut states = BTreeSet::from([UNSTARTED]);
    for SketchedTurn { turn, label, .. } in sketches.iter().flat_map(|sketch| &sketch.turns) {
        if turn.instance != instance {
            continue;
        }
        let mut open = Vec::from_iter(states.iter().copied());
        while let Some(state) = open.pop() {
            for made in unseen.iter().flat_map(|&table| tables[table].row(state)) {
                if states.insert(made.to) {
                    open.push(made.to);
                }
            }
        }
        let moves = states.iter().flat_map(|&state| tables[turn.table].row(state));
        states = moves.filter(|&&made| view.label(instance, made) == **label).map(|made| made.to).collect();
        if states.is_empty() {
            return false;
        }
    }
    true
}

/// Those whose events reach the view in the fewest hops. They are the likeliest to bear on the question.
fn nearest(view: &View, instances: BTreeSet<InstanceId>) -> BTreeSet<InstanceId> {
    let mut near = BTreeSet::from_iter(view.levels.iter().copied());
    loop {
        let wider = &near | &senders_to(view, &near);
        let found = &wider & &instances;
        if !found.is_empty() {
            return found;
        }
        if wider == near {
            return instances;
        }
        near = wider;
    }
}

fn senders_to(view: &View, hearers: &BTreeSet<InstanceId>) -> BTreeSet<InstanceId> {
    let is_heard = |&event: &usize| view.turns_on(event).iter().any(|kept| hearers.contains(&kept.turn.instance));
    let mut senders = BTreeSet::new();
    for turn in view.all_turns() {
        if view.possible.sent_in(turn).iter().any(is_heard) {
            senders.insert(turn.instance);
        }
    }
    senders
}

impl<'a> Follower<'a> {
    fn blame(&mut self, turn: usize, instances: impl IntoIterator<Item = InstanceId>) {
        let place = (self.itinerary.steps.len(), turn);
        if place >= self.furthest {
            self.furthest = place;
            self.blamed = instances.into_iter().collect();
        }
    }

    fn closes_loop(&mut self) -> bool {
        let index = self.itinerary.steps.len();
        let is_between_laps = self.lap_length > 0
            && index >= self.stem_length
            && (index - self.stem_length).is_multiple_of(self.lap_length);
        if is_between_laps {
            let mut lap_starts = (self.stem_length..index).step_by(self.lap_length);
            self.itinerary.loop_start = lap_starts.find(|&earlier| self.states[earlier] == self.states[index]);
        }
        self.itinerary.loop_start.is_some()
    }

    /// Depth first, with a player for each step so far.
    fn run(&mut self) -> bool {
        let Some(first) = self.player() else { return false };
        let mut players = vec![first];
        while let Some(player) = players.last_mut() {
            let index = self.itinerary.steps.len();
            let sketch = self.sketches[index];
            let mut matched = 0;
            let Some(ending) = player.next(|played| self.admits(sketch, &mut matched, played)) else {
                players.pop();
                self.go_back();
                continue;
            };
            self.ways_tried += 1;
            let is_last = self.lap_length == 0 && index + 1 == self.sketches.len();
            if is_last && matched == sketch.turns.len() && self.may_end_with(ending) {
                self.itinerary.steps.push(player.choices());
                return true;
            }
            if self.ways_tried > MAX_WAYS_TRIED + self.sketches.len() {
                return false;
            }
            if !is_last && ending == Ending::Settled && self.tried.insert((index, player.locals.clone())) {
                self.itinerary.steps.push(player.choices());
                self.states.push(player.locals.clone());
                if self.closes_loop() {
                    return true;
                }
                match self.player() {
                    Some(next) => players.push(next),
                    None => self.go_back(),
                }
            }
        }
        false
    }

    fn may_end_with(&self, ending: Ending) -> bool {
        match self.wanted_ending {
            Some(wanted) => ending == wanted,
            None => ending != Ending::Abandoned,
        }
    }

    fn go_back(&mut self) {
        self.itinerary.steps.pop();
        self.states.pop();
    }

    /// For the next step, if there is one and it may come.
    fn player(&mut self) -> Option<Player<'a>> {
        let model = self.view.model;
        let index = self.itinerary.steps.len();
        let state = self.states[index].clone();
        let Some(&sketch) = self.sketches.get(index) else {
            let before = self.states[index - self.lap_length].clone();
            self.blame(0, state.ids().filter(|&instance| before[instance] != state[instance]));
            return None;
        };
        if let Some(stimulus) = model.stimuli.iter().find(|stimulus| stimulus.occasion == sketch.occasion)
            && !stimulus.may_come(&state)
        {
            self.blame(0, stimulus.gates.iter().map(|gate| gate.instance));
            return None;
        }
        let mut player = Player::new(model);
        player.begin(&state, sketch.occasion);
        Some(player)
    }

    /// A turn that the view leaves out may go any way.
    fn admits(&mut self, sketch: &Sketch, matched: &mut usize, played: Played) -> bool {
        let Some(expected) = sketch.turns.get(*matched) else { return true };
        if expected.turn != played.turn {
            return true;
        }
        let fits = self.view.label(played.turn.instance, played.made) == *expected.label
            && expected.to.is_none_or(|to| to == played.made.to);
        if fits {
            *matched += 1;
        } else if expected.to.is_none() {
            self.blame(*matched, [played.turn.instance]);
        }
        fits
    }
}
