//! Noises and blows, and the signs that show them.

use super::FULL_HEALTH;
use super::senses::Report;
use crate::playground::ground::Point;
use crate::playground::thing::{Move, Sort};
use crate::playground::world::World;

const SIGN_SECONDS: f64 = 0.6;

/// What is drawn for a moment.
#[derive(Clone, Copy, Debug)]
pub struct Sign {
    pub at: Point,
    pub kind: SignKind,
    began: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum SignKind {
    /// With how far the keenest ear hears it.
    Noise(f64),
    /// With where it lands.
    Blow(Point),
}

impl Sign {
    /// From 0 to 1, when it is gone.
    pub fn age_at(self, seconds: f64) -> f64 {
        (seconds - self.began) / SIGN_SECONDS
    }
}

impl World {
    /// The loudness multiplies the range at which it is heard.
    pub(in crate::playground) fn make_noise(&mut self, at: Point, loudness: f64) {
        let mut farthest = 0.0_f64;
        for listener in 0..self.characters {
            let thing = &self.things[listener];
            let range = thing.body.earshot * loudness;
            farthest = farthest.max(range);
            if range > 0.0 && thing.at.distance_to(at) <= range {
                self.report(listener, 0.0, Report::Noise(at));
            }
        }
        self.signs.push(Sign { at, kind: SignKind::Noise(farthest), began: self.seconds });
    }

    /// Less than 0 heals.
    pub(in crate::playground) fn hit(&mut self, by: usize, victim: usize, damage: f64) {
        let target = self.things[victim].at;
        self.things[by].face(target);
        self.signs.push(Sign { at: self.things[by].at, kind: SignKind::Blow(target), began: self.seconds });
        let health = (self.things[victim].body.health - damage).clamp(0.0, FULL_HEALTH);
        let thing = &mut self.things[victim];
        thing.body.health = health;
        if !thing.body.is_alive() {
            thing.movement = Move::Still;
            thing.body.is_walking = false;
            thing.body.token_for = None;
        }
        if self.things[victim].sort == Sort::Npc {
            self.report(victim, 0.0, Report::Hurt { by, health });
        }
    }
}
