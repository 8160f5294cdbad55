//! The simulator's double of one of a game's NPCs. It keeps no past, and looks at each moment once.

use std::sync::Arc;

use super::design::Design;
use super::traps::Traps;
use crate::engine::{Npc, Time};
use crate::simulate::{Cue, Run};
use crate::verify::{Breach, Lookout};

/// A moment of an NPC's record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    /// An NPC's pages are numbered as they come.
    pub page: u64,
    /// Of the entry that led to it.
    pub offset: usize,
    /// How many of that entry's moments come before it.
    pub moment: usize,
}

/// What the moments have shown.
#[derive(Default)]
pub struct Findings {
    pub breaches: Vec<Breach<Mark>>,
    /// The first breakpoint that was hit, in words.
    pub hit: Option<(String, Mark)>,
    /// Why the simulator first did otherwise than the game.
    pub disagreement: Option<String>,
    /// The age at which the game last showed that the simulator is right.
    checked_at: Time,
    /// Breaches after this age were found by a shadow that had gone wrong.
    pub doubted_after: Option<Time>,
    /// The microseconds spent in each state.
    pub heat: Vec<u64>,
    /// The microseconds that the heat is of.
    pub heated: u64,
}

pub struct Shadow {
    design: Arc<Design>,
    run: Run,
    lookout: Lookout<Mark>,
    traps: Arc<Traps>,
    were_met: Vec<bool>,
    /// The age up to which the heat has been counted.
    counted: Time,
}

/// Why a shadow cannot go on.
pub enum Parting {
    /// The charts ran away, as the game's then did.
    Runaway(String),
    Disagreement(String),
}

impl Findings {
    pub fn note_disagreement(&mut self, reason: &str) {
        self.disagreement.get_or_insert_with(|| reason.to_owned());
        self.breaches.retain(|breach| breach.time <= self.checked_at);
        self.doubted_after.get_or_insert(self.checked_at);
    }
}

impl Shadow {
    /// The cues end with a start or a snapshot.
    pub fn new(
        design: Arc<Design>,
        age: Time,
        cues: Vec<Cue>,
        at: Mark,
        findings: &mut Findings,
    ) -> Result<Self, Parting> {
        let is_from_start = cues.last() == Some(&Cue::Start);
        let run = Run::from_age(design.machine.clone(), age, cues);
        let lookout = Lookout::new(design.watchlist(), is_from_start);
        let traps = design.traps();
        let mut were_met = traps.conditions_at(&run, &run.moments[0]);
        if is_from_start {
            were_met.fill(false);
        }
        findings.heat.resize(design.machine.states.len(), 0);
        findings.checked_at = age;
        let mut shadow = Self { design, run, lookout, traps, were_met, counted: age };
        shadow.look_from(0, at, findings)?;
        Ok(shadow)
    }

    pub fn npc(&self) -> &Npc {
        let (npc, _) = self.run.now();
        npc
    }

    /// Takes up specs and breakpoints that have changed.
    pub fn refresh(&mut self) {
        let list = self.design.watchlist();
        let last = self.run.moments.last().expect("a run has a start");
        if !Arc::ptr_eq(&list, &self.lookout.list) {
            self.lookout = Lookout::new(list, false);
        }
        let traps = self.design.traps();
        if !Arc::ptr_eq(&traps, &self.traps) {
            self.were_met = traps.conditions_at(&self.run, last);
            self.traps = traps;
        }
    }

    pub fn follow(&mut self, cues: Vec<Cue>, at: Mark, findings: &mut Findings) -> Result<(), Parting> {
        let is_check = matches!(cues.last(), Some(Cue::Matches(_)));
        self.run.forget_past();
        for cue in cues {
            self.run.push(cue);
        }
        self.look_from(1, at, findings)?;
        let (_, age) = self.run.now();
        if is_check {
            findings.checked_at = age;
        }
        self.let_time_pass(age, findings);
        Ok(())
    }

    /// Nothing has happened up to this age.
    pub fn let_time_pass(&mut self, age: Time, findings: &mut Findings) {
        self.count_heat(self.run.moments.len() - 1, age, findings);
        self.lookout.let_time_pass(age, &mut findings.breaches);
    }

    /// Nothing is reported of a call on which the game and the simulator disagree.
    fn look_from(&mut self, first: usize, at: Mark, findings: &mut Findings) -> Result<(), Parting> {
        if self.run.has_failed_cue {
            let reason = self.run.failures.last().map(|failure| failure.message.clone()).unwrap_or_default();
            let is_runaway = self.run.has_stopped && !matches!(self.run.cues.last(), Some(Cue::Resume(_)));
            return Err(if is_runaway { Parting::Runaway(reason) } else { Parting::Disagreement(reason) });
        }
        for index in first..self.run.moments.len() {
            let time = self.run.steps[self.run.moments[index].step].time;
            self.count_heat(index.saturating_sub(1), time, findings);
            let moment = &self.run.moments[index];
            if moment.is_empty_tick(&self.run.steps[moment.step]) && !self.is_assignment() {
                continue;
            }
            let at = Mark { moment: index - first, ..at };
            self.lookout.look(&self.run, moment, (time, at), &mut findings.breaches);
            if let Some(words) = self.traps.sprung_by(&self.run, moment, &mut self.were_met) {
                findings.hit.get_or_insert_with(|| (words.to_owned(), at));
            }
        }
        Ok(())
    }

    fn is_assignment(&self) -> bool {
        matches!(self.run.cues.last(), Some(Cue::Assign(..)))
    }

    /// The NPC has been as at that moment until now.
    fn count_heat(&mut self, moment: usize, now: Time, findings: &mut Findings) {
        if now <= self.counted {
            return;
        }
        let length = now.0 - std::mem::replace(&mut self.counted, now).0;
        let machine = &*self.run.machine;
        findings.heated = findings.heated.saturating_add(length);
        for instance in machine.charted() {
            for state in self.run.moments[moment].npc.active_states(machine, instance) {
                findings.heat[state.index()] = findings.heat[state.index()].saturating_add(length);
            }
        }
    }
}
