//! Judges a set of tests as a judge does, and enters the verdicts in a result.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use itertools::Itertools;
use rayon::ThreadPool;
use tracing::debug_span;

use super::test_loop::{TestRun, run_tests};
use super::{Subject, Trial};
use crate::model::{
    Case, Compared, Fault, Grade, Graded, Grading, Output, Provenance, Result, Run, Score, SolutionResult, Subtask,
    SubtaskResult, TestCase, TestResult, Usage, Verdict,
};
use crate::problem::Problem;
use crate::support::files::{Blob, Hash};
use crate::support::progress::Progress;

/// The part of a test's trial that is kept. A whole trial may be too large to keep for every test.
#[derive(Clone)]
pub struct Judged {
    pub fault: Option<Fault>,
    pub score: Option<Score>,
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

    /// Gives the fault, if the run that shows it was kept. One is for each fault.
    pub fn shown_fault(&self) -> Option<&Fault> {
        self.fault.as_ref().filter(|_| self.run.is_some())
    }

    /// Rebuilds the whole trial of a test that has a `shown_fault`.
    pub fn trial(&self, (case, expected): (Case, Output)) -> Result<Trial> {
        let (run, output) = self.run.as_ref().expect("the first failure of each fault keeps its run");
        let run = Run { output: Output::Bytes(output.bytes()?.into_owned()), ..run.clone() };
        Ok(Trial { case, expected, run, fault: self.fault.clone(), score: self.score, dispute: None })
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
    /// Only the tests that the package's judge would run, which its grading names.
    pub const AS_GRADED: Self = Self { max: 0, ..Self::NEVER };
    const FIRST_FAILURE: Self = Self { counted: Verdict::FAILURES, ..Self::NEVER };
    /// Each time-out costs a whole time limit, so a few are enough.
    pub const FEW_TIME_OUTS: Self = Self { counted: &[Verdict::TimeLimit], max: 3, is_for_each_subtask: true };
}

/// The files of a test, and what else its checker is told.
type Key<'a> = (Hash, Hash, Option<&'a Vec<String>>);

/// The verdicts of one solution so far. A test that several subtasks share runs once.
struct Sheet<'a> {
    subject: Subject<'a>,
    threads: &'a ThreadPool,
    progress: &'a Progress,
    /// Whether the scores of the tests add up to a total.
    counts_points: bool,
    by_key: HashMap<Key<'a>, Judged>,
    /// The tests that have been reached, by name.
    reached: HashMap<&'a str, Key<'a>>,
}

impl<'a> Sheet<'a> {
    fn key(&self, test: &TestCase) -> Key<'a> {
        let arguments = self.subject.problem.given_tests.get(&test.name).map(|given| &given.checker_arguments);
        (test.input.hash, test.answer.hash, arguments)
    }

    fn judge(&mut self, tests: &[&'a TestCase], rule: StopRule<'_>) -> Result<()> {
        let fresh = tests.iter().copied().filter(|test| !self.by_key.contains_key(&self.key(test)));
        let fresh = fresh.unique_by(|test| self.key(test)).collect_vec();
        let keys = fresh.iter().map(|test| self.key(test)).collect_vec();
        let run = judge_each(self, &fresh, rule);
        self.by_key.extend(keys.into_iter().zip(run.results));
        let named = tests.iter().map(|&test| (&*test.name, self.key(test))).collect_vec();
        self.reached.extend(named.into_iter().take_while(|(_, key)| self.by_key.contains_key(key)));
        run.error.map_or(Ok(()), Err)
    }

    fn judge_in_parts(&mut self, tests: &'a [TestCase], rule: StopRule<'_>) -> Result<()> {
        for part in tests.chunk_by(|a, b| !rule.is_for_each_subtask || a.subtask == b.subtask).filter(|_| rule.max > 0)
        {
            // Where each test has points of its own, every test must run.
            let has_shares = |subtask: &Subtask| rule.is_for_each_subtask && subtask.shares.contains_key(&part[0].name);
            let rule = if self.subject.problem.subtasks.iter().any(has_shares) { StopRule::NEVER } else { rule };
            self.judge(&part.iter().collect_vec(), rule)?;
        }
        Ok(())
    }

    /// Runs the further tests that the package's judge would, and gives its grade.
    fn grade(&mut self, grading: &Grading, tests: &'a [TestCase]) -> Result<(Grade, Vec<SubtaskResult>)> {
        let by_name: HashMap<&str, &TestCase> = tests.iter().map(|test| (&*test.name, test)).collect();
        loop {
            let asked = RefCell::new(Vec::new());
            let result = |name: &str| {
                let (test, key) = (by_name[name], self.key(by_name[name]));
                let judged = self.by_key.get(&key)?;
                asked.borrow_mut().push((&*test.name, key));
                Some((judged.verdict(), judged.score))
            };
            match grading.grade(&result, self.subject.problem.grader.as_deref())? {
                Graded::Whole(grade, subtasks) => {
                    self.reached.extend(asked.take());
                    return Ok((grade, subtasks));
                }
                Graded::Needs(names, stops) => {
                    let rule = if stops { StopRule::FIRST_FAILURE } else { StopRule::NEVER };
                    self.judge(&names.iter().map(|name| by_name[name]).collect_vec(), rule)?;
                }
            }
        }
    }
}

