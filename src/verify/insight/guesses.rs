//! Specs that are worth trying, from the shape of the charts and from random runs.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::engine::{EventId, Machine, StateId};
use crate::project::InstanceId;
use crate::verify::claim::Claim;
use crate::verify::effect::Fact;
use crate::verify::formula::Name;
use crate::verify::model::Model;
use crate::verify::play::{Ending, Player};
use crate::verify::property::EVERYTHING;
use crate::verify::spec::Spec;

const MOST_OF_A_KIND: usize = 6;
const WALKS: usize = 40;
const STEPS_IN_A_WALK: usize = 100;
const OPPOSITES: [[&str; 2]; 4] = [["start", "stop"], ["started", "stopped"], ["begin", "end"], ["open", "cease"]];

/// Each with a name for it.
pub fn all(model: &Model) -> Vec<(String, Spec)> {
    let mut all = Vec::new();
    for kind in [exclusions(model), stops(&model.machine), answers(model)] {
        for (name, claim) in kind.into_iter().take(MOST_OF_A_KIND) {
            let is_eventual = matches!(claim, Claim::Eventually(..));
            let fair = if is_eventual { vec![EVERYTHING.to_owned()] } else { Vec::new() };
            let name = name.replace(|character: char| !character.is_alphanumeric() && !"._-".contains(character), " ");
            all.push((name, Spec { claim, fair, mask: model.machine.mask.clone(), ..Spec::default() }));
        }
    }
    all
}

fn active(machine: &Machine, state: StateId) -> Name {
    let state = &machine.states[state];
    Name::Active(machine.instances[state.instance].name.clone(), state.id.clone())
}

fn event(machine: &Machine, event: EventId) -> String {
    Name::Event(machine.events.name(event).to_owned()).to_string()
}

/// The active states at the settled points of some random runs, less those that the NPC starts in.
fn samples(model: &Model) -> Vec<Vec<StateId>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut player = Player::new(model);
    let mut samples = Vec::new();
    let mut first = BTreeSet::new();
    for _ in 0..WALKS {
        let mut locals = model.unstarted();
        for step in 0..STEPS_IN_A_WALK {
            let open = Vec::from_iter(model.stimuli.iter().filter(|stimulus| stimulus.may_come(&locals)));
            let occasion = open.choose(&mut random).iter().find(|_| step > 0).map_or(model.start, |it| it.occasion);
            if player.choose(&locals, occasion, |count| random.random_range(0..count)) != Ending::Settled {
                break;
            }
            locals.clone_from(&player.locals);
            let states = model.machine.charted().flat_map(|instance| {
                model.automata[instance].states[locals[instance] as usize].active_states(&model.machine, instance)
            });
            if step == 0 {
                first.extend(states);
            } else {
                samples.push(Vec::from_iter(states.filter(|state| !first.contains(state))));
            }
        }
    }
    samples
}

/// Pairs of states that are each often active, and never or hardly ever together. One for each two instances.
fn exclusions(model: &Model) -> Vec<(String, Claim)> {
    const MOST_STATES: usize = 150;
    let machine = &model.machine;
    let samples = samples(model);
    let mut seen_in = BTreeMap::<StateId, BTreeSet<usize>>::new();
    for (index, state) in samples.iter().enumerate().flat_map(|(index, all)| all.iter().map(move |it| (index, it))) {
        seen_in.entry(*state).or_default().insert(index);
    }
    let mut states = Vec::from_iter(seen_in);
    states.sort_by_key(|(_, seen)| std::cmp::Reverse(seen.len()));
    states.truncate(MOST_STATES);
    let mut pairs = Vec::new();
    for (at, (first, seen)) in states.iter().enumerate() {
        for (second, others) in &states[at + 1..] {
            let by_chance = seen.len() * others.len() / samples.len();
            let is_apart = machine.states[*first].instance != machine.states[*second].instance;
            if is_apart && by_chance > 0 && 20 * seen.intersection(others).count() <= by_chance {
                pairs.push((std::cmp::Reverse(by_chance), *first.min(second), *first.max(second)));
            }
        }
    }
    pairs.sort_unstable();
    let mut instances = BTreeSet::new();
    pairs.retain(|&(_, first, second)| instances.insert([first, second].map(|state| machine.states[state].instance)));
    let claim = |(_, first, second)| {
        let [first, second] = [first, second].map(|state| active(machine, state));
        (format!("{first} excludes {second}"), Claim::IfSettled(first.to_string(), format!("!{second}")))
    };
    pairs.into_iter().map(claim).collect()
}

