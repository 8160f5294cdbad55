//! Instances share a class unless they need different text or must be told apart. Then each gets a copy.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::class::{Class, Declared};
use crate::compile::Exported;
use crate::project::{InstanceId, Program};
use crate::text::{Blob, Diagnostic, Files, IdVec, Place, Result, Splice, names, paths, spliced};

pub(super) struct Copies<'a> {
    program: &'a Program,
    /// For each instance, the names of its own copies of types, by the types' names.
    copy_names: IdVec<InstanceId, BTreeMap<&'a str, String>>,
    taken: HashSet<String>,
}

/// One instance's sources.
pub(super) struct Sources<'a> {
    pub index: InstanceId,
    pub class: &'a Class,
    /// By their paths in its module.
    pub files: Files,
}

/// An instance that has no copy of a type yet.
struct Sharer<'a, 'text> {
    index: InstanceId,
    class: &'a Class,
    declared: &'a Declared,
    /// The type's files, as this instance needs them.
    texts: Vec<&'text Blob>,
    /// A file that is copied for one type's sake declares its other types again.
    is_in_copied_file: bool,
}

impl<'a> Copies<'a> {
    pub fn new(program: &'a Program) -> Result<Self> {
        let copy_names = IdVec::from(vec![BTreeMap::new(); program.instances.len()]);
        let mut copies = Self { program, copy_names, taken: HashSet::new() };
        for (_, class) in copies.classes() {
            copies.taken.extend(class.type_words.iter().map(|word| names::collision_key(word.text())));
        }
        copies.tell_providers_apart()?;
        Ok(copies)
    }

