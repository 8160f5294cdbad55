use std::collections::BTreeSet;
use std::process::Command;

use crate::sandbox::{Sandbox, chart, files_in, in_repository, manual_block};

#[test]
fn a_population_is_a_role_for_each_member_and_each_chart_once() {
    let sandbox = Sandbox::examples();
    sandbox.ok("populate squirrel --count 12 --out a; populate squirrel --count 12 --out b");
    sandbox.ok("populate squirrel --count 20 --out more; populate squirrel --count 12 --seed 2 --out other");
    let twelve = files_in(&sandbox.path("a"));
    let twelve_again = files_in(&sandbox.path("b"));
    let twenty = files_in(&sandbox.path("more"));
    let other_seed = files_in(&sandbox.path("other"));
    assert!(twelve == twelve_again);
    assert!(twelve["squirrel.csv"] != other_seed["squirrel.csv"]);
    assert!(twenty["squirrel.csv"].starts_with(&twelve["squirrel.csv"]));
    let mut roles = 0;
    let mut charts = BTreeSet::new();
    for (path, bytes) in &twelve {
        if path.ends_with(".role.xml") {
            assert!(twenty[path] == *bytes, "{path}");
            roles += 1;
        } else if path.ends_with(".scxml") {
            let is_new = charts.insert(bytes);
            assert!(is_new, "{path} repeats another chart");
        }
    }
    assert_eq!(roles, 12);
    assert!(sandbox.read("a/squirrel.aimap.xml").contains("squirrel-12"));
    sandbox.javac("more");

    sandbox.ok("populate squirrel --recipe 'thesis 5 chitter and stand' --out standing");
    sandbox.ok("export catcher --out catcher");
    sandbox.javac("standing");
    sandbox.javac("catcher");
}

#[test]
fn the_compiled_profiles_give_each_member_its_parameters() {
    let sandbox = Sandbox::examples();
    let csharp = r#"using SquirrelAi;
        class P { static void Main() { var member = new Member(Member.Count - 1);
            System.Console.WriteLine(member.Name + " " + member.Parameters.energySensor.lowEnergy);
            for (int index = 0; index < Member.Count; index++) {
                var ai = new Assembly(null, new Member(index).Parameters, new Member(index).Mask);
                ai.Npc.Start();
                if (!ai.Npc.IsActive(State.SquirrelBrain_Fed)) System.Environment.Exit(1);
            } } }"#;
    let cpp = r#"#include <cstdio>
        #include "squirrel_ai/Assembly.h"
        #include "squirrel_ai/Member.h"
        int main() { squirrel_ai::Member member(squirrel_ai::MEMBER_COUNT - 1);
            std::printf("%s %g\n", member.name, member.parameters.energySensor.lowEnergy);
            for (int index = 0; index < squirrel_ai::MEMBER_COUNT; index++) {
                squirrel_ai::Member own(index);
                squirrel_ai::Assembly ai({}, &own.parameters, own.mask);
                ai.npc.Start();
                if (!ai.npc.IsActive(squirrel_ai::State::SquirrelBrain_Fed)) return 1;
            } }"#;
    for (profile, file, source, script) in [
        ("csharp", "P.cs", csharp, "mcs -warnaserror -out:p.exe $(find . -name '*.cs') && mono p.exe"),
        ("cpp", "main.cpp", cpp, "c++ -std=c++17 -Wall -Wextra -Werror -I. main.cpp && ./a.out"),
    ] {
        sandbox.ok(&format!("populate squirrel --count 7 --profile {profile} --out {profile}"));
        sandbox.write(&format!("{profile}/{file}"), source);
        let output = Command::new("sh").args(["-c", script]).current_dir(sandbox.path(profile)).output().unwrap();
        assert!(output.status.success(), "{:.3000}", String::from_utf8_lossy(&output.stderr));
        let csv = sandbox.read(&format!("{profile}/squirrel.csv"));
        let last_cell = csv.rsplit(',').next().unwrap().replace('\r', "");
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("squirrel-7 {last_cell}"));
    }
}

