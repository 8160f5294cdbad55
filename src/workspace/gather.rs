//! Collects a module's files from wherever the designer keeps them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk;
use super::neighbours::{Neighbours, folders_beside};
use crate::chart::{self, godot};
use crate::class::{self, Class, Declared, Language};
use crate::module::{Choice, ClassChoices, Definition, Direction, Draft, EventSource, Module, is_script};
use crate::text::{Blob, Files, Result, Source, names, paths, refuse};

/// Reads at most one chart, with what it includes, and any classes, with their other parts and superclasses.
pub fn draft(files: &[PathBuf]) -> Result<Draft> {
    draft_among(files, &mut Neighbours::default())
}

pub(super) fn draft_among(files: &[PathBuf], neighbours: &mut Neighbours) -> Result<Draft> {
    let (scripts, files): (Vec<_>, Vec<_>) = files.iter().partition(|path| is_script(&slashed(path)));
    let (classes, charts): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| language_of(path).is_some());
    if let [first, second, ..] = charts[..] {
        refuse!(
            "A module has one chart, and neither `{}` nor `{}` is {}.",
            first.display(),
            second.display(),
            Language::READABLE
        );
    }
    let Some(first) = charts.first().or(classes.first()) else { refuse!("A module needs a chart, a class, or both.") };
    let mut definition = Definition::default();
    let mut gathered = Files::new();
    let is_scene = charts.first().is_some_and(|path| godot::is_scene(&slashed(path)));
    if is_scene {
        let path = names::tidy(paths::stem(&slashed(first))) + ".scxml";
        gathered.insert(path.clone(), Blob::new(godot::chart_of(&slashed(first), &disk::read(first)?)?));
        definition.chart = Some(path);
    } else if let Some(path) = charts.first() {
        let (path, files) = chart_files(path)?;
        definition.chart = Some(path);
        gathered = files;
    }
    let mut class_origins = Vec::new();
    for language in Language::for_games() {
        let given: Vec<_> =
            classes.iter().filter(|path| language_of(path) == Some(language)).map(|path| path.as_path()).collect();
        if !given.is_empty() {
            let class = read_class_among(&given, neighbours)?;
            add_class(&mut definition, &mut gathered, &files_of(&class));
            class_origins.push(origins_of(&class));
        }
    }
    if let Some(script) = script_for(first, &scripts) {
        gathered.insert(names::tidy(paths::file_name(&slashed(&script))), disk::read(&script)?);
    }
    let name = slashed(first);
    let name = if charts.is_empty() { paths::base_name(&name) } else { paths::stem(&name) };
    let module = Module::new(definition, gathered, Vec::new());
    let mut draft = Draft { class_origins, ..Draft::new(names::tidy(name), module) };
    if is_scene {
        take_inputs_from_game(&mut draft)?;
    }
    Ok(draft)
}

fn take_inputs_from_game(draft: &mut Draft) -> Result<()> {
    let module = draft.module.clone();
    for event in module.interface().events.iter().filter(|event| event.direction == Direction::Input) {
        draft.choose(&Choice::Source { event: event.name.clone(), source: EventSource::Game })?;
    }
    Ok(())
}

/// The first script that is given, or else one with the name of the module's first file.
fn script_for(first_file: &Path, given: &[&PathBuf]) -> Option<PathBuf> {
    if let Some(&script) = given.first() {
        return Some(script.clone());
    }
    let beside = first_file.with_extension(Language::Lua.extensions()[0]);
    if beside.is_file() { Some(beside) } else { None }
}

/// Adds a class's files to a module's. They get a folder of their own if another class has their names.
pub fn add_class(definition: &mut Definition, files: &mut Files, class: &[(String, Blob)]) {
    let taken: HashSet<_> = files.keys().map(|path| names::collision_key(path)).collect();
    let is_taken = |folder: &str, name: &str| taken.contains(&names::collision_key(&paths::join(folder, name)));
    let mut folder = String::new();
    let mut number = 2;
    while class.iter().any(|(name, _)| is_taken(&folder, name)) {
        folder = format!("class{number}");
        number += 1;
    }
    let mut choices = ClassChoices::default();
    for (name, blob) in class {
        let path = paths::join(&folder, name);
        choices.files.push(path.clone());
        files.insert(path, blob.clone());
    }
    definition.classes.push(choices);
}

pub fn script(path: &Path) -> Result<Option<Blob>> {
    if !is_script(&slashed(path)) {
        return Ok(None);
    }
    Ok(Some(disk::read(path)?))
}

pub fn language_of(path: &Path) -> Option<Language> {
    Language::of_game_file(&slashed(path))
}

