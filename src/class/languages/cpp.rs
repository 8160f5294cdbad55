//! Classes in C++.

use tree_sitter::Node;

use crate::class::seam::{ClassLanguage, ClassReader, NewMember};
use crate::class::skeleton::Keywords;
use crate::class::syntax::{
    File, Invocation, Outline, Part, child_of_kind, children, children_if_any, in_namespaces, members, simple_type,
};
use crate::class::{Class, Field, Import, Method};
use crate::text::span_of;

pub struct Cpp;

impl ClassLanguage for Cpp {
    fn name(&self) -> &'static str {
        "cpp"
    }

    fn label(&self) -> &'static str {
        "C++"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["h", "hpp", "hh", "hxx", "cpp", "cc", "cxx"]
    }

    fn reader(&self) -> Option<&'static dyn ClassReader> {
        Some(&Self)
    }

    fn skeleton(&self, name: &str, members: &[NewMember]) -> String {
        let keywords = Keywords {
            method: "",
            parameter: "",
            working_field: "",
            object: "const void*",
            boolean: "bool",
            text: "std::string",
            null: "nullptr",
        };
        let body = keywords.body(members);
        let include = if body.contains(keywords.text) { "#include <string>\n\n" } else { "" };
        format!("#pragma once\n\n{include}class {name} {{\npublic:\n{body}}};\n")
    }

    fn separator(&self) -> &'static str {
        "::"
    }

    fn has_headers(&self) -> bool {
        true
    }

    fn counts_characters_as_numbers(&self) -> bool {
        true
    }

    fn is_standard_import(&self, name: &str) -> bool {
        const C_HEADERS: &str = "assert ctype float limits math stdbool stddef stdint stdio stdlib string time";
        let root = name.split(['.', '/']).next().unwrap_or(name);
        !name.contains('.') || C_HEADERS.split(' ').any(|header| header == root)
    }

    fn game_of(&self, imports: &[&str]) -> Option<&'static str> {
        let has_any = |marks: &[&str]| imports.iter().any(|name| marks.iter().any(|mark| name.contains(mark)));
        if has_any(&["Godot", "godot"]) {
            Some("godot")
        } else if has_any(&["CoreMinimal.h", "GameFramework/", ".generated.h"]) {
            Some("unreal")
        } else {
            None
        }
    }

    fn could_be_module(&self, _class: &Class, _type_name: &str, import: Option<&Import>) -> bool {
        import.is_some_and(|import| !import.name.contains('/') && import.name.contains('.'))
    }

    fn referred_by<'a>(&self, field_type: &'a str) -> Option<&'a str> {
        if let Some((_, inner)) = field_type.split_once("shared_ptr<") {
            return Some(simple_type(inner.trim_end_matches('>')));
        }
        if field_type.ends_with('*') { Some(simple_type(field_type)) } else { None }
    }
}

impl ClassReader for Cpp {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_cpp::LANGUAGE.into()
    }

    fn outline<'a>(&self, file: File<'a>) -> Outline<'a> {
        outline(file)
    }

    fn read_members<'a>(&self, part: &mut Part<'a>, body: Node<'a>) {
        read_members(part, body);
    }

    fn invocation<'a>(&self, node: Node<'a>) -> Option<Invocation<'a>> {
        invocation(node)
    }

    fn prepared(&self, text: &str) -> String {
        super::cpp_macros::without_macros(text)
    }

    fn is_superclass(&self, _part: &Part, _base: &str) -> bool {
        true
    }

    fn needs_public(&self) -> bool {
        false
    }
}

fn outline(file: File) -> Outline {
    let mut outline = Outline::default();
    for (namespace, node) in in_namespaces(file, "::") {
        match (node.kind(), node.child_by_field_name("body")) {
            ("preproc_include", _) => {
                let path = file.field_text(node, "path").trim_matches(['"', '<', '>']);
                if !path.is_empty() {
                    let place = file.source.place(span_of(file.parsed, path));
                    outline.imports.push(Import { name: path.to_owned(), place });
                }
            }
            ("class_specifier" | "struct_specifier", Some(body)) => {
                let mut part = file.part(node, &namespace, simple_type(file.field_text(node, "name")));
                for base in children_if_any(child_of_kind(node, "base_class_clause")) {
                    if base.kind() != "access_specifier" {
                        part.bases.push(simple_type(file.text(base)).to_owned());
                    }
                }
                read_members(&mut part, body);
                outline.types.push(part);
            }
            ("enum_specifier", Some(_)) if node.child_by_field_name("name").is_some() => {
                outline.types.push(file.part(node, &namespace, file.field_text(node, "name")));
            }
            ("function_definition", _) => {
                if let Some(part) = method_outside(file, &namespace, node) {
                    outline.types.push(part);
                }
            }
            _ => {}
        }
    }
    outline
}

