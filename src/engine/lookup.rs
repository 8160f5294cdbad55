//! Finds a machine's parts by the names that a designer types.

use super::code::Code;
use super::events::EventId;
use super::ids::StateId;
use super::machine::{Kind, Machine};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::{Diagnostic, Result, names, refuse};

impl Machine {
    pub fn find_instance(&self, name: &str) -> Result<InstanceId> {
        let name = names::tidy(name);
        if let Some(index) = self.instances.find_id(|instance| instance.name == name) {
            return Ok(index);
        }
        let known = self.instances.iter().map(|instance| instance.name.as_str());
        Err(names::unknown("The project", "instance", &name, known))
    }

    pub fn find_state(&self, instance: &str, id: &str) -> Result<StateId> {
        let index = self.find_instance(instance)?;
        let Some(state) = self.state_named(index, id) else {
            let known = self.proper_states(index).map(|state| self.states[state].id.as_str());
            return Err(self.minding_mask(names::unknown(&format!("`{instance}`"), "state", id, known)));
        };
        if self.is_history_state(state) {
            refuse!("`{id}` is a history, which is never active.");
        }
        Ok(state)
    }

    pub fn find_event(&self, name: &str) -> Result<EventId> {
        if let Some(event) = self.events.id(&names::tidy(name)) {
            return Ok(event);
        }
        // A group puts a prefix on its private events.
        let ending = format!("_{name}");
        let prefixed: Vec<&str> = self.events.names().filter(|other| other.ends_with(&ending)).collect();
        let error = if names::nearest(name, self.events.names()).is_none() && !prefixed.is_empty() {
            names::unknown("The project", "event", name, prefixed)
        } else {
            names::unknown("The project", "event", name, self.events.names())
        };
        Err(self.minding_mask(error))
    }

    /// Of a named variable.
    pub fn find_variable(&self, instance: &str, name: &str) -> Result<usize> {
        let index = self.find_instance(instance)?;
        if let Some((number, _)) = self.variables_of(index).find(|(_, other)| *other == name) {
            return Ok(number);
        }
        let known = self.variables_of(index).map(|(_, name)| name);
        Err(names::unknown(&format!("`{instance}`"), "variable", name, known))
    }

    /// Those that the designer sees, each with its number.
    pub fn variables_of(&self, instance: InstanceId) -> impl Iterator<Item = (usize, &str)> {
        let all = self.variables.iter().enumerate();
        let own = all.filter(move |(_, variable)| variable.instance == instance && !variable.name.is_empty());
        own.map(|(number, variable)| (number, variable.name.as_str()))
    }

    /// The project's value, if the code is a parameter.
    pub fn parameter_in(&self, code: &Code) -> Option<Value> {
        if let Code::Parameter(index) = code { Some(self.parameters[*index].1.clone()) } else { None }
    }

    fn minding_mask(&self, mut error: Diagnostic) -> Diagnostic {
        if let Some(mask) = &self.mask {
            error.message += &format!(" What the mask {mask} switches off does not count.");
        }
        error
    }

    /// All but its charts themselves and their histories.
    pub fn proper_states(&self, instance: InstanceId) -> impl Iterator<Item = StateId> {
        let is_proper = |&state: &StateId| self.states[state].parent != state && !self.is_history_state(state);
        self.instances[instance].inner_states().filter(is_proper)
    }

    fn is_history_state(&self, state: StateId) -> bool {
        matches!(self.states[state].kind, Kind::History { .. })
    }
}
