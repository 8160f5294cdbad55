//! The body: one typed method for each call of the modules that have no class, however many of them make it.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::flows::{Findings, Flows, Holder};
use super::waits::add_sentence;
use crate::compile::code_type::{CodeType, Plain};
use crate::compile::interfaces::{Interface, Interfaces, MEMBERS_MODULE, Method, class_in};
use crate::compile::targets::Target;
use crate::compile::tree::Type;
use crate::engine::Machine;
use crate::module::standard_body::{SOLDIER_MARKS, STANDARD_MARKS};
use crate::module::{Game, MethodSignature};
use crate::project::{Linked, Program};
use crate::text::{Diagnostic, count, list};

#[derive(Default, Serialize)]
pub struct Body<'a> {
    /// In the order of their names. Two with one name differ in the types of their arguments.
    methods: Vec<BodyMethod>,
    modules: Vec<Served<'a>>,
    /// It has calls of the standard body.
    is_standard: bool,
    /// It has the shooter's older names for those.
    is_soldier: bool,
}

#[derive(Serialize)]
struct BodyMethod {
    name: String,
    identifier: String,
    arguments: Vec<Argument>,
    returns: Option<CodeType>,
    comment: String,
    reads_member: bool,
    #[serde(skip)]
    callers: Vec<String>,
    #[serde(skip)]
    grounds: Grounds,
}

/// What the type of an answer rests on. Where modules disagree, the later of these wins.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grounds {
    Unused,
    OnlyTested,
    Guessed,
    Written,
}

#[derive(Serialize)]
struct Argument {
    identifier: String,
    #[serde(flatten)]
    declared: CodeType,
}

/// One of `Modules`, whose calls go to the body.
#[derive(Serialize)]
struct Served<'a> {
    name: &'a str,
    identifier: &'a str,
    interface: &'a Interface,
    /// For each method of the interface, its place among the body's.
    calls: Vec<usize>,
}

impl<'a> Body<'a> {
    pub fn new(program: &'a Program, machine: &Machine, interfaces: &'a Interfaces, target: &Target) -> Self {
        let mut body = Self::default();
        for (instance, linked) in program.instances.iter_with_ids() {
            let own = &interfaces.instances[instance];
            let (Some(interface), None) = (own.interface, class_in(linked, target.classes)) else { continue };
            let typist = Typist { flows: Flows::of(machine, instance, linked), linked, game: &program.game, target };
            let calls = own.methods.iter().map(|method| body.add(typist.typed(method), target)).collect();
            let interface = &interfaces.all[interface];
            body.modules.push(Served { name: &linked.name, identifier: &own.identifier, interface, calls });
        }
        if let (false, Some(interface)) = (interfaces.members.is_empty(), interfaces.all.last()) {
            let calls =
                interface.methods.iter().map(|method| body.add(member_reader(method, target), target)).collect();
            body.modules.push(Served { name: "Members", identifier: MEMBERS_MODULE, interface, calls });
        }
        body.sort_and_name(target);
        let has = |name: &&str| body.methods.iter().any(|method| method.name == *name);
        body.is_standard = body.methods.iter().any(|it| STANDARD_MARKS.contains(&(&it.name, it.arguments.len())));
        body.is_soldier = SOLDIER_MARKS.iter().all(has);
        body
    }

    /// Returns its place.
    fn add(&mut self, added: BodyMethod, target: &Target) -> usize {
        let types = |method: &BodyMethod| Vec::from_iter(method.arguments.iter().map(|it| it.declared.name.clone()));
        let is_same = |it: &BodyMethod| {
            let fits = if target.has_overloads {
                types(it) == types(&added)
            } else {
                it.arguments.len() == added.arguments.len()
            };
            it.name == added.name && fits
        };
        let known = self.methods.iter().position(is_same);
        let Some(place) = known else {
            self.methods.push(added);
            return self.methods.len() - 1;
        };
        let shared = &mut self.methods[place];
        for (argument, other) in shared.arguments.iter_mut().zip(&added.arguments) {
            if argument.declared.name != other.declared.name {
                argument.declared = CodeType::plain(Plain::Value, target);
            }
        }
        if added.grounds > shared.grounds {
            shared.grounds = added.grounds;
            shared.returns = added.returns;
        } else if added.grounds == shared.grounds && added.returns != shared.returns {
            shared.returns = Some(CodeType::plain(Plain::Value, target));
        }
        add_sentence(&mut shared.comment, &added.comment);
        shared.callers.extend(added.callers);
        place
    }

    fn sort_and_name(&mut self, target: &Target) {
        let mut numbered = Vec::from_iter(std::mem::take(&mut self.methods).into_iter().enumerate());
        numbered.sort_by(|(_, one), (_, other)| one.name.cmp(&other.name));
        let mut namer = target.namer("");
        let mut identifiers = HashMap::new();
        let mut new_places = HashMap::new();
        for (old_place, mut method) in numbered {
            let form = if target.has_overloads { 0 } else { method.arguments.len() };
            let identifier = identifiers.entry((method.name.clone(), form));
            method.identifier = identifier.or_insert_with(|| namer.name(target.method_case, &[&method.name])).clone();
            if !method.callers.is_empty() {
                method.comment = format!("For {}. {}", list(&method.callers), method.comment).trim().to_owned();
            }
            new_places.insert(old_place, self.methods.len());
            self.methods.push(method);
        }
        for place in self.modules.iter_mut().flat_map(|module| &mut module.calls) {
            *place = new_places[place];
        }
    }
}

