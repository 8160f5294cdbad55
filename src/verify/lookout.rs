//! Checks specs, assumptions and conditions on a game's run, a moment at a time, and from any moment on.

use std::sync::Arc;

use super::claim::Claim;
use super::formula::{Atom, Binary, Formula, Unary};
use super::monitor::{Bits, Monitor, bits_where};
use super::property::Statement;
use super::reading::read_formula;
use super::real::is_true_at;
use super::spec::{Spec, assumed_rules};
use super::time::{Rule, RuleKind};
use crate::engine::{Machine, Time};
use crate::simulate::{Moment, Run};
use crate::text::{Result, refuse};

/// What one run can be seen to break. That leaves out "can reach", questions, and specs about another mask.
#[derive(Default)]
pub struct Watchlist(Vec<Watched>);

struct Watched {
    name: String,
    words: String,
    is_assumption: bool,
    demand: Demand,
}

enum Demand {
    Rule(Rule),
    /// One that does not begin with "always" says something only of a run from the start.
    Formula {
        monitor: Monitor,
        needs_start: bool,
    },
}

/// `At` names a moment.
pub struct Lookout<At> {
    pub list: Arc<Watchlist>,
    /// One for each of the list's. `None` for what is broken already, or cannot be judged.
    progress: Vec<Option<Progress<At>>>,
    /// Nothing is known of what came before the next moment.
    is_joining: bool,
}

struct Progress<At> {
    /// For a formula: what each way towards a violation still needs, and conditions that are known to change none.
    owed: Vec<Bits>,
    idle_on: Option<Bits>,
    /// For a rule.
    was_true: bool,
    since: Option<(Time, At)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breach<At> {
    pub name: String,
    /// The spec's sentence.
    pub words: String,
    pub is_assumption: bool,
    pub time: Time,
    /// For something that did not come in time, where the wait began.
    pub at: At,
}

impl<At> Breach<At> {
    pub fn sentence(&self) -> String {
        let what = if self.is_assumption { "the game broke the assumption" } else { "it violated the spec" };
        format!("at {}, {what} `{}`: {}.", self.time.roughly(), self.name, self.words)
    }
}

/// A formula about one moment.
pub struct Condition(Formula<Atom>);

impl Condition {
    pub fn new(text: &str, machine: &Machine) -> Result<Self> {
        let formula = read_formula(text, machine)?;
        if formula.is_temporal() {
            refuse!("A breakpoint takes a plain condition, with no `G`, `F`, `X`, `U`, `R` or `W`.");
        }
        formula.map(&mut |name| name.resolve(machine)).map(Self)
    }

    pub fn is_met(&self, run: &Run, moment: &Moment) -> bool {
        self.0.is_true(&|atom| is_true_at(run, moment, atom))
    }
}

impl Watchlist {
    pub fn new(specs: &[(String, Spec)], machine: &Machine) -> Self {
        let mut watched = Vec::new();
        let mut add = |name: &str, spec: &Spec, demand| {
            let is_assumption = spec.claim.is_assumption();
            watched.push(Watched { name: name.to_owned(), words: spec.claim.words(), is_assumption, demand });
        };
        for (name, spec, rule) in assumed_rules(specs, machine) {
            add(name, spec, Demand::Rule(rule));
        }
        for (name, spec) in specs {
            let claim = &spec.claim;
            let is_demand = !(claim.is_assumption() || claim.is_question() || matches!(claim, Claim::CanReach(_)));
            if is_demand
                && spec.mask == machine.mask
                && let Ok(demand) = Demand::of(spec, machine)
            {
                add(name, spec, demand);
            }
        }
        Self(watched)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|watched| watched.name.as_str())
    }
}

impl Demand {
    fn of(spec: &Spec, machine: &Machine) -> Result<Self> {
        Ok(match spec.check(machine)?.map(&mut |name| name.resolve(machine))? {
            Statement::Rule(rule) => Self::Rule(rule),
            Statement::Formula(mut formula) => {
                let needs_start = !matches!(formula, Formula::Unary(Unary::Always, _));
                // A proof asks whether the state is entered. An NPC may be in it already when it is first seen.
                if let Claim::Never(text) = &spec.claim {
                    let is_so = read_formula(text, machine)?.map(&mut |name| name.resolve(machine))?;
                    formula = formula.with(Binary::And, is_so.under(Unary::Not).under(Unary::Always));
                }
                Self::Formula { monitor: Monitor::new(&formula)?, needs_start }
            }
        })
    }
}

