//! Stands in for a problem that is gone or broken. It can judge only the inputs that were saved with some failures.

use std::sync::Arc;

use crate::model::{Case, Effort, Error, Judgement, Limits, Output, ProblemOrigin, Provenance, Result, Rule};
use crate::problem::{Answers, Conditions, Input, Inputs, Problem, Settings};

/// The input and the outputs that were saved with one failure.
pub struct SavedCase {
    pub input: Vec<u8>,
    pub expected: Output,
    pub wrong: Output,
    /// Whether the failure was found without an answer, in which case `expected` means nothing.
    pub is_unchecked: bool,
}

struct SavedProblem {
    recipe: String,
    origin: ProblemOrigin,
    saved_cases: Vec<SavedCase>,
}

pub fn problem(recipe: &str, origin: &ProblemOrigin, saved_cases: Vec<SavedCase>, settings: &Settings) -> Problem {
    let time = Limits::saved_time(origin.limits.cpu_seconds).unwrap_or_default();
    let stated = Limits { time, memory_bytes: origin.limits.memory_bytes.min(1 << 40) };
    let parts = Arc::new(SavedProblem { recipe: recipe.to_owned(), origin: origin.clone(), saved_cases });
    let conditions = Conditions { stated, is_exact: origin.exact_limits, ..Conditions::default() };
    Problem::new(recipe, conditions, parts.clone(), parts).with_settings(settings)
}

pub fn is_needed(recipe: &str, purpose: &str) -> Error {
    usage!("{purpose} needs the problem {recipe}; say where it is with --problem")
}

impl SavedProblem {
    fn saved_case(&self, case: &Case) -> Result<&SavedCase> {
        let input = case.text();
        self.saved_cases.iter().find(|saved| saved.input == input).ok_or_else(|| is_needed(&self.recipe, "this"))
    }
}

impl Inputs for SavedProblem {
    fn read(&self, file: &str, bytes: &[u8]) -> Result<Case> {
        Ok(Case::new(Input::new(bytes.to_vec(), file, Provenance::Given)))
    }

    fn validate(&self, _: &str, _: &[u8]) -> Option<Result<()>> {
        None
    }
}

impl Answers for SavedProblem {
    fn answer(&self, case: &Case) -> Result<Output> {
        Ok(self.saved_case(case)?.expected.clone())
    }

    fn try_answer(&self, case: &Case, _: Effort) -> Result<Option<Output>> {
        self.saved_case(case).map(|saved_case| (!saved_case.is_unchecked).then(|| saved_case.expected.clone()))
    }

    fn rule(&self, _: &Case) -> Option<Rule> {
        self.origin.has_one_answer.then_some(Rule { comparison: self.origin.compare, ..Rule::default() })
    }

    fn judge(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Judgement> {
        if self.rule(case).unwrap_or_default().agree(expected, actual) {
            Ok(Judgement::default())
        } else if self.origin.has_one_answer || self.saved_case(case)?.wrong.same_tokens(actual) {
            Ok(Judgement { mistake: Some("prints a wrong answer"), score: None })
        } else {
            Err(is_needed(&self.recipe, "more than one answer may be right, so judging this new one"))
        }
    }
}
