//! One instance as a table: for each input and each state that it can rest in, every move that it can make.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::budget::Budget;
use super::data::{Precision, Signals};
use super::effect::Effect;
use super::oracle::Notebook;
pub use super::table::{Input, Local, Move, Table, UNSTARTED};
use super::turn::{MANY_TIMERS, TooLarge, Turns};
use crate::engine::{Datum, EventId, Machine, NO_EVENT, Npc, Opening, Timer};
use crate::expr::Value;
use crate::project::InstanceId;

const START_TABLE: usize = 0;

#[derive(Default)]
pub struct Automaton {
    pub states: Vec<Npc>,
    /// One of each kind that it can rest with.
    pub timers: Vec<Timer>,
    /// One of each kind that its effects set or cancel.
    pub timer_kinds: Vec<Timer>,
    /// What it sends that had no number yet, and so goes with any payload.
    pub new_signals: Vec<(EventId, Value)>,
    /// The data of which it keeps only some values as they are.
    pub overflowing: Vec<Datum>,
    /// The first does nothing.
    pub effects: Vec<Effect>,
    pub tables: Vec<Table>,
    /// For each state that has been explored, the tables that have it among their sources.
    pub tables_from: Vec<Vec<usize>>,
    /// Some states or moves are missing, so it can show what happens, and not what does not.
    pub is_partial: bool,
}

/// The data that an automaton is made with.
#[derive(Clone, Copy)]
pub struct Detail<'a> {
    pub precision: &'a Precision,
    pub signals: &'a Signals,
    /// By this instance.
    pub used: &'a BTreeSet<Datum>,
}

impl Automaton {
    pub fn without_data(machine: &Machine, instance: InstanceId, budget: &Budget) -> Self {
        let signals = &Signals::new(machine.events.count());
        Self::new(
            machine,
            instance,
            Detail { precision: &Precision::default(), signals, used: &BTreeSet::new() },
            budget,
        )
    }

    /// Any event that the chart hears may come in any state, so this holds all that the instance does in any project.
    pub fn new(machine: &Machine, instance: InstanceId, detail: Detail, budget: &Budget) -> Self {
        let mut builder = Builder {
            machine,
            instance,
            signals: detail.signals,
            turns: Turns::new(Notebook::new(machine, instance, detail.precision, detail.signals)),
            built: Self::default(),
            state_ids: HashMap::default(),
            effect_ids: HashMap::default(),
            event_tables: BTreeMap::new(),
            timer_tables: Vec::new(),
            new_bytes: 0,
        };
        builder.state_id(Npc::new(machine));
        builder.effect_id(Effect::default());
        if machine.instances[instance].states.is_empty() {
            return builder.built;
        }
        for input in inputs(machine, instance, detail) {
            if let Input::Event(occasion) = input {
                let (event, _) = detail.signals.get(occasion);
                builder.event_tables.entry(event).or_default().push(builder.built.tables.len());
            }
            builder.built.tables.push(Table::new(input));
        }

        let mut next = 0;
        while next < builder.built.states.len() {
            let new_bytes = std::mem::take(&mut builder.new_bytes);
            let is_spent = !budget.keeps_tables(new_bytes) || budget.check().is_err();
            if is_spent || builder.add_rows(next as Local, budget).is_err() {
                builder.built.is_partial = true;
                break;
            }
            next += 1;
        }
        builder.finish(next)
    }

    pub fn effect(&self, made: Move) -> &Effect {
        &self.effects[made.effect as usize]
    }

    pub fn table_for(&self, input: Input) -> Option<usize> {
        self.tables.iter().position(|table| table.input == input)
    }

    pub fn most_pending_timers(&self) -> usize {
        self.states.iter().map(|npc| npc.timers().len()).max().unwrap_or(0)
    }
}

/// All but the timers, which are added as they are found.
fn inputs(machine: &Machine, instance: InstanceId, detail: Detail) -> Vec<Input> {
    let has_eventless = machine.instances[instance].has_eventless;
    let reads_name = has_eventless && machine.reads_event_name(instance);
    let mut inputs = vec![Input::Start];
    for event in 0..machine.events.count() {
        if event != NO_EVENT && machine.listeners[event].contains(&instance) {
            inputs.push(Input::Event(event));
        } else if reads_name || (has_eventless && event == NO_EVENT) {
            inputs.push(Input::Retry(event));
        }
    }
    for occasion in detail.signals.ids() {
        let (event, _) = detail.signals.get(occasion);
        if detail.used.contains(&Datum::Payload(event)) && machine.listeners[event].contains(&instance) {
            inputs.push(Input::Event(occasion));
        }
    }
    inputs
}

struct Builder<'a> {
    machine: &'a Machine,
    instance: InstanceId,
    signals: &'a Signals,
    turns: Turns<'a>,
    built: Automaton,
    state_ids: HashMap<Npc, Local>,
    effect_ids: HashMap<Effect, u32>,
    /// Of the events that the chart hears.
    event_tables: BTreeMap<EventId, Vec<usize>>,
    /// One for each of the automaton's timers.
    timer_tables: Vec<usize>,
    /// About how much has been stored since the budget was last told.
    new_bytes: usize,
}

