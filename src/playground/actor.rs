//! One NPC in the playground: its charts, its classes, and what it has done.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::Entrant;
use super::body::{Nerves, Sense};
use super::lacks::Lacks;
use super::retelling::{Answer, Retelling};
use super::script::Scripts;
use super::thing::Move;
use super::world::World;
use crate::engine::{Engine, Host, Kind, Message, Note, Npc, Queued, StateId, Stimulus, Time, Wait};
use crate::expr::Value;
use crate::module::Layer;
use crate::project::InstanceId;
use crate::simulate::Cue;
use crate::text::{Diagnostic, Result};

const ENTRIES_KEPT: usize = 100;

pub struct Actor {
    pub entrant: Entrant,
    pub npc: Npc,
    pub record: Record,
    scripts: Option<Scripts>,
    nerves: Nerves,
    world: Rc<RefCell<World>>,
    thing: usize,
}

#[derive(Default)]
pub struct Record {
    /// The latest last.
    pub entries: VecDeque<Entry>,
    /// How often each event was delivered.
    counts: Vec<u32>,
    /// Why it has stopped.
    pub fault: Option<Diagnostic>,
    entered: Vec<StateId>,
    has_taken_transition: bool,
    /// Only for the NPC that a run is played again for.
    pub(super) retelling: Option<Retelling>,
}

/// A delivery on which some chart took a transition, or a tick or the start in which one entered a state.
#[derive(Clone)]
pub struct Entry {
    pub seconds: f64,
    pub message: Option<Message>,
    pub entered: Vec<StateId>,
}

struct Game<'a> {
    entrant: &'a Entrant,
    scripts: &'a Scripts,
    nerves: &'a mut Nerves,
    world: &'a RefCell<World>,
    record: &'a mut Record,
    seconds: f64,
}

impl Record {
    fn note_moment(&mut self, delivered: Option<&Queued>, seconds: f64) {
        if let Some(queued) = delivered {
            self.counts[queued.message.event] += 1;
        }
        let is_heard = std::mem::take(&mut self.has_taken_transition) && delivered.is_some();
        if self.entered.is_empty() && !is_heard {
            return;
        }
        let entered = std::mem::take(&mut self.entered);
        if self.entries.len() == ENTRIES_KEPT
            && let Some(oldest) = self.entries.pop_front()
        {
            // Its memory is used again.
            self.entered = oldest.entered;
            self.entered.clear();
        }
        self.entries.push_back(Entry { seconds, message: delivered.map(|queued| queued.message.clone()), entered });
    }
}

impl Host for Game<'_> {
    fn answer(&mut self, index: usize, arguments: &[Value], sends: &mut Vec<Message>) -> Option<Value> {
        let design = &self.entrant.design;
        let question = &design.machine.questions[index];
        if self.record.fault.is_some() {
            return None;
        }
        let answer = if design.body.answers(index) && !self.scripts.answers(question) {
            Ok(Some(self.nerves.answer(&design.body, index, &mut self.world.borrow_mut(), arguments)))
        } else {
            self.scripts.answer(question, arguments)
        };
        let sent_before = sends.len();
        self.scripts.move_sent_into(sends);
        match answer {
            Ok(Some(value)) => {
                if let Some(retelling) = &mut self.record.retelling {
                    let answer = Answer { arguments, value: &value, sends: &sends[sent_before..] };
                    retelling.note_answer(&design.machine, question, answer);
                }
                Some(value)
            }
            Ok(None) => self.parameter(question.instance, &question.name),
            Err(fault) => {
                self.record.fault = Some(fault);
                None
            }
        }
    }

    fn parameter(&mut self, instance: InstanceId, name: &str) -> Option<Value> {
        self.entrant.values[instance].iter().find(|(other, _)| other == name).map(|(_, value)| value.clone())
    }

    fn observe(&mut self, note: Note) {
        self.record.has_taken_transition |= matches!(note, Note::Took { .. });
        match note {
            Note::Entered { state } => self.record.entered.push(state),
            Note::Took { .. } | Note::GuardFalse { .. } if let Some(retelling) = &mut self.record.retelling => {
                retelling.has_stirred = true;
            }
            Note::Reached { delivered, .. } => self.record.note_moment(delivered, self.seconds),
            _ => {}
        }
    }
}

impl Actor {
    pub(super) fn new(entrant: Entrant, thing: usize, seed: u32, world: &Rc<RefCell<World>>) -> Self {
        let machine = &entrant.design.machine;
        let scripts = Scripts::new(&entrant, world, thing);
        let record = Record {
            counts: vec![0; machine.events.count()],
            fault: scripts.as_ref().err().cloned(),
            ..Record::default()
        };
        let mut npc = Npc::new(machine);
        npc.set_seed(machine, seed);
        let nerves = Nerves::new(&entrant.design.body, &mut world.borrow_mut(), thing, seed);
        Self { npc, record, scripts: scripts.ok(), nerves, world: world.clone(), thing, entrant }
    }

    pub(super) fn add_lacks_to(&self, lacks: &mut Lacks) {
        if let Some(scripts) = &self.scripts {
            lacks.add(&self.entrant.design, scripts);
        }
    }

    pub(super) fn start(&mut self, engine: &mut Engine) {
        self.attempt(|actor| actor.retold(Cue::Start, |actor| actor.step(engine, Stimulus::Start)));
    }

