//! A small world in which NPCs run on the engine, with the standard body and Lua classes for their `this`.

mod actor;
mod api;
mod body;
mod ground;
mod lacks;
pub mod level;
#[cfg(test)]
mod level_tests;
mod player;
mod retelling;
mod sandbox;
mod script;
#[cfg(test)]
mod tests;
mod thing;
mod values;
mod walls;
mod world;

use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

pub use actor::{Actor, Entry};
pub use body::Sign;
#[cfg(feature = "gui")]
pub use body::{FULL_HEALTH, SignKind};
pub use ground::{Point, TRUNK_RADIUS};
pub use level::Level;
pub use player::{Input, Steering};
#[cfg(feature = "gui")]
pub use script::syntax_error;
pub use thing::{Metrics, Sort, Thing};
pub use walls::Wall;
#[cfg(feature = "gui")]
pub use walls::end_of_sight;
pub use world::World;

use crate::check::check;
use crate::engine::{Engine, Machine, Time};
use crate::expr::Value;
use crate::project::{InstanceId, Linked, Program, Project};
use crate::simulate::{Scenario, machine_of};
use crate::text::{IdVec, Result};
use lacks::Lacks;
use retelling::Retelling;

pub const STEPS_PER_SECOND: u64 = 60;
/// NPCs take turns, so that each thinks ten times a second.
const STEPS_PER_THOUGHT: u64 = 6;
/// In metres a second.
pub const DEFAULT_SPEED: f64 = 1.5;

/// What NPCs that differ only in their parameters share.
#[derive(Debug)]
pub struct Design {
    pub program: Program,
    pub machine: Arc<Machine>,
    body: body::Fitting,
}

impl Design {
    pub fn of(program: Program) -> Result<Self> {
        let machine = machine_of(&program, &check(&program)).map_err(|(_, error)| error)?;
        Ok(Self { body: body::Fitting::of(&program, &machine), program, machine: Arc::new(machine) })
    }
}

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    /// What other NPCs take it for.
    pub kind: String,
    pub speed: f64,
    pub design: Arc<Design>,
    /// Each instance's parameters.
    pub values: IdVec<InstanceId, Vec<(String, Value)>>,
    pub mask: Option<String>,
    /// What it is as a member of a population.
    pub member: Option<Arc<Project>>,
}

impl Entrant {
    /// One that is just as its project says.
    pub fn plain(project: &str, number: usize, design: &Arc<Design>) -> Self {
        Self {
            name: format!("{project}-{number}"),
            kind: project.to_owned(),
            speed: DEFAULT_SPEED,
            design: design.clone(),
            values: values_of(&design.program),
            mask: None,
            member: None,
        }
    }
}

#[derive(Clone)]
enum Setting {
    Park { has_player: bool },
    Level(Arc<Level>),
}

pub struct Playground {
    world: Rc<RefCell<World>>,
    pub actors: Vec<Actor>,
    /// Those that have not started yet, the next last.
    waiting: Vec<Entrant>,
    engine: Engine,
    steps: u64,
    seed: u64,
    setting: Setting,
    /// Each with the steps that came before it. With the seed they are the whole run.
    inputs: Vec<(u64, Input)>,
    /// By project.
    lacks: BTreeMap<String, Lacks>,
    /// Those whose lacks are known.
    designs: HashSet<*const Design>,
    retold: Option<usize>,
}

pub fn values_of(program: &Program) -> IdVec<InstanceId, Vec<(String, Value)>> {
    program.instances.iter().map(parameter_values).collect()
}

fn parameter_values(linked: &Linked) -> Vec<(String, Value)> {
    linked.interface.parameters().map(|parameter| (parameter.name.clone(), linked.typed_value(parameter))).collect()
}

impl Playground {
    /// In the park.
    pub fn new(entrants: Vec<Entrant>, seed: u64, has_player: bool) -> Self {
        Self::on(Setting::Park { has_player }, entrants, seed)
    }

    /// The entrants are those of each spawn point in turn.
    pub fn in_level(level: Arc<Level>, entrants: Vec<Entrant>) -> Self {
        Self::on(Setting::Level(level), entrants, 1)
    }

    fn on(setting: Setting, mut entrants: Vec<Entrant>, seed: u64) -> Self {
        let world = match &setting {
            Setting::Park { has_player } => World::park(&entrants, seed, *has_player),
            Setting::Level(level) => World::of_level(level, &entrants, seed),
        };
        entrants.reverse();
        Self {
            world: Rc::new(RefCell::new(world)),
            actors: Vec::new(),
            waiting: entrants,
            engine: Engine::default(),
            steps: 0,
            seed,
            setting,
            inputs: Vec::new(),
            lacks: BTreeMap::new(),
            designs: HashSet::new(),
            retold: None,
        }
    }

