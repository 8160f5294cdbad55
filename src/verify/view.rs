//! The model as one question needs it. Instances outside the scope forget their states, and may do whatever they do in
//! any. Events that cannot reach the scope are left out. So a view has every run that the model has, and maybe more.

use std::collections::{BTreeMap, BTreeSet};

use super::automaton::{Local, Move};
use super::effect::Send;
use super::formula::Atom;
use super::model::{Model, OccasionId, Stimulus, TICK, Turn};
use super::monitor::{Bits, bits_where};
use super::order::good_order;
use super::possible::Possible;
use super::sets::Change;
use super::time::{Beginning, Clock, ClockOp, Rule, Timekeeper};
use crate::project::InstanceId;

#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Those that keep their states.
    pub instances: BTreeSet<InstanceId>,
    /// No event is left out.
    pub has_all_events: bool,
    /// Stimuli that stay, since the run must be fair to them.
    pub fair: Vec<Vec<OccasionId>>,
    /// Any other timer may fire at any time, and any other test of `timeIn` go either way.
    pub clocks: BTreeSet<Clock>,
    /// What the game is taken to keep.
    pub assumed: Vec<Rule>,
    /// What is to be broken.
    pub rule: Option<Rule>,
}

impl Scope {
    pub fn has_rules(&self) -> bool {
        self.rule.is_some() || !self.assumed.is_empty()
    }
}

/// What the view sees of a move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    pub sends: Vec<Send>,
    /// The atoms about the instance that are true after it.
    pub atoms: Bits,
    /// That of the view's clocks.
    pub clockwork: Vec<ClockOp>,
    pub is_runaway: bool,
}

/// All the moves of one turn that have one label.
pub struct Branch {
    pub label: Label,
    /// Absent where it applies to any state, and changes none that the view holds.
    pub change: Option<Change>,
}

/// A way to begin a step.
pub struct Opener {
    pub occasion: OccasionId,
    /// It may come where one of these applies. With none, it may always come.
    pub gates: Vec<Change>,
    pub is_game_event: bool,
    pub beginning: Beginning,
    pub height: Height,
}

/// How far up the levels a step reaches.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Height {
    /// The top level that it may change.
    top: Option<usize>,
    /// The top one that it changes first.
    first: Option<usize>,
}

/// A turn that matters to the view.
#[derive(Clone, Copy)]
pub struct KeptTurn {
    pub turn: Turn,
    /// An index into the view's branches.
    pub branches: usize,
}

/// A turn that may turn out to matter.
struct Candidate {
    occasion: OccasionId,
    turn: Turn,
    matters: bool,
}

pub struct View<'a> {
    pub possible: &'a Possible<'a>,
    pub model: &'a Model,
    pub atoms: &'a [Atom],
    /// The instance at each level of a set.
    pub levels: Vec<InstanceId>,
    /// For each occasion that is not left out, the turns that matter.
    pub turns: Vec<Option<Vec<KeptTurn>>>,
    pub branches: Vec<Vec<Branch>>,
    /// The first starts the NPC, and the second idles.
    pub openers: Vec<Opener>,
    /// Some occasion that is possible is left out.
    pub has_gaps: bool,
    pub timekeeper: Timekeeper,
    changes: u32,
}

pub const START: usize = 0;
pub const IDLE: usize = 1;

impl<'a> View<'a> {
    pub fn new(possible: &'a Possible, scope: &Scope, atoms: &'a [Atom]) -> Self {
        let mut view = Self {
            possible,
            model: possible.model,
            atoms,
            levels: Vec::new(),
            turns: Vec::new(),
            branches: Vec::new(),
            openers: Vec::new(),
            has_gaps: false,
            timekeeper: Timekeeper::new(possible.model, &scope.clocks, &scope.assumed, scope.rule.as_ref()),
            changes: 0,
        };
        view.choose_turns(scope);
        view.has_gaps = possible.occasion_ids().any(|occasion| !view.keeps(occasion));
        view.levels = good_order(&scope.instances, view.meetings());
        view.add_branches();
        view.add_openers();
        view
    }

    pub fn keeps(&self, occasion: OccasionId) -> bool {
        self.turns[occasion].is_some()
    }

    pub fn turns_on(&self, occasion: OccasionId) -> &[KeptTurn] {
        self.turns[occasion].as_deref().unwrap_or_default()
    }

