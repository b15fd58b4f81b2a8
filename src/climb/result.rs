//! Ends a climb with a failure that has been confirmed, or with the slowest pass.

use std::time::Instant;

use super::ascent::Climb;
use super::profiler::{Measurement, Profiler};
use crate::judging::Trial;
use crate::model::{CaseId, DisputeKind, Fault, Result, TestResult, Verdict};

/// A narrow time-out counts only if it happens again in this many runs in a row.
const NARROW_RUNS: usize = 3;

pub enum ClimbResult {
    /// The trial has a fault, or a dispute that the user must settle.
    Failure(CaseId, Box<Trial>),
    Pass(Option<TestResult>),
}

/// Runs a climb until it finds a fault that is not among the `known` ones. Each suspect is run again while the climb's
/// threads are idle, so that load cannot cause the failure.
pub fn climb(mut climb: Climb<'_>, deadline: Instant, known: &[Fault]) -> Result<ClimbResult> {
    let profiler = climb.profiler;
    let failure = |measurement: Measurement| -> Result<Option<ClimbResult>> {
        let Some(trial) = measurement.failure else { return Ok(None) };
        let trial = profiler.subject.settled(trial)?;
        let counts =
            trial.fault.is_some() || trial.dispute.as_ref().is_some_and(|dispute| dispute.kind != DisputeKind::Invalid);
        Ok(counts.then(|| ClimbResult::Failure(measurement.id, trial.into())))
    };
    let is_new = |measurement: &Measurement| {
        measurement.failure.iter().flat_map(|trial| &trial.fault).all(|fault| !known.contains(fault))
    };
    while let Some(suspect) = climb.next_suspect(deadline, u64::MAX)? {
        let again = if is_new(&suspect) { repeated(profiler, &suspect)? } else { None };
        if let Some(found) = again.filter(is_new).map(failure).transpose()?.flatten() {
            return Ok(found);
        }
    }
    let Some(slowest) = climb.slowest().map(|slowest| repeated(profiler, slowest)).transpose()?.flatten() else {
        return Ok(ClimbResult::Pass(None));
    };
    if slowest.failure.is_some() {
        return Ok(Some(slowest).filter(is_new).map(failure).transpose()?.flatten().unwrap_or(ClimbResult::Pass(None)));
    }
    Ok(ClimbResult::Pass(Some(TestResult {
        name: slowest.id.to_string(),
        verdict: Verdict::Accepted,
        score: None,
        usage: Some(slowest.usage.into()),
        shape: Some(slowest.summary.line),
        subtask: None,
    })))
}

fn repeated(profiler: &Profiler<'_>, earlier: &Measurement) -> Result<Option<Measurement>> {
    let mut latest = None;
    for _ in 0..NARROW_RUNS {
        latest = profiler.read(&earlier.blueprint.design, earlier.blueprint.size)?;
        if latest.as_ref().is_none_or(|measurement| measurement.failure.is_none() || measurement.fails_clearly()) {
            break;
        }
    }
    Ok(latest)
}
