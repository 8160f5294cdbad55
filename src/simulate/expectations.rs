//! Checks what a scenario expects.

use std::collections::BTreeSet;

use super::cue::{Left, Literal};
use super::recording::spelled;
use super::snapshot::{Holder, Snapshot};
use super::{Cause, Cue, Happening, Moment, Run, Step};
use crate::chart::events::hears;
use crate::engine::{Kind, Time};
use crate::expr::Value;
use crate::text::{Result, names, quoted_list, refuse};

fn should(is_positive: bool) -> &'static str {
    if is_positive { "should" } else { "should not" }
}

fn quoted_or_nothing(item: Option<&impl std::fmt::Display>) -> String {
    match item {
        Some(item) => format!("`{item}`"),
        None => "nothing more".to_owned(),
    }
}

fn require_same(verb: &str, expected: &[String], found: &[String]) -> Result<()> {
    if expected == found {
        return Ok(());
    }
    let agreeing = expected.iter().zip(found).take_while(|(expected, found)| expected == found).count();
    let wanted = quoted_or_nothing(expected.get(agreeing));
    let actual = quoted_or_nothing(found.get(agreeing));
    refuse!("The NPC should {verb} {wanted}, and here that is {actual}.")
}

impl Run {
    /// The steps that the cue of this one led to, up to it. A wait may have several.
    pub(super) fn steps_until(&self, last: usize) -> &[Step] {
        let first = self.steps.partition_point(|step| step.cue < self.steps[last].cue);
        &self.steps[first..=last]
    }

    pub(super) fn moments_in<'a>(&'a self, steps: &'a [Step]) -> impl Iterator<Item = &'a Moment> {
        steps.iter().flat_map(|step| self.moments_of(step))
    }

    pub(super) fn broadcast_in<'a>(&'a self, steps: &'a [Step]) -> Vec<&'a str> {
        steps.iter().flat_map(|step| self.broadcast(step)).collect()
    }

    pub(super) fn questions_asked(&self, steps: &[Step]) -> BTreeSet<usize> {
        let mut asked = BTreeSet::new();
        for happening in self.moments_in(steps).flat_map(Moment::happenings) {
            if let Happening::Answered { question, .. } = happening {
                asked.insert(*question);
            }
        }
        asked
    }

    /// The events that charts raised, and their timers that fired.
    fn kept_inside<'a>(&'a self, steps: &'a [Step]) -> Vec<&'a str> {
        let mut events = Vec::new();
        for step in steps {
            if step.cause == Cause::Timer
                && let Some(fired) = self.moments_of(step)[0].event(&self.machine)
            {
                events.push(fired);
            }
        }
        for happening in self.moments_in(steps).flat_map(Moment::happenings) {
            if let Happening::Raised(message) | Happening::Opened(message) = happening {
                events.push(self.machine.events.name_of(message));
            }
        }
        events
    }

    /// Sorted. A parallel state is the deepest of its own region.
    fn arrivals(&self, steps: &[Step]) -> Vec<String> {
        let machine = &*self.machine;
        let mut arrivals = BTreeSet::new();
        for step in steps {
            let before = self.moment_before(step.moments.start);
            let after = self.end_of(step);
            for index in machine.charted().flat_map(|instance| after.npc.active_states(machine, instance)) {
                let state = &machine.states[index];
                let was_active = before.is_some_and(|before| before.npc.is_in(index));
                if state.kind != Kind::Compound && !was_active {
                    arrivals.insert(format!("{}.{}", machine.instances[state.instance].name, state.id));
                }
            }
        }
        Vec::from_iter(arrivals)
    }

    /// A name that the project lacks always fails, so that no expectation can pass by a misspelling.
    pub(super) fn expect(&self, cue: &Cue) -> Result<()> {
        let last = self.steps.len() - 1;
        let steps = self.steps_until(last);
        let now = self.end_of(&self.steps[last]);
        let is_positive = matches!(cue, Cue::In(..) | Cue::Sent(_) | Cue::Called(..));
        match cue {
            Cue::In(instance, id) | Cue::NotIn(instance, id) => self.expect_state(now, instance, id, is_positive),
            Cue::Sent(event) | Cue::NotSent(event) => self.expect_sent(steps, event, is_positive),
            Cue::Broadcast(events) => self.expect_broadcast(steps, events),
            Cue::Delivered(events) => self.expect_delivered(steps, events),
            Cue::Stopped => refuse!("In the game the NPC ran away here, and now it does not."),
            Cue::Timers(timers) => self.expect_timers(timers),
            Cue::Matches(snapshot) => self.expect_snapshot(now, snapshot),
            Cue::CameTo(states) => self.expect_arrivals(steps, states),
            Cue::Called(instance, name) | Cue::NotCalled(instance, name) => {
                self.expect_called(steps, instance, name, is_positive)
            }
            Cue::Equals(instance, name, value) => self.expect_value(instance, name, value),
            _ => Ok(()),
        }
    }

