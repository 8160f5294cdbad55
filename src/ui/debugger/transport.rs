//! Moving through the run, and breakpoints.

use std::collections::BTreeSet;

use egui::{Align, Layout, Popup, PopupCloseBehavior, ScrollArea, Slider, Ui};

use super::Debugger;
use crate::engine::Machine;
use crate::simulate::{Breakpoint, Session, Stride};
use crate::ui::action::Action;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::widgets::{self, action_button, fields, icon_button};

const SECONDS_A_DELIVERY: f32 = 0.7;

#[derive(Default)]
pub struct Player {
    pub is_playing: bool,
    shown_moment: usize,
    shown_since: f64,
    sought: String,
}

impl Player {
    /// Returns how far the moment's event has travelled, from 0 to 1.
    pub fn advance(&mut self, ui: &Ui, session: &mut Session) -> f32 {
        let now = ui.input(|input| input.time);
        if self.is_playing && self.shown_moment == session.cursor() && self.age(now) >= 1.0 {
            session.go_forward(Stride::Delivery);
            self.is_playing = !session.is_at_end() && session.breakpoint_at(session.cursor()).is_none();
        }
        if self.shown_moment != session.cursor() {
            self.shown_moment = session.cursor();
            self.shown_since = now;
        }
        let travel = (self.age(now) / 0.7).min(1.0);
        if self.is_playing || travel < 1.0 {
            ui.ctx().request_repaint();
        }
        travel
    }

    /// How long the moment has been shown, as a fraction of a delivery's time.
    fn age(&self, now: f64) -> f32 {
        (now - self.shown_since) as f32 / SECONDS_A_DELIVERY
    }
}

pub fn show(ui: &mut Ui, debugger: &mut Debugger, out: &mut Outbox) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        buttons(ui, debugger, out);
        let session = &mut debugger.session;
        ui.add_space(6.0);
        ui.label(widgets::faint(session.step().time.roughly().to_string())).on_hover_text("Time since the start");
        ui.add_space(6.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let label = match session.breakpoints.len() {
                0 => "Breakpoints".to_owned(),
                count => format!("Breakpoints ({count})"),
            };
            Popup::menu(&widgets::button(ui, Icon::CircleDot, &label))
                .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| {
                    breakpoints(ui, &session.run.machine, &mut session.breakpoints, &mut debugger.player.sought)
                });
            ui.add_space(8.0);
            slider(ui, session);
        });
    });
}

fn buttons(ui: &mut Ui, debugger: &Debugger, out: &mut Outbox) {
    use Action::{Continue, DeliveryBack, DeliveryForward, Play, Restart, StepBack, StepForward};
    for action in [Restart, StepBack, DeliveryBack, Play, DeliveryForward, StepForward, Continue] {
        if action == Play && debugger.player.is_playing {
            if icon_button(ui, Icon::Pause, "Pause").clicked() {
                out.push(Intent::Do(Play));
            }
        } else {
            ui.add_enabled_ui(debugger.can(action), |ui| action_button(ui, out, action, icon_button));
        }
    }
}

fn slider(ui: &mut Ui, session: &mut Session) {
    let mut cursor = session.cursor();
    let last = session.run.moments.len() - 1;
    ui.spacing_mut().slider_width = ui.available_width() - 6.0;
    if last > 0 && ui.available_width() > 50.0 {
        let slider = Slider::new(&mut cursor, 0..=last).show_value(false).trailing_fill(true);
        if ui.add(slider).accessible_name("Place in the run").changed() {
            session.go_to(cursor);
        }
    }
}

pub fn breakpoints(ui: &mut Ui, machine: &Machine, set: &mut BTreeSet<Breakpoint>, sought: &mut String) {
    ui.set_width(330.0);
    ui.add(fields::line(sought, "Find an event or a state…")).accessible_name("Find a breakpoint");
    let offered = offered_breakpoints(machine, set, &sought.trim().to_lowercase());
    widgets::hint(ui, if offered.is_empty() { "No event or state has that in its name." } else { "Stop when" });
    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        for breakpoint in offered {
            let mut is_set = set.contains(&breakpoint);
            if ui.checkbox(&mut is_set, breakpoint.words()).changed() && !set.remove(&breakpoint) {
                set.insert(breakpoint);
            }
        }
    });
}

/// Those that are set, and then the others whose words hold what is sought.
fn offered_breakpoints(machine: &Machine, set: &BTreeSet<Breakpoint>, sought: &str) -> Vec<Breakpoint> {
    const SHOWN: usize = 200;
    let on_events = machine.events.names().map(|event| Breakpoint::Event(event.to_owned()));
    let proper_states = machine.states.iter_with_ids().filter(|(index, state)| state.parent != *index);
    let on_states = proper_states
        .map(|(_, state)| Breakpoint::State(machine.instances[state.instance].name.clone(), state.id.clone()));
    let mut offered: Vec<_> = set.iter().take(SHOWN).cloned().collect();
    for breakpoint in on_events.chain(on_states) {
        if offered.len() == SHOWN {
            break;
        }
        if !set.contains(&breakpoint) && breakpoint.words().to_lowercase().contains(sought) {
            offered.push(breakpoint);
        }
    }
    offered
}
