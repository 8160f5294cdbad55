//! What the window is shown of the games.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::sync::Arc;

use super::design::Design;
use super::followed::{Followed, KeptPage, NpcKey, Standing};
use super::hub::{Halt, Hub, Notice};
use super::keeping_up::can_reload;
use super::shadow::Mark;
use crate::engine::Time;
use crate::expr::Value;
use crate::module::Layer;
use crate::record::Cast;
use crate::verify::Breach;

#[derive(Default)]
pub struct Picture {
    /// Where Sheaf listens, if it does.
    pub address: Option<SocketAddr>,
    pub running_games: usize,
    pub is_paused: bool,
    pub halt: Option<Halt>,
    /// Those that are gone come last.
    pub rows: Vec<Arc<Row>>,
    /// Those that the NPCs are of.
    pub projects: BTreeSet<String>,
    pub picked: Option<Picked>,
    pub picks_by_game: u64,
    pub notices: Vec<Notice>,
}

pub struct Row {
    pub key: NpcKey,
    pub name: String,
    /// Its active states, the brain's first.
    pub states: String,
    /// The same, each on a line with its instance.
    pub places: String,
    /// All that a search looks in, in lower case.
    pub words: String,
    pub standing: Standing,
    pub is_gone: bool,
    pub breaches: Vec<Breach<Mark>>,
    changes: u64,
}

pub struct Picked {
    pub row: Arc<Row>,
    pub cast: Cast,
    pub design: Option<Arc<Design>>,
    /// Why its charts are not the project's, if they are not.
    pub difference: Option<String>,
    pub can_reload: bool,
    /// Its game takes orders.
    pub is_running: bool,
    pub pages: Vec<Arc<KeptPage>>,
    pub age: Time,
    /// Each with its instance and its name.
    pub parameters: Vec<(String, String, Value)>,
    pub heat: Heat,
}

/// Where the NPCs of one project have spent their time.
#[derive(Default)]
pub struct Heat {
    pub npc_count: usize,
    /// By instance and state: its share of the time of the NPCs that have it.
    pub shares: BTreeMap<(String, String), f32>,
}

impl Followed {
    fn active_states(&self) -> Vec<(&str, &str)> {
        let (Some(design), Some(shadow)) = (&self.fit.design, &self.shadow) else {
            return self.reader.holdings.states(&self.cast().legend).collect();
        };
        let machine = &*design.machine;
        let mut instances = Vec::from_iter(machine.charted());
        instances.sort_by_key(|&instance| {
            let layer = design.program.instances[instance].interface.layer;
            (layer < Layer::Strategizer, layer)
        });
        let leaves = instances.into_iter().flat_map(|instance| shadow.npc().active_leaves(machine, instance));
        let states = leaves.map(|state| &machine.states[state]);
        states.map(|state| (machine.instances[state.instance].name.as_str(), state.id.as_str())).collect()
    }

    fn row(&self, key: NpcKey) -> Row {
        let active = if matches!(self.standing, Standing::Stopped(_)) { Vec::new() } else { self.active_states() };
        let mut words = format!("{} {} {}", self.name, self.project(), self.cast().mask().name);
        for (instance, id) in &active {
            words.extend([" ", instance, ".", id]);
        }
        // A state that has others inside it is found too.
        if let (Some(design), Some(shadow)) = (&self.fit.design, &self.shadow) {
            let machine = &*design.machine;
            for state in machine.charted().flat_map(|instance| shadow.npc().active_states(machine, instance)) {
                let state = &machine.states[state];
                if !state.children.is_empty() {
                    words.extend([" ", &machine.instances[state.instance].name, ".", &state.id]);
                }
            }
        }
        Row {
            key,
            name: self.name.clone(),
            states: Vec::from_iter(active.iter().map(|(_, id)| *id)).join(", "),
            places: Vec::from_iter(active.iter().map(|(instance, id)| format!("{instance}: {id}"))).join("\n"),
            words: words.to_lowercase(),
            standing: self.standing.clone(),
            is_gone: self.is_gone,
            breaches: self.breaches.clone(),
            changes: self.changes,
        }
    }
}

impl Hub {
    /// Rows that have not changed are taken from the last picture.
    pub fn picture(&self, last: &Picture) -> Picture {
        let old_rows = BTreeMap::from_iter(last.rows.iter().map(|row| (row.key, row)));
        let mut rows = Vec::new();
        for (&key, npc) in &self.npcs {
            rows.push(match old_rows.get(&key) {
                Some(&row) if row.changes == npc.changes => row.clone(),
                _ => Arc::new(npc.row(key)),
            });
        }
        rows.sort_by_key(|row| row.is_gone);
        let picked_row = rows.iter().find(|row| Some(row.key) == self.picked);
        Picture {
            address: self.address(),
            running_games: self.games.values().filter(|game| game.is_running()).count(),
            is_paused: self.games.values().any(|game| game.is_paused),
            halt: self.halt.clone(),
            picked: picked_row.map(|row| self.picked(row.clone())),
            rows,
            projects: self.projects().into_iter().map(str::to_owned).collect(),
            picks_by_game: self.picks_by_game,
            notices: self.notices.iter().cloned().collect(),
        }
    }

    fn picked(&self, row: Arc<Row>) -> Picked {
        let npc = &self.npcs[&row.key];
        let cast = npc.cast();
        let is_running = !npc.is_gone && self.games.get(&npc.game).is_some_and(|game| game.is_running());
        let edition = self.versions.get(npc.project()).and_then(|versions| versions.current());
        let has_errors = !npc.fit.differences.is_empty() && edition.is_some_and(|it| it.error_count() > 0);
        let mut difference = if npc.fit.differences.is_empty() { None } else { Some(npc.fit.words(cast)) };
        if has_errors {
            let project = npc.project();
            difference = Some(format!("The game keeps its charts, since `{project}` has errors. Compose shows them."));
        }
        Picked {
            row,
            cast: cast.clone(),
            design: npc.fit.design.clone(),
            difference,
            can_reload: is_running && can_reload(cast) && !has_errors,
            is_running,
            pages: npc.pages.iter().cloned().collect(),
            age: npc.age,
            parameters: npc
                .parameters()
                .map(|(owner, name, it)| (owner.to_owned(), name.to_owned(), it.clone()))
                .collect(),
            heat: self.heat_of(npc.project()),
        }
    }

    fn heat_of(&self, project: &str) -> Heat {
        let mut heat = Heat::default();
        let mut by_design = BTreeMap::new();
        for npc in self.npcs.values().filter(|npc| npc.project() == project && npc.findings.heated > 0) {
            let Some(design) = &npc.fit.design else { continue };
            let blank = || (design, vec![0.0; npc.findings.heat.len()], 0.0);
            let (_, times, whole) = by_design.entry(Arc::as_ptr(design)).or_insert_with(blank);
            for (sum, &time) in times.iter_mut().zip(&npc.findings.heat) {
                *sum += time as f64;
            }
            *whole += npc.findings.heated as f64;
            heat.npc_count += 1;
        }
        let mut by_name = BTreeMap::<_, [f64; 2]>::new();
        for (design, times, whole) in by_design.into_values() {
            for (state, time) in design.machine.states.iter().zip(times) {
                let sums = by_name.entry((&design.machine.instances[state.instance].name, &state.id)).or_default();
                sums[0] += time;
                sums[1] += whole;
            }
        }
        for ((instance, id), [time, whole]) in by_name {
            heat.shares.insert((instance.clone(), id.clone()), (time / whole) as f32);
        }
        heat
    }
}
