//! Sends any event to the NPC that is watched.

use egui::Ui;

use crate::analysis::Watched;
use crate::expr::Value;
use crate::playground::Input;
use crate::text::Diagnostic;
use crate::ui::icon::Icon;
use crate::ui::theme::palette;
use crate::ui::widgets::fields::{is_entered, line, pick};
use crate::ui::widgets::{self, split_row};

#[derive(Default)]
pub struct Sender {
    event: Option<String>,
    payload: String,
    mistake: Option<Diagnostic>,
}

impl Sender {
    pub fn ui(&mut self, ui: &mut Ui, watched: &Watched) -> Option<Input> {
        let events = &watched.machine.events;
        self.event.take_if(|event| events.id(event).is_none());
        let label = |event: &Option<String>| event.clone().unwrap_or("Send an event…".to_owned());
        let options = events.names().map(|name| Some(name.to_owned()));
        if let Some(picked) = pick(ui, "Event to send", &self.event, options, label) {
            self.event = picked;
        }
        let event = self.event.clone()?;
        let mut is_typed = false;
        let field = |ui: &mut Ui| {
            is_typed = is_entered(
                &ui.add(line(&mut self.payload, "Payload, such as {x: 3, y: 4}")).accessible_name("Payload"),
            );
        };
        let is_clicked = split_row(ui, |ui| widgets::button(ui, Icon::Gamepad2, "Send").clicked(), field);
        if let Some(mistake) = &self.mistake {
            widgets::note(ui, &mistake.message, palette(ui).error.0);
        }
        if !is_clicked && !is_typed {
            return None;
        }
        let payload = Value::typed(&self.payload);
        self.mistake = payload.as_ref().err().cloned();
        Some(Input::Send { npc: watched.index, event, payload: payload.ok()? })
    }
}
