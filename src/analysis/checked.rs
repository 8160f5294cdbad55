//! A project at one revision, and all that follows from it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::check::{Problem, Severity, Subject, check};
use crate::editor::{Command, Fix, Fixer, InstanceEdit, ModuleRef, Rewirer, by_cause};
use crate::engine::Machine;
use crate::layout::course::Courses;
use crate::layout::wiring::WiringLayout;
use crate::module::{Instance, Interface, Module};
use crate::project::{InstanceId, Linked, Program, Project};
use crate::review::review;
use crate::simulate::machine_of;
use crate::text::{Diagnostic, Result};
use crate::verify::{Answers, Verifiers};
use crate::workspace::{FileUpdate, Workspace, any_waiting, read_profile, usual_profile};

/// Which problems are looked for.
pub enum Scope {
    /// Those that need no profile.
    Wiring,
    /// Also all that the game's usual export would refuse or mistranslate.
    UsualExport,
    /// The same for this profile.
    Export(PathBuf),
}

/// Making one only links the project. The problems, the machine, the layout and the fixes are slow, and each is worked
/// out when it is first asked for. The window therefore asks them only of one that a job has been through.
pub struct Checked {
    pub name: String,
    pub project: Arc<Project>,
    /// With every instance on. A mask leaves each in its place, so an id means the same under it.
    pub program: Program,
    pub mask: Option<String>,
    masked: Option<Program>,
    /// One for each of the project's instances.
    pub summaries: Vec<Summary>,
    profile: Option<PathBuf>,
    problems: OnceLock<Vec<Problem>>,
    /// One for each of the project's instances.
    worst: OnceLock<Vec<Option<(Severity, usize)>>>,
    causes: OnceLock<Vec<Cause>>,
    layout: OnceLock<WiringLayout>,
    answers: OnceLock<Answers>,
    machine: OnceLock<Result<Arc<Machine>, (InstanceId, Diagnostic)>>,
}

pub struct Cause {
    /// Indices into the project's problems.
    pub problems: Vec<usize>,
    fixes: OnceLock<Vec<Fix>>,
}

impl Cause {
    /// Empty until they have been searched for.
    pub fn fixes(&self) -> &[Fix] {
        match self.fixes.get() {
            Some(fixes) => fixes,
            None => &[],
        }
    }
}

pub struct Summary {
    pub interface: Arc<Interface>,
    pub updates: Vec<FileUpdate>,
    pub is_off: bool,
}

impl Summary {
    pub fn is_outdated(&self) -> bool {
        any_waiting(&self.updates)
    }
}

impl Checked {
    pub fn new(workspace: &Workspace, name: &str, mask: Option<&str>, scope: Scope) -> Result<Self> {
        let project = workspace.project(name)?;
        let masked = match mask {
            Some(_) => Some(workspace.link_masked(&project, mask)?),
            None => None,
        };
        let program = workspace.link(&project);
        let summary = |instance: &Instance| Summary {
            interface: instance.module.interface_for(&program.game),
            updates: workspace.updates_for(instance),
            is_off: mask.is_some_and(|mask| instance.settings.off_in.contains(mask)),
        };
        let summaries = project.instances.iter().map(summary).collect();
        let profile = match scope {
            Scope::Wiring => None,
            Scope::UsualExport => Some(usual_profile(workspace, &program.game)),
            Scope::Export(profile) => Some(profile),
        };
        Ok(Self {
            name: name.to_owned(),
            project,
            program,
            mask: mask.map(str::to_owned),
            masked,
            summaries,
            profile,
            problems: OnceLock::new(),
            worst: OnceLock::new(),
            causes: OnceLock::new(),
            layout: OnceLock::new(),
            answers: OnceLock::new(),
            machine: OnceLock::new(),
        })
    }

    pub fn switched_off(&self) -> impl Iterator<Item = usize> {
        (0..self.summaries.len()).filter(|&position| self.summaries[position].is_off)
    }

    pub fn masked_program(&self) -> &Program {
        self.masked.as_ref().unwrap_or(&self.program)
    }

    /// Where a problem is mended. What lies in the files of a group's member is mended in that member.
    pub fn target_for(&self, problem: &Problem) -> Option<ModuleRef> {
        let linked = &self.program.instances[problem.instance?];
        Some(match problem.subject {
            Subject::Text | Subject::Imports => {
                ModuleRef::Instance { project: self.name.clone(), id: linked.path.clone() }
            }
            _ => self.target(linked.position),
        })
    }

