//! A level as it is stored: a designer's own ground for the playground. Its spellings are a promise.

use serde::{Deserialize, Serialize};

use super::ground::Point;
use super::walls::Wall;
use crate::text::{Format, Result, names, refuse};

const SIDES: std::ops::RangeInclusive<f64> = 5.0..=200.0;
/// Paths are found between the corners of all of them.
const MOST_WALLS: usize = 200;
/// Each looks at all the others that are near.
const MOST_NPCS: usize = 500;
const MOST_PLACES: usize = 2000;

/// Lengths are in metres, from the top left corner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    pub format: Format,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub width: f64,
    pub height: f64,
    pub factions: Vec<Faction>,
    pub player: Player,
    pub walls: Vec<Wall>,
    pub items: Vec<Item>,
    #[serde(default)]
    pub spawns: Vec<Spawn>,
}

/// Its members are allies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    pub name: String,
    /// Those whose members it sees as enemies.
    #[serde(default)]
    pub enemies: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    pub at: Point,
    pub faction: String,
}

/// A thing to pick up, or a place that a chart asks for by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub kind: String,
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spawn {
    /// Empty for the project that has the level.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub project: String,
    /// With one, the NPCs are the first members of its population.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub recipe: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub mask: String,
    pub count: usize,
    pub faction: String,
    pub at: Point,
    /// In degrees, clockwise from the right.
    pub facing: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waypoints: Vec<Point>,
}

/// What can be picked up and moved in the editor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Player,
    Wall(usize),
    /// The corner that resizes it.
    WallCorner(usize),
    Item(usize),
    Spawn(usize),
    Waypoint {
        spawn: usize,
        index: usize,
    },
}

impl Default for Spawn {
    fn default() -> Self {
        Self {
            project: String::new(),
            recipe: String::new(),
            mask: String::new(),
            count: 1,
            faction: "guards".to_owned(),
            at: Point { x: 18.0, y: 8.0 },
            facing: 0.0,
            waypoints: Vec::new(),
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        let friends = Faction { name: "player".to_owned(), enemies: vec!["guards".to_owned()] };
        let guards = Faction { name: "guards".to_owned(), enemies: vec!["player".to_owned()] };
        Self {
            format: Format::default(),
            description: String::new(),
            width: 26.0,
            height: 16.0,
            player: Player { at: Point { x: 2.0, y: 8.0 }, faction: friends.name.clone() },
            factions: vec![friends, guards],
            walls: Vec::new(),
            items: Vec::new(),
            spawns: vec![Spawn::default()],
        }
    }
}

impl Spawn {
    pub fn project_or<'a>(&'a self, owner: &'a str) -> &'a str {
        if self.project.is_empty() { owner } else { &self.project }
    }
}

impl Level {
    pub fn far_corner(&self) -> Point {
        Point { x: self.width, y: self.height }
    }

    pub fn faction(&self, name: &str) -> Result<usize> {
        let known = self.factions.iter().map(|faction| faction.name.as_str());
        known.clone().position(|other| other == name).ok_or_else(|| names::unknown("The level", "faction", name, known))
    }

    /// The first that is not the player's, if there is one.
    pub fn usual_faction(&self) -> String {
        let other = self.factions.iter().find(|faction| faction.name != self.player.faction);
        other.map_or(&self.player.faction, |faction| &faction.name).clone()
    }

    pub fn rename_faction(&mut self, index: usize, name: &str) -> Result<()> {
        let Some(old) = self.factions.get(index).map(|faction| faction.name.clone()) else { return Ok(()) };
        let mut uses = vec![&mut self.player.faction];
        uses.extend(self.spawns.iter_mut().map(|spawn| &mut spawn.faction));
        for faction in &mut self.factions {
            uses.push(&mut faction.name);
            uses.extend(&mut faction.enemies);
        }
        for used in uses.into_iter().filter(|used| **used == old) {
            name.clone_into(used);
        }
        Ok(())
    }

    pub fn remove_faction(&mut self, name: &str) -> Result<()> {
        if self.player.faction == name || self.spawns.iter().any(|spawn| spawn.faction == name) {
            refuse!("The faction `{name}` still has members. Give them another one first.");
        }
        self.factions.retain(|faction| faction.name != name);
        for faction in &mut self.factions {
            faction.enemies.retain(|enemy| enemy != name);
        }
        Ok(())
    }

    /// Each piece but the walls, with its place.
    pub fn places(&self) -> Vec<(Piece, Point)> {
        let mut places = vec![(Piece::Player, self.player.at)];
        for (spawn, own) in self.spawns.iter().enumerate() {
            places.push((Piece::Spawn(spawn), own.at));
            places.extend(own.waypoints.iter().enumerate().map(|(index, at)| (Piece::Waypoint { spawn, index }, *at)));
        }
        places.extend(self.items.iter().enumerate().map(|(index, item)| (Piece::Item(index), item.at)));
        places
    }

