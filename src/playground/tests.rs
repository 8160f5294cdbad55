use super::*;
use crate::check::testing::{Npc, Parts};

const WALKER: &str = r#"<state id="a"><transition event="ping" cond="this.isEven(_event.data)" target="b"/></state>
    <state id="b"><onentry><send event="late" delay="1s"/></onentry><transition event="late" target="c"/></state>
    <state id="c"/>"#;
const SOUND: &str = "local A = { thoughts = 0 }
    function A:isEven(ping) return ping.number % 2 == 0 end
    function A:update()
        self.thoughts = self.thoughts + 1
        self:createEvent('ping', { number = self.thoughts })
        if game.moveStatus() ~= 'moving' then game.moveByPath(game.ahead(7 * game.random(), 2)) end
    end
    return A";

fn entrant_of(npc: Npc) -> Entrant {
    Entrant::plain("walker", 1, &Arc::new(Design::of(npc.program()).unwrap()))
}

fn entrant(script: &str) -> Entrant {
    entrant_of(Npc::new().with("A", Parts::states(WALKER).file("A.lua", script)))
}

fn fault_within_a_second(npc: Npc) -> Option<String> {
    let mut playground = Playground::new(vec![entrant_of(npc)], 1, false);
    playground.run(1, |_| true);
    playground.actors[0].record.fault.as_ref().map(ToString::to_string)
}

fn played(scripts: &[&str], seed: u64) -> Playground {
    let mut playground = Playground::new(scripts.iter().map(|script| entrant(script)).collect(), seed, false);
    assert!(playground.run(3, |_| true));
    playground
}

#[test]
fn a_class_sends_events_and_answers_guards_and_timers_run_on_the_worlds_clock() {
    let playground = played(&[SOUND], 1);
    let actor = &playground.actors[0];
    let machine = &actor.entrant.design.machine;
    let words = |entry: &actor::Entry| {
        let state = &machine.states[*entry.entered.last().unwrap()];
        format!("{} {:.1}", state.id, entry.seconds)
    };
    assert_eq!(Vec::from_iter(actor.record.entries.iter().map(words)), ["a 0.0", "b 0.1", "c 1.0"]);
    assert_eq!((actor.count_of("ping"), actor.count_of("late")), (30, 1));
}

#[test]
fn a_fast_timer_runs_and_one_with_no_delay_stops_the_npc_as_in_the_simulator() {
    let fault_with = |delay: &str| {
        let states = format!(
            r#"<state id="a"><onentry><send event="t" {delay}/></onentry><transition event="t" target="a"/></state>"#
        );
        fault_within_a_second(Npc::new().with("A", Parts::states(&states)))
    };
    assert_eq!(fault_with("delay='0.05ms'"), None);
    assert!(fault_with("delayexpr='0'").is_some_and(|message| message.contains("time never passes")));
}

#[test]
fn a_class_ends_its_activity_and_each_npc_draws_numbers_of_its_own() {
    let states = r#"<state id="a"><invoke type="scai:activity" src="rest"><param name="turns" expr="randomInt(1, 25)"/>
        </invoke><transition event="done.invoke" target="b"/></state><state id="b"/>"#;
    let class = "local A = {}
        function A:rest(ticket, turns) self.ticket, self.turns = ticket, turns end
        function A:cancelRest() error('it ended by itself') end
        function A:update()
            self.turns = self.turns - 1
            if self.turns <= 0 then self:finishActivity(self.ticket, true) end
        end
        return A";
    let entrants = (0..4).map(|_| entrant_of(Npc::new().with("A", Parts::states(states).file("A.lua", class))));
    let mut playground = Playground::new(entrants.collect(), 1, false);
    playground.run(3, |_| true);
    let mut ends = std::collections::BTreeSet::new();
    for actor in &playground.actors {
        let last = actor.record.entries.iter().last().unwrap();
        assert!(actor.record.fault.is_none());
        assert_eq!(actor.entrant.design.machine.states[*last.entered.last().unwrap()].id, "b");
        ends.insert(last.seconds.to_bits());
    }
    assert!(ends.len() > 2);
}

#[test]
fn a_seed_repeats_a_run() {
    let places = |seed| Vec::from_iter(played(&[SOUND; 5], seed).world().things.iter().map(|thing| thing.at));
    assert!(places(4) == places(4) && places(4) != places(5));
}

