//! Runs programs on fixed tests, as a judge would.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use rayon::ThreadPool;

use super::recorder::Recorder;
use super::{Entrants, Finished, Places};
use crate::engine::{Judged, Patience, SPACING_NOTE, Subject, judge_all};
use crate::model::{Error, Fault, Report, Result, SolutionResult, TestResult, Verdict};
use crate::problem::Problem;
use crate::report::progress::Progress;
use crate::testset::{self, TestCase};

pub fn run(
    problem: &Problem,
    entrants: &Entrants,
    folder: Option<&Path>,
    keep_going: bool,
    threads: &ThreadPool,
    places: &Places,
) -> Result<Finished> {
    let (tests, warnings) = match folder {
        Some(folder) => testset::read_tests(problem, folder)?,
        None => (testset::default_tests(problem)?, Vec::new()),
    };
    let contenders = entrants.build_all(problem, threads)?;
    let report = Report { notes: [entrants.notes(), warnings].concat(), ..Report::new("judge", None) };
    let mut recorder = Recorder::begin(report, places)?;
    let patience = if keep_going { Patience::ENDLESS } else { Patience::FEW_TIME_OUTS };
    for contender in &contenders {
        // On a thread of the pool, which has the memory of a large test to use again.
        recorder.examine(contender, |recorder, subject| {
            threads.install(|| judge(recorder, subject, &tests, patience, threads))
        });
    }
    Ok(recorder.finish())
}

/// Fills the open result. The first test that fails in each way is saved.
fn judge(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    tests: &[TestCase],
    patience: Patience<'_>,
    threads: &ThreadPool,
) -> Result<()> {
    let progress = Progress::new(&recorder.result().solution, tests.len() as u64, None);
    let (judged, error) = run_tests(subject, tests, patience, threads, recorder.result(), &progress);
    let result = recorder.result();
    let cpu_seconds = |test: &&TestResult| test.usage.map_or(0.0, |usage| usage.cpu_seconds);
    result.slowest =
        result.tests[..judged.len()].iter().max_by(|a, b| cpu_seconds(a).total_cmp(&cpu_seconds(b))).cloned();
    result.notes.extend(judged.iter().any(|test| test.differs_in_spacing).then(|| SPACING_NOTE.to_owned()));
    if error.is_none() && judged.len() < tests.len() {
        result.notes.push(format!("stopped after {} time-outs; --keep-going runs every test", patience.most));
    } else if matches!(error, Some(Error::Interrupted)) && judged.iter().all(|test| test.fault.is_none()) {
        result.message = Some("the run was interrupted before its last test".to_owned());
    }
    let mut recorded: Vec<&Fault> = Vec::new();
    for (one, test) in judged.iter().zip(tests) {
        let Some(fault) = one.fault.as_ref().filter(|fault| !recorded.contains(fault)) else { continue };
        recorded.push(fault);
        let mut finding = subject.finding(&one.trial(test.load(subject.problem)?)?, fault);
        finding.failure.occurrences = judged.iter().filter(|other| other.fault == one.fault).count() as u64;
        finding.failure.notes.insert(0, format!("This is test {}; `gridstress shrink` makes it smaller.", test.name));
        recorder.record(&mut finding);
    }
    error.map_or(Ok(()), Err)
}

/// Enters each test's verdict in `result`.
pub fn run_tests(
    subject: Subject<'_>,
    tests: &[TestCase],
    patience: Patience<'_>,
    threads: &ThreadPool,
    result: &mut SolutionResult,
    progress: &Progress,
) -> (Vec<Judged>, Option<Error>) {
    let began = Instant::now();
    // Subtasks share tests, and each is run once.
    let key = |test: &TestCase| {
        let arguments = subject.problem.given_tests.get(&test.name).map(|given| &given.checker_arguments);
        (test.input.hash, test.answer.hash, arguments)
    };
    let distinct: Vec<&TestCase> = tests.iter().unique_by(|test| key(test)).collect();
    let load = |place: usize| distinct[place].load(subject.problem);
    let (judged, error) = judge_all(subject, distinct.len(), load, patience, threads, &|| progress.advance());
    let by_key: HashMap<_, Judged> = distinct.iter().map(|test| key(test)).zip(judged).collect();
    let judged: Vec<Judged> = tests.iter().map_while(|test| by_key.get(&key(test)).cloned()).collect();
    (result.cases, result.seconds) = (judged.len() as u64, began.elapsed().as_secs_f64());
    let entry = |(place, test): (usize, &TestCase)| TestResult {
        name: test.name.clone(),
        verdict: judged.get(place).map_or(Verdict::Skipped, Judged::verdict),
        usage: judged.get(place).and_then(|judged| judged.usage).map(Into::into),
        shape: None,
    };
    result.tests = tests.iter().enumerate().map(entry).collect();
    (judged, error)
}
