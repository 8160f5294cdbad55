//! Classes in GDScript. A file is one class, and its signals are the events that it sends.

use tree_sitter::Node;

use crate::class::literals::{is_damaged, string_value};
use crate::class::seam::{ClassLanguage, ClassReader, NewMember, PlainType};
use crate::class::syntax::{File, Invocation, Outline, Part, child_of_kind, children_if_any, members, walk};
use crate::class::{Field, Initial, Method, Signal};
use crate::text::{names, one_line, paths};

const ANY: &str = "Variant";

pub struct GDScript;

impl ClassLanguage for GDScript {
    fn name(&self) -> &'static str {
        "gdscript"
    }

    fn label(&self) -> &'static str {
        "GDScript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["gd"]
    }

    fn reader(&self) -> Option<&'static dyn ClassReader> {
        Some(&Self)
    }

    fn skeleton(&self, _name: &str, members: &[NewMember]) -> String {
        let (fields, methods): (Vec<_>, Vec<_>) = members.iter().map(declarations).unzip();
        format!("extends RefCounted\n{}{}", fields.concat(), methods.concat())
    }
}

impl ClassReader for GDScript {
    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_gdscript::LANGUAGE.into()
    }

    fn outline<'a>(&self, file: File<'a>) -> Outline<'a> {
        let declared = child_of_kind(file.root, "class_name_statement");
        let name = match declared {
            Some(statement) => file.field_text(statement, "name").to_owned(),
            None => name_of_file(&file.source.path),
        };
        let mut part = file.part(file.root, "", &name);
        let extension = declared.and_then(|statement| statement.child_by_field_name("extends"));
        for base in children_if_any(extension.or(child_of_kind(file.root, "extends_statement"))) {
            let written = file.text(base);
            part.bases.push(string_value(written).map_or(written.to_owned(), |path| name_of_file(&path)));
        }
        part.description = description_of_class(file);
        self.read_members(&mut part, file.root);
        Outline { types: vec![part], ..Outline::default() }
    }

    fn read_members<'a>(&self, part: &mut Part<'a>, body: Node<'a>) {
        let file = part.file;
        let all = members(body);
        let enums = all.iter().filter(|node| node.kind() == "enum_definition");
        let reader = Members { file, enums: enums.map(|&node| file.field_text(node, "name")).collect() };
        for node in all {
            match (node.kind(), node.child_by_field_name("name")) {
                ("function_definition", Some(name)) => part.methods.push((reader.method(node, name), node)),
                (kind, Some(name)) if kind.ends_with("variable_statement") || kind == "const_statement" => {
                    part.fields.push(reader.field(node, name));
                }
                _ => {}
            }
        }
    }

    fn signals(&self, part: &Part) -> Vec<Signal> {
        let reader = Members { file: part.file, enums: Vec::new() };
        let mut signals = Vec::new();
        for node in members(part.node).into_iter().filter(|node| node.kind() == "signal_statement") {
            let Some(name) = node.child_by_field_name("name") else { continue };
            let arguments =
                parameters_of(node).into_iter().map(|it| (reader.name_of(it), reader.type_of(it))).collect();
            signals.push(Signal { name: part.file.text(name).to_owned(), arguments, place: part.file.place(name) });
        }
        signals
    }

    fn invocation<'a>(&self, node: Node<'a>) -> Option<Invocation<'a>> {
        let receiver = match node.kind() {
            "call" => None,
            "attribute_call" => node.prev_named_sibling(),
            _ => return None,
        };
        let arguments = children_if_any(node.child_by_field_name("arguments"));
        Some(Invocation { receiver, name: node.named_child(0)?, arguments })
    }

    fn is_superclass(&self, _part: &Part, base: &str) -> bool {
        !["RefCounted", "Resource", "Object"].contains(&base)
    }

    fn needs_public(&self) -> bool {
        false
    }
}

/// `GuardBrain` for `guard_brain.gd`.
fn name_of_file(path: &str) -> String {
    names::class_name(&paths::base_name(path).replace('_', " "))
}

fn parameters_of(declaration: Node) -> Vec<Node> {
    let mut parameters = children_if_any(declaration.child_by_field_name("parameters"));
    parameters.retain(|parameter| parameter.kind() != "line_continuation");
    parameters
}

