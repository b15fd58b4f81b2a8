//! Finds a case that rejects a solution which a set of tests let through.

use std::path::PathBuf;

use rayon::ThreadPool;

use crate::engine::{Search, SearchPlan, Subject, Trial};
use crate::model::{Case, Fault, Offer, Output, Result, Selection, Verdict};
use crate::problem::Problem;
use crate::support::{files, interrupt};
use crate::testset::TestCase;

/// A test need not be minimal, and one audit may shrink dozens.
const MAX_SHRINK_CALLS: u64 = 1_000;

pub struct OfferSearch<'a> {
    problem: &'a Problem,
    seed: u64,
    cases: Option<u64>,
    /// Cases that were chosen for their strength, to try before the stream.
    strong: Vec<TestCase>,
    offered: Vec<Case>,
    /// The report's.
    folder: Option<PathBuf>,
}

impl<'a> OfferSearch<'a> {
    pub fn new(
        problem: &'a Problem,
        seed: u64,
        cases: Option<u64>,
        strong: Vec<TestCase>,
        folder: Option<PathBuf>,
    ) -> Self {
        Self { problem, seed, cases, strong, offered: Vec::new(), folder }
    }

    /// Offers an earlier case again where it can, so that few new tests mend the set.
    pub fn offer(&mut self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Offer>> {
        if let Some(earlier) = self.earlier(subject)? {
            return Ok(Some(earlier));
        }
        let found = match first_failure(subject, self.strong.iter().map(|test| test.case(self.problem)))? {
            Some((_, trial)) => Some(trial),
            None if !self.problem.makes_cases() => None,
            None => self.search(subject, threads)?,
        };
        found.map(|trial| self.save(&self.shrunk(subject, trial)?)).transpose()
    }

    pub(super) fn earlier(&self, subject: Subject<'_>) -> Result<Option<Offer>> {
        Ok(first_failure(subject, self.offered.iter().cloned().map(Ok))?.map(|(place, trial)| offer(place, &trial)))
    }

    pub(super) fn save(&mut self, trial: &Trial) -> Result<Offer> {
        self.save_case(&trial.case, &trial.expected)?;
        Ok(offer(self.offered.len() - 1, trial))
    }

    /// Gives the name of its file.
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

    fn search(&self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Trial>> {
        let stream = self.problem.stream(&Selection { seed: self.seed, ..Selection::default() })?;
        let plan = SearchPlan::new(subject, &*stream, self.cases, None);
        Ok(Search::new(subject, &*stream, plan).next_hit(threads, &|_, _| {})?.map(|hit| hit.trial))
    }

    /// A case that breaks a limit stays large: shrunk, it would break it only just, and on this machine.
    pub(super) fn shrunk(&self, subject: Subject<'_>, trial: Trial) -> Result<Trial> {
        let Some(fault @ Fault { verdict: Verdict::WrongAnswer | Verdict::RuntimeError, .. }) = &trial.fault else {
            return Ok(trial);
        };
        let finding =
            subject.shrunk_finding(&trial, fault, Some(subject.default_shrink_budget().min(MAX_SHRINK_CALLS)))?;
        interrupt::check()?;
        let shrunk = subject.trial(self.problem.inputs.read("the shrunk case", &finding.input)?)?;
        Ok(if shrunk.fault.is_some() { shrunk } else { trial })
    }
}

fn first_failure(subject: Subject<'_>, cases: impl Iterator<Item = Result<Case>>) -> Result<Option<(usize, Trial)>> {
    for (place, case) in cases.enumerate() {
        interrupt::check()?;
        let trial = subject.trial(case?)?;
        if trial.fault.is_some() {
            return Ok(Some((place, trial)));
        }
    }
    Ok(None)
}

fn file_name(place: usize) -> String {
    format!("offered/offered-{:02}.in", place + 1)
}

fn offer(place: usize, trial: &Trial) -> Offer {
    Offer {
        input: file_name(place),
        size: trial.case.size_label(),
        verdict: trial.verdict(),
        expected: trial.expected.excerpt(),
        actual: trial.run.output.excerpt(),
    }
}
