//! C# 7.

use super::curly::{Curly, access_word, in_utf16, plain_parameters};
use super::{PlainTypes, Target};
use crate::class::Language;
use crate::compile::names::{Case, cased};
use crate::compile::tree::{Field, Function, Inlining, Type};

pub static TARGET: Target = Target {
    name: "CSharp",
    classes: Language::CSharp,
    runtime_folder: "Sheaf",
    method_case: CSharp::METHOD_CASE,
    constant_case: Case::Pascal,
    field_case: Case::Camel,
    reserved: "",
    has_overloads: true,
    has_flat_parameters: false,
    adapts_from_outside: false,
    plain_types: PlainTypes {
        boolean: "bool",
        whole: "long",
        number: "double",
        text: "string",
        value: "global::Sheaf.Value",
    },
    root_namespace: "global::",
    size_refusal: |_| None,
    printer: &CSharp,
};

struct CSharp;

impl Curly for CSharp {
    const METHOD_CASE: Case = Case::Pascal;
    const CONSTANT_CASE: Case = Case::Pascal;
    const ARROW: &str = ".";
    const NO_VALUE: &str = "default(Value)";

    fn escaped(character: char) -> String {
        if matches!(character, ' '..='~') { character.to_string() } else { in_utf16(character) }
    }

    fn type_name(kind: Type) -> String {
        let name = match kind {
            Type::Void => "void",
            Type::Boolean => "bool",
            Type::Number => "double",
            Type::Value => "Value",
            Type::Byte => "byte",
            Type::Int => "int",
            Type::Long => "long",
            Type::Text => "string",
            Type::Record(name) => name,
            Type::Pool(record) => return format!("Pool<{record}>"),
        };
        name.to_owned()
    }

    fn event(identifier: &str) -> String {
        format!("(int)Event.{identifier}")
    }

    /// A field lies in the NPC itself, and an array would not.
    fn slot(index: usize) -> String {
        format!("slot{index}")
    }

    fn table(name: &str) -> String {
        format!("tables.{}", cased(Case::Pascal, name))
    }

    fn function_head(function: &Function, name: &str) -> String {
        let access = access_word(function.access, "internal ");
        let ownership = if function.is_static { "static " } else { "" };
        let returns = Self::type_name(function.returns);
        let hint = match function.inlining {
            Inlining::Free => "",
            Inlining::Never => "[MethodImpl(MethodImplOptions.NoInlining)]\n",
            Inlining::Always => "[MethodImpl(MethodImplOptions.AggressiveInlining)]\n",
        };
        format!("{hint}{access}{ownership}{returns} {name}({})", plain_parameters::<Self>(function))
    }

    fn constant(constant: &Field, name: &str, value: &str) -> String {
        format!("{}const {} {name} = {value};", access_word(constant.access, ""), Self::type_name(constant.kind))
    }

    fn field(field: &Field, value: Option<String>) -> String {
        let access = access_word(field.access, "internal ");
        let declared = format!("{} {}", Self::type_name(field.kind), field.name);
        match (field.kind, value) {
            _ if field.is_for_timers && matches!(field.kind, Type::Pool(_)) => format!("{access}readonly {declared};"),
            (Type::Record(_) | Type::Pool(_), _) => {
                format!("{access}readonly {declared} = {};", Self::new_record(field.kind))
            }
            (_, Some(value)) => format!("{access}{declared} = {value};"),
            (_, None) => format!("{access}{declared};"),
        }
    }

    fn record(name: &str) -> [String; 2] {
        [format!("private sealed class {name} {{"), "}".to_owned()]
    }

    fn about(text: &str) -> String {
        format!("/// <summary>{text}</summary>")
    }
}
