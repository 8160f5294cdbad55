use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// As a shell runs it.
pub const GODOT: &str = concat!("'", env!("CARGO_MANIFEST_DIR"), "/scripts/godot' --headless --no-header");

/// A temporary folder that is a workspace, and the current folder of the commands run in it.
pub struct Sandbox(TempDir);

pub struct Run {
    pub status: i32,
    pub output: String,
    pub messages: String,
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn chart(states: &str) -> String {
    format!(
        r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:scai="http://www.scytheai.com/scxml">{states}</scxml>"#
    )
}

/// Every file below a folder, but for Sheaf's lock and trash.
pub fn files_in(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.ends_with(".sheaf") {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
            } else {
                let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
                files.insert(name, fs::read(&path).unwrap());
            }
        }
    }
    files
}

/// The first block of code in that language on a page of the manual.
pub fn manual_block(page: &str, language: &str) -> String {
    let text = fs::read_to_string(in_repository(page)).unwrap();
    let (_, rest) = text.split_once(&format!("```{language}\n")).unwrap();
    rest.split("```").next().unwrap().to_owned()
}

/// A process's output, then its messages.
pub fn all_printed(output: Output) -> String {
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// Splits at spaces, but not inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

impl Sandbox {
    pub fn bare() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn new() -> Self {
        let sandbox = Self::bare();
        sandbox.ok("init . --empty");
        sandbox
    }

    pub fn examples() -> Self {
        let sandbox = Self::bare();
        sandbox.ok("init .");
        sandbox
    }

    /// The thesis's own squirrel, as the project `p`.
    pub fn published_squirrel() -> Self {
        let sandbox = Self::new().with_fixture("published-squirrel");
        sandbox.ok("new p");
        for row in sandbox.read("modules.tsv").lines().skip(1) {
            let cells: Vec<&str> = row.split('\t').collect();
            let [module, layer, events] = cells[..] else { panic!("{row}") };
            let events: String = events.split_whitespace().map(|event| format!(" --game-event {event}")).collect();
            sandbox.ok(&format!("import {module}.scxml --layer {layer}{events}; add p {module}"));
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_in(self.0.path())
    }

    /// The paths of the files below one of its folders, from there.
    pub fn paths_in(&self, folder: &str) -> Vec<String> {
        files_in(&self.path(folder)).into_keys().collect()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Copies the content of a folder of `tests/fixtures` here.
    pub fn with_fixture(self, name: &str) -> Self {
        for (path, bytes) in files_in(&in_repository("tests/fixtures").join(name)) {
            self.write(&path, bytes);
        }
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheaf"));
        command.args(arguments).current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// A script that ends at its first failure.
    pub fn shell(&self, script: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path()).env("STANDINS", in_repository("tests/standins"));
        shell
    }

    /// A script's output and its messages, in the order in which they came.
    pub fn printed_by(&self, script: &str) -> String {
        all_printed(self.shell(&format!("exec 2>&1\n{script}")).output().unwrap())
    }

    pub fn run_words(&self, arguments: &[&str]) -> Run {
        let output = self.command(arguments).output().unwrap();
        Run {
            status: output.status.code().expect("no signal"),
            output: String::from_utf8(output.stdout).unwrap(),
            messages: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn run(&self, line: &str) -> Run {
        self.run_words(&words(line))
    }

    /// Runs commands with `;` between them, which must all succeed, and returns the last one's output.
    #[track_caller]
    pub fn ok(&self, lines: &str) -> String {
        let mut output = String::new();
        for line in lines.split(';') {
            let run = self.run(line);
            assert_eq!(run.status, 0, "{line}: {}{}", run.output, run.messages);
            output = run.output;
        }
        output
    }

    /// The command must fail with this status and these words, and change no file.
    #[track_caller]
    pub fn refused(&self, line: &str, status: i32, cause: &str) {
        let before = self.files();
        let run = self.run(line);
        assert_eq!(run.status, status, "{line}: {}", run.messages);
        assert!(run.messages.contains(cause), "{line}: {}", run.messages);
        assert!(self.files() == before, "{line} changed a file");
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).output).unwrap()
    }

    /// Each problem as "code instance", with the first thing that its message quotes.
    pub fn problems(&self, project: &str) -> Vec<String> {
        let report = self.json(&format!("check '{project}'"));
        let mut descriptions = Vec::new();
        for problem in items(&report["problems"]) {
            let text = |key| problem[key].as_str().unwrap_or("");
            let quoted = text("message").split('`').nth(1).unwrap_or("");
            let description = format!("{} {} {quoted}", text("code"), text("instance"));
            descriptions.push(description.trim().to_owned());
        }
        descriptions
    }

    /// Compiles all the Java files below a folder, with warnings as errors.
    #[track_caller]
    pub fn javac(&self, folder: &str) {
        let sources = self.paths_in(folder).into_iter().filter(|path| path.ends_with(".java"));
        let mut javac = Command::new("javac");
        javac.args(["-encoding", "UTF-8", "-Xlint:all", "-Werror", "-d"]).arg(self.path("classes")).args(sources);
        let output = javac.current_dir(self.path(folder)).output().expect("javac is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[track_caller]
pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// The text that each object in a JSON array has under the key.
pub fn each<'a>(array: &'a Value, key: &str) -> Vec<&'a str> {
    items(array).iter().map(|item| item[key].as_str().unwrap()).collect()
}

pub fn names(array: &Value) -> Vec<&str> {
    each(array, "name")
}
