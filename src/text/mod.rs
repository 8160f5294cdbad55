//! Files as text: spans into them, edits as data, and messages that point at them.

mod blob;
mod compare;
mod diagnostic;
mod embedded;
mod format;
mod ids;
pub mod names;
pub mod paths;
mod source;
mod splice;

pub use blob::{Blob, Files, files_under, find_file, short_digest};
pub use compare::{Side, difference, merge, merge_preferring};
pub(crate) use diagnostic::refuse;
pub use diagnostic::{Diagnostic, Place, Result};
pub use embedded::embedded_files;
pub use format::Format;
pub(crate) use ids::define_id;
pub use ids::{Id, IdRange, IdVec};
pub use source::{MAX_FILE_BYTES, Source};
pub use splice::{Splice, apply_splices, offset_before, spliced};

/// A range of bytes in a [`Source`]'s decoded text.
pub type Span = std::ops::Range<usize>;

/// "1 error", "2 errors".
pub fn count(number: usize, noun: &str) -> String {
    if number == 1 {
        format!("1 {noun}")
    } else if noun.ends_with('s') {
        format!("{number} {noun}es")
    } else {
        format!("{number} {noun}s")
    }
}

/// "a", "a and b", "a, b and c"; a long list ends with "and 7 more".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let mut words: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.as_ref().to_owned()).collect();
    let more = items.count();
    if more > 0 {
        words.push(format!("{more} more"));
    }
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// As [`list`], with each item in backquotes.
pub fn quoted_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    list(items.into_iter().map(|item| format!("`{}`", item.as_ref())))
}

/// The text on one line, with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Where `part`, which must be a slice of `whole`, lies in it.
pub fn span_of(whole: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - whole.as_ptr() as usize;
    start..start + part.len()
}

/// "1,694".
pub fn with_commas(number: u128) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", with_commas(number / 1000), number % 1000)
}
