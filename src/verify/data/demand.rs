//! Carries what is asked of an expression back to the data that it reads, and on to where that data comes from.

use std::collections::{BTreeMap, BTreeSet};

use super::dataflow::{Context, Dataflow, Fate, Stopwatch, Use};
use super::shape::Shape;
use crate::engine::{Code, Datum, Estimator, Machine, QuestionKind, StayTest, Vague};
use crate::expr::{Function, Math, Operator, Value};
use crate::verify::time::Clock;

pub(super) struct Demands<'a> {
    machine: &'a Machine,
    flow: &'a mut Dataflow,
    /// The constants that each variable is given somewhere.
    constants: BTreeMap<usize, Vec<Value>>,
    /// The variables that are given something else too.
    computed: BTreeSet<usize>,
    has_grown: bool,
}

/// Where a demand is made.
#[derive(Clone, Copy)]
struct Place<'a> {
    context: &'a Context,
    /// The value is kept, so a run must say what the game answered, and not only how a test came out.
    is_kept: bool,
}

impl<'a> Demands<'a> {
    pub fn new(machine: &'a Machine, flow: &'a mut Dataflow, uses: &[Use]) -> Self {
        let mut demands =
            Self { machine, flow, constants: BTreeMap::new(), computed: BTreeSet::new(), has_grown: true };
        for Use { code, fate, context } in uses {
            let Fate::Kept(Datum::Variable(variable)) = *fate else { continue };
            match demands.constant(code, context) {
                Some(constant) if !constant.is_compound() => {
                    demands.constants.entry(variable).or_default().push(constant)
                }
                _ => drop(demands.computed.insert(variable)),
            }
        }
        demands
    }

    pub fn spread(mut self, uses: &[Use]) {
        while std::mem::take(&mut self.has_grown) {
            for Use { code, fate, context } in uses {
                let place = Place { context, is_kept: false };
                match fate {
                    Fate::Dropped => self.demand(code, &Shape::default(), place),
                    Fate::Decides(shape) => self.demand(code, shape, place),
                    Fate::Kept(datum) => self.keep(*datum, code, context),
                    Fate::Delays(clock) => {
                        self.flow.read_by_clock.entry(*clock).or_default().extend(data_in(code, context));
                        self.demand(code.number_and_unit().0, &Shape::number(), Place { context, is_kept: true });
                    }
                }
            }
        }
    }

    fn keep(&mut self, datum: Datum, code: &Code, context: &Context) {
        let shape = self.flow.shapes.get(&datum).cloned().unwrap_or_default();
        if !shape.is_unused() {
            self.flow.sources.entry(datum).or_default().extend(data_in(code, context));
            self.flow.used_by[context.instance].insert(datum);
        }
        self.demand(code, &shape, Place { context, is_kept: true });
    }

    /// With the project's parameters.
    fn constant(&self, code: &Code, context: &Context) -> Option<Value> {
        let dialect = self.machine.instances[context.instance].dialect;
        let value = Estimator { dialect, given: &|part| self.machine.parameter_in(part) }.value(code);
        if Vague::is_in(&value) { None } else { Some(value) }
    }

    fn demand(&mut self, code: &Code, shape: &Shape, place: Place) {
        let context = place.context;
        let unused = &Shape::default();
        if code.is_free() {
            self.flow.read_at.entry(code.address()).or_insert_with(|| data_in(code, context));
        }
        match code {
            Code::Variable(_) | Code::Parameter(_) | Code::Payload => self.reach(code, shape, context),
            Code::Ask(question, arguments) => {
                self.answer(*question, shape, place);
                self.demand_all(arguments, unused, place);
            }
            Code::Settable(question, inner) => {
                if self.machine.questions[*question].kind == QuestionKind::Chance {
                    self.answer(*question, shape, place);
                }
                self.demand(inner, shape, place);
            }
            Code::Broadcast(send) => {
                for &event in send.0.candidates() {
                    self.keep(Datum::Payload(event), &send.1, context);
                }
            }
            Code::Fit(fit) => {
                let mut wanted = shape.clone();
                if fit.kind.is_bounded() || !shape.is_unused() || self.hears_errors(context) {
                    wanted.merge(&Shape::fitting(&fit.kind));
                }
                self.demand(&fit.value, &wanted, Place { context, is_kept: true });
            }
            Code::Draw(draw) => self.demand_all(&draw.terms, &Shape::tested(), Place { context, is_kept: false }),
            Code::Not(operand) => self.demand(operand, &if_used(shape, Shape::tested()), place),
            Code::Choose(parts) => self.branch(&parts[0], &parts[1..], shape, place),
            Code::Binary(Operator::And | Operator::Or, sides) => {
                self.branch(&sides[0], &sides[1..], shape, place);
                self.demand(&sides[0], shape, place);
            }
            Code::AsRecord(owner, _) => self.demand(owner, shape, place),
            Code::Record(names, values) => {
                for (name, value) in names.iter().zip(values) {
                    let whole = if shape.is_opaque { Shape::opaque() } else { Shape::default() };
                    self.demand(value, shape.fields.get(name).unwrap_or(&whole), place);
                }
            }
            _ if shape.is_unused() && self.hears_errors(context) => self.operation(code, &Shape::opaque(), place),
            _ if shape.is_unused() => self.demand_all(code.parts(), unused, place),
            _ => self.operation(code, shape, place),
        }
    }

