//! Breeding, and the playground.

use std::path::Path;

use egui::{Key, Modifiers};

use crate::frames::Window;
use crate::populate::{Breeder, Recipe};
use crate::timing::{FRAME_MILLISECONDS, compare, milliseconds};
use crate::workspace::{Workspace, create, recipes};

pub fn bred_and_played(folder: &Path) {
    let root = &folder.join("crowds");
    create(root, true).unwrap();
    let workspace = Workspace::open(root).unwrap();
    let recipe = recipes::read(&workspace, "squirrel", "default").unwrap();
    let stock = recipes::stock(&workspace, "squirrel", &recipe).unwrap();
    let breed = |count| Breeder::new(&stock).breed(&Recipe { count, ..recipe.clone() }, &|_| true).unwrap();
    compare("Breeding 10,000 checked members", "1,000", 5, || drop(breed(10_000)), || drop(breed(1000)));

    let population = breed(48);
    let mut times = Vec::new();
    for _ in 0..7 {
        times.push(milliseconds(|| drop(stock.trial(&population, &recipe, &|_| true).unwrap())));
    }
    let time = at_share(&mut times, 0.5);
    let real = recipe.seconds as f64 * 1000.0;
    println!("| 48 squirrels for four minutes | {time:.0} ms | real time | {:.0} times as fast |", real / time);

    frames_with_a_thousand(root);
}

fn frames_with_a_thousand(root: &Path) {
    let path = root.join("projects/squirrel/recipes/default.ron");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace("count: 48", "count: 1000")).unwrap();
    let mut window = Window::on(root);
    window.press(Modifiers::SHIFT, Key::F9);
    window.press(Modifiers::NONE, Key::F6);
    // Past breeding, starting, and the first seconds, in which none is hungry.
    while window.seconds_played().is_none_or(|seconds| seconds < 20.0) {
        window.frame_at_60_hz();
    }
    let began = window.seconds_played().unwrap();
    let mut times = Vec::new();
    for _ in 0..1200 {
        times.push(window.frame_at_60_hz());
    }
    assert!(window.seconds_played().unwrap() - began > 19.9, "the world must keep up with the frames");
    for (words, share) in [("median", 0.5), ("99th percentile", 0.99)] {
        let time = at_share(&mut times, share);
        let ratio = time / FRAME_MILLISECONDS;
        println!("| A frame with 1,000 in view, {words} | {time:.2} ms | a 60 Hz frame | {ratio:.2} |");
    }
}

pub fn at_share(times: &mut [f64], share: f64) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() as f64 * share) as usize]
}
