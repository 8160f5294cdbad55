//! Statements, as lines with tabs.

use super::expressions::Scope;
use super::spelling::{local, type_name};
use crate::compile::names::comment;
use crate::compile::tree::{Block, Case, Expr, Operator, Statement};

/// A chain of `elif` is faster than `match`, but Godot reads each link one level deeper.
const LONGEST_CHAIN: usize = 150;

pub fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| if line.is_empty() { line } else { format!("\t{line}") }).collect()
}

pub fn lines(block: &Block, scope: Scope) -> Vec<String> {
    if block.is_empty() {
        return vec!["pass".to_owned()];
    }
    block.iter().flat_map(|it| statement(it, scope)).collect()
}

fn headed(head: String, body: Vec<String>) -> Vec<String> {
    [vec![head], indented(body)].concat()
}

fn statement(statement: &Statement, scope: Scope) -> Vec<String> {
    let text = |expr| scope.expression(expr);
    let line = match statement {
        Statement::Do(call) => text(call),
        Statement::Declare(it, value) => format!("var {}: {} = {}", local(&it.name), type_name(it.kind), text(value)),
        Statement::Assign { place, value } | Statement::Store { place, value } => {
            format!("{} = {}{}", text(place), text(value), remark([place, value]))
        }
        Statement::Break => "break".to_owned(),
        Statement::Continue => "continue".to_owned(),
        Statement::Return(None) => "return".to_owned(),
        Statement::Return(Some(value)) => format!("return {}", text(value)),
        Statement::If(branches, otherwise) => {
            let branches = branches.iter().map(|(condition, body)| (format!("{}:", text(condition)), body));
            return chain(branches, otherwise, scope);
        }
        Statement::Switch { subject, cases, otherwise } => return switch(subject, cases, otherwise, scope),
        Statement::While(condition, body) => return headed(format!("while {}:", text(condition)), lines(body, scope)),
        Statement::For { counter, first, condition, counts_down, body } => {
            let mut inside = Vec::new();
            let end = match end_of(counter, condition, scope) {
                Some(end) => end,
                None => {
                    inside = headed(format!("if not {}:", scope.operand(condition)), vec!["break".to_owned()]);
                    if *counts_down { "-FAR" } else { "FAR" }.to_owned()
                }
            };
            inside.extend(lines(body, scope));
            let step = if *counts_down { ", -1" } else { "" };
            return headed(format!("for {}: int in range({}, {end}{step}):", local(counter), text(first)), inside);
        }
    };
    vec![line]
}

/// Where a loop ends, if its body cannot move that.
fn end_of(counter: &str, condition: &Expr, scope: Scope) -> Option<String> {
    let Expr::Binary(operator, sides) = condition else { return None };
    match (operator, &sides[1]) {
        _ if sides[0] != Expr::name(counter) => None,
        (Operator::Less, end @ (Expr::Int(_) | Expr::Table(_))) => Some(scope.expression(end)),
        (Operator::AtLeast, Expr::Int(0)) => Some("-1".to_owned()),
        _ => None,
    }
}

/// The names of the states and the variables among them.
fn remark<'a>(expressions: impl IntoIterator<Item = &'a Expr>) -> String {
    let mut words = Vec::new();
    for expression in expressions {
        if let Expr::Labelled(_, word) | Expr::Variable(_, word) = expression
            && !word.is_empty()
        {
            words.push(comment(word));
        }
    }
    if words.is_empty() { String::new() } else { format!("  # {}", words.join(", ")) }
}

fn chain<'a>(branches: impl Iterator<Item = (String, &'a Block)>, otherwise: &Block, scope: Scope) -> Vec<String> {
    let mut all = Vec::new();
    for (head, body) in branches {
        let word = if all.is_empty() { "if" } else { "elif" };
        all.extend(headed(format!("{word} {head}"), lines(body, scope)));
    }
    if !otherwise.is_empty() {
        all.extend(headed("else:".to_owned(), lines(otherwise, scope)));
    }
    all
}

fn switch(subject: &Expr, cases: &[Case], otherwise: &Block, scope: Scope) -> Vec<String> {
    let subject_text = scope.expression(subject);
    let labels = cases.iter().map(|case| case.labels.len()).sum::<usize>();
    if matches!(subject, Expr::Slot(_) | Expr::Name(_)) && (1..=LONGEST_CHAIN).contains(&labels) {
        let head = |case: &Case| {
            let tests = case.labels.iter().map(|label| format!("{subject_text} == {}", scope.expression(label)));
            format!("{}:{}", Vec::from_iter(tests).join(" or "), remark(&case.labels))
        };
        return chain(cases.iter().map(|case| (head(case), &case.body)), otherwise, scope);
    }
    let mut arms = Vec::new();
    for Case { labels, body } in cases {
        let patterns = Vec::from_iter(labels.iter().map(|label| scope.expression(label))).join(", ");
        arms.extend(headed(format!("{patterns}:{}", remark(labels)), lines(body, scope)));
    }
    if !otherwise.is_empty() || cases.is_empty() {
        arms.extend(headed("_:".to_owned(), lines(otherwise, scope)));
    }
    headed(format!("match {subject_text}:"), arms)
}
