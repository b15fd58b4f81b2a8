//! Finds and saves new cases that reject a wrong solution which the audited tests let through.

use std::path::{Path, PathBuf};

use itertools::Itertools;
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
    pub offered: Vec<(Case, Output)>,
    /// The path of each offered input, within the report.
    paths: Vec<String>,
    /// Whether the offers are laid out for the problem's own tests, and not for a folder that the user named.
    is_for_own_tests: bool,
    /// The report's folder, in which offered cases are saved.
    folder: Option<PathBuf>,
}

impl<'a> OfferSearch<'a> {
    pub fn new(
        problem: &'a Problem,
        seed: u64,
        strong: Vec<TestCase>,
        folder: Option<PathBuf>,
        is_for_own_tests: bool,
    ) -> Self {
        Self { problem, seed, strong, offered: Vec::new(), paths: Vec::new(), is_for_own_tests, folder }
    }

    /// Finds a case of `subtask` that rejects the solution. It reuses an earlier offer if it can, so that few new tests
    /// are needed.
    pub fn offer(
        &mut self,
        subject: Subject<'_>,
        subtask: Option<&str>,
        threads: &ThreadPool,
    ) -> Result<Option<Offer>> {
        let fits = |case: &Case| subtask.is_none_or(|name| self.problem.inputs.require_in(name, case).is_ok());
        if let Some(earlier) = self.earlier_where(subject, fits)? {
            return Ok(Some(earlier));
        }
        let selection = Selection { seed: self.seed, subtask: subtask.map(str::to_owned), ..Selection::default() };
        let found = match first_failure(subject, &self.strong, |test| self.problem.inputs.restore(test))? {
            Some((_, trial)) if fits(&trial.case) => Some(trial),
            _ if !self.problem.makes_cases() => None,
            _ => find_new_test(subject, selection, self.problem.budgets.search, false, threads, |_, trial| {
                Ok(fits(&trial.case).then_some(trial))
            })?,
        };
        let Some(trial) = found else { return Ok(None) };
        let shrunk = self.shrunk(subject, trial.clone())?;
        let trial = if fits(&shrunk.case) { shrunk } else { trial };
        self.save(&trial).map(Some)
    }

    pub(super) fn earlier(&self, subject: Subject<'_>) -> Result<Option<Offer>> {
        self.earlier_where(subject, |_| true)
    }

    fn earlier_where(&self, subject: Subject<'_>, fits: impl Fn(&Case) -> bool) -> Result<Option<Offer>> {
        let fitting = Vec::from_iter(self.offered.iter().zip(&self.paths).filter(|((case, _), _)| fits(case)));
        let found = first_failure(subject, &fitting, |((case, _), _)| Ok(case.clone()))?;
        Ok(found.map(|(index, trial)| offer(fitting[index].1.clone(), &trial)))
    }

    pub(super) fn save(&mut self, trial: &Trial) -> Result<Offer> {
        Ok(offer(self.save_case(&trial.case, &trial.expected)?, trial))
    }

    /// Saves a case with its answer, and returns the input's path within the report. For a package, the case goes into
    /// each group that it belongs to, so that the whole folder can be copied over the package's secret tests.
    pub(super) fn save_case(&mut self, case: &Case, answer: &Output) -> Result<String> {
        let name = format!("offered-{:02}.in", self.offered.len() + 1);
        let folders = if self.is_for_own_tests { self.problem.folders_for(case)? } else { Vec::new() };
        let places = folders.iter().map(|folder| (&*folder.group, folder.answer_extension));
        let places = places
            .pad_using(1, |_| (Path::new(""), "out"))
            .map(|(group, ending)| (Path::new("offered").join(group).join(&name), ending));
        let (places, test) = (places.collect_vec(), TestCase::for_export(name.clone(), case, answer.clone())?);
        for (path, answer_extension) in &places {
            self.write(&path.with_extension(answer_extension), &test.answer.bytes()?)?;
            self.write(path, &test.input.bytes()?)?;
        }
        self.offered.push((case.clone(), answer.clone()));
        self.paths.push(places[0].0.to_string_lossy().replace('\\', "/"));
        Ok(self.paths[self.paths.len() - 1].clone())
    }

    /// Writes a file at this path within the report, if the report is saved.
    pub(super) fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(path)) else { return Ok(()) };
        fs_err::create_dir_all(files::parent_of(&path))?;
        Ok(fs_err::write(path, bytes)?)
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

fn offer(input: String, trial: &Trial) -> Offer {
    Offer {
        input,
        size: trial.case.size_label(),
        verdict: trial.verdict(),
        expected: trial.expected.excerpt(),
        actual: trial.run.output.excerpt(),
    }
}
