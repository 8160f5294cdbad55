//! A generic superclass's members, with the types that its heir gives it.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::syntax::{Part, child_of_kind, children, children_if_any, simple_type, walk};
use crate::text::names;

/// Each type parameter of one class, with what stands for it.
pub type TypeArguments = BTreeMap<String, String>;

/// By the name of each class. An heir comes before its superclasses in the lineage.
pub fn type_arguments(lineage: &[Vec<&Part>]) -> BTreeMap<String, TypeArguments> {
    let mut all = BTreeMap::<String, TypeArguments>::new();
    for base in lineage.iter().map(|parts| parts[0]) {
        let mut heirs = lineage.iter().flatten().filter(|part| part.bases.contains(&base.name));
        let mut arguments = TypeArguments::new();
        if let Some(heir) = heirs.next() {
            let of_heir = all.get(&heir.name).cloned().unwrap_or_default();
            for (parameter, given) in parameters_of(base, base.node).into_iter().zip(given_to(&base.name, heir)) {
                arguments.insert(parameter, substituted(&given, &of_heir));
            }
        }
        all.insert(base.name.clone(), arguments);
    }
    all
}

/// The names of the type parameters of a class or a method.
pub fn parameters_of(part: &Part, declaration: Node) -> Vec<String> {
    let template = declaration.parent().and_then(|parent| child_of_kind(parent, "template_parameter_list"));
    let list = child_of_kind(declaration, "type_parameter_list").or(child_of_kind(declaration, "type_parameters"));
    let mut found = Vec::new();
    for parameter in children_if_any(list.or(template)) {
        let name = children(parameter).into_iter().find(|child| child.kind().ends_with("identifier"));
        found.push(part.file.text(name.unwrap_or(parameter)).to_owned());
    }
    found
}

/// What stands between the angle brackets after the base's name, in the heir's heading.
fn given_to(base: &str, heir: &Part) -> Vec<String> {
    let body = heir.node.child_by_field_name("body");
    let mut given = Vec::new();
    walk(heir.node, |node| {
        let is_list = matches!(node.kind(), "type_argument_list" | "type_arguments" | "template_argument_list");
        if is_list && node.parent().is_some_and(|generic| simple_type(heir.file.text(generic)) == base) {
            given = children(node).into_iter().map(|argument| heir.file.text(argument).to_owned()).collect();
        }
        !is_list && Some(node) != body
    });
    given
}

pub fn substituted(type_name: &str, arguments: &TypeArguments) -> String {
    with_names_replaced(type_name, |name| arguments.get(name).cloned())
}

/// Only the names that no dot or `::` leads to are asked about.
pub fn with_names_replaced(type_name: &str, replacement: impl Fn(&str) -> Option<String>) -> String {
    let mut written = String::new();
    for piece in type_name.split_inclusive(|character| !names::is_identifier_character(character)) {
        let name = piece.trim_end_matches(|character| !names::is_identifier_character(character));
        let replaced = if written.ends_with(['.', ':']) { None } else { replacement(name) };
        written += replaced.as_deref().unwrap_or(name);
        written += &piece[name.len()..];
    }
    written
}
