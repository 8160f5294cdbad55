//! What an expression may come to when some of its data is [vague](Vague). It has no effects, and never fails.

use super::code::Code;
use super::vague::{Interval, Vague};
use crate::expr::{Dialect, Function, Math, Operator, Type, Value};

/// The greatest that `Math.random()` gives.
const ALMOST_ONE: f64 = 1.0 - 1.0 / 4_294_967_296.0;

pub struct Estimator<'a> {
    pub dialect: Dialect,
    /// Is asked about each part first. What it leaves of the NPC's and the game's data may be anything.
    pub given: &'a dyn Fn(&Code) -> Option<Value>,
}

fn any() -> Value {
    Vague::Any.value()
}

impl Estimator<'_> {
    pub fn value(&self, code: &Code) -> Value {
        if let Some(value) = (self.given)(code) {
            return value;
        }
        let all = |codes: &[Code]| Vec::from_iter(codes.iter().map(|code| self.value(code)));
        match code {
            Code::Constant(value) => value.clone(),
            Code::Settable(_, inner) => self.value(inner),
            Code::Fit(fit) if fit.kind == Type::Boolean => {
                let value = self.value(&fit.value);
                if Vague::is_in(&value) { self.truth(&value).map_or_else(any, Value::Boolean) } else { value }
            }
            Code::Fit(fit) => fitted(self.value(&fit.value), &fit.kind),
            Code::Random => Interval { least: 0.0, most: ALMOST_ONE, is_whole: false }.value(),
            Code::Broadcast(_) => Value::Null,
            Code::Member(owner, name) => self.member(&self.value(owner), name),
            Code::Field(owner, name) => match self.value(owner) {
                Value::Record(record) => record.get(name).cloned().unwrap_or_default(),
                other if Vague::is_in(&other) => self.member(&other, name),
                _ => Value::Null,
            },
            Code::AsRecord(owner, names) => self.as_record(self.value(owner), names),
            Code::Not(operand) => self.truth(&self.value(operand)).map_or_else(any, |truth| Value::Boolean(!truth)),
            Code::Negate(operand) => self.apply(Operator::Multiply, &Value::Number(-1.0), &self.value(operand)),
            Code::Binary(operator, sides) => self.apply(*operator, &self.value(&sides[0]), &self.value(&sides[1])),
            Code::Choose(parts) => match self.truth(&self.value(&parts[0])) {
                Some(true) => self.value(&parts[1]),
                Some(false) => self.value(&parts[2]),
                None => either(self.value(&parts[1]), self.value(&parts[2])),
            },
            Code::List(items) => Value::List(all(items).into()),
            Code::Record(names, values) => Value::Record(names.iter().map(String::as_str).zip(all(values)).collect()),
            Code::Math(function, operands) => self.calculate(*function, &all(operands)),
            Code::Call(function, operands) => self.call(*function, &all(operands)),
            _ => any(),
        }
    }

    /// Absent where it may be either.
    pub fn truth(&self, value: &Value) -> Option<bool> {
        match Vague::of(value) {
            None => Some(self.dialect.is_true(value)),
            Some(Vague::Thing { is_not, .. }) if is_not.contains(&Value::Boolean(false)) => Some(true),
            Some(Vague::Number(interval)) if interval.least > 0.0 || interval.most < 0.0 => Some(true),
            Some(_) => None,
        }
    }

    /// One of the game's objects may answer otherwise each time that it is asked.
    pub fn member(&self, owner: &Value, name: &str) -> Value {
        match owner {
            Value::Object(members) => members.get(name).cloned().unwrap_or_else(any),
            _ => self.dialect.member(owner, name).unwrap_or_else(|_| any()),
        }
    }

    fn as_record(&self, owner: Value, names: &[String]) -> Value {
        if !matches!(owner, Value::Object(_)) {
            return owner;
        }
        Value::Record(names.iter().map(|name| (name.as_str(), self.member(&owner, name))).collect())
    }

    pub fn apply(&self, operator: Operator, left: &Value, right: &Value) -> Value {
        use Operator::*;
        if !Vague::is_in(left) && !Vague::is_in(right) {
            return self.dialect.apply(operator, left, right).unwrap_or_else(|_| any());
        }
        let decided = |truth: Option<bool>| truth.map_or_else(any, Value::Boolean);
        match operator {
            And | Or => match self.truth(left) {
                None => any(),
                Some(truth) => {
                    let last = if truth == (operator == Or) { left } else { right };
                    if self.dialect == Dialect::Jexl { decided(self.truth(last)) } else { last.clone() }
                }
            },
            Equal | Identical => decided(are_equal(left, right)),
            Unequal | Distinct => decided(are_equal(left, right).map(|truth| !truth)),
            Less => decided(is_less(left, right)),
            Greater => decided(is_less(right, left)),
            AtLeast => decided(is_less(left, right).map(|truth| !truth)),
            AtMost => decided(is_less(right, left).map(|truth| !truth)),
            Add if !may_be_summed(left, right) => any(),
            _ => arithmetic(operator, as_number(left), as_number(right)).value(),
        }
    }

    fn calculate(&self, function: Math, operands: &[Value]) -> Value {
        if !operands.iter().any(Vague::is_in) {
            let mut numbers = [0.0; 3];
            for (number, operand) in numbers.iter_mut().zip(operands) {
                let Ok(converted) = self.dialect.number(operand) else { return any() };
                *number = converted;
            }
            return Value::Number(function.apply(numbers));
        }
        let mut intervals = [Interval { least: 0.0, most: 0.0, is_whole: true }; 3];
        for (interval, operand) in intervals.iter_mut().zip(operands) {
            *interval = as_number(operand);
        }
        let is_whole = match function {
            Math::Min | Math::Max => intervals.iter().all(|interval| interval.is_whole),
            Math::Between => false,
            Math::Floor | Math::Ceil | Math::Round | Math::Trunc | Math::Sign | Math::WholeBetween => true,
            Math::Abs | Math::Hypot => return Interval { least: 0.0, ..Interval::ALL }.value(),
            _ => return Interval::ALL.value(),
        };
        // None of these turns back as one of its operands grows, so its ends lie at the corners.
        let corners = (0..8).map(|corner: usize| {
            let end = |at: usize| if corner >> at & 1 == 1 { intervals[at].most } else { intervals[at].least };
            function.apply([end(0), end(1), end(2)])
        });
        hull(corners, is_whole).value()
    }

    fn call(&self, function: Function, operands: &[Value]) -> Value {
        let is_open_to_view = operands[0].is_compound() && !operands.get(1).is_some_and(Vague::is_in);
        match (function, operands) {
            (Function::Index, [owner @ Value::Object(_), Value::Text(name)]) => return self.member(owner, name),
            (Function::Index | Function::With | Function::Size, _) if is_open_to_view => {}
            _ if !operands.iter().any(Vague::is_in) => {}
            (Function::Distance | Function::Size, _) => return Interval { least: 0.0, ..Interval::ALL }.value(),
            _ => return any(),
        }
        function.apply(self.dialect, operands).unwrap_or_else(|_| any())
    }
}

