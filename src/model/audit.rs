//! What an audit finds out about a set of tests. It is stored as JSON, so a field may be added but never changed.

use serde::{Deserialize, Serialize};

use super::Verdict;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Audit {
    /// The folder of the audited tests, or `null` for the built-in judge data.
    pub folder: Option<String>,
    /// How many tests could be run.
    pub tests: usize,
    pub invalid_inputs: Vec<FileFault>,
    pub wrong_answers: Vec<FileFault>,
    /// Inputs without an answer file, and answer files without an input.
    pub unpaired: Vec<FileFault>,
    pub duplicates: Vec<FileFault>,
    /// The faulty solvers and the user's programs that pass every test.
    pub survivors: Vec<Survivor>,
    /// The submissions that fail, but with other verdicts than their package expects. `path` is the solution.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub misfiled: Vec<FileFault>,
    /// How many situations (notable kinds of input) the problem defines.
    pub situations: usize,
    pub missing_situations: Vec<MissingSituation>,
    /// How many mutants of the reference were run.
    pub mutants: usize,
    /// The mutants that pass every test, although the offered input rejects them.
    pub surviving_mutants: Vec<MutantRecord>,
    /// The mutants that no input was found to reject.
    pub perhaps_equivalent: Vec<MutantRecord>,
    /// The rules that the validator does not check. `path` is an input that breaks the rule, in the report's folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unchecked_rules: Vec<FileFault>,
    /// The inputs that `--add` wrote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
    /// Whether a surviving mutant fails the audit.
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
    /// What is wrong with a built-in faulty solver. It is empty for a user's program.
    pub description: String,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissingSituation {
    pub name: String,
    /// The id of a generated case that shows the situation.
    pub case_id: Option<String>,
    /// The path of a small input that shows the situation, relative to the report's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offered: Option<String>,
}

/// A new test that the audit suggests, because it rejects a solution that passes the existing ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Offer {
    /// The input's path, relative to the report's folder. The answer lies beside it, as `.out`, or as
    /// `.ans` for a Kattis package.
    pub input: String,
    pub size: String,
    pub verdict: Verdict,
    pub expected: String,
    pub actual: String,
}

impl Audit {
    /// Duplicates, unpaired files and missing situations do not fail an audit, since they cause no wrong verdict.
    pub fn has_failed(&self) -> bool {
        let lists = [&self.invalid_inputs, &self.wrong_answers, &self.misfiled];
        self.strict && !self.surviving_mutants.is_empty()
            || !self.survivors.is_empty()
            || lists.iter().any(|list| !list.is_empty())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MutantRecord {
    pub file: String,
    pub line: usize,
    pub change: String,
    /// In an audit, a suggested test that rejects the mutant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offer: Option<Offer>,
}
