//! Runs a problem's own solutions on a finished set of tests, to learn their verdicts and to suggest a time limit.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use crate::commands::time_limit::judge_solver;
use crate::export::SolutionVerdicts;
use crate::judging::{StopRule, scores, threads_like_these};
use crate::model::{Error, MeasuredSolution, Mode, Result, Role, SolverEntry, Strength, TestCase, TestResult, Verdict};
use crate::problem::Problem;
use crate::support::progress::Progress;

/// The problem package format wants the limit to be at least twice the slowest right run, and a slow solution to take
/// at least 1.5 times the limit.
const MARGIN_FOR_RIGHT: f64 = 2.0;
const MARGIN_FOR_SLOW: f64 = 1.5;
/// A run that times out is repeated with this many times the limit, to see how slow it really is.
const MAX_TIMING_FACTOR: u32 = 2;
const ONE_TIME_OUT: StopRule<'static> = StopRule { max: 1, ..StopRule::FEW_TIME_OUTS };

/// Records each solution's result in `strength`, and returns the verdicts by solution name. Only the known wrong
/// solutions run unless `with_right` is set.
pub fn measure(
    problem: &Problem,
    tests: &[TestCase],
    with_right: bool,
    strength: &mut Strength,
) -> Result<BTreeMap<String, SolutionVerdicts>> {
    let must_fail = |entry: &SolverEntry| problem.known_wrong().any(|wrong| wrong.name == entry.name);
    let is_run = |entry: &&SolverEntry| entry.solver.is_program() && entry.role != Role::Reference;
    let entries = problem.solvers.iter().filter(is_run).filter(|entry| with_right || must_fail(entry)).collect_vec();
    let progress = Progress::new("judging the solutions", (entries.len() * tests.len()) as u64, None);
    entries.par_iter().with_max_len(1).for_each(|entry| entry.solver.prepare());
    let (threads, mut verdicts_by_name) = (threads_like_these()?, BTreeMap::new());
    let (mut right, mut slow): (Vec<f64>, Vec<f64>) = Default::default();
    for entry in entries {
        let result = match judge_solver(problem, entry, tests, ONE_TIME_OUT, &threads, &progress) {
            Err(error @ Error::Unjudgeable(_)) => {
                problem.notes.add(format!("warning: {}", error.first_line()));
                continue;
            }
            result => result?,
        };
        let measured = measured(problem, entry, must_fail(entry), &result.tests);
        let failures = result.tests.iter().map(|test| test.verdict).filter(|it| it.is_failure()).unique().collect_vec();
        let earned = entry.expectation.iter().flat_map(|expectation| expectation.earns.iter().flatten()).collect_vec();
        let must_pass = |test: &&TestResult| {
            entry.role == Role::Optimized || test.subtask.as_ref().is_some_and(|it| earned.contains(&it))
        };
        right.extend(result.tests.iter().filter(must_pass).map(seconds));
        let is_expected_slow =
            entry.expectation.iter().flat_map(|it| &it.requirements).any(|it| it.required == [Verdict::TimeLimit]);
        if measured.must_fail && (failures == [Verdict::TimeLimit] || is_expected_slow && failures.is_empty()) {
            let timed_out = result.tests.iter().zip(tests).rfind(|(outcome, _)| outcome.verdict == Verdict::TimeLimit);
            let longer = entry.solver.limits().map_or(Duration::ZERO, |limits| limits.time * MAX_TIMING_FACTOR);
            let probe = |(_, test)| entry.solver.run(&problem.inputs.restore(test)?, Mode::Probe(longer));
            let usage = timed_out.map(probe).transpose()?.and_then(|run| run.usage);
            slow.push(usage.map_or(0.0, |usage| usage.cpu_time.as_secs_f64()).max(measured.slowest_seconds));
        }
        let earns_points = measured.subtasks.iter().any(|one| one.verdict == Verdict::Accepted);
        verdicts_by_name.insert(entry.name.clone(), SolutionVerdicts { failures, earns_points });
        strength.solutions.push(measured);
    }
    if with_right {
        strength.least_time_limit = right.into_iter().reduce(f64::max).map(|slowest| slowest * MARGIN_FOR_RIGHT);
        strength.greatest_time_limit = slow.into_iter().reduce(f64::min).map(|fastest| fastest / MARGIN_FOR_SLOW);
    }
    Ok(verdicts_by_name)
}

fn seconds(test: &TestResult) -> f64 {
    test.usage.map_or(0.0, |usage| usage.cpu_seconds)
}

fn measured(problem: &Problem, entry: &SolverEntry, must_fail: bool, tests: &[TestResult]) -> MeasuredSolution {
    let (failed, subtasks) = (tests.iter().find(|test| test.verdict.is_failure()), scores(problem, tests));
    let earns = entry.expectation.as_ref().and_then(|expectation| expectation.earns.as_ref());
    let unearned =
        subtasks.iter().find(|one| one.verdict == Verdict::Accepted && earns.is_some_and(|it| !it.contains(&one.name)));
    // A requirement on particular tests names them as the original package does, so it cannot be checked on this set.
    let expectation = entry.expectation.as_ref().filter(|it| it.requirements.iter().all(|one| one.tests.is_none()));
    let surprise = match (failed, unearned) {
        (None, _) if must_fail => Some("passes every test".to_owned()),
        (_, Some(subtask)) => Some(format!("passes subtask {}", subtask.name)),
        (Some(test), _) if entry.role == Role::Optimized => Some(format!("gets {} on {}", test.verdict, test.name)),
        _ => expectation.and_then(|expectation| expectation.breach(tests, &problem.subtasks)),
    };
    MeasuredSolution {
        solution: entry.name.clone(),
        must_fail,
        verdict: failed.map_or(Verdict::Accepted, |test| test.verdict),
        test: failed.map(|test| test.name.clone()),
        slowest_seconds: tests.iter().map(seconds).fold(0.0, f64::max),
        survives: must_fail && failed.is_none() || unearned.is_some(),
        subtasks,
        surprise,
    }
}
