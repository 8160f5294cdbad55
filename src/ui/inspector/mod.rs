//! The selected instance or library module.

mod events;
mod overview;
mod rename;
mod settings;
mod sharing;
mod text;

use egui::{Popup, RichText, ScrollArea, Ui};

use super::action::Action;
use super::forms::{self, Form};
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::panels::board::instance_menu;
use super::theme::palette;
use super::view::{Checked, View};
use super::widgets::{self, action_button, action_item, chip, icon_button, split_row};
use crate::check::{Problem, Subject};
use crate::editor::{Command, InstanceEdit, ModuleRef};
use crate::module::{Instance, Interface, Module};
use crate::text::Place;

/// The cause of a problem.
#[derive(Clone)]
pub struct Focus {
    subject: Subject,
    place: Option<Place>,
}

impl Focus {
    pub fn on(problem: &Problem) -> Self {
        Self { subject: problem.subject.clone(), place: problem.place.clone() }
    }

    pub fn on_event(event: &str) -> Self {
        Self { subject: Subject::Event(event.to_owned()), place: None }
    }

    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }

    pub fn on_text() -> Self {
        Self { subject: Subject::Text, place: None }
    }

    pub fn in_text(place: &Place) -> Self {
        Self { subject: Subject::Text, place: Some(place.clone()) }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    Overview,
    #[default]
    Events,
    Parameters,
    Calls,
    Text,
}

impl Tab {
    const ALL: [Self; 5] = [Self::Overview, Self::Events, Self::Parameters, Self::Calls, Self::Text];

    fn label(self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Events => "Events",
            Self::Parameters => "Parameters",
            Self::Calls => "Calls",
            Self::Text => "Text",
        }
    }

    fn showing(subject: &Subject) -> Self {
        match subject {
            Subject::Whole | Subject::LostSettings => Self::Overview,
            Subject::Event(_) | Subject::HiddenSend(_) => Self::Events,
            Subject::Parameter(_) => Self::Parameters,
            Subject::Calls | Subject::Imports => Self::Calls,
            Subject::Text => Self::Text,
        }
    }
}

#[derive(Default)]
pub struct Inspector {
    uses: sharing::Uses,
    instance_tab: Tab,
    module_tab: Option<Tab>,
    class: usize,
    focus: Option<Focus>,
    /// The focus has not been shown yet.
    is_focus_new: bool,
    renamer: Option<rename::Renamer>,
    text: text::TextTab,
}

/// An instance with its project.
#[derive(Clone, Copy)]
struct Inspected<'a> {
    checked: &'a Checked,
    position: usize,
    /// The last analysis, and the instance's position in it.
    analysed: Option<(&'a Checked, usize)>,
    revision: u64,
    /// What to draw the eye to.
    marked: Option<&'a Subject>,
    scrolls_to_mark: bool,
}

impl<'a> Inspected<'a> {
    fn instance(self) -> &'a Instance {
        &self.checked.project.instances[self.position]
    }

    fn interface(self) -> &'a Interface {
        &self.checked.summaries[self.position].interface
    }

    fn edit(self, edit: InstanceEdit) -> Command {
        self.checked.edit(self.position, edit)
    }

    /// A card about one subject, with that subject's problems under its content.
    fn card(self, ui: &mut Ui, subject: &Subject, content: impl FnOnce(&mut Ui)) {
        let is_marked = self.marked == Some(subject);
        let card = |ui: &mut Ui| {
            let shown = widgets::card(ui, is_marked, |ui| {
                content(ui);
                self.problems(ui, subject);
            });
            if is_marked && self.scrolls_to_mark {
                shown.response.scroll_to_me(Some(egui::Align::Center));
            }
        };
        if is_marked {
            ui.push_id(subject, card);
        } else {
            widgets::if_visible(ui, subject, card);
        }
    }

    fn problems_about(self, subject: &Subject) -> Vec<&'a Problem> {
        let Some((analysed, position)) = self.analysed else { return Vec::new() };
        analysed.problems_of(position).filter(|problem| problem.subject == *subject).collect()
    }

    fn problems(self, ui: &mut Ui, subject: &Subject) {
        for problem in self.problems_about(subject) {
            let (icon, colour) = palette(ui).severity(problem.severity);
            widgets::note(ui, &format!("{icon} {}", problem.message), colour)
                .on_hover_text(problem.advice.replace('`', ""));
        }
    }
}

impl Inspector {
    pub fn turn_to(&mut self, focus: Option<Focus>, is_other_target: bool) {
        if is_other_target {
            self.renamer = None;
            self.class = 0;
            self.text = text::TextTab::default();
        }
        if let Some(focus) = &focus {
            let tab = Tab::showing(&focus.subject);
            self.instance_tab = tab;
            if matches!(tab, Tab::Text | Tab::Calls) {
                self.module_tab = Some(tab);
            }
            self.text.turn_to(focus.place.as_ref());
        }
        self.focus = focus;
        self.is_focus_new = true;
    }

