//! Joins a class's files, its parts and its superclasses into one [`Class`].

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use tree_sitter::{Parser, Tree};

use super::behaviour::read_behaviour;
use super::constructors::read_constructors;
use super::generics::{parameters_of, substituted, type_arguments};
use super::seam::ClassReader;
use super::syntax::{File, Outline, Part, walk};
use super::{Class, Construction, Declared, Field, Language, Method, Types};
use crate::text::{Blob, Diagnostic, Result, Source, paths, refuse};

/// Reads the class that the first file is named after. The other files hold its other parts and its superclasses.
pub fn read(files: &[(&str, &Blob)]) -> Result<Class> {
    let language = language_of(files)?;
    let reader = language.reader().expect("a game's language has one");
    let sources: Vec<_> = files.iter().map(|(path, blob)| Source::new(path, blob)).collect();
    let parsed = sources.iter().map(|source| parse(reader, source)).collect::<Result<Vec<_>>>()?;
    let mut files = Vec::new();
    for (source, (text, tree)) in sources.iter().zip(&parsed) {
        files.push(File { source, parsed: text, root: tree.root_node() });
    }
    let outlines: Vec<_> = files.iter().map(|&file| outline(reader, file)).collect();
    let lineage = lineage(&outlines, &sources[0])?;
    let parts = lineage.concat();
    let (fields, methods) = members_of(&lineage, language);
    let described = lineage[0].iter().find(|part| !part.description.is_empty());

    let mut class = Class {
        language,
        sources: sources.clone(),
        lineage: lineage.iter().map(|parts| declared(parts)).collect(),
        neighbours: neighbours(&outlines, &lineage),
        supertypes: parts.iter().flat_map(|part| part.bases.clone()).collect(),
        description: described.map(|part| part.description.clone()).unwrap_or_default(),
        construction: Construction::of(reader, &lineage),
        types: Types::of(&files, &parts),
        imports: outlines.iter().flat_map(|outline| outline.imports.clone()).collect(),
        directives: first_of_each_name(outlines.iter().flat_map(|outline| &outline.directives), |it| &it.text),
        fields: first_of_each_name(&fields, |field| &field.name),
        methods: merged_methods(&methods),
        sends: Vec::new(),
        signals: parts.iter().flat_map(|part| reader.signals(part)).collect(),
        calls: Vec::new(),
        hidden_sends: Vec::new(),
        syntax_errors: files.iter().filter_map(|&file| syntax_error(language, file)).collect(),
        encoding_errors: sources.iter().filter_map(|source| source.require_intact().err()).collect(),
        type_words: Vec::new(),
        possible_event_names: Vec::new(),
        spelled_sends: Vec::new(),
    };
    read_constructors(&mut class.fields, &parts);
    read_behaviour(&mut class, &files, &parts);
    Ok(class)
}

fn language_of(files: &[(&str, &Blob)]) -> Result<Language> {
    let Some(&(first, _)) = files.first() else { refuse!("A class needs a source file.") };
    let Some(language) = Language::of_game_file(first) else {
        refuse!("`{first}` is not {}.", Language::READABLE);
    };
    if let Some((other, _)) = files.iter().find(|(path, _)| Language::of_file(path) != Some(language)) {
        refuse!("`{other}` is not {} as `{first}` is, so they cannot be one class.", language.label());
    }
    Ok(language)
}

/// With the types that the class gives its generic superclasses. A generic method is taken to be given any object.
fn members_of(lineage: &[Vec<&Part>], language: Language) -> (Vec<Field>, Vec<Method>) {
    let arguments_by_class = type_arguments(lineage);
    let mut fields = Vec::new();
    let mut methods = Vec::new();
    for part in lineage.iter().flatten() {
        let of_class = &arguments_by_class[&part.name];
        for field in &part.fields {
            fields.push(Field { type_name: substituted(&field.type_name, of_class), ..field.clone() });
        }
        for (method, node) in &part.methods {
            let mut arguments = of_class.clone();
            if language == Language::CSharp {
                arguments.extend(parameters_of(part, *node).into_iter().map(|name| (name, "object".to_owned())));
            }
            let mut method = method.clone();
            for signature in &mut method.signatures {
                signature.substitute(&arguments);
            }
            methods.push(method);
        }
    }
    (fields, methods)
}

/// One method of each name, with the signatures of its overloads. Public overloads hide the others.
fn merged_methods(all: &[Method]) -> Vec<Method> {
    let mut overloads = Vec::from_iter(all);
    overloads.sort_by_key(|method| !method.is_public);
    let mut signatures: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for method in &overloads {
        signatures.entry((&method.name, method.is_public)).or_default().extend(method.signatures.clone());
    }
    let mut methods = first_of_each_name(overloads.iter().copied(), |method| &method.name);
    for method in &mut methods {
        method.signatures = signatures[&(&method.name, method.is_public)].clone();
    }
    methods
}

/// Of the files that lie beside a class, those that may hold more of it or of a superclass.
pub fn companions<'a>(class: &Class, beside: &'a [String]) -> Vec<&'a str> {
    beside.iter().map(String::as_str).filter(|path| is_companion(class, path)).collect()
}

/// A file can be a companion only if its [`file_key`] is among these.
pub fn companion_keys(class: &Class) -> Vec<String> {
    let mut keys = Vec::new();
    for name in class.supertypes.iter().chain(class.lineage.iter().map(|declared| &declared.name)) {
        let key = name.replace('_', "").to_ascii_lowercase();
        keys.push(key.chars().skip(1).collect());
        keys.push(key);
    }
    keys
}

pub fn file_key(path: &str) -> String {
    paths::base_name(path).replace('_', "").to_ascii_lowercase()
}

