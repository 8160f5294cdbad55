//! Which of a project's levels is shown, and the buttons that make, copy, rename and delete one.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Ui;

use crate::editor::Command;
use crate::playground::Level;
use crate::text::Result;
use crate::ui::dialogs::NamePrompt;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::view::View;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::icon_button;
use crate::workspace::{DocumentKind, levels};

#[derive(Default)]
pub struct Levels {
    project: String,
    names: Vec<String>,
    /// By project, where the designer has picked. `None` is the park.
    chosen: HashMap<String, Option<String>>,
    /// The revision that `shown` was read in.
    revision: Option<u64>,
    shown: Option<(String, Result<Arc<Level>>)>,
}

impl Levels {
    pub fn project(&self) -> &str {
        &self.project
    }

    /// `None` for the park. The level is another `Arc` in each revision, since its NPCs may have changed.
    pub fn shown(&self) -> Option<&(String, Result<Arc<Level>>)> {
        self.shown.as_ref()
    }

    pub fn choose(&mut self, project: &str, level: Option<String>) {
        self.chosen.insert(project.to_owned(), level);
        self.revision = None;
    }

    /// Returns whether what was shown has made way for something that the designer did not pick.
    pub fn follow(&mut self, view: View, project: &str) -> bool {
        let last_revision = self.revision.replace(view.revision);
        let is_same_project = self.project == project;
        if last_revision == Some(view.revision) && is_same_project {
            return false;
        }
        let old_name = self.shown.take().map(|(name, _)| name);
        project.clone_into(&mut self.project);
        self.names = DocumentKind::Level.names(view.workspace, project);
        let name = match self.chosen.get(project) {
            Some(None) => None,
            Some(Some(name)) if self.names.contains(name) => Some(name),
            _ => self.names.first(),
        };
        self.shown = name.map(|name| (name.clone(), levels::read(view.workspace, project, name).map(Arc::new)));
        last_revision.is_some() && (!is_same_project || old_name.as_ref() != name)
    }

    /// Returns what was picked.
    pub fn menu(&self, ui: &mut Ui, out: &mut Outbox) -> Option<Option<String>> {
        let current = self.shown.as_ref().map(|(name, _)| name.clone());
        let options = [None].into_iter().chain(self.names.iter().cloned().map(Some));
        let picked = pick(ui, "Level", &current, options, |name| name.clone().unwrap_or("The park".to_owned()));
        let command = |old: Option<&String>, keeps_old| {
            let project = self.project.clone();
            let old = old.cloned();
            move |name| Command::AddLevel { project: project.clone(), name, old: old.clone(), keeps_old }
        };
        if icon_button(ui, Icon::Plus, "New level").clicked() {
            out.push(Intent::open(NamePrompt::asking("New level", command(None, true))));
        }
        let Some((name, level)) = &self.shown else { return picked };
        if level.is_ok() && icon_button(ui, Icon::Copy, "Duplicate the level").clicked() {
            out.push(Intent::open(NamePrompt::new("Duplicate", name, command(Some(name), true))));
        }
        if level.is_ok() && icon_button(ui, Icon::Pencil, "Rename the level").clicked() {
            out.push(Intent::open(NamePrompt::new("Rename", name, command(Some(name), false))));
        }
        if icon_button(ui, Icon::Trash2, "Delete the level").clicked() {
            let project = self.project.clone();
            out.edit(Command::DeleteDocument { kind: DocumentKind::Level, project, name: name.clone() });
        }
        picked
    }
}
