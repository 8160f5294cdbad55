//! What a class sends through the exported NPC itself: `ai.Npc.Send(…)`, `ai.Tell.Hit()` or `component.TellHit()`.

use std::collections::BTreeSet;

use super::{Class, Send, SendForm};
use crate::chart::{HiddenKind, HiddenSend};
use crate::text::Place;
use crate::text::names::is_identifier_character;

/// How the generated namespaces and components end.
const EXPORT_ENDINGS: [&str; 2] = ["Ai", "_ai"];
const COMPONENT_ENDINGS: [&str; 2] = ["AiBehaviour", "AiComponent"];

/// A send that gives its event as generated code spells it.
#[derive(Debug)]
pub(super) struct SpelledSend {
    pub identifier: String,
    pub call: Place,
    /// Only the game's own events have such a method.
    pub is_typed: bool,
    /// Those that make it, directly or through others.
    pub methods: BTreeSet<String>,
}

pub(super) enum Way<'a> {
    /// Its first argument says which event.
    Send,
    Typed(&'a str),
}

/// A game's own `npc.Send` may be anything, so only a file that names an export counts.
pub(super) fn names_an_export(text: &str) -> bool {
    text.split_inclusive(|character| !is_identifier_character(character)).any(|piece| {
        let is_namespace = piece.strip_suffix(['.', ':', ';', '/']).is_some_and(|word| ends_in(word, EXPORT_ENDINGS));
        is_namespace || ends_in(piece.trim_end_matches(|last| !is_identifier_character(last)), COMPONENT_ENDINGS)
    })
}

fn ends_in(word: &str, endings: [&str; 2]) -> bool {
    endings.iter().any(|ending| word.len() > ending.len() && word.ends_with(ending))
}

/// `types` are those that the receiver is known to have.
pub(super) fn way_of<'a>(receiver: &str, types: &[&str], method: &'a str) -> Option<Way<'a>> {
    let last_word = receiver.rsplit(['.', '>']).next().unwrap_or(receiver).trim();
    if last_word.eq_ignore_ascii_case("tell") {
        return Some(Way::Typed(method));
    }
    let is_member_of_assembly = last_word != receiver && last_word.eq_ignore_ascii_case("npc");
    if method.eq_ignore_ascii_case("send") && (is_member_of_assembly || types.contains(&"Npc")) {
        return Some(Way::Send);
    }
    let is_component = types.iter().any(|name| ends_in(name, COMPONENT_ENDINGS));
    match method.strip_prefix("Tell") {
        Some(event) if is_component && !event.is_empty() => Some(Way::Typed(event)),
        _ => None,
    }
}

/// `Hit` from `GuardAi.Event.Hit` or `Event::Hit`.
pub(super) fn constant_in(argument: &str) -> Option<&str> {
    let mut words = argument.rsplit(['.', ':']).filter(|word| !word.is_empty());
    let constant = words.next()?;
    if words.next()?.ends_with("Event") && constant.chars().all(is_identifier_character) {
        Some(constant)
    } else {
        None
    }
}

/// Generated code spells two such names alike.
pub fn have_same_letters(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    letters(one) == letters(other)
}

/// `door_open` for `DoorOpen` and for `DOOR_OPEN`.
fn in_snake_case(identifier: &str) -> String {
    let mut name = String::new();
    let mut last = ' ';
    for character in identifier.chars() {
        if character.is_uppercase() && last.is_lowercase() {
            name.push('_');
        }
        name.extend(character.to_lowercase());
        last = character;
    }
    name
}

impl Class {
    /// Each such send is of the module's event that has its letters, or else of a new one.
    /// Where several have them, the designer must say which.
    pub fn resolve_spelled_sends(&mut self, events: &BTreeSet<&str>) {
        for SpelledSend { identifier, call, is_typed, methods } in std::mem::take(&mut self.spelled_sends) {
            let name = match Vec::from_iter(events.iter().filter(|event| have_same_letters(event, &identifier)))[..] {
                [] => in_snake_case(&identifier),
                [&known] => known.to_owned(),
                _ => {
                    self.hidden_sends.push(HiddenSend::new(HiddenKind::ComputedName, call.text(), call.clone()));
                    continue;
                }
            };
            for method in self.methods.iter_mut().filter(|method| methods.contains(&method.name)) {
                method.sends.insert(name.clone());
            }
            let form = if is_typed { SendForm::Told } else { SendForm::Constant };
            self.sends.push(Send { name, place: call, payload_type: None, form });
        }
    }
}
