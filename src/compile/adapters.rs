//! How an instance's interface, parameters and references reach its class, which is not edited for them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::code_type::{CodeType, vector_in_class};
use super::interfaces::{Interfaces, Method, class_in};
use super::overloads::{Overload, Sort, overloads, sort_of};
use super::targets::Target;
use crate::class::{self, Class, Directive, Field, Initial, Language, Signal, simple_type, with_names_replaced};
use crate::engine::Machine;
use crate::expr::Value;
use crate::module::{Activities, Pace};
use crate::project::{InstanceId, Program};
use crate::text::{Diagnostic, Result, count, names};

/// The name that an instance's class has in the export, and the file that declares it.
pub struct Exported {
    pub name: String,
    pub file: String,
    /// The file is the game's own, and is not in the export.
    pub is_linked: bool,
    /// The names of the copies that its sources use, by the names of the types that were copied.
    pub type_names: BTreeMap<String, String>,
}

/// A class, as templates see it.
#[derive(Serialize)]
pub struct Adapted {
    name: String,
    package: String,
    full_name: String,
    file: String,
    is_linked: bool,
    pub adapter: String,
    imports: BTreeSet<String>,
    directives: Vec<Directive>,
    /// Those of its superclasses, where they are others.
    other_packages: BTreeSet<String>,
    /// The engine runs its coroutines.
    starts_coroutines: bool,
    has_unreal_texts: bool,
    /// Each that a parameter, a reference or a call of the chart needs, and that is not public.
    hidden_fields: BTreeMap<String, FieldAccess>,
    is_task: bool,
    is_made_here: bool,
    is_public: bool,
    is_static: bool,
    /// For each method of the interface, the members that may answer it.
    calls: Vec<Vec<Answerer>>,
    references: Vec<Reference>,
    signals: Vec<Signalled>,
    /// It has a method `update` that takes the seconds, and that the chart does not call.
    has_update: bool,
}

#[derive(Serialize)]
struct Signalled {
    name: String,
    /// As the project names it.
    event: String,
    arguments: Vec<String>,
}

/// A field, or one overload of a method.
#[derive(Serialize)]
struct Answerer {
    arguments: Vec<CodeType>,
    returns: CodeType,
    is_static: bool,
    is_variadic: bool,
    throws: bool,
    /// For a field.
    is_hidden: bool,
    is_only_tested: bool,
    pace: Pace,
    /// It runs as an activity. The ticket comes before the arguments, and the class is not given it.
    keeps_ticket: bool,
    /// Its last parameter is a `CancellationToken`.
    takes_token: bool,
    /// It is called to cancel an activity that the generated code runs.
    cancels: bool,
}

#[derive(Serialize)]
pub struct ParameterField {
    #[serde(flatten)]
    declared: CodeType,
    #[serde(flatten)]
    access: FieldAccess,
    /// The engine's inspector shows it, and wins where it is set there.
    is_inspected: bool,
    /// The value that the class's own text gives it, as a literal. Absent if that is not known.
    initial: Option<String>,
}

#[derive(Serialize)]
struct FieldAccess {
    is_static: bool,
    /// Code outside the class cannot name it.
    is_hidden: bool,
    /// Or it can only read it.
    is_set_privately: bool,
    needs_subclass: bool,
    condition: String,
}

impl FieldAccess {
    fn of(field: &Field) -> Self {
        Self {
            is_static: field.is_static,
            is_hidden: !field.is_public,
            is_set_privately: !field.is_public || field.is_set_privately || field.is_write_only,
            needs_subclass: needs_subclass(field),
            condition: field.condition.clone(),
        }
    }
}

#[derive(Serialize)]
struct Reference {
    field: String,
    #[serde(flatten)]
    access: FieldAccess,
    provider: String,
}

pub struct Adapter<'a> {
    pub target: &'a Target,
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub interfaces: &'a Interfaces,
    pub instance: InstanceId,
    pub class: &'a Class,
    pub exported: &'a Exported,
}

