//! Judges a spec on what the simulator recorded. It shares nothing with the model.

use super::looping::Posture;
use crate::engine::{EventId, Machine, Time};
use crate::simulate::{Cause, Cue, Failure, Happening, Moment, Run};
use crate::text::Result;
use crate::verify::data::Dataflow;
use crate::verify::effect::Fact;
use crate::verify::formula::{Atom, Sight};
use crate::verify::property::{Property, watched_by};
use crate::verify::reading::read_statement;
use crate::verify::spec::{Spec, assumed_rules};
use crate::verify::time::Rule;
use crate::verify::word::Word;

/// The positions of a run.
pub struct Looks<'a> {
    machine: &'a Machine,
    looks: Vec<Look<'a>>,
    end: Time,
    /// Present where the run can go round for ever: the lap's first position, and when the lap begins.
    lap: Option<(usize, Time)>,
}

#[derive(Clone, Copy)]
struct Look<'a> {
    moment: &'a Moment,
    time: Time,
    /// It is only that moment's state again, with nothing happening.
    is_idle: bool,
}

impl<'a> Looks<'a> {
    pub fn of(run: &'a Run, flow: &Dataflow) -> Self {
        let machine = &*run.machine;
        let mark = run.cues.iter().position(|cue| *cue == Cue::Repeats).unwrap_or(usize::MAX);
        let stem = run.steps.partition_point(|step| step.cue.is_none_or(|cue| cue < mark)).max(1);
        let mut looks = Vec::new();
        let mut lap_start = 0;
        for (index, step) in run.steps.iter().enumerate() {
            let moments = run.moments_of(step);
            let ends_a_wait =
                step.cause == Cause::Tick && step.cue.is_some_and(|cue| matches!(run.cues[cue], Cue::Wait(_)));
            if !(ends_a_wait && moments.len() == 1 && moments[0].movers().next().is_none()) {
                looks.extend(moments.iter().map(|moment| Look { moment, time: step.time, is_idle: false }));
            }
            if index + 1 == stem {
                lap_start = looks.len();
            }
        }
        let [before, last] = [&run.steps[stem - 1], &run.steps[run.steps.len() - 1]];
        let posture = |step| Posture::of(&run.end_of(step).npc, machine, flow);
        let mut lap = None;
        if mark != usize::MAX && !run.has_stopped && posture(last).repeats(&posture(before), last.time > before.time) {
            lap = Some((lap_start, before.time));
            if lap_start == looks.len() {
                looks.push(Look { moment: run.end_of(last), time: last.time, is_idle: true });
            }
        }
        Self { machine, looks, end: last.time, lap }
    }

    pub fn is_loop(&self) -> bool {
        self.lap.is_some()
    }

    fn shows(&self, look: Look, atom: &Atom) -> bool {
        is_true_in(self.machine, look.moment, look.is_idle, atom)
    }

    pub fn violate(&self, property: &Property) -> bool {
        if let Some(rule) = &property.rule {
            return self.breach_of(rule).is_some();
        }
        let value = |at: usize, atom: &Atom| self.shows(self.looks[at], atom);
        let is_fair = self.neglected().iter().all(|event| !property.fair.contains(event));
        let loop_start = self.lap.iter().find(|_| is_fair).map(|(start, _)| *start);
        Word { length: self.looks.len(), loop_start, value }.violates(&property.formula)
    }

    /// The game events that may come all through the lap, and do not.
    pub fn neglected(&self) -> Vec<EventId> {
        let Some((start, _)) = self.lap else { return Vec::new() };
        let machine = self.machine;
        let lap = &self.looks[start..];
        let mut events = Vec::from_iter(machine.sources.iter().map(|source| source.event));
        events.sort_unstable();
        events.dedup();
        events.retain(|&event| {
            let is_from_game = |moment: &Moment| {
                moment.delivered.as_ref().is_some_and(|queued| queued.message.event == event && queued.sender.is_none())
            };
            let may_come = |moment: &Moment| {
                machine.sources.iter().any(|source| source.event == event && moment.npc.may_come(machine, source))
            };
            let mut moments = lap.iter().map(|look| look.moment).filter(|moment| moment.is_settled());
            !lap.iter().any(|look| !look.is_idle && is_from_game(look.moment)) && moments.all(may_come)
        });
        events
    }

