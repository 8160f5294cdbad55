//! Expressions.

use super::code::{Code, Fit};
use super::estimate::fits;
use super::events::Message;
use super::host::{Host, Note};
use super::question::QuestionKind;
use super::turn::Turn;
use crate::expr::{Builtin, Fault, Math, Operator, Value, within_limits};

impl<H: Host> Turn<'_, H> {
    pub fn evaluate(&mut self, code: &Code, current: &Message) -> Result<Value, Fault> {
        let dialect = self.dialect();
        Ok(match code {
            Code::Constant(value) => value.clone(),
            Code::Variable(variable) => self.npc.variables[*variable].clone(),
            Code::Parameter(parameter) => {
                let (name, value) = &self.machine.parameters[*parameter];
                self.host.parameter(self.instance, name).unwrap_or_else(|| value.clone())
            }
            Code::Payload => current.payload.clone(),
            Code::EventName => self.machine.events.name_value(current),
            Code::In(state) => Value::Boolean(self.npc.is_in(*state)),
            Code::Member(owner, name) => self.read_member(code, owner, name, current)?,
            Code::Ask(question, arguments) => self.ask(code, *question, arguments, current)?,
            Code::Broadcast(send) => {
                let (event, payload) = &**send;
                if let Some(message) = self.message(event, payload, current)? {
                    self.broadcast(message, false);
                }
                Value::Null
            }
            Code::Not(operand) => Value::Boolean(!dialect.is_true(&self.evaluate(operand, current)?)),
            Code::Negate(operand) => {
                let number = dialect.number(&self.evaluate(operand, current)?);
                self.risk(code, number.map(|number| Value::Number(-number)), current)?
            }
            Code::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let left = self.gate(&operands[0], &operands[1..], current)?;
                let is_decided = dialect.is_true(&left) == (*operator == Operator::Or);
                let last = if is_decided { left } else { self.evaluate(&operands[1], current)? };
                dialect.decided_by(last)
            }
            Code::Binary(operator, operands) => {
                let left = self.evaluate(&operands[0], current)?;
                let right = self.evaluate(&operands[1], current)?;
                self.risk(code, dialect.apply(*operator, &left, &right), current)?
            }
            Code::Choose(parts) => {
                let [condition, if_true, if_false] = &**parts;
                let truth = self.gate(condition, &parts[1..], current)?;
                let chosen = if dialect.is_true(&truth) { if_true } else { if_false };
                self.evaluate(chosen, current)?
            }
            _ => self.evaluate_rarer(code, current)?,
        })
    }

    /// Apart from the others, which it would slow down.
    #[inline(never)]
    fn evaluate_rarer(&mut self, code: &Code, current: &Message) -> Result<Value, Fault> {
        Ok(match code {
            Code::EventDetails => current.details(),
            Code::EventIs(event) => Value::Boolean(current.event == *event),
            Code::Runs(chart) => Value::Boolean(self.is_running(*chart)),
            Code::Field(owner, name) => match self.evaluate(owner, current)? {
                Value::Record(record) => record.get(name).cloned().unwrap_or_default(),
                _ => Value::Null,
            },
            Code::AsRecord(owner, names) => {
                let owner = self.evaluate(owner, current)?;
                let record = self.as_record(owner, names);
                self.risk(code, record, current)?
            }
            Code::Settable(..) => self.settable(code, current)?,
            Code::List(items) => {
                let list = Value::List(self.evaluate_all(items, current)?.into());
                self.risk(code, within_limits(list), current)?
            }
            Code::Record(names, values) => {
                let fields = names.iter().map(String::as_str).zip(self.evaluate_all(values, current)?);
                self.risk(code, within_limits(Value::Record(fields.collect())), current)?
            }
            Code::Math(function, operands) => {
                let operands = self.evaluate_all(operands, current)?;
                let result = self.calculate(*function, &operands);
                self.risk(code, result, current)?
            }
            Code::Call(function, operands) => {
                let result = function.apply(self.dialect(), &self.evaluate_all(operands, current)?);
                self.risk(code, result, current)?
            }
            Code::Fit(fit) => self.fit(code, fit, current)?,
            Code::Random => Value::Number(self.random()),
            Code::Draw(draw) => Value::Boolean(self.draw(draw, current)?),
            Code::Drawn(variable, option) => {
                Value::Boolean(self.npc.variables[*variable] == Value::Number(*option as f64))
            }
            Code::Clock(since) => Value::Number(self.npc.count_in(self.machine.clock) - self.npc.count_in(*since)),
            Code::Fail(fault) => return Err(fault.clone()),
            _ => unreachable!("`evaluate` has the others"),
        })
    }

    fn evaluate_all(&mut self, codes: &[Code], current: &Message) -> Result<Vec<Value>, Fault> {
        codes.iter().map(|code| self.evaluate(code, current)).collect()
    }

    /// Where systems differ in the last digit, a game's trace says what it got, so that a replay stays with it.
    fn calculate(&mut self, function: Math, operands: &[Value]) -> Result<Value, Fault> {
        const TOLERANCE: f64 = 1e-12;
        let mut numbers = [0.0; 3];
        for (number, operand) in numbers.iter_mut().zip(operands) {
            *number = self.dialect().number(operand)?;
        }
        let own = function.apply(numbers);
        let name = Builtin::Math(function).entry().spelling;
        if function.is_inexact()
            && let Some(Value::Number(games)) = self.host.member(self.instance, name, &mut self.engine.sends)
            && (games - own).abs() <= TOLERANCE * own.abs().max(1.0)
        {
            return Ok(Value::Number(games));
        }
        Ok(Value::Number(own))
    }

    fn fit(&mut self, code: &Code, fit: &Fit, current: &Message) -> Result<Value, Fault> {
        let Fit { value: given, kind, name } = fit;
        let value = self.evaluate(given, current)?;
        let checked = if kind.admits(&value) {
            Ok(value.clone())
        } else {
            Err(format!("`{name}` has the type `{kind}`, and cannot be {}", value.quoted()))
        };
        if !(self.host.is_assuming() && kind.is_bounded()) {
            return self.risk(code, checked, current);
        }
        let result = if self.is_vague(code, current) && !self.host.has_real_data() {
            match fits(&self.estimate(given, current), kind) {
                Some(true) => Ok(value),
                Some(false) => Err(format!("the value does not fit `{name}`")),
                None => self.may_fail(code, value),
            }
        } else {
            checked
        };
        if result.is_err() && !matches!(given.unset(), Code::Ask(..)) {
            self.host.observe(Note::Misfit(name));
        }
        result
    }

    /// A member that is null is left out.
    fn as_record(&mut self, owner: Value, names: &[String]) -> Result<Value, Fault> {
        if !matches!(owner, Value::Object(_)) {
            return Ok(owner);
        }
        let mut fields = Vec::new();
        for name in names {
            let member = self.member_of(&owner, name)?;
            if member != Value::Null {
                fields.push((name.as_str(), member));
            }
        }
        within_limits(Value::Record(fields.into_iter().collect()))
    }

    #[inline]
    fn read_member(&mut self, code: &Code, owner: &Code, name: &str, current: &Message) -> Result<Value, Fault> {
        let owner = self.evaluate(owner, current)?;
        let member = self.member_of(&owner, name);
        self.risk(code, member, current)
    }

    #[inline]
    fn member_of(&mut self, owner: &Value, name: &str) -> Result<Value, Fault> {
        let from_game = match owner {
            Value::Object(_) => self.host.member(self.instance, name, &mut self.engine.sends),
            _ => None,
        };
        self.broadcast_sends();
        match from_game {
            Some(value) => Ok(value),
            None => self.dialect().member(owner, name),
        }
    }

    pub(super) fn broadcast_sends(&mut self) {
        for index in 0..self.engine.sends.len() {
            self.broadcast(self.engine.sends[index].clone(), false);
        }
        self.engine.sends.clear();
    }

    fn ask(&mut self, call: &Code, question: usize, arguments: &[Code], current: &Message) -> Result<Value, Fault> {
        let first = self.engine.arguments.len();
        for argument in arguments {
            match self.evaluate(argument, current) {
                Ok(value) => self.engine.arguments.push(value),
                Err(fault) => {
                    self.engine.arguments.truncate(first);
                    return Err(fault);
                }
            }
        }
        let arguments = &self.engine.arguments[first..];
        let answer = self.host.answer(question, arguments, &mut self.engine.sends);
        let value = answer.unwrap_or_else(|| self.machine.questions[question].default.clone());
        self.host.observe(Note::Answered { question, arguments, value: &value });
        self.engine.arguments.truncate(first);
        if self.host.is_assuming() {
            self.assume_sends(call, &self.machine.questions[question].sends);
        }
        self.broadcast_sends();
        if self.machine.questions[question].kind == QuestionKind::Field {
            Ok(value)
        } else {
            self.risk(call, Ok(value), current)
        }
    }
}
