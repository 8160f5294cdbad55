//! A spec as it is stored. Its spellings are a promise.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::claim::{Claim, Gap};
use super::comparison::{Comparison, Operand, Subject};
use super::formula::{Atom, Binary, Formula, Name, Unary};
use super::notation::parse;
use super::property::{EVERYTHING, Statement};
use super::reading::{read_formula, read_statement, renamed};
use super::time::{Rule, RuleKind};
use crate::engine::{Machine, Time};
use crate::expr::{Operator, Value};
use crate::simulate::Renaming;
use crate::text::{Format, Result, names, quoted_list, refuse};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    pub format: Format,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The behaviour mask that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask: Option<String>,
    pub claim: Claim,
    /// Game events that come if they stay possible. Timers may be named too, though they always come.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fair: Vec<String>,
}

impl Claim {
    /// For "can reach", the one that says that it cannot. For a question, one that has all its names.
    fn statement(&self, machine: &Machine) -> Result<Statement<Name>> {
        let read = |text: &str| read_formula(text, machine);
        let rule = |trigger: &str, kind, time: &str| {
            let rule = Rule { trigger: read(trigger)?, kind, time: Time::typed(time)? };
            rule.require_conditions().map(|()| Statement::Rule(rule))
        };
        let settled = Formula::Atom(Name::Settled);
        let invariant = match self {
            Self::Formula(text) => return read_statement(text, machine),
            Self::Within(first, then, time) => return rule(first, RuleKind::Within(read(then)?), time),
            Self::LongestTime(first, then) => return rule(first, RuleKind::Within(read(then)?), "0"),
            Self::AtMostOnce(condition, time) => return rule(condition, RuleKind::AtMostOnce, time),
            Self::Stays(condition, time) => return rule(condition, RuleKind::Stays, time),
            Self::Assume(first, event, time) => {
                return rule(first, RuleKind::Within(game_event(event, machine)?), time);
            }
            Self::Until(first, then) => return Ok(Statement::Formula(read(first)?.with(Binary::Until, read(then)?))),
            Self::Never(text) | Self::CanReach(text) => even_in_passing(read(text)?).under(Unary::Not),
            Self::Most(variable) => exceeds(variable, 0.0, machine)?.under(Unary::Not),
            Self::AlwaysWhenSettled(text) => settled.with(Binary::Implies, read(text)?),
            Self::IfSettled(first, then) => settled.with(Binary::And, read(first)?).with(Binary::Implies, read(then)?),
            Self::BeforeSettling(first, then) => {
                read(first)?.with(Binary::Implies, settled.under(Unary::Not).with(Binary::Unless, read(then)?))
            }
            Self::Eventually(first, then) => read(first)?.with(Binary::Implies, read(then)?.under(Unary::Eventually)),
            Self::OnceStopped(first, then) => {
                let has_stopped = read(first)?.under(Unary::Not).under(Unary::Always);
                has_stopped.with(Binary::Implies, read(then)?.under(Unary::Eventually))
            }
        };
        Ok(Statement::Formula(invariant.under(Unary::Always)))
    }
}

fn game_event(name: &str, machine: &Machine) -> Result<Formula<Name>> {
    let event = machine.find_event(name)?;
    if machine.sources.iter().all(|source| source.event != event) {
        refuse!("`{name}` does not come from the game, so nothing can be assumed of it. Prove it with a spec instead.");
    }
    Ok(Formula::Atom(Name::Event(names::tidy(name))))
}

/// `variable` is written as `Instance.name`.
pub(super) fn exceeds(variable: &str, number: f64, machine: &Machine) -> Result<Formula<Name>> {
    let Ok(Formula::Atom((Name::Active(instance, name), _))) = parse(variable) else {
        refuse!("Write the variable as `Instance.name`.");
    };
    let other = Operand::Literal(Value::Number(number));
    let comparison = Comparison { subject: Subject::Variable(instance, name), operator: Operator::Greater, other };
    comparison.resolve(machine)?;
    Ok(Formula::Atom(Name::Compare(Box::new(comparison))))
}

