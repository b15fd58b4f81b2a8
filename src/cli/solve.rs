//! `solve`: the answer to one input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::own_problem::Headers;
use super::{Console, Exit, console};
use crate::model::{Case, Problem, Result};
use crate::report::drawing;
use crate::{files, problems};

/// Print the answer to one input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridstress solve castle case.in
  gridstress solve corridor --explain < case.in")]
pub struct Args {
    /// castle, corridor or a problem folder
    problem: String,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Also draw why
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    headers: Headers,
}

pub fn run(args: &Args, console: Console) -> Result<Exit> {
    let problem = args.headers.open(&args.problem)?;
    problem.notes().iter().for_each(|note| console::status(note));
    let case = read_case(&*problem, args.file.as_deref().unwrap_or(Path::new("-")))?;
    let answer = problem.answer(&case)?.bytes().into_owned();
    let drawn = args.explain.then(|| problem.draw(&case)).flatten();
    if !console.json && drawn.is_none() {
        return console.print_bytes(&answer).map(|()| Exit::Passed);
    }
    let answer = String::from_utf8_lossy(&answer);
    console.print(json!({ "problem": problem.name(), "answer": answer.trim_end(), "drawing": drawn }), || {
        let explain =
            |drawn| format!("\n{}\n\n{}\n{}\n", drawing::grid(drawn).join("\n"), drawing::legend(drawn), drawn.caption);
        answer.to_string() + &drawn.iter().map(explain).collect::<String>()
    })?;
    Ok(Exit::Passed)
}

pub fn read_case(problem: &dyn Problem, path: &Path) -> Result<Case> {
    let (name, bytes) = read_input(problem, path)?;
    problem.read(&name, &bytes)
}

/// A file's name and bytes. `-` is standard input.
pub fn read_input(problem: &dyn Problem, path: &Path) -> Result<(String, Vec<u8>)> {
    const STDIN: &str = "standard input";
    if path != Path::new("-") {
        let read = if problems::as_folder(problem).is_some() { files::read_large } else { files::read };
        return Ok((path.display().to_string(), read(path)?));
    }
    if io::stdin().is_terminal() {
        console::status("Type or paste the input, then end it with Ctrl-D (Ctrl-Z and Enter on Windows).");
    }
    Ok((STDIN.to_owned(), files::read_from(STDIN, io::stdin())?))
}
