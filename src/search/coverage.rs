//! Counts the families and situations that a search covered. They follow from the indices alone, so the search itself
//! need not track them.

use std::collections::BTreeMap;

use crate::model::{Coverage, Result, Shard, Stream};
use crate::problem::Problem;

/// Finding a case's situations takes a search of its grid, so only the indices below this one are counted.
const SITUATION_SAMPLE: u64 = 2_000;

pub fn measure(problem: &Problem, stream: &dyn Stream, shard: Shard, end_index: u64) -> Result<Coverage> {
    let mut situations: BTreeMap<&str, u64> = problem.situations().into_iter().map(|name| (name, 0)).collect();
    let sample_end = if situations.is_empty() { 0 } else { end_index.min(SITUATION_SAMPLE) };
    let mut situation_sample: u64 = 0;
    for index in shard.indices_below(sample_end) {
        if let Some(case) = stream.case(index)? {
            situation_sample += 1;
            for name in problem.situations_of(&case) {
                *situations.entry(name).or_default() += 1;
            }
        }
    }
    Ok(Coverage {
        mix_version: stream.mix_version(),
        end_index,
        families: stream.family_counts(shard, end_index),
        situations: situations.into_iter().map(|(name, count)| (name.to_owned(), count)).collect(),
        situation_sample,
    })
}
