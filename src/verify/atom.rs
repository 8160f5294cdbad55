//! The atoms of a formula: as they are written, what they mean in a machine, and where they are true.

use std::sync::Arc;

use super::comparison::{Comparison, Test};
use super::effect::Fact;
use crate::engine::{Datum, EventId, Machine, Npc, StateId};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::simulate::Renaming;
use crate::text::{Result, Span, names, refuse};

/// An atom as it is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Active(String, String),
    Entered(String, String),
    Event(String),
    Compare(Box<Comparison>),
    Settled,
}

/// With its place in the formula's text.
pub type Written = (Name, Span);

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    Active(StateId),
    /// Since the last position.
    Happened(Fact),
    Event(EventId),
    Compare(Arc<Test>),
    /// The instance has an active transition on the event.
    Awaits(InstanceId, EventId),
    Settled,
}

impl Name {
    pub fn resolve(&self, machine: &Machine) -> Result<Atom> {
        Ok(match self {
            Self::Active(instance, state) => Atom::Active(find_state(machine, instance, state)?),
            Self::Entered(instance, state) => Atom::Happened(Fact::Entered(find_state(machine, instance, state)?)),
            Self::Event(event) => Atom::Event(find_event(machine, event)?),
            Self::Compare(comparison) => Atom::Compare(Arc::new(comparison.resolve(machine)?)),
            Self::Settled => Atom::Settled,
        })
    }

    pub fn rename(&mut self, renaming: &Renaming) {
        match self {
            Self::Active(instance, state) | Self::Entered(instance, state) => renaming.state(instance, state),
            Self::Event(event) => renaming.event(event),
            Self::Compare(comparison) => comparison.rename(renaming),
            Self::Settled => {}
        }
    }
}

/// Says so where the name is of another kind.
fn find_state(machine: &Machine, instance: &str, id: &str) -> Result<StateId> {
    let found = machine.find_state(instance, id);
    if found.is_err() {
        if let Ok(variable) = machine.find_variable(instance, id) {
            let first = machine.variables[variable].kind.as_ref().map_or(Value::Number(0.0), |kind| kind.first_value());
            let example = format!("{instance}.{id} == {}", first.quoted());
            refuse!("`{id}` is a variable of `{instance}`, and not a state. Compare it, as in `{example}`.");
        }
        if machine.events.id(id).is_some() {
            refuse!("`{id}` is an event, and not a state of `{instance}`. Write `event({id})`.");
        }
    }
    found
}

fn find_event(machine: &Machine, name: &str) -> Result<EventId> {
    let found = machine.find_event(name);
    if found.is_err()
        && let Some(state) = states_called(machine, name).next()
    {
        refuse!("`{name}` is a state, and not an event. Write `entered({state})`.");
    }
    found
}

/// As `Instance.state`, those that the name is with or without their instance.
pub fn states_called(machine: &Machine, name: &str) -> impl Iterator<Item = String> {
    let name = names::tidy(name);
    let states = machine.charted().flat_map(|instance| machine.proper_states(instance));
    states.filter_map(move |state| {
        let state = &machine.states[state];
        let whole = Name::Active(machine.instances[state.instance].name.clone(), state.id.clone()).to_string();
        if state.id == name || whole == name { Some(whole) } else { None }
    })
}

impl Atom {
    pub fn instance(&self, machine: &Machine) -> Option<InstanceId> {
        match self {
            Self::Active(state) => Some(machine.states[*state].instance),
            Self::Happened(fact) => Some(fact.instance(machine)),
            Self::Awaits(instance, _) => Some(*instance),
            Self::Compare(test) if let Datum::Variable(variable) = test.subject => {
                Some(machine.variables[variable].instance)
            }
            Self::Event(_) | Self::Compare(_) | Self::Settled => None,
        }
    }

    pub fn state(&self) -> Option<StateId> {
        if let Self::Active(state) | Self::Happened(Fact::Entered(state)) = self { Some(*state) } else { None }
    }

    /// The one at whose delivery alone it can be true.
    pub fn event(&self) -> Option<EventId> {
        match self {
            Self::Event(event) => Some(*event),
            Self::Compare(test) if let Datum::Payload(event) = test.subject => Some(event),
            _ => None,
        }
    }

    /// It tells of what has just happened.
    pub fn is_momentary(&self) -> bool {
        matches!(self, Self::Happened(_)) || self.event().is_some()
    }

    /// It tells of the state that an instance is in.
    pub fn is_lasting(&self) -> bool {
        !self.is_momentary() && *self != Self::Settled
    }
}

/// All that can be seen at one position, of the model or of a real run.
pub struct Sight<'a> {
    pub machine: &'a Machine,
    pub npc_of: &'a dyn Fn(InstanceId) -> &'a Npc,
    pub has_happened: &'a dyn Fn(Fact) -> bool,
    /// With its payload, where that is known.
    pub delivered: Option<(EventId, Option<&'a Value>)>,
    pub is_settled: bool,
}

impl Sight<'_> {
    pub fn shows(&self, atom: &Atom) -> bool {
        match (atom, atom.instance(self.machine)) {
            (Atom::Happened(fact), _) => (self.has_happened)(*fact),
            (Atom::Settled, _) => self.is_settled,
            (_, Some(instance)) => atom.is_true_in(self.machine, (self.npc_of)(instance)),
            (_, None) => self.delivered.is_some_and(|(event, payload)| atom.is_true_of(event, payload)),
        }
    }
}

impl Atom {
    /// For a lasting one.
    pub fn is_true_in(&self, machine: &Machine, npc: &Npc) -> bool {
        match self {
            Self::Active(state) => npc.is_in(*state),
            Self::Awaits(instance, event) => npc.awaits(machine, *instance, *event),
            Self::Compare(test) => test.on_variables(npc) == Some(true),
            _ => false,
        }
    }

    /// For one about a delivery.
    pub fn is_true_of(&self, event: EventId, payload: Option<&Value>) -> bool {
        self.event() == Some(event)
            && match self {
                Self::Compare(test) => payload.is_some_and(|payload| test.on_payload(payload) == Some(true)),
                _ => true,
            }
    }
}
