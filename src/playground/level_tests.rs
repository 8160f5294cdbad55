//! The standard body, with the library's modules on it.

use super::level::{Piece, Spawn};
use super::*;
use crate::check::testing::{Npc, Parts};

/// One NPC at 18,8, facing the player at 12,8.
fn playing(states: &str, change: impl FnOnce(&mut Level)) -> Playground {
    let mut level = Level::default();
    level.player.at = Point { x: 12.0, y: 8.0 };
    level.spawns[0].facing = 180.0;
    change(&mut level);
    level.validate().unwrap();
    let design = Arc::new(Design::of(Npc::new().with("A", Parts::states(states)).program()).unwrap());
    let count = level.spawns.iter().map(|spawn| spawn.count).sum();
    let mut playground = Playground::in_level(Arc::new(level), vec![Entrant::plain("a", 1, &design); count]);
    playground.run(1, |_| true);
    playground
}

fn wall(left: f64, top: f64, bottom: f64) -> Wall {
    Wall { from: Point { x: left, y: top }, to: Point { x: left + 1.0, y: bottom } }
}

fn walk(playground: &mut Playground, x: f64, is_sneaking: bool, seconds: u64) {
    playground.take(Input::Steer(Steering { direction: Point { x, y: 0.0 }, is_sneaking }));
    playground.run(seconds, |_| true);
}

const WATCHER: &str = r#"<state id="on"><onentry><log expr="this.watch(8, 90)"/><log expr="this.listen(10)"/></onentry>
    <transition event="on_noise on_health"/>
    <state id="calm"><transition event="on_enemy_seen" target="alert"/></state>
    <state id="alert"><transition event="on_enemy_lost" target="calm"/></state></state>"#;

#[test]
fn sight_needs_an_enemy_in_range_in_the_cone_and_behind_no_wall() {
    let state = |change: fn(&mut Level)| playing(WATCHER, change).actors[0].leading_state().to_owned();
    assert_eq!(state(|_| {}), "alert");
    assert_eq!(state(|level| level.spawns[0].facing = 224.0), "alert");
    assert_eq!(state(|level| level.spawns[0].facing = 226.0), "calm");
    assert_eq!(state(|level| level.player.at.x = 9.9), "calm");
    assert_eq!(state(|level| level.walls.push(wall(15.0, 7.0, 9.0))), "calm");
    assert_eq!(state(|level| level.factions[1].enemies.clear()), "calm");
}

#[test]
fn a_running_player_is_heard_a_sneaking_one_is_not_and_an_attack_needs_to_be_near() {
    let mut playground = playing(WATCHER, |level| level.player.at.x = 14.0);
    let heard = |playground: &Playground| playground.actors[0].count_of("on_noise");
    playground.take(Input::Attack);
    walk(&mut playground, 1.0, true, 2);
    assert_eq!((heard(&playground), playground.actors[0].count_of("on_health")), (0, 0));
    playground.take(Input::Attack);
    walk(&mut playground, -1.0, false, 3);
    assert_eq!((heard(&playground), playground.world().things[0].body.health), (3, 75.0));
    playground.take(Input::MakeNoise);
    walk(&mut playground, 0.0, false, 1);
    assert_eq!((heard(&playground), playground.actors[0].leading_state()), (4, "calm"));
}

#[test]
fn a_move_goes_round_a_wall_and_is_blocked_where_there_is_no_way_and_so_is_the_player() {
    let mover = r#"<state id="going"><onentry><log expr="this.goTo(this.waypoint(-1), 5)"/></onentry>
        <transition event="on_arrived" target="there"/><transition event="on_blocked" target="stuck"/></state>
        <state id="there"/><state id="stuck"/>"#;
    let ending = |top: f64| {
        let mut playground = playing(mover, |level| {
            level.walls.push(wall(15.0, top, 16.0));
            level.spawns[0].waypoints = vec![Point::default(), Point { x: 10.0, y: 8.0 }];
        });
        walk(&mut playground, 1.0, false, 3);
        let world = playground.world();
        assert!((14.6..=14.7).contains(&world.things[1].at.x));
        (playground.actors[0].leading_state().to_owned(), world.things[0].metrics.distance.round())
    };
    assert_eq!(ending(4.0), ("there".to_owned(), 13.0));
    assert_eq!(ending(0.0), ("stuck".to_owned(), 0.0));
}

#[test]
fn allies_alone_are_called_and_tokens_are_few() {
    let caller = r#"<state id="on"><onentry><log expr="this.watch(20, 360)"/></onentry>
        <transition event="call"><log expr="this.tellAllies('help', this.here(), 5)"/></transition>
        <transition event="on_ally.help"/>
        <state id="idle"><transition event="on_enemy_seen" cond="this.takeToken(_event.data, 2)" target="attacking"/>
        </state><state id="attacking"/></state>"#;
    let mut playground = playing(caller, |level| {
        level.spawns[0].count = 3;
        level.spawns.push(Spawn { at: Point { x: 25.0, y: 8.0 }, ..Spawn::default() });
        level.spawns.push(Spawn { faction: "player".into(), ..Spawn::default() });
    });
    playground.take(Input::Send { npc: 0, event: "call".into(), payload: Value::Null });
    playground.run(1, |_| true);
    let called = Vec::from_iter(playground.actors.iter().map(|actor| actor.count_of("on_ally.help")));
    assert_eq!(called, [0, 1, 1, 0, 0]);
    assert_eq!(playground.actors[..4].iter().filter(|actor| actor.leading_state() == "attacking").count(), 2);
}

#[test]
fn a_piece_stops_at_the_edge_and_a_faction_is_renamed_wherever_it_is_used() {
    let mut level = Level { walls: vec![wall(1.0, 1.0, 3.0)], ..Level::default() };
    level.move_piece(Piece::Wall(0), Point { x: -5.0, y: 99.0 });
    assert_eq!(level.walls, [wall(0.0, 14.0, 16.0)]);
    level.rename_faction(1, "watch").unwrap();
    level.validate().unwrap();
    assert!(level.remove_faction("watch").is_err() && level.factions[0].enemies == ["watch"]);
    level.rename_faction(1, "player").unwrap();
    assert!(level.validate().is_err());
}