    pub fn ui(&mut self, ui: &mut Ui, view: View, out: &mut Outbox) {
        let Some(target) = view.selection else { return };
        let Ok((name, module)) = target.resolve(view.workspace) else { return };
        let focus = self.focus.clone();
        let marked = focus.as_ref().map(|focus| &focus.subject);
        let scrolls_to_mark = std::mem::take(&mut self.is_focus_new);
        let inspected = view.project.and_then(|checked| {
            let position = checked.position_of(target)?;
            let analysed = view.analysed_instance(position);
            Some(Inspected { checked, position, analysed, revision: view.revision, marked, scrolls_to_mark })
        });
        self.class = self.class.min(module.interfaces().len() - 1);
        let interface = match inspected {
            Some(inspected) => inspected.interface(),
            None => &module.interfaces()[self.class],
        };
        header(ui, view, &name, interface, inspected, out);
        let tab = self.tabs(ui, inspected.is_some());
        ui.push_id((target, tab as u8), |ui| {
            if tab == Tab::Text {
                self.text.ui(ui, target, &module, out);
                return;
            }
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                if inspected.is_none() {
                    forms::class_picker(ui, &module, &mut self.class);
                }
                let intent = |choice| Intent::Edit(Command::Choose { target: target.clone(), choice });
                let mut form = Form { module: &module, interface, intent: &intent, out };
                self.body(ui, view, tab, target, inspected, &mut form);
            });
        });
    }

    fn tabs(&mut self, ui: &mut Ui, is_instance: bool) -> Tab {
        let current = if is_instance { &mut self.instance_tab } else { self.module_tab.get_or_insert(Tab::Overview) };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for tab in Tab::ALL {
                if widgets::tab(ui, tab.label(), tab == *current).clicked() {
                    *current = tab;
                }
            }
        });
        ui.add_space(4.0);
        *current
    }

    fn body(
        &mut self,
        ui: &mut Ui,
        view: View,
        tab: Tab,
        target: &ModuleRef,
        inspected: Option<Inspected>,
        form: &mut Form,
    ) {
        if tab != Tab::Parameters
            && let Some(mask) = inspected.and_then(|inspected| inspected.checked.mask.as_ref())
        {
            widgets::hint(ui, &format!("What you change here changes the whole project, and not only `{mask}`."));
        }
        match (tab, inspected) {
            (Tab::Overview | Tab::Text, _) => {
                if let Some(inspected) = inspected {
                    settings::lost(ui, inspected, form.out);
                    settings::masked_values(ui, inspected);
                }
                overview::show(ui, view, target, form);
                if let Some(inspected) = inspected {
                    sharing::way_to_library(ui, inspected, form.out);
                } else if let ModuleRef::Library(module) = target {
                    self.uses.show(ui, view, module, form.out);
                }
            }
            (Tab::Events, Some(inspected)) => events::show(ui, inspected, &mut self.renamer, form),
            (Tab::Events, None) => form.events(ui),
            (Tab::Parameters, Some(inspected)) => settings::parameters(ui, inspected, form),
            (Tab::Parameters, None) => form.parameters(ui),
            (Tab::Calls, _) => {
                if let Some(inspected) = inspected {
                    settings::call_targets(ui, inspected, form.out);
                }
                form.calls(ui);
                form.imports(ui);
            }
        }
    }
}

fn header(ui: &mut Ui, view: View, name: &str, interface: &Interface, inspected: Option<Inspected>, out: &mut Outbox) {
    let is_member = view.selection.is_some_and(ModuleRef::is_member);
    let buttons = |ui: &mut Ui| header_buttons(ui, view, inspected.is_some(), is_member, out);
    split_row(ui, buttons, |ui| {
        widgets::truncated(ui, RichText::new(name).heading());
    });
    ui.horizontal(|ui| {
        widgets::layer_chip(ui, interface.layer);
        chip(ui, interface.game.as_deref().unwrap_or("Any game"), palette(ui).weak.0);
        let kind = match inspected {
            Some(inspected) => origin_in_words(inspected.instance()),
            None if is_member => "Member of a group".to_owned(),
            None => "Library module".to_owned(),
        };
        widgets::truncated(ui, widgets::faint(kind));
    });
}

fn header_buttons(ui: &mut Ui, view: View, is_instance: bool, is_member: bool, out: &mut Outbox) {
    ui.spacing_mut().item_spacing.x = 3.0;
    if icon_button(ui, Icon::X, "Hide the inspector").clicked() {
        out.push(Intent::SelectMany(view.selected.to_vec()));
    }
    if !is_member {
        Popup::menu(&icon_button(ui, Icon::Ellipsis, "More")).show(|ui| {
            if is_instance {
                instance_menu(ui, view, out);
            } else {
                action_item(ui, out, Action::Rename, true);
                action_item(ui, out, Action::Remove, true);
            }
        });
    }
    if !is_instance && !is_member && view.project.is_some() {
        action_button(ui, out, Action::AddModule, icon_button);
    }
    if super::intents::of_action(Action::OpenChart, view).is_some() {
        action_button(ui, out, Action::OpenChart, widgets::button);
    }
}

fn origin_in_words(instance: &Instance) -> String {
    match &instance.settings.origin {
        None => "Instance".to_owned(),
        Some(origin) if origin.matches(&instance.module.files) => format!("Instance of {}", origin.module),
        Some(origin) => format!("Edited copy of {}", origin.module),
    }
}

/// Shows the first thing that is wrong in a module's files, with a way to its line.
fn mistakes(ui: &mut Ui, target: &ModuleRef, module: &Module, out: &mut Outbox) {
    let Some(mistake) = module.mistakes().next() else { return };
    widgets::banner(ui, Icon::CircleAlert, palette(ui).error.0, |ui| {
        widgets::message(ui, &mistake.message, palette(ui).text.0);
        if let Some(place) = &mistake.place {
            let (line, _) = place.line_and_column();
            if ui.link(format!("{}, line {line}", place.source.path)).clicked() {
                out.push(Intent::Reveal(target.clone(), Focus::in_text(place)));
            }
        }
        let total = module.mistakes().count();
        if total > 1 {
            widgets::hint(ui, &format!("The first of {total} mistakes."));
        }
    });
}
