//! Dialogs that ask for one name or one path.

use std::path::{Path, PathBuf};

use egui::{Context, Ui};

use super::{Dialog, Submission};
use crate::editor::{Command, InstanceEdit, ModuleRef};
use crate::module::DEFAULT_GAME;
use crate::text::Result;
use crate::ui::forms::link_choice;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::{Checked, View};
use crate::ui::widgets::fields::{focus_all, is_entered, line, pick};
use crate::ui::widgets::path_field::{PathField, PathKind};
use crate::ui::widgets::{hint, section};
use crate::workspace::{self, Workspace};

pub struct NamePrompt {
    title: String,
    verb: &'static str,
    old: String,
    name: String,
    /// Only a new project asks for one.
    game: Option<String>,
    wants_focus: bool,
    /// Takes the name and the game.
    command: Box<dyn Fn(String, String) -> Command>,
}

impl NamePrompt {
    pub fn new(verb: &'static str, old: &str, command: impl Fn(String) -> Command + 'static) -> Self {
        Self {
            title: format!("{verb} {old}"),
            verb,
            old: old.to_owned(),
            name: old.to_owned(),
            game: None,
            wants_focus: true,
            command: Box::new(move |name, _game| command(name)),
        }
    }

    pub fn asking(title: &str, command: impl Fn(String) -> Command + 'static) -> Self {
        Self { title: title.to_owned(), ..Self::new("Create", "", command) }
    }

    pub fn new_project() -> Self {
        Self {
            title: "New project".to_owned(),
            verb: "Create",
            old: String::new(),
            name: String::new(),
            game: Some(DEFAULT_GAME.to_owned()),
            wants_focus: true,
            command: Box::new(|name, game| Command::NewProject { name, game }),
        }
    }

    pub fn rename_project(project: &str) -> Self {
        let old = project.to_owned();
        Self::new("Rename", project, move |name| Command::RenameProject { project: old.clone(), name })
    }

    pub fn duplicate_project(project: &str) -> Self {
        let old = project.to_owned();
        let command = move |name| Command::DuplicateProject { project: old.clone(), name };
        Self { name: format!("{project} copy"), ..Self::new("Duplicate", project, command) }
    }

    pub fn rename_module(module: &str) -> Self {
        let old = module.to_owned();
        Self::new("Rename", module, move |name| Command::RenameModule { module: old.clone(), name })
    }

    pub fn rename_instance(checked: &Checked, position: usize) -> Self {
        let old = &checked.project.instances[position].settings.name;
        let project = checked.name.clone();
        let instance = old.clone();
        Self::new("Rename", old, move |name| Command::Edit {
            project: project.clone(),
            instance: instance.clone(),
            edit: InstanceEdit::Rename(name),
        })
    }

    fn is_ready(&self) -> bool {
        !self.name.trim().is_empty() && self.name.trim() != self.old
    }
}

impl Dialog for NamePrompt {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        section(ui, "Name");
        let field = ui.add(line(&mut self.name, "Town guard")).accessible_name("Name");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            focus_all(&field, &self.name);
        }
        if is_entered(&field) {
            self.wants_focus = true;
            if self.is_ready() {
                out.push(Intent::Submit);
            }
        }
        if let (Some(game), Some(view)) = (&mut self.game, view) {
            section(ui, "Game");
            hint(ui, "It decides the language of new classes, and what the NPC is checked for and exported as.");
            let games = view.survey.games.names();
            let memory = egui::Id::unique(("game of new projects", view.workspace.root()));
            if let Some(last) = ui.data_mut(|data| data.get_persisted(memory)) {
                *game = last;
            }
            let label = |name: &&str| if *name == "godot" { "godot (C#)" } else { *name }.to_owned();
            if let Some(picked) = pick(ui, "Game", &game.as_str(), games, label) {
                *game = picked.to_owned();
                ui.data_mut(|data| data.insert_persisted(memory, game.clone()));
            }
        }
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        Some((self.verb.to_owned(), self.is_ready()))
    }

    fn submit(&mut self, _: Option<View>) -> Result<Submission> {
        let game = self.game.clone().unwrap_or_default();
        let command = (self.command)(self.name.clone(), game);
        Ok(Submission::Edit(command))
    }
}

pub struct WorkspacePrompt {
    folder: PathField,
    /// Only a new workspace asks.
    has_examples: Option<bool>,
}

impl WorkspacePrompt {
    pub fn to_create(home: &Path) -> Self {
        Self { folder: PathField::holding(&home.join("My game")), has_examples: Some(true) }
    }

    pub fn to_open() -> Self {
        Self { folder: PathField::default(), has_examples: None }
    }
}