/// Whether a value is of the type. Absent where some that it stands for are, or may be, and others not.
pub fn fits(value: &Value, kind: &Type) -> Option<bool> {
    if !Vague::is_in(value) {
        return Some(kind.admits(value));
    }
    match (kind, value) {
        (Type::Whole(_), _) => {
            let interval = Interval::of(value)?;
            match interval.within(range_of(kind)?) {
                None => Some(false),
                Some(shared) if shared == interval => Some(true),
                Some(_) => None,
            }
        }
        (Type::Record(fields), Value::Record(record)) => {
            for (name, kind) in fields.iter().filter(|(_, kind)| kind.is_bounded()) {
                if !fits(record.get(name)?, kind)? {
                    return Some(false);
                }
            }
            Some(true)
        }
        _ => None,
    }
}

/// Absent for a type that is not of numbers.
pub fn range_of(kind: &Type) -> Option<Interval> {
    match *kind {
        Type::Number => Some(Interval::ALL),
        Type::Whole(None) => Some(Interval { is_whole: true, ..Interval::ALL }),
        Type::Whole(Some([least, most])) => Some(Interval { least: least.into(), most: most.into(), is_whole: true }),
        _ => None,
    }
}

/// What is left of a value once it has passed for one of the type.
fn fitted(value: Value, kind: &Type) -> Value {
    match range_of(kind) {
        Some(range) if Vague::is_in(&value) => as_number(&value).within(range).map_or(value, Interval::value),
        None if matches!(kind, Type::Choice(_)) && Vague::is_in(&value) => any(),
        _ => value,
    }
}

