//! What a body sees, hears and feels.

use std::f64::consts::{PI, TAU};

use super::{Cone, FULL_HEALTH};
use crate::expr::Value;
use crate::playground::ground::Point;
use crate::playground::thing::{Move, Sort};
use crate::playground::world::World;

/// Once it sees an enemy, it cannot lose it by turning while it is this near.
const FELT_METRES: f64 = 2.0;
const ARMS_LENGTH: f64 = 1.0;
const SIGN_SECONDS: f64 = 0.6;

#[derive(Clone, Debug)]
pub(super) enum Report {
    Arrived,
    Blocked,
    Seen(usize),
    Lost(usize),
    Noise(Point),
    Hurt { by: usize, health: f64 },
    Ally { topic: String, place: Value },
    Named(&'static str, Value),
}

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
    pub(super) fn report(&mut self, to: usize, delay: f64, report: Report) {
        self.things[to].body.reports.push((self.seconds + delay, report));
    }

    pub(super) fn take_due_reports(&mut self, me: usize) -> Vec<Report> {
        let due = self.things[me].body.reports.extract_if(.., |(time, _)| *time <= self.seconds);
        due.map(|(_, report)| report).collect()
    }

    /// A walk to where its enemy stands ends beside that enemy, as it does where bodies collide.
    pub(in crate::playground) fn stop_chasers_short(&mut self) {
        for chaser in 0..self.characters {
            let thing = &self.things[chaser];
            let (Some(enemy), Move::ByPath(goal)) = (thing.body.seen, thing.movement) else { continue };
            let there = self.things[enemy].at;
            if there.distance_to(thing.at) <= ARMS_LENGTH && there.distance_to(goal) <= ARMS_LENGTH {
                self.things[chaser].movement = Move::Arrived;
            }
        }
    }

    pub(super) fn end_of_move(&mut self, me: usize) -> Option<Report> {
        let thing = &mut self.things[me];
        if !thing.body.is_walking || matches!(thing.movement, Move::ByPath(_)) {
            return None;
        }
        thing.body.is_walking = false;
        Some(if thing.movement == Move::Arrived { Report::Arrived } else { Report::Blocked })
    }

    pub(super) fn is_enemy(&self, me: usize, other: usize) -> bool {
        let factions = (self.things[me].body.faction, self.things[other].body.faction);
        self.things[other].is_character() && other != me && self.enmities.contains(&factions)
    }

    pub(in crate::playground) fn nearest_among(&self, me: usize, others: impl Iterator<Item = usize>) -> Option<usize> {
        let distance = |other: &usize| self.things[me].at.distance_to(self.things[*other].at);
        others.min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }

    fn sees(&self, me: usize, enemy: usize, cone: Cone, felt_metres: f64) -> bool {
        let own = &self.things[me];
        let other = &self.things[enemy];
        let turn = (own.at.heading_to(other.at) - own.body.heading() + PI).rem_euclid(TAU) - PI;
        let is_ahead = turn.abs().to_degrees() <= cone.degrees / 2.0;
        let is_felt = own.at.distance_to(other.at) <= felt_metres;
        other.body.is_alive() && (is_ahead || is_felt) && self.is_within(me, enemy, cone.range)
    }

    /// It keeps its eye on one enemy until that is lost.
    pub(super) fn look_for_enemies(&mut self, me: usize) -> Option<Report> {
        let body = &self.things[me].body;
        let cone = body.sight?;
        if !body.is_alive() {
            return None;
        }
        if let Some(enemy) = body.seen {
            if self.sees(me, enemy, cone, FELT_METRES) {
                return None;
            }
            self.things[me].body.seen = None;
            return Some(Report::Lost(enemy));
        }
        let around = self.ground.around(self.things[me].at, cone.range);
        let in_sight = around.filter(|&other| self.is_enemy(me, other) && self.sees(me, other, cone, 0.0));
        let enemy = self.nearest_among(me, in_sight)?;
        self.things[me].body.seen = Some(enemy);
        Some(Report::Seen(enemy))
    }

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
        self.things[victim].body.health = health;
        if self.things[victim].sort == Sort::Npc {
            self.report(victim, 0.0, Report::Hurt { by, health });
        }
    }
}
