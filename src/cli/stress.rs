//! The `stress` command, which searches for an input on which a user's program fails.

use std::path::PathBuf;

use super::options::{ReportOptions, SearchOptions};
use super::target::TargetArgs;
use super::{Console, Exit};
use crate::commands::search;
use crate::load::Need;
use crate::model::Result;

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress stress mine.cpp                          takes input.spec or gen.*, brute.* and samples
  gridstress stress --spec input.spec --reference brute.py mine.cpp
  gridstress stress --spec input.spec mine.cpp        too slow, or a crash? No answer is checked
  gridstress stress castle Main.java
  gridstress stress corridor class/                   every program in a folder
  gridstress stress castle a.cpp --sanitize --time 1m
  gridstress stress castle --cmd 'ruby mine.rb'
  gridstress stress my-problem/ mine.cpp              see `gridstress new`
  gridstress stress --generator 'gen.py 5' --reference brute.cpp mine.cpp
  gridstress stress --spec hidden.spec --interactor interactor.py mine.cpp")]
pub struct Args {
    /// A folder of samples, which run first and check the reference
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let csv = args.target.csv.clone();
    let (target, submissions) = args.target.open(Need::Search, args.tests, args.search.budgets())?;
    let (report_paths, request) = (args.report.report_paths()?.with_csv(csv)?, args.search.request()?);
    console.conclude(search::stress(&target.problem, &submissions, &request, &report_paths)?)
}
