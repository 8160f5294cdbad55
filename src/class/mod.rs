//! What a class declares, sends and calls.

mod behaviour;
mod conditions;
mod construction;
mod constructors;
mod doc_comments;
mod generics;
mod languages;
mod literals;
mod npc_sends;
mod read;
mod seam;
mod signature;
mod skeleton;
mod syntax;
#[cfg(test)]
mod tests;
mod types;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use construction::Construction;
pub use generics::with_names_replaced;
pub use languages::Language;
pub use npc_sends::have_same_letters;
pub use read::{companion_keys, companions, file_key, read};
pub use seam::{NewMember, PlainType};
pub use signature::Signature;
pub use syntax::simple_type;
pub use types::Types;

use crate::chart::HiddenSend;
use crate::text::{Diagnostic, Place, Source, Splice};

#[derive(Debug)]
pub struct Class {
    pub language: Language,
    pub sources: Vec<Arc<Source>>,
    /// The class itself, then each superclass whose source was given. Never empty.
    pub lineage: Vec<Declared>,
    /// The other types at the top of those files, which a copy of a file would declare again.
    pub neighbours: Vec<Declared>,
    /// The simple names of all that the class extends or implements, with or without a source.
    pub supertypes: BTreeSet<String>,
    pub description: String,
    pub construction: Construction,
    pub types: Types,
    /// Those of every file, so that one name may recur.
    pub imports: Vec<Import>,
    /// The `using` lines of C#, which its adapter repeats.
    pub directives: Vec<Directive>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    pub sends: Vec<Send>,
    /// Each is among the sends too.
    pub signals: Vec<Signal>,
    pub calls: Vec<Call>,
    pub hidden_sends: Vec<HiddenSend>,
    /// Where the syntax broke. What stands around it was read all the same.
    pub syntax_errors: Vec<Diagnostic>,
    /// For each file that is not UTF-8, the first bytes that show it.
    pub encoding_errors: Vec<Diagnostic>,
    /// Every word of code that could name a type, so that a copy of the class can have its own name.
    pub type_words: Vec<Place>,
    /// Strings that might be event names, in uses that a rename cannot judge.
    possible_event_names: Vec<(String, Place)>,
    /// Until they are resolved.
    spelled_sends: Vec<npc_sends::SpelledSend>,
}

