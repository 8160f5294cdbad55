//! Actions.

use super::code::{Action, Block, Code, Destination, EventName, Loop, Statement};
use super::events::{EventId, Message};
use super::host::{Datum, Host, Note};
use super::npc::Timer;
use super::runaway::{MAX_LAPS, MAX_TIMERS, Runaway};
use super::turn::Turn;
use crate::chart::Time;
use crate::expr::{Dialect, Fault, Value};
use crate::text::Place;

impl<H: Host> Turn<'_, H> {
    #[inline]
    pub fn run(&mut self, block: &[Statement], current: &Message) {
        if !block.is_empty() {
            self.run_until_error(block, current);
        }
    }

    /// Returns whether it came to the end.
    fn run_until_error(&mut self, block: &[Statement], current: &Message) -> bool {
        for statement in block {
            match self.perform(statement, current) {
                Ok(true) => {}
                Ok(false) => return false,
                Err(fault) => {
                    self.fail(&statement.place, &fault);
                    return false;
                }
            }
        }
        true
    }

    /// A condition that fails is false.
    pub fn test(&mut self, code: &Code, place: &Place, current: &Message) -> bool {
        self.test_as(self.host.is_assuming(), code, place, current)
    }

    #[inline]
    fn test_as(&mut self, is_assumed: bool, code: &Code, place: &Place, current: &Message) -> bool {
        match self.truth_as(is_assumed, code, current) {
            Ok(is_true) => is_true,
            Err(fault) => {
                self.fail(place, &fault);
                false
            }
        }
    }

    #[inline]
    fn truth_as(&mut self, is_assumed: bool, code: &Code, current: &Message) -> Result<bool, Fault> {
        if is_assumed {
            return self.decide(code, current);
        }
        self.evaluate(code, current).map(|value| self.dialect().is_true(&value))
    }

    #[cold]
    fn fail(&mut self, place: &Place, fault: &str) {
        self.host.observe(Note::Failed { place, fault });
        if let Some(event) = self.machine.instances[self.instance].error_event {
            self.engine.raised.push_back(Message::new(event, Value::Null));
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.machine.instances[self.instance].dialect_of(self.engine.chart)
    }

    /// Returns false if a block inside it met an error, which has then been reported.
    #[inline]
    fn perform(&mut self, statement: &Statement, current: &Message) -> Result<bool, Fault> {
        match &statement.action {
            Action::Send { to, event, payload, label } => {
                let Some(mut message) = self.message(event, payload, current)? else { return Ok(true) };
                if let Some(label) = label {
                    message.label(label.address, self.evaluate(&label.details, current)?);
                }
                match to {
                    Destination::Chart => self.engine.raised.push_back(message),
                    Destination::Letters => self.engine.letters.push_back(message),
                    Destination::AiQueue => self.broadcast(message, false),
                    Destination::GameQueue => self.broadcast(message, true),
                    Destination::Timer { delay, id } => self.set_timer(message, delay, id, current)?,
                }
            }
            Action::Cancel { id } => self.cancel_timers(id, current)?,
            Action::Assign { variable, value: code } => {
                let value = self.evaluate(code, current)?;
                let value = self.kept_of(Datum::Variable(*variable), code, value, current);
                self.assign(*variable, value);
            }
            Action::Evaluate(code) => {
                self.evaluate(code, current)?;
            }
            Action::If(branches) => return Ok(self.run_first_true(branches, &statement.place, current)),
            Action::Log { label, value } => {
                let value = self.evaluate(value, current)?;
                self.host.observe(Note::Logged { label, value: &value });
            }
            Action::ForEach(each) => return self.run_loop(each, current),
            Action::Try(first, otherwise) => {
                if !self.run_until_error(first, current) {
                    return Ok(self.run_until_error(otherwise, current));
                }
            }
            Action::Abandon => return Ok(false),
            Action::Start(chart) => self.start_sub_chart(*chart, current),
            Action::Stop { chart, is_cancelled } => self.stop_sub_chart(*chart, *is_cancelled, current),
        }
        Ok(true)
    }

    #[inline]
    fn assign(&mut self, variable: usize, value: Value) {
        self.host.observe(Note::Assigned { variable, value: &value });
        self.npc.variables[variable] = value;
    }

    /// Returns whether it came to its end.
    fn run_loop(&mut self, each: &Loop, current: &Message) -> Result<bool, Fault> {
        let list = self.evaluate(&each.list, current)?;
        let is_vague = self.is_vague(&each.list, current);
        let items = match list {
            _ if is_vague => self.assume_items(each, current)?.into(),
            Value::List(items) => items,
            _ => return self.risk(&each.list, Err(format!("{} is not a list", list.quoted())), current).map(|_| true),
        };
        if each.is_outermost {
            self.engine.laps = 0;
        }
        for (place, item) in items.iter().enumerate() {
            self.engine.laps += 1;
            if self.engine.laps > MAX_LAPS {
                return Err("the loops would go round more than 10,000 times, which is the limit".to_owned());
            }
            self.assign(each.item, item.clone());
            if let Some(index) = each.index {
                self.assign(index, Value::Number(place as f64));
            }
            if is_vague {
                self.forget_what_is_assigned(each);
            }
            if !self.run_until_error(&each.body, current) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether the branch, if any, came to its end.
    #[inline]
    fn run_first_true(&mut self, branches: &[(Code, Block)], place: &Place, current: &Message) -> bool {
        let is_assumed = self.host.is_assuming() && self.branches_matter(branches);
        for (condition, block) in branches {
            if self.test_as(is_assumed, condition, place, current) {
                return self.run_until_error(block, current);
            }
        }
        true
    }

    /// Absent where a computed name is assumed to be no event's.
    #[inline]
    pub(super) fn message(
        &mut self,
        event: &EventName,
        payload: &Code,
        current: &Message,
    ) -> Result<Option<Message>, Fault> {
        match (event, payload) {
            (EventName::Known(event), Code::Constant(Value::Null)) => Ok(Some(Message::new(*event, Value::Null))),
            (EventName::Known(event), _) => {
                let value = self.evaluate(payload, current)?;
                Ok(Some(Message::new(*event, self.kept_of(Datum::Payload(*event), payload, value, current))))
            }
            (EventName::Computed(name, declared), _) => self.computed_message(name, declared, payload, current),
        }
    }

    fn computed_message(
        &mut self,
        name: &Code,
        declared: &[EventId],
        payload: &Code,
        current: &Message,
    ) -> Result<Option<Message>, Fault> {
        let computed = self.evaluate(name, current)?;
        let mut message = match computed {
            _ if self.is_vague(name, current) => {
                self.risk(name, Ok(Value::Null), current)?;
                let value = self.evaluate(payload, current)?;
                let Some(event) = self.assume_name(name, declared) else { return Ok(None) };
                Message::new(event, value)
            }
            Value::Text(text) if !text.is_empty() => {
                self.machine.events.message(&text, self.evaluate(payload, current)?)
            }
            other => {
                let fault = format!("{} is not an event's name", other.quoted());
                return self.risk(name, Err(fault), current).map(|_| None);
            }
        };
        message.payload = self.kept_of(Datum::Payload(message.event), payload, message.payload, current);
        Ok(Some(message))
    }

    fn set_timer(&mut self, message: Message, delay: &Code, id: &Code, current: &Message) -> Result<(), Fault> {
        if self.host.is_assuming() {
            self.host.observe(Note::Delaying(delay));
        }
        let written = self.evaluate(delay, current)?;
        let id = self.evaluate(id, current)?;
        let parsed = match &written {
            Value::Number(milliseconds) => Time::from_milliseconds(*milliseconds),
            Value::Text(text) => Time::parse(text),
            _ => None,
        };
        let checked = match parsed {
            Some(_) => Ok(Value::Null),
            None => Err(format!("{} is not a delay such as 2s or 500ms", written.quoted())),
        };
        self.risk(delay, checked, current)?;
        if self.npc.timers.len() == MAX_TIMERS {
            self.engine.runaway.get_or_insert(Runaway::Timers(self.instance, message.event));
            return Ok(());
        }
        let timer = Timer { remaining: parsed.unwrap_or_default(), instance: self.instance, message, id };
        self.host.observe(Note::TimerSet { message: &timer.message, delay: timer.remaining });
        if self.host.is_assuming() {
            let bounds = delay.as_delay(|code| self.estimate_with_parameters(code, current));
            self.host.observe(Note::Delayed(&timer, bounds));
        }
        let at = self.npc.timers.partition_point(|other| other.remaining <= timer.remaining);
        self.npc.timers.insert(at, timer);
        Ok(())
    }

    fn cancel_timers(&mut self, id: &Code, current: &Message) -> Result<(), Fault> {
        let id = self.evaluate(id, current)?;
        let lacks_data = self.host.is_assuming() && !self.host.has_real_data();
        if lacks_data && self.machine.instances[self.instance].has_free_timer_ids {
            self.assume_cancels();
            return Ok(());
        }
        let is_meant = |timer: &mut Timer| timer.instance == self.instance && timer.id == id && id != Value::Null;
        for timer in self.npc.timers.extract_if(.., is_meant) {
            self.host.observe(Note::TimerCancelled(&timer));
        }
        Ok(())
    }
}
