use serde_json::{Value, json};

use crate::sandbox::{Sandbox, chart, each, items};

/// A debug build is some twenty times slower than the one that the default budget is for.
const PATIENCE: &str = "--seconds 1500";

/// The verdict, but for a violation the length of its trace, or that it is a cycle.
fn outcome(spec: &Value) -> String {
    match spec["verdict"].as_str().unwrap() {
        "holds" if spec["vacuous"] == true => "vacuous".to_owned(),
        "violated" if spec["loop_start"].is_u64() => "cycle".to_owned(),
        "violated" => items(&spec["trace"]).len().to_string(),
        other => other.to_owned(),
    }
}

#[test]
fn the_published_squirrel_has_its_known_count_and_verdicts() {
    let known = [
        ("G(settled && ThreatAnalyzer.alarmed -> SquirrelBrain.fleeing)", "holds"),
        ("G(ThreatAnalyzer.alarmed -> F SquirrelBrain.fleeing)", "holds"),
        ("G(settled && SquirrelBrain.fleeing -> WanderExecutor.idle)", "holds"),
        ("G !entered(PickupExecutor.judging_range)", "2"),
        ("G(event(execute_stand) -> MoveActuator.moving)", "vacuous"),
        ("G(settled && SquirrelBrain.fleeing -> MoveActuator.moving)", "1"),
        ("G(settled && SquirrelBrain.starving -> EatDecider.searching || EatDecider.fetching)", "2"),
        ("G(settled && EnergySensor.very_low -> !SquirrelBrain.wandering)", "3"),
        ("G(PickupExecutor.approaching -> F PickupExecutor.idle)", "cycle"),
    ];
    let sandbox = Sandbox::published_squirrel();
    let specs = known.map(|(formula, _)| format!("--spec '{formula}'")).join(" ");
    let report = sandbox.json(&format!("verify p {specs}"));
    let outcomes: Vec<String> = items(&report["specs"]).iter().map(outcome).collect();
    assert_eq!(outcomes, known.map(|(_, expected)| expected));
    assert_eq!(each(&report["specs"], "formula"), known.map(|(formula, _)| formula));
    assert_eq!(report["settled_states"], 1694);
    assert!(each(&report["states"], "verdict").iter().all(|verdict| *verdict == "reachable"));

    let has_runaway =
        |limit: u16| sandbox.ok(&format!("project p --delivery-limit {limit}; verify p")).contains("runaway");
    assert!(has_runaway(8) && !has_runaway(9), "the longest step has 9 deliveries");
}

