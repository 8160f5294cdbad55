//! Reads a Godot scene's text into sections, whose values stay as they are written.

use std::collections::HashMap;
use std::sync::Arc;

use crate::text::{Place, Result, Source};

/// A `[node …]` or the like, with its own attributes and the properties below it.
pub struct Section<'a> {
    pub kind: &'a str,
    pub place: Place,
    attributes: HashMap<&'a str, &'a str>,
    properties: HashMap<&'a str, &'a str>,
}

impl<'a> Section<'a> {
    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.get(key).copied()
    }

    pub fn property(&self, key: &str) -> Option<&'a str> {
        self.properties.get(key).copied()
    }

    pub fn attribute_text(&self, key: &str) -> String {
        first_text(self.attribute(key))
    }

    /// What stands in quotes in a value such as `&"jump"` or `NodePath("../Idle")`.
    pub fn text(&self, key: &str) -> String {
        first_text(self.property(key))
    }
}

fn first_text(value: Option<&str>) -> String {
    texts_in(value.unwrap_or("")).into_iter().next().unwrap_or_default()
}

pub fn texts_in(value: &str) -> Vec<String> {
    let mut texts = Vec::new();
    let mut characters = value.chars();
    while characters.any(|c| c == '"') {
        let mut text = String::new();
        while let Some(character) = characters.next() {
            match character {
                '"' => break,
                '\\' => text.extend(characters.next().map(|c| if "nrt".contains(c) { ' ' } else { c })),
                _ => text.push(character),
            }
        }
        texts.push(text);
    }
    texts
}

/// Splits at each separator that is outside quotes and brackets, and leaves out comments and empty pieces.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut is_quoted = false;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' if is_quoted => _ = characters.next(),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            ';' if depth == 0 => {
                pieces.push(text[start..at].trim());
                start = characters.find(|&(_, c)| c == '\n').map_or(text.len(), |(end, _)| end);
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if character == separator && depth == 0 => {
                pieces.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(text[start..].trim());
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

pub fn sections(source: &Arc<Source>) -> Result<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    for statement in split(source.text.trim_start_matches('\u{feff}'), '\n') {
        let start = statement.as_ptr().addr() - source.text.as_ptr().addr();
        let place = source.place(start..start + statement.lines().next().map_or(0, str::len));
        if let Some(header) = statement.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let words = split(header, ' ');
            let attributes = words.iter().filter_map(|word| word.split_once('=')).collect();
            let kind = words.first().copied().unwrap_or("");
            sections.push(Section { kind, place, attributes, properties: HashMap::new() });
        } else if let (Some(section), Some((key, value))) = (sections.last_mut(), statement.split_once('='))
            && !statement.starts_with('[')
        {
            section.properties.insert(key.trim(), value.trim());
        } else {
            return Err(place.error("This is not a line of a Godot scene. Save the scene from Godot as `.tscn`."));
        }
    }
    Ok(sections)
}