    pub(super) fn send(&mut self, engine: &mut Engine, event: &str, payload: Value) {
        let message = self.entrant.design.machine.events.message(event, payload);
        self.attempt(|actor| actor.deliver(engine, message));
    }

    /// The state that says most of what it is doing: that of its strategizer, or else of a decider. Of several
    /// regions the largest counts.
    pub fn leading_state(&self) -> &str {
        let design = &self.entrant.design;
        let rank = |&instance: &InstanceId| match design.program.instances[instance].interface.layer {
            Layer::Strategizer => 0,
            Layer::Decider => 1,
            _ => 2,
        };
        let machine = &design.machine;
        let Some(leader) = machine.charted().min_by_key(rank) else { return "" };
        let size_of_region = |&leaf: &StateId| {
            let is_region = |&state: &StateId| machine.states[machine.states[state].parent].kind == Kind::Parallel;
            machine
                .ancestry(leaf)
                .find(is_region)
                .map_or(0, |region| machine.states[region].end.index() - region.index())
        };
        self.npc.active_leaves(machine, leader).max_by_key(size_of_region).map_or("", |state| &machine.states[state].id)
    }

    pub fn count_of(&self, event: &str) -> u32 {
        match self.entrant.design.machine.events.id(event) {
            Some(event) => self.record.counts[event],
            None => 0,
        }
    }

    /// A fault stops this NPC where it stands.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if let Some(scripts) = &self.scripts {
            scripts.renew_budget();
        }
        if self.record.fault.is_none()
            && let Err(fault) = work(self)
        {
            self.record.fault = Some(fault);
            self.scripts = None;
            let thing = &mut self.world.borrow_mut().things[self.thing];
            thing.movement = Move::Still;
            thing.body.go_numb();
        }
    }

    /// Does the work, and notes it as a cue if this NPC is being retold.
    fn retold(&mut self, cue: Cue, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(retelling) = &mut self.record.retelling {
            retelling.begin(&cue);
        }
        let outcome = work(self);
        if let Some(retelling) = &mut self.record.retelling {
            retelling.end(cue);
        }
        outcome
    }

    fn deliver(&mut self, engine: &mut Engine, message: Message) -> Result<()> {
        if self.record.retelling.is_none() {
            return self.step(engine, Stimulus::Event(message));
        }
        let cue = Cue::send(self.entrant.design.machine.events.name_of(&message), message.payload.clone());
        self.retold(cue, |actor| actor.step(engine, Stimulus::Event(message)))
    }

    /// What no chart hears is left out, as a Godot node leaves it out.
    fn take_news(&mut self, engine: &mut Engine) -> Result<()> {
        for sense in Sense::ALL {
            let news = self.nerves.news(&mut self.world.borrow_mut(), sense);
            for (event, payload) in news {
                let events = &self.entrant.design.machine.events;
                let message = events.message(&event, payload);
                if events.is_spelled(message.event) {
                    self.deliver(engine, message)?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, engine: &mut Engine, stimulus: Stimulus) -> Result<()> {
        let Some(scripts) = &self.scripts else { return Ok(()) };
        let machine = &self.entrant.design.machine;
        let seconds = self.world.borrow().seconds;
        let mut game = Game {
            entrant: &self.entrant,
            scripts,
            nerves: &mut self.nerves,
            world: &self.world,
            record: &mut self.record,
            seconds,
        };
        let result = engine.step(machine, &mut self.npc, stimulus, &mut game);
        if let Some(fault) = self.record.fault.take() {
            return Err(fault);
        }
        result.map_err(|runaway| Diagnostic::new(runaway.describe(machine)))
    }

    /// As a compiled NPC's frame: each class looks at the world, what it sends is delivered, and then time passes.
    pub(super) fn think(&mut self, engine: &mut Engine, elapsed: Time) {
        if self.world.borrow().things[self.thing].is_caught() {
            return;
        }
        self.attempt(|actor| {
            actor.take_news(engine)?;
            actor.update_classes(engine, elapsed)?;
            actor.end_activities(engine)?;
            actor.retold(Cue::Wait(elapsed), |actor| actor.let_time_pass(engine, elapsed))
        });
    }

    fn update_classes(&mut self, engine: &mut Engine, elapsed: Time) -> Result<()> {
        let mut sent = Vec::new();
        for index in 0.. {
            let Some(scripts) = &self.scripts else { break };
            let has_updated = scripts.update(index, elapsed.milliseconds() / 1000.0)?;
            if !has_updated {
                break;
            }
            scripts.move_sent_into(&mut sent);
            for message in sent.drain(..) {
                self.deliver(engine, message)?;
            }
        }
        Ok(())
    }

    fn end_activities(&mut self, engine: &mut Engine) -> Result<()> {
        for (ticket, has_succeeded) in self.scripts.as_ref().map(Scripts::take_finished).unwrap_or_default() {
            if let Some(message) = self.npc.end_of_activity(&self.entrant.design.machine, ticket, has_succeeded) {
                self.deliver(engine, message)?;
            }
        }
        Ok(())
    }

    fn let_time_pass(&mut self, engine: &mut Engine, elapsed: Time) -> Result<()> {
        let mut wait = Wait::new(elapsed);
        loop {
            match wait.advance(&self.entrant.design.machine, &mut self.npc)? {
                Stimulus::Tick => return self.step(engine, Stimulus::Tick),
                timer => self.step(engine, timer)?,
            }
        }
    }
}
