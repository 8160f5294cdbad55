//! What the designer does in the playground.

use super::ground::Point;
use super::thing::Move;
use super::world::World;
use crate::expr::Value;

const SNEAKING_SPEED: f64 = 1.5;
/// A footstep is heard at this share of a listener's range.
const FOOTSTEP_LOUDNESS: f64 = 0.5;
const FOOTSTEPS_PER_SECOND: f64 = 2.0;
const NOISE_LOUDNESS: f64 = 1.5;
const ATTACK_REACH: f64 = 2.0;
const ATTACK_DAMAGE: f64 = 25.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    pub direction: Point,
    /// Slowly, and with no sound.
    pub is_sneaking: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// It holds until the next.
    Steer(Steering),
    MakeNoise,
    Attack,
    Send {
        npc: usize,
        event: String,
        payload: Value,
    },
}

impl World {
    fn living_player(&self) -> Option<usize> {
        let player = self.player?;
        if self.things[player].body.is_alive() { Some(player) } else { None }
    }

    pub(super) fn move_player(&mut self, seconds: f64) {
        let Some(index) = self.player else { return };
        let Steering { direction, is_sneaking } = self.steering;
        let player = &mut self.things[index];
        player.movement = Move::Still;
        if direction == Point::default() || !player.body.is_alive() {
            return;
        }
        player.speed = if is_sneaking { SNEAKING_SPEED } else { self.player_speed };
        let x = (player.at.x + direction.x).clamp(0.0, self.ground.far_corner.x);
        let y = (player.at.y + direction.y).clamp(0.0, self.ground.far_corner.y);
        if self.ground.walls.is_empty() {
            player.movement = Move::ByPath(Point { x, y });
        } else {
            // It slides along a wall that it walks into.
            let next = player.at.toward(Point { x, y }, player.speed * seconds);
            let tried = [next, Point { y: player.at.y, ..next }, Point { x: player.at.x, ..next }];
            if let Some(free) = tried.into_iter().find(|&place| self.ground.walls.is_free(place)) {
                player.step_to(free);
            }
        }
        let footsteps = |time: f64| (time * FOOTSTEPS_PER_SECOND).floor();
        if !is_sneaking && footsteps(self.seconds) > footsteps(self.seconds - seconds) {
            self.make_noise(self.things[index].at, FOOTSTEP_LOUDNESS);
        }
    }

    pub(super) fn let_player_make_noise(&mut self) {
        if let Some(player) = self.living_player() {
            self.make_noise(self.things[player].at, NOISE_LOUDNESS);
        }
    }

    /// At the nearest living character of another faction.
    pub(super) fn let_player_attack(&mut self) {
        let Some(player) = self.living_player() else { return };
        let own = &self.things[player];
        let is_foe = |&other: &usize| {
            let thing = &self.things[other];
            thing.is_character() && thing.body.is_alive() && thing.body.faction != own.body.faction
        };
        match self.nearest_among(player, self.seen_by(player, ATTACK_REACH).filter(is_foe)) {
            Some(victim) => {
                self.hit(player, victim, ATTACK_DAMAGE);
                self.make_noise(self.things[player].at, FOOTSTEP_LOUDNESS);
            }
            None => self.things[player].show("Out of reach", self.seconds),
        }
    }
}
