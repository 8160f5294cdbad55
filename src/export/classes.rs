//! The classes' sources, and where they go in a bundle.

use include_dir::include_dir;

use super::Bundle;
use super::copies::Copies;
use crate::class::{Class, Language};
use crate::compile::Exported;
use crate::project::{InstanceId, Program};
use crate::text::{Blob, Files, IdVec, Result, embedded_files, names, paths};

/// Adds the sources with the base classes that they need, and returns the name of each instance's class.
pub(super) fn add(program: &Program, bundle: &mut Bundle) -> Result<IdVec<InstanceId, String>> {
    let (copies, _) = write(program, bundle)?;
    if copies.classes().iter().any(|(_, class)| uses_runtime(class)) {
        add_files(bundle, embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/assets/runtime/java")), "sheaf")?;
    }
    Ok(program.instances.ids().map(|index| copies.task_class(index)).collect())
}

fn uses_runtime(class: &Class) -> bool {
    class.language == Language::Java && class.imports.iter().any(|import| import.name.starts_with("sheaf."))
}

/// Adds the sources alone.
pub(super) fn add_sources(program: &Program, bundle: &mut Bundle) -> Result<IdVec<InstanceId, Option<Exported>>> {
    let (_, exported) = write(program, bundle)?;
    Ok(exported)
}

fn write<'a>(program: &'a Program, bundle: &mut Bundle) -> Result<(Copies<'a>, IdVec<InstanceId, Option<Exported>>)> {
    let mut exported = IdVec::<InstanceId, _>::from_iter(program.instances.iter().map(|_| None));
    let mut copies = Copies::new(program)?;
    let linked = copies.classes().into_iter().filter(|(index, _)| copies.is_linked(*index));
    let linked = Vec::from_iter(linked.flat_map(|(_, class)| &class.sources));
    // A second copy of one of the game's own files would declare its types twice.
    let is_the_games = |name: &str, blob: &Blob| {
        linked.iter().any(|source| paths::file_name(&source.path) == name && source.blob == *blob)
    };
    for sources in copies.settle()? {
        let mut files = Files::new();
        for (path, blob) in sources.files {
            files.insert(copies.file_name(sources.index, sources.class, &path), blob);
        }
        files.retain(|name, blob| !is_the_games(name, blob));
        let folder = add_files(bundle, files, &sources.class.lineage[0].package)?;
        exported[sources.index] = Some(copies.exported(sources.index, sources.class, &folder));
    }
    for (class, declared) in copies.originals_in_use() {
        let mut files = Files::new();
        for source in class.sources.iter().filter(|source| declared.files.contains(&source.path)) {
            files.insert(paths::file_name(&source.path).to_owned(), source.blob.clone());
        }
        files.retain(|name, blob| !is_the_games(name, blob));
        add_files(bundle, files, &declared.package)?;
    }
    Ok((copies, exported))
}

/// Sources lie flat, unless two packages have a file of one name. Returns their folder.
fn add_files(bundle: &mut Bundle, files: Files, package: &str) -> Result<String> {
    let is_flat = files.iter().all(|(path, blob)| bundle.accepts(path, blob));
    let folder = if is_flat { String::new() } else { package_folder(package) };
    for (path, blob) in files {
        bundle.add(paths::join(&folder, &path), blob)?;
    }
    Ok(folder)
}

fn package_folder(package: &str) -> String {
    let parts: Vec<_> = package.split(|c| !names::is_identifier_character(c)).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "classes".to_owned() } else { parts.join("/") }
}
