//! Does the work of each command, from its settings to its result. Parsing flags and printing results is left to `cli`.

pub mod add_sample;
pub mod audit;
mod class_folder;
mod download;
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
pub mod watch;
mod workspace;

pub use recorder::{Finished, ReportPaths};
pub use submissions::{BuiltSubmission, Submissions};
