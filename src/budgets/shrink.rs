//! Time and runs for shrinking one failure.

use std::time::Duration;

/// The least time limit of a validator on an edited input.
pub const MIN_VALIDATOR_TIME_ON_EDITS: Duration = Duration::from_millis(100);
/// The same for the reference. A brute force may well be slower on a smaller input.
pub const MIN_REFERENCE_TIME_ON_EDITS: Duration = Duration::from_secs(1);
const TIME_PER_MIB: Duration = Duration::from_secs(2);
/// Shrinking a time-out takes this many time limits. The run that is under way at the end takes up to three more.
const LIMITS_FOR_A_TIME_OUT: u32 = 24;
const MIN_TIME_FOR_A_TIME_OUT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug)]
pub struct ShrinkBudget {
    /// From `--shrink-budget`.
    pub calls: Option<u64>,
    /// The time for a small input, with the default number of calls.
    pub time: Duration,
}

impl Default for ShrinkBudget {
    fn default() -> Self {
        Self { calls: None, time: Duration::from_secs(30) }
    }
}

impl ShrinkBudget {
    /// How often the solver may run. With the checks that follow, a program then runs at most 500 times.
    pub fn calls(self, is_program: bool) -> u64 {
        self.calls.unwrap_or(if is_program { 400 } else { 200_000 })
    }

    /// For a test that `audit` offers. It need not be minimal, and one audit may shrink dozens.
    pub fn for_offer(self, is_program: bool) -> Self {
        Self { calls: Some(self.calls(is_program).min(1_000)), ..self }
    }

    /// For a program's wrong answer or crash on an input of this size.
    pub fn time_for_input(self, bytes: usize) -> Duration {
        self.scaled(self.time + TIME_PER_MIB.mul_f64(bytes as f64 / f64::from(1 << 20)))
    }

    /// For a program that breaks this time limit or its memory limit, so that each failing run is slow.
    pub fn time_for_broken_limit(self, limit: Duration) -> Duration {
        self.scaled(limit.saturating_mul(LIMITS_FOR_A_TIME_OUT).max(MIN_TIME_FOR_A_TIME_OUT))
    }

    /// More calls than the default buy more time in proportion.
    fn scaled(self, time: Duration) -> Duration {
        let factor = (self.calls(true) as f64 / Self::default().calls(true) as f64).max(1.0);
        Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX)
    }
}

/// The time limit of one of the jury's programs on an edited input, on which it may loop for ever. It gets ten times
/// what it took on the whole input, but at most a sixth of the time for shrinking.
pub fn time_on_edits(on_whole_input: Duration, time_left: Duration) -> Duration {
    (on_whole_input * 10).min(time_left / 6)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_calls(calls: u64) -> ShrinkBudget {
        ShrinkBudget { calls: Some(calls), ..ShrinkBudget::default() }
    }

    #[test]
    fn time_grows_with_the_input_and_the_calls() {
        let seconds = |bytes, calls| with_calls(calls).time_for_input(bytes).as_secs();
        assert_eq!([seconds(10, 400), seconds(10, 5), seconds(20 << 20, 400), seconds(10, 4_000)], [30, 30, 70, 300]);
        assert!(seconds(256 << 20, u64::MAX) > 1 << 60);
    }

    #[test]
    fn a_time_out_is_shrunk_for_a_number_of_time_limits() {
        let seconds = |limit| with_calls(400).time_for_broken_limit(Duration::from_millis(limit)).as_secs();
        assert_eq!([seconds(50), seconds(2_000)], [4, 48]);
    }
}
