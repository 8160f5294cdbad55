//! A hub against a real process in each target, on loopback.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;
use tempfile::TempDir;

use super::dispatch::perform;
use super::grammar::Arguments;
use super::output::Status;
use crate::editor::{self, Editor};
use crate::engine::Time;
use crate::expr::Value;
use crate::live::{Address, Breakpoints, Edition, Hub, NpcKey, Picked, Picture, Request, Standing, Stretch, Tweak};
use crate::simulate::{Breakpoint, Expected, Scenario};
use crate::testing::game::{DEADLINE, Process, guard_commands};
use crate::testing::tools::succeed;
use crate::workspace::scenarios::ScenarioFile;
use crate::workspace::{Workspace, recordings};

struct Bench {
    folder: TempDir,
    hub: Hub,
    game: Process,
}

const NORTH: NpcKey = NpcKey(1);
const SOUTH: NpcKey = NpcKey(2);

/// Returns the worst status. `@` is the folder.
fn sheaf(folder: &TempDir, lines: &str) -> Status {
    let mut worst = Status::Fine;
    for line in lines.replace('@', folder.path().to_str().unwrap()).split(';') {
        let arguments = Arguments::parse_from(["sheaf"].into_iter().chain(line.split_whitespace()));
        let status = perform(arguments.action.unwrap(), folder.path());
        worst = worst.max(status.unwrap_or_else(|error| panic!("{line}: {error}")));
    }
    worst
}

fn variable(stretch: &Stretch, name: &str) -> String {
    let number = stretch.design.machine.find_variable("Guard", name).unwrap();
    stretch.session.moment().npc.variables()[number].quoted()
}

fn whole(picked: &Picked) -> Stretch {
    let mut stretch = Stretch::over(&picked.pages, 0, picked.pages.last().unwrap().number).unwrap();
    stretch.session.go_to(usize::MAX);
    stretch
}

impl Bench {
    fn new(language: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tests = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests");
        let project = guard_commands(language, tests.join("fixtures/live").to_str().unwrap());
        let specs =
            "spec p awake --never Guard.asleep; spec p spry --whenever Guard.chase --then Guard.patrol --within 1s";
        let lines = format!("init @ --empty; {project}; {specs}; export p --profile {language} --out @/game");
        assert_eq!(sheaf(&folder, &lines), Status::Fine);
        let game = folder.path().join("game");
        succeed(Command::new(tests.join("harness/live/build")).arg(language).current_dir(&game));
        let mut hub = Hub::default();
        hub.carry_out(Request::Listen(Address::loopback(0).listen().unwrap()));
        let port = hub.address().unwrap().port().to_string();
        let game = Process::start(Command::new(game.join("play")).current_dir(game).env("SHEAF_LIVE", port));
        let mut bench = Self { folder, hub, game };
        bench.give_edition();
        bench
    }

    fn edit(&mut self, lines: &str) {
        sheaf(&self.folder, lines);
        self.give_edition();
    }