fn is_companion(class: &Class, path: &str) -> bool {
    let mut names = class.supertypes.iter().chain(class.lineage.iter().map(|declared| &declared.name));
    let mut known_files = class.sources.iter().map(|source| paths::file_name(&source.path));
    Language::of_file(path) == Some(class.language)
        && names.any(|name| is_named_after(path, name))
        && !known_files.any(|file| file == paths::file_name(path))
}

/// `Guard.java`, `Guard.Events.cs` and `guard.h` are named after `Guard`, and after Unreal's `AGuard`.
fn is_named_after(path: &str, name: &str) -> bool {
    let base = paths::base_name(path).replace('_', "");
    let name = name.replace('_', "");
    base.eq_ignore_ascii_case(&name) || name.strip_prefix(['A', 'U', 'F', 'I']) == Some(&base)
}

fn parse(reader: &dyn ClassReader, source: &Arc<Source>) -> Result<(String, Tree)> {
    if let Some(at) = source.text.find('\0') {
        return Err(source.place(at..at + 1).error("This is not source code. If the file is text, save it as UTF-8."));
    }
    source.require_merged()?;
    let text = reader.prepared(&source.text);
    // The grammars end a line comment at a line feed alone.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    let mut parser = Parser::new();
    parser.set_language(&reader.grammar()).expect("the grammars are built with this tree-sitter");
    let tree = parser.parse(&text, None).expect("a parser with a language and no time limit gives a tree");
    Ok((text, tree))
}

fn outline<'a>(reader: &dyn ClassReader, file: File<'a>) -> Outline<'a> {
    let mut outline = reader.outline(file);
    // A syntax error can hide the class's own declaration and leave its members loose in the file.
    if outline.types.is_empty() && file.root.has_error() && file.parsed.contains("class") {
        let mut part = file.part(file.root, "", paths::base_name(&file.source.path));
        reader.read_members(&mut part, file.root);
        outline.types.push(part);
    }
    outline
}

/// The parts of the class, then those of each superclass.
fn lineage<'a, 'tree>(outlines: &'a [Outline<'tree>], first: &Arc<Source>) -> Result<Vec<Vec<&'a Part<'tree>>>> {
    let parts: Vec<_> = outlines.iter().flat_map(|outline| &outline.types).collect();
    let Some(main) = main_type(&outlines[0], &first.path).or(parts.first().copied()) else {
        return Err(first.place(0..0).error("This file declares no class."));
    };
    // A class and its superclass may be given in either order.
    let is_base = |name: &String| parts.iter().any(|part| part.bases.contains(name));
    let heir = parts
        .iter()
        .copied()
        .find(|part| part.bases.contains(&main.name) && !is_base(&part.name) && part.file.source.path != first.path);
    let mut names = vec![&heir.unwrap_or(main).name];
    let mut lineage = Vec::new();
    while let Some(&name) = names.get(lineage.len()) {
        let mut found: Vec<_> = parts.iter().copied().filter(|part| part.name == *name).collect();
        found.sort_by_key(|part| part.node.kind() == "function_definition");
        for base in found.iter().flat_map(|part| &part.bases) {
            if !names.contains(&base) && parts.iter().any(|part| part.name == *base) {
                names.push(base);
            }
        }
        lineage.push(found);
    }
    Ok(lineage)
}

/// The type that a file is named after, or else its type with the most methods.
fn main_type<'a, 'tree>(outline: &'a Outline<'tree>, path: &str) -> Option<&'a Part<'tree>> {
    let namesakes = outline.types.iter().rev().filter(|part| is_named_after(path, &part.name));
    // Unreal declares an interface twice: as an empty `UUsable`, and as `IUsable` with the methods.
    if let Some(namesake) = namesakes.max_by_key(|part| !part.methods.is_empty()) {
        return Some(namesake);
    }
    outline.types.iter().rev().max_by_key(|part| part.methods.len())
}

fn declared(parts: &[&Part]) -> Declared {
    let files = first_of_each_name(parts.iter().map(|part| &part.file.source.path), |path| path);
    Declared { package: parts[0].package.clone(), name: parts[0].name.clone(), files }
}

fn neighbours(outlines: &[Outline], lineage: &[Vec<&Part>]) -> Vec<Declared> {
    let mut by_name: BTreeMap<&str, Vec<&Part>> = BTreeMap::new();
    for part in outlines.iter().flat_map(|outline| &outline.types) {
        by_name.entry(&part.name).or_default().push(part);
    }
    for parts in lineage {
        by_name.remove(parts[0].name.as_str());
    }
    by_name.values().map(|parts| declared(parts)).collect()
}

fn first_of_each_name<'a, T: Clone + 'a>(items: impl IntoIterator<Item = &'a T>, name: fn(&T) -> &String) -> Vec<T> {
    let mut seen = HashSet::new();
    let mut firsts = Vec::new();
    for item in items {
        if seen.insert(name(item)) {
            firsts.push(item.clone());
        }
    }
    firsts
}

fn syntax_error(language: Language, file: File) -> Option<Diagnostic> {
    let mut broken = if file.root.is_error() { Some(file.root) } else { None };
    let mut is_settled = false;
    // The innermost error of the first that there is lies nearest to the mistake.
    walk(file.root, |node| {
        is_settled |= broken.is_some_and(|outer| node.start_byte() >= outer.end_byte());
        if !is_settled && (node.is_error() || node.is_missing()) {
            broken = Some(node);
        }
        !is_settled && node.has_error()
    });
    let node = broken?;
    let cause = if node.is_missing() {
        format!("`{}` is missing here", node.kind())
    } else {
        "the syntax breaks here".to_owned()
    };
    let message = format!("This is not valid {}: {cause}. Sheaf read what it could around it.", language.label());
    Some(file.place(node).error(message))
}
