//! Weighted choice among a state's transitions on one event.

use std::collections::BTreeMap;

use super::builder::Builder;
use crate::chart::own_attribute;
use crate::chart::xml::Attribute;
use crate::engine::code::{Code, Draw};
use crate::engine::ids::TransitionId;
use crate::engine::machine::{Guard, Role};
use crate::engine::question::{CHOICE_PREFIX, QuestionKind};
use crate::expr::Value;
use crate::text::one_line;

impl Builder<'_, '_> {
    /// `first` is the chart's first transition.
    pub(super) fn weigh_transitions(&mut self, first: TransitionId) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, written) in self.model.transitions.iter().enumerate() {
            let Some(weight) = own_attribute(written.element.get(), "weight") else { continue };
            let events = written.events.as_ref().map_or(String::new(), |events| one_line(&events.value().text));
            let transition = TransitionId::new(first.index() + index);
            groups.entry((written.source, events)).or_default().push((transition, weight));
        }
        for ((state, _), options) in groups {
            self.state = self.state_at(state);
            self.add_draw(&options);
        }
    }

    /// The first one's guard makes the draw, among those whose own guards hold. The others' look at its result.
    fn add_draw(&mut self, options: &[(TransitionId, Attribute)]) {
        let place = options[0].1.value().place();
        let name = self.numbered(&format!("{CHOICE_PREFIX}{}", self.machine.states[self.state].id));
        let question = self.settable_question(QuestionKind::Chance, name, place);
        let variable = self.new_hidden_variable(Role::Passing);
        self.need_seed();
        let mut draw = Draw { variable, question, names: Vec::new(), terms: Vec::new() };
        for (option, (id, weight)) in options.iter().enumerate() {
            let target = self.machine.transitions[*id].targets.first().map(|&target| &self.machine.states[target].id);
            let is_apt = |target: &&String| !draw.names.contains(target);
            let name = target.into_iter().find(is_apt).cloned().unwrap_or_else(|| (option + 1).to_string());
            let mut text = format!("chance picks {name}");
            draw.names.push(name);
            match self.machine.transitions[*id].guard.take() {
                Some(guard) => {
                    text = format!("{}, and {text}", guard.text);
                    draw.terms.push(guard.code);
                }
                None => draw.terms.push(Code::Constant(Value::Boolean(true))),
            }
            draw.terms.push(self.value(weight));
            let guard = Guard { code: Code::Drawn(variable, option), text, place: weight.value().place() };
            self.machine.transitions[*id].guard = Some(guard);
        }
        self.machine.questions[question].options.clone_from(&draw.names);
        let first = self.machine.transitions[options[0].0].guard.as_mut().expect("each has been given one");
        first.code = Code::Draw(Box::new(draw));
    }

    pub(super) fn need_seed(&mut self) {
        if self.machine.seed.is_none() {
            self.machine.seed = Some(self.new_hidden_variable(Role::Shared));
        }
    }
}
