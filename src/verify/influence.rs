//! Which instances can bear on a question.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::effect::Fact;
use super::formula::Atom;
use super::model::Kind;
use super::possible::Possible;
use crate::engine::Machine;
use crate::module::versioned;
use crate::project::{InstanceId, Program};
use crate::text::IdVec;

/// A digest of each instance: its files, its settings and its wiring.
pub type Versions = IdVec<InstanceId, u64>;

pub fn versions_of(program: &Program, machine: &Machine) -> Versions {
    let mut versions = Versions::new();
    for (instance, linked) in program.instances.iter_with_ids() {
        let mut hasher = DefaultHasher::new();
        for (path, blob) in versioned(&linked.module.files).chain(&linked.module.linked) {
            (path, blob.fingerprint()).hash(&mut hasher);
        }
        (&linked.name, &linked.values, &linked.notices).hash(&mut hasher);
        format!("{:?}", (&linked.ports, &linked.silenced, &program.game)).hash(&mut hasher);
        // A guard on an event's name in any chart adds to what the game may send this one.
        for source in machine.sources.iter().filter(|source| source.instance == instance) {
            (machine.events.name(source.event), source.is_class, &source.payload_type).hash(&mut hasher);
        }
        versions.push(hasher.finish());
    }
    versions
}

/// It stays the same through any edit that leaves these instances as they are, and in their order.
pub fn footing_of(machine: &Machine, versions: &Versions, instances: &BTreeSet<InstanceId>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for &instance in instances {
        versions[instance].hash(&mut hasher);
    }
    machine.max_deliveries.hash(&mut hasher);
    hasher.finish()
}

/// Those that the atoms are about, all whose events can reach one of these, and all that let such events come.
pub fn upstream_of(possible: &Possible, mut instances: BTreeSet<InstanceId>, atoms: &[Atom]) -> BTreeSet<InstanceId> {
    let model = possible.model;
    instances.extend(atoms.iter().filter_map(|atom| atom.instance(&model.machine)));
    let mut events = BTreeSet::from_iter(atoms.iter().filter_map(Atom::event));
    loop {
        let size_before = instances.len() + events.len();
        for occasion in possible.occasion_ids().map(|id| &model.occasions[id]) {
            for &turn in &occasion.turns {
                let mut sent = possible.sent_in(turn).iter().filter_map(|&id| model.occasions[id].delivered());
                let is_own_timer = matches!(occasion.kind, Kind::Timer { instance, event, .. }
                    if instance == turn.instance && events.contains(&event));
                if is_own_timer || sent.any(|event| events.contains(&event)) {
                    instances.insert(turn.instance);
                }
                if instances.contains(&turn.instance) {
                    events.extend(occasion.delivered());
                }
            }
        }
        // A turn that never ends lists no sends.
        for (instance, automaton) in model.automata.iter_with_ids() {
            let mut facts = automaton.effects.iter().filter(|effect| effect.is_runaway).flat_map(|it| &it.facts);
            if facts.any(|fact| matches!(fact, Fact::Sent(_, event) if events.contains(event))) {
                instances.insert(instance);
            }
        }
        let sources = model.machine.sources.iter().filter(|source| events.contains(&source.event));
        instances.extend(sources.map(|source| source.instance));
        if instances.len() + events.len() == size_before {
            return instances;
        }
    }
}
