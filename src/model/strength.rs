//! How strong a set of tests is. It is stored as JSON, so a field may be added but never changed.

use serde::{Deserialize, Serialize};

use super::{Offer, SubtaskResult, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Strength {
    /// Those of the reference that were run.
    pub mutants: usize,
    /// They pass every test, though some valid input rejects them.
    pub surviving_mutants: Vec<MutantRecord>,
    /// No input was found that rejects them.
    pub perhaps_equivalent: Vec<MutantRecord>,
    pub bounds: usize,
    pub missed_bounds: Vec<String>,
    pub solutions: Vec<MeasuredSolution>,
    /// Between these, a time limit parts the right solutions from those that are too slow.
    pub least_time_limit: Option<f64>,
    pub greatest_time_limit: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantRecord {
    pub file: String,
    pub line: usize,
    pub change: String,
    /// A test that rejects it, in an audit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasuredSolution {
    pub solution: String,
    pub must_fail: bool,
    pub verdict: Verdict,
    /// The first that it fails.
    pub test: Option<String>,
    pub slowest_seconds: f64,
    pub subtasks: Vec<SubtaskResult>,
    /// It passes tests that it should fail.
    pub survives: bool,
    /// How it departs from what is expected of it.
    pub surprise: Option<String>,
}

impl Strength {
    pub fn has_surprises(&self) -> bool {
        self.solutions.iter().any(|solution| solution.surprise.is_some())
    }
}
