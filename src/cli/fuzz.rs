//! The `fuzz` command, which tests a problem's own solvers against its reference.

use super::options::{ReportOptions, SearchOptions};
use super::problem_flags::ProblemOverrides;
use super::{Console, Exit};
use crate::commands::search;
use crate::load;
use crate::model::Result;

/// Test the optimized solvers against the naive references, and shrink any mismatch
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress fuzz                                   both problems, for a few seconds
  gridstress fuzz castle --seed 7 --cases 1000000   the same cases on every machine
  gridstress fuzz corridor --solver greedy-first    watch a faulty solver fail")]
pub struct Args {
    /// castle, corridor, a problem folder or a package [default: castle and corridor]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Test this built-in solver instead; `gridstress list` names them
    #[arg(long, value_name = "NAME")]
    solver: Option<String>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    overrides: ProblemOverrides,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (changes, settings) = args.overrides.resolve(args.search.budgets());
    let problems =
        load::target::for_fuzzing(&args.problems, [&args.solver, &args.search.stream.family], &changes, &settings)?;
    let (request, report_paths) = (args.search.request()?, args.report.report_paths()?);
    console.conclude(search::fuzz(&problems, args.solver.as_ref(), &request, &report_paths)?)
}
