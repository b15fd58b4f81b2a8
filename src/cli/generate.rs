//! The `gen` command, which writes judge data, or a range of the cases that `fuzz` would try, with their answers.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::options::{EffortOptions, Jobs, StreamOptions, duration};
use super::problem_flags::ProblemOverrides;
use super::{Console, Exit};
use crate::budgets::Clock;
use crate::commands::generate::{Exporter, GenRequest, Written, read_corpus, stream};
use crate::export::{Credits, FORMATS, Format, Licence, PLAIN, WriteOutcome};
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::report::{strength, test_table};
use crate::support::cache::Cache;
use crate::support::text::{counted, printable};
use crate::testset::{DEFAULT_SEED, Heading, MAX_TESTS, Plan, SelectionOptions};
use crate::{load, runner};

const MAX_DIFFERENCES_SHOWN: usize = 20;

/// Write judge data, in a judge's layout
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("Choose a private set with this seed, and save its plan; with --cases, the stream's seed")),
    after_help = "\
Examples:
  gridstress gen sums --format kattis --out package            chosen to reject wrong solutions and mutants
  gridstress gen sums --plan plan.toml --update --out package  again, after an edit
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
    #[arg(long, value_name = "PATH", required_unless_present_any = ["check", "write_lock", "save_plan", "update"])]
    out: Option<PathBuf>,
    /// Update the package at --out, and keep all that you added to it or edited
    #[arg(long, requires = "out", conflicts_with_all = ["check", "cases"])]
    refresh: bool,
    /// The judge's layout [default: the plan's, or plain]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = format())]
    format: Option<&'static Format>,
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
    #[arg(long, conflicts_with_all = ["seed", "save_plan", "corpus"])]
    write_lock: bool,
    /// Bring the plan and its lock up to date: keep the tests that still fit, and add what is missing
    #[arg(long, conflicts_with_all = ["seed", "save_plan", "write_lock", "check", "cases"])]
    update: bool,
    /// Reuse nothing from earlier runs: choose, answer and time all tests again
    #[arg(long)]
    fresh: bool,
    /// Write nothing: compare the plan's tests with its lock, and with --out if that is given
    #[arg(long, conflicts_with_all = ["seed", "save_plan", "write_lock", "corpus", "strict"])]
    check: bool,
    /// Write this many cases of the fuzz stream instead, repeats included
    #[arg(long, value_name = "N", conflicts_with_all = ["plan", "save_plan", "write_lock", "check", "corpus", "strict"])]
    cases: Option<NonZeroU64>,
    /// Choose at most this many tests [default: 80, and 15 for each further subtask; 100 for a built-in problem]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TESTS))]
    max_tests: Option<u64>,
    /// And at most this much, such as 200MB [default: 100MB, and 80MB for each further subtask]
    #[arg(long, value_name = "SIZE")]
    max_bytes: Option<ByteSize>,
    /// How long the whole job may take, such as 10m [default: 2m, and 40s for each further subtask]
    #[arg(long, value_name = "TIME", value_parser = duration, conflicts_with_all = ["check", "cases"])]
    time: Option<Duration>,
    #[command(flatten)]
    effort: EffortOptions,
    /// Add the inputs that `fuzz` or `stress` saved in this folder
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Exit with 1 if a wrong solution survives, or any gets another verdict than expected
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    stream: StreamOptions,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    overrides: ProblemOverrides,
}

