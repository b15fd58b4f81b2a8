//! The `stress` command, which searches for an input on which a user's program fails.

use std::path::PathBuf;

use super::options::{ReportOptions, SearchOptions};
use super::target::TargetArgs;
use super::{Console, Exit};
use crate::commands::search::{self, SearchRequest};
use crate::commands::{Finished, watch};
use crate::load::Need;
use crate::model::Result;

/// Find an input on which your program fails, and shrink it
#[derive(Clone, clap::Args)]
#[command(after_help = "\
Examples:
  gridstress stress mine.cpp                          takes statement.* or input.spec, and brute.*
  gridstress stress --watch mine.cpp                  again on each save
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
    /// Run again each time that a file is saved, with the last failure first
    #[arg(long, conflicts_with_all = ["out", "junit", "csv", "shard", "json"])]
    watch: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    target: TargetArgs,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    if !args.watch {
        return console.conclude(args.search(Vec::new())?);
    }
    let paths = Vec::from_iter(args.target.paths().into_iter().chain(args.tests.clone()));
    if paths.iter().any(|path| path == "-") {
        bail!("--watch reads the statement again on each save, so it must be a file");
    } else if !paths.iter().any(|path| path.exists()) {
        bail!("--watch needs a file to watch, such as your program's source");
    }
    let show = |outcome: Result<Finished>| match outcome {
        Ok(finished) => console.conclude(finished).map(drop),
        Err(error) => Ok(_ = console.fail(&error)),
    };
    watch::run(&paths, |earlier_failures| args.clone().search(earlier_failures), show).map(|()| Exit::Passed)
}

impl Args {
    fn search(self, earlier_failures: Vec<Vec<u8>>) -> Result<Finished> {
        let csv = self.target.csv.clone();
        let (target, submissions) = self.target.open(Need::Search, self.tests, self.search.budgets())?;
        let (report_paths, request) = (self.report.report_paths()?.with_csv(csv)?, self.search.request()?);
        search::stress(&target.problem, &submissions, &SearchRequest { earlier_failures, ..request }, &report_paths)
    }
}
