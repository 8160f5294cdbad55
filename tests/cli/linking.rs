//! Classes that stay in the game's own folder, and what a class sends through the NPC.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::{Sandbox, chart, names};

const STATES: &str = r#"<state id="calm"><transition event="alarm" target="alert"/></state>
    <state id="alert"><onentry><log expr="0 + this.Reach()"/></onentry></state>"#;

const GUARD: &str = r#"public class Guard : Sheaf.Task { public float range = 4; public float Reach() => range;
    public override void Update(double seconds) => CreateEvent("alarm"); }"#;

const FILE: &str = "Assets/Scripts/Guard.cs";

/// The workspace is the folder `ai`, beside the game's own.
fn game() -> Sandbox {
    let sandbox = Sandbox::bare();
    sandbox.write("Guard.scxml", chart(STATES));
    sandbox.write(FILE, GUARD);
    sandbox.ok(&format!("init ai --empty; -w ai import Guard.scxml --class {FILE} --link"));
    sandbox.ok("-w ai new p --game unity; -w ai add p Guard; -w ai game unity --profile csharp");
    sandbox
}

fn copies_of_the_class(sandbox: &Sandbox) -> Vec<String> {
    sandbox.files().into_keys().filter(|path| path.ends_with("/Guard.cs")).collect()
}

#[test]
fn a_linked_class_is_never_copied_and_is_defined_once_in_the_game() {
    let sandbox = game();
    sandbox.ok("-w ai add p Guard --as Second; -w ai set p Second range 7; -w ai export p --out Assets/Ai");
    assert_eq!(copies_of_the_class(&sandbox), [FILE]);
    assert!(sandbox.read("ai/library/Guard/module.ron").contains("\"../Assets/Scripts/Guard.cs\""));
    let main = "class M { static void Main() { var ai = new PAi.Assembly(null);
        ai.Connect(); ai.Npc.Start(); ai.Update(1); } }";
    sandbox.write("Assets/M.cs", main);
    assert_eq!(sandbox.printed_by("mcs -out:m.exe -recurse:Assets/*.cs && mono m.exe"), "Guard: 4\nSecond: 7\n");

    sandbox.ok("-w ai chart Guard add-variable count 0; -w ai rename p Second alarm siren");
    let report = sandbox.run("-w ai check p").output;
    assert!(
        report.contains("a linked class sends it") && report.contains("--> ../Assets/Scripts/Guard.cs:2"),
        "{report}"
    );
    assert_eq!(sandbox.read(FILE), GUARD);
}

