//! Measures a program on designed inputs, each once and in a new process.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tracing::debug_span;

use crate::judging::{Subject, Trial};
use crate::model::{
    Blueprint, CaseId, CaseSummary, Design, DesignSpace, DesignedCase, Limits, Mode, Result, Usage, Verdict,
};
use crate::problem::Designs;
use crate::support::interrupt;

pub struct Profiler<'a> {
    pub subject: Subject<'a>,
    pub designs: &'a dyn Designs,
    pub space: DesignSpace,
    pub limits: Limits,
    pub seed: u64,
    runs: AtomicU64,
}

#[derive(Clone)]
pub struct Measurement {
    pub blueprint: Blueprint,
    pub id: CaseId,
    pub summary: CaseSummary,
    pub usage: Usage,
    /// The time taken to make the input, plus the program's CPU time.
    pub effort: Duration,
    /// The trial, if it failed. Running out of a time limit that was shortened does not count as failing.
    pub failure: Option<Trial>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    Time,
    Memory,
}

impl<'a> Profiler<'a> {
    /// Gives `None` if the solver is not a program, or the problem has no designs.
    pub fn new(subject: Subject<'a>, seed: u64) -> Option<Self> {
        let (designs, limits) = subject.problem.designs.as_deref().zip(subject.solver.limits())?;
        Some(Self { subject, designs, space: designs.space()?, limits, seed, runs: AtomicU64::new(0) })
    }

    pub fn runs(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    /// Measures a design under the real time limit. Gives `None` if it has no valid input of that size.
    pub fn read(&self, design: &Design, size: usize) -> Result<Option<Measurement>> {
        self.read_if(design, size, self.limits.time, |_| true)
    }

    pub fn read_if(
        &self,
        design: &Design,
        size: usize,
        time: Duration,
        is_wanted: impl FnOnce(&DesignedCase) -> bool,
    ) -> Result<Option<Measurement>> {
        interrupt::check()?;
        let (began, blueprint) = (Instant::now(), Blueprint { design: design.clone(), size, seed: self.seed });
        let Some(DesignedCase { case, id, summary }) = self.designs.make(&blueprint)?.filter(is_wanted) else {
            return Ok(None);
        };
        let making = began.elapsed();
        let trial =
            debug_span!("design", %design, size).in_scope(|| self.subject.unchecked_trial(case, Mode::Probe(time)))?;
        self.runs.fetch_add(1, Relaxed);
        let usage = trial.run.usage.unwrap_or_default();
        let fails = trial.fault.is_some() && (time >= self.limits.time || trial.verdict() != Verdict::TimeLimit);
        let (effort, failure) = (making + usage.cpu_time, fails.then_some(trial));
        Ok(Some(Measurement { blueprint, id, summary, usage, effort, failure }))
    }

    /// The share of the limit on `resource` that a run used.
    pub fn share(&self, usage: Usage, resource: Resource) -> f64 {
        match resource {
            Resource::Time => usage.cpu_time.as_secs_f64() / self.limits.time.as_secs_f64(),
            Resource::Memory => usage.memory_bytes as f64 / self.limits.memory_bytes as f64,
        }
    }
}

impl Measurement {
    /// Whether the run failed, other than by a time-out so narrow that it may be noise.
    pub fn fails_clearly(&self) -> bool {
        self.failure.as_ref().is_some_and(|trial| trial.verdict() != Verdict::TimeLimit || !self.usage.is_borderline)
    }
}

/// Gives the sizes 1, 2, 5, 10, 20 and so on below `largest`, and then `largest` itself.
pub fn round_sizes(largest: usize) -> Vec<usize> {
    let round = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    round.take_while(|&size| size < largest).chain([largest]).collect()
}
