//! Judge data: the plans that describe it, the tests that they give, and folders of anyone's tests.

pub mod audit;
mod choose;
mod folder;
mod gauntlet;
pub mod listing;
mod lock;
mod plan;
mod set;
mod stock;
mod toml_file;

use crate::model::{Case, Output, Result, Selection};
use crate::problem::Problem;
use crate::report::CorpusEntry;
use crate::support::files::Blob;

pub use crate::export::TestCase;
pub use folder::read_tests;
pub use lock::Lock;
pub use plan::{Draft, Heading, MAX_TESTS, Plan};
pub use set::{Purpose, Set};
pub use stock::Order;

/// Chooses the set of a problem that has no public one, unless the user gives another seed.
pub const DEFAULT_SEED: u64 = 1;

pub const DEFAULT_MUTANTS: usize = 120;
pub const DEFAULT_BYTES: u64 = 50_000_000;

/// How a set is to be chosen.
pub struct SelectionOptions {
    pub seed: u64,
    /// With the samples and the fixed tests, all of which are kept.
    pub most_tests: Option<usize>,
    pub most_bytes: u64,
    pub mutants: usize,
    /// No program but the reference is run, and that on few cases.
    pub is_hasty: bool,
    pub corpus: Vec<CorpusEntry>,
}

impl TestCase {
    /// An answer gains a last line break, which some judges' tools require.
    pub fn for_export(name: String, case: &Case, answer: Output) -> Result<Self> {
        let mut answer = answer.into_bytes();
        answer.extend(answer.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        Self::new(name, case, Output::Bytes(answer))
    }

    pub fn new(name: String, case: &Case, answer: Output) -> Result<Self> {
        let (input, answer) = (Blob::keep(&case.text())?, Blob::keep(&answer.bytes())?);
        Ok(Self { name, input, answer, is_sample: false, purpose: String::new(), subtask: None })
    }

    pub fn case(&self, problem: &Problem) -> Result<Case> {
        problem.inputs.restore(&self.name, self.input.bytes()?.into_owned(), &self.answer)
    }

    /// With its answer.
    pub fn load(&self, problem: &Problem) -> Result<(Case, Output)> {
        Ok((self.case(problem)?, Output::Bytes(self.answer.bytes()?.into_owned())))
    }
}

/// What `judge` and `audit` run, samples first. Unless it `is_hasty`, the choice heeds the known wrong solutions.
pub fn default_tests(problem: &Problem, is_hasty: bool) -> Result<Vec<TestCase>> {
    let (seed, most_bytes) = (DEFAULT_SEED, DEFAULT_BYTES);
    let options = SelectionOptions { seed, most_tests: None, most_bytes, mutants: 0, is_hasty, corpus: Vec::new() };
    Ok(match Plan::own(problem)? {
        Some(plan) => Draft::of(Set::replay(problem, &plan, Purpose::Judging)?).with_lacking_tests()?.finish(),
        None => Draft::choose(problem, None, &options, Purpose::Judging)?.set.finish(),
    })
}

/// A package's own, without any that a spec would add.
pub fn given_tests(problem: &Problem) -> Result<Vec<TestCase>> {
    let stream = problem.stream(&Selection::default())?;
    let test = |index: u64| {
        let Some((name, case)) = stream.test_name(index).zip(stream.case(index)?) else { return Ok(None) };
        TestCase::new(name, &case, problem.answers.answer(&case)?).map(Some)
    };
    (0..problem.given_tests.len() as u64).filter_map(|index| test(index).transpose()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_sets_open_with_the_samples_and_hold_at_most_100_tests() {
        for problem in crate::load::built_in() {
            let tests = default_tests(&problem, true).unwrap();
            assert!(tests.len() <= 100);
            for (number, test) in (1..=2).zip(&tests) {
                let path = format!("{}/gen/{}/sample-{number}.in", env!("CARGO_MANIFEST_DIR"), problem.label.as_str());
                assert_eq!(test.input.bytes().unwrap(), std::fs::read(path).unwrap());
            }
            assert_eq!(tests.iter().filter(|test| test.is_sample).count(), 2);
        }
    }
}
