//! One of a game's NPCs: its pages, and how far Sheaf can vouch for what it shows of it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::design::{Design, Edition};
use super::shadow::{Findings, Mark, Parting, Shadow};
use super::versions::Fit;
use crate::engine::Time;
use crate::expr::Value;
use crate::record::protocol::MAX_FRAME_BYTES;
use crate::record::{Cast, Page, Passage, PassageKind, Reader};
use crate::text::{Result, refuse};
use crate::verify::Breach;

/// What a page, or an NPC, takes beside its content.
const OVERHEAD_BYTES: usize = 256;
/// So many are read again once their charts are known.
const PAGES_READ_AGAIN: usize = 8;

/// Sheaf's own number for an NPC, of whichever game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NpcKey(pub u64);

#[derive(Clone)]
pub struct KeptPage {
    pub number: u64,
    /// The NPC's age at the end of its last entry.
    pub ends: Time,
    pub begins: Time,
    pub page: Page,
    pub design: Option<Arc<Design>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    NotStarted,
    InStep,
    /// With the reason, if it ran away.
    Stopped(Option<String>),
    /// The simulator did otherwise than the game, for this reason. A snapshot mends that.
    OutOfStep(String),
    /// Sheaf does not have its charts, and knows only the states that its checks name.
    UnknownCharts,
}

pub struct Followed {
    pub game: usize,
    /// How many games had gone by the time that it came.
    pub departures_before: usize,
    /// The game's number for it.
    pub id: u64,
    pub name: String,
    pub fit: Fit,
    pub pages: VecDeque<Arc<KeptPage>>,
    pub reader: Reader,
    pub shadow: Option<Shadow>,
    pub standing: Standing,
    pub age: Time,
    pub findings: Findings,
    /// The first of each spec.
    pub breaches: Vec<Breach<Mark>>,
    /// What is coming was recorded before the connection was made, and sets off no breakpoint.
    pub is_past: bool,
    pub is_gone: bool,
    /// The edition whose parameters it has been given.
    pub tuned_to: Option<Arc<Edition>>,
    /// For a parameter whose edits the game has not echoed yet, each value that it may have. The last is the newest.
    pub unechoed: BTreeMap<(String, String), Vec<Value>>,
    /// It grows with each change that a list would show.
    pub changes: u64,
}

impl KeptPage {
    pub fn weight(&self) -> usize {
        self.page.bytes.len() + OVERHEAD_BYTES
    }
}

impl Followed {
    pub fn new(game: usize, id: u64, cast: Cast, departures_before: usize) -> Self {
        Self {
            game,
            departures_before,
            id,
            name: String::new(),
            fit: Fit::default(),
            pages: VecDeque::new(),
            reader: Reader::new(cast),
            shadow: None,
            standing: Standing::NotStarted,
            age: Time(0),
            findings: Findings::default(),
            breaches: Vec::new(),
            is_past: false,
            is_gone: false,
            tuned_to: None,
            unechoed: BTreeMap::new(),
            changes: 0,
        }
    }

    pub fn cast(&self) -> &Cast {
        &self.reader.cast
    }

    pub fn project(&self) -> &str {
        &self.cast().legend.project
    }

