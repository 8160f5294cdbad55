//! An instance's parameter values and call targets.

use egui::{RichText, Ui};

use super::Inspected;
use crate::check::{Subject, is_parameter_name};
use crate::editor::InstanceEdit;
use crate::module::{Choice, Parameter};
use crate::project::{InstanceId, Linked, Program};
use crate::ui::forms::Form;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::widgets::fields::{self, pick};
use crate::ui::widgets::{self, faint, hint, reset_button, section, split_row, truncated};

pub(super) fn parameters(ui: &mut Ui, inspected: Inspected, form: &mut Form) {
    if inspected.interface().parameters().next().is_none() {
        let advice =
            "To make a field a parameter, select the module in the library and tick the field under Parameters.";
        widgets::empty_state(ui, Icon::SlidersHorizontal, "No parameters", advice, |_| ());
        return;
    }
    if let Some(mask) = &inspected.checked.mask {
        let text =
            format!("A value that you type is for the mask `{mask}` alone. To change it for all, choose no mask.");
        widgets::message(ui, &text, palette(ui).accent.0);
    }
    for parameter in inspected.interface().parameters() {
        let subject = Subject::Parameter(parameter.name.clone());
        inspected.card(ui, &subject, |ui| parameter_form(ui, inspected, parameter, form));
    }
}

fn parameter_form(ui: &mut Ui, inspected: Inspected, parameter: &Parameter, form: &mut Form) {
    let name = &parameter.name;
    let instance = inspected.instance();
    let mask = &inspected.checked.mask;
    let own_value = instance.settings.given(mask.as_deref(), name);
    let inherited = match mask {
        Some(_) => instance.settings.given(None, name).or(parameter.default.as_ref()),
        None => parameter.default.as_ref(),
    };
    let value = own_value.or(inherited).map(String::as_str);
    let default = inherited.map_or("no value", String::as_str);
    let set = |value| Intent::Edit(inspected.edit(InstanceEdit::setting(mask.clone(), name.clone(), value)));

    let type_and_reset = |ui: &mut Ui| {
        ui.label(faint(&parameter.type_name));
        own_value.is_some() && reset_button(ui, &format!("Reset {name} to {default}")).clicked()
    };
    let is_reset = split_row(ui, type_and_reset, |ui| {
        truncated(ui, RichText::new(name).monospace());
    });
    if is_reset {
        form.out.push(set(None));
    }
    fields::value(ui, form.out, name, parameter.kind, value, set);
    if let Some(mask) = mask {
        if own_value.is_some() {
            hint(ui, &format!("Set by `{mask}`. Without the mask it is {default}."));
        }
    } else {
        for other in inspected.checked.project.masks.keys() {
            if let Some(value) = instance.settings.given(Some(other), name) {
                hint(ui, &format!("The mask `{other}` makes it {value}."));
            }
        }
    }
    if !parameter.description.is_empty() {
        hint(ui, &parameter.description);
    }
    if parameter.is_computed && value.is_none() {
        hint(ui, "Left empty, it keeps the value that the class works out.");
    }
    let has_unfit_name = !is_parameter_name(name) && instance.module.members.is_empty();
    if has_unfit_name && ui.button("Stop it being a parameter").clicked() {
        form.out.push((form.intent)(Choice::Exposed { parameter: name.clone(), is_exposed: false }));
    }
}

pub(super) fn call_targets(ui: &mut Ui, inspected: Inspected, out: &mut Outbox) {
    let program = &inspected.checked.program;
    let members = program.instances.iter().filter(|linked| linked.position == inspected.position);
    for (index, reference) in members.flat_map(|linked| &linked.references).enumerate() {
        if index == 0 {
            section(ui, "Call targets");
        }
        let menu = |ui: &mut Ui| {
            if reference.candidates().next().is_none() {
                ui.label(faint("No instance can answer"));
                return None;
            }
            provider_menu(ui, program, &reference.type_name, reference.provider, reference.candidates())
        };
        let name = |ui: &mut Ui| {
            truncated(ui, RichText::new(&reference.type_name).monospace());
        };
        let card = |ui: &mut Ui| widgets::card(ui, false, |ui| split_row(ui, menu, name)).inner;
        if let Some(provider) = ui.push_id(index, card).inner {
            let type_name = reference.type_name.clone();
            out.edit(inspected.edit(InstanceEdit::Call { type_name, provider: Some(provider.name.clone()) }));
        }
    }
    inspected.problems(ui, &Subject::Calls);
    inspected.problems(ui, &Subject::Imports);
}

/// Returns the instance that was picked to answer the calls on a type.
fn provider_menu<'a>(
    ui: &mut Ui,
    program: &'a Program,
    type_name: &str,
    current: Option<InstanceId>,
    candidates: impl Iterator<Item = InstanceId>,
) -> Option<&'a Linked> {
    let label = |provider: &Option<InstanceId>| match *provider {
        Some(index) => program.instances[index].name.clone(),
        None => "Choose…".to_owned(),
    };
    let picked = pick(ui, &format!("Target of {type_name}"), &current, candidates.map(Some), label).flatten()?;
    Some(&program.instances[picked])
}

pub(super) fn lost(ui: &mut Ui, inspected: Inspected, out: &mut Outbox) {
    if !inspected.problems_about(&Subject::LostSettings).is_empty() {
        inspected.card(ui, &Subject::LostSettings, |ui| {
            if ui.button("Forget the lost settings").clicked() {
                out.edit(inspected.edit(InstanceEdit::ForgetLost));
            }
        });
    }
}

/// The overview's card shows the module's defaults, which a mask may have changed.
pub(super) fn masked_values(ui: &mut Ui, inspected: Inspected) {
    let Some(mask) = &inspected.checked.mask else { return };
    for Parameter { name, .. } in inspected.interface().parameters() {
        if let Some(value) = inspected.instance().settings.given(Some(mask), name) {
            hint(ui, &format!("Under the mask `{mask}`, `{name}` is {value}."));
        }
    }
}
