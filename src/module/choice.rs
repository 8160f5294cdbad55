//! One thing that the designer says about a module: in the wizard, the inspector or a flag.

use std::collections::BTreeSet;

use super::definition::{ClassChoices, EventChoices, MethodChoices, ParameterChoices, method_key};
use super::{Definition, Direction, EventSource, Game, Layer, MethodSignature, Module, Parameter};
use crate::chart::events::require_event_name;
use crate::text::{Diagnostic, Result, names, refuse};

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Description(String),
    Layer(Layer),
    Tags(Vec<String>),
    /// `None` leaves the game to be guessed. A module with several classes has a game for each.
    Game {
        class: Option<usize>,
        game: Option<String>,
    },
    Direction {
        event: String,
        direction: Direction,
    },
    Source {
        event: String,
        source: EventSource,
    },
    Payload {
        event: String,
        type_name: String,
    },
    EventDescription {
        event: String,
        text: String,
    },
    /// Adds an event that the files do not name, or takes such a one away.
    DeclareEvent {
        event: String,
        is_declared: bool,
    },
    /// `None` takes the declaration back.
    HiddenSend {
        key: String,
        events: Option<Vec<String>>,
    },
    /// A blank text leaves it to be guessed.
    Signature {
        method: String,
        text: String,
    },
    /// No events leave them to be guessed. [`Choice::NO_ANSWER`] says that it needs none.
    Answers {
        method: String,
        events: Vec<String>,
    },
    GameImport {
        class: usize,
        name: String,
        is_from_game: bool,
    },
    Offer {
        class: usize,
        method: String,
        is_offered: bool,
    },
    Call {
        class: usize,
        key: String,
        is_to_module: bool,
    },
    Exposed {
        parameter: String,
        is_exposed: bool,
    },
    /// `None` goes back to the class's own value.
    Default {
        parameter: String,
        value: Option<String>,
    },
    ParameterDescription {
        parameter: String,
        text: String,
    },
    /// Changes the type of a declared parameter.
    ParameterType {
        parameter: String,
        type_name: String,
    },
    /// Adds a parameter that is no field of the class, or with `None` takes it away.
    DeclareParameter {
        parameter: String,
        type_name: Option<String>,
    },
}

impl Choice {
    pub const NO_ANSWER: &str = "nothing";

    /// The module's definition with this choice made.
    pub fn applied_to(&self, module: &Module) -> Result<Definition> {
        let mut definition = module.definition.clone();
        Editing { module, definition: &mut definition }.apply(self)?;
        definition.events.retain(|_, choices| *choices != EventChoices::default());
        definition.parameters.retain(|_, choices| *choices != ParameterChoices::default());
        definition.methods.retain(|_, choices| *choices != MethodChoices::default());
        Ok(definition)
    }
}

/// Finds the part of a definition that a choice is about, if the module has such a part.
struct Editing<'a> {
    module: &'a Module,
    definition: &'a mut Definition,
}

