//! `stress`: searches for an input on which a user's program fails.

use std::path::PathBuf;

use super::options::{ReportOptions, SearchOptions};
use super::own_problem::OwnProblem;
use super::programs::ProgramOptions;
use super::{Console, Exit, search};
use crate::model::Result;

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress stress castle Main.java
  gridstress stress corridor class/                   every program in a folder
  gridstress stress castle a.cpp --sanitize --time 1m
  gridstress stress castle --cmd 'ruby mine.rb'
  gridstress stress my-problem/ mine.cpp              see `gridstress new`
  gridstress stress --generator gen.py --reference brute.cpp mine.cpp")]
pub struct Args {
    /// castle, corridor or a problem folder
    #[arg(required_unless_present = "reference")]
    problem: Option<String>,
    /// Source files, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present_any = ["cmd", "reference", "generator"])]
    sources: Vec<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
    #[command(flatten)]
    own: OwnProblem,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let (problem, named) = args.own.open_with_programs(args.problem.as_deref(), &args.sources, &args.programs)?;
    // A mistake in these should not have to wait for the compilers.
    args.report.require_usable()?;
    problem.stream(&args.search.selection()?)?;
    let contenders = args.programs.load_all(&*problem, &named, &args.search.jobs.threads()?)?;
    search::run("stress", contenders, args.programs.notes(&named), (&args.search, &args.report), console)
}
