//! The `solve` command, which prints the answer to one input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::problem_flags::ProblemOverrides;
use super::{Console, Exit};
use crate::budgets::Budgets;
use crate::load;
use crate::model::{Case, Result};
use crate::problem::Problem;
use crate::report::drawing;
use crate::support::files;
use crate::support::progress::status;

/// Print the answer to one input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress solve castle case.in
  gridstress solve corridor --explain < case.in")]
pub struct Args {
    /// castle, corridor, a problem folder or a package
    problem: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Also draw why
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    overrides: ProblemOverrides,
}

pub fn run(args: Args, console: Console) -> Result<Exit> {
    let (changes, settings) = args.overrides.resolve(Budgets::default());
    let problem = load::open_changed(&args.problem, changes, &settings)?;
    problem.notes.all().iter().for_each(|note| status(note));
    let case = read_case(&problem, args.file.as_deref().unwrap_or(Path::new("-")))?;
    let answer = problem.answers.answer(&case)?.bytes().into_owned();
    let drawn = problem.features.as_ref().filter(|_| args.explain).map(|features| features.draw(&case));
    if !console.json && drawn.is_none() {
        return console.print_bytes(&answer).map(|()| Exit::Passed);
    }
    let answer = String::from_utf8_lossy(&answer);
    console.print(json!({ "problem": problem.recipe, "answer": answer.trim_end(), "drawing": drawn }), || {
        let explain =
            |drawn| format!("\n{}\n\n{}\n{}\n", drawing::grid(drawn).join("\n"), drawing::legend(drawn), drawn.caption);
        answer.to_string() + &drawn.iter().map(explain).collect::<String>()
    })?;
    Ok(Exit::Passed)
}

pub fn read_case(problem: &Problem, path: &Path) -> Result<Case> {
    if !path.is_file()
        && let Some(case) = problem.given_case(&path.to_string_lossy())?
    {
        return Ok(case);
    }
    let (name, bytes) = read_input(problem, path)?;
    problem.inputs.read(&name, &bytes)
}

/// Returns a file's name for messages and its bytes. The path `-` means standard input.
pub fn read_input(problem: &Problem, path: &Path) -> Result<(String, Vec<u8>)> {
    const STDIN: &str = "standard input";
    if path != Path::new("-") {
        return Ok((path.display().to_string(), files::read_up_to(problem.largest_input, path)?));
    }
    if io::stdin().is_terminal() {
        status("Type or paste the input, then end it with Ctrl-D (Ctrl-Z and Enter on Windows).");
    }
    Ok((STDIN.to_owned(), files::read_from(problem.largest_input, STDIN, io::stdin())?))
}
