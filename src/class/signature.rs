//! What one overload of a method takes and gives.

use tree_sitter::Node;

use super::conditions::condition_of;
use super::generics::{TypeArguments, substituted};
use super::syntax::{File, child_of_kind, children, children_if_any};
use crate::text::one_line;

#[derive(Clone, Debug)]
pub struct Signature {
    /// In C++, they have no `const` or `&`.
    types: Vec<String>,
    /// How many have no default.
    pub required: usize,
    /// The type of any further arguments, from `...` or `params`.
    pub rest: Option<String>,
    /// It has a `ref` or `out` parameter of C#, which needs a variable.
    needs_variable: bool,
    /// In C++, the types of the references that are not `const`.
    pub written_to: Vec<String>,
    pub returns: String,
    pub is_static: bool,
    /// In Java, it names exceptions that a caller must handle.
    pub throws: bool,
    /// In GDScript, its body has an `await`.
    pub awaits: bool,
    /// Under which it is compiled, as an `#if` has it. Empty if there is none.
    pub condition: String,
}

impl Signature {
    /// `returns` is empty for a constructor.
    pub(super) fn read(file: File, declaration: Node, returns: &str) -> Self {
        let mut signature = Self {
            types: Vec::new(),
            required: 0,
            rest: None,
            needs_variable: false,
            written_to: Vec::new(),
            returns: one_line(returns),
            is_static: false,
            throws: child_of_kind(declaration, "throws").is_some(),
            awaits: false,
            condition: condition_of(file.parsed, declaration),
        };
        let Some(list) = parameter_list(declaration) else { return signature };
        for parameter in children(list) {
            let type_name = parameter_type(file, parameter);
            if !parameter.kind().contains("parameter") || matches!(type_name.as_str(), "void" | "") {
                continue;
            }
            if is_changed_in_place(file, parameter) {
                signature.written_to.push(type_name.clone());
            }
            signature.types.push(type_name);
            if !file.text(parameter).contains('=') {
                signature.required += 1;
            }
            if let Some(modifier) = child_of_kind(parameter, "modifier") {
                signature.needs_variable |= matches!(file.text(modifier), "ref" | "out");
            }
        }
        signature.rest = rest_type(list).map(|node| one_line(file.text(node)));
        let before = &file.parsed[declaration.start_byte()..list.start_byte()];
        signature.is_static = before.split_whitespace().any(|word| word == "static");
        signature
    }

    /// For a language that declares its parameters in a way of its own.
    pub(super) fn take_parameters(&mut self, types: Vec<String>, required: usize) {
        self.types = types;
        self.required = required;
    }

    pub(super) fn substitute(&mut self, arguments: &TypeArguments) {
        for type_name in self.types.iter_mut().chain(&mut self.rest).chain([&mut self.returns]) {
            *type_name = substituted(type_name, arguments);
        }
    }

    /// The types that so many arguments are given as, if a chart can call it with them.
    pub fn types_for(&self, arguments: usize) -> Option<Vec<&str>> {
        if arguments < self.required || self.needs_variable {
            return None;
        }
        let mut types: Vec<_> = self.types.iter().take(arguments).map(String::as_str).collect();
        if types.len() < arguments {
            types.resize(arguments, self.rest.as_deref()?);
        }
        Some(types)
    }
}

/// In C++ it lies inside the declarators.
fn parameter_list(declaration: Node) -> Option<Node> {
    let mut node = declaration;
    loop {
        if let Some(list) = node.child_by_field_name("parameters") {
            return Some(list);
        }
        node = match node.child_by_field_name("declarator") {
            Some(inner) => inner,
            None if node.kind() == "reference_declarator" => children(node).pop()?,
            None => return None,
        };
    }
}

fn is_changed_in_place(file: File, parameter: Node) -> bool {
    let declarator = file.field_text(parameter, "declarator");
    declarator.starts_with('&') && !declarator.starts_with("&&") && child_of_kind(parameter, "type_qualifier").is_none()
}

fn parameter_type(file: File, parameter: Node) -> String {
    let name = one_line(file.field_text(parameter, "type"));
    let declarator = parameter.child_by_field_name("declarator");
    let is_pointer = declarator.is_some_and(|declarator| declarator.kind().ends_with("pointer_declarator"));
    if !is_pointer {
        return name;
    }
    if name == "char" { "const char*".to_owned() } else { name + "*" }
}

/// The type before Java's `...`, or after the `params` of C#.
fn rest_type(list: Node) -> Option<Node> {
    let spread = children_if_any(child_of_kind(list, "spread_parameter"));
    if let Some(in_java) = spread.into_iter().find(|part| part.kind() != "modifiers") {
        return Some(in_java);
    }
    list.child_by_field_name("type")?.child_by_field_name("type")
}
