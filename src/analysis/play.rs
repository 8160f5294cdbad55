//! A playground in a job of its own. Its Lua states cannot leave their thread, so it sends pictures of itself.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::crowd::Bred;
use super::job::{Job, Progress, Wake};
use crate::engine::{Machine, Npc};
use crate::playground::{Actor, Entry, Input, Level, Playground, Point, Sign, Thing};
use crate::project::Project;
use crate::simulate::Scenario;
use crate::text::{Diagnostic, Result};
use crate::workspace::{Workspace, levels};

/// The longest between two pictures. A speed that needs more is not reached.
const TIME_TO_SIMULATE: Duration = Duration::from_millis(30);

/// Dropping it ends the job.
pub struct Playing {
    job: Job<()>,
    orders: Sender<Order>,
    pictures: Receiver<Picture>,
    /// Each order is answered by one picture, and so is the start.
    is_waiting: bool,
    picture: Option<Result<Picture>>,
}

/// Who plays, and where.
#[derive(Clone)]
pub enum Stage {
    Park(Arc<Bred>),
    Level(Arc<Level>),
}

#[derive(Default)]
pub struct Order {
    /// They come before the steps.
    pub inputs: Vec<Input>,
    pub steps: u32,
    pub watched: Option<usize>,
    /// Asks for the watched NPC's run.
    pub retells: bool,
}

/// One NPC's run so far, for the debugger.
pub struct Retold {
    pub project: String,
    /// The name and the charts of a population's member, if those are not the project's.
    pub member: Option<(String, Arc<Project>)>,
    pub scenario: Scenario,
}

/// The playground at one moment.
pub struct Picture {
    pub seconds: f64,
    /// The world's own clock, by which gestures are timed.
    pub world_seconds: f64,
    pub far_corner: Point,
    pub signs: Vec<Sign>,
    pub lacks: Vec<String>,
    pub retold: Option<Retold>,
    /// The NPCs come first, in order.
    pub things: Vec<Thing>,
    pub actors: Vec<ActorStatus>,
    pub watched: Option<Watched>,
}

pub struct ActorStatus {
    pub name: String,
    pub leading_state: String,
    /// Why it has stopped.
    pub fault: Option<Diagnostic>,
}

/// The one NPC whose states and trace were asked for.
pub struct Watched {
    pub index: usize,
    pub machine: Arc<Machine>,
    pub npc: Npc,
    /// The latest last.
    pub entries: Vec<Entry>,
}

impl Picture {
    fn of(playground: &Playground, watched: Option<usize>) -> Self {
        let world = playground.world();
        Self {
            seconds: playground.seconds(),
            world_seconds: world.seconds,
            far_corner: world.ground.far_corner,
            signs: world.signs.clone(),
            lacks: playground.lacks(),
            retold: None,
            things: world.things.clone(),
            actors: playground.actors.iter().map(ActorStatus::of).collect(),
            watched: watched.and_then(|index| Watched::of(playground, index)),
        }
    }
}

impl ActorStatus {
    fn of(actor: &Actor) -> Self {
        Self {
            name: actor.entrant.name.clone(),
            leading_state: actor.leading_state().to_owned(),
            fault: actor.record.fault.clone(),
        }
    }
}

impl Retold {
    fn of(workspace: &Workspace, playground: &Playground, npc: usize, progress: &Progress) -> Option<Self> {
        let scenario = playground.retell(npc, |share| progress.report(share))?;
        let entrant = &playground.actors[npc].entrant;
        let of_project = levels::design(workspace, &entrant.kind, entrant.mask.as_deref());
        let is_alike =
            of_project.is_ok_and(|design| design.machine.fingerprint() == entrant.design.machine.fingerprint());
        let member = if is_alike { None } else { entrant.member.clone() };
        Some(Self {
            project: entrant.kind.clone(),
            member: member.map(|charts| (entrant.name.clone(), charts)),
            scenario,
        })
    }
}

impl Watched {
    fn of(playground: &Playground, index: usize) -> Option<Self> {
        let actor = playground.actors.get(index)?;
        Some(Self {
            index,
            machine: actor.entrant.design.machine.clone(),
            npc: actor.npc.clone(),
            entries: actor.record.entries.iter().cloned().collect(),
        })
    }
}

fn started(
    workspace: &Workspace,
    project: &str,
    stage: Stage,
    mask: Option<&str>,
    progress: &Progress,
) -> Result<Playground> {
    let mut playground = match stage {
        Stage::Park(bred) => {
            let recipe = &bred.input.recipe;
            let members = &bred.population.members;
            let entrants = match mask {
                Some(mask) => bred.input.stock.masked_entrants(members, recipe, mask)?,
                None => bred.input.stock.entrants(members, recipe)?,
            };
            Playground::new(entrants, recipe.seed, true)
        }
        Stage::Level(level) => {
            let entrants = levels::entrants(workspace, project, &level, mask, &|share| progress.report(share))?;
            Playground::in_level(level, entrants)
        }
    };
    while let Some(share) = playground.admit() {
        if !progress.report(share) {
            break;
        }
    }
    Ok(playground)
}

fn obey(playground: &mut Playground, order: &Order) {
    let began = Instant::now();
    for input in &order.inputs {
        playground.take(input.clone());
    }
    for _ in 0..order.steps {
        playground.step();
        if began.elapsed() > TIME_TO_SIMULATE {
            break;
        }
    }
}

impl Playing {
    pub fn start(
        wake: impl Wake,
        workspace: Workspace,
        project: String,
        stage: Stage,
        mask: Option<String>,
        watched: Option<usize>,
    ) -> Self {
        let (orders, inbox) = channel::<Order>();
        let (outbox, pictures) = channel();
        let job = Job::start(wake.clone(), move |progress| {
            let mut playground = started(&workspace, &project, stage, mask.as_deref(), progress)?;
            let first = Order { watched, ..Order::default() };
            for order in [first].into_iter().chain(inbox) {
                obey(&mut playground, &order);
                let mut picture = Picture::of(&playground, order.watched);
                if let (true, Some(npc)) = (order.retells, order.watched) {
                    picture.retold = Retold::of(&workspace, &playground, npc, progress);
                }
                if outbox.send(picture).is_err() {
                    break;
                }
                wake();
            }
            Ok(())
        });
        Self { job, orders, pictures, is_waiting: true, picture: None }
    }

    /// Takes in the next picture, or why there will be none.
    pub fn take_results(&mut self) {
        if let Ok(picture) = self.pictures.try_recv() {
            self.picture = Some(Ok(picture));
            self.is_waiting = false;
        }
        if let Some(Err(error)) = self.job.take_result() {
            self.picture = Some(Err(error));
            self.is_waiting = false;
        }
    }

    /// Absent until all the NPCs have started.
    pub fn picture(&self) -> Option<&Result<Picture>> {
        self.picture.as_ref()
    }

    /// It comes once, with the picture of the order that asked for it.
    pub fn take_retold(&mut self) -> Option<Retold> {
        self.picture.as_mut()?.as_mut().ok()?.retold.take()
    }

    /// Of starting the NPCs, or of retelling one's run.
    pub fn share_done(&self) -> f32 {
        self.job.fraction()
    }

    /// The picture that was last asked for has not come yet.
    pub fn is_busy(&self) -> bool {
        self.is_waiting
    }

    pub fn order(&mut self, order: Order) {
        self.is_waiting = self.orders.send(order).is_ok();
    }
}
