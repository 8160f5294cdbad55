//! Classes in C#.

use tree_sitter::Node;

use crate::class::conditions::condition_of;
use crate::class::literals::string_value;
use crate::class::seam::{ClassLanguage, ClassReader, NewMember};
use crate::class::skeleton::Keywords;
use crate::class::syntax::{
    File, Invocation, Outline, Part, child_of_kind, children, children_if_any, in_namespaces, members, simple_type,
};
use crate::class::{Class, Directive, Field, Import, Method};
use crate::text::one_line;

pub struct CSharp;

impl ClassLanguage for CSharp {
    fn name(&self) -> &'static str {
        "csharp"
    }

    fn label(&self) -> &'static str {
        "C#"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cs"]
    }

    fn reader(&self) -> Option<&'static dyn ClassReader> {
        Some(&Self)
    }

    fn skeleton(&self, name: &str, members: &[NewMember]) -> String {
        let working_field = "[System.NonSerialized] private ";
        let keywords = Keywords {
            method: "public ",
            parameter: "public ",
            working_field,
            object: "object",
            boolean: "bool",
            text: "string",
            null: "null",
        };
        format!("public class {name} {{\n{}}}\n", keywords.body(members))
    }

    fn has_unsigned_byte(&self) -> bool {
        true
    }

    fn is_standard_import(&self, name: &str) -> bool {
        matches!(name.split(['.', '/']).next(), Some("System" | "Newtonsoft" | "JetBrains"))
    }

    fn game_of(&self, imports: &[&str]) -> Option<&'static str> {
        if imports.iter().any(|name| name.contains("Unity")) {
            Some("unity")
        } else if imports.iter().any(|name| name.contains("Godot") || name.contains("godot")) {
            Some("godot")
        } else {
            None
        }
    }

    fn could_be_module(&self, class: &Class, _type_name: &str, _import: Option<&Import>) -> bool {
        class.imports.is_empty()
    }
}

impl ClassReader for CSharp {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_c_sharp::LANGUAGE.into()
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

    fn is_superclass(&self, _part: &Part, base: &str) -> bool {
        !base.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase))
    }
}

fn outline(file: File) -> Outline {
    let mut outline = Outline::default();
    for (namespace, node) in in_namespaces(file, ".") {
        match node.kind() {
            "using_directive" => {
                let Some(path) = children(node).pop() else { continue };
                outline.imports.push(Import { name: file.text(path).to_owned(), place: file.place(path) });
                // A `global using` is in force already.
                if !file.text(node).starts_with("global") {
                    let text = one_line(file.text(node));
                    let condition = condition_of(file.parsed, node);
                    outline.directives.push(Directive { text, condition, is_in_namespace: !namespace.is_empty() });
                }
            }
            "class_declaration"
            | "struct_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "record_declaration" => {
                let mut part = file.part(node, &namespace, file.field_text(node, "name"));
                for base in children_if_any(child_of_kind(node, "base_list")) {
                    part.bases.push(simple_type(file.text(base)).to_owned());
                }
                read_members(&mut part, node.child_by_field_name("body").unwrap_or(node));
                outline.types.push(part);
            }
            _ => {}
        }
    }
    outline
}

fn read_members<'a>(part: &mut Part<'a>, body: Node<'a>) {
    let file = part.file;
    for node in members(body) {
        let member = Member { file, node };
        match (node.kind(), node.child_by_field_name("name")) {
            ("field_declaration", _) => part.fields.extend(member.fields()),
            ("property_declaration", Some(name)) => part.fields.push(member.property(name)),
            ("method_declaration", Some(name)) => part.methods.push((member.method(name), node)),
            _ => {}
        }
    }
}

struct Member<'a> {
    file: File<'a>,
    node: Node<'a>,
}

impl<'a> Member<'a> {
    fn has(&self, modifier: &str) -> bool {
        children(self.node).into_iter().any(|child| child.kind() == "modifier" && self.file.text(child) == modifier)
    }

