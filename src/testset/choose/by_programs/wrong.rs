//! Finds cases that reject each known wrong solution: in the stock, and failing that by a search.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use crate::engine::{Climb, ClimbResult, Profiler, Search, SearchPlan, Subject, Trial, climb, threads_like_these};
use crate::model::{CaseId, Effort, Ending, Error, Result, Selection, SolverEntry, Verdict};
use crate::problem::Problem;
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset::stock::{Candidate, Order, Tier};

const ENOUGH_REJECTIONS: usize = 3;
/// In time limits.
const CLEAR_TIME_OUT: u32 = 3;
/// For one solution on the stock; and for each of the search and the climb, if that was in vain.
const STOCK_TIME: Duration = Duration::from_secs(40);
const SEARCH_TIME: Duration = Duration::from_secs(12);

pub struct Rejections<'a> {
    pub name: &'a str,
    /// In the stock.
    pub places: Vec<usize>,
}

/// What a search finds joins the stock. `rejected` names those that an earlier subtask rejects.
pub fn rejections<'a>(
    problem: &'a Problem,
    order: &Order<'_>,
    stock: &mut Vec<Candidate>,
    rejected: &HashSet<String>,
) -> Result<Vec<Rejections<'a>>> {
    let earns = |entry: &'a SolverEntry| entry.filing.as_ref().and_then(|filing| filing.earns.as_ref());
    let may_pass =
        |entry| earns(entry).zip(order.subtask).is_some_and(|(earns, name)| earns.iter().any(|one| one == name));
    let entries = problem.known_wrong().filter(|entry| !may_pass(entry)).collect_vec();
    let progress = Progress::counting("program", "rejecting wrong solutions", entries.len() as u64, None);
    let subject = |entry: &'a SolverEntry| Subject { problem, solver: &*entry.solver };
    let in_stock = entries.par_iter().with_max_len(1).map(|entry| match in_stock(subject(entry), stock) {
        // It is reported when the set is measured.
        Err(Error::Unjudgeable(_)) => Ok(None),
        places => places.map(Some).inspect(|_| progress.advance()),
    });
    let found: Vec<Option<Vec<usize>>> = in_stock.collect::<Result<_>>()?;
    let is_last = problem.subtasks.last().map(|subtask| &*subtask.name) == order.subtask;
    let mut all = Vec::new();
    for (entry, mut places) in entries.into_iter().zip(found).filter_map(|(entry, places)| Some((entry, places?))) {
        if places.is_empty() && (earns(entry).is_some() || is_last && !rejected.contains(&entry.name)) {
            progress.remark("searching for a test that rejects a survivor");
            let candidate = search(subject(entry), order)?;
            places.extend(candidate.is_some().then_some(stock.len()));
            stock.extend(candidate);
        }
        all.push(Rejections { name: &entry.name, places });
    }
    Ok(all)
}

/// For a time-out that a faster judge might not see: the time that the run takes in full.
fn narrow_time(subject: Subject<'_>, trial: &Trial) -> Result<Option<Duration>> {
    let Some(limits) = subject.solver.limits().filter(|_| trial.verdict() == Verdict::TimeLimit) else {
        return Ok(None);
    };
    let run = subject.solver.probe(&trial.case, limits.time * CLEAR_TIME_OUT)?;
    Ok((run.ending != Ending::OutOfTime).then(|| run.usage.unwrap_or_default().cpu_time))
}

/// Small and large cases each have half of the time.
fn in_stock(subject: Subject<'_>, stock: &[Candidate]) -> Result<Vec<usize>> {
    let (small, large): (Vec<usize>, Vec<usize>) =
        (0..stock.len()).partition(|&place| !matches!(stock[place].tier, Tier::Big | Tier::Largest | Tier::Worst));
    let (mut places, mut narrow) = (Vec::new(), None);
    for part in [small, large] {
        let began = Instant::now();
        for place in part.into_iter().take_while(|_| began.elapsed() < STOCK_TIME / 2) {
            interrupt::check()?;
            let (case, expected) = stock[place].test.load(subject.problem)?;
            let trial = subject.trial_against(case, expected)?;
            if let Some(time) = narrow_time(subject, &trial)? {
                narrow = narrow.max(Some((time, place)));
                continue;
            }
            places.extend(trial.fault.is_some().then_some(place));
            if places.len() == ENOUGH_REJECTIONS || trial.verdict() == Verdict::TimeLimit {
                return Ok(places);
            }
        }
        if !places.is_empty() {
            return Ok(places);
        }
    }
    Ok(Vec::from_iter(narrow.map(|(_, place)| place)))
}

fn search(subject: Subject<'_>, order: &Order<'_>) -> Result<Option<Candidate>> {
    let (threads, seed) = (threads_like_these()?, order.seed.wrapping_add(1) % (1 << 53));
    let admitted = |id: CaseId, trial: Trial| {
        let trial = subject.answered(trial, Effort::JudgeData)?;
        if trial.case.is_unchecked() { Ok(None) } else { order.candidate(id, Tier::Big, &trial.case) }
    };
    let selection = Selection {
        seed,
        subtask: order.subtask.map(str::to_owned),
        effort: Effort::Timed(SEARCH_TIME),
        ..<_>::default()
    };
    let stream = subject.problem.stream(&selection)?;
    let mut search = Search::new(subject, &*stream, SearchPlan::new(subject, &*stream, None, Some(SEARCH_TIME)));
    while let Some(hit) = search.next_hit(&threads, &|_, _| {})? {
        let is_new = stream.test_name(hit.index).is_none();
        if let Some(found) = is_new.then(|| admitted(stream.id(hit.index), hit.trial)).transpose()?.flatten() {
            return Ok(Some(found));
        }
    }
    let Some(profiler) = Profiler::new(subject, seed) else { return Ok(None) };
    match climb(Climb::new(&profiler, Some(&threads), None, 1), Instant::now() + SEARCH_TIME, &[])? {
        ClimbResult::Failure { id, trial, .. } => admitted(id, *trial),
        ClimbResult::Pass(_) => Ok(None),
    }
}
