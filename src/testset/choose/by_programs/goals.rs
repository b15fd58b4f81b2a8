//! Lists the goals that a set of tests should meet, each with the candidates that meet it.

use std::collections::HashSet;

use itertools::Itertools;

use super::PoolResults;
use crate::testset::choose::cover::{ESSENTIAL, Goal};
use crate::testset::pool::Tier;

// Each list gives the worth of the first, the second and each later case that meets a goal.
const WRONG: &[u64] = &[ESSENTIAL << 9, 8_000, 1_000];
const EASY_MUTANT: &[u64] = &[ESSENTIAL];
/// A case that rejects a hard mutant is likely to catch unknown bugs too, so further such cases keep some worth.
const HARD_MUTANT: &[u64] = &[ESSENTIAL, 1_500, 500, 150];
const BOUND: &[u64] = &[1 << 32, 100, 30];
/// Worst cases are ranked by how likely they are to be slow. Each row holds the rank at which it ends, and the worth.
const WORST_CASES: [(usize, &[u64]); 3] = [(12, &[1 << 20]), (24, &[3_000]), (usize::MAX, &[500])];
const LARGEST: &[u64] = &[1 << 24, 1 << 24, 1 << 22, 1 << 22, 5_000, 5_000, 2_000, 2_000, 500, 500];
const OTHER_TIER: &[u64] = &[1 << 24, 1 << 18, 1 << 18, 2_000, 2_000, 1_000, 1_000, 500, 500, 200, 200, 100, 100];
const FAMILY_AT_A_SIZE: &[u64] = &[1_000, 100, 20];

/// Builds the goals. A bound in `reached` is worth less, since the set reaches it already.
pub fn of(PoolResults { pool, wrong, outcomes }: &PoolResults<'_>, reached: &HashSet<String>) -> Vec<Goal> {
    let mut goals = Vec::from_iter(wrong.iter().map(|one| Goal { worth: WRONG, met_by: one.indices.clone() }));
    goals.extend(outcomes.iter().map(|(_, outcome)| Goal {
        worth: if outcome.is_easy { EASY_MUTANT } else { HARD_MUTANT },
        met_by: outcome.rejected_by.clone(),
    }));
    let indices = || pool.iter().zip(0..);
    let bounds = indices().flat_map(|(one, index)| one.bounds.iter().map(move |bound| (bound, index))).into_group_map();
    let of_bound = |(bound, met_by)| Goal { worth: &BOUND[usize::from(reached.contains(bound))..], met_by };
    goals.extend(bounds.into_iter().map(of_bound));
    for (tier, met_by) in indices().map(|(one, index)| (one.tier, index)).into_group_map() {
        match tier {
            Tier::Worst => goals.extend(met_by.into_iter().enumerate().filter_map(|(rank, index)| {
                Some(Goal { worth: WORST_CASES.iter().find(|(end, _)| rank < *end)?.1, met_by: vec![index] })
            })),
            Tier::Largest => goals.push(Goal { worth: LARGEST, met_by }),
            Tier::Printed(_) => {
                let longest =
                    met_by.iter().copied().k_largest_by_key(LARGEST.len(), |&at| (pool[at].test.input.length, at));
                goals.extend([Goal { worth: LARGEST, met_by: longest.collect() }, Goal { worth: OTHER_TIER, met_by }]);
            }
            _ => goals.push(Goal { worth: OTHER_TIER, met_by }),
        }
    }
    // Each family is a goal in each size class, and input lengths grow fourfold from one class to the next.
    let kinds = indices().map(|(one, index)| ((&one.id.family, one.test.input.length.max(1).ilog2() / 2), index));
    goals.extend(kinds.into_group_map().into_values().map(|met_by| Goal { worth: FAMILY_AT_A_SIZE, met_by }));
    goals
}
