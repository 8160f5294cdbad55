//! An itinerary played out on the model: each turn of each step, and each position.

use super::effect::Fact;
use super::follow::Itinerary;
use super::formula::{Atom, Formula, Sight};
use super::model::{Locals, Model, OccasionId};
use super::play::{Played, Player};
use super::time::Rule;
use super::word::Word;

pub struct Plan<'a> {
    pub model: &'a Model,
    pub steps: Vec<Planned>,
    pub loop_start: Option<usize>,
    pub lap_length: usize,
    atoms: Vec<Atom>,
    /// Each with its step, and which of the atoms are true there.
    positions: Vec<(usize, Vec<bool>)>,
}

pub struct Planned {
    pub occasion: OccasionId,
    pub played: Vec<Played>,
}

impl<'a> Plan<'a> {
    /// A loop is gone round so many times. Only these atoms can be asked about.
    pub fn new(model: &'a Model, itinerary: &Itinerary, laps: usize, atoms: Vec<Atom>) -> Self {
        let lap = &itinerary.steps[itinerary.loop_start.unwrap_or(itinerary.steps.len())..];
        let loop_start = itinerary.loop_start;
        let mut plan =
            Self { model, steps: Vec::new(), loop_start, lap_length: lap.len(), atoms, positions: Vec::new() };
        let mut player = Player::new(model);
        let mut locals = model.unstarted();
        for choices in itinerary.steps.iter().chain(std::iter::repeat_n(lap, laps - 1).flatten()) {
            player.replay(&locals, choices);
            plan.add_positions(&player, &mut locals);
            locals.clone_from(&player.locals);
            plan.steps.push(Planned { occasion: choices.occasion, played: player.played.clone() });
        }
        plan
    }

    fn add_positions(&mut self, player: &Player, locals: &mut Locals) {
        let model = self.model;
        let mut first_turn = 0;
        for position in &player.positions {
            let turns = &player.played[first_turn..position.turns];
            first_turn = position.turns;
            for played in turns {
                locals[played.turn.instance] = played.made.to;
            }
            let occasion = &model.occasions[position.occasion];
            let sight = Sight {
                machine: &model.machine,
                npc_of: &|instance| &model.automata[instance].states[locals[instance] as usize],
                has_happened: &|fact: Fact| turns.iter().any(|played| played.effect(model).facts.contains(&fact)),
                delivered: occasion.delivered().map(|event| (event, occasion.payload.as_ref())),
                is_settled: position.is_settled,
            };
            self.positions.push((self.steps.len(), self.atoms.iter().map(|atom| sight.shows(atom)).collect()));
        }
    }

    pub fn begins_lap(&self, step: usize) -> bool {
        self.loop_start.is_some_and(|start| step >= start && (step - start).is_multiple_of(self.lap_length))
    }

    fn is_true(&self, position: usize, atom: &Atom) -> bool {
        self.atoms.iter().position(|other| other == atom).is_some_and(|index| self.positions[position].1[index])
    }

    pub fn violates(&self, formula: &Formula<Atom>) -> bool {
        let loop_start = self.loop_start.map(|start| self.positions.partition_point(|(step, _)| *step < start));
        let value = |position, atom: &Atom| self.is_true(position, atom);
        Word { length: self.positions.len(), loop_start, value }.violates(formula)
    }

    /// The first and last step of each of the rule's episodes, and whether it has ended by then.
    pub fn episodes(&self, rule: &Rule) -> impl Iterator<Item = ([usize; 2], bool)> + use<> {
        let mut episodes = Vec::new();
        for episode in rule.episodes(self.positions.len(), |position, atom| self.is_true(position, atom)) {
            let last = episode.end.map_or(self.steps.len() - 1, |end| self.positions[end].0);
            episodes.push(([self.positions[episode.start].0, last], episode.end.is_some()));
        }
        episodes.into_iter()
    }
}
