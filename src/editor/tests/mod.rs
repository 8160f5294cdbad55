mod interruptions;
mod merges;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use tempfile::TempDir;

use super::{Command, Contested, Editor, Grouping, InstanceEdit, MaskEdit, ModuleRef};
use crate::module::tests::Parts;
use crate::module::{Choice, Definition, Direction, Draft, GameChoices, Layer};
use crate::project::{InstanceId, ProjectFile};
use crate::testing::seeded;
use crate::text::{Blob, Files};
use crate::workspace::{self, Changes, Unit, Workspace, format, project_saving};

fn draft(name: &str) -> Draft {
    let parts = Parts::states("\n<state id='a'>\n<transition event='go halt'/>\n\n\n<!-- end -->\n</state>")
        .and_java("class A { String text; String title; }");
    Draft::new(name.to_owned(), parts.module())
}

fn add(name: &str) -> Command {
    Command::Add { project: "p".into(), module: "M".into(), name: Some(name.into()), position: None }
}

fn edit(instance: &str, edit: InstanceEdit) -> Command {
    Command::Edit { project: "p".into(), instance: instance.into(), edit }
}

fn set(instance: &str, value: &str) -> Command {
    edit(instance, InstanceEdit::Set { parameter: "text".into(), value: Some(value.into()) })
}

/// A workspace with the module `M`, and the project `p` with its instances `A` and `B`.
fn workspace() -> (TempDir, Editor) {
    let root = tempfile::tempdir().unwrap();
    workspace::create(root.path(), false).unwrap();
    let mut editor = Editor::open(root.path()).unwrap();
    for command in [
        Command::Import(vec![draft("M")]),
        Command::NewProject { name: "p".into(), game: "mammoth".into() },
        add("A"),
        add("B"),
    ] {
        editor.apply(&command).unwrap();
    }
    let editor = Editor::open(root.path()).unwrap();
    (root, editor)
}

fn on_disk(root: &TempDir) -> Vec<(Unit, Files)> {
    let workspace = Workspace::open(root.path()).unwrap();
    workspace.all_units().into_iter().map(|unit| (unit.clone(), workspace.files(&unit).unwrap().clone())).collect()
}

/// Every file and folder below a root, but for the lock. A folder has no bytes.
type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn tree(root: &Path) -> Tree {
    let lock_files = [".sheaf", ".sheaf/lock", ".sheaf/.gitignore"].map(Path::new);
    let mut found = Tree::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            let name = path.strip_prefix(root).unwrap();
            if !lock_files.contains(&name) {
                found.insert(name.to_owned(), fs::read(&path).ok());
            }
            if path.is_dir() {
                folders.push(path);
            }
        }
    }
    found
}

fn planted(tree: &Tree) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in tree {
        match bytes {
            Some(bytes) => fs::write(root.path().join(path), bytes).unwrap(),
            None => fs::create_dir_all(root.path().join(path)).unwrap(),
        }
    }
    root
}

fn values(editor: &Editor) -> Vec<Option<String>> {
    let project = editor.workspace().project("p").unwrap();
    project.instances.iter().map(|instance| instance.settings.parameters.get("text").cloned()).collect()
}

fn replace_in(root: &TempDir, path: &str, old: &str, new: &str) {
    let path = root.path().join(path);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old));
    fs::write(path, text.replace(old, new)).unwrap();
}

#[test]
fn two_editors_keep_each_others_edits_and_undo_only_their_own() {
    let (root, mut first) = workspace();
    let mut second = Editor::open(root.path()).unwrap();
    assert_eq!((values(&first), values(&second)), (vec![None, None], vec![None, None]));
    first.apply(&set("A", "first")).unwrap();
    second.apply(&set("B", "second")).unwrap();
    assert_eq!(values(&second), [Some("first".into()), Some("second".into())]);
    first.undo().unwrap();
    assert_eq!(values(&first), [None, Some("second".into())]);
}

#[test]
fn undo_refuses_to_take_an_outside_edit_with_it() {
    let (root, mut editor) = workspace();
    editor.apply(&add("C")).unwrap();
    replace_in(&root, "projects/p/instances/C/chart.scxml", "halt", "precious");
    let before = on_disk(&root);
    assert!(editor.undo().unwrap_err().message.contains("chart.scxml` has changed since"));
    assert_eq!(on_disk(&root), before);
}