#[test]
fn a_linked_class_is_watched_and_one_that_has_moved_is_named_and_linked_again() {
    let sandbox = game();
    let mut command = sandbox.command(&["-w", "ai", "export", "p", "--out", "Assets/Scripts", "--watch"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(messages.any(|line| line.starts_with("Watching")));
    sandbox.write("Assets/Scripts/saved.tmp", GUARD.replace("= 4", "= 61"));
    std::fs::rename(sandbox.path("Assets/Scripts/saved.tmp"), sandbox.path(FILE)).unwrap();
    assert!(messages.any(|line| line.starts_with("Exported")));
    assert!(sandbox.read("Assets/Scripts/P/Modules.cs").contains("range = 61"));
    std::fs::remove_dir_all(sandbox.path("Assets")).unwrap();
    assert!(messages.any(|line| line.contains("is missing")));
    sandbox.write(FILE, GUARD);
    assert!(messages.any(|line| line.starts_with("Exported")));
    child.kill().unwrap();
    child.wait().unwrap();

    sandbox.ok("-w ai set p Guard range 9");
    std::fs::rename(sandbox.path(FILE), sandbox.path("Assets/Guard.cs")).unwrap();
    assert!(sandbox.run("-w ai check p").output.contains("The linked file `../Assets/Scripts/Guard.cs` is missing"));
    sandbox.ok("-w ai module Guard --in p --link-class Assets/Guard.cs; -w ai export p --out out");
    assert!(sandbox.read("out/P/Modules.cs").contains("range = 9"));
}

#[test]
fn a_copied_class_becomes_a_link_and_a_header_is_included_as_the_game_includes_it() {
    let sandbox = Sandbox::new();
    let header = "Source/Game/Public/Ai/Guard.h";
    sandbox.write("Guard.scxml", chart(STATES));
    sandbox.write(header, "#pragma once\nstruct Guard { float Reach() { return 5; } };");
    sandbox.ok(&format!("import Guard.scxml --class {header} --game-event alarm"));
    sandbox.refused("module Guard --link-class library/Guard/Guard.h", 2, "one of Sheaf's own copies");
    sandbox.ok(&format!("module Guard --link-class {header}; new p; add p Guard; export p --profile cpp --out out"));
    assert_eq!(sandbox.files().into_keys().filter(|path| path.ends_with("/Guard.h")).count(), 1);
    let main = "#include \"p_ai/Assembly.h\"
        int main() { p_ai::Assembly ai; ai.Connect(); ai.npc.Start(); ai.tell.Alarm(); }";
    sandbox.write("m.cpp", main);
    assert_eq!(sandbox.printed_by("c++ -std=c++17 -Iout -ISource/Game/Public m.cpp && ./a.out"), "Guard: 5\n");
}

#[test]
fn sends_through_the_npc_are_seen_however_they_are_spelled() {
    let csharp = |code: &str| {
        let fields = "Assembly ai; Npc mind; PAiBehaviour brain;";
        ("Guard.cs", format!("using PAi; public class Guard {{ {fields} public int Reach() {{ {code}; return 1; }} }}"))
    };
    let cpp = "struct Guard { p_ai::Assembly* ai; int Reach() { ai->npc.Send(p_ai::Event::Alarm); return 1; } };";
    let java = "import p_ai.*; class Guard { Assembly ai; public int Reach() { ai.tell.alarm(); return 1; } }";
    let stranger = "public class Guard { EnemyAi foe; public int Reach() { foe.npc.Send(\"alarm\"); return 1; } }";
    for ((file, class), direction, hidden_sends) in [
        (csharp("ai.Npc.Send(\"alarm\")"), "output", 0),
        (csharp("mind.Send(PAi.Event.Alarm, 3)"), "output", 0),
        (csharp("ai.Tell.Alarm()"), "output", 0),
        (csharp("brain.TellAlarm()"), "output", 0),
        (csharp("ai.Npc.Send(ToString())"), "input", 1),
        (("Guard.h", cpp.to_owned()), "output", 0),
        (("Guard.java", java.to_owned()), "output", 0),
        (("Guard.cs", stranger.to_owned()), "input", 0),
    ] {
        let sandbox = Sandbox::bare();
        sandbox.write("Guard.scxml", chart(STATES));
        sandbox.write(file, &class);
        let found = sandbox.json(&format!("inspect Guard.scxml {file}"));
        assert_eq!(names(&found["events"]), ["alarm"], "{class}");
        assert_eq!(found["events"][0]["direction"], direction, "{class}");
        assert_eq!(found["hidden_sends"].as_array().unwrap().len(), hidden_sends, "{class}");
    }
}

#[test]
fn a_constant_means_the_projects_event_of_its_letters_which_is_then_not_renamed() {
    let sandbox = Sandbox::new();
    sandbox.write("Door.scxml", chart(r#"<state id="shut"><transition event="door.open hit"/></state>"#));
    let code = "ai.Npc.Send(PAi.Event.DoorOpen); ai.Tell.Hit();";
    sandbox.write("Eyes.cs", format!("public class Eyes {{ public PAi.Assembly ai; void Look() {{ {code} }} }}"));
    sandbox.ok("import Door.scxml --game-event hit; import Eyes.cs --link; new p --game unity; add p Door; add p Eyes");
    sandbox.ok("game unity --profile csharp; export p --out out");
    assert_eq!(sandbox.problems("p"), ["no-actuators"]);
    assert_eq!(sandbox.printed_by("mcs -target:library -out:ai.dll Eyes.cs -recurse:out/*.cs"), "");
    sandbox.ok("rename p Eyes hit struck");
    assert!(sandbox.problems("p").contains(&"unsafe-rename Eyes hit".to_owned()));
}

#[test]
fn linking_a_moved_class_again_mends_every_copy_and_a_diff_sees_through_links() {
    let sandbox = game();
    sandbox.ok("-w ai add p Guard --as Second; -w ai group p Pair Guard Second --force");
    let git = "git init -q . && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first";
    assert_eq!(sandbox.printed_by(git), "");
    sandbox.ok("-w ai project p --description Watches");
    let difference = sandbox.run("-w ai diff HEAD").output;
    assert!(difference.contains("Watches") && !difference.contains("linked file"), "{difference}");

    std::fs::rename(sandbox.path(FILE), sandbox.path("Assets/Guard.cs")).unwrap();
    sandbox.ok("-w ai module Guard --link-class Assets/Guard.cs; -w ai update --all; -w ai check p");
    sandbox.ok("-w ai new q --game unity; -w ai add q Pair; -w ai check q");
}
