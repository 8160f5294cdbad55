//! The verifier: beside Spin, and on projects of fifty modules. Each program is a process, measured by GNU time.

use std::path::Path;
use std::process::Command;

use crate::check::testing::chart_text;
use crate::testing::{Generated, layered};

const SHEAF: &str = env!("CARGO_BIN_EXE_sheaf");
const ROUNDS: usize = 3;

pub struct Measured {
    pub seconds: f64,
    pub megabytes: f64,
    output: String,
}

/// The median time, with that round's peak memory.
pub fn measure(folder: &Path, words: &[&str]) -> Measured {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        rounds.push(measure_once(folder, words));
    }
    rounds.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    rounds.swap_remove(ROUNDS / 2)
}

fn measure_once(folder: &Path, words: &[&str]) -> Measured {
    let began = std::time::Instant::now();
    let run = Command::new("time")
        .args(["-f", "%M"])
        .args(words)
        .current_dir(folder)
        .output()
        .expect("GNU time is installed");
    let kilobytes: f64 = String::from_utf8_lossy(&run.stderr).lines().last().unwrap().parse().unwrap();
    Measured {
        seconds: began.elapsed().as_secs_f64(),
        megabytes: kilobytes / 1e3,
        output: String::from_utf8_lossy(&run.stdout).into_owned(),
    }
}

fn sheaf(folder: &Path, line: &str) {
    let run = Command::new(SHEAF).args(line.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(run.status.success(), "{line}: {}", String::from_utf8_lossy(&run.stderr));
}

fn compose(folder: &Path, project: &str, instances: &[Generated]) {
    sheaf(folder, &format!("new {project}"));
    for Generated { name, states, game_events } in instances {
        let chart = if states.contains("<scxml") { states.clone() } else { chart_text(states) };
        std::fs::write(folder.join("chart.scxml"), chart).unwrap();
        let marks: String = game_events.iter().map(|event| format!(" --game-event {event}")).collect();
        sheaf(folder, &format!("import chart.scxml --name {project}{name}{marks}"));
        sheaf(folder, &format!("add {project} {project}{name} --as {name}"));
    }
}

fn published_squirrel() -> Vec<Generated> {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/published-squirrel");
    let table = std::fs::read_to_string(fixture.join("modules.tsv")).unwrap();
    let mut modules = Vec::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [name, _, events] = cells[..] else { panic!("{row}") };
        modules.push(Generated {
            name: name.to_owned(),
            states: std::fs::read_to_string(fixture.join(format!("{name}.scxml"))).unwrap(),
            game_events: events.split_whitespace().map(str::to_owned).collect(),
        });
    }
    modules
}

fn row(what: &str, subject: &Measured, peer: &Measured) {
    const OUTCOME_WORDS: [&str; 5] = [" reachable, ", "Settled states", " held, ", "[undecided]", "states, stored"];
    let Measured { seconds, megabytes, output } = subject;
    let faster = peer.seconds / seconds;
    let smaller = peer.megabytes / megabytes;
    let lines: Vec<&str> =
        output.lines().filter(|line| OUTCOME_WORDS.iter().any(|&words| line.contains(words))).collect();
    let outcome = lines.join("; ");
    println!("| {what} | {seconds:.3} s | {megabytes:.0} MB | {faster:.1} | {smaller:.1} | {outcome} |");
}

/// The shell command that makes Spin's verifier, `pan`.
fn build_pan(model: &str) -> String {
    format!("spin -a {model} && gcc -O2 -DSAFETY -DVECTORSZ=2048 -o pan pan.c")
}

pub fn beside_spin(folder: &Path) {
    let Some(shared) = std::env::var_os("SHEAF_SHARED") else {
        println!("Set SHEAF_SHARED to compare the verifier with Spin.");
        return;
    };
    let folder = &folder.join("proofs");
    sheaf(folder.parent().unwrap(), "init proofs");
    std::fs::copy(Path::new(&shared).join("squirrel/appendix-b.pml"), folder.join("thesis.pml")).unwrap();
    let built = Command::new("sh").args(["-c", &build_pan("thesis.pml")]).current_dir(folder).output().unwrap();
    assert!(built.status.success());
    let spin = measure(folder, &["./pan", "-m1000000"]);
    assert!(spin.output.contains("errors: 0") && !spin.output.contains("too small"), "{}", spin.output);
    println!(
        "\n| What | Time | Memory | Spin's time over it | Spin's memory over it | Outcome |\n|---|---|---|---|---|---|"
    );
    row("Spin's search of the thesis's Promela", &spin, &spin);

    compose(folder, "published", &published_squirrel());
    let published = measure(folder, &[SHEAF, "verify", "published"]);
    row("The published squirrel", &published, &spin);
    sheaf(folder, "export published --profile promela --out .");
    let build_and_search = format!("{} && ./pan -m1000000", build_pan("published.pml"));
    let exported = measure(folder, &["sh", "-c", &build_and_search]);
    assert!(exported.output.contains("errors: 0"), "{}", exported.output);
    row("Spin on Sheaf's Promela of it, compiling included", &exported, &spin);
    row("The published squirrel, against that", &published, &exported);

    let shooter = measure(folder, &[SHEAF, "verify", "shooter"]);
    row("The shooter, and all its specs", &shooter, &spin);
    large_projects(folder, &spin);
}

fn large_projects(folder: &Path, spin: &Measured) {
    std::fs::remove_dir_all(folder.join("projects/shooter/specs")).unwrap();
    let mut names = vec!["shooter".to_owned()];
    for seed in 0..3 {
        let name = format!("layered{seed}");
        compose(folder, &name, &layered::project(seed));
        names.push(name);
    }
    for seed in 0..3 {
        let name = format!("tangled{seed}");
        compose(folder, &name, &layered::tangled(seed));
        names.push(name);
    }
    for name in names.iter().map(String::as_str) {
        row(name, &measure(folder, &[SHEAF, "verify", name]), spin);
        if !name.starts_with("tangled") {
            row(&format!("{name}, counted too"), &measure(folder, &[SHEAF, "verify", name, "--count"]), spin);
        }
    }
}
