//! Decides a spec, and whether it says anything.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Verifier;
use super::budget::{Budget, Decided, Undecided};
use super::claim::Claim;
use super::effect::Fact;
use super::formula::{Atom, Formula, Name};
use super::influence::{footing_of, upstream_of};
use super::judgement::{Judgement, Verdict};
use super::possible::Possible;
use super::property::{Property, Statement, tests_in};
use super::real::told_again;
use super::spec::Spec;
use super::time::RuleKind;
use super::trial::Trial;
use crate::engine::{EventId, StateId};
use crate::text::Result;

/// What a verdict may draw on besides the project.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    /// The project's, with their names. The assumptions among them count.
    pub specs: &'a [(String, Spec)],
    /// On the same spec, before an edit.
    pub earlier: Option<&'a Judgement>,
}

impl<'a> Given<'a> {
    pub fn specs(specs: &'a [(String, Spec)]) -> Self {
        Self { specs, earlier: None }
    }
}

impl Verifier {
    /// Fails for a spec that cannot be read, or that has a name which the project lacks.
    pub fn judge(&self, spec: &Spec, given: Given, budget: &Budget) -> Result<Judgement> {
        let machine = &self.model.machine;
        let written = spec.check(machine)?;
        let property = Property::named(&written, &spec.fair, machine)?;
        let budget = budget.renewed();
        let mut trial = Trial::new(self, spec, given.specs, &budget);
        let possible = self.possible();
        let footing = self.footing(&possible, &property, &trial);
        if let Some(earlier) = given.earlier
            && earlier.footing == Some(footing)
            && let Some(judgement) = self.kept(earlier, spec, &property, &trial)
        {
            return Ok(judgement);
        }
        let mut judgement = match &spec.claim {
            Claim::Assume(..) => Judgement::of(Verdict::Assumed),
            Claim::LongestTime(..) => trial.longest_time(&property),
            Claim::Most(variable) => trial.greatest_value(variable)?,
            Claim::CanReach(_) => decide(&mut trial, &property, true),
            _ => decide(&mut trial, &property, false),
        };
        let rests_on_proof = judgement.trace.is_none() || spec.claim.is_question();
        let is_local = trial.inquiry.is_proof_local
            && !self.has_suspects()
            && !property.formula.has_next()
            && !trial.inquiry.has_clocks_beyond(&property.atoms_with(&trial.assumed));
        trial.note_what_it_rests_on(&mut judgement);
        judgement.formula = match &spec.claim {
            Claim::Formula(text) => text.clone(),
            Claim::CanReach(_) => format!("some run violates {written}"),
            claim if claim.is_question() => String::new(),
            _ => written.to_string(),
        };
        let is_proof = judgement.verdict == Verdict::Holds && judgement.trace.is_none();
        if is_proof || judgement.verdict == Verdict::Assumed {
            check_premises(&mut trial, &spec.claim, &written, &mut judgement);
        }
        judgement.warnings.extend(likely_slip(&spec.claim, &property, &judgement.verdict));
        for name in written.atoms() {
            if let Some(warning) = self.check_atom(&possible, &mut trial, name)? {
                judgement.warn(warning);
            }
        }
        let is_decided = matches!(judgement.verdict, Verdict::Holds | Verdict::Violated);
        if is_decided && (is_local || !rests_on_proof) && judgement.warnings.is_empty() {
            judgement.footing = Some(footing);
        }
        if judgement.verdict == Verdict::Violated && judgement.trace.is_some() {
            judgement.demand = Some((written.to_string(), spec.fair.clone()));
        }
        budget.advance();
        Ok(judgement)
    }

    /// Stays the same through any edit that cannot reach what the property and the assumptions are about.
    fn footing(&self, possible: &Possible, property: &Property, trial: &Trial) -> u64 {
        let mut hasher = DefaultHasher::new();
        let atoms = property.atoms_with(&trial.assumed);
        let upstream = upstream_of(possible, [].into(), &atoms);
        // A constant may be the parameter of any instance.
        for test in tests_in(&atoms) {
            test.constant.hash(&mut hasher);
        }
        (footing_of(&self.model.machine, &self.versions, &upstream), &trial.assumptions).hash(&mut hasher);
        hasher.finish()
    }