    /// As the game last told them, each with its instance and its name.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        let all = self.cast().legend.parameters.iter().zip(&self.reader.holdings.parameters);
        all.filter_map(|((instance, name), value)| Some((self.cast().instance_if_on(*instance)?, name.as_str(), value)))
    }

    pub fn parameter(&self, instance: &str, name: &str) -> Option<&Value> {
        self.parameters().find(|(owner, other, _)| (*owner, *other) == (instance, name)).map(|(.., value)| value)
    }

    /// Returns whether it is to follow the project's change of a parameter. It does not if it has a value of its own.
    pub fn follows_edit(&mut self, name: &(String, String), old: &Value, new: &Value) -> bool {
        let (instance, parameter) = name;
        let Some(in_game) = self.parameter(instance, parameter).cloned() else { return false };
        let mut values = self.unechoed.remove(name).unwrap_or_default();
        if in_game == *old {
            values = vec![in_game];
        } else if values.last() != Some(old) || !values.contains(&in_game) {
            return false;
        }
        values.push(new.clone());
        self.unechoed.insert(name.clone(), values);
        true
    }

    /// About how much memory it takes, with its last page, which has room to grow, and none before that.
    pub fn weight(&self) -> usize {
        let legend = &self.cast().legend;
        let items = legend.parameters.len() + legend.slots.len() + legend.variables.len();
        let last_page = self.pages.back().map_or(0, |page| 2 * page.weight());
        8 * OVERHEAD_BYTES + 64 * items + self.reader.holdings.weight + last_page
    }

    /// For an NPC that has been given new charts.
    pub fn recast(&mut self, cast: Cast) {
        self.reader = Reader::new(cast);
        self.shadow = None;
        self.standing = Standing::NotStarted;
        self.fit = Fit::default();
        self.findings = Findings::default();
    }

    /// Where its charts have only now become known, its last pages are read again.
    pub fn take_fit(&mut self, fit: Fit) -> Result<()> {
        self.changes += 1;
        let reads_again = self.fit.design.is_none() && fit.design.is_some();
        self.fit = Fit { design: fit.design.or(self.fit.design.take()), ..fit };
        if reads_again {
            self.reader = Reader::new(self.cast().clone());
        }
        let own_pages = self.pages.iter().rev().take_while(|kept| kept.page.cast == *self.cast()).count();
        for place in self.pages.len() - own_pages..self.pages.len() {
            Arc::make_mut(&mut self.pages[place]).design.clone_from(&self.fit.design);
            if reads_again && place + PAGES_READ_AGAIN >= self.pages.len() {
                self.read(place, 0)?;
            }
        }
        self.findings.hit = None;
        Ok(())
    }

    pub fn add_page(&mut self, is_after_gap: bool, bytes: Vec<u8>) -> Result<()> {
        let number = self.pages.back().map_or(0, |last| last.number + 1);
        let page = Page { cast: self.cast().clone(), is_after_gap, bytes };
        let design = self.fit.design.clone();
        self.pages.push_back(Arc::new(KeptPage { number, begins: self.age, ends: self.age, page, design }));
        self.read(self.pages.len() - 1, 0)
    }

    pub fn add_to_page(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(last) = self.pages.back_mut() else { refuse!("It goes on with a page that it has not begun.") };
        let first = last.page.bytes.len();
        if last.page.cast != self.reader.cast || first + bytes.len() > MAX_FRAME_BYTES {
            refuse!("It has a page of more than 2 MB, which is the limit, or of two sets of charts.");
        }
        Arc::make_mut(last).page.bytes.extend(bytes);
        self.read(self.pages.len() - 1, first)
    }

    /// Nothing has happened to it up to this age.
    pub fn let_time_pass(&mut self, age: Time) {
        self.age = self.age.max(age);
        if let Some(shadow) = &mut self.shadow {
            shadow.let_time_pass(self.age, &mut self.findings);
        }
    }

    /// Returns how many there were.
    pub fn forget_breaches(&mut self, is_void: impl Fn(&Breach<Mark>) -> bool) -> usize {
        self.changes += 1;
        self.breaches.extract_if(.., |breach| is_void(breach)).count()
    }

    /// Returns the breaches that are its first of their specs.
    pub fn take_new_breaches(&mut self) -> &[Breach<Mark>] {
        let known = self.breaches.len();
        for breach in self.findings.breaches.drain(..) {
            if self.breaches.iter().all(|other| other.name != breach.name) {
                self.breaches.push(breach);
                self.changes += 1;
            }
        }
        &self.breaches[known..]
    }

    fn read(&mut self, place: usize, first: usize) -> Result<()> {
        let kept = Arc::make_mut(&mut self.pages[place]);
        let Self { reader, shadow, standing, findings, fit, .. } = self;
        if first == 0 && kept.page.is_after_gap {
            reader.lose_track();
        }
        if let Some(shadow) = shadow {
            shadow.refresh();
        }
        let mut begins = if reader.is_following() { Some(reader.age) } else { None };
        let outcome = reader.read(&kept.page.bytes, first, |passage| {
            if let PassageKind::Beginning(age) = passage.kind {
                begins.get_or_insert(age);
            }
            let at = Mark { page: kept.number, offset: passage.offset, moment: 0 };
            match &fit.design {
                Some(design) => follow(design, passage, at, shadow, standing, findings),
                None => *standing = Standing::UnknownCharts,
            }
        });
        if outcome.is_err() {
            // What is kept must stay readable.
            kept.page.bytes.truncate(first);
        }
        if shadow.is_none() && fit.design.is_some() {
            reader.lose_track();
        }
        if first == 0 {
            kept.begins = begins.unwrap_or(reader.age);
        }
        kept.ends = reader.age;
        self.age = self.age.max(reader.age);
        self.changes += 1;
        outcome
    }
}

fn follow(
    design: &Arc<Design>,
    passage: Passage,
    at: Mark,
    shadow: &mut Option<Shadow>,
    standing: &mut Standing,
    findings: &mut Findings,
) {
    let outcome = match (passage.kind, shadow.take()) {
        (PassageKind::Beginning(age), _) => Shadow::new(design.clone(), age, passage.cues, at, findings),
        (PassageKind::Sequel, Some(mut going)) => going.follow(passage.cues, at, findings).map(|()| going),
        (PassageKind::Sequel, None) => return,
        (PassageKind::Stop, _) => {
            if !matches!(standing, Standing::Stopped(_)) {
                *standing = Standing::Stopped(None);
            }
            return;
        }
    };
    *standing = match outcome {
        Ok(going) => {
            *shadow = Some(going);
            Standing::InStep
        }
        Err(Parting::Runaway(reason)) => Standing::Stopped(Some(reason)),
        Err(Parting::Disagreement(reason)) => {
            findings.note_disagreement(&reason);
            Standing::OutOfStep(reason)
        }
    };
}
