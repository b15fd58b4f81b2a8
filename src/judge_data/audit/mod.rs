//! What an audit finds out about a set of tests. It is stored as JSON, so a field may be added but never changed.

mod files;
mod offer;

use serde::Serialize;

use super::TestCase;
use crate::interrupt;
use crate::model::{Problem, Result, Selection};
pub use offer::{Offer, Scout};

/// How far into the stream to look for an example of a situation.
const EXAMPLE_SEARCH: u64 = 5_000;

#[derive(Default, Serialize)]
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
    /// How many situations the problem knows.
    pub situations: usize,
    pub missing_situations: Vec<MissingSituation>,
}

#[derive(Serialize)]
pub struct FileFault {
    pub path: String,
    pub message: String,
}

#[derive(Serialize)]
pub struct Survivor {
    pub solution: String,
    /// Empty for a user's program.
    pub description: String,
    pub offer: Option<Offer>,
}

#[derive(Serialize)]
pub struct MissingSituation {
    pub name: &'static str,
    /// A generated case that is in it.
    pub case_id: Option<String>,
}

impl Audit {
    /// Duplicates, unpaired files and missing situations are advice: they give nobody a wrong verdict.
    pub fn has_failed(&self) -> bool {
        !(self.invalid_inputs.is_empty() && self.wrong_answers.is_empty() && self.survivors.is_empty())
    }

    pub fn count_situations(&mut self, problem: &dyn Problem, tests: &[TestCase], seed: u64) -> Result<()> {
        let mut names = problem.situations();
        self.situations = names.len();
        for test in tests.iter().filter(|_| self.situations > 0) {
            let reached = problem.situations_of(&test.case(problem)?);
            names.retain(|name| !reached.contains(name));
        }
        self.missing_situations = names.into_iter().map(|name| MissingSituation { name, case_id: None }).collect();
        if self.missing_situations.is_empty() {
            return Ok(());
        }
        let stream = problem.stream(&Selection { seed, ..Selection::default() })?;
        for index in 0..EXAMPLE_SEARCH {
            if self.missing_situations.iter().all(|missing| missing.case_id.is_some()) {
                break;
            }
            interrupt::check()?;
            let reached = stream.case(index)?.map(|case| problem.situations_of(&case)).unwrap_or_default();
            for missing in self.missing_situations.iter_mut().filter(|missing| reached.contains(&missing.name)) {
                missing.case_id.get_or_insert_with(|| stream.id(index).to_string());
            }
        }
        Ok(())
    }
}
