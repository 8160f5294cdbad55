//! Carries renames into cues. It compares a project before and after an edit, so no command needs to know of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::state_changes::StateChanges;
use super::transition_moves::{Moves, moves_between};
use super::{Cue, TimerName, TransitionName};
use crate::chart::events::{activity_events, descriptors_of};
use crate::engine::{Assumption, CHOICE_PREFIX};
use crate::expr;
use crate::module::Module;
use crate::project::{Linked, Program, Project, Renamed};
use crate::text::{Splice, apply_splices};

/// What a project calls its instances, events and states.
#[derive(Default)]
pub struct Names(Vec<Named>);

struct Named {
    path: String,
    name: String,
    module: Arc<Module>,
    /// The present name of each of the module's events.
    events: BTreeMap<String, String>,
}

/// Each new name, by the old one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Renaming {
    instances: BTreeMap<String, String>,
    events: BTreeMap<String, String>,
    /// With the instance's old name.
    states: BTreeMap<(String, String), String>,
    /// The same for variables.
    variables: BTreeMap<(String, String), String>,
    /// The same states and variables, and the instances that have moved, as saved games need them.
    pub of_saved_parts: Vec<PartRename>,
    /// Those that are gone, each with the instance's old name.
    pub lost_states: Vec<(String, String)>,
    /// By the instance's old name.
    transitions: BTreeMap<String, Moves>,
    /// For each instance by its old name, and each event of its module, the event's names before and after.
    ports: BTreeMap<String, BTreeMap<String, Shift<String>>>,
    /// Each instance's path before and after.
    paths: Vec<Shift<String>>,
    /// Once unflattened, where each one's parameters were and are.
    owners: Vec<Shift<Owner>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartRename {
    /// Its path before the edit.
    pub instance: String,
    pub of: Renamed,
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug, PartialEq)]
struct Shift<T> {
    old: T,
    new: T,
}

#[derive(Clone, Debug, PartialEq)]
struct Owner {
    /// One of the project's.
    instance: String,
    /// What stands before a member's parameter there: `Member.`, or nothing.
    prefix: String,
}

fn owner_of(project: &Project, path: &str) -> Option<Owner> {
    let mut names = Vec::new();
    let mut inside = &project.instances[..];
    for id in path.split('/') {
        let instance = inside.iter().find(|instance| instance.settings.id == id)?;
        names.push(&instance.settings.name);
        inside = &instance.module.members;
    }
    Some(Owner { instance: names[0].clone(), prefix: names[1..].iter().map(|name| format!("{name}.")).collect() })
}

impl Names {
    pub fn of(program: &Program) -> Self {
        let named = |linked: &Linked| Named {
            path: linked.path.clone(),
            name: linked.name.clone(),
            module: linked.module.clone(),
            events: linked.events().map(|(event, port)| (event.name.clone(), port.name.clone())).collect(),
        };
        Self(program.instances.iter().map(named).collect())
    }

    fn by_path(&self) -> BTreeMap<&str, &Named> {
        self.0.iter().map(|named| (named.path.as_str(), named)).collect()
    }

    /// The paths that each instance that stays has before and after.
    pub fn counterparts<'a>(&'a self, after: &'a Self) -> Vec<(&'a str, &'a str)> {
        self.pairs(after).into_iter().map(|(old, new)| (old.path.as_str(), new.path.as_str())).collect()
    }

    /// Each instance with what it has become. Grouping changes paths, but keeps the members and their order.
    fn pairs<'a>(&'a self, after: &'a Self) -> Vec<(&'a Named, &'a Named)> {
        let old_by_path = self.by_path();
        let new_by_path = after.by_path();
        let mut arrived = Vec::from_iter(after.0.iter().filter(|new| !old_by_path.contains_key(new.path.as_str())));
        let mut pairs = Vec::new();
        for old in &self.0 {
            if let Some(&new) = new_by_path.get(old.path.as_str()) {
                pairs.push((old, new));
            } else if let Some(moved) = arrived.iter().position(|new| new.module.files == old.module.files) {
                pairs.push((old, arrived.remove(moved)));
            }
        }
        pairs
    }
}

