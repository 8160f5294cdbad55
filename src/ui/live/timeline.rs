//! Pausing the game, and moving through the picked NPC's past.

use egui::{Align, Button, Layout, Rangef, Rect, Slider, Ui, pos2};

use super::viewer::Viewer;
use crate::engine::Time;
use crate::live::{Picked, Picture};
use crate::simulate::{Expected, Scenario};
use crate::ui::action::Action;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::widgets::{self, action_button, icon_button};

/// `1:05.2`.
pub fn clock(time: Time) -> String {
    let tenths = time.0 / 100_000;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// `stops` shows the button for the breakpoints.
pub fn show(
    ui: &mut Ui,
    picture: &Picture,
    viewer: &mut Viewer,
    stops: impl FnOnce(&mut Ui, &Viewer),
    out: &mut Outbox,
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let pausing = ui.add_enabled_ui(picture.running_games > 0, |ui| {
            if picture.is_paused {
                widgets::primary(ui, Some(Icon::Play), "Go on")
            } else {
                widgets::button(ui, Icon::Pause, "Pause")
            }
        });
        if pausing.inner.on_hover_text("Pauses the game, or lets it go on (F6).").clicked() {
            out.push(Intent::Do(Action::Play));
        }
        let Some(picked) = &picture.picked else { return };
        ui.add_enabled_ui(viewer.stretch.is_some(), |ui| {
            for action in [Action::StepBack, Action::DeliveryBack, Action::DeliveryForward, Action::StepForward] {
                action_button(ui, out, action, icon_button);
            }
        });
        ui.monospace(clock(viewer.time)).on_hover_text("The NPC's own time, since its record began");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(viewer.stretch.is_some(), |ui| {
                excerpt_buttons(ui, picked, viewer, out);
                stops(ui, viewer);
            });
            let now = Button::selectable(!viewer.is_rewound, if picked.is_running { "Now" } else { "End" });
            if ui.add(now).on_hover_text("Shows the latest moment, and stays on it.").clicked() {
                viewer.go_live();
            }
            slider(ui, picked, viewer);
        });
    });
}

fn excerpt_buttons(ui: &mut Ui, picked: &Picked, viewer: &mut Viewer, out: &mut Outbox) {
    let extent = match viewer.beginning {
        Some((_, time)) => format!("from the flag at {} to here", clock(time)),
        None => "the ten seconds up to here".to_owned(),
    };
    let tip = format!("Keeps {extent} as a test, with the game's own answers.");
    if widgets::button(ui, Icon::Save, "Save as a scenario…").on_hover_text(tip).clicked() {
        out.push(Intent::Do(Action::SaveScenario));
    }
    let tip = format!("Opens {extent} in Run, which plays it again after each edit and says what has changed.");
    if widgets::button(ui, Icon::Bug, "Try a fix").on_hover_text(tip).clicked()
        && let Some(run) = viewer.excerpt(picked)
    {
        let steps = run.with_expectations(Expected { states: true, broadcasts: true, calls: false });
        out.push(Intent::Replay(Scenario { mask: run.machine.mask.clone(), steps, ..Scenario::default() }));
    }
    if viewer.beginning.is_some() {
        if icon_button(ui, Icon::X, "Take the flag away").clicked() {
            viewer.beginning = None;
        }
    } else if icon_button(ui, Icon::Flag, "Begin the scenario here").clicked() {
        viewer.mark_beginning();
    }
}

fn slider(ui: &mut Ui, picked: &Picked, viewer: &mut Viewer) {
    let first = picked.pages.first().map_or(picked.age, |oldest| oldest.begins.min(picked.age));
    ui.spacing_mut().slider_width = ui.available_width() - 8.0;
    if ui.available_width() < 50.0 {
        return;
    }
    let mut microseconds = viewer.time.0.clamp(first.0, picked.age.0);
    let slider = Slider::new(&mut microseconds, first.0..=picked.age.0).show_value(false).smart_aim(false);
    let response = ui.add(slider.trailing_fill(true)).accessible_name("Place in the record");
    if response.changed() {
        viewer.go_to_time(picked, Time(microseconds));
    }
    let rail = response.rect.x_range().shrink(response.rect.height() / 2.5);
    let place = |time: Time| {
        let share = time.0.saturating_sub(first.0) as f32 / (picked.age.0 - first.0).max(1) as f32;
        egui::lerp(rail, share.min(1.0))
    };
    let mark = |time: Time, colour| {
        let area = Rect::from_x_y_ranges(Rangef::point(place(time)).expand(1.5), response.rect.y_range());
        ui.painter().rect_filled(area, 1.0, colour);
        area.expand(3.0)
    };
    let palette = palette(ui);
    for kept in picked.pages.iter().skip(1).filter(|kept| kept.page.is_after_gap) {
        ui.painter().circle_filled(pos2(place(kept.begins), response.rect.top()), 2.0, palette.warning.0);
    }
    if let Some((_, time)) = viewer.beginning {
        mark(time, palette.attribute.0);
    }
    for breach in picked.row.breaches.iter().filter(|breach| breach.time >= first) {
        let area = mark(breach.time, palette.error.0);
        let tip = format!("{} is broken at {}", breach.name, clock(breach.time));
        let marked = ui.interact(area, ui.make_persistent_id(&breach.name), egui::Sense::click());
        if marked.accessible_name(&tip).on_hover_text(&tip).clicked() {
            viewer.go_to(picked, breach.at);
        }
    }
}
