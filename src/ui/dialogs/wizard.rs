//! Imports one module in seven steps, each filled in with guesses.

use std::path::{Path, PathBuf};

use egui::{Button, Context, RichText, ScrollArea, Ui};

use super::{Dialog, Submission, is_chart, is_one_module, list_and_detail};
use crate::analysis::Job;
use crate::check::Severity;
use crate::class::Language;
use crate::editor::Command;
use crate::module::{Choice, Draft, is_script};
use crate::text::{Diagnostic, Result, names, refuse};
use crate::ui::forms::{self, Form, interface_card};
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::panels::folder_name;
use crate::ui::theme::palette;
use crate::ui::view::View;
use crate::ui::waker;
use crate::ui::widgets::fields::line;
use crate::ui::widgets::path_field::{PathField, PathKind};
use crate::ui::widgets::{self, faint, hint, icon_button, section, split_row, truncated};
use crate::workspace::{batch, gather};

#[derive(Clone, Copy, Default, PartialEq)]
enum Step {
    #[default]
    Files,
    Description,
    LayerAndTags,
    Events,
    Imports,
    Calls,
    Parameters,
}

impl Step {
    const ALL: [Self; 7] = [
        Self::Files,
        Self::Description,
        Self::LayerAndTags,
        Self::Events,
        Self::Imports,
        Self::Calls,
        Self::Parameters,
    ];

    fn title(self) -> &'static str {
        match self {
            Self::Files => "Files",
            Self::Description => "Description",
            Self::LayerAndTags => "Layer and tags",
            Self::Events => "Events",
            Self::Imports => "Imports",
            Self::Calls => "Calls",
            Self::Parameters => "Parameters",
        }
    }

    fn next(self) -> Option<Self> {
        Self::ALL.get(self as usize + 1).copied()
    }

    fn previous(self) -> Option<Self> {
        let index = (self as usize).checked_sub(1)?;
        Some(Self::ALL[index])
    }
}

#[derive(Default)]
pub struct Wizard {
    step: Step,
    path: PathField,
    files: Vec<PathBuf>,
    reading: Option<Job<Draft>>,
    draft: Option<Result<Draft>>,
    /// All that the designer has chosen, to be chosen again when the files change.
    choices: Vec<Choice>,
    typed_name: Option<String>,
    class: usize,
    links_classes: bool,
}

impl Wizard {
    fn read_files(&mut self, context: &Context) {
        self.draft = None;
        if self.files.is_empty() {
            self.reading = None;
            return;
        }
        let files = self.files.clone();
        self.reading = Some(Job::start(waker(context), move |_| gather::draft(&files)));
    }

    fn take_draft(&mut self) {
        let Some(mut draft) = self.reading.as_ref().and_then(Job::take_result) else { return };
        if let Ok(draft) = &mut draft {
            for choice in &self.choices {
                // A choice about something that the new files lack waits in the list for its return.
                let _ = draft.choose(choice);
            }
        }
        self.draft = Some(draft);
        self.reading = None;
    }

    fn ready(&self) -> Option<&Draft> {
        self.draft.as_ref()?.as_ref().ok()
    }

    /// What was typed, or else the guess.
    fn shown_name(&self) -> &str {
        if let Some(name) = &self.typed_name {
            return name;
        }
        self.ready().map_or("", |draft| &draft.name)
    }

    fn valid_name(&self, view: Option<View>) -> Result<String> {
        let taken = view.iter().flat_map(|view| view.workspace.module_names());
        names::require_new("module", self.shown_name(), taken)
    }

    fn name_field(&mut self, ui: &mut Ui, view: Option<View>) {
        section(ui, "Name");
        let mut name = self.shown_name().to_owned();
        let field = line(&mut name, "The module's name").id(egui::Id::unique("module name"));
        if ui.add(field).accessible_name("Module's name").changed() {
            self.typed_name = Some(name);
        }
        if let Err(error) = self.valid_name(view) {
            widgets::note(ui, &error.message, palette(ui).error.0);
        }
    }