/// C++ has no pointer to a bit field, nor to a reference. Only a subclass can make those public.
fn can_reach(field: &Field) -> bool {
    field.is_public || field.is_protected || !needs_subclass(field)
}

fn needs_subclass(field: &Field) -> bool {
    field.is_bit_field || field.type_name.ends_with('&')
}

fn out_of_reach(field: &Field, need: &str) -> Diagnostic {
    field.place.clone().error(format!("The compiled NPC must {need} `{}`, so it has to be public.", field.name))
}

impl Adapter<'_> {
    pub fn describe(&self, adapter: &str) -> Result<Adapted> {
        let class = self.class;
        let package = &class.lineage[0].package;
        if self.target.adapts_from_outside && !class.construction.is_public && !package.is_empty() {
            let name = class.simple_name();
            let message = format!("The compiled NPC must hold an object of {name}, so the class has to be public.");
            return Err(class.sources[0].place(0..0).error(message));
        }
        let imports = class.imports.iter().map(|import| import.name.clone());
        let imports_sheaf = imports.clone().any(|name| name.to_lowercase().starts_with("sheaf"));
        let names_it_in_full = |text: &str| ["Sheaf.Task", "sheaf.Task"].iter().any(|name| text.contains(name));
        let knows_sheaf = imports_sheaf || class.sources.iter().any(|source| names_it_in_full(&source.text));
        let is_namespace =
            |name: &String| class.sources.iter().any(|source| source.text.contains(&format!("using {name};")));
        let methods = &self.interfaces.instances[self.instance].methods;
        let packages = class.lineage.iter().map(|declared| declared.package.clone());
        let references = self.references()?;
        let mut calls = Vec::new();
        for method in methods {
            let mut answerers = self.answerers(method)?;
            for answerer in &mut answerers {
                answerer.is_only_tested = method.is_only_tested;
            }
            calls.push(answerers);
        }
        Ok(Adapted {
            name: self.exported.name.clone(),
            package: package.clone(),
            full_name: class.qualify(package, &self.exported.name),
            file: self.exported.file.clone(),
            is_linked: self.exported.is_linked,
            adapter: adapter.to_owned(),
            imports: imports.filter(is_namespace).collect(),
            directives: class.directives.clone(),
            other_packages: packages.filter(|other| !other.is_empty() && other != package).collect(),
            starts_coroutines: class.supertypes.iter().any(|name| name.ends_with("Behaviour")),
            has_unreal_texts: class.type_words.iter().any(|word| matches!(word.text(), "FString" | "FName" | "FText")),
            hidden_fields: self.hidden_fields(&references),
            is_task: class.supertypes.contains("Task") && knows_sheaf,
            is_made_here: class.construction.is_plain && !class.construction.extends_stranger,
            is_public: class.construction.is_public,
            is_static: class.construction.is_static,
            calls,
            references,
            signals: self.signals(),
            has_update: methods.iter().all(|method| method.name != "update")
                && class.methods.iter().any(|it| it.name == "update" && it.signatures[0].types_for(1).is_some()),
        })
    }

    fn signals(&self) -> Vec<Signalled> {
        let renames = self.program.instances[self.instance].renames();
        let mut found = Vec::new();
        for Signal { name, arguments, .. } in &self.class.signals {
            let event = renames.get(name.as_str()).copied().unwrap_or(name).to_owned();
            let arguments = arguments.iter().map(|(argument, _)| argument.clone()).collect();
            found.push(Signalled { name: name.clone(), event, arguments });
        }
        found
    }

    fn hidden_fields(&self, references: &[Reference]) -> BTreeMap<String, FieldAccess> {
        let own = &self.interfaces.instances[self.instance];
        let mut needed = BTreeSet::from_iter(references.iter().map(|reference| &reference.field));
        needed.extend(own.parameters.iter().map(|parameter| &parameter.name));
        needed.extend(own.methods.iter().filter(|method| method.is_field).map(|method| &method.name));
        let hidden = self.class.fields.iter().filter(|field| !field.is_public && can_reach(field));
        hidden.filter(|field| needed.contains(&field.name)).map(|it| (it.name.clone(), FieldAccess::of(it))).collect()
    }

    fn type_of(&self, written: &str) -> CodeType {
        let is_plain = !written.is_empty() && !written.ends_with(['*', ']']);
        let enumerators = if is_plain { self.class.types.enumerators.get(simple_type(written)) } else { None };
        CodeType {
            name: self.name_outside(written),
            simple_name: simple_type(written).to_owned(),
            kind: sort_of(written, self.class.language),
            enumerators: enumerators.cloned().unwrap_or_default(),
            vector: vector_in_class(written, &self.program.game),
        }
    }

    /// A type that the class names, as its adapter must. One in another package takes no type arguments.
    fn name_outside(&self, mut written: &str) -> String {
        let class = self.class;
        if self.target.adapts_from_outside {
            written = written.split('<').next().unwrap_or(written);
        }
        with_names_replaced(written, |name| {
            let mut owner = String::new();
            if class.types.nested.contains(name) {
                owner = class.qualify(&class.lineage[0].package, &self.exported.name);
            } else if self.target.adapts_from_outside && written.starts_with(name) && !name.is_empty() {
                let is_object = sort_of(name, class.language) == Sort::Object;
                owner = class.language.package_of(class, name, is_object).to_owned();
            }
            Some(class.qualify(&owner, self.exported.type_names.get(name).map_or(name, String::as_str)))
        })
    }

    fn answerer(&self, arguments: &[&str], returns: &str, is_static: bool) -> Answerer {
        Answerer {
            arguments: arguments.iter().map(|name| self.type_of(name)).collect(),
            returns: self.type_of(returns),
            is_static,
            is_variadic: false,
            throws: false,
            is_hidden: false,
            is_only_tested: false,
            pace: Pace::Instant,
            keeps_ticket: false,
            takes_token: false,
            cancels: false,
        }
    }

    fn answerers(&self, wanted: &Method) -> Result<Vec<Answerer>> {
        let class = self.class;
        if wanted.is_field {
            if let Some(field) = class.fields.iter().find(|field| field.name == wanted.name) {
                if !can_reach(field) {
                    return Err(out_of_reach(field, "read"));
                }
                if field.is_write_only {
                    let message = format!("The chart reads `{}`, so it needs a public `get`.", field.name);
                    return Err(field.place.clone().error(message));
                }
                let plain = self.answerer(&[], &field.type_name, field.is_static);
                return Ok(vec![Answerer { is_hidden: !field.is_public, ..plain }]);
            }
        } else if let Some(method) = class.methods.iter().find(|method| method.name == wanted.name) {
            return self.overloads_of(method, wanted.arguments);
        } else if self.activities().is_cancel_of_long_call(&wanted.name) {
            return Ok(vec![Answerer { cancels: true, pace: Pace::Absent, ..self.answerer(&[], "void", false) }]);
        }
        if class.construction.extends_stranger {
            return Ok(vec![self.answerer(&vec![""; wanted.arguments], "", false)]);
        }
        Err(self.missing(&wanted.name))
    }

    fn overloads_of(&self, method: &class::Method, arguments: usize) -> Result<Vec<Answerer>> {
        let name = &method.name;
        if !method.is_public {
            return Err(method.place.clone().error(format!("The chart calls `{name}`, so it has to be public.")));
        }
        let activities = self.activities();
        let keeps_ticket = activities.is_long_call(name) && arguments > 0;
        let arguments = arguments - usize::from(keeps_ticket);
        let mut found = overloads(method, arguments + 1, self.class.language);
        found.retain(|overload| overload.types.last().is_some_and(|last| simple_type(last) == "CancellationToken"));
        if found.is_empty() {
            found = overloads(method, arguments, self.class.language);
        }
        let mut answerers = Vec::new();
        for Overload { signature, types } in found {
            answerers.push(Answerer {
                is_variadic: signature.rest.is_some(),
                throws: signature.throws,
                pace: Pace::of(signature, self.class.language),
                keeps_ticket,
                takes_token: types.len() > arguments,
                cancels: activities.is_cancel_of_long_call(name),
                ..self.answerer(&types[..arguments], &signature.returns, signature.is_static)
            });
        }
        if answerers.is_empty() {
            let given = count(arguments, "argument");
            let message = format!("The chart gives `{name}` {given}, and it cannot be called with that.");
            return Err(method.place.clone().error(message));
        }
        Ok(answerers)
    }

    fn activities(&self) -> Activities<'_> {
        Activities::of(self.program.instances[self.instance].module.chart.as_deref(), self.class)
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let mut questions = self.machine.questions.iter().filter(|question| question.instance == self.instance);
        let place = match questions.find(|question| question.method().unwrap_or(&question.name) == name) {
            Some(first_use) => first_use.place.clone(),
            None => self.class.sources[0].place(0..0),
        };
        place
            .error(format!("The chart uses `this.{name}`, which the class {} does not have.", self.class.simple_name()))
    }

    /// The field that takes a parameter. Absent if there is none, or it keeps its own value.
    pub fn field_for(&self, parameter: &str) -> Result<Option<ParameterField>> {
        let linked = &self.program.instances[self.instance];
        let Some(field) = self.class.fields.iter().find(|field| field.name == parameter) else { return Ok(None) };
        let parameter = linked.interface.parameter(&linked.name, parameter)?;
        let value = linked.value(parameter);
        if !can_reach(field) {
            let own = if let Initial::Literal(text) = &field.initial { parameter.kind.parse(text).ok() } else { None };
            return if value == own.as_deref() { Ok(None) } else { Err(out_of_reach(field, "set")) };
        }
        let mut declared = self.type_of(&field.type_name);
        // Of an enumeration that another file declares, the name that is set is the only one known.
        if declared.kind == Sort::Object
            && declared.enumerators.is_empty()
            && let Some(name) = value.and_then(|value| value.rsplit(':').next())
            && names::is_identifier(name)
        {
            declared.enumerators.push(name.to_owned());
        }
        let is_shown = (field.is_public || field.is_marked) && !field.is_static && !field.is_internal;
        Ok(Some(ParameterField {
            is_inspected: is_shown && !field.is_write_only && self.class.construction.extends_stranger,
            initial: self.initial_value(field, &declared).map(|value| self.target.printer.parameter_value(&value)),
            access: FieldAccess::of(field),
            declared,
        }))
    }

    /// In C++, a constructor that was not imported may give it one.
    fn initial_value(&self, field: &Field, declared: &CodeType) -> Option<Value> {
        let text = match &field.initial {
            Initial::Literal(text) => text.as_str(),
            Initial::Absent if self.class.language != Language::Cpp => "",
            _ => return None,
        };
        match declared.kind {
            Sort::Boolean => Some(Value::Boolean(text == "true")),
            Sort::Number if text.is_empty() => Some(Value::Number(0.0)),
            Sort::Number => text.parse().ok().map(Value::Number),
            Sort::Text => Some(Value::text(text)),
            Sort::Object => None,
        }
    }

    fn references(&self) -> Result<Vec<Reference>> {
        let language = self.class.language;
        let mut found = Vec::new();
        for reference in &self.program.instances[self.instance].references {
            let Some(provider) = reference.provider else { continue };
            if class_in(&self.program.instances[provider], language).is_none() {
                continue;
            }
            for field in self.class.fields.iter().filter(|field| !field.is_final) {
                if language.referred_by(&field.type_name) != Some(&reference.type_name) {
                    continue;
                }
                if !can_reach(field) {
                    return Err(out_of_reach(field, "set"));
                }
                let provider = self.interfaces.instances[provider].identifier.clone();
                found.push(Reference { field: field.name.clone(), access: FieldAccess::of(field), provider });
            }
        }
        Ok(found)
    }
}
