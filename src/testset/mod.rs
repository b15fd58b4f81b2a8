//! Handles judge data: the plans that describe it, the choice and audit of tests, and folders of existing tests.

pub mod audit;
mod choose;
mod folder;
pub mod listing;
mod lock;
mod plan;
mod pool;
mod set;
mod toml_file;

use crate::budgets::SelectionBudget;
use crate::model::{Result, Selection, TestCase};
use crate::problem::Problem;
use crate::search::CorpusEntry;
pub use folder::read_tests;
pub use lock::Lock;
pub use plan::{Heading, MAX_TESTS, Plan, PlanBuilder};
pub use pool::PoolRequest;
pub use set::{Purpose, Set};

/// The seed with which tests are chosen for a problem that has no plan, unless the user gives another.
pub const DEFAULT_SEED: u64 = 1;

pub const DEFAULT_BYTES: u64 = 50_000_000;

/// The options that steer the choice of a set of tests.
pub struct SelectionOptions {
    pub seed: u64,
    /// The limit on the number of tests. Samples and fixed tests count towards it, but are always kept.
    pub max_tests: Option<usize>,
    pub max_bytes: u64,
    pub budget: SelectionBudget,
    pub corpus: Vec<CorpusEntry>,
}

/// Returns the tests that `judge` and `audit` run, samples first. They come from the problem's plan, or else are chosen
/// within `budget`.
pub fn default_tests(problem: &Problem, budget: SelectionBudget) -> Result<Vec<TestCase>> {
    let options =
        SelectionOptions { seed: DEFAULT_SEED, max_tests: None, max_bytes: DEFAULT_BYTES, budget, corpus: Vec::new() };
    Ok(match Plan::find(problem, None)? {
        Some(plan) => PlanBuilder::of(Set::replay(problem, &plan, Purpose::Judging)?).with_missing_tests()?.finish(),
        None => PlanBuilder::choose(problem, None, &options, Purpose::Judging)?.set.finish(),
    })
}

/// Returns the tests that a package brings, without any that a spec would add.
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
            let tests = default_tests(&problem, SelectionBudget::minimal()).unwrap();
            assert!(tests.len() <= 100);
            for (number, test) in (1..=2).zip(&tests) {
                let path = format!("{}/gen/{}/sample-{number}.in", env!("CARGO_MANIFEST_DIR"), problem.label.as_str());
                assert_eq!(test.input.bytes().unwrap(), std::fs::read(path).unwrap());
            }
            assert_eq!(tests.iter().filter(|test| test.is_sample).count(), 2);
        }
    }
}
