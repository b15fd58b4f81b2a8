//! A case of a problem whose format is unknown: its bytes, and where they came from.

use std::sync::{Arc, OnceLock};

use super::Arguments;
use super::description::Supplier;
use crate::model::{CaseData, Error, Evidence, Magnitude, Output, Provenance, Rank, Secrets};
use crate::runner::Job;

/// A text that is no valid input or answer of any problem, for testing validators and checkers.
pub const NONSENSE: &[u8] = b"?! -9x7 nonsense\n\n";

/// The name under which the greatest number of an input is reported, if no spec made it.
pub const ANY_NUMBER: &str = "any number";
const TINY_BYTES: usize = 64;
const SHOWN_BYTES: usize = 200;

/// How far an input's size excuses a reference that fails on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SizeClass {
    /// Even a brute force must answer it.
    Tiny,
    /// The input's values are near their lower bounds. The reference may still be too slow for it, but must not crash.
    NearLowerBounds,
    /// The input is too small to overflow a stack or an array.
    Small,
    Large,
}

/// The answer file of a fixed test.
#[derive(Clone)]
pub struct StatedAnswer {
    pub output: Output,
    /// The file's name in messages.
    pub file: String,
    pub supplier: Supplier,
}

#[derive(Default)]
pub struct Input {
    pub bytes: Vec<u8>,
    /// Names the input in messages, such as `the input from generator.py with seed 7`.
    pub source: String,
    pub provenance: Provenance,
    /// Whether the shrinker made the input. The provenance does not show that under a drafted spec.
    pub is_edit: bool,
    /// It is set if a spec made the input, since only then are its counts and values known.
    pub size_class: Option<SizeClass>,
    /// The values of the spec's names, if a spec made the input.
    pub magnitudes: Vec<Magnitude>,
    pub shape: Option<String>,
    pub arguments: Arc<Arguments>,
    pub stated: Option<StatedAnswer>,
    /// The reference's answer. It is kept once it is known, so that the reference is not asked twice.
    pub answer: OnceLock<Output>,
    /// It is set once the reference has been seen to give `answer` again.
    pub is_answer_verified: OnceLock<()>,
    /// The input's rank, which is computed on first use.
    pub rank: OnceLock<Rank>,
}

impl Input {
    pub fn new(bytes: Vec<u8>, source: impl Into<String>, provenance: Provenance) -> Self {
        Self { bytes, source: source.into(), provenance, ..Self::default() }
    }

    pub fn edited(&self, bytes: Vec<u8>, provenance: Provenance) -> Self {
        Self { source: "an input made by shrinking".into(), provenance, is_edit: true, ..self.respelled(bytes) }
    }

    /// Makes an input with other bytes, but the same name, provenance and arguments.
    pub fn respelled(&self, bytes: Vec<u8>) -> Self {
        Self { arguments: Arc::clone(&self.arguments), ..Self::new(bytes, &self.source, self.provenance) }
    }

    /// Gives the start of the input in quotation marks.
    pub fn quoted(&self) -> String {
        let start = String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(SHOWN_BYTES)]);
        format!("{start:?}{}", if self.bytes.len() > SHOWN_BYTES { "…" } else { "" })
    }

    /// Without a spec, the class is guessed from the length. An input with an answer file is never tiny, since even a
    /// short sample may hold a huge number.
    pub fn size_class(&self) -> SizeClass {
        let is_unbounded = matches!(self.provenance, Provenance::Given | Provenance::Generator);
        let is_tiny = is_unbounded && self.stated.is_none() && self.bytes.len() <= TINY_BYTES;
        self.size_class.unwrap_or(if is_tiny { SizeClass::Tiny } else { SizeClass::Large })
    }

    /// Gives the answer file of a package's test, which not even the reference overrules.
    pub fn final_answer(&self) -> Option<&Output> {
        self.stated.as_ref().filter(|stated| stated.supplier == Supplier::Judge).map(|stated| &stated.output)
    }

    /// Attaches the two outputs to an error about this input.
    pub fn with_evidence(&self, error: Error, expected: &Output, actual: &Output) -> Error {
        let [expected, actual] = [expected, actual].map(|output| Some(output.bytes().into_owned()));
        error.shown_by(|| Evidence { input: self.bytes.clone(), expected, actual })
    }

    pub fn job(&self) -> Job<'_> {
        Job { input: &self.bytes, secrets: self.secrets(), ..Job::default() }
    }
}

impl CaseData for Input {
    fn text(&self) -> Vec<u8> {
        self.bytes.clone()
    }

    fn rank(&self) -> Rank {
        *self.rank.get_or_init(|| {
            let tokens = || Output::tokens(&self.bytes);
            Rank {
                size: tokens().count() as u64,
                clutter: self.bytes.len() as u64,
                magnitude: tokens().map(magnitude).fold(0, u64::saturating_add),
            }
        })
    }

    fn secrets(&self) -> Secrets<'_> {
        let answer = self.stated.as_ref().map(|stated| &stated.output).or(self.answer.get());
        let answer = if let Some(Output::Bytes(bytes)) = answer { &bytes[..] } else { &[] };
        Secrets { answer, arguments: &self.arguments.checker, worth: self.arguments.worth }
    }

    fn magnitudes(&self) -> Vec<Magnitude> {
        if !self.magnitudes.is_empty() {
            return self.magnitudes.clone();
        }
        // A longer run of digits is a string.
        let numbers = Output::tokens(&self.bytes).filter_map(|token| str::from_utf8(token).ok()?.parse::<i64>().ok());
        Vec::from_iter(numbers.map(i64::unsigned_abs).max().map(|max| Magnitude { name: ANY_NUMBER.to_owned(), max }))
    }

    fn provenance(&self) -> Provenance {
        self.provenance
    }

    fn summary(&self) -> Option<&str> {
        self.shape.as_deref()
    }

    fn size_label(&self) -> String {
        let Rank { size, clutter: bytes, .. } = self.rank();
        let tokens = format!("{size} token{}", if size == 1 { "" } else { "s" });
        // A count of tokens says little about a long string or a grid of characters.
        if bytes > 20 * size.max(1) { format!("{tokens} ({bytes} bytes)") } else { tokens }
    }
}

fn magnitude(token: &[u8]) -> u64 {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let points = digits.iter().filter(|&&byte| byte == b'.').count();
    let is_number = points <= 1 && digits.iter().all(|&byte| byte == b'.' || byte.is_ascii_digit());
    if !is_number {
        return token.iter().map(|&byte| weight(byte.into())).sum();
    }
    let digits = digits.iter().filter(|byte| byte.is_ascii_digit());
    digits.fold(0, |value: u64, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// Ranks characters by how distracting they are in a shrunk input: `.` least, then `0`, `a` and `A`, and so on upward.
pub fn weight(character: char) -> u64 {
    match character {
        '.' => 0,
        '0'..='9' => 1 + character as u64 - '0' as u64,
        'a'..='z' => 1 + character as u64 - 'a' as u64,
        'A'..='Z' => 1 + character as u64 - 'A' as u64,
        _ => 2,
    }
}