    /// Starts one more NPC, so that a job can tell how far it has come.
    /// Returns the share that have started, unless all had.
    pub fn admit(&mut self) -> Option<f32> {
        let entrant = self.waiting.pop()?;
        // Each NPC draws numbers of its own, and other ones in a world with another seed.
        let seed = (self.seed << 16).wrapping_add(self.actors.len() as u64) as u32;
        let mut actor = Actor::new(entrant, self.actors.len(), seed, &self.world);
        if self.designs.insert(Arc::as_ptr(&actor.entrant.design)) {
            actor.add_lacks_to(self.lacks.entry(actor.entrant.kind.clone()).or_default());
        }
        if self.retold == Some(self.actors.len()) {
            actor.record.retelling = Some(Retelling::new(&actor.entrant, seed));
        }
        actor.start(&mut self.engine);
        self.actors.push(actor);
        Some(self.actors.len() as f32 / (self.actors.len() + self.waiting.len()) as f32)
    }

    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    pub fn admit_all(&mut self) {
        while self.admit().is_some() {}
    }

    /// What the NPCs that have started need, and do not get here.
    pub fn lacks(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.lacks.iter().flat_map(|(project, lacks)| lacks.sentences(project)));
        for kind in &self.world().missing_places {
            sentences.push(format!("An NPC has looked for the place `{kind}`. In a level, add an item of that kind."));
        }
        sentences
    }

    pub fn take(&mut self, input: Input) {
        self.admit_all();
        match &input {
            Input::Steer(steering) if *steering == self.world().steering => return,
            Input::Steer(steering) => self.world.borrow_mut().steering = *steering,
            Input::MakeNoise => self.world.borrow_mut().let_player_make_noise(),
            Input::Attack => self.world.borrow_mut().let_player_attack(),
            Input::Send { npc, event, payload } => {
                if let Some(actor) = self.actors.get_mut(*npc) {
                    actor.send(&mut self.engine, event, payload.clone());
                }
            }
        }
        self.inputs.push((self.steps, input));
    }

    /// All that one NPC has been told and has asked so far. The run is played again for it, so that no NPC need keep a
    /// record. `None` if `goes_on` ends that early.
    pub fn retell(&self, npc: usize, goes_on: impl Fn(f32) -> bool) -> Option<Scenario> {
        let entrants = self.actors.iter().map(|actor| actor.entrant.clone()).collect();
        let mut again = Self::on(self.setting.clone(), entrants, self.seed);
        again.retold = Some(npc);
        again.admit_all();
        let mut inputs = self.inputs.iter().peekable();
        for step in 0..=self.steps {
            while let Some((_, input)) = inputs.next_if(|(time, _)| *time == step) {
                again.take(input.clone());
            }
            if step < self.steps {
                again.step();
            }
            if !goes_on(step as f32 / self.steps.max(1) as f32) {
                return None;
            }
        }
        let actor = again.actors.get_mut(npc)?;
        let steps = actor.record.retelling.take()?.into_cues();
        Some(Scenario { mask: actor.entrant.mask.clone(), steps, ..Scenario::default() })
    }

    pub fn seconds(&self) -> f64 {
        self.steps as f64 / STEPS_PER_SECOND as f64
    }

    pub fn step(&mut self) {
        self.admit_all();
        let turn = self.steps % STEPS_PER_THOUGHT;
        self.world.borrow_mut().advance(1.0 / STEPS_PER_SECOND as f64, turn == 0);
        self.steps += 1;
        for actor in self.actors.iter_mut().skip(turn as usize).step_by(STEPS_PER_THOUGHT as usize) {
            actor.think(&mut self.engine, Time(1_000_000 * STEPS_PER_THOUGHT / STEPS_PER_SECOND));
        }
    }

    /// Returns false if `goes_on`, which is asked each second with the fraction that is done, ends it early.
    pub fn run(&mut self, seconds: u64, goes_on: impl Fn(f32) -> bool) -> bool {
        for second in 0..seconds {
            for _ in 0..STEPS_PER_SECOND {
                self.step();
            }
            if !goes_on(second as f32 / seconds as f32) {
                return false;
            }
        }
        true
    }
}
