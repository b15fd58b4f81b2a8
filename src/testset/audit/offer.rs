//! Finds a case that rejects a solution which a set of tests let through.

use rayon::ThreadPool;

use crate::engine::{Search, SearchPlan, Subject, Trial};
use crate::interrupt;
use crate::model::{Case, Fault, Offer, Result, Selection, Verdict};
use crate::problem::Problem;
use crate::testset::TestCase;

/// A test need not be minimal, and one audit may shrink dozens.
const MOST_SHRINK_CALLS: u64 = 1_000;

pub struct OfferSearch<'a> {
    problem: &'a Problem,
    seed: u64,
    cases: Option<u64>,
    /// Cases that were chosen for their strength, to try before the stream.
    strong: Vec<TestCase>,
    offered: Vec<Case>,
}

impl<'a> OfferSearch<'a> {
    pub fn new(problem: &'a Problem, seed: u64, cases: Option<u64>, strong: Vec<TestCase>) -> Self {
        Self { problem, seed, cases, strong, offered: Vec::new() }
    }

    /// Offers an earlier case again where it can, so that few new tests mend the set.
    pub fn offer(&mut self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<(Offer, Trial)>> {
        if let Some((place, trial)) = first_failure(subject, self.offered.iter().cloned().map(Ok))? {
            return Ok(Some((offer(place, &trial), trial)));
        }
        let found = match first_failure(subject, self.strong.iter().map(|test| test.case(self.problem)))? {
            Some((_, trial)) => Some(trial),
            None if self.problem.families().iter().all(|family| family.is_fixed) => None,
            None => self.search(subject, threads)?,
        };
        let Some(trial) = found else { return Ok(None) };
        let trial = self.shrunk(subject, trial)?;
        self.offered.push(trial.case.clone());
        Ok(Some((offer(self.offered.len() - 1, &trial), trial)))
    }

    fn search(&self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Trial>> {
        let stream = self.problem.stream(&Selection { seed: self.seed, ..Selection::default() })?;
        let plan = SearchPlan::new(subject, &*stream, self.cases, None);
        Ok(Search::new(subject, &*stream, plan).next_hit(threads, &|_, _| {})?.map(|hit| hit.trial))
    }

    /// A case that breaks a limit stays large: shrunk, it would break it only just, and on this machine.
    fn shrunk(&self, subject: Subject<'_>, trial: Trial) -> Result<Trial> {
        let Some(fault @ Fault { verdict: Verdict::WrongAnswer | Verdict::RuntimeError, .. }) = &trial.fault else {
            return Ok(trial);
        };
        let finding =
            subject.shrunk_finding(&trial, fault, Some(subject.default_shrink_budget().min(MOST_SHRINK_CALLS)))?;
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

fn offer(place: usize, trial: &Trial) -> Offer {
    Offer {
        input: format!("offered/offered-{:02}.in", place + 1),
        size: trial.case.size_label(),
        verdict: trial.verdict(),
        expected: trial.expected.excerpt(),
        actual: trial.run.output.excerpt(),
    }
}