impl Editing<'_> {
    fn apply(&mut self, choice: &Choice) -> Result<()> {
        match choice {
            Choice::Description(text) => self.definition.description = Some(text.trim().to_owned()),
            Choice::Layer(layer) => self.definition.layer = Some(*layer),
            Choice::Tags(tags) => self.definition.tags = tidy_set(tags),
            Choice::Game { class, game } => self.set_game(*class, game.as_deref())?,
            Choice::Direction { event, direction } => self.event(event)?.direction = Some(*direction),
            Choice::Source { event, source } => self.event(event)?.source = Some(*source),
            Choice::Payload { event, type_name } => self.event(event)?.payload = Some(type_name.trim().to_owned()),
            Choice::EventDescription { event, text } => self.event(event)?.description = text.trim().to_owned(),
            Choice::DeclareEvent { event, is_declared: true } => self.declare_event(event)?,
            Choice::DeclareEvent { event, is_declared: false } => {
                self.definition.events.remove(event);
            }
            Choice::HiddenSend { key, events: Some(events) } => self.declare_hidden_send(key, events)?,
            Choice::HiddenSend { key, events: None } => {
                self.definition.hidden_sends.remove(key);
            }
            Choice::Signature { method, text } => self.set_signature(method, text.trim())?,
            Choice::Answers { method, events } => self.set_answers(method, tidy_set(events))?,
            Choice::GameImport { class, name, is_from_game } => {
                self.class(*class)?.game_imports.insert(name.clone(), *is_from_game);
            }
            Choice::Offer { class, method, is_offered } => {
                self.class(*class)?.offers.insert(method.clone(), *is_offered);
            }
            Choice::Call { class, key, is_to_module } => {
                self.class(*class)?.calls.insert(key.clone(), *is_to_module);
            }
            Choice::Exposed { parameter, is_exposed } => self.parameter(parameter)?.exposed = Some(*is_exposed),
            Choice::Default { parameter, value } => self.set_default(parameter, value.as_deref())?,
            Choice::ParameterDescription { parameter, text } => {
                self.parameter(parameter)?.description = Some(text.trim().to_owned());
            }
            Choice::ParameterType { parameter, type_name } => {
                self.parameter(parameter)?.type_name = Some(type_name.clone());
            }
            Choice::DeclareParameter { parameter, type_name: Some(type_name) } => {
                self.declare_parameter(parameter, type_name)?
            }
            Choice::DeclareParameter { parameter, type_name: None } => {
                self.definition.parameters.remove(parameter);
            }
        }
        Ok(())
    }

    fn set_game(&mut self, class: Option<usize>, game: Option<&str>) -> Result<()> {
        let game = game.map(Game::tidy_name).transpose()?;
        match class {
            Some(class) if self.module.classes.len() > 1 => self.class(class)?.game = game,
            _ => self.definition.game = game,
        }
        Ok(())
    }

    fn declare_event(&mut self, name: &str) -> Result<()> {
        let name = names::tidy(name);
        require_event_name(&name)?;
        if self.module.interface().event(&name).is_some() {
            refuse!("The module already has an event `{name}`.");
        }
        self.definition.events.entry(name).or_default().declared = true;
        Ok(())
    }

    fn declare_hidden_send(&mut self, typed_key: &str, events: &[String]) -> Result<()> {
        let events = tidy_set(events);
        for event in &events {
            require_event_name(event)?;
        }
        let mut keys = Vec::new();
        for interface in self.module.interfaces() {
            keys.extend(interface.hidden_sends.iter().map(|send| send.key.clone()));
        }
        // What a script that is run is declared to send counts too.
        keys.extend(self.module.chart.iter().flat_map(|chart| &chart.open_sends).map(|send| send.key.clone()));
        keys.extend(self.module.method_keys());
        let as_method = method_key(typed_key.trim_start_matches("this.").trim_end_matches("()"));
        let found = keys.iter().find(|key| *key == typed_key || **key == as_method);
        let Some(key) = found else {
            let known = keys.iter().map(String::as_str);
            return Err(names::unknown("The module", "hidden send or call", typed_key, known));
        };
        self.definition.hidden_sends.insert(key.clone(), events);
        Ok(())
    }

    fn set_signature(&mut self, method: &str, text: &str) -> Result<()> {
        if text.is_empty() {
            self.method(method)?.signature = None;
        } else if MethodSignature::parse(text)?.name == method {
            self.method(method)?.signature = Some(text.to_owned());
        } else {
            refuse!("This is the signature of `{method}`, so it begins with `{method}(`.");
        }
        Ok(())
    }

    fn set_answers(&mut self, method: &str, events: Vec<String>) -> Result<()> {
        let interface = self.module.interface();
        let answers = if events.is_empty() {
            None
        } else if events == [Choice::NO_ANSWER] && interface.event(Choice::NO_ANSWER).is_none() {
            Some(Vec::new())
        } else {
            Some(events)
        };
        let heard = interface.events.iter().filter(|event| event.is_heard).map(|event| event.name.as_str());
        for event in answers.iter().flatten() {
            if !heard.clone().any(|name| name == event) {
                return Err(names::unknown("The chart", "transition on", event, heard));
            }
        }
        self.method(method)?.answers = answers;
        Ok(())
    }

    /// One that the chart no longer calls keeps its choices until they are taken back.
    fn method(&mut self, name: &str) -> Result<&mut MethodChoices> {
        let called = Vec::from_iter(self.module.called_methods().map(String::as_str));
        if !called.contains(&name) && !self.definition.methods.contains_key(name) {
            return Err(names::unknown("The chart", "call", name, called));
        }
        Ok(self.definition.methods.entry(name.to_owned()).or_default())
    }

    fn set_default(&mut self, name: &str, typed: Option<&str>) -> Result<()> {
        let kind = self.field(name)?.kind;
        let default = match typed.map(|typed| kind.parse(typed)) {
            None => None,
            Some(Ok(value)) => Some(value),
            Some(Err(error)) => refuse!("For `{name}`: {error}"),
        };
        self.parameter(name)?.default = default;
        Ok(())
    }

    fn declare_parameter(&mut self, name: &str, type_name: &str) -> Result<()> {
        let name = names::tidy(name);
        if !names::is_identifier(&name) {
            refuse!("A parameter's name is made of letters, digits and `_`, and does not start with a digit.");
        }
        if self.field(&name).is_ok() {
            refuse!("The module already has a field or a parameter `{name}`.");
        }
        self.definition.parameters.entry(name).or_default().type_name = Some(type_name.to_owned());
        Ok(())
    }

    fn class(&mut self, index: usize) -> Result<&mut ClassChoices> {
        self.definition.classes.get_mut(index).ok_or_else(|| Diagnostic::new("The module has no such class."))
    }

    fn event(&mut self, name: &str) -> Result<&mut EventChoices> {
        let events = self.module.interfaces().iter().flat_map(|interface| &interface.events);
        let known = events.map(|event| event.name.as_str());
        let Some(found) = known.clone().find(|known| names::tidy(known) == names::tidy(name)) else {
            return Err(names::unknown("The module", "event", name, known));
        };
        Ok(self.definition.events.entry(found.to_owned()).or_default())
    }

    fn field(&self, name: &str) -> Result<&Parameter> {
        let fields = self.module.interfaces().iter().flat_map(|interface| &interface.fields);
        match fields.clone().find(|field| field.name == name) {
            Some(field) => Ok(field),
            None => Err(names::unknown("The module", "field", name, fields.map(|field| field.name.as_str()))),
        }
    }

    fn parameter(&mut self, name: &str) -> Result<&mut ParameterChoices> {
        self.field(name)?;
        Ok(self.definition.parameters.entry(name.to_owned()).or_default())
    }
}

fn tidy_set(words: &[String]) -> Vec<String> {
    let words: BTreeSet<_> = words.iter().map(|word| names::tidy(word)).filter(|word| !word.is_empty()).collect();
    words.into_iter().collect()
}
