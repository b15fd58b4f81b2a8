//! `replay`: runs saved failures again, or makes the case that an id names.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::exit::Exit;
use super::options::ReportOptions;
use super::programs::ProgramOptions;
use crate::commands::replay::ReplayRequest;
use crate::model::{CaseId, Effort, Error, Origin, Result};
use crate::problem::{Settings, is_named_like_a_source};
use crate::report::Saved;
use crate::support::files;
use crate::support::progress::status;
use crate::support::text::printable;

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
    let Args { mut target, mut source, solver, problem, interactor, report, programs } = args;
    if source.is_none() {
        let is_source = |path: &Path| is_named_like_a_source(path) && !Saved::is_in(files::parent_of(path));
        source = target.take_if(|word| is_source(Path::new(word))).map(PathBuf::from);
    }
    let request = ReplayRequest {
        source,
        solver,
        problem,
        interactor,
        report_paths: report.report_paths()?,
        settings: Settings { options: programs.into(), ..<_>::default() },
    };
    let Some(target) = target else {
        let latest = Saved::latest(request.source.as_deref())?;
        status(&format!("replaying {}", printable(&latest.to_string_lossy())));
        return console.conclude(request.replay_saved(&latest)?);
    };
    let path = Path::new(&target);
    let id = match target.parse::<CaseId>() {
        Ok(id) if !path.exists() => id,
        Err(message) if !path.exists() && target.matches(':').count() > 1 => return Err(Error::Usage(message)),
        _ => return console.conclude(request.replay_saved(path)?),
    };
    let problem = request.open(&id.problem, None, &Origin::Solver)?;
    let case = problem.case(&id)?;
    if let Some(finished) = request.replay_case(&problem, &id, case.clone())? {
        return console.conclude(finished);
    } else if !console.json {
        return console.print_bytes(&case.text()).map(|()| Exit::Passed);
    }
    let (input, expected) = (
        String::from_utf8_lossy(&case.text()).into_owned(),
        problem.answers.try_answer(&case, Effort::JudgeData)?.map(|answer| answer.excerpt()),
    );
    let document =
        json!({ "seed": id.seed, "results": [], "case_id": id.to_string(), "input": input, "expected": expected });
    console.print(document, String::new).map(|()| Exit::Passed)
}
