//! The verifier's work on the current project, taken up again after each edit.

use std::sync::Arc;
use std::time::Duration;

use super::checked::Checked;
use super::insights::{Insights, Saved};
use super::job::{Job, Progress, Wake};
use crate::editor::ModuleRef;
use crate::module::{Module, versioned};
use crate::project::ProjectFile;
use crate::text::Result;
use crate::verify::{Budget, DEFAULT_MEGABYTES, DEFAULT_SECONDS, Finding, Given, Judgement, Spec, Verdict, Verifiers};
use crate::workspace::{DocumentKind, Workspace};

#[derive(Default)]
pub struct Proofs {
    /// The service's, when the work began.
    revision: Option<u64>,
    input: Option<ProofInput>,
    /// It gives back its input, with the verifiers that it has made.
    job: Option<Job<(ProofInput, Done)>>,
    /// Those of the last edit stay until the next are known, so that the panel does not jump.
    pub notices: Vec<Notice>,
    /// Absent until the notices are those of the project as it is.
    pub tally: Option<Tally>,
    pub specs: Vec<Entry>,
    pub is_stopped: bool,
    /// They are worked out on request, and last until the NPC changes.
    pub insights: Option<Insights>,
    /// Present while they are wanted.
    insights_for: Option<Saved>,
}

/// A finding, with all that is needed to show it after the project has changed.
pub struct Notice {
    pub finding: Finding,
    pub owner: String,
    pub target: Option<(ModuleRef, Arc<Module>)>,
}

impl Notice {
    fn is_on(&self, target: &ModuleRef, module: &Module) -> bool {
        let Some((found_in, module_then)) = &self.target else { return false };
        let text_then = module_then.chart.as_ref().map(|chart| &chart.source.blob);
        let text_now = module.chart.as_ref().map(|chart| &chart.source.blob);
        found_in == target && text_then == text_now
    }
}

#[derive(Default)]
pub struct Tally {
    pub reachable: usize,
    pub unreachable: usize,
    pub unknown: usize,
    pub settled_states: Option<u128>,
}

pub struct Entry {
    pub name: String,
    pub spec: Result<Spec>,
    /// Absent until it is decided.
    pub judgement: Option<Result<Judgement>>,
    /// Before the last edit. It then keeps its row among the problems while it is checked again.
    was_amiss: bool,
    /// On the same spec, before the last edit.
    earlier: Option<Judgement>,
}

impl Entry {
    pub fn needs_attention(&self) -> bool {
        match &self.judgement {
            Some(Ok(judgement)) => {
                !matches!(judgement.verdict, Verdict::Holds | Verdict::Assumed) || !judgement.warnings.is_empty()
            }
            Some(Err(_)) => true,
            None => self.was_amiss,
        }
    }

    fn count_of_fairness_conditions(&self) -> usize {
        match &self.spec {
            Ok(spec) => spec.fair.len(),
            Err(_) => 0,
        }
    }
}

enum Done {
    Survey { notices: Vec<Notice>, tally: Tally },
    Spec { index: usize, judgement: Box<Result<Judgement>> },
    Insights(Option<Insights>),
}

/// What a job needs of the project.
#[derive(Clone)]
struct ProofInput {
    checked: Arc<Checked>,
    verifiers: Verifiers,
    specs: Arc<[(String, Spec)]>,
}

fn within_budget<T>(progress: &Progress, work: impl FnOnce(&Budget) -> T) -> T {
    let report = |fraction| progress.report(fraction);
    let budget = Budget::new(Duration::from_secs(DEFAULT_SECONDS), DEFAULT_MEGABYTES, &report);
    work(&budget)
}

/// The project's settings, without where its cards stand.
fn unplaced(checked: &Checked) -> ProjectFile {
    let mut file = checked.project.file();
    for settings in &mut file.instances {
        settings.place = None;
    }
    file
}

fn behave_alike(left: &Checked, right: &Checked) -> bool {
    if left.name != right.name || left.program.game != right.program.game || unplaced(left) != unplaced(right) {
        return false;
    }
    let mut pairs = left.project.instances.iter().zip(&right.project.instances);
    pairs.all(|(left, right)| {
        let have_same_links = left.module.all_linked() == right.module.all_linked();
        have_same_links && versioned(&left.module.files).eq(versioned(&right.module.files))
    })
}