/// Gives the package's rules for a grade, if these are its own tests.
pub fn grading_of<'a>(problem: &'a Problem, tests: &[TestCase]) -> Option<&'a Grading> {
    let is_given =
        |test: &TestCase| test.provenance == Provenance::JudgeTest && problem.given_tests.contains_key(&test.name);
    let are_given = tests.len() == problem.given_tests.len() && tests.iter().all(is_given);
    problem.grading.as_deref().filter(|_| are_given)
}

/// Judges the tests, fills in `result`, and gives the tests that were run, in order.
pub fn judge_set<'a>(
    subject: Subject<'_>,
    tests: &'a [TestCase],
    rule: StopRule<'_>,
    threads: &ThreadPool,
    result: &mut SolutionResult,
    progress: &Progress,
) -> TestRun<(Judged, &'a TestCase)> {
    let (began, grading) = (Instant::now(), grading_of(subject.problem, tests));
    let counts_points = grading.is_some() || tests.iter().any(|test| test.subtask.is_some());
    let mut sheet =
        Sheet { subject, threads, progress, counts_points, by_key: HashMap::new(), reached: HashMap::new() };
    let graded = sheet.judge_in_parts(tests, rule).and_then(|()| grading.map(|it| sheet.grade(it, tests)).transpose());
    let outcome = |test: &TestCase| sheet.by_key.get(sheet.reached.get(&*test.name)?);
    let entry = |test: &TestCase| TestResult {
        name: test.name.clone(),
        verdict: outcome(test).map_or(Verdict::Skipped, Judged::verdict),
        score: outcome(test).and_then(|judged| judged.score),
        usage: outcome(test).and_then(|judged| judged.usage).map(Into::into),
        subtask: test.subtask.clone(),
        shape: None,
    };
    let judged = tests.iter().filter_map(|test| Some((outcome(test)?.clone(), test))).collect_vec();
    (result.cases, result.seconds) = (judged.len() as u64, began.elapsed().as_secs_f64());
    result.tests = tests.iter().map(entry).collect();
    if let Ok(Some((grade, subtasks))) = &graded {
        (result.grade, result.subtasks) = (Some(*grade), subtasks.clone());
    }
    TestRun { results: judged, error: graded.err() }
}

fn judge_each(sheet: &Sheet<'_>, tests: &[&TestCase], rule: StopRule<'_>) -> TestRun<Judged> {
    let &Sheet { subject, threads, progress, counts_points, .. } = sheet;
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
        let trial = subject.trial_in_set(case, expected, counts_points)?;
        progress.advance();
        let differs_in_spacing = subject.passes_despite_spacing(&trial);
        let compared =
            (trial.fault.is_none() && subject.solver.is_program()).then(|| Compared::of(&trial.case, test.is_sample));
        let Trial { mut run, fault, score, .. } = trial;
        let (usage, output) = (run.usage, std::mem::replace(&mut run.output, Output::Word("")));
        let output = fault.iter().find(|fault| is_first(index, fault)).map(|_| Blob::keep(&output.bytes()));
        Ok(Judged {
            fault,
            score,
            usage,
            differs_in_spacing,
            compared,
            run: output.transpose()?.map(|output| (run, output)),
        })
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
