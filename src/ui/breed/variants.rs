//! A recipe's variants: modules that are added, removed and swapped, renames, and rules that are applied.

use std::collections::BTreeSet;

use egui::Ui;

use super::Offers;
use crate::module::Instance;
use crate::populate::{ACTION, Change, EVENT, Recipe, Rule, Variant, swap_candidates};
use crate::text::names;
use crate::ui::outbox::Outbox;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::form::{Form, Item, part, removable, sized};
use crate::ui::widgets::{self, hint};

const VERB_WIDTH: f32 = 66.0;

pub fn show(ui: &mut Ui, form: &Form<Recipe>, offers: Offers, out: &mut Outbox) {
    hint(
        ui,
        "A member gets all of a variant's changes, or none. \
         Of variants with the same word after “one of”, it gets one at most.",
    );
    let variants = part!(form.variants);
    for Item { index, form: variant, removal } in variants.items() {
        let label = format!("variant {}", index + 1);
        widgets::card(ui, false, |ui| {
            removable(ui, out, &label, removal, |ui, out| {
                sized(ui, 150.0, |ui| form.name(ui, out, &label, index, &variant.value.name, Recipe::rename_variant));
                ui.weak("chance");
                part!(variant.chance).number(ui, out, &format!("Chance of {label}"));
                ui.weak("one of");
                part!(variant.one_of).text(ui, out, &format!("Set of {label}"), "");
            });
            ui.separator();
            changes(ui, out, &part!(variant.changes), offers, &label);
        });
    }
    let name = names::first_free("variant", form.value.variants.iter().map(|variant| variant.name.as_str()));
    variants.add_button(ui, out, "Add a variant", Variant { name, chance: 0.5, ..Variant::default() });
}

fn changes(ui: &mut Ui, out: &mut Outbox, form: &Form<Vec<Change>>, offers: Offers, variant: &str) {
    for Item { index, form: change, removal } in form.items() {
        let name = format!("change {} of {variant}", index + 1);
        let rows = ChangeRows { form: &change, offers, name: &name };
        removable(ui, out, &name, removal, |ui, out| rows.first_row(ui, out));
        rows.second_row(ui, out);
    }
    let label = |blank: &Option<Change>| blank.as_ref().map_or("Add a change…", menu_entry).to_owned();
    if let Some(Some(new)) = pick(ui, &format!("Add a change to {variant}"), &None, blanks().map(Some), label) {
        out.push(form.addition(new));
    }
}

fn blanks() -> [Change; 6] {
    [
        Change::Add { module: String::new(), instance: String::new() },
        Change::Remove { instance: String::new() },
        Change::Swap { instance: String::new(), module: String::new() },
        Change::Rename { instance: String::new(), old: String::new(), new: String::new() },
        Change::Set { instance: String::new(), parameter: String::new(), value: String::new() },
        Change::Rule {
            rule: "add an action".to_owned(),
            instance: String::new(),
            event: String::new(),
            action: String::new(),
            matches: 1,
        },
    ]
}

fn menu_entry(change: &Change) -> &'static str {
    match change {
        Change::Add { .. } => "Add a module or a group",
        Change::Remove { .. } => "Remove an instance",
        Change::Swap { .. } => "Swap an instance's module",
        Change::Rename { .. } => "Rename an event",
        Change::Set { .. } => "Set a parameter",
        Change::Rule { .. } => "Apply a chart rule",
    }
}

fn verb(change: &Change) -> &'static str {
    match change {
        Change::Add { .. } => "Add",
        Change::Remove { .. } => "Remove",
        Change::Swap { .. } => "Swap",
        Change::Rename { .. } => "Rename in",
        Change::Set { .. } => "Set in",
        Change::Rule { .. } => "Apply",
    }
}

fn module_label(module: &str) -> String {
    if module.is_empty() { "a module…".to_owned() } else { module.to_owned() }
}

/// The one or two rows in which a change is edited.
struct ChangeRows<'a> {
    form: &'a Form<'a, Change>,
    offers: Offers<'a>,
    /// Such as "change 2 of variant 1", for the names of its fields.
    name: &'a str,
}

