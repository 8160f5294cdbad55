//! Colours for XML, code and diffs.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId};

use crate::class::Language;
use crate::text::paths;
use crate::ui::theme::{Palette, sizes};

const KEYWORDS: &str = "abstract auto base bool boolean break case catch char class const continue default do double \
    else enum extends false final finally float for foreach get if implements import include instanceof int interface \
    long namespace new null nullptr override package partial private protected public readonly return sealed set \
    static string struct super switch template this throw throws transient true try using var virtual void while";

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Syntax {
    Xml,
    Code,
    Lua,
    GDScript,
    Diff,
}

impl Syntax {
    pub fn of_file(path: &str) -> Self {
        if Language::of_file(path) == Some(Language::Lua) {
            Self::Lua
        } else if Language::of_file(path) == Some(Language::GDScript) {
            Self::GDScript
        } else if Language::of_file(path).is_some() || matches!(paths::extension(path).as_str(), "js" | "ron") {
            Self::Code
        } else {
            Self::Xml
        }
    }
}

pub fn highlight(text: &str, syntax: Syntax, palette: &Palette) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut rest = text;
    let mut is_in_tag = false;
    while !rest.is_empty() || job.sections.is_empty() {
        let (length, colour) = match syntax {
            Syntax::Xml => xml_token(rest, &mut is_in_tag, palette),
            Syntax::Code => code_token(rest, palette),
            Syntax::Lua => lua_token(rest, palette),
            Syntax::GDScript => gdscript_token(rest, palette),
            Syntax::Diff => diff_line(rest, palette),
        };
        let (token, after) = rest.split_at(rest.ceil_char_boundary(length.max(1)));
        job.append(token, 0.0, TextFormat::simple(FontId::monospace(sizes().code), colour));
        rest = after;
    }
    job
}

/// The length up to and with `end`, which is looked for after the first `skipped` bytes.
fn through(text: &str, skipped: usize, end: &str) -> usize {
    match text[skipped..].find(end) {
        Some(at) => skipped + at + end.len(),
        None => text.len(),
    }
}

fn run_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn xml_token(text: &str, is_in_tag: &mut bool, palette: &Palette) -> (usize, Color32) {
    let is_name = |c: char| c.is_alphanumeric() || "_-:.".contains(c);
    match text.chars().next() {
        _ if text.starts_with("<!--") => (through(text, 4, "-->"), palette.weak.0),
        Some('<') => {
            *is_in_tag = true;
            (1 + run_of(&text[1..], |c| is_name(c) || "/?!".contains(c)), palette.keyword.0)
        }
        _ if !*is_in_tag => (run_of(text, |c| c != '<'), palette.text.0),
        Some('"' | '\'') => (through(text, 1, &text[..1]), palette.string.0),
        Some(mark @ ('>' | '/' | '?')) => {
            *is_in_tag = mark != '>';
            (1, palette.keyword.0)
        }
        Some(first) if is_name(first) => (run_of(text, is_name), palette.attribute.0),
        _ => (run_of(text, char::is_whitespace), palette.text.0),
    }
}

fn code_token(text: &str, palette: &Palette) -> (usize, Color32) {
    let word = &text[..run_of(text, |c| c.is_alphanumeric() || c == '_')];
    match text.chars().next() {
        _ if text.starts_with("//") => (through(text, 2, "\n"), palette.weak.0),
        _ if text.starts_with("/*") => (through(text, 2, "*/"), palette.weak.0),
        Some(quote @ ('"' | '\'')) => (quoted_length(text, quote), palette.string.0),
        Some('0'..='9') => (word.len(), palette.string.0),
        Some(first) if first.is_uppercase() => (word.len(), palette.attribute.0),
        _ if !word.is_empty() && KEYWORDS.split_whitespace().any(|keyword| keyword == word) => {
            (word.len(), palette.keyword.0)
        }
        _ => (word.len().max(run_of(text, char::is_whitespace)), palette.text.0),
    }
}

/// A string that is never closed ends with its line.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, character) in text.char_indices().skip(1) {
        if character == '\n' || (character == quote && !is_escaped) {
            return at + 1;
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

fn lua_token(text: &str, palette: &Palette) -> (usize, Color32) {
    if text.starts_with("--") {
        return (through(text, 2, "\n"), palette.weak.0);
    }
    let (length, colour) = code_token(text, palette);
    match &text[..length.min(text.len())] {
        "and" | "elseif" | "end" | "function" | "in" | "local" | "nil" | "not" | "or" | "self" | "then" => {
            (length, palette.keyword.0)
        }
        _ => (length, colour),
    }
}

fn gdscript_token(text: &str, palette: &Palette) -> (usize, Color32) {
    if text.starts_with('#') {
        return (through(text, 1, "\n"), palette.weak.0);
    }
    let (length, colour) = code_token(text, palette);
    let keywords = "and await class_name elif func in is match not or pass self signal";
    let is_keyword = keywords.split(' ').any(|keyword| text.get(..length) == Some(keyword));
    (length, if is_keyword { palette.keyword.0 } else { colour })
}

fn diff_line(text: &str, palette: &Palette) -> (usize, Color32) {
    let colour = match text.chars().next() {
        Some('+') => palette.good,
        Some('-') => palette.error,
        Some('@') => palette.keyword,
        _ => palette.weak,
    };
    (through(text, 0, "\n"), colour.0)
}
