//! The whole context, and what keeps a project from having one.

use serde_json::{Value as Json, json};

use super::instances::{self, Instance};
use super::{code, legend, masks, states};
use crate::compile::compilation::Compilation;
use crate::compile::contract::{Body, note_waits};
use crate::compile::interfaces::{Interfaces, MEMBERS_MODULE};
use crate::compile::names::{Case, Namer};
use crate::compile::targets::Target;
use crate::engine::{Machine, QuestionKind};
use crate::project::InstanceId;
use crate::text::{Diagnostic, IdVec, Result};

const MAX_STATES: usize = 30_000;

/// Refuses what cannot be compiled.
pub fn context(compilation: &Compilation) -> Result<Json> {
    let machine =
        Machine::new(compilation.program).map_err(|(instance, error)| compilation.blamed_on(instance, error))?;
    match refusals_in_charts(compilation, &machine).into_iter().next() {
        Some((Some(instance), refusal)) => Err(compilation.blamed_on(instance, refusal)),
        Some((None, refusal)) => Err(refusal),
        None => describe(compilation, &machine),
    }
}

/// Each reason why it cannot be compiled, with the instance that is to blame. A class gives its first alone.
pub fn refusals(compilation: &Compilation, machine: &Machine) -> Vec<(Option<InstanceId>, Diagnostic)> {
    let mut refusals = refusals_in_charts(compilation, machine);
    let interfaces = Interfaces::new(compilation.program, machine, spelling(compilation));
    for index in compilation.program.instances.ids() {
        if let Err(refusal) = instances::describe(compilation, machine, &interfaces, index, "") {
            refusals.push((Some(index), refusal));
        }
    }
    refusals
}

fn spelling(compilation: &Compilation) -> &'static Target {
    compilation.target.unwrap_or(Target::for_identifiers())
}

fn refusals_in_charts(compilation: &Compilation, machine: &Machine) -> Vec<(Option<InstanceId>, Diagnostic)> {
    let Some(target) = compilation.target else { return Vec::new() };
    let mut refusals = Vec::new();
    for question in &machine.questions {
        let what = match question.kind {
            _ if !question.is_outside_language() => continue,
            QuestionKind::NotRun if question.place.text().starts_with('<') => "This element",
            _ => "This expression",
        };
        let message = format!("{what} cannot be compiled. {}", question.advice());
        refusals.push((Some(question.instance), question.place.clone().error(message)));
    }
    if machine.states.len().max(machine.events.count()) > MAX_STATES {
        refusals.push((None, Diagnostic::new("A compiled NPC may have 30,000 states, and as many events.")));
    } else if let Some(message) = (target.size_refusal)(machine) {
        refusals.push((None, Diagnostic::new(message)));
    }
    refusals
}

fn describe(compilation: &Compilation, machine: &Machine) -> Result<Json> {
    let Compilation { name, project, program, target, crowd, .. } = *compilation;
    let spelling = spelling(compilation);
    let mut interfaces = Interfaces::new(program, machine, spelling);
    let waits = note_waits(program, machine, &mut interfaces);
    let mut adapter_names = IdVec::<InstanceId, _>::new();
    for linked in &program.instances {
        adapter_names.push(interfaces.types.name(Case::Pascal, &[&format!("{name} {} adapter", linked.name)]));
    }
    let mut described = IdVec::<InstanceId, _>::new();
    for (index, adapter_name) in adapter_names.iter_with_ids() {
        let instance = instances::describe(compilation, machine, &interfaces, index, adapter_name);
        described.push(instance.map_err(|error| compilation.blamed_on(index, error))?);
    }
    let events = states::events(program, machine, spelling);
    let mut context = json!({
        "project": name,
        "namespace": Namer::default().name(Case::Snake, &[name, "ai"]),
        "type_name": Namer::default().name(Case::Pascal, &[name]),
        "description": if project.description.is_empty() { "One NPC's charts." } else { &project.description },
        "game": program.game.name,
        "fingerprint": machine.fingerprint(),
        "max_deliveries": machine.max_deliveries,
        "code": target.map(|target| code::charts(compilation, target, machine, &interfaces, &events)),
        "runtime": target.map(code::runtime),
        "events": events,
        "states": states::states(machine, spelling.constant_case),
        "next_alike": states::next_alike(machine),
        "masks": masks::describe(compilation, machine, &interfaces, &described, spelling)?,
        "members": [],
        "modules": modules(&described, &interfaces),
        "body": target.map(|target| Body::new(program, machine, &interfaces, target)),
        "waits": waits,
        "interfaces": interfaces.all,
        "instances": &*described,
    });
    if let Some(crowd) = crowd {
        context["masks"] = crowd.masks(spelling.constant_case);
        context["members"] = crowd.members(machine, &interfaces, spelling, |instance, parameter| {
            described[instance].parameters[parameter].is_out_of_reach
        })?;
    }
    context["legend"] = legend::describe(compilation, machine, &context["masks"]);
    Ok(context)
}

fn modules(instances: &[Instance], interfaces: &Interfaces) -> Vec<Json> {
    let mut modules = Vec::new();
    for instance in instances.iter().filter(|instance| instance.interface.is_some()) {
        modules.push(json!({
            "identifier": instance.identifier,
            "interface": instance.interface,
            "has_class": instance.class.is_some(),
            "adapter": instance.class.as_ref().map(|class| &class.adapter),
        }));
    }
    if !interfaces.members.is_empty() {
        modules.push(json!({"identifier": MEMBERS_MODULE, "interface": interfaces.all.last()}));
    }
    modules
}
