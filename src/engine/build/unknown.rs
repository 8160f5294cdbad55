//! Names that a chart uses and nothing declares.

use super::builder::Builder;
use crate::engine::machine::{NameKind, UnknownName};
use crate::expr::Syntax;
use crate::module::Activities;
use crate::text::{Place, names};

/// What every class has, from its language or from Sheaf's `Task`.
const INHERITED: &str = "createEvent CreateEvent update Update toString ToString equals Equals hashCode GetHashCode";

impl Builder<'_, '_> {
    /// For an expression that is not run. A capital may start a class's name, and `_` one of the interpreter's.
    pub(super) fn check_names(&mut self, syntax: &Syntax, place: &Place) {
        if self.chart.dialect().is_none() {
            return;
        }
        match syntax {
            Syntax::Name(name) => {
                let is_foreign = name == "this" || name.starts_with(|c: char| c == '_' || c.is_uppercase());
                let is_field = self.linked.interface.fields.iter().any(|field| field.name == *name);
                if !is_foreign && !is_field && self.variable(name).is_none() && !self.may_be_global(name) {
                    self.note_unknown_variable(name, NameKind::Read, place);
                }
            }
            Syntax::Member(owner, name) if owner.is_name("this") => self.check_member(name, NameKind::Field, place),
            Syntax::Call(callee, _) if callee.is_name("In") => {}
            Syntax::Call(callee, arguments) => {
                match &**callee {
                    Syntax::Member(owner, name) if owner.is_name("this") => {
                        self.check_member(name, NameKind::Method, place)
                    }
                    Syntax::Member(owner, _) => self.check_names(owner, place),
                    _ => {}
                }
                for argument in arguments {
                    self.check_names(argument, place);
                }
            }
            _ => {
                for part in syntax.parts() {
                    self.check_names(part, place);
                }
            }
        }
    }

    pub(super) fn note_unknown_variable(&mut self, name: &str, kind: NameKind, place: &Place) {
        let interface = &self.linked.interface;
        let mut known = Vec::from_iter(self.variables.keys().map(String::as_str));
        known.extend(self.locals.keys().map(|(_, name)| name.as_str()));
        if kind == NameKind::Read {
            known.extend(interface.fields.iter().map(|field| field.name.as_str()));
            if let Some(class) = &interface.class
                && class.fields.iter().any(|field| field.name == name)
            {
                return;
            }
        }
        let nearest = names::nearest(name, known).map(str::to_owned);
        let may_be_inherited = interface.class.as_ref().is_some_and(|class| class.construction.extends_stranger);
        self.note_unknown(name, kind, nearest, may_be_inherited && kind == NameKind::Read, place);
    }

    /// A module with no class for its game leaves every member to the game.
    pub(super) fn check_member(&mut self, name: &str, kind: NameKind, place: &Place) {
        let interface = &self.linked.interface;
        let Some(class) = &interface.class else { return };
        if !class.syntax_errors.is_empty() {
            return;
        }
        let methods = class.methods.iter().map(|method| method.name.as_str());
        let mut known = Vec::new();
        if kind == NameKind::Method {
            known.extend(methods.chain(INHERITED.split(' ')));
        } else if class.getter_for(name).is_some() {
            return;
        } else {
            known.extend(class.fields.iter().map(|field| field.name.as_str()));
            known.extend(interface.parameters().map(|parameter| parameter.name.as_str()));
        }
        let is_needless = || Activities::of(self.linked.module.chart.as_deref(), class).is_cancel_of_long_call(name);
        if !known.contains(&name) && !is_needless() {
            let nearest = names::nearest(name, known).map(str::to_owned);
            self.note_unknown(name, kind, nearest, class.construction.extends_stranger, place);
        }
    }

    /// A name that may come from an unseen base class is reported only if it looks like a misspelling.
    fn note_unknown(
        &mut self,
        name: &str,
        kind: NameKind,
        nearest: Option<String>,
        may_be_inherited: bool,
        place: &Place,
    ) {
        let all = &mut self.machine.unknown_names;
        let mut of_instance = all.iter().rev().take_while(|other| other.instance == self.instance);
        let is_noted = of_instance.any(|other| other.name == name && other.kind == kind);
        if !is_noted && (nearest.is_some() || !may_be_inherited) {
            all.push(UnknownName {
                instance: self.instance,
                name: name.to_owned(),
                kind,
                nearest,
                place: place.clone(),
            });
        }
    }
}
