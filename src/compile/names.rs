//! Identifiers and comments that are legal in every target, whatever the designer typed.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::one_line;

/// The keywords of all three, what every object has in Java or C#, and the commonest macros of C, Qt and Unreal.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert auto base bitand bitor bool boolean break \
    byte case catch char char8_t char16_t char32_t checked class clone co_await co_return co_yield compl concept \
    const const_cast consteval constexpr constinit continue decimal decltype default delegate delete do double \
    dynamic_cast else enum equals errno event explicit export extends extern false final finalize finally fixed float \
    for foreach friend getClass goto hashCode if implements implicit import in inline instanceof int interface \
    internal is java linux lock long major max min minor mutable namespace native new noexcept not not_eq notify \
    notifyAll null nullptr object operator or or_eq out override package params permits private protected public \
    readonly record ref register reinterpret_cast requires return sbyte sealed sheaf short signed sizeof stackalloc \
    static static_assert static_cast std stderr stdin stdout strictfp string struct super switch synchronized \
    template this thread_local throw throws toString transient true try typedef typeid typename typeof uint ulong \
    unchecked union unix unsafe unsigned ushort using var virtual void volatile wait wchar_t while xor xor_eq yield \
    Equals Finalize GetHashCode GetType MemberwiseClone check checkf emit ensure forever signals slots verify \
    ReferenceEquals ToString Sheaf System";

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Pascal,
    Camel,
    UpperSnake,
    Snake,
}

/// Gives out names of which no two differ in case alone, since some become files.
#[derive(Default)]
pub struct Namer {
    /// In lower case.
    taken: HashSet<String>,
    /// For each name that was wanted again, the number that it last got.
    last_numbers: HashMap<String, usize>,
}

impl Namer {
    pub fn avoiding(names: &str) -> Self {
        Self { taken: names.split_whitespace().map(str::to_lowercase).collect(), last_numbers: HashMap::new() }
    }

    /// The parts are joined by `_`.
    pub fn name(&mut self, case: Case, parts: &[&str]) -> String {
        let mut spelled = Vec::new();
        for part in parts {
            let word = cased(case, part);
            spelled.push(if word.is_empty() { cased(case, "n") } else { word });
        }
        let mut wanted = spelled.join("_");
        if !wanted.starts_with(|c: char| c.is_ascii_alphabetic()) {
            wanted.insert_str(0, &cased(case, "n"));
        }
        let mut name = wanted.clone();
        loop {
            if !is_reserved(&name) && self.taken.insert(name.to_lowercase()) {
                return name;
            }
            let number = self.last_numbers.entry(wanted.clone()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
    }
}

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

/// Accents are dropped, and letters of other scripts are spelled by their numbers.
fn words(text: &str) -> Vec<String> {
    const LONGEST: usize = 60;
    let mut spaced = String::new();
    let mut last = ' ';
    for character in without_accents(text).take(LONGEST) {
        if character.is_ascii_uppercase() && last.is_ascii_lowercase() {
            spaced.push(' ');
        }
        if character.is_ascii_alphanumeric() {
            spaced.push(character);
        } else if character.is_alphanumeric() && spaced.len() < LONGEST {
            spaced += &format!(" u{:x} ", u32::from(character));
        } else {
            spaced.push(' ');
        }
        last = character;
    }
    spaced.split_whitespace().map(str::to_ascii_lowercase).collect()
}

fn without_accents(text: &str) -> impl Iterator<Item = char> {
    text.nfd().filter(|&character| !is_combining_mark(character))
}

fn capitalized(word: &str) -> String {
    word[..1].to_ascii_uppercase() + &word[1..]
}

pub fn cased(case: Case, text: &str) -> String {
    let mut words = words(text);
    match case {
        Case::Pascal => words.iter().map(|word| capitalized(word)).collect(),
        Case::Camel => {
            for word in words.iter_mut().skip(1) {
                *word = capitalized(word);
            }
            words.concat()
        }
        Case::UpperSnake => words.join("_").to_ascii_uppercase(),
        Case::Snake => words.join("_"),
    }
}

/// Text that can neither end a comment nor carry it on to the next line, in plain ASCII.
pub fn comment(text: &str) -> String {
    let mut plain = String::new();
    for character in without_accents(text) {
        plain.push(match character {
            '\\' => '|',
            _ if character.is_whitespace() => ' ',
            _ if character.is_ascii_graphic() => character,
            _ => '_',
        });
    }
    one_line(&plain)
        .replace("*/", "* /")
        .replace("/*", "/ *")
        .replace("??", "? ?")
        .replace("??", "? ?")
        .replace('@', "(at)")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_look_alike_stay_apart() {
        let mut namer = Namer::default();
        let names = ["door.open", "door_open", "DOOR open", "Écureuil", "class", "9 lives", "松", "%"]
            .map(|typed| namer.name(Case::Camel, &[typed]));
        assert_eq!(names, ["doorOpen", "doorOpen_2", "doorOpen_3", "ecureuil", "class_2", "n9Lives", "u677e", "n"]);
    }
}