fn prose<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut text = one_line(&Vec::from_iter(lines.take_while(|line| !line.trim().starts_with('@'))).join(" "));
    for tag in ["[b]", "[/b]", "[i]", "[/i]", "[code]", "[/code]", "[br]"] {
        text = text.replace(tag, "");
    }
    if is_damaged(&text) { String::new() } else { text }
}

/// The first `##` lines, unless a member follows them at once.
fn description_of_class(file: File) -> String {
    let is_head = |line: &&str| {
        ["class_name", "extends", "@tool", "@icon", "@abstract", "# "].iter().any(|word| line.starts_with(word))
    };
    let lines = Vec::from_iter(file.parsed.lines().skip_while(|line| line.trim().is_empty() || is_head(line)));
    let count = lines.iter().take_while(|line| line.starts_with("##")).count();
    if lines.get(count).is_some_and(|next| !next.trim().is_empty() && !is_head(next)) {
        return String::new();
    }
    prose(lines[..count].iter().map(|line| &line[2..]))
}

struct Members<'a> {
    file: File<'a>,
    /// The class's own, which hold whole numbers.
    enums: Vec<&'a str>,
}

impl<'a> Members<'a> {
    /// The lines just before a declaration that hold nothing but its comments and its annotations, from the last.
    fn lines_before(&self, node: Node) -> impl Iterator<Item = &'a str> {
        let is_annotation = |line: &str| line.starts_with('@') && !line.contains(" var ") && !line.contains("func ");
        let before = &self.file.parsed[..node.start_byte() - node.start_position().column];
        before.lines().rev().take_while(move |line| line.starts_with("##") || is_annotation(line))
    }

    /// It stands before the declaration, or after it on its line.
    fn description(&self, node: Node) -> String {
        let mut lines = Vec::from_iter(self.lines_before(node).filter_map(|line| line.strip_prefix("##")));
        lines.reverse();
        let rest_of_line = self.file.parsed[node.end_byte()..].lines().next().unwrap_or("");
        lines.extend(rest_of_line.trim_start().strip_prefix("##"));
        prose(lines.into_iter())
    }

    fn name_of(&self, parameter: Node) -> String {
        self.file.text(parameter.named_child(0).unwrap_or(parameter)).to_owned()
    }

    /// As it is declared, or else as its first value shows it.
    fn type_of(&self, declaration: Node) -> String {
        let declared = declaration.child_by_field_name("type");
        if let Some(written) = declared
            && written.kind() == "type"
        {
            let name = self.file.text(written);
            return if self.enums.contains(&name) { "int".to_owned() } else { one_line(name) };
        }
        let is_parameter = declaration.kind().contains("parameter");
        let mut value = declaration.child_by_field_name("value");
        while let Some(signed) =
            value.and_then(|it| if it.kind() == "unary_operator" { it.named_child(0) } else { None })
        {
            value = Some(signed);
        }
        let name = match value.map(|it| it.kind()) {
            _ if is_parameter && declared.is_none() => ANY,
            Some("integer") => "int",
            Some("float") => "float",
            Some("true" | "false") => "bool",
            Some("string") => "String",
            Some("string_name") => "StringName",
            _ => ANY,
        };
        name.to_owned()
    }

    fn field(&self, node: Node, name: Node) -> Field {
        let file = self.file;
        let value = node.child_by_field_name("value");
        let mut field = file.field(node, name, &self.type_of(node), value);
        if let Some(text) = value.and_then(|value| text_in(file.text(value))) {
            field.initial = Initial::Literal(text);
        }
        let own_marks = &file.parsed[node.start_byte() - node.start_position().column..name.start_byte()];
        let mut marks = self.lines_before(node).chain([own_marks]).flat_map(str::split_whitespace);
        let is_heading = |mark: &str| {
            ["group", "subgroup", "category"].iter().any(|word| mark[7..].starts_with(&format!("_{word}")))
        };
        field.is_marked = marks.any(|mark| mark.starts_with("@export") && !is_heading(mark));
        field.is_public = true;
        field.is_final = node.kind() == "const_statement";
        // Only what is exported is a setting in Godot.
        field.is_internal = !field.is_marked;
        field.description = self.description(node);
        field.condition.clear();
        field
    }

    fn method(&self, node: Node, name: Node) -> Method {
        let mut unwritten = "void";
        walk(node, |inner| {
            if inner.kind() == "return_statement" && inner.named_child_count() > 0 {
                unwritten = ANY;
            }
            inner.kind() != "lambda"
        });
        let returns = node.child_by_field_name("return_type").map_or(unwritten, |it| self.file.text(it));
        let mut method = self.file.method(node, name, returns);
        let mut parameters = parameters_of(node);
        let signature = &mut method.signatures[0];
        signature.condition.clear();
        if parameters.pop_if(|last| last.kind() == "variadic_parameter").is_some() {
            signature.rest = Some(ANY.to_owned());
        }
        let required = parameters.iter().filter(|it| !it.kind().contains("default")).count();
        signature.take_parameters(parameters.into_iter().map(|it| self.type_of(it)).collect(), required);
        walk(node, |inner| {
            signature.awaits |= inner.kind() == "await_expression";
            inner.kind() != "lambda"
        });
        method.is_public = true;
        method.is_override = method.name.starts_with('_');
        method.description = self.description(node);
        method
    }
}

