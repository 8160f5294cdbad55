//! The ranges and choices of a recipe.

use egui::Ui;

use super::Offers;
use crate::module::{Parameter, ValueKind};
use crate::populate::{Recipe, Spread, Varied};
use crate::ui::outbox::Outbox;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::form::{Form, Item, part, removable, sized};
use crate::ui::widgets::{self, hint, strong, truncated};

pub fn show(ui: &mut Ui, form: &Form<Recipe>, offers: Offers, out: &mut Outbox) {
    hint(ui, "A range may depend on other parameters, as in `highThreatRange + 0.5`.");
    let parameters = part!(form.parameters);
    for Item { form: varied, removal, .. } in parameters.items() {
        let label = varied.value.label();
        widgets::card(ui, false, |ui| {
            removable(ui, out, &label, removal, |ui, _| {
                truncated(ui, strong(&label));
            });
            spread(ui, out, &part!(varied.spread), &label);
        });
    }
    if let Some(new) = parameter_menu(ui, form.value, offers) {
        out.push(parameters.addition(new));
    }
}

/// Offers the parameters that the recipe does not vary yet.
fn parameter_menu(ui: &mut Ui, recipe: &Recipe, offers: Offers) -> Option<Varied> {
    // Lazy, so that values are looked up only while the menu is open.
    let options = offers
        .stock
        .possible_parameters(recipe)
        .into_iter()
        .map(|(instance, parameter)| as_it_is(offers, instance, parameter))
        .filter(|new| recipe.parameters.iter().all(|old| old.label() != new.label()));
    let label = |option: &Option<Varied>| match option {
        Some(varied) => varied.label(),
        None => "Vary a parameter…".to_owned(),
    };
    pick(ui, "Vary a parameter", &None, options.map(Some), label).flatten()
}

/// With the project's value, and no other yet.
fn as_it_is(offers: Offers, instance: String, parameter: String) -> Varied {
    let declared = declaration(offers, &instance, &parameter);
    let in_project = offers.stock.project.instances.iter().find(|other| other.settings.name == instance);
    let set_value = in_project.and_then(|instance| instance.settings.parameters.get(&parameter));
    let default = declared.as_ref().and_then(|declared| declared.default.as_ref());
    let value = set_value.or(default).map_or("0", String::as_str).to_owned();
    let spread = match declared.map(|declared| declared.kind) {
        Some(ValueKind::Number { .. } | ValueKind::Integer { .. }) => Spread::Uniform(value.clone(), value),
        _ => Spread::Choice(vec![(value, 1.0)]),
    };
    Varied { instance, parameter, spread }
}

/// From the first module that the instance may have and that declares it.
fn declaration(Offers { stock, recipe, .. }: Offers, instance: &str, parameter: &str) -> Option<Parameter> {
    for (_, module) in stock.possible_instances(recipe).filter(|(name, _)| *name == instance) {
        let interface = module.interface_for(&stock.game);
        if let Some(declared) = interface.parameters().find(|declared| declared.name == parameter) {
            return Some(declared.clone());
        }
    }
    None
}

/// A range's bounds, or the first and the last choice.
fn ends(spread: &Spread) -> (&str, &str) {
    match spread {
        Spread::Uniform(low, high) | Spread::Gaussian(low, high) => (low, high),
        Spread::Choice(choices) => match (choices.first(), choices.last()) {
            (Some((first, _)), Some((last, _))) => (first, last),
            _ => ("0", "0"),
        },
    }
}

/// Each kind of spread, between the same ends.
fn spread_kinds(low: &str, high: &str) -> Vec<(&'static str, Spread)> {
    let mut choices = vec![(low.to_owned(), 1.0)];
    if low != high {
        choices.push((high.to_owned(), 1.0));
    }
    vec![
        ("Uniform", Spread::Uniform(low.to_owned(), high.to_owned())),
        ("Gaussian", Spread::Gaussian(low.to_owned(), high.to_owned())),
        ("Choice", Spread::Choice(choices)),
    ]
}

fn spread(ui: &mut Ui, out: &mut Outbox, form: &Form<Spread>, label: &str) {
    let (low, high) = ends(form.value);
    let choices = part!(form, Spread::Choice(choices) => choices);
    ui.horizontal(|ui| {
        sized(ui, 112.0, |ui| form.kind(ui, out, &format!("Spread of {label}"), spread_kinds(low, high)));
        match &choices {
            Some(choices) => choices.add_button(ui, out, "Add a choice", (high.to_owned(), 1.0)),
            None => bounds(ui, out, form, label),
        }
    });
    let Some(choices) = choices else { return };
    choices.rows(ui, out, &format!("{label} choice"), |ui, out, choice, name| {
        let value = part!(choice.0);
        let weight = part!(choice.1);
        sized(ui, 200.0, |ui| value.text(ui, out, name, "value"));
        ui.weak("with weight");
        weight.number(ui, out, &format!("Weight of {name}"));
    });
}

fn bounds(ui: &mut Ui, out: &mut Outbox, form: &Form<Spread>, label: &str) {
    let Some(low) = part!(form, Spread::Uniform(low, _) | Spread::Gaussian(low, _) => low) else { return };
    let Some(high) = part!(form, Spread::Uniform(_, high) | Spread::Gaussian(_, high) => high) else { return };
    let width = (ui.available_width() - 34.0) / 2.0;
    sized(ui, width, |ui| low.text(ui, out, &format!("Least of {label}"), "least"));
    ui.weak("to");
    sized(ui, width, |ui| high.text(ui, out, &format!("Most of {label}"), "most"));
}
