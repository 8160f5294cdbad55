//! The step debugger. It shows a [`Session`], and changes no file but by saving a scenario.

mod answers;
mod charts;
mod game;
pub mod queues;
mod scenarios;
mod sequence;
mod trace;
mod transport;
mod variables;
mod views;
mod why;
mod wiring;

use std::sync::Arc;

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui};

pub use game::Game;
pub use transport::breakpoints;
pub use views::{Extras, Views, left_panel};

use super::action::Action;
use super::icon::Icon;
use super::inspector::Focus;
use super::outbox::{Intent, Outbox};
use super::theme::palette;
use super::view::{Checked, View};
use super::widgets;
use crate::analysis::{Analysed, Job, Latest, Wake};
use crate::engine::Time;
use crate::project::InstanceId;
use crate::simulate::{Cue, Examiner, Moment, Names, Run, Scenario, Session, Stride};
use crate::text::Result;
use crate::verify::{check_demands, renamed_cue};
use crate::workspace::{Workspace, specs};

pub struct Debugger {
    session: Session,
    /// What the session runs on. It is shown until the run has been made again on a later one.
    checked: Arc<Checked>,
    revision: u64,
    /// A run that is to take this one's place, once its mask is on.
    opening: Option<Scenario>,
    replay: Latest<Replay, (Run, Names, Examiner)>,
    player: transport::Player,
    shows_scenarios: bool,
    game: game::Game,
    scenarios: scenarios::Scenarios,
    views: Views,
}

/// What a run is being made of.
#[derive(PartialEq)]
struct Replay {
    revision: u64,
    cues: Vec<Cue>,
    is_opening: bool,
}

/// Stands in the debugger's place while the project has a chart that cannot be run.
pub fn obstacle(ui: &mut Ui, checked: &Checked, out: &mut Outbox) {
    let Err((instance, error)) = checked.machine() else { return };
    let linked = &checked.program.instances[*instance];
    let advice = "Fix this, and the run will go on from where it was.";
    widgets::empty_state(ui, Icon::CircleX, &format!("{} cannot be run", linked.name), advice, |ui| {
        widgets::error(ui, error);
        if widgets::primary(ui, None, "Show the cause").clicked() {
            let target = checked.target(linked.position);
            out.push(Intent::Do(Action::Compose));
            out.push(match &error.place {
                Some(place) => Intent::Reveal(target, Focus::in_text(place)),
                None => Intent::Select(target),
            });
        }
    });
}

impl Debugger {
    pub fn new(analysed: &Analysed) -> Option<Self> {
        let checked = &analysed.checked;
        Some(Self {
            session: Session::new(checked.machine().ok()?.clone(), Names::of(&checked.program)),
            checked: checked.clone(),
            revision: analysed.revision,
            opening: None,
            replay: Latest::default(),
            player: Default::default(),
            shows_scenarios: false,
            game: Default::default(),
            scenarios: Default::default(),
            views: Views::default(),
        })
    }

    /// Makes the run that is being opened, or else this one again after an edit, in a job.
    pub fn follow(&mut self, wake: &impl Wake, workspace: &Workspace, settled: &Analysed) -> Result<()> {
        let checked = &settled.checked;
        self.opening.take_if(|scenario| scenario.mask != checked.mask || checked.machine().is_err());
        let is_opening = self.opening.is_some();
        let machine = match checked.machine() {
            Ok(machine) if is_opening || self.revision != settled.revision => machine.clone(),
            _ => {
                self.replay.cancel();
                return Ok(());
            }
        };
        let cues = match &self.opening {
            Some(scenario) => &scenario.steps,
            None => &self.session.run.cues,
        };
        let start = || {
            let names = Names::of(&checked.program);
            let renaming = self.session.renaming_to(&names);
            let renamed = |cue: &Cue| if is_opening { cue.clone() } else { renamed_cue(cue, &renaming) };
            let cues = cues.iter().map(renamed).collect();
            let specs = specs::readable(workspace, &checked.name);
            let examiner: Examiner = Arc::new(move |run| check_demands(run, &specs));
            Job::start(wake.clone(), move |_| {
                let mut run = Run::new(machine, cues);
                examiner(&mut run);
                Ok((run, names, examiner))
            })
        };
        let replay = Replay { revision: settled.revision, cues: cues.clone(), is_opening };
        let Some(result) = self.replay.advance(replay, start) else { return Ok(()) };
        self.opening = None;
        let (run, names, examiner) = result?;
        self.session.examiner = examiner;
        self.replay.cancel();
        self.session.take_run(run, names);
        self.checked = checked.clone();
        self.revision = settled.revision;
        if is_opening {
            self.session.go_to_outcome();
        }
        Ok(())
    }

    pub fn cancel_replay(&mut self) {
        self.replay.cancel();
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.replay.is_busy()
    }

    pub fn put_run_aside(&mut self) {
        self.scenarios.put_aside(&self.checked, &self.session);
    }

