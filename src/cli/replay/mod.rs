//! `replay`: runs saved failures again, or makes the case that an id names.

mod problem;

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::contender::Contender;
use super::options::ReportOptions;
use super::programs::ProgramOptions;
use super::session::Session;
use super::sources::Named;
use super::{Console, Exit};
use crate::engine::FLAKY;
use crate::interrupt;
use crate::model::{
    Case, CaseId, Error, Failure, Origin, Problem, Report, Repro, Result, Selection, SolutionResult, Verdict,
};
use crate::report::text::{counted, shell_command};
use crate::report::{SOURCE_COPY, Saved};
use crate::runner::Table;
use problem::Reopened;

/// A failure that was flaky counts as gone only after this many passes.
const FLAKY_RUNS: u32 = 60;

/// Run a saved failure again, or print the case that an id names
#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.help("Save a report in this new or empty folder")), after_help = "\
Examples:
  gridstress replay reports/RUN                          which of its failures still stand
  gridstress replay reports/RUN/castle/shared-visited-1  one of them
  gridstress replay reports/RUN fixed.cpp                the same inputs, on another program
  gridstress replay castle:maze.v1:max8:seed7:123        print that case")]
pub struct Args {
    /// A report's folder, a repro's folder, a file in either, or a case id
    #[arg(value_name = "PATH_OR_ID")]
    target: String,
    /// Run this program, in place of the one that failed
    source: Option<PathBuf>,
    /// Run this built-in solver instead
    #[arg(long, value_name = "NAME", conflicts_with_all = ["source", "cmd"])]
    solver: Option<String>,
    /// Where a problem of your own is now, if it has moved
    #[arg(long, value_name = "PROBLEM")]
    problem: Option<String>,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    programs: ProgramOptions,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let path = Path::new(&args.target);
    match args.target.parse::<CaseId>() {
        Ok(id) if !path.exists() => replay_id(args, &id, console),
        Err(message) if !path.exists() && args.target.matches(':').count() > 1 => Err(Error::Usage(message)),
        _ => replay_saved(args, &Saved::open(path)?, console),
    }
}

/// Saves a report only where `--out` asks for one.
fn begin(args: &Args, seed: Option<u64>, folder: Option<&Path>) -> Result<Session> {
    let report = Report::new("replay", seed);
    if args.report.out.is_some() {
        Session::begin(report, &args.report)
    } else {
        Session::unsaved(report, folder)?.with_junit(&args.report)
    }
}

impl Args {
    /// The user's, over those that the solution ran with.
    fn options(&self, origin: &Origin) -> ProgramOptions {
        let mut options = match origin {
            Origin::Source { settings, .. } | Origin::Command { settings } => self.programs.over(settings),
            Origin::Solver => self.programs.clone(),
        };
        options.cold = true;
        options
    }

    /// The solution that the user named in place of the saved one, if any.
    fn substitute<'a>(&self, problem: &'a dyn Problem, options: &ProgramOptions) -> Result<Option<Contender<'a>>> {
        match (&self.solver, &options.name_all(self.source.as_slice())?[..]) {
            (Some(name), _) => Contender::named(problem, name).map(Some),
            (None, []) => Ok(None),
            (None, [program]) => options.load(problem, program).map(Some),
            _ => Err(Error::Usage("`replay` takes one program at a time".to_owned())),
        }
    }

    /// `repro_folder` holds a copy of the source, if the solution had a failure to save.
    fn contender<'a>(
        &self,
        problem: &'a dyn Problem,
        solution: &str,
        origin: &Origin,
        repro_folder: &Path,
    ) -> Result<Contender<'a>> {
        let options = self.options(origin);
        if let Some(substitute) = self.substitute(problem, &options)? {
            return Ok(substitute);
        }
        match origin {
            Origin::Solver => Contender::named(problem, solution),
            // A report may come from anyone, and a command runs unconfined.
            Origin::Command { .. } => {
                let mut result = SolutionResult::on(problem, solution, origin.clone());
                let flag = shell_command(["--cmd", solution]);
                result.message = Some(format!("a saved command runs only if you give it again: add {flag}"));
                Ok(Contender { problem, result, solver: None })
            }
            Origin::Source { path, language, .. } => {
                let copy = repro_folder.join(SOURCE_COPY).join(path.file_name().unwrap_or_default());
                let current = [path, Path::new(solution)].into_iter().find(|path| path.is_file());
                let language = Some(Table::get()?.named(options.lang.as_ref().unwrap_or(language))?);
                let named = Named::Source {
                    name: solution.to_owned(),
                    path: current.unwrap_or(&copy).to_owned(),
                    language,
                    hidden: [].into(),
                };
                let mut contender = options.load(problem, &named)?;
                let is_gone = "is not here, so the copy saved with the failure ran; name a program to run another";
                if current.is_none() && contender.solver.is_none() {
                    // A copy lacks its local headers, so its compile error is no verdict.
                    let message = "it is not here, and no saved copy of it builds; name the program after the report";
                    (contender.result.verdict, contender.result.message) = (Verdict::Skipped, Some(message.to_owned()));
                } else if current.is_none() {
                    contender.result.notes.push(is_gone.to_owned());
                }
                contender.result.notes.extend(options.notes(&[named]));
                Ok(contender)
            }
        }
    }
}

