//! The `judge` command, which runs programs on fixed tests as a judge would.

use std::path::PathBuf;

use super::options::{Jobs, ReportOptions, ShrinkOptions};
use super::target::TargetArgs;
use super::{Console, Exit};
use crate::commands::judge;
use crate::load::Need;
use crate::model::Result;

/// Run programs on the judge data, and show each test's verdict, time and memory
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress judge --tests samples mine.cpp             no problem is needed
  gridstress judge castle Main.java
  gridstress judge my-problem class/ --csv scores.csv   and a page for each student")]
pub struct Args {
    /// A folder of inputs and answers, in any usual layout [default: the problem's judge data]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Run every test, even after a program's third time-out
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    shrinking: ShrinkOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let csv = args.target.csv.clone();
    let (target, submissions) = args.target.open(Need::Judging, args.tests, args.shrinking.budgets())?;
    let request =
        judge::JudgeRequest { keep_going: args.keep_going, tests: target.tests, threads: args.jobs.threads()? };
    console.conclude(judge::run(&target.problem, &submissions, &request, &args.report.report_paths()?.with_csv(csv)?)?)
}
