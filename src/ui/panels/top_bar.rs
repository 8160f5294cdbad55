//! The menus, undo and redo, and the buttons for the modes.

use egui::{Align, Button, Frame, Layout, Margin, Panel, Popup, RichText, Separator, Ui};

use crate::ui::action::Action;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::{self, palette, sizes};
use crate::ui::widgets::{self, action_button, action_item, icon_button};
use crate::ui::workbench::{Mode, Workbench};

const MENUS: [(&str, &[&[Action]]); 4] = [
    (
        "File",
        &[
            &[Action::NewProject, Action::NewModule, Action::Import, Action::ImportFolder],
            &[Action::Export, Action::SavePicture],
            &[Action::UpdateAll, Action::Games, Action::Trash],
            &[Action::NewWorkspace, Action::OpenWorkspace, Action::CloseWorkspace],
            &[Action::Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[Action::Undo, Action::Redo],
            &[
                Action::AddModule,
                Action::Rename,
                Action::Duplicate,
                Action::MoveEarlier,
                Action::MoveLater,
                Action::Remove,
            ],
            &[Action::RenameEvents, Action::Group, Action::Ungroup],
            &[Action::SelectAll, Action::Search, Action::Find],
        ],
    ),
    ("View", &[&[Action::OpenChart, Action::Fit, Action::LayOut], &[Action::SwitchTheme, Action::Palette]]),
    (
        "Debug",
        &[
            &[Action::Debug, Action::Compose],
            &[Action::DeliveryForward, Action::StepForward, Action::Continue, Action::Play],
            &[Action::DeliveryBack, Action::StepBack, Action::Restart],
            &[Action::SaveScenario, Action::OpenTrace],
            &[Action::Prove, Action::NewSpec],
            &[Action::Breed, Action::Playground, Action::Live],
        ],
    ),
];

/// From right to left.
const MODES: [(Action, Mode); 6] = [
    (Action::Live, Mode::Live),
    (Action::Playground, Mode::Play),
    (Action::Breed, Mode::Breed),
    (Action::Prove, Mode::Prove),
    (Action::Debug, Mode::Run),
    (Action::Compose, Mode::Compose),
];

pub fn show(ui: &mut Ui, bench: Option<&Workbench>, out: &mut Outbox) {
    let frame = Frame::new().fill(palette(ui).panel.0).inner_margin(Margin::symmetric(sizes().margin, 6));
    Panel::top("top bar").frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            let logo = RichText::new(format!("{} Sheaf", Icon::Wheat));
            ui.label(logo.font(theme::bold(15.0)).color(palette(ui).accent.0));
            ui.add_space(sizes().gap);
            ui.spacing_mut().item_spacing.x = 2.0;
            for (title, groups) in MENUS {
                let button = ui.add(Button::new(title).frame_when_inactive(false));
                Popup::menu(&button).show(|ui| menu(ui, groups, bench, out));
            }
            if let Some(bench) = bench {
                ui.add(Separator::default().spacing(16.0));
                history_button(ui, Action::Undo, bench.editor().undo_label(), out);
                history_button(ui, Action::Redo, bench.editor().redo_label(), out);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                action_button(ui, out, Action::SwitchTheme, icon_button);
                if let Some(bench) = bench
                    && bench.view().project.is_some()
                {
                    ui.add(Separator::default().spacing(16.0));
                    mode_buttons(ui, bench, out);
                }
            });
        });
    });
}

/// `edit` is the label of what it would undo or redo.
fn history_button(ui: &mut Ui, action: Action, edit: Option<&str>, out: &mut Outbox) {
    let response = ui.add_enabled_ui(edit.is_some(), |ui| icon_button(ui, action.icon(), action.label())).inner;
    if response.on_hover_text(widgets::faint(edit.unwrap_or_default())).clicked() {
        out.push(Intent::Do(action));
    }
}

fn mode_buttons(ui: &mut Ui, bench: &Workbench, out: &mut Outbox) {
    for (action, mode) in MODES {
        let mut text = RichText::new(format!("{} {}", action.icon(), action.label()));
        if mode == Mode::Live && bench.live.picture.is_paused {
            text = RichText::new(format!("{} Paused", Icon::Pause)).color(palette(ui).error.0);
        } else if mode == Mode::Live && bench.live.is_listening() {
            text = text.color(palette(ui).good.0);
        }
        let button = Button::selectable(mode == bench.mode, text);
        let keys = widgets::faint(action.shortcut_text(ui.ctx()));
        if ui.add(button).accessible_name(action.label()).on_hover_text(keys).clicked() {
            out.push(Intent::Do(action));
        }
    }
}

fn menu(ui: &mut Ui, groups: &[&[Action]], bench: Option<&Workbench>, out: &mut Outbox) {
    ui.set_min_width(250.0);
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &action in *group {
            action_item(ui, out, action, is_enabled(action, bench));
        }
    }
}

pub fn is_enabled(action: Action, bench: Option<&Workbench>) -> bool {
    let needs_no_workspace = matches!(
        action,
        Action::NewWorkspace | Action::OpenWorkspace | Action::Quit | Action::SwitchTheme | Action::Palette
    );
    if needs_no_workspace {
        return true;
    }
    let Some(bench) = bench else { return false };
    match action {
        Action::CloseWorkspace | Action::Search | Action::Save | Action::Fit => true,
        Action::Find | Action::Debug | Action::Prove | Action::Compose | Action::Breed | Action::Playground => {
            bench.view().project.is_some()
        }
        Action::Live => bench.view().project.is_some(),
        Action::Undo => bench.editor().undo_label().is_some(),
        Action::Redo => bench.editor().redo_label().is_some(),
        Action::Play | Action::Restart if bench.shown_mode() == Mode::Play => true,
        _ if action.is_for_a_run() && bench.shown_mode() == Mode::Live => bench.live.can(action),
        _ if action.is_for_a_run() => bench.debugger().is_some_and(|debugger| debugger.can(action)),
        _ => bench.intent_of(action).is_some(),
    }
}