fn format() -> impl TypedValueParser<Value = &'static Format> {
    let names = FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.description));
    PossibleValuesParser::new(names).try_map(|name| Format::named(&name))
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (changes, mut settings) = args.overrides.clone().resolve(args.effort.budgets());
    settings.budgets.selection.time = args.time;
    // A check is there to show that the plan gives its tests, and so takes nothing on trust.
    if !args.check && args.cases.is_none() && !load::is_built_in(&args.problem) {
        settings.cache = Cache::open(!args.fresh);
    }
    let problem = load::open_changed(&args.problem, changes, &settings)?;
    runner::catch_signals()?;
    runner::return_large_blocks();
    let outcome = args.jobs.threads()?.install(|| {
        let plan = if args.cases.is_some() { None } else { Plan::find(&problem, args.plan.as_deref())? };
        let request = args.request(&problem, plan.as_ref())?;
        let total = request.options.budget.total(problem.subtasks.len());
        let chooses =
            problem.features.is_none() && args.cases.is_none() && (plan.is_none() || args.update || request.has_seed);
        let clock = if chooses { Clock::start(&problem.label, total) } else { Clock::unseen(total) };
        let problem = request.prepare(&problem, plan.is_some(), args.cases.is_some() || args.check, &clock)?;
        match (args.cases, &request.output) {
            (Some(cases), Some(out)) => write_stream(&problem, &args.stream, cases.get(), out, console),
            _ if args.check => check(&problem, &request, plan, console),
            _ => {
                let written = request.write(&problem, plan, &clock)?;
                drop(clock);
                report(&problem, &request, &written, console)
            }
        }
    });
    settings.cache.trim();
    outcome
}

impl Args {
    fn request(&self, problem: &Problem, plan: Option<&Plan>) -> Result<GenRequest> {
        let StreamOptions { seed, family, max_size, shard } = &self.stream;
        let plan_path = self.plan.clone().or(problem.plan.clone());
        let chooses = self.cases.is_none() && (plan.is_none() || seed.is_some() || self.update);
        let refuse = |message: &str| Err(Error::Usage(message.to_owned()));
        if self.cases.is_none() && (family.is_some() || max_size.is_some() || shard.is_some()) {
            return refuse("--family, --max-size and --shard select from the stream; add --cases N");
        } else if !chooses
            && (self.max_tests.is_some()
                || self.max_bytes.is_some()
                || self.effort.mutants.is_some()
                || self.time.is_some())
        {
            return refuse(
                "--max-tests, --max-bytes, --mutants and --time steer a choice of tests; with a plan, --update or \
                 --seed N makes one",
            );
        } else if self.write_lock && plan_path.is_none() {
            return refuse("--write-lock renews the lock of a plan; add --plan FILE");
        } else if self.update && problem.features.is_some() {
            return refuse("--update is for a problem of your own; a built-in problem never changes");
        } else if self.update && plan_path.is_none() {
            return refuse(
                "--update brings a plan up to date; name it with --plan FILE, or make one with --save-plan FILE",
            );
        }
        let remembered = plan.map(|plan| plan.heading.clone()).unwrap_or_default();
        let licence = self.licence.map(|licence| licence.name().to_owned());
        let credits = Credits { licence, owner: self.rights_owner.clone(), ..Credits::default() };
        let heading = Heading {
            format: self.format.or(remembered.format),
            credits: credits.or(remembered.credits),
            seed: seed.or(remembered.seed),
            max_tests: self.max_tests.or(remembered.max_tests),
            max_bytes: self.max_bytes.map(|size| size.as_u64()).or(remembered.max_bytes),
        };
        let options = SelectionOptions {
            seed: heading.seed.unwrap_or(DEFAULT_SEED),
            max_tests: heading.max_tests.map(|max| max as usize),
            max_bytes: heading.max_bytes,
            budget: problem.budgets.selection,
            corpus: read_corpus(problem, self.corpus.as_deref())?,
        };
        let output =
            self.out.as_ref().map(|out| Exporter::new(out, heading.clone(), self.refresh, self.update)).transpose()?;
        let (has_seed, save_plan) = (seed.is_some(), self.save_plan.clone());
        let Self { write_lock, update: updates, strict: is_strict, .. } = *self;
        Ok(GenRequest { output, plan_path, heading, options, has_seed, save_plan, write_lock, updates, is_strict })
    }
}

