//! What a game did, as the cues of its trace tell it.

use std::collections::{BTreeMap, VecDeque};

use super::asked::Asked;
use super::cue::Given;
use crate::engine::{Machine, Message, Question};
use crate::expr::Value;
use crate::project::InstanceId;

#[derive(Default)]
pub(super) struct Recording {
    /// By instance.
    pub parameters: BTreeMap<InstanceId, BTreeMap<String, Value>>,
    /// For the next event or wait, in order.
    pub answers: VecDeque<RecordedAnswer>,
    /// Where the charts first did otherwise than in the game.
    difference: Option<String>,
}

pub(super) struct RecordedAnswer {
    pub instance: InstanceId,
    pub asked: Asked,
    pub given: Given,
}

/// What the chart asks for now.
#[derive(Clone, Copy)]
pub(super) enum Asking<'a> {
    Question(&'a Question),
    Member(&'a str),
}

/// By their words, so that zero equals minus zero.
pub(super) fn spelled<'a>(name: &str, values: impl IntoIterator<Item = &'a Value>) -> String {
    let values = Vec::from_iter(values.into_iter().map(Value::quoted)).join(", ");
    format!("{name}({values})")
}

impl RecordedAnswer {
    fn words(&self) -> String {
        let arguments = &self.given.arguments;
        if arguments.is_empty() {
            return self.asked.to_string();
        }
        spelled(self.asked.bare_name(), arguments.iter().map(|literal| &literal.0))
    }
}

impl Asking<'_> {
    fn words(self, arguments: &[Value]) -> String {
        match self {
            Self::Question(question) => match question.method() {
                Some(method) if !arguments.is_empty() => spelled(method, arguments),
                _ => question.name.clone(),
            },
            Self::Member(name) => Asked::Member(name.to_owned()).to_string(),
        }
    }
}

impl Recording {
    pub fn next(
        &mut self,
        machine: &Machine,
        instance: InstanceId,
        asking: Asking,
        arguments: &[Value],
        sends: &mut Vec<Message>,
    ) -> Option<Value> {
        let recorded = self.answers.front()?;
        let in_words = |instance: InstanceId, call: String| format!("`{call}` in {}", machine.instances[instance].name);
        let asked_here = in_words(instance, asking.words(arguments));
        let asked_in_game = in_words(recorded.instance, recorded.words());
        // A black box keeps no arguments.
        let is_alike = recorded.given.arguments.is_empty() && in_words(instance, asking.words(&[])) == asked_in_game;
        if is_alike || asked_here == asked_in_game {
            let given = self.answers.pop_front()?.given;
            sends.extend(given.sends.into_iter().map(|(event, payload)| machine.events.message(&event, payload.0)));
            return Some(given.value.0);
        }
        // A parameter that no class holds is not asked of the game.
        let is_parameter = match (asking, self.parameters.get(&instance)) {
            (Asking::Question(question), Some(parameters)) => parameters.contains_key(&question.name),
            _ => false,
        };
        if !is_parameter && self.difference.is_none() {
            self.difference =
                Some(format!("The game was asked for {asked_in_game}, and here the chart asks for {asked_here}."));
        }
        None
    }

    /// Ends an event or a wait.
    pub fn take_difference(&mut self, machine: &Machine) -> Option<String> {
        let first_unasked = self.answers.pop_front();
        self.answers.clear();
        if let Some(difference) = self.difference.take() {
            return Some(difference);
        }
        let RecordedAnswer { instance, asked, .. } = first_unasked?;
        Some(format!("The game was asked for `{asked}` in {}, and here it is not.", machine.instances[instance].name))
    }
}
