//! Measures how strong a set of tests is, and finds cases that would strengthen it. Unlike the other commands, it hopes
//! that wrong solutions fail.

use std::path::PathBuf;

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::recorder::Recorder;
use super::{BuiltSubmission, Finished, ReportPaths, Submissions, time_limit};
use crate::budgets::SelectionBudget;
use crate::findings::finding;
use crate::judging::{StopRule, Subject, grading_of, judge_set, scores};
use crate::model::{
    Audit, ExpectedVerdict, FileFault, Report, Result, Role, SolverEntry, SubtaskResult, Survivor, TestCase, Verdict,
};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset;
use crate::testset::audit::{OfferSearch, add_tests, require_mendable};

pub struct AuditRequest {
    /// A folder of tests to audit instead of the problem's judge data.
    pub tests: Option<PathBuf>,
    /// The seed of the search for new cases that reject what the tests let through.
    pub seed: u64,
    pub is_strict: bool,
    /// Whether the offered tests are added to the audited ones.
    pub adds: bool,
    pub threads: ThreadPool,
}

struct Examination<'a> {
    audit: Audit,
    tests: &'a [TestCase],
    threads: &'a ThreadPool,
    offers: OfferSearch<'a>,
    progress: Progress,
}

pub fn run(
    problem: &Problem,
    submissions: &Submissions,
    request: &AuditRequest,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    if request.adds {
        require_mendable(problem, request.tests.as_deref())?;
    }
    let mut audit = Audit { strict: request.is_strict, ..Audit::default() };
    let default_tests = |budget: SelectionBudget| request.threads.install(|| testset::default_tests(problem, budget));
    // Tests are chosen against the known wrong solutions, as `gen` would, if there is a time limit to run them under.
    let budget = match (problem.known_wrong().next(), &problem.conditions.derivation) {
        (Some(_), None) => problem.budgets.selection.without_mutants(),
        _ => SelectionBudget::minimal(),
    };
    let (tests, problem) = match &request.tests {
        None => (default_tests(budget)?, problem),
        // A derived time limit always comes from the problem's own tests, even when other tests are audited.
        Some(folder) => (audit.inspect(problem, folder)?, &request.threads.install(|| time_limit::resolve(problem))?),
    };
    audit.tests = tests.len();
    let given = if request.tests.is_none() { &tests[..] } else { &[] };
    let prepare =
        || examined(problem).collect_vec().par_iter().with_max_len(1).for_each(|entry| entry.solver.prepare());
    // The submissions are judged even if the tests cannot be checked.
    let (checked, ()) = request.threads.join(|| audit.check_given(problem, given), prepare);
    interrupt::check()?;
    audit.count_situations(problem, &tests, request.seed)?;
    let can_generate = request.tests.is_some() && !problem.families().is_empty();
    let strong = if can_generate { default_tests(SelectionBudget::minimal())? } else { Vec::new() };
    let progress =
        Progress::new("audit", ((examined(problem).count() + submissions.named.len()) * tests.len()) as u64, None);
    let report = Report { notes: submissions.notes(problem), ..Report::new("audit", Some(request.seed)) };
    let mut recorder = Recorder::begin(report, report_paths)?;
    let offers = OfferSearch::new(problem, request.seed, strong, recorder.folder.clone(), request.tests.is_none());
    let mut examination = Examination { audit, tests: &tests, threads: &request.threads, offers, progress };
    let outcome = request.threads.install(|| {
        // The solutions that set a derived time limit run first. Their results give the limit, so they need not run
        // twice.
        for entry in examined(problem).filter(|entry| time_limit::bounds_time_limit(entry)) {
            examination.examine_solver(&mut recorder, problem, entry)?;
        }
        let timed =
            [&recorder.report.results[..], &time_limit::time_in_part(problem, &tests, &request.threads)?].concat();
        let problem = &time_limit::resolve_by(problem, &timed)?;
        for entry in examined(problem).filter(|entry| !time_limit::bounds_time_limit(entry)) {
            examination.examine_solver(&mut recorder, problem, entry)?;
        }
        for submission in submissions.build_all(problem, &request.threads)? {
            recorder.examine(&submission, |recorder, subject| examination.run(recorder, subject, None));
        }
        checked?;
        if recorder.error.is_some() {
            return Ok(());
        }
        examination.find_gaps(problem, request.seed)?;
        if request.adds {
            let added = add_tests(problem, request.tests.as_deref(), &examination.offers.offered)?;
            examination.audit.added = added.iter().map(|path| path.display().to_string()).collect();
        }
        Ok(())
    });
    recorder.error = recorder.error.or(outcome.err());
    recorder.report.audit = Some(examination.audit);
    recorder.take_notes(problem);
    Ok(recorder.finish())
}