impl Watched {
    fn breach<At>(&self, time: Time, at: At) -> Breach<At> {
        Breach { name: self.name.clone(), words: self.words.clone(), is_assumption: self.is_assumption, time, at }
    }
}

impl<At: Copy> Lookout<At> {
    pub fn new(list: Arc<Watchlist>, is_from_start: bool) -> Self {
        let mut progress = Vec::new();
        for watched in &list.0 {
            let (owed, can_be_judged) = match &watched.demand {
                Demand::Rule(_) => (Vec::new(), true),
                Demand::Formula { monitor, needs_start } => (vec![monitor.first], is_from_start || !needs_start),
            };
            let fresh = Progress { owed, idle_on: None, was_true: false, since: None };
            progress.push(if can_be_judged { Some(fresh) } else { None });
        }
        Self { list, progress, is_joining: !is_from_start }
    }

    /// Adds each deadline that has passed by now.
    pub fn let_time_pass(&mut self, now: Time, breaches: &mut Vec<Breach<At>>) {
        for (watched, progress) in self.list.0.iter().zip(&mut self.progress) {
            if let Demand::Rule(rule @ Rule { kind: RuleKind::Within(_), .. }) = &watched.demand
                && let Some(Progress { since: Some((since, at)), .. }) = *progress
                && now.0.saturating_sub(since.0) > rule.time.0
            {
                breaches.push(watched.breach(Time(since.0 + rule.time.0), at));
                *progress = None;
            }
        }
    }

    pub fn look(&mut self, run: &Run, moment: &Moment, now: (Time, At), breaches: &mut Vec<Breach<At>>) {
        let (time, at) = now;
        self.let_time_pass(time, breaches);
        let is_true = |atom: &Atom| is_true_at(run, moment, atom);
        for (watched, place) in self.list.0.iter().zip(&mut self.progress) {
            let Some(progress) = place else { continue };
            let is_broken = match &watched.demand {
                Demand::Formula { monitor, .. } => {
                    progress.follow_formula(monitor, bits_where(&monitor.atoms, is_true))
                }
                Demand::Rule(rule) => progress.follow_rule(rule, &is_true, now, self.is_joining),
            };
            if is_broken {
                breaches.push(watched.breach(time, at));
                *place = None;
            }
        }
        self.is_joining = false;
    }
}

impl<At: Copy> Progress<At> {
    /// Returns whether the formula is violated, whatever follows.
    fn follow_formula(&mut self, monitor: &Monitor, atoms: Bits) -> bool {
        if self.idle_on == Some(atoms) {
            return false;
        }
        let met = monitor.met_by(atoms);
        let mut owed =
            Vec::from_iter(self.owed.iter().flat_map(|&it| monitor.continuations(it, met)).map(|it| it.owed));
        owed.sort_unstable();
        owed.dedup();
        self.idle_on = if owed == self.owed { Some(atoms) } else { None };
        self.owed = owed;
        self.owed.first() == Some(&0)
    }

    /// Returns whether a time has ended too soon. What is true on joining began at a time that is not known.
    fn follow_rule(
        &mut self,
        rule: &Rule,
        is_true: &impl Fn(&Atom) -> bool,
        now: (Time, At),
        is_joining: bool,
    ) -> bool {
        let reading = rule.read(is_true, self.was_true);
        let began_unseen = is_joining || (rule.kind == RuleKind::Stays && self.was_true);
        self.was_true = reading.is_true;
        let ended = if reading.ends { self.since.take() } else { None };
        if reading.begins && !began_unseen {
            self.since.get_or_insert(now);
        }
        let (time, _) = now;
        rule.response().is_none() && ended.is_some_and(|(since, _)| time.0.saturating_sub(since.0) < rule.time.0)
    }
}
