//! One instance's chart, with its active states lit.

use std::sync::Arc;

use egui::{Role, Sense, Ui, WidgetInfo};

use crate::chart::{Chart, Outline};
use crate::editor::positions_of;
use crate::engine::StateId;
use crate::layout::chart::ChartLayout;
use crate::layout::{Mark, Rect};
use crate::live::Heat;
use crate::module::Module;
use crate::project::{InstanceId, Linked};
use crate::simulate::{Breakpoint, Happening, Session};
use crate::text::spliced;
use crate::ui::chart::paint::{self, Glow};
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::palette;
use crate::ui::view::Checked;
use crate::ui::widgets::camera::Camera;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::{self, split_row};

#[derive(Default)]
pub struct Charts {
    pub first: Pane,
    second: Option<Pane>,
}

#[derive(Default)]
pub struct Pane {
    pub camera: Camera,
    /// The path of the instance to stay on. With none, the picture follows the run.
    pub pinned: Option<String>,
    drawn: Option<Drawn>,
}

struct Drawn {
    module: Arc<Module>,
    /// The present name of each of the module's events.
    events: Vec<String>,
    layout: ChartLayout,
}

impl Drawn {
    /// With the names that the trace has.
    fn new(linked: &Linked) -> Option<Self> {
        let chart = linked.module.chart.as_ref()?;
        let mut files = linked.module.files.clone();
        let splices = chart.rename_splices(&linked.renames());
        for source in chart.sources() {
            files.extend(
                splices
                    .get(source.path.as_str())
                    .and_then(|splices| Some((source.path.clone(), spliced(source, splices).ok()?))),
            );
        }
        let renamed = Chart::among(&files, &chart.source.path).ok();
        let layout =
            ChartLayout::new(&Outline::new(renamed.as_ref().unwrap_or(chart)), &positions_of(&linked.module, &[]));
        Some(Self { module: linked.module.clone(), events: event_names(linked), layout })
    }
}

fn event_names(linked: &Linked) -> Vec<String> {
    linked.events().map(|(_, port)| port.name.clone()).collect()
}

impl Charts {
    pub fn ui(&mut self, ui: &mut Ui, session: &mut Session, checked: &Checked, heat: Option<&Heat>, out: &mut Outbox) {
        let whole = ui.available_rect_before_wrap();
        let (top, bottom) = whole.split_top_bottom_at_fraction(if self.second.is_some() { 0.5 } else { 1.0 });
        let mut show = |pane: &mut Pane, rect: egui::Rect, switch: (Icon, &str)| {
            let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(switch.1).max_rect(rect));
            pane.ui(&mut ui, session, checked, heat, switch, out)
        };
        let is_split = show(&mut self.first, top, (Icon::Rows2, "Show one chart or two"));
        let is_closed = self.second.as_mut().is_some_and(|second| show(second, bottom, (Icon::X, "Close this chart")));
        if is_split || is_closed {
            self.second = if self.second.is_none() { Some(Pane::default()) } else { None };
        }
    }
}

impl Pane {
    /// Returns whether the switch was clicked.
    fn ui(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        checked: &Checked,
        heat: Option<&Heat>,
        switch: (Icon, &str),
        out: &mut Outbox,
    ) -> bool {
        let instances = &checked.program.instances;
        let pinned = session.run.machine.charted().find(|&index| Some(&instances[index].path) == self.pinned.as_ref());
        let Some(instance) = pinned.or_else(|| latest_to_act(session)) else { return false };
        let linked = &instances[instance];
        let mut is_switched = false;
        let edit_button = |ui: &mut Ui| {
            is_switched = widgets::icon_button(ui, switch.0, switch.1).clicked();
            let is_in_group = linked.path.contains('/');
            !is_in_group && widgets::button(ui, Icon::Pencil, "Edit chart").clicked()
        };
        let is_editing = split_row(ui, edit_button, |ui| {
            self.picker(ui, session, checked, pinned);
            if pinned.is_none() {
                widgets::truncated(ui, widgets::strong(&linked.name));
            }
        });
        if is_editing {
            out.push(Intent::OpenChart(Some(checked.target(linked.position))));
        }
        let is_current =
            |drawn: &Drawn| Arc::ptr_eq(&drawn.module, &linked.module) && drawn.events == event_names(linked);
        if !self.drawn.as_ref().is_some_and(is_current) {
            self.drawn = Drawn::new(linked);
            self.camera.fit();
        }
        let Some(Drawn { layout, .. }) = &self.drawn else { return is_switched };
        let (ui, _) = self.camera.frame(ui, "Chart", layout.drawing.size);
        let machine = session.run.machine.clone();
        let share_of = |state: StateId| {
            let own = &machine.states[state];
            let name = (linked.name.clone(), own.id.clone());
            if own.children.is_empty() { heat?.shares.get(&name).copied() } else { None }
        };
        let heat_of = |mark| match mark {
            Mark::State(index) if heat.is_some() => share_of(machine.state_from_chart(instance, index)).unwrap_or(0.0),
            _ => 0.0,
        };
        paint::heated_drawing(&ui, self.camera, &layout.drawing, |mark| glow_of(session, instance, mark), heat_of);
        let states = session.run.machine.instances[instance].states.clone();
        for (state, rect) in states.zip(&layout.states).skip(1) {
            let title = self.camera.rect(Rect { size: [rect.size[0], 24.0], ..*rect });
            if !rect.is_empty() && title.intersects(ui.clip_rect()) {
                if let Some(share) = share_of(state) {
                    label_share(&ui, title, &machine.states[state].id, share);
                }
                breakpoint_switch(&ui, session, &linked.name, state, title);
            }
        }
        is_switched
    }

