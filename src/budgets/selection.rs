//! Time for choosing and auditing judge data.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::support::progress::Progress;

pub const DEFAULT_MUTANTS: usize = 120;
/// A test is light if the reference takes at most this long on it. Mutants run light tests warm, under a short limit.
pub const LIGHT_TEST_TIME: Duration = Duration::from_millis(25);
/// A mutant that takes longer on a light test is taken to loop for ever.
pub const MUTANT_TIME_LIMIT: Duration = Duration::from_millis(100);
pub const MUTANT_TIME_LIMIT_ON_A_JVM: Duration = Duration::from_millis(600);

const DEFAULT_TIME: Duration = Duration::from_secs(120);
const TIME_PER_FURTHER_SUBTASK: Duration = Duration::from_secs(40);
/// The shares of the stages of choosing tests. The rest of the time is kept for judging the solutions on the set.
pub const POOL_SHARE: f64 = 0.06;
pub const LARGE_SHARE: f64 = 0.42;
pub const MUTANT_SHARE: f64 = 0.1;
pub const LAST_MUTANT_SHARE: f64 = 0.04;
pub const SURVIVOR_SHARE: f64 = 0.25;
const JUDGING_SHARE: f64 = 1.0 - POOL_SHARE - LARGE_SHARE - MUTANT_SHARE - LAST_MUTANT_SHARE - SURVIVOR_SHARE;
const MIN_OVERRUN: Duration = Duration::from_secs(15);
/// A spec is drafted before the stages begin, and may take this share of the time from them.
const DRAFT_SHARE: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct SelectionBudget {
    /// The value of `--time`.
    pub time: Option<Duration>,
    /// The maximum number of mutants of the reference that are tried.
    pub mutants: usize,
    is_quick: bool,
    is_minimal: bool,
}

impl Default for SelectionBudget {
    fn default() -> Self {
        Self { time: None, mutants: DEFAULT_MUTANTS, is_quick: false, is_minimal: false }
    }
}

impl SelectionBudget {
    pub fn quick(self) -> Self {
        Self { is_quick: true, ..self }
    }

    /// The budget for tests that are needed at once, as by `judge`: a small pool that is the same in every run, and no
    /// runs of wrong solutions or mutants.
    pub fn minimal() -> Self {
        Self { time: None, mutants: 0, is_quick: true, is_minimal: true }
    }

    pub fn without_mutants(self) -> Self {
        Self { mutants: 0, ..self }
    }

    pub fn is_minimal(self) -> bool {
        self.is_minimal
    }

    /// How many candidates to make where a default run makes `usual`.
    pub fn scaled(self, usual: usize) -> usize {
        let more = self.time.map_or(1.0, |time| time.div_duration_f64(DEFAULT_TIME).clamp(1.0, 10.0));
        ((usual as f64 * more) as usize).div_ceil(if self.is_quick { 6 } else { 1 })
    }

    /// How long one pass of all mutants through a list of tests may take in an audit.
    pub fn audit_mutant_time(self) -> Duration {
        Duration::from_secs(if self.is_quick { 5 } else { 50 })
    }

    /// How long an audit spends on its small candidates, and again on its large ones. They only have to show that a
    /// mutant can fail, or without mutants to reach the bounds.
    pub fn audit_pool_time(self) -> Duration {
        Duration::from_secs(if self.is_quick || self.mutants == 0 { 2 } else { 8 })
    }

    pub fn total(self, subtasks: usize) -> Duration {
        let usual = DEFAULT_TIME + TIME_PER_FURTHER_SUBTASK * subtasks.saturating_sub(1) as u32;
        self.time.unwrap_or(if self.is_quick && !self.is_minimal { usual / 4 } else { usual })
    }
}

/// Shares one budget among the stages of choosing tests, and shows how much of it is left.
pub struct Clock {
    total: Duration,
    end: Instant,
    /// The shares of the stages that have not begun.
    unspent: Mutex<f64>,
    progress: Option<Progress>,
}

impl Clock {
    pub fn start(label: &str, total: Duration) -> Self {
        let clock = Self::unseen(total);
        Self { progress: Some(Progress::whole(label, clock.end)), ..clock }
    }

    /// Starts a clock that leaves it to each phase to show its progress.
    pub fn unseen(total: Duration) -> Self {
        Self { total, end: Instant::now() + total, unspent: Mutex::new(1.0), progress: None }
    }

    pub fn draft_time(&self) -> Duration {
        self.total.mul_f64(DRAFT_SHARE)
    }

    /// Gives the moment after which a stage of this length starts no further program. Starting one is not charged to
    /// the stage, and may take much of it on a JVM.
    pub fn last_start(&self, stage: Duration) -> Instant {
        let kept = self.total.mul_f64(JUDGING_SHARE);
        (Instant::now() + (3 * stage).max(MIN_OVERRUN)).min(self.end.checked_sub(kept).unwrap_or(self.end))
    }

    /// Begins a stage, and gives its time. Time that earlier stages left is not passed on, so the estimate only falls.
    pub fn take(&self, share: f64) -> Duration {
        let unspent = &mut *self.unspent.lock().expect("no thread panics under the lock");
        let left = self.end.saturating_duration_since(Instant::now()).min(self.total.mul_f64(*unspent));
        let time = left.mul_f64((share / unspent.max(share)).min(1.0));
        *unspent = (*unspent - share).max(f64::EPSILON);
        self.progress.iter().for_each(|progress| progress.end_by(Instant::now() + left));
        time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stage_gets_its_share_or_less_if_the_job_is_late() {
        let minutes = |time: Duration| time.as_secs_f64().round() as u64 / 60;
        let mut clock = Clock::unseen(Duration::from_secs(100 * 3600));
        assert!((1_199..=1_200).contains(&minutes(clock.take(0.2))));
        assert!((1_199..=1_200).contains(&minutes(clock.take(0.2))));
        clock.end = Instant::now() + Duration::from_secs(6 * 3600);
        assert!((119..=120).contains(&minutes(clock.take(0.2))));
        clock.end = Instant::now();
        assert_eq!(clock.take(0.2), Duration::ZERO);
    }
}
