use std::path::PathBuf;
use std::sync::Arc;

use super::{Choice, Games, Module, guess};
use crate::text::Result;

/// A module on its way into the library.
#[derive(Clone, Debug)]
pub struct Draft {
    pub name: String,
    pub module: Arc<Module>,
    /// For each of its classes that was read from a disk, where the files are.
    pub class_origins: Vec<Vec<PathBuf>>,
}

impl Draft {
    pub fn new(name: String, module: Module) -> Self {
        Self { name, module: Arc::new(module), class_origins: Vec::new() }
    }

    pub fn choose(&mut self, choice: &Choice) -> Result<()> {
        self.module = Arc::new(self.module.with_definition(choice.applied_to(&self.module)?));
        Ok(())
    }

    /// Ties each class to the game that owns one of its imports, unless the designer has chosen.
    pub fn adopt(&mut self, games: &Games) -> Result<()> {
        let module = self.module.clone();
        if module.definition.game.is_some() {
            return Ok(());
        }
        for (index, (class, choices)) in module.classes.iter().zip(&module.definition.classes).enumerate() {
            let Some(class) = class else { continue };
            if choices.game.is_some() {
                continue;
            }
            let imports = class.imports.iter().map(|import| &import.name);
            let undecided: Vec<_> = imports.filter(|&name| !choices.game_imports.contains_key(name)).collect();
            let mut all_games = games.names().into_iter().map(|name| games.get(name));
            let Some(owner) = all_games.find(|game| undecided.iter().any(|name| game.owns(name))) else { continue };
            for name in undecided {
                if owner.owns(name) {
                    self.choose(&Choice::GameImport { class: index, name: name.clone(), is_from_game: true })?;
                }
            }
            self.choose(&Choice::Game { class: Some(index), game: Some(owner.name) })?;
        }
        Ok(())
    }

    pub fn names_a_layer(&self) -> bool {
        guess::layer_in(&self.name).is_some()
    }

    /// Names the draft. A layer in the name outweighs the files' names, until the designer picks one.
    pub fn rename(&mut self, name: &str) -> Result<()> {
        name.clone_into(&mut self.name);
        if let Some(layer) = guess::layer_in(name)
            && self.module.definition.layer.is_none()
            && layer != self.module.interface().layer
        {
            self.choose(&Choice::Layer(layer))?;
        }
        Ok(())
    }
}
