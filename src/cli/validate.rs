//! The `validate` command, which checks inputs strictly, down to their whitespace.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::problem_flags::ProblemOverrides;
use super::solve::read_input;
use super::{Console, Exit};
use crate::budgets::Budgets;
use crate::load;
use crate::model::{Error, Result};
use crate::support::files;
use crate::support::progress::status;
use crate::support::text::{counted, printable, thousands};

/// Check inputs strictly, as a judge's validator does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress validate castle case.in
  gridstress validate corridor tests/     every .in file under the folder
  gridstress validate --spec input.spec case.in")]
pub struct Args {
    /// castle, corridor, a problem folder or a package; with --spec it may be left out
    problem: String,
    /// Files, folders of .in files, or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "spec")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    overrides: ProblemOverrides,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (changes, settings) = args.overrides.resolve(Budgets::default());
    let (problem, paths) = load::target::for_validating(&args.problem, args.paths, changes, &settings)?;
    problem.notes.all().iter().for_each(|note| status(note));
    let (mut entries, mut lines): (Vec<Value>, Vec<String>) = (Vec::new(), Vec::new());
    let known = |number: usize| Some(number).filter(|&number| number > 0);
    let mut exit = Exit::Passed;
    for path in files::inputs_at(&paths)? {
        let no_validator =
            format!("{} has no validator: add an input.spec, or a program such as validator.py", problem.label);
        let outcome = read_input(&problem, &path).and_then(|(name, bytes)| {
            problem.inputs.validate(&name, &bytes).unwrap_or(Err(Error::Usage(no_validator)))
        });
        let mut entry = json!({ "path": path.to_string_lossy(), "valid": outcome.is_ok() });
        match &outcome {
            Ok(()) => {}
            Err(Error::Input { error, .. }) => {
                (entry["line"], entry["column"]) = (known(error.line).into(), known(error.column).into());
                entry["message"] = error.message.as_str().into();
                exit = exit.max(Exit::Failed);
            }
            Err(error) => {
                entry["message"] = error.to_string().into();
                exit = Exit::Trouble;
            }
        }
        lines.extend(outcome.err().map(|error| printable(&error.to_string()) + "\n"));
        entries.push(entry);
    }
    let (valid, all) = (thousands((entries.len() - lines.len()) as u64), counted(entries.len() as u64, "file"));
    console.print(json!({ "problem": problem.recipe, "files": entries }), || {
        format!("{}{valid} of {all} valid\n", lines.concat())
    })?;
    Ok(exit)
}
