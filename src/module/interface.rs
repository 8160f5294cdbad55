use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Call, ClassChoices, Definition, Direction, Event, EventSource, Game, Import, Layer, Module, Offer, Parameter,
    events, guess, members,
};
use crate::chart::events::WILDCARD;
use crate::chart::{Chart, HiddenSend};
use crate::class::{Class, Language};
use crate::text::{Result, names, paths};

/// What a module shows to the others, with one of its classes: the guesses, under the designer's choices.
#[derive(Debug)]
pub struct Interface {
    pub description: String,
    pub layer: Layer,
    /// Absent where the module suits any game.
    pub game: Option<String>,
    /// An index into the module's classes.
    pub class_index: Option<usize>,
    pub class: Option<Arc<Class>>,
    /// The class stays in the game's own folder, so Sheaf neither edits nor exports it.
    pub is_class_linked: bool,
    /// Known from the files' names, even where the class cannot be read.
    language: Option<Language>,
    /// In the order of their names.
    pub events: Vec<Event>,
    /// A transition has the descriptor `*`.
    pub hears_everything: bool,
    pub imports: Vec<Import>,
    pub offers: Vec<Offer>,
    pub calls: Vec<Call>,
    /// The parameters, and the fields that could become ones.
    pub fields: Vec<Parameter>,
    pub hidden_sends: Vec<HiddenSend>,
}

impl Interface {
    pub(super) fn of(module: &Module, class_index: Option<usize>) -> Self {
        if !module.members.is_empty() {
            return Self::of_group(module, |member| member.interface().clone());
        }
        let definition = &module.definition;
        let chart = module.chart.as_deref();
        let shared_class = class_index.and_then(|index| module.classes[index].as_ref());
        let class = shared_class.map(Arc::as_ref);
        let choices = class_index.map(|index| &definition.classes[index]);
        let mut calls = Vec::new();
        let mut imports = Vec::new();
        let mut offers = Vec::new();
        let mut fields = Vec::new();
        if let (Some(class), Some(choices)) = (class, choices) {
            calls = members::calls(class, choices);
            imports = members::imports(class, choices, &calls);
            offers = members::offers(class, choices, chart);
            fields = members::parameters(class);
        }
        Self {
            description: description_of(definition, chart, class),
            layer: layer_of(definition, class),
            game: chosen_game(definition, choices).or_else(|| guessed_game(class?, &imports)),
            class_index,
            class: shared_class.cloned(),
            is_class_linked: choices.is_some_and(|choices| choices.linked),
            language: choices.and_then(|choices| Language::of_game_file(choices.files.first()?)),
            events: events::with_choices(events::found(definition, chart, class), definition),
            hears_everything: chart.is_some_and(|chart| chart.mentions.iter().any(|mention| mention.name == WILDCARD)),
            imports,
            offers,
            calls,
            fields: members::with_choices(fields, definition),
            hidden_sends: events::hidden_sends(chart, class).cloned().collect(),
        }
    }

    /// A group shows its members' events under their present names, and their parameters as `Member.parameter`.
    pub(super) fn of_group(group: &Module, interface_of: impl Fn(&Module) -> Arc<Interface>) -> Self {
        let mut events: BTreeMap<String, Event> = BTreeMap::new();
        let mut fields = Vec::new();
        for member in &group.members {
            let interface = interface_of(&member.module);
            for inner in interface.events.iter().map(|event| member.settings.event_as_used(event)) {
                if inner.direction == Direction::Private {
                    continue;
                }
                let event = events.entry(inner.name.clone()).or_insert_with(|| inner.clone());
                event.direction = event.direction.max(inner.direction);
                event.is_heard |= inner.is_heard;
                event.is_broadcast |= inner.is_broadcast;
                if inner.source == EventSource::Game {
                    event.source = inner.source;
                }
            }
            fields.extend(interface.parameters().map(|parameter| Parameter {
                name: format!("{}.{}", member.settings.name, parameter.name),
                default: member.settings.parameters.get(&parameter.name).or(parameter.default.as_ref()).cloned(),
                ..parameter.clone()
            }));
        }
        let definition = &group.definition;
        Self {
            description: definition.description.clone().unwrap_or_default(),
            layer: definition.layer.unwrap_or(Layer::Executor),
            game: definition.game.clone(),
            class_index: None,
            class: None,
            is_class_linked: false,
            language: None,
            events: events::with_choices(events, definition),
            hears_everything: false,
            imports: Vec::new(),
            offers: Vec::new(),
            calls: Vec::new(),
            fields: members::with_choices(fields, definition),
            hidden_sends: Vec::new(),
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.fields.iter().filter(|field| field.is_exposed)
    }

    pub fn parameter(&self, owner: &str, name: &str) -> Result<&Parameter> {
        if let Some(parameter) = self.parameters().find(|parameter| parameter.name == name) {
            return Ok(parameter);
        }
        let known = self.parameters().map(|parameter| parameter.name.as_str());
        Err(names::unknown(owner, "parameter", name, known))
    }

    pub fn event(&self, name: &str) -> Option<&Event> {
        let index = self.events.binary_search_by(|event| event.name.as_str().cmp(name)).ok()?;
        Some(&self.events[index])
    }

    /// The calls that go to other modules.
    pub fn outgoing_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| call.is_to_module)
    }

    pub fn has_game_imports(&self) -> bool {
        self.imports.iter().any(|import| import.is_from_game)
    }

    /// It names the game, or the game owns all of its game imports.
    pub fn is_for(&self, game: &Game) -> bool {
        if self.game.as_ref() == Some(&game.name) {
            return true;
        }
        let mut game_imports = self.imports.iter().filter(|import| import.is_from_game);
        self.has_game_imports() && game_imports.all(|import| game.owns(&import.name))
    }

    /// Whether the game can use the class, as far as its language goes.
    pub fn speaks(&self, game: &Game) -> bool {
        let (Some(language), Some(wanted)) = (self.language, game.language) else { return true };
        language == wanted
    }
}

fn description_of(definition: &Definition, chart: Option<&Chart>, class: Option<&Class>) -> String {
    if let Some(chosen) = &definition.description {
        return chosen.clone();
    }
    if let Some(chart) = chart
        && !chart.description.is_empty()
    {
        return chart.description.clone();
    }
    match class {
        Some(class) => class.description.clone(),
        None => String::new(),
    }
}

fn layer_of(definition: &Definition, class: Option<&Class>) -> Layer {
    let by_chart = definition.chart.as_deref().and_then(|path| guess::layer_in(paths::stem(path)));
    let by_class = class.and_then(|class| guess::layer_in(class.simple_name()));
    definition.layer.or(by_chart).or(by_class).unwrap_or(Layer::Executor)
}

fn chosen_game(definition: &Definition, choices: Option<&ClassChoices>) -> Option<String> {
    let of_class = choices.and_then(|choices| choices.game.as_ref());
    of_class.or(definition.game.as_ref()).cloned()
}

fn guessed_game(class: &Class, imports: &[Import]) -> Option<String> {
    let game_imports = imports.iter().filter(|import| import.is_from_game);
    let names: Vec<_> = game_imports.map(|import| import.name.as_str()).collect();
    guess::game_of(class.language, &names).map(str::to_owned)
}
