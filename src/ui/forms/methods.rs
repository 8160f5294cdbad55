//! What a game must do for the methods that a chart calls.

use egui::{RichText, Ui};

use super::Form;
use crate::module::Choice;
use crate::ui::widgets::fields::comma_separated;
use crate::ui::widgets::{card, hint, section};

impl Form<'_> {
    pub(super) fn calls_to_game(&mut self, ui: &mut Ui) {
        let module = self.module;
        if module.called_methods().next().is_none() {
            return;
        }
        section(ui, "The chart's calls");
        hint(ui, "These tell the programmer what to write. What you leave blank is guessed from the chart.");
        for method in module.called_methods() {
            card(ui, false, |ui| self.method(ui, method));
        }
    }

    fn method(&mut self, ui: &mut Ui, method: &str) {
        let choices = self.module.definition.methods.get(method).cloned().unwrap_or_default();
        ui.label(RichText::new(method).monospace());

        let signature = choices.signature.unwrap_or_default();
        let example = format!("Types, as in {method}(to: Position)");
        let set_signature = |text| Choice::Signature { method: method.to_owned(), text };
        self.line(ui, &format!("Signature of {method}"), &signature, &example, set_signature);

        let answers = match choices.answers {
            Some(events) if events.is_empty() => Choice::NO_ANSWER.to_owned(),
            events => events.unwrap_or_default().join(", "),
        };
        let set_answers = |text: String| Choice::Answers { method: method.to_owned(), events: comma_separated(&text) };
        self.line(ui, &format!("Answers to {method}"), &answers, "Events that answer it, or nothing", set_answers);
    }
}