impl Builder<'_> {
    fn state_id(&mut self, npc: Npc) -> Local {
        if let Some(&id) = self.state_ids.get(&npc) {
            return id;
        }
        let Automaton { states, timers, tables, .. } = &mut self.built;
        for timer in npc.timers() {
            if !timers.contains(timer) {
                self.timer_tables.push(tables.len());
                tables.push(Table::new(Input::Timer(timers.len())));
                timers.push(timer.clone());
            }
        }
        self.new_bytes += 400 + 2 * size_of_val(npc.variables()) + self.machine.states.len() / 4;
        let id = states.len() as Local;
        states.push(npc.clone());
        self.state_ids.insert(npc, id);
        id
    }

    fn effect_id(&mut self, effect: Effect) -> u32 {
        if let Some(&id) = self.effect_ids.get(&effect) {
            return id;
        }
        self.new_bytes += 600 + 100 * effect.facts.len() + 2 * size_of_val(&effect.assumptions[..]);
        let id = self.built.effects.len() as u32;
        self.built.effects.push(effect.clone());
        self.effect_ids.insert(effect, id);
        id
    }

    /// The tables of the inputs that the instance attends to in this state.
    fn tables_from(&self, state: Local, npc: &Npc) -> BTreeSet<usize> {
        if state == UNSTARTED {
            return BTreeSet::from([START_TABLE]);
        }
        let mut tables = BTreeSet::new();
        for (timer, &table) in self.built.timers.iter().zip(&self.timer_tables) {
            if npc.timers().contains(timer) {
                tables.insert(table);
            }
        }
        if npc.rests_on_guard(self.machine, self.instance) {
            tables.extend(START_TABLE + 1..self.built.tables.len() - self.timer_tables.len());
        }
        let followed = &self.machine.instances[self.instance].followed;
        tables.extend(followed.iter().filter_map(|event| self.event_tables.get(event)).flatten());
        for active in npc.active_states(self.machine, self.instance) {
            for trigger in &self.machine.states[active].triggers {
                tables.extend(self.event_tables.range(trigger.events.clone()).flat_map(|(_, tables)| tables));
            }
        }
        tables
    }

    fn add_rows(&mut self, state: Local, budget: &Budget) -> Result<(), TooLarge> {
        let npc = self.built.states[state as usize].clone();
        let tables = Vec::from_iter(self.tables_from(state, &npc));
        self.built.tables_from.push(tables.clone());
        for (done, table) in tables.into_iter().enumerate() {
            if done % 64 == 63 && budget.check().is_err() {
                return Err(TooLarge);
            }
            let outcomes = match self.built.tables[table].input {
                Input::Start => self.turns.outcomes(&npc, Opening::Start)?,
                Input::Event(occasion) => {
                    let (event, payload) = self.signals.get(occasion);
                    self.turns.outcomes(&npc, Opening::Event(event, payload))?
                }
                Input::Retry(event) => self.turns.outcomes(&npc, Opening::Retry(event))?,
                Input::Timer(timer) => self.firings(&npc, timer)?,
            };
            let mut row = Vec::with_capacity(outcomes.len());
            for (to, effect) in outcomes {
                row.push(Move { to: self.state_id(to), effect: self.effect_id(effect) });
            }
            self.new_bytes += 256 + 2 * size_of_val(&row[..]);
            self.built.tables[table].add_row(state, row.into_boxed_slice());
        }
        Ok(())
    }

    /// When one of many fires, many may be left.
    fn firings(&mut self, npc: &Npc, timer: usize) -> Result<Vec<(Npc, Effect)>, TooLarge> {
        let timer = &self.built.timers[timer];
        let Some(index) = npc.timers().iter().position(|other| other == timer) else { return Ok(Vec::new()) };
        let mut outcomes = self.turns.outcomes(npc, Opening::Timer(index))?;
        if npc.timers().get(index + MANY_TIMERS - 1) == Some(timer) {
            let mut more = npc.clone();
            more.repeat_timer(index);
            let with_many_left = self.turns.outcomes(&more, Opening::Timer(index))?;
            outcomes.extend(with_many_left.into_iter().filter(|(_, effect)| !effect.is_runaway));
        }
        Ok(outcomes)
    }

    fn finish(mut self, explored_states: usize) -> Automaton {
        let stays = (0..explored_states as Local).map(Move::staying_in).collect();
        for table in &mut self.built.tables {
            table.finish(self.built.states.len(), &stays);
        }
        // A cancel that may stop any one of many timers has outcomes that the count cannot tell.
        let piles_up = self.built.effects.iter().any(Effect::piles_up_timers);
        self.built.is_partial |= piles_up && self.machine.instances[self.instance].has_free_timer_ids;
        let book = self.turns.book;
        Automaton {
            timer_kinds: book.timers,
            new_signals: book.new_signals,
            overflowing: book.keeper.overflowing,
            ..self.built
        }
    }
}
