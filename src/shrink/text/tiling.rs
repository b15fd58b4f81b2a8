//! Splits an input into its tests without the validator, which is too slow for a million of them. It tries rules for
//! the number of lines in a test, and believes one that covers the input exactly.

use std::ops::Range;

use super::tokenized::Text;

/// Each rule lists the numbers whose sum counts a test's lines, each as its line in the test and its index on that
/// line.
const COUNTS: [&[(usize, usize)]; 8] =
    [&[], &[(0, 0)], &[(0, 1)], &[(0, 2)], &[(0, 0), (0, 1)], &[(0, 1), (0, 2)], &[(1, 0)], &[(2, 0)]];
/// A test may have up to this many lines that no number counts, such as its header.
const MAX_FIXED_LINES: usize = 5;

/// For each rule that fits, returns the line at which every test starts, and the line at which the last one ends.
pub fn bounds(text: &Text, lines: Range<usize>, tests: Option<usize>) -> impl Iterator<Item = Vec<usize>> {
    let rules = COUNTS.into_iter().flat_map(|counts| (0..=MAX_FIXED_LINES).map(move |fixed| (counts, fixed)));
    // A plain list with no stated number of tests is skipped, since many rules would fit it by chance.
    let is_list = tests.is_none() && text.alike(lines.start, lines.start + 1);
    rules.filter(move |_| !is_list).filter_map(move |(counts, fixed)| {
        let bounds = tile(text, lines.clone(), counts, fixed)?;
        let tiles = bounds.len() - 1;
        // One test may consist of two or three tiles, since it may hold several lists that each have a count.
        let tiles_to_a_test = tests.map_or(Some(1), |tests| (1..=3).find(|parts| parts * tests == tiles))?;
        Some(bounds.into_iter().step_by(tiles_to_a_test).collect())
    })
}

fn tile(text: &Text, lines: Range<usize>, counts: &[(usize, usize)], fixed: usize) -> Option<Vec<usize>> {
    let (mut start, mut bounds) = (lines.start, vec![lines.start]);
    while start < lines.end && text.alike(lines.start, start) {
        let add = |end: usize, &(line, index): &(usize, usize)| {
            end.checked_add(text.natural(text.tokens(start + line).nth(index)?)?)
        };
        start = counts.iter().try_fold(start + fixed, add).filter(|&end| end > start)?;
        bounds.push(start);
    }
    (start == lines.end).then_some(bounds)
}
