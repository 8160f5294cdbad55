//! The generated code against the simulator. Each language plays scripts and writes traces, which the simulator must
//! repeat.

mod deep;
mod language;
mod subjects;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::random::Dice;
use super::tools::{succeed, write_files};
use crate::engine::Machine;
use crate::export::{Npc, Profile};
use crate::module::{Game, Games};
use crate::project::{Project, link};
use crate::simulate::{Cue, Run, Snapshot};
use crate::workspace::scenarios::ScenarioFile;
use crate::workspace::{read_profile, recordings};

const LANGUAGES: [&str; 4] = ["cpp", "java", "csharp", "gdscript"];

/// Its name is an identifier.
struct TestCase {
    name: String,
    project: Project,
    /// The seed, the mask and the event that calls send, then a verb, a number and a name for each step.
    scripts: Vec<String>,
    /// It joins no texts and sets few timers, so once warm it must allocate nothing.
    is_frugal: bool,
}

fn game_of(project: &Project) -> Game {
    Games::default().get(&project.game)
}

/// Mostly the events that the game would send, by name or by constant, with any payload.
fn random_script(machine: &Machine, seed: usize, mask: usize, steps: usize) -> String {
    let events = &machine.events;
    let all: Vec<_> = events.names().filter_map(|name| events.id(name)).collect();
    let mut from_game: Vec<_> = machine.sources.iter().map(|source| source.event).collect();
    if let Some(&first) = all.first() {
        from_game.push(first);
    }
    let mut dice = Dice::new(seed as u64);
    let mut script = format!("{seed} {mask} {}\n", events.name(dice.pick(&all)));
    for _ in 0..steps {
        let pool = if dice.percent(85) { &from_game } else { &all };
        let event = dice.pick(pool);
        let payload = dice.below(10);
        script += &match dice.below(20) {
            0..4 => format!("wait {} -\n", dice.pick(&[0, 16, 500, 1000, 4000])),
            4 => format!("name {payload} {}.more\n", events.name(event)),
            5..10 => format!("name {payload} {}\n", events.name(event)),
            _ => format!("send {payload} {event}\n"),
        };
    }
    script
}

impl TestCase {
    fn at_random(name: &str, project: Project, runs: usize, steps: usize) -> Self {
        let machine = Machine::new(&link(&project, &game_of(&project))).unwrap();
        let mask_count = project.masks.len() + 1;
        let scripts = (0..runs).map(|run| random_script(&machine, run, run % mask_count, steps)).collect();
        Self { name: name.to_owned(), project, scripts, is_frugal: false }
    }

    fn script_path(&self, root: &Path, language: &str, run: usize) -> String {
        format!("{}/{language}/{}-{run}", root.display(), self.name)
    }

    /// Checks what the language wrote as it played a script. Returns how many events were delivered.
    fn check_run(&self, root: &Path, language: &str, run: usize) -> usize {
        let path = self.script_path(root, language, run);
        let in_first_language = self.script_path(root, LANGUAGES[0], run);
        let delivered = self.replay(&format!("{path}.trace"));
        // In its first run a language traces each of its first restores, so a replay goes from snapshot to snapshot.
        let resumed = format!("{path}.resumed");
        if fs::metadata(&resumed).unwrap().len() > 0 {
            self.replay(&resumed);
        }
        let recorded = self.replay_record(&format!("{path}.record"));
        assert!(delivered.ends_with(&recorded), "{path}.record has other events than the trace");
        assert_eq!(recorded.is_empty(), delivered.is_empty(), "{path}.record");
        let saves = fs::read(format!("{path}.saves")).unwrap();
        for other in [format!("{path}.restored"), format!("{in_first_language}.saves")] {
            assert!(saves == fs::read(&other).unwrap(), "{path}.saves is not {other}");
        }
        // GDScript has no way to count them.
        if language != "gdscript" {
            let allocated = fs::read_to_string(format!("{path}.allocated")).unwrap();
            assert!(allocated == "0" || !self.is_frugal, "{path} allocated {allocated}");
        }
        delivered.len()
    }