fn replay_id(args: &Args, id: &CaseId, console: Console) -> Result<Exit> {
    let options = args.options(&Origin::Solver);
    let problem = problem::open(args, &options, &id.problem, None)?;
    let case = problem.case(id)?;
    let Some(contender) = args.substitute(&*problem, &options)? else {
        if !console.json {
            return console.print_bytes(&case.text()).map(|()| Exit::Passed);
        }
        let (input, expected) = (String::from_utf8_lossy(&case.text()).into_owned(), problem.answer(&case)?.excerpt());
        let document =
            json!({ "seed": id.seed, "results": [], "case_id": id.to_string(), "input": input, "expected": expected });
        return console.print(document, String::new).map(|()| Exit::Passed);
    };
    let mut session = begin(args, Some(id.seed), None)?;
    session.open_result(contender.result.clone());
    let label = |failure: &mut Failure| (failure.case_id, failure.index) = (Some(id.to_string()), Some(id.index));
    let outcome = rerun(&mut session, &contender, case, 1, label);
    let outcome = session.close_result(&*problem, outcome);
    session.finish(outcome, console)
}

fn replay_saved(args: &Args, saved: &Saved, console: Console) -> Result<Exit> {
    let mut session = begin(args, saved.report.as_ref().and_then(|report| report.seed), Some(&saved.folder))?;
    let results = saved.report.iter().flat_map(|report| &report.results);
    let unbuilt: Vec<&SolutionResult> =
        results.clone().filter(|result| result.verdict == Verdict::CompileError).collect();
    let unrun = results.filter(|result| result.verdict == Verdict::Skipped).count() as u64;
    let notes = [
        (saved.repros.is_empty() && unbuilt.is_empty(), "this report holds no failure to replay".to_owned()),
        (unrun > 0, format!("{} in this report never ran, and did not run now", counted(unrun, "solution"))),
        (
            saved.report.as_ref().is_some_and(|report| report.partial),
            "the run that made this report stopped early".to_owned(),
        ),
    ];
    session.report.notes.extend(notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)));
    let mut groups = saved.repros.chunk_by(|a, b| (&a.problem, &a.solution) == (&b.problem, &b.solution));
    let outcome = groups.try_for_each(|repros| replay_solution(&mut session, args, &saved.folder, repros));
    let outcome = outcome
        .and_then(|()| unbuilt.into_iter().try_for_each(|result| rebuild(&mut session, args, &saved.folder, result)));
    session.finish(outcome, console)
}

/// A compile error has no input, so a program that now builds gets the problem's first case.
fn rebuild(session: &mut Session, args: &Args, folder: &Path, earlier: &SolutionResult) -> Result<()> {
    let problem =
        problem::open(args, &args.options(&earlier.origin), &earlier.problem, earlier.problem_origin.as_ref())?;
    let contender = args.contender(&*problem, &earlier.solution, &earlier.origin, folder)?;
    session.open_result(contender.result.clone());
    if let Some(case) = problem.stream(&Selection::default())?.case(0)?.filter(|_| contender.solver.is_some()) {
        session.result().notes.push("builds now, and was run on one case; `stress` or `judge` tries more".to_owned());
        let outcome = rerun(session, &contender, case, 1, |_| {});
        session.close_result(&*problem, outcome)?;
    }
    Ok(())
}

/// `repros` share their problem and their solution.
fn replay_solution(session: &mut Session, args: &Args, folder: &Path, repros: &[Repro]) -> Result<()> {
    let Reopened { problem, cases, notes } = problem::of_repros(args, folder, repros)?;
    let contender =
        args.contender(&*problem, &repros[0].solution, &repros[0].origin, &folder.join(repros[0].failure.folder()))?;
    session.open_result(contender.result.clone());
    session.result().notes.extend(notes);
    for (Repro { failure: earlier, .. }, case) in repros.iter().zip(cases) {
        let runs = if earlier.notes.iter().any(|note| note.starts_with(FLAKY)) { FLAKY_RUNS } else { 1 };
        let outcome = rerun(session, &contender, case, runs, |failure| {
            (failure.case_id, failure.index) = (earlier.case_id.clone(), earlier.index);
            if args.report.out.is_none() {
                failure.input = earlier.input.clone();
            }
        });
        if outcome.is_err() {
            return session.close_result(&*problem, outcome);
        }
    }
    let result = session.result();
    let inputs = counted(result.cases, "saved input");
    match (result.cases, result.failures.len()) {
        (0, _) => {}
        (_, 0) => result.notes.push(format!("now passes {inputs}")),
        (_, failing) => result.notes.push(format!("still fails {failing} of {inputs}")),
    }
    session.close_result(&*problem, Ok(()))
}

/// Runs a case until it fails, at most `runs` times.
fn rerun(
    session: &mut Session,
    contender: &Contender<'_>,
    case: Case,
    runs: u32,
    label: impl Fn(&mut Failure),
) -> Result<()> {
    interrupt::check()?;
    let Some(subject) = contender.subject() else { return Ok(()) };
    let began = Instant::now();
    let mut trial = subject.trial(case)?;
    for _ in 1..runs {
        if trial.fault.is_none() {
            trial = subject.trial(trial.case)?;
        }
    }
    session.result().cases += 1;
    session.result().seconds += began.elapsed().as_secs_f64();
    if let Some(fault) = &trial.fault {
        let mut finding = subject.finding(&trial, fault);
        label(&mut finding.failure);
        session.record(&mut finding);
    }
    Ok(())
}