    fn class(&self, index: InstanceId) -> Option<&'a Class> {
        let interface = &self.program.instances[index].interface;
        let class = interface.class.as_deref()?;
        if interface.speaks(&self.program.game) { Some(class) } else { None }
    }

    /// Its class stays as it is in the game's own folder, so it never gets a copy.
    pub fn is_linked(&self, index: InstanceId) -> bool {
        self.program.instances[index].interface.is_class_linked
    }

    pub fn classes(&self) -> Vec<(InstanceId, &'a Class)> {
        self.classes_of(self.program.instances.ids())
    }

    fn classes_of(&self, instances: impl Iterator<Item = InstanceId>) -> Vec<(InstanceId, &'a Class)> {
        instances.filter_map(|index| Some((index, self.class(index)?))).collect()
    }

    fn copy_name(&self, index: InstanceId, declared: &Declared) -> Option<&String> {
        self.copy_names[index].get(declared.name.as_str())
    }

    fn class_name<'b>(&'b self, index: InstanceId, class: &'b Class) -> &'b str {
        match self.copy_name(index, &class.lineage[0]) {
            Some(name) => name,
            None => class.simple_name(),
        }
    }

    pub fn task_class(&self, index: InstanceId) -> String {
        if let Some(class) = self.class(index) {
            return class.qualify(&class.lineage[0].package, self.class_name(index, class));
        }
        let definition = &self.program.instances[index].module.definition;
        definition.task_class.as_ref().unwrap_or(&self.program.game.task_class).clone()
    }

    pub fn exported(&self, index: InstanceId, class: &Class, folder: &str) -> Exported {
        let file = self.file_name(index, class, &class.lineage[0].files[0]);
        let copied = self.copied_types(index).into_iter();
        let is_linked = self.is_linked(index);
        Exported {
            name: self.class_name(index, class).to_owned(),
            type_names: copied.map(|(declared, name)| (declared.name.clone(), name.clone())).collect(),
            file: if is_linked { included_as(&class.lineage[0].files[0]) } else { paths::join(folder, &file) },
            is_linked,
        }
    }

    /// A `reference` names a class, so a provider cannot share its class with another instance.
    fn tell_providers_apart(&mut self) -> Result<()> {
        let references = self.program.instances.iter().flat_map(|linked| &linked.references);
        let providers: HashSet<_> = references.filter_map(|reference| reference.provider).collect();
        let mut by_name: BTreeMap<String, Vec<(InstanceId, &Class)>> = BTreeMap::new();
        for (index, class) in self.classes() {
            by_name.entry(class.name()).or_default().push((index, class));
        }
        for sharers in by_name.into_values() {
            if sharers.len() > 1 && sharers.iter().any(|(index, _)| providers.contains(index)) {
                for (index, class) in sharers {
                    if !self.is_linked(index) {
                        self.give_own_copy(index, class, &class.lineage[0]);
                    } else if self.program.game.takes_bundle() {
                        return Err(self.cannot_copy(index, "a role file must tell it from another instance's"));
                    }
                }
            }
        }
        Ok(())
    }

    fn cannot_copy(&self, index: InstanceId, reason: &str) -> Diagnostic {
        let name = &self.program.instances[index].name;
        Diagnostic::new(format!("`{name}` needs a copy of its class, since {reason}. A linked class is never copied."))
    }

    /// A copy changes the text of its heirs and callers, which may then need copies too.
    pub fn settle(&mut self) -> Result<Vec<Sources<'a>>> {
        loop {
            let mut rendered = Vec::new();
            for (index, class) in self.classes() {
                rendered.push(Sources { index, class, files: self.render(index, class)? });
            }
            let mut conflicts = self.sharers_by_type(&rendered);
            conflicts.retain(|_, sharers| !can_share(sharers));
            if conflicts.is_empty() {
                return Ok(rendered);
            }
            for (type_name, mut sharers) in conflicts {
                let first = sharers[0].index;
                sharers.retain(|sharer| !self.is_linked(sharer.index));
                if sharers.is_empty() {
                    return Err(self.cannot_copy(first, &format!("another linked file declares `{type_name}` too")));
                }
                for sharer in sharers {
                    self.give_own_copy(sharer.index, sharer.class, sharer.declared);
                }
            }
        }
    }

    fn sharers_by_type<'text>(&self, rendered: &'text [Sources<'a>]) -> BTreeMap<String, Vec<Sharer<'a, 'text>>> {
        let mut by_type: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for &Sources { index, class, ref files } in rendered {
            for declared in class.declared_types() {
                if self.copy_name(index, declared).is_some() {
                    continue;
                }
                let texts = declared.files.iter().map(|path| &files[path]).collect();
                let is_in_copied_file = declared.files.iter().any(|path| self.owner_of(index, class, path).is_some());
                let type_name = class.qualify(&declared.package, &declared.name);
                by_type.entry(type_name).or_default().push(Sharer { index, class, declared, texts, is_in_copied_file });
            }
        }
        by_type
    }

    /// The types that only copies are left of, but that some class names without being given one, as for a constant.
    pub fn originals_in_use(&self) -> Vec<(&'a Class, &'a Declared)> {
        let mut replaced = BTreeMap::new();
        let mut kept = HashSet::new();
        let mut named = HashSet::new();
        for (index, class) in self.classes() {
            for declared in class.declared_types() {
                if self.copy_name(index, declared).is_some_and(|name| *name != declared.name) {
                    replaced.insert(declared.name.as_str(), (class, declared));
                } else {
                    kept.insert(declared.name.as_str());
                }
            }
            for word in &class.type_words {
                let has_copy = self.with_providers(index).any(|owner| self.copy_names[owner].contains_key(word.text()));
                if !has_copy {
                    named.insert(word.text());
                }
            }
        }
        replaced.retain(|name, _| named.contains(name) && !kept.contains(name));
        replaced.into_values().collect()
    }

    fn with_providers(&self, index: InstanceId) -> impl Iterator<Item = InstanceId> {
        self.program.instances[index].references.iter().filter_map(|reference| reference.provider).chain([index])
    }

    fn give_own_copy(&mut self, index: InstanceId, class: &Class, declared: &'a Declared) {
        let instance = names::class_name(&self.program.instances[index].name);
        let prefix = unreal_prefix(declared);
        let wanted = if declared.name == class.simple_name() {
            format!("{prefix}{instance}")
        } else {
            format!("{prefix}{instance}_{}", &declared.name[prefix.len()..])
        };
        let mut linked = self.classes().into_iter().filter(|(other, _)| self.is_linked(*other));
        let is_the_games = linked.any(|(_, class)| class.declared_types().any(|it| it.name == declared.name));
        let is_first_claim = !is_the_games
            && self.copy_names.iter().all(|names| names.get(declared.name.as_str()) != Some(&declared.name));
        let mut name = wanted.clone();
        for number in 2.. {
            let keeps_its_name = name == declared.name && is_first_claim;
            if keeps_its_name || self.taken.insert(names::collision_key(&name)) {
                break;
            }
            name = format!("{wanted}_{number}");
        }
        self.copy_names[index].insert(&declared.name, name);
    }

    /// The type for whose sake this file is the instance's own, with its new name.
    fn owner_of<'b>(&'b self, index: InstanceId, class: &'b Class, path: &str) -> Option<(&'b Declared, &'b String)> {
        for declared in class.declared_types() {
            if declared.files.iter().any(|file| file == path)
                && let Some(name) = self.copy_name(index, declared)
            {
                return Some((declared, name));
            }
        }
        None
    }

    pub fn file_name(&self, index: InstanceId, class: &Class, path: &str) -> String {
        let file = paths::file_name(path);
        let Some((declared, name)) = self.owner_of(index, class, path) else { return file.to_owned() };
        if *name == declared.name {
            return file.to_owned();
        }
        let base = &name[unreal_prefix(declared).len()..];
        let rest = &file[paths::base_name(file).len()..];
        if paths::base_name(file) == paths::base_name(&declared.files[0]) {
            format!("{base}{rest}")
        } else {
            format!("{base}.{file}")
        }
    }

    /// The types that the instance's sources know by a copy's name, with that name.
    fn copied_types(&self, index: InstanceId) -> Vec<(&Declared, &String)> {
        let mut copied = Vec::new();
        for (owner, class) in self.classes_of(self.with_providers(index)) {
            for declared in class.declared_types() {
                if let Some(name) = self.copy_name(owner, declared) {
                    copied.push((declared, name));
                }
            }
        }
        copied
    }

    /// The instance's sources, by their paths in its module.
    fn render(&self, index: InstanceId, class: &Class) -> Result<Files> {
        let mut splices = self.event_splices(index, class);
        splices.extend(self.type_splices(index, class));
        if class.language.has_headers() {
            splices.extend(self.include_splices(index, class));
        }
        if self.is_linked(index) && splices.iter().any(|(place, splice)| place.text() != splice.text) {
            return Err(self.cannot_copy(index, "it names a class or an event that the export renames"));
        }
        let mut files = Files::new();
        for source in &class.sources {
            let in_file = splices.iter().filter(|(place, _)| place.source.path == source.path);
            let in_file: Vec<_> = in_file.map(|(_, splice)| splice.clone()).collect();
            files.insert(source.path.clone(), spliced(source, &in_file)?);
        }
        Ok(files)
    }

    fn event_splices<'b>(&self, index: InstanceId, class: &'b Class) -> Vec<(&'b Place, Splice)> {
        let renames = self.program.instances[index].renames();
        let mut splices = Vec::new();
        for send in class.written_sends() {
            if let Some(new) = renames.get(send.name.as_str()) {
                splices.push((&send.place, send.splice(new)));
            }
        }
        splices
    }

    fn type_splices<'b>(&self, index: InstanceId, class: &'b Class) -> Vec<(&'b Place, Splice)> {
        let mut copied = HashMap::new();
        for (declared, name) in self.copied_types(index) {
            copied.insert(declared.name.as_str(), (declared, name));
        }
        let mut splices = Vec::new();
        for word in &class.type_words {
            if let Some(&(declared, name)) = copied.get(word.text())
                && means(word, declared)
            {
                splices.push((word, Splice { span: word.span.clone(), text: name.clone() }));
            }
        }
        splices
    }

    fn include_splices<'b>(&self, index: InstanceId, class: &'b Class) -> Vec<(&'b Place, Splice)> {
        let mut base_names = HashMap::new();
        for (owner, owner_class) in self.classes_of(self.with_providers(index)) {
            for source in &owner_class.sources {
                let new_file = self.file_name(owner, owner_class, &source.path);
                base_names.insert(paths::base_name(&source.path), paths::base_name(&new_file).to_owned());
            }
        }
        let mut splices = Vec::new();
        for import in &class.imports {
            let old = paths::base_name(&import.name);
            if let Some(new) = base_names.get(old)
                && new != old
            {
                let ending = &paths::file_name(&import.name)[old.len()..];
                let splice = Splice { span: import.place.span.clone(), text: format!("{new}{ending}") };
                splices.push((&import.place, splice));
            }
        }
        splices
    }
}

