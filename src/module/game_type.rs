//! How a game's code spells a type that the modules name.

use std::fmt;

use serde::Serialize;

use crate::text::{Result, names, refuse};

/// The engines' vectors, which need no description.
const KNOWN_VECTORS: [(&str, &str); 14] = [
    ("UnityEngine.Vector2", "float x y"),
    ("UnityEngine.Vector3", "float x y z"),
    ("UnityEngine.Vector2Int", "int x y"),
    ("UnityEngine.Vector3Int", "int x y z"),
    ("Godot.Vector2", "float X Y"),
    ("Godot.Vector3", "float X Y Z"),
    ("Godot.Vector2I", "int X Y"),
    ("Godot.Vector3I", "int X Y Z"),
    ("System.Numerics.Vector2", "float X Y"),
    ("System.Numerics.Vector3", "float X Y Z"),
    ("FVector2D", "double X Y"),
    ("FVector", "double X Y Z"),
    ("glm::vec2", "float x y"),
    ("glm::vec3", "float x y z"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct GameType {
    /// It goes into generated code, so it holds only what a type's name does.
    pub spelling: String,
    /// As the designer has described it.
    own_vector: Option<Vector>,
}

/// A chart sees one as a record of `x`, `y` and perhaps `z`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Vector {
    /// The type of its numbers.
    component: String,
    /// Its fields, in the order in which its constructor takes them.
    axes: Vec<String>,
}

impl Vector {
    /// From `float X Y`.
    fn parse(written: &str) -> Option<Self> {
        let words = Vec::from_iter(written.split_whitespace().map(str::to_owned));
        let (component, axes) = words.split_first()?;
        let is_number = ["int", "long", "float", "double"].contains(&component.as_str());
        if !is_number || !(2..=3).contains(&axes.len()) || !axes.iter().all(|axis| names::is_identifier(axis)) {
            return None;
        }
        Some(Self { component: component.clone(), axes: axes.to_vec() })
    }
}

impl GameType {
    /// From `Entity = UnityEngine.GameObject` or `Position = Point(float X Y)`. The modules' name comes first.
    pub fn parse_pair(written: &str) -> Result<(String, Self)> {
        let written = written.trim();
        let (name, mut spelling) = written.split_once('=').unwrap_or_default();
        let mut own_vector = None;
        if let Some((before, inside)) = spelling.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
            own_vector = Vector::parse(inside);
            if own_vector.is_none() {
                refuse!(
                    "`{written}` describes no vector. Give the type of its numbers and its two or three fields, \
                    with no commas, as in `Position = Point(float X Y)`."
                );
            }
            spelling = before;
        }
        let name = name.trim();
        let spelling = spelling.trim();
        let is_allowed = |character| names::is_identifier_character(character) || ".:*<>[], ".contains(character);
        if name.is_empty() || !spelling.starts_with(char::is_alphabetic) || !spelling.chars().all(is_allowed) {
            refuse!(
                "`{written}` is not a pair of types. Write one such as `Entity = UnityEngine.GameObject`, \
                or `Position = Point(float X Y)` for a vector of your own."
            );
        }
        Ok((name.to_owned(), Self { spelling: spelling.to_owned(), own_vector }))
    }

    pub fn vector(&self) -> Option<Vector> {
        if self.own_vector.is_some() {
            return self.own_vector.clone();
        }
        let (_, description) = KNOWN_VECTORS.iter().find(|(name, _)| *name == self.spelling)?;
        Vector::parse(description)
    }
}

impl fmt::Display for GameType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.own_vector {
            Some(Vector { component, axes }) => write!(formatter, "{}({component} {})", self.spelling, axes.join(" ")),
            None => formatter.write_str(&self.spelling),
        }
    }
}
