//! The overloads that a chart's call may mean. Its values have no declared types, so the adapter picks as it runs.

use std::collections::HashSet;

use serde::Serialize;

use crate::class::{Language, Method, Signature};
use crate::module::ValueKind;

/// Which of a chart's values a type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Boolean,
    Number,
    Text,
    Object,
}

pub struct Overload<'a> {
    pub signature: &'a Signature,
    /// One for each argument.
    pub types: Vec<&'a str>,
}

pub fn sort_of(type_name: &str, language: Language) -> Sort {
    match ValueKind::of(type_name, Some(language)) {
        Some(ValueKind::Boolean) => Sort::Boolean,
        Some(ValueKind::Integer { .. } | ValueKind::Number { .. }) => Sort::Number,
        Some(ValueKind::Character) if language.counts_characters_as_numbers() => Sort::Number,
        Some(ValueKind::Character | ValueKind::Text) => Sort::Text,
        None if type_name == "const char*" || type_name.ends_with("string_view") => Sort::Text,
        None => Sort::Object,
    }
}

/// How much of a number or a text the type loses, as a rank.
fn loss(type_name: &str, language: Language) -> u32 {
    match ValueKind::of(type_name, Some(language)) {
        Some(ValueKind::Number { max }) => u32::from(max < f64::MAX),
        Some(ValueKind::Integer { min, max }) => max.leading_zeros() + 2 * u32::from(min == 0),
        Some(ValueKind::Character) => u128::BITS,
        _ => 0,
    }
}

/// Those that take so many arguments. Of two that fit equally well the earlier is meant.
/// Where several take the same values, only the one that loses least of them is kept.
pub fn overloads(method: &Method, arguments: usize, language: Language) -> Vec<Overload<'_>> {
    let mut found = Vec::new();
    for signature in &method.signatures {
        // A chart has no variable to give for a number or a text that comes back through a reference.
        let needs_variable = signature.written_to.iter().any(|name| sort_of(name, language) != Sort::Object);
        if let Some(types) = signature.types_for(arguments)
            && !needs_variable
        {
            found.push(Overload { signature, types });
        }
    }
    found.sort_by_key(|Overload { signature, types }| {
        let lost: u32 = types.iter().map(|name| loss(name, language)).sum();
        (signature.rest.is_some(), lost, signature.required < arguments)
    });
    let mut seen = HashSet::new();
    found.retain(|overload| {
        let taken = overload.types.iter().map(|&name| match sort_of(name, language) {
            Sort::Object => (Sort::Object, name),
            sort => (sort, ""),
        });
        seen.insert(Vec::from_iter(taken))
    });
    found
}
