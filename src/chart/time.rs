use std::fmt;

use crate::text::{Result, refuse};

/// A length of virtual time. It is whole microseconds, so that every back end counts it alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Time(pub u64);

impl Time {
    /// Some thirty years, which a 64-bit float still counts exactly.
    pub const MAX_MILLISECONDS: f64 = 1e12;

    /// Reads `1.5s`, `250ms`, `2m` or `1h`. With no unit it is milliseconds, as in the Commons dialect.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_ascii();
        let number = text.trim_end_matches(char::is_alphabetic);
        let units = [("", 1.0), ("ms", 1.0), ("s", 1e3), ("m", 6e4), ("min", 6e4), ("h", 3.6e6)];
        let (_, milliseconds) = units.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text[number.len()..]))?;
        Self::from_milliseconds(number.trim_ascii().parse::<f64>().ok()? * milliseconds)
    }

    /// What a designer types must have a unit, since `2` could mean seconds or milliseconds.
    pub fn typed(text: &str) -> Result<Self> {
        let text = text.trim();
        let has_unit = text.ends_with(char::is_alphabetic) || text == "0";
        let plain = text.replace(',', ".").replace(char::is_whitespace, " ");
        let time = match Self::parse(&plain) {
            Some(time) if has_unit => time,
            _ => refuse!("`{text}` is not a length of time. Write one such as 500ms, 1.5s, 2min or 1h."),
        };
        if has_thousands_comma(text) {
            refuse!("The comma in `{text}` could mark decimals or thousands. Use a point, or leave it out.");
        }
        Ok(time)
    }

    pub fn from_milliseconds(milliseconds: f64) -> Option<Self> {
        let is_fit = (0.0..=Self::MAX_MILLISECONDS).contains(&milliseconds);
        if is_fit { Some(Self((milliseconds * 1e3).round() as u64)) } else { None }
    }

    /// For showing a moment of a game's. From a second on, it is rounded to milliseconds.
    pub fn roughly(self) -> Self {
        if self.0 < 1_000_000 { self } else { Self(self.0.saturating_add(500) / 1000 * 1000) }
    }

    pub fn milliseconds(self) -> f64 {
        self.0 as f64 / 1e3
    }
}

fn has_thousands_comma(text: &str) -> bool {
    let Some((whole, rest)) = text.split_once(',') else { return false };
    whole != "0" && rest.chars().take_while(char::is_ascii_digit).count() == 3
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            1..1_000_000 => write!(formatter, "{}ms", self.milliseconds()),
            _ => write!(formatter, "{}s", self.0 as f64 / 1e6),
        }
    }
}