    pub fn load(&mut self, scenario: Scenario) {
        self.player.is_playing = false;
        self.scenarios.open = None;
        self.opening = Some(scenario);
    }

    pub fn can(&self, action: Action) -> bool {
        match action {
            Action::StepBack | Action::DeliveryBack => self.session.cursor() > 0,
            Action::DeliveryForward | Action::StepForward | Action::Continue => !self.session.is_at_end(),
            _ => matches!(action, Action::Restart | Action::Play | Action::SaveScenario),
        }
    }

    /// `revision` is that of the project as it is.
    pub fn perform(&mut self, action: Action, revision: u64) -> Option<Intent> {
        let was_playing = std::mem::take(&mut self.player.is_playing);
        match action {
            Action::Restart => {
                self.scenarios.open = None;
                self.session.restart();
            }
            Action::StepBack => self.session.go_back(Stride::Step),
            Action::DeliveryBack => self.session.go_back(Stride::Delivery),
            Action::DeliveryForward => self.session.go_forward(Stride::Delivery),
            Action::StepForward => self.session.go_forward(Stride::Step),
            Action::Continue => self.session.go_forward(Stride::Run),
            Action::Play => {
                if self.session.is_at_end() {
                    self.session.go_to(self.session.step().moments.start);
                }
                self.player.is_playing = !was_playing;
            }
            Action::Fit => self.views.fit(),
            Action::SaveScenario if self.revision != revision || self.opening.is_some() => {
                return Some(Intent::too_early());
            }
            Action::SaveScenario => return Some(self.scenarios.save_dialog(&self.checked, &self.session.run)),
            _ => {}
        }
        None
    }

    fn stimulate(&mut self, cue: Cue) {
        self.session.stimulate(cue);
        self.player.is_playing = false;
        if !self.game.stops_at_once && self.session.breakpoint_at(self.session.cursor()).is_none() {
            self.session.go_forward(Stride::Run);
            self.session.leave_empty_tick();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, side: Frame, view: View, out: &mut Outbox) {
        let checked = &*self.checked.clone();
        let travel = self.player.advance(ui, &mut self.session);
        let room_for_right = left_panel(ui, side, "game", |ui| self.controls(ui, view, checked, out));
        self.views.right_panel(ui, side, room_for_right, &mut self.session, checked, out);
        Panel::bottom("queues").frame(side).show(ui, |ui| queues::show(ui, &self.session, Time(0)));
        Panel::top("transport").frame(side.inner_margin(6)).show(ui, |ui| transport::show(ui, self, out));
        let centre = CentralPanel::default().frame(side.fill(palette(ui).canvas.0));
        let extras = Extras { travel, heat: None };
        if let Some(cue) = centre.show(ui, |ui| self.views.pictures(ui, &mut self.session, checked, extras, out)).inner
        {
            self.stimulate(cue);
        }
    }

    fn controls(&mut self, ui: &mut Ui, view: View, checked: &Checked, out: &mut Outbox) {
        ui.horizontal(|ui| {
            if widgets::tab(ui, "The game", !self.shows_scenarios).clicked() {
                self.shows_scenarios = false;
            }
            if widgets::tab(ui, "Scenarios", self.shows_scenarios).clicked() {
                self.shows_scenarios = true;
            }
        });
        let area = |name| ScrollArea::vertical().id_salt(name).auto_shrink(false);
        if self.shows_scenarios {
            let list = area("scenarios").show(ui, |ui| self.scenarios.ui(ui, view, checked, &self.session, out));
            if let Some(scenario) = list.inner {
                out.push(Intent::UseMask(scenario.mask.clone()));
                self.opening = Some(scenario);
            }
            return;
        }
        if answers::are_any(&self.session) {
            let height = ui.available_height();
            let panel = Panel::bottom("answers")
                .frame(Frame::new())
                .resizable(true)
                .default_size(height * 0.36)
                .size_range(60.0..=(height - 100.0).max(60.0));
            panel.show(ui, |ui| area("answers").show(ui, |ui| answers::show(ui, &mut self.session, checked)));
        }
        if let Some(cue) = area("events").show(ui, |ui| self.game.ui(ui, &self.session, checked)).inner {
            self.stimulate(cue);
        }
    }
}

fn colour_of(ui: &Ui, checked: &Checked, instance: InstanceId) -> egui::Color32 {
    palette(ui).layer(checked.program.instances[instance].interface.layer)
}

/// `None` for the game, and where nothing is delivered.
fn sender_of(moment: &Moment) -> Option<InstanceId> {
    moment.delivered.as_ref()?.sender
}

fn has_moved(moment: &Moment, instance: InstanceId) -> bool {
    moment.movers().any(|mover| mover == instance)
}

/// The offset that brings a row of a long list into view, if it is not there.
fn offset_to_show(row: std::ops::Range<f32>, offset: f32, height: f32) -> f32 {
    offset.max(row.end - height).min(row.start)
}
