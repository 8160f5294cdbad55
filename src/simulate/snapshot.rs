//! A settled NPC by the names of its parts, so that a run can begin anywhere. Its spellings are a promise.

use std::collections::BTreeMap;

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::Renaming;
use super::cue::{Literal, time, write_time};
use crate::engine::{Address, Kind, Machine, Npc, Role, StateId, Time, Timer};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::{Result, names, refuse};

/// Where there are several names, the first is an instance's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Snapshot {
    /// Those above them are active too.
    pub states: Vec<(String, String)>,
    /// A history, and a state that it remembers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remembered: Vec<(String, String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<(String, Holder, String, Literal)>,
    /// The soonest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub timers: Vec<Pending>,
    /// The NPC's age in microseconds, if a chart reads it.
    pub clock: Literal,
    /// Where its random numbers have come to.
    pub dice: Literal,
}

/// What a value belongs to. All but the first are the engine's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Variable,
    /// When a state was entered.
    TimeIn,
    /// Whether a state's data has had its first values.
    DataOf,
    /// Of an activity.
    TicketOf,
    OutcomeOf,
    /// How many ids a variable has been given.
    IdsIn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pending {
    pub instance: String,
    pub event: String,
    #[serde(serialize_with = "write_time", deserialize_with = "time")]
    pub left: Time,
    #[serde(default)]
    pub id: Literal,
    #[serde(default)]
    pub payload: Literal,
    /// For a timer of a sub-chart or to one, its address. With that goes the rest of its `_event`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<(usize, Literal)>,
}

impl Holder {
    /// With the name of the variable, the state or the activity. `None` for what a snapshot does not hold so.
    pub fn of(machine: &Machine, variable: usize) -> Option<(Self, &str)> {
        let own = &machine.variables[variable];
        let chart_name = |chart| machine.instances[own.instance].sub_chart(chart).name.as_str();
        Some(match own.role {
            Role::Passing | Role::Shared => return None,
            Role::Named => (Self::Variable, &own.name),
            Role::Stopwatch(state) => (Self::TimeIn, &machine.states[state].id),
            Role::Bound(state) => (Self::DataOf, &machine.states[state].id),
            Role::Ticket(chart) => (Self::TicketOf, chart_name(chart)),
            Role::Outcome(chart) => (Self::OutcomeOf, chart_name(chart)),
            Role::Counter(holder) => (Self::IdsIn, &machine.variables[holder].name),
        })
    }

    /// As a trace spells it.
    pub fn word(self) -> String {
        ron::to_string(&self).expect("it is a plain word")
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::deserialize(StrDeserializer::<Error>::new(word)).ok()
    }
}

impl Pending {
    fn of(machine: &Machine, timer: &Timer) -> Self {
        let message = &timer.message;
        let label = (message.address().map_or(0, Address::number), Literal(message.details()));
        Self {
            instance: machine.instances[timer.instance].name.clone(),
            event: machine.events.name_of(message).to_owned(),
            left: timer.remaining,
            id: Literal(timer.id.clone()),
            payload: Literal(message.payload.clone()),
            label: if label == Default::default() { None } else { Some(label) },
        }
    }

    fn timer(&self, machine: &Machine) -> Result<Timer> {
        let instance = machine.find_instance(&self.instance)?;
        let mut message = machine.events.message(&self.event, self.payload.0.clone());
        if let Some((number, details)) = &self.label {
            let address = Address::numbered(*number);
            if address.is_some_and(|address| address.chart > machine.instances[instance].sub_charts.len()) {
                refuse!("The timer `{}` of {} is for a sub-chart that it does not have.", self.event, self.instance);
            }
            message.label(address, details.0.clone());
        }
        Ok(Timer { remaining: self.left, instance, message, id: self.id.0.clone() })
    }

    pub fn rename(&mut self, renaming: &Renaming) {
        renaming.own_event(&self.instance, &mut self.event);
        renaming.instance(&mut self.instance);
    }
}

/// Each active state needs all its regions active, or one of the states inside it.
fn require_whole(machine: &Machine, npc: &Npc, instance: InstanceId) -> Result<()> {
    let own = &machine.instances[instance];
    for id in own.states.clone() {
        let state = &machine.states[id];
        let active = state.children.iter().filter(|&&child| npc.is_in(child)).count();
        let fits = match state.kind {
            _ if state.parent == id && id != own.states.start => active <= 1,
            _ if state.parent != id && !npc.is_in(id) => true,
            Kind::Parallel => active == state.children.len(),
            _ => active == state.children.len().min(1),
        };
        if !fits {
            let whole = if state.parent == id { String::new() } else { format!(" inside `{}`", state.id) };
            refuse!("The snapshot does not fit the chart of {}: it has too few or too many states{whole}.", own.name);
        }
    }
    Ok(())
}

