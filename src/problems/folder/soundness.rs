//! What has been found out about the problem's own programs, so that each is tested once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, OnceLock};

use super::input::Input;
use crate::model::{Rank, Result};

/// No problem has this for an answer or an input.
pub const NONSENSE: &[u8] = b"?! -9x7 nonsense\n\n";

#[derive(Default)]
pub struct Soundness {
    pub has_reference_answered: AtomicBool,
    pub is_checker_tested: AtomicBool,
    pub gives_partial_scores: OnceLock<bool>,
    /// Spent on running the reference again.
    pub repeat_milliseconds: AtomicU64,
    /// The other `correct*` programs that did not finish some test, with the least that each was too slow for.
    pub unfinished: Mutex<BTreeMap<PathBuf, Option<Rank>>>,
}

/// Whether a validator refuses anything at all.
pub fn is_discerning(accepts: impl Fn(&Input) -> Result<bool>) -> Result<bool> {
    Ok(!accepts(&Input::new(NONSENSE.to_vec(), "nonsense"))? || !accepts(&Input::new(Vec::new(), "the empty input"))?)
}
