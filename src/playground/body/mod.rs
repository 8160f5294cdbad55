//! The standard body, as `docs/standard-body.md` describes it, and the shooter's older names for it.

mod blows;
mod calls;
mod senses;
mod soldier;
mod words;

pub use blows::{Sign, SignKind};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
pub(super) use words::THING_MEMBER;

use super::ground::Point;
use super::world::World;
use crate::engine::{Machine, Question};
use crate::expr::Value;
use crate::module::standard_body::SOLDIER_MARKS;
use crate::project::Program;
use calls::{Answerer, Call};
use senses::Report;

pub const FULL_HEALTH: f64 = 100.0;

/// What the world knows of one character's body.
#[derive(Clone, Debug)]
pub struct Body {
    /// A direction, of any length.
    pub facing: Point,
    pub health: f64,
    pub faction: usize,
    pub sight: Option<Cone>,
    pub earshot: f64,
    /// The enemy that it has in sight.
    pub seen: Option<usize>,
    pub(super) route: Vec<Point>,
    is_numb: bool,
    /// A `goTo` has yet to be answered.
    is_walking: bool,
    /// Whom it has leave to attack.
    token_for: Option<usize>,
    /// What it is to be told, each with the time from which it is due.
    reports: Vec<(f64, Report)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Cone {
    pub range: f64,
    pub degrees: f64,
}

/// How the body serves one machine.
#[derive(Debug)]
pub struct Fitting {
    /// For each question.
    answerers: Vec<Option<Answerer>>,
    is_soldier: bool,
}

/// One NPC's hold on its body.
pub(super) struct Nerves {
    me: usize,
    /// Its own, so that the park's draws are the same with it and without.
    random: Xoshiro256PlusPlus,
    soldier: Option<soldier::Soldier>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            facing: Point { x: 1.0, y: 0.0 },
            health: FULL_HEALTH,
            faction: 0,
            sight: None,
            earshot: 0.0,
            seen: None,
            route: Vec::new(),
            is_numb: false,
            is_walking: false,
            token_for: None,
            reports: Vec::new(),
        }
    }
}

impl Body {
    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    /// For an NPC that has stopped for good: it holds no other up, and is told nothing more.
    pub(super) fn go_numb(&mut self) {
        self.token_for = None;
        self.reports.clear();
        self.is_numb = true;
    }

    pub fn heading(&self) -> f64 {
        Point::default().heading_to(self.facing)
    }
}

impl Fitting {
    /// As in a game, it leaves a module's calls to the module's own class.
    pub fn of(program: &Program, machine: &Machine) -> Self {
        let has_class = |question: &Question| !program.instances[question.instance].module.classes.is_empty();
        let methods =
            || machine.questions.iter().map(|question| if has_class(question) { None } else { question.method() });
        let is_soldier = SOLDIER_MARKS.iter().all(|&mark| methods().any(|method| method == Some(mark)));
        let older = if is_soldier { soldier::CALLS } else { &[] };
        let answerer = |method: Option<&str>| {
            let (_, answerer) = older.iter().chain(calls::CALLS).find(|(name, _)| Some(*name) == method)?;
            Some(*answerer)
        };
        Self { answerers: methods().map(answerer).collect(), is_soldier }
    }

    pub fn answers(&self, question: usize) -> bool {
        self.answerers[question].is_some()
    }

    pub fn sends(&self, event: &str) -> bool {
        let older = if self.is_soldier { soldier::EVENTS } else { &[] };
        let first_word = event.split('.').next().unwrap_or(event);
        words::EVENTS.contains(&first_word) || older.contains(&event)
    }
}

/// The kinds of news, in the order in which a thought takes them. Each is looked for after the last was delivered,
/// since that may have begun another move.
#[derive(Clone, Copy)]
pub(super) enum Sense {
    Legs,
    Reports,
    Sight,
}

impl Sense {
    pub const ALL: [Self; 3] = [Self::Legs, Self::Reports, Self::Sight];
}

impl Nerves {
    pub fn new(fitting: &Fitting, world: &mut World, me: usize, seed: u32) -> Self {
        let soldier = if fitting.is_soldier { Some(soldier::Soldier::equipped(world, me)) } else { None };
        Self { me, random: Xoshiro256PlusPlus::seed_from_u64(seed.into()), soldier }
    }

    pub fn answer(&mut self, fitting: &Fitting, question: usize, world: &mut World, arguments: &[Value]) -> Value {
        let Some(answerer) = fitting.answerers[question] else { return Value::Null };
        answerer(&mut Call { world, me: self.me, random: &mut self.random, arguments })
    }

    /// Events with their payloads.
    pub fn news(&mut self, world: &mut World, sense: Sense) -> Vec<(String, Value)> {
        let reports = match sense {
            Sense::Legs => Vec::from_iter(world.end_of_move(self.me)),
            Sense::Reports => world.take_due_reports(self.me),
            Sense::Sight => Vec::from_iter(world.look_for_enemies(self.me)),
        };
        let mut news = Vec::new();
        if let (Some(soldier), Sense::Reports) = (&mut self.soldier, sense) {
            news.extend(soldier.moves_seen(world, self.me));
        }
        for report in &reports {
            news.push(words::event_of(world, report));
            if self.soldier.is_some() {
                news.extend(soldier::events_of(world, report));
            }
        }
        news
    }
}
