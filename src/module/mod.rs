//! Modules: a chart and its classes, the designer's choices about them, and the interface that results.

mod choice;
mod definition;
mod draft;
mod events;
mod game;
mod game_type;
mod group;
mod guess;
mod instance;
mod interface;
mod long_calls;
mod members;
mod method_signature;
mod pattern_charts;
mod patterns;
mod positions;
mod rank;
pub mod standard_body;
#[cfg(test)]
pub mod tests;
mod twin;
mod value;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use choice::Choice;
pub use definition::{ClassChoices, Definition, Direction, EventSource, Layer};
pub use draft::Draft;
pub use events::Event;
pub use game::{DEFAULT_GAME, Game, GameChoices, Games, Packaging};
pub use game_type::{GameType, Vector};
pub use instance::{EventUse, Instance, LostSettings, Origin, Settings, versioned};
pub use interface::Interface;
pub use long_calls::{Activities, Pace};
pub use members::{Call, Import, Offer, Parameter};
pub use method_signature::MethodSignature;
pub use patterns::Pattern;
pub use positions::{POSITIONS_FILE, Positions, Spot};
pub use rank::{Rank, assign_ranks};
pub use value::ValueKind;

use crate::chart::{self, Chart};
use crate::class::{self, Class};
use crate::class::{Language, NewMember};
use crate::text::{Blob, Diagnostic, Files, Result, Source, find_file, refuse};

/// The file in a module's folder that holds its [`Definition`].
pub const DEFINITION_FILE: &str = "module.ron";

pub fn is_script(path: &str) -> bool {
    Language::of_file(path) == Some(Language::Lua)
}

#[derive(Debug)]
pub struct Module {
    pub definition: Definition,
    /// All that is in the module's folder.
    pub files: Files,
    /// Those of its linked classes' files that could be read.
    pub linked: Files,
    pub chart: Option<Arc<Chart>>,
    /// One for each of the definition's classes, absent where it cannot be read.
    pub classes: Vec<Option<Arc<Class>>>,
    /// A group's instances.
    pub members: Vec<Instance>,
    /// Why the chart or a class cannot be read.
    pub unreadable: Vec<Diagnostic>,
    /// How many of those, at the start, are the chart's.
    chart_errors: usize,
    /// One for each class, or one in all if there is none.
    interfaces: Vec<Arc<Interface>>,
}

impl Module {
    pub fn new(definition: Definition, files: Files, members: Vec<Instance>) -> Self {
        Self::linking(definition, files, Files::new(), members)
    }

    /// The same choices and linked classes, with other files of its own.
    pub fn with_files(&self, files: Files) -> Self {
        Self::linking(self.definition.clone(), files, self.linked.clone(), self.members.clone())
    }

    /// Reads the files that the definition names. One that cannot be read leaves the rest of the module usable.
    pub fn linking(mut definition: Definition, files: Files, linked: Files, members: Vec<Instance>) -> Self {
        spell_paths_as_found(&mut definition, &files);
        let mut unreadable = Vec::new();
        let mut chart = None;
        if let Some(path) = &definition.chart {
            match read_chart(path, &files) {
                Ok(read) => chart = Some(Arc::new(read)),
                Err(error) => unreadable.push(error),
            }
        }
        let chart_errors = unreadable.len();
        let mut classes = Vec::new();
        for choices in &definition.classes {
            match read_class(choices, if choices.linked { &linked } else { &files }) {
                Ok(mut class) => {
                    resolve_spelled_sends(&mut class, &definition, chart.as_deref());
                    classes.push(Some(Arc::new(class)));
                }
                Err(error) => {
                    classes.push(None);
                    unreadable.push(error);
                }
            }
        }
        let interfaces = Vec::new();
        let module = Self { definition, files, linked, chart, classes, members, unreadable, chart_errors, interfaces };
        module.with_interfaces()
    }

    /// The same files under other choices, with nothing read again.
    pub fn with_definition(&self, definition: Definition) -> Self {
        let module = Self {
            definition,
            files: self.files.clone(),
            linked: self.linked.clone(),
            chart: self.chart.clone(),
            classes: self.classes.clone(),
            members: self.members.clone(),
            unreadable: self.unreadable.clone(),
            chart_errors: self.chart_errors,
            interfaces: Vec::new(),
        };
        module.with_interfaces()
    }

    fn with_interfaces(mut self) -> Self {
        self.interfaces = if self.classes.is_empty() {
            vec![Arc::new(Interface::of(&self, None))]
        } else {
            (0..self.classes.len()).map(|index| Arc::new(Interface::of(&self, Some(index)))).collect()
        };
        self
    }

    /// The linked files of its own classes and of its members'.
    pub fn all_linked(&self) -> Files {
        let mut files = self.linked.clone();
        files.extend(self.members.iter().flat_map(|member| member.module.all_linked()));
        files
    }

    /// What is wrong in the files: all that cannot be read, and the mistakes in what can.
    pub fn mistakes(&self) -> impl Iterator<Item = &Diagnostic> {
        let in_chart = self.chart.iter().flat_map(|chart| &chart.flaws);
        let classes = self.classes.iter().flatten();
        let in_classes = classes.flat_map(|class| class.encoding_errors.iter().chain(&class.syntax_errors));
        self.unreadable.iter().chain(in_chart).chain(in_classes)
    }

    /// Why one of its files cannot be read, or one of a member's.
    pub fn why_unreadable(&self) -> Option<&Diagnostic> {
        self.unreadable.first().or_else(|| self.members.iter().find_map(|member| member.module.why_unreadable()))
    }

