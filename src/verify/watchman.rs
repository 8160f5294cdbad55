//! Checks a game's trace against the project's assumptions, a stretch at a time.

use super::real::is_true_at;
use super::spec::{Spec, assumed_rules};
use super::time::Rule;
use crate::engine::{Machine, Time};
use crate::simulate::Run;

pub struct Watchman {
    watched: Vec<Watched>,
}

struct Watched {
    name: String,
    rule: Rule,
    was_true: bool,
    /// When the game's answer was asked for, while it has not come.
    since: Option<Time>,
    /// The longest wait so far, with when it began.
    longest: (Time, Time),
}

impl Watchman {
    /// The assumptions among the specs count.
    pub fn new(specs: &[(String, Spec)], machine: &Machine) -> Self {
        let mut watched = Vec::new();
        for (name, _, rule) in assumed_rules(specs, machine) {
            let name = name.to_owned();
            watched.push(Watched { name, rule, was_true: false, since: None, longest: Default::default() });
        }
        Self { watched }
    }

    /// The steps before the first have been followed already.
    pub fn follow(&mut self, run: &Run, first_step: usize) {
        for moment in run.steps[first_step..].iter().flat_map(|step| run.moments_of(step)) {
            let now = run.steps[moment.step].time;
            for watched in &mut self.watched {
                let reading = watched.rule.read(&|atom| is_true_at(run, moment, atom), watched.was_true);
                watched.was_true = reading.is_true;
                if let Some(since) = watched.since
                    && Time(now.0 - since.0) > watched.longest.0
                {
                    watched.longest = (Time(now.0 - since.0), since);
                }
                if reading.ends {
                    watched.since = None;
                } else if reading.begins {
                    watched.since.get_or_insert(now);
                }
            }
        }
    }

    /// A sentence for each assumption that the game has broken.
    pub fn breaches(&self) -> Vec<String> {
        let mut breaches = Vec::new();
        for Watched { name, rule, longest: (length, since), .. } in &self.watched {
            if *length > rule.time {
                breaches.push(format!(
                    "The game broke the assumption `{name}`: \
                     from {since} on, the NPC waited {length}, where {} is assumed.",
                    rule.time
                ));
            }
        }
        breaches
    }
}
