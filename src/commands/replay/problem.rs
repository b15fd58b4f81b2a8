//! Finds the problem of a saved failure again. A folder may have moved, changed or gone.

use std::path::Path;

use itertools::Itertools;

use super::ReplayRequest;
use crate::commands::time_limit;
use crate::load::saved::{self, SavedCase};
use crate::load::{self, Recipe};
use crate::model::{Case, Error, Limits, Origin, Output, ProblemOrigin, Repro, Result, Verdict};
use crate::problem::Problem;
use crate::support::files;

pub struct Reopened {
    pub problem: Problem,
    /// One case for each repro. The cases of a problem folder keep their answers, so the reference need not run again.
    pub cases: Vec<Case>,
    /// Notes on what has changed since the failures were saved.
    pub notes: Vec<String>,
}

impl ReplayRequest {
    /// Opens the problem that `--problem` names, or else the one at the recorded location, or else the one called
    /// `name`.
    pub fn open(&self, name: &str, origin: Option<&ProblemOrigin>, solution: &Origin) -> Result<Problem> {
        let recorded = origin.map(|origin| origin.location.as_str()).filter(|location| load::is_problem(location));
        let changes = Recipe { interactor: self.interactor.clone(), ..Recipe::default() };
        let name = self.problem.as_deref().or(recorded).unwrap_or(name);
        let problem = load::open_changed(name, changes, &self.settings_for(solution))?;
        // A derived limit is taken from the record, so that the failure is judged as it was found.
        let time = origin.and_then(|origin| Limits::saved_time(origin.limits.cpu_seconds));
        Ok(time.map(|time| problem.or_time_limit(time)).unwrap_or(problem))
    }
}

/// Reopens the problem that `repros` share, and reads their inputs from `folder`. If the problem is gone or broken, the
/// saved answers stand in for it.
pub fn of_repros(request: &ReplayRequest, folder: &Path, repros: &[Repro]) -> Result<Reopened> {
    let Repro { problem: name, problem_origin, origin: solution, .. } = &repros[0];
    let current = request.open(name, problem_origin.as_ref(), solution);
    let current = current.and_then(|problem| reread(time_limit::resolve(&problem)?, folder, repros));
    let needs_interactor = repros.iter().any(|repro| repro.failure.dialogue.is_some());
    match (current, problem_origin) {
        (Err(cause @ (Error::Usage(_) | Error::Broken(_))), Some(origin))
            if request.problem.is_none() && !needs_interactor =>
        {
            let saved_cases: Vec<SavedCase> = repros.iter().map(|repro| saved_case(folder, repro)).try_collect()?;
            let cause = match load::is_problem(&origin.location) || load::is_problem(name) {
                true => cause.first_line(),
                false => format!("{name} is not here; --problem names its new place"),
            };
            let inputs: Vec<Vec<u8>> = saved_cases.iter().map(|saved_case| saved_case.input.clone()).collect();
            let problem = saved::problem(name, origin, saved_cases, &request.settings_for(solution));
            let cases = inputs.iter().map(|input| problem.inputs.read("a saved input", input)).try_collect()?;
            Ok(Reopened { problem, cases, notes: vec![format!("was judged by the saved answers, because {cause}")] })
        }
        (current, _) => current,
    }
}

fn reread(problem: Problem, folder: &Path, repros: &[Repro]) -> Result<Reopened> {
    let (mut cases, mut notes): (Vec<Case>, Vec<String>) = Default::default();
    for Repro { failure, problem_origin, .. } in repros {
        let case = problem.read_case(&folder.join(&failure.input))?;
        let answer = if failure.unchecked { String::new() } else { problem.answers.answer(&case)?.excerpt() };
        cases.push(case);
        let has_one_answer = problem_origin.as_ref().is_none_or(|origin| origin.has_one_answer);
        if has_one_answer && !answer.split_whitespace().eq(failure.expected.split_whitespace()) {
            notes.push(format!("the answer to {} is no longer the saved one, and the new one counts", failure.input));
        }
    }
    Ok(Reopened { problem, cases, notes })
}

fn saved_case(folder: &Path, Repro { failure, .. }: &Repro) -> Result<SavedCase> {
    let read = |name: &str| files::read_large(&files::file_within(folder, name)?);
    let output = |name: &str| read(&format!("{}/{name}", failure.folder())).map(Output::Bytes);
    let expected = output("expected.out")?;
    // The saved output is known to be wrong only after a wrong answer. Output from before a crash was never judged.
    let wrong = if failure.verdict == Verdict::WrongAnswer { output("actual.out")? } else { expected.clone() };
    Ok(SavedCase { input: read(&failure.input)?, expected, wrong, is_unchecked: failure.unchecked })
}