    /// With any of its classes, or of its members'.
    fn has_event(&self, name: &str) -> bool {
        if self.interfaces.iter().any(|interface| interface.event(name).is_some()) {
            return true;
        }
        for Instance { settings, module } in &self.members {
            let mut originals = settings.events.keys().map(String::as_str).chain([name]);
            if originals.any(|original| settings.event_name(original) == name && module.has_event(original)) {
                return true;
            }
        }
        false
    }

    /// With any of its classes, or of its members'.
    fn has_parameter(&self, name: &str) -> bool {
        let mut parameters = self.interfaces.iter().flat_map(|interface| interface.parameters());
        if parameters.any(|parameter| parameter.name == name) {
            return true;
        }
        for Instance { settings, module } in &self.members {
            if let Some(rest) = name.strip_prefix(&settings.name)
                && let Some(inner_name) = rest.strip_prefix('.')
                && module.has_parameter(inner_name)
            {
                return true;
            }
        }
        false
    }

    /// Why the files that this interface rests on cannot be read. Another game's class does not count.
    pub fn unreadable_for(&self, interface: &Interface) -> &[Diagnostic] {
        if interface.class_index.is_some() && interface.class.is_none() {
            &self.unreadable
        } else {
            &self.unreadable[..self.chart_errors]
        }
    }

    /// For each method that the chart calls, the key under which its events are declared.
    pub fn method_keys(&self) -> impl Iterator<Item = String> {
        self.called_methods().map(|method| definition::method_key(method))
    }

    pub fn called_methods(&self) -> impl Iterator<Item = &String> {
        self.chart.iter().flat_map(|chart| &chart.calls).filter(|method| *method != "createEvent")
    }

    /// The Lua class that serves its `this` in the playground.
    pub fn script(&self) -> Option<Arc<Source>> {
        let (path, blob) = self.files.iter().find(|(path, _)| is_script(path) && !path.contains('/'))?;
        Some(Source::new(path, blob))
    }

    /// A Lua class with an empty method for each that the chart calls.
    pub fn blank_script(&self) -> String {
        let called = self.called_methods().map(|method| NewMember::Called(method.to_string()));
        Language::Lua.skeleton("Class", &Vec::from_iter(called))
    }

    pub fn interfaces(&self) -> &[Arc<Interface>] {
        &self.interfaces
    }

    /// The interface with the module's first class.
    pub fn interface(&self) -> &Arc<Interface> {
        &self.interfaces[0]
    }

    /// The interface with the class that suits the game best.
    pub fn interface_for(&self, game: &Game) -> Arc<Interface> {
        if !self.members.is_empty() {
            return Arc::new(Interface::of_group(self, |member| member.interface_for(game)));
        }
        let fit = |interface: &&Arc<Interface>| {
            let is_for_game = interface.is_for(game);
            (interface.speaks(game), is_for_game || !interface.has_game_imports(), is_for_game)
        };
        self.interfaces.iter().rev().max_by_key(fit).unwrap_or(self.interface()).clone()
    }

    /// The chart's and the classes' files, as text, even those that cannot be understood.
    pub fn sources(&self) -> Vec<Arc<Source>> {
        let mut known: Vec<&Arc<Source>> = Vec::new();
        let mut paths = Vec::new();
        if let Some(path) = &self.definition.chart {
            paths.push(path);
        }
        if let Some(chart) = &self.chart {
            known.extend(chart.sources());
            paths.extend(chart.included.keys());
        }
        known.extend(self.classes.iter().flatten().flat_map(|class| &class.sources));
        paths.extend(self.definition.classes.iter().flat_map(|class| &class.files));

        let mut sources = Vec::new();
        for path in paths {
            if let Some(&source) = known.iter().find(|source| source.path == *path) {
                sources.push(Arc::clone(source));
            } else if let Some(blob) = self.files.get(path).or(self.linked.get(path)) {
                sources.push(Source::shown(path, blob));
            }
        }
        if let Some(script) = self.script() {
            sources.push(script);
        }
        sources
    }
}

fn spell_paths_as_found(definition: &mut Definition, files: &Files) {
    let respell = |written: &mut String| {
        if let Some((path, _)) = find_file(files, written) {
            written.clone_from(path);
        }
    };
    if let Some(written) = &mut definition.chart {
        respell(written);
    }
    for written in definition.classes.iter_mut().filter(|class| !class.linked).flat_map(|class| &mut class.files) {
        respell(written);
    }
}

fn require_file<'a>(path: &str, files: &'a Files) -> Result<&'a Blob> {
    match find_file(files, path) {
        Some((_, blob)) => Ok(blob),
        None => Err(Diagnostic::new(format!("The file `{path}` is missing."))),
    }
}

fn read_chart(path: &str, files: &Files) -> Result<Chart> {
    let mut fetch = |included: &str| match find_file(files, included) {
        Some((_, blob)) => Ok(blob.clone()),
        None => Err("is missing".to_owned()),
    };
    chart::read(path, require_file(path, files)?, &mut fetch)
}

fn read_class(choices: &ClassChoices, files: &Files) -> Result<Class> {
    let mut sources = Vec::new();
    for path in &choices.files {
        if choices.linked && !files.contains_key(path) {
            refuse!(
                "The linked file `{path}` is missing or cannot be read. Its path starts at the workspace's folder. \
                If it has moved, link the class again."
            );
        }
        sources.push((path.as_str(), require_file(path, files)?));
    }
    class::read(&sources)
}

fn resolve_spelled_sends(class: &mut Class, definition: &Definition, chart: Option<&Chart>) {
    let mut events = BTreeSet::from_iter(definition.events.keys().map(String::as_str));
    events.extend(chart.iter().flat_map(|chart| &chart.mentions).map(|mention| mention.name.as_str()));
    class.resolve_spelled_sends(&events);
}
