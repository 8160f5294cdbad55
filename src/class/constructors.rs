//! The values that constructors give to fields, which outweigh the fields' initialisers.

use std::collections::HashMap;

use tree_sitter::Node;

use super::literals::{between, initial};
use super::syntax::{File, Part, child_of_kind, children, children_if_any, members, walk};
use super::{Field, Initial};

pub fn constructors_of<'a>(part: &Part<'a>) -> Vec<Node<'a>> {
    let mut nodes = part.node.child_by_field_name("body").map(members).unwrap_or_default();
    if part.node.parent().is_none() {
        nodes = children(part.node);
    }
    nodes.push(part.node);
    nodes.retain(|&node| is_constructor(part.file, node));
    nodes
}

fn is_constructor(file: File, node: Node) -> bool {
    match node.kind() {
        "constructor_declaration" | "constructor_definition" => true,
        "function_definition" if node.child_by_field_name("name").is_some() => false,
        "function_definition" | "declaration" => {
            node.child_by_field_name("type").is_none() && !file.field_text(node, "declarator").contains('~')
        }
        _ => false,
    }
}

pub fn read_constructors(fields: &mut [Field], parts: &[&Part]) {
    let mut assigned: HashMap<&str, Vec<&str>> = HashMap::new();
    for part in parts {
        for constructor in constructors_of(part) {
            for (target, value) in assignments(part.file, constructor) {
                let field = target.trim_start_matches("this.").trim_start_matches("this->").trim_start_matches("self.");
                assigned.entry(field).or_default().push(value);
            }
        }
    }
    for field in fields {
        let Some(codes) = assigned.get(field.name.as_str()) else { continue };
        let value = initial(codes[0], &field.type_name);
        let all_agree = codes.iter().all(|code| *code == codes[0]);
        if all_agree && matches!(value, Initial::Literal(_) | Initial::Own) {
            field.initial = value;
        } else if field.initial != Initial::Absent {
            field.initial = Initial::Computed;
        }
    }
}

/// Each target and value that a constructor assigns. One that depends on a condition gets code that is no literal.
fn assignments<'a>(file: File<'a>, constructor: Node<'a>) -> Vec<(&'a str, &'a str)> {
    let mut assignments = Vec::new();
    for item in children_if_any(child_of_kind(constructor, "field_initializer_list")) {
        let [name, value] = children(item)[..] else { continue };
        let value = file.text(value);
        assignments.push((file.text(name), between("(", value, ")").unwrap_or(value)));
    }
    let body = constructor.child_by_field_name("body").unwrap_or(constructor);
    let unconditional = Vec::from_iter(children(body).into_iter().flat_map(children));
    walk(body, |node| {
        if matches!(node.kind(), "assignment_expression" | "assignment" | "augmented_assignment") {
            let is_simple = node.kind() == "assignment" || file.field_text(node, "operator") == "=";
            let is_statement = node.parent().is_some_and(|parent| parent.kind() == "expression_statement");
            let is_plain = is_simple && is_statement && unconditional.contains(&node);
            let value = if is_plain { file.field_text(node, "right") } else { file.text(node) };
            assignments.push((file.field_text(node, "left"), value));
        }
        true
    });
    assignments
}