#[test]
fn each_of_the_squirrels_fourteen_specs_holds_and_catches_a_mutation() {
    let sandbox = Sandbox::examples();
    let specs = Value::from(&items(&sandbox.json("verify squirrel")["specs"])[..14]);
    assert_eq!(each(&specs, "verdict"), ["holds"; 14]);
    for spec in items(&specs) {
        assert_eq!(spec["vacuous"], false);
        assert_eq!(spec["warnings"], json!([]));
    }

    let mutations = [
        ("SquirrelBrain", "high_energy high_threat", "high_energy"),
        ("SquirrelBrain", "very_low_energy low_threat high_threat", "very_low_energy high_threat"),
        ("SquirrelBrain", r#"event="very_low_energy" cond="In('uneasy')""#, r#"event="very_low_energy" cond="false""#),
        (
            "EatExecutor",
            r#"event="pick_up_successful" target="eating""#,
            r#"event="pick_up_successful" target="carrying""#,
        ),
        ("EatDecider", r#"event="start_get_food" target="searching""#, r#"event="start_get_food" target="detouring""#),
        (
            "EatDecider",
            r#"event="key_item_visible" target="fetching""#,
            r#"event="key_item_visible" target="detouring""#,
        ),
        ("PickUpExecutor", r#"event="move_successful" target="grabbing""#, r#"event="move_successful" target="idle""#),
        ("EatExecutor", r#"event="very_low_energy" target="eating""#, r#"event="very_low_energy" target="carrying""#),
        ("SquirrelBrain", "pick_up_successful high_energy", "pick_up_successful"),
        ("SquirrelBrain", "pick_up_successful high_energy", "high_energy"),
        ("WanderExecutor", r#"initial="walking""#, r#"initial="resting""#),
        ("FleeDecider", r#"event="move_failed""#, r#"event="move_failed" cond="false""#),
        ("EatActuator", r#"event="eat""#, r#"event="eat" cond="this.isReady()""#),
        ("PickUpExecutor", r#"<transition target="approaching""#, r#"<transition target="idle""#),
    ];
    for (name, (instance, old, new)) in each(&specs, "name").into_iter().zip(mutations) {
        let path = format!("projects/squirrel/instances/{instance}/{instance}.scxml");
        let original = sandbox.read(&path);
        assert_eq!(original.matches(old).count(), 1, "{name}");
        sandbox.write(&path, original.replace(old, new));
        let run = sandbox.run(&format!("verify squirrel --spec '{name}'"));
        assert!(run.status == 1 && run.output.contains(&format!("VIOLATED {name}")), "{}", run.output);
        sandbox.write(&path, original);
    }
}

#[test]
fn the_examples_have_no_findings_and_each_has_a_spec_on_data_or_time_that_holds() {
    let sandbox = Sandbox::examples();
    let older = [("trash-collector", 1), ("catcher", 1), ("squirrel", 15), ("tank", 1), ("shooter", 7)];
    let of_standard_body = [("sentry", 4), ("companion", 2), ("villager", 2), ("warlord", 2)];
    for (project, specs) in older.into_iter().chain(of_standard_body) {
        let report = sandbox.json(&format!("verify {project} {PATIENCE}"));
        assert_eq!(report["findings"], json!([]));
        let mut verdicts = each(&report["specs"], "verdict");
        verdicts.retain(|verdict| *verdict != "assumed");
        assert_eq!(verdicts, vec!["holds"; specs]);
        let rests_on_more = |spec: &Value| spec["assumes"] != json!([]) || spec["parameters"] != json!([]);
        assert!(items(&report["specs"]).iter().any(rests_on_more), "{project}");
        assert!(items(&report["specs"]).iter().all(|spec| spec["warnings"] == json!([])));
    }
}

#[test]
fn a_weapon_sensor_that_has_lost_its_transition_is_caught_unasked() {
    let sandbox = Sandbox::examples();
    std::fs::remove_dir_all(sandbox.path("projects/shooter/specs")).unwrap();
    sandbox.ok("chart WeaponSensor --in shooter delete-transition melee 1");
    assert_eq!(sandbox.problems("shooter"), [""; 0], "the wiring is as good as before");
    let report = sandbox.ok(&format!("verify shooter {PATIENCE}"));
    for finding in ["WeaponSensor: `ranged` is never entered", "RangedCombatExecutor: `fighting` is never entered"] {
        assert!(report.contains(finding), "{report}");
    }
}

fn lamp() -> Sandbox {
    let sandbox = Sandbox::new();
    let states = r#"<state id="off"><transition event="flick" cond="this.hasPower()" target="on"/></state>
        <state id="on"><onentry><send id="t" event="dim" delay="9s"/></onentry><onexit><cancel sendid="t"/></onexit>
        <transition event="dim" target="off"/></state>"#;
    sandbox.write("Lamp.scxml", chart(states));
    sandbox.ok("import Lamp.scxml --game-event flick; new p; add p Lamp");
    sandbox
}

#[test]
fn a_spec_follows_renames_and_can_be_restored() {
    let sandbox = lamp();
    sandbox.ok("spec p dims --whenever 'event(flick) && Lamp.on' --eventually Lamp.off --fair dim; mask p quiet");
    sandbox.ok("spec p dark --never Lamp.on --mask quiet");
    sandbox.refused("mask p quiet --delete", 2, "`dark`");
    sandbox.ok("spec p dark --delete; rename p Lamp flick press; rename p Lamp dim fade");
    sandbox.ok("chart Lamp --in p rename-state on lit; instance p Lamp --rename 'Old lamp.2'");
    let words = r#"Whenever `event(press) && "Old lamp.2".lit` eventually `"Old lamp.2".off`, with fairness on `fade`"#;
    assert!(sandbox.ok("spec p").contains(words));
    assert!(sandbox.ok("test p").ends_with("1 spec held, 0 failed, 0 unknown\n"));

    sandbox.ok("restore 1");
    let stale = sandbox.run("test p");
    assert_eq!(stale.status, 1, "{}", stale.output);
    assert!(stale.output.contains("BROKEN  p: dark"), "{}", stale.output);
    assert!(stale.output.contains("no instance `Lamp`"), "{}", stale.output);
}

#[test]
fn a_mistaken_spec_is_refused_with_a_suggestion() {
    let sandbox = lamp();
    sandbox.refused("verify p --spec 'G Lamp.of'", 2, "Did you mean `off`?");
    sandbox.refused("spec p s --never 'event(flik)'", 2, "Did you mean `flick`?");
    sandbox.refused("spec p s --never Lamp.on --fair dimm", 2, "Did you mean `dim`?");
    sandbox.refused("verify p --spec 'G(Lamp.on'", 2, "closing bracket");
    sandbox.ok("spec p 'stays dark' --never Lamp.on");
    sandbox.refused("spec p 'Stays dark' --reach Lamp.on", 2, "stays dark");
    sandbox.refused("verify p --spec 'stay dark'", 2, "Did you mean `stays dark`?");
    sandbox.write("projects/p/specs/torn.ron", "(format: 1, claim: Nevr(\"\"))");
    let run = sandbox.run("verify p");
    assert_eq!(run.status, 2, "{}", run.output);
    assert!(run.output.contains("torn.ron"), "{}", run.output);
    assert!(run.output.contains("VIOLATED stays dark"), "{}", run.output);
}

#[test]
fn the_status_tells_the_worst_verdict_and_a_counterexample_becomes_a_scenario() {
    let sandbox = lamp();
    let status = |arguments: &str| sandbox.run(&format!("verify p {arguments}")).status;
    assert_eq!(status(""), 0);
    assert_eq!(status("--spec 'G(Lamp.on || Lamp.off)'"), 0);
    assert_eq!(status("--spec 'G Lamp.off'"), 1);
    assert_eq!(status("--spec 'G true' --seconds 0"), 3);
    assert_eq!(status("--spec 'G(Lamp.on -> G Lamp.on)' --save dims"), 1);
    let steps = sandbox.json("simulate p --scenario dims")["steps"].clone();
    assert_eq!(Vec::from_iter((0..3).map(|step| &steps[step]["active"]["Lamp"][0])), ["off", "on", "off"]);
}

#[test]
fn a_declared_method_may_send_and_a_mark_is_kept_in_the_chart() {
    let sandbox = lamp();
    sandbox.write(
        "Fuse.scxml",
        chart(r#"<state id="whole"><transition event="surge" target="blown"/></state><state id="blown"/>"#),
    );
    assert!(sandbox.ok("import Fuse.scxml; add p Fuse; verify p").contains("`blown` is never entered"));
    assert!(!sandbox.ok("declare p Lamp this.hasPower surge; verify p").contains("never entered"));
    assert_eq!(sandbox.run("verify p --spec 'G(event(flick) -> settled)'").status, 1, "it may send during the call");

    sandbox.refused("chart Lamp --in p exhaustive off", 2, "eventless");
    sandbox.ok("chart Fuse --in p add-transition blown whole --guard 'this.isMended()'");
    let waits = || sandbox.run("verify p --spec 'G !Fuse.blown'").status == 1;
    let before = sandbox.files();
    assert!(waits());
    assert_eq!(sandbox.ok("chart Fuse --in p exhaustive blown"), "");
    assert!(!waits());
    assert!(sandbox.ok("verify p").contains("`Fuse.blown` is marked"));
    sandbox.ok("chart Fuse --in p exhaustive blown --off");
    assert!(sandbox.files() == before);

    sandbox.ok("chart Fuse --in p exhaustive blown");
    let changed = sandbox.run("chart Fuse --in p set-transition blown 1 --guard 'this.isNew()'");
    assert_eq!(changed.status, 0);
    assert!(changed.messages.contains("`blown` is marked as having one guard that is always true"));
}

#[test]
fn promela_is_exported_with_the_saved_specs() {
    let sandbox = Sandbox::examples();
    sandbox.ok("export squirrel --profile promela --out out");
    let model = sandbox.read("out/squirrel.pml");
    assert_eq!(model.matches("\nltl spec").count(), 13);
    assert_eq!(model.matches("\nnever spec").count(), 1);
    assert_eq!(model.matches("Only Sheaf checks this one.").count(), 2);
    let spin = std::process::Command::new("spin")
        .args(["-a", "squirrel.pml"])
        .current_dir(sandbox.path("out"))
        .output()
        .unwrap();
    assert!(spin.status.success() && sandbox.path("out/pan.c").exists());
}

#[test]
fn promela_says_how_much_of_the_data_it_carries() {
    for (kind, step, words) in [
        (r#"scai:type="0..100""#, "if (n &lt; 100) n++", "/* Data is carried. */"),
        ("", "n++", "only the first 32 values of `Count.n`"),
    ] {
        let sandbox = Sandbox::new();
        let states = format!(
            r#"<datamodel><data id="n" {kind} expr="0"/></datamodel><state id="few">
            <transition event="go" cond="n == 900" target="many"/>
            <transition event="go"><script>{step}</script></transition></state><state id="many"/>"#
        );
        sandbox.write("Count.scxml", chart(&states));
        sandbox.ok("import Count.scxml --game-event go; new p; add p Count; export p --profile promela --out out");
        assert!(sandbox.read("out/p.pml").contains(words), "{words}");
    }
}

fn bow() -> Sandbox {
    let sandbox = Sandbox::new();
    let states = r#"<datamodel><data id="arrows" scai:type="0..3" expr="3"/></datamodel>
        <state id="ready"><transition event="draw" cond="arrows > 0" target="aiming"/></state>
        <state id="aiming"><transition event="loose" target="resting"><script>arrows--</script></transition></state>
        <state id="resting"><onentry><send event="rested" delay="2s"/></onentry>
        <transition event="rested" target="ready"/></state>"#;
    sandbox.write("Bow.scxml", chart(states));
    sandbox.ok("import Bow.scxml --game-event draw --game-event loose; new p; add p Bow");
    sandbox
}

#[test]
fn each_sentence_on_data_and_time_has_its_flags_and_follows_renames() {
    let sandbox = bow();
    for line in [
        "a --assume-after Bow.aiming --comes loose --within 1s",
        "b --whenever Bow.aiming --eventually Bow.ready --within 3s",
        "c --that 'event(loose)' --at-most-once-in 2s",
        "d --that Bow.resting --stays 2s",
        "e --once-stopped 'event(draw)' --eventually Bow.ready",
        "f --never 'Bow.aiming && Bow.arrows == 0'",
        "g --longest-from Bow.aiming --to Bow.ready",
        "h --most Bow.arrows",
    ] {
        sandbox.ok(&format!("spec p {line}"));
    }
    sandbox
        .ok("rename p Bow loose release; chart Bow --in p rename-variable arrows shafts; instance p Bow --rename Arc");
    let specs = sandbox.json("verify p")["specs"].clone();
    assert_eq!(each(&specs, "verdict"), [&["assumed"][..], &["holds"; 7]].concat());
    assert_eq!([&specs[6]["number"], &specs[7]["number"]], [3.0, 3.0]);
    assert_eq!([&specs[1]["assumes"], &specs[2]["assumes"]], [&json!(["a"]), &json!([])]);
    assert!(sandbox.ok("test p").ends_with("7 specs held, 0 failed, 0 unknown\n"));
    sandbox.ok("spec p j --whenever Arc.aiming --then Arc.ready --within 3s");
    assert_eq!(sandbox.read("projects/p/specs/j.ron"), sandbox.read("projects/p/specs/b.ron"));
    sandbox.refused("spec p i --never 'Arc.shafts.left > 0'", 2, "no field `left`");
    sandbox.refused("spec p i --that Arc.ready --stays 2", 2, "length of time");
    sandbox.refused("spec p i --assume-after Arc.ready --comes rested --within 1s", 2, "does not come from the game");
}

#[test]
fn a_saved_counterexample_has_real_waits_and_fails_until_the_fault_is_mended() {
    let sandbox = bow();
    let saved = |formula: &str, name: &str| sandbox.run(&format!("verify p --spec '{formula}' --save {name}")).status;
    assert_eq!(saved("Bow.resting stays 3s", "hasty"), 1);
    assert_eq!(saved("G(Bow.aiming -> F !Bow.aiming)", "stuck"), 1);
    assert!(sandbox.read("projects/p/scenarios/hasty.ron").contains(r#"Wait("2s")"#));
    sandbox.ok("chart Bow --in p rename-state resting pausing");
    let failing = || sandbox.json("test p")["failed"].clone();
    assert_eq!(failing(), 2);
    let path = "projects/p/instances/Bow/Bow.scxml";
    sandbox.write(path, sandbox.read(path).replace("2s", "3s"));
    assert_eq!(failing(), 1);
    sandbox.ok("spec p prompt --assume-after Bow.aiming --comes loose --within 1s");
    assert_eq!(failing(), 0);
    sandbox.ok("spec p prompt --delete");
    assert_eq!(failing(), 1);
    sandbox.ok("chart Bow --in p add-transition aiming ready --after 5s");
    assert_eq!(failing(), 0);
}

#[test]
fn suggested_specs_are_kept_by_name_and_written_scenarios_cover_the_rest() {
    let sandbox = Sandbox::examples();
    let offered = sandbox.json("suggest catcher")["suggestions"].clone();
    let fact = items(&offered).iter().find(|it| it["verdict"] == "holds").unwrap()["name"].as_str().unwrap();
    sandbox.ok(&format!("suggest catcher --keep '{fact}'"));
    assert_eq!(items(&sandbox.json("suggest catcher")["suggestions"]).len(), items(&offered).len() - 1);
    sandbox.refused("suggest catcher --keep nothing", 2, "no suggestion");

    assert_eq!(sandbox.json("cover catcher")["covered"], 0);
    assert!(sandbox.json("cover catcher --write")["written"].as_u64() > Some(0));
    assert_eq!(sandbox.json("cover catcher")["uncovered"], json!([]));
    assert!(sandbox.ok("test catcher").contains("passed, 0 failed"));
}
