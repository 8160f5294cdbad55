//! The `#if` lines that a declaration stands under. The grammar of C# does not nest them, so the text is read.

use tree_sitter::Node;

use crate::text::one_line;

/// An `#if` that has not yet come to its `#endif`.
#[derive(Default)]
struct Open {
    /// The tests of the branches before this one.
    failed: Vec<String>,
    /// Absent after `#else`.
    test: Option<String>,
}

/// All that lie between the node and the start of the body that it is in, as one condition. Empty if there are none.
pub fn condition_of(text: &str, node: Node) -> String {
    let mut outer = std::iter::successors(node.parent(), Node::parent);
    let body = outer.find(|outer| !outer.kind().starts_with("preproc_") && outer.parent().is_some());
    let before = &text[body.map_or(0, |body| body.start_byte())..node.start_byte()];
    let mut open = Vec::new();
    for (at, _) in before.match_indices('#') {
        let indentation = before[..at].trim_end_matches([' ', '\t']);
        if indentation.is_empty() || indentation.ends_with(['\n', '\r']) {
            follow(&mut open, before[at + 1..].lines().next().unwrap_or(""));
        }
    }
    let mut terms = Vec::new();
    for Open { failed, test } in open {
        terms.extend(failed.iter().map(|test| format!("!({test})")));
        terms.extend(test.map(|test| format!("({test})")));
    }
    terms.join(" && ")
}

fn follow(open: &mut Vec<Open>, directive: &str) {
    let directive = directive.split("//").next().unwrap_or("").trim();
    let word_length = directive.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(directive.len());
    let (word, rest) = directive.split_at(word_length);
    let rest = one_line(rest);
    let test = match word {
        "ifdef" => Some(format!("defined({rest})")),
        "ifndef" => Some(format!("!defined({rest})")),
        "else" => None,
        _ => Some(rest),
    };
    match (word, open.last_mut()) {
        ("if" | "ifdef" | "ifndef", _) => open.push(Open { test, ..Open::default() }),
        ("elif" | "else", Some(last)) => last.failed.extend(std::mem::replace(&mut last.test, test)),
        ("endif", _) => drop(open.pop()),
        _ => {}
    }
}
