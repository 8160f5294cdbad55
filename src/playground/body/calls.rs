//! The calls of the standard body. They do what those of `assets/runtime/gdscript/standard_body.gd` do.

use std::f64::consts::TAU;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::senses::Report;
use super::{Body, Cone, words};
use crate::expr::Value;
use crate::playground::ground::Point;
use crate::playground::thing::{Move, Sort};
use crate::playground::world::World;

/// The grid of what is near allows for no more.
const TOP_SPEED: f64 = 10.0;
const MOST_MISSING_PLACES: usize = 10;

pub(super) type Answerer = fn(&mut Call) -> Value;

pub(super) const CALLS: &[(&str, Answerer)] = &[
    ("here", |call| words::place(call.here())),
    ("placeOf", |call| words::place(call.place_or_here(0))),
    ("distanceTo", |call| Value::Number(call.here().distance_to(call.place_or_here(0)))),
    ("face", |call| call.face(call.place_or_here(0))),
    ("turnBy", |call| call.face(call.here().moved(call.body().heading() + call.number(0).to_radians(), 1.0))),
    ("goTo", |call| call.go_to(call.number(1))),
    ("halt", |call| call.halt()),
    ("placeNear", |call| call.place_near(call.place_or_here(0), call.number(1))),
    ("placeAwayFrom", |call| call.place_away_from(call.place_or_here(0), call.number(1))),
    ("placeNamed", |call| call.place_named()),
    ("waypointCount", |call| Value::Number(call.body().route.len() as f64)),
    ("waypoint", |call| call.waypoint()),
    ("leader", |call| call.leader().map_or(Value::Null, |leader| words::character(call.world, leader))),
    ("watch", |call| call.watch(Cone { range: call.number(0), degrees: call.number(1) })),
    ("listen", |call| call.listen()),
    ("strike", |call| call.attack(call.number(1), call.number(2))),
    ("shootAt", |call| call.attack(call.number(1), f64::INFINITY)),
    ("takeToken", |call| call.take_token()),
    ("returnToken", |call| call.hold_token_for(None)),
    ("tellAllies", |call| call.tell_allies()),
    ("playAnimation", |call| call.show(&format!("({})", call.text(0)))),
    ("playSound", |call| call.show(&format!("({})", call.text(0)))),
    ("say", |call| call.show(&call.text(0))),
];

pub(super) struct Call<'a> {
    pub world: &'a mut World,
    pub me: usize,
    pub random: &'a mut Xoshiro256PlusPlus,
    pub arguments: &'a [Value],
}

