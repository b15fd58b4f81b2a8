//! The `shrink` command, which makes a failing input that the user already has as small as possible.

use std::path::PathBuf;

use super::options::{ReportOptions, ShrinkOptions};
use super::problem_flags::ProblemFlags;
use super::programs::ProgramOptions;
use super::solve::read_case;
use super::{Console, Exit};
use crate::commands::{Submissions, shrink};
use crate::load;
use crate::model::Result;
use crate::problem::Settings;

/// Shrink a failing input that you already have
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress shrink castle big.in Main.java
  gridstress shrink castle big.in --solver shared-visited
  gridstress shrink --reference brute.py --validator check.py big.in mine.cpp")]
pub struct Args {
    /// castle, corridor, a problem folder or a package
    problem: String,
    /// The failing input, - for standard input, or a package's test, such as secret/12
    #[arg(required_unless_present_any = ["reference", "spec"])]
    file: Option<PathBuf>,
    /// The program that fails on it
    #[arg(required_unless_present_any = ["solver", "cmd", "reference", "spec"])]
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
    problem_flags: ProblemFlags,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let settings = Settings { options: args.programs.into(), budgets: args.shrinking.budgets(), ..<_>::default() };
    let (problem, first) =
        load::target::for_shrinking(&args.problem, args.file.as_slice(), args.problem_flags.recipe()?, &settings)?;
    let mut paths = first.into_iter().chain(args.file).chain(args.source);
    let case = read_case(&problem, &paths.next().ok_or_else(|| usage!("name the FILE to shrink"))?)?;
    let submissions = Submissions::find(&Vec::from_iter(paths), &settings.options)?;
    let report_paths = args.report.report_paths()?;
    console.conclude(shrink::run(&problem, &submissions, args.solver.as_deref(), case, &report_paths)?)
}
