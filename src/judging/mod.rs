//! Runs a solver on cases and gives verdicts: on one case, or down a list of tests.

mod isolation;
mod subject;
mod test_loop;
mod test_set;

pub use isolation::Isolation;
pub use subject::{SPACING_NOTE, Subject, Trial};
pub use test_loop::{TestRun, run_tests, threads_like_these};
pub use test_set::{StopRule, grading_of, judge_set, scores};
