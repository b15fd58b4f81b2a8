//! A case of a problem whose format is unknown: its bytes, and where they came from.

use std::sync::{Arc, OnceLock};

use super::Arguments;
use crate::model::{CaseData, Output, Rank, Secrets};
use crate::runner::Job;

/// No problem has this for an answer or an input.
pub const NONSENSE: &[u8] = b"?! -9x7 nonsense\n\n";
const SMALL_BYTES: usize = 64;
const SHOWN_BYTES: usize = 200;

#[derive(Default)]
pub struct Input {
    pub bytes: Vec<u8>,
    /// Completes "… fails on", such as `the input of generator.py with seed 7`.
    pub source: String,
    pub is_edit: bool,
    pub shape: Option<String>,
    pub arguments: Arc<Arguments>,
    /// The answer that the setter wrote for it, and the name of that file.
    pub stated: Option<(Output, String)>,
    /// The reference's. It is kept once it is known, so that no program is asked twice.
    pub answer: OnceLock<Output>,
    pub is_answer_sound: OnceLock<()>,
    pub(super) rank: OnceLock<Rank>,
}

impl Input {
    pub fn new(bytes: Vec<u8>, source: impl Into<String>) -> Self {
        Self { bytes, source: source.into(), ..Self::default() }
    }

    /// As a person saved it.
    pub fn decoded(bytes: &[u8], file: &str) -> Self {
        Self::new(crate::support::files::decode(bytes).map_or_else(|_| bytes.to_vec(), String::into_bytes), file)
    }

    pub fn edited(&self, bytes: Vec<u8>) -> Self {
        Self { is_edit: true, arguments: Arc::clone(&self.arguments), ..Self::new(bytes, "an input made by shrinking") }
    }

    /// Another text, under the same name and arguments.
    pub fn respelled(&self, bytes: Vec<u8>) -> Self {
        Self { arguments: Arc::clone(&self.arguments), ..Self::new(bytes, &self.source) }
    }

    /// Its start, in quotation marks.
    pub fn quoted(&self) -> String {
        let start = String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(SHOWN_BYTES)]);
        format!("{start:?}{}", if self.bytes.len() > SHOWN_BYTES { "…" } else { "" })
    }

    /// Even a brute force should answer such an input.
    pub fn is_small(&self) -> bool {
        self.bytes.len() <= SMALL_BYTES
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
        let answer = self.stated.as_ref().map(|(stated, _)| stated).or(self.answer.get());
        let answer = if let Some(Output::Bytes(bytes)) = answer { &bytes[..] } else { &[] };
        Secrets { answer, arguments: &self.arguments.checker }
    }

    fn portrait(&self) -> Option<&str> {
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

/// How much a character draws the eye: an empty cell least, then `0`, `a` and `A`.
pub fn weight(character: char) -> u64 {
    match character {
        '.' => 0,
        '0'..='9' => 1 + character as u64 - '0' as u64,
        'a'..='z' => 1 + character as u64 - 'a' as u64,
        'A'..='Z' => 1 + character as u64 - 'A' as u64,
        _ => 2,
    }
}
