//! How long a search takes, and how that time is divided among programs and among stages.

use std::time::{Duration, Instant};

use crate::model::Effort;

/// The share of a timed search that one stage may take: if most cases have an answer to check, and if not.
pub type Shares = [f64; 2];

pub const OPENING_SHARES: Shares = [0.08, 0.05];
/// Exploring has two turns, before and after the climb toward a slow input.
pub const EXPLORE_SHARES: Shares = [0.45, 0.04];
pub const STREAM_SHARES: Shares = [0.08, 0.05];
pub const CHECK_SHARE: f64 = 0.15;
pub const CLIMB_SHARES: Shares = [0.25, 1.0];
/// Exploring divides its time among tiny inputs, other small ones, large values, and each size.
pub const TINY_SHARE: f64 = 0.12;
pub const SMALL_SHARE: f64 = 0.34;
pub const VALUES_SHARE: f64 = 0.08;
/// Each cap on counts, with its share. The caps are close together where a brute force becomes too slow.
pub const SIZE_SHARES: [(usize, f64); 7] =
    [(8, 0.02), (12, 0.03), (18, 0.03), (40, 0.07), (300, 0.03), (3_000, 0.03), (30_000, 0.03)];
pub const FULL_SIZE_SHARE: f64 = 0.22;
/// The first input of the full size is taken to cost at least this, so that small ones have a start on it.
pub const LIKELY_FULL_SIZE_TIME: Duration = Duration::from_millis(400);
/// Values are raised no further once an input takes this long, since a brute force would be far slower on the next.
pub const QUICK_RUNG: Duration = Duration::from_millis(250);
/// The climb compares designs at a size where a run takes at least this long, since shorter times are mostly noise.
pub const MIN_PROBE_TIME: Duration = Duration::from_millis(10);
/// An exhaustive run that would take longer is refused, unless the user gives it more time.
pub const MAX_EXHAUSTIVE_TIME: Duration = Duration::from_secs(24 * 3600);
/// How long cases are sampled to estimate the length of an exhaustive run.
pub const ESTIMATE_TIME: Duration = Duration::from_millis(300);

/// Drafting a spec never takes longer than this.
pub const MAX_DRAFT_TIME: Duration = Duration::from_secs(300);
/// After this share of a draft's time, the validator is no longer asked about large inputs.
pub const LARGE_PROBES_SHARE: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct SearchBudget {
    /// The value of `--time`.
    pub time: Option<Duration>,
    /// The value of `--cases`.
    pub cases: Option<u64>,
    /// The time for a program when neither flag is given. It also bounds the look for a wrong answer after a time-out.
    pub default_time: Duration,
}

impl Default for SearchBudget {
    fn default() -> Self {
        Self { time: None, cases: None, default_time: Duration::from_secs(10) }
    }
}

impl SearchBudget {
    /// The number of cases and the time at which a search ends. A built-in solver gets no clock unless the user asks
    /// for one, so that its run is the same on every machine.
    pub fn limits(self, is_program: bool) -> (u64, Option<Duration>) {
        match (self.cases, self.time) {
            (None, None) if is_program => (5_000, Some(self.default_time)),
            (None, None) => (50_000, None),
            (cases, time) => (cases.unwrap_or(u64::MAX), time),
        }
    }

    /// How long to draft a spec before this search. A search that is not timed waits for the whole draft, so that its
    /// cases are the same on every machine.
    pub fn draft_time(self) -> Duration {
        match self.effort() {
            Effort::Timed(time) if self.cases.is_none() => time.clamp(self.default_time, MAX_DRAFT_TIME),
            _ => MAX_DRAFT_TIME,
        }
    }

    /// Says whether the search is timed. An exhaustive run must try every case, so it never counts as timed.
    pub fn effort(self) -> Effort {
        match self.limits(true) {
            (_, Some(time)) if self.cases != Some(u64::MAX) => Effort::Timed(time),
            _ => Effort::Counted,
        }
    }

    /// Runs the next program's search on an equal share of the time that is left for `sharers` programs. Unused time
    /// goes to the later programs, and an overrun takes nothing from them.
    pub fn spend_share<T>(&mut self, sharers: u32, search: impl FnOnce(Self) -> T) -> T {
        let (began, share) = (Instant::now(), self.time.map(|left| left / sharers));
        let outcome = search(Self { time: share, ..*self });
        self.time = self.time.zip(share).map(|(left, share)| left - began.elapsed().min(share));
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINUTE: Duration = Duration::from_secs(60);

    fn budget(cases: Option<u64>, time: Option<Duration>) -> SearchBudget {
        SearchBudget { cases, time, ..SearchBudget::default() }
    }

    #[test]
    fn each_flag_replaces_both_defaults() {
        let ten = Duration::from_secs(10);
        for (cases, time, limits, effort) in [
            (None, None, (5_000, Some(ten)), Effort::Timed(ten)),
            (Some(7), None, (7, None), Effort::Counted),
            (None, Some(MINUTE), (u64::MAX, Some(MINUTE)), Effort::Timed(MINUTE)),
            (Some(7), Some(MINUTE), (7, Some(MINUTE)), Effort::Timed(MINUTE)),
            (Some(u64::MAX), Some(MINUTE), (u64::MAX, Some(MINUTE)), Effort::Counted),
        ] {
            assert_eq!((budget(cases, time).limits(true), budget(cases, time).effort()), (limits, effort));
        }
        assert_eq!(budget(None, None).limits(false), (50_000, None));
    }

    #[test]
    fn unused_time_is_passed_on_and_an_overrun_costs_only_its_share() {
        let mut hour = budget(None, Some(60 * MINUTE));
        assert_eq!(hour.spend_share(3, |share| share.time), Some(20 * MINUTE));
        assert!(hour.spend_share(2, |share| share.time) > Some(25 * MINUTE));

        let mut short = budget(None, Some(Duration::from_millis(2)));
        short.spend_share(2, |_| std::thread::sleep(Duration::from_millis(5)));
        assert_eq!(short.time, Some(Duration::from_millis(1)));
    }
}
