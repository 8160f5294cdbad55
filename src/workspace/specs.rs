//! A project's specs.

use super::{DocumentKind, Workspace};
use crate::verify::Spec;

/// Those that can be read, with their names.
pub fn readable(workspace: &Workspace, project: &str) -> Vec<(String, Spec)> {
    let stored = DocumentKind::Spec.read_all(workspace, project);
    stored.into_iter().filter_map(|(name, spec)| Some((name, spec.ok()?))).collect()
}
