//! The parts of an NPC that a saved game names, so that it can be restored after a patch.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::slots::Slots;
use crate::engine::{
    Action, Block, Code, Destination, Errand, EventId, EventName, Kind, Machine, Role, StateId, Statement,
};
use crate::project::{InstanceId, Linked, Program, Renamed, SavedName, saved_name};
use crate::simulate::Holder;
use crate::text::{IdRange, short_digest};

/// The numbers stand in saved games, and in `assets/engine/Parts.java`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PartKind {
    /// The parts that follow are this instance's.
    Instance = 0,
    State = 1,
    /// A state that a history remembers.
    Record = 2,
    /// It is saved while a state is active, and only tells that it was known then.
    Mark = 3,
    Variable = 4,
    HiddenVariable = 5,
    /// That of a timer.
    Event = 6,
    SubChart = 7,
}

/// What a state begins as it is entered, and what must be begun later if a patch has added it to an active state.
pub struct Duty {
    pub part: usize,
    pub state: StateId,
    pub actions: Block,
    pub begins: Begun,
}

#[derive(Clone, Copy)]
pub enum Begun {
    Timer(EventId),
    SubChart(usize),
    /// The done events of a final state, or of a parallel one whose regions have all ended.
    Ending,
}

#[derive(Default)]
pub struct Parts {
    pub keys: Vec<String>,
    /// Two for each part, as they are now. A trace has them for a variable, and for a state that a history remembers.
    pub names: Vec<String>,
    /// Four for each part: its kind, and three that say where it is.
    pub numbers: Vec<usize>,
    pub of_instances: BTreeMap<InstanceId, usize>,
    pub of_variables: BTreeMap<usize, usize>,
    /// The mark that says that a sub-chart was running, by its root.
    pub of_roots: BTreeMap<StateId, usize>,
    duties: BTreeMap<InstanceId, Vec<Duty>>,
}

struct Lister<'a> {
    parts: &'a mut Parts,
    machine: &'a Machine,
    slots: &'a Slots<'a>,
    instance: InstanceId,
    linked: &'a Linked,
    saved_names: &'a [SavedName],
    /// How often each key has been given out.
    uses: HashMap<(PartKind, String), usize>,
    state_keys: BTreeMap<StateId, String>,
}

impl Parts {
    pub fn new(program: &Program, saved_names: &[SavedName], machine: &Machine, slots: &Slots) -> Self {
        let mut parts = Self::default();
        for instance in machine.charted() {
            let linked = &program.instances[instance];
            let (uses, state_keys) = Default::default();
            Lister { parts: &mut parts, machine, slots, instance, linked, saved_names, uses, state_keys }.list();
        }
        parts
    }

    pub fn duties_of(&self, instance: InstanceId) -> &[Duty] {
        self.duties.get(&instance).map_or(&[], Vec::as_slice)
    }

    /// Where a save has the same, nothing in it needs mending.
    pub fn digest(&self, machine: &Machine) -> u32 {
        let kinds = Vec::from_iter(machine.variables.iter().map(|it| it.kind.as_ref().map(ToString::to_string)));
        short_digest(&serde_json::json!([machine.fingerprint(), self.keys, kinds]).to_string())
    }
}

