//! What an audit finds out about a set of tests. It is stored as JSON, so a field may be added but never changed.

use serde::{Deserialize, Serialize};

use super::{MutantRecord, Verdict};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Audit {
    /// The folder, or `null` for the built-in judge data.
    pub folder: Option<String>,
    /// The tests that could be run.
    pub tests: usize,
    pub invalid_inputs: Vec<FileFault>,
    pub wrong_answers: Vec<FileFault>,
    /// Inputs without an answer file, and answer files without an input.
    pub unpaired: Vec<FileFault>,
    pub duplicates: Vec<FileFault>,
    /// The faulty solvers and the user's programs that pass every test.
    pub survivors: Vec<Survivor>,
    /// The submissions that fail, but not as they are filed. `path` is the solution.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub misfiled: Vec<FileFault>,
    /// How many situations the problem knows.
    pub situations: usize,
    pub missing_situations: Vec<MissingSituation>,
    /// How many mutants of the reference were run.
    pub mutants: usize,
    /// They pass every test, though the offered one rejects them.
    pub surviving_mutants: Vec<MutantRecord>,
    /// No input was found that rejects them.
    pub perhaps_equivalent: Vec<MutantRecord>,
    /// A surviving mutant fails the audit.
    pub strict: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileFault {
    pub path: String,
    pub message: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub solution: String,
    /// Empty for a user's program.
    pub description: String,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissingSituation {
    pub name: String,
    /// A generated case that is in it.
    pub case_id: Option<String>,
    /// A small input that is in it, relative to the report's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offered: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    /// Relative to the report's folder. The answer lies beside it, as `.out`.
    pub input: String,
    pub size: String,
    pub verdict: Verdict,
    pub expected: String,
    pub actual: String,
}

impl Audit {
    /// Duplicates, unpaired files and missing situations are advice: they give nobody a wrong verdict.
    pub fn has_failed(&self) -> bool {
        let lists = [&self.invalid_inputs, &self.wrong_answers, &self.misfiled];
        self.strict && !self.surviving_mutants.is_empty()
            || !self.survivors.is_empty()
            || lists.iter().any(|list| !list.is_empty())
    }
}