impl ProofInput {
    fn survey(&mut self, budget: &Budget) -> Done {
        // A chart that cannot be run is among the problems.
        let Ok(verifier) = self.verifiers.under(&self.checked.mask, budget) else {
            return Done::Survey { notices: Vec::new(), tally: Tally::default() };
        };
        let mut tally = Tally { settled_states: verifier.counted_states(), ..Tally::default() };
        for verdict in verifier.reachability(budget).into_values() {
            match verdict {
                Ok(Some(_)) => tally.reachable += 1,
                Ok(None) => tally.unreachable += 1,
                Err(_) => tally.unknown += 1,
            }
        }
        let findings = verifier.findings(self.checked.masked_program(), budget);
        let notices = findings.into_iter().map(|finding| self.notice(finding)).collect();
        Done::Survey { notices, tally }
    }

    fn notice(&self, finding: Finding) -> Notice {
        let project = self.checked.name.clone();
        let Some(instance) = finding.problem.instance else {
            return Notice { finding, owner: project, target: None };
        };
        let linked = &self.checked.masked_program().instances[instance];
        let target = ModuleRef::Instance { project, id: linked.path.clone() };
        Notice { finding, owner: linked.name.clone(), target: Some((target, linked.module.clone())) }
    }

    fn judge(&mut self, index: usize, spec: &Spec, earlier: Option<&Judgement>, budget: &Budget) -> Done {
        let given = Given { specs: &self.specs, earlier };
        let judgement =
            self.verifiers.under(&spec.mask, budget).and_then(|verifier| verifier.judge(spec, given, budget));
        Done::Spec { index, judgement: Box::new(judgement) }
    }
}

impl Proofs {
    /// Also while its work waits for the project to be checked.
    pub fn is_busy(&self) -> bool {
        let has_work = self.tally.is_none()
            || self.is_seeking_insights()
            || self.specs.iter().any(|entry| entry.judgement.is_none());
        self.input.is_some() && has_work && !self.is_stopped
    }

    pub fn is_seeking_insights(&self) -> bool {
        self.insights_for.is_some()
    }

    pub fn seek_insights(&mut self, workspace: &Workspace) {
        self.insights_for = self.input.as_ref().map(|input| Saved::of(workspace, &input.checked.name));
        self.is_stopped = false;
    }

    /// How far all the work has come.
    pub fn fraction(&self) -> f32 {
        let judged = self.specs.iter().filter(|entry| entry.judgement.is_some()).count();
        let jobs_done = usize::from(self.tally.is_some()) + judged;
        let current = self.job.as_ref().map_or(0.0, Job::fraction);
        (jobs_done as f32 + current) / (1 + self.specs.len() + usize::from(self.is_seeking_insights())) as f32
    }

    pub fn stop(&mut self) {
        self.job = None;
        self.is_stopped = true;
        self.insights_for = None;
        if self.tally.is_none() {
            self.notices.clear();
        }
    }