    fn attribute(&self, name: &str) -> Option<Node<'a>> {
        let lists = children(self.node).into_iter().filter(|child| child.kind() == "attribute_list");
        lists.flat_map(children).find(|&attribute| simple_type(self.file.field_text(attribute, "name")) == name)
    }

    fn method(&self, name: Node) -> Method {
        let method = self.file.method(self.node, name, self.file.field_text(self.node, "returns"));
        Method { is_public: self.has("public"), is_override: self.has("override"), ..method }
    }

    fn fields(&self) -> Vec<Field> {
        let Some(declaration) = child_of_kind(self.node, "variable_declaration") else { return Vec::new() };
        let type_name = self.file.field_text(declaration, "type");
        let mut fields = Vec::new();
        for declarator in children(declaration) {
            if declarator.kind() == "variable_declarator"
                && let Some((&name, rest)) = children(declarator).split_first()
            {
                fields.push(self.field(name, type_name, rest.last().copied()));
            }
        }
        fields
    }

    fn property(&self, name: Node) -> Field {
        let Self { file, node } = *self;
        let accessors = children_if_any(node.child_by_field_name("accessors"));
        let is_settable = accessors.iter().any(|&accessor| matches!(file.field_text(accessor, "name"), "set" | "init"));
        let is_set_privately = accessors.iter().any(|&accessor| child_of_kind(accessor, "modifier").is_some());
        let value = if is_settable { node.child_by_field_name("value") } else { None };
        let mut field = self.field(name, file.field_text(node, "type"), value);
        field.is_final = !is_settable;
        let getter = accessors.iter().find(|&&accessor| file.field_text(accessor, "name") == "get");
        let is_hidden = |&getter: &Node| ["private", "protected"].iter().any(|it| file.text(getter).starts_with(it));
        field.is_write_only = is_settable && getter.is_none_or(is_hidden);
        field.is_set_privately = is_set_privately || accessors.iter().any(|&it| file.field_text(it, "name") == "init");
        field.is_internal |= is_set_privately && !field.is_marked;
        field
    }

    fn tooltip(&self) -> Option<String> {
        let arguments = child_of_kind(self.attribute("Tooltip")?, "attribute_argument_list")?;
        let first = *children(arguments).first()?;
        string_value(self.file.text(first))
    }

    fn field(&self, name: Node, type_name: &str, value: Option<Node>) -> Field {
        let mut field = self.file.field(self.node, name, type_name, value);
        field.is_public = self.has("public");
        field.is_final = self.has("const") || self.has("readonly");
        field.is_internal =
            self.has("static") || self.attribute("NonSerialized").or(self.attribute("HideInInspector")).is_some();
        field.is_marked = self.attribute("SerializeField").or(self.attribute("Export")).is_some();
        if field.description.is_empty() {
            field.description = self.tooltip().unwrap_or_default();
        }
        field
    }
}

fn invocation(node: Node) -> Option<Invocation> {
    // `a?.b()` is a call of `.b` inside a test of `a`.
    let (tested, call) = match node.kind() {
        "conditional_access_expression" => (node.child_by_field_name("condition"), children(node).pop()?),
        "invocation_expression" => (None, node),
        _ => return None,
    };
    let function = call.child_by_field_name("function")?;
    let (receiver, name) = match (function.kind(), tested) {
        ("member_binding_expression", Some(_)) => (tested, function.child_by_field_name("name")?),
        ("member_binding_expression", None) | (_, Some(_)) => return None,
        ("member_access_expression", _) => {
            (function.child_by_field_name("expression"), function.child_by_field_name("name")?)
        }
        _ => (None, function),
    };
    let arguments = children(call.child_by_field_name("arguments")?).into_iter().map(argument_value).collect();
    Some(Invocation { receiver, name, arguments })
}

/// A named argument may stand anywhere, so it is kept whole, and no reader takes it for a plain value.
fn argument_value(argument: Node) -> Node {
    match children(argument)[..] {
        [value] => value,
        _ => argument,
    }
}
