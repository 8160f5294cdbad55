//! Under the list: sending events, tuning, the specs, and what has been said.

use std::collections::BTreeMap;

use egui::{ScrollArea, Ui};

use super::timeline::clock;
use super::tuning::Tuning;
use super::viewer::Viewer;
use crate::expr::Value;
use crate::live::{Picked, Picture, Request, Tweak};
use crate::simulate::Cue;
use crate::text::count;
use crate::ui::debugger;
use crate::ui::icon::Icon;
use crate::ui::outbox::Outbox;
use crate::ui::theme::palette;
use crate::ui::view::View;
use crate::ui::widgets::{self, hint};

#[derive(Default)]
pub struct Sidebar {
    tab: Tab,
    game: debugger::Game,
    tuning: Tuning,
}

#[derive(Clone, Copy, Debug, Default, Hash, PartialEq)]
enum Tab {
    #[default]
    Send,
    Tune,
    Specs,
    Log,
}

impl Sidebar {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        picture: &Picture,
        viewer: &mut Viewer,
        view: View,
        requests: &mut Vec<Request>,
        out: &mut Outbox,
    ) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (tab, label) in [(Tab::Send, "Send"), (Tab::Tune, "Tune"), (Tab::Specs, "Specs"), (Tab::Log, "Log")] {
                if widgets::tab(ui, label, self.tab == tab).clicked() {
                    self.tab = tab;
                }
            }
        });
        ScrollArea::vertical().id_salt(self.tab).auto_shrink(false).show(ui, |ui| {
            let tweak = match (self.tab, &picture.picked) {
                (Tab::Log, _) => return log(ui, picture),
                (Tab::Specs, _) => return specs(ui, picture, viewer, requests),
                (_, None) => return,
                (Tab::Send, Some(picked)) => self.events(ui, picked, viewer),
                (Tab::Tune, Some(picked)) => self.tuning.ui(ui, picked, view, out),
            };
            if let (Some(tweak), Some(picked)) = (tweak, &picture.picked) {
                requests.push(Request::Tweak(picked.row.key, tweak));
                viewer.go_live();
            }
        });
    }

    fn events(&mut self, ui: &mut Ui, picked: &Picked, viewer: &Viewer) -> Option<Tweak> {
        let (true, Some(stretch)) = (picked.is_running, &viewer.stretch) else {
            hint(ui, "Events can be sent to an NPC of a running game, whose charts Sheaf has.");
            return None;
        };
        if viewer.is_rewound {
            hint(ui, "An event goes to the NPC as it is now, and not to the moment that is shown.");
        }
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        match self.game.events(ui, &stretch.session, &stretch.design.edition.checked)? {
            Cue::Send(event) => Some(Tweak::Send { event, payload: Value::Null }),
            Cue::SendWith(event, payload) => Some(Tweak::Send { event, payload }),
            _ => None,
        }
    }
}

fn log(ui: &mut Ui, picture: &Picture) {
    if picture.notices.is_empty() {
        hint(ui, "Nothing has been said.");
    }
    for notice in picture.notices.iter().rev() {
        let colour = notice.severity.map_or(palette(ui).weak.0, |severity| palette(ui).severity(severity).1);
        widgets::note(ui, &notice.text, colour);
    }
}

/// Each broken spec with the first NPC that broke it, or the picked one if that did. Then the picked NPC's others.
fn specs(ui: &mut Ui, picture: &Picture, viewer: &mut Viewer, requests: &mut Vec<Request>) {
    let picked = picture.picked.as_ref();
    let mut broken = BTreeMap::new();
    for row in &picture.rows {
        for breach in &row.breaches {
            let (culprit, npcs) = broken.entry(breach.name.as_str()).or_insert(((row, breach), 0));
            *npcs += 1;
            if picked.is_some_and(|picked| picked.row.key == row.key) {
                *culprit = (row, breach);
            }
        }
    }
    for (name, ((row, breach), npcs)) in &broken {
        spec_title(ui, name, Icon::CircleX, palette(ui).error.0);
        hint(ui, &format!("{}. Broken by {}.", breach.words, count(*npcs, "NPC")));
        if ui.link(format!("Show {} at {}", row.name, clock(breach.time))).clicked() {
            requests.push(Request::Pick(row.key));
            viewer.go_to_once_picked(row.key, breach.at);
        }
    }
    let Some(list) = picked.and_then(|picked| picked.design.as_ref()).map(|design| design.watchlist()) else { return };
    if list.names().next().is_none() {
        hint(ui, "This NPC and its mask have no spec that one run could break. Write one in Prove.");
    }
    for name in list.names().filter(|name| !broken.contains_key(name)) {
        spec_title(ui, name, Icon::CircleCheck, palette(ui).good.0).on_hover_text("Not seen broken so far");
    }
}

fn spec_title(ui: &mut Ui, name: &str, mark: Icon, colour: egui::Color32) -> egui::Response {
    let row = ui.horizontal(|ui| {
        widgets::icon(ui, mark, colour);
        widgets::truncated(ui, name)
    });
    row.inner
}
