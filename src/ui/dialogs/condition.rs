//! A condition as rows of menus. Its text is the truth, and can be typed too.

use egui::Ui;

use crate::engine::Machine;
use crate::expr::{Operator, Type, Value};
use crate::project::InstanceId;
use crate::ui::icon::Icon;
use crate::ui::widgets::fields::{line, pick};
use crate::ui::widgets::{hint, icon_button};
use crate::verify::{Clause, Comparison, Name, Operand, Subject, clauses, text_of};

#[derive(Clone, Copy)]
enum Kind {
    Active,
    Entered,
    Event,
    Variable,
    Payload,
    Settled,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Active, Self::Entered, Self::Event, Self::Variable, Self::Payload, Self::Settled];

    fn of(name: &Name) -> Self {
        match name {
            Name::Active(..) => Self::Active,
            Name::Entered(..) => Self::Entered,
            Name::Event(_) => Self::Event,
            Name::Compare(comparison) if matches!(comparison.subject, Subject::Variable(..)) => Self::Variable,
            Name::Compare(_) => Self::Payload,
            Name::Settled => Self::Settled,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Active => "In a state",
            Self::Entered => "Enters a state",
            Self::Event => "The event",
            Self::Variable => "A variable",
            Self::Payload => "A payload",
            Self::Settled => "Settled",
        }
    }
}

/// The names of the instance and of its first state.
fn first_state(machine: &Machine, instance: InstanceId) -> Option<(String, String)> {
    let state = machine.proper_states(instance).next()?;
    Some((machine.instances[instance].name.clone(), machine.states[state].id.clone()))
}

/// A name of that kind, which keeps the state of `old` if both have one.
fn name_of_kind(kind: Kind, old: &Name, machine: &Machine) -> Name {
    let state = match old.clone() {
        Name::Active(instance, state) | Name::Entered(instance, state) => Some((instance, state)),
        _ => machine.charted().find_map(|instance| first_state(machine, instance)),
    };
    let name = match kind {
        Kind::Active => state.map(|(instance, state)| Name::Active(instance, state)),
        Kind::Entered => state.map(|(instance, state)| Name::Entered(instance, state)),
        Kind::Event => machine.events.names().next().map(|event| Name::Event(event.to_owned())),
        Kind::Variable => variables(machine).next().map(|subject| first_comparison(subject, machine)),
        Kind::Payload => machine
            .events
            .names()
            .next()
            .map(|event| first_comparison(Subject::Payload(event.to_owned(), None), machine)),
        Kind::Settled => None,
    };
    name.unwrap_or(Name::Settled)
}

pub fn variables(machine: &Machine) -> impl Iterator<Item = Subject> {
    let named = machine.variables.iter().filter(|variable| !variable.name.is_empty());
    named.map(|variable| Subject::Variable(machine.instances[variable.instance].name.clone(), variable.name.clone()))
}

fn type_of<'a>(subject: &Subject, machine: &'a Machine) -> Option<&'a Type> {
    let Subject::Variable(instance, name) = subject else { return None };
    machine.variables[machine.find_variable(instance, name).ok()?].kind.as_ref()
}

fn first_comparison(subject: Subject, machine: &Machine) -> Name {
    let value = type_of(&subject, machine).map_or(Value::Number(0.0), Type::first_value);
    let other = Operand::Literal(if value.is_compound() { Value::Null } else { value });
    Name::Compare(Box::new(Comparison { subject, operator: Operator::Equal, other }))
}

pub fn show(ui: &mut Ui, letter: &str, text: &mut String, machine: &Machine) {
    let Some(before) = clauses(text) else {
        hint(ui, "The menus show a condition again once it is a plain list with \"and\" and \"or\".");
        text_field(ui, letter, text, "");
        return;
    };
    let mut after = Vec::new();
    for (number, mut clause) in (1..).zip(before.clone()) {
        let label = format!("{letter}{number}");
        let content = |ui: &mut Ui| row(ui, &label, number == 1, &mut clause, machine);
        let stays = ui.push_id(number, |ui| ui.horizontal(content).inner).inner;
        if stays {
            after.push(clause);
        }
    }
    ui.horizontal(|ui| {
        if let Some(clause) = add_buttons(ui, letter, before.last(), machine) {
            after.push(clause);
        }
        text_field(ui, letter, text, "Or type it: Brain.fleeing && !settled");
    });
    if after != before {
        *text = text_of(&after);
    }
}

fn text_field(ui: &mut Ui, letter: &str, text: &mut String, placeholder: &str) {
    let field = line(text, placeholder).font(egui::TextStyle::Monospace).id(egui::Id::unique(letter));
    ui.add(field).accessible_name(format!("Condition {letter}"));
}

/// Returns the clause to add, if one of them was clicked.
fn add_buttons(ui: &mut Ui, letter: &str, last: Option<&Clause>, machine: &Machine) -> Option<Clause> {
    let buttons: &[(&str, bool)] = match last {
        Some(_) => &[("and…", false), ("or…", true)],
        None => &[("Choose a condition", false)],
    };
    let last_name = last.map_or(&Name::Settled, |clause| &clause.name);
    let mut added = None;
    for &(label, is_alternative) in buttons {
        if ui.button(label).accessible_name(format!("{letter}: {label}")).clicked() {
            let name = name_of_kind(Kind::Active, last_name, machine);
            added = Some(Clause { is_alternative, is_negated: false, name });
        }
    }
    added
}

