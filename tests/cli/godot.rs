//! Exports in GDScript, and classes in it, run by Godot itself with its warnings as errors.

use crate::sandbox::{GODOT, Sandbox, chart, each, files_in, in_repository, manual_block, names};

/// The workspace lies around the Godot project `game`.
fn with_game(sandbox: Sandbox) -> Sandbox {
    sandbox.write("game/project.godot", include_str!("../harness/project.godot"));
    sandbox
}

/// Opens the project as the editor does, so that its classes are known by name.
fn open(sandbox: &Sandbox) {
    let printed = sandbox.printed_by(&format!("{GODOT} --path game --import"));
    assert!(!printed.contains("ERROR") && !printed.contains("WARNING"), "{printed}");
}

fn run(sandbox: &Sandbox, script: &str) -> String {
    sandbox.printed_by(&format!("{GODOT} --path game --fixed-fps 60 --quit-after 6000 -s {script}"))
}

fn watchman() -> Sandbox {
    let sandbox = with_game(Sandbox::new().with_fixture("godot"));
    sandbox.ok("import Watch.scxml --class lantern.gd --game-event seen --game-event dawn");
    sandbox.ok("import Legs.scxml --game-event arrived; import Horn.scxml --class game/horn.gd --link");
    sandbox.ok("module Legs --payload walk=Position; module Legs --signature 'walkTo(goal: Position)'");
    sandbox.ok("module Watch --payload seen=Position; module Watch --payload walk=Position");
    sandbox.ok("game godot-gdscript --types Position=Vector2; new watchman --game godot-gdscript");
    sandbox.ok("add watchman Watch; add watchman Legs; add watchman Horn; event watchman Watch gone_home --ignore");
    sandbox
}

#[test]
fn a_class_gives_its_exports_signals_and_comments() {
    let module = watchman().json("inspect Watch.scxml lantern.gd");
    assert_eq!(module["description"], "A lantern that takes a while to light.");
    assert_eq!(names(&module["parameters"]), ["reach", "colour", "fuel"]);
    assert_eq!(each(&module["parameters"], "description")[..2], ["How far it shines.", "As the player sees it."]);
    assert!(names(&module["events"]).contains(&"burnt_out"), "{module}");
}

