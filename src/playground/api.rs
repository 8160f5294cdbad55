//! The table `game`, through which one NPC's classes sense and act. A thing is its index plus one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{FromLua, FromLuaMulti, IntoLua, IntoLuaMulti, Lua, Table, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::body::THING_MEMBER;
use super::ground::Point;
use super::thing::{Move, Sort};
use super::world::World;
use crate::project::InstanceId;
use crate::text::IdVec;

/// What the functions of one NPC share.
struct Senses {
    me: usize,
    random: Xoshiro256PlusPlus,
    caller: Rc<Cell<InstanceId>>,
    /// What `look` has reported to each instance, in order, and room for the next.
    known: IdVec<InstanceId, Vec<usize>>,
    spare: Vec<usize>,
}

struct Builder<'a> {
    lua: &'a Lua,
    game: Table,
    world: &'a Rc<RefCell<World>>,
    senses: Rc<RefCell<Senses>>,
}

enum Place {
    Of(usize),
    At(Point),
}

impl IntoLua for Point {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        lua.create_table_from([("x", self.x), ("y", self.y)]).map(Value::Table)
    }
}

impl FromLua for Place {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match value {
            // The standard body's events carry a character so.
            Value::Table(table) if table.contains_key(THING_MEMBER)? => table.raw_get(THING_MEMBER).map(Self::Of),
            Value::Table(table) => Ok(Self::At(Point { x: table.raw_get("x")?, y: table.raw_get("y")? })),
            Value::Integer(_) | Value::Number(_) => usize::from_lua(value, lua).map(Self::Of),
            other => {
                Err(mlua::Error::runtime(format!("a thing or a position is needed, and this is {}", other.type_name())))
            }
        }
    }
}

impl World {
    fn index(&self, thing: usize) -> mlua::Result<usize> {
        if !(1..=self.things.len()).contains(&thing) {
            return Err(mlua::Error::runtime(format!("there is no thing {thing}")));
        }
        Ok(thing - 1)
    }

    fn point(&self, place: Place) -> mlua::Result<Point> {
        match place {
            Place::Of(thing) => Ok(self.things[self.index(thing)?].at),
            Place::At(point) => Ok(point),
        }
    }

    /// `except` and the result are things as Lua knows them.
    fn nearest(&self, npc: usize, kind: &str, range: f64, except: Option<usize>) -> Option<usize> {
        let fitting =
            self.seen_by(npc, range).filter(|&index| *self.things[index].kind == *kind && Some(index + 1) != except);
        Some(self.nearest_among(npc, fitting)? + 1)
    }
}

impl Senses {
    /// What has come into view and what has left it. Each is absent if it would be empty.
    fn look(&mut self, world: &World, range: f64) -> (Option<Vec<usize>>, Option<Vec<usize>>) {
        self.spare.clear();
        self.spare.extend(world.seen_by(self.me, range).filter(|&thing| world.things[thing].sort != Sort::Tree));
        self.spare.sort_unstable();
        let caller = self.caller.get();
        while self.known.next_id() <= caller {
            self.known.push(Vec::new());
        }
        std::mem::swap(&mut self.known[caller], &mut self.spare);
        let now = &self.known[caller];
        let before = &self.spare;
        if now == before {
            return (None, None);
        }
        (things_only_in(now, before), things_only_in(before, now))
    }
}

/// Takes sorted indices, and gives things as Lua knows them.
fn things_only_in(these: &[usize], others: &[usize]) -> Option<Vec<usize>> {
    let only_here = these.iter().filter(|index| others.binary_search(index).is_err());
    let things = Vec::from_iter(only_here.map(|index| index + 1));
    if things.is_empty() { None } else { Some(things) }
}

