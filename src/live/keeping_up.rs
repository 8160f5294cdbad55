//! What Sheaf tells the games unasked: the project's edits, and requests for what it lacks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::connection::Updates;
use super::design::Edition;
use super::followed::Standing;
use super::hub::Hub;
use crate::class::Language;
use crate::export::{Npc, Profile};
use crate::expr::Value;
use crate::record::protocol::MAX_FRAME_BYTES;
use crate::record::{Cast, Command, chart_digest};
use crate::text::{Result, count, refuse};

const INTERVAL: Duration = Duration::from_millis(100);
const SNAPSHOT_INTERVAL: Duration = Duration::from_secs(1);
/// In the order in which `reloads.gd` takes them.
const RELOADED_FILES: [&str; 4] = ["parts/parameters.gd", "parts/calls.gd", "parts/charts.gd", "npc.gd"];

/// An instance and its parameter, with the value before an edit and after it.
type Change = ((String, String), Value, Value);

/// Godot can load code while it runs. A crowd's members are not the project's charts.
pub fn can_reload(cast: &Cast) -> bool {
    cast.legend.language == Language::GDScript.name() && !cast.legend.is_crowd
}

/// As the game was exported: whole, or under one mask.
fn reloaded_files(edition: &Edition, cast: &Cast) -> Result<Vec<String>> {
    let checked = &edition.checked;
    let profile = Profile::built_in(Language::GDScript.name()).expect("it comes with Sheaf");
    let program = profile.program(&checked.project, &checked.program.game, cast.legend.masks[0].name());
    let npc = Npc { name: &checked.name, project: &checked.project, program: &program, specs: Vec::new() };
    let export = profile.export(npc)?;
    let mut texts = Vec::new();
    for wanted in RELOADED_FILES {
        let found = export.files.iter().find(|(path, _)| path.split_once('/').is_some_and(|(_, rest)| rest == wanted));
        let (_, blob) = found.expect("every export has it");
        texts.push(String::from_utf8_lossy(blob).into_owned());
    }
    if serde_json::json!(texts).to_string().len() + checked.name.len() + 100 > MAX_FRAME_BYTES {
        refuse!("Its scripts come to more than 2 MB, which is the limit.");
    }
    Ok(texts)
}

fn changes_between(before: &Edition, after: &Edition, mask: Option<&str>) -> Vec<Change> {
    let old_values = before.parameters(mask);
    let mut changes = Vec::new();
    for (name, value) in after.parameters(mask) {
        if let Some(old) = old_values.get(&name)
            && *old != value
            && value != Value::Null
        {
            changes.push((name, old.clone(), value));
        }
    }
    changes
}

impl Hub {
    pub(super) fn keep_up(&mut self) {
        if self.kept_up.elapsed() < INTERVAL {
            return;
        }
        self.kept_up = Instant::now();
        self.send_edits();
        for connection in self.games.values_mut().filter(|connection| connection.is_running()) {
            if !std::mem::replace(&mut connection.is_asked, true) {
                connection.order(&Command::TellIdle);
            }
        }
        if self.mended.elapsed() > SNAPSHOT_INTERVAL {
            self.mended = Instant::now();
            for npc in self.npcs.values().filter(|npc| matches!(npc.standing, Standing::OutOfStep(_)) && !npc.is_gone) {
                self.games.entry(npc.game).and_modify(|game| game.order(&Command::Snapshot(npc.id)));
            }
        }
    }

    /// Only what is edited while a game is attached goes to it unasked.
    pub(super) fn send_edits(&mut self) {
        let mut edited = Vec::new();
        for npc in self.npcs.values().filter(|npc| !npc.is_gone) {
            let current = self.versions.get(npc.project()).and_then(|versions| versions.current());
            let (Some(current), Some(game)) = (current, self.games.get_mut(&npc.game)) else { continue };
            let fresh =
                || Updates { first: current.clone(), last: current.clone(), defaults: current.clone(), sent: None };
            let updates = game.updates.entry(npc.project().to_owned()).or_insert_with(fresh);
            if !Arc::ptr_eq(&std::mem::replace(&mut updates.last, current.clone()), current) && game.is_running() {
                edited.push((npc.game, npc.project().to_owned()));
            }
        }
        for (game, project) in edited {
            self.send_defaults(game, &project);
            self.send_charts(game, &project);
        }
        self.send_parameters();
    }

