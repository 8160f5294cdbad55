//! One thing on the ground, and how it walks.

use std::sync::Arc;

use super::body::Body;
use super::ground::{Ground, Point, TRUNK_RADIUS};

pub const FULL_ENERGY: f64 = 100.0;
/// Thirty seconds of movement, as in Dragert, Kienzle, Vangheluwe and Verbrugge's experiment.
const ENERGY_PER_SECOND: f64 = FULL_ENERGY / 30.0;
/// A path that a wall ends farther from its goal has failed.
const NEAR_ENOUGH: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Npc,
    Person,
    Player,
    Item,
    Bin,
    Tree,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Move {
    #[default]
    Still,
    Straight(Point),
    ByPath(Point),
    Arrived,
    Collided,
    Unreachable,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics {
    pub distance: f64,
    pub eaten: f64,
    pub gained: f64,
    pub binned: f64,
    pub caught: f64,
    pub catches: f64,
    /// Seconds, until it is caught.
    pub survived: f64,
}

impl Metrics {
    pub fn named(self) -> [(&'static str, f64); 7] {
        let Self { distance, eaten, gained, binned, caught, catches, survived } = self;
        [
            ("distance", distance),
            ("eaten", eaten),
            ("gained", gained),
            ("binned", binned),
            ("caught", caught),
            ("catches", catches),
            ("survived", survived),
        ]
    }
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub sort: Sort,
    pub kind: Arc<str>,
    pub at: Point,
    /// Carried, caught or up a tree.
    pub is_hidden: bool,
    pub movement: Move,
    pub(super) speed: f64,
    /// Among walls: the goal that a way was last found to, and what is left of that way, with the next turn last.
    way: Option<(Point, Vec<Point>)>,
    /// Absent until its classes first ask, so that an NPC which cannot feel hunger never tires.
    pub energy: Option<f64>,
    pub carried: Option<usize>,
    /// A word over its head, and when it was put there.
    pub gesture: Option<(String, f64)>,
    pub metrics: Metrics,
    pub body: Body,
}

impl Sort {
    pub fn is_character(self) -> bool {
        matches!(self, Self::Npc | Self::Person | Self::Player)
    }

    pub fn of_item(kind: &str) -> Self {
        match kind {
            "tree" => Self::Tree,
            "trash can" => Self::Bin,
            _ => Self::Item,
        }
    }
}

impl Thing {
    pub(super) fn new(sort: Sort, kind: &str, speed: f64, at: Point) -> Self {
        Self {
            sort,
            kind: kind.into(),
            at,
            is_hidden: false,
            movement: Move::Still,
            speed,
            way: None,
            energy: None,
            carried: None,
            gesture: None,
            metrics: Metrics::default(),
            body: Body::default(),
        }
    }

    pub fn is_character(&self) -> bool {
        self.sort.is_character()
    }

    pub fn is_caught(&self) -> bool {
        self.metrics.caught > 0.0
    }

    pub(super) fn show(&mut self, words: &str, now: f64) {
        self.gesture = Some((words.chars().take(40).collect(), now));
    }

    /// The places that it has yet to pass, in order.
    pub fn way_ahead(&self) -> Vec<Point> {
        match (self.movement, &self.way) {
            (Move::ByPath(goal), Some((end, turns))) if goal == *end => turns.iter().rev().copied().collect(),
            (Move::ByPath(goal) | Move::Straight(goal), _) => vec![goal],
            _ => Vec::new(),
        }
    }

    pub(super) fn walk(&mut self, ground: &Ground, seconds: f64) {
        let (Move::Straight(goal) | Move::ByPath(goal)) = self.movement else { return };
        if !ground.holds(goal) || self.energy == Some(0.0) || self.is_hidden {
            self.movement = Move::Unreachable;
            return;
        }
        let stride = self.speed * seconds;
        let mut next = self.at.toward(goal, stride);
        match ground.trunk_at(next) {
            Some(tree) if tree.distance_to(goal) < TRUNK_RADIUS => {
                self.movement = Move::Arrived;
                return;
            }
            Some(_) if self.movement == Move::Straight(goal) => {
                self.movement = Move::Collided;
                return;
            }
            Some(tree) => next = self.step_around(tree, goal, stride),
            None if ground.walls.is_empty() => {}
            None => match self.step_among_walls(ground, goal, stride) {
                Ok(place) => next = place,
                Err(ending) => {
                    self.movement = ending;
                    return;
                }
            },
        }
        self.step_to(next);
        if let Some(energy) = &mut self.energy {
            *energy = (*energy - ENERGY_PER_SECOND * seconds).max(0.0);
        }
        if next.distance_to(goal) < 1e-6 {
            self.movement = Move::Arrived;
        }
    }

    pub(super) fn step_to(&mut self, next: Point) {
        self.metrics.distance += self.at.distance_to(next);
        self.face(next);
        self.at = next;
    }

    pub(super) fn face(&mut self, place: Point) {
        if self.at.distance_to(place) > 1e-6 {
            self.body.facing = Point { x: place.x - self.at.x, y: place.y - self.at.y };
        }
    }

    /// Along the trunk, on the side that is nearer to the goal.
    fn step_around(&self, tree: Point, goal: Point, stride: f64) -> Point {
        let heading = tree.heading_to(self.at);
        let turn = stride / TRUNK_RADIUS;
        let left = tree.moved(heading + turn, TRUNK_RADIUS * 1.01);
        let right = tree.moved(heading - turn, TRUNK_RADIUS * 1.01);
        if left.distance_to(goal) <= right.distance_to(goal) { left } else { right }
    }

    /// The next place, or how the move ends.
    fn step_among_walls(&mut self, ground: &Ground, goal: Point, stride: f64) -> Result<Point, Move> {
        let walls = &ground.walls;
        if self.movement == Move::Straight(goal) {
            self.way = None;
            let next = self.at.toward(goal, stride);
            return if walls.bar(self.at, next) { Err(Move::Collided) } else { Ok(next) };
        }
        self.way.take_if(|(end, _)| *end != goal);
        let find = || (goal, walls.path(self.at, walls.nearest_free(goal)).unwrap_or_default());
        let (_, turns) = self.way.get_or_insert_with(find);
        turns.pop_if(|turn| turn.distance_to(self.at) < 1e-6);
        if let Some(&turn) = turns.last() {
            return Ok(self.at.toward(turn, stride));
        }
        self.way = None;
        Err(if self.at.distance_to(goal) <= NEAR_ENOUGH { Move::Arrived } else { Move::Unreachable })
    }
}
