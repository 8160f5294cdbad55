//! What the generated code asks of a game: an interface for each module, and each instance's parameters.

use std::collections::BTreeMap;

use serde::Serialize;

use super::names::{Case, Namer};
use super::overloads::Sort;
use super::targets::Target;
use super::tree::Type;
use crate::class::{Class, Language};
use crate::engine::{Code, Machine, Question, QuestionKind};
use crate::expr::Value;
use crate::module::{Parameter as Declared, ValueKind};
use crate::project::{InstanceId, Linked, Program};
use crate::text::IdVec;

/// What the generated files and the runtime declare.
const OWN_TYPES: &str =
    "Assembly Classes Engine Event Fields Mask Member Modules Npc Object Parameters State String Tables Task Value";
/// The module through which charts read the members of the game's objects.
pub const MEMBERS_MODULE: &str = "members";

#[derive(Clone, Debug, Serialize)]
pub struct Method {
    /// As the chart spells it.
    pub name: String,
    pub identifier: String,
    pub arguments: usize,
    pub returns: Type,
    pub is_field: bool,
    /// Its first argument is the ticket.
    pub starts_activity: bool,
    /// The chart asks no more of its answer than whether it is true.
    #[serde(skip)]
    pub is_only_tested: bool,
    /// What the game must do once it has been called.
    pub comment: String,
    /// Its number among the calls that wait for an answer.
    #[serde(skip)]
    pub wait: Option<usize>,
}

impl Method {
    fn new(name: String, identifier: String, arguments: usize, returns: Type) -> Self {
        let comment = String::new();
        Self {
            name,
            identifier,
            arguments,
            returns,
            is_field: false,
            starts_activity: false,
            is_only_tested: false,
            comment,
            wait: None,
        }
    }
}

/// What the generated interface declares of it.
impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        let declared = |it: &Self| (it.name.clone(), it.identifier.clone(), it.arguments, it.returns, it.is_field);
        declared(self) == declared(other)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Interface {
    pub identifier: String,
    pub description: String,
    pub methods: Vec<Method>,
    /// The class to fill in, if an instance of the module has none.
    pub skeleton: Option<String>,
    #[serde(skip)]
    module: String,
}

#[derive(Debug, Serialize)]
pub struct Parameter {
    pub name: String,
    pub identifier: String,
    pub kind: Type,
    /// What its declared type takes, even where it has no value.
    pub sort: Sort,
    /// For a number: its least and its greatest value, and whether it is whole, as arguments in the language.
    pub bounds: String,
    pub value: Value,
    /// The value as a literal of the language.
    pub code: String,
    pub description: String,
}

pub struct OfInstance {
    pub identifier: String,
    pub type_name: String,
    pub methods: Vec<Method>,
    pub interface: Option<usize>,
    pub parameters: Vec<Parameter>,
}

pub struct Interfaces {
    pub all: Vec<Interface>,
    pub instances: IdVec<InstanceId, OfInstance>,
    /// For each member that a chart reads of the game's objects, its method in the last interface.
    pub members: BTreeMap<String, String>,
    pub types: Namer,
}

impl OfInstance {
    /// Absent for a parameter that no class can change.
    pub fn method_for(&self, question: &Question, arguments: usize) -> Option<&Method> {
        let name = question.method().unwrap_or(&question.name);
        let is_field = question.method().is_none();
        let mut methods = self.methods.iter();
        methods.find(|method| method.name == name && method.is_field == is_field && method.arguments == arguments)
    }
}

pub fn class_in(linked: &Linked, language: Language) -> Option<&Class> {
    let class = linked.interface.class.as_deref()?;
    if class.language == language { Some(class) } else { None }
}

impl Interfaces {
    pub fn new(program: &Program, machine: &Machine, target: &Target) -> Self {
        let types = Namer::avoiding(OWN_TYPES);
        let mut interfaces = Self { all: Vec::new(), instances: IdVec::new(), members: BTreeMap::new(), types };
        let mut fields = target.namer(MEMBERS_MODULE);
        let mut type_names = Namer::default();
        let mut flat_names = target.namer("");
        for (instance, linked) in program.instances.iter_with_ids() {
            let class = class_in(linked, target.classes);
            let methods = methods(machine, instance, linked, class, target.method_case);
            let mut interface = None;
            if !methods.is_empty() {
                let module = linked.origin.as_ref().unwrap_or(&linked.name);
                interface =
                    Some(interfaces.interface(module, &linked.interface.description, &methods, class.is_none()));
            }
            let mut names = Namer::default();
            let mut parameters = Vec::new();
            for declared in linked.interface.parameters() {
                let identifier = if target.has_flat_parameters {
                    flat_names.name(target.field_case, &[&linked.name, &declared.name])
                } else {
                    names.name(target.field_case, &[&declared.name])
                };
                parameters.push(parameter(linked, declared, target, identifier));
            }
            interfaces.instances.push(OfInstance {
                identifier: fields.name(target.field_case, &[&linked.name]),
                type_name: type_names.name(Case::Pascal, &[&linked.name]),
                parameters,
                methods,
                interface,
            });
        }
        interfaces.add_members(machine, target.method_case);
        interfaces
    }

