//! The earliest moments that keep a set of least distances, by the method of Bellman and Ford.

use std::collections::BTreeSet;

use super::Clock;

pub type Point = usize;

/// `later` lies at least `distance` after `earlier`, which may be negative.
pub struct Inequality {
    pub earlier: Point,
    pub later: Point,
    pub distance: i64,
    /// It must lie further still, by the gap that is asked for.
    pub is_strict: bool,
    /// What demands it.
    pub clock: Option<Clock>,
    /// A younger timer that fires first, which is why it is strict.
    pub rival: Option<Clock>,
}

impl Inequality {
    pub fn new(earlier: Point, later: Point, distance: i64) -> Self {
        Self { earlier, later, distance, is_strict: false, clock: None, rival: None }
    }

    pub fn strict_if(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    pub fn of(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }
}

/// Fails with the clocks of some inequalities that contradict each other.
pub fn earliest(points: usize, inequalities: &[&Inequality], gap: i64) -> Result<Vec<i64>, BTreeSet<Clock>> {
    let mut moments = vec![0; points];
    let mut reasons: Vec<Option<&Inequality>> = vec![None; points];
    loop {
        let mut moved = None;
        for &inequality in inequalities {
            let least = moments[inequality.earlier] + inequality.distance + i64::from(inequality.is_strict) * gap;
            if moments[inequality.later] < least {
                moments[inequality.later] = least;
                reasons[inequality.later] = Some(inequality);
                moved = Some(inequality.later);
            }
        }
        let Some(last_moved) = moved else { return Ok(moments) };
        if let Some(clocks) = circle_behind(last_moved, &reasons) {
            return Err(clocks);
        }
    }
}

/// A point that was pushed later by way of itself would be pushed on for ever.
fn circle_behind(mut point: Point, reasons: &[Option<&Inequality>]) -> Option<BTreeSet<Clock>> {
    for _ in 0..reasons.len() {
        point = reasons[point]?.earlier;
    }
    let mut clocks = BTreeSet::new();
    let first = point;
    loop {
        let reason = reasons[point]?;
        clocks.extend(reason.clock.into_iter().chain(reason.rival));
        point = reason.earlier;
        if point == first {
            return Some(clocks);
        }
    }
}
