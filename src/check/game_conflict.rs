//! An input marked as coming from the game, which another instance also sends.

use super::problem::{pins_of, same_event};
use super::{Findings, Problem, ProblemCode, Proposal, Remedy, Rule, Situation, some_names};
use crate::module::{Direction, EventSource};
use crate::project::{PortId, Program};

pub(super) const RULE: Rule = Rule { cause: same_event, fixes, ..Rule::warning(ProblemCode::GameConflict) };

pub(super) fn find(program: &Program, findings: &mut Findings) {
    for (id, port) in program.ports() {
        if !port.hears || port.direction == Direction::Private || port.source != EventSource::Game {
            continue;
        }
        // A class that tells the NPC of one of the game's events speaks for the game.
        let is_the_game = |sender: &PortId| {
            let linked = &program.instances[sender.instance];
            linked.interface.events[sender.event].is_from_class
                && linked.ports[sender.event].source == EventSource::Game
        };
        let senders = program.wiring.senders(&port.name).iter().filter(|sender| !is_the_game(sender));
        let senders = senders.map(|sender| sender.instance);
        let senders = some_names(program, senders.filter(|&sender| sender != id.instance));
        if !senders.is_empty() {
            let message = format!("`{}` is marked as coming from the game, but is also sent by {senders}.", port.name);
            findings.add_at_port(id, message, "Rename one of them, or set its source to AI.");
        }
    }
}

fn fixes(situation: Situation, cause: &[&Problem]) -> Vec<Proposal> {
    let pins = pins_of(situation.program, cause);
    if !situation.can_edit(&pins) {
        return Vec::new();
    }
    vec![Proposal::new("Comes from the AI", Remedy::SetSource { pins, source: EventSource::Ai })]
}

#[cfg(test)]
mod tests {
    use crate::check::testing::*;

    #[test]
    fn only_another_sender_conflicts() {
        let npc = || Npc::new().with("A", Parts::wired("hit", "hit").game_event("hit"));
        npc().expect(ProblemCode::GameConflict, &[]);
        npc().with("B", Parts::wired("", "hit")).expect(ProblemCode::GameConflict, &[("A", "sent by B")]);
    }

    #[test]
    fn the_ai_is_offered_as_the_source() {
        let npc = Npc::new().with("A", Parts::wired("hit", "").game_event("hit")).with("B", Parts::wired("", "hit"));
        let from_the_ai = Remedy::SetSource { pins: vec![pin(0, "hit")], source: super::EventSource::Ai };
        assert_eq!(npc.remedies(ProblemCode::GameConflict, &[]), [from_the_ai]);
    }
}
