//! What a spec or an assumption says about time.

use crate::engine::Time;
use crate::text::{Result, refuse};
use crate::verify::formula::{Atom, Formula};

#[derive(Clone, Debug, PartialEq)]
pub struct Rule<A = Atom> {
    pub kind: RuleKind<A>,
    pub trigger: Formula<A>,
    pub time: Time,
}

#[derive(Clone, Debug, PartialEq)]
pub enum RuleKind<A> {
    /// This is true at most so long after the trigger occurs.
    Within(Formula<A>),
    /// So long passes, at least, before the trigger occurs again.
    AtMostOnce,
    /// So long passes, at least, before the trigger is false again.
    Stays,
}

/// What one position means for a rule.
pub struct Reading {
    pub is_true: bool,
    /// The time that is being measured, if any, ends here.
    pub ends: bool,
    /// A time begins here, unless one is still being measured.
    pub begins: bool,
}

/// A time that a rule measures, by the indices of its first and last position.
#[derive(Clone, Copy)]
pub struct Episode {
    pub start: usize,
    pub end: Option<usize>,
}

impl<A> Rule<A> {
    pub fn response(&self) -> Option<&Formula<A>> {
        if let RuleKind::Within(response) = &self.kind { Some(response) } else { None }
    }

    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.trigger.atoms().chain(self.response().into_iter().flat_map(Formula::atoms))
    }

    pub fn require_conditions(&self) -> Result<()> {
        if self.trigger.is_temporal() || self.response().is_some_and(Formula::is_temporal) {
            refuse!("A sentence about time takes plain conditions, with no `G`, `F`, `X`, `U`, `R` or `W`.");
        }
        Ok(())
    }

    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> Result<B>) -> Result<Rule<B>> {
        let trigger = self.trigger.map(change)?;
        let kind = match &self.kind {
            RuleKind::Within(response) => RuleKind::Within(response.map(change)?),
            RuleKind::AtMostOnce => RuleKind::AtMostOnce,
            RuleKind::Stays => RuleKind::Stays,
        };
        Ok(Rule { kind, trigger, time: self.time })
    }
}

impl Rule {
    /// The trigger occurs where it becomes true, and wherever it is true only because of what has just happened.
    pub fn read(&self, value: &impl Fn(&Atom) -> bool, was_true: bool) -> Reading {
        let is_true = self.trigger.is_true(value);
        let lasts = self.trigger.is_true(&|atom| !atom.is_momentary() && value(atom));
        let occurs = is_true && !(was_true && lasts);
        match &self.kind {
            RuleKind::Within(response) => {
                let ends = response.is_true(value);
                Reading { is_true: is_true && lasts, ends, begins: occurs && !ends }
            }
            RuleKind::AtMostOnce => Reading { is_true: is_true && lasts, ends: occurs, begins: occurs },
            RuleKind::Stays => Reading { is_true, ends: !is_true, begins: is_true },
        }
    }

    pub fn episodes(&self, length: usize, value: impl Fn(usize, &Atom) -> bool) -> Vec<Episode> {
        let mut episodes: Vec<Episode> = Vec::new();
        let mut was_true = false;
        for at in 0..length {
            let reading = self.read(&|atom| value(at, atom), was_true);
            was_true = reading.is_true;
            let open = episodes.last_mut().into_iter().find(|episode| episode.end.is_none());
            let goes_on = open.is_some() && !reading.ends;
            if let Some(episode) = open
                && reading.ends
            {
                episode.end = Some(at);
            }
            if reading.begins && !goes_on {
                episodes.push(Episode { start: at, end: None });
            }
        }
        episodes
    }

    /// `length` is how long the episode has lasted.
    pub fn is_broken_by(&self, episode: Episode, length: Time) -> bool {
        match self.kind {
            RuleKind::Within(_) => length > self.time,
            RuleKind::AtMostOnce | RuleKind::Stays => episode.end.is_some() && length < self.time,
        }
    }
}
