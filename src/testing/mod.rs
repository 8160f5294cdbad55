//! What tests in several folders share.

#[cfg(test)]
mod commons;
#[cfg(test)]
mod compiled;
#[cfg(test)]
pub mod counting;
#[cfg(test)]
pub mod expressions;
#[cfg(test)]
#[allow(dead_code, reason = "the command line's tests and the benchmarks share it")]
pub mod game;
#[cfg(test)]
pub mod language;
pub mod layered;
pub mod random;
#[cfg(test)]
pub mod tools;
#[cfg(test)]
pub mod w3c;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `SHEAF_FUZZ_CASES` asks for a longer one.
pub fn seeded(cases: u32) -> Config {
    let cases = match std::env::var("SHEAF_FUZZ_CASES") {
        Ok(number) => number.parse().expect("a number of cases"),
        Err(_) => cases,
    };
    Config { cases, rng_seed: RngSeed::Fixed(2015), failure_persistence: None, ..Config::default() }
}

/// A generated instance: its name, the states of its chart, and the events that it marks as the game's.
#[derive(Clone, Debug)]
pub struct Generated {
    pub name: String,
    pub states: String,
    pub game_events: Vec<String>,
}

#[cfg(test)]
pub fn project_of(instances: &[Generated]) -> crate::check::testing::Npc {
    use crate::check::testing::{Npc, Parts};
    use crate::module::Choice;
    let mut project = Npc::new();
    for Generated { name, states, game_events } in instances {
        let mut parts = Parts::states(states);
        for event in game_events {
            parts = parts.game_event(event);
        }
        if states.contains(random::CALL_THAT_SENDS) {
            parts = parts.choose(Choice::HiddenSend {
                key: random::CALL_THAT_SENDS.to_owned(),
                events: Some(vec![random::SENT_BY_CALL.to_owned()]),
            });
        }
        project = project.with(name, parts);
    }
    project
}