#[test]
fn a_signature_may_go_on_in_the_next_line_and_a_function_with_no_type_may_return_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mob.gd", "extends Node\nfunc turn(a, \\\n\t\tb):\n\treturn a + b\nfunc die():\n\treturn\n");
    sandbox.write("Mob.scxml", chart(r#"<state id="a"><onentry><log expr="this.turn(1, 2)"/></onentry></state>"#));
    sandbox.ok("import Mob.scxml --class mob.gd; new p --game godot-gdscript; add p Mob; export p --out out");
    assert!(!sandbox.run("check p").output.contains("`die`"));
}

#[test]
fn the_node_runs_in_a_scene_and_a_later_export_keeps_the_scene_and_the_designers_values() {
    let sandbox = watchman();
    sandbox.ok("mask watchman quiet --off Horn; export watchman --profile gdscript --out game/ai");
    open(&sandbox);
    let expected = [
        "entered Watch.dark",
        "walking to (3.0, 4.0)",
        "entered Watch.lighting",
        "entered Watch.lamp.running",
        "lit with reach 12.0 and fuel 2",
        "Watch: 12",
        "Horn: 7",
        "entered Watch.lit",
        "Watch: 20",
        "Watch: fuel left: 0",
        "entered Watch.home",
        "gone home",
    ];
    assert_eq!(Vec::from_iter(run(&sandbox, "night.gd").lines()), expected);

    let id = sandbox.read("game/ai/watchman_ai/watchman_ai.gd.uid");
    sandbox.ok("set watchman Watch reach 1; set watchman Watch fuel 5; mask watchman another --off Legs");
    sandbox.ok("export watchman --profile gdscript --out game/ai");
    open(&sandbox);
    assert_eq!(sandbox.read("game/ai/watchman_ai/watchman_ai.gd.uid"), id);
    let printed = run(&sandbox, "night.gd");
    assert!(printed.contains("lit with reach 12.0 and fuel 5\n") && !printed.contains("ERROR"), "{printed}");
}

#[test]
fn every_script_of_the_examples_and_of_a_crowd_opens_with_no_warning() {
    let sandbox = with_game(Sandbox::examples());
    for project in ["shooter", "tank", "trash-collector", "sentry"] {
        sandbox.ok(&format!("export {project} --profile gdscript --out game"));
    }
    sandbox.ok("populate squirrel --count 5 --profile gdscript --out game");
    sandbox.write("game/all.gd", include_str!("../harness/script/open_all.gd"));
    open(&sandbox);
    assert_eq!(run(&sandbox, "all.gd"), "5 nodes\n");
    // The editor's list of nodes to add has only those.
    let classes = sandbox.read("game/.godot/global_script_class_cache.cfg");
    for node in ["ShooterAi", "TankAi", "SentryAi"] {
        assert!(classes.contains(&format!("\"base\": &\"Node\",\n\"class\": &\"{node}\"")), "{classes}");
    }
}

#[test]
fn the_manuals_example_runs() {
    let sandbox = with_game(Sandbox::bare());
    let script = manual_block("docs/godot.md", "sh").replace("sheaf ", concat!(env!("CARGO_BIN_EXE_sheaf"), " "));
    assert!(sandbox.shell(&script).output().unwrap().status.success());
    sandbox.write("game/gate.gd", manual_block("docs/godot.md", "gdscript"));
    let driver = "extends SceneTree\nfunc _initialize() -> void:\n\tvar gate: Node2D = load('res://gate.gd').new()\n\
        \tvar node := GateAi.new()\n\tnode.name = 'GateAi'\n\tgate.add_child(node)\n\troot.add_child(gate)\n\
        \tawait physics_frame\n\tgate.knock()\n\tprint(gate.visible)\n\
        \tawait create_timer(3.1).timeout\n\tprint(gate.visible)\n";
    sandbox.write("game/driver.gd", driver);
    open(&sandbox);
    assert_eq!(run(&sandbox, "driver.gd"), "false\ntrue\n");
}

/// The stealth game, with warnings as errors, the exports of these examples, and the scripts that play it.
pub fn stealth_game(projects: &[&str]) -> Sandbox {
    let sandbox = Sandbox::examples();
    for folder in ["games/stealth", "tests/harness/levels"] {
        for (path, bytes) in files_in(&in_repository(folder)) {
            if !path.contains('/') {
                sandbox.write(&format!("game/{path}"), bytes);
            }
        }
    }
    let (_, warnings) = include_str!("../harness/project.godot").split_once("[debug]").unwrap();
    sandbox.write("game/project.godot", format!("{}\n[debug]{warnings}", sandbox.read("game/project.godot")));
    for project in projects {
        sandbox.ok(&format!("export {project} --profile gdscript --out game/ai"));
    }
    open(&sandbox);
    sandbox
}

#[test]
fn a_player_is_heard_seen_chased_and_lost_in_the_stealth_game() {
    let printed = run(&stealth_game(&["sentry"]), "intruder.gd");
    let of_yard = Vec::from_iter(printed.lines().filter_map(|line| line.strip_prefix("Yard: ")));
    let expected = ["patrolling", "investigating", "fighting", "searching", "returning", "patrolling"];
    assert_eq!(of_yard, expected, "{printed}");
    assert!(printed.contains("Yard: fighting\nHall: searching\nThe player is hurt: true\n"), "{printed}");
    assert!(!printed.contains("ERROR") && !printed.contains("WARNING"), "{printed}");
}

#[test]
fn the_inspector_wins_over_the_mask_and_the_file() {
    let expected = "vision_cone_range 12.0\nhearing_range 3.0\nsquad_alarm_range 5.0\nsuspicion_memory_seconds 6.0\n";
    assert_eq!(run(&stealth_game(&["sentry"]), "settings.gd"), expected);
}

#[test]
fn each_example_of_the_standard_body_does_its_job_in_3d() {
    let printed = run(&stealth_game(&["sentry", "companion", "villager", "warlord"]), "yard_3d.gd");
    let expected = [
        "Behind the wall: true",
        "It came round and struck: true",
        "Hurt, it fled: true",
        "It followed: true",
        "It shot: true",
        "It follows again: true",
        "It does sleep, and then work",
        "It is in the field: true",
        "phase_2",
        "Its minion comes: true",
    ];
    assert_eq!(Vec::from_iter(printed.lines()), expected);
}

#[test]
fn the_shooter_fights_on_the_standard_body() {
    let printed = run(&stealth_game(&["sentry", "shooter"]), "duel.gd");
    assert!(printed.contains("no body has the methods board, brake") && !printed.contains("ERROR"), "{printed}");
    let expected = "It wandered: true\nIt fights: true\nIt has won: true\nIt still fights: false\n";
    assert_eq!(String::from_iter(printed.split_inclusive('\n').filter(|line| line.starts_with("It "))), expected);
}

#[test]
fn a_scene_of_godot_statecharts_becomes_a_module() {
    let sandbox = Sandbox::new().with_fixture("godot");
    sandbox.ok("import trap.tscn; new p --game godot-gdscript; add p trap");
    assert_eq!(sandbox.problems("p"), ["no-actuators"]);
    assert!(sandbox.ok("inspect trap.tscn").contains("Left out are the connections to `_shake`."));
    let steps = r#"Send("step"), Wait("1s"), In("trap", "Lying_in_wait"), SendWith("set_weight", 80), Send("step"),
        Wait("0.3s"), Send("step"), Wait("0.2s"), In("trap", "Shut"), Called("trap", "on_shut"),
        Wait("2s"), In("trap", "Lying_in_wait"), Send("step"), Wait("0.5s"), In("trap", "Shut")"#;
    sandbox.write("run.ron", format!("(format: 1, steps: [{steps}])"));
    sandbox.ok("simulate p --scenario run.ron");

    sandbox.write("lost.tscn", sandbox.read("trap.tscn").replace("../../Shut", "../../Gone"));
    sandbox.refused("import lost.tscn", 2, "Its `to` leads to no state");
    sandbox.refused("import game/watchman.tscn", 2, "no StateChart node");
}
