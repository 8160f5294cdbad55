//! Which of an NPC's data can decide anything, and where it comes from.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::demand::Demands;
use super::shape::Shape;
use crate::engine::{
    Action, Code, Datum, Destination, EventId, EventName, Kind, Machine, NO_EVENT, StateId, Statement, Time,
};
use crate::expr::Type;
use crate::project::InstanceId;
use crate::text::IdVec;
use crate::verify::time::Clock;

#[derive(Default)]
pub struct Dataflow {
    /// Of each datum that can decide anything.
    pub shapes: BTreeMap<Datum, Shape>,
    /// By question: those of the game's answers and random numbers that such data is made of.
    pub answers: BTreeMap<usize, Shape>,
    /// What each datum is worked out from.
    pub(super) sources: BTreeMap<Datum, BTreeSet<Datum>>,
    /// What each expression reads, by its address.
    pub(super) read_at: HashMap<usize, BTreeSet<Datum>>,
    /// What each instance reads, assigns or sends, of the data that can decide anything.
    pub used_by: IdVec<InstanceId, BTreeSet<Datum>>,
    /// What each clock's delays or limits read.
    pub(super) read_by_clock: BTreeMap<Clock, BTreeSet<Datum>>,
    pub stopwatches: BTreeMap<StateId, Stopwatch>,
}

/// Of a state whose `timeIn` is read.
#[derive(Clone, Copy)]
pub struct Stopwatch {
    pub variable: usize,
    /// After a stay of this length, no test of it changes its outcome. Absent where that is not known.
    pub horizon: Option<Time>,
}

/// Where some code runs.
#[derive(Clone)]
pub(super) struct Context {
    pub instance: InstanceId,
    /// Those that may be its `_event`.
    pub events: std::rc::Rc<BTreeSet<EventId>>,
}

/// An expression, and what becomes of its value.
pub(super) struct Use<'a> {
    pub code: &'a Code,
    pub fate: Fate,
    pub context: Context,
}

pub(super) enum Fate {
    Dropped,
    Decides(Shape),
    Kept(Datum),
    Delays(Clock),
}

impl Dataflow {
    /// `watched` is what a spec asks of the data.
    pub fn new(machine: &Machine, watched: &[(Datum, Shape)]) -> Self {
        let mut uses = Vec::new();
        for instance in machine.charted() {
            gather_uses(machine, instance, &mut uses);
        }
        let mut flow = Self { used_by: machine.instances.iter().map(|_| BTreeSet::new()).collect(), ..Self::default() };
        for (datum, shape) in watched {
            flow.shapes.entry(*datum).or_default().merge(shape);
        }
        Demands::new(machine, &mut flow, &uses).spread(&uses);
        for (datum, shape) in &mut flow.shapes {
            if let Some(kind) = declared_type(machine, *datum) {
                shape.declare(&kind);
            }
        }
        flow
    }

    pub fn read_at(&self, address: usize) -> impl Iterator<Item = Datum> {
        self.read_at.get(&address).into_iter().flatten().copied()
    }

    pub fn read_by(&self, clock: Clock) -> impl Iterator<Item = Datum> {
        self.read_by_clock.get(&clock).into_iter().flatten().copied()
    }

    /// The data, and all that it is worked out from.
    pub fn with_sources(&self, data: impl IntoIterator<Item = Datum>) -> BTreeSet<Datum> {
        let mut open = Vec::from_iter(data);
        let mut all = BTreeSet::new();
        while let Some(datum) = open.pop() {
            if self.shapes.contains_key(&datum) && all.insert(datum) {
                open.extend(self.sources.get(&datum).into_iter().flatten());
            }
        }
        all
    }
}

pub fn declared_type(machine: &Machine, datum: Datum) -> Option<Type> {
    let event = match datum {
        Datum::Variable(variable) => return machine.variables[variable].kind.clone(),
        Datum::Parameter(_) => return None,
        Datum::Payload(event) => event,
    };
    let mut sources = machine.sources.iter().filter(|source| source.event == event);
    let written = sources.find_map(|source| source.payload_type.as_deref())?;
    match written.to_lowercase().as_str() {
        "int" | "integer" | "long" | "short" | "int32" | "int64" => Some(Type::Whole(None)),
        "float" | "double" => Some(Type::Number),
        "bool" => Some(Type::Boolean),
        "string" | "std::string" => Some(Type::Text),
        _ => Type::parse(written).ok(),
    }
}

