//! Finds the time limit of a package that states none, from the slowest run of its accepted submissions.

use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use super::judge::run_tests;
use crate::engine::{StopRule, Subject, threads_like_these};
use crate::model::{Error, Origin, Result, SolutionResult, SolverEntry, Verdict};
use crate::problem::Problem;
use crate::support::files;
use crate::support::progress::Progress;
use crate::support::text::duration;
use crate::{runner, testset};

const UNKNOWN_LIMIT: Duration = Duration::from_secs(10);

pub fn bounds_it(entry: &SolverEntry) -> bool {
    entry.filing.as_ref().is_some_and(|filing| filing.bounds_time_limit)
}

/// Measures once for each state of a package, so that later runs are quick and agree.
pub fn settle(problem: &Problem) -> Result<()> {
    if problem.conditions.pending().is_none() {
        return Ok(());
    }
    let remembered = memory_of(problem).and_then(|path| serde_json::from_slice(&files::read(&path).ok()?).ok());
    if let Some((seconds, solution)) = remembered.filter(|(seconds, _): &(f64, String)| (0.0..3600.0).contains(seconds))
    {
        apply(problem, seconds, &solution);
        return Ok(());
    }
    let entries = Vec::from_iter(problem.solvers.iter().filter(|entry| bounds_it(entry)));
    let tests = testset::given_tests(problem)?;
    let progress = Progress::new("finding the time limit", (entries.len() * tests.len()) as u64, None);
    entries.par_iter().for_each(|entry| entry.solver.prepare());
    let threads = threads_like_these()?;
    let mut results: Vec<SolutionResult> = Vec::new();
    for entry in entries {
        let (subject, mut result) =
            (Subject { problem, solver: &*entry.solver }, problem.result(&entry.name, Origin::Solver));
        let patience = StopRule { counted: &[Verdict::TimeLimit], ..StopRule::ENDLESS };
        match run_tests(subject, &tests, patience, &threads, &mut result, &progress).1 {
            Some(Error::Unjudgeable(why)) => {
                problem.notes.add(format!(
                    "warning: the time limit leaves out one program, as {}",
                    why.lines().next().unwrap_or_default()
                ));
            }
            Some(error) => return Err(error),
            None => results.push(result),
        }
    }
    settle_by(problem, &results)
}

/// `results` are those of the submissions that bound it.
pub fn settle_by(problem: &Problem, results: &[SolutionResult]) -> Result<()> {
    if problem.conditions.pending().is_none() {
        return Ok(());
    }
    let runs = results.iter().flat_map(|result| result.tests.iter().map(move |test| (test, &result.solution)));
    let runs = runs.filter(|(test, _)| test.verdict != Verdict::TimeLimit);
    let times = runs.filter_map(|(test, solution)| Some((test.usage?.cpu_seconds, solution)));
    let (seconds, solution) = times.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or_else(|| {
        problem.lacks("a time limit, and an accepted submission that runs here to derive one from; give --time-limit")
    })?;
    apply(problem, seconds, solution);
    // Without a cache, it is only measured again.
    let _ = memory_of(problem)
        .map(|path| files::write_atomically(&path, serde_json::json!([seconds, solution]).to_string().as_bytes()));
    Ok(())
}

fn apply(problem: &Problem, slowest: f64, solution: &str) {
    let Some(pending) = problem.conditions.pending() else { return };
    let steps = (slowest * pending.factor / pending.step_seconds).ceil().max(1.0);
    let seconds = (steps * pending.step_seconds * 1e6).round() / 1e6;
    // Samples are small, and say nothing of the time that a generated input may take.
    if !problem.has_secret_tests() && problem.makes_cases() && seconds < UNKNOWN_LIMIT.as_secs_f64() {
        pending.result.get_or_init(|| UNKNOWN_LIMIT);
        let limit = duration(UNKNOWN_LIMIT.as_secs_f64());
        return problem.notes.add(format!(
            "the time limit is {limit}, since there is no secret test to derive one from; --time-limit sets it"
        ));
    }
    pending.result.get_or_init(|| Duration::from_secs_f64(seconds));
    problem.notes.add(format!(
        "the time limit is {seconds} s: {} times the {} that {solution} took here, rounded up",
        pending.factor,
        duration(slowest)
    ));
}

fn memory_of(problem: &Problem) -> Option<PathBuf> {
    // Installing PyPy changes what Python runs on.
    let (python, _) = problem.conditions.language_for(runner::Table::get().ok()?.named("python").ok()?);
    Some(runner::cache_folder("time-limits")?.join(format!("{}-{}", (problem.identity)()?, python.name)))
}
