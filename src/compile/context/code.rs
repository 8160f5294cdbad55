//! The charts and the runtime, printed in the target's language.

use serde_json::{Value as Json, json};

use super::states::{Event, proper_states};
use crate::compile::compilation::Compilation;
use crate::compile::interfaces::Interfaces;
use crate::compile::lower::Writer;
use crate::compile::parts::Parts;
use crate::compile::runtime::{ENGINE, OPERATORS};
use crate::compile::slots::Slots;
use crate::compile::targets::Target;
use crate::compile::tree::{Access, Class, Expr};
use crate::engine::{Action, Destination, Machine, STRANGER};
use crate::project::{Renamed, saved_name};
use crate::record::protocol;

fn joined(parts: impl Iterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts).join(between)
}

pub fn charts(
    compilation: &Compilation,
    target: &Target,
    machine: &Machine,
    interfaces: &Interfaces,
    events: &[Event],
) -> Json {
    let slots = Slots::new(machine);
    let parts = Parts::new(compilation.program, &compilation.project.saved_names, machine, &slots);
    let mut constants = Vec::from_iter((0..machine.events.count() - events.len()).map(Expr::int));
    constants.extend(events.iter().map(|event| Expr::Event(event.identifier.clone())));
    let writer = Writer::new(compilation.program, machine, &slots, interfaces, &constants, target.method_case);
    let leaving = Vec::from_iter(events.iter().filter(|event| event.leaves).map(|event| event.number));
    let attention = writer.attention(&leaving);
    let bodies = writer.bodies(&parts);

    let mut ranges = Vec::new();
    for state in proper_states(machine) {
        let range = slots.range(state);
        ranges.extend([machine.states[state].instance.index(), slots.slot(state), *range.start(), *range.end()]);
    }
    let mut events_by_name = Vec::from_iter(0..machine.events.count());
    events_by_name.sort_by_key(|&event| machine.events.name(event));

    let printer = target.printer;
    json!({
        "start": printer.block(&bodies.start),
        "deliver": printer.block(&bodies.deliver),
        "deliver_timer": printer.block(&bodies.deliver_timer),
        "poll": printer.block(&bodies.poll),
        "resume": printer.block(&bodies.resume),
        "stop": printer.block(&bodies.stop),
        "fits": printer.block(&bodies.fits),
        "heard_now": printer.block(&attention.heard_now),
        "hearing": attention.hearing,
        "needs_tick": printer.block(&attention.needs_tick),
        "has_timers": has_timers(machine),
        "saved_as": saved_name(&compilation.project.saved_names, "", Renamed::Project, compilation.name),
        "part_keys": parts.keys,
        "part_names": parts.names,
        "parts": parts.numbers,
        "parts_digest": parts.digest(machine),
        "functions": joined(bodies.functions.iter().map(|function| printer.function(function)), "\n\n"),
        "slot_count": slots.all.len(),
        "live_slots": slots.live,
        "largest_number": slots.all.iter().map(|slot| slot.states.len()).max().unwrap_or(0),
        "variable_count": machine.variables.len(),
        "ranges": ranges,
        "layout": slots.layout(),
        "events_by_name": events_by_name,
        "seed_variable": machine.seed.map_or(-1, |variable| variable as i64),
        "clock_variable": machine.clock.map_or(-1, |variable| variable as i64),
        "activities": activities(machine, &slots),
        "hears_strangers": !machine.listeners[STRANGER].is_empty(),
        "makes_compounds": machine.makes_compounds(),
    })
}

fn has_timers(machine: &Machine) -> bool {
    let mut statements = machine.charted().flat_map(|instance| machine.statements_of(instance));
    statements.any(|statement| matches!(statement.action, Action::Send { to: Destination::Timer { .. }, .. }))
}

/// For each: the variable of its ticket, the slot that says whether it runs, and the events of success and of failure.
fn activities(machine: &Machine, slots: &Slots) -> Vec<usize> {
    let mut table = Vec::new();
    for chart in machine.instances.iter().flat_map(|instance| &instance.sub_charts) {
        if let Some(activity) = chart.activity {
            table.extend([activity.ticket, slots.slot(chart.root), activity.succeeded, activity.failed]);
        }
    }
    table
}

pub fn runtime(target: &Target) -> Json {
    let mut wire = json!({
        "greeting": protocol::GREETING,
        "version": protocol::VERSION,
        "max_frame_bytes": protocol::MAX_FRAME_BYTES,
    });
    for &(family, name, code) in protocol::CODES {
        wire[family][name] = code.into();
    }
    json!({"engine": members(target, &ENGINE), "operators": members(target, &OPERATORS), "wire": wire})
}

fn members(target: &Target, class: &Class) -> Json {
    let printer = target.printer;
    let functions = |access| {
        let wanted = class.functions.iter().filter(|function| function.access == access);
        joined(wanted.map(|function| printer.function(function)), "\n\n")
    };
    json!({
        "constants": joined(class.constants.iter().map(|constant| printer.constant(constant)), "\n"),
        "fields": joined(class.fields.iter().map(|field| printer.field(field)), "\n"),
        "records": joined(class.records.iter().map(|record| printer.record(record)), "\n\n"),
        "public": functions(Access::Public),
        "protected": functions(Access::Protected),
        "private": functions(Access::Private),
        "for_black_box": functions(Access::Open),
    })
}
