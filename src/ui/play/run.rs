//! The playground's job, fed with time and with the designer's keys.

use std::sync::Arc;

use egui::{Context, InputState, Key, Ui};

use super::npc::Requests;
use crate::analysis::{Order, Picture, Playing, Retold, Stage};
use crate::editor::Command;
use crate::playground::{Input, Point, STEPS_PER_SECOND, Steering};
use crate::text::{Result, names};
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::{Checked, View};
use crate::ui::waker;

/// Time that the world has fallen further behind is not made up for.
const MOST_SECONDS_DUE: f64 = 0.1;

pub struct Pace {
    pub is_playing: bool,
    pub speed: u32,
}

pub struct Run {
    pub stage: Stage,
    /// That the NPCs are under.
    mask: Option<String>,
    playing: Playing,
    /// It grows while the job is busy with the last.
    next: Order,
    steps_due: f64,
    is_retelling: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { is_playing: false, speed: 1 }
    }
}

fn keyed_inputs(input: &InputState) -> Vec<Input> {
    let is_free = !input.modifiers.command && !input.modifiers.alt;
    let held = |letter, arrow| f64::from(is_free && (input.key_down(letter) || input.key_down(arrow)));
    let x = held(Key::D, Key::ArrowRight) - held(Key::A, Key::ArrowLeft);
    let y = held(Key::S, Key::ArrowDown) - held(Key::W, Key::ArrowUp);
    let mut inputs = vec![Input::Steer(Steering { direction: Point { x, y }, is_sneaking: input.modifiers.shift })];
    for event in &input.events {
        match event {
            egui::Event::Key { key: Key::E, pressed: true, repeat: false, .. } if is_free => {
                inputs.push(Input::MakeNoise)
            }
            egui::Event::Key { key: Key::Space, pressed: true, repeat: false, .. } => inputs.push(Input::Attack),
            _ => {}
        }
    }
    inputs
}

/// A member whose charts are its own becomes a project first, as it does on the Breed page.
fn open_in_debugger(view: View, retold: Retold, out: &mut Outbox) {
    match retold.member {
        Some((name, member)) => {
            let name = names::first_free(&name, view.workspace.project_names());
            out.edit(Command::Adopt { parent: retold.project, name, member: Arc::unwrap_or_clone(member) });
        }
        None => out.push(Intent::ShowProject(retold.project)),
    }
    out.push(Intent::Replay(retold.scenario));
}

impl Run {
    pub fn start(context: &Context, view: View, checked: &Checked, stage: Stage, watched: Option<usize>) -> Self {
        let project = checked.name.clone();
        let mask = checked.mask.clone();
        let playing =
            Playing::start(waker(context), view.workspace.clone(), project, stage.clone(), mask.clone(), watched);
        Self { stage, mask, playing, next: Order::default(), steps_due: 0.0, is_retelling: false }
    }

    pub fn is_of(&self, stage: &Stage, checked: &Checked) -> bool {
        let has_same_cast = match (&self.stage, stage) {
            (Stage::Park(own), Stage::Park(other)) => Arc::ptr_eq(&own.population, &other.population),
            (Stage::Level(own), Stage::Level(other)) => Arc::ptr_eq(own, other),
            _ => false,
        };
        has_same_cast && self.mask == checked.mask
    }

    pub fn follow(&mut self, view: View, out: &mut Outbox) {
        self.playing.take_results();
        self.is_retelling &= self.playing.is_busy();
        if let Some(retold) = self.playing.take_retold() {
            open_in_debugger(view, retold, out);
        }
    }

    /// Absent until all the NPCs have started.
    pub fn outcome(&self) -> Option<&Result<Picture>> {
        self.playing.picture()
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.outcome()?.as_ref().ok()
    }

    pub fn is_retelling(&self) -> bool {
        self.is_retelling
    }

    pub fn share_done(&self) -> f32 {
        self.playing.share_done()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.playing.is_busy()
    }

    pub fn ask_for_next_picture(&mut self, ui: &Ui, pace: &Pace, selected: Option<usize>, requests: Requests) {
        let Some(picture) = self.picture() else { return };
        let shows_selected = picture.watched.as_ref().map(|watched| watched.index) == selected;
        self.next.inputs.extend(requests.inputs);
        self.next.retells |= requests.opens_debugger;
        if pace.is_playing {
            let steps_per_second = f64::from(pace.speed) * STEPS_PER_SECOND as f64;
            let frame_seconds = f64::from(ui.input(|input| input.stable_dt));
            self.steps_due =
                (self.steps_due + frame_seconds * steps_per_second).min(MOST_SECONDS_DUE * steps_per_second);
            let is_typing = ui.ctx().text_edit_focused();
            self.next.inputs.extend(if is_typing {
                vec![Input::Steer(Steering::default())]
            } else {
                ui.input(keyed_inputs)
            });
            ui.ctx().request_repaint();
        } else {
            self.steps_due = self.steps_due.fract();
        }
        let is_idle = self.steps_due < 1.0 && shows_selected && self.next.inputs.is_empty() && !self.next.retells;
        if is_idle || self.playing.is_busy() {
            return;
        }
        let order = Order { steps: self.steps_due as u32, watched: selected, ..std::mem::take(&mut self.next) };
        self.is_retelling = order.retells;
        self.playing.order(order);
        self.steps_due = self.steps_due.fract();
    }
}
