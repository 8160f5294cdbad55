//! An open workspace: its editor, its tabs, its selection and its panels.

mod disk_work;
mod layout;
mod responses;

use std::collections::BTreeMap;
use std::path::Path;

use super::breed::{self, CrowdPreview};
use super::chart::ChartView;
use super::debugger::Debugger;
use super::inspector::{Focus, Inspector};
use super::panels::board::Board;
use super::panels::library::Library;
use super::view::{Survey, View};
use super::{live, play};
use crate::analysis::{Progress, Service, Wake};
use crate::editor::{Editor, ModuleRef};
use crate::simulate::Scenario;
use crate::text::{Result, refuse};
use crate::workspace::{Extent, Listener, Watcher, Workspace};

const FIRST_EXAMPLE: &str = "squirrel";
/// Those that the manual walks through.
const MAIN_EXAMPLES: [&str; 6] = ["catcher", "sentry", "shooter", "squirrel", "tank", "trash-collector"];

pub struct Workbench {
    state: State,
    watcher: Result<Watcher>,
    disk_work: Option<disk_work::DiskWork>,
    pub tabs: Vec<String>,
    pub current_tab: Option<String>,
    pub status: String,
    /// Of the last edit that had any. They stay until dismissed, or until an undo or a redo.
    pub warnings: Vec<String>,
    library: Library,
    board: Board,
    inspector: Inspector,
    is_inspector_open: bool,
    chart: Option<ChartView>,
    /// Each project's run is kept while it is edited.
    debuggers: BTreeMap<String, Debugger>,
    /// A run that waits for the analysis of its project, which is named.
    to_replay: Option<(String, Scenario)>,
    pub mode: Mode,
    shown_spec: Option<String>,
    crowd: CrowdPreview,
    breeding: breed::Page,
    pub(super) playing: play::Page,
    pub(super) live: live::Page,
}

/// What is read in the background. The rest of a workbench stays on the window's thread.
pub struct Opened {
    state: State,
    watcher: Result<Watcher>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Compose,
    Run,
    Prove,
    Breed,
    Play,
    Live,
}

/// What a [`View`] shows.
struct State {
    editor: Editor,
    /// The editor's, when the survey was made.
    surveyed: u64,
    /// The mask that each project is shown under.
    masks: BTreeMap<String, String>,
    survey: Survey,
    service: Service,
    selected: Vec<ModuleRef>,
    is_inspecting: bool,
}

impl State {
    fn view(&self) -> View<'_> {
        View {
            workspace: self.editor.workspace(),
            revision: self.service.revision(),
            survey: &self.survey,
            service: &self.service,
            proofs: &self.service.proofs,
            project: self.service.current(),
            selection: if self.is_inspecting { self.selected.first() } else { None },
            selected: &self.selected,
        }
    }

    /// Surveys and links again, as far as the workspace, the tab or its mask has changed.
    fn bring_up_to_date(&mut self, tab: Option<&String>) {
        let workspace = self.editor.workspace();
        let has_changed = self.surveyed != self.editor.revision();
        if has_changed {
            self.surveyed = self.editor.revision();
            self.survey = Survey::new(workspace);
        }
        self.masks.retain(|name, mask| workspace.project(name).is_ok_and(|project| project.masks.contains_key(mask)));
        let wanted = tab.map(|name| (name, self.masks.get(name)));
        let shown = self.service.current().map(|checked| (&checked.name, checked.mask.as_ref()));
        if has_changed || shown != wanted {
            let mask = tab.and_then(|name| self.masks.get(name));
            self.service.turn_to(workspace, tab.map(String::as_str), mask.map(String::as_str));
        }
    }
}

impl Workbench {
    pub fn open(
        root: &Path,
        wake: impl Fn() + Send + 'static,
        listener: Listener,
        progress: &Progress,
    ) -> Result<Opened> {
        let editor = Editor::new(Workspace::open_with(root, Extent::Nothing, listener)?);
        // Watching starts before reading, so that no change falls between the two.
        let watcher = Watcher::start(root, wake);
        let units = editor.workspace().all_units();
        for (done, unit) in units.iter().enumerate() {
            if !progress.report(done as f32 / units.len() as f32) {
                refuse!("Opening was cancelled.");
            }
            editor.workspace().files(unit);
        }
        if let Ok(watcher) = &watcher {
            watcher.follow_links(editor.workspace());
        }
        let state = State {
            surveyed: editor.revision(),
            masks: BTreeMap::new(),
            survey: Survey::new(editor.workspace()),
            editor,
            service: Service::default(),
            selected: Vec::new(),
            is_inspecting: false,
        };
        Ok(Opened { state, watcher })
    }

    pub fn new(opened: Opened) -> Self {
        Self {
            state: opened.state,
            watcher: opened.watcher,
            disk_work: None,
            tabs: Vec::new(),
            current_tab: None,
            status: String::new(),
            warnings: Vec::new(),
            library: Library::default(),
            board: Board::default(),
            inspector: Inspector::default(),
            is_inspector_open: false,
            chart: None,
            debuggers: BTreeMap::new(),
            to_replay: None,
            mode: Mode::Compose,
            shown_spec: None,
            crowd: CrowdPreview::default(),
            breeding: breed::Page::default(),
            playing: play::Page::default(),
            live: live::Page::default(),
        }
    }

    pub fn watching(&self) -> Result<()> {
        match &self.watcher {
            Ok(_) => Ok(()),
            Err(error) => Err(error.clone()),
        }
    }

