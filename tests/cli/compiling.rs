use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::{Sandbox, all_printed, chart, files_in, in_repository, manual_block};

/// The games as Sheaf's first release had them.
const RELEASED: &str = "tests/fixtures/released-games";

/// Exports an example, builds and runs its game with `script`, and replays the game's trace.
fn play(sandbox: &Sandbox, project: &str, profile: &str, game: &str, script: &str) -> String {
    for folder in ["out", "again"] {
        sandbox.ok(&format!("export {project} --profile {profile} --out {folder}"));
    }
    assert!(files_in(&sandbox.path("out")) == files_in(&sandbox.path("again")));
    let output = sandbox.shell(script).env("GAME", in_repository(game)).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{}", all_printed(output));
    let replay = sandbox.run(&format!("simulate {project} --scenario run.trace"));
    assert_eq!((replay.status, replay.messages.as_str()), (0, ""));
    replay.output
}

#[test]
fn the_squirrel_flees_and_eats_in_a_java_game_and_in_its_released_version() {
    let script = r#"javac --release 11 -Xlint:all -Werror -d classes $(find out -name '*.java') "$GAME"/*.java
        java -cp classes Meadow run.trace"#;
    for games in ["games", RELEASED] {
        let replay = play(&Sandbox::examples(), "squirrel", "java", &format!("{games}/meadow"), script);
        assert!(replay.contains("start_flee") && replay.contains("pick_up_successful"));
    }
}

