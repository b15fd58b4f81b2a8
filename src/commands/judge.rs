//! Runs programs on fixed tests, as a judge would.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use itertools::Itertools;
use rayon::ThreadPool;

use super::hand_back::hand_back;
use super::recorder::Recorder;
use super::{Finished, ReportPaths, Submissions};
use crate::engine::{Judged, SPACING_NOTE, StopRule, Subject, judge_all};
use crate::model::{Error, Fault, Result, SolutionResult, Subtask, SubtaskResult, TestResult, Verdict};
use crate::problem::Problem;
use crate::runner::Options;
use crate::support::progress::Progress;
use crate::testset::{self, TestCase};

const SHRINK_ADVICE: &str = "; `gridstress shrink` makes it smaller";

pub struct Job {
    /// In place of the problem's judge data.
    pub tests: Option<PathBuf>,
    pub keep_going: bool,
    /// For each student of a class.
    pub shrink_budget: Option<u64>,
    pub threads: ThreadPool,
}

pub fn run(problem: &Problem, submissions: &Submissions, job: &Job, places: &ReportPaths) -> Result<Finished> {
    let threads = &job.threads;
    let (tests, warnings) = match &job.tests {
        Some(folder) => testset::read_tests(problem, folder)?,
        None => (threads.install(|| testset::default_tests(problem, true))?, Vec::new()),
    };
    let built = submissions.build_all(problem, threads)?;
    let mut report = submissions.report("judge");
    report.notes.extend(warnings);
    let mut recorder = Recorder::begin(report, places)?;
    let patience = if job.keep_going { StopRule::ENDLESS } else { StopRule::FEW_TIME_OUTS };
    let warm =
        Submissions { options: Options { is_judging: false, ..submissions.options.clone() }, ..submissions.clone() };
    for (submission, named) in built.iter().zip(&submissions.named) {
        // On a thread of the pool, which has the memory of a large test to use again.
        recorder.examine(submission, |recorder, subject| {
            threads.install(|| {
                let smallest = judge(recorder, subject, &tests, patience, threads)?;
                let Some(smallest) = smallest.filter(|_| !submissions.students.is_empty()) else { return Ok(()) };
                let again = warm.build(problem, named)?;
                hand_back(recorder, again.subject().unwrap_or(subject), smallest, job.shrink_budget)
            })
        });
    }
    Ok(recorder.finish())
}

/// Fills the open result. The first test that fails in each way is saved. Gives the smallest test with a wrong answer or
/// a crash, which are quick to shrink.
fn judge<'a>(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    tests: &'a [TestCase],
    patience: StopRule<'_>,
    threads: &ThreadPool,
) -> Result<Option<(&'a TestCase, Fault)>> {
    let progress = Progress::new(&recorder.result().solution, tests.len() as u64, None);
    let (judged, error) = run_tests(subject, tests, patience, threads, recorder.result(), &progress);
    let result = recorder.result();
    result.slowest = TestResult::slowest(result.tests.iter().filter(|test| test.verdict != Verdict::Skipped).cloned());
    result.subtasks = scores(subject.problem, &result.tests);
    result.notes.extend(judged.iter().any(|(test, _)| test.differs_in_spacing).then(|| SPACING_NOTE.to_owned()));
    if error.is_none() && judged.len() < tests.len() {
        result.notes.push(format!("stopped after {} time-outs; --keep-going runs every test", patience.most));
    } else if matches!(error, Some(Error::Interrupted)) && judged.iter().all(|(test, _)| test.fault.is_none()) {
        result.message = Some("the run was interrupted before its last test".to_owned());
    }
    let mut recorded: Vec<&Fault> = Vec::new();
    for (one, test) in &judged {
        let Some(fault) = one.fault.as_ref().filter(|fault| !recorded.contains(fault)) else { continue };
        recorded.push(fault);
        let mut finding = subject.finding(&one.trial(test.load(subject.problem)?)?, fault);
        finding.failure.occurrences = judged.iter().filter(|(other, _)| other.fault == one.fault).count() as u64;
        let advice =
            if recorder.report.students.is_empty() && subject.problem.has_reference() { SHRINK_ADVICE } else { "" };
        finding.failure.notes.insert(0, format!("This is test {}{advice}.", test.name));
        recorder.record(&mut finding);
    }
    let failed = judged.into_iter().filter_map(|(one, test)| Some((test, one.fault?)));
    let quick = failed.filter(|(_, fault)| !fault.verdict.is_broken_limit());
    error.map_or_else(|| Ok(quick.min_by_key(|(test, _)| test.input.length)), Err)
}

/// Nothing, where the tests belong to no subtasks.
pub fn scores(problem: &Problem, tests: &[TestResult]) -> Vec<SubtaskResult> {
    let is_scored = tests.iter().any(|test| test.subtask.is_some());
    problem.subtasks.iter().filter(|_| is_scored).map(|subtask| subtask.score(tests)).collect()
}

/// Enters each test's verdict in `result`, and gives those that were run.
pub fn run_tests<'a>(
    subject: Subject<'_>,
    tests: &'a [TestCase],
    patience: StopRule<'_>,
    threads: &ThreadPool,
    result: &mut SolutionResult,
    progress: &Progress,
) -> (Vec<(Judged, &'a TestCase)>, Option<Error>) {
    let (began, problem) = (Instant::now(), subject.problem);
    // Subtasks share tests, and each is run once.
    let key = |test: &TestCase| {
        let arguments = problem.given_tests.get(&test.name).map(|given| &given.checker_arguments);
        (test.input.hash, test.answer.hash, arguments)
    };
    let (mut by_key, mut judged, mut error) = (HashMap::new(), Vec::new(), None);
    for part in tests.chunk_by(|a, b| !patience.is_for_each_subtask || a.subtask == b.subtask) {
        let is_shared = |subtask: &Subtask| patience.is_for_each_subtask && subtask.shares.contains_key(&part[0].name);
        let patience = if problem.subtasks.iter().any(is_shared) { StopRule::ENDLESS } else { patience };
        let fresh =
            part.iter().filter(|test| !by_key.contains_key(&key(test))).unique_by(|test| key(test)).collect_vec();
        let load = |place: usize| fresh[place].load(problem);
        let own;
        (own, error) = judge_all(subject, fresh.len(), load, patience, threads, &|| progress.advance());
        by_key.extend(fresh.iter().map(|test| key(test)).zip(own));
        judged.extend(part.iter().map_while(|test| Some((by_key.get(&key(test))?.clone(), test))));
        if error.is_some() {
            break;
        }
    }
    (result.cases, result.seconds) = (judged.len() as u64, began.elapsed().as_secs_f64());
    let mut outcomes = judged.iter().peekable();
    let entry = |test: &TestCase| {
        let own = outcomes.next_if(|(_, run)| std::ptr::eq(*run, test)).map(|(judged, _)| judged);
        TestResult {
            name: test.name.clone(),
            verdict: own.map_or(Verdict::Skipped, Judged::verdict),
            usage: own.and_then(|judged| judged.usage).map(Into::into),
            subtask: test.subtask.clone(),
            shape: None,
        }
    };
    result.tests = tests.iter().map(entry).collect();
    (judged, error)
}
