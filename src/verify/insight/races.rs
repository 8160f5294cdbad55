//! Two modules that command one actuator in the same step, where their order in the project decides what it does.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::check::{ProblemCode, Rule};
use crate::engine::{Code, EventId, Machine, QuestionKind};
use crate::module::Layer;
use crate::project::{InstanceId, Program};
use crate::simulate::{Happening, Moment, Run};
use crate::text::quoted_list;
use crate::verify::budget::Budget;
use crate::verify::effect::Fact;
use crate::verify::findings::Finding;
use crate::verify::formula::{Atom, Binary, Formula, Unary};
use crate::verify::property::{Property, Statement};
use crate::verify::trace::Trace;
use crate::verify::{Undecided, Verifier};

const RACE: Rule = Rule::warning(ProblemCode::Race);
const UNDECIDED: Rule = Rule::warning(ProblemCode::Undecided);

/// An instance, and an event of its that the actuator hears.
type Order = (InstanceId, EventId);

/// What an actuator is told in the last step of a run, and what comes of that.
#[derive(PartialEq)]
struct Reaction {
    before: Vec<String>,
    /// Each with its sender.
    heard: Vec<(String, String)>,
    outcome: String,
}

impl Verifier {
    /// `reversed` is the same project with its instances in the opposite order.
    pub(in crate::verify) fn races(&self, program: &Program, reversed: &Arc<Machine>, budget: &Budget) -> Vec<Finding> {
        let machine = &self.model.machine;
        let budget = budget.renewed();
        let sends = self.possible().facts;
        let mut findings = Vec::new();
        let mut undecided = None;
        for actuator in machine.charted().filter(|&it| program.instances[it].interface.layer == Layer::Actuator) {
            let mut orders = Vec::new();
            for &fact in &sends {
                if let Fact::Sent(sender, event) = fact
                    && sender != actuator
                    && machine.listeners[event].contains(&actuator)
                {
                    orders.push((sender, event));
                }
            }
            let mut rivals = BTreeSet::new();
            for (at, &first) in orders.iter().enumerate() {
                for &second in orders[at + 1..].iter().filter(|second| second.0 != first.0) {
                    if rivals.contains(&[first.0, second.0]) {
                        continue;
                    }
                    match self.race(actuator, [first, second], reversed, &budget) {
                        Ok(Some(finding)) => {
                            rivals.insert([first.0, second.0]);
                            findings.push(finding);
                        }
                        Ok(None) => {}
                        Err(reason) => undecided = Some(reason),
                    }
                }
            }
        }
        if let Some(Undecided(reason)) = undecided {
            findings.push(Finding::new(&UNDECIDED, None, "The search for races was not finished.".to_owned(), &reason));
        }
        findings
    }

    /// It tries the shortest run in which both are sent at one delivery, and the shortest with each first in a step.
    fn race(
        &self,
        actuator: InstanceId,
        orders: [Order; 2],
        reversed: &Arc<Machine>,
        budget: &Budget,
    ) -> Result<Option<Finding>, Undecided> {
        let [first, second] = orders.map(|(sender, event)| Formula::Atom(Atom::Happened(Fact::Sent(sender, event))));
        let then = |early: &Formula<Atom>, late: &Formula<Atom>| {
            let unsettled = Formula::Atom(Atom::Settled).under(Unary::Not);
            early.clone().with(Binary::And, unsettled.with(Binary::Until, late.clone()))
        };
        for meeting in [first.clone().with(Binary::And, second.clone()), then(&first, &second), then(&second, &first)] {
            let never = Statement::Formula(meeting.under(Unary::Not).under(Unary::Always));
            let property = Property::new(never).map_err(|error| Undecided(error.message))?;
            let Some(performance) = self.inquiry().violation(&property, &[], budget)? else { continue };
            if let Some(finding) = self.judge_race(actuator, orders, performance.trace, reversed) {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    fn judge_race(
        &self,
        actuator: InstanceId,
        orders: [Order; 2],
        trace: Trace,
        reversed: &Arc<Machine>,
    ) -> Option<Finding> {
        let machine = &self.model.machine;
        let name = &machine.instances[actuator].name;
        let own = Reaction::of(&Run::new(machine.clone(), trace.cues()), name)?;
        let other = Reaction::of(&Run::new(reversed.clone(), trace.cues()), name)?;
        let is_same_but_for_order = BTreeSet::from_iter(&own.heard) == BTreeSet::from_iter(&other.heard);
        if own.before != other.before || !is_same_but_for_order || own.outcome == other.outcome {
            return None;
        }
        let [first, second] = orders.map(|(sender, event)| {
            format!("{} sends `{}`", machine.instances[sender].name, machine.events.name(event))
        });
        let message =
            format!("{first} and {second} in one step, and the order of the modules decides what {name} does.");
        let advice = format!(
            "As they stand, it {}. In the opposite order, it {}. Let one module decide, or put a coordinator between.",
            own.outcome, other.outcome
        );
        Some(Finding { trace: Some(trace), ..Finding::new(&RACE, Some(actuator), message, &advice) })
    }
}

impl Reaction {
    fn of(run: &Run, actuator: &str) -> Option<Self> {
        let machine = &*run.machine;
        let actuator = machine.find_instance(actuator).ok()?;
        let last_cue = run.steps.last()?.cue;
        let first = run.steps[run.steps.partition_point(|step| step.cue < last_cue)].moments.start;
        let leaves = |moment: &Moment| Vec::from_iter(moment.leaves(machine, actuator).into_iter().map(str::to_owned));
        let before = first.checked_sub(1).map_or(Vec::new(), |index| leaves(&run.moments[index]));
        let mut heard = Vec::new();
        let mut last_deed = String::new();
        for moment in &run.moments[first..] {
            let Some(queued) = &moment.delivered else { continue };
            let event = queued.message.event;
            let Some(sender) = queued.sender.iter().find(|_| machine.listeners[event].contains(&actuator)) else {
                continue;
            };
            let sender = &machine.instances[*sender].name;
            heard.push((sender.clone(), machine.events.name(event).to_owned()));
            for happening in moment.turns.iter().filter(|(it, _)| *it == actuator).flat_map(|(_, all)| all) {
                let Happening::Answered { question, arguments, .. } = happening else { continue };
                let call = &machine.questions[*question];
                if call.kind == QuestionKind::Call && !call.is_tested {
                    let takes_payload =
                        !arguments.is_empty() && machine.code_on(event).any(|it| matches!(it, Code::Payload));
                    let whose = if takes_payload { format!(" for {sender}") } else { String::new() };
                    last_deed = format!("calls `{}`{whose} last, and ", call.name);
                }
            }
        }
        let outcome = format!("{last_deed}ends in {}", quoted_list(leaves(run.moments.last()?)));
        Some(Self { before, heard, outcome })
    }
}