fn gather_uses<'a>(machine: &'a Machine, id: InstanceId, uses: &mut Vec<Use<'a>>) {
    let instance = &machine.instances[id];
    let mut events_of = BTreeMap::<_, BTreeSet<EventId>>::new();
    for trigger in machine.states[instance.states.clone()].iter().flat_map(|state| &state.triggers) {
        events_of.entry(trigger.transition).or_default().extend(trigger.events.clone());
    }
    let mut heard = BTreeSet::from_iter(events_of.values().flatten().chain(&instance.followed).copied());
    heard.insert(NO_EVENT);
    let anywhere = Context { instance: id, events: heard.into() };
    let context_of = |events: &BTreeSet<EventId>| {
        if events.contains(&NO_EVENT) {
            anywhere.clone()
        } else {
            Context { instance: id, events: events.clone().into() }
        }
    };
    let mut aimed_at = BTreeMap::<StateId, BTreeSet<EventId>>::new();
    for (&index, events) in &events_of {
        let transition = &machine.transitions[index];
        let context = context_of(events);
        if let Some(guard) = &transition.guard {
            uses.push(Use { code: &guard.code, fate: Fate::Decides(Shape::tested()), context: context.clone() });
        }
        gather_block(&transition.actions, &context, uses);
        for &target in &transition.targets {
            aimed_at.entry(target).or_default().extend(events);
        }
    }
    for index in instance.states.clone() {
        let state = &machine.states[index];
        // A leaf that no default and no history leads to is entered only by the transitions that name it.
        let is_entered_by_name = state.kind == Kind::Atomic
            && !instance.has_history
            && machine.states[state.parent].kind == Kind::Compound
            && machine.ancestry(index).all(|above| !machine.states[above].initial.contains(&index));
        let entry = match aimed_at.get(&index) {
            Some(events) if is_entered_by_name => context_of(events),
            _ => anywhere.clone(),
        };
        for block in &state.on_entry {
            gather_block(block, &entry, uses);
        }
        for block in state.on_exit.iter().chain(&state.completion).chain([&state.initial_actions, &state.all_done]) {
            gather_block(block, &anywhere, uses);
        }
    }
    let errands = instance.sub_charts.iter().flat_map(|chart| &chart.errands);
    for block in instance.setup.iter().chain([&instance.on_event, &instance.retries]).chain(errands) {
        gather_block(block, &anywhere, uses);
    }
}

fn gather_block<'a>(block: &'a [Statement], context: &Context, uses: &mut Vec<Use<'a>>) {
    let used = |code, fate| Use { code, fate, context: context.clone() };
    for statement in block {
        match &statement.action {
            Action::Send { to, event, payload, .. } => {
                if let EventName::Computed(name, _) = event {
                    uses.push(used(name, Fate::Decides(Shape::opaque())));
                }
                uses.push(used(payload, Fate::Dropped));
                for &event in event.candidates() {
                    uses.push(used(payload, Fate::Kept(Datum::Payload(event))));
                    if let Destination::Timer { delay, .. } = to {
                        uses.push(used(delay, Fate::Delays(Clock::Timer(context.instance, event))));
                    }
                }
            }
            Action::Assign { variable, value } => uses.push(used(value, Fate::Kept(Datum::Variable(*variable)))),
            Action::Evaluate(code) | Action::Log { value: code, .. } | Action::Cancel { id: code } => {
                uses.push(used(code, Fate::Dropped));
            }
            Action::If(branches) => {
                for (condition, inner) in branches {
                    uses.push(used(condition, Fate::Decides(Shape::tested())));
                    match condition {
                        Code::EventIs(event) => {
                            let events = BTreeSet::from([*event]).into();
                            gather_block(inner, &Context { instance: context.instance, events }, uses);
                        }
                        _ => gather_block(inner, context, uses),
                    }
                }
            }
            Action::ForEach(each) => {
                uses.push(used(&each.list, Fate::Decides(Shape::opaque())));
                for variable in each.index.into_iter().chain([each.item]) {
                    uses.push(used(&each.list, Fate::Kept(Datum::Variable(variable))));
                }
                gather_block(&each.body, context, uses);
            }
            Action::Try(first, otherwise) => {
                gather_block(first, context, uses);
                gather_block(otherwise, context, uses);
            }
            Action::Abandon | Action::Start(_) | Action::Stop { .. } => {}
        }
    }
}
