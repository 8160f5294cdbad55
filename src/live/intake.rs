//! Takes in what the games send.

use std::sync::Arc;

use super::connection::{Arrival, Connection};
use super::followed::{Followed, NpcKey};
use super::hub::{Halt, Hub, NEW_LEVEL_TIME};
use super::keeping_up::can_reload;
use crate::check::Severity;
use crate::record::{Cast, Command, Frame};
use crate::text::{Result, refuse};

const MAX_CONNECTIONS: usize = 16;
/// Of one game, at one time.
const MAX_NPCS: usize = 20_000;

impl Hub {
    /// Does what there is to do, and never waits. Returns whether anything has come.
    pub fn turn(&mut self) -> bool {
        let mut has_news = self.accept();
        for game in Vec::from_iter(self.games.keys().copied()) {
            match self.take_in(game) {
                Ok(Arrival::Nothing) => continue,
                Ok(Arrival::Some) => {}
                Ok(Arrival::End) => self.part_with(game),
                Err(reason) => self.refuse(game, &reason.message),
            }
            has_news = true;
        }
        self.keep_up();
        for connection in self.games.values_mut() {
            connection.send_orders();
        }
        has_news
    }

    /// With all places taken, the oldest that has not greeted gives way, so that silent ones cannot keep a game out.
    fn accept(&mut self) -> bool {
        let Some(listener) = &self.listener else { return false };
        let Ok((socket, _)) = listener.socket.accept() else { return false };
        let Some(connection) = Connection::of_socket(socket, &listener.token) else { return false };
        self.add_connection(connection);
        let silent = self.games.iter().find(|(_, other)| !other.is_greeted()).map(|(game, _)| *game);
        if self.games.len() > MAX_CONNECTIONS
            && let Some(game) = silent
        {
            self.refuse(game, &format!("Sheaf follows {MAX_CONNECTIONS} games at most."));
        }
        true
    }

    fn take_in(&mut self, game: usize) -> Result<Arrival> {
        let arrival = self.connection(game).receive()?;
        while let Some(frame) = self.connection(game).next_frame()? {
            self.take_frame(game, frame)?;
        }
        if !self.forget_the_oldest() && arrival == Arrival::Some {
            refuse!("Its NPCs' latest pages alone come to more than 128 MB, which is the limit.");
        }
        Ok(arrival)
    }

    fn connection(&mut self, game: usize) -> &mut Connection {
        self.games.get_mut(&game).expect("only a game that is there is read")
    }

    fn refuse(&mut self, game: usize, reason: &str) {
        let connection = self.connection(game);
        let is_recording = connection.is_recording();
        connection.order(&Command::Refusal(reason));
        connection.send_orders();
        if connection.is_greeted() {
            self.refusals += 1;
        }
        let what = if is_recording { "The rest of the recording cannot be read" } else { "A connection was refused" };
        self.warn(format!("{what}. {reason}"));
        self.part_with(game);
    }

    pub(super) fn part_with(&mut self, game: usize) {
        let Some(connection) = self.games.remove(&game) else { return };
        for &key in connection.npcs.values() {
            self.note_gone(key);
        }
        if connection.is_running() {
            self.departures += 1;
            self.halt.take_if(|_| connection.is_paused);
            self.tell(None, "The game has gone.".to_owned());
        }
    }

    fn take_frame(&mut self, game: usize, frame: Frame) -> Result<()> {
        match frame {
            Frame::Token(_) if self.connection(game).is_running() => {
                self.arrivals += 1;
                self.tell(None, "A game has connected.".to_owned());
            }
            Frame::Token(_) | Frame::Charts => {}
            Frame::Npc { id, name, cast, is_past } => self.meet(game, id, &name, cast, is_past)?,
            Frame::Page { id, is_after_gap, bytes } => self.take_page(game, id, is_after_gap, bytes)?,
            Frame::MoreOfPage { id, bytes } => {
                let key = self.key_of(game, id)?;
                self.change(key, |npc| npc.add_to_page(&bytes))?;
                if let Some(scribe) = &mut self.scribe {
                    scribe.add_to_page(key.0, &bytes);
                }
            }
            Frame::Gone(id) => {
                if let Some(key) = self.connection(game).npcs.remove(&id) {
                    self.note_gone(key);
                }
            }
            Frame::CaughtUp(id) => {
                let key = self.key_of(game, id)?;
                self.npcs.entry(key).and_modify(|npc| npc.is_past = false);
            }
            Frame::Idle(ages) => {
                self.connection(game).is_asked = false;
                for (id, age) in ages {
                    let Ok(key) = self.key_of(game, id) else { continue };
                    self.change(key, |npc| {
                        npc.let_time_pass(age);
                        Ok(())
                    })?;
                }
            }
            Frame::Picked(id) => {
                if let Ok(key) = self.key_of(game, id) {
                    self.picked = Some(key);
                    self.picks_by_game += 1;
                }
            }
            Frame::Remark(text) => self.warn(format!("The game says: {text}")),
        }
        Ok(())
    }

    fn key_of(&mut self, game: usize, id: u64) -> Result<NpcKey> {
        let Some(&key) = self.connection(game).npcs.get(&id) else { refuse!("It has a page of an unknown NPC.") };
        Ok(key)
    }

