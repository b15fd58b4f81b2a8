//! Time limits for the jury's programs: the reference, validators, checkers, generators and interactors.

use std::time::Duration;

use crate::model::Effort;

/// A reference may be a brute force, so the jury's programs get at least this long whatever the problem's limit is.
pub const MIN_JURY_TIME: Duration = Duration::from_secs(10);
/// The minimum time limit of the jury's programs in a package, whose format gives validators a minute.
pub const MIN_JURY_TIME_IN_A_PACKAGE: Duration = Duration::from_secs(60);
/// While a package's time limit has yet to be derived from its solutions' times, they run under this one.
pub const PROVISIONAL_TIME_LIMIT: Duration = Duration::from_secs(60);
/// The time limit on generated inputs, if a package states none and has only samples to derive one from.
pub const TIME_LIMIT_WITHOUT_SECRET_TESTS: Duration = Duration::from_secs(10);
/// A checker, an interactor or a validator gets this long on a wrong text that is meant to test it.
pub const JURY_TRIAL_TIME: Duration = Duration::from_secs(2);
/// Asking the right solutions about drafted inputs, to see how often they conflict, may take this long.
pub const SURVEY_TIME: Duration = Duration::from_secs(4);
/// A run of the reference counts as quick if it takes no more than this on top of twice its start-up time.
pub const QUICK_ANSWER: Duration = Duration::from_millis(80);
/// A reference that answers an input of this size is no brute force, so it gets three times as long for it.
const LARGE_INPUT_BYTES: usize = 100_000;

/// How long a validator gets on a drafted input, on which it may loop for ever. `usual` is its time on a valid one.
pub fn time_for_drafted_input(usual: Duration, bytes: usize) -> Duration {
    Duration::from_millis(100) + 4 * usual + Duration::from_micros(10 * bytes as u64)
}

/// How long a reference gets on an input that took the program under test this long, or `None` if that is no longer than
/// it gets anyway.
pub fn time_to_match(program_time: Duration) -> Option<Duration> {
    Some(2 * program_time).filter(|&time| time > AnswerBudget::default().search_time)
}

#[derive(Clone, Copy, Debug)]
pub struct AnswerBudget {
    /// How long a search waits for one answer.
    pub search_time: Duration,
    /// How long to wait for one answer that is to become judge data.
    pub judge_data_time: Duration,
    /// How long the slow cases of a timed search may take in total before they are held to half of the elapsed time.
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

    /// Whether another slow case may run. A timed search gives them `slow_cases_time` plus half of the elapsed time, so
    /// that small cases keep running.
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
