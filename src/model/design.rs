//! Describes an input by a few choices and a size.

use std::fmt;
use std::str::FromStr;

use crate::support::error::Result;

const RADIX: u32 = 36;

/// The shape of an input, as one option for each choice that the problem leaves open. Option 0 is the plain one, and a
/// missing option counts as 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Design(pub Vec<u8>);

/// Everything needed to make a designed case again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub design: Design,
    pub size: usize,
    pub seed: u64,
}

/// A short description of a designed case.
#[derive(Clone, Debug, Default)]
pub struct CaseSummary {
    /// The description in one line, such as `n = 200,000; a rising`.
    pub line: String,
    /// The name and the value of the count that tells its size.
    pub scale: (String, u64),
}

/// The range of designs that a problem has.
pub struct DesignSpace {
    /// The number of options of each choice, which is at most 36.
    pub options: Vec<u8>,
    pub largest_size: usize,
    /// This many of the first designs from `Designs::opening` cover every known worst case.
    pub worst_cases: u64,
    /// A climb gives up after this many designs in a row that make no progress.
    pub patience: u64,
}

impl Design {
    pub fn choice(&self, index: usize) -> usize {
        self.0.get(index).map_or(0, |&option| option.into())
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&option| write!(f, "{}", char::from_digit(option.into(), RADIX).ok_or(fmt::Error)?))
    }
}

impl FromStr for Design {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let options = text.chars().map(|digit| digit.to_digit(RADIX).map(|option| option as u8));
        options.collect::<Option<_>>().map(Self).ok_or(())
    }
}
