//! Handles judge data: the plans that describe it, the choice and audit of tests, and folders of existing tests.

pub mod audit;
mod choose;
mod folder;
mod kept;
mod large;
pub mod listing;
mod lock;
mod plan;
mod pool;
mod results;
mod set;
mod table;
mod toml_file;

use crate::budgets::{Clock, SelectionBudget};
use crate::model::{Result, Selection, TestCase};
use crate::problem::Problem;
use crate::search::CorpusEntry;
use choose::{Capacity, Limits};
pub use folder::read_tests;
pub use lock::Lock;
pub use plan::{Heading, MAX_TESTS, Plan, PlanBuilder, PlanFiles, plan_files};
pub use results::Results;
pub use set::{Member, Purpose, Set};

/// The seed with which tests are chosen for a problem that has no plan, unless the user gives another.
pub const DEFAULT_SEED: u64 = 1;

/// The default limits of a user's problem: for the first subtask, for each further one, and the most for any number.
const DEFAULT_TESTS: [usize; 3] = [80, 15, 200];
const DEFAULT_BYTES: [u64; 3] = [100_000_000, 80_000_000, 400_000_000];

/// The options that steer the choice of a set of tests.
pub struct SelectionOptions {
    pub seed: u64,
    /// The limit on the number of tests. Samples and fixed tests count towards it, but are always kept.
    pub max_tests: Option<usize>,
    pub max_bytes: Option<u64>,
    pub budget: SelectionBudget,
    pub corpus: Vec<CorpusEntry>,
}

impl SelectionOptions {
    /// A limit that the user gave is never passed. A default one may be, by half, so that a valid test need not go.
    fn limits(&self, problem: &Problem) -> Limits {
        let further = problem.subtasks.len().saturating_sub(1);
        let tests = (DEFAULT_TESTS[0] + further * DEFAULT_TESTS[1]).min(DEFAULT_TESTS[2]);
        let bytes = (DEFAULT_BYTES[0] + further as u64 * DEFAULT_BYTES[1]).min(DEFAULT_BYTES[2]);
        let within = |tests: usize, bytes: u64| Capacity {
            tests: self.max_tests.unwrap_or(tests),
            bytes: self.max_bytes.unwrap_or(bytes),
        };
        Limits { target: within(tests, bytes), ceiling: within(tests * 3 / 2, bytes * 3 / 2) }
    }
}

/// Returns the tests that `judge` and `audit` run, samples first. They come from the problem's plan, or else are chosen
/// within `budget`.
pub fn default_tests(problem: &Problem, budget: SelectionBudget) -> Result<Vec<TestCase>> {
    let mut builder = PlanBuilder::new(problem, Purpose::Judging);
    match Plan::find(problem, None)? {
        Some(plan) => builder.follow(&plan).and_then(|()| builder.add_missing_tests())?,
        None => {
            let options =
                SelectionOptions { seed: DEFAULT_SEED, max_tests: None, max_bytes: None, budget, corpus: Vec::new() };
            builder.complete(&options, &Clock::unseen(budget.total(problem.subtasks.len())))?;
        }
    }
    builder.set.finish()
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
