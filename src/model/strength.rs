//! How strong a set of tests is. It is stored as JSON, so a field may be added but never changed.

use serde::{Deserialize, Serialize};

use super::{MutantRecord, Scale, SubtaskResult, TestResult, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Strength {
    /// How many mutants of the reference were run.
    pub mutants: usize,
    /// The mutants that pass every test, although some valid input rejects them.
    pub surviving_mutants: Vec<MutantRecord>,
    /// The mutants that no input was found to reject.
    pub perhaps_equivalent: Vec<MutantRecord>,
    /// The mutants whose time ran out before they had been tried on enough inputs to say.
    pub undecided_mutants: Vec<MutantRecord>,
    pub bounds: usize,
    pub missed_bounds: Vec<String>,
    /// The shapes that the rules allow, and that no large test has.
    pub missed_shapes: Vec<String>,
    /// What else the tests lack, each as a sentence with its cause.
    pub gaps: Vec<String>,
    pub tests: Vec<TestRow>,
    pub solutions: Vec<MeasuredSolution>,
    /// A time limit between this and `greatest_time_limit` separates the right solutions from those that are too slow.
    pub least_time_limit: Option<f64>,
    pub greatest_time_limit: Option<f64>,
}

/// One test, as a setter sees it in the table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestRow {
    pub name: String,
    pub subtask: Option<String>,
    /// The length of the input.
    pub bytes: u64,
    pub scale: Option<Scale>,
    pub sizes: String,
    /// The shapes of its parts, or the input itself if it is too short to have any.
    pub shape: String,
    pub answer: String,
    pub purpose: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MeasuredSolution {
    pub solution: String,
    pub must_fail: bool,
    pub verdict: Verdict,
    /// The first test that the solution fails.
    pub test: Option<String>,
    pub slowest_seconds: f64,
    pub subtasks: Vec<SubtaskResult>,
    /// Whether the solution passes tests that it should fail.
    pub survives: bool,
    /// How the solution's verdicts differ from those expected of it, if they do.
    pub surprise: Option<String>,
    pub tests: Vec<TestResult>,
}

impl Strength {
    pub fn has_surprises(&self) -> bool {
        self.solutions.iter().any(|solution| solution.surprise.is_some())
    }
}