    pub(super) fn send_charts(&mut self, game: usize, project: &str) {
        let Some(edition) = self.versions.get(project).and_then(|versions| versions.current()).cloned() else { return };
        let Some(updates) = self.games.get_mut(&game).and_then(|it| it.updates.get_mut(project)) else { return };
        let own =
            Vec::from_iter(self.npcs.values().filter(|it| it.game == game && it.project() == project && !it.is_gone));
        let differing = own.iter().find(|npc| !npc.fit.differences.is_empty());
        let Some(npc) = differing.or(own.first()) else { return };
        let cast = npc.cast().clone();
        let mut digests = Vec::new();
        for mask in BTreeSet::from_iter(own.iter().map(|npc| npc.cast().mask().name())) {
            let program = edition.program(mask);
            digests.extend(program.instances.iter().map(|it| (it.name.clone(), chart_digest(&program, it))));
        }
        let is_needed = updates.sent.as_ref().map_or(differing.is_some(), |sent| *sent != digests);
        if edition.error_count() > 0 {
            let errors = count(edition.error_count(), "error");
            self.warn(format!("`{project}` has {errors}, so the edit was not sent to the game."));
        } else if is_needed && !can_reload(&cast) {
            let words = npc.fit.words(&cast);
            self.warn(words);
        } else if is_needed {
            match reloaded_files(&edition, &cast) {
                Ok(files) => {
                    updates.sent = Some(digests);
                    self.order(game, &Command::Reload { project, files: &files });
                    self.tell(None, format!("The new charts of `{project}` have been sent to the game."));
                }
                Err(error) => self.warn(format!("The edit was not sent to the game. {}", error.message)),
            }
        }
    }

    /// A chart may read a parameter as it starts, which is before Sheaf hears of the NPC.
    fn send_defaults(&mut self, game: usize, project: &str) {
        let Some(connection) = self.games.get_mut(&game) else { return };
        let Some(updates) = connection.updates.get_mut(project) else { return };
        let after = updates.last.clone();
        if after.error_count() > 0 {
            return;
        }
        let before = std::mem::replace(&mut updates.defaults, after.clone());
        let own = self.npcs.values().filter(|npc| npc.game == game && npc.project() == project);
        let masks = own.map(|npc| npc.cast()).filter(|cast| can_reload(cast)).map(|cast| cast.mask().name());
        for mask in BTreeSet::from_iter(masks) {
            for ((instance, parameter), old, new) in &changes_between(&before, &after, mask) {
                let name = &format!("{instance}.{parameter}");
                connection.order(&Command::NewDefault { project, mask: mask.unwrap_or_default(), name, old, new });
            }
        }
    }

    /// An NPC that has a value of its own keeps it.
    fn send_parameters(&mut self) {
        let mut known = BTreeMap::new();
        for npc in self.npcs.values_mut().filter(|npc| !npc.is_gone && npc.standing != Standing::NotStarted) {
            let Some(game) = self.games.get_mut(&npc.game) else { continue };
            let Some(Updates { first, last, .. }) = game.updates.get(npc.project()) else { continue };
            let before = npc.tuned_to.as_ref().unwrap_or(first).clone();
            let after = last.clone();
            if Arc::ptr_eq(&before, &after) || after.error_count() > 0 {
                continue;
            }
            let cast = npc.cast();
            let mask = cast.mask();
            let work_out = || (before.clone(), changes_between(&before, &after, mask.name()));
            let (_, changes) = known.entry((Arc::as_ptr(&before), mask.name.clone())).or_insert_with(work_out);
            for (key, old, new) in changes.iter() {
                if npc.follows_edit(key, old, new) {
                    let (instance, parameter) = key;
                    let name = format!("{instance}.{parameter}");
                    game.order(&Command::Parameter { id: npc.id, name: &name, text: &new.to_string() });
                }
            }
            npc.tuned_to = Some(after);
        }
    }
}
