//! Formulas held against a machine's names, and carried through renames.

use super::atom::states_called;
use super::formula::{Formula, Name, Written};
use super::notation::{BARE_NAME, error_in, parse, parse_statement};
use super::property::Statement;
use crate::engine::Machine;
use crate::simulate::{Cue, Renaming};
use crate::text::{Diagnostic, Result, Splice, apply_splices};

/// Fails at the first name that the machine lacks.
pub fn read_formula(text: &str, machine: &Machine) -> Result<Formula<Name>> {
    parse(text).map_err(|error| explained(error, machine))?.map(&mut |written| known(text, written, machine))
}

/// Fails at the first name that the machine lacks.
pub fn read_statement(text: &str, machine: &Machine) -> Result<Statement<Name>> {
    parse_statement(text).map_err(|error| explained(error, machine))?.map(&mut |written| known(text, written, machine))
}

fn known(text: &str, (name, span): &Written, machine: &Machine) -> Result<Name> {
    match name.resolve(machine) {
        Ok(_) => Ok(name.clone()),
        Err(error) => Err(error_in(text, span.clone(), error.message)),
    }
}

/// A bare name that the project has is told for what it is.
fn explained(mut error: Diagnostic, machine: &Machine) -> Diagnostic {
    let Some(word) = error.place.as_ref().map(|place| place.text().to_owned()) else { return error };
    if error.message != BARE_NAME {
        return error;
    }
    let variable = machine.variables.iter().find(|variable| variable.name == word);
    if let Some(state) = states_called(machine, &word).next() {
        error.message = format!("`{word}` is a state, and needs its instance before it: `{state}`.");
    } else if machine.events.id(&word).is_some() {
        error.message = format!("`{word}` is an event. Write `event({word})`.");
    } else if let Some(variable) = variable {
        let whole = Name::Active(machine.instances[variable.instance].name.clone(), word.clone());
        error.message = format!("`{word}` is a variable, and needs its instance before it: `{whole}`.");
    }
    error
}

/// The text with its atoms renamed, and all else as it was typed.
pub fn renamed(text: &str, rename: impl Fn(&mut Name)) -> String {
    let mut splices = Vec::new();
    if let Ok(statement) = parse_statement(text) {
        for (old, span) in statement.atoms() {
            let mut name = old.clone();
            rename(&mut name);
            if name != *old {
                splices.push(Splice { span: span.clone(), text: name.to_string() });
            }
        }
    }
    splices.dedup_by_key(|splice| splice.span.start);
    apply_splices(text, &splices).unwrap_or_else(|| text.to_owned())
}

/// Within a formula too.
pub fn renamed_cue(cue: &Cue, renaming: &Renaming) -> Cue {
    match renaming.applied_to(cue) {
        Cue::Meets(formula, fair) => Cue::Meets(renamed(&formula, |name| name.rename(renaming)), fair),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_keeps_the_rest_as_typed() {
        let rename = |name: &mut Name| {
            if let Name::Active(instance, _) = name {
                *instance = "The brain".into();
            }
        };
        assert_eq!(renamed("[] ( B.a=>event(B) )", rename), "[] ( \"The brain\".a=>event(B) )");
    }
}
