//! Hands each subcommand to the file that carries it out.

use std::path::Path;

use super::apply::apply;
use super::grammar::Action;
use super::opening::{self, extent, open};
use super::output::{Status, tell};
use super::{
    attach, chart, check, compose, diff, edit, export, import, inspect, level, mask, populate, simulate, spec, suggest,
    survey, test, trial, update, verify,
};
use crate::editor::Command;
use crate::text::Result;
use crate::workspace::{self, Extent};

pub fn perform(action: Action, root: &Path) -> Result<Status> {
    // An edit reads what it needs again, under the lock.
    let editor = || opening::editor(root, Extent::Nothing);
    let in_project = |name| opening::editor(root, Extent::Project(name));
    let whole = || opening::editor(root, Extent::Everything);
    match action {
        Action::Init { dir, empty } => {
            workspace::create(&dir, !empty)?;
            tell(&format!("Made a workspace in `{}`.", dir.display()));
        }
        Action::Inspect { files, json } => inspect::run(&files, json)?,
        Action::Import(import) => return import::run(&mut editor()?, &import),
        Action::List { project } => survey::list(&open(root, extent(&project))?, project.as_deref())?,
        Action::Check(check) => return check::run(&open(root, extent(&check.project))?, &check),
        Action::Mask(mask) => mask::run(&mut editor()?, mask)?,
        Action::Export(export) => return export::run(&mut in_project(&export.npc.project)?, &export),
        Action::Simulate(simulate) => return simulate::run(&mut in_project(&simulate.npc.project)?, &simulate),
        Action::Attach(attach) => return attach::run(&mut in_project(&attach.project)?, &attach),
        Action::Verify(verify) => return verify::run(&mut in_project(&verify.npc.project)?, &verify),
        Action::Spec(spec) => spec::run(&mut editor()?, *spec)?,
        Action::Suggest(asked) => return suggest::suggest(&mut in_project(&asked.npc.project)?, &asked),
        Action::Cover(cover) => return suggest::cover(&mut in_project(&cover.npc.project)?, &cover),
        Action::Test(test) => return Ok(test::run(&open(root, extent(&test.project))?, &test)),
        Action::Populate(populate) => return populate::run(whole()?.workspace(), &populate),
        Action::Recipe(recipe) => populate::change(&mut editor()?, &recipe)?,
        Action::Trial(trial) => return trial::run(whole()?.workspace(), &trial),
        Action::Level(command) => level::change(&mut editor()?, &command)?,
        Action::Play(command) => return level::play(whole()?.workspace(), &command),
        Action::Steer(steer) => return trial::aim(&mut whole()?, &steer),
        Action::Update(update) => return update::run(&mut opening::editor(root, extent(&update.project))?, &update),
        Action::Uses { module, json } => survey::uses(whole()?.workspace(), &module, json)?,
        Action::Diff(diff) => diff::run(root, &diff)?,
        Action::Upgrade => apply(&mut editor()?, &Command::Upgrade)?,
        Action::Restore { number: None } => survey::trash(editor()?.workspace()),
        Action::Restore { number: Some(number) } => apply(&mut editor()?, &Command::Restore(number))?,
        Action::Compose(compose) => compose::run(root, compose)?,
        Action::Chart(command) => chart::run(&mut editor()?, command)?,
        Action::Edit(edit) => edit::run(&mut editor()?, edit)?,
    }
    Ok(Status::Fine)
}
