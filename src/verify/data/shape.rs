//! What the charts can tell about a value, and the classes into which that splits all that it may be.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::{Interval, Vague, range_of};
use crate::expr::{Type, Value};

/// A declared range with more values is split only where it is compared.
const LONGEST_RANGE: f64 = 128.0;
/// Of a record, whose fields multiply them.
const MAX_CLASSES: usize = 256;
const MAX_DEPTH: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub declared: Option<Type>,
    pub is_number: bool,
    /// The numbers that it is compared with, in order.
    pub cuts: Vec<f64>,
    /// The other constants that it is compared with.
    pub literals: Vec<Value>,
    /// Its truth counts.
    pub is_tested: bool,
    /// It goes to a function, or is compared with other data, so no few values stand for the rest.
    pub is_opaque: bool,
    pub fields: BTreeMap<String, Shape>,
}

impl Shape {
    pub fn number() -> Self {
        Self { is_number: true, ..Self::default() }
    }

    pub fn tested() -> Self {
        Self { is_tested: true, ..Self::default() }
    }

    pub fn opaque() -> Self {
        Self { is_opaque: true, ..Self::default() }
    }

    pub fn with_field(name: &str, field: &Self) -> Self {
        if field.is_unused() || field.depth() == MAX_DEPTH {
            return Self::default();
        }
        Self { fields: [(name.to_owned(), field.clone())].into(), ..Self::default() }
    }

    /// What tells whether a value is of the type.
    pub fn fitting(kind: &Type) -> Self {
        let mut shape = Self::default();
        match kind {
            Type::Whole(range) => {
                shape.is_number = true;
                for &end in range.iter().flatten() {
                    shape.compare_with(&Value::Number(end.into()));
                }
            }
            Type::Choice(names) => shape.literals = names.iter().map(|name| Value::text(name)).collect(),
            Type::Record(fields) => {
                for (name, kind) in fields {
                    shape.merge(&Self::with_field(name, &Self::fitting(kind)));
                }
            }
            Type::Number => shape.is_number = true,
            Type::Boolean => shape.is_tested = true,
            _ => shape.is_opaque = true,
        }
        shape
    }

    pub fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    fn depth(&self) -> usize {
        self.fields.values().map(|field| field.depth() + 1).max().unwrap_or(0)
    }

