//! A project's verifiers: one for each mask, made when it is first asked for.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::survey::Method;
use super::{Budget, Finding, Verifier};
use crate::check::check;
use crate::module::Game;
use crate::project::{Project, link_masked};
use crate::simulate::machine_of;
use crate::text::Result;

/// A clone shares those that are made already.
#[derive(Clone)]
pub struct Verifiers {
    project: Arc<Project>,
    game: Game,
    by_mask: BTreeMap<Option<String>, Arc<Verifier>>,
    /// The last for each mask from before an edit, until the next is made.
    earlier: BTreeMap<Option<String>, Arc<Verifier>>,
}

impl Verifiers {
    pub fn new(project: Arc<Project>, game: Game) -> Self {
        Self { project, game, by_mask: BTreeMap::new(), earlier: BTreeMap::new() }
    }

    /// They then work again only on what the edits since the `old` ones can affect.
    pub fn after(mut self, old: Self) -> Self {
        self.earlier = old.earlier;
        self.earlier.extend(old.by_mask);
        self
    }

    /// For a caller that has made the one with no mask.
    pub fn with_unmasked(mut self, verifier: Verifier) -> Self {
        self.by_mask.insert(None, Arc::new(verifier));
        self
    }

    /// Fails for a mask that the project lacks, and for a chart that cannot be run.
    pub fn under(&mut self, mask: &Option<String>, budget: &Budget) -> Result<Arc<Verifier>> {
        if let Some(mask) = mask {
            self.project.require_mask(mask)?;
        }
        self.under_any(mask, budget)
    }

    /// Fails as [`Self::under`] does.
    pub fn races(&mut self, mask: &Option<String>, budget: &Budget) -> Result<Vec<Finding>> {
        let verifier = self.under(mask, budget)?;
        let mut reversed = Project::clone(&self.project);
        reversed.instances.reverse();
        let reversed =
            machine_of(&link_masked(&reversed, &self.game, mask.as_deref()), &[]).map_err(|(_, error)| error)?;
        Ok(verifier.races(&link_masked(&self.project, &self.game, mask.as_deref()), &Arc::new(reversed), budget))
    }

    /// A mask that the project lacks switches nothing off.
    pub fn under_any(&mut self, mask: &Option<String>, budget: &Budget) -> Result<Arc<Verifier>> {
        if let Some(verifier) = self.by_mask.get(mask) {
            return Ok(verifier.clone());
        }
        let program = link_masked(&self.project, &self.game, mask.as_deref());
        let machine = machine_of(&program, &check(&program)).map_err(|(_, error)| error)?;
        let earlier = self.earlier.remove(mask);
        let verifier = Verifier::by(Method::Quickest, &program, machine.into(), earlier.as_deref(), &budget.renewed());
        let verifier = Arc::new(verifier);
        self.by_mask.insert(mask.clone(), verifier.clone());
        Ok(verifier)
    }
}
