//! Finds the problem of a saved failure again. A folder may have moved, changed or gone.

use std::path::Path;

use super::Args;
use crate::cli::programs::ProgramOptions;
use crate::cli::solve::read_case;
use crate::files;
use crate::model::{Case, Error, Output, Problem, ProblemOrigin, Repro, Result, Verdict};
use crate::problems::{self, Memory, Remembered};

pub struct Reopened {
    pub problem: Box<dyn Problem>,
    /// One for each repro. A folder's keeps its answer, so the reference need not run again.
    pub cases: Vec<Case>,
    /// What has changed since the failures.
    pub notes: Vec<String>,
}

/// The one that the user names, or else where it was, or else by its name from here.
pub fn open(
    args: &Args,
    options: &ProgramOptions,
    name: &str,
    origin: Option<&ProblemOrigin>,
) -> Result<Box<dyn Problem>> {
    let recorded = origin.map(|origin| origin.location.as_str()).filter(|location| problems::is_problem(location));
    problems::open_with(
        args.problem.as_deref().or(recorded).unwrap_or(name),
        &args.programs.include,
        options.isolation(),
    )
}

/// `repros` share their problem, and lie within `folder`.
pub fn of_repros(args: &Args, folder: &Path, repros: &[Repro]) -> Result<Reopened> {
    let Repro { problem: name, problem_origin, origin, .. } = &repros[0];
    let current = open(args, &args.options(origin), name, problem_origin.as_ref())
        .and_then(|problem| reread(problem, folder, repros));
    match (current, problem_origin) {
        (Err(cause @ (Error::Usage(_) | Error::Broken(_))), Some(origin)) if args.problem.is_none() => {
            let memories = repros.iter().map(|repro| memory(folder, repro)).collect::<Result<Vec<Memory>>>()?;
            let cause = match problems::is_problem(&origin.location) || problems::is_problem(name) {
                true => cause.to_string().lines().next().unwrap_or_default().trim_end_matches(':').to_owned(),
                false => format!("{name} is not here; --problem names its new place"),
            };
            let problem = Remembered { name: name.clone(), origin: origin.clone(), memories };
            let cases = problem.cases();
            let notes = vec![format!("was judged by the saved answers, because {cause}")];
            Ok(Reopened { problem: Box::new(problem), cases, notes })
        }
        (current, _) => current,
    }
}

fn reread(problem: Box<dyn Problem>, folder: &Path, repros: &[Repro]) -> Result<Reopened> {
    let (mut cases, mut notes): (Vec<Case>, Vec<String>) = Default::default();
    for Repro { failure, problem_origin, .. } in repros {
        let case = read_case(&*problem, &folder.join(&failure.input))?;
        let answer = problem.answer(&case)?.excerpt();
        cases.push(case);
        let has_one_answer = problem_origin.as_ref().is_none_or(|origin| origin.has_one_answer);
        if has_one_answer && !answer.split_whitespace().eq(failure.expected.split_whitespace()) {
            notes.push(format!("the answer to {} is no longer the saved one, and the new one counts", failure.input));
        }
    }
    Ok(Reopened { problem, cases, notes })
}

fn memory(folder: &Path, Repro { failure, .. }: &Repro) -> Result<Memory> {
    let read = |name: &str| files::read_large(&files::file_within(folder, name)?);
    let output = |name: &str| read(&format!("{}/{name}", failure.folder())).map(Output::Bytes);
    let expected = output("expected.out")?;
    // What a program printed before it crashed was never judged.
    let wrong = if failure.verdict == Verdict::WrongAnswer { output("actual.out")? } else { expected.clone() };
    Ok(Memory { input: read(&failure.input)?, expected, wrong })
}