#[test]
fn a_step_that_cannot_be_undone_for_now_is_passed_over_and_kept() {
    let (root, mut editor) = workspace();
    editor.apply(&set("A", "first")).unwrap();
    editor.apply(&add("C")).unwrap();
    replace_in(&root, "projects/p/project.ron", "game:", "gmae:");
    for _ in 0..4 {
        editor.undo().unwrap_err();
    }
    replace_in(&root, "projects/p/project.ron", "gmae:", "game:");

    replace_in(&root, "projects/p/instances/C/chart.scxml", "halt", "precious");
    editor.undo().unwrap();
    assert_eq!(values(&editor), [None, None, None]);
    replace_in(&root, "projects/p/instances/C/chart.scxml", "precious", "halt");
    editor.undo().unwrap();
    assert_eq!((values(&editor), editor.undo_label()), (vec![None, None], None));
}

#[test]
fn comments_and_line_ends_in_a_stored_file_survive_an_edit() {
    let (root, mut editor) = workspace();
    replace_in(&root, "projects/p/settings/B.ron", "    name:", "    // Ask before changing.\n    name:");
    replace_in(&root, "projects/p/settings/B.ron", "\n", "\r\n");
    editor.apply(&set("B", "x")).unwrap();
    let text = fs::read_to_string(root.path().join("projects/p/settings/B.ron")).unwrap();
    assert!(text.contains("// Ask before changing.\r\n") && text.contains("\"text\": \"x\",\r\n"), "{text}");
}

#[test]
fn saved_text_merges_with_an_outside_edit_or_is_refused() {
    let (root, mut editor) = workspace();
    let save = |old: &str, new: &str| retype(ModuleRef::Library("M".into()), old, new);
    replace_in(&root, "library/M/chart.scxml", "halt", "outside");
    assert!(editor.apply(&save("halt", "inside")).unwrap_err().message.contains("same lines"));
    editor.apply(&save("end", "inside")).unwrap();
    let text = fs::read_to_string(root.path().join("library/M/chart.scxml")).unwrap();
    assert!(text.contains("outside") && text.contains("inside"));
}

#[test]
fn an_update_keeps_settings_and_asks_where_both_sides_changed() {
    let (root, mut editor) = workspace();
    editor.apply(&edit("A", InstanceEdit::RenameEvents(vec![("go".into(), "run".into())]))).unwrap();
    replace_in(&root, "library/M/chart.scxml", "halt", "stop");
    replace_in(&root, "projects/p/instances/A/A.java", "text;", "text; int own;");
    replace_in(&root, "projects/p/instances/B/chart.scxml", "halt", "mine");
    let update =
        |name: &str, contested| Command::Update { project: "p".into(), instances: vec![name.into()], contested };
    editor.apply(&update("A", Contested::Refuse)).unwrap();
    assert!(editor.apply(&update("B", Contested::Refuse)).unwrap_err().message.contains("Both"));
    editor.apply(&update("B", Contested::KeepCopy)).unwrap();

    let project = editor.workspace().project("p").unwrap();
    let program = editor.workspace().link(&project);
    assert_eq!(program.ports().map(|(_, port)| port.name.as_str()).collect::<Vec<_>>(), ["run", "stop", "go", "mine"]);
    assert_eq!(program.instances[InstanceId::new(0)].interface.parameters().count(), 3);
    assert!(editor.workspace().outdated(&project).is_empty());
}

#[test]
fn a_renamed_module_is_still_its_instances_origin() {
    let (_root, mut editor) = workspace();
    editor.apply(&Command::RenameModule { module: "M".into(), name: "N".into() }).unwrap();
    assert_eq!(editor.workspace().project("p").unwrap().instances[0].settings.origin.as_ref().unwrap().module, "N");
}

fn mask(name: &str, off: &str) -> Command {
    let edit = MaskEdit::Define { description: None, off: vec![off.into()], on: Vec::new(), may_create: true };
    Command::Mask { project: "p".into(), mask: name.into(), edit }
}

fn group(first: &str, second: &str) -> Command {
    let grouping = Grouping { name: "G".into(), members: vec![first.into(), second.into()], ..Grouping::default() };
    Command::Group { project: "p".into(), grouping }
}

/// Types into the chart of the module, as it is when it is imported.
fn retype(target: ModuleRef, old: &str, new: &str) -> Command {
    let base = draft("M").module.files["chart.scxml"].clone();
    let edited = Blob::new(std::str::from_utf8(&base).unwrap().replace(old, new));
    Command::SaveFile { target, path: "chart.scxml".into(), base, edited }
}

fn copy(id: &str) -> ModuleRef {
    ModuleRef::Instance { project: "p".into(), id: id.into() }
}

fn add_class(target: ModuleRef) -> Command {
    Command::AddClass { target, files: vec![("A.java".into(), Blob::new("class A {}"))] }
}

fn describe_game(name: String) -> Command {
    Command::DescribeGame { name, choices: GameChoices { task_class: Some("a.B".into()), ..GameChoices::default() } }
}

fn update_from_library(instance: String) -> Command {
    Command::Update { project: "p".into(), instances: vec![instance], contested: Contested::TakeLibrary }
}