/// In either kind of quotes, and as a `StringName` too.
fn text_in(code: &str) -> Option<String> {
    let code = code.trim_start_matches('&');
    match code.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) => string_value(&format!("\"{}\"", inside.replace('"', "\\\""))),
        None => string_value(code),
    }
}

fn type_name(kind: PlainType) -> (&'static str, &'static str) {
    match kind {
        PlainType::Boolean => ("bool", "false"),
        PlainType::Whole => ("int", "0"),
        PlainType::Number => ("float", "0.0"),
        PlainType::Text => ("String", "\"\""),
        PlainType::Object => (ANY, "null"),
    }
}

fn function(about: &str, head: &str, body: &str) -> String {
    format!("\n\n## {about}\nfunc {head}:\n\t{body}\n")
}

/// Its fields, and then its methods.
fn declarations(member: &NewMember) -> (String, String) {
    let no_field = |method| (String::new(), method);
    match member {
        NewMember::Threshold { level, value } => {
            let about = format!("Where level {} begins. Each must lie above the one before.", level + 1);
            let head = format!("limit{level}() -> float");
            let method =
                function("The chart compares the value with this.", &head, &format!("return threshold{level}"));
            (format!("\n## {about}\n@export var threshold{level}: float = {value}\n"), method)
        }
        NewMember::Measure => no_field(function(
            "The number that is watched.",
            "value() -> float",
            "return 0  # Read it from the game here.",
        )),
        NewMember::Counter => {
            let methods = [
                function("One has come.", "add() -> void", "count += 1"),
                function("One has gone.", "remove() -> void", "count = maxi(count - 1, 0)"),
                function("How many there are.", "size() -> int", "return count"),
            ];
            ("\nvar count: int = 0\n".to_owned(), methods.concat())
        }
        NewMember::Act => {
            let body = "pass  # Call the game here. It answers with one of the module's game events.";
            no_field(function("Starts the action.", "act(_target: Variant) -> void", body))
        }
        NewMember::Called(name) => no_field(function("The chart calls this.", &format!("{name}() -> void"), "pass")),
        NewMember::Parameter { name, kind, default } => {
            let (spelled, blank) = type_name(*kind);
            let value = match default {
                Some(text) if *kind == PlainType::Text => serde_json::Value::from(text.as_str()).to_string(),
                Some(value) => value.clone(),
                None => blank.to_owned(),
            };
            (format!("\n@export var {name}: {spelled} = {value}\n"), String::new())
        }
        NewMember::Twin { name, about, arguments, returns } => {
            let declared = (1..).zip(arguments).map(|(number, kind)| format!("_value{number}: {}", type_name(*kind).0));
            let (spelled, body) = match returns.map(type_name) {
                Some((spelled, blank)) => (spelled, format!("return {blank}")),
                None => ("void", "pass".to_owned()),
            };
            let head = format!("{name}({}) -> {spelled}", Vec::from_iter(declared).join(", "));
            no_field(function(about, &head, &format!("{body}  # Still to be written.")))
        }
    }
}
