//! Reports an error in a spec, with its position and advice on how to fix it.

use crate::model::Error;

/// Marks a range of bytes in the text of a spec.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Debug)]
pub struct SpecError {
    at: Span,
    message: String,
    advice: String,
}

pub type Checked<T> = Result<T, SpecError>;

#[derive(Default)]
pub struct Source {
    pub file: String,
    pub text: String,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start.min(last.start), end: self.end.max(last.end) }
    }

    pub fn error(self, message: impl Into<String>, advice: impl Into<String>) -> SpecError {
        SpecError { at: self, message: message.into(), advice: advice.into() }
    }

    pub fn fail<T>(self, message: impl Into<String>, advice: impl Into<String>) -> Checked<T> {
        Err(self.error(message, advice))
    }
}

impl Source {
    pub fn excerpt(&self, at: Span) -> &str {
        &self.text[at.start..at.end]
    }

    pub fn line_number(&self, at: Span) -> usize {
        self.text[..at.start].matches('\n').count() + 1
    }

    /// Formats an error with the line that it is on, carets under the faulty part, and the advice.
    pub fn render(&self, SpecError { at, message, advice }: SpecError) -> Error {
        let before = self.text[..at.start].rsplit('\n').next().unwrap_or_default();
        let line = self.text[at.start - before.len()..].lines().next().unwrap_or_default().replace('\t', " ");
        let (number, column) = (self.line_number(at), before.chars().count() + 1);
        let width = |text: &str| console::measure_text_width(&text.replace('\t', " "));
        let carets = " ".repeat(width(before)) + &"^".repeat(width(self.excerpt(at)).max(1));
        let position = format!("{}: line {number}, column {column}", self.file);
        usage!("{position}: {message}\n    {}\n    {carets}\n{advice}", line.trim_end())
    }
}
