//! A turn for a host that [assumes](Host::is_assuming), and so decides each [`Uncertainty`].

use super::code::{Action, Block, Code, Loop, Statement};
use super::events::{EventId, Message};
use super::host::{Datum, Host, Note};
use super::question::QuestionKind;
use super::turn::Turn;
use super::uncertainty::{LAPS_TRIED, Uncertainty};
use super::vague::{Interval, Vague};
use crate::expr::{Fault, Operator, Value};

impl<H: Host> Turn<'_, H> {
    fn hears_errors(&self) -> bool {
        self.machine.instances[self.instance].error_event.is_some()
    }

    pub(super) fn host_assumes(&mut self, uncertainty: Uncertainty) -> bool {
        self.host.assume(self.instance, uncertainty) == Some(true)
    }

    /// Whether running it could show in more than data.
    fn matters(&self, code: &Code) -> bool {
        self.hears_errors() || code.contains(&|part| self.may_send_or_fail(part))
    }

    fn may_send_or_fail(&self, code: &Code) -> bool {
        match code {
            Code::Ask(question, _) | Code::Settable(question, _) => !self.machine.questions[*question].sends.is_empty(),
            Code::Broadcast(_) | Code::Fail(_) => true,
            Code::Fit(fit) if fit.kind.is_bounded() => true,
            Code::Binary(..) | Code::Member(..) | Code::Negate(_) | Code::Math(..) | Code::Call(..) | Code::Fit(_) => {
                !code.is_free()
            }
            _ => false,
        }
    }

    fn any_matters(&self, block: &[Statement]) -> bool {
        block.iter().any(|statement| match &statement.action {
            Action::Send { .. } | Action::Cancel { .. } | Action::Abandon | Action::Start(_) | Action::Stop { .. } => {
                true
            }
            Action::Assign { variable, value } => self.knows(Datum::Variable(*variable)) || self.matters(value),
            Action::Evaluate(value) | Action::Log { value, .. } => self.matters(value),
            Action::ForEach(each) => {
                self.matters(&each.list) || self.knows(Datum::Variable(each.item)) || self.any_matters(&each.body)
            }
            Action::Try(first, otherwise) => self.any_matters(first) || self.any_matters(otherwise),
            Action::If(branches) => self.branches_matter(branches),
        })
    }

    pub(super) fn branches_matter(&self, branches: &[(Code, Block)]) -> bool {
        branches.iter().any(|(condition, block)| self.matters(condition) || self.any_matters(block))
    }

    /// The truth of a condition. Each vague part that may go either way is assumed on its own.
    pub(super) fn decide(&mut self, code: &Code, current: &Message) -> Result<bool, Fault> {
        match code {
            Code::Settable(question, inner) if self.machine.questions[*question].kind == QuestionKind::WorkedOut => {
                match self.host.assumed_whole(self.instance, Uncertainty::IsTrue(code)) {
                    Some(assumed) => Ok(assumed),
                    None => self.decide(inner, current),
                }
            }
            Code::Draw(draw) => self.draw(draw, current),
            Code::Not(operand) => Ok(!self.decide(operand, current)?),
            Code::Binary(Operator::And, operands) => {
                Ok(self.decide(&operands[0], current)? && self.decide(&operands[1], current)?)
            }
            Code::Binary(Operator::Or, operands) => {
                Ok(self.decide(&operands[0], current)? || self.decide(&operands[1], current)?)
            }
            Code::Choose(parts) => {
                let [condition, if_true, if_false] = &**parts;
                let chosen = if self.decide(condition, current)? { if_true } else { if_false };
                self.decide(chosen, current)
            }
            _ => {
                let value = self.evaluate(code, current)?;
                if self.is_vague(code, current)
                    && let Some(truth) =
                        self.estimated_truth(code, current).or_else(|| self.assume_truth(code, current))
                {
                    return Ok(truth);
                }
                Ok(self.dialect().is_true(&value))
            }
        }
    }

    fn assume_truth(&mut self, code: &Code, current: &Message) -> Option<bool> {
        let truth = self.host.assume(self.instance, Uncertainty::IsTrue(code))?;
        if let Some(test) = code.stay_test()
            && self.npc.is_in(test.state)
            && let Some(time) = test.turning_point(&self.estimate_with_parameters(test.limit, current))
        {
            self.host.observe(Note::Stayed { state: test.state, time, is_reached: truth == test.is_true_later() });
        }
        Some(truth)
    }

    /// The value of an operand that decides whether the `later` ones are evaluated.
    #[inline]
    pub(super) fn gate(&mut self, operand: &Code, later: &[Code], current: &Message) -> Result<Value, Fault> {
        if self.is_vague(operand, current) && later.iter().any(|code| self.matters(code)) {
            return self.decide(operand, current).map(Value::Boolean);
        }
        self.evaluate(operand, current)
    }

    /// For a host that assumes, an operation on data fails only in a chart that hears errors.
    #[inline]
    pub(super) fn risk(
        &mut self,
        code: &Code,
        result: Result<Value, Fault>,
        current: &Message,
    ) -> Result<Value, Fault> {
        if !(self.host.is_assuming() && code.is_free()) {
            return result;
        }
        if !self.hears_errors() {
            return Ok(result.unwrap_or_default());
        }
        if !self.is_vague(code, current) {
            return result;
        }
        let is_on_numbers = matches!(code, Code::Binary(..) | Code::Negate(_) | Code::Math(..))
            && code.parts().all(|part| Interval::of(&self.estimate(part, current)).is_some());
        let value = result.unwrap_or_default();
        if is_on_numbers { Ok(value) } else { self.may_fail(code, value) }
    }

    pub(super) fn may_fail(&mut self, code: &Code, value: Value) -> Result<Value, Fault> {
        if self.host_assumes(Uncertainty::Fails(code)) { Err("it is assumed to fail".to_owned()) } else { Ok(value) }
    }

    /// As many unknown items as a list that is data is assumed to hold. More laps than these are not tried, so an
    /// instance whose loop sends or raises events [skips actions](super::machine::Instance::skips_actions).
    pub(super) fn assume_items(&mut self, each: &Loop, current: &Message) -> Result<Vec<Value>, Fault> {
        self.risk(&each.list, Ok(Value::Null), current)?;
        self.forget_what_is_assigned(each);
        let item = if self.host.tracks(Datum::Variable(each.item)) { Vague::Any.value() } else { Value::Null };
        let mut items = Vec::new();
        while items.len() < LAPS_TRIED
            && self.any_matters(&each.body)
            && self.host_assumes(Uncertainty::HasMoreThan(&each.list, items.len()))
        {
            items.push(item.clone());
        }
        Ok(items)
    }

    /// Which of its events a call sends, and then in what order.
    pub(super) fn assume_sends(&mut self, call: &Code, events: &[EventId]) {
        for &event in events {
            if self.host_assumes(Uncertainty::Sends(call, event)) {
                let payload = self.host.carried_by(event);
                self.engine.sends.push(Message::new(event, payload));
            }
        }
        let count = self.engine.sends.len();
        for position in 0..count {
            for later in position + 1..count {
                let event = self.engine.sends[later].event;
                if self.host_assumes(Uncertainty::SendsNext(call, event)) {
                    self.engine.sends[position..=later].rotate_right(1);
                    break;
                }
            }
        }
    }

    /// Which of the declared events a computed name is, if any.
    pub(super) fn assume_name(&mut self, name: &Code, declared: &[EventId]) -> Option<EventId> {
        declared.iter().copied().find(|&event| self.host_assumes(Uncertainty::Sends(name, event)))
    }

    /// Where ids are data, a `<cancel>` may mean any of the instance's timers.
    pub(super) fn assume_cancels(&mut self) {
        let instance = self.instance;
        let pending = self.npc.timers.iter().filter(|timer| timer.instance == instance);
        let mut events: Vec<EventId> = pending.map(|timer| timer.message.event).collect();
        events.sort_unstable();
        for event in events {
            if !self.host_assumes(Uncertainty::Cancels(event)) {
                continue;
            }
            let timers = &mut self.npc.timers;
            let at = timers.iter().position(|timer| timer.instance == instance && timer.message.event == event);
            let timer = timers.remove(at.expect("each event was taken from a timer"));
            self.host.observe(Note::TimerCancelled(&timer));
        }
    }
}
