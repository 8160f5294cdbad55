//! Checks a member, and verifies its structure.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use super::{Report, Stock, Structure};
use crate::check::{Problem, Severity, check};
use crate::playground::Design;
use crate::project::{Program, Project, link};
use crate::simulate::machine_of;
use crate::text::{Diagnostic, Result};
use crate::verify::{
    Budget, DEFAULT_MEGABYTES, DEFAULT_SECONDS, Given, Parameters, Spec, Verdict, Verifier, Verifiers,
};

/// Why a draw gave no member.
#[derive(Clone)]
pub enum Failure {
    Dropped(String),
    Fatal(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Fatal(error)
    }
}

pub type Attempt<T> = Result<T, Failure>;

pub fn dropped(error: Diagnostic) -> Failure {
    Failure::Dropped(error.message)
}

pub fn require_no_errors(program: &Program) -> Attempt<()> {
    let Some(problem) = check(program).into_iter().find(|problem| problem.severity == Severity::Error) else {
        return Ok(());
    };
    let instance = match problem.instance {
        Some(index) => format!(" in {}", program.instances[index].name),
        None => String::new(),
    };
    Err(Failure::Dropped(format!("It has the error `{}`{instance}. {}", problem.code, problem.message)))
}

fn problems_in_words(program: &Program) -> Vec<String> {
    let worded = |problem: Problem| match problem.instance {
        Some(index) => format!("{}: {}", program.instances[index].name, problem.message),
        None => problem.message,
    };
    check(program).into_iter().map(worded).collect()
}

/// The project itself, whose own faults are none of the recipe's.
pub struct Original {
    program: Program,
    problems: Vec<String>,
    may_run_away: OnceCell<bool>,
}

impl Original {
    pub fn of(stock: &Stock) -> Self {
        let program = link(&stock.project, &stock.game);
        Self { problems: problems_in_words(&program), program, may_run_away: OnceCell::new() }
    }

    fn may_run_away(&self, budget: &Budget) -> bool {
        *self.may_run_away.get_or_init(|| {
            let Ok(machine) = machine_of(&self.program, &check(&self.program)) else { return true };
            !Verifier::new(&self.program, Arc::new(machine), budget).runaways().is_empty()
        })
    }
}

/// Gives a warning in place of a failure, if the project itself may run away.
fn judge_runaways(verifier: &Verifier, original: &Original, budget: &Budget) -> Attempt<Option<String>> {
    let runaways = verifier.runaways();
    // One that was found counts before one that is undecided.
    match runaways.into_iter().min_by_key(Result::is_err) {
        None => Ok(None),
        Some(_) if original.may_run_away(budget) => Ok(Some("It may loop without end, as the project may.".to_owned())),
        Some(Ok(finding)) => Err(Failure::Dropped(finding.problem.message)),
        Some(Err(why)) => {
            Err(Diagnostic::new(format!("It is not known whether a member can loop for ever. {}", why.0)).into())
        }
    }
}

/// What the verifier makes of one member.
#[derive(Clone)]
pub struct Examined {
    pub structure: Attempt<Arc<Structure>>,
    /// It stands for every member of the same structure, whatever its parameters.
    pub is_general: bool,
}

/// An unknown verdict is no reason to drop a member, since a faster machine would then breed another population.
pub fn examine(
    stock: &Stock,
    original: &Original,
    project: Arc<Project>,
    member: Project,
    design: Design,
    report: Report,
) -> Examined {
    let budget = Budget::new(Duration::from_secs(DEFAULT_SECONDS), DEFAULT_MEGABYTES, report);
    let design = Arc::new(design);
    let unmasked = Verifier::new(&design.program, design.machine.clone(), &budget);
    let mut is_general = !unmasked.has_suspects() || original.may_run_away(&budget);
    let mut warnings = problems_in_words(&design.program);
    warnings.retain(|warning| !original.problems.contains(warning));
    let verdicts = judge_runaways(&unmasked, original, &budget).and_then(|warning| {
        warnings.extend(warning);
        let mut verifiers = Verifiers::new(Arc::new(member), stock.game.clone()).with_unmasked(unmasked);
        for (name, spec) in stock.demands() {
            let verifier = verifiers.under_any(&spec.mask, &budget).map_err(dropped)?;
            is_general &= require_spec(&verifier, stock, name, spec, &budget)? == Parameters::Any;
        }
        Ok(())
    });
    let structure = verdicts.map(|()| Arc::new(Structure { project, design, warnings }));
    Examined { is_general: is_general && structure.is_ok(), structure }
}

/// Returns for which parameters it holds.
fn require_spec(verifier: &Verifier, stock: &Stock, name: &str, spec: &Spec, budget: &Budget) -> Attempt<Parameters> {
    let judgement = match verifier.judge(spec, Given::specs(&stock.specs), budget) {
        Ok(judgement) => judgement,
        Err(error) => return Err(Failure::Dropped(format!("The spec `{name}` does not fit it. {}", error.message))),
    };
    match judgement.verdict {
        Verdict::Holds | Verdict::Assumed => Ok(judgement.parameters),
        Verdict::Violated => Err(Failure::Dropped(format!("It violates the spec `{name}`."))),
        Verdict::Unknown(why) => {
            let message = format!("It is not known whether a member meets the spec `{name}`. {why}");
            Err(Failure::Fatal(Diagnostic::new(message)))
        }
    }
}
