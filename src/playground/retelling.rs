//! One NPC's life in the playground, as cues that the debugger can play.

use super::Entrant;
use crate::engine::{Machine, Message, Question, Time};
use crate::expr::Value;
use crate::simulate::{Cue, Given, Literal};

pub(super) struct Retelling {
    cues: Vec<Cue>,
    /// The thoughts in which no chart did anything. They are told as a part of the next wait.
    idle: Time,
    /// A chart has done something since the last cue began.
    pub has_stirred: bool,
}

impl Retelling {
    pub fn new(entrant: &Entrant, seed: u32) -> Self {
        let mut cues = vec![Cue::Recorded, Cue::Seed(seed)];
        for (instance, values) in entrant.values.iter_with_ids() {
            let owner = &entrant.design.program.instances[instance].name;
            cues.extend(values.iter().map(|(name, value)| Cue::Parameter(owner.clone(), name.clone(), value.clone())));
        }
        Self { cues, idle: Time(0), has_stirred: false }
    }

    pub fn begin(&mut self, cue: &Cue) {
        self.has_stirred = false;
        if !matches!(cue, Cue::Wait(_)) {
            self.tell_idle_time();
        }
    }

    /// A cue follows the answers that were given in its course.
    pub fn end(&mut self, cue: Cue) {
        let Cue::Wait(time) = cue else { return self.cues.push(cue) };
        self.idle.0 += time.0;
        if self.has_stirred {
            self.tell_idle_time();
        }
    }

    pub fn into_cues(mut self) -> Vec<Cue> {
        self.tell_idle_time();
        self.cues
    }

    fn tell_idle_time(&mut self) {
        if self.idle.0 > 0 {
            self.cues.push(Cue::Wait(std::mem::replace(&mut self.idle, Time(0))));
        }
    }

    pub fn note_answer(&mut self, machine: &Machine, question: &Question, answer: Answer) {
        let sent = |message: &Message| (machine.events.name_of(message).to_owned(), Literal(message.payload.clone()));
        let given = Given {
            arguments: answer.arguments.iter().cloned().map(Literal).collect(),
            value: Literal(answer.value.clone()),
            sends: answer.sends.iter().map(sent).collect(),
        };
        let instance = machine.instances[question.instance].name.clone();
        self.has_stirred = true;
        self.cues.push(Cue::Gave(instance, question.name.clone().into(), given));
    }
}

pub(super) struct Answer<'a> {
    pub arguments: &'a [Value],
    pub value: &'a Value,
    pub sends: &'a [Message],
}
