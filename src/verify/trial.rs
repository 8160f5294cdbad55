//! The questions about one spec, under its budget and the project's assumptions. Each learns from those before it.

use super::Verifier;
use super::budget::{Budget, Decided, Undecided};
use super::formula::{Atom, Formula, Unary};
use super::inquiry::Inquiry;
use super::judgement::{Judgement, Parameters, Verdict};
use super::property::{Property, Statement};
use super::real::told;
use super::spec::{Spec, assumed_rules};
use super::time::Rule;
use super::trace::Trace;
use crate::engine::{Code, EventId};

pub struct Trial<'a> {
    pub verifier: &'a Verifier,
    pub inquiry: Inquiry<'a>,
    pub assumed: Vec<Rule>,
    /// The name and the words of each.
    pub assumptions: Vec<(&'a str, String)>,
    fair: Vec<EventId>,
    budget: &'a Budget<'a>,
}

impl<'a> Trial<'a> {
    pub fn new(verifier: &'a Verifier, spec: &Spec, specs: &'a [(String, Spec)], budget: &'a Budget) -> Self {
        let machine = &verifier.model.machine;
        let fair = Property::fair_among(&spec.fair, machine);
        let mut trial =
            Self { verifier, inquiry: verifier.inquiry(), assumed: Vec::new(), assumptions: Vec::new(), fair, budget };
        for (name, assumption, rule) in assumed_rules(specs, machine) {
            trial.assumed.push(rule);
            trial.assumptions.push((name, assumption.words()));
        }
        trial
    }

    /// A real run that violates it, or `None` if it holds.
    pub fn violation(&mut self, property: &Property) -> Decided<Option<Trace>> {
        match self.inquiry.violation(property, &self.assumed, self.budget)? {
            Some(performance) => Ok(Some(performance.trace)),
            None => self.verifier.covers_every_run(property).map(|()| None),
        }
    }

    /// Under the spec's fairness.
    pub fn property(&self, statement: Statement<Atom>) -> Decided<Property> {
        let property = Property::new(statement).map_err(|error| Undecided(error.message))?;
        Ok(Property { fair: self.fair.clone(), ..property })
    }

    /// It starts afresh, since a run is more quickly found without the clocks that a proof has needed.
    pub fn is_never(&mut self, condition: Formula<Atom>) -> Decided<bool> {
        let property = self.property(Statement::Formula(condition.under(Unary::Not).under(Unary::Always)))?;
        self.inquiry.scope = Default::default();
        Ok(self.violation(&property)?.is_none())
    }

    pub fn told(&self, trace: Trace, property: &Property) -> Trace {
        told(&self.inquiry.model, trace, property, &self.assumed, &self.budget.with_grace())
    }

    pub fn note_what_it_rests_on(&self, judgement: &mut Judgement) {
        if judgement.verdict != Verdict::Holds {
            return;
        }
        for (rule, (name, _)) in self.assumed.iter().zip(&self.assumptions) {
            if self.inquiry.scope.assumed.contains(rule) {
                judgement.assumptions.push((*name).to_owned());
            }
        }
        if judgement.trace.is_some() {
            return;
        }
        let machine = &self.verifier.model.machine;
        let mut values = Vec::new();
        for index in self.inquiry.parameters() {
            let (name, value) = &machine.parameters[index];
            let reads_it = |code: &Code| matches!(code, Code::Parameter(other) if *other == index);
            let owner = machine.charted().find(|&instance| machine.code_of(instance).any(reads_it)).unwrap_or_default();
            values.push(format!("{}.{name} = {}", machine.instances[owner].name, value.quoted()));
        }
        judgement.parameters = if values.is_empty() { Parameters::Any } else { Parameters::While(values) };
    }
}
