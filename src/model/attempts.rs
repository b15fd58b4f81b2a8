//! The interface between a shrinker, which proposes smaller cases, and the shrink loop, which runs them.

use std::time::Duration;

use super::{Case, Error, Result};

/// The shrink loop, as a shrinker sees it.
pub trait Attempts {
    /// The smallest failing case so far.
    fn best(&self) -> &Case;
    /// Adopts a valid candidate if it is smaller and fails in the same way.
    fn attempt(&mut self, candidate: Case) -> Result<bool, Stop>;
    fn calls_left(&self) -> u64;
    /// A shrinker that works between attempts must stop with `Stop::OutOfBudget` once this is zero.
    fn time_left(&self) -> Duration;
}

/// Why shrinking ends early.
#[derive(Debug)]
pub enum Stop {
    /// The calls or the time are used up.
    OutOfBudget,
    /// Nothing can say whether an edited input is valid.
    CannotEdit,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// The outcome of a search among cases of a smaller size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallerSizes {
    /// A smaller case was adopted.
    Found,
    /// There is no smaller size, or all of them were enumerated.
    RuledOut,
    Unknown,
}
