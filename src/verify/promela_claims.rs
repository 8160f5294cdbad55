//! A spec in Promela. Spin's own LTL has no `X` and is slow to translate fairness, so those specs become never claims.

use std::collections::BTreeMap;

use super::formula::{Binary, Formula, Unary};
use super::monitor::{Bits, Monitor, has_bit, index_in, members};
use super::property::Property;
use crate::text::{Result, refuse};

/// A claim lists each combination of its conditions.
const MAX_CONDITIONS: usize = 12;

/// `atoms` and `fair` are the variables for the monitor's atoms and for the property's fairness.
pub fn claim(name: &str, property: &Property, atoms: &[String], fair: &[String]) -> Result<String> {
    let monitor = &property.monitor;
    if property.formula.has_next() || !fair.is_empty() {
        return never_claim(name, monitor, atoms, fair);
    }
    let numbered = property.formula.map(&mut |atom| Ok(index_in(&mut monitor.atoms.clone(), atom.clone())))?;
    Ok(format!("ltl {name} {{ (!started) U (started && {}) }}\n", spell(&numbered, atoms)))
}

fn spell(formula: &Formula<usize>, atoms: &[String]) -> String {
    match formula {
        Formula::Constant(value) => value.to_string(),
        Formula::Atom(atom) => atoms[*atom].clone(),
        Formula::Unary(operator, operand) => {
            let symbol = match operator {
                Unary::Not => "!",
                Unary::Next => "X",
                Unary::Always => "[]",
                Unary::Eventually => "<>",
            };
            format!("({symbol} {})", spell(operand, atoms))
        }
        Formula::Binary(operator, sides) => {
            let left = spell(&sides[0], atoms);
            let right = spell(&sides[1], atoms);
            match operator {
                Binary::And => format!("({left} && {right})"),
                Binary::Or => format!("({left} || {right})"),
                Binary::Implies => format!("((! {left}) || {right})"),
                Binary::Until => format!("({left} U {right})"),
                Binary::Release => format!("({left} V {right})"),
                Binary::Unless => format!("({left} W {right})"),
            }
        }
    }
}

/// A state of a never claim. It accepts when all the duties are done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ClaimState {
    /// What the monitor owes.
    owed: Bits,
    /// How many duties are done in this round.
    done: usize,
}

struct NeverClaim<'a> {
    monitor: &'a Monitor,
    atoms: &'a [String],
    conditions: Vec<(usize, &'a Formula<usize>)>,
    /// The first duties are to keep these.
    untils: Vec<usize>,
    /// The rest are to be fair to these.
    fair: &'a [String],
}

fn never_claim(name: &str, monitor: &Monitor, atoms: &[String], fair: &[String]) -> Result<String> {
    let conditions = Vec::from_iter(monitor.conditions());
    if conditions.len() > MAX_CONDITIONS {
        refuse!(
            "A spec with `X` or fairness may have {MAX_CONDITIONS} conditions at most in Promela. \
             Split it into several."
        );
    }
    let claim = NeverClaim { monitor, atoms, conditions, untils: members(monitor.untils()).collect(), fair };
    let mut states = vec![ClaimState { owed: monitor.first, done: 0 }];
    let mut text = String::new();
    let mut next = 0;
    while let Some(&state) = states.get(next) {
        next += 1;
        let label = claim.label(state);
        text += &format!("{label}:\n  if\n  :: !started -> goto {label}\n");
        for (target, guards) in claim.guards_by_target(state) {
            for guard in guards {
                text += &format!("  :: {guard} -> goto {}\n", claim.label(target));
            }
            if target.owed != 0 && !states.contains(&target) {
                states.push(target);
            }
        }
        text += "  fi;\n";
    }
    Ok(format!("never {name} {{\n{text}violated:\n  skip\n}}\n"))
}

impl NeverClaim<'_> {
    fn accepts(&self, state: ClaimState) -> bool {
        state.done == self.untils.len() + self.fair.len()
    }

    fn label(&self, state: ClaimState) -> String {
        if state.owed == 0 {
            return "violated".to_owned();
        }
        let kind = if self.accepts(state) { "accept" } else { "owing" };
        format!("{kind}_{:x}_{}", state.owed, state.done)
    }

    fn guards_by_target(&self, state: ClaimState) -> BTreeMap<ClaimState, Vec<String>> {
        let duty = if self.accepts(state) { 0 } else { state.done };
        let until = self.untils.get(duty);
        let fair_variable = duty.checked_sub(self.untils.len()).and_then(|index| self.fair.get(index));
        let mut guards = BTreeMap::<_, Vec<String>>::new();
        for combination in 0..1 << self.conditions.len() {
            let (met, guard) = self.terms_and_guard(combination);
            for next in self.monitor.continuations(state.owed, met) {
                let is_kept = until.is_some_and(|&until| !has_bit(next.put_off, until));
                let target = ClaimState { owed: next.owed, done: duty + usize::from(is_kept) };
                guards.entry(target).or_default().push(guard.clone());
                if let Some(variable) = fair_variable {
                    let target = ClaimState { owed: next.owed, done: duty + 1 };
                    guards.entry(target).or_default().push(format!("{guard} && {variable}"));
                }
            }
        }
        guards
    }

    /// The monitor's terms that are met where just these of the conditions are, and the guard that says so.
    fn terms_and_guard(&self, combination: Bits) -> (Bits, String) {
        let mut met = 0;
        let mut guard = "started".to_owned();
        for (index, (term, condition)) in self.conditions.iter().enumerate() {
            let condition = spell(condition, self.atoms);
            if has_bit(combination, index) {
                met |= 1 << term;
                guard += &format!(" && ({condition})");
            } else {
                guard += &format!(" && ! ({condition})");
            }
        }
        (met, guard)
    }
}