impl Lister<'_> {
    fn list(mut self) {
        let key = saved_name(self.saved_names, "", Renamed::Instance, &self.linked.path);
        let part = self.add(PartKind::Instance, key, [self.instance.index(), 0, 0]);
        self.parts.of_instances.insert(self.instance, part);
        let instance = &self.machine.instances[self.instance];
        for state in instance.states.clone() {
            self.add_state(state);
        }
        for state in instance.states.clone() {
            self.add_records(state);
            self.add_duties(state);
            self.add_ending(state);
        }
        for (number, chart) in (1..).zip(&instance.sub_charts) {
            let key = self.chart_key(number);
            self.add(PartKind::SubChart, key.clone(), [Errand::Prepare.of(number).number(), 0, 0]);
            let place = [self.slots.slot(chart.root), 1, *self.slots.range(chart.root).end()];
            let part = self.add(PartKind::Mark, format!("{key} runs"), place);
            self.parts.of_roots.insert(chart.root, part);
        }
        self.add_variables();
        for event in BTreeSet::from_iter(self.machine.statements_of(self.instance).filter_map(timer_event)) {
            self.add(PartKind::Event, self.event_key(event), [event, 0, 0]);
        }
    }

    fn add(&mut self, kind: PartKind, mut key: String, place: [usize; 3]) -> usize {
        let uses = self.uses.entry((kind, key.clone())).or_default();
        *uses += 1;
        if *uses > 1 {
            key += &format!(" #{uses}");
        }
        // Java's table has tabs between them.
        self.parts.keys.push(key.replace('\t', " "));
        self.parts.names.extend([String::new(), String::new()]);
        self.parts.numbers.push(kind as usize);
        self.parts.numbers.extend(place);
        self.parts.keys.len() - 1
    }

    fn name(&mut self, part: usize, names: [&str; 2]) {
        self.parts.names.splice(2 * part..2 * part + 2, names.map(|name| name.replace('\t', " ")));
    }

    fn place_in(&self, slot: usize, state: StateId) -> [usize; 3] {
        let (first, last) = self.slots.range(state).into_inner();
        [slot, first, last]
    }

    fn add_state(&mut self, id: StateId) {
        let state = &self.machine.states[id];
        let mut key = saved_name(self.saved_names, &self.linked.path, Renamed::State, &state.id);
        if state.id.is_empty() && state.parent != id {
            key = format!("a state in {}", self.state_keys[&state.parent]);
        }
        let sub_charts = &self.machine.instances[self.instance].sub_charts;
        if let Some(place) = sub_charts.iter().position(|chart| chart.root == id) {
            key = self.chart_key(place + 1);
        }
        if state.parent != id && !matches!(state.kind, Kind::History { .. }) {
            let part = self.add(PartKind::State, key, self.place_in(self.slots.slot(id), id));
            key = self.parts.keys[part].clone();
        }
        self.state_keys.insert(id, key);
    }

    fn add_records(&mut self, history: StateId) {
        let Some(copies) = self.slots.records.get(&history) else { return };
        let states = &self.machine.states;
        let parent = states[history].parent;
        let first = if states[parent].kind == Kind::Parallel { parent } else { parent.next() };
        for state in IdRange::new(first, states[parent].end) {
            if let Some(&copy) = copies.get(&self.slots.slot(state))
                && !matches!(states[state].kind, Kind::History { .. })
            {
                let key = format!("{} > {}", self.state_keys[&history], self.state_keys[&state]);
                let part = self.add(PartKind::Record, key, self.place_in(copy, state));
                self.name(part, [&states[history].id, &states[state].id]);
            }
        }
    }

    fn add_duties(&mut self, state: StateId) {
        for block in &self.machine.states[state].on_entry {
            for statement in block {
                let (words, actions, begins) = match (&statement.action, timer_event(statement)) {
                    (Action::Send { to: Destination::Timer { id: Code::Constant(_), .. }, .. }, Some(event)) => {
                        (format!("sets {}", self.event_key(event)), vec![statement.clone()], Begun::Timer(event))
                    }
                    (Action::Send { label: Some(label), .. }, _)
                        if let Some(address) = label.address
                            && address.errand == Errand::Prepare =>
                    {
                        let chart = self.machine.instances[self.instance].sub_chart(address.chart);
                        let verb = if chart.activity.is_some() { "does" } else { "runs" };
                        (
                            format!("{verb} {}", self.chart_key(address.chart)),
                            block.clone(),
                            Begun::SubChart(address.chart),
                        )
                    }
                    _ => continue,
                };
                let key = format!("{} {words}", self.state_keys[&state]);
                let part = self.add(PartKind::Mark, key, self.place_in(self.slots.slot(state), state));
                self.parts.duties.entry(self.instance).or_default().push(Duty { part, state, actions, begins });
            }
        }
    }

    /// A parallel state's key lists its regions, since it may end when one of them is deleted.
    fn add_ending(&mut self, id: StateId) {
        let state = &self.machine.states[id];
        if state.completion.is_none() && state.all_done.is_empty() {
            return;
        }
        let regions = BTreeSet::from_iter(state.children.iter().map(|region| self.state_keys[region].as_str()));
        let key = format!("{} ends with {}", self.state_keys[&id], Vec::from_iter(regions).join(" "));
        let part = self.add(PartKind::Mark, key, self.place_in(self.slots.slot(id), id));
        let duty = Duty { part, state: id, actions: state.all_done.clone(), begins: Begun::Ending };
        self.parts.duties.entry(self.instance).or_default().push(duty);
    }

    fn add_variables(&mut self) {
        let machine = self.machine;
        let mut listed = Vec::new();
        for (index, variable) in machine.variables.iter().enumerate().filter(|(_, it)| it.instance == self.instance) {
            let named = |name| saved_name(self.saved_names, &self.linked.path, Renamed::Variable, name);
            let key = match variable.role {
                Role::Passing | Role::Shared => continue,
                Role::Named => named(&variable.name),
                Role::Stopwatch(state) => format!("time in {}", self.state_keys[&state]),
                Role::Bound(state) => format!("data of {}", self.state_keys[&state]),
                Role::Ticket(chart) => format!("ticket of {}", self.chart_key(chart)),
                Role::Outcome(chart) => format!("outcome of {}", self.chart_key(chart)),
                Role::Counter(holder) => format!("ids in {}", named(&machine.variables[holder].name)),
            };
            let kind = if variable.role == Role::Named { PartKind::Variable } else { PartKind::HiddenVariable };
            listed.push((index, kind, key));
        }
        for (index, kind, key) in listed {
            let part = self.add(kind, key, [index, 0, 0]);
            self.parts.of_variables.insert(index, part);
            if let Some((holder, name)) = Holder::of(machine, index) {
                self.name(part, [&holder.word(), name]);
            }
        }
    }

    fn chart_key(&self, number: usize) -> String {
        let name = &self.machine.instances[self.instance].sub_chart(number).name;
        saved_name(self.saved_names, &self.linked.path, Renamed::SubChart, name)
    }

    /// The module's own name for it, which no rename in the project changes.
    fn event_key(&self, event: EventId) -> String {
        let name = self.machine.events.name(event);
        let own = self.linked.events().find(|(_, port)| port.name == name);
        own.map_or(name, |(event, _)| &event.name).to_owned()
    }
}

fn timer_event(statement: &Statement) -> Option<EventId> {
    match &statement.action {
        Action::Send { to: Destination::Timer { .. }, event: EventName::Known(event), .. } => Some(*event),
        _ => None,
    }
}
