//! Names, types and literals.

use super::expressions::Scope;
use crate::compile::names::{Case, cased};
use crate::compile::runtime::ENGINE;
use crate::compile::tree::{Access, FunctionName, Type};

/// The keywords, the global functions and constants, and what every object or node has.
pub const RESERVED: &str = "and as assert await break breakpoint class class_name const continue elif else enum \
    extends false for func if in inf is match namespace nan not null or pass pi preload return self signal static \
    super tau trait true var void when while yield \
    abs acos angle_difference asin atan bool ceil char clamp convert cos ease exp float floor fmod hash int len lerp \
    load log max min move_toward ord pingpong pow print randf randi randomize range remap rotate_toward round seed \
    sign sin smoothstep snapped sqrt str tan type_convert type_string typeof weakref wrap \
    call call_deferred callv connect disconnect emit_signal free get get_class get_meta get_script has_meta has_method \
    has_signal init_ref is_class is_connected new notification reference script set set_meta set_script to_string tr \
    unreference \
    auto_translate_mode child_entered_tree editor_description physics_interpolation_mode process_mode process_priority \
    scene_file_path tree_entered tree_exited unique_name_in_owner";

/// What the runtime's locals would otherwise hide of the NPC's own.
const MEMBERS: &str = "awaits body finish parameters restart restore save send shows start stop tick update";

pub fn local(name: &str) -> String {
    let snake = cased(Case::Snake, name);
    let is_taken = RESERVED.split_whitespace().chain(MEMBERS.split(' ')).any(|word| word == snake);
    if is_taken { format!("the_{snake}") } else { snake }
}

pub fn runtime_function(name: &str, scope: Scope) -> String {
    let snake = cased(Case::Snake, name);
    let mut public =
        ENGINE.functions.iter().filter(|function| matches!(function.access, Access::Public | Access::Open));
    let is_public = public.any(|function| matches!(function.name, FunctionName::Runtime(other) if other == name));
    if is_public || scope == Scope::Record { snake } else { format!("_{snake}") }
}

pub fn chart_function(identifier: &str) -> String {
    format!("_chart_{identifier}")
}

/// A game's own classes share one namespace with these, so each has a prefix.
pub fn type_name(kind: Type) -> String {
    let name = match kind {
        Type::Void => "void",
        Type::Boolean => "bool",
        Type::Number => "float",
        Type::Value => "Variant",
        Type::Byte | Type::Int | Type::Long => "int",
        Type::Text => "String",
        Type::Record(name) => return format!("Sheaf{name}"),
        Type::Pool(_) => "SheafPool",
    };
    name.to_owned()
}

pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            ' '..='~' => literal.push(character),
            _ => literal += &format!("\\U{:06x}", u32::from(character)),
        }
    }
    literal + "\""
}

/// Godot reads a number exactly only if it has few digits, and it takes the constants 0 and minus 0 for one.
pub fn number_literal(number: f64) -> String {
    const MOST_DIGITS: usize = 15;
    if number.is_nan() {
        return "NAN".to_owned();
    }
    if number.is_infinite() {
        return if number > 0.0 { "INF" } else { "(-INF)" }.to_owned();
    }
    let written = format!("{number:?}");
    let is_short = !written.contains('e') && written.matches(char::is_numeric).count() <= MOST_DIGITS;
    if !is_short || written == "-0.0" {
        return format!("SheafDigits.with_bits({})", whole_literal(number.to_bits().cast_signed()));
    }
    if number < 0.0 { format!("({written})") } else { written }
}

/// Godot reads the sign apart from the digits, which then do not fit.
fn whole_literal(number: i64) -> String {
    if number == i64::MIN { format!("{} - 1", number + 1) } else { number.to_string() }
}
