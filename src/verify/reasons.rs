//! Why an inquiry can come to no verdict, in words.

use std::collections::BTreeSet;

use super::budget::Undecided;
use super::formula::Atom;
use super::model::Model;
use super::possible::Possible;
use super::property::tests_in;
use super::real::Needs;
use crate::engine::{Datum, Machine};
use crate::text::{list, quoted_list};

impl Needs {
    /// For when the model has all that they name.
    pub fn reason(&self, model: &Model) -> Undecided {
        let machine = &model.machine;
        let overflowing = BTreeSet::from_iter(model.overflowing().map(|datum| datum_name(machine, datum)));
        if !overflowing.is_empty() {
            return Undecided(format!(
                "The only run that was found rests on more values of {} than the verifier keeps.",
                list(overflowing)
            ));
        }
        let guessed = self.data.iter().find(|data| !data.is_empty()).into_iter().flatten();
        let names = BTreeSet::from_iter(guessed.map(|&datum| datum_name(machine, datum)));
        if names.is_empty() {
            return Undecided::unreplayable();
        }
        Undecided(format!(
            "The only run that was found needs values of {} that the verifier could neither find nor rule out.",
            list(names.into_iter().take(3))
        ))
    }
}

pub fn datum_name(machine: &Machine, datum: Datum) -> String {
    match datum {
        Datum::Variable(index) if machine.variables[index].name.is_empty() => {
            format!("the data of {}", machine.instances[machine.variables[index].instance].name)
        }
        Datum::Variable(index) => {
            let variable = &machine.variables[index];
            format!("`{}.{}`", machine.instances[variable.instance].name, variable.name)
        }
        Datum::Parameter(index) => quoted_list([&machine.parameters[index].0]),
        Datum::Payload(event) => format!("the payload of `{}`", machine.events.name(event)),
    }
}

/// Why a proof does not count, if the model cannot say of some comparison whether it is true.
pub fn too_vague(possible: &Possible, atoms: &[Atom]) -> Option<Undecided> {
    let model = possible.model;
    let vague = tests_in(atoms).find(|test| match test.subject {
        _ if !model.precision.tracked.contains_key(&test.subject) => true,
        Datum::Variable(variable) => {
            possible.states_of(model.machine.variables[variable].instance).any(|npc| test.on_variables(npc).is_none())
        }
        Datum::Payload(event) => possible.occasion_ids().map(|id| &model.occasions[id]).any(|occasion| {
            occasion.delivered() == Some(event)
                && occasion.payload.as_ref().and_then(|it| test.on_payload(it)).is_none()
        }),
        Datum::Parameter(_) => false,
    })?;
    let name = datum_name(&model.machine, vague.subject);
    Some(Undecided(format!("The verifier cannot tell the values of {name} apart well enough to compare them.")))
}
