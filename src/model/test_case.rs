//! A test: an input with its answer, kept as bytes.

use super::{Case, Output, Provenance, Result};
use crate::support::files::Blob;

#[derive(Clone, Debug)]
pub struct TestCase {
    /// The name is unique in its set. In a package, sorting the names as strings gives the order of the tests.
    pub name: String,
    /// The statement shows this test.
    pub is_sample: bool,
    pub purpose: String,
    pub subtask: Option<String>,
    pub provenance: Provenance,
    pub input: Blob,
    pub answer: Blob,
}

impl TestCase {
    pub fn new(name: String, case: &Case, answer: Output) -> Result<Self> {
        let (input, answer, provenance) = (Blob::keep(&case.text())?, Blob::keep(&answer.bytes())?, case.provenance());
        Ok(Self { name, input, answer, provenance, is_sample: false, purpose: String::new(), subtask: None })
    }

    /// Acts as `new`, but ends the answer with a line break, which some judges' tools require.
    pub fn for_export(name: String, case: &Case, answer: Output) -> Result<Self> {
        let mut answer = answer.into_bytes();
        if answer.last().is_some_and(|&last| last != b'\n') {
            answer.push(b'\n');
        }
        Self::new(name, case, Output::Bytes(answer))
    }
}
