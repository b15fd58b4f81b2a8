//! Finds cases that reject each known wrong solution. It looks in the pool first, and searches if that fails.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use crate::budgets::SearchBudget;
use crate::judging::{Subject, run_tests, threads_like_these};
use crate::model::{Ending, Error, Mode, Result, Selection, SolverEntry, TestCase, Verdict};
use crate::problem::Problem;
use crate::search::find_new_test;
use crate::support::progress::Progress;
use crate::testset::pool::{Candidate, PoolRequest, Tier};

const ENOUGH_REJECTIONS: usize = 3;
/// A time-out is clear if the run is still going after this many time limits. A narrower one may pass on a faster
/// judge.
const CLEAR_TIME_OUT: u32 = 3;
pub struct Rejections<'a> {
    pub name: &'a str,
    /// The indices of the pool's candidates that reject the solution.
    pub indices: Vec<usize>,
}

/// Finds the candidates that reject each wrong solution, and adds to the pool any case that a search finds. `rejected`
/// names the solutions that an earlier subtask rejects.
pub fn rejections<'a>(
    problem: &'a Problem,
    request: &PoolRequest<'_>,
    pool: &mut Vec<Candidate>,
    rejected: &HashSet<String>,
) -> Result<Vec<Rejections<'a>>> {
    let earns = |entry: &'a SolverEntry| entry.expectation.as_ref().and_then(|expectation| expectation.earns.as_ref());
    let may_pass =
        |entry| earns(entry).zip(request.subtask).is_some_and(|(earns, name)| earns.iter().any(|one| one == name));
    let entries = problem.known_wrong().filter(|entry| !may_pass(entry)).collect_vec();
    let progress = Progress::counting("program", "rejecting wrong solutions", entries.len() as u64, None);
    let subject = |entry: &'a SolverEntry| Subject { problem, solver: &*entry.solver };
    let in_pool = entries.par_iter().with_max_len(1).map(|entry| {
        match in_pool(subject(entry), pool, request.budget.wrong_solution_time) {
            // A solution that cannot be judged is skipped here, and reported when the finished set is measured.
            Err(Error::Unjudgeable(_)) => Ok(None),
            indices => indices.map(Some).inspect(|_| progress.advance()),
        }
    });
    let found: Vec<Option<Vec<usize>>> = in_pool.collect::<Result<_>>()?;
    let is_last = problem.subtasks.last().map(|subtask| &*subtask.name) == request.subtask;
    let mut all = Vec::new();
    for (entry, mut indices) in entries.into_iter().zip(found).filter_map(|(entry, indices)| Some((entry, indices?))) {
        if indices.is_empty() && (earns(entry).is_some() || is_last && !rejected.contains(&entry.name)) {
            let candidate = search(subject(entry), request)?;
            indices.extend(candidate.is_some().then_some(pool.len()));
            pool.extend(candidate);
        }
        all.push(Rejections { name: &entry.name, indices });
    }
    Ok(all)
}

/// The result of running a wrong solution on one candidate.
enum Effect {
    Passes,
    Rejects,
    /// The run broke the limit but finished soon after, in the time given.
    NarrowTimeOut(Duration),
    ClearTimeOut,
}

fn effect(subject: Subject<'_>, test: &TestCase) -> Result<Effect> {
    let (case, expected) = subject.problem.load(test)?;
    let trial = subject.trial_against(case, expected, Mode::Warm)?;
    Ok(match (trial.verdict(), subject.solver.limits()) {
        (Verdict::Accepted, _) => Effect::Passes,
        (Verdict::TimeLimit, Some(limits)) => {
            let run = subject.solver.run(&trial.case, Mode::Probe(limits.time * CLEAR_TIME_OUT))?;
            if run.ending == Ending::OutOfTime { Effect::ClearTimeOut } else { Effect::NarrowTimeOut(run.cpu_time()) }
        }
        _ => Effect::Rejects,
    })
}

/// Finds candidates that reject the solution, giving small and large ones half of the time each. The slowest narrow
/// time-out is taken only if nothing else rejects it.
fn in_pool(subject: Subject<'_>, pool: &[Candidate], time: Duration) -> Result<Vec<usize>> {
    let (small, large): (Vec<usize>, Vec<usize>) =
        (0..pool.len()).partition(|&index| !matches!(pool[index].tier, Tier::Big | Tier::Largest | Tier::Worst));
    let (mut indices, mut narrow) = (Vec::new(), None);
    for part in [small, large] {
        let (began, run) = (Instant::now(), |_, &index: &usize| Ok((index, effect(subject, &pool[index].test)?)));
        let stop = |&(index, ref effect): &(usize, Effect)| {
            match *effect {
                Effect::Passes => {}
                Effect::NarrowTimeOut(time) => narrow = narrow.max(Some((time, index))),
                Effect::Rejects | Effect::ClearTimeOut => indices.push(index),
            }
            matches!(effect, Effect::ClearTimeOut) || indices.len() == ENOUGH_REJECTIONS || began.elapsed() > time / 2
        };
        run_tests(&part, None, run, stop).complete()?;
        if !indices.is_empty() {
            return Ok(indices);
        }
    }
    Ok(Vec::from_iter(narrow.map(|(_, index)| index)))
}

fn search(subject: Subject<'_>, request: &PoolRequest<'_>) -> Result<Option<Candidate>> {
    let budget =
        SearchBudget { time: Some(request.budget.survivor_time), cases: None, ..request.problem.budgets.search };
    // The search uses another seed, since the pool's cases have already failed to reject the solution.
    let (seed, subtask) = (request.seed.wrapping_add(1) % (1 << 53), request.subtask.map(str::to_owned));
    let selection = Selection { seed, subtask, ..Selection::default() };
    find_new_test(subject, selection, budget, &threads_like_these()?, |id, trial| {
        request.candidate(id, Tier::Big, &trial.case)
    })
}
