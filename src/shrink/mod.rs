//! Makes a failing input smaller. A problem's shrinker proposes inputs, and those that fail in the same way are adopted.

mod descent;
mod design;
mod edit_filter;
mod limit;
mod shrinker;
mod text;

use std::time::Duration;

use tracing::{debug, debug_span};

use crate::budgets::ShrinkBudget;
use crate::judging::{Subject, Trial};
use crate::model::{Culprit, Effort, Error, Fault, Minimality, Result, Verdict};
use crate::support::interrupt;
use descent::{ShrinkTask, Shrunk};
pub use shrinker::TextShrinker;

/// Shrinks a failing trial. An interrupt ends it as the budget does, with the best case so far.
pub fn shrink(subject: Subject<'_>, original: &Trial, fault: &Fault, budget: ShrinkBudget) -> Result<Shrunk> {
    let is_slow_to_fail = matches!(fault.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    let mut shrunk = Shrunk::of(original.clone(), Minimality::CutShort);
    let limits = if is_slow_to_fail { subject.solver.limits() } else { None };
    let time = limits.map(|limits| budget.time_for_broken_limit(limits.time));
    let time = time.unwrap_or_else(|| budget.time_for_input(original.case.text().len()));
    // A run that breaks a limit is first made warm, and is then stopped only some way past the limit.
    let time = budget.within_end(time, limits.map_or(Duration::ZERO, |limits| 2 * limits.time));
    let (_span, mut task) = (debug_span!("shrink", ?time).entered(), ShrinkTask::new(subject, budget, time));
    match limits {
        _ if time.is_zero() => {}
        Some(limits) => match limit::shrink(&mut task, &mut shrunk, fault, limits) {
            Err(Error::Interrupted) => {}
            outcome => outcome?,
        },
        None => (shrunk.trial, shrunk.minimality) = task.by_edits(original, fault)?,
    }
    shrunk.calls = budget.calls(subject.solver.is_program()) - task.calls_left;
    debug!(shrunk.calls, ?shrunk.minimality, size = shrunk.trial.case.size_label(), "shrinking ended");
    if interrupt::signal().is_none() {
        shrunk.trial = subject.answered(shrunk.trial, Effort::Counted)?;
        if fault.verdict == Verdict::WrongAnswer && shrunk.calls > 0 {
            subject.problem.answers.verify_answer(&shrunk.trial.case, &shrunk.trial.expected)?;
        }
    }
    Ok(shrunk)
}

/// If the error is a failure of the checker or the interactor, gives the same failure on the smallest input that is
/// found.
pub fn shrink_checker_failure(subject: Subject<'_>, mut error: Error) -> Error {
    let Error::Broken(breakdown) = &error else { return error };
    let (culprit @ (Culprit::Checker | Culprit::Interactor | Culprit::ReferenceByChecker), Some(evidence)) =
        (breakdown.culprit, &breakdown.evidence)
    else {
        return error;
    };
    let Ok(original) = subject.problem.inputs.read("the failing input", &evidence.input) else { return error };
    let first_failure = breakdown.message.lines().next().unwrap_or_default().to_owned();
    let budget = subject.problem.budgets.shrink;
    let mut task = ShrinkTask::new(subject, budget, budget.time_for_input(evidence.input.len()));
    // Whatever ends the shrinking, the smallest failure so far is the one to report.
    let _ = task.descend(&original, &mut |candidate| match subject.trial(candidate) {
        Err(smaller) if smaller.culprit() == Some(culprit) => {
            error = smaller;
            Ok(true)
        }
        Err(Error::Broken(_)) | Ok(_) => Ok(false),
        Err(other) => Err(other),
    });
    if let Error::Broken(breakdown) = &mut error
        && !breakdown.message.starts_with(&first_failure)
    {
        breakdown.message += &format!("\nBefore shrinking, {first_failure}");
    }
    error
}