    pub fn all_turns(&self) -> impl Iterator<Item = Turn> {
        (0..self.turns.len()).flat_map(|occasion| self.turns_on(occasion)).map(|kept| kept.turn)
    }

    pub fn level_of(&self, instance: InstanceId) -> Option<usize> {
        self.levels.iter().position(|&other| other == instance)
    }

    pub fn label(&self, instance: InstanceId, made: Move) -> Label {
        let automaton = &self.model.automata[instance];
        let machine = &self.model.machine;
        let effect = automaton.effect(made);
        let is_true = |atom: &Atom| match atom {
            Atom::Happened(fact) => effect.facts.contains(fact),
            _ => {
                atom.instance(machine) == Some(instance)
                    && atom.is_true_in(machine, &automaton.states[made.to as usize])
            }
        };
        let sends = effect.sends.iter().copied().filter(|send| self.keeps(send.occasion)).collect();
        let clockwork = self.clockwork(instance, made).collect();
        Label { sends, atoms: self.atoms_where(is_true), clockwork, is_runaway: effect.is_runaway }
    }

    fn clockwork(&self, instance: InstanceId, made: Move) -> impl Iterator<Item = ClockOp> {
        let automaton = &self.model.automata[instance];
        let clocks = &self.timekeeper.clocks;
        let effect = if clocks.is_empty() { &automaton.effects[0] } else { automaton.effect(made) };
        effect.clockwork_with_leavings().filter(|op| clocks.contains(&op.clock(&automaton.timer_kinds)))
    }

    pub fn atoms_where(&self, is_wanted: impl Fn(&Atom) -> bool) -> Bits {
        bits_where(self.atoms, is_wanted)
    }

