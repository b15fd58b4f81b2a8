//! Learns which inputs the reference answers quickly, so that a brute force is asked only those.
//!
//! An input's extent is the greatest magnitude of each name, and then its bytes. A slow run is blamed on the
//! names that went further than any quick run's.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::budgets::QUICK_ANSWER;
use crate::spec::Int;

/// No value this small is blamed alone.
const HARMLESS_VALUE: Int = 6;
const MAX_REGIONS: usize = 64;

#[derive(Default)]
pub struct ReferenceCost(Mutex<Findings>);

#[derive(Default)]
struct Findings {
    answered: Vec<Int>,
    answered_quickly: Vec<Int>,
    /// Each holds the least extent of inputs of that kind.
    slow: Vec<Vec<Int>>,
    beyond: Vec<Vec<Int>>,
    start_up: Option<Duration>,
    /// The bytes of the longest input that was answered, and the time that took beyond start-up.
    longest: (Int, Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CostEstimate {
    Quick,
    /// Slow, or larger than any quick one.
    Doubtful,
    Beyond,
}

fn reaches(extent: &[Int], min: &[Int]) -> bool {
    extent.iter().zip(min).all(|(value, min)| value >= min)
}

pub fn raise(max: &mut Vec<Int>, extent: &[Int]) {
    max.resize(extent.len(), 0);
    for (max, &value) in max.iter_mut().zip(extent) {
        *max = value.max(*max);
    }
}

/// Halfway from what is `known` to be fine, on a scale of digits. `None` if no name went further than that.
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
        // No program is faster than linear.
        let ((longest, time), bytes) = (findings.longest, extent.last().copied().unwrap_or(0));
        let is_too_long = time > QUICK_ANSWER && time.as_millis() as Int * bytes > allowed.as_millis() as Int * longest;
        let quick = &findings.answered_quickly;
        if is_too_long || is_in(&findings.beyond) {
            CostEstimate::Beyond
        } else if is_in(&findings.slow) || quick.is_empty() || !reaches(quick, extent) {
            CostEstimate::Doubtful
        } else {
            CostEstimate::Quick
        }
    }

    /// Says whether that was quick.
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

    /// A crash may have nothing to do with size, so it counts only if some name can be blamed.
    pub fn note_failure(&self, extent: &[Int], is_crash: bool) {
        let findings = &mut *self.findings();
        match blamed(extent, &findings.answered) {
            Some(min) => add(&mut findings.beyond, min),
            None if is_crash => {}
            None => add(&mut findings.beyond, halved(extent)),
        }
    }
}

/// Where it is the names together that make an input slow.
fn halved(extent: &[Int]) -> Vec<Int> {
    extent.iter().map(|&value| if value > 100 { value / 2 } else { value }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// After quick answers to each extent of `n`, a value and the bytes.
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
        assert_eq!(cost.estimate(&[18, 1, 45], SECOND), CostEstimate::Doubtful);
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
