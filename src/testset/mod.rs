//! Judge data: the plans that describe it, the tests that they give, and folders of anyone's tests.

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

/// Chooses the set of a problem that has no public one, unless the user gives another seed.
pub const DEFAULT_SEED: u64 = 1;

pub const DEFAULT_BYTES: u64 = 50_000_000;

/// How a set is to be chosen.
pub struct SelectionOptions {
    pub seed: u64,
    /// With the samples and the fixed tests, all of which are kept.
    pub max_tests: Option<usize>,
    pub max_bytes: u64,
    pub budget: SelectionBudget,
    pub corpus: Vec<CorpusEntry>,
}

/// What `judge` and `audit` run, samples first: the problem's plan, or else a set that is chosen within `budget`.
pub fn default_tests(problem: &Problem, budget: SelectionBudget) -> Result<Vec<TestCase>> {
    let options =
        SelectionOptions { seed: DEFAULT_SEED, max_tests: None, max_bytes: DEFAULT_BYTES, budget, corpus: Vec::new() };
    Ok(match Plan::find(problem, None)? {
        Some(plan) => PlanBuilder::of(Set::replay(problem, &plan, Purpose::Judging)?).with_missing_tests()?.finish(),
        None => PlanBuilder::choose(problem, None, &options, Purpose::Judging)?.set.finish(),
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
