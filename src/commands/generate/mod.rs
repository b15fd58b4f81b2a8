//! Writes judge data, or a stretch of the fuzz stream, with the answers.

mod exporter;
mod measure;
mod planned;
pub mod stream;

pub use exporter::Exporter;
pub use planned::{GenRequest, Written, read_corpus};
