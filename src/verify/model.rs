//! A project as the verifier sees it: an automaton for each instance, and who takes a turn on each occasion.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::automaton::{Automaton, Detail, Input, Local, Table, UNSTARTED};
use super::budget::{Budget, Decided, Undecided};
use super::data::{Dataflow, Precision, Signals};
use super::workers::in_parallel;
use crate::engine::{Datum, EventId, MAX_TIMERS, Machine, NO_EVENT, Npc, Question, Timer};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::IdVec;

/// An index into the model's occasions. An event's is the event's own id.
pub type OccasionId = usize;
pub const TICK: OccasionId = NO_EVENT;

/// The state of each instance's automaton.
pub type Locals = IdVec<InstanceId, Local>;

/// What leads to one position of a run.
pub struct Occasion {
    pub kind: Kind,
    /// Present where it is tracked.
    pub payload: Option<Value>,
    /// In project order.
    pub turns: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Start,
    Idle,
    Tick,
    Event(EventId),
    /// One of an instance's timers.
    Timer {
        instance: InstanceId,
        timer: usize,
        event: EventId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub instance: InstanceId,
    pub table: usize,
}

/// An occasion that may begin a step.
pub struct Stimulus {
    pub occasion: OccasionId,
    /// It may come while one of these is open. With none, it may always come.
    pub gates: Vec<Gate>,
    /// A trace's length is how many of these it has.
    pub is_game_event: bool,
}

/// A condition on the state of one instance.
#[derive(Clone)]
pub struct Gate {
    pub instance: InstanceId,
    /// By state of the instance's automaton.
    pub is_open: Vec<bool>,
}

pub struct Model {
    pub machine: Arc<Machine>,
    pub flow: Arc<Dataflow>,
    pub precision: Precision,
    pub signals: Signals,
    pub automata: IdVec<InstanceId, Arc<Automaton>>,
    pub occasions: Vec<Occasion>,
    pub start: OccasionId,
    pub idle: OccasionId,
    /// The first is idling.
    pub stimuli: Vec<Stimulus>,
}

impl Occasion {
    pub fn delivered(&self) -> Option<EventId> {
        match self.kind {
            Kind::Event(event) | Kind::Timer { event, .. } => Some(event),
            _ => None,
        }
    }
}

impl Stimulus {
    pub fn may_come(&self, locals: &[Local]) -> bool {
        self.gates.is_empty() || self.gates.iter().any(|gate| gate.is_open_in(locals))
    }
}

impl Gate {
    /// It takes [`Locals`] as a slice, which is how a search stores them.
    pub fn is_open_in(&self, locals: &[Local]) -> bool {
        self.is_open[locals[self.instance.index()] as usize]
    }

    pub fn open_states(&self) -> impl Iterator<Item = Local> {
        (0..self.is_open.len() as Local).filter(|&state| self.is_open[state as usize])
    }
}

impl Model {
    /// With no data.
    pub fn new(machine: Arc<Machine>, budget: &Budget) -> Self {
        let instances = Vec::from_iter(machine.instances.ids());
        let automata =
            in_parallel(&instances, |&instance| Arc::new(Automaton::without_data(&machine, instance, budget)));
        let flow = Arc::new(Dataflow::new(&machine, &[]));
        let signals = Signals::new(machine.events.count());
        Self::assemble(machine, flow, Precision::default(), signals, automata.into())
    }

