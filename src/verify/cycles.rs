//! Finds a fair run that goes round for ever and violates a formula, by the fixpoint of Emerson and Lei.

use super::budget::Decided;
use super::explorer::{Entry, Explorer, State, States, Wave, plain_entries};
use super::flow::Done;
use super::formula::Atom;
use super::model::OccasionId;
use super::monitor::{Bits, Monitor, members};
use super::paths::{Path, Sketch};
use super::view::IDLE;

/// What some step of the loop must do.
#[derive(Clone, Copy)]
enum Duty<'a> {
    /// Not put off these untils.
    Keep(Bits),
    /// Begin with one of these stimuli, or where none of them may come, or cancel the timer that they are.
    BeFair(&'a [OccasionId]),
    /// Be without these of the view's lapsing alarms at some point, since time goes on.
    Outlast(Bits),
}

pub struct Lasso<'a> {
    /// The steps up to the loop.
    pub stem: Vec<Sketch<'a>>,
    /// Those of the loop. A finite run has none.
    pub lap: Vec<Sketch<'a>>,
}

impl<'a> Explorer<'a> {
    pub fn fair_loop(
        &mut self,
        reached: &States,
        monitor: &Monitor,
        fair: &[Vec<OccasionId>],
    ) -> Decided<Option<Lasso<'a>>> {
        let mut duties = Vec::from_iter(members(monitor.untils()).map(|until| Duty::Keep(1 << until)));
        duties.extend(fair.iter().map(|occasions| Duty::BeFair(occasions)));
        duties.extend((0..self.flow.view.timekeeper.lapsing.len()).map(|alarm| Duty::Outlast(1 << alarm)));
        if duties.is_empty() {
            duties.push(Duty::Keep(0));
        }
        // An NPC that is left waiting for ever is the easiest to understand, so it is looked for first.
        for openers in [vec![IDLE], self.openers()] {
            let hull = self.hull(reached.clone(), &duties, &openers)?;
            if !hull.is_empty() {
                return self.lasso(&hull, &duties, &openers).map(Some);
            }
        }
        Ok(None)
    }

    fn steps_for(&mut self, duty: Duty, from: &States, openers: &[usize]) -> Decided<Wave> {
        match duty {
            Duty::Keep(untils) => self.wave(plain_entries(from, openers), Done { untils, ..Done::default() }),
            Duty::Outlast(alarms) => self.wave(plain_entries(from, openers), Done { alarms, ..Done::default() }),
            Duty::BeFair(occasions) => self.fair_steps(occasions, from, openers),
        }
    }

    fn fair_steps(&mut self, occasions: &[OccasionId], from: &States, openers: &[usize]) -> Decided<Wave> {
        let view = self.flow.view;
        let excuse = view.model.excuse(occasions).map(Atom::Happened);
        let must_do = Done { excuses: view.atoms_where(|atom| Some(atom) == excuse.as_ref()), ..Done::default() };
        let excused = self.where_none_may_come(occasions, from);
        let fair_at_once = openers.iter().map(|&opener| {
            let states = if occasions.contains(&view.openers[opener].occasion) { from } else { &excused };
            Entry { states, opener, done: must_do }
        });
        if must_do.excuses == 0 {
            return self.wave(fair_at_once, must_do);
        }
        // Any other step may yet cancel the timer.
        self.wave(fair_at_once.chain(plain_entries(from, openers)), must_do)
    }

    fn where_none_may_come(&mut self, occasions: &[OccasionId], from: &States) -> States {
        let view = self.flow.view;
        let mut states = from.clone();
        for opener in view.openers.iter().filter(|opener| occasions.contains(&opener.occasion)) {
            if opener.gates.is_empty() {
                states.clear();
            }
            for gate in &opener.gates {
                states = self.map_sets(&states, |sets, _, set| {
                    let open = sets.apply(set, gate);
                    sets.difference(set, open)
                });
            }
        }
        states
    }

    /// The states that lie on or after a loop that does every duty.
    fn hull(&mut self, mut states: States, duties: &[Duty], openers: &[usize]) -> Decided<States> {
        let mut unchanged = 0;
        let mut epoch = self.sets.epoch();
        for &duty in duties.iter().cycle() {
            let seeds = self.steps_for(duty, &states, openers)?.reached;
            let after = self
                .closure(seeds, openers, Some(&states))?
                .expect("the states that were reached lead to no finite violation");
            unchanged = if after == states { unchanged + 1 } else { 0 };
            states = after;
            self.sets.collect(&mut epoch, states.values_mut());
            if unchanged == duties.len() || states.is_empty() {
                break;
            }
        }
        Ok(states)
    }

    /// Goes back from a state through every duty, until it has come from a state that it can return to.
    fn lasso(&mut self, hull: &States, duties: &[Duty], openers: &[usize]) -> Decided<Lasso<'a>> {
        let mut anchor = self.stem(hull)?.end;
        loop {
            let mut lap = Vec::new();
            let mut earliest = anchor.clone();
            for &duty in duties {
                let first = self.steps_near(duty, &earliest, hull, openers)?;
                let target = self.only(&earliest);
                let path = self.shortest(first, openers, &target)?.expect("the hull lies after each duty");
                earliest = path.steps[0].from.clone();
                lap.splice(0..0, path.steps);
            }
            let from = self.only(&anchor);
            let target = self.only(&earliest);
            let first = self.step(&from, openers)?;
            let way_back = if anchor == earliest {
                Some(Vec::new())
            } else {
                self.shortest(first, openers, &target)?.map(|path| path.steps)
            };
            if let Some(way_back) = way_back {
                let stem = self.stem(&from)?.steps;
                return Ok(Lasso { stem, lap: [way_back, lap].concat() });
            }
            anchor = earliest;
        }
    }

    /// The steps that do the duty. If idling in the state does it, that step alone, which keeps the loop short.
    fn steps_near(&mut self, duty: Duty, state: &State, hull: &States, openers: &[usize]) -> Decided<Wave> {
        let only = self.only(state);
        let idling = self.steps_for(duty, &only, &[IDLE])?;
        if idling.reached.get(&state.watch) == only.get(&state.watch) {
            Ok(idling)
        } else {
            self.steps_for(duty, hull, openers)
        }
    }

    fn stem(&mut self, targets: &States) -> Decided<Path<'a>> {
        let start = self.start()?;
        let path = self.shortest(start, &self.openers(), targets)?;
        Ok(path.expect("the targets are among the states that were reached"))
    }
}