fn opposite_of(machine: &Machine, name: &str) -> Option<EventId> {
    OPPOSITES.iter().find_map(|[start, stop]| {
        let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
        let other = name.replacen(start, stop, 1).replacen(&capital(start), &capital(stop), 1);
        if other == name { None } else { machine.events.id(&other) }
    })
}

fn stops(machine: &Machine) -> Vec<(String, Claim)> {
    let mut claims = Vec::new();
    for name in machine.events.names() {
        if let (Some(start), Some(stop)) = (machine.events.id(name), opposite_of(machine, name)) {
            let title = format!("{name} is followed by {}", machine.events.name(stop));
            claims.push((title, Claim::Eventually(event(machine, start), event(machine, stop))));
        }
    }
    claims
}

/// An event from another chart that takes an instance to a state is a request, if some way out of that state sends
/// an event. The other charts' events that lead out with nothing sent call it off.
fn answers(model: &Model) -> Vec<(String, Claim)> {
    let machine = &model.machine;
    let mut claims = Vec::new();
    for instance in machine.charted() {
        let moves = moves_of(model, instance);
        let mut requests = BTreeSet::new();
        for made in moves.iter().filter(|made| made.is_from_a_chart) {
            requests.extend(made.entered.iter().map(|&state| (made.event, state)));
        }
        let request = requests.into_iter().filter(|(it, _)| opposite_of(machine, machine.events.name(*it)).is_none());
        let answered = request.into_iter().find_map(|(request, state)| {
            let ways_out = Vec::from_iter(moves.iter().filter(|made| made.left.contains(&state)));
            let replies = ways_out.iter().filter(|made| !made.is_from_a_chart).filter_map(|made| made.sent.first());
            let replies = BTreeSet::from_iter(replies.copied());
            let calls_off = ways_out.iter().filter(|made| made.is_from_a_chart && made.event != request);
            let endings = &replies | &calls_off.map(|made| made.event).collect();
            if replies.is_empty() || endings.contains(&request) { None } else { Some((request, state, endings)) }
        });
        if let Some((request, state, endings)) = answered {
            let premise = format!("{} && entered({})", event(machine, request), active(machine, state));
            let response = Vec::from_iter(endings.into_iter().map(|ending| event(machine, ending))).join(" || ");
            let title = format!("{} answers {}", machine.instances[instance].name, machine.events.name(request));
            claims.push((title, Claim::Eventually(premise, response)));
        }
    }
    claims
}

struct Made {
    event: EventId,
    is_from_a_chart: bool,
    /// Those that stay active.
    entered: Vec<StateId>,
    left: Vec<StateId>,
    sent: Vec<EventId>,
}

fn moves_of(model: &Model, instance: InstanceId) -> Vec<Made> {
    let automaton = &model.automata[instance];
    let mut moves = Vec::new();
    for (id, occasion) in model.occasions.iter().enumerate() {
        let Some(event) = occasion.delivered() else { continue };
        let is_from_a_chart = model.stimuli.iter().all(|stimulus| stimulus.occasion != id);
        let turns = occasion.turns.iter().filter(|turn| turn.instance == instance);
        for (_, made) in turns.flat_map(|&turn| model.table(turn).acting_moves()) {
            let effect = automaton.effect(made);
            let left = |fact: &Fact| if let Fact::Left(state) = fact { Some(*state) } else { None };
            moves.push(Made {
                event,
                is_from_a_chart,
                entered: effect.entered_states().filter(|&it| automaton.states[made.to as usize].is_in(it)).collect(),
                left: effect.facts.iter().filter_map(left).collect(),
                sent: effect.sends.iter().filter_map(|send| model.occasions[send.occasion].delivered()).collect(),
            });
        }
    }
    moves
}
