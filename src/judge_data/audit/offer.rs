//! Finds a case that rejects a solution which a set of tests let through.

use std::time::{Duration, Instant};

use rayon::ThreadPool;
use serde::Serialize;

use crate::engine::{Search, SearchPlan, Subject, Trial};
use crate::interrupt;
use crate::judge_data::TestCase;
use crate::model::{Case, Fault, Problem, Result, Selection, Shard, Verdict};

/// A test need not be minimal, and one audit may shrink dozens.
const MOST_SHRINK_CALLS: u64 = 1_000;

const SOLVER_CASES: u64 = 50_000;
const PROGRAM_CASES: u64 = 5_000;
const PROGRAM_TIME: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub struct Offer {
    /// Relative to the report's folder. The answer lies beside it, as `.out`.
    pub input: String,
    pub size: String,
    pub verdict: Verdict,
    pub expected: String,
    pub actual: String,
    #[serde(skip)]
    pub input_bytes: Vec<u8>,
    #[serde(skip)]
    pub answer_bytes: Vec<u8>,
}

pub struct Scout<'a> {
    problem: &'a dyn Problem,
    seed: u64,
    cases: Option<u64>,
    /// Cases that were chosen for their strength, to try before the stream.
    strong: Vec<TestCase>,
    offered: Vec<Case>,
}

impl<'a> Scout<'a> {
    pub fn new(problem: &'a dyn Problem, seed: u64, cases: Option<u64>, strong: Vec<TestCase>) -> Self {
        Self { problem, seed, cases, strong, offered: Vec::new() }
    }

    /// Offers an earlier case again where it can, so that few new tests mend the set.
    pub fn offer(&mut self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Offer>> {
        if let Some((place, trial)) = first_failure(subject, self.offered.iter().cloned().map(Ok))? {
            return Ok(Some(offer(place, &trial)));
        }
        let found = match first_failure(subject, self.strong.iter().map(|test| test.case(self.problem)))? {
            Some((_, trial)) => Some(trial),
            None if self.problem.families().is_empty() => None,
            None => self.search(subject, threads)?,
        };
        let Some(trial) = found else { return Ok(None) };
        let trial = self.shrunk(subject, trial)?;
        self.offered.push(trial.case.clone());
        Ok(Some(offer(self.offered.len() - 1, &trial)))
    }

    fn search(&self, subject: Subject<'_>, threads: &ThreadPool) -> Result<Option<Trial>> {
        let stream = self.problem.stream(&Selection { seed: self.seed, ..Selection::default() })?;
        let (cases, deadline) = match self.cases {
            Some(cases) => (cases, None),
            None if subject.solver.is_program() => (PROGRAM_CASES, Some(Instant::now() + PROGRAM_TIME)),
            None => (SOLVER_CASES, None),
        };
        let plan = SearchPlan { shard: Shard::WHOLE, end_index: cases.min(stream.end().unwrap_or(u64::MAX)), deadline };
        Ok(Search::new(subject, &*stream, plan).next_hit(threads, &|_, _| {})?.map(|hit| hit.trial))
    }

    /// A case that breaks a limit stays large: shrunk, it would break it only just, and on this machine.
    fn shrunk(&self, subject: Subject<'_>, trial: Trial) -> Result<Trial> {
        let Some(fault @ Fault { verdict: Verdict::WrongAnswer | Verdict::RuntimeError, .. }) = &trial.fault else {
            return Ok(trial);
        };
        let finding = subject.shrunk_finding(&trial, fault, subject.default_shrink_budget().min(MOST_SHRINK_CALLS))?;
        interrupt::check()?;
        let shrunk = subject.trial(self.problem.read("the shrunk case", &finding.input)?)?;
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
        input_bytes: trial.case.text(),
        answer_bytes: trial.expected.bytes().into_owned(),
    }
}
