//! Reads a folder of tests, and checks its inputs and answers against a problem.

use std::path::Path;

use super::listing::{Listing, TestFiles};
use crate::model::{Case, Output, Provenance, Result, TestCase};
use crate::problem::Problem;
use crate::support::{files, interrupt};

/// Returns the tests, and a warning for each file that is skipped. The reference supplies a missing answer, and a wrong
/// one is an error, since it would fail right programs.
pub fn read_tests(problem: &Problem, location: &Path) -> Result<(Vec<TestCase>, Vec<String>)> {
    let read = |test: &TestFiles| {
        interrupt::check()?;
        let case = problem.inputs.read(&test.input.shown, &files::read_large(&test.input.path)?)?;
        match (test.answered(problem, &case)?, &test.answer) {
            ((_, Some(fault)), Some(file)) => {
                Err(usage!("{}: {fault}; `audit --tests` lists every such file", file.shown))
            }
            ((answered, _), _) => Ok(answered),
        }
    };
    let mut listing = Listing::at(location)?;
    if problem.interactor.is_none() && !problem.has_reference() {
        listing.keep_answered();
    }
    if listing.tests.is_empty() {
        bail!("no test in {} has an answer; add them, or a --reference", location.display());
    }
    Ok((listing.tests.iter().map(read).collect::<Result<_>>()?, listing.warnings().collect()))
}

impl TestFiles {
    /// Returns the test with the right answer, and what is wrong with its answer file, if anything.
    pub fn answered(&self, problem: &Problem, case: &Case) -> Result<(TestCase, Option<String>)> {
        let given = self.answer.as_ref().map(|file| files::read_answer(&file.path)).transpose()?;
        let (right, fault) = match given.map(Output::Bytes) {
            // The answer file of an interactive problem is taken unchecked, since only the interactor knows what it
            // means.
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
        let provenance = if self.answer.is_some() { Provenance::JudgeTest } else { case.provenance() };
        Ok((TestCase { is_sample, provenance, ..TestCase::new(self.name.clone(), case, right)? }, fault))
    }
}
