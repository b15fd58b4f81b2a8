//! Finds failures and shrinks them, for any problem and any solver.

pub mod choose;
pub mod coverage;
mod diagnose;
mod judging;
mod search;
mod shrink;
mod subject;

pub use diagnose::FLAKY;
pub use judging::{Judged, judge_all};
pub use search::{Hit, Search, SearchPlan};
pub use shrink::shrink_checker_failure;
pub use subject::{SPACING_NOTE, Subject, Trial};
