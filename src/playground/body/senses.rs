//! What a body sees, and the news that it is to be told.

use std::f64::consts::{PI, TAU};

use super::Cone;
use crate::expr::Value;
use crate::playground::ground::Point;
use crate::playground::thing::Move;
use crate::playground::world::World;

/// Once it sees an enemy, it cannot lose it by turning while it is this near.
const FELT_METRES: f64 = 2.0;
const ARMS_LENGTH: f64 = 1.0;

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

impl World {
    pub(super) fn report(&mut self, to: usize, delay: f64, report: Report) {
        let body = &mut self.things[to].body;
        if !body.is_numb {
            body.reports.push((self.seconds + delay, report));
        }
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
}
