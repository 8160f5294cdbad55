//! Steps of the whole model, one state at a time. It takes turns and empties the queues as the engine does.

use std::collections::VecDeque;

use super::automaton::{Local, Move};
use super::effect::Effect;
use super::model::{Locals, Model, OccasionId, Turn};

/// A turn as it was taken.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub turn: Turn,
    pub from: Local,
    pub made: Move,
}

impl Played {
    pub fn effect(self, model: &Model) -> &Effect {
        model.automata[self.turn.instance].effect(self.made)
    }
}

/// One way through a step: at each turn with several moves, the index of the one that is made.
#[derive(Clone, Debug, PartialEq)]
pub struct StepChoices {
    pub occasion: OccasionId,
    pub picks: Box<[u32]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Settled,
    /// A turn never ends.
    Endless,
    /// It passes the limit on deliveries.
    Overrun,
    /// The caller refused a move, or a partial automaton has none.
    Abandoned,
}

/// One that a step has come to.
pub struct Position {
    pub occasion: OccasionId,
    /// How many the step has played by then.
    pub turns: usize,
    pub is_settled: bool,
}

/// A choice among the moves of a turn.
struct Pick {
    index: u32,
    move_count: u32,
}

/// Goes through every way of one step, like an odometer.
pub struct Player<'a> {
    model: &'a Model,
    occasion: OccasionId,
    picks: Vec<Pick>,
    is_finished: bool,
    ai_queue: VecDeque<OccasionId>,
    game_queue: VecDeque<OccasionId>,
    /// Where the last way left the instances.
    pub locals: Locals,
    pub played: Vec<Played>,
    pub positions: Vec<Position>,
}

impl<'a> Player<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            occasion: 0,
            picks: Vec::new(),
            is_finished: true,
            ai_queue: VecDeque::new(),
            game_queue: VecDeque::new(),
            locals: model.unstarted(),
            played: Vec::new(),
            positions: Vec::new(),
        }
    }

    pub fn begin(&mut self, from: &[Local], occasion: OccasionId) {
        self.occasion = occasion;
        self.is_finished = false;
        self.picks.clear();
        self.played.clear();
        self.locals.copy_from_slice(from);
    }

    pub fn replay(&mut self, from: &[Local], choices: &StepChoices) -> Ending {
        let mut picks = choices.picks.iter();
        self.choose(from, choices.occasion, |count| picks.next().map_or(0, |pick| pick % count))
    }

    /// `pick` is told how many moves there are.
    pub fn choose(&mut self, from: &[Local], occasion: OccasionId, pick: impl FnMut(u32) -> u32) -> Ending {
        self.begin(from, occasion);
        self.play(pick, |_| true)
    }

    /// Plays the next way, as far as `admits` accepts its turns.
    pub fn next(&mut self, admits: impl FnMut(Played) -> bool) -> Option<Ending> {
        if self.is_finished {
            while self.picks.last().is_some_and(|pick| pick.index + 1 >= pick.move_count) {
                self.picks.pop();
            }
            let last_open = self.picks.last_mut()?;
            last_open.index += 1;
            self.undo_turns();
        }
        Some(self.play(|_| 0, admits))
    }

    fn undo_turns(&mut self) {
        for played in self.played.drain(..).rev() {
            self.locals[played.turn.instance] = played.from;
        }
    }

    pub fn choices(&self) -> StepChoices {
        StepChoices { occasion: self.occasion, picks: self.picks.iter().map(|pick| pick.index).collect() }
    }

    fn play(&mut self, mut pick: impl FnMut(u32) -> u32, mut admits: impl FnMut(Played) -> bool) -> Ending {
        let model = self.model;
        let mut occasion = self.occasion;
        let mut picks_used = 0;
        let mut deliveries = usize::from(model.occasions[occasion].delivered().is_some());
        self.is_finished = true;
        self.ai_queue.clear();
        self.game_queue.clear();
        self.positions.clear();
        loop {
            for &turn in &model.occasions[occasion].turns {
                let from = self.locals[turn.instance];
                let made = match model.table(turn).row(from) {
                    [] => return Ending::Abandoned,
                    [only] => *only,
                    several => {
                        if picks_used == self.picks.len() {
                            let move_count = several.len() as u32;
                            self.picks.push(Pick { index: pick(move_count), move_count });
                        }
                        let index = self.picks[picks_used].index;
                        picks_used += 1;
                        several[index as usize]
                    }
                };
                let played = Played { turn, from, made };
                self.locals[turn.instance] = made.to;
                self.played.push(played);
                if !admits(played) {
                    return Ending::Abandoned;
                }
                let effect = played.effect(model);
                if effect.is_runaway {
                    return Ending::Endless;
                }
                for send in &effect.sends {
                    let queue = if send.through_game { &mut self.game_queue } else { &mut self.ai_queue };
                    queue.push_back(send.occasion);
                }
            }
            let next = self.ai_queue.pop_front().or_else(|| self.game_queue.pop_front());
            self.positions.push(Position { occasion, turns: self.played.len(), is_settled: next.is_none() });
            let Some(next) = next else { return Ending::Settled };
            if deliveries == model.machine.max_deliveries {
                return Ending::Overrun;
            }
            occasion = next;
            deliveries += 1;
        }
    }
}
