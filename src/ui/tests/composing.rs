use egui::{Key, Modifiers};

use super::{Window, fixture};

#[test]
fn the_whole_job_from_wizard_to_bundle() {
    let mut window = Window::on_squirrel();
    window.import(&fixture("mammoth-dialect/Patrol.scxml"));
    assert!(window.shows("PatrolExecutor.java"), "the class beside the chart is paired with it");
    window.click("Next");
    window.fill("Description", "Walks a beat.");
    window.click("Step 4: Events");
    window.click("Source of time");
    window.click("Game");
    window.click("Step 6: Calls");
    window.click("PostMemorizer.getPostsWithin");
    window.click("Back");
    window.click("Finish");
    let stored = window.read("library/Patrol/module.ron");
    for choice in ["Walks a beat.", "source: Game", "getPostsWithin\": false"] {
        assert!(stored.contains(choice), "{stored}");
    }

    window.press(Modifiers::COMMAND, Key::N);
    window.type_text("guard");
    window.enter();
    window.search_library("MoveActuator");
    window.click("Add MoveActuator to guard");
    window.search_library("Patrol");
    window.click("Add Patrol to guard");
    assert!(window.shows("Nothing hears the output `no_post_left`"));
    window.click("Instance Patrol");
    window.click("Rename no_post_left");
    window.type_text("path");
    window.click("Use path_move");
    assert!(window.shows("Connects Patrol → MoveActuator (path_move)"));
    window.enter();
    assert!(!window.shows("Nothing hears the output `no_post_left`"));

    let warning = "null-parameter in Patrol: The parameter `slack`";
    window.click(warning);
    window.fill("slack", "0,5");
    window.enter();
    assert!(!window.shows(warning));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.shows(warning));
    window.click("Redo");
    assert!(!window.shows(warning));

    window.click("Export…");
    window.click("Export");
    assert!(window.read("export/guard/guard.role.xml").contains(r#"<slack value="0.5"/>"#));
    let original = |name: &str| std::fs::read_to_string(fixture("mammoth-dialect").join(name)).unwrap();
    assert_eq!(window.read("export/guard/Patrol.scxml"), original("Patrol.scxml"));
    assert_eq!(
        window.read("export/guard/PatrolExecutor.java"),
        original("PatrolExecutor.java").replace("no_post_left", "path_move")
    );
}

#[test]
fn instances_are_added_duplicated_moved_and_removed() {
    let mut window = Window::on_squirrel();
    window.click("New project…");
    window.type_text("p");
    window.click("Create");
    window.search_library("EatActuator");
    window.drag("Module EatActuator", "This NPC has no modules yet");
    window.search_library("EnergySensor");
    window.click("Module EnergySensor");
    window.click("Add to project");
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(window.instances("p"), ["EatActuator", "EnergySensor", "EnergySensor2"]);
    window.click("In order");
    window.drag("Instance EnergySensor2", "Instance EatActuator");
    window.click("Instance EatActuator");
    window.press(Modifiers::ALT, Key::ArrowDown);
    assert_eq!(window.instances("p"), ["EnergySensor2", "EnergySensor", "EatActuator"]);
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.shows("no-actuators"));
}

#[test]
fn an_error_blocks_the_export_and_leads_to_its_cause() {
    let mut window = Window::on_squirrel();
    window.search_library("KeyItemMemorizer");
    window.click("Add KeyItemMemorizer to squirrel");
    window.click("Export…");
    window.click("Export");
    assert!(!window.path("export").exists());
    window.click("ambiguous-call in PickUpExecutor");
    window.click("Target of KeyItemMemorizer");
    window.click("KeyItemMemorizer2");
    assert!(!window.shows("ambiguous-call"));
}

#[test]
fn the_library_is_searched_and_filtered() {
    let mut window = Window::on_squirrel();
    window.press(Modifiers::COMMAND, Key::F);
    window.type_text("pick");
    window.click("Filter by layer");
    window.click("Actuator");
    assert!(window.shows("Module PickUpActuator"));
    assert!(!window.shows("Module PickUpExecutor"));
    assert!(!window.shows("Module MoveActuator"));
}

#[test]
fn the_standard_modules_are_found_by_a_designers_words() {
    let window = Window::on_squirrel();
    let workspace = crate::workspace::Workspace::open(&window.path("")).unwrap();
    let modules = crate::ui::view::Survey::new(&workspace).modules;
    let wanted = "patrol=PatrolRoute, vision cone=VisionCone, line of sight=VisionCone, hearing=Hearing, \
        suspicion=Suspicion, investigate=Investigate, last known position=LastKnownPosition, search=SearchArea, \
        chase=ChaseEnemy, keep distance=KeepDistance, kite=KeepDistance, melee=MeleeAttack, ranged=RangedAttack, \
        ammo=RangedAttack, cooldown=Cooldown, flee=RunAway, return to post=ReturnToPost, follow=FollowLeader, \
        squad alarm=SquadAlarm, attack tokens=AttackTokens, daily schedule=DailySchedule, barks=Barks, \
        boss phases=BossPhases";
    for (words, module) in wanted.split(", ").map(|pair| pair.split_once('=').unwrap()) {
        let found = crate::editor::Filter { words: words.into(), ..Default::default() }.apply(&modules);
        assert!(found.iter().any(|&index| modules[index].0 == module), "{words}");
    }
}

#[test]
fn an_edited_copy_goes_to_the_library_and_from_there_to_the_other_projects() {
    let mut window = Window::on_squirrel();
    window.replace_in(
        "projects/squirrel/instances/WanderExecutor/WanderExecutor.scxml",
        "</scxml>",
        "<!-- mine --></scxml>",
    );
    window.click("By layer");
    window.click("Instance WanderExecutor");
    window.click("Overview");
    window.wait_until(|window| window.shows("Save the changes to the library"));
    window.click("Save the changes to the library");
    assert!(window.shows("catcher is out of date") && !window.shows("squirrel is out of date"));

    window.search_library("WanderExecutor");
    window.click("Module WanderExecutor");
    window.click("Overview");
    assert!(window.shows("Go to catcher"));
    window.click("Update it in all projects");
    assert!(window.read("projects/catcher/instances/WanderExecutor/WanderExecutor.scxml").contains("mine"));
    assert!(!window.shows("out of date"));
}
