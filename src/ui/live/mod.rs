//! The page of a running game: its NPCs, and one of them in the debugger's views.

mod listening;
mod npcs;
mod sidebar;
mod stops;
mod timeline;
mod tuning;
mod viewer;

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;

use egui::{CentralPanel, Frame, Panel, Ui};

use super::action::Action;
use super::debugger::{Extras, Views, left_panel, queues};
use super::dialogs::SaveScenario;
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::palette;
use super::view::View;
use super::widgets;
use crate::analysis::Wake;
use crate::check::Severity;
use crate::editor::Editor;
use crate::engine::Time;
use crate::live::{Breakpoints, Edition, LiveService, Notice, Picked, Picture, Request, Standing, Tweak};
use crate::simulate::{Cue, Stride};
use crate::text::Diagnostic;
use viewer::Viewer;

#[derive(Default)]
pub struct Page {
    /// There is none until the designer listens, or opens a recording.
    service: Option<LiveService>,
    failure: Option<Diagnostic>,
    pub picture: Arc<Picture>,
    /// The revision of each project that the service was last given.
    revisions: BTreeMap<String, u64>,
    /// These three are by project.
    breakpoints: BTreeMap<String, Breakpoints>,
    views: BTreeMap<String, Views>,
    viewer: Viewer,
    picks_by_game: u64,
    last_notice: Option<Notice>,
    form: listening::Form,
    list: npcs::List,
    sidebar: sidebar::Sidebar,
    stops: stops::Stops,
    /// What this frame's panels ask of the service.
    requests: Vec<Request>,
}

impl Page {
    pub fn is_listening(&self) -> bool {
        self.picture.address.is_some()
    }

    pub fn read(&mut self, wake: impl Wake, recording: Box<dyn Read + Send>) {
        self.service.get_or_insert_with(|| LiveService::start(wake)).ask(Request::Read(recording));
    }

    /// Takes the games' news, and gives them the workspace's. Returns words for the status bar.
    pub fn advance(&mut self, editor: &Editor, current_project: Option<&str>) -> Option<String> {
        let service = self.service.as_ref()?;
        if let Some(failure) = service.failure() {
            *self = Self { failure: Some(failure), ..Self::default() };
            return None;
        }
        self.picture = service.picture();
        for project in self.picture.projects.iter().map(String::as_str).chain(current_project) {
            if self.revisions.insert(project.to_owned(), editor.revision()) != Some(editor.revision())
                && let Ok(edition) = Edition::new(editor.workspace(), project)
            {
                service.ask(Request::Edition(Box::new(edition)));
            }
        }
        let latest = self.picture.notices.last()?;
        if self.last_notice.replace(latest.clone()).as_ref() == Some(latest) {
            return None;
        }
        Some(latest.text.replace('`', ""))
    }

    pub fn can(&self, action: Action) -> bool {
        match action {
            Action::Play => self.picture.running_games > 0,
            Action::Restart => self.picture.picked.as_ref().is_some_and(|picked| picked.is_running),
            _ => self.viewer.stretch.is_some(),
        }
    }

    pub fn perform(&mut self, action: Action) -> Option<Intent> {
        let picture = self.picture.clone();
        let service = self.service.as_ref()?;
        if action == Action::Play && !picture.is_paused {
            service.ask(Request::Pause);
        } else if matches!(action, Action::Play | Action::Continue) {
            service.ask(Request::Resume);
            self.viewer.go_live();
        }
        let picked = picture.picked.as_ref()?;
        match action {
            Action::StepBack => self.viewer.go_back(picked, Stride::Step),
            Action::DeliveryBack => self.viewer.go_back(picked, Stride::Delivery),
            Action::DeliveryForward => self.viewer.go_forward(picked, Stride::Delivery),
            Action::StepForward => self.viewer.go_forward(picked, Stride::Step),
            Action::Restart => service.ask(Request::Tweak(picked.row.key, Tweak::Restart)),
            Action::Fit => self.views.get_mut(&picked.cast.legend.project)?.fit(),
            Action::SaveScenario => {
                let run = self.viewer.excerpt(picked)?;
                return Some(Intent::open(SaveScenario::new(
                    &picked.cast.legend.project,
                    String::new(),
                    String::new(),
                    run,
                )));
            }
            _ => {}
        }
        None
    }

    pub fn ui(&mut self, ui: &mut Ui, side: Frame, view: View, out: &mut Outbox) {
        let picture = self.picture.clone();
        let centre = CentralPanel::default().frame(side.fill(palette(ui).canvas.0));
        if picture.rows.is_empty() {
            self.viewer = Viewer::default();
            centre.show(ui, |ui| {
                if let Some(failure) = &self.failure {
                    widgets::error(ui, failure);
                }
                self.form.introduction(ui, &picture, &mut self.requests, out);
            });
        } else {
            self.follow(&picture, view, out);
            self.show_game(ui, side, &picture, view, out);
        }
        for request in self.requests.drain(..) {
            self.failure = None;
            self.service.get_or_insert_with(|| LiveService::start(super::waker(ui.ctx()))).ask(request);
        }
    }

    /// The tab follows the picked NPC, since that is the project which an edit or a scenario goes to.
    fn follow(&mut self, picture: &Picture, view: View, out: &mut Outbox) {
        let Some(picked) = &picture.picked else { return };
        self.viewer.follow(picked);
        if std::mem::replace(&mut self.picks_by_game, picture.picks_by_game) != picture.picks_by_game {
            self.list.reveal_picked();
            if let Some(halt) = picture.halt.as_ref().into_iter().find(|halt| halt.npc == picked.row.key) {
                self.viewer.go_to(picked, halt.at);
            }
        }
        let project = &picked.cast.legend.project;
        if view.project.is_some_and(|shown| shown.name != *project) && view.workspace.project(project).is_ok() {
            out.push(Intent::ShowProject(project.clone()));
        }
    }

