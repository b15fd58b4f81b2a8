//! `stress`: searches for an input on which a user's program fails.

use super::options::{ReportOptions, SearchOptions};
use super::own_problem::Matchup;
use super::{Console, Exit};
use crate::model::Result;
use crate::run::search;

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress stress --spec input.spec --reference brute.py mine.cpp
  gridstress stress --spec input.spec mine.cpp        too slow, or a crash? No answer is checked
  gridstress stress castle Main.java
  gridstress stress corridor class/                   every program in a folder
  gridstress stress castle a.cpp --sanitize --time 1m
  gridstress stress castle --cmd 'ruby mine.rb'
  gridstress stress my-problem/ mine.cpp              see `gridstress new`
  gridstress stress --generator gen.py --reference brute.cpp mine.cpp")]
pub struct Args {
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    matchup: Matchup,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (problem, entrants) = args.matchup.open(false)?;
    // A mistake in these should not have to wait for the compilers.
    let (places, job) = (args.report.places()?, args.search.job()?);
    problem.stream(&job.settings.selection(job.seed))?;
    let (fixed, generated): (Vec<_>, Vec<_>) = problem.families().into_iter().partition(|family| family.is_fixed);
    if !generated.is_empty() && fixed.iter().any(|family| Some(&family.name) == job.settings.family.as_ref()) {
        problem.notes.add("warning: --family picks fixed inputs, so no generator runs".to_owned());
    }
    let contenders = entrants.build_all(&problem, &job.threads)?;
    console.conclude(search::run("stress", contenders, entrants.notes(), &job, &places)?)
}