fn report(problem: &Problem, request: &GenRequest, written: &Written, console: Console) -> Result<Exit> {
    let (Written { cases, bytes, kept, strength, notes, .. }, out) =
        (written, request.output.as_ref().map(Exporter::name));
    let (limit, mut notes) = (problem.conditions.limits().time, notes.clone());
    let page = test_table::save_page(
        &problem.label,
        strength,
        limit,
        &notes,
        request.output.as_ref().map(|it| it.destination.path()),
    );
    notes.extend(page.as_ref().err().map(|error| format!("warning: the page of the tests was not written: {error}")));
    let page = page.ok().flatten().map(|path| path.display().to_string());
    let format = request.heading.format.unwrap_or(&PLAIN).name;
    let set = format!("{} of {} in format {format}", counted(*cases, "test"), problem.label);
    let mut lines = Vec::from_iter(written.outcome.zip(out.as_ref()).map(|(outcome, out)| match outcome {
        WriteOutcome::Written => format!("Wrote {set} to {out}"),
        WriteOutcome::Unchanged => format!("{out} already holds these {set}"),
        WriteOutcome::Refreshed => format!("Refreshed {out} with {set}"),
    }));
    let [plan, lock] =
        [&written.saved_plan, &written.saved_lock].map(|path| Some(path.as_ref()?.display().to_string()));
    lines.extend(plan.iter().map(|path| format!("plan  {path}")));
    lines.extend(lock.iter().map(|path| format!("lock  {path}")));
    lines.extend(page.iter().map(|path| format!("page  {path}")));
    lines.extend(kept.map(|kept| {
        format!("Kept {} of the earlier set, and added {}", counted(kept as u64, "test"), cases - kept as u64)
    }));
    lines.extend(strength::describe(strength, limit));
    let document = json!({
        "problem": problem.recipe, "seed": written.seed, "cases": cases, "bytes": bytes, "format": format, "out": out,
        "plan": plan.or(written.plan.clone()), "lock": lock, "page": page, "kept": kept,
        "strength": strength, "notes": notes,
    });
    console.print(document, || test_table::render(strength) + &text(lines, &notes))?;
    strength::warnings(strength, problem.conditions.stated_time()).iter().for_each(|warning| console.warn(warning));
    Ok(if request.is_strict && strength.has_surprises() { Exit::Failed } else { Exit::Passed })
}

fn write_stream(
    problem: &Problem,
    flags: &StreamOptions,
    end: u64,
    output: &Exporter,
    console: Console,
) -> Result<Exit> {
    let (selection, shard) = (flags.selection()?, flags.shard());
    let (count, notes) = stream::write(problem, &selection, shard, end, output)?;
    let (out, seed) = (output.name(), selection.seed);
    let document = json!({
        "problem": problem.recipe, "seed": seed, "cases": count, "format": output.format.name, "out": out, "notes": notes,
    });
    let line = format!("Wrote {} of seed {seed} to {out}", counted(count, "case"));
    console.print(document, || text(vec![line], &notes)).map(|()| Exit::Passed)
}

fn check(problem: &Problem, request: &GenRequest, plan: Option<Plan>, console: Console) -> Result<Exit> {
    let (name, count, differences) = request.check(problem, plan)?;
    let out = request.output.as_ref().map(Exporter::name);
    let against = out.as_ref().map_or_else(|| "its lock".to_owned(), |out| format!("its lock and {out}"));
    let mut lines: Vec<String> = differences.iter().take(MAX_DIFFERENCES_SHOWN).cloned().collect();
    lines.extend((differences.len() > MAX_DIFFERENCES_SHOWN).then(|| "… (--json lists them all)".to_owned()));
    lines.push(match differences.len() as u64 {
        0 => format!("{name} gives {}, matching {against}", counted(count, "test")),
        found => format!("{name}: {} from {against}", counted(found, "difference")),
    });
    let document =
        json!({ "problem": problem.recipe, "plan": name, "cases": count, "out": out, "differences": differences });
    console.print(document, || text(lines, &[]))?;
    Ok(if differences.is_empty() { Exit::Passed } else { Exit::Failed })
}

fn text(mut lines: Vec<String>, notes: &[String]) -> String {
    lines.extend(notes.iter().map(|note| format!("note: {note}")));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