#[test]
fn the_tank_fights_in_a_cpp_game_and_in_its_released_version() {
    let script = r#"c++ -std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror \
        -Iout -I"$GAME" "$GAME"/*.cpp -o game && ./game run.trace"#;
    for games in ["games", RELEASED] {
        assert!(play(&Sandbox::examples(), "tank", "cpp", &format!("{games}/tank-wars"), script).contains("aim_at"));
    }
}

#[test]
fn the_shooter_fights_in_a_csharp_game_and_in_its_released_version() {
    let script = r#"mcs -langversion:7 -warn:4 -warnaserror -out:game.exe $(find out -name '*.cs') "$GAME"/*.cs
        mono game.exe run.trace"#;
    let typed = Sandbox::examples();
    typed.ok("game unity --types 'Position=Skirmish.Point(float X Y),Character=Skirmish.Thing,Grenade=Skirmish.Thing'");
    for (sandbox, games) in [(typed, "games"), (Sandbox::examples(), RELEASED)] {
        let replay = play(&sandbox, "shooter", "csharp", &format!("{games}/skirmish"), script);
        assert!(replay.contains("on_character_seen"));
    }
}

#[test]
fn the_benchmarks_guard_takes_at_most_48_bytes_in_cpp() {
    let sandbox = Sandbox::new();
    sandbox.write("Guard.scxml", std::fs::read(in_repository("benches/speed/guard/Guard.scxml")).unwrap());
    sandbox.ok("import Guard.scxml; new guard; add guard Guard; export guard --profile cpp --out out");
    sandbox.write("m.cpp", "#include \"guard_ai/Npc.h\"\nstatic_assert(sizeof(guard_ai::Npc) <= 48);");
    assert_eq!(sandbox.printed_by("c++ -std=c++17 -fsyntax-only -Iout m.cpp"), "");
}

fn door() -> Sandbox {
    let sandbox = Sandbox::new();
    let states =
        r#"<state id="shut"><transition event="push" cond="this.isFree()" target="open"/></state><state id="open"/>"#;
    sandbox.write("Door.scxml", chart(states));
    sandbox.ok("import Door.scxml; new house; add house Door");
    sandbox
}

#[test]
fn a_skeleton_is_written_once_and_what_cannot_be_compiled_writes_nothing() {
    let sandbox = door();
    sandbox.ok("export house --profile csharp --out out");
    assert!(sandbox.read("out/House/DoorModule.cs").contains("bool IsFree()"));
    sandbox.write("out/House/DoorModule.cs", "mine");
    let forced = sandbox.run("export house --profile csharp --out out --force");
    assert!(forced.messages.contains("`IsFree`, which the chart now calls"));
    assert!(sandbox.run("export house --out out").messages.contains("no longer part of the NPC"));
    assert_eq!(sandbox.read("out/House/DoorModule.cs"), "mine");

    let states = "<state id='a'><transition cond='new Date()' target='a'/></state>";
    sandbox.write("projects/house/instances/Door/Door.scxml", chart(states));
    sandbox.refused("export house --profile java --out fresh", 1, "instances/Door/Door.scxml:");
    assert!(!sandbox.path("fresh").exists());
}

#[test]
fn a_state_saved_by_other_charts_is_refused() {
    let sandbox = door();
    sandbox.ok("new shed; add shed Door; rename shed Door push shove");
    sandbox.ok("export house --profile cpp --out out; export shed --profile cpp --out out");
    sandbox.write(
        "main.cpp",
        r#"#include "house_ai/Assembly.h"
        #include "shed_ai/Assembly.h"
        int main() {
            house_ai::Assembly house, twin;
            shed_ai::Assembly shed;
            house.npc.Start();
            return !twin.npc.Restore(house.npc.Save()) || shed.npc.Restore(house.npc.Save());
        }"#,
    );
    let script = "c++ -std=c++17 -Iout main.cpp && ./a.out";
    assert!(sandbox.shell(script).status().unwrap().success());
}

#[test]
fn the_manuals_profile_works_and_a_faulty_one_is_located_and_kept_inside() {
    let sandbox = door();
    let profile = manual_block("docs/profiles.md", "ron");
    sandbox.write("dot/profile.ron", &profile);
    sandbox.write("dot/chart.dot.j2", manual_block("docs/profiles.md", "jinja"));
    sandbox.ok("game mammoth --profile dot; export house --out out");
    assert_eq!(sandbox.read("out/door.dot"), "digraph \"Door\" {\n    \"shut\" -> \"open\" [label=\"push\"];\n}\n");

    for path in ["../x", "/tmp/x", "a/../../x", "a\\\\..\\\\x", "C:x"] {
        sandbox.write("dot/profile.ron", profile.replace("{{ item.identifier }}", path));
        sandbox.refused("export house --out fresh", 1, "no path inside the output folder");
    }
    sandbox.write("dot/profile.ron", &profile);
    for template in ["one\n{{ item.nmae }}", "one\n{% include '../sheaf.ron' %}", "one\n{% if %}"] {
        sandbox.write("dot/chart.dot.j2", template);
        sandbox.refused("export house --out fresh", 1, "chart.dot.j2:2:");
    }
    assert!(!sandbox.path("fresh").exists());
}

#[test]
fn a_game_claims_the_classes_that_have_its_imports() {
    let sandbox = Sandbox::new();
    sandbox.write("Old.java", "import quest.World; class Old {}");
    sandbox.write("New.java", "import quest.World; class New {}");
    sandbox.ok("import Old.java; new p --game quest; add p Old");
    assert!(sandbox.problems("p").iter().any(|problem| problem.starts_with("game-mismatch")));
    sandbox.ok("game quest --language java --imports quest.*; check p; import New.java; new q; add q New");
    assert!(sandbox.run("check q").output.contains("from the game quest"));
}

#[test]
fn watching_exports_again_after_an_edit() {
    let sandbox = door();
    let mut command = sandbox.command(&["export", "house", "--profile", "java", "--out", "out", "--watch"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.any(|line| line.starts_with("Watching")));
    sandbox.ok("rename house Door push shove");
    assert!(messages.any(|line| line.starts_with("Exported")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(sandbox.read("out/house_ai/Event.java").contains("SHOVE"));
}

#[test]
fn an_older_runtime_that_two_projects_share_is_replaced_and_the_other_project_is_named() {
    let sandbox = Sandbox::examples();
    sandbox.ok("export shooter --profile cpp --out out; export tank --profile cpp --out out");
    let current = files_in(&sandbox.path("out"));
    // The older one had another Trace.h, and an Old.h. Both borrow the text and the fingerprint of Saving.h.
    let mut manifest = String::new();
    for line in sandbox.read("out/.sheaf-export.ron").lines() {
        if line.contains("sheaf/Saving.h") {
            for name in ["Trace.h", "Old.h"] {
                manifest += &line.replace("Saving.h", name);
                sandbox.write(&format!("out/sheaf/{name}"), sandbox.read("out/sheaf/Saving.h"));
            }
        }
        if !line.contains("sheaf/Trace.h") {
            manifest += line;
        }
    }
    sandbox.write("out/.sheaf-export.ron", manifest);
    let run = sandbox.run("export shooter --profile cpp --out out");
    assert!(
        run.status == 0 && run.messages.contains("`tank` was exported here by another version"),
        "{}",
        run.messages
    );
    assert!(!sandbox.run("export tank --profile cpp --out out").messages.contains("another version"));
    let mut now = files_in(&sandbox.path("out"));
    now.insert(".sheaf-export.ron".to_owned(), current[".sheaf-export.ron"].clone());
    assert!(now == current);
}

#[test]
fn a_class_that_is_written_in_another_language_keeps_the_parameters_and_compiles() {
    let sandbox = Sandbox::examples();
    for instance in ["WanderExecutor", "ThreatAnalyzer", "EnergySensor"] {
        for language in ["csharp", "cpp"] {
            sandbox.ok(&format!("module {instance} --in squirrel --write-class {language}"));
        }
    }
    sandbox.refused("module EnergySensor --in squirrel --write-class cpp", 2, "already");
    sandbox.ok("set squirrel WanderExecutor radius 12.5");
    sandbox
        .ok("export squirrel --profile csharp --out sharp --force; export squirrel --profile cpp --out plus --force");
    assert!(sandbox.read("sharp/Squirrel/Modules.cs").contains("12.5"));
    assert!(sandbox.read("sharp/Squirrel/SquirrelWanderExecutorAdapter.cs").contains("target.radius = "));
    let script = "mcs -target:library -out:ai.dll $(find sharp -name '*.cs')
        c++ -std=c++17 -fsyntax-only -Iplus -x c++ plus/squirrel_ai/Assembly.h";
    let output = sandbox.shell(script).output().unwrap();
    assert!(output.status.success(), "{}", all_printed(output));
}
