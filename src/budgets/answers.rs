//! Time for the problem's own programs, above all for the reference.

use std::time::Duration;

use crate::model::Effort;

/// A reference may be a brute force, so the jury's programs get at least this long whatever the problem's limit is.
pub const MIN_JURY_TIME: Duration = Duration::from_secs(10);
/// The same in a package, whose format gives its validators a minute.
pub const MIN_JURY_TIME_IN_A_PACKAGE: Duration = Duration::from_secs(60);
/// The limit of the solutions whose times a package's real limit will be derived from.
pub const PROVISIONAL_TIME_LIMIT: Duration = Duration::from_secs(60);
/// The least derived limit of a package that has only samples to derive it from.
pub const MIN_TIME_LIMIT_FROM_SAMPLES: Duration = Duration::from_secs(10);
/// How long an interactor may take to reject a solution that says nothing, which shows its convention.
pub const INTERACTOR_TRIAL_TIME: Duration = Duration::from_secs(1);
/// A run of the reference counts as quick if it takes no more than this on top of twice its start-up time.
pub const QUICK_ANSWER: Duration = Duration::from_millis(80);
/// A reference that answers an input of this size is no brute force, so it gets three times as long for it.
const LARGE_INPUT_BYTES: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct AnswerBudget {
    /// How long a search waits for one answer.
    pub search_time: Duration,
    /// How long to wait for one answer that is to become judge data.
    pub judge_data_time: Duration,
    /// What slow cases may take at the start of a timed search.
    pub slow_cases_time: Duration,
    /// The total time for running the reference again and again, to see that it is not flaky.
    pub repeat_time: Duration,
}

impl Default for AnswerBudget {
    fn default() -> Self {
        let [search_time, judge_data_time, slow_cases_time, repeat_time] = [1, 5, 3, 2].map(Duration::from_secs);
        Self { search_time, judge_data_time, slow_cases_time, repeat_time }
    }
}

impl AnswerBudget {
    /// How long the reference may take on a generated input before that input counts as too large for it.
    pub fn time_for(self, effort: Effort, input_bytes: usize) -> Duration {
        let time = match effort {
            Effort::JudgeData => self.judge_data_time,
            Effort::Counted => self.search_time,
            Effort::Timed(total) => (total / 20).min(self.judge_data_time).max(self.search_time),
        };
        if input_bytes > LARGE_INPUT_BYTES { 3 * time } else { time }
    }

    /// In a timed search, slow cases get their first allowance and then half of the time, so that small ones go on.
    pub fn allows_slow_case(self, effort: Effort, spent_on_slow: Duration, elapsed: Duration) -> bool {
        !matches!(effort, Effort::Timed(_)) || spent_on_slow < self.slow_cases_time + elapsed / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_search_waits_longer_for_an_answer_within_bounds() {
        let seconds = |effort, bytes| AnswerBudget::default().time_for(effort, bytes).as_secs();
        let timed = |total| seconds(Effort::Timed(Duration::from_secs(total)), 10);
        assert_eq!([timed(1), timed(60), timed(3_600)], [1, 3, 5]);
        assert_eq!([seconds(Effort::Counted, 10), seconds(Effort::JudgeData, 10)], [1, 5]);
        assert_eq!(seconds(Effort::Counted, 1 << 20), 3);
    }

    #[test]
    fn only_a_timed_search_holds_slow_cases_back() {
        let [spent, early, late] = [5, 4, 6].map(Duration::from_secs);
        let allows = |effort, elapsed| AnswerBudget::default().allows_slow_case(effort, spent, elapsed);
        assert!(!allows(Effort::Timed(late), early));
        assert!(allows(Effort::Timed(late), late));
        assert!(allows(Effort::Counted, early));
    }
}