impl Builder<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        work: impl Fn(&mut World, &mut Senses, A) -> mlua::Result<R> + 'static,
    ) -> mlua::Result<()> {
        let world = self.world.clone();
        let senses = self.senses.clone();
        let function = self
            .lua
            .create_function(move |_, arguments| work(&mut world.borrow_mut(), &mut senses.borrow_mut(), arguments))?;
        self.game.set(name, function)
    }

    fn add_move(&self, name: &str, move_to: fn(Point) -> Move) -> mlua::Result<()> {
        self.add(name, move |world, npc, place: Option<Place>| {
            let movement = match place {
                Some(place) => move_to(world.point(place)?),
                None => Move::Unreachable,
            };
            world.things[npc.me].movement = movement;
            Ok(())
        })
    }

    /// `act` is given the NPC and the thing, and says whether it could be done.
    fn add_act(&self, name: &str, act: fn(&mut World, usize, usize) -> bool) -> mlua::Result<()> {
        self.add(name, move |world, npc, thing: Option<usize>| {
            let Some(thing) = thing else { return Ok(false) };
            let index = world.index(thing)?;
            Ok(act(world, npc.me, index))
        })
    }

    fn sensing(&self) -> mlua::Result<()> {
        self.add("me", |_, npc, ()| Ok(npc.me + 1))?;
        self.add("kind", |world, _, thing| Ok(world.things[world.index(thing)?].kind.to_string()))?;
        self.add("isCharacter", |world, _, thing| Ok(world.things[world.index(thing)?].is_character()))?;
        self.add("position", |world, _, place| world.point(place))?;
        self.add("distance", |world, npc, place| Ok(world.things[npc.me].at.distance_to(world.point(place)?)))?;
        self.add("heading", |world, npc, place| Ok(world.things[npc.me].at.heading_to(world.point(place)?)))?;
        self.add("ahead", |world, npc, (heading, distance)| Ok(world.things[npc.me].at.moved(heading, distance)))?;
        self.add("energy", |world, npc, ()| Ok(world.energy(npc.me)))?;
        self.add("random", |_, npc, ()| Ok(npc.random.random::<f64>()))?;
        self.add("look", |world, npc, range| Ok(npc.look(world, range)))?;
        self.add("nearest", |world, npc, (kind, range, except): (String, f64, Option<usize>)| {
            Ok(world.nearest(npc.me, &kind, range, except))
        })
    }

    fn acting(&self) -> mlua::Result<()> {
        self.add_move("moveStraight", Move::Straight)?;
        self.add_move("moveByPath", Move::ByPath)?;
        self.add("stop", |world, npc, ()| {
            world.things[npc.me].movement = Move::Still;
            Ok(())
        })?;
        self.add("moveStatus", |world, npc, ()| {
            Ok(match world.things[npc.me].movement {
                Move::Still => "still",
                Move::Straight(_) | Move::ByPath(_) => "moving",
                Move::Arrived => "arrived",
                Move::Collided => "collided",
                Move::Unreachable => "unreachable",
            })
        })?;
        self.add_act("pickUp", World::pick_up)?;
        self.add_act("dropInto", World::drop_into)?;
        self.add_act("climb", World::climb)?;
        self.add_act("catch", World::catch)?;
        self.add("eat", |world, npc, ()| Ok(world.eat(npc.me)))?;
        self.add("descend", |world, npc, ()| {
            world.things[npc.me].is_hidden = false;
            Ok(())
        })?;
        self.add("show", |world, npc, word: String| {
            world.things[npc.me].show(&word, world.seconds);
            Ok(())
        })
    }
}

pub(super) fn game_table(
    lua: &Lua,
    world: &Rc<RefCell<World>>,
    me: usize,
    caller: Rc<Cell<InstanceId>>,
) -> mlua::Result<Table> {
    let random = Xoshiro256PlusPlus::seed_from_u64(world.borrow_mut().seed());
    let senses = Rc::new(RefCell::new(Senses { me, random, caller, known: IdVec::new(), spare: Vec::new() }));
    let builder = Builder { lua, game: lua.create_table()?, world, senses };
    builder.sensing()?;
    builder.acting()?;
    Ok(builder.game)
}