    pub fn view(&self) -> View<'_> {
        self.state.view()
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        let debugger = self.state.service.current().and_then(|checked| self.debuggers.get(&checked.name));
        self.state.service.is_busy()
            || self.is_using_the_disk()
            || debugger.is_some_and(Debugger::is_busy)
            || (self.shows_crowd() && self.crowd.is_busy())
            || (self.shown_mode() == Mode::Play && self.playing.is_busy())
    }

    #[cfg(test)]
    pub fn service(&mut self) -> &mut Service {
        &mut self.state.service
    }

    pub fn editor(&self) -> &Editor {
        &self.state.editor
    }

    /// The one that is shown.
    pub fn debugger(&self) -> Option<&Debugger> {
        let (_, checked) = self.view().analysed()?;
        if self.shows_run() && checked.machine().is_ok() { self.debuggers.get(&checked.name) } else { None }
    }

    /// A chart is edited over any mode, and with no project there is only the library.
    pub fn shown_mode(&self) -> Mode {
        if self.chart.is_none() && self.state.service.current().is_some() { self.mode } else { Mode::Compose }
    }

    fn shows_crowd(&self) -> bool {
        matches!(self.shown_mode(), Mode::Breed | Mode::Play)
    }

    fn shows_run(&self) -> bool {
        self.shown_mode() == Mode::Run
    }

    /// Takes in what the jobs have finished, and starts what is next.
    pub fn advance(&mut self, wake: &impl Wake) {
        let state = &mut self.state;
        state.service.advance(wake, state.editor.workspace(), &state.survey.modules);
        if let Err(error) = self.advance_debugger(wake) {
            self.state.service.failure = Some(error);
        }
        if let Some(news) = self.live.advance(&self.state.editor, self.current_tab.as_deref()) {
            self.status = news;
        }
    }

    fn advance_debugger(&mut self, wake: &impl Wake) -> Result<()> {
        let Some(current) = self.state.service.current() else { return Ok(()) };
        let name = &current.name;
        let Some(settled) = self.state.service.settled() else {
            if let Some(debugger) = self.debuggers.get_mut(name) {
                debugger.cancel_replay();
            }
            return Ok(());
        };
        if self.shows_run()
            && !self.debuggers.contains_key(name)
            && let Some(debugger) = Debugger::new(settled)
        {
            self.debuggers.insert(name.clone(), debugger);
        }
        let to_replay = self.to_replay.take();
        let Some(debugger) = self.debuggers.get_mut(name) else { return Ok(()) };
        if let Some((project, scenario)) = to_replay
            && project == *name
        {
            debugger.load(scenario);
        }
        debugger.follow(wake, self.state.editor.workspace(), settled)
    }

    /// Works out again what depends on the workspace or the tab, and lets go of what is gone.
    fn settle(&mut self) {
        self.forget_missing_projects();
        self.state.bring_up_to_date(self.current_tab.as_ref());
        let workspace = self.state.editor.workspace();
        self.state.selected.retain(|target| match target {
            ModuleRef::Library(name) => workspace.module(name).is_ok(),
            ModuleRef::Instance { project, .. } => {
                self.current_tab.as_ref() == Some(project) && target.resolve(workspace).is_ok()
            }
        });
    }

    fn forget_missing_projects(&mut self) {
        let workspace = self.state.editor.workspace();
        let exists = |name: &String| workspace.project_names().any(|other| other == name);
        self.tabs.retain(exists);
        self.debuggers.retain(|name, _| exists(name));
        if self.current_tab.as_ref().is_none_or(|name| !self.tabs.contains(name)) {
            self.current_tab = self.tabs.last().cloned();
        }
    }

    /// Opens these tabs, or with none the first few projects.
    pub fn open_tabs(&mut self, remembered: &[String], current: Option<String>) {
        let mut first_few = Vec::from_iter(self.state.editor.workspace().project_names().map(str::to_owned));
        first_few.sort_by_key(|name| !MAIN_EXAMPLES.contains(&name.as_str()));
        first_few.truncate(MAIN_EXAMPLES.len());
        self.tabs = if remembered.is_empty() { first_few } else { remembered.to_vec() };
        let example = self.tabs.iter().find(|tab| *tab == FIRST_EXAMPLE);
        self.current_tab = current.or(example.or(self.tabs.first()).cloned());
        self.settle();
    }

    fn show_project(&mut self, name: &str) {
        if !self.tabs.iter().any(|tab| tab == name) {
            self.tabs.push(name.to_owned());
        }
        if self.current_tab.as_deref() != Some(name) {
            self.current_tab = Some(name.to_owned());
            self.board.start_afresh();
        }
        self.chart = None;
        self.settle();
    }

    fn close_tab(&mut self, name: &str) {
        self.tabs.retain(|tab| tab != name);
        self.settle();
    }

    fn select(&mut self, target: ModuleRef, focus: Option<Focus>) {
        let is_other_target = self.view().selection != Some(&target);
        self.inspector.turn_to(focus, is_other_target);
        self.state.selected = vec![target];
        self.state.is_inspecting = true;
    }

    /// Leaves the inspector closed.
    fn select_many(&mut self, targets: Vec<ModuleRef>) {
        self.state.selected = targets;
        self.state.is_inspecting = false;
    }

    /// Closes any chart, since it would hide the mode.
    fn enter_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.chart = None;
    }
}
