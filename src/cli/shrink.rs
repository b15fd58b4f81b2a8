//! `shrink`: makes a failing input that the user already has as small as it goes.

use std::path::PathBuf;
use std::time::Instant;

use super::contender::Contender;
use super::options::{ReportOptions, ShrinkOptions};
use super::own_problem::OwnProblem;
use super::programs::ProgramOptions;
use super::session::Session;
use super::solve::read_case;
use super::{Console, Exit};
use crate::engine::{Subject, shrink_checker_failure};
use crate::model::{Case, Error, Report, Result};

/// Shrink a failing input that you already have
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress shrink castle big.in Main.java
  gridstress shrink castle big.in --solver shared-visited
  gridstress shrink --reference brute.py --validator check.py big.in mine.cpp")]
pub struct Args {
    /// castle, corridor or a problem folder
    problem: String,
    /// The failing input, or - for standard input
    #[arg(required_unless_present = "reference")]
    file: Option<PathBuf>,
    /// The program that fails on it
    #[arg(required_unless_present_any = ["solver", "cmd", "reference"])]
    source: Option<PathBuf>,
    /// A built-in solver, in place of a program
    #[arg(long, value_name = "NAME", conflicts_with_all = ["source", "cmd"])]
    solver: Option<String>,
    #[command(flatten)]
    shrinking: ShrinkOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    own: OwnProblem,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let (problem, first) = args.own.open(Some(&args.problem), &args.programs)?;
    let mut paths = first.into_iter().chain(args.file.clone()).chain(args.source.clone());
    let file = paths.next().ok_or_else(|| Error::Usage("name the FILE to shrink".to_owned()))?;
    let case = read_case(&*problem, &file)?;
    let named = args.programs.name_all(&Vec::from_iter(paths))?;
    let contender = match (&args.solver, &named[..]) {
        (Some(name), _) => Contender::named(&*problem, name)?,
        (None, [program]) => args.programs.load(&*problem, program)?,
        _ => return Err(Error::Usage("`shrink` takes one program at a time".to_owned())),
    };
    let report = Report { notes: args.programs.notes(&named), ..Report::new("shrink", None) };
    let mut session = Session::begin(report, &args.report)?;
    session.open_result(contender.result.clone());
    let began = Instant::now();
    let outcome = contender.subject().map_or(Ok(()), |subject| shrink(&mut session, subject, case, args));
    session.result().seconds = began.elapsed().as_secs_f64();
    let outcome = session.close_result(&*problem, outcome);
    session.finish(outcome, console)
}

fn shrink(session: &mut Session, subject: Subject<'_>, case: Case, args: &Args) -> Result<()> {
    let budget = args.shrinking.shrink_budget.unwrap_or_else(|| subject.default_shrink_budget());
    let trial = subject.trial(case).and_then(|trial| subject.confirm(trial));
    let trial = trial.map_err(|error| shrink_checker_failure(subject, error, budget))?;
    session.result().cases = 1;
    match &trial.fault {
        Some(fault) => session.shrink_and_record(subject, (&trial, fault), args.shrinking.shrink_budget, |_| {})?,
        None => session.result().notes.push("passes this input, so there is nothing to shrink".to_owned()),
    }
    session.result().notes.extend(subject.solver.notes());
    Ok(())
}
