//! Reads a folder of tests, and checks its inputs and answers against a problem.

use std::path::Path;

use super::listing::{Listing, TestFiles};
use crate::model::{Case, Output, Provenance, Result, TestCase};
use crate::problem::{Problem, is_named_like_a_sample};
use crate::support::{files, interrupt};

/// Returns the tests. The reference supplies a missing answer, and a wrong one is an error, since it would fail right
/// programs.
pub fn read_tests(problem: &Problem, location: &Path) -> Result<Vec<TestCase>> {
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
    Listing::complete_at(location)?.tests.iter().map(read).collect()
}

impl TestFiles {
    /// Returns the test with the right answer, and what is wrong with its answer file, if anything.
    pub fn answered(&self, problem: &Problem, case: &Case) -> Result<(TestCase, Option<String>)> {
        let given = self.answer.as_ref().map(|file| files::read_test(&file.path)).transpose()?;
        let (right, fault) = match given.map(Output::Bytes) {
            // The answer file of an interactive problem is taken unchecked, since only the interactor knows what it
            // means.
            Some(given) if problem.interactor.is_some() => (given, None),
            Some(given) => {
                let right = problem.answers.answer(case)?;
                let fault = |_| format!("holds `{}`, but the answer is `{}`", given.excerpt(), right.excerpt());
                let fault = problem.answers.judge(case, &right, &given)?.mistake.map(fault);
                (right, fault)
            }
            None => (problem.answers.answer(case)?, None),
        };
        let is_sample = is_named_like_a_sample(&self.name);
        let provenance = if self.answer.is_some() { Provenance::JudgeTest } else { case.provenance() };
        Ok((TestCase { is_sample, provenance, ..TestCase::new(self.name.clone(), case, right)? }, fault))
    }
}
