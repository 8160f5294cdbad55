//! What lies and moves on the ground, and the rules that it obeys. `docs/playground.md` states each figure.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Entrant;
use super::body::Sign;
use super::ground::{Ground, Point};
use super::level::Level;
use super::player::Steering;
use super::thing::{FULL_ENERGY, Move, Sort, Thing};

const REACH: f64 = 0.6;
const CATCHING_REACH: f64 = 0.3;
const AREA_PER_NPC: f64 = 25.0;
/// A few NPCs get the ground of this many.
const FEWEST_NPCS: usize = 12;
const PERSON_SPEED: f64 = 1.0;
const PLAYER_SPEED: f64 = 2.5;
/// In a level the player outruns a sentry, or it could never get away.
const PLAYER_SPEED_IN_A_LEVEL: f64 = 4.0;
/// In the park, the NPCs see the player as their enemy.
const PARK_NPCS: usize = 1;
const PARK_PLAYER: usize = 2;

pub struct World {
    pub ground: Ground,
    /// The NPCs come first, in order.
    pub things: Vec<Thing>,
    pub seconds: f64,
    pub steering: Steering,
    /// The latest noises and blows.
    pub signs: Vec<Sign>,
    /// The kinds of place that have been asked for in vain.
    pub(super) missing_places: BTreeSet<String>,
    pub(super) player: Option<usize>,
    /// At a run.
    pub(super) player_speed: f64,
    /// A faction, and one that it sees as its enemy.
    pub(super) enmities: Vec<(usize, usize)>,
    pub(super) characters: usize,
    random: Xoshiro256PlusPlus,
}

impl World {
    fn empty(ground: Ground, random: Xoshiro256PlusPlus, player_speed: f64) -> Self {
        Self {
            ground,
            things: Vec::new(),
            seconds: 0.0,
            steering: Steering::default(),
            signs: Vec::new(),
            missing_places: BTreeSet::new(),
            player: None,
            player_speed,
            enmities: Vec::new(),
            characters: 0,
            random,
        }
    }

    /// The entrants are those of each spawn point in turn.
    pub(super) fn of_level(level: &Level, entrants: &[Entrant], seed: u64) -> Self {
        let ground = Ground::bare(level.far_corner(), level.walls.clone());
        let mut world = Self::empty(ground, Xoshiro256PlusPlus::seed_from_u64(seed), PLAYER_SPEED_IN_A_LEVEL);
        let number_of = |name: &str| level.faction(name).expect("a level is validated as it is read");
        for (faction, own) in level.factions.iter().enumerate() {
            world.enmities.extend(own.enemies.iter().map(|enemy| (faction, number_of(enemy))));
        }
        let places = level.spawns.iter().flat_map(|spawn| (0..spawn.count).map(move |rank| (spawn, rank)));
        for (entrant, (spawn, rank)) in entrants.iter().zip(places) {
            let at = world.place_in_a_group(spawn.at, rank);
            let mut npc = Thing::new(Sort::Npc, &entrant.kind, entrant.speed, at);
            npc.body.faction = number_of(&spawn.faction);
            npc.body.facing = Point::default().moved(spawn.facing.to_radians(), 1.0);
            npc.body.route.clone_from(&spawn.waypoints);
            world.things.push(npc);
        }
        let mut player = Thing::new(Sort::Player, "player", 0.0, world.ground.walls.nearest_free(level.player.at));
        player.body.faction = number_of(&level.player.faction);
        world.player = Some(world.things.len());
        world.things.push(player);
        world.characters = world.things.len();
        for item in &level.items {
            world.things.push(Thing::new(Sort::of_item(&item.kind), &item.kind, 0.0, item.at));
        }
        world.advance(0.0, true);
        world
    }

    /// They stand as the seeds of a sunflower do, and none beyond a wall.
    fn place_in_a_group(&self, centre: Point, rank: usize) -> Point {
        const GOLDEN_ANGLE: f64 = 2.4;
        let walls = &self.ground.walls;
        let centre = walls.nearest_free(centre);
        let place = walls.nearest_free(centre.moved(GOLDEN_ANGLE * rank as f64, 0.8 * (rank as f64).sqrt()));
        if walls.hide(centre, place) { centre } else { place }
    }

