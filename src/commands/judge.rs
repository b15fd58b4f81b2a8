//! Runs programs on fixed tests, as a judge would.

use std::path::PathBuf;

use itertools::Itertools;
use rayon::ThreadPool;

use super::hand_back::{SecretTests, hand_back};
use super::recorder::Recorder;
use super::{Finished, ReportPaths, Submissions, time_limit};
use crate::budgets::SelectionBudget;
use crate::findings::finding;
use crate::judging::{SPACING_NOTE, StopRule, Subject, TestRun, judge_set, scores};
use crate::model::{Compared, Culprit, Error, Fault, Provenance, Result, Subtask, TestCase, TestResult, Verdict};
use crate::problem::Problem;
use crate::support::progress::Progress;
use crate::testset;

const SHRINK_ADVICE: &str = "; `gridstress shrink` makes it smaller";

pub struct JudgeRequest {
    /// A folder of tests to run instead of the problem's judge data.
    pub tests: Option<PathBuf>,
    pub keep_going: bool,
    pub threads: ThreadPool,
}

pub fn run(
    problem: &Problem,
    submissions: &Submissions,
    request: &JudgeRequest,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    let threads = &request.threads;
    let tests = match &request.tests {
        Some(folder) => testset::read_tests(problem, folder)?,
        None if !problem.given_tests.is_empty() && !problem.has_secret_tests() && !problem.makes_cases() => bail!(
            "{} has no secret test, so a pass would mean little; run its generators first, or name the samples with --tests",
            problem.label
        ),
        None => problem
            .require_all_tests()
            .and_then(|()| threads.install(|| testset::default_tests(problem, SelectionBudget::minimal())))?,
    };
    let is_tested = |subtask: &&Subtask| tests.iter().any(|test| subtask.counts(test.subtask.as_deref()));
    if let Some(Subtask { name, .. }) = problem.subtasks.iter().find(|it| it.points > 0.0 && !is_tested(it))
        && tests.iter().any(|test| test.subtask.is_some())
    {
        bail!("subtask `{name}` has no test that is not a sample, so no score would be right; add one");
    }
    let problem = &threads.install(|| time_limit::resolve(problem))?;
    let built = submissions.build_all(problem, threads)?;
    let mut recorder = Recorder::begin(submissions.report("judge", problem), report_paths)?;
    let secrets = SecretTests::of(problem, &tests, request.tests.as_deref());
    // Without points, the mark in the CSV counts passed tests, so every test must run.
    let is_marked = report_paths.csv.is_some() || submissions.students.iter().any(|student| student.id.is_some());
    let has_points = !problem.subtasks.is_empty() || problem.grading.as_ref().is_some_and(|it| it.has_scores);
    let counts_tests = is_marked && (!has_points || request.tests.is_some());
    let stop_rule = if request.keep_going || counts_tests { StopRule::NEVER } else { StopRule::FEW_TIME_OUTS };
    for submission in &built {
        // The work runs on a thread of the pool, so that memory which that thread freed after a large test is reused.
        recorder.examine(submission, |recorder, subject| {
            threads.install(|| {
                let smallest = judge(recorder, subject, (&tests, &secrets), stop_rule, threads)?;
                let Some(smallest) = smallest.filter(|_| !submissions.students.is_empty()) else { return Ok(()) };
                hand_back(recorder, subject, smallest, &secrets)
            })
        });
    }
    Ok(recorder.finish())
}

/// Judges one program, and saves the first test that fails in each way. It returns the smallest test with a wrong
/// answer or a crash, since those faults are quick to shrink.
fn judge<'a>(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    (tests, secrets): (&'a [TestCase], &SecretTests),
    stop_rule: StopRule<'_>,
    threads: &ThreadPool,
) -> Result<Option<(&'a TestCase, Fault)>> {
    let progress = Progress::new(&recorder.result().solution, tests.len() as u64, None);
    let TestRun { results: judged, error } =
        judge_set(subject, tests, stop_rule, threads, recorder.result(), &progress);
    // The answer file of a sample has been checked against the reference, unless the sample is a package's.
    let is_open = |test: &TestCase| !test.is_sample || test.provenance == Provenance::JudgeTest;
    for (one, test) in judged.iter().filter(|(one, test)| one.fault.is_some() && is_open(test)) {
        let (case, expected) = subject.problem.load(test)?;
        // A score that counts a disputed test is unsound for every program, so this ends the run.
        if let Some(dispute) =
            subject.problem.answers.dispute(&case, &expected, Some((subject.solver, one.verdict())))?
        {
            return Err(dispute.error(Culprit::Answer).on(&case.text()));
        }
    }
    let result = recorder.result();
    result.slowest = TestResult::slowest(result.tests.iter().filter(|test| test.verdict != Verdict::Skipped).cloned());
    if result.grade.is_none() {
        result.subtasks = scores(subject.problem, &result.tests);
    }
    result.compared = judged.iter().try_fold(Compared::default(), |mut all, (one, _)| {
        all.add(one.compared.as_ref()?);
        Some(all)
    });
    result.notes.extend(judged.iter().any(|(test, _)| test.differs_in_spacing).then(|| SPACING_NOTE.to_owned()));
    if error.is_none() && judged.len() < tests.len() {
        result.notes.push(format!("stopped after {} time-outs; --keep-going runs every test", stop_rule.max));
    } else if matches!(error, Some(Error::Interrupted)) && judged.iter().all(|(test, _)| test.fault.is_none()) {
        result.message = Some("the run was interrupted before its last test".to_owned());
    }
    let mut recorded: Vec<&Fault> = Vec::new();
    // The first failure that is recorded gives the verdict, so the one that the package's judge names comes first.
    let named = result.grade.map(|grade| grade.verdict);
    for (one, test) in judged.iter().sorted_by_key(|(one, _)| Some(one.verdict()) != named) {
        let Some(fault) = one.shown_fault().filter(|fault| !recorded.contains(fault)) else { continue };
        recorded.push(fault);
        let mut finding = finding(subject, &one.trial(subject.problem.load(test)?)?, fault);
        finding.failure.occurrences = judged.iter().filter(|(other, _)| other.fault == one.fault).count() as u64;
        finding.failure.secret = secrets.holds(test.input.hash);
        let can_shrink = recorder.report.students.is_empty() && subject.problem.has_reference();
        let advice = if can_shrink { SHRINK_ADVICE } else { "" };
        finding.failure.notes.insert(0, format!("This is test {}{advice}.", test.name));
        recorder.record(&mut finding);
    }
    let failed = judged.into_iter().filter_map(|(one, test)| Some((test, one.fault?)));
    let quick = failed.filter(|(_, fault)| !fault.verdict.is_broken_limit());
    error.map_or_else(|| Ok(quick.min_by_key(|(test, _)| test.input.length)), Err)
}
