//! Writes formulas.

use std::fmt;

use super::comparison::{Comparison, Operand, Subject};
use super::formula::{Binary, Formula, Name, Unary};
use super::notation::{CONNECTIVES, PREFIXES, word_length};
use super::property::Statement;
use super::time::RuleKind;
use crate::expr::Value;

fn quoted(name: &str, has_dots: bool) -> String {
    if word_length(name, has_dots) == name.len() {
        name.to_owned()
    } else if name.contains('"') {
        format!("'{name}'")
    } else {
        format!("\"{name}\"")
    }
}

fn qualified(instance: &str, name: &str) -> String {
    format!("{}.{}", quoted(instance, false), quoted(name, true))
}

fn level_and_symbol(operator: Binary) -> (usize, &'static str) {
    for (level, connectives) in CONNECTIVES.iter().enumerate() {
        if let Some((_, spellings)) = connectives.iter().find(|(listed, _)| *listed == operator) {
            return (level, spellings[0]);
        }
    }
    unreachable!("each connective is listed")
}

/// One side of a connective, in brackets where it needs them.
fn side_text(side: &Formula<Name>, outer: Binary) -> String {
    let Formula::Binary(inner, _) = side else { return side.to_string() };
    let (inner_level, _) = level_and_symbol(*inner);
    let (outer_level, _) = level_and_symbol(outer);
    let is_chain = matches!(outer, Binary::And | Binary::Or);
    let is_temporal = inner_level == CONNECTIVES.len() - 1;
    let needs_brackets = inner_level < outer_level || (inner_level == outer_level && !is_chain) || is_temporal;
    if needs_brackets { format!("({side})") } else { side.to_string() }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Active(instance, id) => write!(formatter, "{}", qualified(instance, id)),
            Self::Entered(instance, id) => write!(formatter, "entered({})", qualified(instance, id)),
            Self::Event(event) => write!(formatter, "event({})", quoted(event, true)),
            Self::Compare(comparison) => write!(formatter, "{comparison}"),
            Self::Settled => write!(formatter, "settled"),
        }
    }
}

impl fmt::Display for Formula<Name> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(formatter, "{value}"),
            Self::Atom(name) => write!(formatter, "{name}"),
            Self::Unary(operator, operand) => {
                let (_, spellings) = PREFIXES[*operator as usize];
                let symbol = spellings[0];
                match **operand {
                    Self::Binary(..) | Self::Atom(Name::Compare(_)) => write!(formatter, "{symbol}({operand})"),
                    _ if *operator == Unary::Not => write!(formatter, "{symbol}{operand}"),
                    _ => write!(formatter, "{symbol} {operand}"),
                }
            }
            Self::Binary(operator, sides) => {
                let (_, symbol) = level_and_symbol(*operator);
                write!(formatter, "{} {symbol} {}", side_text(&sides[0], *operator), side_text(&sides[1], *operator))
            }
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Variable(instance, name) => write!(formatter, "{}", qualified(instance, name)),
            Self::Payload(event, None) => write!(formatter, "payload({})", quoted(event, true)),
            Self::Payload(event, Some(field)) => {
                write!(formatter, "payload({}).{}", quoted(event, true), quoted(field, false))
            }
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Literal(Value::Text(text)) if text.contains('"') => write!(formatter, "'{text}'"),
            Self::Literal(Value::Text(text)) => write!(formatter, "\"{text}\""),
            Self::Literal(value) => write!(formatter, "{value}"),
            Self::Named(instance, name) => write!(formatter, "{}", qualified(instance, name)),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {} {}", self.subject, self.operator.symbol(), self.other)
    }
}

impl fmt::Display for Statement<Name> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let rule = match self {
            Self::Formula(formula) => return write!(formatter, "{formula}"),
            Self::Rule(rule) => rule,
        };
        let trigger = side_text(&rule.trigger, Binary::Implies);
        match &rule.kind {
            RuleKind::Within(response) => {
                write!(formatter, "{trigger} -> {} within {}", side_text(response, Binary::Implies), rule.time)
            }
            RuleKind::AtMostOnce => write!(formatter, "{trigger} at most once in {}", rule.time),
            RuleKind::Stays => write!(formatter, "{trigger} stays at least {}", rule.time),
        }
    }
}