/// Returns whether the row stays.
fn row(ui: &mut Ui, label: &str, is_first: bool, clause: &mut Clause, machine: &Machine) -> bool {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    if is_first {
        ui.add_space(74.0);
    } else {
        let joint = if clause.is_alternative { "or" } else { "and" };
        if let Some(picked) = menu(ui, &format!("{label} joint"), 70.0, joint, ["and", "or"]) {
            clause.is_alternative = picked == "or";
        }
    }
    ui.checkbox(&mut clause.is_negated, "not").accessible_name(format!("{label} not"));
    if let Some(kind) = kind_menu(ui, label, Kind::of(&clause.name)) {
        clause.name = name_of_kind(kind, &clause.name, machine);
    }
    match &mut clause.name {
        Name::Active(instance, state) | Name::Entered(instance, state) => {
            state_menus(ui, label, instance, state, machine);
        }
        Name::Event(event) => {
            if let Some(picked) = menu(ui, &format!("{label} event"), 404.0, event, machine.events.names()) {
                *event = picked;
            }
        }
        Name::Compare(comparison) => {
            if let Some(subject) = subject_menu(ui, label, &comparison.subject, machine) {
                clause.name = first_comparison(subject, machine);
            } else {
                comparison_menus(ui, label, comparison, machine);
            }
        }
        Name::Settled => {}
    }
    !icon_button(ui, Icon::X, &format!("Remove {label}")).clicked()
}

fn subject_menu(ui: &mut Ui, label: &str, current: &Subject, machine: &Machine) -> Option<Subject> {
    let subjects = match current {
        Subject::Variable(..) => Vec::from_iter(variables(machine)),
        Subject::Payload(..) => machine.events.names().map(|event| Subject::Payload(event.to_owned(), None)).collect(),
    };
    let names = Vec::from_iter(subjects.iter().map(Subject::to_string));
    let picked = menu(ui, &format!("{label} subject"), 226.0, &current.to_string(), names.iter().map(String::as_str))?;
    subjects.into_iter().find(|subject| subject.to_string() == picked)
}

fn comparison_menus(ui: &mut Ui, label: &str, comparison: &mut Comparison, machine: &Machine) {
    let symbols = Comparison::OPERATORS.map(Operator::symbol);
    if let Some(picked) = menu(ui, &format!("{label} comparison"), 60.0, comparison.operator.symbol(), symbols) {
        comparison.operator =
            Comparison::OPERATORS.into_iter().find(|it| it.symbol() == picked).unwrap_or(Operator::Equal);
    }
    let name = format!("{label} value");
    let options = match type_of(&comparison.subject, machine) {
        Some(Type::Choice(names)) => names.iter().map(|name| Value::text(name)).collect(),
        Some(Type::Boolean) => vec![Value::Boolean(true), Value::Boolean(false)],
        _ => Vec::new(),
    };
    match &mut comparison.other {
        Operand::Literal(value) if !options.is_empty() => {
            let words = Vec::from_iter(options.iter().map(Value::to_string));
            if let Some(picked) = menu(ui, &name, 110.0, &value.to_string(), words.iter().map(String::as_str)) {
                *value = options.into_iter().find(|option| option.to_string() == picked).unwrap_or_default();
            }
        }
        Operand::Literal(Value::Number(number)) => {
            ui.add_sized([110.0, ui.available_height()], egui::DragValue::new(number).max_decimals(6))
                .accessible_name(name);
        }
        other => drop(ui.label(other.to_string()).on_hover_text("Change it in the text below.")),
    }
}

fn kind_menu(ui: &mut Ui, label: &str, current: Kind) -> Option<Kind> {
    let picked = menu(ui, &format!("{label} kind"), 140.0, current.label(), Kind::ALL.map(Kind::label))?;
    Kind::ALL.into_iter().find(|kind| kind.label() == picked)
}

fn state_menus(ui: &mut Ui, label: &str, instance: &mut String, state: &mut String, machine: &Machine) {
    let mut instances: Vec<_> = machine.charted().map(|index| machine.instances[index].name.as_str()).collect();
    instances.sort_unstable();
    if let Some(picked) = menu(ui, &format!("{label} instance"), 210.0, instance, instances)
        && let Ok(index) = machine.find_instance(&picked)
        && let Some((new_instance, new_state)) = first_state(machine, index)
    {
        *instance = new_instance;
        *state = new_state;
    }
    let states = match machine.find_instance(instance) {
        Ok(index) => machine.proper_states(index).map(|state| machine.states[state].id.as_str()).collect(),
        Err(_) => Vec::new(),
    };
    if let Some(picked) = menu(ui, &format!("{label} state"), 190.0, state, states) {
        *state = picked;
    }
}

/// Returns the option that was picked, if it is a new one.
fn menu<'a>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &str,
    options: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let content = |ui: &mut Ui| {
        ui.spacing_mut().combo_width = width;
        pick(ui, name, &current.to_owned(), options.into_iter().map(str::to_owned), String::clone)
    };
    ui.allocate_ui(egui::vec2(width, ui.available_height()), content).inner
}
