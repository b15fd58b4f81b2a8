//! Builds a covering array: a few rows in which every kind of each factor meets every kind of each other one.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

/// A factor's index, and one of its kinds.
type Level = (usize, usize);

/// `factors` holds each factor's number of kinds and its weight, the heaviest first. A row holds a kind for each.
///
/// The first rows use each kind once, and the pairs of heavy factors come next, so that any first part of the rows is
/// as broad as it can be.
pub fn covering_rows(factors: &[(usize, u64)]) -> Vec<Vec<usize>> {
    let levels =
        factors.iter().enumerate().flat_map(|(factor, &(kinds, _))| (0..kinds).map(move |kind| (factor, kind)));
    let pairs = levels.clone().cartesian_product(levels).filter(|(a, b)| a.0 < b.0);
    let mut open: BTreeSet<(Level, Level)> = pairs.collect();
    let weight = |&(a, b): &(Level, Level)| factors[a.0].1 * factors[b.0].1;
    let mut rows: Vec<Vec<usize>> = Vec::new();
    let opening = factors.iter().map(|&(kinds, _)| kinds).max().unwrap_or(1);
    while rows.len() < opening || !open.is_empty() {
        let uses = |(factor, kind): Level| rows.iter().filter(|row| row[factor] == kind).count();
        let mut levels: Vec<Level> =
            match open.iter().min_by_key(|pair| (Reverse(weight(pair)), uses(pair.0) + uses(pair.1))) {
                Some(&(a, b)) if rows.len() >= opening => vec![a, b],
                _ => factors.iter().enumerate().map(|(factor, &(kinds, _))| (factor, rows.len() % kinds)).collect(),
            };
        for (factor, &(kinds, _)) in factors.iter().enumerate() {
            let gain = |level: Level| {
                let pairs = levels.iter().map(|&other| (other.min(level), other.max(level)));
                pairs.filter(|pair| open.contains(pair)).map(|pair| weight(&pair)).sum::<u64>()
            };
            let best = (0..kinds).map(|kind| (factor, kind)).min_by_key(|&level| (Reverse(gain(level)), uses(level)));
            levels.extend(best.filter(|_| levels.iter().all(|&(other, _)| other != factor)));
        }
        levels.sort_unstable();
        open.retain(|(a, b)| !levels.contains(a) || !levels.contains(b));
        rows.push(levels.into_iter().map(|(_, kind)| kind).collect());
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(rows: &[Vec<usize>], [a, b]: [usize; 2]) -> usize {
        rows.iter().map(|row| (row[a], row[b])).unique().count()
    }

    #[test]
    fn every_pair_is_met_in_few_rows_and_the_heaviest_first() {
        let factors = [(4, 4), (3, 3), (3, 2), (4, 2), (3, 1)];
        let rows = covering_rows(&factors);
        for (a, b) in (0..5).cartesian_product(0..5).filter(|(a, b)| a < b) {
            assert_eq!(pairs(&rows, [a, b]), factors[a].0 * factors[b].0);
        }
        assert!(rows.len() <= 22, "{}", rows.len());
        assert_eq!(pairs(&rows[..12], [0, 1]), 12);
    }

    #[test]
    fn one_factor_or_none_needs_no_pairs() {
        assert_eq!(covering_rows(&[(3, 1)]), [[0], [1], [2]]);
        assert_eq!(covering_rows(&[]), [[0; 0]]);
    }
}
