//! An NPC's record as it is kept: pages, each of which can be read without those before it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::legend::{Legend, MaskMeaning};
use super::reader::Reader;
use crate::simulate::Cue;
use crate::text::Result;

/// The charts that an NPC runs.
#[derive(Clone, Debug)]
pub struct Cast {
    pub legend: Arc<Legend>,
    /// One of the legend's.
    pub mask_number: usize,
    off: Arc<BTreeSet<usize>>,
}

#[derive(Clone, Debug)]
pub struct Page {
    pub cast: Cast,
    /// What happened between the page before and this one is not known.
    pub is_after_gap: bool,
    pub bytes: Vec<u8>,
}

/// One NPC of a recording.
#[derive(Debug)]
pub struct NpcRecord {
    pub name: String,
    pub cast: Cast,
    pub pages: Vec<Page>,
}

impl Cast {
    pub(super) fn new(legend: Arc<Legend>, mask_number: usize) -> Self {
        let off = Arc::new(legend.masks[mask_number].off.iter().copied().collect());
        Self { legend, mask_number, off }
    }

    pub fn mask(&self) -> &MaskMeaning {
        &self.legend.masks[self.mask_number]
    }

    pub fn instance_if_on(&self, instance: usize) -> Option<&str> {
        if self.off.contains(&instance) { None } else { Some(&self.legend.instances[instance].0) }
    }

    /// The name that the game gave the NPC, or else one made of its number.
    pub fn name_for(&self, given: &str, id: u64) -> String {
        if given.is_empty() { format!("{} {id}", self.legend.project) } else { given.to_owned() }
    }
}

impl PartialEq for Cast {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.legend, &other.legend) && self.mask_number == other.mask_number
    }
}

impl NpcRecord {
    /// Shows `take` the cues of one run through all the pages, a call at a time.
    pub fn replay(&self, mut take: impl FnMut(Vec<Cue>)) -> Result<()> {
        let mut reader = Reader::new(self.cast.clone());
        let mut has_begun = false;
        for page in &self.pages {
            if page.cast != reader.cast {
                reader = Reader::new(page.cast.clone());
            }
            if page.is_after_gap {
                reader.lose_track();
            }
            reader.read(&page.bytes, 0, |mut passage| {
                if !std::mem::replace(&mut has_begun, true) {
                    passage.cues.insert(0, Cue::Recorded);
                }
                take(passage.cues);
            })?;
        }
        Ok(())
    }
}
