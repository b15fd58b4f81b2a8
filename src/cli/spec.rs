//! The `spec` command, which drafts an input spec from valid inputs.

use std::path::PathBuf;

use serde_json::json;

use super::{Console, Exit};
use crate::commands::draft;
use crate::model::Result;

/// Print an input spec that is drafted from valid inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress spec sample1.in sample2.in > input.spec    the bounds are marked as guesses
  gridstress spec --validator validator.cpp tests/      the validator is asked for them
  gridstress spec package.zip")]
pub struct Args {
    /// Inputs or folders of .in files; the first may be a problem folder or a package
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// A program that exits with 0 (or 42) on a valid input, or a .ctd script
    #[arg(long, value_name = "SOURCE")]
    validator: Option<PathBuf>,
    /// Also look for C and C++ headers, such as testlib.h, in this folder
    #[arg(long, value_name = "DIR")]
    include: Vec<PathBuf>,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let text = draft::run(&args.paths, args.validator, args.include)?;
    console.print(json!({ "spec": text }), || text.clone())?;
    Ok(Exit::Passed)
}
