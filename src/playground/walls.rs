//! Walls, what they hide, and the ways around them.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

use super::ground::Point;

/// A character's middle comes no nearer to a wall.
const CLEARANCE: f64 = 0.3;
/// Paths turn this far out, so that no rounding puts them inside the clearance.
const BERTH: f64 = 0.35;
const THINNEST: f64 = 0.5;

/// A rectangle, by its top left corner and its bottom right one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub from: Point,
    pub to: Point,
}

pub struct Walls {
    all: Vec<Wall>,
    far_corner: Point,
    corners: Vec<Corner>,
}

struct Corner {
    at: Point,
    /// The corners that can be walked to in a straight line. They are found when a path first comes here.
    neighbours: OnceCell<Vec<usize>>,
}

impl Wall {
    /// From any two opposite corners. A line gets a thickness, within a level that ends at `far_corner`.
    pub fn between(one: Point, other: Point, far_corner: Point) -> Self {
        let x = one.x.min(other.x).min(far_corner.x - THINNEST);
        let y = one.y.min(other.y).min(far_corner.y - THINNEST);
        let to = Point { x: one.x.max(other.x).max(x + THINNEST), y: one.y.max(other.y).max(y + THINNEST) };
        Self { from: Point { x, y }, to }
    }

    fn grown(self, margin: f64) -> Self {
        let from = Point { x: self.from.x - margin, y: self.from.y - margin };
        Self { from, to: Point { x: self.to.x + margin, y: self.to.y + margin } }
    }

    pub fn covers(self, point: Point) -> bool {
        self.from.x < point.x && point.x < self.to.x && self.from.y < point.y && point.y < self.to.y
    }

    /// The share of the way at which a line enters it.
    fn entry(self, start: Point, end: Point) -> Option<f64> {
        let mut enters = 0.0_f64;
        let mut leaves = 1.0_f64;
        for [begin, finish, low, high] in
            [[start.x, end.x, self.from.x, self.to.x], [start.y, end.y, self.from.y, self.to.y]]
        {
            if begin.max(finish) <= low || begin.min(finish) >= high {
                return None;
            }
            if begin != finish {
                let at_low = (low - begin) / (finish - begin);
                let at_high = (high - begin) / (finish - begin);
                enters = enters.max(at_low.min(at_high));
                leaves = leaves.min(at_low.max(at_high));
            }
        }
        if enters < leaves { Some(enters) } else { None }
    }

    fn corners(self) -> [Point; 4] {
        [self.from, Point { x: self.to.x, y: self.from.y }, self.to, Point { x: self.from.x, y: self.to.y }]
    }
}

/// How far one sees towards a place.
pub fn end_of_sight(walls: &[Wall], eye: Point, place: Point) -> Point {
    let share = walls.iter().filter_map(|wall| wall.entry(eye, place)).fold(1.0, f64::min);
    Point { x: eye.x + share * (place.x - eye.x), y: eye.y + share * (place.y - eye.y) }
}