    /// Returns the paths of the sources.
    fn export(&self, language: &str, folder: &Path) -> Vec<PathBuf> {
        let harness = read_profile(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/harness").join(language));
        let mut paths = Vec::new();
        for profile in [Profile::built_in(language).unwrap(), harness.unwrap()] {
            let program = &profile.program(&self.project, &game_of(&self.project), None);
            let npc = Npc { name: &self.name, project: &self.project, program, specs: Vec::new() };
            let export = profile.export(npc).unwrap_or_else(|error| panic!("{}: {}", self.name, error.with_excerpt()));
            paths.extend(write_files(folder, export.files));
        }
        paths
    }

    /// Returns the events that were delivered.
    fn replay(&self, trace: &str) -> Vec<String> {
        let file = ScenarioFile::read(Path::new(trace)).unwrap();
        let run = file.scenario.run(&self.project, &game_of(&self.project)).unwrap();
        let text = fs::read_to_string(trace).unwrap();
        assert_eq!(run.has_stopped, text.ends_with("[\"stopped\"]\n"), "{trace}");
        assert!(run.has_stopped || text.ends_with("[\"settled\"]\n"), "{trace}");
        deliveries_of(&run, &file)
    }

    /// The same for a black box, which may have forgotten the first of them.
    fn replay_record(&self, path: &str) -> Vec<String> {
        let (record, others) = recordings::read_npc(Path::new(path), &self.name, None).unwrap();
        assert!(others.is_empty(), "{path}");
        let file = ScenarioFile::of_record(Path::new(path), record, usize::MAX).unwrap();
        let game = game_of(&self.project);
        assert_eq!(file.warning(&self.project, &game, file.scenario.mask.as_deref()), None, "{path}");
        let run = file.scenario.run(&self.project, &game).unwrap();
        assert!(run.has_stopped || matches!(run.cues.last(), Some(Cue::Matches(_))), "{path}");
        // Any moment must do as the beginning of a scenario.
        for step in run.steps.iter().rev().skip(1).step_by(20) {
            let npc = &run.end_of(step).npc;
            let snapshot = Snapshot::of(&run.machine, npc);
            assert_eq!(Snapshot::of(&run.machine, &snapshot.npc(&run.machine).unwrap()), snapshot, "{path}");
        }
        deliveries_of(&run, &file)
    }
}

/// The run must have gone as in the game.
fn deliveries_of(run: &Run, file: &ScenarioFile) -> Vec<String> {
    for failure in &run.failures {
        // A script sends wrong payloads and unknown events on purpose, and may make the NPC run away.
        let cue = failure.cue.expect("a trace has a start");
        let message = &failure.message;
        let is_meant = run.cues[cue].is_stimulus() && !message.starts_with("The game was asked");
        let is_meant = is_meant && !matches!(run.cues[cue], Cue::Resume(_));
        assert!(is_meant, "{message}\n{}", file.places[cue].excerpt());
    }
    run.moments.iter().filter_map(|moment| moment.event(&run.machine)).map(str::to_owned).collect()
}

/// Compiles with warnings as errors, and gives the command that plays scripts.
fn build(language: &str, folder: &Path, sources: &[PathBuf], is_small: bool) -> Command {
    let in_folder = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap().replace('@', &folder.to_string_lossy()));
        command.args(words).current_dir(folder);
        command
    };
    match language {
        "cpp" => {
            let mut includes = String::new();
            for name in ["Assembly.h", "Random.h"] {
                for path in sources.iter().filter(|path| path.ends_with(name)) {
                    includes += &format!("#include \"{}\"\n", path.display());
                }
            }
            fs::write(folder.join("all.cpp"), includes).unwrap();
            let flags = "-std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror";
            let sanitizers = if is_small { " -fsanitize=address,undefined" } else { "" };
            // Unreal builds with Clang, which has warnings of its own.
            for compiler in ["clang++ -fsyntax-only".to_owned(), format!("c++ -o play{sanitizers}")] {
                let game = concat!("-I", env!("CARGO_MANIFEST_DIR"), "/games/tank-wars");
                succeed(in_folder(&format!("{compiler} {flags} -I. all.cpp")).arg(game));
            }
            in_folder("@/play")
        }
        "java" => {
            succeed(in_folder("javac -encoding UTF-8 -Xlint:all -Werror -d classes").args(sources));
            in_folder("java -ea -cp classes Player")
        }
        "gdscript" => {
            fs::write(folder.join("project.godot"), include_str!("../../../tests/harness/project.godot")).unwrap();
            let mut godot = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/godot"));
            godot.args(["--headless", "--no-header", "-s", "player.gd", "--"]).current_dir(folder);
            godot
        }
        _ => {
            succeed(in_folder("mcs -langversion:7 -d:SHEAF_LIVE -warn:4 -warnaserror -out:play.exe").args(sources));
            in_folder("mono play.exe")
        }
    }
}

/// All must also save the same bytes at each step, and go on from them as if never saved.
/// Returns the fewest events that a language delivered. After a failure, the files stay.
fn agree(subjects: &[TestCase]) -> usize {
    let root = tempfile::tempdir().unwrap().keep();
    let delivered = LANGUAGES.map(|language| play_and_check(subjects, &root, language));
    fs::remove_dir_all(root).unwrap();
    delivered.into_iter().min().unwrap()
}

/// Returns how many events were delivered.
fn play_and_check(subjects: &[TestCase], root: &Path, language: &str) -> usize {
    let folder = root.join(language);
    let mut sources = BTreeSet::new();
    for subject in subjects {
        sources.extend(subject.export(language, &folder));
    }
    let mut play = build(language, &folder, &Vec::from_iter(sources), subjects.len() < 4);
    for subject in subjects {
        for (run, script) in subject.scripts.iter().enumerate() {
            let path = subject.script_path(root, language, run);
            fs::write(&path, script).unwrap();
            play.args([&subject.name, &path]);
        }
    }
    succeed(&mut play);
    let mut delivered = 0;
    for subject in subjects {
        for run in 0..subject.scripts.len() {
            delivered += subject.check_run(root, language, run);
        }
    }
    delivered
}