    /// The world of the thesis's chapter 9. Its figures rest on the order in which it draws.
    pub(super) fn park(entrants: &[Entrant], seed: u64, has_player: bool) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let npcs = entrants.len().max(FEWEST_NPCS);
        let ground = Ground::new(AREA_PER_NPC * npcs as f64, &mut random);
        let mut world = Self::empty(ground, random, PLAYER_SPEED);
        world.enmities.push((PARK_NPCS, PARK_PLAYER));
        for entrant in entrants {
            world.scatter(1, Sort::Npc, &entrant.kind, entrant.speed);
        }
        world.scatter(npcs / 6, Sort::Person, "person", PERSON_SPEED);
        if has_player {
            world.player = Some(world.things.len());
            world.scatter(1, Sort::Player, "player", PLAYER_SPEED);
        }
        world.characters = world.things.len();
        world.scatter(npcs * 2, Sort::Item, "acorn", 0.0);
        world.scatter(npcs / 2, Sort::Item, "trash", 0.0);
        world.scatter(npcs / 4, Sort::Bin, "trash can", 0.0);
        for at in world.ground.trees() {
            world.things.push(Thing::new(Sort::Tree, "tree", 0.0, at));
        }
        world.advance(0.0, true);
        world
    }

    fn scatter(&mut self, count: usize, sort: Sort, kind: &str, speed: f64) {
        for _ in 0..count {
            let at = self.ground.free_place(&mut self.random);
            let mut thing = Thing::new(sort, kind, speed, at);
            match sort {
                Sort::Npc => thing.body.faction = PARK_NPCS,
                Sort::Player => thing.body.faction = PARK_PLAYER,
                _ => {}
            }
            self.things.push(thing);
        }
    }

    pub(super) fn advance(&mut self, seconds: f64, sorts: bool) {
        self.seconds += seconds;
        self.signs.retain(|sign| sign.age_at(self.seconds) < 1.0);
        self.move_player(seconds);
        self.stop_chasers_short();
        for thing in &mut self.things[..self.characters] {
            if thing.sort == Sort::Person && !matches!(thing.movement, Move::ByPath(_)) {
                let heading = self.random.random_range(0.0..std::f64::consts::TAU);
                thing.movement = Move::ByPath(thing.at.moved(heading, 8.0));
            }
            thing.walk(&self.ground, seconds);
            if !thing.is_caught() {
                thing.metrics.survived = self.seconds;
            }
        }
        if sorts {
            self.ground.sort(self.things.iter().map(|thing| thing.at));
        }
    }

    /// All else that is in sight and within the range.
    pub(super) fn seen_by(&self, npc: usize, range: f64) -> impl Iterator<Item = usize> {
        let here = self.things[npc].at;
        self.ground.around(here, range).filter(move |&other| other != npc && self.is_within(npc, other, range))
    }

    /// And in sight.
    pub(super) fn is_within(&self, npc: usize, other: usize, range: f64) -> bool {
        let here = self.things[npc].at;
        let there = self.things[other].at;
        !self.things[other].is_hidden && here.distance_to(there) <= range && !self.ground.walls.hide(here, there)
    }

    fn can_reach(&self, npc: usize, other: usize, sort: Sort) -> bool {
        self.things[other].sort == sort && self.is_within(npc, other, REACH)
    }

    pub(super) fn energy(&mut self, npc: usize) -> f64 {
        *self.things[npc].energy.get_or_insert(FULL_ENERGY)
    }

    /// What the NPC held before is put down.
    pub(super) fn pick_up(&mut self, npc: usize, item: usize) -> bool {
        if !self.can_reach(npc, item, Sort::Item) {
            return false;
        }
        self.things[item].is_hidden = true;
        if let Some(old) = self.things[npc].carried.replace(item) {
            self.things[old].at = self.things[npc].at;
            self.things[old].is_hidden = false;
        }
        true
    }

    /// A new one appears somewhere else, so that the supply never ends.
    fn use_up(&mut self, npc: usize) {
        if let Some(item) = self.things[npc].carried.take() {
            self.things[item].at = self.ground.free_place(&mut self.random);
            self.things[item].is_hidden = false;
        }
    }

    pub(super) fn eat(&mut self, npc: usize) -> bool {
        let has_acorn = self.things[npc].carried.is_some_and(|item| &*self.things[item].kind == "acorn");
        if !has_acorn {
            return false;
        }
        self.use_up(npc);
        let eater = &mut self.things[npc];
        eater.metrics.eaten += 1.0;
        if let Some(energy) = &mut eater.energy {
            eater.metrics.gained += FULL_ENERGY - *energy;
            *energy = FULL_ENERGY;
        }
        true
    }

    pub(super) fn drop_into(&mut self, npc: usize, bin: usize) -> bool {
        if !self.can_reach(npc, bin, Sort::Bin) || self.things[npc].carried.is_none() {
            return false;
        }
        self.use_up(npc);
        self.things[npc].metrics.binned += 1.0;
        true
    }

    pub(super) fn climb(&mut self, npc: usize, tree: usize) -> bool {
        if !self.can_reach(npc, tree, Sort::Tree) {
            return false;
        }
        self.things[npc].is_hidden = true;
        true
    }

    pub(super) fn catch(&mut self, npc: usize, prey: usize) -> bool {
        let is_other_npc = prey != npc && self.things[prey].sort == Sort::Npc;
        if !is_other_npc || !self.is_within(npc, prey, CATCHING_REACH) {
            return false;
        }
        self.use_up(prey);
        self.things[prey].is_hidden = true;
        self.things[prey].metrics.caught = 1.0;
        self.things[npc].metrics.catches += 1.0;
        true
    }

    pub(super) fn seed(&mut self) -> u64 {
        self.random.random()
    }
}
