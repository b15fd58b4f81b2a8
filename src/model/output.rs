//! What a solver printed. In-process solvers make one without allocating.

use std::borrow::Cow;

#[derive(Clone, Debug)]
pub enum Output {
    Number(i64),
    Word(&'static str),
    Bytes(Vec<u8>),
}

impl Output {
    /// The bytes as a program would print them.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Number(number) => format!("{number}\n").into_bytes().into(),
            Self::Word("") => Cow::Borrowed(&[]),
            Self::Word(word) => format!("{word}\n").into_bytes().into(),
            Self::Bytes(bytes) => bytes.into(),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        if let Self::Bytes(bytes) = self { bytes } else { self.bytes().into_owned() }
    }

    /// Compares as judges do: token by token, and letter case counts.
    pub fn same_tokens(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Word(a), Self::Word(b)) => a == b,
            _ => Self::tokens(&self.bytes()).eq(Self::tokens(&other.bytes())),
        }
    }

    pub fn is_blank(&self) -> bool {
        Self::tokens(&self.bytes()).next().is_none()
    }

    pub fn tokens(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        bytes.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|token| !token.is_empty())
    }

    /// The value, if the output is one integer in its usual spelling.
    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self {
            return Some(*number);
        }
        let number = str::from_utf8(&self.bytes()).ok()?.trim().parse().ok()?;
        self.same_tokens(&Self::Number(number)).then_some(number)
    }

    /// The greatest absolute value among its numbers, or 0 if it has none.
    pub fn magnitude(&self) -> f64 {
        let bytes = self.bytes();
        let numbers = Self::tokens(&bytes).filter_map(|token| str::from_utf8(token).ok()?.parse::<f64>().ok());
        numbers.filter(|number| number.is_finite()).map(f64::abs).fold(0.0, f64::max)
    }

    /// The start of the output, short enough for a report.
    pub fn excerpt(&self) -> String {
        start_of(self.bytes().trim_ascii(), 1000)
    }
}

/// Turns at most `max_bytes` into text, with an ellipsis if more follow.
pub(super) fn start_of(bytes: &[u8], max_bytes: usize) -> String {
    let ellipsis = if bytes.len() > max_bytes { "…" } else { "" };
    format!("{}{ellipsis}", String::from_utf8_lossy(&bytes[..bytes.len().min(max_bytes)]))
}