    /// Verdicts stay if the NPC is just as it was, as after saving a spec or moving a state in its drawing. After any
    /// other edit, the verifier keeps the answers that the edit cannot reach.
    pub(super) fn follow(&mut self, workspace: &Workspace, checked: &Arc<Checked>, revision: u64) {
        if self.revision == Some(revision) {
            return;
        }
        let old = std::mem::take(self);
        let is_same_project = old.input.as_ref().is_some_and(|before| before.checked.name == checked.name);
        let is_same_npc = old.input.as_ref().is_some_and(|before| behave_alike(&before.checked, checked));
        let stored = DocumentKind::Spec.read_all::<Spec>(workspace, &checked.name);
        let specs = Arc::from_iter(stored.iter().filter_map(|(name, spec)| Some((name.clone(), spec.clone().ok()?))));
        let assumptions =
            |all: &[(String, Spec)]| Vec::from_iter(all.iter().filter(|(_, it)| it.claim.is_assumption()).cloned());
        let is_same_game = old.input.as_ref().is_some_and(|before| assumptions(&before.specs) == assumptions(&specs));
        for (name, spec) in stored {
            let was_amiss =
                is_same_project && old.specs.iter().any(|entry| entry.name == name && entry.needs_attention());
            let judgement = match &spec {
                Ok(spec) if is_same_npc && is_same_game => old.entry_of(spec).and_then(|entry| entry.judgement.clone()),
                Ok(_) => None,
                Err(error) => Some(Err(error.clone())),
            };
            let before = spec.iter().find(|_| is_same_project).and_then(|spec| old.entry_of(spec));
            let earlier =
                before.and_then(|entry| entry.judgement.clone().and_then(Result::ok).or(entry.earlier.clone()));
            self.specs.push(Entry { name, spec, judgement, was_amiss, earlier });
        }
        if is_same_project {
            self.notices = old.notices;
        }
        if is_same_npc && (old.insights.is_some() || old.insights_for.is_some()) {
            self.insights = old.insights;
            self.insights_for = Some(Saved::of(workspace, &checked.name));
        }
        let verifiers = match old.input {
            Some(before) if is_same_npc => before.verifiers,
            Some(before) if is_same_project => checked.verifiers().after(before.verifiers),
            _ => checked.verifiers(),
        };
        self.revision = Some(revision);
        self.input = Some(ProofInput { checked: checked.clone(), verifiers, specs });
    }

    fn entry_of(&self, spec: &Spec) -> Option<&Entry> {
        self.specs.iter().find(|entry| entry.spec.as_ref().is_ok_and(|other| other == spec))
    }

    /// Takes in what is finished, and starts what is next. A job that fails stops the work.
    pub(super) fn advance(&mut self, wake: &impl Wake) -> Result<()> {
        match self.job.as_ref().and_then(Job::take_result) {
            Some(Ok((input, done))) => {
                self.job = None;
                self.input = Some(input);
                self.take_in(done);
            }
            Some(Err(error)) => {
                self.stop();
                return Err(error);
            }
            None => {}
        }
        if self.job.is_none() && self.is_busy() {
            self.job = self.next_job(wake);
        }
        Ok(())
    }

    fn take_in(&mut self, done: Done) {
        match done {
            Done::Survey { notices, tally } => {
                self.notices = notices;
                self.tally = Some(tally);
            }
            Done::Spec { index, judgement } => self.specs[index].judgement = Some(*judgement),
            Done::Insights(insights) => {
                self.insights = insights;
                self.insights_for = None;
            }
        }
    }

    fn next_job(&self, wake: &impl Wake) -> Option<Job<(ProofInput, Done)>> {
        let mut input = self.input.clone()?;
        if self.tally.is_none() {
            return Some(Job::start(wake.clone(), move |progress| {
                let done = within_budget(progress, |budget| input.survey(budget));
                Ok((input, done))
            }));
        }
        // Those with no fairness are seldom slow, so they come first.
        let undecided = self.specs.iter().enumerate().filter(|(_, entry)| entry.judgement.is_none());
        let Some((index, entry)) = undecided.min_by_key(|(_, entry)| entry.count_of_fairness_conditions()) else {
            let saved = self.insights_for.clone()?;
            return Some(Job::start(wake.clone(), move |progress| {
                let find = |budget: &Budget| Insights::find(&input.checked, &mut input.verifiers, &saved, budget).ok();
                let done = Done::Insights(within_budget(progress, find));
                Ok((input, done))
            }));
        };
        let spec = entry.spec.clone().ok()?;
        let earlier = entry.earlier.clone();
        Some(Job::start(wake.clone(), move |progress| {
            let done = within_budget(progress, |budget| input.judge(index, &spec, earlier.as_ref(), budget));
            Ok((input, done))
        }))
    }

    /// The findings about a chart, if it is still as it was when they were made.
    pub fn notices_on<'a>(&'a self, target: &'a ModuleRef, module: &'a Module) -> impl Iterator<Item = &'a Notice> {
        self.notices.iter().filter(move |notice| notice.is_on(target, module))
    }
}