fn member_reader(method: &Method, target: &Target) -> BodyMethod {
    let value = CodeType::plain(Plain::Value, target);
    BodyMethod {
        name: format!("{}Of", method.name),
        identifier: String::new(),
        arguments: vec![Argument { identifier: "owner".to_owned(), declared: value.clone() }],
        returns: Some(value),
        comment: format!("A chart reads the member {} of one of the game's objects.", method.name),
        reads_member: true,
        callers: Vec::new(),
        grounds: Grounds::Guessed,
    }
}

/// Gives one instance's calls their types: those that the designer has written, or else those that the chart shows.
struct Typist<'a> {
    flows: Flows<'a>,
    linked: &'a Linked,
    game: &'a Game,
    target: &'a Target,
}

impl<'a> Typist<'a> {
    fn typed(&self, method: &'a Method) -> BodyMethod {
        let signature = signature_of(self.linked, method).and_then(Result::ok);
        let (declared, returns) = match signature {
            Some(it) if it.arguments.len() == method.arguments => (it.arguments, it.returns),
            _ => (Vec::new(), None),
        };
        let call = (method.name.as_str(), method.arguments);
        let mut namer = self.target.namer("body");
        let mut arguments = Vec::new();
        for place in 0..method.arguments {
            let holder = Holder::Argument { call, place };
            let findings = self.flows.about(holder);
            let (name, written) = declared.get(place).copied().unzip();
            let name = name.or(self.flows.name_of(holder)).unwrap_or_else(|| name_by_type(&findings.types));
            let identifier = namer.name(self.target.field_case, &[name]);
            arguments.push(Argument { identifier, declared: self.type_of(written.flatten(), &findings) });
        }
        let grounds = match method.returns {
            _ if returns.is_some() => Grounds::Written,
            Type::Void => Grounds::Unused,
            Type::Boolean => Grounds::OnlyTested,
            _ => Grounds::Guessed,
        };
        let returns = match grounds {
            Grounds::Unused => None,
            Grounds::OnlyTested => Some(CodeType::plain(Plain::Boolean, self.target)),
            _ => Some(self.type_of(returns, &self.flows.about(Holder::Answer { call }))),
        };
        BodyMethod {
            name: method.name.clone(),
            identifier: String::new(),
            arguments,
            returns,
            comment: method.comment.clone(),
            reads_member: false,
            callers: vec![self.linked.name.clone()],
            grounds,
        }
    }

    /// A `Value` wherever the chart leaves a doubt.
    fn type_of(&self, written: Option<&str>, findings: &Findings) -> CodeType {
        if let Some(written) = written {
            return CodeType::written(written, self.game, self.target);
        }
        let mut types = Vec::new();
        for written in &findings.types {
            // Arithmetic may take a whole number anywhere.
            let is_whole = Plain::of(written) == Plain::Whole && !self.game.types.contains_key(written);
            types.push(CodeType::written(if is_whole { "number" } else { written }, self.game, self.target));
        }
        types.dedup();
        match types.pop() {
            Some(only) if types.is_empty() && (only.takes_null() || !findings.may_be_null) => only,
            _ => CodeType::plain(Plain::Value, self.target),
        }
    }
}

fn name_by_type(types: &BTreeSet<String>) -> &str {
    let Some(only) = types.first() else { return "value" };
    match Plain::of(only) {
        _ if types.len() > 1 || ["any", "object", "Object"].contains(&only.as_str()) => "value",
        Plain::Boolean => "flag",
        Plain::Whole | Plain::Number => "number",
        Plain::Text => "text",
        Plain::Nothing | Plain::Value => only,
    }
}

fn signature_of<'a>(linked: &'a Linked, method: &Method) -> Option<Result<MethodSignature<'a>, Diagnostic>> {
    let written = linked.module.definition.methods.get(&method.name)?.signature.as_deref()?;
    Some(MethodSignature::parse(written))
}

/// Why a signature that the designer has written suits no call of its method.
pub fn misfit_in(linked: &Linked, methods: &[Method]) -> Option<Diagnostic> {
    for method in methods {
        let declared = match signature_of(linked, method) {
            Some(Ok(signature)) => signature.arguments.len(),
            Some(Err(error)) => return Some(error),
            None => continue,
        };
        if !methods.iter().any(|other| other.name == method.name && other.arguments == declared) {
            let name = &method.name;
            let given = count(method.arguments, "argument");
            return Some(Diagnostic::new(format!(
                "The chart gives `{name}` {given}, and its signature has {declared}. \
                An activity is given its ticket first."
            )));
        }
    }
    None
}
