//! The figures in `docs/performance.md`. Each is a ratio of two medians, timed in turns in one run.

// The core is compiled in here, so that it needs no public interface. Most of it, and its tests, go unused.
#![allow(dead_code, unused_imports)]

#[path = "../../src/analysis/mod.rs"]
mod analysis;
#[path = "../../src/chart/mod.rs"]
mod chart;
#[path = "../../src/check/mod.rs"]
mod check;
#[path = "../../src/class/mod.rs"]
mod class;
#[path = "../../src/compile/mod.rs"]
mod compile;
#[path = "../../src/editor/mod.rs"]
mod editor;
#[path = "../../src/engine/mod.rs"]
mod engine;
#[path = "../../src/export/mod.rs"]
mod export;
#[path = "../../src/expr/mod.rs"]
mod expr;
#[path = "../../src/layout/mod.rs"]
mod layout;
#[path = "../../src/live/mod.rs"]
mod live;
#[path = "../../src/mammoth/mod.rs"]
mod mammoth;
#[path = "../../src/module/mod.rs"]
mod module;
#[path = "../../src/playground/mod.rs"]
mod playground;
#[path = "../../src/populate/mod.rs"]
mod populate;
#[path = "../../src/project/mod.rs"]
mod project;
#[path = "../../src/record/mod.rs"]
mod record;
#[path = "../../src/review/mod.rs"]
mod review;
#[path = "../../src/simulate/mod.rs"]
mod simulate;
#[path = "../../src/testing/mod.rs"]
mod testing;
#[path = "../../src/text/mod.rs"]
mod text;
#[path = "../../src/ui/mod.rs"]
mod ui;
#[path = "../../src/verify/mod.rs"]
mod verify;
#[path = "../../src/workspace/mod.rs"]
mod workspace;

mod compiled;
mod crowds;
mod edits;
mod events;
mod frames;
mod growth;
mod in_game;
mod inputs;
mod proofs;
mod sizes;
mod timing;

use std::path::Path;

/// `cargo bench -- NAME` runs one part.
fn main() {
    let folder = tempfile::tempdir().unwrap();
    let parts = [
        ("engine", events::beside_qt as fn(&Path)),
        ("compiled", compiled::beside_peers),
        ("guard", compiled::guard),
        ("editor", sizes::editor_at_size),
        ("edits", edits::within_a_frame),
        ("crowds", crowds::bred_and_played),
        ("growth", growth::at_ten_times_the_size),
        ("live", in_game::recorded_and_followed),
        ("verifier", proofs::beside_spin),
    ];
    let is_named = |name: &str| std::env::args().any(|word| word == name);
    let runs_all = !parts.iter().any(|&(name, _)| is_named(name));
    println!("| What | Time | Against | Ratio |\n|---|---|---|---|");
    for (name, part) in parts {
        if runs_all || is_named(name) {
            part(folder.path());
        }
    }
}
