//! The manual's guard in a game of each language, and the language's edits and exports.

use crate::sandbox::{Sandbox, all_printed, chart, manual_block};

const IN_CSHARP: [&str; 2] = [
    r#"public class Guard : Sheaf.Task { public double last, before;
    public void walkTo(double ticket, Sheaf.Value place) {
        before = last; last = ticket; Say("walk" + place.Field("x")); }
    public void cancelWalkTo(double ticket) => Say(ticket == last ? "cancel" : "wrong");
    public void shoot() => Say("shoot");
    public void arrive() => FinishActivity(last, true);
    public static void Say(string word) => System.Console.Write(word + " "); }"#,
    r#"cat >M.cs <<'END'
    using Sheaf;
    class M { static void Main() {
        ChartLog.Sink = (instance, label, value) => Guard.Say(ChartLog.Line(instance, label, value));
        var ai = new PAi.Assembly(null); ai.Connect(); var guard = ai.Classes.guard;
        var file = new System.IO.StreamWriter("game.trace");
        ai.Npc.SetTrace(new Trace(file)); ai.Npc.SetSeed(7); ai.Npc.Start();
        for (int round = 0; round < 8; round++) {
            ai.Npc.Send("noise", Value.Record("x", round, "y", 0));
            if (round % 3 == 0) guard.arrive();
            if (round % 3 == 1) ai.Npc.Finish(guard.before, false);
            ai.Update(6); ai.Npc.Send("enemy");
        }
        file.Close(); } }
END
    mcs -warnaserror -out:m.exe M.cs $(find out -name '*.cs') && mono m.exe"#,
];

const IN_CPP: [&str; 2] = [
    r#"#include <iostream>
    #include "sheaf/Task.h"
    class Guard : public sheaf::Task { public: double last = 0, before = 0;
    void walkTo(double ticket, sheaf::Value place) {
        before = last; last = ticket; std::cout << "walk" << place.field("x").as<int>() << ' '; }
    void cancelWalkTo(double ticket) { std::cout << (ticket == last ? "cancel " : "wrong "); }
    void shoot() { std::cout << "shoot "; }
    void arrive() { finishActivity(last, true); } };"#,
    r#"cat >m.cpp <<'END'
    #include <fstream>
    #include "p_ai/Assembly.h"
    int main() {
        sheaf::Log::sink = [](const char* instance, std::string_view label, const sheaf::Value& value) {
            std::cout << sheaf::Log::Line(instance, label, value) << ' '; };
        p_ai::Assembly ai; ai.Connect(); auto& guard = *ai.classes.guard;
        std::ofstream file("game.trace"); sheaf::Trace trace(file);
        ai.npc.SetTrace(&trace); ai.npc.SetSeed(7); ai.npc.Start();
        for (int round = 0; round < 8; round++) {
            ai.npc.Send("noise", sheaf::Value::record({{"x", round}, {"y", 0}}));
            if (round % 3 == 0) guard.arrive();
            if (round % 3 == 1) ai.npc.Finish(guard.before, false);
            ai.Update(6); ai.npc.Send("enemy");
        } }
END
    c++ -std=c++17 -Wall -Wextra -Werror -fsanitize=address,undefined -Iout m.cpp && ./a.out"#,
];

const IN_JAVA: [&str; 2] = [
    r#"package my; public class Guard extends sheaf.Task { public double last, before;
    public void walkTo(double ticket, sheaf.Value place) {
        before = last; last = ticket; say("walk" + place.field("x")); }
    public void cancelWalkTo(double ticket) { say(ticket == last ? "cancel" : "wrong"); }
    public void shoot() { say("shoot"); }
    public void arrive() { finishActivity(last, true); }
    public static void say(String word) { System.out.print(word + " "); } }"#,
    r#"cat >M.java <<'END'
    import p_ai.*; import sheaf.*;
    class M { public static void main(String[] words) throws Exception {
        ChartLog.setSink((instance, label, value) -> my.Guard.say(ChartLog.line(instance, label, value)));
        Assembly ai = new Assembly(null, new Parameters(), Mask.ALL_ON); ai.connect();
        my.Guard guard = ai.classes.guard;
        java.io.Writer file = new java.io.FileWriter("game.trace");
        ai.npc.setTrace(new Trace(file)); ai.npc.setSeed(7); ai.npc.start();
        for (int round = 0; round < 8; round++) {
            ai.npc.send("noise", Value.record("x", round, "y", 0));
            if (round % 3 == 0) guard.arrive();
            if (round % 3 == 1) ai.npc.finish(guard.before, false);
            ai.update(6); ai.npc.send("enemy", null);
        }
        file.close(); } }
END
    javac -Xlint:all -Werror -d c M.java $(find out -name '*.java') && java -cp c M"#,
];

