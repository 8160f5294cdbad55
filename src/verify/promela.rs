//! A project and its specs in Promela, for Spin.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::budget::{Budget, Undecided};
use super::claim::Claim;
use super::data::{Dataflow, Precision};
use super::model::Model;
use super::possible::Possible;
use super::promela_claims::claim;
use super::promela_model::{Writer, comment};
use super::property::{Property, watched_by};
use super::reasons::{datum_name, too_vague};
use super::spec::Spec;
use super::verifier::hidden_sends;
use crate::engine::Machine;
use crate::project::Program;
use crate::text::{Diagnostic, Result, list, refuse};

const USAGE: &str = concat!(
    "/* spin -a FILE && gcc -O2 -DNOREDUCE -DVECTORSZ=4096 -o pan pan.c && ./pan -a -m1000000 -N spec1\n",
    "   A failed `assert(!runaway)` is a runaway. Compile with -DNOCLAIM -DSAFETY to look for those alone.\n",
    "   Time is not carried: a pending timer fires sooner or later, in any order with the others. */",
);

const MORE_RUNS: &str = "So Spin may find a run that the data rules out.";

pub fn promela(project: &str, program: &Program, specs: &[(String, Spec)]) -> Result<String> {
    let machine = Arc::new(Machine::new(program).map_err(|(_, error)| error)?);
    let model = Model::new(machine, &Budget::default());
    let (_, hidden) = hidden_sends(program, &model.machine);
    if let Some(Undecided(reason)) = hidden.or_else(|| model.gap()) {
        refuse!("Spin would check less than the project does. {reason}");
    }
    let mut properties = Vec::new();
    for (name, spec) in specs {
        properties.push(property_of(&model.machine, name, spec)?);
    }
    let (model, about_data) = with_data(model, specs, &properties);
    let possible = Possible::new(&model, &Default::default());
    let mut writer = Writer::new(&model);
    let mut claims = String::new();
    for (index, ((name, spec), property)) in specs.iter().zip(&properties).enumerate() {
        let is_left_out = !is_exported(spec, property) || too_vague(&possible, &property.monitor.atoms).is_some();
        let meaning = match spec.claim {
            _ if is_left_out => " Only Sheaf checks this one.",
            Claim::CanReach(_) => " An error from Spin means that it can.",
            _ => "",
        };
        claims += &format!("\n{}\n", comment(&format!("{name}: {}.{meaning}", spec.words())));
        if !is_left_out {
            let atoms = writer.declare_atoms(&property.monitor.atoms);
            let fair = writer.declare_fairness(&model.fairness(&property.fair, !property.monitor.is_safety()));
            claims += &claim(&format!("spec{}", index + 1), property, &atoms, &fair)?;
        }
    }
    let heading = comment(&format!("{project}, exported by Sheaf."));
    Ok(format!("{heading}\n{USAGE}\n{}\n\n{}{claims}", comment(&about_data), writer.model_text()))
}

fn is_exported(spec: &Spec, property: &Property) -> bool {
    property.rule.is_none() && !spec.claim.is_question()
}

/// With all the data that can decide anything, or with none if that is too much. The sentence says what it has.
fn with_data(model: Model, specs: &[(String, Spec)], properties: &[Property]) -> (Model, String) {
    let mut watched = Vec::new();
    for (_, property) in specs.iter().zip(properties).filter(|((_, spec), property)| is_exported(spec, property)) {
        watched.extend(watched_by(&property.monitor.atoms));
    }
    let flow = Arc::new(Dataflow::new(&model.machine, &watched));
    let precision = Precision::default().with(&flow, flow.shapes.keys().copied());
    let mut refined = model.refined(flow.clone(), precision.clone(), &Budget::default());
    if refined.gap().is_some() {
        return (model, format!("Data is not carried, since it has too many values. {MORE_RUNS}"));
    }
    // More values are worth the longer text only where they are all the values.
    if refined.overflowing().next().is_some()
        && let Some(finer) = precision.with_more_values()
    {
        let exact = refined.refined(flow, finer, &Budget::default());
        if exact.gap().is_none() && exact.overflowing().next().is_none() {
            refined = exact;
        }
    }
    let rounded = BTreeSet::from_iter(refined.overflowing().map(|datum| datum_name(&refined.machine, datum)));
    if rounded.is_empty() {
        return (refined, "Data is carried.".to_owned());
    }
    let words = format!("Data is carried, but only the first {} values of {}.", precision.values, list(rounded));
    (refined, format!("{words} {MORE_RUNS}"))
}

fn property_of(machine: &Machine, name: &str, spec: &Spec) -> Result<Property> {
    let property = spec.check(machine).and_then(|statement| Property::named(&statement, &spec.fair, machine));
    property.map_err(|error| Diagnostic { message: format!("In the spec `{name}`: {}", error.message), ..error })
}