    /// A turn matters if it can change the scope or an atom, or send an event on which a turn matters.
    fn choose_turns(&mut self, scope: &Scope) {
        let mut kept = self.occasions_asked_for(scope);
        let mut candidates = Vec::new();
        for occasion in self.possible.occasion_ids() {
            for &turn in &self.model.occasions[occasion].turns {
                candidates.push(Candidate { occasion, turn, matters: self.changes_scope(scope, turn) });
            }
        }
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for Candidate { occasion, turn, matters } in candidates.iter_mut().rev() {
                *matters = *matters || self.possible.sent_in(*turn).iter().any(|event| kept.contains(event));
                if *matters {
                    has_grown |= kept.insert(*occasion);
                }
            }
        }
        for occasion in 0..self.model.occasions.len() {
            self.turns.push(if kept.contains(&occasion) { Some(Vec::new()) } else { None });
        }
        for Candidate { occasion, turn, matters } in candidates {
            if matters {
                self.turns[occasion].get_or_insert_default().push(KeptTurn { turn, branches: 0 });
            }
        }
    }

    /// Those that are kept even if no turn on them matters.
    fn occasions_asked_for(&self, scope: &Scope) -> BTreeSet<OccasionId> {
        let mut occasions = BTreeSet::from([self.model.start, self.model.idle]);
        occasions.extend(scope.fair.concat());
        if self.timekeeper.needs_ticks() {
            occasions.insert(TICK);
        }
        for occasion in self.possible.occasion_ids() {
            let delivered = self.model.occasions[occasion].delivered();
            let is_named = delivered.is_some() && self.atoms.iter().any(|atom| atom.event() == delivered);
            let is_timed = self.model.timer_of(occasion).is_some_and(|timer| scope.clocks.contains(&Clock::of(timer)));
            if scope.has_all_events || is_named || is_timed {
                occasions.insert(occasion);
            }
        }
        occasions
    }

    fn changes_scope(&self, scope: &Scope, turn: Turn) -> bool {
        scope.instances.contains(&turn.instance)
            && self.possible.acting_moves(turn).any(|(from, made)| {
                from != made.to
                    || self.shows_an_atom(turn.instance, made)
                    || self.clockwork(turn.instance, made).next().is_some()
            })
    }

    fn shows_an_atom(&self, instance: InstanceId, made: Move) -> bool {
        let facts = &self.model.automata[instance].effect(made).facts;
        self.atoms.iter().any(|atom| matches!(atom, Atom::Happened(fact) if facts.contains(fact)))
    }

    /// For each event, the instances that send it or take a turn on it.
    fn meetings(&self) -> Vec<BTreeSet<InstanceId>> {
        let mut meetings = vec![BTreeSet::new(); self.turns.len()];
        for occasion in (0..self.turns.len()).filter(|&occasion| occasion != self.model.start) {
            for &KeptTurn { turn, .. } in self.turns_on(occasion) {
                meetings[occasion].insert(turn.instance);
                for &event in self.possible.sent_in(turn) {
                    if self.keeps(event) {
                        meetings[event].insert(turn.instance);
                    }
                }
            }
        }
        meetings
    }

    fn change(&mut self, level: usize, mut pairs: Vec<(Local, Local)>) -> Change {
        pairs.sort_unstable();
        pairs.dedup();
        self.changes += 1;
        Change { id: self.changes, level, pairs }
    }

    fn add_branches(&mut self) {
        let mut known = foldhash::HashMap::default();
        let mut turns = self.turns.clone();
        for on_occasion in &mut turns {
            let Some(on_occasion) = on_occasion else { continue };
            for kept in on_occasion {
                kept.branches = *known.entry(kept.turn).or_insert_with(|| self.add_branches_of(kept.turn));
            }
        }
        self.turns = turns;
    }

    /// Returns their index.
    fn add_branches_of(&mut self, turn: Turn) -> usize {
        let mut by_label = BTreeMap::<_, Vec<_>>::new();
        let level = self.level_of(turn.instance);
        let mut add = |(from, made): (Local, Move)| {
            by_label.entry(self.label(turn.instance, made)).or_default().push((from, made.to))
        };
        let is_watched = |atom: &Atom| atom.is_lasting() && atom.instance(&self.model.machine) == Some(turn.instance);
        if level.is_some() || self.atoms.iter().any(is_watched) {
            for each in self.possible.moves(turn) {
                add(each);
            }
        } else {
            // Where the view does not hold the instance's state, one move that does nothing stands for them all.
            let stay = self.possible.moves(turn).find(|&(from, made)| made == Move::staying_in(from));
            for each in self.possible.acting_moves(turn).chain(stay) {
                add(each);
            }
        }
        let mut branches = Vec::with_capacity(by_label.len());
        for (label, pairs) in by_label {
            let change = level.map(|level| self.change(level, pairs));
            branches.push(Branch { label, change });
        }
        self.branches.push(branches);
        self.branches.len() - 1
    }

    fn add_openers(&mut self) {
        let plain = |occasion, beginning| Opener {
            occasion,
            gates: Vec::new(),
            is_game_event: false,
            beginning,
            height: Height::default(),
        };
        self.openers.push(plain(self.model.start, Beginning::Instant));
        for stimulus in &self.model.stimuli {
            if !self.keeps(stimulus.occasion) {
                continue;
            }
            let gates = self.gates_of(stimulus);
            self.openers.push(Opener {
                occasion: stimulus.occasion,
                gates,
                is_game_event: stimulus.is_game_event,
                beginning: self.timekeeper.beginning_of(self.model, stimulus.occasion),
                height: self.height(stimulus.occasion),
            });
        }
        if !self.timekeeper.lapsing.is_empty() {
            self.openers.push(plain(self.model.idle, Beginning::Lapse));
        }
    }

    /// It has none if one of its instances has forgotten its state, since that one may always let it come.
    fn gates_of(&mut self, stimulus: &Stimulus) -> Vec<Change> {
        let levels: Option<Vec<_>> = stimulus.gates.iter().map(|gate| self.level_of(gate.instance)).collect();
        let Some(levels) = levels else { return Vec::new() };
        let mut gates = Vec::new();
        for (level, gate) in levels.into_iter().zip(&stimulus.gates) {
            let pairs = gate.open_states().map(|state| (state, state)).collect();
            gates.push(self.change(level, pairs));
        }
        gates
    }

    fn height(&self, occasion: OccasionId) -> Height {
        let first = self.turns_on(occasion).iter().filter_map(|kept| self.level_of(kept.turn.instance)).min();
        let mut levels = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut open = vec![occasion];
        while let Some(occasion) = open.pop() {
            for branch in self.turns_on(occasion).iter().flat_map(|kept| &self.branches[kept.branches]) {
                if let Some(change) = &branch.change {
                    levels.insert(change.level);
                }
                for send in &branch.label.sends {
                    if seen.insert(send.occasion) {
                        open.push(send.occasion);
                    }
                }
            }
        }
        Height { top: levels.first().copied(), first }
    }
}
