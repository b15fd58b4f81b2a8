//! Reads anyone's folder of tests, for a problem that rules on them.

use std::path::Path;

use super::listing::{Listing, TestFiles};
use crate::model::{Case, Error, Output, Result, TestCase};
use crate::problem::Problem;
use crate::support::{files, interrupt};

/// A missing answer is the reference's. A wrong one is an error, since it would fail right programs.
/// Also gives a warning for each file that is passed over.
pub fn read_tests(problem: &Problem, location: &Path) -> Result<(Vec<TestCase>, Vec<String>)> {
    let read = |test: &TestFiles| {
        interrupt::check()?;
        let case = problem.inputs.read(&test.input.shown, &files::read_large(&test.input.path)?)?;
        match (test.answered(problem, &case)?, &test.answer) {
            ((_, Some(fault)), Some(file)) => {
                Err(Error::Usage(format!("{}: {fault}; `audit --tests` lists every such file", file.shown)))
            }
            ((answered, _), _) => Ok(answered),
        }
    };
    let mut listing = Listing::at(location)?;
    if problem.interactor.is_none() && !problem.has_reference() {
        listing.keep_answered();
    }
    if listing.tests.is_empty() {
        return Err(Error::Usage(format!(
            "no test in {} has an answer; add them, or a --reference",
            location.display()
        )));
    }
    Ok((listing.tests.iter().map(read).collect::<Result<_>>()?, listing.warnings().collect()))
}

impl TestFiles {
    /// With the right answer, and what is wrong with its answer file, if anything.
    pub fn answered(&self, problem: &Problem, case: &Case) -> Result<(TestCase, Option<String>)> {
        let given = self.answer.as_ref().map(|file| files::read_answer(&file.path)).transpose()?;
        let (right, fault) = match given.map(Output::Bytes) {
            // Only the interactor knows what its file means.
            Some(given) if problem.interactor.is_some() => (given, None),
            Some(given) => {
                let right = problem.answers.answer(case)?;
                let fault = |_| format!("holds `{}`, but the answer is `{}`", given.excerpt(), right.excerpt());
                let fault = problem.answers.mistake(case, &right, &given)?.map(fault);
                (right, fault)
            }
            None => (problem.answers.answer(case)?, None),
        };
        let is_sample = self.name.to_lowercase().contains("sample");
        Ok((TestCase { is_sample, ..TestCase::new(self.name.clone(), case, right)? }, fault))
    }
}
