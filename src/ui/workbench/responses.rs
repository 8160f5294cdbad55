//! What intents, commands and actions do to a workbench.

use super::{Mode, Workbench};
use crate::analysis::Wake;
use crate::editor::{Command, Editor, ModuleRef, Outcome};
use crate::simulate::Scenario;
use crate::text::Result;
use crate::ui::action::Action;
use crate::ui::chart::ChartView;
use crate::ui::intents;
use crate::ui::outbox::Intent;

impl Workbench {
    /// Puts a run that was not saved aside, where the scenarios offer it again.
    fn replay(&mut self, scenario: Scenario) {
        let Some(name) = self.current_tab.clone() else { return };
        if let Some(debugger) = self.debuggers.get_mut(&name) {
            debugger.put_run_aside();
        }
        self.use_mask(scenario.mask.clone());
        self.turn_to_page(Mode::Run);
        self.to_replay = Some((name, scenario));
    }

    fn turn_to_page(&mut self, mode: Mode) {
        self.enter_mode(mode);
        self.select_many(Vec::new());
    }

    fn show_spec(&mut self, name: Option<String>) {
        self.enter_mode(Mode::Prove);
        self.shown_spec = name;
    }

    fn use_mask(&mut self, mask: Option<String>) {
        if let Some(project) = &self.current_tab {
            if let Some(mask) = mask {
                self.state.masks.insert(project.clone(), mask);
            } else {
                self.state.masks.remove(project);
            }
        }
        self.settle();
    }

    pub fn open_recording(&mut self, wake: impl Wake, recording: Box<dyn std::io::Read + Send>) {
        self.live.read(wake, recording);
        self.turn_to_page(Mode::Live);
    }

    /// Carries out an intent that changes what is shown, and no file.
    pub fn navigate(&mut self, intent: Intent) {
        match intent {
            Intent::Select(target) => self.select(target, None),
            Intent::Reveal(target, focus) => {
                self.chart.take_if(|open| open.chart.module != target);
                if let Some(chart) = &mut self.chart {
                    chart.reveal(self.state.view(), focus.place());
                }
                self.select(target, Some(focus));
            }
            Intent::SelectMany(targets) => self.select_many(targets),
            Intent::ShowProject(name) => self.show_project(&name),
            Intent::UseMask(mask) => self.use_mask(mask),
            Intent::Follow(event) => self.board.follow(event),
            Intent::ShowSpec(name) => self.show_spec(name),
            Intent::ShowRecipe(name) => self.crowd.name = Some(name),
            Intent::WatchCrowd => {
                self.playing.show_level(self.current_tab.as_deref().unwrap_or_default(), None);
                self.turn_to_page(Mode::Play);
            }
            Intent::Replay(scenario) => self.replay(scenario),
            Intent::Verify(true) => self.state.service.proofs.is_stopped = false,
            Intent::Verify(false) => self.state.service.proofs.stop(),
            Intent::SeekInsights => self.state.service.proofs.seek_insights(self.state.editor.workspace()),
            Intent::SelectInChart(mark) => {
                if let Some(chart) = &mut self.chart {
                    chart.select(self.state.view(), mark);
                }
            }
            Intent::CloseTab(name) => self.close_tab(&name),
            Intent::OpenGroup(positions) => {
                self.select_many(Vec::new());
                self.board.open_group(positions);
            }
            Intent::OpenChart(Some(target)) => {
                self.chart = Some(ChartView::new(&target));
                self.select(target, None);
            }
            Intent::OpenChart(None) => {
                self.state.is_inspecting = false;
                self.chart = None;
            }
            _ => {}
        }
    }

    /// For a window that is ending, and will show nothing more.
    pub fn only_save(&mut self, command: &Command) -> Result<()> {
        self.state.editor.apply(command)?;
        Ok(())
    }

    pub(super) fn show_outcome(&mut self, command: &Command, outcome: Result<Outcome>) -> Result<()> {
        if let Ok(Outcome { created: Some(name), .. }) = &outcome {
            self.follow_rename(command, name);
        }
        self.settle();
        let outcome = outcome?;
        self.status = format!("Saved: {}.", outcome.label);
        if !outcome.warnings.is_empty() {
            self.warnings = outcome.warnings;
        }
        if let Some(created) = outcome.created {
            self.show_created(command, created);
        }
        Ok(())
    }

    /// A project keeps its run under a new name, and a mask stays on.
    fn follow_rename(&mut self, command: &Command, new_name: &str) {
        if let Command::RenameProject { project, .. } = command
            && let Some(debugger) = self.debuggers.remove(project)
        {
            self.debuggers.insert(new_name.to_owned(), debugger);
        }
        if let Command::Mask { project, mask, .. } = command
            && let Some(shown) = self.state.masks.get_mut(project)
            && *shown == *mask
        {
            *shown = new_name.to_owned();
        }
    }