impl Renaming {
    pub fn between(before: &Names, after: &Names) -> Self {
        let mut renaming = Self::default();
        let mut new_event_names = BTreeMap::<&String, BTreeSet<&String>>::new();
        for (old, new) in before.pairs(after) {
            if old.name != new.name {
                renaming.instances.insert(old.name.clone(), new.name.clone());
                for activity in old.module.chart.iter().flat_map(|chart| chart.activities()) {
                    let [before, after] = [old, new].map(|named| activity_events(&named.name, &activity));
                    renaming.events.extend(before.into_iter().zip(after));
                }
            }
            renaming.paths.push(Shift { old: old.path.clone(), new: new.path.clone() });
            if old.path != new.path {
                let [old, new] = [old, new].map(|named| named.path.clone());
                renaming.of_saved_parts.push(PartRename { instance: String::new(), of: Renamed::Instance, old, new });
            }
            for (original, old_name) in &old.events {
                let Some(new_name) = new.events.get(original) else { continue };
                new_event_names.entry(old_name).or_default().insert(new_name);
                let ports = renaming.ports.entry(old.name.clone()).or_default();
                ports.insert(original.clone(), Shift { old: old_name.clone(), new: new_name.clone() });
            }
            let states = StateChanges::between(&old.module, &new.module);
            let part = |of, from: &String, to: &String| PartRename {
                instance: old.path.clone(),
                of,
                old: from.clone(),
                new: to.clone(),
            };
            for (old_id, new_id) in states.renamed.into_iter().chain(states.carried) {
                renaming.of_saved_parts.push(part(Renamed::State, &old_id, &new_id));
                renaming.states.insert((old.name.clone(), old_id), new_id);
            }
            for (old_name, new_name) in &states.sub_charts {
                renaming.of_saved_parts.push(part(Renamed::SubChart, old_name, new_name));
                let endings = activity_events(&old.name, old_name);
                renaming.events.extend(endings.into_iter().zip(activity_events(&new.name, new_name)));
            }
            for (old_name, new_name) in states.variables {
                renaming.of_saved_parts.push(part(Renamed::Variable, &old_name, &new_name));
                renaming.variables.insert((old.name.clone(), old_name), new_name);
            }
            renaming.lost_states.extend(states.lost.into_iter().map(|id| (old.name.clone(), id)));
            let moves = moves_between(&old.module, &new.module, |id| renaming.state_id(&old.name, id));
            if !moves.is_empty() {
                renaming.transitions.insert(old.name.clone(), moves);
            }
        }
        // An event that only some instances have renamed is a change of wiring, which a scenario should notice.
        for (old_name, new_names) in new_event_names {
            if new_names.len() == 1
                && let Some(&new_name) = new_names.first()
                && new_name != old_name
            {
                renaming.events.insert(old_name.clone(), new_name.clone());
            }
        }
        renaming
    }

    /// For recipes, which name a group as one instance.
    pub fn unflattened(&self, before: &Project, after: &Project) -> Self {
        let mut instances = BTreeMap::new();
        for old in &before.instances {
            if let Some(new) = after.instances.iter().find(|new| new.settings.id == old.settings.id) {
                instances.insert(old.settings.name.clone(), new.settings.name.clone());
            }
        }
        let mut owners = Vec::new();
        for path in self.paths.iter().filter(|path| path.old != path.new) {
            if let (Some(old), Some(new)) = (owner_of(before, &path.old), owner_of(after, &path.new)) {
                owners.push(Shift { old, new });
            }
        }
        Self { instances, owners, ..self.clone() }
    }

    /// Follows a parameter into a group, or out of one.
    pub fn parameter(&self, instance: &mut String, name: &mut String) {
        for Shift { old, new } in &self.owners {
            if old.instance == *instance
                && let Some(bare_name) = name.strip_prefix(&old.prefix)
            {
                *name = format!("{}{bare_name}", new.prefix);
                instance.clone_from(&new.instance);
                return;
            }
        }
        self.instance(instance);
    }