/// Lists the problem's own solutions that are known to be wrong or that have an expected verdict.
fn examined(problem: &Problem) -> impl Iterator<Item = &SolverEntry> {
    problem.solvers.iter().filter(|entry| entry.role == Role::Faulty || entry.expectation.is_some())
}

impl Examination<'_> {
    fn find_gaps(&mut self, problem: &Problem, seed: u64) -> Result<()> {
        let budget = problem.budgets.selection;
        if budget.mutants == 0 && !problem.makes_cases() {
            return Ok(());
        }
        self.progress.remark("trying mutants");
        self.audit.find_gaps(problem, seed, self.tests, &mut self.offers)
    }

    fn examine_solver(&mut self, recorder: &mut Recorder, problem: &Problem, entry: &SolverEntry) -> Result<()> {
        let mut submission = BuiltSubmission::named(problem, &entry.name)?;
        submission.result.filed_under = entry.expectation.as_ref().map(|expectation| expectation.name.clone());
        recorder.examine(&submission, |recorder, subject| self.run(recorder, subject, Some(entry)));
        interrupt::check()
    }

    /// Records the first test that rejects the solution. If none does though one should, it searches for a case to
    /// offer.
    fn run(&mut self, recorder: &mut Recorder, subject: Subject<'_>, entry: Option<&SolverEntry>) -> Result<()> {
        // An expected verdict describes the package's own tests. On other tests, it holds only for the solutions that
        // set the time limit.
        let expectation = entry
            .and_then(|entry| entry.expectation.as_ref())
            .filter(|expectation| self.audit.folder.is_none() || expectation.bounds_time_limit);
        let is_graded = grading_of(subject.problem, self.tests).is_some();
        let deciding =
            expectation.filter(|expectation| expectation.earns.is_none()).map(ExpectedVerdict::deciding_verdicts);
        let stop_rule = match &deciding {
            Some(_) if is_graded && expectation.is_some_and(|it| !it.grade.is_empty()) => StopRule::AS_GRADED,
            Some(counted) => StopRule { counted, ..StopRule::NEVER },
            None if subject.solver.is_program() => StopRule::FEW_TIME_OUTS,
            None => StopRule::NEVER,
        };
        let judged =
            judge_set(subject, self.tests, stop_rule, self.threads, recorder.result(), &self.progress).complete()?;
        let solution = recorder.result().solution.clone();
        let breach = expectation.map(|it| it.breach_by(recorder.result(), &subject.problem.subtasks));
        // A failing test that costs nothing, as a sample may, is no rejection.
        let grade = recorder.result().grade.filter(|_| expectation.is_some_and(|it| !it.grade.is_empty()));
        let is_flawless =
            grade.is_some_and(|it| it.verdict == Verdict::Accepted && !it.loses_points() && breach == Some(None));
        let faults = judged.iter().filter_map(|(judged, test)| Some((judged, judged.shown_fault()?, test)));
        let first = faults.find_or_first(|(_, fault, _)| grade.is_none_or(|grade| grade.verdict == fault.verdict));
        if let Some((judged, fault, test)) = first.filter(|_| !is_flawless) {
            let mut finding = finding(subject, &judged.trial(subject.problem.load(test)?)?, fault);
            finding.failure.notes.insert(0, format!("This is test {}.", test.name));
            recorder.record(&mut finding);
            let Some(mut message) = breach.flatten() else { return Ok(()) };
            let earns = expectation.and_then(|expectation| expectation.earns.as_ref());
            let is_unearned = |one: &SubtaskResult| {
                one.verdict == Verdict::Accepted && earns.is_some_and(|all| !all.contains(&one.name))
            };
            for subtask in scores(subject.problem, &recorder.result().tests).into_iter().filter(is_unearned) {
                let offer = self.offers.offer(subject, Some(&subtask.name), self.threads)?;
                message.extend(
                    offer.map(|offer| format!("; in {}, it gets {} on {}", subtask.name, offer.verdict, offer.input)),
                );
            }
            self.audit.misfiled.push(FileFault { path: solution, message });
            return Ok(());
        } else if breach == Some(None) {
            return Ok(());
        } else if let Some(message) = breach.flatten().filter(|_| expectation.is_some_and(|it| !it.must_fail())) {
            self.audit.misfiled.push(FileFault { path: solution, message });
            return Ok(());
        }
        let description = entry.map(|entry| entry.description.clone()).unwrap_or_default();
        // The survivor is listed before the search, so that it stays in the report if the search is interrupted.
        self.audit.survivors.push(Survivor { solution, description, offer: None });
        let offer = self.offers.offer(subject, None, self.threads)?;
        if let Some(survivor) = self.audit.survivors.last_mut() {
            survivor.offer = offer;
        }
        Ok(())
    }
}
