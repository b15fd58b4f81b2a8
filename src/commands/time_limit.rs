//! Finds the time limit of a package that states none, from the slowest run of its accepted submissions.

use std::path::PathBuf;
use std::time::Duration;

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::budgets::TIME_LIMIT_WITHOUT_SECRET_TESTS;
use crate::judging::{StopRule, Subject, judge_set, threads_like_these};
use crate::model::{Error, Origin, Result, SolutionResult, SolverEntry, TestCase, Verdict};
use crate::problem::{Derivation, Problem};
use crate::support::progress::Progress;
use crate::support::text::duration;
use crate::support::{cache, files};
use crate::{runner, testset};

pub fn bounds_time_limit(entry: &SolverEntry) -> bool {
    entry.expectation.as_ref().is_some_and(|expectation| expectation.bounds_time_limit)
}

/// Returns the problem with its final time limit. The measurement is cached until the package changes, so that later
/// runs are quick and agree.
pub fn resolve(problem: &Problem) -> Result<Problem> {
    let Some(derivation) = &problem.conditions.derivation else { return Ok(problem.clone()) };
    // Samples are small, and say nothing of the time that a generated input may take.
    if !problem.has_secret_tests() && problem.makes_cases() {
        return Ok(without_secret_tests(problem));
    }
    let remembered = cache_path(problem).and_then(|path| serde_json::from_slice(&files::read(&path).ok()?).ok());
    if let Some((seconds, solution)) = remembered.filter(|(seconds, _): &(f64, String)| (0.0..3600.0).contains(seconds))
    {
        return Ok(apply(problem, derivation, seconds, &solution));
    }
    let entries = Vec::from_iter(problem.solvers.iter().filter(|entry| bounds_time_limit(entry)));
    let tests = testset::given_tests(problem)?;
    let progress = Progress::new("finding the time limit", (entries.len() * tests.len()) as u64, None);
    entries.par_iter().for_each(|entry| entry.solver.prepare());
    let threads = threads_like_these()?;
    let mut results: Vec<SolutionResult> = Vec::new();
    for entry in entries {
        match judge_solver(problem, entry, &tests, &threads, &progress) {
            Err(error @ Error::Unjudgeable(_)) => {
                problem.notes.add(format!("warning: the time limit leaves out one program, as {}", error.first_line()));
            }
            result => results.push(result?),
        }
    }
    results.extend(time_in_part(problem, &tests, &threads)?);
    resolve_by(problem, &results)
}

/// Runs each submission that must be fast enough on only some of the tests, on those.
pub fn time_in_part(problem: &Problem, tests: &[TestCase], threads: &ThreadPool) -> Result<Vec<SolutionResult>> {
    let mut results: Vec<SolutionResult> = Vec::new();
    for entry in
        problem.solvers.iter().filter(|entry| problem.conditions.derivation.is_some() && !bounds_time_limit(entry))
    {
        let Some(timed) = entry.expectation.as_ref().map(|it| &it.timed_tests).filter(|it| !it.is_empty()) else {
            continue;
        };
        let tests = Vec::from_iter(tests.iter().filter(|test| timed.contains(&test.name)).cloned());
        let progress = Progress::new("finding the time limit", tests.len() as u64, None);
        match judge_solver(problem, entry, &tests, threads, &progress) {
            Err(Error::Unjudgeable(_)) => {}
            result => results.push(result?),
        }
    }
    Ok(results)
}

/// Judges one of the problem's own solutions on `tests`, up to its first time-out.
fn judge_solver(
    problem: &Problem,
    entry: &SolverEntry,
    tests: &[TestCase],
    threads: &ThreadPool,
    progress: &Progress,
) -> Result<SolutionResult> {
    let mut result = problem.result(&entry.name, Origin::Solver);
    let rule = StopRule { counted: &[Verdict::TimeLimit], ..StopRule::NEVER };
    judge_set(Subject { problem, solver: &*entry.solver }, tests, rule, threads, &mut result, progress).complete()?;
    Ok(result)
}

/// Derives the time limit from `results`, which belong to the submissions that must fit within it.
pub fn resolve_by(problem: &Problem, results: &[SolutionResult]) -> Result<Problem> {
    let Some(derivation) = &problem.conditions.derivation else { return Ok(problem.clone()) };
    let runs = results.iter().flat_map(|result| result.tests.iter().map(move |test| (test, &result.solution)));
    let runs = runs.filter(|(test, _)| test.verdict != Verdict::TimeLimit);
    let times = runs.filter_map(|(test, solution)| Some((test.usage?.cpu_seconds, solution)));
    let (seconds, solution) = times.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or_else(|| {
        problem.lacks("a time limit, and an accepted submission that runs here to derive one from; give --time-limit")
    })?;
    // A failure to write the cache is ignored, since the time is then simply measured again.
    let _ = cache_path(problem)
        .map(|path| files::write_atomically(&path, serde_json::json!([seconds, solution]).to_string().as_bytes()));
    Ok(apply(problem, derivation, seconds, solution))
}

fn apply(problem: &Problem, derivation: &Derivation, slowest: f64, solution: &str) -> Problem {
    let seconds = derivation.seconds_after(slowest);
    if !problem.has_secret_tests() && problem.makes_cases() {
        return without_secret_tests(problem);
    }
    let (factor, slowest) = (derivation.factor, duration(slowest));
    problem.notes.add(format!(
        "the time limit is {seconds} s: {factor} times the {slowest} that {solution} took here, rounded up"
    ));
    problem.or_time_limit(Duration::from_secs_f64(seconds))
}

fn without_secret_tests(problem: &Problem) -> Problem {
    let limit = duration(TIME_LIMIT_WITHOUT_SECRET_TESTS.as_secs_f64());
    problem.notes.add(format!(
        "the time limit is {limit}, since there is no secret test to derive one from; --time-limit sets it"
    ));
    problem.or_time_limit(TIME_LIMIT_WITHOUT_SECRET_TESTS)
}

fn cache_path(problem: &Problem) -> Option<PathBuf> {
    // The key includes the Python implementation, since installing PyPy changes the measured times.
    let (python, _) = problem.conditions.language_for(runner::Table::get().ok()?.named("python").ok()?);
    Some(cache::folder("time-limits")?.join(format!("{}-{}", (problem.identity)()?, python.name)))
}
