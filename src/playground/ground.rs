//! The ground, its trees and walls, and a grid for finding what is near. Lengths are in metres.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::walls::{Wall, Walls};

/// Each cell has one tree at most, clear of its edges.
const CELL: f64 = 5.0;
pub const TRUNK_RADIUS: f64 = 0.3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// With `libm`, and no `hypot`, so that a seeded run is the same on any machine.
impl Point {
    /// On a ground that ends at that corner.
    pub fn lies_within(self, far_corner: Self) -> bool {
        (0.0..=far_corner.x).contains(&self.x) && (0.0..=far_corner.y).contains(&self.y)
    }

    pub fn distance_to(self, other: Self) -> f64 {
        let x = other.x - self.x;
        let y = other.y - self.y;
        (x * x + y * y).sqrt()
    }

    pub fn heading_to(self, other: Self) -> f64 {
        libm::atan2(other.y - self.y, other.x - self.x)
    }

    pub fn moved(self, heading: f64, distance: f64) -> Self {
        Self { x: self.x + distance * libm::cos(heading), y: self.y + distance * libm::sin(heading) }
    }

    pub fn toward(self, goal: Self, distance: f64) -> Self {
        let share = (distance / self.distance_to(goal)).min(1.0);
        Self { x: self.x + share * (goal.x - self.x), y: self.y + share * (goal.y - self.y) }
    }
}

pub struct Ground {
    pub far_corner: Point,
    pub walls: Walls,
    /// The grid is a square of so many cells.
    side: usize,
    trees: Vec<Option<Point>>,
    /// The things in each cell, when they were last sorted.
    cells: Vec<Vec<usize>>,
}

impl Ground {
    pub fn new(area: f64, random: &mut Xoshiro256PlusPlus) -> Self {
        let side = (area.sqrt() / CELL).ceil() as usize;
        let mut trees = Vec::with_capacity(side * side);
        for row in 0..side {
            for column in 0..side {
                let x = column as f64 * CELL + random.random_range(1.0..CELL - 1.0);
                let y = row as f64 * CELL + random.random_range(1.0..CELL - 1.0);
                let has_tree = random.random_bool(0.6);
                trees.push(if has_tree { Some(Point { x, y }) } else { None });
            }
        }
        let size = side as f64 * CELL;
        Self { trees, ..Self::bare(Point { x: size, y: size }, Vec::new()) }
    }

    pub fn bare(far_corner: Point, walls: Vec<Wall>) -> Self {
        let side = (far_corner.x.max(far_corner.y) / CELL).ceil() as usize;
        let walls = Walls::new(walls, far_corner);
        Self { far_corner, walls, side, trees: vec![None; side * side], cells: vec![Vec::new(); side * side] }
    }

    pub fn trees(&self) -> impl Iterator<Item = Point> {
        self.trees.iter().flatten().copied()
    }

    pub fn holds(&self, point: Point) -> bool {
        point.lies_within(self.far_corner)
    }

    fn line(&self, at: f64) -> usize {
        ((at / CELL) as usize).min(self.side - 1)
    }

    fn cell(&self, point: Point) -> usize {
        self.line(point.y) * self.side + self.line(point.x)
    }

    /// The tree whose trunk covers the point.
    pub fn trunk_at(&self, point: Point) -> Option<Point> {
        let tree = self.trees[self.cell(point)]?;
        if tree.distance_to(point) < TRUNK_RADIUS { Some(tree) } else { None }
    }

    pub fn free_place(&self, random: &mut Xoshiro256PlusPlus) -> Point {
        loop {
            let x = random.random_range(0.5..self.far_corner.x - 0.5);
            let y = random.random_range(0.5..self.far_corner.y - 0.5);
            if self.trunk_at(Point { x, y }).is_none() {
                return self.walls.nearest_free(Point { x, y });
            }
        }
    }

    pub fn sort(&mut self, places: impl Iterator<Item = Point>) {
        for cell in &mut self.cells {
            cell.clear();
        }
        for (thing, place) in places.enumerate() {
            let cell = self.cell(place);
            self.cells[cell].push(thing);
        }
    }

    /// The things within the range, and some beyond it.
    pub fn around(&self, centre: Point, range: f64) -> impl Iterator<Item = usize> {
        let rows = self.lines_near(centre.y, range);
        let columns = self.lines_near(centre.x, range);
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| row * self.side + column));
        cells.flat_map(move |cell| &self.cells[cell]).copied()
    }

    fn lines_near(&self, at: f64, range: f64) -> RangeInclusive<usize> {
        // Room for what has moved since it was sorted.
        self.line(at - range - 1.0)..=self.line(at + range + 1.0)
    }
}
