//! Writes judge data, or a range of the cases that `fuzz` would try, with their answers.

mod exporter;
mod measure;
mod planned;
mod rehearsal;
mod saved_plan;
pub mod stream;

pub use exporter::Exporter;
pub use planned::{GenRequest, Written, read_corpus};
