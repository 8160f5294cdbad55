//! Typed GDScript for Godot 4. A chart's values are Godot's own variants.

mod expressions;
mod spelling;
mod statements;

use self::expressions::Scope;
use self::spelling::{local, number_literal, quoted, runtime_function, type_name};
use self::statements::{indented, lines};
use super::{PlainTypes, Printer, Target};
use crate::class::Language;
use crate::compile::names::Case;
use crate::compile::tree::{Block, Class, Expr, Field, Function, FunctionName, Type};
use crate::expr::Value;

pub static TARGET: Target = Target {
    name: "GDScript",
    classes: Language::GDScript,
    runtime_folder: "addons/sheaf",
    method_case: Case::Snake,
    constant_case: Case::UpperSnake,
    field_case: Case::Snake,
    reserved: spelling::RESERVED,
    has_overloads: false,
    has_flat_parameters: true,
    adapts_from_outside: false,
    plain_types: PlainTypes { boolean: "bool", whole: "int", number: "float", text: "String", value: "Variant" },
    root_namespace: "",
    size_refusal: |_| None,
    printer: &GDScript,
};

struct GDScript;

impl Printer for GDScript {
    fn block(&self, block: &Block) -> String {
        lines(block, Scope::Npc).join("\n")
    }

    fn function(&self, function: &Function) -> String {
        function_in(Scope::Npc, function)
    }

    fn constant(&self, constant: &Field) -> String {
        let value = Scope::Npc.expression(constant.value.as_ref().expect("a constant has a value"));
        described(constant.about, format!("const {}: {} = {value}", constant.name, type_name(constant.kind)))
    }

    fn field(&self, field: &Field) -> String {
        // The engine's template gives it a pool only where the project has timers.
        if field.is_for_timers && matches!(field.kind, Type::Pool(_)) {
            return described(field.about, format!("var {}: {}", Scope::Npc.name(field.name), type_name(field.kind)));
        }
        field_in(Scope::Npc, field)
    }

    fn record(&self, record: &Class) -> String {
        let mut members = Vec::from_iter(record.fields.iter().map(|field| field_in(Scope::Record, field)));
        for function in &record.functions {
            members.push(format!("\n{}", function_in(Scope::Record, function)));
        }
        let body = indented(members.join("\n").lines().map(str::to_owned).collect());
        described(record.about, format!("class {}:\n{}", type_name(Type::Record(record.name)), body.join("\n")))
    }

    fn text(&self, text: &str) -> String {
        quoted(text)
    }

    fn parameter_value(&self, value: &Value) -> String {
        match value {
            Value::Boolean(value) => value.to_string(),
            Value::Number(number) => number_literal(*number),
            Value::Text(text) => quoted(text),
            _ => "null".to_owned(),
        }
    }
}

fn function_in(scope: Scope, function: &Function) -> String {
    let name = match &function.name {
        FunctionName::Runtime(name) => runtime_function(name, scope),
        FunctionName::Chart(identifier) => spelling::chart_function(identifier),
    };
    let parameters = function.parameters.iter().map(|it| format!("{}: {}", local(&it.name), type_name(it.kind)));
    let parameters = Vec::from_iter(parameters).join(", ");
    let body = indented(lines(&function.body, scope)).join("\n");
    described(&function.about, format!("func {name}({parameters}) -> {}:\n{body}", type_name(function.returns)))
}

fn field_in(scope: Scope, field: &Field) -> String {
    let declared = format!("var {}: {}", scope.name(field.name), type_name(field.kind));
    let value = match field.kind {
        Type::Record(_) | Type::Pool(_) => Some(Expr::New(field.kind)),
        _ => field.value.clone(),
    };
    let text = match value {
        Some(value) => format!("{declared} = {}", scope.expression(&value)),
        None => declared,
    };
    described(field.about, text)
}

fn described(about: &str, text: String) -> String {
    if about.is_empty() { text } else { format!("## {about}\n{text}") }
}
