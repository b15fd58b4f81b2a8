//! The `spec` command, which reads an input spec from a statement, or drafts one from valid inputs.

use std::path::PathBuf;

use serde_json::json;

use super::{Console, Exit};
use crate::commands::draft;
use crate::model::Result;
use crate::spec::GUESS_MARK;
use crate::support::text::counted;

/// Print the input spec of a statement, or one drafted from valid inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress spec statement.html > input.spec           a saved page, Markdown or LaTeX
  gridstress spec - > input.spec                        paste the statement, then press Ctrl-D
  gridstress spec sample1.in sample2.in > input.spec    the bounds are marked as guesses
  gridstress spec --validator validator.cpp tests/      the validator is asked for them
  gridstress spec package.zip")]
pub struct Args {
    /// A statement (- for standard input), inputs or folders of .in files; the first may be a problem folder or a package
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
    // Of a statement's spec, each guess has its reason after the mark.
    let guesses = text.lines().zip(1..).filter(|(line, _)| line.contains(&format!("{GUESS_MARK}: ")));
    let guesses = Vec::from_iter(guesses.map(|(line, number)| format!("  line {number}: {}", line.trim())));
    if !guesses.is_empty() {
        let lines = counted(guesses.len() as u64, "line");
        console.remark(&format!(
            "{lines} to settle; correct the spec, then delete each `{GUESS_MARK}`:\n{}",
            guesses.join("\n")
        ));
    }
    Ok(Exit::Passed)
}