    pub fn path(&self, path: &mut String) {
        if let Some(shift) = self.paths.iter().find(|shift| shift.old == *path) {
            path.clone_from(&shift.new);
        }
    }

    pub fn of_instance(old: &str, new: &str) -> Self {
        Self { instances: [(old.to_owned(), new.to_owned())].into(), ..Self::default() }
    }

    /// Changes whatever names this state, and nothing else.
    pub fn probe_for_state(instance: &str, id: &str) -> Self {
        Self { states: [((instance.to_owned(), id.to_owned()), format!("{id}_"))].into(), ..Self::default() }
    }

    pub fn instance(&self, name: &mut String) {
        if let Some(new) = self.instances.get(name) {
            name.clone_from(new);
        }
    }

    /// A dotted child that is no event of its own follows its parent.
    pub fn event(&self, name: &mut String) {
        let Some((old, new)) = descriptors_of(name).find_map(|old| self.events.get_key_value(old)) else { return };
        let has_nearer_event =
            descriptors_of(name).take_while(|nearer| nearer != old).any(|nearer| self.was_port(nearer));
        if !has_nearer_event {
            name.replace_range(..old.len(), new);
        }
    }

    fn was_port(&self, name: &str) -> bool {
        self.ports.values().flat_map(BTreeMap::values).any(|port| port.old == name)
    }

