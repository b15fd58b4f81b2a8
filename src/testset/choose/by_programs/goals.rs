//! Lists the goals that a subtask's small tests should meet, each with the candidates that meet it.

use std::collections::HashSet;
use std::hash::Hash;

use itertools::Itertools;

use super::mutants::Kills;
use crate::model::{Result, Scale};
use crate::problem::Problem;
use crate::search::{AnswerKind, dictionary_of};
use crate::testset::choose::cover::{ESSENTIAL, Goal};
use crate::testset::pool::{Candidate, Tier};

// Each list gives the worth of the first, the second and each later case that meets a goal.
const EASY_MUTANT: &[u64] = &[ESSENTIAL, 300];
/// A case that rejects a hard mutant is likely to catch unknown bugs too, so further such cases keep some worth.
const HARD_MUTANT: &[u64] = &[ESSENTIAL, 1_500, 800, 400, 200];
const BOUND: &[u64] = &[1 << 32, 100, 30];
const LONGEST_PRINTED: &[u64] = &[1 << 24, 1 << 24, 1 << 22, 1 << 22, 5_000, 5_000, 2_000, 2_000, 500, 500];
const PRINTED: &[u64] = &[1 << 24, 1 << 18, 1 << 18, 2_000, 2_000, 1_000, 1_000, 500, 500, 200, 200, 100, 100];
const ANSWER_AT_A_SCALE: &[u64] = &[3_000, 1_200, 800, 600, 400, 300, 200, 150, 100, 80, 60, 40];
/// A wrong program seldom errs far from the border between two outcomes.
const BORDERLINE: &[u64] = &[1_500, 1_200, 1_000, 800, 700, 600, 500, 400, 300, 200];
const SHAPE: &[u64] = &[500, 150];
const FAMILY_AT_A_SIZE: &[u64] = &[600, 200, 60];
const BOUND_WITH_AN_ANSWER: &[u64] = &[150];
const TWO_BOUNDS: &[u64] = &[60];
const MAX_PAIRED_BOUNDS: usize = 12;
/// A tiny input holds one situation and a longer one holds many, so the longer ones are worth more.
const NOT_TINY: &[u64] = &[900; 1_000];

/// Builds the goals. A bound in `reached` is worth less, since the set reaches it already.
pub fn of(problem: &Problem, pool: &[Candidate], kills: &[Kills], reached: &HashSet<String>) -> Result<Vec<Goal>> {
    let of_mutant =
        |one: &Kills| Goal { worth: if one.is_easy { EASY_MUTANT } else { HARD_MUTANT }, met_by: one.by.clone() };
    let mut goals = kills.iter().map(of_mutant).collect_vec();
    let indices = || pool.iter().zip(0..);
    let bounds = || indices().flat_map(|(one, index)| one.profile.bounds.iter().map(move |bound| (bound, index)));
    let of_bound = |(bound, met_by)| Goal { worth: &BOUND[usize::from(reached.contains(bound))..], met_by };
    goals.extend(bounds().into_group_map().into_iter().map(of_bound));
    let printed =
        indices().filter(|(one, _)| matches!(one.tier, Tier::Printed(_))).map(|(one, index)| (one.tier, index));
    for met_by in printed.into_group_map().into_values() {
        let longest =
            met_by.iter().copied().k_largest_by_key(LONGEST_PRINTED.len(), |&at| (pool[at].test.input.length, at));
        goals.extend([Goal { worth: LONGEST_PRINTED, met_by: longest.collect() }, Goal { worth: PRINTED, met_by }]);
    }
    let dictionary = dictionary_of(problem);
    let kinds: Vec<AnswerKind> =
        pool.iter().map(|one| one.test.answer.bytes().map(|it| AnswerKind::of(&it, &dictionary))).try_collect()?;
    goals.extend(each(ANSWER_AT_A_SCALE, indices().map(|(one, index)| ((&kinds[index], one.profile.scale), index))));
    goals.extend(each(BOUND_WITH_AN_ANSWER, bounds().map(|(bound, index)| ((bound, &kinds[index]), index))));
    let pairs =
        |one: &'_ Candidate| one.profile.bounds.iter().take(MAX_PAIRED_BOUNDS).cloned().combinations(2).collect_vec();
    goals.extend(each(
        TWO_BOUNDS,
        indices().flat_map(|(one, index)| pairs(one).into_iter().map(move |pair| (pair, index))),
    ));
    let borderline = indices().filter(|(one, _)| one.tier == Tier::Borderline);
    goals.extend(each(BORDERLINE, borderline.map(|(_, index)| (kinds[index].outcome(), index))));
    goals.extend(each(
        SHAPE,
        indices().flat_map(|(one, index)| one.profile.shapes.iter().map(move |shape| (shape, index))),
    ));
    // Input lengths grow fourfold from one size to the next.
    let family =
        |one: &'_ Candidate| (one.id.as_ref().map(|id| id.family.clone()), one.test.input.length.max(1).ilog2() / 2);
    goals.extend(each(FAMILY_AT_A_SIZE, indices().map(|(one, index)| (family(one), index))));
    let is_tiny = |one: &Candidate| one.profile.scale == Some(Scale::Tiny);
    goals.push(Goal { worth: NOT_TINY, met_by: pool.iter().positions(|one| !is_tiny(one)).collect() });
    Ok(goals)
}

/// Makes a goal of each different key.
fn each<K: Hash + Eq>(worth: &'static [u64], keys: impl Iterator<Item = (K, usize)>) -> impl Iterator<Item = Goal> {
    keys.into_group_map().into_values().map(move |met_by| Goal { worth, met_by })
}
