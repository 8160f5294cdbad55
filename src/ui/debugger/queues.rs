//! What the NPC holds at the cursor: its queues and timers.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Color32, RichText, ScrollArea, Ui};

use crate::engine::{Queued, Time, Timer};
use crate::simulate::{Run, Session};
use crate::ui::theme::palette;
use crate::ui::widgets::{chip, faint};

struct Entry {
    text: String,
    tip: String,
}

impl Entry {
    fn of_event(run: &Run, queued: &Queued) -> Self {
        Self { text: run.spelled(&queued.message), tip: format!("From {}", run.sender(queued)) }
    }

    fn of_timer(run: &Run, timer: &Timer, passed: Time) -> Self {
        const TENTH_OF_A_SECOND: u64 = 100_000;
        let mut left = timer.remaining.roughly();
        // One that is running down would flicker with more digits.
        if passed > Time(0) {
            left = Time(timer.remaining.0.saturating_sub(passed.0).next_multiple_of(TENTH_OF_A_SECOND));
        }
        Self {
            text: format!("{} in {left}", run.spelled(&timer.message)),
            tip: format!("Set by {}", run.machine.instances[timer.instance].name),
        }
    }
}

/// So much time has passed since the moment.
pub fn show(ui: &mut Ui, session: &Session, passed: Time) {
    let run = &session.run;
    let moment = session.moment();
    let ai_queue = moment.ai_queue.iter().map(|queued| Entry::of_event(run, queued)).collect();
    let game_queue = moment.game_queue.iter().map(|queued| Entry::of_event(run, queued)).collect();
    let timers = moment.npc.timers().iter().map(|timer| Entry::of_timer(run, timer, passed)).collect();
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 1.0);
    ui.spacing_mut().interact_size.y = 20.0;
    row(ui, "AI queue", ai_queue, palette(ui).keyword.0);
    row(ui, "Game queue", game_queue, palette(ui).attribute.0);
    row(ui, "Timers", timers, palette(ui).warning.0);
}

fn row(ui: &mut Ui, label: &str, entries: Vec<Entry>, colour: Color32) {
    ui.horizontal(|ui| {
        let label_end = ui.cursor().left() + 84.0;
        ui.label(RichText::new(label).small());
        ui.add_space((label_end - ui.cursor().left()).max(0.0));
        let area = ScrollArea::horizontal().id_salt(label).scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
        area.show(ui, |ui| {
            if entries.is_empty() {
                ui.label(faint("empty"));
            }
            for entry in entries {
                chip(ui, entry.text, colour).on_hover_text(entry.tip);
            }
        });
    });
}
