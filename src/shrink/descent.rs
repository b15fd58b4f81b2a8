//! The shrink loop. The shrinker proposes; this adopts what is smaller and fails in the same way.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use crate::budgets::ShrinkBudget;
use crate::judging::{Subject, Trial};
use crate::model::{Attempts, Case, Culprit, Error, Fault, Growth, Minimality, Result, SmallerSizes, Stop};
use crate::problem::Shrinker;
use crate::support::interrupt;

pub struct Shrunk {
    pub trial: Trial,
    pub minimality: Minimality,
    pub calls: u64,
    /// What the input holds, if it was made to a design.
    pub shape: Option<String>,
    pub growth: Option<Growth>,
}

/// What shrinking may still spend.
pub struct Allowance {
    pub calls: u64,
    pub deadline: Option<Instant>,
}

impl Shrunk {
    pub fn of(trial: Trial, minimality: Minimality) -> Self {
        Self { trial, minimality, calls: 0, shape: None, growth: None }
    }
}

impl Allowance {
    /// A built-in solver gets no clock, since its repro must be the same on every machine.
    pub fn new(subject: Subject<'_>, budget: ShrinkBudget, time: Duration) -> Self {
        let is_program = subject.solver.is_program();
        Self {
            calls: budget.calls(is_program),
            deadline: if is_program { Instant::now().checked_add(time) } else { None },
        }
    }
}

pub fn by_edits(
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

        let fails_alike = trial.fault.as_ref() == Some(fault) && !trial.run.is_borderline();
        if fails_alike {
            best = trial;
        }
        Ok(fails_alike)
    })?;
    Ok((best, minimality))
}

type FailsAlike<'a> = &'a mut dyn FnMut(Case) -> Result<bool>;

pub fn descend(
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
