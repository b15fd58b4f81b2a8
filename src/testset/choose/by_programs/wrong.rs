//! Runs the known wrong solutions on the set, and searches for a test wherever one passes what it should not.

use std::time::{Duration, Instant};

use itertools::Itertools;
use rayon::prelude::*;

use super::Chooser;
use crate::budgets::SearchBudget;
use crate::judging::{Subject, threads_like_these};
use crate::model::{Error, Result, Selection, SolverEntry, TestCase, TestResult, Verdict};
use crate::search::find_new_test;
use crate::testset::plan::Kind;
use crate::testset::pool::{Candidate, Tier};

/// A solution that is only said to be wrong may well be right in a subtask, so a search there gets a share this many
/// times smaller. It is also never longer than this part of the whole.
const OPTIONAL_DIVISOR: u32 = 8;
const MAX_OPTIONAL_PART: u32 = 25;

/// A solution's fingerprint, a subtask, and whether the solution must fail there.
pub type SearchKey = (String, Option<String>, bool);

/// A solution that passes a subtask, or the whole problem.
struct Survivor<'a> {
    entry: &'a SolverEntry,
    subtask: Option<&'a str>,
    must_fail: bool,
}

impl<'a> Chooser<'a, '_> {
    /// Gives the tests that it added. `searched` lists the searches that have found nothing.
    pub(super) fn reject_wrong_solutions(
        &mut self,
        time: Duration,
        searched: &mut Vec<SearchKey>,
    ) -> Result<Vec<TestCase>> {
        let (problem, mut survivors, mut added) = (self.set.problem, Vec::new(), Vec::new());
        problem.known_wrong().par_bridge().for_each(|entry| entry.solver.prepare());
        for entry in problem.known_wrong() {
            survivors.extend(self.survivals(entry)?);
        }
        let key = |one: &Survivor<'_>| {
            (one.entry.solver.fingerprint().unwrap_or_default(), one.subtask.map(str::to_owned), one.must_fail)
        };
        survivors.retain(|one| !searched.contains(&key(one)));
        survivors.sort_by_key(|one| !one.must_fail);
        let (end, weight) =
            (Instant::now() + time, |one: &Survivor<'_>| if one.must_fail { OPTIONAL_DIVISOR } else { 1 });
        for (done, survivor) in survivors.iter().enumerate() {
            // A test that was found for another solution may reject this one too.
            if self.survivals(survivor.entry)?.iter().all(|other| other.subtask != survivor.subtask) {
                continue;
            }
            let left = end.saturating_duration_since(Instant::now());
            let share = left * weight(survivor) / survivors[done..].iter().map(weight).sum::<u32>();
            let share = if survivor.must_fail { share } else { share.min(time / MAX_OPTIONAL_PART) };
            match self.search(survivor, share)? {
                Some(mut found) => {
                    found.test.purpose = format!("found by a search; rejects {}", survivor.entry.name);
                    added.extend(self.add(found.clone(), survivor.subtask, Kind::Evidence)?.then_some(found.test));
                }
                None => searched.push(key(survivor)),
            }
        }
        Ok(added)
    }

    /// Judges a solution on the set, marks the tests that reject it as needed, and lists where it passes.
    fn survivals(&mut self, entry: &'a SolverEntry) -> Result<Vec<Survivor<'a>>> {
        let (problem, (order, tests)) = (self.set.problem, self.set.in_order());
        let row = match self.set.results.row(entry, &tests) {
            // A solution that cannot be judged is skipped here, and reported when the finished set is measured.
            Err(Error::Unjudgeable(_)) => return Ok(Vec::new()),
            row => row?,
        };
        let earns = entry.expectation.as_ref().and_then(|expectation| expectation.earns.as_ref());
        let has_failed = row.iter().any(|result| result.verdict.is_failure());
        let subtasks = problem.subtasks.iter().map(Some).pad_using(1, |_| None).collect_vec();
        let (mut survivors, mut rejecters) = (Vec::new(), Vec::new());
        for (index, subtask) in subtasks.iter().enumerate() {
            let counts = |result: &TestResult| subtask.is_none_or(|subtask| subtask.counts(result.subtask.as_deref()));
            let name = subtask.map(|subtask| &*subtask.name);
            let must_fail = match earns {
                Some(earns) => !earns.iter().any(|earned| Some(&**earned) == name),
                None => index + 1 == subtasks.len() && (!has_failed || subtask.is_some()),
            };
            match row.iter().position(|result| counts(result) && result.verdict.is_failure()) {
                Some(first) => rejecters.push(order[first]),
                None if must_fail || earns.is_none() && !entry.is_expected_to_get(Verdict::TimeLimit) => {
                    survivors.push(Survivor { entry, subtask: name, must_fail });
                }
                None => {}
            }
        }
        let inputs = rejecters.iter().map(|&index| self.set.members()[index].test.input.hash);
        self.room.rejecters.get_or_insert_default().extend(inputs);
        self.set.edit(|members| {
            for index in rejecters {
                let member = &mut members[index];
                if member.kind == Some(Kind::Variety) {
                    member.kind = Some(Kind::Evidence);
                }
                let effect = format!("; rejects {}", entry.name);
                if member.kind.is_some() && member.place.is_none() && !member.test.purpose.contains(&effect) {
                    member.test.purpose += &effect;
                }
            }
        });
        Ok(survivors)
    }

    fn search(&self, &Survivor { entry, subtask, .. }: &Survivor<'a>, time: Duration) -> Result<Option<Candidate>> {
        let (request, subject) =
            (self.request(subtask)?, Subject { problem: self.set.problem, solver: &*entry.solver });
        let budget = SearchBudget { time: Some(time), cases: None, ..request.problem.budgets.search };
        // The search uses another seed, since the tests have already failed to reject the solution.
        let (seed, subtask) = (request.seed.wrapping_add(1) % (1 << 53), subtask.map(str::to_owned));
        find_new_test(
            subject,
            Selection { seed, subtask, ..Selection::default() },
            budget,
            entry.is_expected_to_get(Verdict::TimeLimit),
            &threads_like_these()?,
            |id, trial| {
                let candidate = request.candidate(id, Tier::Other, &trial.case, None)?.made();
                candidate.map(|one| Ok(self.is_agreed(&one)?.then_some(one))).transpose().map(Option::flatten)
            },
        )
    }
}
