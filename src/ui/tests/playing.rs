//! Levels in the playground.

use egui::{Key, Modifiers, Pos2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::playground::{Level, Point};
use crate::workspace::{Workspace, levels};

impl Window {
    fn in_playground_of(project: &str) -> Self {
        let mut window = Self::on_squirrel();
        // In a debug build, proving them would hold every click up.
        std::fs::remove_dir_all(window.path(&format!("projects/{project}/specs"))).unwrap();
        window.wait_until(|window| window.shows("Brought up to date"));
        window.click(project);
        window.click("Playground");
        window
    }

    fn play_until(&mut self, seconds: f64) {
        self.harness.key_press(Key::F6);
        self.wait_until(|window| window.harness.state().seconds_played() > Some(seconds));
        self.press(Modifiers::NONE, Key::F6);
    }

    fn level(&self, name: &str) -> Level {
        levels::read(&Workspace::open(&self.path("")).unwrap(), "sentry", name).unwrap()
    }

    /// By its share of the canvas's width and height.
    fn spot(&self, x: f32, y: f32) -> Pos2 {
        self.harness.get_by_label("World").rect().lerp_inside([x, y])
    }

    fn click_spot(&mut self, x: f32, y: f32) {
        let spot = self.spot(x, y);
        self.harness.hover_at(spot);
        self.harness.drag_at(spot);
        self.harness.drop_at(spot);
        self.settle();
        self.harness.run_steps(10);
    }
}

#[test]
fn a_level_is_drawn_by_mouse_and_each_gesture_is_one_undo() {
    let mut window = Window::in_playground_of("sentry");
    window.click("New level");
    window.type_text("yard");
    window.enter();
    window.click("Wall");
    window.drag_between(window.spot(0.3, 0.2), window.spot(0.3, 0.6));
    window.click("Item");
    window.click_spot(0.5, 0.7);
    window.fill("Item's kind", "home");
    window.enter();
    window.click("Spawn point");
    window.click_spot(0.8, 0.2);
    window.click("Spawn point's mask");
    window.click("timid");
    window.click("Waypoint");
    window.click_spot(0.6, 0.2);
    window.click_spot(0.6, 0.6);
    let drawn = window.level("yard");
    assert_eq!((drawn.walls.len(), drawn.items[0].kind.as_str()), (1, "home"));
    assert_eq!((drawn.spawns[1].mask.as_str(), drawn.spawns[1].waypoints.len()), ("timid", 2));

    window.snapshot("level-editor");

    window.click("Select");
    window.drag_between(window.spot(0.5, 0.7), window.spot(0.4, 0.7));
    let Point { x, y } = window.level("yard").items[0].at;
    assert!(x < drawn.items[0].at.x - 2.0 && y == drawn.items[0].at.y);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.level("yard").items.is_empty());
    window.click("Undo");
    window.click("Undo");
    assert_eq!(window.level("yard"), drawn);
    window.click("Remove faction 2");
    assert!(window.shows("still has members"));
}

#[test]
fn an_npc_is_sent_an_event_and_opened_in_the_debugger_with_its_past() {
    let mut window = Window::in_playground_of("sentry");
    assert!(!window.shows("nothing here"));
    window.snapshot("level");
    window.click("Shown NPC");
    window.click("sentry-3");
    window.play_until(2.0);
    window.click("Event to send");
    window.type_text("on_noise");
    window.enter();
    window.fill("Payload", "{x: 20, y: 2}");
    window.enter();
    assert!(window.shows("investigating"));
    window.click("Open in the debugger");
    assert!(window.shows("Next timer") && window.shows("noise_heard"));
}

#[test]
fn a_member_with_charts_of_its_own_becomes_a_project_to_be_debugged() {
    let mut window = Window::on_squirrel();
    window.click("Playground");
    window.click("Shown NPC");
    window.click("squirrel-2");
    window.play_until(1.0);
    window.click("Open in the debugger");
    assert!(window.shows("Next timer") && window.path("projects/squirrel-2").exists());
}

#[test]
fn the_shooter_says_what_it_lacks_before_it_starts() {
    let mut window = Window::in_playground_of("shooter");
    window.snapshot("level-lacks");
    assert!(window.shows("nothing here answers") && window.shows("on_grenade_landed") && !window.shows("stopped"));
}
