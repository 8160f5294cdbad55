//! A view's steps as a flow graph. A node is all that is no instance's state: the queues, whose turn it is, and the
//! monitor. An edge is a branch of a turn. Sets of states flow along the edges, and merge where the queues are alike.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::effect::Fact;
use super::formula::Atom;
use super::model::{OccasionId, Turn};
use super::monitor::{Bits, Monitor, index_in};
use super::sets::Change;
use super::time::{Outcome, TimingId, Timings};
use super::view::{Branch, Label, View};
use crate::project::InstanceId;

/// What a search looks for.
#[derive(Clone, Copy)]
pub enum Aim<'a> {
    /// A move that makes one of the view's atoms true.
    Atom,
    /// A step that passes the limit on deliveries.
    Overrun,
    Violation(&'a Monitor),
    Nothing,
}

/// What the monitor carries from one position to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Watch {
    pub owed: Bits,
    /// The true ones. Between positions, only the lasting ones.
    pub atoms: Bits,
    pub timing: TimingId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Begin {
        watch: Watch,
        /// An index into the view's openers.
        opener: usize,
        /// What counts as done from the outset.
        done: Done,
    },
    Within(Progress),
    Settled(Watch, Done),
    Found,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Progress {
    occasion: OccasionId,
    turn: usize,
    ai_queue: Vec<u32>,
    game_queue: Vec<u32>,
    /// It stays 0 where no step can be endless, so that more sets merge.
    deliveries: usize,
    watch: Watch,
    done: Done,
}

impl Progress {
    fn queued(&self) -> impl Iterator<Item = OccasionId> {
        self.ai_queue.iter().chain(&self.game_queue).map(|&event| event as OccasionId)
    }

    fn dequeue(&mut self) -> Option<OccasionId> {
        let queue = if self.ai_queue.is_empty() { &mut self.game_queue } else { &mut self.ai_queue };
        if queue.is_empty() { None } else { Some(queue.remove(0) as OccasionId) }
    }

    /// `outdated` are the lasting atoms of the instance whose turn it is.
    fn after_turn(&self, label: &Label, outdated: Bits) -> Self {
        let mut next = self.clone();
        next.turn += 1;
        next.watch.atoms = (self.watch.atoms & !outdated) | label.atoms;
        for send in &label.sends {
            let queue = if send.through_game { &mut next.game_queue } else { &mut next.ai_queue };
            queue.push(send.occasion as u32);
        }
        next
    }
}

/// What a step has done toward a fair loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Done {
    /// Those that were not put off at some position.
    pub untils: Bits,
    /// The atoms of the timers that were cancelled.
    pub excuses: Bits,
    /// The view's lapsing alarms that were not pending at some point.
    pub alarms: Bits,
}

impl Done {
    pub fn includes(self, other: Self) -> bool {
        other.untils & !self.untils == 0 && other.excuses & !self.excuses == 0 && other.alarms & !self.alarms == 0
    }
}

/// How the monitor may stand after a position.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    owed: Bits,
    /// The untils that the step has not put off at some position.
    kept: Bits,
}

/// The atoms at a position. Where events are left out, any number of their positions may follow it, at which only
/// those that are `still` are true, and the last of which may be the one that settles.
#[derive(Clone, Copy)]
struct Seen {
    now: Bits,
    still: Bits,
    /// That atom, if no event is left in the view's queues.
    settled: Bits,
}

pub type NodeId = usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    deliveries_to_come: u64,
    /// It falls with each turn of an occasion.
    turn_countdown: u32,
}

#[derive(Clone, Copy)]
pub struct Edge<'a> {
    pub to: NodeId,
    pub change: Option<&'a Change>,
    pub branch: Option<(Turn, &'a Branch)>,
}