fn any_command() -> impl Strategy<Value = Command> {
    let name = || prop::sample::select(&["A", "B", "é 松", "M"][..]).prop_map(str::to_owned);
    let event = || prop::sample::select(&["go", "halt", "run"][..]).prop_map(str::to_owned);
    let instance_edit = prop_oneof![
        name().prop_map(InstanceEdit::Rename),
        Just(InstanceEdit::Duplicate { name: None }),
        (0..3usize).prop_map(|position| InstanceEdit::Move { position }),
        Just(InstanceEdit::Remove),
        (event(), event()).prop_map(|pair| InstanceEdit::RenameEvents(vec![pair])),
        event().prop_map(|event| InstanceEdit::UseEvent {
            event,
            direction: Some(Direction::Private),
            source: None,
            is_ignored: Some(true)
        }),
        prop::option::of(".{0,8}").prop_map(|value| InstanceEdit::Set { parameter: "text".into(), value }),
    ];
    let target = || {
        prop_oneof![
            name().prop_map(ModuleRef::Library),
            name().prop_map(|id| ModuleRef::Instance { project: "p".into(), id })
        ]
    };
    let choice = prop_oneof![".{0,8}".prop_map(Choice::Description), Just(Choice::Layer(Layer::Sensor))];
    prop_oneof![
        8 => (name(), instance_edit).prop_map(|(name, change)| edit(&name, change)),
        3 => name().prop_map(|name| add(&name)),
        3 => (target(), choice).prop_map(|(target, choice)| Command::Choose { target, choice }),
        1 => target().prop_map(|target| Command::RemoveClass { target, class: 0 }),
        1 => target().prop_map(add_class),
        1 => name().prop_map(|name| Command::Import(vec![draft(&name)])),
        1 => (name(), name()).prop_map(|(module, name)| Command::RenameModule { module, name }),
        1 => name().prop_map(Command::DeleteModule),
        1 => name().prop_map(|name| Command::DuplicateProject { project: "p".into(), name }),
        1 => (name(), name()).prop_map(|(project, name)| Command::RenameProject { project, name }),
        1 => name().prop_map(Command::DeleteProject),
        1 => name().prop_map(|game| Command::SetGame { project: "p".into(), game }),
        1 => name().prop_map(describe_game),
        1 => name().prop_map(update_from_library),
        1 => (name(), name()).prop_map(|(name, off)| mask(&name, &off)),
        1 => (name(), name()).prop_map(|(first, second)| group(&first, &second)),
        1 => (1..3u32).prop_map(Command::Restore),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_sequence_of_commands_undoes_and_redoes_completely(commands in prop::collection::vec(any_command(), 1..24)) {
        let (root, mut editor) = workspace();
        let mut states = vec![on_disk(&root)];
        for command in &commands {
            let is_refused = editor.apply(command).is_err();
            let state = on_disk(&root);
            prop_assert!(!is_refused || Some(&state) == states.last());
            states.push(state);
        }
        states.dedup();
        for state in states.iter().rev().skip(1) {
            editor.undo().unwrap();
            prop_assert_eq!(&on_disk(&root), state);
        }
        prop_assert_eq!(editor.undo_label(), None);
        prop_assert!(workspace::trash::contents(editor.workspace()).is_empty());
        for state in &states[1..] {
            editor.redo().unwrap();
            prop_assert_eq!(&on_disk(&root), state);
        }
    }

    #[test]
    fn saving_then_loading_is_the_identity(
        commands in prop::collection::vec(any_command(), 1..16),
        text in any::<String>(),
    ) {
        let (root, mut editor) = workspace();
        for command in &commands {
            let _ = editor.apply(command);
        }
        let project = editor.workspace().project("p").unwrap();
        let mut file = project.file();
        file.description.clone_from(&text);
        for settings in &mut file.instances {
            settings.parameters.insert(text.clone(), format!("<<<<<<< \n<<<<<<< {text}"));
        }
        prop_assert_eq!(&format::read::<ProjectFile>("", &format::write(&file, None)).unwrap(), &file);
        let mut stored = Workspace::open(root.path()).unwrap();
        let mut changes = Changes::new(&stored);
        project_saving::save(&mut changes, "p", &file).unwrap();
        let transaction = changes.finish().unwrap();
        stored.commit(&stored.lock().unwrap(), "It", &transaction).unwrap();
        prop_assert_eq!(stored.project("p").unwrap().file(), file);
        for instance in &project.instances {
            let definition = Choice::Description(text.clone()).applied_to(&instance.module).unwrap();
            prop_assert_eq!(format::read::<Definition>("", &format::write(&definition, None)).unwrap(), definition);
        }
    }
}
