//! One NPC's life in the playground, as cues that the debugger can play.

use super::Entrant;
use crate::engine::{Machine, Message, Question};
use crate::expr::Value;
use crate::simulate::{Cue, Given, Literal};

pub(super) struct Retelling {
    pub cues: Vec<Cue>,
}

impl Retelling {
    pub fn new(entrant: &Entrant, seed: u32) -> Self {
        let mut cues = vec![Cue::Recorded, Cue::Seed(seed)];
        for (instance, values) in entrant.values.iter_with_ids() {
            let owner = &entrant.design.program.instances[instance].name;
            cues.extend(values.iter().map(|(name, value)| Cue::Parameter(owner.clone(), name.clone(), value.clone())));
        }
        Self { cues }
    }

    /// It comes before the cue in whose course it was given.
    pub fn note_answer(&mut self, machine: &Machine, question: &Question, answer: Answer) {
        let sent = |message: &Message| (machine.events.name_of(message).to_owned(), Literal(message.payload.clone()));
        let given = Given {
            arguments: answer.arguments.iter().cloned().map(Literal).collect(),
            value: Literal(answer.value.clone()),
            sends: answer.sends.iter().map(sent).collect(),
        };
        let instance = machine.instances[question.instance].name.clone();
        self.cues.push(Cue::Gave(instance, question.name.clone().into(), given));
    }
}

pub(super) struct Answer<'a> {
    pub arguments: &'a [Value],
    pub value: &'a Value,
    pub sends: &'a [Message],
}
