//! A problem's cases, in named families and in order.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::{Case, CaseId, Result, Shard};

#[derive(Clone, Debug, Serialize)]
pub struct FamilyInfo {
    pub name: String,
    pub version: u32,
    pub description: String,
    /// The least size cap under which the family has cases.
    pub min_size: usize,
    /// It holds tests that the setter gave, and every set takes them all.
    #[serde(skip)]
    pub is_fixed: bool,
    /// Its ids tell the size of its cases. Those of a generator do not.
    #[serde(skip)]
    pub is_sized: bool,
}

/// Which cases a stream holds.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub seed: u64,
    pub family: Option<String>,
    pub max_size: Option<usize>,
    /// Every case up to this size, such as `4x5` or `4`, in place of generated ones.
    pub exhaustive: Option<String>,
    pub effort: Effort,
    /// An unseeded generator is an error, since the cases will be made again from their ids.
    pub must_repeat: bool,
    /// Its rules join the spec's.
    pub subtask: Option<String>,
}

/// What the cases are wanted for, which decides how long the reference may take over one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    /// For judge data.
    #[default]
    JudgeData,
    /// For a search through a number of cases.
    Counted,
    /// For a search that ends after this long, of which slow cases get only a share.
    Timed(Duration),
}

/// A sequence of cases, any of which can be made alone.
pub trait Stream: Sync {
    /// The version of the rule that maps an index to a family.
    fn mix_version(&self) -> u32 {
        1
    }
    /// The first index past the last case, if there is one.
    fn end(&self) -> Option<u64>;
    /// `None` where there is no valid input, or no time for it. In a search, one with no answer is unchecked.
    fn case(&self, index: u64) -> Result<Option<Case>>;
    fn id(&self, index: u64) -> CaseId;
    /// Whether its id makes it again.
    fn is_repeatable(&self, _index: u64) -> bool {
        true
    }
    /// The name that the user gave a fixed test.
    fn test_name(&self, _index: u64) -> Option<String> {
        None
    }
    /// Hears what a program spent on an unchecked case.
    fn charge(&self, _time: Duration) {}
    /// What the user should know of the cases that were made so far.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
    /// The shard's cases below `end`, counted by family.
    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64> {
        let counts = shard.indices_below(end).counts_by(|index| self.id(index).family);
        counts.into_iter().map(|(family, count)| (family, count as u64)).collect()
    }
}
