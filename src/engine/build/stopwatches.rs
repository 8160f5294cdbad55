//! The time that a chart has spent in a state.

use super::builder::Builder;
use crate::engine::code::{Action, Code};
use crate::engine::ids::StateId;
use crate::engine::machine::Role;
use crate::expr::Operator;

impl Builder<'_, '_> {
    /// In seconds. Once the state is left, it is the length of the last stay.
    pub(super) fn time_in(&mut self, state: StateId) -> Code {
        if self.machine.clock.is_none() {
            self.machine.clock = Some(self.new_hidden_variable(Role::Shared));
        }
        let known = self.stopwatches.iter().find(|(timed, _)| *timed == state).map(|(_, variable)| *variable);
        let variable = known.unwrap_or_else(|| self.new_hidden_variable(Role::Stopwatch(state)));
        if known.is_none() {
            self.stopwatches.push((state, variable));
        }
        let microseconds = Code::In(state).choose(Code::Clock(Some(variable)), Code::Variable(variable));
        microseconds.with(Operator::Divide, Code::number(1e6))
    }

    /// Each holds the moment of entry while its state is active, and the length of the stay afterwards.
    pub(super) fn add_stopwatches(&mut self) {
        let place = self.chart.root().place();
        for &(state, variable) in &self.stopwatches {
            let setting = |value| vec![Action::Assign { variable, value }.at(&place)];
            let from_now_on = Code::In(state).choose(Code::Clock(None), Code::number(0.0));
            self.machine.variables[variable].first = vec![setting(from_now_on)];
            self.setup.insert(0, setting(Code::number(0.0)));
            self.machine.states[state].on_entry.insert(0, setting(Code::Clock(None)));
            self.machine.states[state].on_exit.push(setting(Code::Clock(Some(variable))));
        }
    }
}
