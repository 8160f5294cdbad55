//! Traces that begin in the middle of a game, cross a restore, and tell of variables and timers.

use crate::sandbox::{Sandbox, chart};

const GUARD: &str = r#"<datamodel><data id="arrows" expr="3"/></datamodel>
    <state id="work"><history id="last"><transition target="gate"/></history>
      <state id="gate"><transition event="climb" target="tower"><script>arrows--</script></transition></state>
      <state id="tower"/><transition event="stun" target="dazed"/></state>
    <state id="dazed"><onentry><send id="t" event="recover" delay="3s"/></onentry>
      <transition event="recover" target="last"><script>arrows += 10</script></transition></state>"#;

const GAME: &str = r#"#include <fstream>
    #include "p_ai/Assembly.h"
    int main() {
        std::ofstream file("run.trace"), still("idle.trace"); sheaf::Trace trace(file), idle(still);
        p_ai::Assembly ai; ai.npc.Start(); ai.tell.Climb(); ai.tell.Stun(); ai.Update(1);
        const auto saved = ai.npc.Save();
        ai.npc.SetTrace(&trace);
        for (int frame = 0; frame < 150; frame++) ai.Update(0.02);
        ai.npc.Restore(saved); ai.Update(2); ai.tell.Stun(); ai.Update(3);
        ai.npc.SetTrace(&idle);
        const auto before = still.tellp();
        for (int frame = 0; frame < 3600; frame++) ai.Update(1 / 60.0);
        return still.tellp() == before ? 0 : 1; }"#;

/// The trace begins a second after the guard was stunned.
fn played() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Guard.scxml", chart(GUARD));
    sandbox.write("M.cpp", GAME);
    sandbox.ok("import Guard.scxml --game-event climb --game-event stun; new p; add p Guard");
    sandbox.ok("export p --profile cpp --out out");
    let script = "c++ -std=c++17 -Iout M.cpp && ./a.out && echo 'An idle minute wrote nothing.'";
    assert_eq!(sandbox.printed_by(script), "An idle minute wrote nothing.\n");
    sandbox
}

#[test]
fn a_trace_begins_anywhere_crosses_a_restore_and_becomes_a_scenario_that_follows_renames() {
    let sandbox = played();
    let replay = sandbox.json("simulate p --scenario run.trace --save late");
    let steps = replay["steps"].as_array().unwrap();
    let mut states = Vec::from_iter(steps.iter().map(|step| step["active"]["Guard"][0].as_str().unwrap()));
    states.dedup();
    assert_eq!(states, ["dazed", "tower", "dazed", "tower", "dazed", "tower"]);
    assert_eq!(steps.last().unwrap()["variables"]["Guard"]["arrows"], 22.0);

    for edit in ["rename-state tower top", "rename-state last before", "rename-variable arrows shafts"] {
        sandbox.ok(&format!("chart Guard --in p {edit}"));
    }
    sandbox.ok("rename p Guard recover get_up; instance p Guard --rename Sentry; test p");
}

#[test]
fn a_replay_fails_where_a_variable_or_a_timer_differs_and_where_the_snapshot_does_not_fit() {
    let sandbox = played();
    let path = "projects/p/instances/Guard/Guard.scxml";
    let sound = sandbox.read(path);
    for (old, new, cause) in [
        ("+= 10", "+= 11", "`arrows` in Guard should be 12, and is 13."),
        ("3s", "2.5s", "be waiting for `recover of Guard in 3s`"),
        (
            r#"<state id="dazed">"#,
            r#"<state id="dazed"><state id="deep"/>"#,
            "too few or too many states inside `dazed`",
        ),
        ("<datamodel>", r#"<datamodel><data id="gold"/>"#, "no value for `gold` in Guard"),
    ] {
        sandbox.write(path, sound.replace(old, new));
        sandbox.refused("simulate p --scenario run.trace", 1, cause);
    }
    sandbox.write(path, sound);
    let trace = sandbox.read("run.trace");
    sandbox.write("new.trace", trace.replace(r#""version",{"number":"2"}"#, r#""version",3"#));
    sandbox.refused("simulate p --scenario new.trace", 2, "a newer Sheaf");
    for end in (trace.find('\n').unwrap()..trace.len()).step_by(61) {
        sandbox.write("cut.trace", &trace[..end]);
        sandbox.ok("simulate p --scenario cut.trace");
    }
}
