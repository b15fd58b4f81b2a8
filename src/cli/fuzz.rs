//! `fuzz`: a problem's own solvers against its reference.

use itertools::Itertools;

use super::options::{ReportOptions, SearchOptions};
use super::own_problem::Additions;
use super::{Console, Exit};
use crate::commands::{BuiltSubmission, search};
use crate::load;
use crate::model::{Error, Report, Result, Role};
use crate::problem::Problem;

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
    additions: Additions,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let problems = chosen_problems(&args)?;
    let (mut built, mut notes) = (Vec::new(), Vec::new());
    for problem in &problems {
        let right: Vec<_> = problem.solvers.iter().filter(|entry| entry.role == Role::Optimized).collect();
        let names =
            args.solver.as_ref().map_or_else(|| right.iter().map(|entry| &entry.name).collect(), |name| vec![name]);
        if args.solver.is_none() && matches!(right[..], [only] if only.solver.is_program()) {
            notes.push(format!("{} has one reference, which was compared only with itself", problem.label));
        }
        for name in names {
            built.push(BuiltSubmission::named(problem, name)?);
        }
    }
    let report = Report { notes, ..Report::new("fuzz", None) };
    console.conclude(search::run(report, built, &args.search.job()?, &args.report.places()?)?)
}

/// With no problem named, a solver or a family selects the problems that have it.
fn chosen_problems(args: &Args) -> Result<Vec<Problem>> {
    if !args.problems.is_empty() {
        return args.problems.iter().unique().map(|name| args.additions.open(Some(name))).collect();
    } else if args.additions.spec.is_some() {
        return Err(Error::Usage(
            "--spec needs a problem folder or a package; `gridstress stress` takes a reference".to_owned(),
        ));
    }
    let solvers: fn(&Problem) -> Vec<String> = |problem| problem.solvers.iter().map(|one| one.name.clone()).collect();
    let families = |problem: &Problem| problem.families().into_iter().map(|info| info.name).collect();
    let mut chosen = load::built_in();
    for (kind, name, names) in [("solver", &args.solver, solvers), ("family", &args.search.stream.family, families)] {
        let known: Vec<String> = chosen.iter().flat_map(names).collect();
        chosen.retain(|problem| name.iter().all(|name| names(problem).contains(name)));
        if let Some(name) = name.as_ref().filter(|_| chosen.is_empty()) {
            return Err(Error::unknown(kind, name, known.iter().map(String::as_str)));
        }
    }
    Ok(chosen)
}
