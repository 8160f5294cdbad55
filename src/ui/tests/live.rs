//! The page of a running game.

use std::process::Command;

use super::*;
use crate::export::{Npc, Profile};
use crate::live::{Picture, Standing};
use crate::testing::game::Process;
use crate::testing::tools::{printed_by, write_files};
use crate::workspace::Workspace;

const GODOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/godot");

impl Window {
    fn on_sentry() -> Self {
        let mut window = Self::on_squirrel();
        window.click("sentry");
        window
    }

    fn picture(&self) -> &Picture {
        self.harness.state().live_picture().unwrap()
    }

    /// A click that does not wait for the window to be idle, which it never is beside a game.
    #[track_caller]
    fn tap(&mut self, name: &str) {
        self.wait_until(|window| window.shows(name));
        let exact = self.harness.query_all_by_label(name).last();
        exact.or_else(|| self.harness.query_all_by_label_contains(name).last()).unwrap().click();
        self.harness.run_steps(10);
    }

    /// The field is given the focus by its name, since the game's news may move it from under a click.
    #[track_caller]
    fn tap_and_enter(&mut self, field: &str, text: &str) {
        self.wait_until(|window| window.shows(field));
        self.harness.query_all_by_label(field).last().unwrap().focus();
        self.harness.run_steps(3);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
        self.harness.run_steps(2);
        self.harness.key_press(Key::Enter);
        self.harness.run_steps(2);
    }

    /// The stealth game, in which a sentry chases the player until it flees.
    fn godot(&self) -> Command {
        let folder = self.home.path().join("game");
        let workspace = Workspace::open(&self.path("")).unwrap();
        let project = workspace.project("sentry").unwrap();
        let profile = Profile::built_in("gdscript").unwrap();
        let program = profile.program(&project, &workspace.games().get(&project.game), None);
        let export = profile.export(Npc { name: "sentry", project: &project, program: &program, specs: Vec::new() });
        write_files(&folder.join("ai"), export.unwrap().files);
        let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
        let sources = repository.join("games/stealth").read_dir().unwrap().map(|entry| entry.unwrap().path());
        for path in sources.chain([repository.join("tests/harness/levels/chase.gd")]).filter(|path| path.is_file()) {
            fs::copy(&path, folder.join(path.file_name().unwrap())).unwrap();
        }
        printed_by(Command::new(GODOT).args(["--headless", "--import"]).current_dir(&folder));
        let mut godot = Command::new(GODOT);
        godot.args(["--headless", "-s", "chase.gd"]).current_dir(folder);
        godot
    }
}

#[test]
fn a_game_is_tuned_paused_and_made_a_scenario_by_mouse() {
    let mut window = Window::on_sentry();
    let mut godot = window.godot();
    window.click("Live");
    assert!(window.picture().address.is_none(), "Sheaf listens only when it is asked to");
    window.fill("Sheaf's port", "0");
    window.tap("Listen for a game");
    window.wait_until(|window| window.shows("Waiting for a game"));
    let address = window.picture().address.unwrap();
    assert_ne!(address.port(), crate::live::DEFAULT_PORT);
    let mut game = Process::start(godot.env("SHEAF_LIVE", address.port().to_string()));
    window.wait_until(|window| window.shows("YardSentry: fighting"));

    window.tap("Tune");
    window.tap_and_enter("Find a parameter", "cone");
    window.tap_and_enter("VisionCone.range", "14");
    window.wait_until(|window| window.shows("To see it at once, restart the NPC"));
    window.tap("Revert range");
    window.wait_until(|window| !window.shows("Keep range"));
    window.tap_and_enter("VisionCone.range", "14");
    window.tap("Keep range");
    window.wait_until(|window| window.shows("Saved: set range") && !window.shows("Keep range"));
    assert!(window.read("projects/sentry/settings/VisionCone.ron").contains(r#""range": "14""#));

    window.tap("Breakpoints");
    window.tap_and_enter("Condition", "Vitals.helth < 1");
    window.wait_until(|window| window.shows("Did you mean"));
    window.tap_and_enter("Condition", "Vitals.health < 0.9");
    window.tap("Breakpoints (1)");
    window.tap("Send");
    window.tap_and_enter("Payload of on_health", "0.5");
    window.wait_until(|window| window.shows("The game is paused, since Vitals.health < 0.9 has become true"));

    window.tap("Save as a scenario…");
    window.tap_and_enter("Name", "hurt in a chase");
    // The dialog takes all clicks until the window has heard that the file is written.
    window.wait_until(|window| window.shows("Saved: save the scenario"));
    window.tap("Go on");
    window.wait_until(|window| !window.picture().is_paused);
    window.tap_and_enter("Payload of on_health", "0.1");
    window.wait_until(|window| window.shows("YardSentry: gone: fleeing"));
    assert_eq!(game.finish(), Some(0));

    window.tap("Listening and recordings");
    window.tap("Stop listening");
    window.wait_until(|window| window.shows("Not listening"));
    assert!(std::net::TcpStream::connect(address).is_err());
    window.click("Run");
    window.click("Scenarios");
    assert!(window.shows("hurt in a chase passes"));
}

#[test]
fn a_recording_is_opened_searched_rewound_and_tried_in_the_debugger() {
    let mut window = Window::on_sentry();
    window.click("Live");
    window.snapshot("live-empty");
    window.click("Replay a game's trace…");
    window.fill("Trace file", fixture("recordings/sentries.trace").to_str().unwrap());
    window.click("Replay");
    window.wait_until(|window| window.picture().picked.as_ref().is_some_and(|it| it.row.standing == Standing::InStep));
    window.wait_until(|window| window.shows("Active state patrolling"));

    let rail = window.harness.get_by_label("Place in the record").rect();
    window.drag_between(rail.right_center() - egui::vec2(8.0, 0.0), rail.lerp_inside([0.2, 0.5]));
    assert!(window.shows("Active state fighting"));
    window.click("Crowd");
    assert!(window.shows("of the time in fighting"));
    window.click("Specs");
    window.snapshot("live");

    window.fill("Find an NPC", "vault patrol");
    assert!(window.shows("VaultSentry: ") && !window.shows("HallSentry: "));
    window.click("Try a fix");
    assert!(window.shows("Next timer") && window.shows("may_attack"), "the debugger has the game's past");
}
