//! Keeps track of whether a checker or an interactor has shown that it can reject.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::model::Result;

/// A program is tested on at most this many inputs. One is not enough, since every output may be right for it.
const MAX_TESTED_INPUTS: usize = 12;

#[derive(Default)]
pub struct Proof {
    has_rejected: AtomicBool,
    tested_inputs: AtomicUsize,
}

impl Proof {
    /// Calls `accepts` on one wrong text after another, unless the matter is settled already. It gives `None` if the
    /// program crashed, which counts as rejecting only if no text at all is accepted.
    pub fn test(
        &self,
        wrong: impl FnOnce() -> Vec<Vec<u8>>,
        accepts: impl Fn(Vec<u8>) -> Result<Option<bool>>,
    ) -> Result<()> {
        if !self.is_open() {
            return Ok(());
        }
        let mut has_accepted = false;
        for text in wrong() {
            match accepts(text)? {
                Some(true) => has_accepted = true,
                Some(false) => {
                    has_accepted = false;
                    break;
                }
                None => {}
            }
        }
        self.has_rejected.fetch_or(!has_accepted, Relaxed);
        self.tested_inputs.fetch_add(1, Relaxed);
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        !self.has_rejected.load(Relaxed) && self.tested_inputs.load(Relaxed) < MAX_TESTED_INPUTS
    }

    /// Whether the program was tested, and accepted all that it was shown.
    pub fn has_failed(&self) -> bool {
        self.tested_inputs.load(Relaxed) > 0 && !self.has_rejected.load(Relaxed)
    }
}
