//! The vocabulary that every other module shares. Imports nothing of ours.

mod case;
mod case_id;
mod comparison;
mod drawing;
mod error;
mod output;
mod problem;
mod record;
mod shard;
mod solver;
mod verdict;

pub use case::{Case, CaseData, Rank};
pub use case_id::{CaseId, SAMPLE_FAMILY};
pub use comparison::{Comparison, Difference};
pub use drawing::{Drawing, Tone};
pub use error::{Culprit, Error, Evidence, InputError, Result};
pub use output::Output;
pub use problem::{Attempts, Detail, FamilyInfo, Problem, Selection, SmallerSizes, Stop, Stream};
pub use record::*;
pub use shard::Shard;
pub use solver::{Ending, Limits, Resources, Role, Run, Solver, SolverEntry, Usage};
pub use verdict::{Fault, Verdict};