/// A type and the files that declare it.
#[derive(Debug)]
pub struct Declared {
    pub package: String,
    pub name: String,
    pub files: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Directive {
    pub text: String,
    /// As an `#if` has it. Empty if there is none.
    pub condition: String,
    pub is_in_namespace: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub type_name: String,
    pub initial: Initial,
    pub description: String,
    pub is_public: bool,
    /// A public property whose setter is not, or that may only be initialised.
    pub is_set_privately: bool,
    /// A property that code outside the class has no `get` for.
    pub is_write_only: bool,
    pub is_bit_field: bool,
    /// In C++.
    pub is_protected: bool,
    /// Under which it is compiled, as an `#if` has it. Empty if there is none.
    pub condition: String,
    pub is_final: bool,
    pub is_static: bool,
    /// Static, or marked as not to be saved: working state, never a setting.
    pub is_internal: bool,
    /// Marked for the engine's own inspector, as with `[SerializeField]` or `UPROPERTY`.
    pub is_marked: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initial {
    Absent,
    /// A number, a boolean, or a string without its quotes and escapes.
    Literal(String),
    /// An object that the class makes, or picks from an enumeration, for itself.
    Own,
    Computed,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    /// One for each overload, the public ones alone if there are any. Never empty.
    pub signatures: Vec<Signature>,
    pub description: String,
    pub is_public: bool,
    pub is_override: bool,
    /// The events that a call may send, directly or through the class's other methods.
    pub sends: BTreeSet<String>,
    pub place: Place,
}

/// The name in a call of `createEvent`, or in a send through the NPC.
#[derive(Debug)]
pub struct Send {
    pub name: String,
    /// The whole string, quotes included, or the constant that stands for it.
    pub place: Place,
    pub payload_type: Option<String>,
    pub form: SendForm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SendForm {
    /// A string, which a rename can change.
    Written,
    /// The generated constant. For this and the next, the place is the whole call.
    Constant,
    /// The generated method of one of the game's events.
    Told,
    Signal,
}

/// The generated code listens to it and sends the event of its name, so a rename changes no text.
#[derive(Clone, Debug)]
pub struct Signal {
    pub name: String,
    /// The name and the type of each.
    pub arguments: Vec<(String, String)>,
    pub place: Place,
}

/// A method called on an object whose type is known.
#[derive(Debug)]
pub struct Call {
    pub type_name: String,
    pub method: String,
    /// The object is in a field, and comes from outside the class.
    pub is_on_reference: bool,
    pub place: Place,
}

impl Class {
    /// Its lineage, then its neighbours.
    pub fn declared_types(&self) -> impl Iterator<Item = &Declared> {
        self.lineage.iter().chain(&self.neighbours)
    }

    pub fn simple_name(&self) -> &str {
        &self.lineage[0].name
    }

    pub fn name(&self) -> String {
        self.qualify(&self.lineage[0].package, self.simple_name())
    }

    pub fn qualify(&self, package: &str, name: &str) -> String {
        let separator = self.language.separator();
        if package.is_empty() { name.to_owned() } else { format!("{package}{separator}{name}") }
    }

    /// The public `getX` or `isX` through which JEXL reads `x`.
    pub fn getter_for(&self, field: &str) -> Option<&Method> {
        self.methods.iter().find(|method| {
            let rest = method.name.strip_prefix("get").or(method.name.strip_prefix("is"));
            method.is_public && rest.is_some_and(|rest| rest.eq_ignore_ascii_case(field))
        })
    }

    /// Whether any of its code assigns to something of this name, besides the field's own declaration.
    pub fn may_change(&self, field: &str) -> bool {
        let declaration = self.fields.iter().find(|other| other.name == field);
        for source in &self.sources {
            for span in crate::expr::assigned_names(&source.text) {
                let place = source.place(span);
                if place.text() == field && !declaration.is_some_and(|declared| declared.place.is_same(&place)) {
                    return true;
                }
            }
        }
        false
    }

    /// The type of a field, or of what a method returns if all its overloads agree.
    pub fn member_type(&self, name: &str) -> Option<&str> {
        if let Some(field) = self.fields.iter().find(|field| field.name == name) {
            return Some(&field.type_name);
        }
        let method = self.methods.iter().find(|method| method.name == name)?;
        let (first, others) = method.signatures.split_first()?;
        let all_agree = others.iter().all(|other| other.returns == first.returns);
        if all_agree { Some(&first.returns) } else { None }
    }

    /// Those that give the event as generated code spells it.
    pub fn spelled_sends(&self) -> impl Iterator<Item = &Send> {
        self.sends.iter().filter(|send| matches!(send.form, SendForm::Constant | SendForm::Told))
    }

    /// Those whose text a rename must change.
    pub fn written_sends(&self) -> impl Iterator<Item = &Send> {
        self.sends.iter().filter(|send| send.form == SendForm::Written)
    }

    /// Why renaming the event might change what the class does, if it might.
    pub fn rename_hazard(&self, old: &str, new: &str) -> Option<Diagnostic> {
        if let Some(send) = self.spelled_sends().find(|send| send.name == old && !have_same_letters(old, new)) {
            return Some(send.place.clone().error("this code sends it by the name that the export gives it"));
        }
        if let Some(send) = self.written_sends().find(|send| send.name == old && !send.place.source.can_take(new)) {
            let reason = "this file is not UTF-8, so only a name in ASCII can be written into it";
            return Some(send.place.clone().error(reason));
        }
        if let Some((_, place)) = self.possible_event_names.iter().find(|(text, _)| text == old) {
            let reason = "this string may be the event's name, and Sheaf cannot tell how it is used";
            return Some(place.clone().error(reason));
        }
        None
    }
}

impl Send {
    pub fn splice(&self, new_name: &str) -> Splice {
        Splice { span: self.place.span.clone(), text: format!("\"{new_name}\"") }
    }
}
