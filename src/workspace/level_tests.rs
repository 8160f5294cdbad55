//! The examples' levels, played.

use std::sync::Arc;

use super::{Workspace, create, levels};
use crate::playground::{Entrant, Input, Playground, Point, Steering};
use crate::simulate::Run;

fn examples() -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    create(folder.path(), true).unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    (folder, workspace)
}

fn started(workspace: &Workspace, project: &str, name: &str) -> Playground {
    let level = levels::read(workspace, project, name).unwrap();
    let entrants = levels::entrants(workspace, project, &level, None, &|_| true).unwrap();
    let mut playground = Playground::in_level(Arc::new(level), entrants);
    playground.admit_all();
    playground
}

/// Returns the states that the first NPC is in meanwhile.
fn walk(playground: &mut Playground, [x, y]: [f64; 2], seconds: f64) -> Vec<String> {
    playground.take(Input::Steer(Steering { direction: Point { x, y }, is_sneaking: false }));
    let end = playground.seconds() + seconds;
    let mut states = Vec::new();
    while playground.seconds() < end {
        playground.step();
        states.push(playground.actors[0].leading_state().to_owned());
    }
    states.dedup();
    states
}

/// None has stopped, and the debugger's run of each ends just as it does.
fn assert_retold(playground: &Playground) {
    for (index, actor) in playground.actors.iter().enumerate() {
        assert_eq!(actor.record.fault.as_ref().map(ToString::to_string), None);
        let run = Run::new(actor.entrant.design.machine.clone(), playground.retell(index, |_| true).unwrap().steps);
        assert!(run.failures.is_empty(), "{}: {}", actor.entrant.name, run.failures[0].message);
        assert!(run.moments.last().unwrap().npc == actor.npc, "{}", actor.entrant.name);
    }
}

#[test]
fn a_sentry_hears_the_player_sees_it_chases_it_and_loses_it() {
    let (_folder, workspace) = examples();
    let mut playground = started(&workspace, "sentry", "courtyard");
    assert_eq!(playground.lacks(), [""; 0]);
    let mut states = walk(&mut playground, [0.0, 0.0], 9.0);
    playground.take(Input::MakeNoise);
    states.extend(walk(&mut playground, [0.0, 0.0], 12.0));
    states.dedup();
    assert_eq!(states, ["patrolling", "investigating", "fighting"]);
    assert_retold(&playground);
}

#[test]
fn the_other_examples_do_what_their_levels_say() {
    let (_folder, workspace) = examples();
    let mut ambush = started(&workspace, "companion", "ambush");
    walk(&mut ambush, [1.0, 0.0], 3.1);
    walk(&mut ambush, [0.0, -1.0], 0.7);
    walk(&mut ambush, [0.0, 0.0], 8.0);
    assert!(ambush.world().things[0].at.x > 8.0 && ambush.world().things[1..3].iter().any(|it| it.body.health < 100.0));

    let mut village = started(&workspace, "villager", "village");
    let mut farthest = 0.0_f64;
    for _ in 0..120 {
        walk(&mut village, [0.0, 0.0], 1.0);
        farthest = farthest.max(village.world().things[0].at.x);
    }
    assert!(farthest > 18.0, "it goes to work");

    let mut arena = started(&workspace, "warlord", "arena");
    walk(&mut arena, [1.0, 0.0], 3.0);
    walk(&mut arena, [0.0, 0.0], 4.0);
    assert!(arena.world().things[2].body.health < 100.0);

    let mut skirmish = started(&workspace, "shooter", "skirmish");
    walk(&mut skirmish, [0.0, 0.0], 40.0);
    assert!(skirmish.world().things[..4].iter().any(|shooter| shooter.body.health < 50.0));
    let fallen = skirmish.world().things[..4].iter().position(|shooter| !shooter.body.is_alive()).unwrap();
    let grave = skirmish.world().things[fallen].at;
    walk(&mut skirmish, [0.0, 0.0], 10.0);
    assert_eq!(skirmish.world().things[fallen].at, grave);
    for playground in [ambush, village, arena, skirmish] {
        assert_retold(&playground);
    }
}

#[test]
fn a_run_with_lua_classes_is_retold_too() {
    let (_folder, workspace) = examples();
    let design = Arc::new(levels::design(&workspace, "squirrel", None).unwrap());
    let mut park = Playground::new(vec![Entrant::plain("squirrel", 1, &design); 3], 1, true);
    walk(&mut park, [1.0, 1.0], 30.0);
    assert_eq!(park.lacks(), [""; 0]);
    assert_retold(&park);
}