/// As a game's own code includes a header: from the folder that engines and libraries put on the include path.
fn included_as(path: &str) -> String {
    let below = ["/Public/", "/Classes/", "/include/"].iter().filter_map(|folder| Some(path.rsplit_once(folder)?.1));
    below.min_by_key(|rest| rest.len()).unwrap_or(paths::file_name(path)).to_owned()
}

fn can_share(sharers: &[Sharer]) -> bool {
    sharers.iter().all(|sharer| !sharer.is_in_copied_file && sharer.texts == sharers[0].texts)
}

/// Whether a word that is spelled as the type is the type, and not `other.Timer` or `player.Health`.
fn means(word: &Place, declared: &Declared) -> bool {
    let before = word.source.text[..word.span.start].trim_end();
    let Some(qualifier) = [".", "::", "->"].iter().find_map(|mark| before.strip_suffix(mark)) else { return true };
    for name in [declared.package.as_str(), &declared.name, "this"] {
        if let Some(rest) = qualifier.strip_suffix(name)
            && !rest.ends_with(|c| c == '.' || names::is_identifier_character(c))
        {
            return true;
        }
    }
    false
}

/// The letter that Unreal puts before a class's name, and leaves out of its file's.
fn unreal_prefix(declared: &Declared) -> &str {
    match declared.name.strip_suffix(paths::base_name(&declared.files[0])) {
        Some(prefix) if prefix.len() == 1 => prefix,
        _ => "",
    }
}
