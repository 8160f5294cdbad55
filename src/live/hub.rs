//! All that Sheaf knows of the games that it follows. One thread owns it, and gives it turn after turn.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use super::connection::{Connection, Listener};
use super::followed::{Followed, NpcKey};
use super::shadow::Mark;
use super::versions::Versions;
use crate::check::Severity;
use crate::record::{Command, Scribe};

/// Of pages and NPCs. Past it, the oldest pages are forgotten.
const MEMORY_BYTES: usize = 128 << 20;
/// Of those that are gone.
const MOST_KEPT_NPCS: usize = 2_000;
const MOST_KEPT_GAMES: usize = 8;
const MOST_NOTICES: usize = 100;
/// An NPC that comes so near in time to the going of its namesake is taken for the same one.
pub(super) const NEW_LEVEL_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// `None` for plain news.
    pub severity: Option<Severity>,
    pub text: String,
}

/// Why the game has been paused.
#[derive(Clone, Debug, PartialEq)]
pub struct Halt {
    pub npc: NpcKey,
    pub at: Mark,
    pub words: String,
}

pub struct Hub {
    pub(super) listener: Option<Listener>,
    pub(super) games: BTreeMap<usize, Connection>,
    pub(super) npcs: BTreeMap<NpcKey, Followed>,
    /// By project.
    pub(super) versions: BTreeMap<String, Versions>,
    pub(super) picked: Option<NpcKey>,
    /// When the picked NPC last left its game.
    pub(super) picked_went: Option<Instant>,
    /// How often the game, or a breakpoint, has picked one.
    pub(super) picks_by_game: u64,
    pub(super) halt: Option<Halt>,
    /// The newest last.
    pub notices: VecDeque<Notice>,
    /// If it is there, it is given all that the games send.
    pub scribe: Option<Scribe>,
    /// How many games have greeted, and how many of them have gone again.
    pub arrivals: usize,
    pub departures: usize,
    /// How many of those were refused.
    pub refusals: usize,
    pub breach_count: usize,
    pub(super) connections_made: usize,
    pub(super) npcs_met: u64,
    /// The owner of each page but an NPC's last, the oldest first.
    pub(super) older_pages: VecDeque<NpcKey>,
    pub(super) gone: VecDeque<NpcKey>,
    pub(super) weight: usize,
    pub(super) memory_bytes: usize,
    /// When the games were last brought up to date, and last asked for snapshots.
    pub(super) kept_up: Instant,
    pub(super) mended: Instant,
}

impl Default for Hub {
    fn default() -> Self {
        Self {
            listener: None,
            games: BTreeMap::new(),
            npcs: BTreeMap::new(),
            versions: BTreeMap::new(),
            picked: None,
            picked_went: None,
            picks_by_game: 0,
            halt: None,
            notices: VecDeque::new(),
            scribe: None,
            arrivals: 0,
            departures: 0,
            refusals: 0,
            breach_count: 0,
            connections_made: 0,
            npcs_met: 0,
            older_pages: VecDeque::new(),
            gone: VecDeque::new(),
            weight: 0,
            memory_bytes: MEMORY_BYTES,
            kept_up: Instant::now(),
            mended: Instant::now(),
        }
    }
}

impl Hub {
    pub fn address(&self) -> Option<SocketAddr> {
        self.listener.as_ref()?.socket.local_addr().ok()
    }

    /// Those that the NPCs are of.
    pub fn projects(&self) -> BTreeSet<&str> {
        self.npcs.values().map(Followed::project).collect()
    }

    pub fn npc_count(&self) -> u64 {
        self.npcs_met
    }

    pub(super) fn add_connection(&mut self, connection: Connection) {
        self.games.insert(self.connections_made, connection);
        self.connections_made += 1;
    }

    /// The same words are not said again while they are among the last.
    pub(super) fn tell(&mut self, severity: Option<Severity>, text: String) {
        let notice = Notice { severity, text };
        if self.notices.len() == MOST_NOTICES {
            self.notices.pop_front();
        }
        self.notices.retain(|other| *other != notice);
        self.notices.push_back(notice);
    }

    pub(super) fn warn(&mut self, text: String) {
        self.tell(Some(Severity::Warning), text);
    }

    pub(super) fn order(&mut self, game: usize, command: &Command) {
        if let Some(connection) = self.games.get_mut(&game) {
            connection.order(command);
        }
    }

    pub(super) fn note_gone(&mut self, key: NpcKey) {
        let Some(npc) = self.npcs.get_mut(&key) else { return };
        npc.is_gone = true;
        npc.changes += 1;
        self.gone.push_back(key);
        if let Some(scribe) = &mut self.scribe {
            scribe.note_gone(key.0);
        }
        if self.picked == Some(key) {
            self.picked_went = Some(Instant::now());
            let name = &self.npcs[&key].name;
            let is_heir =
                |npc: &Followed| !npc.is_gone && npc.name == *name && npc.age.0 < NEW_LEVEL_TIME.as_micros() as u64;
            self.picked = self.npcs.iter().find(|(_, npc)| is_heir(npc)).map(|(heir, _)| *heir).or(self.picked);
        }
    }

    /// Returns whether the rest fits.
    pub(super) fn forget_the_oldest(&mut self) -> bool {
        while self.weight > self.memory_bytes
            && let Some(key) = self.older_pages.pop_front()
        {
            let oldest = self.npcs.get_mut(&key).and_then(|npc| npc.pages.pop_front());
            self.weight -= oldest.map_or(0, |page| page.weight());
        }
        while let Some(&key) = self.gone.front() {
            let is_of_old_game = self.departures > MOST_KEPT_GAMES + self.npcs[&key].departures_before;
            if self.weight <= self.memory_bytes && self.gone.len() <= MOST_KEPT_NPCS && !is_of_old_game {
                break;
            }
            self.forget_first_gone();
        }
        self.weight <= self.memory_bytes
    }

    pub(super) fn forget_gone(&mut self) {
        while !self.gone.is_empty() {
            self.forget_first_gone();
        }
    }

    fn forget_first_gone(&mut self) {
        let Some(npc) = self.gone.pop_front().and_then(|key| self.npcs.remove(&key)) else { return };
        self.weight -= npc.weight() + npc.pages.iter().rev().skip(1).map(|page| page.weight()).sum::<usize>();
    }

    /// All that is kept, as a file.
    pub fn recording(&self) -> Vec<u8> {
        let mut scribe = Scribe::default();
        for (key, npc) in &self.npcs {
            let mut cast = npc.pages.front().map_or(npc.cast(), |kept| &kept.page.cast);
            scribe.introduce(key.0, &npc.name, cast);
            for kept in &npc.pages {
                if kept.page.cast != *cast {
                    cast = &kept.page.cast;
                    scribe.introduce(key.0, &npc.name, cast);
                }
                scribe.add_page(key.0, &kept.page);
            }
        }
        scribe.take()
    }
}
