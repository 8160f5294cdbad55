//! Decides which of the runaways that the survey found are real, and turns those into findings.

use std::sync::Arc;

use super::budget::{Budget, Decided, Undecided};
use super::effect::Fact;
use super::findings::{Finding, Part};
use super::follow::Itinerary;
use super::inquiry::Inquiry;
use super::model::Model;
use super::play::StepChoices;
use super::real::{Goal, Performance, realize};
use super::search::{Keep, Search, Witnesses};
use super::survey::{QUICK_WORK, Survey};
use super::time::Clock;
use super::trace::Trace;
use super::view::Scope;
use crate::check::{ProblemCode, Rule};
use crate::engine::{MAX_TIMERS, Machine, Runaway};

/// It fails a verification, and no export waits for one.
const RUNAWAY: Rule = Rule { blocks_every_export: false, ..Rule::error(ProblemCode::Runaway) };
const POSSIBLE_RUNAWAY: Rule = Rule::warning(ProblemCode::PossibleRunaway);

/// A runaway that the model without data has.
pub struct Suspect {
    /// Absent for a step that passes the limit on deliveries.
    pub fact: Option<Fact>,
    /// `None` if data or time rules it out.
    pub finding: Decided<Option<Finding>>,
}

/// The inquiry begins with the survey's model, and ends with one that is fine enough for all these answers.
pub fn try_suspects(survey: &Survey, inquiry: &mut Inquiry, budget: &Budget) -> Vec<Suspect> {
    let mut runs = Vec::from_iter(survey.runaways().map(|fact| (Some(fact), survey.run_with(fact))));
    runs.push((None, survey.overrun()));
    runs.retain(|(_, run)| *run != Ok(None));
    if runs.is_empty() {
        return Vec::new();
    }
    // A run that assumes nothing makes a runaway certain, so it is preferred to the first that was found.
    let coarse = inquiry.clone();
    let mut certain = Witnesses::default();
    let mut search = Search::new(&coarse.model, Keep::All, QUICK_WORK);
    search.is_certain = true;
    search.run(&[], &mut certain, None, budget);

    let mut suspects = Vec::new();
    for (fact, run) in runs {
        let certain_run = fact.map_or(certain.overrun.as_ref(), |fact| certain.facts.get(&fact));
        let steps = match certain_run {
            Some(&run) => Ok(certain.steps(run)),
            None => run.map(|run| run.map_or(Vec::new(), |run| survey.found.steps(run))),
        };
        let performance = steps.and_then(|steps| real_run(&coarse, inquiry, steps, fact, budget));
        let finding = performance.map(|performance| {
            let Performance { runaway, trace, .. } = performance?;
            Some(runaway_finding(&inquiry.model.machine, &runaway?, trace))
        });
        suspects.push(Suspect { fact, finding });
    }
    suspects
}

fn real_run(
    coarse: &Inquiry,
    inquiry: &mut Inquiry,
    steps: Vec<StepChoices>,
    fact: Option<Fact>,
    budget: &Budget,
) -> Decided<Option<Performance>> {
    let goal = fact.map_or(Goal::Overrun, Goal::Fact);
    let itinerary = Itinerary { steps, loop_start: None };
    if let Some(Fact::PileUp(instance, event)) = fact {
        return pile_up(coarse, inquiry, itinerary, goal, Clock::Timer(instance, event), budget);
    }
    let attempt = realize(&coarse.model, &itinerary, &coarse.scope, goal);
    if attempt.needs.is_none() { Ok(attempt.performance) } else { inquiry.run_to(goal, budget) }
}

/// The model stops counting timers early, so the last steps of its run are repeated until the engine stops.
fn repeated(model: &Model, steps: &[StepChoices], goal: Goal, budget: &Budget) -> Decided<Option<Performance>> {
    const LONGEST_LAP: usize = 8;
    for length in 1..steps.len().min(LONGEST_LAP) {
        budget.check()?;
        let laps = std::iter::repeat_n(&steps[steps.len() - length..], MAX_TIMERS).flatten();
        let longer = Itinerary { steps: steps.iter().chain(laps).cloned().collect(), loop_start: None };
        if longer.is_playable(model) {
            let attempt = realize(model, &longer, &Scope::default(), goal);
            if attempt.needs.is_none() {
                return Ok(attempt.performance);
            }
        }
    }
    Ok(None)
}

fn pile_up(
    coarse: &Inquiry,
    inquiry: &mut Inquiry,
    mut itinerary: Itinerary,
    goal: Goal,
    clock: Clock,
    budget: &Budget,
) -> Decided<Option<Performance>> {
    let mut source = coarse.clone();
    loop {
        let mut needs = realize(&source.model, &itinerary, &source.scope, goal).needs.unwrap_or_default();
        let is_real = needs.clocks.is_empty() && needs.finer_than(&source.model).is_none();
        if is_real && let Some(performance) = repeated(&source.model, &itinerary.steps, goal, budget)? {
            return Ok(Some(performance));
        }
        needs.clocks.insert(clock);
        let is_up_to_date = Arc::ptr_eq(&source.model, &inquiry.model) && source.scope.clocks == inquiry.scope.clocks;
        if inquiry.learn(&needs, budget).is_err() && is_up_to_date {
            let reason =
                "Timers for one event pile up, and it is not known how far. Cancel each when its state is left.";
            return Err(Undecided(reason.to_owned()));
        }
        let Some(next) = inquiry.itinerary_to(goal, budget)? else { return inquiry.require_whole().map(|()| None) };
        itinerary = next;
        source = inquiry.clone();
    }
}

fn runaway_finding(machine: &Machine, runaway: &Runaway, trace: Trace) -> Finding {
    let instance = match runaway {
        Runaway::Deliveries(cycle) => cycle.first().map(|link| link.0),
        Runaway::Transitions(instance, _) | Runaway::Timers(instance, _) => Some(*instance),
    };
    let part = match runaway {
        Runaway::Transitions(_, cycle) if let Some(&first) = cycle.first() => Part::of_transition(machine, first),
        _ => Part::Whole,
    };
    let advice = match runaway {
        Runaway::Deliveries(_) => "Break the cycle, or raise the project's delivery limit.",
        Runaway::Transitions(..) => "Make one of these transitions wait for an event.",
        Runaway::Timers(..) => "Cancel the timer before it is set again.",
    };
    // Whether timers pile up rests on how fast the game is, as a free guard rests on its data.
    let is_certain = !trace.has_assumptions() && !matches!(runaway, Runaway::Timers(..));
    let finding = if is_certain {
        Finding::new(&RUNAWAY, instance, runaway.describe(machine), advice)
    } else {
        let message = format!("A possible runaway: {}", runaway.what_happens(machine));
        Finding::new(&POSSIBLE_RUNAWAY, instance, message, advice)
    };
    Finding { part, trace: Some(trace), ..finding }
}
