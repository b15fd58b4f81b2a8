//! Writes judge data, or a stretch of the fuzz stream, with the answers.

mod measure;
mod output;
mod planned;
pub mod stream;

pub use output::Exporter;
pub use planned::{GenRequest, Written, read_corpus};