    fn show_game(&mut self, ui: &mut Ui, side: Frame, picture: &Picture, view: View, out: &mut Outbox) {
        let project = picture.picked.as_ref().map(|picked| picked.cast.legend.project.clone()).unwrap_or_default();
        let before = self.breakpoints.get(&project).cloned().unwrap_or_default();
        let mut breakpoints = before.clone();
        Panel::top("timeline").frame(side.inner_margin(6)).show(ui, |ui| {
            let stops = |ui: &mut Ui, viewer: &Viewer| self.stops.button(ui, viewer, &mut breakpoints);
            timeline::show(ui, picture, &mut self.viewer, stops, out);
        });
        let room_for_right = left_panel(ui, side, "npcs", |ui| {
            self.form.status(ui, picture, self.service.as_ref(), &mut self.requests, out);
            let height = ui.available_height();
            let lower = Panel::bottom("about the NPC").frame(Frame::new()).resizable(true).default_size(height * 0.55);
            lower.size_range(120.0..=(height - 110.0).max(120.0)).show(ui, |ui| {
                self.sidebar.ui(ui, picture, &mut self.viewer, view, &mut self.requests, out);
            });
            self.list.ui(ui, picture, &mut self.requests);
        });
        // The debugger's views find the breakpoints in the session, and set them there.
        if let Some(stretch) = &mut self.viewer.stretch {
            stretch.session.breakpoints.clone_from(&breakpoints.plain);
        }
        match &picture.picked {
            Some(picked) => self.show_npc(ui, side, room_for_right, picture, picked, out),
            None => drop(CentralPanel::default().frame(side).show(ui, |ui| widgets::hint(ui, "Pick an NPC."))),
        }
        if let Some(stretch) = &mut self.viewer.stretch {
            breakpoints.plain = std::mem::take(&mut stretch.session.breakpoints);
        }
        if breakpoints != before {
            self.breakpoints.insert(project.clone(), breakpoints.clone());
            self.requests.push(Request::Breakpoints { project, breakpoints });
        }
    }

    fn show_npc(&mut self, ui: &mut Ui, side: Frame, room: f32, picture: &Picture, picked: &Picked, out: &mut Outbox) {
        let centre = CentralPanel::default().frame(side.fill(palette(ui).canvas.0));
        let time = self.viewer.time;
        let Some(stretch) = &mut self.viewer.stretch else {
            centre.show(ui, |ui| {
                banners(ui, picture, picked, &mut self.requests);
                show_without_charts(ui, picked);
            });
            return;
        };
        let checked = &stretch.design.edition.checked;
        let session = &mut stretch.session;
        let views = self.views.entry(checked.name.clone()).or_insert_with(|| Views::of_game(checked));
        let cursor = session.cursor();
        views.right_panel(ui, side, room, session, checked, out);
        let passed = Time(time.0.saturating_sub(session.step().time.0));
        Panel::bottom("queues").frame(side).show(ui, |ui| queues::show(ui, session, passed));
        let typed = centre.show(ui, |ui| {
            banners(ui, picture, picked, &mut self.requests);
            views.pictures(ui, session, checked, Extras { travel: 1.0, heat: Some(&picked.heat) }, out)
        });
        if session.cursor() != cursor {
            self.viewer.stay_at_cursor();
        }
        match typed.inner {
            Some(Cue::Assign(instance, variable, value)) if picked.is_running => {
                self.requests.push(Request::Tweak(picked.row.key, Tweak::Assign { instance, variable, value }));
                self.viewer.go_live();
            }
            Some(_) => out.push(Intent::Fail(Diagnostic::new("This NPC is in no running game, so nothing was set."))),
            None => {}
        }
    }
}

fn banners(ui: &mut Ui, picture: &Picture, picked: &Picked, requests: &mut Vec<Request>) {
    let text = palette(ui).text.0;
    if let Some(halt) = picture.halt.as_ref().into_iter().find(|halt| halt.npc == picked.row.key) {
        let words = format!("The game is paused, since {} in {}.", halt.words, picked.row.name);
        widgets::banner(ui, Icon::CircleDot, palette(ui).error.0, |ui| drop(widgets::message(ui, &words, text)));
    }
    if let Some(difference) = &picked.difference {
        widgets::banner(ui, Icon::TriangleAlert, palette(ui).warning.0, |ui| {
            widgets::message(ui, difference, text);
            if picked.can_reload
                && widgets::button(ui, Icon::RefreshCw, "Send the project's charts to the game").clicked()
            {
                requests.push(Request::SendCharts(picked.row.key));
            }
        });
    }
    let trouble = match &picked.row.standing {
        Standing::Stopped(Some(reason)) => format!("The NPC has run away, and stopped. {reason}"),
        Standing::Stopped(None) => "The NPC has stopped.".to_owned(),
        Standing::OutOfStep(reason) => format!("Sheaf has lost step with the NPC, until its next snapshot. {reason}"),
        _ => return,
    };
    widgets::diagnostic(ui, &Diagnostic::new(trouble), Severity::Warning);
}

fn show_without_charts(ui: &mut Ui, picked: &Picked) {
    let row = &picked.row;
    let advice = if row.standing == Standing::NotStarted {
        "It has not started.".to_owned()
    } else if picked.difference.is_none() && picked.design.is_none() {
        format!("The workspace has no project {} that can be run. It is in {}.", picked.cast.legend.project, row.states)
    } else {
        format!("It is in {}.", row.states)
    };
    widgets::empty_state(ui, Icon::Bot, &row.name, &advice, |_| ());
}
