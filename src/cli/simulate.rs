//! `simulate`: one run.

use std::path::{Path, PathBuf};

use clap::Args;

use super::apply::apply;
use super::args;
use super::cues::{Flags, cue};
use super::long_trace;
use super::output::{Status, show, show_json, tell};
use super::problems::checked;
use super::run_report::{comes_from_flags, run_json, show_settled, step_text, tell_failures};
use crate::analysis::Scope;
use crate::editor::{Command, Editor};
use crate::engine::Machine;
use crate::simulate::{Cue, Expected, Run, Scenario};
use crate::text::{Place, Result, count, quoted_list, refuse};
use crate::verify::{Watchman, check_demands};
use crate::workspace::scenarios::{self, ScenarioFile};
use crate::workspace::{DocumentKind, Workspace, recordings, specs};

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub npc: args::Masked,
    /// Run this first: a scenario's file or name, or a trace from a game
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Which NPC of a recording to replay, by its name or its number [default: the first]
    #[arg(long = "npc", value_name = "NAME", requires = "scenario")]
    recorded_npc: Option<String>,
    #[command(flatten)]
    flags: Flags,
    /// Also say why each listener that stayed where it was did so
    #[arg(long)]
    explain: bool,
    /// Keep the run in the project as a scenario that expects what happened
    #[arg(long, value_name = "NAME", value_parser = args::name)]
    save: Option<String>,
    /// Let --save replace a scenario of that name, which goes to the trash
    #[arg(long, requires = "save")]
    replace: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(editor: &mut Editor, simulate: &Simulate) -> Result<Status> {
    let workspace = editor.workspace();
    let project = &simulate.npc.project;
    let most_cues = if simulate.save.is_some() { usize::MAX } else { long_trace::MOST_CUES_AT_ONCE };
    let file = match &simulate.scenario {
        Some(path) if recordings::open(path).is_some() => {
            read_recording(path, project, simulate.recorded_npc.as_deref(), most_cues)?
        }
        Some(path) if simulate.recorded_npc.is_some() => {
            refuse!("`{}` is no recording, so it has no NPCs to choose among.", path.display());
        }
        Some(path) => find_scenario(workspace, project, path, most_cues)?,
        None => ScenarioFile::default(),
    };
    let mask = simulate.npc.mask.clone().or(file.scenario.mask.clone());
    let checked = checked(workspace, project, mask.as_deref(), Scope::Wiring)?;
    let Some(machine) = checked.machine_to_run() else { return Ok(Status::ProjectErrors) };
    if let Some(warning) = file.warning(&checked.project, &checked.program.game, mask.as_deref()) {
        tell(&format!("warning: {warning}"));
    }
    let cues = all_cues(&machine, &file.scenario, &simulate.flags)?;
    let specs = specs::readable(workspace, project);
    let mut watchman = Watchman::new(if file.is_from_a_game() { &specs } else { &[] }, &machine);
    if let Some(trace) = &file.long_trace {
        let later_cues = cues[file.scenario.steps.len()..].to_vec();
        let replay = long_trace::Replay::new(&checked, machine, &mut watchman, simulate.json, simulate.explain);
        return Ok(replay.of(trace, later_cues)?.max(tell_breaches(&watchman)));
    }
    let mut run = Run::new(machine, cues);
    check_demands(&mut run, &specs);
    watchman.follow(&run, 0);
    refuse_failed_answers(&run, &file.places)?;
    if simulate.json {
        show_json(&run_json(&run));
    } else {
        for step in &run.steps {
            show(&step_text(&checked, &run, step, simulate.explain));
        }
        show_settled(&run);
    }
    let status = tell_failures(&run, &file.places).max(tell_breaches(&watchman));
    if let Some(name) = &simulate.save {
        if !run.failures.is_empty() {
            refuse!("The run was not saved, since it would fail as a scenario.");
        }
        let steps = run.with_expectations(Expected { states: true, broadcasts: true, calls: false });
        let save = Command::SaveScenario {
            project: project.clone(),
            name: name.clone(),
            scenario: Scenario { mask, steps, ..Scenario::default() },
            replaces: simulate.replace,
        };
        apply(editor, &save)?;
    }
    Ok(status)
}

fn tell_breaches(watchman: &Watchman) -> Status {
    let breaches = watchman.breaches();
    for breach in &breaches {
        tell(&format!("error: {breach}"));
    }
    if breaches.is_empty() { Status::Fine } else { Status::ProjectErrors }
}

fn read_recording(path: &Path, project: &str, npc: Option<&str>, most_cues: usize) -> Result<ScenarioFile> {
    const MOST_NAMED: usize = 3;
    let (record, others) = recordings::read_npc(path, project, npc)?;
    if npc.is_none() && !others.is_empty() {
        let examples = quoted_list(others.iter().take(MOST_NAMED));
        let more = count(others.len(), "more NPC");
        tell(&format!("note: This is {}. `--npc` chooses among {more}, such as {examples}.", record.name));
    }
    ScenarioFile::of_record(path, record, most_cues)
}

/// `path` is a file's, or else the name of one of the project's scenarios.
fn find_scenario(workspace: &Workspace, project: &str, path: &Path, most_cues: usize) -> Result<ScenarioFile> {
    for (name, file) in scenarios::of_project(workspace, project) {
        if !path.is_file() && path.as_os_str() == name.as_str() {
            return file;
        }
    }
    if path.exists() || path.extension().is_some() {
        return ScenarioFile::read_up_to(path, most_cues);
    }
    Err(DocumentKind::Scenario.unknown(workspace, project, &path.to_string_lossy()))
}

/// The scenario's cues, and then those of the flags.
fn all_cues(machine: &Machine, scenario: &Scenario, flags: &Flags) -> Result<Vec<Cue>> {
    let mut cues = scenario.steps.clone();
    for (flag, text) in &flags.0 {
        cues.push(cue(machine, flag, text)?);
    }
    if scenario.steps.is_empty() {
        // The start sees the answers that are given before the first event.
        let early_answers = cues.iter().take_while(|cue| cue.is_answer()).count();
        if early_answers > 0 {
            cues.insert(early_answers, Cue::Start);
        }
    }
    Ok(cues)
}

/// A `--set` or `--sends` that fails is a mistake in the command.
fn refuse_failed_answers(run: &Run, places: &[Place]) -> Result<()> {
    for failure in &run.failures {
        if comes_from_flags(failure, places) && failure.cue.is_some_and(|cue| run.cues[cue].is_answer()) {
            refuse!("{}", failure.message);
        }
    }
    Ok(())
}
