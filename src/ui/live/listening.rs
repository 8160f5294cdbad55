//! Opening the port to games, and closing it again.

use std::net::IpAddr;

use egui::{Popup, Ui};

use crate::live::{Address, DEFAULT_PORT, LiveService, Picture, Request};
use crate::text::{Diagnostic, Result, count, refuse};
use crate::ui::action::Action;
use crate::ui::dialogs::SaveRecording;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::widgets::fields::line;
use crate::ui::widgets::{self, hint, split_row};

pub struct Form {
    port: String,
    is_for_other_machines: bool,
    host: String,
    token: String,
    mistake: Option<Diagnostic>,
}

impl Default for Form {
    fn default() -> Self {
        let port = DEFAULT_PORT.to_string();
        Self { port, is_for_other_machines: false, host: String::new(), token: String::new(), mistake: None }
    }
}

impl Form {
    fn address(&self) -> Result<Address> {
        let Ok(port) = self.port.trim().parse() else { refuse!("A port is a whole number up to 65535.") };
        if !self.is_for_other_machines {
            return Ok(Address::loopback(port));
        }
        let Ok(host) = self.host.trim().parse::<IpAddr>() else {
            refuse!("Write this machine's address in digits, such as 192.168.1.20.");
        };
        Ok(Address { host, port, token: self.token.trim().to_owned() })
    }

    fn listen(&mut self, requests: &mut Vec<Request>) {
        let listener = self.address().and_then(|address| address.listen());
        self.mistake = listener.as_ref().err().cloned();
        requests.extend(listener.map(Request::Listen));
    }

    /// The page while it has no NPC.
    pub fn introduction(&mut self, ui: &mut Ui, picture: &Picture, requests: &mut Vec<Request>, out: &mut Outbox) {
        let Some(address) = picture.address else {
            let advice = "See what its NPCs do, pause it at a breakpoint, rewind, and change the charts while it runs.";
            widgets::empty_state(ui, Icon::RadioTower, "Debug the running game", advice, |ui| {
                self.fields(ui);
                if widgets::primary(ui, None, "Listen for a game").clicked() {
                    self.listen(requests);
                }
                self.show_trouble(ui, picture);
                ui.add_space(12.0);
                widgets::action_button(ui, out, Action::OpenTrace, widgets::button);
            });
            return;
        };
        let title = if picture.running_games > 0 { "The game has made no NPC yet" } else { "Waiting for a game" };
        widgets::empty_state(ui, Icon::RadioTower, title, &format!("Sheaf is listening on {address}."), |ui| {
            let port = address.port();
            let how = if self.is_for_other_machines {
                format!(
                    "Start a debug build with `SHEAF_LIVE={address}` and your `SHEAF_LIVE_TOKEN` in its environment."
                )
            } else {
                format!(
                    "Start a debug build with `SHEAF_LIVE={port}` in its environment. \
                     A game with none of the ready-made components calls `Live.Connect({port})`."
                )
            };
            widgets::message(ui, &how, palette(ui).text.0);
            self.show_trouble(ui, picture);
            if widgets::button(ui, Icon::Square, "Stop listening").clicked() {
                requests.push(Request::StopListening);
            }
        });
    }

    fn fields(&mut self, ui: &mut Ui) {
        let field = |ui: &mut Ui, name: &str, text: &mut String, example: &str| {
            ui.allocate_ui(egui::vec2(260.0, 0.0), |ui| {
                let spoken = format!("Sheaf's {}", name.to_lowercase());
                let field = |ui: &mut Ui| ui.add(line(text, example).desired_width(190.0)).accessible_name(spoken);
                split_row(ui, field, |ui| drop(ui.weak(name)));
            });
        };
        field(ui, "Port", &mut self.port, "7433");
        ui.checkbox(&mut self.is_for_other_machines, "The game is on another machine");
        if self.is_for_other_machines {
            field(ui, "Address", &mut self.host, "This machine's, in digits");
            field(ui, "Token", &mut self.token, "16 characters or more");
        }
    }

    fn show_trouble(&self, ui: &mut Ui, picture: &Picture) {
        let notice = picture.notices.last().into_iter().find(|notice| notice.severity.is_some());
        if let Some(words) = self.mistake.as_ref().map(|mistake| &mistake.message).or(notice.map(|it| &it.text)) {
            widgets::note(ui, words, palette(ui).error.0);
        }
    }

    /// One line above the NPCs, with a menu.
    pub fn status(
        &mut self,
        ui: &mut Ui,
        picture: &Picture,
        service: Option<&LiveService>,
        requests: &mut Vec<Request>,
        out: &mut Outbox,
    ) {
        let words = match (picture.address, picture.running_games) {
            (None, _) => "Not listening".to_owned(),
            (Some(address), 0) => format!("Waiting on port {}", address.port()),
            (Some(address), games) => format!("{} on port {}", count(games, "game"), address.port()),
        };
        let more = |ui: &mut Ui| widgets::icon_button(ui, Icon::Ellipsis, "Listening and recordings");
        let button = split_row(ui, more, |ui| {
            let colour = if picture.running_games > 0 { palette(ui).good } else { palette(ui).weak };
            widgets::icon(ui, Icon::RadioTower, colour.0);
            widgets::truncated(ui, words);
        });
        Popup::menu(&button).show(|ui| {
            if picture.address.is_none() && widgets::menu_item(ui, Icon::RadioTower, "Listen for a game") {
                self.listen(requests);
            }
            if picture.address.is_some() && widgets::menu_item(ui, Icon::Square, "Stop listening") {
                requests.push(Request::StopListening);
            }
            if widgets::menu_item(ui, Icon::Save, "Save the recording…") {
                out.push(service.map_or(Intent::Dismiss, |it| Intent::open(SaveRecording::new(it.recording()))));
            }
            widgets::action_item(ui, out, Action::OpenTrace, true);
            if widgets::menu_item(ui, Icon::RotateCcw, "Count the crowd's time afresh") {
                requests.push(Request::ForgetHeat);
            }
            if widgets::menu_item(ui, Icon::Trash2, "Forget the NPCs that are in no running game") {
                requests.push(Request::ForgetGone);
            }
        });
        if let Some(mistake) = &self.mistake {
            hint(ui, &mistake.message);
        }
    }
}