    pub fn rewirer(&self) -> Rewirer<'_> {
        Rewirer { project: &self.project, program: &self.program }
    }

    pub fn fixer<'a>(&'a self, library: &'a [(String, Arc<Module>)]) -> Fixer<'a> {
        Fixer { name: &self.name, rewirer: self.rewirer(), library }
    }

    /// None is made yet.
    pub fn verifiers(&self) -> Verifiers {
        Verifiers::new(self.project.clone(), self.program.game.clone())
    }

    pub fn target(&self, position: usize) -> ModuleRef {
        ModuleRef::Instance { project: self.name.clone(), id: self.project.instances[position].settings.id.clone() }
    }

    pub fn position_of(&self, target: &ModuleRef) -> Option<usize> {
        let ModuleRef::Instance { project, id } = target else { return None };
        if *project != self.name {
            return None;
        }
        self.project.instances.iter().position(|instance| instance.settings.id == *id)
    }

    pub fn edit(&self, position: usize, edit: InstanceEdit) -> Command {
        Command::Edit {
            project: self.name.clone(),
            instance: self.project.instances[position].settings.name.clone(),
            edit,
        }
    }

    /// What the project's own instance calls a parameter: for a group's member, `Member.parameter`.
    pub fn parameter_name(&self, linked: &Linked, parameter: &str) -> Option<String> {
        let mut holder = self.project.instances.get(linked.position)?;
        let mut names = Vec::new();
        for id in linked.path.split('/').skip(1) {
            holder = holder.module.members.iter().find(|member| member.settings.id == id)?;
            names.push(holder.settings.name.as_str());
        }
        names.push(parameter);
        Some(names.join("."))
    }

    pub fn add(&self, module: &str, position: Option<usize>) -> Command {
        Command::Add { project: self.name.clone(), module: module.to_owned(), name: None, position }
    }
}

/// The slow parts.
impl Checked {
    /// Under the mask, as the machine is.
    pub fn problems(&self) -> &[Problem] {
        self.problems.get_or_init(|| {
            let Some(profile) = &self.profile else { return check(self.masked_program()) };
            let profile = read_profile(profile);
            let (_, problems) = review(&self.name, &self.project, &self.program.game, self.mask.as_deref(), &profile);
            problems
        })
    }

    pub fn problems_of(&self, position: usize) -> impl Iterator<Item = &Problem> {
        self.problems().iter().filter(move |problem| {
            problem.instance.is_some_and(|index| self.program.instances[index].position == position)
        })
    }

    /// The worst severity among an instance's problems, and how many it has.
    pub fn worst_of(&self, position: usize) -> Option<(Severity, usize)> {
        let all = self.worst.get_or_init(|| {
            let mut all = vec![None; self.summaries.len()];
            for problem in self.problems() {
                let Some(instance) = problem.instance else { continue };
                let position = self.program.instances[instance].position;
                // Errors come first among the problems.
                let (_, count) = all[position].get_or_insert((problem.severity, 0));
                *count += 1;
            }
            all
        });
        all[position]
    }

    pub fn causes(&self) -> &[Cause] {
        self.causes.get_or_init(|| {
            by_cause(self.problems()).into_iter().map(|problems| Cause { problems, fixes: OnceLock::new() }).collect()
        })
    }

    pub(super) fn search_for_fixes(&self, cause: &Cause, library: &[(String, Arc<Module>)]) {
        let problems: Vec<_> = cause.problems.iter().map(|&index| &self.problems()[index]).collect();
        cause.fixes.get_or_init(|| self.fixer(library).fixes(&problems));
    }

    pub fn layout(&self) -> &WiringLayout {
        self.layout.get_or_init(|| WiringLayout::new(&self.project, &self.program))
    }

    pub fn machine(&self) -> Result<&Arc<Machine>, &(InstanceId, Diagnostic)> {
        self.machine.get_or_init(|| machine_of(self.masked_program(), self.problems()).map(Arc::new)).as_ref()
    }

    pub fn courses(&self) -> Option<Courses<'_>> {
        let machine = self.machine().ok()?;
        Some(Courses {
            layout: self.layout(),
            program: &self.program,
            machine,
            answers: self.answers.get_or_init(|| Answers::new(machine)),
        })
    }

    #[cfg(test)]
    pub fn is_only_linked(&self) -> bool {
        self.problems.get().is_none() && self.layout.get().is_none() && self.machine.get().is_none()
    }
}