pub struct Flow<'a> {
    pub view: &'a View<'a>,
    aim: Aim<'a>,
    /// Absent where deliveries are counted instead.
    most_deliveries: Option<Vec<u64>>,
    ids: HashMap<Node, NodeId>,
    pub nodes: Vec<Node>,
    /// Every edge leads to a lower rank.
    pub ranks: Vec<Rank>,
    edges: Vec<Option<Box<[Edge<'a>]>>>,
    pub bytes: usize,
    pub timings: Timings,
    /// For each instance that has forgotten its state, how many extra branches it has caused.
    vagueness: BTreeMap<InstanceId, usize>,
}

impl<'a> Flow<'a> {
    pub fn new(view: &'a View, aim: Aim<'a>) -> Self {
        let most_deliveries = match view.most_deliveries() {
            _ if matches!(aim, Aim::Overrun) => None,
            Ok(most) if most.iter().all(|&count| count < u64::from(u32::MAX)) => Some(most),
            _ => None,
        };
        Self {
            view,
            aim,
            most_deliveries,
            ids: HashMap::default(),
            nodes: Vec::new(),
            ranks: Vec::new(),
            edges: Vec::new(),
            bytes: 0,
            timings: Timings::new(),
            vagueness: BTreeMap::new(),
        }
    }

    pub fn seeks_loop(&self) -> bool {
        matches!(self.aim, Aim::Violation(monitor) if !monitor.is_safety())
    }

    pub fn first_watch(&self) -> Watch {
        match self.aim {
            Aim::Violation(monitor) => Watch { owed: monitor.first, ..Watch::default() },
            _ => Watch::default(),
        }
    }

    pub fn id(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let queued = match &node {
            Node::Within(progress) => progress.ai_queue.len() + progress.game_queue.len(),
            _ => 0,
        };
        self.bytes += 6 * size_of::<Node>() + 16 * queued;
        let id = self.nodes.len();
        self.ranks.push(self.rank(&node));
        self.edges.push(None);
        self.nodes.push(node.clone());
        self.ids.insert(node, id);
        id
    }

    fn rank(&self, node: &Node) -> Rank {
        match node {
            Node::Begin { .. } | Node::Found => Rank { deliveries_to_come: u64::MAX, turn_countdown: 0 },
            Node::Within(progress) => Rank {
                deliveries_to_come: self.deliveries_to_come(progress),
                turn_countdown: u32::MAX - progress.turn as u32,
            },
            Node::Settled(..) => Rank { deliveries_to_come: 0, turn_countdown: 0 },
        }
    }

    fn deliveries_to_come(&self, progress: &Progress) -> u64 {
        let Some(most) = &self.most_deliveries else {
            return (self.view.model.machine.max_deliveries - progress.deliveries) as u64;
        };
        let queued: u64 = progress.queued().map(|occasion| most[occasion]).sum();
        let turns_left = &self.view.turns_on(progress.occasion)[progress.turn..];
        queued + self.view.most_after(turns_left, most)
    }

    pub fn edges(&mut self, id: NodeId) -> &[Edge<'a>] {
        if self.edges[id].is_none() {
            let edges = match self.nodes[id].clone() {
                Node::Begin { watch, opener, done } => self.open(watch, opener, done),
                Node::Within(progress) => match self.view.turns_on(progress.occasion).get(progress.turn) {
                    Some(kept) => self.take_turn(&progress, kept.turn, &self.view.branches[kept.branches]),
                    None => self.pass_position(progress),
                },
                Node::Settled(..) | Node::Found => Vec::new(),
            };
            self.bytes += size_of_val(&edges[..]);
            self.edges[id] = Some(edges.into());
        }
        self.known_edges(id)
    }

    /// If forgetful instances fill the queues in so many ways that their states would cost less, the worst of them.
    pub fn too_vague(&self) -> Option<InstanceId> {
        const MOST_BRANCHES: usize = 1000;
        if self.vagueness.values().sum::<usize>() <= MOST_BRANCHES {
            return None;
        }
        let (worst, _) = self.vagueness.iter().max_by_key(|(_, branches)| **branches)?;
        Some(*worst)
    }

    pub fn known_edges(&self, id: NodeId) -> &[Edge<'a>] {
        self.edges[id].as_deref().unwrap_or_default()
    }

