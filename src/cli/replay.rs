//! The `replay` command, which runs saved failures again or prints the case that an id names.

use std::path::PathBuf;

use serde_json::json;

use super::options::ReportOptions;
use super::programs::ProgramOptions;
use super::{Console, Exit};
use crate::commands::replay::{ReplayRequest, Replayed};
use crate::model::{Effort, Result};
use crate::problem::Settings;

/// Run a saved failure again, or print the case that an id names
#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.help("Save a report in this new or empty folder")), after_help = "\
Examples:
  gridstress replay                                      the last failure here, after a fix
  gridstress replay reports/RUN                          which of its failures still stand
  gridstress replay reports/RUN/castle/shared-visited-1  one of them
  gridstress replay reports/RUN fixed.cpp                the same inputs, on another program
  gridstress replay castle:maze.v1:max8:seed7:123        print that case")]
pub struct Args {
    /// A report's folder, a repro's folder, a file in either, or a case id [default: the last failure here]
    #[arg(value_name = "PATH_OR_ID")]
    target: Option<String>,
    /// Run this program, in place of the one that failed
    source: Option<PathBuf>,
    /// Run this built-in solver instead
    #[arg(long, value_name = "NAME", conflicts_with_all = ["source", "cmd"])]
    solver: Option<String>,
    /// Where a problem of your own is now, if it has moved
    #[arg(long, value_name = "PROBLEM")]
    problem: Option<String>,
    /// Use this interactor, in place of the problem's
    #[arg(long, value_name = "SOURCE")]
    interactor: Option<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let Args { target, source, solver, problem, interactor, report, programs } = args;
    let settings = Settings { options: programs.into(), ..<_>::default() };
    let request = ReplayRequest { source, solver, problem, interactor, report_paths: report.report_paths()?, settings };
    let (problem, id, case) = match request.run(target)? {
        Replayed::Report(finished) => return console.conclude(*finished),
        Replayed::Case(problem, id, case) => (problem, id, case),
    };
    if !console.json {
        return console.print_bytes(&case.text()).map(|()| Exit::Passed);
    }
    let input = String::from_utf8_lossy(&case.text()).into_owned();
    let expected = problem.answers.try_answer(&case, Effort::JudgeData)?.map(|answer| answer.excerpt());
    let document =
        json!({ "seed": id.seed, "results": [], "case_id": id.to_string(), "input": input, "expected": expected });
    console.print(document, String::new).map(|()| Exit::Passed)
}