    fn demand_all<'c>(&mut self, codes: impl IntoIterator<Item = &'c Code>, shape: &Shape, place: Place) {
        for code in codes {
            self.demand(code, shape, place);
        }
    }

    fn hears_errors(&self, context: &Context) -> bool {
        self.machine.instances[context.instance].error_event.is_some()
    }

    fn reach(&mut self, code: &Code, shape: &Shape, context: &Context) {
        if shape.is_unused() {
            return;
        }
        for datum in data_in(code, context) {
            let known = self.flow.shapes.entry(datum).or_default();
            let before = known.clone();
            known.merge(shape);
            self.has_grown |= *known != before;
            self.flow.used_by[context.instance].insert(datum);
        }
    }

    fn answer(&mut self, question: usize, shape: &Shape, place: Place) {
        if place.is_kept && !shape.is_unused() {
            self.flow.answers.entry(question).or_default().merge(shape);
        }
    }

    fn branch(&mut self, condition: &Code, later: &[Code], shape: &Shape, place: Place) {
        let decides = !shape.is_unused() || later.iter().any(Code::has_effect) || self.hears_errors(place.context);
        self.demand(condition, &if decides { Shape::tested() } else { Shape::default() }, place);
        self.demand_all(later, shape, place);
    }

    /// One whose value counts, or whose failure does.
    fn operation(&mut self, code: &Code, shape: &Shape, place: Place) {
        use Operator::*;
        let mut number = Shape::number();
        if self.hears_errors(place.context) {
            // The game may then give what is no number at all.
            number.compare_with(&Value::text("x"));
        }
        if let Some((state, variable)) = code.stopwatch() {
            self.flow.stopwatches.insert(state, Stopwatch { variable, horizon: None });
            return;
        }
        if let Some(test) = code.stay_test() {
            self.demand(test.limit, &number, place);
            return self.time_stay(&test, place.context);
        }
        match code {
            Code::Member(owner, _) if matches!(owner.unset(), Code::Variable(_)) => {
                self.demand(owner, &Shape::opaque(), place);
            }
            Code::Member(owner, name) | Code::Field(owner, name) => {
                self.demand(owner, &Shape::with_field(name, shape), place);
            }
            Code::Call(Function::Index, operands) if let Code::Constant(Value::Text(name)) = &operands[1] => {
                let mut owner = Shape::with_field(name, shape);
                owner.is_opaque = &**name == "length";
                self.demand(&operands[0], &owner, place);
            }
            Code::Call(Function::With, operands) if let Code::Constant(Value::Text(name)) = &operands[1] => {
                self.demand(&operands[0], shape, place);
                self.demand(&operands[2], shape.fields.get(&**name).unwrap_or(&Shape::default()), place);
            }
            Code::Call(Function::Distance, operands) => {
                let mut position = Shape::with_field("x", &Shape { cuts: shape.cuts.clone(), ..Shape::number() });
                position.merge(&Shape::with_field("y", &Shape::number()));
                self.demand_all(operands, &position, place);
            }
            Code::Binary(Add, sides) if sides.iter().any(|side| matches!(side, Code::Constant(Value::Text(_)))) => {
                self.demand_all(&sides[..], &Shape::opaque(), place);
            }
            Code::Binary(Add | Subtract | Multiply | Divide | Remainder, _) | Code::Negate(_) => {
                self.demand_all(code.parts(), &number, place);
            }
            Code::Math(function, operands) => {
                if matches!(function, Math::Min | Math::Max) {
                    number.cuts.clone_from(&shape.cuts);
                }
                self.demand_all(operands, &number, place);
            }
            Code::Binary(operator, sides) => {
                let is_order = matches!(operator, Less | AtMost | Greater | AtLeast);
                let base = if is_order { number } else { Shape::default() };
                self.compare(&sides[0], &sides[1], &base, place);
                self.compare(&sides[1], &sides[0], &base, place);
            }
            _ => self.demand_all(code.parts(), &Shape::opaque(), place),
        }
    }

    fn compare(&mut self, code: &Code, other: &Code, base: &Shape, place: Place) {
        let mut shape = base.clone();
        match self.constant(other, place.context) {
            Some(constant) => shape.compare_with(&constant),
            None => {
                shape.is_opaque = !base.is_number;
                for constant in self.constants_of(other) {
                    shape.compare_with(constant);
                }
            }
        }
        self.demand(code, &shape, place);
    }

    fn constants_of(&self, code: &Code) -> &[Value] {
        let Code::Variable(variable) = code.unset() else { return &[] };
        self.constants.get(variable).map_or(&[], Vec::as_slice)
    }

    fn time_stay(&mut self, test: &StayTest, context: &Context) {
        self.flow.read_by_clock.entry(Clock::Stay(test.state)).or_default().extend(data_in(test.limit, context));
        let limits = match (self.constant(test.limit, context), test.limit.unset()) {
            (Some(constant), _) => vec![constant],
            (None, Code::Variable(variable)) if !self.computed.contains(variable) => {
                self.constants_of(test.limit).to_vec()
            }
            (None, _) => Vec::new(),
        };
        let latest = limits.iter().map(|limit| test.turning_point(limit).unwrap_or_default()).max();
        let first = Stopwatch { variable: test.variable, horizon: latest };
        let stopwatch = self.flow.stopwatches.entry(test.state).or_insert(first);
        stopwatch.horizon = stopwatch.horizon.zip(latest).map(|(known, latest)| known.max(latest));
    }
}

fn if_used(outer: &Shape, inner: Shape) -> Shape {
    if outer.is_unused() { Shape::default() } else { inner }
}

/// What the value rests on. That of a call does not rest on its arguments, since the game may answer anything.
fn data_in(code: &Code, context: &Context) -> BTreeSet<Datum> {
    match *code {
        Code::Variable(variable) => [Datum::Variable(variable)].into(),
        Code::Parameter(parameter) => [Datum::Parameter(parameter)].into(),
        Code::Payload => context.events.iter().map(|&event| Datum::Payload(event)).collect(),
        Code::Ask(..) => BTreeSet::new(),
        _ => code.parts().flat_map(|part| data_in(part, context)).collect(),
    }
}
