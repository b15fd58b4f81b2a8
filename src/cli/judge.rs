//! `judge`: runs programs on fixed tests, as a judge would.

use std::path::PathBuf;

use super::options::{Jobs, ReportOptions};
use super::own_problem::Matchup;
use super::{Console, Exit};
use crate::model::Result;
use crate::run::judge;

/// Run programs on the judge data, and show each test's verdict, time and memory
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress judge castle Main.java
  gridstress judge corridor class/ --tests my-tests/")]
pub struct Args {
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
    matchup: Matchup,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (problem, entrants) = args.matchup.open(true)?;
    let (places, threads) = (args.report.places()?, args.jobs.threads()?);
    console.conclude(judge::run(&problem, &entrants, args.tests.as_deref(), args.keep_going, &threads, &places)?)
}
