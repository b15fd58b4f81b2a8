//! `gen`: writes judge data, or a stretch of the fuzz stream, with the answers.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::options::{Jobs, StreamOptions};
use super::own_problem::Additions;
use super::{Console, Exit};
use crate::export::{FORMATS, Format, Licence, Outcome, Rights};
use crate::interrupt;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::report::text::{counted, printable};
use crate::run::generate::{Job, Output, stream};

const MOST_DIFFERENCES_SHOWN: usize = 20;

/// Write judge data, in a judge's layout
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("Choose a private set with this seed, and save its plan; with --cases, the stream's seed")),
    after_help = "\
Examples:
  gridstress gen castle --out tests                            the public set
  gridstress gen castle --seed 730214958361 --out private      a private set, with its plan beside it
  gridstress gen corridor --format domjudge --out corridor.zip
  gridstress gen castle --plan mine.toml --check               does mine.lock still match?
  gridstress gen castle --cases 100 --seed 7 --out cases       the fuzz stream instead"
)]
pub struct Args {
    /// castle, corridor, a problem folder or a package
    problem: String,
    /// A new or empty folder, or a new archive if it ends in .zip
    #[arg(long, value_name = "PATH", required_unless_present_any = ["check", "write_lock", "save_plan"])]
    out: Option<PathBuf>,
    /// The judge's layout
    #[arg(long, value_name = "NAME", default_value = "plain", ignore_case = true, value_parser = format())]
    format: &'static Format,
    /// The package's licence: unknown, public-domain, cc0, cc-by, cc-by-sa, educational or permission
    #[arg(long = "license", alias = "licence", value_name = "NAME")]
    licence: Option<Licence>,
    /// Who holds the package's copyright
    #[arg(long, alias = "owner", value_name = "NAME")]
    rights_owner: Option<String>,
    /// Your own plan, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// Save the plan here, and its lock beside it [default with --seed: beside --out]
    #[arg(long, value_name = "FILE")]
    save_plan: Option<PathBuf>,
    /// Write or renew the lock file of --plan
    #[arg(long, requires = "plan", conflicts_with_all = ["seed", "save_plan"])]
    write_lock: bool,
    /// Write nothing: compare the plan's tests with its lock, and with --out if that is given
    #[arg(long, conflicts_with_all = ["seed", "save_plan", "write_lock"])]
    check: bool,
    /// Write this many cases of the fuzz stream instead, repeats included
    #[arg(long, value_name = "N", conflicts_with_all = ["plan", "save_plan", "write_lock", "check"])]
    cases: Option<NonZeroU64>,
    #[command(flatten)]
    stream: StreamOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    additions: Additions,
}

fn format() -> impl TypedValueParser<Value = &'static Format> {
    let names = FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.description));
    PossibleValuesParser::new(names).try_map(|name| Format::named(&name))
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let problem = args.additions.open(Some(&args.problem))?;
    let rights = Rights::new(args.licence.unwrap_or_default(), args.rights_owner.as_deref())?;
    let output = args.out.map(|out| Output::new(&out, args.format, rights)).transpose()?;
    let StreamOptions { seed, family, max_size, shard } = &args.stream;
    if args.cases.is_none() && (family.is_some() || max_size.is_some() || shard.is_some()) {
        return Err(Error::Usage("--family, --max-size and --shard select from the stream; add --cases N".to_owned()));
    }
    let job = Job { output, seed: *seed, plan: args.plan, save_plan: args.save_plan, write_lock: args.write_lock };
    interrupt::listen()?;
    args.jobs.threads()?.install(|| match (args.cases, &job.output) {
        (Some(cases), Some(output)) => write_stream(&problem, &args.stream, cases.get(), output, console),
        _ if args.check => check(&problem, &job, console),
        _ => write_set(&problem, &job, args.format, console),
    })
}

fn write_set(problem: &Problem, job: &Job, format: &Format, console: Console) -> Result<Exit> {
    let (written, out) = (job.write(problem)?, job.output.as_ref().map(Output::name));
    let set = format!("{} of {} in format {}", counted(written.cases, "test"), problem.label, format.name);
    let mut lines = Vec::from_iter(written.outcome.zip(out.as_ref()).map(|(outcome, out)| match outcome {
        Outcome::Written => format!("Wrote {set} to {out}"),
        Outcome::Unchanged => format!("{out} already holds these {set}"),
    }));
    let [plan, lock] = [written.saved_plan, written.saved_lock].map(|path| path.map(|path| path.display().to_string()));
    lines
        .extend(plan.iter().map(|path| format!("plan  {path}")).chain(lock.iter().map(|path| format!("lock  {path}"))));
    let document = json!({
        "problem": problem.recipe, "seed": written.seed, "cases": written.cases, "format": format.name,
        "out": out, "plan": plan.or(written.plan), "lock": lock, "notes": written.notes,
    });
    console.print(document, || text(lines, &written.notes)).map(|()| Exit::Passed)
}

fn write_stream(
    problem: &Problem,
    options: &StreamOptions,
    end: u64,
    output: &Output,
    console: Console,
) -> Result<Exit> {
    let (selection, shard) = (options.selection()?, options.shard());
    let notes = stream::write(problem, &selection, shard, end, output)?;
    let (out, seed, count) = (output.name(), selection.seed, shard.share_of(end));
    let document = json!({
        "problem": problem.recipe, "seed": seed, "cases": count, "format": output.format.name, "out": out, "notes": notes,
    });
    let line = format!("Wrote {} of seed {seed} to {out}", counted(count, "case"));
    console.print(document, || text(vec![line], &notes)).map(|()| Exit::Passed)
}

fn check(problem: &Problem, job: &Job, console: Console) -> Result<Exit> {
    let ((name, count, differences), out) = (job.check(problem)?, job.output.as_ref().map(Output::name));
    let against = out.as_ref().map_or_else(|| "its lock".to_owned(), |out| format!("its lock and {out}"));
    let mut lines: Vec<String> = differences.iter().take(MOST_DIFFERENCES_SHOWN).cloned().collect();
    lines.extend((differences.len() > MOST_DIFFERENCES_SHOWN).then(|| "… (--json lists them all)".to_owned()));
    lines.push(match differences.len() as u64 {
        0 => format!("{name} gives {}, matching {against}", counted(count, "test")),
        found => format!("{name}: {} from {against}", counted(found, "difference")),
    });
    let document =
        json!({ "problem": problem.recipe, "plan": name, "cases": count, "out": out, "differences": differences });
    console.print(document, || text(lines, &[]))?;
    Ok(if differences.is_empty() { Exit::Passed } else { Exit::Failed })
}

fn text(lines: Vec<String>, notes: &[String]) -> String {
    lines
        .into_iter()
        .chain(notes.iter().map(|note| format!("note: {note}")))
        .map(|line| printable(&line) + "\n")
        .collect()
}
