//! How strong a set of tests is, and what would make it stronger. Here a solution that fails is good news.

use std::path::PathBuf;
use std::time::Duration;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::judge::run_tests;
use super::recorder::Recorder;
use super::{BuiltSubmission, Finished, ReportPaths, Submissions, time_limit};
use crate::engine::{StopRule, Subject};
use crate::model::{Audit, Error, FileFault, Filing, Report, Result, Role, SolverEntry, Survivor};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset::audit::OfferSearch;
use crate::testset::{self, Order, TestCase};

pub struct Job {
    /// In place of the problem's judge data.
    pub tests: Option<PathBuf>,
    /// Of the search for cases to offer.
    pub seed: u64,
    pub cases: Option<u64>,
    pub mutants: usize,
    pub is_strict: bool,
    pub threads: ThreadPool,
}

struct Examination<'a> {
    audit: Audit,
    tests: &'a [TestCase],
    threads: &'a ThreadPool,
    offers: OfferSearch<'a>,
    progress: Progress,
}

pub fn run(problem: &Problem, submissions: &Submissions, job: &Job, places: &ReportPaths) -> Result<Finished> {
    let mut audit = Audit { strict: job.is_strict, ..Audit::default() };
    let default_tests = |is_hasty: bool| job.threads.install(|| testset::default_tests(problem, is_hasty));
    let is_hasty = problem.known_wrong().next().is_none() || problem.conditions.pending().is_some();
    let tests = job.tests.as_ref().map_or_else(|| default_tests(is_hasty), |at| audit.inspect(problem, at))?;
    audit.tests = tests.len();
    // The limit follows from the problem's own tests, whichever are audited.
    job.tests.as_ref().map(|_| job.threads.install(|| time_limit::settle(problem))).transpose()?;
    let is_examined = |entry: &&SolverEntry| entry.role == Role::Faulty || entry.filing.is_some();
    let (bounding, others): (Vec<_>, Vec<_>) =
        problem.solvers.iter().filter(is_examined).partition(|entry| time_limit::bounds_it(entry));
    let prepare = || bounding.par_iter().chain(&others).with_max_len(1).for_each(|entry| entry.solver.prepare());
    let given = if job.tests.is_none() { &tests[..] } else { &[] };
    // The submissions are judged even if the tests cannot be checked.
    let (checked, ()) = job.threads.join(|| audit.check_given(problem, given), prepare);
    interrupt::check()?;
    audit.count_situations(problem, &tests, job.seed)?;
    let has_own_cases = job.tests.is_some() && !problem.families().is_empty();
    let strong = if has_own_cases { default_tests(true)? } else { Vec::new() };
    let progress =
        Progress::new("audit", ((bounding.len() + others.len() + submissions.named.len()) * tests.len()) as u64, None);
    let report = Report { notes: submissions.notes(), ..Report::new("audit", Some(job.seed)) };
    let mut recorder = Recorder::begin(report, places)?;
    let offers = OfferSearch::new(problem, job.seed, job.cases, strong, recorder.folder.clone());
    let mut examination = Examination { audit, tests: &tests, threads: &job.threads, offers, progress };
    let outcome = job.threads.install(|| {
        bounding.iter().try_for_each(|entry| examination.examine_own(&mut recorder, problem, entry))?;
        time_limit::settle_by(problem, &recorder.report.results)?;
        others.iter().try_for_each(|entry| examination.examine_own(&mut recorder, problem, entry))?;
        for submission in submissions.build_all(problem, &job.threads)? {
            recorder.examine(&submission, |recorder, subject| examination.run(recorder, subject, None));
        }
        checked?;
        examination.progress.remark("trying mutants");
        let order = Order {
            problem,
            seed: job.seed,
            subtask: None,
            patience: Duration::from_secs(5),
            is_hasty: job.mutants == 0,
        };
        let is_wanted = recorder.error.is_none() && (job.mutants > 0 || problem.makes_cases());
        match is_wanted.then(|| examination.audit.find_gaps(&order, &tests, job.mutants, &mut examination.offers)) {
            // What was found of the tests themselves still stands.
            Some(Err(error)) if !job.is_strict && !matches!(error, Error::Interrupted | Error::Io(_)) => {
                let cause = error.to_string();
                problem.notes.add(format!(
                    "warning: the search for gaps ended early: {}",
                    cause.lines().next().unwrap_or_default()
                ));
                Ok(())
            }
            outcome => outcome.unwrap_or(Ok(())),
        }
    });
    recorder.error = recorder.error.or(outcome.err());
    recorder.report.audit = Some(examination.audit);
    recorder.take_notes(problem);
    Ok(recorder.finish())
}

impl Examination<'_> {
    fn examine_own(&mut self, recorder: &mut Recorder, problem: &Problem, entry: &SolverEntry) -> Result<()> {
        let mut submission = BuiltSubmission::named(problem, &entry.name)?;
        submission.result.filed_under = entry.filing.as_ref().map(|filing| filing.name.clone());
        recorder.examine(&submission, |recorder, subject| self.run(recorder, subject, Some(entry)));
        interrupt::check()
    }

    /// Records the first test that rejects the solution, or else offers one.
    fn run(&mut self, recorder: &mut Recorder, subject: Subject<'_>, entry: Option<&SolverEntry>) -> Result<()> {
        // A filing speaks of the package's own tests.
        let filing = entry
            .and_then(|entry| entry.filing.as_ref())
            .filter(|filing| self.audit.folder.is_none() || filing.bounds_time_limit);
        let is_covered = |test: &&TestCase| {
            filing
                .is_none_or(|filing| filing.earns.is_some() || filing.demands.iter().any(|one| one.covers(&test.name)))
        };
        let tests: Vec<TestCase> = self.tests.iter().filter(is_covered).cloned().collect();
        let deciding = filing.filter(|filing| filing.earns.is_none()).map(Filing::deciding_verdicts);
        let patience = match &deciding {
            Some(counted) => StopRule { counted, ..StopRule::ENDLESS },
            None if subject.solver.is_program() => StopRule::FEW_TIME_OUTS,
            None => StopRule::ENDLESS,
        };
        let (judged, error) = run_tests(subject, &tests, patience, self.threads, recorder.result(), &self.progress);
        error.map_or(Ok(()), Err)?;
        let (solution, breach) = (
            recorder.result().solution.clone(),
            filing.map(|filing| filing.breach(&recorder.result().tests, &subject.problem.subtasks)),
        );
        let first = judged.iter().find_map(|(judged, test)| Some((judged, judged.fault.as_ref()?, test)));
        if let Some((judged, fault, test)) = first {
            let mut finding = subject.finding(&judged.trial(test.load(subject.problem)?)?, fault);
            finding.failure.notes.insert(0, format!("This is test {}.", test.name));
            recorder.record(&mut finding);
            self.audit.misfiled.extend(breach.flatten().map(|message| FileFault { path: solution, message }));
            return Ok(());
        } else if breach == Some(None) {
            return Ok(());
        }
        let description = entry.map(|entry| entry.description.clone()).unwrap_or_default();
        // Listed first, so that an interrupted search still leaves it in the report.
        self.audit.survivors.push(Survivor { solution, description, offer: None });
        let offer = self.offers.offer(subject, self.threads)?;
        self.audit.survivors.last_mut().into_iter().for_each(|survivor| survivor.offer = offer.clone());
        Ok(())
    }
}
