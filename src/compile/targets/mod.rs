//! The languages that charts are compiled to. Each has one file here, and a folder of templates in `assets/profiles`.

mod cpp;
mod csharp;
mod curly;
mod gdscript;
mod java;

use super::names::{Case, Namer};
use super::tree::{Block, Class, Field, Function};
use crate::class::Language;
use crate::engine::Machine;
use crate::expr::Value;

pub static TARGETS: [&Target; 4] = [&csharp::TARGET, &cpp::TARGET, &java::TARGET, &gdscript::TARGET];

pub struct Target {
    /// As a profile's manifest names it.
    pub name: &'static str,
    /// The language of the classes that it works with, after which its profile and its assets are named.
    pub classes: Language,
    /// Where the files that all projects share are written.
    pub runtime_folder: &'static str,
    pub method_case: Case,
    pub constant_case: Case,
    pub field_case: Case,
    /// Names that it cannot use, besides those that no target can.
    pub reserved: &'static str,
    /// Without them the body has one method of each name.
    pub has_overloads: bool,
    /// The parameters of all instances lie side by side, each with its instance's name before its own.
    pub has_flat_parameters: bool,
    /// Its adapters stand in a package of their own, so a class must be public and its types named in full.
    pub adapts_from_outside: bool,
    pub plain_types: PlainTypes,
    /// Before a name, it keeps the generated code's own names from hiding the game's.
    pub root_namespace: &'static str,
    /// Why a machine is too large for the language, if it is.
    pub size_refusal: fn(&Machine) -> Option<&'static str>,
    pub printer: &'static dyn Printer,
}

/// How the typed interface spells what is not one of the game's own types.
pub struct PlainTypes {
    pub boolean: &'static str,
    pub whole: &'static str,
    pub number: &'static str,
    pub text: &'static str,
    pub value: &'static str,
}

/// Each text is whole lines with no indentation of their own, and no line end after the last.
pub trait Printer: Sync {
    fn block(&self, block: &Block) -> String;
    fn function(&self, function: &Function) -> String;
    fn constant(&self, constant: &Field) -> String;
    fn field(&self, field: &Field) -> String;
    fn record(&self, record: &Class) -> String;
    /// A string literal in plain ASCII.
    fn text(&self, text: &str) -> String;
    /// A literal for the field that holds a parameter.
    fn parameter_value(&self, value: &Value) -> String;
}

impl Target {
    /// It avoids these words too.
    pub fn namer(&self, taken: &str) -> Namer {
        Namer::avoiding(&format!("{taken} {}", self.reserved))
    }

    /// Spells the identifiers and the parameters' values for a profile that names no language.
    pub fn for_identifiers() -> &'static Self {
        &cpp::TARGET
    }

    /// Spells the filter `literal` for such a profile.
    pub fn for_texts() -> &'static Self {
        &csharp::TARGET
    }
}

impl std::fmt::Debug for Target {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

impl<'de> serde::Deserialize<'de> for &'static Target {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(ByName)
    }
}

struct ByName;

impl serde::de::Visitor<'_> for ByName {
    type Value = &'static Target;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "one of {}", TARGETS.map(|target| target.name).join(", "))
    }

    fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<Self::Value, E> {
        let found = TARGETS.into_iter().find(|target| target.name == name);
        found.ok_or_else(|| E::invalid_value(serde::de::Unexpected::Str(name), &self))
    }
}