/// States that must be active together cannot be so in passing, so they stay as they are.
fn even_in_passing(condition: Formula<Name>) -> Formula<Name> {
    match condition {
        Formula::Atom(Name::Active(instance, state)) => Formula::Atom(Name::Entered(instance, state)),
        Formula::Binary(Binary::Or, sides) => Formula::Binary(Binary::Or, Box::new(sides.map(even_in_passing))),
        other => other,
    }
}

/// The events that a spec may ask fairness for.
pub fn fair_events(machine: &Machine) -> BTreeSet<&str> {
    let game_events = machine.sources.iter().map(|source| source.event);
    let timer_events = machine.timer_events.iter().copied();
    game_events.chain(timer_events).map(|event| machine.events.name(event)).collect()
}

/// The assumptions among the specs that count under the machine's mask, each with its name.
pub fn assumed_rules<'a>(
    specs: &'a [(String, Spec)],
    machine: &Machine,
) -> impl Iterator<Item = (&'a str, &'a Spec, Rule)> {
    let counting = specs.iter().filter(|(_, spec)| spec.mask.is_none() || spec.mask == machine.mask);
    counting.filter_map(|(name, spec)| Some((name.as_str(), spec, spec.assumed_rule(machine)?)))
}

impl Spec {
    pub fn of_formula(text: &str) -> Self {
        Self { claim: Claim::Formula(text.to_owned()), ..Self::default() }
    }

    pub fn words(&self) -> String {
        let mut words = self.claim.words();
        if self.fair.iter().any(|event| event == EVERYTHING) {
            words += ", with fairness on every game event";
        } else if !self.fair.is_empty() {
            words += &format!(", with fairness on {}", quoted_list(&self.fair));
        }
        if let Some(mask) = &self.mask {
            words += &format!(", under the mask {mask}");
        }
        words
    }

    /// Its formula, if it can be read and the machine has all its names.
    pub fn check(&self, machine: &Machine) -> Result<Statement<Name>> {
        let known = fair_events(machine);
        match self.fair.iter().find(|event| *event != EVERYTHING && !known.contains(names::tidy(event).as_str())) {
            Some(stranger) => Err(names::unknown("The project", "game event or timer", stranger, known)),
            None => self.claim.statement(machine),
        }
    }

    /// What an assumption takes the game to keep. An NPC that has stopped waiting for the event is owed nothing.
    pub(super) fn assumed_rule(&self, machine: &Machine) -> Option<Rule> {
        let Claim::Assume(_, event, _) = &self.claim else { return None };
        let Statement::Rule(rule) = self.check(machine).ok()? else { return None };
        let mut rule = rule.map(&mut |name| name.resolve(machine)).ok()?;
        let event = machine.find_event(event).ok()?;
        let mut has_given_up = Formula::Atom(Atom::Settled);
        let sources = Vec::from_iter(machine.sources.iter().filter(|source| source.event == event));
        // A class sends whoever listens, and the game only to the instances that are marked for it.
        let is_from_class = sources.iter().any(|source| source.is_class);
        for &listener in &machine.listeners[event] {
            if is_from_class || sources.iter().any(|source| source.instance == listener) {
                let waits = Formula::Atom(Atom::Awaits(listener, event));
                has_given_up = has_given_up.with(Binary::And, waits.under(Unary::Not));
            }
        }
        rule.kind = RuleKind::Within(Formula::Atom(Atom::Event(event)).with(Binary::Or, has_given_up));
        Some(rule)
    }

    pub fn after(&self, renaming: &Renaming) -> Self {
        let (kind, mut parts) = self.claim.split();
        let sentence = &Claim::SENTENCES[kind];
        for (part, (_, gap)) in parts.iter_mut().zip(sentence.gaps) {
            match gap {
                Gap::Condition | Gap::Formula => *part = renamed(part, |name| name.rename(renaming)),
                Gap::Variable => {
                    *part = renamed(part, |name| {
                        if let Name::Active(instance, variable) = name {
                            renaming.variable(instance, variable);
                        }
                    });
                }
                Gap::GameEvent => renaming.event(part),
                Gap::Time => {}
            }
        }
        let claim = (sentence.make)(parts);
        let mut spec = Self { claim, ..self.clone() };
        for event in &mut spec.fair {
            renaming.event(event);
        }
        spec
    }
}
