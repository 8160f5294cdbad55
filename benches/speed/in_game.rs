//! Recording in a game, and following it in Sheaf.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use egui::{Key, Modifiers};

use crate::compiled::shell;
use crate::crowds::at_share;
use crate::engine::Time;
use crate::frames::Window;
use crate::live::{DEFAULT_PORT, Edition, Hub, Picture, Request, Standing, Stretch};
use crate::testing::game::Process;
use crate::testing::random::Dice;
use crate::timing::{FRAME_MILLISECONDS, milliseconds};
use crate::workspace::{Workspace, recordings};

const BUILD: &str = r#"
"$SHEAF" init live >/dev/null 2>&1
cd live
"$SHEAF" export shooter --profile cpp --out cpp >/dev/null 2>&1
"$SHEAF" export sentry --out game/ai >/dev/null 2>&1
"$SHEAF" export shooter --profile gdscript --out game/ai >/dev/null 2>&1
c++ -std=c++17 -O2 -Icpp "$PEERS/fighters.cpp" -o fighters
./fighters
cp "$PEERS"/../../games/stealth/*.* "$PEERS"/../../tests/harness/levels/*.gd game
"$PEERS/../../scripts/godot" --headless --path game --import >/dev/null 2>&1
"#;
const ARMY: u64 = 50;

pub fn recorded_and_followed(folder: &Path) {
    shell(folder, BUILD);
    let root = &folder.join("live");
    duel(root);
    an_hour(root);
    jumps(root);
    frames_with_a_thousand(root);
    reload(root);
}

/// With the port on which it listens.
fn attach(root: &Path, project: &str, record: &str) -> (Process, String) {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "peak %M", env!("CARGO_BIN_EXE_sheaf"), "attach", project, "--port", "0", "--record", record]);
    let mut sheaf = Process::start(command.current_dir(root));
    let line = sheaf.wait_for("Listening");
    let (_, rest) = line.split_once(':').unwrap();
    (sheaf, rest.chars().take_while(char::is_ascii_digit).collect())
}

/// The length of the recording, and the most memory that Sheaf took, in MB.
fn record(root: &Path, file: &str, arguments: &[&str]) -> [f64; 2] {
    let (mut sheaf, port) = attach(root, "shooter", file);
    assert!(Command::new(root.join("fighters")).arg(port).args(arguments).status().unwrap().success());
    let kilobytes: f64 = sheaf.wait_for("peak ")["peak ".len()..].parse().unwrap();
    assert!(sheaf.printed.iter().all(|line| !line.starts_with("warning")), "{:?}", sheaf.printed);
    [root.join(file).metadata().unwrap().len() as f64 / 1e6, kilobytes / 1e3]
}

fn godot(root: &Path, script: &str, port: &str) -> Command {
    let mut godot = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/godot"));
    godot.args(["--headless", "--path", "game", "-s", script]).env("SHEAF_LIVE", port);
    godot.current_dir(root);
    godot
}

/// The growth of the recording in the first three seconds of the fight, with the frames around the record.
fn duel(root: &Path) {
    let (_sheaf, port) = attach(root, "shooter", "duel.trace");
    let length = || root.join("duel.trace").metadata().unwrap().len();
    let mut game = Process::start(&mut godot(root, "duel.gd", &port));
    game.wait_for("It wandered: true");
    let began = Instant::now();
    let first_length = length();
    game.wait_for("It fights: true");
    let each = (length() - first_length) as f64 / 1000.0 * 60.0 / began.elapsed().as_secs_f64();
    println!("| A minute of a shooter's duel in Godot | {each:.1} KB | 50 KB | {:.2} |", each / 50.0);
}

fn an_hour(root: &Path) {
    let [length, memory] = record(root, "hour.trace", &[&ARMY.to_string(), "3600", "fast"]);
    let each = length * 1000.0 / 60.0 / ARMY as f64;
    println!(
        "| An hour of {ARMY} shooters | {length:.0} MB on disk, {memory:.0} in memory | | {each:.1} KB a minute |"
    );
}

fn jumps(root: &Path) {
    record(root, "one.trace", &["1", "3600", "fast"]);
    let mut hub = Hub::default();
    hub.carry_out(Request::Edition(Box::new(Edition::new(&Workspace::open(root).unwrap(), "shooter").unwrap())));
    hub.carry_out(Request::Read(Box::new(recordings::open(&root.join("one.trace")).unwrap())));
    while hub.turn() {}
    let pages = hub.picture(&Picture::default()).picked.unwrap().pages;
    assert!(pages.iter().skip(1).all(|kept| !kept.page.is_after_gap));
    let mut dice = Dice::new(1);
    let mut times = Vec::new();
    for _ in 0..200 {
        let time = Time(dice.below(3_600_000) as u64 * 1000);
        times.push(milliseconds(|| {
            let page = pages.partition_point(|kept| kept.begins <= time) - 1;
            Stretch::around(&pages, pages[page].number).unwrap().go_to_time(time);
        }));
    }
    for (words, share) in [("median", 0.5), ("the slowest of 200", 0.999)] {
        let time = at_share(&mut times, share);
        println!("| A jump in a shooter's hour, {words} | {time:.1} ms | 100 ms | {:.2} |", time / 100.0);
    }
}

fn frames_with_a_thousand(root: &Path) {
    let mut window = Window::on(root);
    window.press(Modifiers::COMMAND, Key::F5);
    // The button that listens.
    window.click(egui::pos2(640.0, 354.0));
    let _game = Process::start(Command::new(root.join("fighters")).args([&DEFAULT_PORT.to_string(), "1000", "600"]));
    let age = |window: &Window| window.live_picture().picked.as_ref().map_or(0.0, |npc| npc.age.milliseconds());
    let waiting = Instant::now();
    // Until the shooter's own proofs have let go of the processors.
    while age(&window) < 30_000.0 {
        window.frame_at_60_hz();
        assert!(waiting.elapsed().as_secs() < 100, "the game did not come");
    }
    let began = Instant::now();
    let first_age = age(&window);
    let mut times = Vec::from_iter((0..2400).map(|_| window.frame_at_60_hz()));
    assert!(age(&window) - first_age > 0.97 * began.elapsed().as_millis() as f64, "Sheaf must keep up with the game");
    assert_eq!(window.live_picture().rows.iter().filter(|row| row.standing == Standing::InStep).count(), 1000);
    for (words, share) in [("median", 0.5), ("99th percentile", 0.99)] {
        let time = at_share(&mut times, share);
        let ratio = time / FRAME_MILLISECONDS;
        println!(
            "| A frame with 1,000 fighting shooters attached, {words} | {time:.2} ms | a 60 Hz frame | {ratio:.2} |"
        );
    }
}

/// From the chart's file being written to the game's entering the new state.
fn reload(root: &Path) {
    let (_sheaf, port) = attach(root, "sentry", "chase.trace");
    let mut game = Process::start(&mut godot(root, "chase.gd", &port));
    game.wait_for("SentryBrain.fighting");
    let path = root.join("projects/sentry/instances/SentryBrain/SentryBrain.scxml");
    let sound = std::fs::read_to_string(&path).unwrap();
    let mut times = Vec::new();
    for round in 0..7 {
        let fighting = r#"<state id="fighting">"#;
        times.push(milliseconds(|| {
            std::fs::write(&path, sound.replace(fighting, &format!(r#"{fighting}<state id="mood{round}"/>"#))).unwrap();
            game.wait_for(&format!("mood{round}"));
        }));
    }
    let time = at_share(&mut times, 0.5);
    println!("| An edit reaches a sentry in Godot | {time:.0} ms | a second | {:.2} |", time / 1000.0);
}
