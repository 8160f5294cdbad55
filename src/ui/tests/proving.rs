use super::*;

#[test]
fn a_spec_is_made_from_menus_and_its_counterexample_is_replayed_and_saved() {
    let mut window = Window::on_squirrel();
    assert!(window.shows("every spec holds"));
    window.click("Prove");
    assert!(window.shows("Nothing is amiss") && window.shows("12 moves while it flees holds"));
    window.click("New spec…");
    window.fill("Name", "never bolts");
    window.click("A: Choose a condition");
    for (menu, choice) in [("A1 instance", "FleeDecider"), ("A1 state", "bolting")] {
        window.click(menu);
        window.click(choice);
    }
    window.click("Save and verify");
    assert!(window.read("projects/squirrel/specs/never bolts.ron").contains(r#"Never("FleeDecider.bolting")"#));
    assert!(window.shows("It is violated") && window.shows("isHighThreat() is true in ThreatAnalyzer"));

    window.click("Save as a scenario");
    assert!(window.read("projects/squirrel/scenarios/never bolts counterexample.ron").contains("Assume("));
    window.click("Replay in the debugger");
    assert!(window.shows("The run should meet"));
    window.click("threat_changed from the game");
    assert!(window.shows("Assumed: isHighThreat() is true"));
    window.click("Compose");
    assert!(window.shows("spec in never bolts: The spec is violated."));
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.shows("Specs that do not hold: never bolts"));
}

#[test]
fn an_edit_brings_findings_to_the_panel_and_the_chart_and_mending_it_takes_them_away() {
    const CHART: &str = "projects/squirrel/instances/FleeDecider/FleeDecider.scxml";
    let mut window = Window::on_squirrel();
    let original = window.read(CHART);
    window.replace_in(CHART, r#"target="turning""#, r#"target="retreating""#);
    window.wait_until(|window| window.shows("`turning` is never entered"));
    window.settle();
    window.click("unreachable-state in FleeDecider");
    assert!(window.shows("State turning") && window.shows("turning is never entered"));
    fs::write(window.path(CHART), original).unwrap();
    window.wait_until(|window| window.shows("every spec holds"));
    assert!(!window.shows("never entered"));
}

#[test]
fn a_spec_on_time_is_made_in_the_dialog_and_a_suggestion_is_kept_with_one_click() {
    let mut window = Window::on_squirrel();
    window.click("Prove");
    window.click("New spec…");
    window.fill("Name", "flees for a while");
    window.click("Sentence");
    window.click("A stays at least a time");
    window.fill("Condition A", "SquirrelBrain.fleeing");
    window.fill("Time", "2s");
    window.click("Save and verify");
    assert!(window.shows("It is violated") && window.shows("It has lasted no time at all."));

    window.click("Automatic checks");
    window.click("Look for facts, races and gaps");
    window.click("Keep start_wander is followed by stop_wander");
    assert!(window.read("projects/squirrel/specs/start_wander is followed by stop_wander.ron").contains("Eventually"));
}

#[test]
fn a_menu_in_a_dialog_opens_on_a_click_within_one_frame() {
    let mut window = Window::on_squirrel();
    for name in ["Prove", "New spec…", "Sentence", "A until B", "Name"] {
        window.click(name);
    }
    let pos = window.harness.get_by_label("Sentence").rect().center();
    window.harness.hover_at(pos);
    window.settle();
    for pressed in [true, false] {
        let button = egui::PointerButton::Primary;
        let event = egui::Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        window.harness.input_mut().events.push(event);
    }
    window.settle();
    window.click("A stays at least a time");
    assert!(window.shows("stays true for at least"));
}