fn as_number(value: &Value) -> Interval {
    Interval::of(value).unwrap_or(Interval::ALL)
}

/// A number and something from the game are taken to be added, and not joined as texts.
fn may_be_summed(left: &Value, right: &Value) -> bool {
    let is_number = |value| Interval::of(value).is_some();
    let may_be_number = |value| is_number(value) || Vague::of(value) == Some(Vague::Any);
    (is_number(left) && may_be_number(right)) || (is_number(right) && may_be_number(left))
}

fn hull(numbers: impl Iterator<Item = f64>, is_whole: bool) -> Interval {
    let mut hull = Interval { least: f64::INFINITY, most: f64::NEG_INFINITY, is_whole };
    for number in numbers {
        if number.is_nan() {
            return Interval { is_whole, ..Interval::ALL };
        }
        hull.least = hull.least.min(number);
        hull.most = hull.most.max(number);
    }
    hull
}

fn arithmetic(operator: Operator, left: Interval, right: Interval) -> Interval {
    let is_whole = left.is_whole && right.is_whole;
    let may_divide_by_zero = right.least <= 0.0 && right.most >= 0.0;
    let corners =
        [[left.least, right.least], [left.least, right.most], [left.most, right.least], [left.most, right.most]];
    let ends = match operator {
        Operator::Add => [left.least + right.least, left.most + right.most],
        Operator::Subtract => [left.least - right.most, left.most - right.least],
        Operator::Multiply => return hull(corners.iter().map(|[a, b]| a * b), is_whole),
        _ if may_divide_by_zero => return Interval::ALL,
        Operator::Divide => return hull(corners.iter().map(|[a, b]| a / b), false),
        _ => {
            let greatest = right.least.abs().max(right.most.abs()) - f64::from(is_whole);
            [if left.least >= 0.0 { 0.0 } else { -greatest }, greatest]
        }
    };
    hull(ends.into_iter(), is_whole)
}

fn either(first: Value, second: Value) -> Value {
    match (Interval::of(&first), Interval::of(&second)) {
        _ if first == second => first,
        (Some(a), Some(b)) => hull([a.least, a.most, b.least, b.most].into_iter(), a.is_whole && b.is_whole).value(),
        _ => any(),
    }
}

fn is_less(left: &Value, right: &Value) -> Option<bool> {
    let left = Interval::of(left)?;
    let right = Interval::of(right)?;
    if left.most < right.least {
        Some(true)
    } else if left.least >= right.most {
        Some(false)
    } else {
        None
    }
}

/// One of the two is vague.
fn are_equal(left: &Value, right: &Value) -> Option<bool> {
    let excludes = |vague: &Value, other: &Value| match Vague::of(vague) {
        Some(Vague::Any) => false,
        Some(Vague::Thing { is_not, .. }) if is_not.contains(other) => true,
        _ => *other == Value::Null,
    };
    let are_apart = match (Interval::of(left), Interval::of(right)) {
        (Some(left), Some(right)) => left.within(right).is_none(),
        _ => excludes(left, right) || excludes(right, left),
    };
    if are_apart { Some(false) } else { None }
}
