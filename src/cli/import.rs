//! `import`: a module, a folder of them, or a role file as a project.

use std::path::PathBuf;

use clap::Args;

use super::apply::apply;
use super::inspect;
use super::output::{Status, show_table, tell_error};
use crate::class::Language;
use crate::editor::{Command, Editor};
use crate::module::{Choice, DEFAULT_GAME, Direction, Draft, EventSource, Game, Layer};
use crate::text::{Result, refuse};
use crate::workspace::batch::{self, Candidate};
use crate::workspace::{Workspace, gather, role};

#[derive(Args)]
pub struct Import {
    #[arg(value_name = "CHART")]
    pub path: PathBuf,
    /// A class, another part of it, its superclass, a helper that it uses, or a class in another language
    #[arg(long = "class", value_name = "FILE")]
    pub classes: Vec<PathBuf>,
    /// Leave the classes in the game's own folder, where Sheaf watches them, and copy none
    #[arg(long)]
    pub link: bool,
    /// [default: the file's name]
    #[arg(long)]
    pub name: Option<String>,
    /// [default: guessed from the name]
    #[arg(long, ignore_case = true)]
    pub layer: Option<Layer>,
    /// [default: guessed from the imports]
    #[arg(long)]
    pub game: Option<String>,
    /// An event that comes from the game
    #[arg(long = "game-event", value_name = "EVENT")]
    pub game_events: Vec<String>,
    /// An event that is the module's own
    #[arg(long = "private", value_name = "EVENT")]
    pub private_events: Vec<String>,
    /// For a role file: another folder that holds its charts or classes
    #[arg(long = "sources", value_name = "DIR")]
    pub source_folders: Vec<PathBuf>,
    /// Show the guesses and import nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub fn run(editor: &mut Editor, import: &Import) -> Result<Status> {
    let is_role = role::is_role_file(&import.path);
    let has_module_flags =
        !import.classes.is_empty() || !import.game_events.is_empty() || !import.private_events.is_empty();
    if (is_role || import.path.is_dir()) && has_module_flags {
        refuse!("--class, --game-event and --private are for one module, not for a folder or a role.");
    }
    if is_role && import.link {
        refuse!("--link is for modules, not for a role.");
    }
    if !is_role && !import.source_folders.is_empty() {
        refuse!("--sources is for a role file.");
    }
    if import.path.is_dir() {
        return folder(editor, import);
    }
    if is_role {
        project(editor, import)?;
    } else {
        module(editor, import)?;
    }
    Ok(Status::Fine)
}

fn choose_from_flags(workspace: &Workspace, draft: &mut Draft, import: &Import) -> Result<()> {
    if import.link {
        workspace.link_classes(draft)?;
    }
    if let Some(layer) = import.layer {
        draft.choose(&Choice::Layer(layer))?;
    }
    if let Some(game) = &import.game {
        draft.choose(&Choice::Game { class: None, game: Some(game.clone()) })?;
    }
    for event in &import.game_events {
        draft.choose(&Choice::Source { event: event.clone(), source: EventSource::Game })?;
    }
    for event in &import.private_events {
        draft.choose(&Choice::Direction { event: event.clone(), direction: Direction::Private })?;
    }
    Ok(())
}

fn module(editor: &mut Editor, import: &Import) -> Result<()> {
    if let Some(other) = import.classes.iter().find(|path| gather::language_of(path).is_none()) {
        refuse!("`{}` is not {}.", other.display(), Language::READABLE);
    }
    let mut files = vec![import.path.clone()];
    files.extend_from_slice(&import.classes);
    let mut draft = gather::draft(&files)?;
    choose_from_flags(editor.workspace(), &mut draft, import)?;
    if let Some(name) = &import.name {
        draft.rename(name)?;
    }
    inspect::warn_of_mistakes(&draft.module);
    if import.dry_run {
        inspect::show_interface(&draft.module);
        return Ok(());
    }
    apply(editor, &Command::Import(vec![draft]))
}

/// What cannot be read is reported, and the rest is imported.
fn folder(editor: &mut Editor, import: &Import) -> Result<Status> {
    if import.name.is_some() {
        refuse!("--name is for one module or one role, not for a folder.");
    }
    let mut candidates = batch::find(std::slice::from_ref(&import.path), &mut |_| true)?;
    if candidates.is_empty() {
        refuse!("`{}` holds no statechart and no class.", import.path.display());
    }
    batch::make_room(&mut candidates, editor.workspace());
    let mut status = Status::Fine;
    let mut rows = vec![header("MODULE")];
    let mut drafts = Vec::new();
    for Candidate { draft, reason_to_leave_out, .. } in candidates {
        match draft {
            Ok(mut draft) => {
                choose_from_flags(editor.workspace(), &mut draft, import)?;
                if let Some(reason) = reason_to_leave_out {
                    rows.push(row(&draft, &format!("left out: {reason}")));
                } else {
                    rows.push(row(&draft, ""));
                    drafts.push(draft);
                }
            }
            Err(_) if reason_to_leave_out.is_some() => {}
            Err(error) => {
                tell_error(&error);
                status = Status::BadInput;
            }
        }
    }
    show_table(&rows);
    for draft in &drafts {
        inspect::warn_of_mistakes(&draft.module);
    }
    if !import.dry_run {
        apply(editor, &Command::Import(drafts))?;
    }
    Ok(status)
}

fn header(first_column: &str) -> Vec<String> {
    [first_column, "LAYER", "GAME", "EVENTS", "PARAMETERS", "FILES", ""].map(str::to_owned).to_vec()
}

fn row(draft: &Draft, note: &str) -> Vec<String> {
    let interface = draft.module.interface();
    vec![
        draft.name.clone(),
        interface.layer.label().to_lowercase(),
        interface.game.clone().unwrap_or_else(|| "any".to_owned()),
        interface.events.len().to_string(),
        interface.parameters().count().to_string(),
        draft.module.files.keys().chain(draft.module.linked.keys()).cloned().collect::<Vec<_>>().join(", "),
        note.to_owned(),
    ]
}

fn project(editor: &mut Editor, import: &Import) -> Result<()> {
    if import.layer.is_some() {
        refuse!("--layer is for modules, not for a role.");
    }
    let game = Game::tidy_name(import.game.as_deref().unwrap_or(DEFAULT_GAME))?;
    let mut role = role::read(&import.path, &import.source_folders, &editor.workspace().games().get(&game).task_class)?;
    if let Some(name) = &import.name {
        role.name.clone_from(name);
    }
    let mut rows = vec![header("INSTANCE")];
    for task in &role.tasks {
        let note = match &task.draft.module.definition.task_class {
            Some(class) => format!("no source for {class}"),
            None => String::new(),
        };
        rows.push(row(&task.draft, &note));
    }
    show_table(&rows);
    if import.dry_run {
        return Ok(());
    }
    apply(editor, &Command::ImportRole { role, game })
}
