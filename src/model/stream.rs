//! A problem's cases, in named families and in order.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::{Case, CaseId, CaseSummary, Result, Shard};

#[derive(Clone, Debug, Serialize)]
pub struct FamilyInfo {
    pub name: String,
    pub version: u32,
    pub description: String,
    /// The smallest `--max-size` under which the family has cases.
    pub min_size: usize,
    /// Whether the family holds tests that the setter gave. Every test set takes all of those.
    #[serde(skip)]
    pub is_fixed: bool,
    /// Whether its case ids state the size of the cases. A generator's ids do not.
    #[serde(skip)]
    pub is_sized: bool,
}

/// Which cases a stream holds.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub seed: u64,
    pub family: Option<String>,
    pub max_size: Option<usize>,
    /// Asks for every case up to this size, such as `4x5` or `4`, in place of generated ones.
    pub exhaustive: Option<String>,
    pub effort: Effort,
    /// Makes an unseeded generator an error, because the cases will be made again from their ids.
    pub must_repeat: bool,
    /// A subtask whose rules are added to the spec.
    pub subtask: Option<String>,
}

/// What the cases are wanted for, which decides how long the reference may take over one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    /// The cases will become judge data, so each needs an answer.
    #[default]
    JudgeData,
    /// The cases are for a search through a fixed number of them.
    Counted,
    /// The cases are for a search that ends after this long, of which slow cases get only a share.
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
    /// Gives `None` if the index has no valid input, or there is no time for it. In a search, a case that has no answer
    /// is marked unchecked.
    fn case(&self, index: u64) -> Result<Option<Case>>;
    fn id(&self, index: u64) -> CaseId;
    /// Whether the case can be made again from its id.
    fn is_repeatable(&self, _index: u64) -> bool {
        true
    }
    /// The name that the user gave a fixed test.
    fn test_name(&self, _index: u64) -> Option<String> {
        None
    }
    /// The subtask that the user gave a fixed test to.
    fn test_subtask(&self, _index: u64) -> Option<String> {
        None
    }
    /// Whether the case is one of the user's samples.
    fn is_sample(&self, _index: u64) -> bool {
        false
    }
    /// Tells the stream how long a program took on an unchecked case, which counts against the time for slow cases.
    fn charge(&self, _time: Duration) {}
    /// What the user should know of the cases that were made so far.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
    /// Fails if the cases made so far show that one of the problem's programs is broken.
    fn require_sound(&self) -> Result<()> {
        Ok(())
    }
    /// Counts the shard's cases below `end` by family.
    fn family_counts(&self, shard: Shard, end: u64) -> BTreeMap<String, u64> {
        let counts = shard.indices_below(end).counts_by(|index| self.id(index).family);
        counts.into_iter().map(|(family, count)| (family, count as u64)).collect()
    }
}

pub struct DesignedCase {
    pub case: Case,
    pub id: CaseId,
    pub summary: CaseSummary,
}