    /// Makes again only the automata that the new precision bears on.
    pub fn refined(&self, flow: Arc<Dataflow>, precision: Precision, budget: &Budget) -> Self {
        // In each round, payloads get one chart further. Those that are left over go as any.
        const MAX_ROUNDS: usize = 8;
        let machine = self.machine.clone();
        let budget = &budget.for_new_tables();
        let mut signals = self.signals.clone();
        for source in &machine.sources {
            for class in precision.tracked.get(&Datum::Payload(source.event)).iter().flat_map(|shape| shape.classes()) {
                signals.add(source.event, &class);
            }
        }
        let has_more_values = precision.values > self.precision.values;
        let is_changed = |datum: &Datum| precision.tracked.get(datum) != self.precision.tracked.get(datum);
        let mut stale = Vec::from_iter(machine.charted().filter(|&instance| {
            let sends_changed = |question: &Question| {
                question.instance == instance && question.sends.iter().any(|&event| is_changed(&Datum::Payload(event)))
            };
            flow.used_by[instance].iter().any(is_changed)
                || machine.questions.iter().any(sends_changed)
                || (has_more_values && !self.automata[instance].overflowing.is_empty())
        }));
        let mut automata = self.automata.clone();
        for round in 1..=MAX_ROUNDS {
            let made = in_parallel(&stale, |&instance| {
                let detail = Detail { precision: &precision, signals: &signals, used: &flow.used_by[instance] };
                Arc::new(Automaton::new(&machine, instance, detail, budget))
            });
            let mut affected = BTreeSet::new();
            for (&instance, automaton) in stale.iter().zip(made) {
                for (event, payload) in automaton.new_signals.iter().filter(|_| round < MAX_ROUNDS) {
                    signals.add(*event, payload);
                    let is_reader = |reader: &&InstanceId| flow.used_by[**reader].contains(&Datum::Payload(*event));
                    affected.extend(machine.listeners[*event].iter().filter(is_reader).chain([&instance]));
                }
                automata[instance] = automaton;
            }
            stale = Vec::from_iter(affected);
        }
        Self::assemble(machine, flow, precision, signals, automata)
    }

    fn assemble(
        machine: Arc<Machine>,
        flow: Arc<Dataflow>,
        precision: Precision,
        signals: Signals,
        automata: IdVec<InstanceId, Arc<Automaton>>,
    ) -> Self {
        let instances = Vec::from_iter(machine.instances.ids());
        let mut model = Self {
            machine,
            flow,
            precision,
            signals,
            automata,
            occasions: Vec::new(),
            start: 0,
            idle: 0,
            stimuli: Vec::new(),
        };
        let pollers = Vec::from_iter(instances.iter().filter_map(|&instance| model.poller(instance)));
        model.add_events(&pollers);
        let starts = model.machine.charted().map(|instance| Turn { instance, table: 0 }).collect();
        model.start = model.add(Kind::Start, starts, &[]);
        model.idle = model.add(Kind::Idle, Vec::new(), &[]);
        model.stimuli.push(Stimulus { occasion: model.idle, gates: Vec::new(), is_game_event: false });
        if !pollers.is_empty() {
            model.stimuli.push(Stimulus { occasion: TICK, gates: Vec::new(), is_game_event: false });
        }
        for &instance in &instances {
            model.add_timers(instance, &pollers);
        }
        model.add_game_events();
        model
    }

    pub fn unstarted(&self) -> Locals {
        Locals::from(vec![UNSTARTED; self.automata.len()])
    }

    pub fn table(&self, turn: Turn) -> &Table {
        &self.automata[turn.instance].tables[turn.table]
    }

    /// The turn on every occasion of an instance that can rest on a guarded eventless transition.
    fn poller(&self, instance: InstanceId) -> Option<Turn> {
        let automaton = &self.automata[instance];
        let table = automaton.table_for(Input::Retry(NO_EVENT))?;
        let can_rest_on_guard = automaton.states.iter().any(|npc| npc.rests_on_guard(&self.machine, instance));
        if can_rest_on_guard { Some(Turn { instance, table }) } else { None }
    }

    fn gate(&self, instance: InstanceId, is_open: impl Fn(&Npc) -> bool) -> Gate {
        Gate { instance, is_open: self.automata[instance].states.iter().map(is_open).collect() }
    }

    /// The `others` count for the instances that have none of the `turns`.
    fn add(&mut self, kind: Kind, mut turns: Vec<Turn>, others: &[Turn]) -> OccasionId {
        turns.extend(others);
        turns.sort_by_key(|turn| turn.instance);
        turns.dedup_by_key(|turn| turn.instance);
        self.occasions.push(Occasion { kind, payload: None, turns });
        self.occasions.len() - 1
    }

    fn add_events(&mut self, pollers: &[Turn]) {
        let mut turns = vec![Vec::new(); self.signals.ids().end];
        for (instance, automaton) in self.automata.iter_with_ids() {
            let polls = pollers.iter().any(|turn| turn.instance == instance);
            for (table, Table { input, .. }) in automaton.tables.iter().enumerate() {
                match *input {
                    Input::Event(event) => turns[event].push(Turn { instance, table }),
                    Input::Retry(event) if polls => turns[event].push(Turn { instance, table }),
                    _ => {}
                }
            }
        }
        for (occasion, turns) in turns.into_iter().enumerate() {
            let (event, payload) = self.signals.get(occasion);
            let payload = payload.cloned();
            let kind = if event == TICK { Kind::Tick } else { Kind::Event(event) };
            // An instance that does not read the payload takes its turn as on any other.
            let others = if payload.is_some() { self.occasions[event].turns.clone() } else { pollers.to_vec() };
            self.add(kind, turns, &others);
            self.occasions[occasion].payload = payload;
        }
    }

