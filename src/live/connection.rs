//! One game's connection, or a recording that is read as if it were one.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

use super::design::Edition;
use super::followed::NpcKey;
use crate::record::{Command, Frame, Splitter};
use crate::text::{Diagnostic, Result, refuse};

pub const DEFAULT_PORT: u16 = 7433;
const SHORTEST_TOKEN: usize = 16;
/// For a game to greet in, and with how many bytes.
const GREETING_TIME: Duration = Duration::from_secs(20);
const MAX_GREETING_BYTES: usize = 1024;
/// In one second. Pages are not counted as frames: they are read only as fast as they are followed.
const MAX_BYTES: usize = 64 << 20;
const MAX_FRAMES: usize = 50_000;
/// Orders that the game has not taken.
const MAX_WAITING_BYTES: usize = 16 << 20;
const PIECE_BYTES: usize = 32 << 10;

/// Where Sheaf listens.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub host: IpAddr,
    pub port: u16,
    /// What a game must know. Empty for nothing.
    pub token: String,
}

pub struct Listener {
    pub(super) socket: TcpListener,
    pub(super) token: String,
}

enum Line {
    Socket(TcpStream),
    /// It may grow.
    Recording(Box<dyn Read + Send>),
}

pub struct Connection {
    line: Line,
    splitter: Splitter,
    /// `None` once the game has given it.
    token: Option<String>,
    opened: Instant,
    second: Second,
    orders: Vec<u8>,
    /// By the game's own ids.
    pub npcs: BTreeMap<u64, NpcKey>,
    /// By project.
    pub updates: BTreeMap<String, Updates>,
    pub is_paused: bool,
    /// It has been asked how long its NPCs have been idle, and has not answered.
    pub is_asked: bool,
}

/// How far a game has followed the edits of a project.
pub struct Updates {
    /// As it was when the game first showed an NPC of it.
    pub first: Arc<Edition>,
    /// The last that has been looked at for new charts.
    pub last: Arc<Edition>,
    /// The last whose parameters the game has been given for its future NPCs.
    pub defaults: Arc<Edition>,
    /// The digests of the charts that were sent last, under each mask that the game has in use.
    pub sent: Option<Vec<(String, u32)>>,
}

/// What has come in the second that began then.
struct Second {
    began: Instant,
    bytes: usize,
    frames: usize,
}

#[derive(PartialEq)]
pub enum Arrival {
    Some,
    Nothing,
    End,
}

impl Address {
    pub fn loopback(port: u16) -> Self {
        Self { host: Ipv4Addr::LOCALHOST.into(), port, token: String::new() }
    }

    pub fn listen(&self) -> Result<Listener> {
        if !self.host.is_loopback() && self.token.chars().count() < SHORTEST_TOKEN {
            refuse!(
                "Other machines can reach {}, so it needs a token of {SHORTEST_TOKEN} characters or more.",
                self.host
            );
        }
        let place = SocketAddr::new(self.host, self.port);
        let listener = TcpListener::bind(place).and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
        listener.map(|socket| Listener { socket, token: self.token.clone() }).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::AddrInUse => "another program does, perhaps another Sheaf. Choose another port".to_owned(),
                ErrorKind::AddrNotAvailable => "that is not an address of this machine".to_owned(),
                ErrorKind::PermissionDenied => "the system keeps that port for itself".to_owned(),
                kind => kind.to_string(),
            };
            Diagnostic::new(format!("Sheaf cannot listen on {place}: {cause}."))
        })
    }
}

impl Connection {
    pub fn of_socket(socket: TcpStream, token: &str) -> Option<Self> {
        socket.set_nonblocking(true).and_then(|()| socket.set_nodelay(true)).ok()?;
        Some(Self::new(Line::Socket(socket), token))
    }

    pub fn of_recording(source: Box<dyn Read + Send>) -> Self {
        Self::new(Line::Recording(source), "")
    }

    fn new(line: Line, token: &str) -> Self {
        let now = Instant::now();
        Self {
            line,
            splitter: Splitter::default(),
            token: Some(token.to_owned()),
            opened: now,
            second: Second { began: now, bytes: 0, frames: 0 },
            orders: Vec::new(),
            npcs: BTreeMap::new(),
            updates: BTreeMap::new(),
            is_paused: false,
            is_asked: false,
        }
    }

    pub fn is_greeted(&self) -> bool {
        self.token.is_none()
    }

    /// A game that takes orders.
    pub fn is_running(&self) -> bool {
        self.is_greeted() && !self.is_recording()
    }

    pub fn is_recording(&self) -> bool {
        matches!(self.line, Line::Recording(_))
    }

    /// Reads one piece, so that no game keeps the others waiting.
    pub fn receive(&mut self) -> Result<Arrival> {
        let mut piece = [0; PIECE_BYTES];
        let room = if self.is_greeted() { PIECE_BYTES } else { MAX_GREETING_BYTES / 2 };
        let count = match &mut self.line {
            Line::Recording(source) => source.read(&mut piece).unwrap_or(0),
            Line::Socket(socket) => match socket.read(&mut piece[..room]) {
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => 0,
                Ok(0) | Err(_) => return Ok(Arrival::End),
                Ok(count) => count,
            },
        };
        if self.is_greeted() && self.second.began.elapsed() > Duration::from_secs(1) {
            self.second = Second { began: Instant::now(), bytes: 0, frames: 0 };
        }
        if !self.is_recording() {
            self.require_limits(count)?;
        }
        self.splitter.add(&piece[..count]);
        Ok(if count == 0 { Arrival::Nothing } else { Arrival::Some })
    }

    fn require_limits(&mut self, count: usize) -> Result<()> {
        self.second.bytes += count;
        if !self.is_greeted() && (self.second.bytes > MAX_GREETING_BYTES || self.opened.elapsed() > GREETING_TIME) {
            refuse!("It did not greet within {} seconds and 1 KB.", GREETING_TIME.as_secs());
        }
        if self.second.bytes > MAX_BYTES || self.second.frames > MAX_FRAMES {
            refuse!("It sent more than 64 MB, or 50,000 messages, in a second, which is the limit.");
        }
        if self.orders.len() > MAX_WAITING_BYTES {
            refuse!("It has left more than 16 MB of Sheaf's orders unread, which is the limit.");
        }
        Ok(())
    }

    /// The first is the token, and it is the right one.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        let Some(frame) = self.splitter.next_frame()? else { return Ok(None) };
        if !matches!(&frame, Frame::Page { bytes, .. } | Frame::MoreOfPage { bytes, .. } if !bytes.is_empty()) {
            self.second.frames += 1;
        }
        match (&frame, &self.token) {
            // Digests are compared, so that the time taken tells nothing of the token.
            (Frame::Token(given), Some(due)) if due.is_empty() || Sha256::digest(given) == Sha256::digest(due) => {
                self.token = None;
            }
            (Frame::Token(_), None) => refuse!("It greeted twice."),
            (_, Some(_)) => refuse!("It does not have the right token."),
            (_, None) => {}
        }
        Ok(Some(frame))
    }

    pub fn order(&mut self, command: &Command) {
        if !self.is_recording() {
            command.put(&mut self.orders);
        }
    }

    /// As many as the game takes now. That it has gone shows in reading.
    pub fn send_orders(&mut self) {
        if let Line::Socket(socket) = &mut self.line
            && !self.orders.is_empty()
            && let Ok(count) = socket.write(&self.orders)
        {
            self.orders.drain(..count);
        }
    }
}