impl Dialog for WorkspacePrompt {
    fn title(&self) -> String {
        let title = if self.has_examples.is_some() { "New workspace" } else { "Open a workspace" };
        title.to_owned()
    }

    fn body(&mut self, ui: &mut Ui, _: Option<View>, out: &mut Outbox) {
        hint(ui, "A workspace is a folder of plain files, in `library` and `projects`. It can be kept in git.");
        if self.folder.ui(ui, "Workspace folder", PathKind::Folder, None).is_some() {
            out.push(Intent::Submit);
        }
        if let Some(has_examples) = &mut self.has_examples {
            ui.checkbox(has_examples, "Include the starter modules and the examples");
        }
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        let label = if self.has_examples.is_some() { "Create" } else { "Open" };
        Some((label.to_owned(), !self.folder.is_blank()))
    }

    fn submit(&mut self, _: Option<View>) -> Result<Submission> {
        let root = self.folder.path();
        if let Some(has_examples) = self.has_examples {
            workspace::create(&root, has_examples)?;
        } else {
            // Tried here, so that a failure shows in the dialog.
            Workspace::require_at(&root)?;
        }
        Ok(Submission::OpenWorkspace(root))
    }

    fn take_paths(&mut self, _: &Context, paths: &[PathBuf]) -> bool {
        let Some(path) = paths.first() else { return false };
        self.folder = PathField::holding(path);
        true
    }
}

pub struct AddClass {
    target: ModuleRef,
    file: PathField,
    is_linked: bool,
}

impl AddClass {
    pub fn to(target: ModuleRef) -> Self {
        Self { target, file: PathField::default(), is_linked: false }
    }
}

impl Dialog for AddClass {
    fn title(&self) -> String {
        "Add a class".to_owned()
    }

    fn body(&mut self, ui: &mut Ui, _: Option<View>, out: &mut Outbox) {
        hint(
            ui,
            "C#, C++, GDScript, Java, or Lua for the playground. Its other parts and its superclasses are found \
             beside it. A project's game picks among a module's classes.",
        );
        link_choice(ui, &mut self.is_linked);
        let Some(paths) = self.file.ui(ui, "Class file", PathKind::Files, None) else { return };
        if self.take_paths(ui.ctx(), &paths) {
            out.push(Intent::Submit);
        }
    }

    fn main_button(&self, _: Option<View>) -> Option<(String, bool)> {
        Some(("Add".to_owned(), !self.file.is_blank()))
    }

    fn submit(&mut self, _: Option<View>) -> Result<Submission> {
        if self.is_linked {
            return Ok(Submission::Edit(Command::LinkClass { target: self.target.clone(), file: self.file.path() }));
        }
        Command::add_class(self.target.clone(), &self.file.path()).map(Submission::Edit)
    }

    fn take_paths(&mut self, _: &Context, paths: &[PathBuf]) -> bool {
        let Some(path) = paths.first() else { return false };
        self.file = PathField::holding(path);
        true
    }
}

pub struct SavePicture {
    name: String,
    svg: String,
    file: Option<PathField>,
}

impl SavePicture {
    pub fn new(name: &str, svg: String) -> Self {
        Self { name: name.to_owned(), svg, file: None }
    }

    fn file_name(&self) -> String {
        format!("{}.svg", self.name)
    }

    fn path(&self, view: Option<View>) -> Option<PathBuf> {
        let root = view?.workspace.root();
        let path = root.join(self.file.as_ref()?.path());
        if path.is_dir() { Some(path.join(self.file_name())) } else { Some(path) }
    }
}

impl Dialog for SavePicture {
    fn title(&self) -> String {
        format!("Save {} as SVG", self.name)
    }

    fn body(&mut self, ui: &mut Ui, view: Option<View>, out: &mut Outbox) {
        let Some(view) = view else { return };
        let usual_path = view.workspace.root().join("export").join(self.file_name());
        let file = self.file.get_or_insert_with(|| PathField::holding(&usual_path));
        if file.ui(ui, "Picture's file", PathKind::Folder, None).is_some() {
            out.push(Intent::Submit);
        }
    }

    fn main_button(&self, view: Option<View>) -> Option<(String, bool)> {
        let label = if self.path(view)?.exists() { "Replace" } else { "Save" };
        Some((label.to_owned(), true))
    }

    fn submit(&mut self, view: Option<View>) -> Result<Submission> {
        let path = self.path(view).unwrap_or_default();
        workspace::write_picture(&path, &self.svg)?;
        Ok(Submission::Done(format!("Saved {}.", path.display())))
    }
}
