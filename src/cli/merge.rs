//! The `merge` command, which joins the reports of shards into the one that a single run would have written.

use std::path::PathBuf;

use super::options::ReportOptions;
use super::{Console, Exit};
use crate::commands::merge;
use crate::model::Result;

/// Join the reports of a run's shards into one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parallel gridstress fuzz --seed 7 --time 10m --jobs 1 --shard {}/4 --out shards/{} ::: 1 2 3 4
  gridstress merge shards/* --out merged")]
pub struct Args {
    /// The report folder of every shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Add each failing input to this corpus
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    #[command(flatten)]
    report: ReportOptions,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    console.conclude(merge::run(&args.shards, args.corpus.as_deref(), &args.report.report_paths()?)?)
}
