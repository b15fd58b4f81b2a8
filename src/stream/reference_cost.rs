//! Learns which inputs the reference answers quickly, so that a brute force is asked only those.
//!
//! An input's extent lists the greatest magnitude of each name in the spec, and then the input's length in bytes. A
//! slow run is put down to the names whose values were larger than in any quick run.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::budgets::QUICK_ANSWER;
use crate::spec::Int;

/// A value up to this size is never taken as the cause of a slow run.
const HARMLESS_VALUE: Int = 6;
const MAX_REGIONS: usize = 64;

#[derive(Default)]
pub struct ReferenceCost(Mutex<Findings>);

#[derive(Default)]
struct Findings {
    /// The greatest extent, name by name, of the inputs that were answered.
    answered: Vec<Int>,
    answered_quickly: Vec<Int>,
    /// Lower bounds on extents: an input that reaches all the values of one entry is expected to be slow.
    slow: Vec<Vec<Int>>,
    /// The same kind of bounds, for inputs that the reference is expected to fail on.
    beyond: Vec<Vec<Int>>,
    start_up: Option<Duration>,
    /// The bytes of the longest input that was answered, and the time that took beyond start-up.
    longest: (Int, Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostEstimate {
    Quick,
    /// Similar inputs were slow, or this one is larger than any quick one.
    Doubtful,
    /// The reference would run out of time or fail.
    Beyond,
}

pub fn reaches(extent: &[Int], min: &[Int]) -> bool {
    extent.iter().zip(min).all(|(value, min)| value >= min)
}

fn raise(max: &mut Vec<Int>, extent: &[Int]) {
    max.resize(extent.len(), 0);
    for (max, &value) in max.iter_mut().zip(extent) {
        *max = value.max(*max);
    }
}

/// Gives a lower bound for inputs that are likely as slow as `extent`. Each value above the `known` good one becomes
/// the geometric mean of the two, and the others 0; if there is none above, it gives `None`.
fn blamed(extent: &[Int], known: &[Int]) -> Option<Vec<Int>> {
    let halfway = |(index, &value): (usize, &Int)| {
        let known = known.get(index).copied().unwrap_or(0).max(HARMLESS_VALUE);
        let middle = known.checked_mul(value).map_or_else(|| known.isqrt() * value.isqrt(), Int::isqrt);
        if value > known { middle.max(known + 1) } else { 0 }
    };
    let mut min = Vec::from_iter(extent.iter().enumerate().map(halfway));
    if let [names @ .., bytes] = &mut min[..]
        && names.iter().any(|&min| min > 0)
    {
        *bytes = 0;
    }
    min.iter().any(|&min| min > 0).then_some(min)
}

fn add(regions: &mut Vec<Vec<Int>>, min: Vec<Int>) {
    regions.retain(|other| !reaches(other, &min));
    if regions.len() < MAX_REGIONS && !regions.iter().any(|other| reaches(&min, other)) {
        regions.push(min);
    }
}

impl ReferenceCost {
    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().expect("no thread panics under the lock")
    }

    pub fn estimate(&self, extent: &[Int], allowed: Duration) -> CostEstimate {
        let findings = self.findings();
        let is_in = |regions: &[Vec<Int>]| regions.iter().any(|min| reaches(extent, min));
        // The time is assumed to grow at least in proportion to the input's length.
        let ((longest, time), bytes) = (findings.longest, extent.last().copied().unwrap_or(0));
        let is_too_long = time > QUICK_ANSWER && time.as_millis() as Int * bytes > allowed.as_millis() as Int * longest;
        // An input a little larger than a quick one counts as quick too, which saves it a process of its own.
        let quick = Vec::from_iter(findings.answered_quickly.iter().map(|&value| value + value / 4 + 1));
        if is_too_long || is_in(&findings.beyond) {
            CostEstimate::Beyond
        } else if is_in(&findings.slow) || quick.is_empty() || !reaches(&quick, extent) {
            CostEstimate::Doubtful
        } else {
            CostEstimate::Quick
        }
    }

    /// Records how long the reference took to answer an input, and says whether that counts as quick.
    pub fn note_answer(&self, extent: &[Int], time: Duration, is_warm: bool) -> bool {
        let findings = &mut *self.findings();
        let start_up =
            findings.start_up.map_or(time.min(4 * QUICK_ANSWER), |min| if is_warm { min } else { min.min(time) });
        let (bytes, is_quick) = (extent.last().copied().unwrap_or(0), time <= QUICK_ANSWER + 2 * start_up);
        findings.start_up = Some(start_up);
        findings.longest = findings.longest.max((bytes, time.saturating_sub(start_up)));
        raise(&mut findings.answered, extent);
        if is_quick {
            raise(&mut findings.answered_quickly, extent);
        } else {
            add(&mut findings.slow, blamed(extent, &findings.answered_quickly).unwrap_or_else(|| halved(extent)));
        }
        is_quick
    }

    /// Records an input that the reference failed on. A crash may have nothing to do with size, so it counts only if
    /// some value was larger than in any answered input.
    pub fn note_failure(&self, extent: &[Int], is_crash: bool) {
        let findings = &mut *self.findings();
        match blamed(extent, &findings.answered) {
            Some(min) => add(&mut findings.beyond, min),
            None if is_crash => {}
            None => add(&mut findings.beyond, halved(extent)),
        }
    }
}

/// Halves each large value. This bound is used where no single value explains a slow run, so their combination must.
fn halved(extent: &[Int]) -> Vec<Int> {
    extent.iter().map(|&value| if value > 100 { value / 2 } else { value }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// Gives the state after a quick answer to each extent, which lists `n`, a value and the length.
    fn after(quick: &[[Int; 3]]) -> ReferenceCost {
        let cost = ReferenceCost::default();
        quick.iter().for_each(|extent| assert!(cost.note_answer(extent, Duration::from_millis(9), false)));
        cost
    }

    #[test]
    fn a_size_that_is_too_slow_leaves_extreme_values_at_small_sizes() {
        let cost = after(&[[4, 1_000_000_000, 50], [16, 9, 40]]);
        cost.note_failure(&[24, 1_000, 100], false);
        assert_eq!(cost.estimate(&[20, 1, 45], SECOND), CostEstimate::Beyond);
        assert_eq!(cost.estimate(&[18, 1, 95], SECOND), CostEstimate::Doubtful);
        assert_eq!(cost.estimate(&[18, 1, 45], SECOND), CostEstimate::Quick);
        assert_eq!(cost.estimate(&[4, 1_000_000_000, 50], SECOND), CostEstimate::Quick);
    }

    #[test]
    fn a_value_that_is_too_slow_leaves_large_sizes_with_small_values() {
        let cost = after(&[[5, 100, 20]]);
        cost.note_failure(&[2, 1_000_000_000_000, 30], false);
        assert_eq!(cost.estimate(&[1, 1_000_000_000, 12], SECOND), CostEstimate::Beyond);
        assert_eq!(cost.estimate(&[100_000, 100, 400_000], SECOND), CostEstimate::Doubtful);
    }

    #[test]
    fn a_crash_among_sizes_that_were_answered_rules_nothing_out() {
        let cost = after(&[[50, 100, 200]]);
        cost.note_failure(&[8, 30, 20], true);
        assert_eq!(cost.estimate(&[9, 40, 30], SECOND), CostEstimate::Quick);
    }
}
