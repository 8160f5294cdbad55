//! Turns an editing subcommand into the editor's command.

use super::apply::apply;
use super::args::InProject;
use super::edit_grammar::{Edit, EventChange, InstanceChange, ModuleChange, ProjectChange};
use super::output::tell;
use super::problems;
use crate::check::ProblemCode;
use crate::editor::{Command, Editor, InstanceEdit, ModuleRef};
use crate::module::{Choice, GameChoices, Interface, MethodSignature, Module};
use crate::text::{Result, names, paths};
use crate::workspace::Workspace;

const ONE_FLAG: &str = "the grammar requires one of the flags above";

pub fn run(editor: &mut Editor, edit: Edit) -> Result<()> {
    let command = command(editor.workspace(), edit)?;
    apply(editor, &command)?;
    if let Command::Edit { project, edit: InstanceEdit::RenameEvents(_), .. } = &command {
        problems::tell_of(editor.workspace(), project, &[ProblemCode::UnsafeRename, ProblemCode::EventInterference])?;
    }
    if let Command::NewProject { game, .. } | Command::SetGame { game, .. } = &command
        && editor.workspace().games().get(&game.trim().to_lowercase()).language.is_none()
    {
        tell(&format!(
            "The workspace does not know the language of {game}. Name it with `sheaf game {game} --language LANGUAGE`."
        ));
    }
    Ok(())
}

fn command(workspace: &Workspace, edit: Edit) -> Result<Command> {
    let in_project = |at: InProject, edit| Command::Edit { project: at.project, instance: at.instance, edit };
    Ok(match edit {
        Edit::New { project, game } => Command::NewProject { name: project, game },
        Edit::Add { project, module, name } => Command::Add { project, module, name, position: None },
        Edit::Rename { at, old, new, swap } => {
            let mut pairs = vec![(old.clone(), new.clone())];
            if swap {
                pairs.push((new, old));
            }
            in_project(at, InstanceEdit::RenameEvents(pairs))
        }
        Edit::Set { at, parameter, value, mask } => in_project(at, InstanceEdit::setting(mask, parameter, Some(value))),
        Edit::Unset { at, parameter, mask } => in_project(at, InstanceEdit::setting(mask, parameter, None)),
        Edit::Event { at, event, change: EventChange { direction, source, ignore } } => {
            in_project(at, InstanceEdit::UseEvent { event, direction, source, is_ignored: ignore })
        }
        Edit::Call { at, type_name, provider } => {
            in_project(at, InstanceEdit::Call { type_name, provider: Some(provider) })
        }
        Edit::Declare { at, key, events } => Command::Choose {
            target: copy_of(workspace, at.project, &at.instance)?,
            choice: Choice::HiddenSend { key, events: Some(events) },
        },
        Edit::Instance { at, change: InstanceChange { save_to_library: Some(new_name), .. } } => {
            Command::SaveToLibrary { project: at.project, instance: at.instance, new_name }
        }
        Edit::Instance { at, change } => in_project(at, instance_edit(change)),
        Edit::Project { project, change } => project_command(project, change),
        Edit::Module { module, project, change } => {
            let target = module_or_copy(workspace, project, &module)?;
            module_command(workspace, target, *change)?
        }
        Edit::Game { name, language, task_class, profile, imports, types } => {
            Command::DescribeGame { name, choices: GameChoices { language, task_class, profile, imports, types } }
        }
    })
}

fn instance_edit(change: InstanceChange) -> InstanceEdit {
    match change {
        InstanceChange { rename: Some(name), .. } => InstanceEdit::Rename(name),
        InstanceChange { duplicate: name @ Some(_), .. } => InstanceEdit::Duplicate { name },
        InstanceChange { move_to: Some(position), .. } => InstanceEdit::Move { position: position.get() - 1 },
        InstanceChange { forget_lost: true, .. } => InstanceEdit::ForgetLost,
        InstanceChange { revert: true, .. } => InstanceEdit::Revert,
        InstanceChange { remove: true, .. } => InstanceEdit::Remove,
        InstanceChange { .. } => unreachable!("{ONE_FLAG}"),
    }
}

fn project_command(project: String, change: ProjectChange) -> Command {
    match change {
        ProjectChange { rename: Some(name), .. } => Command::RenameProject { project, name },
        ProjectChange { duplicate: Some(name), .. } => Command::DuplicateProject { project, name },
        ProjectChange { game: Some(game), .. } => Command::SetGame { project, game },
        ProjectChange { description: Some(text), .. } => Command::DescribeProject { project, text },
        ProjectChange { delivery_limit: Some(limit), .. } => Command::LimitDeliveries { project, limit },
        ProjectChange { accept_merge: true, .. } => Command::AcceptMerge(project),
        ProjectChange { delete: true, .. } => Command::DeleteProject(project),
        ProjectChange { .. } => unreachable!("{ONE_FLAG}"),
    }
}

