//! Defines the groups of flags that several commands share.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::budgets::{Budgets, DEFAULT_MUTANTS, SearchBudget, ShrinkBudget};
use crate::commands::{ReportPaths, search};
use crate::model::{Error, Result, SearchSettings, Selection, Shard};
use crate::report::junit;
use crate::support::progress::status;
use crate::support::{files, random};

/// These flags select cases from a problem's stream.
#[derive(Clone, clap::Args)]
pub struct StreamOptions {
    /// The seed that fixes every case [default: a fresh one, printed]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Only cases of this family; `gridstress list` names them
    #[arg(long, value_name = "NAME")]
    pub family: Option<String>,
    /// The longest side of a grid, or the greatest value of each count of a spec
    #[arg(long, value_name = "N")]
    pub max_size: Option<usize>,
    /// Take only part K of N of the cases, with K from 1; needs --seed
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

impl StreamOptions {
    pub fn selection(&self) -> Result<Selection> {
        if self.shard.is_some() && self.seed.is_none() {
            bail!("--shard needs --seed, and the same one for every shard");
        }
        let seed = self.seed.map_or_else(random::fresh_seed, Ok)?;
        Ok(Selection { seed, family: self.family.clone(), max_size: self.max_size, ..Selection::default() })
    }

    pub fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }
}

#[derive(Clone, clap::Args)]
pub struct SearchOptions {
    /// How many cases to try, for each problem or program
    #[arg(long, value_name = "N")]
    pub cases: Option<NonZeroU64>,
    /// How long to search in all, such as 30s or 10m
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time: Option<Duration>,
    /// Go on after a failure, and report each different fault once
    #[arg(long)]
    pub keep_going: bool,
    /// Try every case up to this size, such as 4x5 or 4, within --time [default: a day]
    #[arg(long, value_name = "SIZE", conflicts_with_all = ["cases", "family", "max_size"])]
    pub exhaustive: Option<String>,
    /// Try the inputs saved in this folder first, and add each new failing one
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
    #[command(flatten)]
    pub stream: StreamOptions,
    #[command(flatten)]
    pub shrinking: ShrinkOptions,
    #[command(flatten)]
    pub jobs: Jobs,
}

impl SearchOptions {
    pub fn budgets(&self) -> Budgets {
        let cases = if self.exhaustive.is_some() { Some(u64::MAX) } else { self.cases.map(u64::from) };
        Budgets { search: SearchBudget { cases, time: self.time, ..<_>::default() }, ..self.shrinking.budgets() }
    }

    pub fn request(self) -> Result<search::SearchRequest> {
        // The cases of `--exhaustive` do not depend on the seed, so its shards need not be given one.
        let seed = if self.exhaustive.is_some() { 0 } else { self.stream.selection()?.seed };
        let (shard, cases) = (self.stream.shard(), self.cases.map(u64::from));
        if cases.is_some_and(|cases| cases < shard.count) {
            let message = format!("--cases counts all shards together, so it must be at least {}", shard.count);
            return Err(Error::Usage(message));
        } else if self.exhaustive.is_none() && self.stream.seed.is_none() && self.time.is_some() {
            status(&format!("searching with --seed {seed}"));
        }
        let settings = SearchSettings {
            cases,
            seconds: self.time.map(|time| time.as_secs_f64()),
            family: self.stream.family,
            max_size: self.stream.max_size,
            shard,
            keep_going: self.keep_going,
            exhaustive: self.exhaustive,
            shrink_budget: self.shrinking.shrink_budget,
            corpus: self.corpus.is_some(),
        };
        Ok(search::SearchRequest {
            settings,
            seed,
            corpus: self.corpus,
            earlier_failures: Vec::new(),
            threads: self.jobs.threads()?,
        })
    }
}

#[derive(Clone, clap::Args)]
pub struct ShrinkOptions {
    /// The most runs spent on shrinking one failure; more than the default also buys more than its 30 s [default: 400 for a program, 200000 for a built-in solver]
    #[arg(long, value_name = "N")]
    pub shrink_budget: Option<u64>,
}

impl ShrinkOptions {
    pub fn budgets(&self) -> Budgets {
        Budgets { shrink: ShrinkBudget { calls: self.shrink_budget, ..<_>::default() }, ..Budgets::default() }
    }
}

/// These flags set how much work goes into choosing or auditing tests.
#[derive(Clone, clap::Args)]
pub struct EffortOptions {
    /// Try at most this many mutants of the reference [default: 120]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=2_000))]
    pub mutants: Option<u16>,
    /// Use far fewer candidate inputs, and a tenth of the time for mutants and searches
    #[arg(long)]
    quick: bool,
}

impl EffortOptions {
    pub fn budgets(&self) -> Budgets {
        let mut budgets = if self.quick { Budgets::default().quick() } else { Budgets::default() };
        budgets.selection.mutants = self.mutants.map_or(DEFAULT_MUTANTS, usize::from);
        budgets
    }
}

#[derive(Clone, clap::Args)]
pub struct Jobs {
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    pub fn threads(&self) -> Result<ThreadPool> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let count = self.jobs.map_or_else(cores, usize::from);
        let threads = ThreadPoolBuilder::new().num_threads(count).build();
        threads.map_err(|error| usage!("cannot start {count} threads: {error}; lower --jobs"))
    }
}

/// These flags say where a report is written.
#[derive(Clone, clap::Args)]
pub struct ReportOptions {
    /// A new or empty folder for the report [default: a new one under reports/]
    #[arg(long, value_name = "PATH")]
    pub out: Option<PathBuf>,
    /// Also write the results as JUnit XML, for a CI server
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
}

impl ReportOptions {
    /// Checks the paths at once, so that a mistake in them is reported before the work rather than after it.
    pub fn report_paths(self) -> Result<ReportPaths> {
        self.out.as_deref().map(files::require_vacant).transpose()?;
        self.junit.as_deref().map(junit::require_usable).transpose()?;
        Ok(ReportPaths { out: self.out, junit: self.junit, csv: None })
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    match humantime::parse_duration(text) {
        Ok(duration) if !duration.is_zero() && duration <= YEAR => Ok(duration),
        Ok(_) => Err("a time is above zero and at most a year".to_owned()),
        Err(_) => Err("a time is a number with a unit, such as 500ms, 1.5s or 10m".to_owned()),
    }
}
