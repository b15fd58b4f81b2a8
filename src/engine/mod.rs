//! Finds failures and shrinks them, for any problem and any solver.

mod climb;
pub mod coverage;
mod diagnose;
mod judging;
mod search;
mod shrink;
mod subject;

pub use climb::{Climb, ClimbResult, Profiler, climb};
pub use judging::{Judged, StopRule, judge_all};
pub use search::{Hit, Search, SearchPlan};
pub use shrink::shrink_checker_failure;
pub use subject::{SPACING_NOTE, Subject, Trial};

/// As many as the pool that the caller runs in, for work that takes a whole pool.
pub fn threads_like_these() -> std::io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map_err(std::io::Error::other)
}
