//! What delays and tests of `timeIn` say about time.

use super::code::Code;
use super::ids::StateId;
use super::vague::Interval;
use crate::chart::Time;
use crate::expr::{Operator, Value};

/// The times that a delay may come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Delay {
    pub least: Time,
    /// Absent where it has no limit.
    pub most: Option<Time>,
}

/// A comparison of `timeIn(state)` with a limit.
pub struct StayTest<'a> {
    pub state: StateId,
    /// That of the state's stopwatch.
    pub variable: usize,
    /// In seconds.
    pub limit: &'a Code,
    /// With the stay on its left.
    operator: Operator,
}

impl Code {
    /// The number in a delay, and how many milliseconds one of it is.
    pub fn number_and_unit(&self) -> (&Self, f64) {
        if let Self::Binary(Operator::Add, sides) = self.unset()
            && let Self::Constant(Value::Text(unit)) = &sides[1]
            && let Some(one) = Time::parse(&format!("1{unit}"))
        {
            return (&sides[0], one.milliseconds());
        }
        (self, 1.0)
    }

    pub fn as_delay(&self, estimate: impl Fn(&Self) -> Value) -> Delay {
        if let Value::Text(text) = estimate(self)
            && let Some(time) = Time::parse(&text)
        {
            return Delay { least: time, most: Some(time) };
        }
        let (number, unit) = self.number_and_unit();
        let interval = Interval::of(&estimate(number)).unwrap_or(Interval::ALL);
        let least = Time::from_milliseconds(interval.least * unit).unwrap_or_default();
        Delay { least, most: Time::from_milliseconds(interval.most * unit) }
    }

    /// The state and the variable of its stopwatch, if this is `timeIn`.
    pub fn stopwatch(&self) -> Option<(StateId, usize)> {
        let Self::Binary(Operator::Divide, sides) = self.unset() else { return None };
        let Self::Choose(parts) = &sides[0] else { return None };
        let [Self::In(state), Self::Clock(Some(variable)), _] = **parts else { return None };
        Some((state, variable))
    }

    pub fn stay_test(&self) -> Option<StayTest<'_>> {
        use Operator::*;
        let Self::Binary(operator, sides) = self.unset() else { return None };
        let mirrored = match operator {
            Less => Greater,
            AtMost => AtLeast,
            Greater => Less,
            AtLeast => AtMost,
            _ => return None,
        };
        if let Some((state, variable)) = sides[0].stopwatch() {
            return Some(StayTest { state, variable, limit: &sides[1], operator: *operator });
        }
        let (state, variable) = sides[1].stopwatch()?;
        Some(StayTest { state, variable, limit: &sides[0], operator: mirrored })
    }
}

impl StayTest<'_> {
    pub fn is_true_later(&self) -> bool {
        matches!(self.operator, Operator::Greater | Operator::AtLeast)
    }

    /// The shortest stay for which the test has its later outcome.
    pub fn turning_point(&self, limit: &Value) -> Option<Time> {
        let &Value::Number(seconds) = limit else { return None };
        let near = Time::from_milliseconds(seconds.max(0.0) * 1e3)?.0;
        let must_pass = matches!(self.operator, Operator::Greater | Operator::AtMost);
        let has_turned =
            |&stay: &u64| if must_pass { stay as f64 / 1e6 > seconds } else { stay as f64 / 1e6 >= seconds };
        (near.saturating_sub(1)..near + 3).find(has_turned).map(Time)
    }
}
