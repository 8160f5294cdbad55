//! How much of the NPC's data a host that [assumes](Host::is_assuming) knows.

use super::code::{Code, Loop};
use super::effects::assigned_in;
use super::estimate::Estimator;
use super::events::Message;
use super::host::{Datum, Host};
use super::turn::Turn;
use super::vague::Vague;
use crate::expr::Value;

impl<H: Host> Turn<'_, H> {
    pub(super) fn knows(&self, datum: Datum) -> bool {
        self.host.has_real_data() || self.host.tracks(datum)
    }

    /// Whether the host assumes, and the code rests on something that it does not know.
    #[inline]
    pub(super) fn is_vague(&self, code: &Code, current: &Message) -> bool {
        self.host.is_assuming() && code.contains(&|part| self.is_vague_itself(part, current))
    }

    fn is_vague_itself(&self, code: &Code, current: &Message) -> bool {
        match code {
            Code::Ask(..) | Code::Random => true,
            Code::Member(..) if self.host.has_real_data() => Vague::is_in(&self.estimate(code, current)),
            Code::Variable(_) | Code::Parameter(_) | Code::Payload | Code::EventDetails | Code::Clock(_) => {
                self.known(code, current).is_none_or(|value| Vague::is_in(&value))
            }
            _ => false,
        }
    }

    /// The value of code that reads the NPC or its event.
    fn known(&self, code: &Code, current: &Message) -> Option<Value> {
        let is_real = self.host.has_real_data();
        Some(match *code {
            Code::Variable(variable) if self.knows(Datum::Variable(variable)) => self.npc.variables[variable].clone(),
            Code::Parameter(index) if self.knows(Datum::Parameter(index)) => self.machine.parameters[index].1.clone(),
            Code::Payload if self.knows(Datum::Payload(current.event)) => current.payload.clone(),
            Code::EventDetails if is_real => current.details(),
            Code::Clock(since) if is_real => {
                Value::Number(self.npc.count_in(self.machine.clock) - self.npc.count_in(since))
            }
            Code::EventName => self.machine.events.name_value(current),
            Code::EventIs(event) => Value::Boolean(current.event == event),
            Code::In(state) => Value::Boolean(self.npc.is_in(state)),
            _ => return None,
        })
    }

    pub(super) fn estimate(&self, code: &Code, current: &Message) -> Value {
        Estimator { dialect: self.dialect(), given: &|part| self.known(part, current) }.value(code)
    }

    pub(super) fn estimated_truth(&self, code: &Code, current: &Message) -> Option<bool> {
        Estimator { dialect: self.dialect(), given: &|_| None }.truth(&self.estimate(code, current))
    }

    /// For lengths of time, which have the project's parameters whether or not the host tracks those.
    pub(super) fn estimate_with_parameters(&self, code: &Code, current: &Message) -> Value {
        let given = |part: &Code| self.machine.parameter_in(part).or_else(|| self.known(part, current));
        Estimator { dialect: self.dialect(), given: &given }.value(code)
    }

    /// What a variable or a payload gets, where the code has come to `value`.
    #[inline]
    pub(super) fn kept_of(&mut self, datum: Datum, code: &Code, value: Value, current: &Message) -> Value {
        if !self.host.tracks(datum) {
            return value;
        }
        let estimate = if self.is_vague(code, current) { self.estimate(code, current) } else { value };
        self.host.narrow(datum, estimate, code.is_the_games())
    }

    /// A loop over a vague list may go round any number of times.
    pub(super) fn forget_what_is_assigned(&mut self, each: &Loop) {
        for variable in assigned_in(&each.body).chain([each.item]).chain(each.index) {
            if self.host.tracks(Datum::Variable(variable)) {
                self.npc.variables[variable] = Vague::Any.value();
            }
        }
    }
}

impl Code {
    /// Whether it is just an answer of the game's or a payload, or a member of one.
    pub fn is_the_games(&self) -> bool {
        match self {
            Self::Ask(..) | Self::Payload => true,
            Self::Member(inner, _) | Self::AsRecord(inner, _) | Self::Settable(_, inner) => inner.is_the_games(),
            Self::Fit(fit) => fit.value.is_the_games(),
            _ => false,
        }
    }
}
