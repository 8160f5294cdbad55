//! A game that is running, and what it prints.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// It only keeps a failure from hanging.
pub const DEADLINE: Duration = Duration::from_secs(90);

/// Dropping it kills it.
pub struct Process {
    pub child: Child,
    lines: Receiver<String>,
    /// All that has been looked at.
    pub printed: Vec<String>,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        // The command holds the pipe open.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).all(|it| sender.send(it).is_ok())
        });
        Self { child, lines, printed: Vec::new() }
    }

    /// The next line that has these words, of those that have come.
    pub fn line_with(&mut self, words: &str) -> Option<String> {
        while let Ok(line) = self.lines.try_recv() {
            self.printed.push(line.clone());
            if line.contains(words) {
                return Some(line);
            }
        }
        None
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(line) = self.line_with(words) {
                return line;
            }
            assert!(Instant::now() < deadline, "`{words}` was not printed: {:#?}", self.printed);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Looks at all that has come, so that only later lines count.
    pub fn catch_up(&mut self) {
        self.printed.extend(self.lines.try_iter());
    }

    /// Waits for its end, and returns its exit status.
    pub fn finish(&mut self) -> Option<i32> {
        let deadline = Instant::now() + DEADLINE;
        while let Ok(line) = self.lines.recv_timeout(DEADLINE) {
            self.printed.push(line);
            assert!(Instant::now() < deadline, "it did not end");
        }
        assert!(Instant::now() < deadline, "it did not end: {:#?}", self.printed);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The commands that make the project `p` from the files of `tests/fixtures/live`, with its class in the language.
pub fn guard_commands(language: &str, folder: &str) -> String {
    let (_, extension) = LANGUAGES.into_iter().find(|(name, _)| *name == language).unwrap();
    let events = ["step", "met", "seen", "quit"].map(|event| format!("--game-event {event}")).join(" ");
    format!("import {folder}/Guard.scxml --class {folder}/Guard.{extension} {events}; new p --game any; add p Guard")
}

/// Each with the extension of its classes.
pub const LANGUAGES: [(&str, &str); 4] = [("cpp", "h"), ("csharp", "cs"), ("java", "java"), ("gdscript", "gd")];
