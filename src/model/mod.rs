//! The vocabulary that every other module shares. Imports nothing of ours.

mod attempts;
mod audit;
mod case;
mod case_id;
mod comparison;
mod design;
mod drawing;
mod error;
mod filing;
mod outline;
mod output;
mod record;
mod shard;
mod solver;
mod stream;
mod strength;
mod subtask;
mod verdict;

pub use attempts::*;
pub use audit::*;
pub use case::{Case, CaseData, Detail, Rank};
pub use case_id::{CaseId, SAMPLE_FAMILY};
pub use comparison::{Comparison, Difference, PackageFlags, Rule};
pub use design::*;
pub use drawing::{Drawing, Tone};
pub use error::{Culprit, Error, Evidence, InputError, Result};
pub use filing::{Demand, Filing};
pub use outline::*;
pub use output::Output;
pub use record::*;
pub use shard::Shard;
pub use solver::{Ending, Limits, Resources, Role, Run, Solver, SolverEntry, Usage};
pub use stream::*;
pub use strength::{MeasuredSolution, MutantRecord, Strength};
pub use subtask::{Subtask, SubtaskResult};
pub use verdict::{Fault, Verdict};