/// With a project, `name` is that of an instance.
pub fn module_or_copy(workspace: &Workspace, project: Option<String>, name: &str) -> Result<ModuleRef> {
    match project {
        Some(project) => copy_of(workspace, project, name),
        None => Ok(ModuleRef::Library(name.to_owned())),
    }
}

/// `instance` may also be a group's member.
pub fn copy_of(workspace: &Workspace, project: String, instance: &str) -> Result<ModuleRef> {
    let stored = workspace.project(&project)?;
    let id = match stored.position(instance) {
        Ok(position) => stored.instances[position].settings.id.clone(),
        Err(unknown) => {
            let member = workspace.link(&stored).instances.into_iter().find(|linked| linked.name == instance);
            member.ok_or(unknown)?.path
        }
    };
    Ok(ModuleRef::Instance { project, id })
}

/// The index of the module's first class that has `name` among what `names_in` gives.
fn class_with(module: &Module, kind: &str, name: &str, names_in: fn(&Interface) -> Vec<String>) -> Result<usize> {
    let by_class: Vec<_> = module.interfaces().iter().map(|interface| names_in(interface)).collect();
    let found = by_class.iter().position(|names| names.iter().any(|other| other == name));
    found.ok_or_else(|| names::unknown("The module", kind, name, by_class.iter().flatten().map(String::as_str)))
}

fn call_keys(interface: &Interface) -> Vec<String> {
    interface.calls.iter().map(|call| call.key()).collect()
}

fn public_methods(interface: &Interface) -> Vec<String> {
    interface.offers.iter().map(|offer| offer.method.clone()).collect()
}

fn import_names(interface: &Interface) -> Vec<String> {
    interface.imports.iter().map(|import| import.name.clone()).collect()
}

/// A class goes by its first file.
fn class_in_file(module: &Module, file: &str) -> Result<usize> {
    let classes = &module.definition.classes;
    let first_files: Vec<_> = classes.iter().map(|class| class.files.first().map_or("", String::as_str)).collect();
    let found = first_files
        .iter()
        .position(|other| *other == file || paths::is_linked(other) && paths::file_name(other) == file);
    found.ok_or_else(|| names::unknown("The module", "class file", file, first_files))
}

fn signature_choice(text: String) -> Result<Choice> {
    if names::is_identifier(text.trim()) {
        return Ok(Choice::Signature { method: text.trim().to_owned(), text: String::new() });
    }
    Ok(Choice::Signature { method: MethodSignature::parse(&text)?.name.to_owned(), text })
}

fn module_command(workspace: &Workspace, target: ModuleRef, change: ModuleChange) -> Result<Command> {
    let (module, stored) = target.resolve(workspace)?;
    let choice = match change {
        ModuleChange { rename: Some(name), .. } => return Ok(Command::RenameModule { module, name }),
        ModuleChange { add_class: Some(path), .. } => return Command::add_class(target, &path),
        ModuleChange { link_class: Some(file), .. } => return Ok(Command::LinkClass { target, file }),
        ModuleChange { layer: Some(layer), .. } => Choice::Layer(layer),
        ModuleChange { game: game @ Some(_), .. } => Choice::Game { class: None, game },
        ModuleChange { tags: Some(tags), .. } => Choice::Tags(tags),
        ModuleChange { description: Some(text), .. } => Choice::Description(text),
        ModuleChange { parameter: Some((parameter, is_exposed)), .. } => Choice::Exposed { parameter, is_exposed },
        ModuleChange { write_class: Some(language), .. } => return Ok(Command::WriteClass { target, language }),
        ModuleChange { add_parameter: Some((parameter, type_name)), .. } => {
            Choice::DeclareParameter { parameter, type_name: Some(type_name) }
        }
        ModuleChange { default: Some((parameter, value)), .. } => Choice::Default { parameter, value: Some(value) },
        ModuleChange { payload: Some((event, type_name)), .. } => Choice::Payload { event, type_name },
        ModuleChange { signature: Some(text), .. } => signature_choice(text)?,
        ModuleChange { answers: Some((method, events)), .. } => {
            Choice::Answers { method, events: events.split(',').map(str::to_owned).collect() }
        }
        ModuleChange { call: Some((key, is_to_module)), .. } => {
            let class = class_with(&stored, "call", &key, call_keys)?;
            Choice::Call { class, key, is_to_module }
        }
        ModuleChange { offer: Some((method, is_offered)), .. } => {
            let class = class_with(&stored, "public method", &method, public_methods)?;
            Choice::Offer { class, method, is_offered }
        }
        ModuleChange { game_import: Some((name, is_from_game)), .. } => {
            let class = class_with(&stored, "import", &name, import_names)?;
            Choice::GameImport { class, name, is_from_game }
        }
        ModuleChange { remove_class: Some(file), .. } => {
            let class = class_in_file(&stored, &file)?;
            return Ok(Command::RemoveClass { target, class });
        }
        ModuleChange { delete: true, .. } => return Ok(Command::DeleteModule(module)),
        ModuleChange { .. } => unreachable!("{ONE_FLAG}"),
    };
    Ok(Command::Choose { target, choice })
}