    pub fn compare_with(&mut self, constant: &Value) {
        match *constant {
            Value::Number(number) => {
                self.is_number = true;
                if number.is_finite() && !self.cuts.contains(&number) {
                    self.cuts.push(number + 0.0);
                    self.cuts.sort_by(f64::total_cmp);
                }
            }
            _ if constant.is_compound() => self.is_opaque = true,
            _ if !self.literals.contains(constant) => self.literals.push(constant.clone()),
            _ => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.is_number |= other.is_number;
        self.is_tested |= other.is_tested;
        self.is_opaque |= other.is_opaque;
        for constant in other.cuts.iter().map(|&cut| Value::Number(cut)).chain(other.literals.iter().cloned()) {
            self.compare_with(&constant);
        }
        for (name, field) in &other.fields {
            self.fields.entry(name.clone()).or_default().merge(field);
        }
    }

    /// Whether it tells apart all that the other does.
    pub fn includes(&self, other: &Self) -> bool {
        let mut merged = self.clone();
        merged.merge(other);
        merged == *self
    }

    pub fn declare(&mut self, kind: &Type) {
        if matches!(kind, Type::Any | Type::Nothing) {
            return;
        }
        self.declared = Some(kind.clone());
        for (name, field) in &mut self.fields {
            if let Some(kind) = kind.field(name) {
                field.declare(kind);
            }
        }
    }

    /// Values, some of them vague, that together stand for all that the game may give.
    pub fn classes(&self) -> Vec<Value> {
        match &self.declared {
            Some(Type::Boolean) => return vec![Value::Boolean(false), Value::Boolean(true)],
            Some(Type::Choice(names)) => return names.iter().map(|name| Value::text(name)).collect(),
            Some(Type::Number | Type::Whole(_)) => return self.number_classes(Interval::ALL),
            Some(Type::List(_)) => return vec![Vague::Any.value()],
            _ => {}
        }
        let mut classes = if self.is_number { self.number_classes(Interval::ALL) } else { Vec::new() };
        let mut others = self.literals.clone();
        let has_text = others.iter().any(|literal| matches!(literal, Value::Text(_)));
        if self.is_number && !has_text && self.fields.is_empty() {
            return [classes, others].concat();
        }
        // `false` stands for all that counts as false, unless something may tell those apart.
        if self.is_tested && !self.is_opaque && !others.contains(&Value::Boolean(false)) {
            others.push(Value::Boolean(false));
        }
        if self.is_opaque && !others.contains(&Value::Null) {
            others.push(Value::Null);
        }
        // Null is not `false`, though both count as false.
        if self.literals.contains(&Value::Boolean(false)) && !others.contains(&Value::Null) {
            others.push(Value::Null);
        }
        let mut is_not = others.clone();
        is_not.retain(|other| !(self.is_opaque && *other == Value::Boolean(false)));
        for members in combinations(self.fields.iter().map(|(name, field)| (name.clone(), field.classes()))) {
            classes.push(Vague::Thing { is_not: is_not.clone(), members }.value());
        }
        [classes, others].concat()
    }

    /// Those that meet the interval.
    pub fn number_classes(&self, met: Interval) -> Vec<Value> {
        let mut range = self.declared.as_ref().and_then(range_of).unwrap_or(Interval::ALL);
        range.is_whole |= met.is_whole;
        let mut cuts = self.cuts.clone();
        if range.most - range.least < LONGEST_RANGE {
            cuts = (range.least as i32..=range.most as i32).map(f64::from).collect();
        } else if self.is_tested && !cuts.contains(&0.0) {
            cuts.push(0.0);
            cuts.sort_by(f64::total_cmp);
        }
        let mut pieces = Vec::new();
        let mut least = f64::NEG_INFINITY;
        for cut in cuts {
            pieces.extend([[least, cut.next_down()], [cut, cut]]);
            least = cut.next_up();
        }
        pieces.push([least, f64::INFINITY]);
        let classes =
            pieces.into_iter().filter_map(|[least, most]| Interval { least, most, is_whole: false }.within(range));
        classes.filter(|class| class.within(met).is_some()).map(Interval::value).collect()
    }

    /// Real values to try, the plainest first. `numbers` are others that may do.
    pub fn examples(&self, numbers: &[f64]) -> Vec<Value> {
        let mut examples = Vec::from_iter(self.classes().iter().map(|class| self.example_in(class)));
        let is_numeric = self.is_number || self.declared.as_ref().and_then(range_of).is_some();
        if is_numeric || self.is_opaque {
            examples.extend(numbers.iter().map(|&number| Value::Number(number)));
        }
        if let Some(Value::Object(first)) = examples.iter().find(|example| matches!(example, Value::Object(_))).cloned()
        {
            for (name, field) in &self.fields {
                for value in field.examples(numbers) {
                    let mut members = BTreeMap::clone(&first);
                    members.insert(name.clone(), value);
                    examples.push(Value::Object(Arc::new(members)));
                }
            }
        }
        if self.is_opaque {
            let list = |length: usize| Value::List(vec![Value::Number(1.0); length].into());
            examples.extend([object(2.0), Value::text("other"), list(0), list(1), list(2), list(3)]);
        }
        let mut fitting = Vec::new();
        for example in examples {
            let is_loose = matches!(self.declared, None | Some(Type::Record(_)));
            if (is_loose || self.declared.iter().all(|kind| kind.admits(&example))) && !fitting.contains(&example) {
                fitting.push(example);
            }
        }
        fitting
    }

    pub fn example_in(&self, class: &Value) -> Value {
        let Some(Vague::Thing { is_not, members }) = Vague::of(class) else { return example_of(class) };
        if !members.is_empty() || matches!(self.declared, Some(Type::Record(_))) {
            let mut real = BTreeMap::new();
            if let Some(Type::Record(fields)) = &self.declared {
                real.extend(fields.iter().map(|(name, kind)| (name.clone(), kind.first_value())));
            }
            for (name, member) in members {
                let example = self.fields.get(&name).map_or(Value::Null, |field| field.example_in(&member));
                real.insert(name, example);
            }
            return Value::Object(Arc::new(real));
        }
        let is_text = self.declared == Some(Type::Text) || is_not.iter().any(|other| matches!(other, Value::Text(_)));
        if is_text {
            let mut text = "other".to_owned();
            while is_not.contains(&Value::text(&text)) {
                text.push('_');
            }
            return Value::text(&text);
        }
        let is_flag = self.is_tested && !self.is_opaque && self.literals.is_empty() && self.declared.is_none();
        if is_flag { Value::Boolean(true) } else { object(1.0) }
    }
}

fn object(id: f64) -> Value {
    Value::Object(Arc::new([("id".to_owned(), Value::Number(id))].into()))
}

/// A plain real value that the class stands for. For a number, that is a whole one where it can be.
pub fn example_of(class: &Value) -> Value {
    let interval = match Vague::of(class) {
        None => return class.clone(),
        Some(Vague::Number(interval)) => interval,
        Some(_) => return Value::Null,
    };
    Value::Number(match interval.within(Interval { is_whole: true, ..Interval::ALL }) {
        Some(whole) if whole.least.is_finite() && (whole.least > 0.0 || whole.most < 1.0) => whole.least,
        Some(whole) => whole.most.min(1.0),
        None => (interval.least + interval.most) / 2.0,
    })
}

/// Each way to give each name one of its values. A name that would make them too many may have any.
pub fn combinations(options: impl Iterator<Item = (String, Vec<Value>)>) -> Vec<BTreeMap<String, Value>> {
    let mut all = vec![BTreeMap::new()];
    for (name, mut values) in options {
        if all.len() * values.len() > MAX_CLASSES {
            values = vec![Vague::Any.value()];
        }
        let mut longer = Vec::new();
        for so_far in &all {
            for value in &values {
                let mut combination = so_far.clone();
                combination.insert(name.clone(), value.clone());
                longer.push(combination);
            }
        }
        all = longer;
    }
    all
}
