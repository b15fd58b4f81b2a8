//! Time and runs for shrinking one failure.

use std::time::{Duration, Instant};

/// The minimum time limit of a validator on an input that the shrinker edited.
pub const MIN_VALIDATOR_TIME_ON_EDITS: Duration = Duration::from_millis(100);
/// The minimum time limit of the reference on an edited input. A brute force may well be slower on a smaller input.
pub const MIN_REFERENCE_TIME_ON_EDITS: Duration = Duration::from_secs(1);
/// No further run is started for one hint at a cause, such as flakiness, after this long.
pub const DIAGNOSIS_TIME: Duration = Duration::from_secs(4);
const TIME_PER_MIB: Duration = Duration::from_secs(2);
/// Shrinking a time-out may take this many times the time limit. The run in progress at the end can add up to three
/// more.
const LIMITS_FOR_A_TIME_OUT: u32 = 24;
const MIN_TIME_FOR_A_TIME_OUT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug)]
pub struct ShrinkBudget {
    /// The value of `--shrink-budget`.
    pub calls: Option<u64>,
    /// How long shrinking a small input may take, with the default number of calls.
    pub time: Duration,
    /// When all work on a program must be over, if `--time` sets an end to it.
    pub end: Option<Instant>,
}

impl Default for ShrinkBudget {
    fn default() -> Self {
        Self { calls: None, time: Duration::from_secs(30), end: None }
    }
}

impl ShrinkBudget {
    /// How often the solver may run during shrinking. By default a program runs at most 500 times, later checks
    /// included.
    pub fn calls(self, is_program: bool) -> u64 {
        self.calls.unwrap_or(if is_program { 400 } else { 200_000 })
    }

    /// The budget for the failures of a search that starts now. All of them together may overrun its time only by the
    /// time for one.
    pub fn after_search(self, time: Option<Duration>) -> Self {
        Self {
            end: time.and_then(|time| Instant::now().checked_add(time.saturating_add(self.scaled(self.time)))),
            ..self
        }
    }

    /// Cuts a time short, so that a run which starts within it and takes up to `last_run` is over by the end.
    pub fn within_end(self, time: Duration, last_run: Duration) -> Duration {
        self.end.map_or(time, |end| time.min(end.saturating_duration_since(Instant::now()).saturating_sub(last_run)))
    }

    /// The budget for a test that `audit` suggests adding. It need not be minimal, and one audit may shrink dozens.
    pub fn for_offer(self, is_program: bool) -> Self {
        Self { calls: Some(self.calls(is_program).min(1_000)), ..self }
    }

    /// How long to shrink a program's wrong answer or crash on an input of this size.
    pub fn time_for_input(self, bytes: usize) -> Duration {
        self.scaled(self.time + TIME_PER_MIB.mul_f64(bytes as f64 / f64::from(1 << 20)))
    }

    /// How long to shrink a time-out or a memory failure, on which each failing run is slow. `limit` is the time limit.
    pub fn time_for_broken_limit(self, limit: Duration) -> Duration {
        self.scaled(limit.saturating_mul(LIMITS_FOR_A_TIME_OUT).max(MIN_TIME_FOR_A_TIME_OUT))
    }

    /// Stretches a time in proportion if the user allowed more calls than the default.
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
