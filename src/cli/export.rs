//! `export`, which errors block.

use std::path::PathBuf;

use clap::Args;

use super::args;
use super::output::{Status, show, tell, tell_error};
use super::problems::checked;
use crate::analysis::Scope;
use crate::check::{Severity, count_of};
use crate::editor::Editor;
use crate::export::Npc;
use crate::module::Game;
use crate::text::{Blob, Result, count};
use crate::workspace::{DocumentKind, ExportPlan, Fate, Watcher, Workspace, default_profile, read_profile};

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub npc: args::Masked,
    /// The folder to write to
    #[arg(long, value_name = "DIR", required_unless_present = "check")]
    out: Option<PathBuf>,
    /// mammoth, scxml, csharp, cpp, java, gdscript, unity-package, promela, or the folder of your own profile
    /// [default: the game's, or else mammoth]
    #[arg(long)]
    profile: Option<PathBuf>,
    /// Replace files that the project's last export did not write
    #[arg(long)]
    force: bool,
    /// Export again whenever the project, the games or your own profile change, until Ctrl+C
    #[arg(long)]
    watch: bool,
    /// Write nothing. Fail if the project cannot be exported, or if the folder does not hold just what it would
    /// be given
    #[arg(long, conflicts_with_all = ["force", "watch"])]
    check: bool,
}

pub fn run(editor: &mut Editor, export: &Export) -> Result<Status> {
    if export.watch { watch(editor, export) } else { export.once(editor.workspace(), export.force) }
}

fn watch(editor: &mut Editor, export: &Export) -> Result<Status> {
    let workspace = editor.workspace();
    let (wake, woken) = std::sync::mpsc::channel();
    // Watching starts before the first export, so that no change falls between the two.
    let watcher = Watcher::start(workspace.root(), move || {
        let _ = wake.send(());
    })?;
    let game = workspace.games().get(&workspace.project(&export.npc.project)?.game);
    let profile = export.profile.clone().unwrap_or_else(|| default_profile(workspace, &game));
    if profile.is_dir() {
        watcher.also_watch(&profile)?;
    }
    watcher.follow_links(workspace);
    export.once(workspace, export.force)?;
    tell("Watching for changes. Ctrl+C ends it.");
    for () in &woken {
        let Some(touched) = watcher.take() else { continue };
        // A folder that has come back is watched before it is read.
        watcher.follow_links(editor.workspace());
        if let Err(error) = export_again(editor, export, touched.is_everything) {
            tell_error(&error);
        }
        watcher.follow_links(editor.workspace());
    }
    Ok(Status::Fine)
}

fn export_again(editor: &mut Editor, export: &Export, even_if_unchanged: bool) -> Result<()> {
    let has_changed = editor.refresh(&editor.workspace().all_units())?;
    if has_changed || even_if_unchanged {
        // What was forced once must not replace what is edited later.
        export.once(editor.workspace(), false)?;
    }
    Ok(())
}

impl Export {
    fn once(&self, workspace: &Workspace, force: bool) -> Result<Status> {
        let name = &self.npc.project;
        let game = workspace.intact_games()?.get(&workspace.project(name)?.game);
        let chosen = chosen_profile(workspace, &game, self.profile.as_ref());
        let profile = read_profile(&chosen)?;
        let mask = self.npc.mask.as_deref();
        let checked = checked(workspace, name, mask, Scope::Export(chosen))?;
        for problem in checked.problems() {
            if problem.severity == Severity::Error || problem.rule.is_about_export {
                tell(&checked.text(problem));
            }
        }
        let errors = count_of(checked.problems(), Severity::Error);
        if errors > 0 {
            tell(&format!("error: `{name}` has {}, so nothing was exported.", count(errors, "error")));
            return Ok(Status::ProjectErrors);
        }
        let specs = DocumentKind::Spec.read_all(workspace, name);
        let program = profile.program(&checked.project, &game, mask);
        let export = match profile.export(Npc { name, project: &checked.project, program: &program, specs }) {
            Ok(export) => export,
            Err(error) => {
                tell_error(&error);
                return Ok(Status::ProjectErrors);
            }
        };
        let files = count(export.files.len(), "file");
        let Some(folder) = &self.out else {
            tell(&format!("It can be exported, as {files}. {}.", checked.summary()));
            return Ok(Status::Fine);
        };
        let plan = ExportPlan::new(workspace, name, &export, folder)?;
        if self.check {
            return Ok(compare(&plan));
        }
        write(&plan, force, self.watch)?;
        tell(&format!("Exported {files}. {}.", checked.summary()));
        Ok(Status::Fine)
    }
}

/// The profile that was asked for, or else the default, with a note where that is not the game's usual one.
pub(super) fn chosen_profile(workspace: &Workspace, game: &Game, asked: Option<&PathBuf>) -> PathBuf {
    if let Some(asked) = asked {
        return asked.clone();
    }
    let usual = game.usual_profile();
    if game.profile.is_none() && usual != "mammoth" {
        tell(&format!(
            "note: This writes a bundle for Mammoth, and the project is for {0}. \
             Add `--profile {usual}`, or make that the default with `sheaf game {0} --profile {usual}`.",
            game.name
        ));
    }
    default_profile(workspace, game)
}

/// Lists the files that an export would change.
fn compare(plan: &ExportPlan) -> Status {
    let mut outdated = 0;
    for (change, fate) in &plan.files {
        let word = match fate {
            Fate::Unchanged | Fate::Kept => continue,
            Fate::New => "missing",
            Fate::Updated | Fate::Foreign => "differs",
            Fate::Stale => "left over",
        };
        // Git may change a file's line ends on the way to another machine.
        let before = change.before.as_ref().map(Blob::fingerprint);
        let after = change.after.as_ref().map(Blob::fingerprint);
        if before != after {
            show(&format!("{word:9} {}", plan.folder.join(&change.path).display()));
            outdated += 1;
        }
    }
    if outdated == 0 {
        tell(&format!("`{}` is up to date.", plan.folder.display()));
        return Status::Fine;
    }
    tell(&format!("`{}` is out of date in {}. Export again.", plan.folder.display(), count(outdated, "file")));
    Status::ProjectErrors
}

/// Lists the files, or only those that changed, and tells what else was done.
pub(super) fn write(plan: &ExportPlan, force: bool, lists_changes_only: bool) -> Result<()> {
    plan.write(force)?;
    for (change, fate) in &plan.files {
        match fate {
            Fate::Stale => tell(&format!("Removed {}, which the last export wrote.", change.path)),
            Fate::Unchanged | Fate::Kept if lists_changes_only => {}
            _ => show(&plan.folder.join(&change.path).display().to_string()),
        }
    }
    for notice in &plan.notices {
        tell(&format!("warning: {notice}"));
    }
    Ok(())
}
