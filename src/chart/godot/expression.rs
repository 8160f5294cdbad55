//! Turns one of Godot's expressions into the charts' language.

use std::collections::BTreeSet;

use crate::text::names::is_identifier_character;

const WORDS: [(&str, &str); 18] = [
    ("and", "&&"),
    ("or", "||"),
    ("true", "true"),
    ("false", "false"),
    ("null", "null"),
    ("in", "in"),
    ("PI", "Math.PI"),
    ("randf", "Math.random"),
    ("randf_range", "random"),
    ("randi_range", "randomInt"),
    ("abs", "Math.abs"),
    ("min", "Math.min"),
    ("max", "Math.max"),
    ("floor", "Math.floor"),
    ("ceil", "Math.ceil"),
    ("sqrt", "Math.sqrt"),
    ("pow", "Math.pow"),
    ("str", "String"),
];

/// Adds the names of the properties that it reads.
pub fn translate(mut rest: &str, properties: &mut BTreeSet<String>) -> String {
    let mut code = String::new();
    // Godot's `not` holds up to the next `and` or `or`. For each open bracket, how many are still to be closed.
    let mut negations = vec![0];
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        if ["and", "or", "&&", "||", ")", ","].contains(&token) {
            code = code.trim_end().to_owned() + &")".repeat(negations.pop().unwrap_or(0));
            code += if [")", ","].contains(&token) { "" } else { " " };
            if token != ")" || negations.is_empty() {
                negations.push(0);
            }
        }
        let is_member = code.ends_with('.');
        let is_name = token.starts_with(|c: char| is_identifier_character(c) && !c.is_numeric());
        if token == "not" || token == "!" {
            code += "!(";
            rest = rest.trim_start();
            *negations.last_mut().expect("the outermost level stays") += 1;
            continue;
        }
        if token == "(" {
            negations.push(0);
        }
        let known = WORDS.iter().find(|(word, _)| *word == token && !is_member);
        if is_name && known.is_none() && !is_member && !rest.trim_start().starts_with('(') {
            properties.insert(token.to_owned());
        }
        code += known.map_or(token, |(_, ours)| ours);
    }
    code.trim().to_owned() + &")".repeat(negations.iter().sum())
}

fn token_length(text: &str) -> usize {
    let first = text.chars().next().expect("the text is not empty");
    if first == '"' || first == '\'' {
        return text[1..].find(first).map_or(text.len(), |end| end + 2);
    }
    if is_identifier_character(first) {
        return text.find(|c| !is_identifier_character(c)).unwrap_or(text.len());
    }
    if ["&&", "||", "!="].iter().any(|pair| text.starts_with(pair)) { 2 } else { first.len_utf8() }
}

#[test]
fn not_reaches_as_far_as_in_godot_and_only_plain_names_are_properties() {
    let mut properties = BTreeSet::new();
    let code = translate("not a == 1 and (not b.x or abs(c) != 2) or d == 'not e'", &mut properties);
    assert_eq!(code, "!(a == 1) && (!(b.x) || Math.abs(c) != 2) || d == 'not e'");
    assert_eq!(Vec::from_iter(properties), ["a", "b", "c", "d"]);
}
