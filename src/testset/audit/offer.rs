//! Finds and saves new cases that reject a wrong solution which the audited tests let through.

use std::path::PathBuf;

use rayon::ThreadPool;

use crate::judging::{Subject, Trial, run_tests};
use crate::model::{Case, Fault, Offer, Output, Result, Selection, TestCase, Verdict};
use crate::problem::Problem;
use crate::search::find_new_test;
use crate::shrink::shrink;
use crate::support::{files, interrupt};

pub struct OfferSearch<'a> {
    problem: &'a Problem,
    seed: u64,
    /// Cases that were chosen to reject wrong solutions. They are tried before a search starts.
    strong: Vec<TestCase>,
    offered: Vec<Case>,
    /// The report's folder, in which offered cases are saved.
    folder: Option<PathBuf>,
}

impl<'a> OfferSearch<'a> {
    pub fn new(problem: &'a Problem, seed: u64, strong: Vec<TestCase>, folder: Option<PathBuf>) -> Self {
        Self { problem, seed, strong, offered: Vec::new(), folder }
    }

    /// Finds a case that rejects the solution. It reuses an earlier offer if it can, so that few new tests are needed.
    pub fn offer(&mut self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Offer>> {
        if let Some(earlier) = self.earlier(subject)? {
            return Ok(Some(earlier));
        }
        let (selection, budget) = (Selection { seed: self.seed, ..Selection::default() }, self.problem.budgets.search);
        let found = match first_failure(subject, &self.strong, |test| self.problem.inputs.restore(test))? {
            Some((_, trial)) => Some(trial),
            None if !self.problem.makes_cases() => None,
            None => find_new_test(subject, selection, budget, threads, |_, trial| Ok(Some(trial)))?,
        };
        found.map(|trial| self.save(&self.shrunk(subject, trial)?)).transpose()
    }

    pub(super) fn earlier(&self, subject: Subject<'_>) -> Result<Option<Offer>> {
        Ok(first_failure(subject, &self.offered, |case| Ok(case.clone()))?.map(|(index, trial)| offer(index, &trial)))
    }

    pub(super) fn save(&mut self, trial: &Trial) -> Result<Offer> {
        self.save_case(&trial.case, &trial.expected)?;
        Ok(offer(self.offered.len() - 1, trial))
    }

    /// Saves a case with its answer, and returns the input's path within the report.
    pub(super) fn save_case(&mut self, case: &Case, answer: &Output) -> Result<String> {
        let name = file_name(self.offered.len());
        self.offered.push(case.clone());
        if let Some(input) = self.folder.as_ref().map(|folder| folder.join(&name)) {
            fs_err::create_dir_all(files::parent_of(&input))?;
            fs_err::write(input.with_extension("out"), answer.bytes())?;
            fs_err::write(input, case.text())?;
        }
        Ok(name)
    }

    /// Shrinks a wrong answer or a crash. A case that breaks a limit stays large, since a shrunk one would break it
    /// only barely and only on this machine.
    pub(super) fn shrunk(&self, subject: Subject<'_>, trial: Trial) -> Result<Trial> {
        let Some(fault @ Fault { verdict: Verdict::WrongAnswer | Verdict::RuntimeError, .. }) = &trial.fault else {
            return Ok(trial);
        };
        let shrunk =
            shrink(subject, &trial, fault, self.problem.budgets.shrink.for_offer(subject.solver.is_program()))?;
        interrupt::check()?;
        // A flaky failure may not come again on the smaller case.
        let again = subject.trial(shrunk.trial.case)?;
        Ok(if again.fault.is_some() { again } else { trial })
    }
}

/// Returns the index of the first test that the solver fails, with the failing trial.
fn first_failure<T: Sync>(
    subject: Subject<'_>,
    tests: &[T],
    case_of: impl Fn(&T) -> Result<Case> + Sync,
) -> Result<Option<(usize, Trial)>> {
    let run = |index: usize, test: &T| {
        let trial = subject.trial(case_of(test)?)?;
        Ok(trial.fault.is_some().then_some((index, trial)))
    };
    Ok(run_tests(tests, None, run, Option::is_some).complete()?.pop().flatten())
}

fn file_name(index: usize) -> String {
    format!("offered/offered-{:02}.in", index + 1)
}

fn offer(index: usize, trial: &Trial) -> Offer {
    Offer {
        input: file_name(index),
        size: trial.case.size_label(),
        verdict: trial.verdict(),
        expected: trial.expected.excerpt(),
        actual: trial.run.output.excerpt(),
    }
}
