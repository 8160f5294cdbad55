//! The built-in chart rules, and the recipe's own.

use egui::Ui;

use super::preview::Preview;
use crate::populate::{ACTION, Condition, EVENT, Effect, Part, Recipe, Rule, built_in_rules};
use crate::text::names;
use crate::ui::outbox::Outbox;
use crate::ui::widgets::form::{Form, Item, part, removable, sized};
use crate::ui::widgets::{self, hint, section, split_row, strong};

pub fn show(ui: &mut Ui, form: &Form<Recipe>, preview: &mut Preview, out: &mut Outbox) {
    hint(ui, "A variant applies a rule. In a rule's texts, `$event` and `$action` stand for what the variant gives.");
    let recipe_rules = part!(form.rules);
    let all_rules = form.value.all_rules();
    let free_name = |name: &str| names::first_free(name, all_rules.iter().map(|rule| rule.name.as_str()));
    for rule in built_in_rules() {
        widgets::card(ui, preview.rule == rule.name, |ui| {
            let copy = Rule { name: free_name(&rule.name), ..rule.clone() };
            let buttons = |ui: &mut Ui| {
                recipe_rules.add_button(ui, out, "Copy to change", copy);
                preview.button(ui, &rule.name);
            };
            split_row(ui, buttons, |ui| {
                widgets::truncated(ui, strong(&rule.name));
            });
            hint(ui, &rule.description);
        });
    }
    section(ui, "Your own");
    for item in recipe_rules.items() {
        let is_previewed = preview.rule == item.form.value.name;
        widgets::card(ui, is_previewed, |ui| rule_form(ui, form, item, preview, out));
    }
    recipe_rules.add_button(ui, out, "Add a rule", Rule { name: free_name("rule"), ..Rule::default() });
}

fn rule_form(ui: &mut Ui, recipe: &Form<Recipe>, item: Item<Rule>, preview: &mut Preview, out: &mut Outbox) {
    let Item { index, form: rule, removal } = item;
    let label = format!("rule {}", index + 1);
    removable(ui, out, &label, removal, |ui, out| {
        sized(ui, 190.0, |ui| recipe.name(ui, out, &label, index, &rule.value.name, Recipe::rename_rule));
        let parts =
            vec![("on a state", Part::State), ("on a transition", Part::Transition), ("on a chart", Part::Chart)];
        sized(ui, 130.0, |ui| part!(rule.part).kind(ui, out, &format!("Part of {label}"), parts));
        preview.button(ui, &rule.value.name);
    });
    conditions(ui, out, &part!(rule.pattern), "Where it", &format!("{label} condition"), "Add a condition");
    conditions(ui, out, &part!(rule.unless), "Unless it", &format!("{label} exception"), "Add an exception");
    effects(ui, out, &part!(rule.effect), &format!("{label} effect"));
}

fn conditions(ui: &mut Ui, out: &mut Outbox, form: &Form<Vec<Condition>>, lead: &str, noun: &str, adding: &str) {
    use Condition::*;
    form.rows(ui, out, noun, |ui, out, condition, name| {
        let kinds = vec![
            ("has no states inside", Atomic),
            ("is final", Final),
            ("is where its parent starts", Initial),
            ("is a region", Region),
            ("is at the top", TopLevel),
            ("is named", Named(String::new())),
            ("has actions", HasActions),
            ("hears", Hears(EVENT.to_owned())),
            ("has no event", Eventless),
            ("has a guard", Guarded),
        ];
        sized(ui, 66.0, |ui| ui.weak(lead));
        sized(ui, 190.0, |ui| condition.kind(ui, out, name, kinds));
        if let Some(field) = part!(condition, Named(text) | Hears(text) => text) {
            field.text(ui, out, &format!("Text of {name}"), "");
        }
    });
    form.add_button(ui, out, adding, Atomic);
}

fn effects(ui: &mut Ui, out: &mut Outbox, form: &Form<Vec<Effect>>, noun: &str) {
    use Effect::*;
    form.rows(ui, out, noun, |ui, out, effect, name| {
        let kinds = vec![
            ("add a loop that stays, on", Stay(EVENT.to_owned())),
            ("add a loop that re-enters, on", Loop(EVENT.to_owned())),
            ("send", Send(ACTION.to_owned())),
            ("call", Call(format!("this.{ACTION}()"))),
            ("wrap its inside in", Wrap("wrapper".to_owned())),
            ("give it its own region", OwnRegion),
        ];
        sized(ui, 66.0, |ui| ui.weak("Then"));
        sized(ui, 220.0, |ui| effect.kind(ui, out, name, kinds));
        if let Some(field) = part!(effect, Stay(text) | Loop(text) | Send(text) | Call(text) | Wrap(text) => text) {
            field.text(ui, out, &format!("Text of {name}"), "");
        }
    });
    form.add_button(ui, out, "Add an effect", Send(ACTION.to_owned()));
}
