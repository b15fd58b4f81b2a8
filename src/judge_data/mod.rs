//! Judge data: the plans that describe it, the tests that they give, and folders of anyone's tests.

pub mod audit;
mod embedded;
mod folder;
mod lock;
pub mod own;
mod own_package;
mod own_programs;
mod plan;
mod replay;
mod toml_file;

use crate::export::{Format, Package, Rights, Test};
use crate::files::Blob;
use crate::model::{Case, Output, Problem, Result};
use crate::problems;

pub use embedded::{default_lock, default_plan};
pub use folder::read_tests;
pub use lock::Lock;
pub use plan::{MOST_TESTS, Plan};
pub use replay::replay;

#[derive(Clone)]
pub struct TestCase {
    /// Unique in its set, and without an extension.
    pub name: String,
    pub input: Blob,
    pub answer: Blob,
    /// The statement shows this test.
    pub is_sample: bool,
    /// Empty if nobody said why the test exists.
    pub purpose: String,
}

impl TestCase {
    /// An answer gains a last line break, which some judges' tools require.
    pub fn new(name: String, case: &Case, answer: Output) -> Result<Self> {
        let mut answer = answer.into_bytes();
        answer.extend(answer.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        let (input, answer) = (Blob::keep(&case.text())?, Blob::keep(&answer)?);
        Ok(Self { name, input, answer, is_sample: false, purpose: String::new() })
    }

    pub fn case(&self, problem: &dyn Problem) -> Result<Case> {
        problem.restore(&format!("test {}", self.name), self.input.bytes()?.into_owned())
    }

    /// With its answer.
    pub fn load(&self, problem: &dyn Problem) -> Result<(Case, Output)> {
        Ok((self.case(problem)?, Output::Bytes(self.answer.bytes()?.into_owned())))
    }
}

/// The tests of the problem's own plan, samples first.
pub fn default_tests(problem: &dyn Problem) -> Result<Vec<TestCase>> {
    match problems::as_folder(problem) {
        Some(_) => Ok(own::tests(problem, own::DEFAULT_SEED, own::Purpose::Judging)?.0),
        None => replay(problem, &default_plan(problem)?),
    }
}

/// The problem's statement and programs, with these tests.
pub fn package(problem: &dyn Problem, format: &Format, tests: Vec<TestCase>, rights: Rights) -> Result<Package> {
    let rest = problems::as_folder(problem)
        .map_or_else(|| embedded::package(problem), |folder| own_package::package(folder, format))?;
    let (samples, secret): (Vec<TestCase>, Vec<TestCase>) = tests.into_iter().partition(|test| test.is_sample);
    let bare = |TestCase { name, purpose, input, answer, .. }: TestCase| Test { name, purpose, input, answer };
    let [samples, secret] = [samples, secret].map(|tests| tests.into_iter().map(bare).collect());
    Ok(Package { samples, secret, rights, ..rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_sets_open_with_the_samples_and_hold_at_most_100_tests() {
        for problem in crate::problems::built_in() {
            let tests = default_tests(&*problem).unwrap();
            assert!(tests.len() <= 100);
            for (number, test) in (1..=2).zip(&tests) {
                let path = format!("{}/gen/{}/sample-{number}.in", env!("CARGO_MANIFEST_DIR"), problem.name());
                assert_eq!(test.input.bytes().unwrap(), std::fs::read(path).unwrap());
            }
            assert_eq!(tests.iter().filter(|test| test.is_sample).count(), 2);
        }
    }
}
