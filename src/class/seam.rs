//! All that Sheaf needs to know of a language in which classes are written.

use tree_sitter::Node;

use super::syntax::{File, Invocation, Outline, Part, simple_type};
use super::{Class, Import, Signal};

pub trait ClassLanguage {
    /// On the command line, and of the profile that compiles for it.
    fn name(&self) -> &'static str;

    fn label(&self) -> &'static str;

    /// A new class gets the first.
    fn extensions(&self) -> &'static [&'static str];

    /// Absent for a language whose classes Sheaf runs itself, and does not read.
    fn reader(&self) -> Option<&'static dyn ClassReader>;

    /// A new class for a programmer to fill in.
    fn skeleton(&self, name: &str, members: &[NewMember]) -> String;

    /// Between a package and what is in it.
    fn separator(&self) -> &'static str {
        "."
    }

    /// Whether a class may lie in a header and a source, which name each other by their files.
    fn has_headers(&self) -> bool {
        false
    }

    fn has_unsigned_byte(&self) -> bool {
        false
    }

    fn counts_characters_as_numbers(&self) -> bool {
        false
    }

    /// Whether an import is the language's own or a common library's, and so ties a class to no game.
    fn is_standard_import(&self, _name: &str) -> bool {
        true
    }

    /// The built-in game that one of these imports belongs to.
    fn game_of(&self, _imports: &[&str]) -> Option<&'static str> {
        None
    }

    /// Whether nothing but another module can account for a type that the class names, and may import.
    fn could_be_module(&self, _class: &Class, _type_name: &str, _import: Option<&Import>) -> bool {
        false
    }

    /// The package of a type that the class names without one. Empty where none need be written.
    fn package_of<'a>(&self, _class: &'a Class, _type_name: &str, _is_object: bool) -> &'a str {
        ""
    }

    /// The type of the object that a field refers to. Absent if the field holds an object of its own.
    fn referred_by<'a>(&self, field_type: &'a str) -> Option<&'a str> {
        Some(simple_type(field_type))
    }
}

/// Finds what a file declares and calls, in tree-sitter's tree of it.
pub trait ClassReader {
    fn grammar(&self) -> tree_sitter::Language;

    /// The text to parse, which must have the source's length.
    fn prepared(&self, text: &str) -> String {
        text.to_owned()
    }

    fn outline<'a>(&self, file: File<'a>) -> Outline<'a>;

    fn read_members<'a>(&self, part: &mut Part<'a>, body: Node<'a>);

    fn invocation<'a>(&self, node: Node<'a>) -> Option<Invocation<'a>>;

    /// The events that a class declares as signals. Each has the names of its arguments.
    fn signals(&self, _part: &Part) -> Vec<Signal> {
        Vec::new()
    }

    /// Whether one of a type's bases is a class, and no interface.
    fn is_superclass(&self, part: &Part, base: &str) -> bool;

    /// Whether a class is hidden from other code unless it says `public`.
    fn needs_public(&self) -> bool {
        true
    }
}

/// What a new class has.
pub enum NewMember {
    /// The parameter at which a level begins, and the method by which the chart reads it.
    Threshold {
        level: usize,
        value: u32,
    },
    Measure,
    Counter,
    Act,
    /// An empty method that a chart calls.
    Called(String),
    /// A parameter of the module's other class, with its value there.
    Parameter {
        name: String,
        kind: PlainType,
        default: Option<String>,
    },
    /// An empty twin of a method of the module's other class.
    Twin {
        name: String,
        about: String,
        arguments: Vec<PlainType>,
        returns: Option<PlainType>,
    },
}

/// The types that every language has a word for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlainType {
    Boolean,
    Whole,
    Number,
    Text,
    Object,
}
