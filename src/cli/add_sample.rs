//! The `add-sample` command, which makes a sample of a saved failure.

use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::{Console, Exit};
use crate::commands::add_sample;
use crate::model::Result;
use crate::support::text::printable;
use crate::testset::listing::Added;

/// Add a failing input and its answer to your samples, as your editor keeps them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress add-sample                  the last failure here
  gridstress add-sample reports/RUN      each failure of that run")]
pub struct Args {
    /// A report's folder or a repro's folder [default: the last failure here]
    #[arg(value_name = "PATH")]
    report: Option<PathBuf>,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (added, here) = (add_sample::run(args.report)?, std::env::current_dir()?);
    let shown = |Added { path, .. }: &Added| path.strip_prefix(&here).unwrap_or(path).to_string_lossy().into_owned();
    let line =
        |one: &Added| format!("{} {}\n", if one.is_new { "added to" } else { "already in" }, printable(&shown(one)));
    let new = added.iter().filter(|one| one.is_new).map(shown).collect_vec();
    console.print(json!({ "added": new }), || added.iter().map(line).collect()).map(|()| Exit::Passed)
}
