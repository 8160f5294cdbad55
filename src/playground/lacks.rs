//! What a project needs of a game and does not get in the playground. It is known before anything runs.

use std::collections::BTreeSet;

use super::Design;
use super::script::Scripts;
use crate::text::count;

/// A longer list ends with how many more there are.
const MOST_NAMED: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lacks {
    /// The calls, fields and expressions that nothing answers.
    pub answers: BTreeSet<String>,
    /// The game's events that nothing sends.
    pub events: BTreeSet<String>,
}

fn named(all: &BTreeSet<String>) -> String {
    let mut names = Vec::from_iter(all.iter().take(MOST_NAMED).map(|name| format!("`{name}`")));
    if all.len() > MOST_NAMED {
        names.push(count(all.len() - MOST_NAMED, "other"));
    }
    names.join(", ")
}

impl Lacks {
    pub(super) fn add(&mut self, design: &Design, scripts: &Scripts) {
        let machine = &design.machine;
        for (index, question) in machine.questions.iter().enumerate() {
            if !design.body.answers(index) && !scripts.answers(question) {
                self.answers.insert(question.method().unwrap_or(&question.name).to_owned());
            }
        }
        // What a Lua class sends cannot be known, and one class may serve several modules that hear an event.
        let scripted = machine.sources.iter().filter(|source| scripts.has_class(source.instance));
        let served = BTreeSet::from_iter(scripted.map(|source| source.event));
        for source in machine.sources.iter().filter(|source| !served.contains(&source.event)) {
            let event = machine.events.name(source.event);
            if machine.events.is_spelled(source.event) && !design.body.sends(event) {
                self.events.insert(event.to_owned());
            }
        }
    }

    pub fn sentences(&self, project: &str) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.answers.is_empty() {
            sentences.push(format!(
                "For {project}, nothing here answers {}. An NPC stops if it asks. \
                 A Lua class on the module's Text tab can answer.",
                named(&self.answers)
            ));
        }
        if !self.events.is_empty() {
            sentences.push(format!(
                "For {project}, nothing here sends {}. You can send any event to an NPC yourself.",
                named(&self.events)
            ));
        }
        sentences
    }
}
