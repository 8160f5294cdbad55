//! Edits of a chart on its drawing.

use super::arrangements::{self, positions_of};
use super::module_ref::ChartRef;
use super::outcome::Outcome;
use crate::chart::{Edit, Outline, Shape, VariablePart};
use crate::module::{DEFINITION_FILE, Definition, Module, Positions};
use crate::text::{Files, Result, names, paths, refuse};
use crate::workspace::Changes;

fn outline_of(module: &Module, way: &[usize]) -> Option<Outline> {
    Some(Outline::new(module.chart.as_ref()?.at(way)?))
}

/// The module as an edit would leave it, and the files that would change.
pub fn edited_module(module: &Module, way: &[usize], edit: &Edit) -> Result<(Module, Files)> {
    let Some(path) = &module.definition.chart else { refuse!("The module has no chart.") };
    if let Edit::SetVariable { name, part: VariablePart::Name, text } = edit
        && way.is_empty()
        && name != text
        && let Some(parameter) = module.interface().parameters().find(|it| [name, text].contains(&&it.name))
    {
        refuse!("A parameter gives the variable `{}` its first value, which this would change.", parameter.name);
    }
    if let Edit::SetVariable { name, part: VariablePart::Name, text } = edit
        && name != text
        && is_given_by_parent(module, way, name)
    {
        refuse!("The state that runs this sub-chart gives `{name}` its first value. Take that out first.");
    }
    let edited = edit.made_in(&module.files, path, way)?;
    let mut files = module.files.clone();
    files.extend(edited.clone());
    let after = module.with_files(files);
    require_no_new_mistake(module, &after)?;
    if after.chart.as_ref().and_then(|chart| chart.at(way)).is_none() {
        refuse!("This would leave a sub-chart that cannot run, so it was not done.");
    }
    Ok((after, edited))
}

fn is_given_by_parent(module: &Module, way: &[usize], variable: &str) -> bool {
    let Some((&last, before)) = way.split_last() else { return false };
    let Some(parent) = outline_of(module, before) else { return false };
    let Some(invoke) = parent.invokes.iter().find(|invoke| invoke.number == Some(last)) else { return false };
    let is_listed = invoke.tag.attribute("namelist").split_whitespace().any(|name| name == variable);
    is_listed || invoke.parameters.iter().any(|parameter| parameter.attribute("name") == variable)
}

pub fn edit(
    changes: &mut Changes,
    chart: &ChartRef,
    shape: &Shape,
    edit: &Edit,
    positions: Option<&Positions>,
) -> Result<Outcome> {
    let (name, module) = chart.module.resolve(changes.workspace)?;
    let before = match outline_of(&module, &chart.way) {
        Some(outline) if edit.goes_by_name() || outline.shape().fits(shape) == [true; 3] => outline,
        _ => refuse!("The chart of {name} has just changed, so this edit was not made. Look at it, and try again."),
    };
    let (edited, files) = edited_module(&module, &chart.way, edit)?;
    let after = outline_of(&edited, &chart.way).expect("an edit leaves a chart");
    let folder = chart.module.folder();
    changes.put_folder(&folder, &files);
    let renames = matches!(edit, Edit::RenameState { .. } | Edit::SetVariable { part: VariablePart::Name, .. });
    if renames {
        changes.put_ron(paths::join(&folder, DEFINITION_FILE), &with_declarations_kept(&module, &edited));
    }

    let mut kept = positions.cloned().unwrap_or_else(|| positions_of(&module, &chart.way));
    if let (Edit::NestState { state, .. }, None) = (edit, positions) {
        kept.states.remove(&before.states[*state].id);
    }
    let new_id = |id: &str| match edit {
        Edit::RenameState { state, id: new } if before.states[*state].id == id => Some(names::tidy(new)),
        _ => after.state_named(id).map(|_| id.to_owned()),
    };
    arrangements::save(changes, chart, &module, kept.renamed(new_id))?;

    let mut outcome = Outcome::new(format!("{} in {name}", edit.label()));
    outcome.warnings.extend(captured_input_warnings(&module, &edited));
    if !renames {
        outcome.warnings.extend(stale_mark_warnings(&before, &after));
    }
    Ok(outcome)
}

fn require_no_new_mistake(before: &Module, after: &Module) -> Result<()> {
    let is_worse = after.mistakes().count() > before.mistakes().count() || after.chart.is_none();
    if !is_worse {
        return Ok(());
    }
    for mistake in after.mistakes() {
        if before.mistakes().all(|known| known.message != mistake.message) {
            refuse!("This would break the chart, so it was not done. {}", mistake.message);
        }
    }
    Ok(())
}

fn captured_input_warnings(before: &Module, after: &Module) -> Vec<String> {
    let Some(chart) = &after.chart else { return Vec::new() };
    let captured = chart.own_events().iter().filter(|event| before.interface().event(event).is_some());
    captured.map(|event| format!("`{event}` is now a state's own event, and no longer an input.")).collect()
}

/// The verifier trusts a mark, which was made for the guards of that time.
fn stale_mark_warnings(before: &Outline, after: &Outline) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, state) in after.states.iter().enumerate() {
        if state.is_exhaustive && has_lost_a_guard(before, after, index) {
            warnings.push(format!(
                "`{}` is marked as having one guard that is always true. Clear the mark if that is no longer so.",
                state.id
            ));
        }
    }
    warnings
}

/// `state` is an index in `after`.
fn has_lost_a_guard(before: &Outline, after: &Outline, state: usize) -> bool {
    let Some(old_state) = before.state_named(&after.states[state].id) else { return false };
    before.eventless_guards(old_state).any(|old| after.eventless_guards(state).all(|new| new != old))
}

/// What a script is declared to send is kept by its text, in which a state's name may have changed.
fn with_declarations_kept(before: &Module, after: &Module) -> Definition {
    let mut definition = before.definition.clone();
    let (Some(old_chart), Some(new_chart)) = (&before.chart, &after.chart) else { return definition };
    for (old, new) in old_chart.hidden_sends.iter().zip(&new_chart.hidden_sends) {
        if let Some(events) = definition.hidden_sends.remove(&old.key) {
            definition.hidden_sends.insert(new.key.clone(), events);
        }
    }
    definition
}
