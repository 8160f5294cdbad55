//! A hub on a thread of its own, so that no game holds up the window.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::hub::Hub;
use super::picture::Picture;
use super::requests::Request;
use crate::analysis::{Job, Wake};
use crate::text::{Diagnostic, Result};

const PICTURE_INTERVAL: Duration = Duration::from_millis(50);
/// How long the thread rests when nothing has come.
const REST: Duration = Duration::from_millis(3);

/// Dropping it closes the port and every connection, and a paused game then goes on.
pub struct LiveService {
    requests: Sender<Errand>,
    picture: Arc<Mutex<Arc<Picture>>>,
    job: Job<()>,
}

enum Errand {
    Request(Request),
    /// Asks for all that is kept, as a recording.
    Record(Sender<Vec<u8>>),
}

impl LiveService {
    pub fn start(wake: impl Wake) -> Self {
        let (requests, errands) = channel();
        let picture = Arc::new(Mutex::default());
        let shared = picture.clone();
        let job = Job::start(wake.clone(), move |_| serve(&errands, &shared, wake));
        Self { requests, picture, job }
    }

    pub fn ask(&self, request: Request) {
        // A thread that has ended says why through `failure`.
        let _ = self.requests.send(Errand::Request(request));
    }

    pub fn picture(&self) -> Arc<Picture> {
        self.picture.lock().expect("nothing can fail while it is held").clone()
    }

    /// The bytes come through the channel.
    pub fn recording(&self) -> Receiver<Vec<u8>> {
        let (sender, receiver) = channel();
        let _ = self.requests.send(Errand::Record(sender));
        receiver
    }

    /// Once, if the thread has ended.
    pub fn failure(&self) -> Option<Diagnostic> {
        self.job.take_result()?.err()
    }
}

fn serve(errands: &Receiver<Errand>, shared: &Mutex<Arc<Picture>>, wake: impl Wake) -> Result<()> {
    let mut hub = Hub::default();
    let mut last = Arc::new(Picture::default());
    let mut shown = Instant::now();
    let mut has_changed = true;
    loop {
        let has_news = hub.turn();
        has_changed |= has_news;
        let is_quiet = hub.listener.is_none() && hub.games.is_empty() && !has_changed;
        let rest = if is_quiet { Duration::from_secs(3600) } else { REST };
        match errands.recv_timeout(if has_news { Duration::ZERO } else { rest }) {
            Ok(Errand::Request(request)) => {
                hub.carry_out(request);
                has_changed = true;
            }
            Ok(Errand::Record(sender)) => drop(sender.send(hub.recording())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        if has_changed && shown.elapsed() >= PICTURE_INTERVAL {
            last = Arc::new(hub.picture(&last));
            // Laying a project out is too slow for the window's thread.
            if let Some(design) = last.picked.as_ref().and_then(|picked| picked.design.as_ref()) {
                design.edition.checked.layout();
                design.edition.checked.problems();
            }
            *shared.lock().expect("nothing can fail while it is held") = last.clone();
            shown = Instant::now();
            has_changed = false;
            wake();
        }
    }
}