/// `void Patrol::pickNextPost() {…}`, as a part of `Patrol`.
fn method_outside<'a>(file: File<'a>, namespace: &str, definition: Node<'a>) -> Option<Part<'a>> {
    let (qualified, _) = innermost(definition.child_by_field_name("declarator")?);
    let (owner, _) = file.text(qualified).rsplit_once("::")?;
    let mut part = file.part(definition, namespace, simple_type(owner));
    let mut name = qualified;
    while let Some(inner) = name.child_by_field_name("name") {
        name = inner;
    }
    if definition.child_by_field_name("type").is_some() {
        part.methods.push((file.method(definition, name, file.field_text(definition, "type")), definition));
    }
    part.description.clear();
    Some(part)
}

fn read_members<'a>(part: &mut Part<'a>, body: Node<'a>) {
    let mut access = if part.node.kind() == "class_specifier" { "private" } else { "public" };
    for node in members(body) {
        match node.kind() {
            "access_specifier" => access = part.file.text(node),
            "field_declaration" | "declaration" | "function_definition" => read_declaration(part, node, access),
            _ => {}
        }
    }
}

/// One declaration may name several fields and methods.
fn read_declaration<'a>(part: &mut Part<'a>, node: Node<'a>, access: &str) {
    let file = part.file;
    let is_public = access == "public";
    let type_name = file.field_text(node, "type");
    if type_name.is_empty() {
        return;
    }
    let has_word = |word| children(node).into_iter().any(|child| file.text(child) == word);
    let property = property_specifiers(file, node);
    let is_unsaved = property.is_some_and(|words| words.contains("Transient") || words.contains("Visible"));
    let declarators: Vec<_> = node.children_by_field_name("declarator", &mut node.walk()).collect();
    let values: Vec<_> = node.children_by_field_name("default_value", &mut node.walk()).collect();
    for (index, &declarator) in declarators.iter().enumerate() {
        let (name, layers) = innermost(declarator);
        if let Some(&function) = layers.iter().find(|layer| layer.kind() == "function_declarator") {
            let is_override = child_of_kind(function, "virtual_specifier").is_some();
            let pointer = if has_layer(&layers, "pointer_declarator") { "*" } else { "" };
            let method = file.method(node, name, &format!("{type_name}{pointer}"));
            part.methods.push((Method { is_public, is_override, ..method }, node));
            continue;
        }
        let marks = type_marks(&layers);
        let type_name = if is_flag(file, node) { "bool" } else { type_name };
        let next_start = declarators.get(index + 1).map_or(usize::MAX, Node::start_byte);
        let until_next = declarator.end_byte()..next_start;
        let value = values.iter().copied().find(|value| until_next.contains(&value.start_byte()));
        part.fields.push(Field {
            is_public,
            is_final: has_word("constexpr") || (has_word("const") && marks.is_empty()),
            is_internal: has_word("static") || is_unsaved,
            is_marked: property.is_some(),
            is_bit_field: file.source.text[name.end_byte()..].trim_start().starts_with(':'),
            is_protected: access == "protected",
            ..file.field(node, name, &format!("{type_name}{marks}"), value)
        });
    }
}

fn has_layer(layers: &[Node], kind: &str) -> bool {
    layers.iter().any(|layer| layer.kind() == kind)
}

/// What a declarator's layers add to its type's name.
fn type_marks(layers: &[Node]) -> String {
    let mut marks = String::new();
    for (kind, mark) in [("pointer_declarator", "*"), ("reference_declarator", "&"), ("array_declarator", "[]")] {
        if has_layer(layers, kind) {
            marks += mark;
        }
    }
    marks
}

/// Unreal writes a flag as `uint8 bAlert : 1`.
fn is_flag(file: File, field: Node) -> bool {
    let Some(width) = child_of_kind(field, "bitfield_clause") else { return false };
    file.text(width).trim_start_matches([':', ' ']) == "1"
}

/// The `UPROPERTY(…)` that was blanked out before a field.
fn property_specifiers<'a>(file: File<'a>, field: Node) -> Option<&'a str> {
    let gap = file.parsed[..field.start_byte()].trim_end().len()..field.start_byte();
    let (_, specifiers) = file.source.text.get(gap)?.split_once("UPROPERTY")?;
    Some(specifiers)
}

/// The name that a declarator declares, and the pointers, references and so on around it.
fn innermost(declarator: Node) -> (Node, Vec<Node>) {
    let mut layers = Vec::new();
    let mut node = declarator;
    while node.kind().ends_with("_declarator")
        && let Some(inner) = node.child_by_field_name("declarator").or_else(|| children(node).pop())
    {
        layers.push(node);
        node = inner;
    }
    (node, layers)
}

fn invocation(node: Node) -> Option<Invocation> {
    if node.kind() != "call_expression" {
        return None;
    }
    let function = node.child_by_field_name("function")?;
    let (receiver, name) = match function.kind() {
        "field_expression" => (function.child_by_field_name("argument"), function.child_by_field_name("field")?),
        "qualified_identifier" => (None, function.child_by_field_name("name")?),
        _ => (None, function),
    };
    Some(Invocation { receiver, name, arguments: children(node.child_by_field_name("arguments")?) })
}
