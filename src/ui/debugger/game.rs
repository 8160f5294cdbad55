//! What the designer does in the game's place: sending its events, and letting time pass.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Button, RichText, Ui};

use crate::engine::{Code, Machine, Source, Time};
use crate::expr::Value;
use crate::project::Linked;
use crate::simulate::{Cue, Session};
use crate::text::{Diagnostic, Result};
use crate::ui::icon::Icon;
use crate::ui::theme::palette;
use crate::ui::view::Checked;
use crate::ui::widgets::fields::{is_entered, line, pick};
use crate::ui::widgets::{self, hint, section, split_row};

const PAYLOAD_WIDTH: f32 = 72.0;
/// What an event's button takes beside its name: the icon and the padding.
const BUTTON_MARGINS: f32 = 40.0;

/// Whether an event's button and its payload field can share a row, with neither's text cut.
fn fit_side_by_side(ui: &Ui, label: &str, hint: &str) -> bool {
    const FIELD_MARGINS: f32 = 16.0;
    let font = egui::TextStyle::Button.resolve(ui.style());
    let width = |text: &str| ui.painter().layout_no_wrap(text.to_owned(), font.clone(), palette(ui).text.0).size().x;
    let is_hint_whole = width(hint) + FIELD_MARGINS <= PAYLOAD_WIDTH;
    is_hint_whole && width(label) + BUTTON_MARGINS + PAYLOAD_WIDTH <= ui.available_width()
}

pub struct Game {
    /// Otherwise a step runs to its end, or to a breakpoint.
    pub stops_at_once: bool,
    /// By event.
    payloads: BTreeMap<String, String>,
    /// One that the designer picked. It has a button and a payload, whether or not the game would send it now.
    other: Option<String>,
    wait: String,
    /// With the name of the field that it was typed in.
    mistake: Option<(String, Diagnostic)>,
}

impl Default for Game {
    fn default() -> Self {
        Self { stops_at_once: false, payloads: BTreeMap::new(), other: None, wait: "1s".to_owned(), mistake: None }
    }
}

