//! Each command's whole job, from settings to a record. Nothing here knows a flag or prints a result.

pub mod audit;
pub mod draft;
pub mod generate;
mod hand_back;
mod hand_in;
pub mod judge;
pub mod merge;
mod recorder;
pub mod replay;
pub mod search;
pub mod shrink;
mod sources;
mod submissions;
mod time_limit;

pub use recorder::{Finished, ReportPaths};
pub use submissions::{BuiltSubmission, Submissions};
