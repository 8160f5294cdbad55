//! The world's things, places and news, as a chart sees them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::FULL_HEALTH;
use super::senses::Report;
use crate::expr::Value;
use crate::playground::ground::Point;
use crate::playground::world::World;

/// It holds the number by which Lua knows the thing.
pub const THING_MEMBER: &str = "thing";

pub(super) const EVENTS: &[&str] =
    &["on_arrived", "on_blocked", "on_enemy_seen", "on_enemy_lost", "on_noise", "on_health", "on_ally"];

pub(super) fn place(point: Point) -> Value {
    Value::Record([("x", Value::Number(point.x)), ("y", Value::Number(point.y))].into_iter().collect())
}

pub(super) fn character(world: &World, index: usize) -> Value {
    let kind = ("kind".to_owned(), Value::Text(world.things[index].kind.clone()));
    let number = (THING_MEMBER.to_owned(), Value::Number((index + 1) as f64));
    Value::Object(Arc::new(BTreeMap::from([kind, number])))
}

fn number_in(value: &Value, name: &str) -> Option<f64> {
    let member = match value {
        Value::Object(members) => members.get(name),
        Value::Record(record) => record.get(name),
        _ => None,
    };
    match member? {
        Value::Number(number) if number.is_finite() => Some(*number),
        _ => None,
    }
}

pub(super) fn point_in(value: &Value) -> Option<Point> {
    Some(Point { x: number_in(value, "x")?, y: number_in(value, "y")? })
}

/// A Lua class gives the bare number.
pub(super) fn thing_in(world: &World, value: &Value) -> Option<usize> {
    let number = match value {
        Value::Number(number) => *number,
        _ => number_in(value, THING_MEMBER)?,
    };
    let index = (number as usize).checked_sub(1)?;
    if index < world.things.len() { Some(index) } else { None }
}

pub(super) fn event_of(world: &World, report: &Report) -> (String, Value) {
    let (name, payload) = match report {
        Report::Arrived => ("on_arrived", Value::Null),
        Report::Blocked => ("on_blocked", Value::Null),
        Report::Seen(enemy) => ("on_enemy_seen", character(world, *enemy)),
        Report::Lost(_) => ("on_enemy_lost", Value::Null),
        Report::Noise(at) => ("on_noise", place(*at)),
        Report::Hurt { health, .. } => ("on_health", Value::Number(health / FULL_HEALTH)),
        Report::Ally { topic, place } => return (format!("on_ally.{topic}"), place.clone()),
        Report::Named(name, payload) => (*name, payload.clone()),
    };
    (name.to_owned(), payload)
}