#[test]
fn a_compiled_member_does_in_a_game_what_its_project_does_in_the_simulator() {
    let sandbox = Sandbox::examples();
    sandbox.ok("populate squirrel --count 6 --profile java --out out");
    let member = "new squirrel_ai.Member(Integer.getInteger(\"member\") - 1)";
    for (path, bytes) in files_in(&in_repository("games/meadow")) {
        let text = String::from_utf8(bytes).unwrap();
        let text = text.replace("Assembly(world)", &format!("Assembly(world, {member}.parameters, {member}.mask)"));
        sandbox.write(&format!("out/{path}"), text);
    }
    sandbox.javac("out");
    let mut stutterers = 0;
    for number in 1..=6 {
        let mut java = Command::new("java");
        java.args([&format!("-Dmember={number}"), "-cp", "classes", "Meadow", "run.trace"]);
        let game = java.current_dir(sandbox.path(".")).output().unwrap();
        // The game's goal for fleeing is further than some members care to run.
        assert!(String::from_utf8(game.stdout).unwrap().contains("ate"), "member {number}");
        sandbox.ok(&format!("recipe squirrel default --open {number}"));
        let replay = sandbox.run(&format!("simulate squirrel-{number} --scenario run.trace"));
        assert_eq!((replay.status, replay.messages.as_str()), (0, ""));
        if replay.output.contains("stutter_move") {
            stutterers += 1;
        }
    }
    assert!((1..6).contains(&stutterers), "some stutter, but not all");
}

#[test]
fn the_examples_play_out_of_the_box() {
    let sandbox = Sandbox::examples();
    let values = |line: &str| {
        let runs = &sandbox.json(&format!("trial {line}"))["results"][0]["runs"];
        Vec::from_iter(runs[0].as_array().expect(line).iter().map(|value| value.as_f64().unwrap()))
    };
    let total = |line: &str| values(line).iter().sum::<f64>();
    assert!(total("squirrel --count 12 --seconds 120 --metric eaten") >= 6.0);
    assert!(values("trash-collector --seconds 120 --metric binned").iter().all(|binned| *binned >= 2.0));
    assert!(total("squirrel --recipe 'thesis catch straight' --count 12 --seconds 120 --metric caught") > 0.0);
    sandbox.ok("trial squirrel --recipe 'thesis*' --count 6 --seconds 20");
    sandbox.refused("trial squirrel --metric distanse", 1, "Did you mean `distance`");
    sandbox.refused("trial tank --count 1", 1, "has no Lua class");
}

#[test]
fn a_member_is_pinned_and_opened_as_a_project() {
    let sandbox = Sandbox::examples();
    let row = |seed: u64| {
        sandbox.ok(&format!("populate squirrel --count 3 --seed {seed} --out out"));
        sandbox.read("out/squirrel.csv").lines().nth(2).unwrap().to_owned()
    };
    let first = row(1);
    sandbox.ok("recipe squirrel default --pin 2");
    assert_eq!(row(9), first);
    sandbox.ok("recipe squirrel default --open 2; check squirrel-2; recipe squirrel default --unpin 2");
    assert!(sandbox.ok("list squirrel-2").contains(first.rsplit(',').next().unwrap()));
    assert!(sandbox.ok("spec squirrel-2").contains("01 flees a high threat"));
    sandbox.refused("recipe squirrel default --pin 49", 2, "no member 49");
    assert_ne!(row(9), first);
    assert!(sandbox.ok("recipe squirrel --swaps-for FleeDecider").starts_with("ArcFleeDecider"));
}

