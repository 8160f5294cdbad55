//! What the designer asks of the games.

use std::io::Read;

use super::connection::{Connection, Listener};
use super::design::Edition;
use super::followed::NpcKey;
use super::hub::Hub;
use super::traps::Breakpoints;
use crate::expr::Value;
use crate::record::Command;

pub enum Request {
    Listen(Listener),
    /// Closes the port and every connection. What has come is kept.
    StopListening,
    /// A recording, which is read as it grows.
    Read(Box<dyn Read + Send>),
    /// A project as it is now.
    Edition(Box<Edition>),
    Pick(NpcKey),
    Breakpoints {
        project: String,
        breakpoints: Breakpoints,
    },
    Pause,
    Resume,
    Tweak(NpcKey, Tweak),
    /// Sends the project's charts to the NPC's game, which had others before it was attached.
    SendCharts(NpcKey),
    ForgetHeat,
    /// Takes the NPCs that are gone, and those of recordings, off the list.
    ForgetGone,
}

#[derive(Clone)]
pub enum Tweak {
    Send { event: String, payload: Value },
    Assign { instance: String, variable: String, value: Value },
    Parameter { instance: String, name: String, text: String },
    Restart,
}

impl Hub {
    pub fn carry_out(&mut self, request: Request) {
        match request {
            Request::Listen(listener) => self.listener = Some(listener),
            Request::StopListening => {
                self.listener = None;
                self.part_with_all(|connection| !connection.is_recording());
            }
            Request::Read(recording) => {
                self.picked = None;
                self.add_connection(Connection::of_recording(recording));
            }
            Request::Edition(edition) => self.take_edition(*edition),
            Request::Pick(key) => self.picked = Some(key),
            Request::Breakpoints { project, breakpoints } => {
                self.versions.entry(project).or_default().set_breakpoints(breakpoints);
            }
            Request::Pause => self.set_paused(true),
            Request::Resume => self.set_paused(false),
            Request::Tweak(key, tweak) => self.tweak(key, &tweak),
            Request::SendCharts(key) => {
                if let Some(npc) = self.npcs.get(&key) {
                    let project = npc.project().to_owned();
                    let game = npc.game;
                    // The game may have failed to load what it was sent.
                    if let Some(updates) = self.games.get_mut(&game).and_then(|it| it.updates.get_mut(&project)) {
                        updates.sent = None;
                    }
                    self.send_charts(game, &project);
                }
            }
            Request::ForgetHeat => {
                for npc in self.npcs.values_mut() {
                    npc.findings.heat.fill(0);
                    npc.findings.heated = 0;
                }
            }
            Request::ForgetGone => {
                self.part_with_all(Connection::is_recording);
                self.forget_gone();
            }
        }
    }

    fn part_with_all(&mut self, is_meant: impl Fn(&Connection) -> bool) {
        for game in Vec::from_iter(self.games.iter().filter(|(_, it)| is_meant(it)).map(|(game, _)| *game)) {
            self.part_with(game);
        }
    }

    fn take_edition(&mut self, edition: Edition) {
        // A game that has only just come must not take this edition for the one that it came to.
        self.send_edits();
        let project = edition.checked.name.clone();
        let versions = self.versions.entry(project.clone()).or_default();
        let mut outdated = versions.current().map(|last| last.specs.clone()).unwrap_or_default();
        outdated.retain(|spec| !edition.specs.contains(spec));
        versions.add(edition);
        let keys = Vec::from_iter(self.npcs.iter().filter(|(_, npc)| npc.project() == project).map(|(key, _)| *key));
        for key in keys {
            let npc = self.npcs.get_mut(&key).expect("it has just been listed");
            let withdrawn = npc.forget_breaches(|breach| outdated.iter().any(|(name, _)| *name == breach.name));
            self.breach_count = self.breach_count.saturating_sub(withdrawn);
            // Its pages have all been read once already.
            let _ = self.find_charts_of(key);
        }
        self.send_edits();
    }

    fn set_paused(&mut self, is_paused: bool) {
        self.halt = None;
        for connection in self.games.values_mut().filter(|connection| connection.is_running()) {
            connection.is_paused = is_paused;
            connection.order(if is_paused { &Command::Pause } else { &Command::Resume });
        }
    }

    fn tweak(&mut self, key: NpcKey, tweak: &Tweak) {
        let Some(npc) = self.npcs.get_mut(&key) else { return };
        let Some(game) = self.games.get_mut(&npc.game) else { return };
        let id = npc.id;
        match tweak {
            Tweak::Restart => game.order(&Command::Restart(id)),
            Tweak::Send { event, payload } => game.order(&Command::Send { id, event, payload }),
            Tweak::Parameter { instance, name, text } => {
                npc.unechoed.remove(&(instance.clone(), name.clone()));
                game.order(&Command::Parameter { id, name: &format!("{instance}.{name}"), text });
            }
            Tweak::Assign { instance, variable, value } => {
                let Some(design) = &npc.fit.design else { return };
                let machine = &design.machine;
                let Ok(number) = machine.find_variable(instance, variable) else { return };
                let published = machine.variables[number].published.map(|event| machine.events.name(event));
                game.order(&Command::Assign { id, instance, variable, value, published });
            }
        }
    }
}