impl ChangeRows<'_> {
    fn field_name(&self, field: &str) -> String {
        format!("{field} of {}", self.name)
    }

    fn library_modules(&self) -> impl Iterator<Item = String> {
        self.offers.view.survey.modules.iter().map(|(name, _)| name.clone())
    }

    fn instance_names(&self) -> BTreeSet<&str> {
        let instances = self.offers.stock.possible_instances(self.offers.recipe);
        instances.map(|(name, _)| name).filter(|name| !name.is_empty()).collect()
    }

    fn first_row(&self, ui: &mut Ui, out: &mut Outbox) {
        let change = self.form.value;
        sized(ui, VERB_WIDTH, |ui| ui.label(verb(change)));
        let width = (ui.available_width() - 36.0) / 2.0;
        let instance = self.form.at(change.instance(), |change| Some(change.instance_mut()));
        let instance_field = self.field_name("Instance");
        match change {
            Change::Add { module, .. } => {
                sized(ui, width, |ui| self.added_module_menu(ui, out, module));
                ui.weak("as");
                instance.text(ui, out, &instance_field, "its name");
            }
            Change::Rule { .. } => {
                sized(ui, width, |ui| self.rule_menu(ui, out));
                ui.weak("in");
                let options = [""].into_iter().chain(self.instance_names());
                sized(ui, width, |ui| instance.pick(ui, out, &instance_field, "any instance", options));
            }
            Change::Remove { .. } | Change::Swap { .. } | Change::Rename { .. } | Change::Set { .. } => {
                sized(ui, width, |ui| instance.pick(ui, out, &instance_field, "an instance…", self.instance_names()));
            }
        }
        if let Some(module) = part!(self.form, Change::Swap { module, .. } => module) {
            ui.weak("for");
            sized(ui, width, |ui| self.swapped_module_menu(ui, out, &module));
        }
    }

    fn added_module_menu(&self, ui: &mut Ui, out: &mut Outbox, current: &String) {
        let options = self.library_modules();
        if let Some(module) = pick(ui, &self.field_name("Module"), current, options, |name| module_label(name)) {
            let instance = names::first_free(&module, self.offers.stock.project.instance_names());
            out.push(self.form.set(Change::Add { instance, module }));
        }
    }

    fn rule_menu(&self, ui: &mut Ui, out: &mut Outbox) {
        let Some(rule) = part!(self.form, Change::Rule { rule, .. } => rule) else { return };
        let rules = self.offers.recipe.all_rules().into_iter().map(|rule| rule.name);
        rule.pick(ui, out, &self.field_name("Rule"), "", rules);
    }

    /// The modules that could stand in for the instance come first.
    fn swapped_module_menu(&self, ui: &mut Ui, out: &mut Outbox, module: &Form<String>) {
        let Offers { view, stock, .. } = self.offers;
        let candidates = match self.instance_in_project() {
            Some(instance) => swap_candidates(instance, &view.survey.modules, &stock.game),
            None => Vec::new(),
        };
        let candidate_named = |name: &str| candidates.iter().find(|candidate| candidate.module == name);
        let others = self.library_modules().filter(|name| candidate_named(name).is_none());
        let options = candidates.iter().map(|candidate| candidate.module.to_owned()).chain(others);
        let label = |name: &String| match candidate_named(name) {
            Some(candidate) if name != module.value => format!("{name}, which {}", candidate.words()),
            _ => module_label(name),
        };
        if let Some(picked) = pick(ui, &self.field_name("Module"), module.value, options, label) {
            out.push(module.set(picked));
        }
    }

    fn instance_in_project(&self) -> Option<&Instance> {
        let name = self.form.value.instance();
        self.offers.stock.project.instances.iter().find(|instance| instance.settings.name == *name)
    }

    fn second_row(&self, ui: &mut Ui, out: &mut Outbox) {
        match self.form.value {
            Change::Rename { .. } => {
                ui.horizontal(|ui| self.rename_fields(ui, out));
            }
            Change::Set { .. } => {
                ui.horizontal(|ui| self.setting_fields(ui, out));
            }
            Change::Rule { rule, .. } => {
                let rule = self.offers.recipe.rule(rule).unwrap_or_default();
                ui.horizontal(|ui| self.rule_fields(ui, out, &rule));
            }
            Change::Add { .. } | Change::Remove { .. } | Change::Swap { .. } => {}
        }
    }

    fn rename_fields(&self, ui: &mut Ui, out: &mut Outbox) {
        let Some(old) = part!(self.form, Change::Rename { old, .. } => old) else { return };
        let Some(new) = part!(self.form, Change::Rename { new, .. } => new) else { return };
        sized(ui, VERB_WIDTH, |_| ());
        let width = (ui.available_width() - 70.0) / 2.0;
        sized(ui, width, |ui| old.pick(ui, out, &self.field_name("Old name"), "an event…", self.event_names()));
        ui.weak("to");
        sized(ui, width, |ui| new.text(ui, out, &self.field_name("New name"), "its new name"));
    }

    fn setting_fields(&self, ui: &mut Ui, out: &mut Outbox) {
        let Some(parameter) = part!(self.form, Change::Set { parameter, .. } => parameter) else { return };
        let Some(value) = part!(self.form, Change::Set { value, .. } => value) else { return };
        let all = self.offers.stock.possible_parameters(self.offers.recipe);
        let own = all.into_iter().filter(|(instance, _)| instance == self.form.value.instance()).map(|(_, name)| name);
        sized(ui, VERB_WIDTH, |_| ());
        let width = (ui.available_width() - 70.0) / 2.0;
        sized(ui, width, |ui| parameter.pick(ui, out, &self.field_name("Parameter"), "a parameter…", own));
        ui.weak("to");
        sized(ui, width, |ui| value.text(ui, out, &self.field_name("Value"), "its value"));
    }

    /// The events of every module that the instance may have, as the project calls them.
    fn event_names(&self) -> BTreeSet<&str> {
        let in_project = self.instance_in_project();
        let mut events = BTreeSet::new();
        for (name, module) in self.offers.stock.possible_instances(self.offers.recipe) {
            if name != self.form.value.instance() {
                continue;
            }
            for event in &module.interface().events {
                match in_project {
                    Some(instance) => events.insert(instance.settings.event_name(&event.name)),
                    None => events.insert(event.name.as_str()),
                };
            }
        }
        events
    }

    fn rule_fields(&self, ui: &mut Ui, out: &mut Outbox, rule: &Rule) {
        sized(ui, VERB_WIDTH, |_| ());
        if rule.mentions(EVENT)
            && let Some(event) = part!(self.form, Change::Rule { event, .. } => event)
        {
            let events = [String::new()].into_iter().chain(self.offers.stock.possible_events(self.offers.recipe));
            sized(ui, 125.0, |ui| event.pick(ui, out, &self.field_name("Event"), "on any event", events));
        }
        if rule.mentions(ACTION)
            && let Some(action) = part!(self.form, Change::Rule { action, .. } => action)
        {
            sized(ui, 115.0, |ui| action.text(ui, out, &self.field_name("Action"), "the action"));
        }
        if let Some(matches) = part!(self.form, Change::Rule { matches, .. } => matches) {
            matches.number(ui, out, &self.field_name("Matches"));
        }
        ui.weak("matches").on_hover_text("How many places the population uses. Each member gets one of them.");
    }
}
