//! The search as `gen` and `audit` use it: for a counterexample that can become a test.

use rayon::ThreadPool;

use super::{FoundIn, Search, SearchPlan};
use crate::budgets::SearchBudget;
use crate::judging::{Subject, Trial};
use crate::model::{CaseId, Effort, Result, Selection, Shard};

/// Gives the first counterexample that is generated, has an answer, and is taken by `accept`. One that was found by
/// exploring has no id.
pub fn find_new_test<T>(
    subject: Subject<'_>,
    selection: Selection,
    budget: SearchBudget,
    is_only_slow: bool,
    threads: &ThreadPool,
    accept: impl Fn(Option<CaseId>, Trial) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let subject = Subject { problem: &subject.problem.with_designs_of(selection.subtask.as_deref()), ..subject };
    let selection = &Selection { effort: budget.effort(), must_repeat: true, ..selection };
    let stream = &*subject.problem.stream(selection)?;
    let plan = SearchPlan { stream, selection, budget, shard: Shard::WHOLE, corpus: &[], threads, is_for_tests: true };
    let mut search = Search::new(subject, plan, "searching for a test that rejects a survivor");
    if is_only_slow {
        search.climb_early();
    }
    while let Some(found) = search.find_counterexample()? {
        let id = match found.found_in {
            FoundIn::Stream(index) if stream.test_name(index).is_none() => Some(Some(stream.id(index))),
            FoundIn::Climb(id) => Some(Some(id)),
            FoundIn::Exploration => Some(None),
            FoundIn::Stream(_) | FoundIn::Corpus(_) => None,
        };
        let trial = subject.answered(found.trial, Effort::JudgeData)?;
        if let Some(id) = id.filter(|_| !trial.case.is_unchecked())
            && let Some(accepted) = accept(id, trial)?
        {
            return Ok(Some(accepted));
        }
        // Another input may show the same fault and be of use.
        search.scan.known_faults.clear();
    }
    Ok(None)
}
