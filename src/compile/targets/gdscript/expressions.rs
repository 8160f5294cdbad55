//! Expressions. A call is slow in GDScript, so the runtime's smallest functions are written out.

use super::spelling::{chart_function, local, number_literal, quoted, runtime_function, type_name};
use crate::compile::names::{Case, cased};
use crate::compile::runtime::{ENGINE, OPERATORS};
use crate::compile::tree::{Expr, Operator, Type};
use crate::expr::Dialect;

/// Whose fields and functions a bare name means.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Npc,
    Record,
}

impl Scope {
    pub fn name(self, name: &str) -> String {
        let is_field = name == "mask" || ENGINE.fields.iter().chain(&OPERATORS.fields).any(|field| field.name == name);
        if is_field && self == Self::Npc { format!("_{}", cased(Case::Snake, name)) } else { local(name) }
    }

    pub fn expression(self, expr: &Expr) -> String {
        if let Some(number) = folded(expr) {
            return number_literal(number);
        }
        match expr {
            Expr::Boolean(value) => value.to_string(),
            Expr::Int(number) => number.to_string(),
            Expr::Character(character) => u32::from(*character).to_string(),
            Expr::Number(bits) => number_literal(f64::from_bits(*bits)),
            Expr::Text(text) => quoted(text),
            Expr::Constant("NULL") => "null".to_owned(),
            Expr::Constant("NO_NUMBER") => "NAN".to_owned(),
            Expr::Constant("ENDLESS") => "INF".to_owned(),
            Expr::Constant(name) => (*name).to_owned(),
            Expr::Dialect(Dialect::Jexl) => "JEXL".to_owned(),
            Expr::Dialect(Dialect::EcmaScript) => "ECMA".to_owned(),
            Expr::Name(name) => self.name(name),
            Expr::Field(owner, name) => format!("{}.{}", self.operand(owner), local(name)),
            Expr::Table(name) => format!("_tables.{}", cased(Case::Snake, name)),
            Expr::Index(array, index) => format!("{}[{}]", self.operand(array), self.expression(index)),
            Expr::Call(name, arguments) => self.call(name, arguments),
            Expr::Method(owner, name, arguments) => {
                let method = if *name == "set" { "put".to_owned() } else { cased(Case::Snake, name) };
                format!("{}.{method}({})", self.operand(owner), self.list(arguments))
            }
            Expr::New(Type::Pool(record)) => format!("SheafPool.new({})", type_name(Type::Record(record))),
            Expr::New(kind) => format!("{}.new()", type_name(*kind)),
            Expr::Cast(kind, operand) => format!("{}({})", type_name(*kind), self.expression(operand)),
            Expr::Not(operand) => format!("not {}", self.operand(operand)),
            Expr::Negate(operand) => format!("-{}", self.operand(operand)),
            Expr::Binary(operator, sides) => self.binary(*operator, sides),
            Expr::Choose(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.operand(part));
                format!("{then} if {condition} else {otherwise}")
            }
            Expr::Slot(slot) => format!("_slot{slot}"),
            Expr::Variable(index, _) => format!("_variables[{index}]"),
            Expr::Event(identifier) => format!("Event.{identifier}"),
            Expr::Parameter { name, .. } => format!("parameters.{name}"),
            Expr::ChartCall(identifier, arguments) => {
                format!("{}({})", chart_function(identifier), self.list(arguments))
            }
            Expr::ModuleCall { module, method, arguments } => {
                format!("_call_{module}__{method}({})", self.list(arguments))
            }
            Expr::Copied(inner) | Expr::Labelled(inner, _) => self.expression(inner),
        }
    }

    fn list(self, arguments: &[Expr]) -> String {
        Vec::from_iter(arguments.iter().map(|argument| self.expression(argument))).join(", ")
    }

    fn call(self, name: &str, arguments: &[Expr]) -> String {
        let has_type = |value: &Expr, kind: &str| format!("(typeof({}) == TYPE_{kind})", self.expression(value));
        match (name, arguments) {
            ("of" | "lent" | "keptText", [value]) => self.operand(value),
            ("isNull", [value]) => has_type(value, "NIL"),
            ("isBoolean", [value]) => has_type(value, "BOOL"),
            ("isNumeric", [value]) => has_type(value, "FLOAT"),
            ("isText", [value]) => has_type(value, "STRING"),
            ("isList", [value]) => has_type(value, "ARRAY"),
            ("isSameText", [left, right]) => format!("({} == {})", self.operand(left), self.operand(right)),
            ("lengthOf", [text]) => format!("{}.length()", self.operand(text)),
            ("variableAt", [index]) => format!("_variables[{}]", self.expression(index)),
            ("hasStopped", []) => "(_mode == MODE_STOPPED)".to_owned(),
            ("hasWork", []) => "(_scratch != null)".to_owned(),
            ("isTraced", []) => "(_trace != null)".to_owned(),
            ("isRecorded", []) => "(_tape != null)".to_owned(),
            ("isSettled", []) => "(_mode == MODE_READY or _mode == MODE_WATCHED)".to_owned(),
            ("ownTape", []) => "_tape".to_owned(),
            ("tracer", []) => "_trace".to_owned(),
            ("isStepping" | "shownEvent" | "shownPayload" | "shownName", []) => {
                format!("_{}", cased(Case::Snake, name))
            }
            _ => format!("{}({})", runtime_function(name, self), self.list(arguments)),
        }
    }

    fn binary(self, operator: Operator, [left, right]: &[Expr; 2]) -> String {
        let symbol = match operator {
            Operator::And => "and",
            Operator::Or => "or",
            _ => operator.symbol(),
        };
        let is_logic = matches!(operator, Operator::And | Operator::Or);
        let side = |side: &Expr, is_left: bool| match plain(side) {
            Expr::Binary(inner, _) if *inner == operator && is_left && !is_comparison(operator) => {
                self.expression(side)
            }
            Expr::Binary(inner, _) if is_logic && is_comparison(*inner) => self.expression(side),
            Expr::Not(_) if is_logic => self.expression(side),
            _ => self.operand(side),
        };
        format!("{} {symbol} {}", side(left, true), side(right, false))
    }

    /// In brackets, unless nothing can take it apart.
    pub fn operand(self, expr: &Expr) -> String {
        let is_loose = matches!(plain(expr), Expr::Binary(..) | Expr::Choose(_) | Expr::Not(_) | Expr::Negate(_));
        let text = self.expression(expr);
        if is_loose && folded(expr).is_none() { format!("({text})") } else { text }
    }
}

fn plain(expr: &Expr) -> &Expr {
    if let Expr::Copied(inner) | Expr::Labelled(inner, _) = expr { plain(inner) } else { expr }
}

fn is_comparison(operator: Operator) -> bool {
    use Operator::*;
    matches!(operator, Equal | Unequal | Less | AtMost | Greater | AtLeast)
}

/// Godot would work it out too, and lose the sign of a zero.
fn folded(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Number(bits) => Some(f64::from_bits(*bits)),
        Expr::Negate(operand) => Some(-folded(operand)?),
        Expr::Binary(operator @ (Operator::Add | Operator::Subtract | Operator::Multiply), sides) => {
            let right = folded(&sides[1])?;
            let left = folded(&sides[0])?;
            match operator {
                Operator::Add => Some(left + right),
                Operator::Subtract => Some(left - right),
                _ => Some(left * right),
            }
        }
        _ => None,
    }
}
