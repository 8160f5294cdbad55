//! Keeps the analysis of the shown project up to date, without holding up the window.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::checked::{Checked, Scope};
use super::job::{Job, Progress, Wake};
use super::latest::Latest;
use super::proofs::Proofs;
use super::scenarios::Tested;
use crate::module::Module;
use crate::text::{Diagnostic, Result, refuse};
use crate::workspace::{Workspace, scenarios, specs};

/// The fixes of this many causes come with the problems, which fills the panel. The others follow.
const FIRST_CAUSES: usize = 20;

type Library = [(String, Arc<Module>)];

/// A revision is linked at once. One job then finds its problems, its machine and its layout, and after that others
/// search for fixes, run its scenarios and verify it. The next revision cancels them all.
#[derive(Default)]
pub struct Service {
    revision: u64,
    current: Option<Arc<Checked>>,
    /// The last of each project, which is shown until the next is there.
    analysed: BTreeMap<String, Analysed>,
    checking: Latest<u64, ()>,
    fixing: Latest<u64, ()>,
    testing: Latest<u64, Vec<Tested>>,
    /// Those of the last revision stay until the next are known.
    tested: Option<Arc<[Tested]>>,
    pub proofs: Proofs,
    /// Of a job on this revision.
    pub failure: Option<Diagnostic>,
    /// The first job calls it first, so that a test can hold that job up or make it fail.
    #[cfg(test)]
    pub before_checking: Option<Arc<dyn Fn() + Send + Sync>>,
}

/// A revision whose slow parts have been worked out.
pub struct Analysed {
    pub revision: u64,
    pub checked: Arc<Checked>,
}

fn go_on(progress: &Progress) -> Result<()> {
    if !progress.report(0.0) {
        refuse!("It was cancelled.");
    }
    Ok(())
}

fn analyse(checked: &Checked, library: &Library, progress: &Progress) -> Result<()> {
    checked.layout();
    go_on(progress)?;
    checked.problems();
    go_on(progress)?;
    // A chart that cannot be run is among the problems, and no failure of the job.
    let _ = checked.machine();
    search_for_fixes(checked, FIRST_CAUSES, library, progress)
}

fn search_for_fixes(checked: &Checked, causes: usize, library: &Library, progress: &Progress) -> Result<()> {
    for cause in checked.causes().iter().take(causes) {
        go_on(progress)?;
        checked.search_for_fixes(cause, library);
    }
    Ok(())
}

impl Service {
    /// Begins a new revision: of this project under this mask, or of none.
    pub fn turn_to(&mut self, workspace: &Workspace, project: Option<&str>, mask: Option<&str>) {
        if self.current().map(|checked| checked.name.as_str()) != project {
            self.tested = None;
        }
        let checked = project.and_then(|name| Checked::new(workspace, name, mask, Scope::UsualExport).ok());
        self.current = checked.map(Arc::new);
        self.revision += 1;
        self.analysed.retain(|name, _| workspace.project(name).is_ok());
        self.checking.cancel();
        self.fixing.cancel();
        self.testing.cancel();
        self.failure = None;
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The project as it is. Its slow parts may not be there yet.
    pub fn current(&self) -> Option<&Checked> {
        self.current.as_deref()
    }

    /// The current project's last analysis, which may be of an earlier revision.
    pub fn analysed(&self) -> Option<&Analysed> {
        self.analysed.get(&self.current()?.name)
    }

    /// The analysis of the project as it is, once it is there.
    pub fn settled(&self) -> Option<&Analysed> {
        let analysed = self.analysed()?;
        if analysed.revision == self.revision { Some(analysed) } else { None }
    }

    pub fn tested(&self) -> Option<&Arc<[Tested]>> {
        self.tested.as_ref()
    }

    pub fn is_testing(&self) -> bool {
        self.is_checking() || self.testing.is_busy()
    }

    pub fn is_checking(&self) -> bool {
        self.current.is_some() && !self.checking.is_done_with(&self.revision)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.is_testing() || self.fixing.is_busy() || self.proofs.is_busy()
    }

    /// Takes in what is finished, and starts what is next.
    pub fn advance(&mut self, wake: &impl Wake, workspace: &Workspace, library: &Library) {
        let Some(checked) = self.current.clone() else {
            self.proofs = Proofs::default();
            return;
        };
        self.proofs.follow(workspace, &checked, self.revision);
        if let Err(error) = self.advance_jobs(wake, workspace, library, &checked) {
            self.failure = Some(error);
            // What the failure has put off must not wait for another reason to draw.
            wake();
        }
    }

    fn advance_jobs(
        &mut self,
        wake: &impl Wake,
        workspace: &Workspace,
        library: &Library,
        checked: &Arc<Checked>,
    ) -> Result<()> {
        self.check(wake, library, checked)?;
        // The rest would take the processors from what the designer is waiting to see.
        if self.is_checking() {
            return Ok(());
        }
        self.fix(wake, library, checked)?;
        self.test(wake, workspace, checked)?;
        self.proofs.advance(wake)
    }

    fn check(&mut self, wake: &impl Wake, library: &Library, checked: &Arc<Checked>) -> Result<()> {
        let start = || {
            let checked = checked.clone();
            let library = library.to_vec();
            #[cfg(test)]
            let before_checking = self.before_checking.clone();
            Job::start(wake.clone(), move |progress| {
                #[cfg(test)]
                if let Some(before_checking) = before_checking {
                    before_checking();
                }
                analyse(&checked, &library, progress)
            })
        };
        if let Some(result) = self.checking.advance(self.revision, start) {
            result?;
            self.analysed.insert(checked.name.clone(), Analysed { revision: self.revision, checked: checked.clone() });
        }
        Ok(())
    }

    fn fix(&mut self, wake: &impl Wake, library: &Library, checked: &Arc<Checked>) -> Result<()> {
        if self.settled().is_none() || checked.causes().len() <= FIRST_CAUSES {
            return Ok(());
        }
        let start = || {
            let checked = checked.clone();
            let library = library.to_vec();
            Job::start(wake.clone(), move |progress| search_for_fixes(&checked, usize::MAX, &library, progress))
        };
        self.fixing.advance(self.revision, start).unwrap_or(Ok(()))
    }

    fn test(&mut self, wake: &impl Wake, workspace: &Workspace, checked: &Arc<Checked>) -> Result<()> {
        let start = || {
            let checked = checked.clone();
            let specs = specs::readable(workspace, &checked.name);
            let files = scenarios::unparsed(workspace, &checked.name);
            Job::start(wake.clone(), move |progress| {
                let mut tested = Vec::new();
                for file in files {
                    go_on(progress)?;
                    tested.push(Tested::new(&checked, file.name.clone(), file.parse(), &specs));
                }
                Ok(tested)
            })
        };
        if let Some(result) = self.testing.advance(self.revision, start) {
            // Earlier verdicts must not stand for those that could not be had.
            self.tested = None;
            self.tested = Some(result?.into());
        }
        Ok(())
    }
}
