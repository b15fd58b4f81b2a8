//! The `audit` command, which measures how strong a set of tests is and offers cases that would strengthen it.

use std::num::NonZeroU64;
use std::path::PathBuf;

use super::options::{EffortOptions, Jobs, ReportOptions};
use super::programs::ProgramOptions;
use super::{Console, Exit};
use crate::commands::{Submissions, audit};
use crate::load::{self, Recipe};
use crate::model::Result;
use crate::problem::Settings;

/// Measure how strong a set of tests is, and offer the cases that it lacks
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress audit package.zip                     its submissions, and the mutants that its tests let through
  gridstress audit package --add                   and add the tests that it lacks
  gridstress audit castle                          the built-in judge data
  gridstress audit castle --tests data             anyone's folder of tests
  gridstress audit castle --tests data wrong/      with your own wrong programs too")]
pub struct Args {
    /// castle, corridor, a problem folder or a package
    problem: String,
    /// Wrong programs that the tests should reject: source files, or folders of them
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A folder of inputs and answers, in any usual layout [default: the problem's judge data]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// The input's layout and bounds, in place of the problem's input.spec
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// A program that talks to each solution and judges it, in place of the problem's
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    /// The seed of the search for cases to offer
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many cases that search tries for each survivor
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroU64>,
    #[command(flatten)]
    effort: EffortOptions,
    /// Add the offered tests to the package, the problem folder or the folder of --tests
    #[arg(long)]
    add: bool,
    /// Exit with 1 also if a mutant survives
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let mut settings = Settings { options: args.programs.into(), budgets: args.effort.budgets(), ..<_>::default() };
    settings.budgets.search.cases = args.cases.map(u64::from);
    let changes = Recipe { spec: args.spec, interactor: args.interactor, ..Recipe::default() };
    let problem = load::open_changed(&args.problem, changes, &settings)?;
    let (tests, threads) = (args.tests, args.jobs.threads()?);
    let request = audit::AuditRequest { tests, seed: args.seed, is_strict: args.strict, adds: args.add, threads };
    let report_paths = args.report.report_paths()?;
    let submissions = Submissions::find(&args.sources, &settings.options)?;
    console.conclude(audit::run(&problem, &submissions, &request, &report_paths)?)
}
