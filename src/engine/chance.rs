//! Random numbers, weighted choices, and the answers by which a scenario pins them.

use super::code::{Code, Draw};
use super::events::Message;
use super::host::{Host, Note};
use super::turn::Turn;
use super::uncertainty::Uncertainty;
use crate::expr::{Fault, Value, next_random};

impl<H: Host> Turn<'_, H> {
    pub(super) fn random(&mut self) -> f64 {
        let seed = &mut self.npc.variables[self.machine.seed.expect("a machine that draws has a seed")];
        let (next, number) = next_random(if let Value::Number(state) = *seed { state as u32 } else { 0 });
        *seed = Value::Number(next.into());
        number
    }

    pub(super) fn settable(&mut self, code: &Code, current: &Message) -> Result<Value, Fault> {
        let Code::Settable(question, inner) = code else { unreachable!("only that is passed") };
        let value = match self.host.pinned(*question) {
            Some(value) => value,
            None => self.evaluate(inner, current)?,
        };
        self.host.observe(Note::Answered { question: *question, arguments: &[], value: &value });
        let declared = &self.machine.questions[*question].sends;
        if !declared.is_empty() {
            self.host.sent_by(*question, &mut self.engine.sends);
            if self.host.is_assuming() {
                self.assume_sends(code, declared);
            }
            self.broadcast_sends();
        }
        Ok(value)
    }

    /// Returns whether the first was picked.
    pub(super) fn draw(&mut self, draw: &Draw, current: &Message) -> Result<bool, Fault> {
        self.npc.variables[draw.variable] = Value::Null;
        let mut open = Vec::new();
        for (option, [guard, weight]) in draw.terms.as_chunks().0.iter().enumerate() {
            let weight = self.weigh(draw, guard, weight, current)?;
            if weight > 0.0 {
                open.push((option, weight));
            }
        }
        let Some(picked) = self.pick(draw, &open) else { return Ok(false) };
        self.npc.variables[draw.variable] = Value::Number(picked as f64);
        let value = Value::text(&draw.names[picked]);
        self.host.observe(Note::Answered { question: draw.question, arguments: &[], value: &value });
        Ok(picked == 0)
    }

    fn weigh(&mut self, draw: &Draw, guard: &Code, weight: &Code, current: &Message) -> Result<f64, Fault> {
        if !self.test(guard, &self.machine.questions[draw.question].place, current) {
            return Ok(0.0);
        }
        let value = self.evaluate(weight, current)?;
        if self.is_vague(weight, current) {
            self.risk(weight, Ok(value), current)?;
            return Ok(f64::from(self.host.assume(self.instance, Uncertainty::IsTrue(weight)) != Some(false)));
        }
        let number = self.dialect().number(&value).map(Value::Number);
        Ok(if let Value::Number(number) = self.risk(weight, number, current)? { number } else { 0.0 })
    }

    /// Each of the open options has its weight.
    fn pick(&mut self, draw: &Draw, open: &[(usize, f64)]) -> Option<usize> {
        let (last, _) = *open.last()?;
        if let Some(pinned) = self.host.pinned(draw.question)
            && let Some((option, _)) = open.iter().find(|(option, _)| draw.names[*option] == pinned.to_string())
        {
            return Some(*option);
        }
        if self.host.is_assuming() {
            let mut earlier = open.iter().map(|(option, _)| *option).filter(|&option| option != last);
            let assumed = earlier.find(|&option| self.host_assumes(Uncertainty::Picks(draw, option)));
            return Some(assumed.unwrap_or(last));
        }
        let total: f64 = open.iter().map(|(_, weight)| weight).sum();
        let mut left = self.random() * total;
        for &(option, weight) in open {
            left -= weight;
            if left < 0.0 {
                return Some(option);
            }
        }
        Some(last)
    }
}