    fn files_step(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        hint(
            ui,
            "Add a statechart, a class (C#, C++, GDScript or Java), or both. \
             A folder or a Mammoth role file works here too.",
        );
        if let Some(paths) = self.path.ui(ui, "File to import", PathKind::Files, Some("Add")) {
            self.path.text.clear();
            out.push(Intent::Import(paths));
        }
        let mut removed = None;
        for (index, path) in self.files.iter().enumerate() {
            if widgets::card(ui, false, |ui| file_row(ui, path)).inner {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            self.files.remove(index);
            self.read_files(ui.ctx());
        }
        if let Some(job) = &self.reading {
            let is_stopped = widgets::progress(ui, "Reading…", job.fraction());
            if is_stopped {
                self.reading = None;
                self.draft = Some(Err(Diagnostic::new("Reading was stopped. Remove a file or add one to go on.")));
            }
        }
        match self.draft.clone() {
            None => {}
            Some(Err(error)) => widgets::error(ui, &error),
            Some(Ok(draft)) => {
                if !draft.class_origins.is_empty() {
                    forms::link_choice(ui, &mut self.links_classes);
                }
                self.name_field(ui, view);
                for mistake in draft.module.mistakes().take(3) {
                    widgets::diagnostic(ui, mistake, Severity::Warning);
                }
                section(ui, "What Sheaf found");
                interface_card(ui, &draft.module, draft.module.interface());
                hint(ui, "Finish to accept these guesses, or go through the steps. All of it can be changed later.");
            }
        }
    }

    fn later_step(&mut self, ui: &mut Ui, view: View, draft: &Draft, out: &mut Outbox) {
        forms::class_picker(ui, &draft.module, &mut self.class);
        let mut form = Form {
            module: &draft.module,
            interface: &draft.module.interfaces()[self.class],
            intent: &Intent::ChooseInDialog,
            out,
        };
        match self.step {
            Step::Files => {}
            Step::Description => {
                self.name_field(ui, Some(view));
                form.description(ui);
                form.game(ui, &view.survey.games);
            }
            Step::LayerAndTags => {
                form.layer_list(ui);
                form.tags(ui);
            }
            Step::Events => {
                hint(
                    ui,
                    "An input is heard, an output is broadcast, and a private event is the module's own. \
                     Set the source to Game for an input that the game sends.",
                );
                form.events(ui);
            }
            Step::Imports => form.imports(ui),
            Step::Calls => form.calls(ui),
            Step::Parameters => form.parameters(ui),
        }
    }
}

/// Returns whether the file is to be removed.
fn file_row(ui: &mut Ui, path: &Path) -> bool {
    let (icon, kind) = match Language::of_file(&path.to_string_lossy()) {
        Some(language) => (Icon::FileCode, language.label()),
        None => (Icon::Workflow, "Chart"),
    };
    let name = folder_name(path);
    let right = |ui: &mut Ui| {
        let is_removed = icon_button(ui, Icon::X, &format!("Remove {name}")).clicked();
        ui.label(faint(kind));
        is_removed
    };
    split_row(ui, right, |ui| {
        truncated(ui, format!("{icon}  {name}")).on_hover_text(path.display().to_string());
    })
}

/// Returns the step that was clicked.
fn step_list(ui: &mut Ui, current: Step, has_draft: bool) -> Option<Step> {
    let mut picked = None;
    for step in Step::ALL {
        let number = step as usize + 1;
        let label = (RichText::new(number.to_string()).weak(), step.title());
        let button = Button::selectable(step == current, label).min_size(egui::vec2(0.0, 32.0));
        let response = ui.add_enabled(step == Step::Files || has_draft, button);
        if response.accessible_name(format!("Step {number}: {}", step.title())).clicked() {
            picked = Some(step);
        }
    }
    picked
}

impl Dialog for Wizard {
    fn title(&self) -> String {
        "Import a module".to_owned()
    }

    fn size(&self) -> (f32, Option<f32>) {
        (780.0, Some(500.0))
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        self.take_draft();
        let draft = self.ready().cloned();
        let step = self.step;
        let mut picked = None;
        let steps = |ui: &mut Ui| picked = step_list(ui, step, draft.is_some());
        list_and_detail(ui, 150.0, steps, |ui| {
            ScrollArea::vertical().id_salt(step as usize).auto_shrink(false).show(ui, |ui| match (&draft, view) {
                (Some(draft), Some(view)) if step != Step::Files => self.later_step(ui, view, draft, out),
                _ => self.files_step(ui, view, out),
            });
        });
        if let Some(step) = picked {
            self.step = step;
        }
    }

    fn has_paths_to_look_at(&self) -> bool {
        true
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        Some(("Finish".to_owned(), self.ready().is_some()))
    }

    fn more_buttons(&mut self, ui: &mut Ui) {
        let next = self.step.next();
        if ui.add_enabled(self.ready().is_some() && next.is_some(), Button::new("Next")).clicked()
            && let Some(next) = next
        {
            self.step = next;
        }
        let previous = self.step.previous();
        if ui.add_enabled(previous.is_some(), Button::new("Back")).clicked()
            && let Some(previous) = previous
        {
            self.step = previous;
        }
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        let name = self.valid_name(view)?;
        let Some(draft) = self.draft.clone() else {
            refuse!("Add a file first.");
        };
        let mut draft = draft?;
        draft.rename(&name)?;
        if let (true, Some(view)) = (self.links_classes, view) {
            view.workspace.link_classes(&mut draft)?;
        }
        Ok(Submission::Edit(Command::Import(vec![draft])))
    }

    fn holds_work(&self) -> bool {
        !self.choices.is_empty() || self.typed_name.is_some()
    }

    fn choose(&mut self, choice: Choice) -> Result<()> {
        if let Some(Ok(draft)) = &mut self.draft {
            draft.choose(&choice)?;
        }
        self.choices.push(choice);
        Ok(())
    }

    fn take_paths(&mut self, context: &Context, paths: &[PathBuf]) -> bool {
        if !is_one_module(paths) {
            return false;
        }
        let chart = paths.iter().find(|path| is_chart(path));
        self.files.retain(|path| !paths.contains(path));
        if chart.is_some() {
            self.files.retain(|path| !is_chart(path));
        }
        // A module has one Lua class, as it has one chart.
        if paths.iter().any(|path| is_script(&path.to_string_lossy())) {
            self.files.retain(|path| !is_script(&path.to_string_lossy()));
        }
        self.files.extend_from_slice(paths);
        if let Some(chart) = chart
            && self.files.len() == 1
        {
            self.files.extend(batch::classes_for(chart));
        }
        self.step = Step::Files;
        self.read_files(context);
        true
    }

    fn is_busy(&self) -> bool {
        self.reading.is_some()
    }
}