    fn show_created(&mut self, command: &Command, created: String) {
        match command {
            Command::NewProject { .. }
            | Command::RenameProject { .. }
            | Command::DuplicateProject { .. }
            | Command::ImportRole { .. } => self.show_project(&created),
            Command::SaveRecipe { .. } | Command::CopyRecipe { .. } => self.crowd.name = Some(created),
            Command::AddLevel { project, old, .. } => {
                self.playing.show_level(project, Some(created));
                if old.is_none() {
                    self.playing.edit_level();
                }
            }
            Command::Adopt { .. } => {
                self.mode = Mode::Compose;
                self.show_project(&created);
            }
            Command::SaveSpec { .. } => self.show_spec(Some(created)),
            Command::Import(_) | Command::RenameModule { .. } => {
                self.mode = Mode::Compose;
                self.library.reveal(&created);
                self.select(ModuleRef::Library(created), None);
            }
            Command::Add { .. } | Command::Edit { .. } | Command::Group { .. } => {
                let mut targets = Vec::new();
                if let Some(checked) = self.state.service.current()
                    && let Ok(position) = checked.project.position(&created)
                {
                    targets.push(checked.target(position));
                }
                // The inspector would hide a part of the canvas just when the new card's wires are wanted.
                self.select_many(targets);
            }
            _ => {}
        }
    }

    pub(super) fn project_names(&self) -> Vec<String> {
        self.state.editor.workspace().project_names().map(str::to_owned).collect()
    }

    /// `before` has the names that the projects had.
    pub(super) fn show_reversal(
        &mut self,
        before: &[String],
        result: Result<Option<String>>,
        done: &str,
    ) -> Result<()> {
        if let Some(returned) = self.project_names().iter().find(|name| !before.contains(name)) {
            self.show_project(returned);
        }
        self.settle();
        self.warnings.clear();
        self.status = match result? {
            Some(label) => format!("{done}: {label}."),
            None => String::new(),
        };
        Ok(())
    }

    /// Does an action, or says which intent it comes to.
    pub fn perform(&mut self, wake: impl Wake, action: Action) -> Option<Intent> {
        if let Some(checked) = self.state.service.current()
            && self.shows_run()
            && (action.is_for_a_run() || action == Action::Fit)
        {
            let debugger = self.debuggers.get_mut(&checked.name)?;
            return debugger.perform(action, self.state.service.revision());
        }
        if self.shown_mode() == Mode::Live && (action.is_for_a_run() || action == Action::Fit) {
            return self.live.perform(action);
        }
        if let Some(chart) = &mut self.chart
            && (ChartView::takes(action) || action == Action::Fit)
        {
            return chart.perform(action);
        }
        match action {
            Action::Compose => self.mode = Mode::Compose,
            Action::Play => self.playing.toggle(),
            Action::Restart => self.playing.restart(),
            Action::Debug => self.turn_to_page(Mode::Run),
            Action::Prove => self.turn_to_page(Mode::Prove),
            Action::Breed => self.turn_to_page(Mode::Breed),
            Action::Playground => self.turn_to_page(Mode::Play),
            Action::Live => self.turn_to_page(Mode::Live),
            Action::Undo => self.begin_reversing(wake, Editor::undo, "Undone"),
            Action::Redo => self.begin_reversing(wake, Editor::redo, "Redone"),
            Action::Search => {
                self.enter_mode(Mode::Compose);
                self.library.focus_search();
            }
            Action::Find => {
                self.enter_mode(Mode::Compose);
                self.board.focus_find();
            }
            Action::Fit if self.shown_mode() == Mode::Play => self.playing.fit(),
            Action::Remove if self.shown_mode() == Mode::Play => return self.playing.remove_selected(),
            Action::Fit => self.board.fit(),
            _ => return self.intent_of(action),
        }
        None
    }

    /// `None` where the action does not apply to what is selected.
    pub fn intent_of(&self, action: Action) -> Option<Intent> {
        if let Some(chart) = &self.chart
            && ChartView::takes(action)
        {
            return chart.intent_of(action);
        }
        if action == Action::Remove && self.shown_mode() == Mode::Play {
            return self.playing.removal();
        }
        let mut view = self.view();
        if self.shown_mode() != Mode::Compose {
            // What is selected cannot be seen, so no key may act on it.
            view.selected = &[];
        }
        intents::of_action(action, view)
    }
}
