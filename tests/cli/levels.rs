//! A project's levels, made and played from the command line.

use crate::sandbox::{Sandbox, chart};

#[test]
fn a_level_is_made_played_and_follows_renames() {
    let sandbox = Sandbox::examples();
    sandbox.ok("level sentry yard --wall 12,2 12,14 --spawn squirrel=20,3 --item acorn=21,3 --player 0.5,0.5");
    sandbox.ok("level sentry yard --spawn sentry=20,8 --waypoint 8,8 --waypoint 20,8");
    let path = "projects/sentry/levels/yard.ron";
    let chosen = r#"project: "squirrel", recipe: "default", count: 2"#;
    sandbox.write(path, sandbox.read(path).replace(r#"project: "squirrel", count: 1"#, chosen));
    sandbox.ok("project squirrel --rename rodent; recipe rodent default --rename wild; mask sentry timid --rename shy");
    assert!(sandbox.read("projects/sentry/levels/courtyard.ron").contains(r#"mask: "shy""#));

    let played = sandbox.run("play sentry --level yard --seconds 10 --json");
    assert_eq!((played.status, played.messages.as_str()), (0, ""));
    let report: serde_json::Value = serde_json::from_str(&played.output).unwrap();
    let names = Vec::from_iter(report["npcs"].as_array().unwrap().iter().map(|npc| npc["name"].as_str().unwrap()));
    assert_eq!(names, ["sentry-1", "rodent-1", "rodent-2", "sentry-2"]);
    assert!(report["npcs"][3]["distance"].as_f64().unwrap() > 10.0);

    assert!(sandbox.run("recipe rodent wild --delete").messages.contains("The level `yard` of `sentry` uses it"));
    assert!(sandbox.run("project sentry --delete").messages.contains("The level `arena` of `warlord` uses it"));
    sandbox.ok("restore 3; level sentry small --size 8,6");
    let kept = sandbox.read(path);
    sandbox.ok("level sentry yard --delete; restore 3");
    assert_eq!(sandbox.read(path), kept);
}

#[test]
fn a_level_that_cannot_be_right_is_refused_with_its_cause() {
    let sandbox = Sandbox::examples();
    sandbox.refused("level sentry yard --item home=30,2", 2, "outside a level of 26 by 16 metres");
    sandbox.refused("level sentry yard --item home=3,5,2", 2, "two numbers");
    sandbox.refused("level sentry yard --spawn sentri=3,2", 2, "`sentry`");
    sandbox.refused("play sentry --level yard", 2, "no level");
    sandbox.ok("level villager bare");
    assert!(sandbox.run("play villager --level bare --seconds 0").messages.contains("looked for the place `home`"));
    let path = "projects/sentry/levels/courtyard.ron";
    let sound = sandbox.read(path);
    for (old, new, cause) in [
        ("width: 26.0", "width: 1e9", "from 5 to 200 metres"),
        ("width: 26.0", "width: NaN", "from 5 to 200 metres"),
        (r#"faction: "guards""#, r#"faction: "gaurds""#, "`guards`"),
        ("count: 1", "count: 99999999999", "500 at most"),
        ("timid", "tmid", "At spawn point 3"),
    ] {
        sandbox.write(path, sound.replace(old, new));
        sandbox.refused("play sentry", 2, cause);
    }
}

#[test]
fn what_a_project_lacks_is_said_before_it_stops() {
    let sandbox = Sandbox::new();
    let states = r#"<state id="a"><transition event="on_bell"/><transition event="on_enemy_seen"/>
        <onentry><send event="late" delay="2s"/></onentry>
        <transition event="late"><log expr="this.dance()"/></transition></state>"#;
    sandbox.write("Dancer.scxml", chart(states));
    sandbox.ok("import Dancer.scxml --game-event on_bell --game-event on_enemy_seen; new p; add p Dancer");
    let before = sandbox.run("play p --seconds 0");
    assert!(before.status == 0 && before.messages.contains("nothing here answers `dance`."), "{}", before.messages);
    assert!(before.messages.contains("nothing here sends `on_bell`."));
    sandbox.refused("play p", 1, "p-1 has stopped");
}
