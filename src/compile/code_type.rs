//! A type as the generated code spells it, and how a chart's value becomes one.

use serde::Serialize;

use super::names::is_reserved;
use super::overloads::{Sort, sort_of};
use super::targets::Target;
use crate::class::simple_type;
use crate::expr::Type;
use crate::module::{Game, ValueKind, Vector};
use crate::text::names::is_identifier_character;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CodeType {
    pub name: String,
    pub simple_name: String,
    pub kind: Sort,
    pub enumerators: Vec<String>,
    pub vector: Option<Vector>,
}

/// What a type that a designer has written is, where the game's settings do not say.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Plain {
    Boolean,
    Whole,
    Number,
    Text,
    Nothing,
    Value,
}

impl Plain {
    pub fn of(written: &str) -> Self {
        match (ValueKind::of(written, None), Type::parse(written)) {
            (Some(ValueKind::Boolean), _) | (_, Ok(Type::Boolean)) => Self::Boolean,
            (Some(ValueKind::Integer { .. }), _) | (_, Ok(Type::Whole(_))) => Self::Whole,
            (Some(ValueKind::Number { .. }), _) | (_, Ok(Type::Number)) => Self::Number,
            (Some(ValueKind::Text), _) | (_, Ok(Type::Text | Type::Choice(_))) => Self::Text,
            (_, Ok(Type::Nothing)) => Self::Nothing,
            _ => Self::Value,
        }
    }
}

impl CodeType {
    pub fn plain(plain: Plain, target: &Target) -> Self {
        let spellings = &target.plain_types;
        let (name, kind) = match plain {
            Plain::Boolean => (spellings.boolean, Sort::Boolean),
            Plain::Whole => (spellings.whole, Sort::Number),
            Plain::Number => (spellings.number, Sort::Number),
            Plain::Text => (spellings.text, Sort::Text),
            Plain::Nothing | Plain::Value => (spellings.value, Sort::Object),
        };
        let simple_name = simple_type(name).to_owned();
        Self { name: name.to_owned(), simple_name, kind, enumerators: Vec::new(), vector: None }
    }

    /// For a type as a module names it, such as `Entity` or `0..3`.
    pub fn written(written: &str, game: &Game, target: &Target) -> Self {
        let Some(of_game) = game.types.get(written) else { return Self::plain(Plain::of(written), target) };
        let spelling = of_game.spelling.as_str();
        let kind = sort_of(spelling, target.classes);
        let root = if kind == Sort::Object { target.root_namespace } else { "" };
        Self {
            name: rooted(spelling, root),
            simple_name: simple_type(spelling).to_owned(),
            kind,
            enumerators: Vec::new(),
            vector: of_game.vector(),
        }
    }

    pub fn takes_null(&self) -> bool {
        matches!(self.kind, Sort::Text | Sort::Object) && self.vector.is_none()
    }
}

/// With the root before each name in it that is not the language's own.
fn rooted(spelling: &str, root: &str) -> String {
    let mut name = String::new();
    for piece in spelling.split_inclusive(|character| !is_identifier_character(character)) {
        let word = piece.trim_end_matches(|character| !is_identifier_character(character));
        let is_built_in = is_reserved(word) || ["dynamic", "global"].contains(&word);
        if word.starts_with(char::is_alphabetic) && !is_built_in && !name.ends_with(['.', ':']) {
            name += root;
        }
        name += piece;
    }
    name
}

/// Which of the game's vectors a type in a class is. A pointer to one is none, and nor is one that may be null.
pub fn vector_in_class(written: &str, game: &Game) -> Option<Vector> {
    if written.ends_with(['*', '?']) {
        return None;
    }
    let mut alike = game.types.values().filter(|it| simple_type(&it.spelling) == simple_type(written));
    alike.find_map(|it| it.vector())
}