impl Walls {
    pub fn new(all: Vec<Wall>, far_corner: Point) -> Self {
        let mut walls = Self { all, far_corner, corners: Vec::new() };
        let turns = walls.all.iter().flat_map(|wall| wall.grown(BERTH).corners()).filter(|&at| walls.is_free(at));
        walls.corners = turns.map(|at| Corner { at, neighbours: OnceCell::new() }).collect();
        walls
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether a character can stand there.
    pub fn is_free(&self, point: Point) -> bool {
        point.lies_within(self.far_corner) && !self.all.iter().any(|wall| wall.grown(CLEARANCE).covers(point))
    }

    pub fn hide(&self, one: Point, other: Point) -> bool {
        self.all.iter().any(|wall| wall.entry(one, other).is_some())
    }

    pub fn bar(&self, one: Point, other: Point) -> bool {
        self.all.iter().any(|wall| wall.grown(CLEARANCE).entry(one, other).is_some())
    }

    /// The nearest place where a character can stand. On a ground that is all wall, it is the place itself.
    pub fn nearest_free(&self, place: Point) -> Point {
        let place = Point { x: place.x.max(0.0).min(self.far_corner.x), y: place.y.max(0.0).min(self.far_corner.y) };
        if self.is_free(place) {
            return place;
        }
        let mut tried = Vec::from_iter(self.corners.iter().map(|corner| corner.at));
        for Wall { from, to } in self.all.iter().map(|wall| wall.grown(BERTH)) {
            tried.extend([from.x, to.x].map(|x| Point { x, ..place }));
            tried.extend([from.y, to.y].map(|y| Point { y, ..place }));
        }
        tried.sort_by(|one, other| one.distance_to(place).total_cmp(&other.distance_to(place)));
        tried.into_iter().find(|&point| self.is_free(point)).unwrap_or(place)
    }

    /// The turns of the shortest way, with its end first. It is found by A* over the corners.
    pub fn path(&self, start: Point, end: Point) -> Option<Vec<Point>> {
        if !self.bar(start, end) {
            return Some(vec![end]);
        }
        let mut walked = vec![f64::INFINITY; self.corners.len()];
        let mut came_from = vec![None; self.corners.len()];
        let mut open = BinaryHeap::new();
        // The bits of a length that is not negative sort as it does.
        let estimate = |corner: usize, so_far: f64| (so_far + self.corners[corner].at.distance_to(end)).to_bits();
        for corner in self.in_reach_of(start) {
            walked[corner] = start.distance_to(self.corners[corner].at);
            open.push(Reverse((estimate(corner, walked[corner]), corner)));
        }
        while let Some(Reverse((_, corner))) = open.pop() {
            let Corner { at, neighbours } = &self.corners[corner];
            if !self.bar(*at, end) {
                let turns = std::iter::successors(Some(corner), |&turn| came_from[turn]);
                return Some([end].into_iter().chain(turns.map(|turn| self.corners[turn].at)).collect());
            }
            for &next in neighbours.get_or_init(|| self.in_reach_of(*at)) {
                let so_far = walked[corner] + at.distance_to(self.corners[next].at);
                if so_far < walked[next] {
                    walked[next] = so_far;
                    came_from[next] = Some(corner);
                    open.push(Reverse((estimate(next, so_far), next)));
                }
            }
        }
        None
    }

    fn in_reach_of(&self, place: Point) -> Vec<usize> {
        (0..self.corners.len()).filter(|&corner| !self.bar(place, self.corners[corner].at)).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    const FAR: Point = Point { x: 20.0, y: 20.0 };

    fn wall(left: f64, top: f64, right: f64, bottom: f64) -> Wall {
        Wall::between(Point { x: left, y: top }, Point { x: right, y: bottom }, FAR)
    }

    #[test]
    fn a_path_takes_the_nearer_end_of_a_wall_and_none_leads_through_one() {
        let start = Point { x: 2.0, y: 6.0 };
        let end = Point { x: 18.0, y: 6.0 };
        let walls = Walls::new(vec![wall(10.0, 4.0, 10.0, 15.0)], FAR);
        let turns = [end, Point { x: 10.85, y: 3.65 }, Point { x: 9.65, y: 3.65 }];
        assert_eq!(walls.path(start, end).unwrap(), turns);
        assert!(walls.hide(start, end) && end_of_sight(&walls.all, start, end) == Point { x: 10.0, y: 6.0 });
        assert_eq!(Walls::new(vec![wall(10.0, 0.0, 10.0, 20.0)], FAR).path(start, end), None);
    }

    #[test]
    fn among_random_walls_each_step_of_a_path_is_on_free_ground() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut any_place = || Point { x: random.random_range(0.0..17.0), y: random.random_range(0.0..17.0) };
        let mut detours = 0;
        for _ in 0..200 {
            let all = (0..12).map(|_| any_place()).map(|at| wall(at.x, at.y, at.x + 3.0, at.y + at.x % 3.0));
            let walls = Walls::new(all.collect(), FAR);
            let mut at = walls.nearest_free(any_place());
            let Some(path) = walls.path(at, walls.nearest_free(any_place())) else { continue };
            detours += usize::from(path.len() > 1);
            for turn in path.into_iter().rev() {
                while at.distance_to(turn) > 1e-6 {
                    at = at.toward(turn, 0.1);
                    assert!(walls.is_free(at), "{at:?}");
                }
            }
        }
        assert!(detours > 100);
    }
}
