//! Finds out what a set of tests lacks.

mod files;
mod gaps;
mod given;
mod mend;
mod offer;

use crate::model::{Audit, MissingSituation, Result, Selection, TestCase};
use crate::problem::Problem;
use crate::support::interrupt;
pub use mend::{add_tests, require_mendable};
pub use offer::OfferSearch;

/// The number of cases that are searched for an example of a situation that no test reaches.
const EXAMPLE_SEARCH: u64 = 5_000;

impl Audit {
    pub fn count_situations(&mut self, problem: &Problem, tests: &[TestCase], seed: u64) -> Result<()> {
        let mut names = problem.situations();
        self.situations = names.len();
        for test in tests.iter().filter(|_| self.situations > 0) {
            let reached = problem.situations_of(&problem.inputs.restore(test)?);
            names.retain(|name| !reached.contains(name));
        }
        let missing = |name: &str| MissingSituation { name: name.to_owned(), case_id: None, offered: None };
        self.missing_situations = names.into_iter().map(missing).collect();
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
            for missing in self.missing_situations.iter_mut().filter(|missing| reached.contains(&&*missing.name)) {
                missing.case_id.get_or_insert_with(|| stream.id(index).to_string());
            }
        }
        Ok(())
    }
}
