use serde_json::json;

use crate::sandbox::{Sandbox, chart, items};

const FLIGHT: &str = "projects/squirrel/scenarios/fault-01-moves-when-it-flees.ron";

#[test]
fn the_shipped_scenarios_pass_and_one_says_where_a_fault_makes_it_diverge() {
    let sandbox = Sandbox::examples();
    assert!(sandbox.ok("test --no-specs").ends_with("56 scenarios passed, 0 failed\n"));
    sandbox.ok("rename squirrel MoveActuator path_move walk");
    let run = sandbox.run("test squirrel");
    assert_eq!(run.status, 1);
    for words in [
        "MoveActuator should be in `moving`, and is in `still`.",
        &format!("{FLIGHT}:9:9"),
        "path_move  from FleeDecider\n      Nothing hears it.",
    ] {
        assert!(run.output.contains(words), "{words}: {}", run.output);
    }
}

#[test]
fn a_run_is_printed_as_json_in_the_order_of_its_flags() {
    let cues = "--event threat_changed --set ThreatAnalyzer.isHighThreat=true --event threat_changed --wait 2s";
    let report = Sandbox::examples().json(&format!("simulate squirrel {cues}"));
    let steps = &report["steps"];
    assert_eq!(steps[0]["event"], json!(null));
    assert_eq!(steps[0]["broadcast"], json!(["high_energy", "no_threat", "start_wander", "move"]));
    assert_eq!(steps[1]["event"], "threat_changed");
    assert_eq!(steps[1]["active"]["FleeDecider"], json!(["distant", "idle"]));
    assert_eq!(steps[2]["active"]["FleeDecider"], json!(["close", "bolting"]));
    assert_eq!(steps[3]["kind"], "tick");
    assert_eq!(steps[3]["seconds"], json!(2.0));
}

#[test]
fn the_patrol_watches_until_its_time_is_up() {
    let sandbox = Sandbox::new().with_fixture("mammoth-dialect");
    sandbox.ok("import Patrol.scxml --class PatrolExecutor.java; new p; add p Patrol");
    let line =
        "simulate p --event start_patrol --event move_successful --event time=1500 --event time=500 --event time=1";
    let states = |line: &str| {
        let report = sandbox.json(line);
        Vec::from_iter(items(&report["steps"]).iter().map(|step| step["active"]["Patrol"][0].clone()))
    };
    assert_eq!(states(line), ["off_duty", "marching", "watching", "watching", "watching", "marching"]);
    assert!(sandbox.ok(line).contains("`waited>watchTime` is false, where `waited` is 2000 and `watchTime` is 2000"));
    sandbox.ok("set p Patrol watchTime 1000");
    assert_eq!(states(line)[3], "marching");
}

#[test]
fn renames_and_groups_carry_into_scenarios_and_keep_their_comments() {
    let sandbox = Sandbox::examples();
    let edited = sandbox.read(FLIGHT).replace("\"fleeing\"),", "\"fleeing\"), // at once").replace('\n', "\r\n");
    sandbox.write(FLIGHT, format!("\u{feff}{edited}"));
    sandbox.ok("rename squirrel MoveActuator path_move dash; rename squirrel FleeDecider path_move dash");
    sandbox.ok("chart --in squirrel SquirrelBrain rename-state fleeing running");
    let renamed = edited.replace("path_move", "dash").replace("\"fleeing\"", "\"running\"");
    assert_eq!(sandbox.read(FLIGHT), format!("\u{feff}{renamed}"));
    sandbox.ok("group squirrel Pick PickUpExecutor PickUpActuator --private pick_up_item; test squirrel");
    sandbox.ok("ungroup squirrel Pick; test squirrel");
}

#[test]
fn a_saved_run_is_a_scenario_and_a_damaged_one_is_named() {
    let sandbox = Sandbox::examples();
    sandbox.ok("simulate squirrel --set EnergySensor.isLow=true --event energy_changed --save 'Très faim'");
    let saved = sandbox.read("projects/squirrel/scenarios/Très faim.ron");
    assert!(saved.contains("\n        In(\"SquirrelBrain\", \"hungry\"),\n"));
    let continued = sandbox.json("simulate squirrel --scenario 'Très faim' --event threat_changed");
    assert_eq!(items(&continued["steps"]).len(), 3);
    sandbox.refused("simulate squirrel --save 'très faim'", 2, "only in case");
    sandbox.refused("simulate squirrel --save ../up", 2, "another folder");
    sandbox.write(FLIGHT, sandbox.read(FLIGHT).replace("true", "True"));
    let run = sandbox.run("test squirrel");
    assert_eq!(run.status, 2, "{}", run.output);
    assert!(run.output.contains("`True` is not a value"), "{}", run.output);
    assert!(run.output.contains("21 scenarios passed, 1 failed\n"), "{}", run.output);
}

#[test]
fn bad_flags_are_refused_and_an_unknown_event_gets_a_suggestion() {
    let sandbox = Sandbox::examples();
    sandbox.refused("simulate squirrel --wait 2", 2, "such as 500ms");
    sandbox.refused("simulate squirrel --set EnergySensor.isLwo=true", 2, "no call `isLwo`");
    sandbox.refused("simulate squirrel --set isLow", 2, "INSTANCE.CALL");
    sandbox.refused("simulate squirrel --scenario none.ron", 2, "is missing");
    sandbox.refused("simulate squirrel --event threat_chnaged", 0, "Did you mean `threat_changed`?");
}

#[test]
fn a_runaway_a_broken_chart_and_a_script_are_reported() {
    let sandbox = Sandbox::new();
    for (name, states, status, words) in [
        (
            "echo",
            "<state id='a'><transition event='go'><send event='go'/></transition></state>",
            1,
            "echo sends `go`, and so on",
        ),
        (
            "broken",
            "<state id='a'><transition event='go' target='b'/></state>",
            1,
            "projects/broken/instances/broken/broken.scxml:",
        ),
        (
            "script",
            "<state id='a'><transition event='go'><script>x()</script></transition></state>",
            0,
            "Sheaf does not run `<script>`.",
        ),
    ] {
        sandbox.write(&format!("{name}.scxml"), chart(states));
        sandbox.ok(&format!("import {name}.scxml; new {name}; add {name} {name}"));
        sandbox.refused(&format!("simulate {name} --event go"), status, words);
    }
}

#[test]
fn a_scenario_that_cannot_run_fails_the_test_and_says_why() {
    let sandbox = Sandbox::examples();
    sandbox.write("projects/squirrel/scenarios/masked.ron", r#"(format: 1, mask: "gone", steps: [])"#);
    let run = sandbox.run("test squirrel --no-specs");
    assert_eq!(run.status, 1);
    for words in ["FAILED  squirrel: masked\n", "`gone`", "21 scenarios passed, 1 failed"] {
        assert!(run.output.contains(words), "{}", run.output);
    }
}
