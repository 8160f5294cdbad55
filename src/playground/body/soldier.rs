//! The shooter's calls and events, which are older than the standard body, in terms of it.
//! `assets/runtime/gdscript/soldier_body.gd` is the same for Godot.

use std::f64::consts::FRAC_PI_2;

use super::Cone;
use super::calls::{Answerer, Call};
use super::senses::Report;
use super::words::{character, place};
use crate::expr::Value;
use crate::playground::ground::Point;
use crate::playground::world::World;

const SIGHT: Cone = Cone { range: 12.0, degrees: 200.0 };
const RUN_SPEED: f64 = 3.0;
const BURST_DAMAGE: f64 = 10.0;
const SWING_DAMAGE: f64 = 20.0;
const SWING_REACH: f64 = 2.0;
/// Of a burst, a swing and a spoken line.
const DEED_SECONDS: f64 = 0.6;

pub(super) const EVENTS: &[&str] = &[
    "on_burst_finished",
    "on_character_died",
    "on_character_hidden",
    "on_character_moved",
    "on_character_seen",
    "on_gun_equipped",
    "on_health_changed",
    "on_hit",
    "on_line_finished",
    "on_moved",
    "on_run_arrived",
    "on_run_no_path",
    "on_shield_changed",
    "on_shots_blocked",
    "on_swing_finished",
];

pub(super) const CALLS: &[(&str, Answerer)] = &[
    ("positionOf", |call| place(call.place_or_here(0))),
    ("isEnemy", |call| Value::Boolean(call.thing(0).is_some_and(|who| call.world.is_enemy(call.me, who)))),
    ("isAlive", |call| Value::Boolean(call.thing(0).is_some_and(|who| call.world.things[who].body.is_alive()))),
    ("isLeader", |call| Value::Boolean(call.thing(0).is_some() && call.thing(0) == call.leader())),
    ("hasEnemyInView", |call| Value::Boolean(call.body().seen.is_some())),
    ("hasEnemyWithin", |call| {
        Value::Boolean(call.body().seen.is_some() && call.here().distance_to(threat(call)) <= call.number(0))
    }),
    ("nearestEnemy", |call| call.body().seen.map_or(Value::Null, |enemy| character(call.world, enemy))),
    ("pointNear", |call| call.place_near(call.place_or_here(0), call.number(1))),
    ("hidingPlaceWithin", |call| call.place_near(call.here(), call.number(0))),
    ("firingPointFor", |call| call.place_near(call.place_or_here(0), call.number(1))),
    ("pointAwayFrom", |call| call.place_away_from(call.place_or_here(0), call.number(1))),
    ("pointAwayFromEnemies", |call| call.place_away_from(threat(call), call.number(0))),
    ("pointBesideEnemies", |call| {
        let beside = call.here().moved(call.here().heading_to(threat(call)) + FRAC_PI_2, call.number(0));
        call.place_near(beside, 0.0)
    }),
    ("runTo", |call| call.go_to(RUN_SPEED)),
    ("crouch", |call| call.show("(crouch)")),
    ("standUp", |call| call.show("(stand)")),
    ("openFire", open_fire),
    ("ceaseFire", |call| forget(call, &["on_burst_finished", "on_shots_blocked"])),
    ("swingAt", |call| {
        call.attack(SWING_DAMAGE, SWING_REACH);
        end_with(call, "on_swing_finished")
    }),
    ("say", |call| {
        call.show(&call.text(0));
        end_with(call, "on_line_finished")
    }),
];

/// Where it and its enemy were when the charts were last told.
#[derive(Default)]
pub(super) struct Soldier {
    own_place: Option<Point>,
    enemy_place: Option<Point>,
}

fn threat(call: &Call) -> Point {
    call.body().seen.map_or(call.here(), |enemy| call.world.things[enemy].at)
}

fn forget(call: &mut Call, events: &[&str]) -> Value {
    call.body_mut().reports.retain(|(_, report)| !matches!(report, Report::Named(name, _) if events.contains(name)));
    Value::Null
}

/// In place of the end of an earlier deed of its kind.
fn end_with(call: &mut Call, event: &'static str) -> Value {
    forget(call, &[event]);
    call.world.report(call.me, DEED_SECONDS, Report::Named(event, Value::Null));
    Value::Null
}

fn open_fire(call: &mut Call) -> Value {
    let is_clear = call.thing(0).is_some_and(|victim| call.world.is_within(call.me, victim, f64::INFINITY));
    call.attack(BURST_DAMAGE, f64::INFINITY);
    end_with(call, if is_clear { "on_burst_finished" } else { "on_shots_blocked" })
}

pub(super) fn events_of(world: &World, report: &Report) -> Vec<(String, Value)> {
    let events = match *report {
        Report::Arrived => vec![("on_run_arrived", Value::Null)],
        Report::Blocked => vec![("on_run_no_path", Value::Null)],
        Report::Seen(who) => vec![("on_character_seen", character(world, who))],
        Report::Lost(who) if world.things[who].body.is_alive() => vec![("on_character_hidden", character(world, who))],
        Report::Lost(who) => vec![("on_character_died", character(world, who))],
        Report::Hurt { by, health } => {
            vec![("on_hit", character(world, by)), ("on_health_changed", Value::Number(health))]
        }
        _ => Vec::new(),
    };
    events.into_iter().map(|(name, payload)| (name.to_owned(), payload)).collect()
}

impl Soldier {
    /// Its sensors begin by assuming a full shield and no gun.
    pub fn equipped(world: &mut World, me: usize) -> Self {
        world.things[me].body.sight = Some(SIGHT);
        world.report(me, 0.0, Report::Named("on_gun_equipped", Value::Null));
        world.report(me, 0.0, Report::Named("on_shield_changed", Value::Number(0.0)));
        Self::default()
    }

    pub fn moves_seen(&mut self, world: &World, me: usize) -> Vec<(String, Value)> {
        let mut events = Vec::new();
        let own = &world.things[me];
        if self.own_place.replace(own.at) != Some(own.at) {
            events.push(("on_moved".to_owned(), place(own.at)));
        }
        if let Some(enemy) = own.body.seen
            && self.enemy_place.replace(world.things[enemy].at) != Some(world.things[enemy].at)
        {
            events.push(("on_character_moved".to_owned(), character(world, enemy)));
        }
        events
    }
}