impl Game {
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, checked: &Checked) -> Option<Cue> {
        if !session.can_go_on() {
            hint(ui, "The run has stopped. Go back, restart, or fix the project.");
        }
        let controls = ui.add_enabled_ui(session.can_go_on(), |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
            let wait = self.time(ui, session);
            ui.checkbox(&mut self.stops_at_once, "Stop at the first delivery");
            section(
                ui,
                if session.has_future() { "Events (replace later steps)" } else { "Events that can happen now" },
            );
            let send = self.events(ui, session, checked);
            wait.or(send)
        });
        controls.inner
    }

    pub fn events(&mut self, ui: &mut Ui, session: &Session, checked: &Checked) -> Option<Cue> {
        let machine = &*session.run.machine;
        let mut cue = None;
        let mut offered = BTreeSet::new();
        for source in &machine.sources {
            if is_worth_sending(session, source) && offered.insert(source.event) {
                let sent = self.source(ui, machine, source, &checked.program.instances[source.instance]);
                cue = cue.or(sent);
            }
        }
        if offered.is_empty() {
            let advice = "No chart is waiting for the game. Pick any event below, or set an input's source to Game \
                          in the inspector.";
            hint(ui, advice);
        }
        if let Some(other) = self.other.clone()
            && let Some(event) = machine.events.id(&other)
            && !offered.contains(&event)
        {
            let sent = self.event(ui, &other, &other, Some("Payload"), "The game would not send this now.");
            cue = cue.or(sent);
        }

        let options = machine.events.names().map(Some);
        let picked = pick(ui, "Another event", &None, options, |name| name.unwrap_or("Another event").to_owned());
        if let Some(Some(name)) = picked {
            self.other = Some(name.to_owned());
        }
        cue
    }

    fn source(&mut self, ui: &mut Ui, machine: &Machine, source: &Source, listener: &Linked) -> Option<Cue> {
        let name = machine.events.name(source.event);
        let has_payload = source.payload_type.is_some()
            || self.other.as_deref() == Some(name)
            || machine.code_on(source.event).any(|code| matches!(code, Code::Payload));
        let payload_type = if has_payload { Some(source.payload_type.as_deref().unwrap_or("Payload")) } else { None };
        let tip = format!("Sends {name}, as the game would to {}.", listener.name);
        self.event(ui, name, short_name(name, listener), payload_type, &tip)
    }

    fn event(&mut self, ui: &mut Ui, name: &str, label: &str, payload_type: Option<&str>, tip: &str) -> Option<Cue> {
        let payload = self.payloads.entry(name.to_owned()).or_default();
        let mut payload_field = |ui: &mut Ui, width: f32| {
            let Some(hint) = payload_type else { return false };
            let field = line(payload, hint).id(ui.make_persistent_id(name)).desired_width(width);
            is_entered(&ui.add(field).accessible_name(format!("Payload of {name}")))
        };
        let mut is_clicked = false;
        let mut button = |ui: &mut Ui| {
            let icon = RichText::new(Icon::Gamepad2.to_string()).color(palette(ui).attribute.0);
            let size = egui::vec2(ui.available_width(), 0.0);
            let button = Button::new((icon, label, egui::Atom::grow())).truncate().min_size(size);
            is_clicked = ui.add(button).accessible_name(format!("Send {name}")).on_hover_text(tip).clicked();
        };
        let is_entered = if payload_type.is_none_or(|hint| fit_side_by_side(ui, label, hint)) {
            split_row(ui, |ui| payload_field(ui, PAYLOAD_WIDTH), button)
        } else {
            button(ui);
            let width = ui.available_width() - BUTTON_MARGINS;
            split_row(ui, |ui| payload_field(ui, width), |_| ())
        };
        let mut cue = None;
        if is_clicked || is_entered {
            cue = Some(Value::typed(payload).map(|payload| Cue::send(name, payload)));
        }
        self.or_mistake(ui, name, cue)
    }

    fn time(&mut self, ui: &mut Ui, session: &Session) -> Option<Cue> {
        let mut cue = None;
        ui.horizontal(|ui| {
            let tip = "Lets time pass: timers fire, and guards are tried again.";
            let is_clicked = widgets::button(ui, Icon::Clock, "Wait").on_hover_text(tip).clicked();
            let field = ui.add(line(&mut self.wait, "1s").desired_width(46.0)).accessible_name("Time to wait");
            let is_entered = is_entered(&field);
            let next_timer = session.settled().npc.timers().first();
            let is_skipping = ui.add_enabled(next_timer.is_some(), Button::new("Next timer")).clicked();
            if is_clicked || is_entered {
                cue = Some(Time::typed(&self.wait).map(Cue::Wait));
            } else if is_skipping && let Some(timer) = next_timer {
                cue = Some(Ok(Cue::Wait(timer.remaining)));
            }
        });
        self.or_mistake(ui, "", cue)
    }

    /// Shows under its field what was wrong with the last thing typed.
    fn or_mistake(&mut self, ui: &mut Ui, field: &str, cue: Option<Result<Cue>>) -> Option<Cue> {
        match &cue {
            Some(Ok(_)) => self.mistake = None,
            Some(Err(error)) => self.mistake = Some((field.to_owned(), error.clone())),
            None => {}
        }
        if let Some((typed_in, error)) = &self.mistake
            && typed_in == field
        {
            widgets::note(ui, &error.message, palette(ui).error.0);
        }
        cue?.ok()
    }
}

/// A class may send at any time, but a button for what nothing is waiting for would do nothing.
fn is_worth_sending(session: &Session, source: &Source) -> bool {
    let machine = &*session.run.machine;
    let npc = &session.settled().npc;
    npc.may_come(machine, source)
        && machine.listeners[source.event].iter().any(|&listener| npc.awaits(machine, listener, source.event))
}

/// A group's private event has a long prefix.
fn short_name<'a>(name: &'a str, listener: &'a Linked) -> &'a str {
    let is_in_group = listener.path.contains('/');
    for (event, port) in listener.events() {
        if is_in_group && port.name == name && name.ends_with(&event.name) {
            return &event.name;
        }
    }
    name
}
