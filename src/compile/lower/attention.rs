//! Quick tests of whether an event or a tick can change anything, so that those which cannot cost no step.

use super::writer::Writer;
use crate::compile::tree::{Block, Expr, Operator, Statement};
use crate::engine::{EventId, NO_EVENT, StateId};

/// With more slots, looking at them all costs more than it saves.
const MOST_SLOTS: usize = 4;
const MOST_WAITING_STATES: usize = 64;
const ALL_EVENTS: i32 = -1;

pub struct Attention {
    /// Returns bits for the events that may matter now. An event has that of its number's remainder by 32.
    pub heard_now: Block,
    /// For each live slot in turn, those bits for each number that it can hold.
    pub hearing: Vec<i32>,
    /// Returns whether a tick has more to do than count timers down.
    pub needs_tick: Block,
}

fn bit_of(event: EventId) -> i32 {
    1 << (event % 32)
}

fn returning(value: Expr) -> Block {
    vec![Statement::Return(Some(value))]
}

impl Writer<'_> {
    /// The game listens for the `leaving` events, whatever the states.
    pub fn attention(&self, leaving: &[EventId]) -> Attention {
        let needs_tick = self.tick_test();
        if self.slots.live > MOST_SLOTS || self.has_standing_work() {
            return Attention { heard_now: returning(Expr::Int(ALL_EVENTS.into())), hearing: Vec::new(), needs_tick };
        }
        let mut heard = Expr::Int(leaving.iter().fold(0, |bits, &event| bits | bit_of(event)).into());
        let mut hearing = Vec::new();
        for (index, slot) in self.slots.all[..self.slots.live].iter().enumerate() {
            let place = Expr::int(hearing.len()).with(Operator::Add, Expr::Slot(index));
            heard = heard.with(Operator::BitOr, Expr::Index(Box::new(Expr::Constant("HEARING")), Box::new(place)));
            hearing.push(0);
            hearing.extend(slot.states.iter().map(|&state| self.heard_in(state)));
        }
        Attention { heard_now: returning(heard), hearing, needs_tick }
    }

    /// Whether some instance acts on events that none of its transitions hears.
    fn has_standing_work(&self) -> bool {
        self.machine.instances.iter().any(|instance| !instance.sub_charts.is_empty() || !instance.on_event.is_empty())
    }

    fn heard_in(&self, state: StateId) -> i32 {
        let mut bits = 0;
        for above in self.machine.ancestry(state) {
            for event in self.machine.states[above].triggers.iter().flat_map(|trigger| trigger.events.clone()) {
                bits |= if event == NO_EVENT { ALL_EVENTS } else { bit_of(event) };
            }
        }
        bits
    }

    fn tick_test(&self) -> Block {
        let machine = self.machine;
        let is_eventless =
            |state: &StateId| machine.states[*state].triggers.iter().any(|it| it.events.contains(&NO_EVENT));
        let waiting = Vec::from_iter(machine.states.ids().filter(is_eventless));
        let has_sub_charts = machine.instances.iter().any(|instance| !instance.sub_charts.is_empty());
        if has_sub_charts || machine.clock.is_some() || waiting.len() > MOST_WAITING_STATES {
            return returning(Expr::Boolean(true));
        }
        let tests = waiting.into_iter().map(|state| self.is_in(state));
        returning(tests.reduce(|any, next| any.with(Operator::Or, next)).unwrap_or(Expr::Boolean(false)))
    }
}
