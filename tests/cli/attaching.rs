//! `attach` against real games, with each side coming and going.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use crate::game::{LANGUAGES, Process, guard_commands};
use crate::godot::stealth_game;
use crate::sandbox::{GODOT, Sandbox, in_repository, items};

/// Returns it with its port.
fn attach(sandbox: &Sandbox, line: &str) -> (Process, String) {
    let mut sheaf = Process::start(&mut sandbox.command(&Vec::from_iter(line.split(' '))));
    let listening = sheaf.wait_for("Listening on 127.0.0.1:");
    let port = listening.split(':').nth(1).unwrap().split('.').next().unwrap().to_owned();
    (sheaf, port)
}

fn guard_game(language: &str) -> Sandbox {
    let sandbox = Sandbox::new().with_fixture("live");
    sandbox.ok(&format!("{}; export p --profile {language} --out game", guard_commands(language, ".")));
    let build = in_repository("tests/harness/live/build");
    assert_eq!(sandbox.printed_by(&format!("cd game && '{}' {language}", build.display())), "");
    sandbox
}

fn play(sandbox: &Sandbox, port: &str) -> Process {
    Process::start(sandbox.shell("cd game && exec ./play").env("SHEAF_LIVE", port))
}

fn signal(process: &Process, name: &str) {
    let kill = format!("kill -{name} {}", process.child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

fn runs_on(game: &mut Process) {
    game.catch_up();
    for _ in 0..5 {
        game.wait_for("running");
    }
}

#[test]
fn either_side_may_be_stopped_or_killed_and_come_again() {
    for (language, _) in LANGUAGES {
        let sandbox = guard_game(language);
        let (mut first, port) = attach(&sandbox, "attach p --port 0 --record first.trace");
        let mut game = play(&sandbox, &port);
        first.wait_for("A game has connected.");
        signal(&first, "STOP");
        runs_on(&mut game);
        signal(&first, "CONT");
        runs_on(&mut game);
        // It is read as it grows.
        sandbox.ok("simulate p --scenario first.trace");
        signal(&first, "KILL");
        first.finish();
        runs_on(&mut game);

        let (mut second, _) = attach(&sandbox, &format!("attach p --port {port} --record second.trace"));
        second.wait_for("A game has connected.");
        runs_on(&mut game);
        signal(&game, "KILL");
        assert_eq!(second.finish(), Some(0), "{language}: {:?}", second.printed);
        assert_eq!(second.printed[2..], ["The game has gone.", "Recorded 2 NPCs in `second.trace`."], "{language}");
        game.finish();
        assert!(game.printed.iter().all(|line| line == "running"), "{language}: {:?}", game.printed);
        // It has what happened before this Sheaf was there.
        let replay = sandbox.json("simulate p --scenario second.trace --npc North");
        let steps = items(&replay["steps"]);
        assert_eq!((steps[1]["event"].as_str(), items(&replay["failures"]).len()), (Some("met"), 0), "{language}");
        assert!(steps.last().unwrap()["variables"]["Guard"]["laps"].as_f64() > Some(400.0), "{language}");
    }
}

#[test]
fn a_game_with_other_charts_says_so_and_a_release_build_has_no_socket() {
    let sandbox = guard_game("cpp");
    sandbox.ok("chart Guard --in p add-state alarmed");
    let (mut sheaf, port) = attach(&sandbox, "attach p --port 0 --record run.trace");
    let _game = play(&sandbox, &port);
    sheaf.wait_for("warning: The game's charts differ from those of `p`, in Guard.");
    signal(&sheaf, "INT");
    assert_eq!(sheaf.finish(), Some(0));
    assert!(sandbox.run("simulate p --scenario run.trace").messages.contains("charts differ from these, in Guard."));

    let source = in_repository("tests/harness/live/game.cpp");
    let script = format!(
        "cd game; c++ -std=c++17 -O1 -DNDEBUG -I. '{0}' -o release
        for program in game release; do grep -a -o -e setsockopt -e is_crowd $program | sort -u | wc -l; done
        x86_64-w64-mingw32-g++-posix -std=c++17 -Wall -Wextra -Werror -I. '{0}' -lws2_32",
        source.display()
    );
    assert_eq!(sandbox.printed_by(&script), "2\n0\n");
}

#[test]
fn a_stranger_is_refused_and_only_a_recording_is_replaced() {
    let sandbox = Sandbox::examples();
    sandbox.refused("attach sentry --port 0 --address 0.0.0.0", 2, "needs a token of 16 characters or more");
    sandbox.write("notes.txt", "mine");
    sandbox.refused("attach sentry --port 0 --record notes.txt", 2, "is there already, and is no recording");
    sandbox.refused("attach sentri --port 0", 2, "`sentry`");

    let (mut sheaf, port) = attach(&sandbox, "attach sentry --port 0 --record run.trace");
    sandbox.refused(&format!("attach sentry --port {port}"), 2, "another program does");
    for (bytes, cause) in [(&b"GET / HTTP/1.1\r\n"[..], "does not speak"), (b"SHEAF\x09", "version 9 of the protocol")]
    {
        let mut stranger = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        stranger.write_all(bytes).unwrap();
        let mut answer = Vec::new();
        stranger.read_to_end(&mut answer).unwrap();
        assert!(String::from_utf8_lossy(&answer).contains(cause));
        sheaf.wait_for(cause);
    }
    assert!(sheaf.child.try_wait().unwrap().is_none(), "it still waits for a game");
}

#[test]
fn a_sentrys_chart_is_edited_in_mid_chase_and_the_chase_goes_on_under_the_new_chart() {
    let sandbox = stealth_game(&["sentry"]);
    let exported = crate::sandbox::files_in(&sandbox.path("game/ai"));
    let (mut sheaf, port) = attach(&sandbox, "attach sentry --port 0 --record chase.trace");
    let mut game =
        Process::start(sandbox.shell(&format!("exec {GODOT} --path game -s chase.gd")).env("SHEAF_LIVE", port));
    game.wait_for("SentryBrain.fighting");

    let path = "projects/sentry/instances/SentryBrain/SentryBrain.scxml";
    let sound = sandbox.read(path);
    let edited =
        |addition: &str| sound.replace(r#"<state id="fighting">"#, &format!(r#"<state id="fighting">{addition}"#));
    sandbox.write(path, edited(r#"<transition event="alerted" target="nowhere"/>"#));
    sheaf.wait_for("so the edit was not sent to the game");

    // The new states and the new event come before those that the game's scripts know by number.
    let moods = r#"<state id="angry"><onentry><send event="a_while" delay="500ms"/></onentry>
        <transition event="a_while" target="furious"/></state><state id="furious"/>"#;
    sandbox.write(path, edited(moods));
    game.wait_for("constant holds");
    sandbox.ok("chart SentryBrain --in sentry add-transition furious fleeing --after 200ms");
    assert_eq!(game.finish(), Some(0));
    let expected = [
        "SentryBrain.fighting",
        "SentryBrain.angry",
        "SentryBrain.furious",
        "It still chases: true",
        "The game's own constant holds: true",
        "SentryBrain.fleeing",
    ];
    assert!(game.printed.ends_with(&expected.map(str::to_owned)), "{:#?}", game.printed);
    assert!(
        game.printed.iter().all(|line| !line.contains("ERROR") && !line.contains("WARNING")),
        "{:#?}",
        game.printed
    );
    assert_eq!(sheaf.finish(), Some(0), "{:#?}", sheaf.printed);
    assert!(sheaf.printed.iter().all(|line| !line.contains("lost step")), "{:#?}", sheaf.printed);
    assert!(exported == crate::sandbox::files_in(&sandbox.path("game/ai")), "the game's own files stay as they are");
}

#[test]
fn an_npc_that_godot_makes_after_an_edit_starts_with_the_new_parameter() {
    let sandbox = guard_game("gdscript");
    let script = "extends SceneTree\nvar first: RefCounted = load('res://p_ai/npc.gd').new()\n\
        func _initialize() -> void:\n\tfirst.start()\n\tfirst.send_named('seen')\n\
        func _process(seconds: float) -> bool:\n\tfirst.update(seconds)\n\
        \tif first.parameters.guard_speed != 7.0:\n\t\treturn false\n\
        \tfor own: bool in [false, true]:\n\t\tvar later: RefCounted = first.get_script().new()\n\
        \t\tif own:\n\t\t\tlater.set_parameter(&'guard_speed', 99.0)\n\
        \t\tlater.start()\n\t\tprint(later.parameters.guard_speed)\n\treturn true\n";
    sandbox.write("game/later.gd", script);
    sandbox.ok("spec p calm --never Guard.chase");
    let (mut sheaf, port) = attach(&sandbox, "attach p --port 0");
    let mut game =
        Process::start(sandbox.shell(&format!("exec {GODOT} --path game -s later.gd")).env("SHEAF_LIVE", port));
    sheaf.wait_for("violated the spec");
    sandbox.ok("set p Guard speed 7");
    assert_eq!(game.finish(), Some(0));
    assert_eq!(game.printed, ["7.0", "99.0"]);
}

#[test]
fn a_godot_script_that_ends_at_once_is_recorded_whole() {
    let sandbox = guard_game("gdscript");
    let script = "extends SceneTree\nfunc _init() -> void:\n\tvar npc: RefCounted = load('res://p_ai/npc.gd').new()\n\
        \tnpc.start()\n\tfor step: int in 20000:\n\t\tnpc.send_named('step')\n\tnpc.send_named('seen')\n\tquit()\n";
    sandbox.write("game/brief.gd", script);
    sandbox.ok("spec p calm --never Guard.chase");
    let (mut sheaf, port) = attach(&sandbox, "attach p --port 0 --record run.trace");
    assert_eq!(sandbox.printed_by(&format!("SHEAF_LIVE={port} {GODOT} --path game -s brief.gd")), "");
    assert_eq!(sheaf.finish(), Some(1));
    assert!(sheaf.printed[2].contains("p 1: at 0s, it violated the spec `calm`"), "{:?}", sheaf.printed);
    assert!(sandbox.ok("simulate p --scenario run.trace").contains("laps = 20000"));
    let whole = std::fs::read(sandbox.path("run.trace")).unwrap();
    sandbox.write("cut.trace", &whole[..whole.len() - 3]);
    sandbox.ok("simulate p --scenario cut.trace");
}
