//! C++17 in headers, with no exceptions or RTTI.

use super::curly::{Curly, in_octal};
use super::{PlainTypes, Target};
use crate::class::Language;
use crate::compile::names::{Case, cased};
use crate::compile::tree::{Expr, Field, Function, Inlining, Local, Type};

pub static TARGET: Target = Target {
    name: "Cpp",
    classes: Language::Cpp,
    runtime_folder: "sheaf",
    method_case: Cpp::METHOD_CASE,
    constant_case: Case::Pascal,
    field_case: Case::Camel,
    reserved: "",
    has_overloads: true,
    has_flat_parameters: false,
    adapts_from_outside: false,
    plain_types: PlainTypes {
        boolean: "bool",
        whole: "std::int64_t",
        number: "double",
        text: "std::string_view",
        value: "sheaf::Value",
    },
    root_namespace: "::",
    size_refusal: |_| None,
    printer: &Cpp,
};

struct Cpp;

fn unused_mark(local: &Local) -> &'static str {
    if local.may_be_unused { "[[maybe_unused]] " } else { "" }
}

fn parameter(local: &Local) -> String {
    let kind = match local.kind {
        Type::Value => "const Value&".to_owned(),
        Type::Record(_) | Type::Pool(_) => Cpp::type_name(local.kind) + "&",
        _ => Cpp::type_name(local.kind),
    };
    format!("{}{kind} {}", unused_mark(local), local.name)
}

impl Curly for Cpp {
    const METHOD_CASE: Case = Case::Pascal;
    const CONSTANT_CASE: Case = Case::Pascal;
    const ARROW: &str = "->";
    const NO_VALUE: &str = "nullptr";

    fn escaped(character: char) -> String {
        match character {
            // Two of them could begin a trigraph.
            '?' => "\\?".to_owned(),
            ' '..='~' => character.to_string(),
            _ => in_octal(character),
        }
    }

    fn type_name(kind: Type) -> String {
        let name = match kind {
            Type::Void => "void",
            Type::Boolean => "bool",
            Type::Number => "double",
            Type::Value => "Value",
            Type::Byte => "std::uint8_t",
            Type::Int => "int",
            Type::Long => "std::int64_t",
            Type::Text => "std::string_view",
            Type::Record(name) => name,
            Type::Pool(record) => return format!("Pool<{record}>"),
        };
        name.to_owned()
    }

    fn event(identifier: &str) -> String {
        format!("int(Event::{identifier})")
    }

    fn table(name: &str) -> String {
        format!("Tables::{}", cased(Case::UpperSnake, name))
    }

    fn function_head(function: &Function, name: &str) -> String {
        let ownership = if function.is_static { "static " } else { "" };
        let mut returns = Self::type_name(function.returns);
        if function.lends {
            returns = format!("const {returns}&");
        }
        let parameters = Vec::from_iter(function.parameters.iter().map(parameter)).join(", ");
        let constness = if function.only_reads { " const" } else { "" };
        let placing = if function.inlining == Inlining::Never { "SHEAF_APART " } else { "" };
        format!("{placing}{ownership}{returns} {name}({parameters}){constness}")
    }

    fn constant(constant: &Field, name: &str, value: &str) -> String {
        format!("static constexpr {} {name} = {value};", Self::type_name(constant.kind))
    }

    fn field(field: &Field, value: Option<String>) -> String {
        let kind = Self::type_name(field.kind);
        let kind = if field.is_for_timers { format!("KeptIf<Tables::HAS_TIMERS, {kind}>") } else { kind };
        let declared = format!("{kind} {}", field.name);
        match value {
            Some(value) => format!("{declared} = {value};"),
            None => format!("{declared}{{}};"),
        }
    }

    fn record(name: &str) -> [String; 2] {
        [format!("struct {name} {{"), "};".to_owned()]
    }

    fn cast(kind: Type, operand: &str) -> String {
        format!("static_cast<{}>({operand})", Self::type_name(kind))
    }

    fn declaration(local: &Local, value: &Expr, value_text: &str) -> String {
        let Local { name, kind, .. } = local;
        match kind {
            _ if matches!(value, Expr::New(_)) => format!("{} {name};", Self::type_name(*kind)),
            Type::Record(_) | Type::Pool(_) => format!("auto& {name} = {value_text};"),
            _ => format!("{}{} {name} = {value_text};", unused_mark(local), Self::type_name(*kind)),
        }
    }
}