impl Snapshot {
    pub fn of(machine: &Machine, npc: &Npc) -> Self {
        let mut snapshot = Self::default();
        for (id, state) in machine.states.iter_with_ids() {
            let owner = || machine.instances[state.instance].name.clone();
            if state.parent != id && state.kind != Kind::Compound && npc.is_in(id) {
                snapshot.states.push((owner(), state.id.clone()));
            }
            for remembered in npc.remembered_by(machine, id) {
                snapshot.remembered.push((owner(), state.id.clone(), machine.states[remembered].id.clone()));
            }
        }
        for (variable, value) in npc.variables().iter().enumerate() {
            let owner = &machine.instances[machine.variables[variable].instance].name;
            let value = Literal(value.clone());
            if let Some((holder, name)) = Holder::of(machine, variable) {
                snapshot.held.push((owner.clone(), holder, name.to_owned(), value));
            } else if machine.clock == Some(variable) {
                snapshot.clock = value;
            } else if machine.seed == Some(variable) {
                snapshot.dice = value;
            }
        }
        snapshot.timers = npc.timers().iter().map(|timer| Pending::of(machine, timer)).collect();
        snapshot
    }

    /// It refuses charts that the snapshot does not say all about, so that no NPC is ever shown wrongly.
    pub fn npc(&self, machine: &Machine) -> Result<Npc> {
        let mut npc = Npc::new(machine);
        for (instance, id) in &self.states {
            npc.put_in(machine, machine.find_state(instance, id)?);
        }
        for instance in machine.charted() {
            require_whole(machine, &npc, instance)?;
        }
        for (history, states) in self.records(machine)? {
            npc.remember(machine, history, &states);
        }
        self.fill_variables(machine, &mut npc)?;
        let timers: Result<_> = self.timers.iter().map(|pending| pending.timer(machine)).collect();
        npc.settle_with(machine, timers?);
        Ok(npc)
    }

    fn records(&self, machine: &Machine) -> Result<BTreeMap<StateId, Vec<StateId>>> {
        let mut records: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (instance, history, id) in &self.remembered {
            let Some(found) = machine.state_named(machine.find_instance(instance)?, history) else {
                return Err(names::unknown(&format!("`{instance}`"), "history", history, []));
            };
            records.entry(found).or_default().push(machine.find_state(instance, id)?);
        }
        Ok(records)
    }

    /// What the charts no longer have is passed over.
    fn fill_variables(&self, machine: &Machine, npc: &mut Npc) -> Result<()> {
        let mut unused = Vec::from_iter(&self.held);
        for (variable, own) in machine.variables.iter().enumerate() {
            let Some(wanted) = Holder::of(machine, variable) else { continue };
            let owner = &machine.instances[own.instance].name;
            let place = unused.iter().position(|(it, holder, name, _)| it == owner && (*holder, &**name) == wanted);
            if let Some(place) = place {
                let (.., value) = unused.remove(place);
                npc.set_variable(variable, value.0.clone());
            } else if own.role == Role::Named {
                refuse!("The snapshot has no value for `{}` in {owner}. Add one to its `held`.", own.name);
            }
        }
        for (variable, value) in [(machine.clock, &self.clock), (machine.seed, &self.dice)] {
            if let (Some(variable), Value::Number(_)) = (variable, &value.0) {
                npc.set_variable(variable, value.0.clone());
            }
        }
        Ok(())
    }

    pub fn rename(&mut self, renaming: &Renaming) {
        for (instance, id) in &mut self.states {
            renaming.state(instance, id);
        }
        for (instance, history, id) in &mut self.remembered {
            *history = renaming.state_id(instance, history);
            renaming.state(instance, id);
        }
        for (instance, holder, name, _) in &mut self.held {
            match holder {
                Holder::Variable | Holder::IdsIn => renaming.variable(instance, name),
                // An activity with no id is named after its state.
                Holder::TimeIn | Holder::DataOf | Holder::TicketOf | Holder::OutcomeOf => {
                    renaming.state(instance, name)
                }
            }
        }
        for pending in &mut self.timers {
            pending.rename(renaming);
        }
    }
}
