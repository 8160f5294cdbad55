//! What a project keeps beside its instances.
//! Each thing has a file of its own, so that a damaged one costs nothing else.

use serde::de::DeserializeOwned;

use super::trash::Deleted;
use super::{Unit, Workspace, format};
use crate::text::{Blob, Files, Result, files_under, names};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DocumentKind {
    Scenario,
    Spec,
    Recipe,
    Level,
}

impl DocumentKind {
    pub const ALL: [Self; 4] = [Self::Scenario, Self::Spec, Self::Recipe, Self::Level];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Scenario => "scenario",
            Self::Spec => "spec",
            Self::Recipe => "recipe",
            Self::Level => "level",
        }
    }

    pub fn path(self, project: &str, name: &str) -> String {
        format!("{}/{}/{name}.ron", Unit::Project(project.to_owned()).folder(), self.folder())
    }

    /// Inside a project's.
    pub fn folder(self) -> String {
        format!("{}s", self.noun())
    }

    pub fn deleted(self, project: &str, name: &str) -> Deleted {
        let project = project.to_owned();
        let name = name.to_owned();
        match self {
            Self::Scenario => Deleted::Scenario { project, name },
            Self::Spec => Deleted::Spec { project, name },
            Self::Recipe => Deleted::Recipe { project, name },
            Self::Level => Deleted::Level { project, name },
        }
    }

    fn files(self, workspace: &Workspace, project: &str) -> Files {
        match workspace.files(&Unit::Project(project.to_owned())) {
            Some(files) => files_under(files, &self.folder()),
            None => Files::new(),
        }
    }

    /// Sorted by name.
    pub(super) fn stored(self, workspace: &Workspace, project: &str) -> impl Iterator<Item = (String, Blob)> {
        self.files(workspace, project)
            .into_iter()
            .filter_map(|(file, blob)| Some((file.strip_suffix(".ron")?.to_owned(), blob)))
    }

    pub(super) fn read<T: DeserializeOwned>(self, workspace: &Workspace, project: &str, name: &str) -> Result<T> {
        workspace.project(project)?;
        match self.stored(workspace, project).find(|(other, _)| other == name) {
            Some((_, blob)) => format::read(&self.path(project, name), &blob),
            None => Err(self.unknown(workspace, project, name)),
        }
    }

    pub fn read_all<T: DeserializeOwned>(self, workspace: &Workspace, project: &str) -> Vec<(String, Result<T>)> {
        self.stored(workspace, project)
            .map(|(name, blob)| (name.clone(), format::read(&self.path(project, &name), &blob)))
            .collect()
    }

    /// The names of the files in its folder that are not of its kind.
    pub fn strays(self, workspace: &Workspace, project: &str) -> Vec<String> {
        self.files(workspace, project).into_keys().filter(|file| !file.ends_with(".ron")).collect()
    }

    pub fn names(self, workspace: &Workspace, project: &str) -> Vec<String> {
        self.stored(workspace, project).map(|(name, _)| name).collect()
    }

    pub fn unknown(self, workspace: &Workspace, project: &str, name: &str) -> crate::text::Diagnostic {
        names::unknown("The project", self.noun(), name, self.names(workspace, project).iter().map(String::as_str))
    }
}
