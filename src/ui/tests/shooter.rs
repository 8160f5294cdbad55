//! The window at the size of the shooter, with the three kinds of mistake that the thesis found in its own.

use super::*;

fn on_shooter() -> Window {
    let mut window = Window::on_squirrel();
    // In a debug build, proving them takes minutes after each edit.
    fs::remove_dir_all(window.path("projects/shooter/specs")).unwrap();
    window.click("shooter");
    window
}

fn mend(window: &mut Window, problem: &str, fix: &str) {
    window.wait_until(|window| window.shows(problem));
    window.settle();
    window.click(fix);
    assert!(window.shows("No wiring problems"));
}

#[test]
fn a_misspelt_event_is_connected() {
    let mut window = on_shooter();
    let chart = "projects/shooter/instances/EnemyProximityAnalyzer/EnemyProximityAnalyzer.scxml";
    window.replace_in(chart, "no_enemy_in_melee_range", "no_enemies_in_melee");
    mend(&mut window, "Nothing sends the input `no_enemy_in_melee_range`", "Connect to no_enemy_in_melee_range");
}

#[test]
fn a_missing_sensor_is_added() {
    let mut window = on_shooter();
    window.click("Instance PositionSensor");
    window.press(Modifiers::NONE, Key::Delete);
    mend(&mut window, "Nothing sends the input `position_changed`", "Add PositionSensor:");
}

#[test]
fn a_missing_stop_comes_back_from_the_library() {
    let mut window = on_shooter();
    let chart = "projects/shooter/instances/MovementCoordinator/MovementCoordinator.scxml";
    window.replace_in(chart, "event=\"stop_move\"", "cond=\"false\" event=\"move\"");
    mend(&mut window, "Nothing hears the output `stop_move`", "Give MovementCoordinator the library's files again");
    assert!(window.read(chart).contains("stop_move"));
}

#[test]
fn masks_are_chosen_edited_and_put_on_by_scenarios() {
    let mut window = on_shooter();
    window.click("Mask");
    window.click("aggressive");
    assert!(window.shows("Nothing sends the input `at_risk`"));
    window.click("Mask");
    window.click("Behaviour masks…");
    window.fill("Mask's name", "bold");
    window.click("ThreatCompilerAnalyzer");
    window.click("Close");
    assert!(!window.shows("Nothing sends the input `at_risk`") && window.shows("`low_morale`"));
    window.click("Undo");
    window.click("Run");
    window.click("Scenarios");
    assert!(window.shows("13 of 13 pass"));
    window.click("mask-timid passes");
    window.click("Compose");
    assert!(window.shows("Nothing sends the input `ambushed`"));
}

#[test]
fn under_a_mask_a_typed_value_is_the_masks_alone() {
    let mut window = Window::on_squirrel();
    window.click("Mask");
    window.click("Behaviour masks…");
    window.click("New mask");
    window.type_text("roaming");
    window.enter();
    window.click("Close");
    window.click("Mask");
    window.click("roaming");
    window.click("Instance WanderExecutor");
    window.click("Parameters");
    let base = window.read("projects/squirrel/settings/WanderExecutor.ron");
    window.fill("radius", "77");
    window.enter();
    window.snapshot("mask-parameters");
    assert!(
        window.shows("Without the mask it is") && window.read("projects/squirrel/masks/roaming.ron").contains("77")
    );
    assert_eq!(window.read("projects/squirrel/settings/WanderExecutor.ron"), base);
    window.click("Overview");
    assert!(window.shows("radius is 77"));
    window.click("Parameters");
    window.click("Mask");
    window.click("No mask");
    assert!(window.shows("makes it 77"));
}

#[test]
fn a_moved_card_stays_where_it_is_put_and_no_other_stirs() {
    let mut window = Window::on_squirrel();
    let corner = |window: &Window, name: &str| window.harness.get_by_label(&format!("Instance {name}")).rect().min;
    let moved = corner(&window, "WanderExecutor");
    let other = corner(&window, "ThreatAnalyzer");
    let way = egui::vec2(-40.0, 90.0);
    let grip = moved + egui::vec2(12.0, 6.0);
    window.drag_between(grip, grip + way);
    assert!(corner(&window, "WanderExecutor").distance(moved + way) < 1.5);
    assert_eq!(corner(&window, "ThreatAnalyzer"), other);
    assert!(window.read("projects/squirrel/settings/WanderExecutor.ron").contains("place: "));
    window.click("Undo");
    assert_eq!(corner(&window, "WanderExecutor"), moved);
}

#[test]
fn the_loose_ports_that_a_removal_leaves_are_ignored_in_one_step() {
    let mut window = Window::on_squirrel();
    window.click("Instance SquirrelBrain");
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("Nothing sends the input"));
    window.click("Ignore all");
    assert!(!window.shows("Nothing sends the input") && !window.shows("Nothing hears the output"));
}

#[test]
fn an_event_is_followed_to_an_actuator() {
    let mut window = on_shooter();
    window.click("Follow");
    for (picker, event) in [("Event to follow", "on_grenade_landed"), ("Event to end at", "run_to")] {
        window.click(picker);
        window.type_text(event);
        window.enter();
    }
    assert!(window.shows("Instance ClearAreaExecutor") && !window.shows("Instance SoundActuator"));
}
