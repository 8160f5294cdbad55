//! Writes a recording: the frames of any number of games, as those of one.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::bytes::{put_count, put_frame, put_text};
use super::legend::Legend;
use super::pages::{Cast, Page};
use super::protocol::{GREETING, News, VERSION};

pub struct Scribe {
    bytes: Vec<u8>,
    /// Each one's key is its place here.
    legends: Vec<Arc<Legend>>,
    /// By NPC. What comes in many frames is written in one.
    more_of_pages: BTreeMap<u64, Vec<u8>>,
}

impl Default for Scribe {
    fn default() -> Self {
        let mut bytes = [GREETING.as_bytes(), &[VERSION]].concat();
        // A recording never holds the token.
        put_frame(&mut bytes, News::Token as u8, 0, &[0]);
        Self { bytes, legends: Vec::new(), more_of_pages: BTreeMap::new() }
    }
}

impl Scribe {
    pub fn introduce(&mut self, id: u64, name: &str, cast: &Cast) {
        let known = self.legends.iter().position(|other| Arc::ptr_eq(other, &cast.legend) || *other == cast.legend);
        let key = known.unwrap_or(self.legends.len()) as u64;
        if known.is_none() {
            let mut body = Vec::new();
            put_text(&mut body, &serde_json::to_string(&*cast.legend).expect("it is plain data"));
            put_frame(&mut self.bytes, News::Charts as u8, key, &body);
            self.legends.push(cast.legend.clone());
        }
        let mut body = Vec::new();
        put_count(&mut body, key);
        put_count(&mut body, cast.mask_number as u64);
        put_text(&mut body, name);
        // No connection is made for a recording, so it has no past.
        body.push(0);
        self.put(News::Npc, id, &body);
    }

    pub fn add_page(&mut self, id: u64, page: &Page) {
        self.put(if page.is_after_gap { News::PageAfterGap } else { News::Page }, id, &page.bytes);
    }

    pub fn add_to_page(&mut self, id: u64, bytes: &[u8]) {
        self.more_of_pages.entry(id).or_default().extend(bytes);
    }

    pub fn note_gone(&mut self, id: u64) {
        self.put(News::Gone, id, &[]);
    }

    /// What has been added since the last time. It ends with a whole frame.
    pub fn take(&mut self) -> Vec<u8> {
        for (id, bytes) in std::mem::take(&mut self.more_of_pages) {
            put_frame(&mut self.bytes, News::MoreOfPage as u8, id, &bytes);
        }
        std::mem::take(&mut self.bytes)
    }

    fn put(&mut self, kind: News, id: u64, body: &[u8]) {
        if let Some(bytes) = self.more_of_pages.remove(&id) {
            put_frame(&mut self.bytes, News::MoreOfPage as u8, id, &bytes);
        }
        put_frame(&mut self.bytes, kind as u8, id, body);
    }
}
