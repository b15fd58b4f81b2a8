//! A test: an input with its answer, kept as bytes.

use serde::{Deserialize, Serialize};

use super::{Case, Output, Provenance, Resources, Result, Score, Verdict};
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

    pub fn for_export(name: String, case: &Case, answer: Output) -> Result<Self> {
        let mut test = Self::new(name, case, answer)?;
        test.end_answer_with_line_break().map(|()| test)
    }

    /// Some judges' tools require the line break.
    pub fn end_answer_with_line_break(&mut self) -> Result<()> {
        let answer = self.answer.bytes()?;
        if answer.last().is_some_and(|&last| last != b'\n') {
            self.answer = Blob::keep(&[&answer[..], b"\n"].concat())?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// A test's name, or a case id.
    pub name: String,
    pub verdict: Verdict,
    /// The score that the checker or the interactor gave, if it gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// The time and memory used, which are measured only for programs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Resources>,
    /// The subtask that the test was made for. It also counts in the subtasks that include that one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subtask: Option<String>,
    /// A one-line description of the input, if the search for a slow input made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<String>,
}

impl TestResult {
    /// Gives what the result earns on a test that is `worth` so many points.
    pub fn earned(&self, worth: f64) -> f64 {
        let whole = if self.verdict == Verdict::Accepted { worth } else { 0.0 };
        self.score.map_or(whole, |score| score.of(worth).clamp(0.0, worth))
    }

    pub fn slowest(tests: impl Iterator<Item = Self>) -> Option<Self> {
        let seconds = |test: &Self| test.usage.map_or(0.0, |usage| usage.cpu_seconds);
        tests.max_by(|a, b| seconds(a).total_cmp(&seconds(b)))
    }
}