pub(super) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The chart's path among its files, which start at the lowest folder that holds them all.
fn chart_files(path: &Path) -> Result<(String, Files)> {
    let here = slashed(&std::env::current_dir().unwrap_or_default().join("."));
    let mut sources = Vec::new();
    for source in chart_sources(path)? {
        let full_path = if Path::new(&source.path).is_absolute() {
            paths::resolve(&source.path, paths::file_name(&source.path))
        } else {
            paths::resolve(&here, &source.path)
        };
        sources.push((full_path, source.blob.clone()));
    }
    let (chart_path, _) = &sources[0];
    let holds_all = |folder: &str| sources.iter().all(|(path, _)| path.starts_with(&format!("{folder}/")));
    let mut base = paths::folder(chart_path);
    while !base.is_empty() && !holds_all(base) {
        base = paths::folder(base);
    }
    let from_base = |path: &str| names::tidy(path[base.len()..].trim_start_matches('/'));
    let files = sources.iter().map(|(path, blob)| (from_base(path), blob.clone())).collect();
    Ok((from_base(chart_path), files))
}

pub(super) fn chart_sources(path: &Path) -> Result<Vec<Arc<Source>>> {
    let fetch = &mut |path: &str| disk::try_read(Path::new(path)).map_err(|error| disk::cause(&error));
    let name = slashed(path);
    chart::sources(&paths::resolve(&name, paths::file_name(&name)), &disk::read(path)?, fetch)
}

/// The files of one class, by their names: those given, then those beside them that add to it.
pub fn class_files(given: &[&Path]) -> Result<Vec<(String, Blob)>> {
    Ok(files_of(&read_class(given)?))
}

fn files_of(class: &Class) -> Vec<(String, Blob)> {
    class.sources.iter().map(|source| (names::tidy(paths::file_name(&source.path)), source.blob.clone())).collect()
}

pub(super) fn origins_of(class: &Class) -> Vec<PathBuf> {
    class.sources.iter().map(|source| PathBuf::from(&source.path)).collect()
}

pub(super) fn read_class(given: &[&Path]) -> Result<Class> {
    read_class_among(given, &mut Neighbours::default())
}

fn read_class_among(given: &[&Path], neighbours: &mut Neighbours) -> Result<Class> {
    let mut files = read_distinct(given)?;
    let folders: Vec<_> = files.iter().flat_map(|(path, _)| folders_beside(path)).collect();
    let mut tried = HashSet::new();
    loop {
        let class = parse_class(&files)?;
        let mut beside = neighbours.named_like(&class, &folders);
        beside.retain(|path| !tried.contains(path));
        let Some(next) = class::companions(&class, &beside).first().map(|path| (*path).to_owned()) else {
            return require_one_class(class, given.len());
        };
        tried.insert(next.clone());
        let Ok(blob) = disk::try_read(Path::new(&next)) else { continue };
        files.push((next.clone(), blob));
        let belongs = parse_class(&files).is_ok_and(|larger| is_in_lineage(&larger, &next));
        if !belongs {
            files.pop();
        }
    }
}

/// Leaves out a file that has the name and the content of an earlier one.
fn read_distinct(given: &[&Path]) -> Result<Vec<(String, Blob)>> {
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    for path in given {
        let blob = disk::read(path)?;
        let path = slashed(path);
        if seen.insert((paths::file_name(&path).to_owned(), blob.fingerprint().to_owned())) {
            files.push((path, blob));
        }
    }
    Ok(files)
}

fn parse_class(files: &[(String, Blob)]) -> Result<Class> {
    let files: Vec<_> = files.iter().map(|(path, blob)| (path.as_str(), blob)).collect();
    class::read(&files)
}

fn is_in_lineage(class: &Class, path: &String) -> bool {
    class.lineage.iter().any(|declared| declared.files.contains(path))
}

fn require_one_class(class: Class, given: usize) -> Result<Class> {
    for source in class.sources.iter().take(given) {
        if is_stranger(&class, &source.path) {
            refuse!(
                "`{}` is not a part of `{}`, a superclass or a helper that it uses. Import it as a module of its own.",
                source.path,
                class.simple_name()
            );
        }
    }
    Ok(class)
}

/// Whether the file declares other types, and none that the class is, inherits from or uses.
fn is_stranger(class: &Class, path: &String) -> bool {
    if is_in_lineage(class, path) {
        return false;
    }
    let declared: Vec<_> = class.neighbours.iter().filter(|declared| declared.files.contains(path)).collect();
    !declared.is_empty() && !declared.iter().any(|helper| is_used(class, helper))
}

fn is_used(class: &Class, helper: &Declared) -> bool {
    class.type_words.iter().any(|word| word.text() == helper.name && !helper.files.contains(&word.source.path))
}
