//! Makes or changes a spec: a sentence, filled from menus.

use std::collections::BTreeSet;

use egui::{Popup, ScrollArea, Ui};

use super::{Dialog, Submission, condition};
use crate::editor::Command;
use crate::engine::Machine;
use crate::simulate::machine_of;
use crate::text::{Diagnostic, Result, list, refuse};
use crate::ui::outbox::Outbox;
use crate::ui::view::{Checked, View};
use crate::ui::widgets::fields::{line, pick};
use crate::ui::widgets::{self, hint, section, strong};
use crate::verify::{Claim, EVERYTHING, Gap, Parts, Spec};

const EVERYTHING_LABEL: &str = "Every game event";

/// The project's machine, with what it was built for.
struct Built {
    revision: u64,
    mask: Option<String>,
    machine: Result<Machine>,
}

impl Built {
    fn new(view: View, checked: &Checked, mask: Option<String>) -> Self {
        let program = view.workspace.link_masked(&checked.project, mask.as_deref());
        let machine = program.and_then(|program| machine_of(&program, &[]).map_err(|(_, error)| error));
        Self { revision: view.revision, mask, machine }
    }
}

#[derive(Default)]
pub struct EditSpec {
    /// Its name and what it was when the dialog opened.
    stored: Option<(String, Spec)>,
    name: String,
    spec: Spec,
    kind: usize,
    /// What has been put into each kind of gap, first and second. It is kept while another sentence is tried.
    filled: Vec<((Gap, usize), String)>,
    built: Option<Built>,
}

/// Each gap of the sentence, with how many of its kind come before it. A formula takes the place of a condition.
fn slots(kind: usize) -> Vec<(Gap, usize)> {
    let mut slots: Vec<(Gap, usize)> = Vec::new();
    for &(_, gap) in Claim::SENTENCES[kind].gaps {
        let gap = if gap == Gap::Formula { Gap::Condition } else { gap };
        slots.push((gap, slots.iter().filter(|(other, _)| *other == gap).count()));
    }
    slots
}

fn game_events(machine: &Machine) -> BTreeSet<String> {
    machine.sources.iter().map(|source| machine.events.name(source.event).to_owned()).collect()
}

impl EditSpec {
    pub fn new(checked: &Checked) -> Self {
        let spec = Spec { mask: checked.mask.clone(), ..Spec::default() };
        Self { spec, ..Self::default() }
    }

    pub fn of(name: &str, spec: &Spec) -> Self {
        let (kind, parts) = spec.claim.split();
        let filled = slots(kind).into_iter().zip(parts).collect();
        Self {
            stored: Some((name.to_owned(), spec.clone())),
            name: name.to_owned(),
            spec: spec.clone(),
            kind,
            filled,
            built: None,
        }
    }

    fn text_in(&mut self, slot: (Gap, usize)) -> &mut String {
        let index = self.filled.iter().position(|(other, _)| *other == slot).unwrap_or(self.filled.len());
        if index == self.filled.len() {
            self.filled.push((slot, String::new()));
        }
        &mut self.filled[index].1
    }

    fn claim_form(&mut self, ui: &mut Ui, machine: &Machine) {
        section(ui, "Sentence");
        let title = |&kind: &usize| Claim::SENTENCES[kind].title.to_owned();
        if let Some(kind) = pick(ui, "Sentence", &self.kind, 0..Claim::SENTENCES.len(), title) {
            self.kind = kind;
        }
        let sentence = &Claim::SENTENCES[self.kind];
        let mut parts = Parts::default();
        for ((&(lead, gap), slot), part) in sentence.gaps.iter().zip(slots(self.kind)).zip(&mut parts) {
            let text = self.text_in(slot);
            gap_form(ui, lead, gap, ["A", "B"][slot.1], text, machine);
            part.clone_from(text);
        }
        if !sentence.ending.is_empty() {
            ui.label(strong(sentence.ending));
        }
        let is_complete = parts.iter().take(sentence.gaps.len()).all(|part| !part.trim().is_empty());
        self.spec.claim = (sentence.make)(parts);
        if let Err(error) = self.spec.check(machine)
            && is_complete
        {
            widgets::error(ui, &Diagnostic::new(error.message));
        }
    }

    fn fairness_form(&mut self, ui: &mut Ui, machine: &Machine) {
        section(ui, "Fairness");
        let fair = &mut self.spec.fair;
        let label = if fair.is_empty() {
            "None".to_owned()
        } else if fair.iter().any(|event| event == EVERYTHING) {
            EVERYTHING_LABEL.to_owned()
        } else {
            list(&*fair)
        };
        let button = ui.add(egui::Button::new(label).truncate()).accessible_name("Fairness");
        let mut events = game_events(machine);
        events.extend(fair.iter().cloned());
        events.insert(EVERYTHING.to_owned());
        Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                for event in events {
                    fairness_tick(ui, event, fair);
                }
            })
        });
        hint(
            ui,
            "Tick the game's events that are sure to come if the NPC keeps waiting for them. Any other may never \
             come, which fails most specs with \"eventually\" or \"until\". Timers always fire.",
        );
    }

    fn mask_form(&mut self, ui: &mut Ui, checked: &Checked) {
        section(ui, "Under the mask");
        let masks = [None].into_iter().chain(checked.project.masks.keys().cloned().map(Some));
        let label = |mask: &Option<String>| mask.as_deref().unwrap_or("No mask").to_owned();
        if let Some(mask) = pick(ui, "Spec's mask", &self.spec.mask, masks, label) {
            self.spec.mask = mask;
        }
    }
}