    fn open(&mut self, watch: Watch, opener: usize, done: Done) -> Vec<Edge<'a>> {
        let opener = &self.view.openers[opener];
        let is_counted =
            self.most_deliveries.is_none() && self.view.model.occasions[opener.occasion].delivered().is_some();
        let progress =
            Progress { occasion: opener.occasion, deliveries: is_counted.into(), watch, done, ..Progress::default() };
        let timekeeper = &self.view.timekeeper;
        let mut nodes = Vec::new();
        if timekeeper.is_idle() {
            nodes.push(Node::Within(progress));
        } else {
            let before = self.timings.get(watch.timing);
            let absent = timekeeper.absent(before);
            for outcome in timekeeper.begin(before, opener.beginning) {
                nodes.push(self.timed(progress.clone(), outcome, absent).map_or(Node::Found, Node::Within));
            }
        }
        let mut edges = Vec::new();
        for node in nodes {
            let to = self.id(node);
            if opener.gates.is_empty() {
                edges.push(Edge { to, change: None, branch: None });
            }
            edges.extend(opener.gates.iter().map(|gate| Edge { to, change: Some(gate), branch: None }));
        }
        edges
    }

    /// Absent where the spec's rule is broken. The alarms that are `absent` count as ended too.
    fn timed(&mut self, mut progress: Progress, outcome: Outcome, absent: Bits) -> Option<Progress> {
        let Outcome::Goes(timing, ended) = outcome else { return None };
        progress.watch.timing = self.timings.id(timing);
        if self.seeks_loop() {
            progress.done.alarms |= ended | absent;
        }
        Some(progress)
    }

    fn take_turn(&mut self, progress: &Progress, turn: Turn, branches: &'a [Branch]) -> Vec<Edge<'a>> {
        let view = self.view;
        let machine = &view.model.machine;
        if branches.len() > 1 && branches[0].change.is_none() {
            *self.vagueness.entry(turn.instance).or_default() += branches.len() - 1;
        }
        let outdated = view.atoms_where(|atom| atom.is_lasting() && atom.instance(machine) == Some(turn.instance));
        let mut edges = Vec::new();
        for branch in branches {
            let mut next = progress.after_turn(&branch.label, outdated);
            if !branch.label.clockwork.is_empty() {
                let before = self.timings.get(next.watch.timing);
                let after = view.timekeeper.after_turn(before, turn.instance, &branch.label.clockwork);
                let Some(timed) = after.and_then(|outcome| self.timed(next, outcome, 0)) else { continue };
                next = timed;
            }
            let node = if matches!(self.aim, Aim::Atom) && branch.label.atoms != 0 {
                Node::Found
            } else if branch.label.is_runaway {
                continue;
            } else {
                Node::Within(next)
            };
            edges.push(Edge { to: self.id(node), change: branch.change.as_ref(), branch: Some((turn, branch)) });
        }
        edges
    }

    fn pass_position(&mut self, mut progress: Progress) -> Vec<Edge<'a>> {
        let view = self.view;
        let next = progress.dequeue();
        let seen = self.seen_at(&progress, next.is_none());
        if view.timekeeper.is_idle() {
            return self.go_on(progress, next, seen);
        }
        let mut edges = Vec::new();
        for mut outcome in self.ruled(&progress, seen) {
            if let Outcome::Goes(timing, _) = &mut outcome {
                timing.alarms.is_timer_step &= next.is_some();
            }
            match self.timed(progress.clone(), outcome, 0) {
                Some(progress) => edges.extend(self.go_on(progress, next, seen)),
                None => edges.push(Edge { to: self.id(Node::Found), change: None, branch: None }),
            }
        }
        edges
    }

    fn seen_at(&self, progress: &Progress, is_last: bool) -> Seen {
        let view = self.view;
        let occasion = &view.model.occasions[progress.occasion];
        let is_delivered =
            |atom: &Atom| occasion.delivered().is_some_and(|it| atom.is_true_of(it, occasion.payload.as_ref()));
        Seen {
            now: progress.watch.atoms | view.atoms_where(is_delivered),
            still: progress.watch.atoms & view.atoms_where(Atom::is_lasting),
            settled: if is_last { view.atoms_where(|atom| *atom == Atom::Settled) } else { 0 },
        }
    }

    fn go_on(&mut self, progress: Progress, next: Option<OccasionId>, seen: Seen) -> Vec<Edge<'a>> {
        let view = self.view;
        let is_over_limit = next.is_some() && progress.deliveries == view.model.machine.max_deliveries;
        let deliveries = progress.deliveries + usize::from(self.most_deliveries.is_none());
        let cancelled =
            progress.watch.atoms & view.atoms_where(|atom| matches!(atom, Atom::Happened(Fact::Cancelled(..))));
        let standings = match self.aim {
            Aim::Violation(monitor) => self.monitored(monitor, &progress, seen),
            _ => BTreeSet::from([Standing::default()]),
        };
        let mut edges = Vec::new();
        for Standing { owed, kept } in standings {
            let watch = Watch { owed, atoms: seen.still, ..progress.watch };
            let done = Done { untils: kept, excuses: progress.done.excuses | cancelled, ..progress.done };
            let node = match (self.aim, next) {
                (Aim::Violation(_), _) if owed == 0 => Node::Found,
                (Aim::Overrun, _) if is_over_limit => Node::Found,
                _ if is_over_limit => continue,
                (_, None) => Node::Settled(watch, done),
                (_, Some(occasion)) => {
                    Node::Within(Progress { occasion, turn: 0, deliveries, watch, done, ..progress.clone() })
                }
            };
            edges.push(Edge { to: self.id(node), change: None, branch: None });
        }
        edges
    }

    /// How the rules may stand after a position. They see no more in many left-out positions than in one.
    fn ruled(&self, progress: &Progress, Seen { now, still, settled }: Seen) -> Vec<Outcome> {
        let view = self.view;
        let mut sequences = vec![vec![now | settled]];
        if view.has_gaps && view.timekeeper.has_rules() {
            sequences.extend([vec![now, still | settled], vec![now, still, still | settled]]);
        }
        let mut outcomes = Vec::new();
        for sequence in sequences {
            let mut outcome = Outcome::Goes(self.timings.get(progress.watch.timing).clone(), 0);
            for atoms in sequence {
                let Outcome::Goes(timing, ended) = outcome else { break };
                let is_true = |atom: &Atom| view.atoms_where(|other| other == atom) & atoms != 0;
                outcome = view.timekeeper.after_position(timing, ended, is_true);
            }
            index_in(&mut outcomes, outcome);
        }
        outcomes
    }

    /// What may be owed and kept after a position.
    fn monitored(
        &self,
        monitor: &Monitor,
        progress: &Progress,
        Seen { now, still, settled }: Seen,
    ) -> BTreeSet<Standing> {
        let untils = if monitor.is_safety() { 0 } else { monitor.untils() };
        let before = BTreeSet::from([Standing { owed: progress.watch.owed, kept: progress.done.untils }]);
        let mut standings = after_position(monitor, untils, &before, now | settled);
        if self.view.has_gaps {
            let mut unsettled = after_position(monitor, untils, &before, now);
            loop {
                let more = after_position(monitor, untils, &unsettled, still);
                if more.is_subset(&unsettled) {
                    break;
                }
                unsettled.extend(more);
            }
            standings.extend(after_position(monitor, untils, &unsettled, still | settled));
        }
        standings
    }
}

/// `atoms` are those that are true at the position. Only `untils` are recorded as kept.
fn after_position(monitor: &Monitor, untils: Bits, before: &BTreeSet<Standing>, atoms: Bits) -> BTreeSet<Standing> {
    let met = monitor.met_by(atoms);
    let mut after = BTreeSet::new();
    for standing in before {
        for next in monitor.continuations(standing.owed, met) {
            after.insert(Standing { owed: next.owed, kept: standing.kept | (untils & !next.put_off) });
        }
    }
    after
}
