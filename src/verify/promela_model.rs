//! The model in Promela. Each position of a run is one atomic sequence, which a claim sees whole.

use std::collections::{BTreeMap, BTreeSet};

use super::automaton::{Local, Move};
use super::formula::Atom;
use super::model::{Kind, Model, OccasionId, Stimulus, Turn};
use super::monitor::index_in;
use super::possible::Possible;
use super::view::{Scope, View};
use crate::engine::{Datum, Npc, Vague};
use crate::project::InstanceId;
use crate::text::one_line;

pub struct Writer<'a> {
    model: &'a Model,
    possible: Possible<'a>,
    atoms: Vec<Atom>,
    fair: Vec<Vec<OccasionId>>,
}

pub fn comment(text: &str) -> String {
    format!("/* {} */", one_line(text).replace("*/", "* /").replace("/*", "/ *"))
}

/// The number keeps names apart, and the prefix keeps them from Promela's and C's own.
fn identifier(prefix: char, number: usize, name: &str) -> String {
    let mut identifier = format!("{prefix}{number}_");
    for character in name.chars().take(40) {
        identifier.push(if character.is_ascii_alphanumeric() { character } else { '_' });
    }
    identifier
}

fn type_for(largest: usize) -> &'static str {
    if largest <= u8::MAX.into() { "byte" } else { "int" }
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, possible: Possible::new(model, &BTreeSet::new()), atoms: Vec::new(), fair: Vec::new() }
    }

    /// Returns the variable for each.
    pub fn declare_atoms(&mut self, atoms: &[Atom]) -> Vec<String> {
        let mut variables = Vec::new();
        for atom in atoms {
            variables.push(format!("atom{}", index_in(&mut self.atoms, atom.clone())));
        }
        variables
    }

    /// Returns the variable for each.
    pub fn declare_fairness(&mut self, groups: &[Vec<OccasionId>]) -> Vec<String> {
        let mut variables = Vec::new();
        for group in groups {
            variables.push(format!("fair{}", index_in(&mut self.fair, group.clone())));
        }
        variables
    }

    fn variable(&self, instance: InstanceId) -> String {
        identifier('i', instance.index(), &self.model.machine.instances[instance].name)
    }

    fn occasion(&self, id: OccasionId) -> String {
        match self.model.occasions[id].kind {
            Kind::Start => "START".to_owned(),
            Kind::Idle => "IDLE".to_owned(),
            Kind::Tick => "TICK".to_owned(),
            Kind::Event(event) => identifier('e', id, self.model.machine.events.name(event)),
            Kind::Timer { event, .. } => identifier('t', id, self.model.machine.events.name(event)),
        }
    }

    fn is_among(&self, instance: InstanceId, states: impl Iterator<Item = Local>) -> String {
        let tests = Vec::from_iter(states.map(|state| format!("{} == {state}", self.variable(instance))));
        if tests.is_empty() { "false".to_owned() } else { format!("({})", tests.join(" || ")) }
    }

    fn may_come(&self, stimulus: &Stimulus) -> String {
        let tests = Vec::from_iter(stimulus.gates.iter().map(|gate| self.is_among(gate.instance, gate.open_states())));
        if tests.is_empty() { "true".to_owned() } else { tests.join(" || ") }
    }

    /// The most deliveries in a step, if that is known to be within the limit. They then need no counting.
    fn delivery_bound(&self) -> Option<usize> {
        let scope = Scope { has_all_events: true, ..Scope::default() };
        let by_occasion = View::new(&self.possible, &scope, &[]).most_deliveries().ok()?;
        let most = usize::try_from(by_occasion.into_iter().max()?).ok()?;
        if most <= self.model.machine.max_deliveries { Some(most) } else { None }
    }

    pub fn model_text(&self) -> String {
        let limit = self.model.machine.max_deliveries;
        let bound = self.delivery_bound();
        let counts_deliveries = bound.is_none();
        let mut text = self.declarations(bound.unwrap_or(limit));
        text += "\nactive proctype npc() {\n  do\n  :: atomic {\n";
        text += &self.choice_of_occasion(counts_deliveries);
        text += &self.before_turns();
        text += &self.turns();
        text += "    settled = len(ai) + len(game) == 0;\n";
        if counts_deliveries {
            text += &format!("    runaway = runaway || (!settled && deliveries == {limit});\n");
            text += "    deliveries = (settled -> 0 : deliveries);\n";
        }
        text += &self.after_turns();
        text += "    occasion = 0;\n    assert(!runaway)\n  }\n  od\n}\n";
        text
    }

    fn declarations(&self, capacity: usize) -> String {
        let model = self.model;
        let mut text = String::new();
        for id in BTreeSet::from_iter(self.possible.occasion_ids().chain(self.fair.concat())) {
            let payload = model.occasions[id].payload.as_ref().map(|it| format!(" {}", comment(&Vague::words(it))));
            text += &format!("#define {} {id}{}\n", self.occasion(id), payload.unwrap_or_default());
        }
        for instance in model.machine.charted() {
            let states = &model.automata[instance].states;
            text += &format!("\n{} {};\n", type_for(states.len()), self.variable(instance));
            for (local, npc) in states.iter().enumerate().skip(1) {
                text += &format!("  {}\n", comment(&format!("{local}: {}", self.describe(instance, npc))));
            }
        }
        let occasion_type = type_for(model.occasions.len());
        let game_capacity = if self.uses_game_queue() { capacity } else { 1 };
        text += &format!("\nchan ai = [{capacity}] of {{ {occasion_type} }};\n");
        text += &format!("chan game = [{game_capacity}] of {{ {occasion_type} }};\n");
        text += &format!("{occasion_type} occasion;\n");
        text += &format!("{} deliveries;\n", type_for(model.machine.max_deliveries));
        text += "bit started, settled, runaway;\n";
        for index in 0..self.atoms.len() {
            text += &format!("bit atom{index};\n");
        }
        for index in 0..self.fair.len() {
            text += &format!("bit fair{index};\n");
        }
        text += "\ninline send(queue, event) {\n  if\n";
        text += &format!("  :: len(queue) < {capacity} -> queue!event\n");
        text += "  :: else -> runaway = true\n  fi\n}\n";
        text
    }

    fn describe(&self, instance: InstanceId, npc: &Npc) -> String {
        let machine = &*self.model.machine;
        let leaves = npc.active_leaves(machine, instance).map(|state| machine.states[state].id.clone());
        let timers = npc.timers().iter().map(|timer| format!("timer {}", machine.events.name_of(&timer.message)));
        let tracked = machine
            .variables_of(instance)
            .filter(|(it, _)| self.model.precision.tracked.contains_key(&Datum::Variable(*it)));
        let values = tracked.map(|(variable, name)| format!("{name} {}", Vague::words(&npc.variables()[variable])));
        Vec::from_iter(leaves.chain(timers).chain(values)).join(", ")
    }

    fn uses_game_queue(&self) -> bool {
        let effects = self.model.automata.iter().flat_map(|automaton| &automaton.effects);
        effects.flat_map(|effect| &effect.sends).any(|send| send.through_game)
    }

    fn choice_of_occasion(&self, counts_deliveries: bool) -> String {
        let mut text = "    if\n    :: !started -> occasion = START; started = true\n".to_owned();
        for stimulus in self.model.stimuli.iter().filter(|stimulus| self.possible.occasions[stimulus.occasion]) {
            let is_counted = counts_deliveries && self.model.occasions[stimulus.occasion].delivered().is_some();
            let count = if is_counted { "; deliveries = 1" } else { "" };
            let may_come = self.may_come(stimulus);
            let occasion = self.occasion(stimulus.occasion);
            text += &format!("    :: settled && ({may_come}) -> occasion = {occasion}{count}\n");
        }
        let count = if counts_deliveries { "; deliveries++" } else { "" };
        text += &format!("    :: nempty(ai) -> ai?occasion{count}\n");
        text += &format!("    :: empty(ai) && nempty(game) -> game?occasion{count}\n");
        text += "    fi;\n";
        text
    }

    fn before_turns(&self) -> String {
        let mut text = String::new();
        for (index, atom) in self.atoms.iter().enumerate() {
            if matches!(atom, Atom::Happened(_)) {
                text += &format!("    atom{index} = false;\n");
            }
        }
        for (index, group) in self.fair.iter().enumerate() {
            let mut comes = String::new();
            let mut may_come = Vec::new();
            for stimulus in self.model.stimuli.iter().filter(|stimulus| group.contains(&stimulus.occasion)) {
                comes += &format!("occasion == {} || ", self.occasion(stimulus.occasion));
                may_come.push(self.may_come(stimulus));
            }
            text += &format!("    fair{index} = settled && ({comes}!({}));\n", may_come.join(" || "));
        }
        text
    }

    fn after_turns(&self) -> String {
        let mut text = String::new();
        for (index, atom) in self.atoms.iter().enumerate() {
            let value = match (atom, atom.instance(&self.model.machine)) {
                (Atom::Happened(_), _) => continue,
                (Atom::Settled, _) => "settled".to_owned(),
                (_, Some(instance)) => self.is_true_in(instance, atom),
                (_, None) => self.is_delivered(atom),
            };
            text += &format!("    atom{index} = {value};\n");
        }
        text
    }

    fn is_delivered(&self, atom: &Atom) -> String {
        let mut text = String::new();
        for id in self.possible.occasion_ids() {
            let occasion = &self.model.occasions[id];
            if occasion.delivered().is_some_and(|event| atom.is_true_of(event, occasion.payload.as_ref())) {
                text += &format!("occasion == {} || ", self.occasion(id));
            }
        }
        text + "false"
    }

    fn is_true_in(&self, instance: InstanceId, atom: &Atom) -> String {
        let npcs = &self.model.automata[instance].states;
        let is_true = |&local: &Local| atom.is_true_in(&self.model.machine, &npcs[local as usize]);
        self.is_among(instance, (0..npcs.len() as Local).filter(is_true))
    }

    fn turns(&self) -> String {
        let mut text = "    if\n".to_owned();
        for id in self.possible.occasion_ids() {
            let turns: String = self.model.occasions[id].turns.iter().map(|&turn| self.turn(turn)).collect();
            if !turns.is_empty() {
                text += &format!("    :: occasion == {} ->\n{turns}", self.occasion(id));
            }
        }
        text + "    :: else -> skip\n    fi;\n"
    }

    /// Empty if the turn never does anything.
    fn turn(&self, turn: Turn) -> String {
        let mut by_state = BTreeMap::<Local, BTreeSet<String>>::new();
        for (from, made) in self.possible.acting_moves(turn) {
            by_state.entry(from).or_default().insert(self.actions(turn.instance, from, made));
        }
        let variable = self.variable(turn.instance);
        let mut options = String::new();
        for (from, alternatives) in by_state {
            if alternatives.iter().all(|actions| actions == "skip") {
                continue;
            }
            for actions in alternatives {
                options += &format!("      :: {variable} == {from} -> {actions}\n");
            }
        }
        if options.is_empty() { options } else { format!("      if\n{options}      :: else -> skip\n      fi;\n") }
    }

    fn actions(&self, instance: InstanceId, from: Local, made: Move) -> String {
        let effect = self.model.automata[instance].effect(made);
        let mut actions = Vec::new();
        if from != made.to {
            actions.push(format!("{} = {}", self.variable(instance), made.to));
        }
        for send in &effect.sends {
            let queue = if send.through_game { "game" } else { "ai" };
            actions.push(format!("send({queue}, {})", self.occasion(send.occasion)));
        }
        for (index, atom) in self.atoms.iter().enumerate() {
            if matches!(atom, Atom::Happened(fact) if effect.facts.contains(fact)) {
                actions.push(format!("atom{index} = true"));
            }
        }
        for (index, group) in self.fair.iter().enumerate() {
            if self.model.excuse(group).is_some_and(|fact| effect.facts.contains(&fact)) {
                actions.push(format!("fair{index} = true"));
            }
        }
        if effect.is_runaway || effect.piles_up_timers() {
            actions.push("runaway = true".to_owned());
        }
        if actions.is_empty() { "skip".to_owned() } else { actions.join("; ") }
    }
}
