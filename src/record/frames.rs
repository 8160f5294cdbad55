//! Cuts what a game sends, or a recording holds, into frames. It may come in pieces of any size.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bytes::{Cursor, named};
use super::legend::Legend;
use super::pages::Cast;
use super::protocol::{GREETING, MAX_FRAME_BYTES, News, VERSION};
use crate::engine::Time;
use crate::text::{Result, one_line, refuse};

/// Each reload is another set of charts.
const MAX_LEGEND_BYTES: usize = 32 << 20;
const MAX_NAME_CHARACTERS: usize = 100;
const MAX_REMARK_CHARACTERS: usize = 400;
/// A frame's kind, and two counts.
const LONGEST_HEAD: usize = 19;

/// A number by itself is an NPC's id.
#[derive(Debug)]
pub enum Frame {
    Token(String),
    /// It has been taken in, and NPCs may now name it.
    Charts,
    Npc {
        id: u64,
        name: String,
        cast: Cast,
        is_past: bool,
    },
    Page {
        id: u64,
        is_after_gap: bool,
        bytes: Vec<u8>,
    },
    MoreOfPage {
        id: u64,
        bytes: Vec<u8>,
    },
    Gone(u64),
    CaughtUp(u64),
    /// The age of each NPC to which nothing has happened since its last entry.
    Idle(Vec<(u64, Time)>),
    Picked(u64),
    Remark(String),
}

#[derive(Default)]
pub struct Splitter {
    waiting: Vec<u8>,
    /// How much of that has been made into frames.
    taken: usize,
    is_greeted: bool,
    legends: BTreeMap<u64, Arc<Legend>>,
    legend_bytes: usize,
}

pub fn is_recording(first_bytes: &[u8]) -> bool {
    first_bytes.starts_with(GREETING.as_bytes())
}

/// A game's words stay on one line, and cannot steer a terminal.
fn harmless(text: &str, most_characters: usize) -> String {
    one_line(text).chars().filter(|character| !character.is_control()).take(most_characters).collect()
}

impl Splitter {
    pub fn add(&mut self, bytes: &[u8]) {
        self.waiting.drain(..std::mem::take(&mut self.taken));
        self.waiting.extend(bytes);
    }

    /// `None` until all of one has come. After an error, nothing more can be read.
    pub fn next_frame(&mut self) -> Result<Option<Frame>> {
        if !self.is_greeted && !self.take_greeting()? {
            return Ok(None);
        }
        let rest = &self.waiting[self.taken..];
        let mut cursor = Cursor::new(rest);
        let Ok(kind) = cursor.byte() else { return Ok(None) };
        let Ok(kind) = News::try_from(u64::from(kind)) else { refuse!("It has a frame of an unknown kind.") };
        let (about, length) = match cursor.count().and_then(|about| Ok((about, cursor.index()?))) {
            Ok(head) => head,
            Err(error) if rest.len() >= LONGEST_HEAD => return Err(error),
            Err(_) => return Ok(None),
        };
        if length > MAX_FRAME_BYTES {
            refuse!("It has a frame of more than 2 MB, which is the limit.");
        }
        let Ok(body) = cursor.take(length).map(<[u8]>::to_vec) else { return Ok(None) };
        self.taken += cursor.at;
        self.frame(kind, about, body).map(Some)
    }

    fn take_greeting(&mut self) -> Result<bool> {
        if self.waiting.iter().zip(GREETING.as_bytes()).any(|(come, due)| come != due) {
            refuse!("It does not speak Sheaf's protocol.");
        }
        let Some(&version) = self.waiting.get(GREETING.len()) else { return Ok(false) };
        if version != VERSION {
            refuse!("It speaks version {version} of the protocol, and not {VERSION}. Use the Sheaf that exported it.");
        }
        self.taken = GREETING.len() + 1;
        self.is_greeted = true;
        Ok(true)
    }

    fn frame(&mut self, kind: News, id: u64, body: Vec<u8>) -> Result<Frame> {
        let mut cursor = Cursor::new(&body);
        Ok(match kind {
            News::Token => Frame::Token(cursor.text()?),
            News::Charts => {
                self.legend_bytes += body.len();
                if self.legend_bytes > MAX_LEGEND_BYTES {
                    refuse!("The descriptions of its charts come to more than 32 MB, which is the limit.");
                }
                self.legends.insert(id, Arc::new(Legend::read(&body)?));
                Frame::Charts
            }
            News::Npc => {
                let Some(legend) = self.legends.get(&cursor.count()?) else {
                    refuse!("It has an NPC whose charts it has not described.");
                };
                let mask = cursor.index()?;
                named(&legend.masks, mask, "a mask")?;
                let name = harmless(&cursor.text()?, MAX_NAME_CHARACTERS);
                Frame::Npc { id, name, cast: Cast::new(legend.clone(), mask), is_past: cursor.byte()? != 0 }
            }
            News::Page | News::PageAfterGap => {
                Frame::Page { id, is_after_gap: kind == News::PageAfterGap, bytes: body }
            }
            News::MoreOfPage => Frame::MoreOfPage { id, bytes: body },
            News::Gone => Frame::Gone(id),
            News::CaughtUp => Frame::CaughtUp(id),
            News::Idle => {
                let mut ages = Vec::new();
                while !cursor.is_at_end() {
                    ages.push((cursor.count()?, Time(cursor.count()?)));
                }
                Frame::Idle(ages)
            }
            News::Picked => Frame::Picked(id),
            News::Remark => Frame::Remark(harmless(&cursor.text()?, MAX_REMARK_CHARACTERS)),
        })
    }
}