impl Call<'_> {
    /// 0 for what is no number.
    pub fn number(&self, place: usize) -> f64 {
        match self.arguments.get(place) {
            Some(Value::Number(number)) if number.is_finite() => *number,
            _ => 0.0,
        }
    }

    pub fn text(&self, place: usize) -> String {
        self.arguments.get(place).map(Value::to_string).unwrap_or_default()
    }

    pub fn thing(&self, place: usize) -> Option<usize> {
        words::thing_in(self.world, self.arguments.get(place)?)
    }

    /// That of a thing, or one that is given as such.
    fn place(&self, place: usize) -> Option<Point> {
        match self.thing(place) {
            Some(thing) => Some(self.world.things[thing].at),
            None => words::point_in(self.arguments.get(place)?),
        }
    }

    pub fn place_or_here(&self, place: usize) -> Point {
        self.place(place).unwrap_or(self.here())
    }

    pub fn here(&self) -> Point {
        self.world.things[self.me].at
    }

    pub fn body(&self) -> &Body {
        &self.world.things[self.me].body
    }

    pub fn body_mut(&mut self) -> &mut Body {
        &mut self.world.things[self.me].body
    }

    fn face(&mut self, place: Point) -> Value {
        self.world.things[self.me].face(place);
        Value::Null
    }

    pub fn go_to(&mut self, speed: f64) -> Value {
        if !self.body().is_alive() {
            return Value::Null;
        }
        let movement = self.place(0).map_or(Move::Unreachable, Move::ByPath);
        let thing = &mut self.world.things[self.me];
        thing.movement = movement;
        thing.speed = speed.clamp(0.0, TOP_SPEED);
        thing.body.is_walking = true;
        Value::Null
    }

    fn halt(&mut self) -> Value {
        self.world.things[self.me].movement = Move::Still;
        self.body_mut().is_walking = false;
        Value::Null
    }

    pub fn place_near(&mut self, centre: Point, radius: f64) -> Value {
        let heading = self.random.random::<f64>() * TAU;
        let distance = radius * self.random.random::<f64>().sqrt();
        words::place(self.world.ground.walls.nearest_free(centre.moved(heading, distance)))
    }

    /// It tries straight away first, and turns aside where a wall leaves it little room.
    pub fn place_away_from(&self, threat: Point, metres: f64) -> Value {
        let here = self.here();
        let away = if threat == here { self.body().heading() + TAU / 2.0 } else { threat.heading_to(here) };
        let mut best = here;
        for degrees in [0.0_f64, 45.0, -45.0, 90.0, -90.0] {
            let tried = self.world.ground.walls.nearest_free(here.moved(away + degrees.to_radians(), metres));
            if tried.distance_to(threat) > best.distance_to(threat) {
                best = tried;
            }
        }
        words::place(best)
    }

    fn place_named(&mut self) -> Value {
        let label = self.text(0);
        let things = &self.world.things;
        let named = (0..things.len()).filter(|&index| *things[index].kind == label && index != self.me);
        if let Some(nearest) = self.world.nearest_among(self.me, named) {
            return words::place(things[nearest].at);
        }
        if self.world.missing_places.len() < MOST_MISSING_PLACES {
            self.world.missing_places.insert(label);
        }
        Value::Null
    }

    /// After the last comes the first again.
    fn waypoint(&self) -> Value {
        let route = &self.body().route;
        match (self.number(0) as i64).checked_rem_euclid(route.len() as i64) {
            Some(index) => words::place(route[index as usize]),
            None => words::place(self.here()),
        }
    }

    /// The player if it is of the NPC's faction, and otherwise the faction's first NPC.
    pub fn leader(&self) -> Option<usize> {
        let is_ally = |&other: &usize| self.world.things[other].body.faction == self.body().faction;
        let leader = self.world.player.into_iter().chain(0..self.world.characters).find(is_ally)?;
        if leader == self.me { None } else { Some(leader) }
    }

    fn watch(&mut self, cone: Cone) -> Value {
        self.body_mut().sight = if cone.range > 0.0 { Some(cone) } else { None };
        Value::Null
    }

    fn listen(&mut self) -> Value {
        self.body_mut().earshot = self.number(0);
        Value::Null
    }

    /// It hits at once, unless a wall is in the way.
    pub fn attack(&mut self, damage: f64, reach: f64) -> Value {
        if let Some(victim) = self.thing(0)
            && self.body().is_alive()
            && self.world.is_within(self.me, victim, reach)
        {
            self.world.hit(self.me, victim, damage);
        }
        Value::Null
    }

    fn hold_token_for(&mut self, victim: Option<usize>) -> Value {
        self.body_mut().token_for = victim;
        Value::Null
    }

    fn take_token(&mut self) -> Value {
        self.hold_token_for(None);
        let Some(victim) = self.thing(0) else { return Value::Boolean(false) };
        let characters = &self.world.things[..self.world.characters];
        let holders = characters.iter().filter(|other| other.body.token_for == Some(victim)).count();
        let is_free = (holders as f64) < self.number(1);
        if is_free {
            self.hold_token_for(Some(victim));
        }
        Value::Boolean(is_free)
    }

    fn tell_allies(&mut self) -> Value {
        let place = self.arguments.get(1).cloned().unwrap_or_default();
        let report = Report::Ally { topic: self.text(0), place };
        for ally in (0..self.world.characters).filter(|&other| other != self.me) {
            let thing = &self.world.things[ally];
            let is_near = thing.at.distance_to(self.here()) <= self.number(2);
            if thing.sort == Sort::Npc && thing.body.faction == self.body().faction && is_near {
                self.world.report(ally, 0.0, report.clone());
            }
        }
        Value::Null
    }

    pub fn show(&mut self, words: &str) -> Value {
        self.world.things[self.me].show(words, self.world.seconds);
        Value::Null
    }
}