    fn expect_state(&self, now: &Moment, instance: &str, id: &str, is_positive: bool) -> Result<()> {
        let state = self.machine.find_state(instance, id)?;
        if now.npc.is_in(state) == is_positive {
            return Ok(());
        }
        let leaves = now.leaves(&self.machine, self.machine.find_instance(instance)?);
        refuse!("{instance} {} be in `{id}`, and is in {}.", should(is_positive), quoted_list(leaves))
    }

    fn expect_sent(&self, steps: &[Step], event: &str, is_positive: bool) -> Result<()> {
        let event = names::tidy(event);
        let broadcast = self.broadcast_in(steps);
        let kept_inside = self.kept_inside(steps);
        let was_sent = broadcast.iter().chain(&kept_inside).any(|name| hears(&event, name));
        if !was_sent {
            self.machine.find_event(&event)?;
        }
        if was_sent == is_positive {
            return Ok(());
        }
        let listed = if broadcast.is_empty() { "nothing".to_owned() } else { quoted_list(&broadcast) };
        refuse!("`{event}` {} have been sent. The charts broadcast {listed}.", should(is_positive))
    }

    fn expect_broadcast(&self, steps: &[Step], expected: &[String]) -> Result<()> {
        let sent = self.broadcast_in(steps);
        if expected == sent {
            return Ok(());
        }
        let agreeing = expected.iter().zip(&sent).take_while(|(expected, sent)| expected == sent).count();
        let when = if agreeing == 0 { "At first".to_owned() } else { format!("After `{}`", sent[agreeing - 1]) };
        let wanted = quoted_or_nothing(expected.get(agreeing));
        let actual = quoted_or_nothing(sent.get(agreeing));
        refuse!("{when} the charts should send {wanted}, and they sent {actual}.")
    }

    fn expect_delivered(&self, steps: &[Step], events: &[(String, Literal)]) -> Result<()> {
        let expected = Vec::from_iter(events.iter().map(|(event, payload)| spelled(event, [&payload.0])));
        let mut found = Vec::new();
        for moment in self.moments_in(steps) {
            if let Some(queued) = &moment.delivered {
                found.push(spelled(self.machine.events.name_of(&queued.message), [&queued.message.payload]));
            }
        }
        require_same("deliver", &expected, &found)
    }

    fn expect_arrivals(&self, steps: &[Step], states: &[(String, String)]) -> Result<()> {
        let mut expected = Vec::from_iter(states.iter().map(|(instance, id)| format!("{instance}.{id}")));
        expected.sort();
        require_same("come to", &expected, &self.arrivals(steps))
    }

    /// A variable that the charts no longer have is passed over.
    fn expect_snapshot(&self, now: &Moment, snapshot: &Snapshot) -> Result<()> {
        for (instance, id) in &snapshot.states {
            self.expect_state(now, instance, id, true)?;
        }
        for (instance, holder, name, value) in &snapshot.held {
            if *holder == Holder::Variable && self.machine.find_variable(instance, name).is_ok() {
                self.expect_value(instance, name, &value.0)?;
            }
        }
        let timers = snapshot.timers.iter().map(|it| (it.instance.clone(), it.event.clone(), Left(it.left)));
        self.expect_timers(&Vec::from_iter(timers))
    }

    fn expect_timers(&self, timers: &[(String, String, Left)]) -> Result<()> {
        let machine = &self.machine;
        let words = |instance: &str, event: &str, left: Time| format!("{event} of {instance} in {left}");
        let expected = Vec::from_iter(timers.iter().map(|(instance, event, left)| words(instance, event, left.0)));
        let mut found = Vec::new();
        let (npc, _) = self.now();
        for timer in npc.timers() {
            let instance = &machine.instances[timer.instance].name;
            found.push(words(instance, machine.events.name_of(&timer.message), timer.remaining));
        }
        require_same("be waiting for", &expected, &found)
    }

    fn expect_called(&self, steps: &[Step], instance: &str, name: &str, is_positive: bool) -> Result<()> {
        let mut meant = self.questions(instance, name)?;
        if !is_positive {
            meant.extend(self.calls(self.machine.find_instance(instance)?, name));
        }
        let was_called = self.questions_asked(steps).iter().any(|asked| meant.contains(asked));
        if was_called != is_positive {
            refuse!("{instance} {} have called `{name}`.", should(is_positive));
        }
        Ok(())
    }

    fn expect_value(&self, instance: &str, name: &str, expected: &Value) -> Result<()> {
        let (npc, _) = self.now();
        let value = &npc.variables()[self.machine.find_variable(instance, name)?];
        // By their words, so that zero equals minus zero.
        if value != expected && value.as_the_games().quoted() != expected.as_the_games().quoted() {
            refuse!("`{name}` in {instance} should be {}, and is {}.", expected.quoted(), value.quoted());
        }
        Ok(())
    }
}
