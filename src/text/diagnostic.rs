use std::fmt;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Source, Span};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// A span of one file.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), place: Some(self) }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.source.path == other.source.path && self.span == other.span
    }

    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        let (line, line_start) = self.source.line_at(self.start());
        let before = &self.source.text[line_start..self.start()];
        (line, before.chars().count() + 1)
    }

    /// The span of the line on which this place starts.
    pub fn line(&self) -> Span {
        let text = &self.source.text;
        let (number, start) = self.source.line_at(self.start());
        let end = self.source.line_start(number + 1).unwrap_or(text.len());
        start..start + text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    fn start(&self) -> usize {
        self.source.text.floor_char_boundary(self.span.start)
    }

    /// The same place, in a file that is named from outside `folder`. A linked file is so named already.
    pub fn within(&self, folder: &str) -> Self {
        if super::paths::is_linked(&self.source.path) {
            return self.clone();
        }
        Self { source: self.source.at_path(super::paths::join(folder, &self.source.path)), span: self.span.clone() }
    }

    /// The line with this place underlined, headed by the file's name, line and column.
    pub fn excerpt(&self) -> String {
        const CONTEXT: usize = 400;
        let text = &self.source.text;
        let line = self.line();
        let at = self.start().min(line.end);
        let start = text.floor_char_boundary(line.start.max(at.saturating_sub(CONTEXT)));
        let end = text.floor_char_boundary(line.end.min(at + CONTEXT));
        let marked_end = text.floor_char_boundary(self.span.end.clamp(at, end));
        let marked = at - start..marked_end - start;
        let (line_number, _) = self.line_and_column();
        let snippet =
            Snippet::source(&text[start..end]).line_start(line_number).annotation(AnnotationKind::Primary.span(marked));
        let group = annotate_snippets::Group::with_level(Level::ERROR).element(snippet);
        format!("  --> {self}\n{}", Renderer::plain().render(&[group]))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(formatter, "{}:{line}:{column}", self.source.path)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Something that went wrong, in words for the designer.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub place: Option<Place>,
}

impl std::error::Error for Diagnostic {}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    /// The message with the line that it is about, for a terminal.
    pub fn with_excerpt(&self) -> String {
        match &self.place {
            Some(place) => format!("{}\n{}", self.message, place.excerpt()),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "{place}: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}

/// Returns early with a [`Diagnostic`] that has no place.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::text::Diagnostic::new(format!($($message)*))) };
}
pub(crate) use refuse;

#[cfg(test)]
mod tests {
    use crate::text::{Blob, Source};

    #[test]
    fn columns_count_characters_after_any_kind_of_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let source = Source::new("a.txt", &Blob::new(format!("\u{feff}one{end}é x")));
            let at = source.text.find('x').unwrap();
            let place = source.place(at..at + 1);
            assert_eq!(place.to_string(), "a.txt:2:3");
            assert!(place.excerpt().contains("2 | é x"), "{}", place.excerpt());
        }
    }
}
