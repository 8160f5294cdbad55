//! The host that plays the game's part in one step of a real run, as nearly as it can to the plan.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashMap;

use super::answers::Candidates;
use crate::engine::{EventId, Host, Machine, Message, Note, Npc, Site, StateId, Time, Uncertainty};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::simulate::Cue;
use crate::verify::effect::Fact;
use crate::verify::oracle::Refusals;
use crate::verify::trace::Assumed;

/// What the game has said since the last event or wait began.
#[derive(Clone, Default)]
pub struct Said {
    assumed: Vec<Assumed>,
    answers: BTreeMap<usize, Value>,
    payloads: BTreeMap<EventId, Value>,
}

/// Goes through every combination of some choices, like an odometer.
#[derive(Default)]
pub struct Choices {
    /// Each index, with how many there are.
    picks: Vec<(usize, usize)>,
    used: usize,
}

impl Choices {
    pub fn pick(&mut self, mut options: Vec<Value>) -> Option<Value> {
        if options.len() > 1 {
            if self.used == self.picks.len() {
                self.picks.push((0, options.len()));
            }
            options.swap(0, self.picks[self.used].0);
            self.used += 1;
        }
        options.into_iter().next()
    }

    /// Returns whether there is another combination.
    pub fn advance(&mut self) -> bool {
        self.used = 0;
        while let Some((index, count)) = self.picks.pop() {
            if index + 1 < count {
                self.picks.push((index + 1, count));
                return true;
            }
        }
        false
    }
}

pub struct Actor<'a> {
    pub machine: &'a Machine,
    pub candidates: &'a Candidates<'a>,
    pub choices: &'a mut Choices,
    /// What the plan assumes in this step.
    pub outcomes: HashMap<Site, VecDeque<bool>>,
    pub delays: VecDeque<Time>,
    /// Where the plan is silent, the game answers as it last did.
    pub habits: &'a HashMap<Site, bool>,
    pub take: Take,
}

/// What came of one try at a step.
pub struct Take {
    pub said: Said,
    pub given: Vec<(Site, bool)>,
    pub facts: BTreeSet<Fact>,
    pub refusals: Refusals,
    instance: InstanceId,
    /// Those that have been active since the last position, of the instances that have had a turn since.
    visited: Vec<StateId>,
    last_position: Npc,
}

impl Take {
    pub fn new(said: Said, before: &Npc) -> Self {
        Self {
            said,
            given: Vec::new(),
            facts: BTreeSet::new(),
            refusals: Refusals::default(),
            instance: InstanceId::default(),
            visited: Vec::new(),
            last_position: before.clone(),
        }
    }
}

impl Host for Actor<'_> {
    fn answer(&mut self, question: usize, _: &[Value], _: &mut Vec<Message>) -> Option<Value> {
        self.pinned(question)
    }

    fn pinned(&mut self, question: usize) -> Option<Value> {
        if let Some(answer) = self.take.said.answers.get(&question) {
            return Some(answer.clone());
        }
        let answer = self.choices.pick(self.candidates.answers(question))?;
        self.take.said.answers.insert(question, answer.clone());
        Some(answer)
    }

    fn is_assuming(&self) -> bool {
        true
    }

    fn has_real_data(&self) -> bool {
        true
    }

    fn carried_by(&mut self, event: EventId) -> Value {
        let choose = || self.choices.pick(self.candidates.payloads(event, None)).unwrap_or_default();
        self.take.said.payloads.entry(event).or_insert_with(choose).clone()
    }

    fn assume(&mut self, instance: InstanceId, uncertainty: Uncertainty) -> Option<bool> {
        let site = uncertainty.site();
        let planned = self.outcomes.get_mut(&site).and_then(VecDeque::pop_front);
        let outcome = planned.or_else(|| self.habits.get(&site).copied()).unwrap_or(false);
        if matches!(uncertainty, Uncertainty::IsTrue(_)) {
            self.take.given.push((site, outcome));
        }
        let instance = self.machine.instances[instance].name.clone();
        let assumption = uncertainty.named(self.machine);
        self.take.said.assumed.push(Assumed { instance, assumption, outcome, matters: true });
        Some(outcome)
    }

    fn observe(&mut self, note: Note) {
        let take = &mut self.take;
        take.refusals.observe(note);
        match note {
            Note::Shown { instance } => {
                take.instance = instance;
                take.visited.extend(take.last_position.active_states(self.machine, instance));
            }
            Note::Entered { state } => take.visited.push(state),
            Note::Reached { npc, .. } => {
                take.facts.extend(take.visited.drain(..).filter(|&state| !npc.is_in(state)).map(Fact::Left));
                take.last_position.clone_from(npc);
            }
            Note::Delaying(delay) => {
                let wanted = self.delays.pop_front();
                if let Some((question, answer)) = wanted.and_then(|it| self.candidates.answer_for_delay(delay, it)) {
                    take.said.answers.entry(question).or_insert(answer);
                }
            }
            _ => {}
        }
        take.facts.extend(Fact::of(note, self.machine, take.instance));
    }
}

/// The outcomes that an uncertainty has from some point of a step on.
struct LaterOutcomes {
    /// Where the first of them is written.
    first: usize,
    last_outcome: bool,
    are_all_alike: bool,
}

impl Said {
    pub fn cues(&self, machine: &Machine) -> Vec<Cue> {
        let mut cues = Vec::new();
        for (&question, answer) in &self.answers {
            let question = &machine.questions[question];
            cues.push(Cue::Set(
                machine.instances[question.instance].name.clone(),
                question.name.clone(),
                answer.clone(),
            ));
        }
        for (&event, payload) in self.payloads.iter().filter(|(_, payload)| **payload != Value::Null) {
            cues.push(Cue::Carries(machine.events.name(event).to_owned(), payload.clone()));
        }
        cues
    }

    /// The last outcome for an uncertainty stays, so those that only repeat it are left out.
    pub fn assumptions(&self) -> Vec<Assumed> {
        let mut by_uncertainty = HashMap::<_, LaterOutcomes>::default();
        let mut is_needed = vec![true; self.assumed.len()];
        for (index, Assumed { instance, assumption, outcome, .. }) in self.assumed.iter().enumerate().rev() {
            let key = (instance, assumption);
            let Some(later) = by_uncertainty.get_mut(&key) else {
                by_uncertainty.insert(key, LaterOutcomes { first: index, last_outcome: *outcome, are_all_alike: true });
                continue;
            };
            later.are_all_alike &= *outcome == later.last_outcome;
            is_needed[later.first] = !later.are_all_alike;
            later.first = index;
        }
        let needed = (0..self.assumed.len()).filter(|&index| is_needed[index]);
        needed.map(|index| self.assumed[index].clone()).collect()
    }
}
