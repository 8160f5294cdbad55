//! Java 11. Its values are objects that are reused, so one that is kept or handed to the game is copied.

use super::curly::{Curly, access_word, in_octal, in_utf16, plain_parameters};
use super::{PlainTypes, Target};
use crate::class::Language;
use crate::compile::names::Case;
use crate::compile::slots::Slots;
use crate::compile::tree::{Access, Field, Function, Type};
use crate::engine::Machine;

pub static TARGET: Target = Target {
    name: "Java",
    classes: Language::Java,
    runtime_folder: "sheaf",
    method_case: Java::METHOD_CASE,
    constant_case: Case::UpperSnake,
    field_case: Case::Camel,
    reserved: "",
    has_overloads: true,
    has_flat_parameters: false,
    adapts_from_outside: true,
    plain_types: PlainTypes { boolean: "boolean", whole: "long", number: "double", text: "String", value: "Value" },
    root_namespace: "",
    size_refusal,
    printer: &Java,
};

/// The tables are filled in one method, which may be 64 KB long.
fn size_refusal(machine: &Machine) -> Option<&'static str> {
    const MAX_TABLE_ENTRIES: usize = 7_500;
    let entries = 5 * machine.states.len() + machine.events.count() + Slots::new(machine).layout().len();
    if entries <= MAX_TABLE_ENTRIES {
        return None;
    }
    Some("The NPC is too large for Java, which takes about 1,000 states, and fewer with many regions and histories.")
}

struct Java;

impl Curly for Java {
    const METHOD_CASE: Case = Case::Camel;
    const CONSTANT_CASE: Case = Case::UpperSnake;
    const ARROW: &str = ".";
    const NO_VALUE: &str = "null";

    fn escaped(character: char) -> String {
        match character {
            ' '..='~' => character.to_string(),
            // Java reads `\u000a` as a line's end, even inside a string.
            '\0'..='\u{7f}' => in_octal(character),
            _ => in_utf16(character),
        }
    }

    fn type_name(kind: Type) -> String {
        let name = match kind {
            Type::Void => "void",
            Type::Boolean => "boolean",
            Type::Number => "double",
            Type::Value => "Value",
            Type::Byte => "byte",
            Type::Int => "int",
            Type::Long => "long",
            Type::Text => "String",
            Type::Record(name) => name,
            Type::Pool(record) => return format!("Pool<{record}>"),
        };
        name.to_owned()
    }

    fn event(identifier: &str) -> String {
        format!("Event.{identifier}")
    }

    fn table(name: &str) -> String {
        format!("tables.{name}")
    }

    fn function_head(function: &Function, name: &str) -> String {
        let access = access_word(function.access, "");
        let ownership = match function.access {
            _ if function.is_static => "static ",
            Access::Public | Access::Protected => "final ",
            Access::Private | Access::Open => "",
        };
        let returns = Self::type_name(function.returns);
        format!("{access}{ownership}{returns} {name}({})", plain_parameters::<Self>(function))
    }

    fn constant(constant: &Field, name: &str, value: &str) -> String {
        let access = access_word(constant.access, "");
        format!("{access}static final {} {name} = {value};", Self::type_name(constant.kind))
    }

    fn field(field: &Field, value: Option<String>) -> String {
        let access = access_word(field.access, "");
        let declared = format!("{} {}", Self::type_name(field.kind), field.name);
        match (field.kind, value) {
            (Type::Value | Type::Record(_) | Type::Pool(_), _) => {
                format!("{access}final {declared} = {};", Self::new_record(field.kind))
            }
            (_, Some(value)) => format!("{access}{declared} = {value};"),
            (_, None) => format!("{access}{declared};"),
        }
    }

    fn record(name: &str) -> [String; 2] {
        [format!("private static final class {name} {{"), "}".to_owned()]
    }

    fn new_record(kind: Type) -> String {
        match kind {
            Type::Pool(record) => format!("new Pool<>({record}::new)"),
            _ => format!("new {}()", Self::type_name(kind)),
        }
    }

    fn store(place: &str, value: &str) -> String {
        format!("{place}.set({value});")
    }

    fn copied(value: String) -> String {
        format!("of({value})")
    }
}