    fn picker(&mut self, ui: &mut Ui, session: &Session, checked: &Checked, pinned: Option<InstanceId>) {
        let instances = &checked.program.instances;
        let options = std::iter::once(None).chain(session.run.machine.charted().map(Some));
        let label = |option: &Option<InstanceId>| match *option {
            Some(instance) => instances[instance].name.clone(),
            None => "Follow the run".to_owned(),
        };
        if let Some(picked) = pick(ui, "Chart shown", &pinned, options, label) {
            self.pinned = picked.map(|instance| instances[instance].path.clone());
        }
    }
}

/// In the latest moment with a turn: the first instance that moved, or else the first that had a turn.
fn latest_to_act(session: &Session) -> Option<InstanceId> {
    for moment in session.run.moments[..=session.cursor()].iter().rev() {
        if let Some(mover) = moment.movers().next() {
            return Some(mover);
        }
        if let Some((instance, _)) = moment.turns.first() {
            return Some(*instance);
        }
    }
    None
}

fn glow_of(session: &Session, instance: InstanceId, mark: Mark) -> Option<Glow> {
    let machine = &session.run.machine;
    let moment = session.moment();
    match mark {
        Mark::State(index) => {
            let state = machine.state_from_chart(instance, index);
            if !moment.npc.is_in(state) {
                None
            } else if machine.states[state].children.is_empty() {
                Some(Glow::Active)
            } else {
                Some(Glow::Around)
            }
        }
        Mark::Transition(index) => {
            let transition = machine.transition_from_chart(instance, index);
            moment.happenings().find_map(|happening| match happening {
                Happening::Took(taken) if *taken == transition => Some(Glow::Active),
                Happening::GuardFalse(refused) if *refused == transition => Some(Glow::Refused),
                _ => None,
            })
        }
        Mark::None => None,
    }
}

/// On the state's upper edge.
fn label_share(ui: &Ui, area: egui::Rect, id: &str, share: f32) {
    let palette = palette(ui);
    let text = if share > 0.0 && share < 0.005 { "<1%".to_owned() } else { format!("{:.0}%", 100.0 * share) };
    let galley = ui.painter().layout_no_wrap(text.clone(), egui::FontId::proportional(10.5), palette.text.0);
    let label =
        egui::Rect::from_center_size(area.left_top() + egui::vec2(galley.size().x / 2.0 + 6.0, -4.0), galley.size());
    ui.painter().rect_filled(label.expand2(egui::vec2(3.0, 0.0)), 4.0, palette.hovered.0);
    ui.painter().galley(label.min, galley, palette.text.0);
    let response = ui.interact(label, ui.make_persistent_id(("share", id)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{text} of the time in {id}")));
}

fn breakpoint_switch(ui: &Ui, session: &mut Session, owner: &str, state: StateId, title: egui::Rect) {
    let id = &session.run.machine.states[state].id;
    let breakpoint = Breakpoint::State(owner.to_owned(), id.clone());
    if session.breakpoints.contains(&breakpoint) {
        ui.painter().circle_filled(title.right_top(), 5.5, palette(ui).error.0);
    }
    let kind = if session.moment().npc.is_in(state) { "Active state" } else { "State" };
    let response = ui.interact(title, ui.make_persistent_id(("running state", state)), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{kind} {id}")));
    if response.on_hover_text(format!("{id}: click to set or clear a breakpoint")).clicked() {
        session.toggle(breakpoint);
    }
}
