//! `validate`: checks inputs to the byte.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::own_problem::Headers;
use super::solve::read_input;
use super::{Console, Exit};
use crate::files;
use crate::model::{Error, Result};
use crate::report::progress::status;
use crate::report::text::{counted, printable, thousands};

/// Check inputs strictly, as a judge's validator does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress validate castle case.in
  gridstress validate corridor tests/     every .in file under the folder")]
pub struct Args {
    /// castle, corridor, a problem folder or a package
    problem: String,
    /// Files, folders of .in files, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    headers: Headers,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let problem = args.headers.open(&args.problem)?;
    problem.notes.all().iter().for_each(|note| status(note));
    let (mut entries, mut lines): (Vec<Value>, Vec<String>) = (Vec::new(), Vec::new());
    let known = |place: usize| Some(place).filter(|&place| place > 0);
    let mut exit = Exit::Passed;
    for path in expand(&args.paths)? {
        let outcome = read_input(&problem, &path).and_then(|(name, bytes)| {
            problem.inputs.validate(&name, &bytes).unwrap_or_else(|| {
                Err(Error::Usage(format!(
                    "{} has no validator: add one such as validator.py, or use --validator",
                    problem.label
                )))
            })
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

fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            inputs.push(path.clone());
            continue;
        }
        let before = inputs.len();
        inputs.extend(files::files_under(path)?.into_iter().filter(|file| files::has_extension(file, "in")));
        if inputs.len() == before {
            return Err(Error::Usage(format!("{} holds no .in files", path.display())));
        }
    }
    Ok(inputs)
}
