//! Judges a set of tests as a judge does, and enters the verdicts in a result.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;
use rayon::ThreadPool;
use tracing::debug_span;

use super::test_loop::{TestRun, run_tests};
use super::{Subject, Trial};
use crate::model::{
    Case, Compared, Fault, Mode, Output, Result, Run, SolutionResult, Subtask, SubtaskResult, TestCase, TestResult,
    Usage, Verdict,
};
use crate::problem::Problem;
use crate::support::files::Blob;
use crate::support::progress::Progress;

/// The part of a test's trial that is kept. A whole trial may be too large to keep for every test.
#[derive(Clone)]
pub struct Judged {
    pub fault: Option<Fault>,
    pub usage: Option<Usage>,
    pub differs_in_spacing: bool,
    /// It is set for a test that passes.
    pub compared: Option<Compared>,
    /// Only the first test with each fault keeps its run. The output is kept apart, as it may be large.
    run: Option<(Run, Blob)>,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    /// Rebuilds the whole trial. It may be called only for the first test with each fault.
    pub fn trial(&self, (case, expected): (Case, Output)) -> Result<Trial> {
        let (run, output) = self.run.as_ref().expect("the first failure of each fault keeps its run");
        let run = Run { output: Output::Bytes(output.bytes()?.into_owned()), ..run.clone() };
        Ok(Trial { case, expected, run, fault: self.fault.clone(), dispute: None })
    }
}

/// A solution stops once `max` of its tests have got one of the `counted` verdicts.
#[derive(Clone, Copy)]
pub struct StopRule<'a> {
    pub counted: &'a [Verdict],
    pub max: usize,
    /// The count starts afresh with each subtask.
    pub is_for_each_subtask: bool,
}

impl StopRule<'_> {
    pub const NEVER: Self = Self { counted: &[], max: 1, is_for_each_subtask: false };
    /// Each time-out costs a whole time limit, so a few are enough.
    pub const FEW_TIME_OUTS: Self = Self { counted: &[Verdict::TimeLimit], max: 3, is_for_each_subtask: true };
}

/// Judges the tests, fills in `result`, and gives the tests that were run, in order. A test that several subtasks share
/// runs once.
pub fn judge_set<'a>(
    subject: Subject<'_>,
    tests: &'a [TestCase],
    rule: StopRule<'_>,
    threads: &ThreadPool,
    result: &mut SolutionResult,
    progress: &Progress,
) -> TestRun<(Judged, &'a TestCase)> {
    let (began, problem) = (Instant::now(), subject.problem);
    let key = |test: &TestCase| {
        let arguments = problem.given_tests.get(&test.name).map(|given| &given.checker_arguments);
        (test.input.hash, test.answer.hash, arguments)
    };
    let (mut by_key, mut judged, mut error) = (HashMap::new(), Vec::new(), None);
    for part in tests.chunk_by(|a, b| !rule.is_for_each_subtask || a.subtask == b.subtask) {
        // Where each test has points of its own, every test must run.
        let has_shares = |subtask: &Subtask| rule.is_for_each_subtask && subtask.shares.contains_key(&part[0].name);
        let rule = if problem.subtasks.iter().any(has_shares) { StopRule::NEVER } else { rule };
        let fresh =
            part.iter().filter(|test| !by_key.contains_key(&key(test))).unique_by(|test| key(test)).collect_vec();
        let run = judge_each(subject, &fresh, rule, threads, progress);
        by_key.extend(fresh.iter().map(|test| key(test)).zip(run.results));
        judged.extend(part.iter().map_while(|test| Some((by_key.get(&key(test))?.clone(), test))));
        error = run.error;
        if error.is_some() {
            break;
        }
    }
    (result.cases, result.seconds) = (judged.len() as u64, began.elapsed().as_secs_f64());
    let mut outcomes = judged.iter().peekable();
    let entry = |test: &TestCase| {
        let outcome = outcomes.next_if(|(_, run)| std::ptr::eq(*run, test)).map(|(judged, _)| judged);
        TestResult {
            name: test.name.clone(),
            verdict: outcome.map_or(Verdict::Skipped, Judged::verdict),
            usage: outcome.and_then(|judged| judged.usage).map(Into::into),
            subtask: test.subtask.clone(),
            shape: None,
        }
    };
    result.tests = tests.iter().map(entry).collect();
    TestRun { results: judged, error }
}

fn judge_each(
    subject: Subject<'_>,
    tests: &[&TestCase],
    rule: StopRule<'_>,
    threads: &ThreadPool,
    progress: &Progress,
) -> TestRun<Judged> {
    let seen: Mutex<Vec<(usize, Fault)>> = Mutex::default();
    let is_first = |index: usize, fault: &Fault| {
        let mut seen = seen.lock().expect("no thread panics under the lock");
        let is_first = !seen.iter().any(|(earlier, other)| *earlier < index && other == fault);
        if is_first {
            seen.push((index, fault.clone()));
        }
        is_first
    };
    let judge = |index: usize, test: &&TestCase| {
        let (_span, (case, expected)) = (debug_span!("test", name = ?test.name).entered(), subject.problem.load(test)?);
        let trial = subject.trial_against(case, expected, Mode::Cold)?;
        progress.advance();
        let differs_in_spacing = subject.passes_despite_spacing(&trial);
        let compared =
            (trial.fault.is_none() && subject.solver.is_program()).then(|| Compared::of(&trial.case, test.is_sample));
        let Trial { mut run, fault, .. } = trial;
        let (usage, output) = (run.usage, std::mem::replace(&mut run.output, Output::Word("")));
        let output = fault.iter().find(|fault| is_first(index, fault)).map(|_| Blob::keep(&output.bytes()));
        Ok(Judged { fault, usage, differs_in_spacing, compared, run: output.transpose()?.map(|output| (run, output)) })
    };
    let mut strikes: usize = 0;
    run_tests(tests, Some(threads), judge, |judged| {
        strikes += usize::from(rule.counted.contains(&judged.verdict()));
        strikes == rule.max
    })
}

/// Gives the points earned in each subtask, or nothing if no test belongs to a subtask.
pub fn scores(problem: &Problem, tests: &[TestResult]) -> Vec<SubtaskResult> {
    if tests.iter().all(|test| test.subtask.is_none()) {
        return Vec::new();
    }
    problem.subtasks.iter().map(|subtask| subtask.score(tests)).collect()
}
