//! `judge`: runs programs on fixed tests, as a judge would.

use std::path::PathBuf;
use std::time::Instant;

use rayon::ThreadPool;

use super::options::{Jobs, ReportOptions};
use super::own_problem::OwnProblem;
use super::programs::ProgramOptions;
use super::progress::Progress;
use super::session::Session;
use super::{Console, Exit};
use crate::engine::{Judged, SPACING_NOTE, Subject, judge_all};
use crate::judge_data::{self, TestCase};
use crate::model::{Error, Fault, Report, Result, SolutionResult, TestResult, Verdict};

const MOST_TIME_OUTS: usize = 3;

/// Run programs on the judge data, and show each test's verdict, time and memory
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress judge castle Main.java
  gridstress judge corridor class/ --tests my-tests/")]
pub struct Args {
    /// castle, corridor or a problem folder
    #[arg(required_unless_present = "reference")]
    problem: Option<String>,
    /// Source files, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present_any = ["cmd", "reference", "generator"])]
    sources: Vec<PathBuf>,
    /// A folder of .in files with their .out or .ans [default: the problem's judge data]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Run every test, even after a program's third time-out
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    own: OwnProblem,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let (problem, named) = args.own.open_with_programs(args.problem.as_deref(), &args.sources, &args.programs)?;
    args.report.require_usable()?;
    let mut programs = args.programs.clone();
    programs.cold = true;
    let (tests, warnings) = match &args.tests {
        Some(folder) => judge_data::read_tests(&*problem, folder)?,
        None => (judge_data::default_tests(&*problem)?, Vec::new()),
    };
    let threads = args.jobs.threads()?;
    let contenders = programs.load_all(&*problem, &named, &threads)?;
    let mut session = Session::begin(
        Report { notes: [programs.notes(&named), warnings].concat(), ..Report::new("judge", None) },
        &args.report,
    )?;
    let most_time_outs = if args.keep_going { usize::MAX } else { MOST_TIME_OUTS };
    let mut outcome = Ok(());
    for contender in &contenders {
        session.open_result(contender.result.clone());
        if let (Some(subject), Ok(())) = (contender.subject(), &outcome) {
            // On a thread of the pool, which has the memory of a large test to use again.
            let judged = threads.install(|| judge(&mut session, subject, &tests, most_time_outs, &threads));
            outcome = session.close_result(&*problem, judged);
        }
    }
    session.finish(outcome, console)
}

/// Fills the open result. The first test that fails in each way is saved.
pub fn judge(
    session: &mut Session,
    subject: Subject<'_>,
    tests: &[TestCase],
    most_time_outs: usize,
    threads: &ThreadPool,
) -> Result<()> {
    let progress = Progress::new(&session.result().solution, tests.len() as u64, None);
    let (judged, error) = run_tests(subject, tests, most_time_outs, threads, session.result(), &progress);
    let result = session.result();
    let cpu_seconds = |test: &&TestResult| test.usage.map_or(0.0, |usage| usage.cpu_seconds);
    result.slowest =
        result.tests[..judged.len()].iter().max_by(|a, b| cpu_seconds(a).total_cmp(&cpu_seconds(b))).cloned();
    result.notes.extend(judged.iter().any(|test| test.differs_in_spacing).then(|| SPACING_NOTE.to_owned()));
    if error.is_none() && judged.len() < tests.len() {
        result.notes.push(format!("stopped after {most_time_outs} time-outs; --keep-going runs every test"));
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
        session.record(&mut finding);
    }
    error.map_or(Ok(()), Err)
}

/// Enters each test's verdict in `result`.
pub fn run_tests(
    subject: Subject<'_>,
    tests: &[TestCase],
    most_time_outs: usize,
    threads: &ThreadPool,
    result: &mut SolutionResult,
    progress: &Progress,
) -> (Vec<Judged>, Option<Error>) {
    let began = Instant::now();
    let load = |place: usize| tests[place].load(subject.problem);
    let (judged, error) = judge_all(subject, tests.len(), load, most_time_outs, threads, &|| progress.advance());
    (result.cases, result.seconds) = (judged.len() as u64, began.elapsed().as_secs_f64());
    let entry = |(place, test): (usize, &TestCase)| TestResult {
        name: test.name.clone(),
        verdict: judged.get(place).map_or(Verdict::Skipped, Judged::verdict),
        usage: judged.get(place).and_then(|judged| judged.usage).map(Into::into),
    };
    result.tests = tests.iter().enumerate().map(entry).collect();
    (judged, error)
}
