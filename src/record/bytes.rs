//! Counts, texts and frames as the protocol spells them.

use crate::text::{Result, refuse};

/// Enough for 63 bits.
const MOST_COUNT_BYTES: usize = 9;

pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.bytes.len()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some(taken) = self.bytes[self.at..].get(..count) else { refuse!("It ends in the middle of an entry.") };
        self.at += count;
        Ok(taken)
    }

    pub fn array<const COUNT: usize>(&mut self) -> Result<[u8; COUNT]> {
        Ok(self.take(COUNT)?.try_into().expect("so many were taken"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    /// Seven bits to a byte, the lowest first.
    pub fn count(&mut self) -> Result<u64> {
        let mut count = 0;
        for place in 0..MOST_COUNT_BYTES {
            let byte = self.byte()?;
            count |= u64::from(byte & 127) << (7 * place);
            if byte < 128 {
                return Ok(count);
            }
        }
        refuse!("It has a number that is too long.")
    }

    /// A count that is about to be used as a length or a place, and checked then.
    pub fn index(&mut self) -> Result<usize> {
        Ok(usize::try_from(self.count()?).unwrap_or(usize::MAX))
    }

    pub fn text(&mut self) -> Result<String> {
        let length = self.index()?;
        Ok(String::from_utf8_lossy(self.take(length)?).into_owned())
    }
}

pub fn put_count(bytes: &mut Vec<u8>, mut count: u64) {
    while count > 127 {
        bytes.push(count as u8 | 128);
        count >>= 7;
    }
    bytes.push(count as u8);
}

pub fn put_text(bytes: &mut Vec<u8>, text: &str) {
    put_count(bytes, text.len() as u64);
    bytes.extend(text.as_bytes());
}

pub fn put_frame(bytes: &mut Vec<u8>, kind: u8, about: u64, body: &[u8]) {
    bytes.push(kind);
    put_count(bytes, about);
    put_count(bytes, body.len() as u64);
    bytes.extend(body);
}

/// The item at a place that the game has named.
pub fn named<'a, T>(items: &'a [T], place: usize, noun: &str) -> Result<&'a T> {
    let Some(item) = items.get(place) else { refuse!("It names {noun} that its charts do not have.") };
    Ok(item)
}
