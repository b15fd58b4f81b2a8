//! `audit`: how strong a set of tests is, and what would make it stronger.

mod record;
mod text;

use std::num::NonZeroU64;
use std::path::PathBuf;

use rayon::ThreadPool;

use super::contender::Contender;
use super::options::{Jobs, ReportOptions};
use super::programs::ProgramOptions;
use super::progress::Progress;
use super::{Console, Exit};
use crate::engine::Subject;
use crate::judge_data::audit::{Audit, Scout, Survivor};
use crate::judge_data::{self, TestCase};
use crate::model::{Error, Finding, Problem, Report, Result, Role, SolutionResult};
use crate::problems::{self, Isolation};
use record::Record;

/// A program that is too slow this often is rejected well enough.
const MOST_TIME_OUTS: usize = 3;

/// Measure how strong a set of tests is, and offer the cases that it lacks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress audit castle                          the built-in judge data
  gridstress audit castle --tests data             anyone's folder of tests
  gridstress audit castle --tests data wrong/      with your own wrong programs too")]
pub struct Args {
    /// castle, corridor or a problem folder
    problem: String,
    /// Wrong programs that the tests should reject: source files, or folders of them
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A folder of NAME.in files with NAME.out or NAME.ans [default: the built-in judge data]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The seed of the search for cases to offer
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many cases that search tries for each survivor
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let problem = problems::open_with(
        &args.problem,
        &args.programs.include,
        Isolation { cold: false, ..args.programs.isolation() },
    )?;
    let (problem, threads) = (&*problem, args.jobs.threads()?);
    args.report.require_usable()?;
    let mut programs = args.programs.clone();
    programs.cold = true;
    let named = programs.name_all(&args.sources)?;
    let mut audit = Audit::default();
    let tests = match &args.tests {
        Some(folder) => audit.inspect(problem, folder)?,
        None => judge_data::default_tests(problem)?,
    };
    audit.tests = tests.len();
    let mut suspects = Vec::new();
    for entry in problem.solvers().into_iter().filter(|entry| entry.role == Role::Faulty) {
        suspects.push((Contender::named(problem, &entry.name)?, entry.description));
    }
    suspects.extend(programs.load_all(problem, &named, &threads)?.into_iter().map(|program| (program, String::new())));
    let report = Report { notes: programs.notes(&named), ..Report::new("audit", Some(args.seed)) };
    let mut record = Record::begin(report, audit, &args.report)?;
    let outcome = threads.install(|| examine(problem, args, (&tests, &threads), &suspects, &mut record));
    record.finish(outcome, problem.notes(), console)
}

/// Each suspect comes with the description of its fault, if that is known.
fn examine(
    problem: &dyn Problem,
    args: &Args,
    (tests, threads): (&[TestCase], &ThreadPool),
    suspects: &[(Contender<'_>, String)],
    record: &mut Record,
) -> Result<()> {
    record.audit.count_situations(problem, tests, args.seed)?;
    let has_own_cases = args.tests.is_some() && !problem.families().is_empty();
    let strong = if has_own_cases { judge_data::default_tests(problem)? } else { Vec::new() };
    let mut scout = Scout::new(problem, args.seed, args.cases.map(u64::from), strong);
    let progress = Progress::new("audit", (suspects.len() * tests.len()) as u64, None);
    for (contender, description) in suspects {
        let mut result = contender.result.clone();
        let Some(subject) = contender.subject() else {
            record.add_result(result, None)?;
            continue;
        };
        let rejection = match judge(subject, (tests, threads), &mut result, &progress) {
            Err(Error::Unjudgeable(message)) => {
                record.add_result(SolutionResult { message: Some(message), ..result }, None)?;
                continue;
            }
            judged => judged?,
        };
        let (solution, survives) = (result.solution.clone(), rejection.is_none());
        record.add_result(result, rejection)?;
        if survives {
            // Listed first, so that an interrupted search still leaves it in the report.
            record.audit.survivors.push(Survivor { solution, description: description.clone(), offer: None });
            record.add_offer(scout.offer(subject, threads)?)?;
        }
    }
    Ok(())
}

/// Fills in the verdict on each test, and gives the first failure.
fn judge(
    subject: Subject<'_>,
    (tests, threads): (&[TestCase], &ThreadPool),
    result: &mut SolutionResult,
    progress: &Progress,
) -> Result<Option<Finding>> {
    let most_time_outs = if subject.solver.is_program() { MOST_TIME_OUTS } else { usize::MAX };
    let (judged, error) = super::judge::run_tests(subject, tests, most_time_outs, threads, result, progress);
    error.map_or(Ok(()), Err)?;
    let first = judged.iter().zip(tests).find_map(|(judged, test)| Some((judged, judged.fault.as_ref()?, test)));
    let Some((judged, fault, test)) = first else { return Ok(None) };
    let mut finding = subject.finding(&judged.trial(test.load(subject.problem)?)?, fault);
    finding.failure.notes.insert(0, format!("This is test {}.", test.name));
    Ok(Some(finding))
}