#[test]
fn a_scripts_fault_names_its_line_and_stops_that_npc_alone() {
    for (statement, cause) in [
        ("local x = nil + 1", "arithmetic on a nil value"),
        ("x = = 1", "unexpected symbol"),
        ("error('mine')", "mine"),
        ("while true do end", "a million instructions"),
        ("local s = 'x' while true do s = s .. s end", "4 MB"),
        ("local function f() return 1 + f() end f()", ""),
        ("game.position(99999)", "there is no thing 99999"),
        ("game.ahead('north', 1)", "argument 1 does not fit: a number is needed"),
        ("self:createEvent('pnig')", "Did you mean `ping`"),
        ("local t = {} t.t = t self:createEvent('ping', t)", "4 KB"),
        ("local k = 'k' for _ = 1, 13 do k = k .. k end self:createEvent('ping', { [k] = 1 })", "4 KB"),
        ("local t = {} for n = 40, 0, -1 do t[1 << n] = 1 end while true do table.insert(t, 1, 0) end", "limit"),
        ("for _ in pairs { [{}] = 1 } do end", "only numbers and texts"),
        ("table.sort { 1, 'a' }", "attempt to compare"),
        ("io.open('x')", "'io'"),
        ("os.exit()", "'os'"),
        ("require('io')", "'require'"),
        ("dofile('x')", "'dofile'"),
        ("load('return 1')", "'load'"),
        ("pcall(error)", "'pcall'"),
        ("debug.sethook()", "'debug'"),
    ] {
        let faulty = format!("local A = {{}}\nfunction A:update()\n    {statement}\nend\nreturn A");
        let playground = played(&[&faulty, SOUND], 1);
        let fault = playground.actors[0].record.fault.as_ref().expect(statement);
        // Lua does not say where memory ran out, so the function's own line stands for it.
        let line = if fault.message.contains("4 MB") { 2 } else { 3 };
        let message = fault.to_string();
        assert!(message.contains(cause) && message.contains(&format!("A.lua:{line}:")), "{statement}: {message}");
        assert!(playground.actors[1].record.fault.is_none() && playground.world().things[1].metrics.distance > 2.0);
    }
}

#[test]
fn lua_does_the_same_in_each_process_and_each_class_looks_for_itself() {
    let script = "local A = {}
        function A:update()
            local keys, list = {}, { 5, 1, 4, 2, 3 }
            for key in pairs { b = 1, a = 1, [2] = 1, c = 1, 1 } do table.insert(keys, key) end
            table.sort(list)
            table.insert(list, 2, table.remove(list))
            assert(table.concat(keys) .. table.concat(list) == '12abc15234' and math.log(8, 2) == 3)
            self.seen = (self.seen or 0) + #(game.look(99) or {})
            assert(self.seen > 30 and self.seen < 60)
            return self
        end
        return A";
    let part = || Parts::states(r#"<state id="a"/>"#).file("A.lua", script);
    assert_eq!(fault_within_a_second(Npc::new().with("Eyes", part()).with("Nose", part())), None);
}

#[test]
fn a_class_as_an_editor_on_windows_saves_it_runs_the_same() {
    let distance = |script: &str| played(&[script], 1).world().things[0].metrics.distance;
    assert_eq!(distance(&format!("\u{feff}{}", SOUND.replace('\n', "\r\n"))), distance(SOUND));
}

#[test]
fn a_missing_end_is_reported_at_the_last_line() {
    let playground = played(&["local A = {}\nfunction A:update()\nreturn A\n"], 1);
    let message = playground.actors[0].record.fault.as_ref().unwrap().to_string();
    assert!(message.contains("A.lua:3:") && message.contains("'end' expected"), "{message}");
}

#[test]
fn a_missing_method_is_reported_at_the_charts_call() {
    let playground = played(&[&SOUND.replace("A:isEven", "A:isOdd")], 1);
    let message = playground.actors[0].record.fault.as_ref().unwrap().to_string();
    assert!(message.contains("chart.scxml:1:") && message.contains("no method `isEven`"), "{message}");
}

#[test]
fn the_player_walks_where_it_is_steered_and_stays_on_the_ground() {
    let mut playground = Playground::new(Vec::new(), 1, true);
    playground.take(Input::Steer(Steering { direction: Point { x: 1.0, y: -1.0 }, is_sneaking: false }));
    playground.run(30, |_| true);
    let world = playground.world();
    let player = world.things.iter().find(|thing| thing.sort == Sort::Player).unwrap();
    assert!(player.at.distance_to(Point { x: world.ground.far_corner.x, y: 0.0 }) < 0.01);
}

#[test]
fn what_nothing_answers_or_sends_is_known_before_the_first_step() {
    let lacks = |part: Parts| {
        let mut playground = Playground::new(vec![entrant_of(Npc::new().with("A", part))], 1, false);
        playground.admit();
        playground.lacks().concat()
    };
    assert_eq!(lacks(Parts::states(WALKER).file("A.lua", SOUND)), "");
    assert!(lacks(Parts::states(WALKER).file("A.lua", "return {}")).contains("nothing here answers `isEven`."));
    let mixed = r#"<state id="a"><transition event="on_noise" cond="this.isBrave()">
        <log expr="this.goTo(_event.data, 2)"/></transition></state>"#;
    assert!(lacks(Parts::states(mixed)).contains("nothing here answers `isBrave`."));
}
