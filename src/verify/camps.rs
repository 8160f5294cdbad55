//! States from which a hunt can set out: a few from just before and after each thing that it has seen done.

use std::rc::Rc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::model::{Locals, Model};
use super::play::{Played, StepChoices};
use crate::project::InstanceId;
use crate::text::IdVec;

const CAMPS_FOR_AN_EFFECT: usize = 16;

/// A state, with the run that led to it.
pub struct Camp {
    pub locals: Locals,
    pub length: usize,
    /// Absent before the start.
    origin: Option<(Rc<Camp>, StepChoices)>,
}

impl Camp {
    pub fn unstarted(model: &Model) -> Rc<Self> {
        Rc::new(Self { locals: model.unstarted(), length: 0, origin: None })
    }

    pub fn after(self: &Rc<Self>, step: StepChoices, locals: Locals) -> Rc<Self> {
        Rc::new(Self { locals, length: self.length + 1, origin: Some((self.clone(), step)) })
    }

    pub fn steps(&self) -> Vec<StepChoices> {
        let origins = std::iter::successors(self.origin.as_ref(), |(before, _)| before.origin.as_ref());
        let mut steps = Vec::from_iter(origins.map(|(_, step)| step.clone()));
        steps.reverse();
        steps
    }
}

/// One by one, since a long run would overflow the stack.
impl Drop for Camp {
    fn drop(&mut self) {
        let mut origin = self.origin.take();
        while let Some(mut before) = origin.and_then(|(before, _)| Rc::into_inner(before)) {
            origin = before.origin.take();
        }
    }
}

#[derive(Default)]
pub struct Ground {
    pub visits: usize,
    pub camps: Vec<Rc<Camp>>,
}

/// By instance and effect.
pub struct Camps(pub IdVec<InstanceId, Vec<Ground>>);

impl Camps {
    pub fn new(model: &Model) -> Self {
        Self(
            model
                .automata
                .iter()
                .map(|automaton| automaton.effects.iter().map(|_| Ground::default()).collect())
                .collect(),
        )
    }

    /// Returns whether its effect is new.
    pub fn visit(&mut self, played: Played, around: [&Rc<Camp>; 2], random: &mut Xoshiro256PlusPlus) -> bool {
        let ground = &mut self.0[played.turn.instance][played.made.effect as usize];
        ground.visits += 1;
        for camp in around {
            if ground.camps.len() < CAMPS_FOR_AN_EFFECT {
                ground.camps.push(camp.clone());
            } else if let Some(old) = ground.camps.get_mut(random.random_range(0..4 * CAMPS_FOR_AN_EFFECT))
                && camp.length <= 2 * old.length
            {
                *old = camp.clone();
            }
        }
        ground.visits == 1
    }
}