    fn add_members(&mut self, machine: &Machine, case: Case) {
        let mut names = Namer::default();
        for code in machine.charted().flat_map(|instance| machine.code_of(instance)) {
            let read = match code {
                Code::Member(_, name) => std::slice::from_ref(name),
                Code::AsRecord(_, members) => members,
                _ => &[],
            };
            for name in read {
                self.members.entry(name.clone()).or_insert_with(|| names.name(case, &[&format!("{name} of")]));
            }
        }
        let mut methods = Vec::new();
        for (name, identifier) in self.members.clone() {
            methods.push(Method::new(name, identifier, 1, Type::Value));
        }
        if !methods.is_empty() {
            self.interface("Members", "The members that charts read of the game's objects.", &methods, true);
        }
    }

    /// Instances of one module share theirs, unless a copy has been edited to call something else.
    fn interface(&mut self, module: &str, description: &str, methods: &[Method], needs_skeleton: bool) -> usize {
        let known = self.all.iter().position(|other| other.module == module && other.methods == methods);
        let index = known.unwrap_or(self.all.len());
        if known.is_none() {
            self.all.push(Interface {
                identifier: self.types.name(Case::Pascal, &[&format!("{module} calls")]),
                description: description.to_owned(),
                methods: methods.to_vec(),
                skeleton: None,
                module: module.to_owned(),
            });
        }
        if needs_skeleton && self.all[index].skeleton.is_none() {
            self.all[index].skeleton = Some(self.types.name(Case::Pascal, &[&format!("{module} module")]));
        }
        index
    }
}

/// What tells the methods of an interface apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Usage<'a> {
    name: &'a str,
    is_field: bool,
    arguments: usize,
}

fn methods(machine: &Machine, instance: InstanceId, linked: &Linked, class: Option<&Class>, case: Case) -> Vec<Method> {
    let mut uses = BTreeMap::new();
    for code in machine.code_of(instance) {
        let Code::Ask(question, arguments) = code else { continue };
        let question = &machine.questions[*question];
        let name = question.method().unwrap_or(&question.name);
        let is_field = question.kind == QuestionKind::Field;
        let member = class.and_then(|class| class.member_type(name));
        if is_field && member.is_none() && linked.interface.parameters().any(|parameter| parameter.name == name) {
            continue;
        }
        let is_boolean = class.is_none() || matches!(member, Some("bool" | "boolean"));
        let needed = match (question.is_read, question.is_tested || is_field) {
            (false, false) => Type::Void,
            (false, true) if is_boolean => Type::Boolean,
            _ => Type::Value,
        };
        let usage = Usage { name, is_field, arguments: arguments.len() };
        let (returns, is_read) = uses.entry(usage).or_insert((needed, false));
        *returns = needed.max(*returns);
        *is_read |= question.is_read;
    }
    let mut names = Namer::avoiding("npc world answer target");
    let mut methods = Vec::new();
    for (Usage { name, is_field, arguments }, (returns, is_read)) in uses {
        let identifier = names.name(case, &[name]);
        let plain = Method::new(name.to_owned(), identifier, arguments, returns);
        methods.push(Method { is_field, is_only_tested: !is_read, ..plain });
    }
    methods
}

fn parameter(linked: &Linked, declared: &Declared, target: &Target, identifier: String) -> Parameter {
    let value = linked.typed_value(declared);
    Parameter {
        name: declared.name.clone(),
        identifier,
        kind: match value {
            Value::Boolean(_) => Type::Boolean,
            Value::Number(_) => Type::Number,
            _ => Type::Value,
        },
        sort: match declared.kind {
            ValueKind::Boolean => Sort::Boolean,
            ValueKind::Integer { .. } | ValueKind::Number { .. } => Sort::Number,
            ValueKind::Character | ValueKind::Text => Sort::Text,
        },
        bounds: bounds_of(declared.kind, target),
        code: target.printer.parameter_value(&value),
        value,
        description: declared.description.clone(),
    }
}

fn bounds_of(kind: ValueKind, target: &Target) -> String {
    let (least, greatest, is_whole) = match kind {
        ValueKind::Integer { min, max } => (min as f64, max as f64, true),
        ValueKind::Number { max } => (-max, max, false),
        _ => return String::new(),
    };
    let arguments = [Value::Number(least), Value::Number(greatest), Value::Boolean(is_whole)];
    arguments.map(|value| target.printer.parameter_value(&value)).join(", ")
}