fn gap_form(ui: &mut Ui, lead: &str, gap: Gap, letter: &str, text: &mut String, machine: &Machine) {
    let choose = |ui: &mut Ui, name: &str, text: &mut String, options: Vec<String>| {
        let label = |option: &String| if option.is_empty() { "Choose…".to_owned() } else { option.clone() };
        if options.is_empty() {
            hint(ui, "The project has none.");
        } else if let Some(picked) = pick(ui, name, text, options, label) {
            *text = picked;
        }
    };
    if gap == Gap::Condition && !lead.is_empty() {
        ui.label(strong(lead));
    }
    match gap {
        Gap::Condition => {
            drop(widgets::card(ui, false, |ui| ui.push_id(letter, |ui| condition::show(ui, letter, text, machine))))
        }
        Gap::Formula => formula_field(ui, text),
        Gap::Time | Gap::Variable | Gap::GameEvent => {
            ui.horizontal(|ui| {
                ui.label(strong(lead));
                match gap {
                    Gap::Time => drop(ui.add(line(text, "2s").desired_width(110.0)).accessible_name("Time")),
                    Gap::Variable => {
                        choose(ui, "Variable", text, condition::variables(machine).map(|it| it.to_string()).collect())
                    }
                    _ => choose(ui, "Game event", text, game_events(machine).into_iter().collect()),
                }
            });
        }
    }
}

fn formula_field(ui: &mut Ui, text: &mut String) {
    let field = line(text, "G(event(alarm) -> F Brain.fleeing)").font(egui::TextStyle::Monospace);
    ui.add(field).accessible_name("Formula");
    hint(
        ui,
        "Atoms: `Instance.state`, `entered(Instance.state)`, `event(name)`, `Instance.variable > 0`, \
         `payload(name) > 0`, `settled`. Operators: `! && || -> G F X U R W`.",
    );
}

fn fairness_tick(ui: &mut Ui, event: String, fair: &mut Vec<String>) {
    let mut is_fair = fair.contains(&event);
    let label = if event == EVERYTHING { EVERYTHING_LABEL } else { &event };
    if ui.checkbox(&mut is_fair, label).accessible_name(format!("Fair to {label}")).changed() {
        fair.retain(|other| *other != event);
        if is_fair {
            fair.push(event);
        }
    }
}

impl Dialog for EditSpec {
    fn title(&self) -> String {
        let title = if self.stored.is_some() { "Edit the spec" } else { "New spec" };
        title.to_owned()
    }

    fn size(&self) -> (f32, Option<f32>) {
        (780.0, Some(600.0))
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, _: &mut Outbox) {
        let Some(view) = view else { return };
        let Some(checked) = view.project else { return };
        let built = match self.built.take() {
            Some(built) if built.revision == view.revision && built.mask == self.spec.mask => built,
            _ => Built::new(view, checked, self.spec.mask.clone()),
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.columns_const(|[left, right]| {
                section(left, "Name");
                left.add(line(&mut self.name, "flees from a high threat")).accessible_name("Name");
                section(right, "Description");
                right.add(line(&mut self.spec.description, "Why it matters")).accessible_name("Description");
            });
            match &built.machine {
                Ok(machine) => {
                    self.claim_form(ui, machine);
                    if self.spec.claim.heeds_fairness() {
                        self.fairness_form(ui, machine);
                    }
                }
                Err(error) => widgets::error(ui, error),
            }
            if !checked.project.masks.is_empty() || self.spec.mask.is_some() {
                self.mask_form(ui, checked);
            }
        });
        self.built = Some(built);
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        let is_valid = match &self.built {
            Some(Built { machine: Ok(machine), .. }) => self.spec.check(machine).is_ok(),
            _ => false,
        };
        Some(("Save and verify".to_owned(), is_valid))
    }

    fn holds_work(&self) -> bool {
        match &self.stored {
            Some((name, spec)) => *name != self.name || *spec != self.spec,
            None => self.filled.iter().any(|(_, text)| !text.is_empty()),
        }
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        let Some(checked) = view.and_then(|view| view.project) else {
            refuse!("The project is gone.");
        };
        if self.name.trim().is_empty() {
            refuse!("Give the spec a name.");
        }
        Ok(Submission::Edit(Command::SaveSpec {
            project: checked.name.clone(),
            name: self.name.clone(),
            spec: Spec {
                fair: if self.spec.claim.heeds_fairness() { self.spec.fair.clone() } else { Vec::new() },
                ..self.spec.clone()
            },
            replaced: self.stored.as_ref().map(|(name, _)| name.clone()),
        }))
    }
}