#[test]
fn a_recipe_follows_renames_and_its_mistakes_write_nothing() {
    let sandbox = Sandbox::examples();
    let path = "projects/squirrel/recipes/default.ron";
    let with_url = sandbox.read(path).replace("Every kind", "\\\"http://");
    sandbox.write(path, with_url.replace("parameters: [", "parameters: [ // a \"b\"\n/* c */"));
    sandbox.ok("populate squirrel --count 3 --out before; instance squirrel ThreatAnalyzer --rename Fear");
    sandbox.ok("module ArcFleeDecider --rename Curver; project catcher --rename hunter");
    sandbox.ok("trial squirrel --recipe 'thesis catch arc' --count 2 --seconds 1");
    sandbox.ok("populate squirrel --count 3 --out after");
    assert!(sandbox.read(path).contains("parameters: [ // a \"b\"\n/* c */\n"), "{}", sandbox.read(path));
    assert_eq!(
        sandbox.read("after/squirrel.csv"),
        sandbox.read("before/squirrel.csv").replace("ThreatAnalyzer", "Fear")
    );

    sandbox.write(path, sandbox.read(path).replace(r#"Uniform("15", "25")"#, r#"Uniform("lowEnergy", "99")"#));
    sandbox.refused("populate squirrel --out fresh", 1, "`EnergySensor.lowEnergy` and `EnergySensor.veryLowEnergy`");
    sandbox.write(path, "(format: 1,\n cuont: 3)");
    sandbox.refused("populate squirrel --out fresh", 2, "default.ron:2:");
}

#[test]
fn the_modules_that_a_recipe_brings_in_follow_an_events_new_name() {
    let sandbox = Sandbox::examples();
    let path = "projects/squirrel/recipes/default.ron";
    let populate = "populate squirrel --count 12 --out out";
    let recipe = sandbox.read(path);
    let summary = sandbox.run(populate).messages;
    assert!(summary.contains("0 new warnings") && summary.contains("0 candidates rejected"), "{summary}");
    for (old, new) in [("move", "walk"), ("walk", "move")] {
        sandbox.ok(&format!("replace squirrel {old} {new}"));
        assert_eq!(sandbox.run(populate).messages, summary);
        assert!(sandbox.read("out/StutterExecutor.scxml").contains(&format!("=\"{new}\"")));
    }
    assert_eq!(sandbox.read(path), recipe);
    sandbox.ok("rename squirrel WanderExecutor move stroll");
    assert!(
        sandbox.read(path).contains(r#""stroll""#) && sandbox.run(populate).messages.contains("0 candidates rejected")
    );
    assert!(sandbox.run("populate squirrel --count 11 --out out").messages.contains("Removed squirrel-12.role.xml"));
}

#[test]
fn the_manuals_recipe_and_lua_class_work() {
    let sandbox = Sandbox::examples();
    sandbox.write("manual.ron", manual_block("docs/populations.md", "ron"));
    sandbox.ok("recipe squirrel manual --from manual.ron");
    sandbox.ok("populate squirrel --recipe manual --count 4 --measure --out out");

    let states = r#"<state id="a"><transition event="spotted" cond="not this.isFriend(_event.data)">
        <log expr="this.wave()"/><scai:aiEvent name="waved"/></transition></state>"#;
    sandbox.write("Greeter.scxml", chart(states));
    let class = "public class Greeter { public double sightRange = 9; \
        void wave() {} boolean isFriend(Object o) { return true; } }";
    sandbox.write("Greeter.java", class);
    sandbox.write("Greeter.lua", manual_block("docs/playground.md", "lua"));
    sandbox.ok("import Greeter.scxml --class Greeter.java --game-event spotted; new host; add host Greeter");
    let trial =
        sandbox.run_words(&["trial", "host", "--count", "1", "--seconds", "1", "--metric", "count('waved') > 0"]);
    assert!(trial.output.contains("1.0 ± 0.0"), "{}{}", trial.output, trial.messages);
}

#[test]
fn a_group_is_varied_and_removed_like_a_module() {
    let sandbox = Sandbox::examples();
    let recipe = r#"(format: 1, count: 8,
        parameters: [(instance: "Fuel Management", parameter: "FuelTank.lowLevel", spread: Choice([("12", 1)]))],
        variants: [(name: "dry", chance: 0.5, changes: [Remove(instance: "Fuel Management")])])"#;
    sandbox.write("projects/tank/recipes/default.ron", recipe);
    sandbox.ok("populate tank --out out");
    let csv = sandbox.read("out/tank.csv");
    let mut kinds = BTreeSet::new();
    for row in csv.lines().skip(1) {
        let (member, rest) = row.split_once(',').unwrap();
        let has_value = sandbox.read(&format!("out/{member}.role.xml")).contains(r#"<lowLevel value="12"/>"#);
        kinds.insert((rest, has_value));
    }
    assert_eq!(kinds, [(",12", true), ("dry,", false)].into());
}

#[test]
fn steering_saves_the_mix_that_meets_a_target() {
    let sandbox = Sandbox::examples();
    let recipe = sandbox.read("projects/squirrel/recipes/default.ron").replace("seconds: 240", "seconds: 20");
    sandbox.write("projects/squirrel/recipes/default.ron", recipe.replace("tolerance: 3.0", "tolerance: 0.5"));
    let mean = |recipe: &str| {
        let trial = sandbox.json(&format!("trial squirrel --recipe {recipe} --count 6 --runs 2 --metric distance"));
        trial["results"][0]["mean"].as_f64().unwrap()
    };
    let target = mean("default") + 2.0;
    sandbox.ok(&format!("steer squirrel --count 6 --mean {target} --save further"));
    assert!((mean("further") - target).abs() <= 0.5);
}

#[test]
fn a_pin_follows_its_transition_and_its_loss_is_told() {
    let sandbox = Sandbox::new();
    sandbox.write("T.scxml", chart(r#"<state id="a"><transition event="hit"/><transition event="miss"/></state>"#));
    sandbox.ok("import T.scxml; new p; add p T");
    let path = "projects/p/recipes/default.ron";
    sandbox.write(path, r#"(format: 1, pinned: {1: (sites: ["T: transition 2 of a"])})"#);
    sandbox.ok("chart --in p T delete-transition a 1");
    assert!(sandbox.read(path).contains("T: transition 1 of a"));
    let run = sandbox.run("chart --in p T delete-transition a 1");
    assert!(run.messages.contains("pins member 1 with a rule at a transition that is now gone"), "{}", run.messages);
}
