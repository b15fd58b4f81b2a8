//! The shrink loop. It runs the cases that a shrinker proposes, and adopts those that are smaller and fail in the same
//! way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::text::hash;
use crate::budgets::ShrinkBudget;
use crate::judging::{Subject, Trial};
use crate::model::{Attempts, Case, Culprit, Error, Fault, Growth, Minimality, Result, SmallerSizes, Stop};
use crate::problem::Shrinker;
use crate::support::interrupt;

pub struct Shrunk {
    pub trial: Trial,
    pub minimality: Minimality,
    pub calls: u64,
    /// A one-line description of the input, if it was made from a design.
    pub shape: Option<String>,
    pub growth: Option<Growth>,
}

/// The shrinking of one failure: whose it is, and how many runs and how much time it may still take.
pub struct ShrinkTask<'a> {
    pub subject: Subject<'a>,
    pub calls_left: u64,
    pub deadline: Option<Instant>,
}

impl Shrunk {
    pub fn of(trial: Trial, minimality: Minimality) -> Self {
        Self { trial, minimality, calls: 0, shape: None, growth: None }
    }
}

type FailsAlike<'a> = &'a mut dyn FnMut(Case) -> Result<bool>;

impl<'a> ShrinkTask<'a> {
    /// A built-in solver gets no deadline, since its repro must be the same on every machine.
    pub fn new(subject: Subject<'a>, budget: ShrinkBudget, time: Duration) -> Self {
        let is_program = subject.solver.is_program();
        let deadline = if is_program { Instant::now().checked_add(time) } else { None };
        Self { subject, calls_left: budget.calls(is_program), deadline }
    }

    /// Edits the input for as long as the solver clearly fails on it with the same fault.
    pub fn by_edits(&mut self, original: &Trial, fault: &Fault) -> Result<(Trial, Minimality)> {
        let (subject, mut best) = (self.subject, original.clone());
        let minimality = self.descend(&original.case, &mut |candidate| {
            let trial = match subject.trial(candidate) {
                // An interactor that breaks on an edit takes nothing from the failure that is already known.
                Err(error) if error.culprit() == Some(Culprit::Interactor) => return Ok(false),
                trial => trial?,
            };
            let fails_alike = trial.fault.as_ref() == Some(fault) && !trial.run.is_borderline();
            if fails_alike {
                best = trial;
            }
            Ok(fails_alike)
        })?;
        Ok((best, minimality))
    }

    /// Runs the problem's shrinker from `original`, and adopts each smaller case for which `fails_alike` is true.
    pub fn descend(&mut self, original: &Case, fails_alike: FailsAlike<'_>) -> Result<Minimality> {
        let Some(shrinker) = self.subject.problem.shrinker.as_deref() else { return Ok(Minimality::Unedited) };
        let Self { calls_left, deadline, .. } = *self;
        let (best, best_text) = (original.clone(), original.text());
        let mut descent = Descent { fails_alike, best, best_text, tried: HashSet::new(), calls_left, deadline };
        let outcome = descent.run(shrinker);
        self.calls_left = descent.calls_left;
        match outcome {
            Ok(minimality) => Ok(minimality),
            Err(Stop::OutOfBudget | Stop::Error(Error::Interrupted)) => {
                // With no calls left, the shrinker can rule out smaller sizes only if there are none.
                descent.calls_left = 0;
                let is_smallest = matches!(shrinker.search_smaller(&mut descent), Ok(SmallerSizes::RuledOut));
                Ok(if is_smallest { Minimality::SmallestSize } else { Minimality::CutShort })
            }
            Err(Stop::CannotEdit) => Ok(Minimality::Unedited),
            Err(Stop::Error(error)) => Err(error),
        }
    }
}

struct Descent<'a> {
    fails_alike: FailsAlike<'a>,
    best: Case,
    best_text: Vec<u8>,
    /// Hashes of the texts that were run.
    tried: HashSet<u64>,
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
        let hash = hash(&text);
        let is_smaller = (candidate.rank(), &text) < (self.best.rank(), &self.best_text);
        if !is_smaller || self.tried.contains(&hash) {
            return Ok(false);
        }
        if self.calls_left == 0 || self.time_left().is_zero() {
            return Err(Stop::OutOfBudget);
        }
        self.calls_left -= 1;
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
