//! Finds the revision of a project whose charts a game runs. After an edit, that may be an earlier one.

use std::collections::VecDeque;
use std::sync::Arc;

use super::design::{Design, Edition};
use super::traps::Breakpoints;
use crate::project::Program;
use crate::record::Cast;
use crate::text::{count, list};

const MOST_EDITIONS: usize = 16;
const MOST_FITS: usize = 256;

#[derive(Default)]
pub struct Versions {
    /// The newest first.
    editions: VecDeque<Arc<Edition>>,
    designs: Vec<Arc<Design>>,
    /// Since the last edition came.
    fits: Vec<(Cast, Fit)>,
    pub breakpoints: Breakpoints,
}

#[derive(Clone, Default)]
pub struct Fit {
    /// Absent where Sheaf has never seen the game's charts.
    pub design: Option<Arc<Design>>,
    /// The instances whose charts are not the project's present ones.
    pub differences: Arc<[String]>,
}

impl Fit {
    pub fn words(&self, cast: &Cast) -> String {
        const MOST_NAMED: usize = 5;
        let mut names = self.differences.to_vec();
        if names.len() > MOST_NAMED {
            let others = count(names.split_off(MOST_NAMED - 1).len(), "other");
            names.push(others);
        }
        let advice = if cast.legend.is_crowd {
            "Sheaf follows only those members of a crowd that have the project's own charts."
        } else if self.design.is_some() {
            "Sheaf shows it with the charts that it has. For the new ones, export and start it again."
        } else {
            "Sheaf shows only its states, about once a second. Export, and start the game again."
        };
        format!("The game's charts differ from those of `{}`, in {}. {advice}", cast.legend.project, list(names))
    }
}

impl Versions {
    pub fn current(&self) -> Option<&Arc<Edition>> {
        self.editions.front()
    }

    pub fn add(&mut self, edition: Edition) {
        self.fits.clear();
        self.designs.retain(|design| Arc::strong_count(design) > 1);
        if self.current().is_some_and(|last| last.specs != edition.specs) {
            for design in &self.designs {
                design.watch(&edition.specs);
            }
        }
        self.editions.push_front(Arc::new(edition));
        self.editions.truncate(MOST_EDITIONS);
    }

    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        for design in &self.designs {
            design.set_traps(&breakpoints);
        }
        self.breakpoints = breakpoints;
    }

    pub fn fit(&mut self, cast: &Cast) -> Fit {
        if let Some((_, fit)) = self.fits.iter().find(|(other, _)| other == cast) {
            return fit.clone();
        }
        let Some(current) = self.current() else { return Fit::default() };
        let differences = cast.legend.differences(cast.mask(), &current.program(cast.mask().name())).into();
        let fit = Fit { design: self.design_for(cast), differences };
        self.fits.truncate(MOST_FITS);
        self.fits.push((cast.clone(), fit.clone()));
        fit
    }

    /// Of the newest edition that has the game's charts.
    fn design_for(&mut self, cast: &Cast) -> Option<Arc<Design>> {
        let mask = cast.mask();
        let fits = |program: &Program| {
            program.mask.as_deref() == mask.name() && cast.legend.differences(mask, program).is_empty()
        };
        let known = self.designs.iter().rfind(|design| fits(&design.program)).cloned();
        for edition in &self.editions {
            if known.as_ref().is_some_and(|design| Arc::ptr_eq(&design.edition, edition)) {
                break;
            }
            let program = edition.program(mask.name());
            if fits(&program)
                && let Some(design) = Design::new(edition.clone(), program)
            {
                design.watch(&self.current()?.specs);
                design.set_traps(&self.breakpoints);
                self.designs.push(Arc::new(design));
                return self.designs.last().cloned();
            }
        }
        known
    }
}