    fn add_timers(&mut self, instance: InstanceId, pollers: &[Turn]) {
        for (timer, pending) in self.automata[instance].timers.clone().iter().enumerate() {
            let table = self.automata[instance].table_for(Input::Timer(timer)).expect("each timer has its table");
            let gates = vec![self.gate(instance, |npc| npc.timers().contains(pending))];
            let kind = Kind::Timer { instance, timer, event: pending.message.event };
            let occasion = self.add(kind, vec![Turn { instance, table }], pollers);
            if self.precision.tracked.contains_key(&Datum::Payload(pending.message.event)) {
                self.occasions[occasion].payload = Some(pending.message.payload.clone());
            }
            self.stimuli.push(Stimulus { occasion, gates, is_game_event: false });
        }
    }

    fn add_game_events(&mut self) {
        let machine = self.machine.clone();
        let mut events = Vec::new();
        let mut sources_of = vec![Vec::new(); machine.events.count()];
        for source in &machine.sources {
            if sources_of[source.event].is_empty() {
                events.push(source.event);
            }
            sources_of[source.event].push(source);
        }
        for event in events {
            let sources = &sources_of[event];
            // A class may send it at any time.
            let mut gates = Vec::new();
            if sources.iter().all(|source| !source.is_class) {
                gates.extend(sources.iter().map(|source| self.gate_of_waiting(source.instance, event)));
            }
            let mut occasions = vec![event];
            if let Some(shape) = self.precision.tracked.get(&Datum::Payload(event)) {
                occasions = shape.classes().iter().filter_map(|class| self.signals.id(event, class)).collect();
            }
            for occasion in occasions {
                self.stimuli.push(Stimulus { occasion, gates: gates.clone(), is_game_event: true });
            }
        }
    }

    /// Open while the instance waits for the event.
    fn gate_of_waiting(&self, instance: InstanceId, event: EventId) -> Gate {
        let automaton = &self.automata[instance];
        let mut is_open = vec![false; automaton.states.len()];
        if let Some(&turn) = self.occasions[event].turns.iter().find(|turn| turn.instance == instance) {
            for &state in self.table(turn).sources() {
                is_open[state as usize] = automaton.states[state as usize].awaits(&self.machine, instance, event);
            }
        }
        Gate { instance, is_open }
    }

    /// The tracked data of which only some values are kept as they are.
    pub fn overflowing(&self) -> impl Iterator<Item = Datum> {
        self.automata.iter().flat_map(|automaton| &automaton.overflowing).copied()
    }

    /// The pending timer that the occasion fires.
    pub fn timer_of(&self, occasion: OccasionId) -> Option<&Timer> {
        let Kind::Timer { instance, timer, .. } = self.occasions[occasion].kind else { return None };
        Some(&self.automata[instance].timers[timer])
    }

    /// A view lists the move of each state on each input, even where that does nothing.
    pub fn require_fit_for_views(&self, budget: &Budget) -> Decided<()> {
        const BYTES_FOR_A_MOVE: usize = 150;
        let moves: usize = self.automata.iter().map(|automaton| automaton.states.len() * automaton.tables.len()).sum();
        if moves > budget.bytes / BYTES_FOR_A_MOVE { Err(budget.out_of_memory()) } else { Ok(()) }
    }

    /// Why the model lacks behaviour that the project has, if it does.
    pub fn gap(&self) -> Option<Undecided> {
        let partial = self.automata.find_id(|automaton| automaton.is_partial);
        if let Some(instance) = partial {
            let name = &self.machine.instances[instance].name;
            return Some(Undecided(format!("{name} has more states, timers or ways to act than fit the budget.")));
        }
        let most_timers: usize = self.automata.iter().map(|automaton| automaton.most_pending_timers()).sum();
        if most_timers > MAX_TIMERS {
            return Some(Undecided(format!("The charts together may have more than {MAX_TIMERS} timers pending.")));
        }
        None
    }
}
