//! Answers the specs that ask for a number, by proving and refuting bounds until they meet.

use super::budget::{Decided, Undecided};
use super::claim::Claim;
use super::formula::{Binary, Formula, Unary};
use super::judgement::{Answer, Judgement, Verdict};
use super::property::{Property, Statement, tests_in};
use super::real::Looks;
use super::spec::exceeds;
use super::time::Rule;
use super::trace::Trace;
use super::trial::Trial;
use crate::engine::{Datum, Machine, Time};
use crate::expr::Value;
use crate::simulate::Run;
use crate::text::Result;

const SECOND: u64 = 1_000_000;
const LONGEST: Time = Time(3600 * SECOND);
/// The verifier keeps only about twice as many values of a variable.
const GREATEST: f64 = 1000.0;
const MAX_BOUNDS_TRIED: usize = 60;

fn answered(number: Option<f64>, words: String, trace: Option<Trace>) -> Judgement {
    Judgement { answer: Some(Answer { number, words }), trace, ..Judgement::of(Verdict::Holds) }
}

fn unknown(Undecided(reason): Undecided) -> Judgement {
    Judgement::of(Verdict::Unknown(reason))
}

fn stays_within(variable: &str, bound: f64, machine: &Machine) -> Result<Property> {
    let formula = exceeds(variable, bound, machine)?.under(Unary::Not).under(Unary::Always);
    Property::named(&Statement::Formula(formula), &[], machine)
}

impl Trial<'_> {
    /// What a run violates that comes up to the answer to a question.
    pub fn bound_just_under(&self, answer: f64, question: &Claim, property: &Property) -> Option<Property> {
        if let Claim::Most(variable) = question {
            return stays_within(variable, answer.next_down(), &self.verifier.model.machine).ok();
        }
        let time = Time(((answer * SECOND as f64).round() as u64).checked_sub(1)?);
        self.property(Statement::Rule(Rule { time, ..property.rule.clone()? })).ok()
    }

    pub fn longest_time(&mut self, property: &Property) -> Judgement {
        let rule = property.rule.as_ref().expect("the question is a rule with no time");
        self.endless_wait(rule).transpose().unwrap_or_else(|| self.bisect(rule)).unwrap_or_else(unknown)
    }

    fn endless_wait(&mut self, rule: &Rule) -> Decided<Option<Judgement>> {
        let response = rule.response().cloned().unwrap_or(Formula::Constant(true));
        let formula =
            rule.trigger.clone().with(Binary::Implies, response.under(Unary::Eventually)).under(Unary::Always);
        let property = self.property(Statement::Formula(formula))?;
        let Ok(Some(trace)) = self.violation(&property) else { return Ok(None) };
        let trace = Trace { advice: None, ..self.told(trace, &property) };
        let run = Run::new(self.verifier.model.machine.clone(), trace.cues());
        if Looks::of(&run, &self.inquiry.model.flow).breach_of(&Rule { time: LONGEST, ..rule.clone() }).is_none() {
            return Ok(None);
        }
        let mut judgement = answered(None, "There is no limit.".to_owned(), Some(trace));
        judgement
            .warn("It may never come. If the game is sure to answer in time, save that as an assumption.".to_owned());
        Ok(Some(judgement))
    }

    /// A run that takes longer, with what it violates.
    fn takes_longer(&mut self, rule: &Rule, microseconds: u64) -> Decided<Option<(Trace, Property)>> {
        let property = self.property(Statement::Rule(Rule { time: Time(microseconds), ..rule.clone() }))?;
        Ok(self.violation(&property)?.map(|trace| (trace, property)))
    }

    fn bisect(&mut self, rule: &Rule) -> Decided<Judgement> {
        if self.takes_longer(rule, 0)?.is_none() {
            return Ok(answered(Some(0.0), "It takes no time at all.".to_owned(), None));
        }
        let mut too_short = 0;
        let mut enough = SECOND;
        while self.takes_longer(rule, enough)?.is_some() {
            if enough > LONGEST.0 {
                return Err(Undecided(format!("It can take more than {}, and no limit was found.", Time(enough))));
            }
            too_short = enough;
            enough *= 2;
        }
        // Round times first, since the answer mostly is one.
        for grain in [SECOND, SECOND / 10, SECOND / 1000, 1] {
            while enough - too_short > grain {
                let middle = too_short + (enough - too_short) / grain / 2 * grain;
                if self.takes_longer(rule, middle)?.is_some() {
                    too_short = middle;
                } else {
                    enough = middle;
                }
            }
            if let Some((trace, property)) = self.takes_longer(rule, enough - 1)? {
                let trace = Trace { ending: None, ..self.told(trace, &property) };
                let words = format!("It takes {} at most.", Time(enough));
                return Ok(answered(Some(enough as f64 / SECOND as f64), words, Some(trace)));
            }
        }
        Err(Undecided::unreplayable())
    }

    /// Fails for a variable that the project lacks.
    pub fn greatest_value(&mut self, variable: &str) -> Result<Judgement> {
        let machine = self.verifier.model.machine.clone();
        let stays_within = |bound| stays_within(variable, bound, &machine);
        let mut reached = f64::MIN;
        let mut best = None;
        let mut stride = 0.0;
        for _ in 0..MAX_BOUNDS_TRIED {
            let property = stays_within(reached + stride)?;
            match self.violation(&property) {
                Err(reason) => return Ok(unknown(reason)),
                Ok(None) if stride > 0.0 => stride = 0.0,
                Ok(None) => {
                    let Some(trace) = best else {
                        return Ok(unknown(Undecided("It never holds a number.".to_owned())));
                    };
                    let trace = self.told(trace, &stays_within(reached.next_down())?);
                    return Ok(answered(Some(reached), format!("It reaches {reached} at most."), Some(trace)));
                }
                Ok(Some(trace)) => {
                    reached = greatest_in(&Run::new(machine.clone(), trace.cues()), &property);
                    stride = if best.is_some() { 2.0 * stride + 1.0 } else { 0.0 };
                    best = Some(trace);
                }
            }
            if stride > GREATEST / 2.0 {
                break;
            }
        }
        let advice = "To try a limit, write a spec with `<`.";
        Ok(unknown(Undecided(format!("It reaches {reached} at least, and no greatest value was found. {advice}"))))
    }
}

/// Of the variable that the property compares.
fn greatest_in(run: &Run, property: &Property) -> f64 {
    let mut greatest = f64::MIN;
    for test in tests_in(&property.monitor.atoms) {
        let Datum::Variable(variable) = test.subject else { continue };
        for moment in &run.moments {
            if let Value::Number(number) = test.subject_in(&moment.npc.variables()[variable]) {
                greatest = greatest.max(number);
            }
        }
    }
    greatest
}
