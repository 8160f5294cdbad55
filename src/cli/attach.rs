//! `attach`: follows a running game with no window.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Args;

use super::args;
use super::output::{Status, tell, tell_error};
use crate::editor::Editor;
use crate::live::{Address, DEFAULT_PORT, Edition, Hub, Request};
use crate::record::Scribe;
use crate::text::{Result, count};
use crate::workspace::Watcher;
use crate::workspace::recordings::RecordingFile;

const WRITING_INTERVAL: Duration = Duration::from_millis(250);
const REST: Duration = Duration::from_millis(3);

#[derive(Args)]
pub struct Attach {
    #[arg(value_parser = args::name)]
    pub project: String,
    /// Where the game connects. With 0 the system picks a port, which is printed
    #[arg(long, default_value_t = DEFAULT_PORT, value_name = "NUMBER")]
    port: u16,
    /// Write all that the NPCs are told to this trace, which `simulate --scenario` and the window replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Listen on this address, for a game on another machine. It needs a token in SHEAF_LIVE_TOKEN
    #[arg(long, default_value = "127.0.0.1")]
    address: IpAddr,
}

/// Says each thing once, but for what the game's coming and going makes new.
#[derive(Default)]
struct Teller {
    told: BTreeSet<String>,
}

pub fn run(editor: &mut Editor, attach: &Attach) -> Result<Status> {
    let token = std::env::var("SHEAF_LIVE_TOKEN").unwrap_or_default();
    let mut hub = Hub::default();
    hub.carry_out(Request::Listen(Address { host: attach.address, port: attach.port, token }.listen()?));
    let watcher = Watcher::start(editor.workspace().root(), || ())?;
    watcher.follow_links(editor.workspace());
    editor.workspace().intact_games()?;
    hub.carry_out(Request::Edition(Box::new(Edition::new(editor.workspace(), &attach.project)?)));
    let mut file = attach.record.as_deref().map(RecordingFile::create).transpose()?;
    hub.scribe = file.as_ref().map(|_| Scribe::default());
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // Without it, only the last moments of the recording are lost.
        let _ = signal_hook::flag::register(signal, is_interrupted.clone());
    }
    let place = hub.address().map(|address| address.to_string()).unwrap_or_default();
    tell(&format!("Listening on {place}. It ends when the game does, or with Ctrl+C."));

    let mut teller = Teller::default();
    let mut written = Instant::now();
    let mut is_over = false;
    while !is_over {
        if !hub.turn() {
            std::thread::sleep(REST);
        }
        if watcher.take().is_some() {
            follow_edit(editor, &watcher, &mut hub, &attach.project);
        }
        teller.tell_news(&mut hub);
        is_over = (hub.arrivals > 0 && hub.arrivals == hub.departures) || is_interrupted.load(Ordering::Relaxed);
        if let (Some(file), Some(scribe)) = (&mut file, &mut hub.scribe)
            && (is_over || written.elapsed() > WRITING_INTERVAL)
        {
            file.add(&scribe.take())?;
            written = Instant::now();
        }
    }
    Ok(sum_up(&hub, attach))
}

fn follow_edit(editor: &mut Editor, watcher: &Watcher, hub: &mut Hub, project: &str) {
    watcher.follow_links(editor.workspace());
    let edition = editor.refresh(&editor.workspace().all_units()).and_then(|has_changed| {
        if has_changed { Edition::new(editor.workspace(), project).map(Some) } else { Ok(None) }
    });
    match edition {
        Ok(Some(edition)) => hub.carry_out(Request::Edition(Box::new(edition))),
        Ok(None) => {}
        Err(error) => tell_error(&error),
    }
}

fn sum_up(hub: &Hub, attach: &Attach) -> Status {
    for other in hub.projects().into_iter().filter(|other| *other != attach.project) {
        tell(&format!(
            "warning: The game has NPCs of `{other}`, whose charts were not compared with `{}`.",
            attach.project
        ));
    }
    let npcs = count(hub.npc_count() as usize, "NPC");
    match &attach.record {
        Some(path) => tell(&format!("Recorded {npcs} in `{}`.", path.display())),
        None => tell(&format!("Followed {npcs}.")),
    }
    if hub.refusals > 0 {
        Status::BadInput
    } else if hub.breach_count > 0 {
        Status::ProjectErrors
    } else {
        Status::Fine
    }
}

impl Teller {
    fn tell_news(&mut self, hub: &mut Hub) {
        const MOST_REMEMBERED: usize = 1000;
        for notice in hub.notices.drain(..) {
            let Some(severity) = notice.severity else {
                self.told.clear();
                tell(&notice.text);
                continue;
            };
            if !self.told.contains(&notice.text) {
                tell(&format!("{}: {}", severity.word(), notice.text));
            }
            if self.told.len() < MOST_REMEMBERED {
                self.told.insert(notice.text);
            }
        }
    }
}
