//! The games that projects are made for.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::GameType;
use crate::class::Language;
use crate::text::{Format, Result, names, refuse};

pub const DEFAULT_GAME: &str = "mammoth";
/// Stored projects for `godot` are in C#, and stay so.
const GDSCRIPT_GAME: &str = "godot-gdscript";
/// The thesis names the class; the package is inferred from its neighbours.
const MAMMOTH_TASK: &str = "Mammoth.AI.NPC.SCXML.SCXMLTask";
const BUILT_IN: [(&str, Language); 5] = [
    ("godot", Language::CSharp),
    (GDSCRIPT_GAME, Language::GDScript),
    (DEFAULT_GAME, Language::Java),
    ("unity", Language::CSharp),
    ("unreal", Language::Cpp),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub name: String,
    /// Absent for a game that the workspace does not describe, which any class suits.
    pub language: Option<Language>,
    /// The class of a task whose module has none.
    pub task_class: String,
    /// A built-in profile's name, or a folder from the workspace's root.
    pub profile: Option<String>,
    /// That of its usual profile, or of the profile that a program was linked for.
    pub packaging: Packaging,
    /// How the names of its imports begin.
    pub imports: Vec<String>,
    /// How its code spells the type of a payload, by the name that the modules give it.
    pub types: BTreeMap<String, GameType>,
}

/// The form in which a game is given its charts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packaging {
    /// A role file and the charts themselves.
    Bundle,
    /// Whatever is generated from the machine.
    Generated,
}

impl Packaging {
    /// For a profile as the workspace's settings name it.
    fn of_profile(name: &str) -> Self {
        let is_bundle = ["mammoth", "scxml"].iter().any(|bundle| bundle.eq_ignore_ascii_case(name));
        if is_bundle { Self::Bundle } else { Self::Generated }
    }
}

/// The workspace's own games, and its changes to the built-in ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Games {
    format: Format,
    games: BTreeMap<String, GameChoices>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameChoices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_class: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imports: Option<Vec<String>>,
    /// Each as `Entity = UnityEngine.GameObject`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub types: Option<Vec<String>>,
}

impl Game {
    /// The profile that is set for it, or else the one of its language.
    pub fn usual_profile(&self) -> &str {
        usual_profile(&self.name, self.language, self.profile.as_deref())
    }

    /// Whether it gets a role file and the charts themselves, and not compiled code.
    pub fn takes_bundle(&self) -> bool {
        self.packaging == Packaging::Bundle
    }

    pub fn owns(&self, import: &str) -> bool {
        self.imports.iter().any(|start| import.starts_with(start))
    }

    /// A game's name as it is stored, so that `Unity` and `unity` are one game.
    pub fn tidy_name(name: &str) -> Result<String> {
        let name = names::tidy(name).to_lowercase();
        names::require_file_name(&name)?;
        Ok(name)
    }
}

impl Games {
    pub fn get(&self, name: &str) -> Game {
        let mut choices = self.games.get(name).cloned().unwrap_or_default();
        // The older games have none, since scripts count on `sheaf export` to write a bundle for them.
        if name == GDSCRIPT_GAME && choices.profile.is_none() && choices.language.is_none() {
            choices.profile = Some(Language::GDScript.name().to_owned());
        }
        let built_in = BUILT_IN.iter().find(|(other, _)| *other == name).map(|(_, language)| *language);
        let task_class = choices.task_class.unwrap_or_else(|| MAMMOTH_TASK.to_owned());
        let language = choices.language.or(built_in);
        let packaging = Packaging::of_profile(usual_profile(name, language, choices.profile.as_deref()));
        Game {
            name: name.to_owned(),
            language,
            task_class,
            profile: choices.profile,
            packaging,
            imports: choices.imports.unwrap_or_default(),
            types: choices.types.iter().flatten().filter_map(|pair| GameType::parse_pair(pair).ok()).collect(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names: BTreeSet<_> = BUILT_IN.iter().map(|(name, _)| *name).collect();
        names.extend(self.games.keys().map(String::as_str));
        names.into_iter().collect()
    }

    /// Adds a game, or changes what is given of one.
    pub fn describe(&mut self, name: &str, given: &GameChoices) -> Result<()> {
        let task_class = given.task_class.as_deref().map(str::trim);
        if let Some(class) = task_class
            && !is_class_name(class)
        {
            refuse!("`{class}` is not a class's name. Write one such as `{MAMMOTH_TASK}`.");
        }
        let mut types = Vec::new();
        for pair in whole_pairs(given.types.iter().flatten()) {
            let (name, spelling) = GameType::parse_pair(&pair)?;
            types.push(format!("{name} = {spelling}"));
        }
        let choices = self.games.entry(Game::tidy_name(name)?).or_default();
        choices.language = given.language.or(choices.language);
        if let Some(profile) = &given.profile {
            let profile = profile.trim();
            choices.profile = if profile.is_empty() { None } else { Some(profile.to_owned()) };
        }
        if let Some(imports) = &given.imports {
            let starts = imports.iter().map(|import| import.trim().trim_end_matches('*').to_owned());
            let starts: Vec<_> = starts.filter(|start| !start.is_empty()).collect();
            choices.imports = if starts.is_empty() { None } else { Some(starts) };
        }
        if given.types.is_some() {
            choices.types = if types.is_empty() { None } else { Some(types) };
        }
        if let Some(class) = task_class {
            choices.task_class = Some(class.to_owned());
        }
        Ok(())
    }
}

/// They were split at each comma, also at those inside a type.
fn whole_pairs<'a>(pieces: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut pairs: Vec<String> = Vec::new();
    for piece in pieces.map(|piece| piece.trim()).filter(|piece| !piece.is_empty()) {
        match pairs.last_mut() {
            Some(open) if open.matches(['<', '[', '(']).count() > open.matches(['>', ']', ')']).count() => {
                *open += &format!(", {piece}");
            }
            _ => pairs.push(piece.to_owned()),
        }
    }
    pairs
}

fn usual_profile<'a>(game: &str, language: Option<Language>, chosen: Option<&'a str>) -> &'a str {
    match (chosen, language) {
        (Some(profile), _) => profile,
        (None, Some(language)) if game != DEFAULT_GAME => language.name(),
        (None, _) => "mammoth",
    }
}

fn is_class_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._:$".contains(c))
}