    /// An NPC is introduced again when it gets another name, or other charts.
    fn meet(&mut self, game: usize, id: u64, name: &str, cast: Cast, is_past: bool) -> Result<()> {
        let key = match self.key_of(game, id) {
            Ok(key) => key,
            Err(_) if self.connection(game).npcs.len() == MAX_NPCS => {
                refuse!("It has more than 20,000 NPCs at once, which is the limit.");
            }
            Err(_) => {
                self.npcs_met += 1;
                let key = NpcKey(self.npcs_met);
                let npc = Followed::new(game, id, cast.clone(), self.departures);
                self.weight += npc.weight();
                self.npcs.insert(key, npc);
                self.connection(game).npcs.insert(id, key);
                key
            }
        };
        let name = cast.name_for(name, id);
        // After a game or a level has been started again, the designer is still on the same NPC.
        let picked = self.picked.and_then(|picked| self.npcs.get(&picked));
        let has_just_gone = self.picked_went.is_some_and(|then| then.elapsed() < NEW_LEVEL_TIME);
        if picked.is_none_or(|npc| npc.is_gone && (npc.game != game || has_just_gone) && npc.name == name) {
            self.picked = Some(key);
        }
        if let Some(scribe) = &mut self.scribe {
            scribe.introduce(key.0, &name, &cast);
        }
        self.change(key, |npc| {
            npc.name = name;
            npc.is_past = is_past;
            if *npc.cast() != cast {
                npc.recast(cast);
            }
            Ok(())
        })?;
        self.find_charts_of(key)
    }

    pub(super) fn find_charts_of(&mut self, key: NpcKey) -> Result<()> {
        let cast = self.npcs[&key].cast().clone();
        let fit = self.versions.get_mut(&cast.legend.project).map(|versions| versions.fit(&cast)).unwrap_or_default();
        let npc = &self.npcs[&key];
        // It gets the charts that its game has been sent as it starts.
        let is_unstarted = npc.pages.is_empty() && can_reload(&cast) && !npc.is_past;
        let updates = self.games.get(&npc.game).and_then(|game| game.updates.get(npc.project()));
        let is_passing = is_unstarted && updates.is_some_and(|updates| updates.sent.is_some());
        if fit.design.is_none() && !fit.differences.is_empty() && !npc.is_gone && !is_passing {
            self.warn(fit.words(&cast));
        }
        self.change(key, |npc| npc.take_fit(fit))
    }

    fn take_page(&mut self, game: usize, id: u64, is_after_gap: bool, bytes: Vec<u8>) -> Result<()> {
        let key = self.key_of(game, id)?;
        if let Some(last) = self.npcs.get_mut(&key).and_then(|npc| npc.pages.back_mut()) {
            Arc::make_mut(last).page.bytes.shrink_to_fit();
            // From now on it is not a part of the NPC's own weight.
            self.weight += last.weight();
            self.older_pages.push_back(key);
        }
        self.change(key, |npc| npc.add_page(is_after_gap, bytes))?;
        if let (Some(scribe), Some(kept)) = (&mut self.scribe, self.npcs[&key].pages.back()) {
            scribe.add_page(key.0, &kept.page);
        }
        Ok(())
    }

    /// Makes a change to an NPC, and acts on what that has brought to light.
    fn change(&mut self, key: NpcKey, change: impl FnOnce(&mut Followed) -> Result<()>) -> Result<()> {
        let npc = self.npcs.get_mut(&key).expect("a key is looked up just before");
        self.weight -= npc.weight();
        let outcome = change(npc);
        self.weight += npc.weight();
        let findings = &npc.findings;
        if !findings.breaches.is_empty() || findings.hit.is_some() || findings.disagreement.is_some() {
            self.act_on_findings(key);
        }
        outcome
    }

    fn act_on_findings(&mut self, key: NpcKey) {
        let npc = self.npcs.get_mut(&key).expect("it has just been changed");
        let doubted_after = npc.findings.doubted_after.take();
        let withdrawn = doubted_after.map_or(0, |age| npc.forget_breaches(|breach| breach.time > age));
        self.breach_count = self.breach_count.saturating_sub(withdrawn);
        let breaches = npc.take_new_breaches().to_vec();
        let disagreement = npc.findings.disagreement.take();
        let mut hit = npc.findings.hit.take();
        let name = npc.name.clone();
        let game = npc.game;
        let breakpoints = self.versions.get(npc.project()).map(|it| it.breakpoints.clone()).unwrap_or_default();
        let may_halt = !npc.is_past && !npc.is_gone && (!breakpoints.are_for_picked || self.picked == Some(key));
        if let Some(reason) = disagreement {
            self.warn(format!("Sheaf lost step with {name}, and goes on from its next snapshot. {reason}"));
        }
        if withdrawn > 0 {
            self.warn(format!("What {name} seemed to break just before that does not count."));
        }
        for breach in breaches {
            self.breach_count += 1;
            self.tell(Some(Severity::Error), format!("{name}: {}", breach.sentence()));
            if breakpoints.on_breaches {
                hit.get_or_insert((format!("`{}` is broken", breach.name), breach.at));
            }
        }
        if let Some((words, at)) = hit
            && let Some(connection) = self.games.get_mut(&game)
            && may_halt
            && connection.is_running()
            && !connection.is_paused
        {
            connection.is_paused = true;
            connection.order(&Command::Pause);
            self.tell(None, format!("The game is paused, since {words} in {name}."));
            self.halt = Some(Halt { npc: key, at, words });
            self.picked = Some(key);
            self.picks_by_game += 1;
        }
    }
}