    fn each_event<'a>(&self, names: impl IntoIterator<Item = &'a mut String>) {
        for name in names {
            self.event(name);
        }
    }

    pub fn renames(&self, event: &str) -> bool {
        self.events.contains_key(event)
    }

    /// As one instance calls it, whether or not the others agree. A group goes with the project.
    pub fn event_of(&self, instance: &str, name: &mut String) {
        let Some(ports) = self.ports.get(instance) else {
            self.event(name);
            return;
        };
        if let Some(port) = ports.values().find(|port| port.old == *name) {
            name.clone_from(&port.new);
        }
    }

    /// Whether the instance's module has an event of this name.
    pub fn has_original(&self, instance: &str, event: &str) -> bool {
        self.ports.get(instance).is_some_and(|ports| ports.contains_key(event))
    }

    pub fn state(&self, instance: &mut String, id: &mut String) {
        *id = self.state_id(instance, id);
        self.instance(instance);
    }

    pub fn variable(&self, instance: &mut String, name: &mut String) {
        self.code(instance, name);
        self.instance(instance);
    }

    /// Takes the instance's old name.
    pub fn state_id(&self, instance: &str, id: &str) -> String {
        match self.states.get(&(instance.to_owned(), id.to_owned())) {
            Some(new) => new.clone(),
            None => id.to_owned(),
        }
    }

    /// Takes the instance's old name. `None` for a transition that is deleted.
    pub fn transition(&self, instance: &str, old: &TransitionName) -> Option<TransitionName> {
        match self.transitions.get(instance).and_then(|moves| moves.get(old)) {
            Some(moved) => moved.clone(),
            None => Some(TransitionName { state: self.state_id(instance, &old.state), number: old.number }),
        }
    }

    /// For what happens inside one instance, which follows that instance even where the others keep the old name.
    pub(super) fn own_event(&self, instance: &str, name: &mut String) {
        let mut new_names = BTreeSet::new();
        if let Some(ports) = self.ports.get(instance) {
            new_names.extend(ports.values().filter(|port| port.old == *name).map(|port| &port.new));
        }
        match new_names.first() {
            Some(&new_name) if new_names.len() == 1 => name.clone_from(new_name),
            _ => self.event(name),
        }
    }

    /// The states and events that an expression of the instance's chart names.
    fn code(&self, instance: &str, code: &mut String) {
        if let Some(rest) = code.strip_prefix(CHOICE_PREFIX) {
            let words = Vec::from_iter(rest.split(' ').map(|word| self.state_id(instance, word)));
            *code = format!("{CHOICE_PREFIX}{}", words.join(" "));
            return;
        }
        let uses = expr::uses(code);
        let mut splices = Vec::new();
        for found in expr::variable_uses(code) {
            if let Some(new) = self.variables.get(&(instance.to_owned(), code[found.span.clone()].to_owned())) {
                splices.push(Splice { span: found.span, text: new.clone() });
            }
        }
        for span in uses.states {
            splices.push(Splice { text: self.state_id(instance, &code[span.clone()]), span });
        }
        for span in uses.sent.into_iter().map(|(name, _)| name).chain(uses.compared) {
            let mut event = code[span.clone()].to_owned();
            self.own_event(instance, &mut event);
            splices.push(Splice { span, text: event });
        }
        if let Some(renamed) = apply_splices(code, &splices) {
            *code = renamed;
        }
    }

    fn assumption(&self, instance: &str, assumption: &mut Assumption) {
        match assumption {
            Assumption::IsTrue { code } | Assumption::Fails { code } => self.code(instance, code),
            Assumption::Sends { code, event } | Assumption::SendsNext { code, event } => {
                self.code(instance, code);
                self.own_event(instance, event);
            }
            Assumption::Cancels { event } => self.own_event(instance, event),
        }
    }

    fn timer(&self, instance: &str, timer: &mut TimerName) {
        // What was read as an id may be the end of an event's name.
        let whole = timer.to_string();
        if self.renames(&whole) {
            *timer = TimerName { event: whole, id: None };
        }
        self.own_event(instance, &mut timer.event);
    }

    pub fn applied_to(&self, cue: &Cue) -> Cue {
        let mut cue = cue.clone();
        match &mut cue {
            Cue::Start | Cue::Wait(_) | Cue::Idle(_) | Cue::Tick | Cue::Seed(_) | Cue::Gone(_) | Cue::Stopped => {}
            Cue::Assuming | Cue::Answering | Cue::Recorded | Cue::Repeats => {}
            // The verifier, which can read a formula, renames within it.
            Cue::Meets(_, fair) => self.each_event(fair),
            Cue::Carries(event, _) => self.event(event),
            Cue::Fire(instance, timer) => {
                self.timer(instance, timer);
                self.instance(instance);
            }
            Cue::Assume(instance, assumption, _) => {
                self.assumption(instance, assumption);
                self.instance(instance);
            }
            Cue::Gave(instance, _, given) => {
                self.instance(instance);
                self.each_event(given.sends.iter_mut().map(|(event, _)| event));
            }
            Cue::Delivered(events) => self.each_event(events.iter_mut().map(|(event, _)| event)),
            Cue::Resume(snapshot) | Cue::Matches(snapshot) => snapshot.rename(self),
            Cue::Timers(timers) => {
                for (instance, event, _) in timers {
                    self.own_event(instance, event);
                    self.instance(instance);
                }
            }
            Cue::CameTo(states) => {
                for (instance, id) in states {
                    self.state(instance, id);
                }
            }
            Cue::Set(instance, question, value) => {
                if question.starts_with(CHOICE_PREFIX)
                    && let expr::Value::Text(outcome) = value
                {
                    *outcome = self.state_id(instance, outcome).into();
                }
                self.code(instance, question);
                self.instance(instance);
            }
            Cue::Equals(instance, variable, _) | Cue::Assign(instance, variable, _) => {
                self.variable(instance, variable)
            }
            Cue::Parameter(instance, ..) | Cue::Called(instance, _) | Cue::NotCalled(instance, _) => {
                self.instance(instance)
            }
            Cue::SetSends(instance, question, events) => {
                self.code(instance, question);
                self.instance(instance);
                self.each_event(events);
            }
            Cue::Send(event) | Cue::SendWith(event, _) | Cue::Sent(event) | Cue::NotSent(event) => self.event(event),
            Cue::Broadcast(events) => self.each_event(events),
            Cue::In(instance, id) | Cue::NotIn(instance, id) => self.state(instance, id),
        }
        cue
    }
}