    fn give_edition(&mut self) {
        let edition = Edition::new(&Workspace::open(self.folder.path()).unwrap(), "p").unwrap();
        self.hub.carry_out(Request::Edition(Box::new(edition)));
    }

    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&Picture, &mut Process) -> bool) -> Picture {
        let deadline = Instant::now() + DEADLINE;
        loop {
            while self.hub.turn() && Instant::now() < deadline {}
            let picture = self.hub.picture(&Picture::default());
            if is_done(&picture, &mut self.game) {
                return picture;
            }
            assert!(
                Instant::now() < deadline,
                "{:#?} {:?}",
                picture.notices,
                self.game.line_with("\0").or(self.game.printed.pop())
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    fn until_picked(&mut self, npc: NpcKey, is_done: impl Fn(&Picked) -> bool) -> Picked {
        self.hub.carry_out(Request::Pick(npc));
        self.until(|picture, _| picture.picked.as_ref().is_some_and(&is_done)).picked.unwrap()
    }

    fn scenario(&self) -> Scenario {
        ScenarioFile::read(&self.folder.path().join("projects/p/scenarios/chase.ron")).unwrap().scenario
    }

    fn reported(&self, npc: &str) -> Scenario {
        let path = self.folder.path().join("game/report.trace");
        let (record, _) = recordings::read_npc(&path, "p", Some(npc)).unwrap();
        ScenarioFile::of_record(&path, record, usize::MAX).unwrap().scenario
    }

    fn passes(&self, scenario: &Scenario) -> bool {
        let checked = Edition::new(&Workspace::open(self.folder.path()).unwrap(), "p").unwrap().checked;
        scenario.run(&checked.project, &checked.program.game).unwrap().failures.is_empty()
    }

    fn break_on(&mut self, breakpoints: Breakpoints) {
        self.hub.carry_out(Request::Breakpoints { project: "p".to_owned(), breakpoints });
    }

    fn send(&mut self, event: &str, payload: &str) {
        let tweak = Tweak::Send { event: event.to_owned(), payload: Value::typed(payload).unwrap() };
        self.hub.carry_out(Request::Tweak(NORTH, tweak));
    }

    /// Returns the stretch at the moment of the hit, and the words for it.
    fn halt_and_go_on(&mut self) -> (Stretch, String) {
        let picture = self.until(|_, game| game.line_with("paused").is_some());
        let halt = picture.halt.unwrap();
        let picked = picture.picked.unwrap();
        assert_eq!(picked.row.key, halt.npc);
        let mut stretch = Stretch::around(&picked.pages, halt.at.page).unwrap();
        stretch.go_to(halt.at);
        self.hub.carry_out(Request::Resume);
        self.until(|_, game| game.line_with("resumed").is_some());
        (stretch, halt.words)
    }

    fn sees_the_npcs(&mut self) {
        let picture = self.until(|picture, _| picture.picks_by_game > 0);
        let rows = Vec::from_iter(picture.rows.iter().map(|row| format!("{}: {}", row.name, row.states)));
        assert_eq!(rows, ["North: patrol", "South: patrol"]);
        let south = picture.picked.unwrap();
        assert_eq!((south.row.key, variable(&whole(&south), "spot").as_str()), (SOUTH, "<Player>"));

        // South asks the game in every frame whether it is tired.
        let length = |picked: &Picked| picked.pages.iter().map(|kept| kept.page.bytes.len()).sum::<usize>();
        let sooner = self.until_picked(SOUTH, |picked| picked.age > Time(south.age.0 + 3_000_000));
        let later = self.until_picked(SOUTH, |picked| picked.age > Time(sooner.age.0 + 6_000_000));
        assert_eq!(length(&later), length(&sooner), "an idle NPC writes nothing");
    }

    fn breaks_rewinds_and_saves_a_scenario(&mut self) {
        let plain = [Breakpoint::State("Guard".to_owned(), "chase".to_owned())].into();
        self.break_on(Breakpoints { plain, ..Breakpoints::default() });
        let faster =
            Tweak::Parameter { instance: "Guard".to_owned(), name: "speed".to_owned(), text: "7.5".to_owned() };
        self.hub.carry_out(Request::Tweak(NORTH, faster));
        self.send("seen", r#"{"x": 1.5, "y": -2}"#);
        let (at_hit, words) = self.halt_and_go_on();
        assert_eq!(words, "Guard enters chase");
        assert_eq!([variable(&at_hit, "pace"), variable(&at_hit, "spot")], ["7.5", "{x: 1.5, y: -2}"]);

        let seen = at_hit.session.step().time;
        let north = self.until_picked(NORTH, |picked| picked.age > Time(seen.0 + 4_000_000));
        let breach = &north.row.breaches[0];
        assert_eq!((&*breach.name, breach.time, breach.at), ("spry", Time(seen.0 + 1_000_000), at_hit.mark()));
        let mut stretch = whole(&north);
        let mut marks = Vec::new();
        for (offset, state) in [(-500_000, "patrol"), (1_900_000, "chase"), (2_100_000, "patrol")] {
            stretch.go_to_time(Time(seen.0.strict_add_signed(offset)));
            let machine = &stretch.design.machine;
            assert!(stretch.session.moment().npc.is_in(machine.find_state("Guard", state).unwrap()), "{state}");
            marks.push(stretch.mark());
        }
        assert!(north.heat.shares[&("Guard".to_owned(), "chase".to_owned())] > 0.0);

        let run = stretch.excerpt(marks[0], marks[2]);
        assert!(run.steps.len() < 40 && run.failures.is_empty(), "{:?}", run.failures);
        let steps = run.with_expectations(Expected { states: true, broadcasts: true, calls: false });
        let scenario = Scenario { steps, ..Scenario::default() };
        let save =
            editor::Command::SaveScenario { project: "p".into(), name: "chase".into(), scenario, replaces: false };
        Editor::new(Workspace::open(self.folder.path()).unwrap()).apply(&save).unwrap();
        assert!(self.passes(&self.scenario()));
    }

    fn sets_a_variable_and_follows_the_projects_parameters(&mut self) {
        self.break_on(Breakpoints { conditions: vec!["Guard.laps < 0".to_owned()], ..Breakpoints::default() });
        let tweak = Tweak::Assign { instance: "Guard".into(), variable: "laps".into(), value: Value::Number(-5.0) };
        self.hub.carry_out(Request::Tweak(SOUTH, tweak));
        let (at_hit, words) = self.halt_and_go_on();
        assert_eq!([words, variable(&at_hit, "laps")], ["`Guard.laps < 0` has become true", "-5"]);

        // The hub gets no turn between these, so the game cannot echo one before the next.
        for speed in [4, 5, 3] {
            self.edit(&format!("set p Guard speed {speed}"));
        }
        let speed = |picked: &Picked| picked.parameters[0].2.to_string();
        let south = self.until_picked(SOUTH, |picked| speed(picked) == "3");
        assert_eq!([&*south.row.states, &south.row.breaches[0].name], ["asleep", "awake"]);
        assert_eq!(speed(&self.until_picked(NORTH, |_| true)), "7.5", "an NPC keeps a value of its own");
    }

    fn restarts_an_npc(&mut self) {
        self.hub.carry_out(Request::Tweak(SOUTH, Tweak::Restart));
        let south = self.until_picked(SOUTH, |picked| picked.row.states == "patrol");
        assert_eq!(variable(&whole(&south), "laps"), "0");
    }

    /// Only Godot gets the new charts. The others are still shown rightly, with their old ones.
    fn goes_on_after_an_edit(&mut self, can_reload: bool) {
        self.edit(
            "chart Guard --in p add-state alarmed; chart Guard --in p add-transition patrol alarmed --event alarm",
        );
        let north = self.until_picked(NORTH, |picked| picked.difference.is_none() == can_reload);
        let laps = variable(&whole(&north), "laps");
        let later = self.until_picked(NORTH, |picked| picked.age > Time(north.age.0 + 3_000_000));
        assert!(variable(&whole(&later), "laps").parse::<f64>().unwrap() > laps.parse().unwrap());
        assert_eq!((&later.row.standing, &later.parameters), (&Standing::InStep, &north.parameters));
    }

    fn ends_with_a_bug_report(&mut self) {
        self.send("quit", "");
        let picture = self.until(|picture, _| picture.running_games == 0);
        assert_eq!(self.game.finish(), Some(0), "{:?}", self.game.printed);
        self.game.printed.retain(|line| !["running", "paused", "resumed"].contains(&line.as_str()));
        assert_eq!(self.game.printed, [""; 0]);
        assert_eq!((&*picture.rows[0].states, picture.rows[0].is_gone), ("done", true));
        assert!(picture.notices.iter().all(|notice| !notice.text.contains("lost step")), "{:#?}", picture.notices);
        assert!(self.passes(&self.reported("North")) && self.passes(&self.reported("South")));
        let chart = self.folder.path().join("projects/p/instances/Guard/Guard.scxml");
        fs::write(&chart, fs::read_to_string(&chart).unwrap().replace("laps + 1", "laps + 2").replace("2s", "3s"))
            .unwrap();
        assert!(!self.passes(&self.reported("North")) && !self.passes(&self.scenario()));
    }
}

fn debug_a_game_in(language: &str) {
    let mut bench = Bench::new(language);
    bench.sees_the_npcs();
    bench.breaks_rewinds_and_saves_a_scenario();
    bench.sets_a_variable_and_follows_the_projects_parameters();
    bench.restarts_an_npc();
    bench.goes_on_after_an_edit(language == "gdscript");
    bench.ends_with_a_bug_report();
}

#[test]
fn a_game_in_cpp_is_debugged_live() {
    debug_a_game_in("cpp");
}

#[test]
fn a_game_in_csharp_is_debugged_live() {
    debug_a_game_in("csharp");
}

#[test]
fn a_game_in_java_is_debugged_live() {
    debug_a_game_in("java");
}

#[test]
fn a_game_in_gdscript_is_debugged_live() {
    debug_a_game_in("gdscript");
}
