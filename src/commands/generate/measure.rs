//! Runs a problem's own solutions on a finished set of tests, to learn their verdicts and to suggest a time limit.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use crate::export::SolutionVerdicts;
use crate::judging::scores;
use crate::model::{
    Error, MeasuredSolution, Result, Role, SolverEntry, Strength, SubtaskResult, TestCase, TestResult, Verdict,
};
use crate::problem::Problem;
use crate::testset::Results;

/// The problem package format wants the limit to be at least twice the slowest right run, and a slow solution to take
/// at least 1.5 times the limit.
const MARGIN_FOR_RIGHT: f64 = 2.0;
const MARGIN_FOR_SLOW: f64 = 1.5;
/// A run that times out is repeated with this many times the limit, to see how slow it really is.
const MAX_TIMING_FACTOR: u32 = 3;

/// Records each solution's result in `strength`, and returns the verdicts by solution name.
pub fn measure(
    problem: &Problem,
    results: &Results<'_>,
    tests: &[TestCase],
    strength: &mut Strength,
) -> Result<BTreeMap<String, SolutionVerdicts>> {
    let must_fail = |entry: &SolverEntry| problem.known_wrong().any(|wrong| wrong.name == entry.name);
    let entries = problem.solvers.iter().filter(|entry| entry.solver.is_program() && entry.role != Role::Reference);
    let entries = entries.collect_vec();
    entries.par_iter().with_max_len(1).for_each(|entry| entry.solver.prepare());
    let mut verdicts_by_name = BTreeMap::new();
    let (mut right, mut slow): (Vec<f64>, Vec<_>) = Default::default();
    for entry in entries {
        let row = match results.row(entry, tests) {
            Err(error @ Error::Unjudgeable(_)) => {
                problem.notes.add(format!("warning: {}", error.first_line()));
                continue;
            }
            row => row?,
        };
        let failures = row.iter().map(|test| test.verdict).filter(|it| it.is_failure()).unique().collect_vec();
        let earned = entry.expectation.iter().flat_map(|expectation| expectation.earns.iter().flatten()).collect_vec();
        let must_pass = |test: &&TestResult| {
            entry.role == Role::Optimized || test.subtask.as_ref().is_some_and(|it| earned.contains(&it))
        };
        // The advice is about the stated limit, on top of which a slow language gets its allowance.
        let own_limit = entry.solver.limits().map_or(Duration::ZERO, |limits| limits.time);
        let allowance = own_limit.div_duration_f64(problem.conditions.limits().time).max(1.0);
        right.extend(row.iter().filter(must_pass).map(|test| seconds(test) / allowance));
        let timed_out =
            row.iter().zip(tests).rfind(|(result, _)| result.verdict == Verdict::TimeLimit).map(|(_, test)| test);
        let measured = measured(problem, entry, must_fail(entry), row);
        let is_expected_slow = entry.is_expected_to_get(Verdict::TimeLimit);
        if measured.must_fail && (failures == [Verdict::TimeLimit] || is_expected_slow && failures.is_empty()) {
            slow.push((entry, timed_out, own_limit * MAX_TIMING_FACTOR, measured.slowest_seconds, allowance));
        }
        let kept = measured.subtasks.iter().filter(|one| one.verdict == Verdict::Accepted).collect_vec();
        let (passed, keeps_points) =
            (kept.iter().map(|one| one.name.clone()).collect(), kept.iter().any(|one| one.earned > 0.0));
        if measured.must_fail && earned.is_empty() && !is_expected_slow && !measured.survives && keeps_points {
            let (name, points) = (&entry.name, kept.iter().map(|one| one.earned).sum::<f64>());
            let subtasks = kept.iter().map(|one| &one.name).join(", ");
            problem.notes.add(format!(
                "warning: {name} is wrong, but keeps {points} points; if it deserves them, list it as \
                 `{name}: [{subtasks}]`"
            ));
        }
        let points = SubtaskResult::total(&measured.subtasks).map(|(earned, _)| earned);
        verdicts_by_name.insert(entry.name.clone(), SolutionVerdicts { failures, points, passed });
        strength.solutions.push(measured);
    }
    let time = |(entry, test, limit, slowest, allowance): (&SolverEntry, Option<&TestCase>, Duration, f64, f64)| {
        let probed = test.map(|test| results.time_within(entry, test, limit)).transpose()?.unwrap_or_default();
        Ok(probed.as_secs_f64().max(slowest) / allowance)
    };
    let slow: Vec<f64> = slow.into_par_iter().map(time).collect::<Result<_>>()?;
    strength.least_time_limit = right.into_iter().reduce(f64::max).map(|slowest| slowest * MARGIN_FOR_RIGHT);
    strength.greatest_time_limit = slow.into_iter().reduce(f64::min).map(|fastest| fastest / MARGIN_FOR_SLOW);
    Ok(verdicts_by_name)
}

fn seconds(test: &TestResult) -> f64 {
    test.usage.map_or(0.0, |usage| usage.cpu_seconds)
}

fn measured(problem: &Problem, entry: &SolverEntry, must_fail: bool, tests: Vec<TestResult>) -> MeasuredSolution {
    let failed = tests.iter().find(|test| test.verdict.is_failure());
    // Points for single tests go by the tests' names in the source, which this set does not keep.
    let has_shares = problem.subtasks.iter().flat_map(|subtask| subtask.shares.values()).any(|&points| points > 0.0);
    let subtasks = if has_shares { Vec::new() } else { scores(problem, &tests) };
    let earns = entry.expectation.as_ref().and_then(|expectation| expectation.earns.as_ref());
    let unearned =
        subtasks.iter().find(|one| one.verdict == Verdict::Accepted && earns.is_some_and(|it| !it.contains(&one.name)));
    // A requirement on particular tests names them as the original package does, so it cannot be checked on this set.
    let expectation = entry.expectation.as_ref().filter(|it| it.requirements.iter().all(|one| one.tests.is_none()));
    let surprise = match (failed, unearned) {
        (None, _) if must_fail => Some("passes every test".to_owned()),
        (_, Some(subtask)) => Some(format!("passes subtask {}", subtask.name)),
        (Some(test), _) if entry.role == Role::Optimized => Some(format!("gets {} on {}", test.verdict, test.name)),
        _ => expectation.and_then(|expectation| expectation.breach(&tests, &problem.subtasks)),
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
        tests,
    }
}