    /// The points that go with a piece when it is moved. There are none once it is gone.
    pub fn points_of(&mut self, piece: Piece) -> Vec<&mut Point> {
        match piece {
            Piece::Player => vec![&mut self.player.at],
            Piece::Wall(index) => match self.walls.get_mut(index) {
                Some(wall) => vec![&mut wall.from, &mut wall.to],
                None => Vec::new(),
            },
            Piece::WallCorner(index) => Vec::from_iter(self.walls.get_mut(index).map(|wall| &mut wall.to)),
            Piece::Item(index) => Vec::from_iter(self.items.get_mut(index).map(|item| &mut item.at)),
            Piece::Spawn(index) => Vec::from_iter(self.spawns.get_mut(index).map(|spawn| &mut spawn.at)),
            Piece::Waypoint { spawn, index } => {
                Vec::from_iter(self.spawns.get_mut(spawn).and_then(|spawn| spawn.waypoints.get_mut(index)))
            }
        }
    }

    /// It stops at the level's edge.
    pub fn move_piece(&mut self, piece: Piece, mut by: Point) {
        let far_corner = self.far_corner();
        let points = self.points_of(piece);
        for point in &points {
            by.x = by.x.max(-point.x).min(far_corner.x - point.x);
            by.y = by.y.max(-point.y).min(far_corner.y - point.y);
        }
        for point in points {
            *point = Point { x: point.x + by.x, y: point.y + by.y };
        }
        if let Piece::WallCorner(index) = piece
            && let Some(wall) = self.walls.get_mut(index)
        {
            *wall = Wall::between(wall.from, wall.to, far_corner);
        }
    }

    pub fn remove_piece(&mut self, piece: Piece) -> Result<()> {
        if self.points_of(piece).is_empty() {
            refuse!("That part of the level has just been removed.");
        }
        match piece {
            Piece::Player => refuse!("Every level has the player."),
            Piece::Wall(index) | Piece::WallCorner(index) => drop(self.walls.remove(index)),
            Piece::Item(index) => drop(self.items.remove(index)),
            Piece::Spawn(index) => drop(self.spawns.remove(index)),
            Piece::Waypoint { spawn, index } => drop(self.spawns[spawn].waypoints.remove(index)),
        }
        Ok(())
    }

    pub fn validate(&self) -> Result<()> {
        if !SIDES.contains(&self.width) || !SIDES.contains(&self.height) {
            refuse!("A level's sides are from {} to {} metres long.", SIDES.start(), SIDES.end());
        }
        if self.walls.len() > MOST_WALLS {
            refuse!("A level has {MOST_WALLS} walls at most.");
        }
        let places = self.places();
        if places.len() + self.factions.len() > MOST_PLACES {
            refuse!("A level has {MOST_PLACES} items, spawn points, waypoints and factions at most.");
        }
        let corners = self.walls.iter().flat_map(|wall| [wall.from, wall.to]);
        for point in places.into_iter().map(|(_, at)| at).chain(corners) {
            if !point.lies_within(self.far_corner()) {
                let Point { x, y } = point;
                refuse!("Something at {x}, {y} would lie outside a level of {} by {} metres.", self.width, self.height);
            }
        }
        if self.walls.iter().any(|wall| wall.from.x >= wall.to.x || wall.from.y >= wall.to.y) {
            refuse!("A wall goes `from` its top left corner `to` its bottom right one.");
        }
        if self.items.iter().any(|item| item.kind.is_empty()) {
            refuse!("An item needs a kind, such as `acorn` or `home`.");
        }
        self.validate_factions()?;
        self.validate_spawns()
    }

    fn validate_factions(&self) -> Result<()> {
        let mut taken = names::TakenNames::default();
        for faction in &self.factions {
            taken.take_new("faction", &faction.name)?;
            for enemy in &faction.enemies {
                self.faction(enemy)?;
            }
        }
        self.faction(&self.player.faction).map(drop)
    }

    fn validate_spawns(&self) -> Result<()> {
        let mut total = 0_usize;
        for spawn in &self.spawns {
            self.faction(&spawn.faction)?;
            total = total.saturating_add(spawn.count);
            if spawn.count == 0 || total > MOST_NPCS {
                refuse!("A spawn point has at least one NPC, and a level {MOST_NPCS} at most.");
            }
            if !spawn.facing.is_finite() {
                refuse!("A spawn point faces a number of degrees, such as 90.");
            }
        }
        Ok(())
    }
}