    /// The length of the longest episode that breaks the rule.
    pub fn breach_of(&self, rule: &Rule) -> Option<Time> {
        let mut looks = self.looks.clone();
        let mut end = self.end;
        // What is still open after a second lap is open for ever.
        if let Some((start, began)) = self.lap {
            let period = end.0 - began.0;
            looks.extend(self.looks[start..].iter().map(|look| Look { time: Time(look.time.0 + period), ..*look }));
            end.0 += period;
        }
        let mut breaches = Vec::new();
        for episode in rule.episodes(looks.len(), |at, atom| self.shows(looks[at], atom)) {
            let first = looks[episode.start];
            let is_endless = self.is_loop() && episode.end.is_none() && episode.start < self.looks.len();
            let last = episode.end.map_or(end, |at| looks[at].time);
            let length = Time(if is_endless { u64::MAX } else { last.0 - first.time.0 });
            if rule.is_broken_by(episode, length) {
                breaches.push(length);
            }
        }
        breaches.into_iter().max()
    }
}

/// For a moment of the run's latest step, since a parameter counts with the value that the game has given it by now.
pub fn is_true_at(run: &Run, moment: &Moment, atom: &Atom) -> bool {
    if let Atom::Compare(test) = atom
        && let Some(tuned) = test.as_tuned_in(run)
    {
        return is_true_in(&run.machine, moment, false, &Atom::Compare(tuned.into()));
    }
    is_true_in(&run.machine, moment, false, atom)
}

fn is_true_in(machine: &Machine, moment: &Moment, is_idle: bool, atom: &Atom) -> bool {
    let delivered = moment.delivered.iter().find(|_| !is_idle).map(|queued| &queued.message);
    let sight = Sight {
        machine,
        npc_of: &|_| &moment.npc,
        has_happened: &|fact| !is_idle && has_happened(moment, fact),
        delivered: delivered.map(|message| (message.event, Some(&message.payload))),
        is_settled: moment.is_settled(),
    };
    sight.shows(atom)
}

pub fn has_happened(moment: &Moment, fact: Fact) -> bool {
    match fact {
        Fact::Entered(state) => moment.enters(state),
        Fact::Sent(sender, event) => moment.turns.iter().filter(|(instance, _)| *instance == sender).any(|(_, all)| {
            all.iter().any(|happening| matches!(happening, Happening::Sent { message, .. } if message.event == event))
        }),
        _ => false,
    }
}

/// Adds a failure for each `Meets` that the run does not. A run that breaks an assumption among the specs meets all.
pub fn check_demands(run: &mut Run, specs: &[(String, Spec)]) {
    for index in 0..run.cues.len() {
        let Cue::Meets(formula, fair) = &run.cues[index] else { continue };
        let message = match is_violated(run, formula, fair, specs) {
            Ok(false) => continue,
            Ok(true) => format!("The run should meet `{formula}`, and violates it."),
            Err(error) => error.message,
        };
        run.failures.push(Failure { cue: Some(index), step: run.steps.len() - 1, message });
    }
}

fn is_violated(run: &Run, formula: &str, fair: &[String], specs: &[(String, Spec)]) -> Result<bool> {
    let machine = &run.machine;
    let property = Property::named(&read_statement(formula, machine)?, fair, machine)?;
    let assumed = Vec::from_iter(assumed_rules(specs, machine).map(|(_, _, rule)| rule));
    let looks = Looks::of(run, &Dataflow::new(machine, &watched_by(&property.atoms_with(&assumed))));
    Ok(looks.violate(&property) && assumed.iter().all(|rule| looks.breach_of(rule).is_none()))
}
