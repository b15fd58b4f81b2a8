//! The shrink loop. The shrinker proposes; this adopts what is smaller and fails in the same way.

mod design;
mod limit;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use super::{Subject, Trial};
use crate::model::{Attempts, Case, Culprit, Error, Fault, Growth, Minimality, Result, SmallerSizes, Stop, Verdict};
use crate::problem::Shrinker;
use crate::support::interrupt;

/// For shrinking one failure of a program, with the default budget.
const MIN_TIME: Duration = Duration::from_secs(30);
const TIME_PER_MIB: Duration = Duration::from_secs(2);

pub struct Shrunk {
    pub trial: Trial,
    pub minimality: Minimality,
    pub calls: u64,
    /// What the input holds, if it was made to a design.
    pub shape: Option<String>,
    pub growth: Option<Growth>,
}

/// What shrinking may still spend.
struct Allowance {
    calls: u64,
    deadline: Option<Instant>,
}

impl Shrunk {
    fn of(trial: Trial, minimality: Minimality, calls: u64) -> Self {
        Self { trial, minimality, calls, shape: None, growth: None }
    }
}

impl Allowance {
    /// `usual` is the time that goes with the default budget.
    fn new(subject: Subject<'_>, budget: u64, usual: Duration) -> Self {
        let time = time_allowed(usual, budget, subject.default_shrink_budget());
        // No clock for a built-in solver, whose repro must be the same on every machine.
        Self { calls: budget, deadline: Instant::now().checked_add(time).filter(|_| subject.solver.is_program()) }
    }
}

