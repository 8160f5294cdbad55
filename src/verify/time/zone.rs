//! A set of combinations of the times that are left on some alarms, as a difference-bound matrix.
//!
//! The crates for these count clocks up through real numbers, in a matrix of a fixed size. The engine counts whole
//! microseconds down, which needs no strict bounds and no extrapolation, and its alarms come and go.

use crate::engine::Delay;

const UNBOUNDED: i64 = i64::MAX / 4;

/// Point 0 is now, and each later one the moment at which an alarm is due. No bound is looser than the others imply.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Zone {
    size: usize,
    /// By row and column: the most by which the row's point may lie after the column's.
    bounds: Box<[i64]>,
}

fn sum(first: i64, second: i64) -> i64 {
    if first == UNBOUNDED || second == UNBOUNDED { UNBOUNDED } else { first + second }
}

impl Default for Zone {
    fn default() -> Self {
        Self { size: 1, bounds: [0].into() }
    }
}

impl Zone {
    fn from_fn(size: usize, bound: impl Fn(usize, usize) -> i64) -> Self {
        Self { size, bounds: (0..size * size).map(|at| bound(at / size, at % size)).collect() }
    }

    fn bound(&self, later: usize, earlier: usize) -> i64 {
        self.bounds[later * self.size + earlier]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.bounds)
    }

    pub fn insert(&mut self, alarm: usize, delay: Delay) {
        let new = alarm + 1;
        let most = delay.most.map_or(UNBOUNDED, |most| most.0 as i64);
        let old = |point: usize| point - usize::from(point > new);
        *self = Self::from_fn(self.size + 1, |row, column| match (row == new, column == new) {
            (true, true) => 0,
            (true, false) => sum(most, self.bound(0, old(column))),
            (false, true) => sum(self.bound(old(row), 0), -(delay.least.0 as i64)),
            (false, false) => self.bound(old(row), old(column)),
        });
    }

    pub fn remove(&mut self, alarm: usize) {
        let old = |point: usize| point + usize::from(point > alarm);
        *self = Self::from_fn(self.size - 1, |row, column| self.bound(old(row), old(column)));
    }

    /// Lets any time pass, up to the moment when the first alarm is due.
    pub fn elapse(&mut self) {
        for column in 1..self.size {
            self.bounds[column] = (1..self.size).map(|row| self.bound(row, column)).min().unwrap_or(0);
        }
    }

    /// Returns whether any combination is left.
    pub fn require_due(&mut self, alarm: usize) -> bool {
        self.tighten(alarm + 1, 0, 0)
    }

    /// Returns whether any combination is left.
    pub fn require_not_due(&mut self, alarm: usize) -> bool {
        self.tighten(0, alarm + 1, -1)
    }

    fn tighten(&mut self, later: usize, earlier: usize, most: i64) -> bool {
        if sum(most, self.bound(earlier, later)) < 0 {
            return false;
        }
        if most < self.bound(later, earlier) {
            *self = Self::from_fn(self.size, |row, column| {
                self.bound(row, column).min(sum(sum(self.bound(row, later), most), self.bound(earlier, column)))
            });
        }
        true
    }

    /// The two have the same alarms.
    pub fn includes(&self, other: &Self) -> bool {
        self.bounds.iter().zip(&other.bounds).all(|(own, others)| own >= others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Time;

    fn set_together(delays: &[[u64; 2]]) -> Zone {
        let mut zone = Zone::default();
        for (alarm, [least, most]) in delays.iter().enumerate() {
            zone.insert(alarm, Delay { least: Time(*least), most: Some(Time(*most)) });
        }
        zone.elapse();
        zone
    }

    #[test]
    fn an_alarm_can_be_due_only_while_no_other_is_overdue() {
        let can_be_due = |delays: &[[u64; 2]]| [0, 1].map(|alarm| set_together(delays).require_due(alarm));
        assert_eq!(can_be_due(&[[5, 5], [1, 1]]), [false, true]);
        assert_eq!(can_be_due(&[[5, 5], [1, 5]]), [true, true]);
        let mut tied = set_together(&[[5, 5], [1, 5]]);
        assert!(tied.require_due(0) && !tied.require_not_due(1));
    }

    #[test]
    fn what_is_left_after_one_alarm_is_the_difference() {
        let mut zone = set_together(&[[1, 2], [5, 5]]);
        assert!(zone.require_due(0));
        zone.remove(0);
        zone.elapse();
        assert_eq!(zone, set_together(&[[3, 4]]));
        assert!(zone.includes(&set_together(&[[3, 3]])) && !zone.includes(&set_together(&[[5, 5]])));
    }
}
