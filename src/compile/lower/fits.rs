//! The tests of whether a value is of a declared type.

use super::expressions::{Prelude, Typed};
use super::writer::{Head, Purpose, Writer};
use crate::compile::tree::{Block, Expr, Local, Operator, Statement, Type};
use crate::engine::Fit;
use crate::expr;

impl Writer<'_> {
    pub(super) fn fit(&mut self, fit: &Fit, before: &mut Prelude) -> Typed {
        let value = self.expression(&fit.value, before).into_value();
        let value = self.temporary(value, before);
        let is_fit = self.is_of(&fit.kind, value.expr.clone());
        self.require(is_fit, before);
        value
    }

    /// The value may be worked out several times.
    pub(super) fn is_of(&mut self, kind: &expr::Type, value: Expr) -> Expr {
        let test = |name| Expr::Call(name, vec![value.clone()]);
        match kind {
            expr::Type::Any | expr::Type::Nothing => Expr::Boolean(true),
            expr::Type::Boolean => test("isBoolean"),
            expr::Type::Number => test("isNumeric"),
            expr::Type::Text => test("isText"),
            expr::Type::Object => test("isObject").with(Operator::Or, test("isNull")),
            expr::Type::Whole(range) => {
                let ends = range.map_or([f64::MIN, f64::MAX], |ends| ends.map(f64::from)).map(Expr::number);
                Expr::Call("isWholeWithin", [value].into_iter().chain(ends).collect())
            }
            expr::Type::Choice(names) => {
                let is_named = |name: &String| Expr::Call("isNamed", vec![value.clone(), Expr::Text(name.clone())]);
                names.iter().map(is_named).reduce(|any, next| any.with(Operator::Or, next)).expect("it has names")
            }
            expr::Type::List(item) if **item == expr::Type::Any => test("isList"),
            expr::Type::List(_) | expr::Type::Record(_) => {
                let parameters = vec![Local::new("whole", Type::Value)];
                let head = Head { words: format!("is {kind}"), returns: Type::Boolean, parameters };
                let identifier = self.function(Purpose::Fits(kind.clone()), head, |writer| writer.part_tests(kind));
                Expr::ChartCall(identifier, vec![value])
            }
        }
    }

    fn part_tests(&mut self, kind: &expr::Type) -> Block {
        let whole = Expr::name("whole");
        let refusal =
            |is_fit: Expr| Statement::when(is_fit.negated(), vec![Statement::Return(Some(Expr::Boolean(false)))]);
        let mut block = Block::new();
        match kind {
            expr::Type::List(item) => {
                block.push(refusal(Expr::Call("isList", vec![whole.clone()])));
                let is_fit = self.is_of(item, Expr::Call("itemOf", vec![whole.clone(), Expr::name("place")]));
                block.push(for_each_place("place", whole, vec![refusal(is_fit)]));
            }
            expr::Type::Record(fields) => {
                block.push(refusal(Expr::Call("isRecord", vec![whole.clone()])));
                for (name, field) in fields.iter().filter(|(_, field)| *field != expr::Type::Any) {
                    block.push(refusal(
                        self.is_of(field, Expr::Call("fieldOf", vec![whole.clone(), Expr::Text(name.clone())])),
                    ));
                }
            }
            _ => unreachable!("no other has parts"),
        }
        block.push(Statement::Return(Some(Expr::Boolean(true))));
        block
    }
}

pub(super) fn for_each_place(counter: &str, list: Expr, body: Block) -> Statement {
    let condition = Expr::name(counter).with(Operator::Less, Expr::Call("countOf", vec![list]));
    Statement::For { counter: counter.to_owned(), first: Expr::Int(0), condition, counts_down: false, body }
}
