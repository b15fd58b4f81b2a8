//! Reads the names that the format gives to verdicts.

use crate::model::Verdict::{self, *};

/// Maps a verdict of the format to ours. RTE also covers too much memory or output, for which the format has no
/// verdict.
pub fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    match &*word.to_uppercase() {
        "AC" => Some(&[Accepted]),
        "WA" => Some(&[WrongAnswer]),
        "TLE" => Some(&[TimeLimit]),
        "RTE" => Some(&[RuntimeError, MemoryLimit, OutputLimit]),
        _ => None,
    }
}
