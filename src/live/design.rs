//! The project's side of an NPC: the charts that Sheaf runs beside the game's.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::traps::{Breakpoints, Traps};
use crate::analysis::{Checked, Scope};
use crate::check::{Severity, check, count_of};
use crate::engine::Machine;
use crate::expr::Value;
use crate::project::{Program, link_masked};
use crate::simulate::machine_of;
use crate::text::Result;
use crate::verify::{Spec, Watchlist};
use crate::workspace::{Workspace, specs};

/// A project at one revision.
pub struct Edition {
    pub checked: Checked,
    pub specs: Vec<(String, Spec)>,
}

/// An edition under a mask, which can be run.
pub struct Design {
    pub edition: Arc<Edition>,
    pub program: Program,
    pub machine: Arc<Machine>,
    /// These two follow the project as it is now.
    watchlist: Mutex<Arc<Watchlist>>,
    traps: Mutex<Arc<Traps>>,
}

impl Edition {
    /// It only links, so the window can afford it.
    pub fn new(workspace: &Workspace, project: &str) -> Result<Self> {
        let checked = Checked::new(workspace, project, None, Scope::Wiring)?;
        Ok(Self { checked, specs: specs::readable(workspace, project) })
    }

    pub fn program(&self, mask: Option<&str>) -> Program {
        link_masked(&self.checked.project, &self.checked.program.game, mask)
    }

    pub fn error_count(&self) -> usize {
        count_of(self.checked.problems(), Severity::Error)
    }

    /// By instance and parameter.
    pub fn parameters(&self, mask: Option<&str>) -> BTreeMap<(String, String), Value> {
        let mut values = BTreeMap::new();
        for linked in &self.program(mask).instances {
            for parameter in linked.interface.parameters() {
                values.insert((linked.name.clone(), parameter.name.clone()), linked.typed_value(parameter));
            }
        }
        values
    }
}

impl Design {
    pub fn new(edition: Arc<Edition>, program: Program) -> Option<Self> {
        let machine = Arc::new(machine_of(&program, &check(&program)).ok()?);
        Some(Self { edition, program, machine, watchlist: Mutex::default(), traps: Mutex::default() })
    }

    pub fn watchlist(&self) -> Arc<Watchlist> {
        self.watchlist.lock().expect("nothing can fail while it is held").clone()
    }

    pub(super) fn traps(&self) -> Arc<Traps> {
        self.traps.lock().expect("nothing can fail while it is held").clone()
    }

    pub(super) fn watch(&self, specs: &[(String, Spec)]) {
        let list = Arc::new(Watchlist::new(specs, &self.machine));
        *self.watchlist.lock().expect("nothing can fail while it is held") = list;
    }

    pub(super) fn set_traps(&self, breakpoints: &Breakpoints) {
        let traps = Arc::new(Traps::new(breakpoints, &self.machine));
        *self.traps.lock().expect("nothing can fail while it is held") = traps;
    }
}
