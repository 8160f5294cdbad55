//! Masks and variants that set parameters.

use crate::sandbox::{Sandbox, all_printed, chart};

/// A guard who is hit down to 40 health, and flees below `limit`: at 20, or at 50 when timid.
fn keep() -> Sandbox {
    let sandbox = Sandbox::new();
    let states = r#"<state id="calm"><transition event="hit" cond="40 &lt; limit" target="fleeing"/></state>
        <state id="fleeing"/>"#;
    sandbox.write("Nerve.scxml", chart(states));
    sandbox.ok("import Nerve.scxml; module Nerve --add-parameter limit=int; module Nerve --default limit=20");
    sandbox.ok("create Other; new keep; add keep Nerve; add keep Other");
    sandbox.ok("mask keep timid; set keep Nerve limit 50 --mask timid");
    sandbox
}

fn flees(sandbox: &Sandbox, instance: &str, options: &str) -> bool {
    let run = sandbox.json(&format!("simulate keep --event hit {options}"));
    match run["steps"][1]["active"][instance][0].as_str() {
        Some("fleeing") => true,
        Some("calm") => false,
        _ => panic!("{run}"),
    }
}

#[test]
fn a_masks_value_is_its_own_and_follows_renames_and_groups() {
    let sandbox = keep();
    assert!(flees(&sandbox, "Nerve", "--mask timid") && !flees(&sandbox, "Nerve", ""));
    sandbox.refused("set keep Nerve limit lots --mask timid", 2, "`limit` has the type");
    sandbox.refused("set keep Nerve limit 9 --mask timd", 2, "`timid`");
    sandbox.ok("mask keep timid --rename shy; group keep Mind Nerve Other");
    assert!(sandbox.ok("mask keep").contains("Mind.Nerve.limit = 50"));
    assert!(flees(&sandbox, "Mind_Nerve", "--mask shy") && !flees(&sandbox, "Mind_Nerve", ""));
    sandbox.ok("ungroup keep Mind");
    assert!(flees(&sandbox, "Nerve", "--mask shy") && !flees(&sandbox, "Nerve", ""));
    sandbox.ok("unset keep Nerve limit --mask shy");
    assert!(!flees(&sandbox, "Nerve", "--mask shy"));
    sandbox.ok("set keep Nerve limit 50 --mask shy; mask keep shy --delete; mask keep shy");
    assert!(!flees(&sandbox, "Nerve", "--mask shy"));
}

#[test]
fn a_game_that_shares_one_set_of_parameters_gets_each_masks_values_in_every_target() {
    let sandbox = keep();
    for profile in ["csharp", "java", "cpp"] {
        sandbox.ok(&format!("export keep --profile {profile} --out {profile}"));
    }
    sandbox.write(
        "Game.cs",
        r#"using KeepAi;
        class Game { static void Main() {
            var shared = new Parameters();
            foreach (var mask in new[] { Mask.Timid, Mask.AllOn }) {
                var npc = new Assembly(null, shared, mask).Npc;
                npc.Start();
                npc.Send(Event.Hit);
                System.Console.Write(npc.IsActive(State.Nerve_Fleeing) ? "flees " : "stays ");
            }
        } }"#,
    );
    sandbox.write(
        "Game.java",
        r#"import keep_ai.*;
        class Game { public static void main(String[] none) {
            var shared = new Parameters();
            for (var mask : new Mask[] {Mask.TIMID, Mask.ALL_ON}) {
                var npc = new Assembly(null, shared, mask).npc;
                npc.start();
                npc.send(Event.HIT);
                System.out.print(npc.isActive(State.NERVE_FLEEING) ? "flees " : "stays ");
            }
        } }"#,
    );
    sandbox.write(
        "game.cpp",
        r#"#include <cstdio>
        #include "keep_ai/Assembly.h"
        using namespace keep_ai;
        int main() {
            Parameters shared;
            for (auto mask : {Mask::Timid, Mask::AllOn}) {
                Assembly ai({}, &shared, mask);
                ai.npc.Start();
                ai.npc.Send(Event::Hit);
                std::printf(ai.npc.IsActive(State::Nerve_Fleeing) ? "flees " : "stays ");
            }
        }"#,
    );
    let script = "mcs -warnaserror -out:game.exe Game.cs $(find csharp -name '*.cs'); mono game.exe
        javac -Xlint:all -Werror -d classes Game.java $(find java -name '*.java'); java -cp classes Game
        c++ -std=c++17 -Wall -Wextra -Wshadow -Werror -Icpp game.cpp; ./a.out";
    let output = sandbox.shell(script).output().unwrap();
    assert_eq!(all_printed(output).trim(), ["flees stays"; 3].join(" "));
}

#[test]
fn a_variants_value_takes_the_place_of_a_drawn_one() {
    let sandbox = keep();
    let recipe = r#"(format: 1, count: 12, metrics: [],
        parameters: [(instance: "Nerve", parameter: "limit", spread: Uniform("1", "9"))],
        variants: [(name: "coward", chance: 0.5,
            changes: [Set(instance: "Nerve", parameter: "limit", value: "75")])])"#;
    let path = "projects/keep/recipes/default.ron";
    sandbox.write(path, recipe);
    sandbox.ok("instance keep Nerve --rename Heart; populate keep --out crowd");
    let table = sandbox.read("crowd/keep.csv");
    let cowards = Vec::from_iter(table.lines().skip(1).filter(|line| line.contains("coward")));
    assert!((1..12).contains(&cowards.len()), "{table}");
    assert_eq!(cowards, Vec::from_iter(table.lines().filter(|line| line.split(',').any(|cell| cell == "75"))));
    sandbox.write(path, sandbox.read(path).replace("\"75\"", "\"lots\""));
    sandbox.refused("populate keep --out fresh", 1, "`limit` has the type");
}

#[test]
fn a_value_that_compiled_code_would_pass_over_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok("create G; chart G add-variable limit 7; module G --add-parameter limit=int; new c; add c G");
    for seed in 1..=4 {
        let variant = r#"(name: "v", chance: 0.5, changes: [Set(instance: "G", parameter: "limit", value: "99")])"#;
        let recipe = format!("(format: 1, count: 12, seed: {seed}, metrics: [], variants: [{variant}])");
        sandbox.write("projects/c/recipes/default.ron", recipe);
        sandbox.refused("populate c --profile java --out crowd", 1, "Give it one in the project too");
    }
    sandbox.ok("mask c timid; set c G limit 99 --mask timid");
    sandbox.refused("export c --profile java --out out", 1, "needs a value in the project too");
    sandbox.ok("set c G limit 7; export c --profile java --out out; populate c --profile java --out crowd");
}