/// Some walks end well, some get a stale ticket and run out of time, and the quiver empties.
#[test]
fn the_manuals_guard_does_the_same_in_each_language_and_its_traces_replay() {
    let guard = manual_block("docs/language.md", "xml")
        .replace("this.shoot()</script>", r#"this.shoot()</script><log label="left" expr="arrows"/>"#);
    for (language, file, [class, game]) in
        [("csharp", "Guard.cs", IN_CSHARP), ("cpp", "Guard.h", IN_CPP), ("java", "Guard.java", IN_JAVA)]
    {
        let sandbox = Sandbox::new();
        sandbox.write("Guard.scxml", &guard);
        sandbox.write(file, class);
        sandbox.ok(&format!("game g --language {language}"));
        sandbox.ok(&format!("import Guard.scxml --class {file} --game g --game-event noise --game-event enemy"));
        sandbox.ok(&format!("new p --game g; add p Guard; export p --profile {language} --out out"));
        let output = sandbox.shell(game).output().unwrap();
        let first = "shoot Guard: left: 2 shoot Guard: left: 1 walk2 cancel shoot Guard: left: 0";
        assert_eq!(all_printed(output), format!("{first} walk3 walk4 cancel walk6 walk7 cancel "), "{language}");
        assert!(sandbox.ok("simulate p --scenario game.trace").contains("done.invoke.walk"));
    }
}

#[test]
fn timed_transitions_are_written_as_a_send_and_a_cancel_and_go_with_them() {
    let sandbox = Sandbox::new();
    sandbox.ok("create Door; chart Door add-state open; chart Door add-transition idle open --event push");
    let before = sandbox.read("library/Door/Door.scxml");
    sandbox
        .ok("chart Door add-transition open idle --after 1,5s; chart Door add-transition open --every 'random(1, 1)'");
    sandbox.ok("chart Door add-action open send creak --transition 2; new p; add p Door");
    let sent = |cues: &str| sandbox.ok(&format!("simulate p --event push {cues} --json"));
    assert!(!sent("--wait 0.9s").contains("creak") && sent("--wait 1s").contains("creak"));
    let report = sandbox.json("simulate p --event push --wait 1.5s --event push --wait 1.4s");
    let active = Vec::from_iter(report["steps"].as_array().unwrap().iter().map(|step| &step["active"]["Door"][0]));
    assert_eq!(active, ["idle", "open", "open", "idle", "idle", "open", "open", "open"]);

    sandbox.refused("chart Door add-transition open idle --after 0s", 2, "more than 0");
    sandbox.refused("chart Door add-transition open idle --every 1s", 2, "stays in its state");
    sandbox.ok("chart Door delete-transition open 2; chart Door delete-transition open 1");
    let words = |text: &str| text.replace("></state>", "/>").split_whitespace().collect::<String>();
    let after = words(&sandbox.read("library/Door/Door.scxml"));
    assert!(!after.contains("send") && !after.contains("cancel") && !after.contains("onexit"), "{after}");
    assert_eq!(after.matches("<transition").count(), words(&before).matches("<transition").count());
}

#[test]
fn an_archer_is_made_by_commands_and_its_scenario_follows_a_renamed_variable() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "create A; chart A add-state empty; chart A add-variable arrows 2 --type 0..3; chart A add-variable mood calm",
    );
    let label = "hit [arrows > 0] / send shoot(left: arrows, mood: mood)";
    assert_eq!(sandbox.run_words(&["chart", "A", "add-transition", "idle", "--label", label]).status, 0);
    sandbox.ok("chart A add-action idle assign 'arrows = arrows - 1' --transition 1");
    sandbox.ok("chart A add-transition idle empty --event hit; chart A reorder-transition idle 2 1");
    sandbox.ok("chart A reorder-transition idle 1 2; chart A copy-states idle; chart A wrap-states rest empty idle2");
    sandbox.refused("chart A add-transition idle empty --event 'after 2s'", 2, "--after 2s");
    sandbox.refused("chart A add-action idle assign arrows", 2, "NAME = EXPRESSION");
    sandbox.refused("chart A add-variable bolts 9 --type 0..3", 2, "cannot start as 9");
    sandbox
        .ok("new p; add p A; simulate p --event hit --save once; chart A --in p rename-variable arrows bolts; test p");
    let steps = &sandbox.json("simulate p --event hit --event hit --event hit")["steps"];
    assert_eq!(steps[2]["deliveries"][1]["payload"], serde_json::json!({"left": 1.0, "mood": "calm"}));
    assert_eq!(steps[3]["active"]["A"][0], "empty");
    assert!(sandbox.read("projects/p/scenarios/once.ron").contains("bolts"));
}

#[test]
fn a_sub_charts_variable_keeps_the_name_by_which_its_parent_gives_it() {
    let sandbox = Sandbox::new();
    sandbox.ok("create A; chart A add-sub-chart idle Sub; chart A --sub-chart Sub add-variable rounds 1");
    sandbox.ok("chart A set-invoke Sub 'Sub(rounds: 2)'");
    sandbox.refused("chart A --sub-chart Sub rename-variable rounds laps", 2, "gives `rounds` its first value");
}

#[test]
fn a_sub_charts_file_comes_along_and_is_renamed_with_its_parent() {
    let sandbox = Sandbox::new();
    let invoking = r#"<state id="a"><invoke id="search" src="Search.scxml" autoforward="true"/></state>"#;
    let searching = r#"<state id="looking"><transition event="seen" target="found"><scai:aiEvent name="alarm"/>
        </transition></state><state id="found"/>"#;
    sandbox.write("Guard.scxml", chart(invoking));
    sandbox.write("Search.scxml", chart(searching));
    sandbox.ok("import Guard.scxml; new p; add p Guard; rename p Guard seen spotted; rename p Guard alarm shout");
    let step = &sandbox.json("simulate p --event spotted")["steps"][1];
    assert_eq!([&step["broadcast"][0], &step["active"]["Guard"][1]], ["shout", "search.found"]);

    sandbox.ok("export p --profile scxml --out out");
    let exported = sandbox.read("out/Guard.scxml");
    let file = exported.split("src=\"").nth(1).unwrap().split('"').next().unwrap();
    let renamed = searching.replace("seen", "spotted").replace("alarm", "shout");
    assert_eq!(sandbox.read(&format!("out/{file}")), chart(&renamed));
}