    /// A judgement with the same footing, if its proof still covers every run and the engine still repeats its trace.
    fn kept(&self, earlier: &Judgement, spec: &Spec, property: &Property, trial: &Trial) -> Option<Judgement> {
        let mut judgement = Judgement { is_reused: true, ..earlier.clone() };
        let rests_on_proof = earlier.trace.is_none() || earlier.answer.is_some();
        if rests_on_proof && (self.has_suspects() || self.gap.is_some()) {
            return None;
        }
        if let Some(old) = &earlier.trace {
            let beaten = match &earlier.answer {
                Some(answer) => Some(trial.bound_just_under(answer.number?, &spec.claim, property)?),
                None => None,
            };
            let violated = beaten.as_ref().unwrap_or(property);
            let mut trace = told_again(&self.model.machine, old.clone(), violated, &trial.assumed)?;
            // The run that answers a question breaks no limit of the designer's, so it has no ending.
            trace.ending.take_if(|_| old.ending.is_none());
            judgement.trace = Some(trace);
        }
        Some(judgement)
    }

    /// A warning, if the atom is always false.
    fn check_atom(&self, possible: &Possible, trial: &mut Trial, name: &Name) -> Result<Option<String>> {
        let atom = name.resolve(&self.model.machine)?;
        Ok(match (&atom, atom.event()) {
            (_, Some(event)) if !self.may_deliver(possible, event) && self.gap.is_none() => Some(format!(
                "`{name}` is always false. \
                 No event of just that name is broadcast, sent by the game or fired as a timer."
            )),
            (&Atom::Active(state), _)
                if !self.was_seen_resting(state) && trial.is_never(Formula::Atom(atom.clone())) == Ok(true) =>
            {
                Some(match trial.is_never(Formula::Atom(Atom::Happened(Fact::Entered(state)))) {
                    Ok(true) => format!("`{name}` is never entered, so it is always false."),
                    _ => format!("`{name}` is only passed through, so it is always false. Write `entered({name})`."),
                })
            }
            _ => None,
        })
    }

    fn may_deliver(&self, possible: &Possible, event: EventId) -> bool {
        possible.occasion_ids().any(|id| self.model.occasions[id].delivered() == Some(event))
    }

    fn was_seen_resting(&self, state: StateId) -> bool {
        let instance = self.model.machine.states[state].instance;
        let mut locals = (0..).zip(&self.model.automata[instance].states);
        locals.any(|(local, npc)| npc.is_in(state) && self.ground.survey.found.rests.contains(&(instance, local)))
    }
}

fn decide(trial: &mut Trial, property: &Property, is_reach: bool) -> Judgement {
    let answer = trial.violation(property);
    let verdict = match &answer {
        Ok(trace) if trace.is_some() == is_reach => Verdict::Holds,
        Ok(_) => Verdict::Violated,
        Err(Undecided(reason)) => Verdict::Unknown(reason.clone()),
    };
    Judgement { trace: answer.unwrap_or(None).map(|trace| trial.told(trace, property)), ..Judgement::of(verdict) }
}

/// Where a spec is sound, but can hardly be what was meant.
fn likely_slip(claim: &Claim, property: &Property, verdict: &Verdict) -> Option<String> {
    if let Claim::Within(first, then, _) | Claim::LongestTime(first, then) = claim
        && first.trim() == then.trim()
    {
        return Some("Both conditions are the same, so there is no wait. Try “at most once in” for a gap.".to_owned());
    }
    match (&property.rule, verdict) {
        (None, Verdict::Holds) if !property.formula.is_temporal() => {
            Some("This looks only at the start. To say “always”, write `G(…)` round it.".to_owned())
        }
        (Some(rule), Verdict::Violated)
            if matches!(rule.kind, RuleKind::Stays) && rule.trigger.atoms().all(Atom::is_momentary) =>
        {
            Some("An event or `entered(…)` is over at once. Name a state, as in `Guard.alert`.".to_owned())
        }
        _ => None,
    }
}

fn check_premises(trial: &mut Trial, claim: &Claim, written: &Statement<Name>, judgement: &mut Judgement) {
    let lead = if claim.is_assumption() { "It assumes nothing" } else { "It holds, but tests nothing" };
    for premise in written.premises() {
        match is_never(trial, premise) {
            Ok(false) => {}
            Ok(true) => {
                judgement.is_vacuous = true;
                judgement.warnings.push(format!("{lead}: `{premise}` is never true."));
            }
            Err(Undecided(reason)) => {
                judgement.warnings.push(format!("It is not known whether `{premise}` is ever true. {reason}"));
            }
        }
    }
}

fn is_never(trial: &mut Trial, condition: &Formula<Name>) -> Decided<bool> {
    let machine = &trial.verifier.model.machine;
    trial.is_never(condition.map(&mut |name| name.resolve(machine)).map_err(|error| Undecided(error.message))?)
}
