//! An input as a few choices and a size, and how a program's cost grows with that size.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Case, CaseId, Resources};
use crate::support::error::Result;

const RADIX: u32 = 36;

/// One option for each choice that a problem leaves open. Option 0 is plain, and so is a missing one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Design(pub Vec<u8>);

/// All that makes a designed case again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blueprint {
    pub design: Design,
    pub size: usize,
    pub seed: u64,
}

/// What a designed case holds.
#[derive(Clone, Debug, Default)]
pub struct CaseSummary {
    /// Such as `n = 200,000; a rising`.
    pub line: String,
    /// The name and the value of the count that tells its size.
    pub scale: (String, u64),
}

pub struct DesignedCase {
    pub case: Case,
    pub id: CaseId,
    pub summary: CaseSummary,
}

/// The designs of one problem.
pub struct DesignSpace {
    /// For each choice. There are at most 36.
    pub options: Vec<u8>,
    pub largest_size: usize,
    /// So many openings hold each known worst case.
    pub worst_cases: u64,
    /// After so many designs in a row that are no slower, a climb gives up.
    pub patience: u64,
}

/// One design's runs at rising sizes. The last broke a limit, and may have been stopped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Growth {
    /// Of the count that was raised.
    pub name: String,
    pub points: Vec<GrowthPoint>,
    pub limits: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GrowthPoint {
    pub size: u64,
    pub usage: Resources,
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