/// An interrupt ends shrinking as the budget does, with the best case so far.
pub fn shrink(subject: Subject<'_>, original: &Trial, fault: &Fault, budget: Option<u64>) -> Result<Shrunk> {
    let budget = budget.unwrap_or_else(|| subject.default_shrink_budget());
    let is_slow_to_fail = matches!(fault.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
    if let Some(limits) = subject.solver.limits().filter(|_| is_slow_to_fail) {
        return limit::shrink(subject, original, fault, limits, budget);
    }
    let mut allowance = Allowance::new(subject, budget, usual_time(original.case.text().len()));
    let (trial, minimality) = by_edits(subject, original, fault, &mut allowance)?;
    Ok(Shrunk::of(trial, minimality, budget - allowance.calls))
}

fn by_edits(
    subject: Subject<'_>,
    original: &Trial,
    fault: &Fault,
    allowance: &mut Allowance,
) -> Result<(Trial, Minimality)> {
    let mut best = original.clone();
    let minimality = descend(subject, &original.case, allowance, &mut |candidate| {
        let trial = match subject.trial(candidate) {
            // The failure in hand stands.
            Err(error) if error.culprit() == Some(Culprit::Interactor) => return Ok(false),
            trial => trial?,
        };
        let is_borderline = trial.run.usage.is_some_and(|usage| usage.is_borderline);
        let fails_alike = trial.fault.as_ref() == Some(fault) && !is_borderline;
        if fails_alike {
            best = trial;
        }
        Ok(fails_alike)
    })?;
    Ok((best, minimality))
}

/// Where the checker or the interactor failed on the solver's output, gives its failure on the smallest such input.
pub fn shrink_checker_failure(subject: Subject<'_>, mut error: Error, budget: Option<u64>) -> Error {
    let Error::Broken(breakdown) = &error else { return error };
    let (culprit @ (Culprit::Checker | Culprit::Interactor | Culprit::ReferenceByChecker), Some(evidence)) =
        (breakdown.culprit, &breakdown.evidence)
    else {
        return error;
    };
    let Ok(original) = subject.problem.inputs.read("the failing input", &evidence.input) else { return error };
    let first_failure = breakdown.message.lines().next().unwrap_or_default().to_owned();
    let budget = budget.unwrap_or_else(|| subject.default_shrink_budget());
    let mut allowance = Allowance::new(subject, budget, usual_time(evidence.input.len()));
    // Whatever ends the descent, the failure in hand is the one to report.
    let _ = descend(subject, &original, &mut allowance, &mut |candidate| match subject.trial(candidate) {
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

type FailsAlike<'a> = &'a mut dyn FnMut(Case) -> Result<bool>;

fn descend(
    subject: Subject<'_>,
    original: &Case,
    allowance: &mut Allowance,
    fails_alike: FailsAlike<'_>,
) -> Result<Minimality> {
    let Some(shrinker) = subject.problem.shrinker.as_deref() else { return Ok(Minimality::Unedited) };
    let mut descent = Descent {
        fails_alike,
        best_text: original.text(),
        best: original.clone(),
        tried: HashSet::new(),
        calls: 0,
        calls_left: allowance.calls,
        deadline: allowance.deadline,
    };
    let minimality = match descent.run(shrinker) {
        Ok(minimality) => minimality,
        Err(Stop::OutOfBudget | Stop::Error(Error::Interrupted)) => {
            // With no calls left, only a case that nothing is smaller than gets this answer.
            descent.calls_left = 0;
            match shrinker.search_smaller(&mut descent) {
                Ok(SmallerSizes::RuledOut) => Minimality::SmallestSize,
                _ => Minimality::CutShort,
            }
        }
        Err(Stop::CannotEdit) => Minimality::Unedited,
        Err(Stop::Error(error)) => return Err(error),
    };
    allowance.calls -= descent.calls;
    Ok(minimality)
}

fn usual_time(bytes: usize) -> Duration {
    MIN_TIME + TIME_PER_MIB.mul_f64(bytes as f64 / f64::from(1 << 20))
}

/// A budget above the default buys time in proportion.
fn time_allowed(usual: Duration, budget: u64, default_budget: u64) -> Duration {
    let factor = (budget as f64 / default_budget as f64).max(1.0);
    Duration::try_from_secs_f64(usual.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}

struct Descent<'a> {
    fails_alike: FailsAlike<'a>,
    best: Case,
    best_text: Vec<u8>,
    /// Hashes of the texts that were run.
    tried: HashSet<u64>,
    calls: u64,
    calls_left: u64,
    deadline: Option<Instant>,
}

impl Descent<'_> {
    fn run(&mut self, shrinker: &dyn Shrinker) -> Result<Minimality, Stop> {
        loop {
            let before = self.best_text.clone();
            shrinker.simplify(self)?;
            if self.best_text != before {
                continue;
            }
            match shrinker.search_smaller(self) {
                Ok(SmallerSizes::Found) => {}
                Ok(SmallerSizes::RuledOut) => return Ok(Minimality::SmallestSize),
                Ok(SmallerSizes::Unknown) | Err(Stop::OutOfBudget) => return Ok(Minimality::LocallyMinimal),
                Err(stop) => return Err(stop),
            }
        }
    }
}

impl Attempts for Descent<'_> {
    fn best(&self) -> &Case {
        &self.best
    }

    fn attempt(&mut self, candidate: Case) -> Result<bool, Stop> {
        interrupt::check()?;
        let candidate = candidate.unchecked_if(self.best.is_unchecked());
        let text = candidate.text();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&text);
        let is_smaller = (candidate.rank(), &text) < (self.best.rank(), &self.best_text);
        if !is_smaller || self.tried.contains(&hash) {
            return Ok(false);
        }
        if self.calls_left == 0 || self.time_left().is_zero() {
            return Err(Stop::OutOfBudget);
        }
        self.calls_left -= 1;
        self.calls += 1;
        self.tried.insert(hash);
        let fails_alike = (self.fails_alike)(candidate.clone())?;
        if fails_alike {
            (self.best, self.best_text) = (candidate, text);
        }
        Ok(fails_alike)
    }

    fn calls_left(&self) -> u64 {
        self.calls_left
    }

    fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_grows_with_the_input_and_the_budget() {
        let seconds = |bytes: usize, budget: u64| time_allowed(usual_time(bytes), budget, 400).as_secs();
        assert_eq!([seconds(10, 400), seconds(10, 5), seconds(20 << 20, 400), seconds(10, 4_000)], [30, 30, 70, 300]);
        assert!(seconds(256 << 20, u64::MAX) > 1 << 60);
    }
}
