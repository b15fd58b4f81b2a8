//! Ends a climb with a failure that has been confirmed, or with the slowest pass.

use std::time::Instant;

use super::{Climb, Gauge, Reading};
use crate::engine::Trial;
use crate::model::{CaseId, Fault, Haste, Result, TestResult, Verdict};

/// A time-out that is narrow must come again in so many runs in a row.
const NARROW_RUNS: usize = 3;

pub enum Summit {
    Failure { id: CaseId, trial: Box<Trial>, fault: Fault },
    Pass(Option<TestResult>),
}

/// Each confirming run is alone, since the climb's threads have stopped by then.
pub fn climb(mut climb: Climb<'_>, deadline: Instant, known: &[Fault]) -> Result<Summit> {
    let gauge = climb.gauge;
    let failure = |reading: Reading| -> Result<Option<Summit>> {
        let Some(trial) = reading.failure else { return Ok(None) };
        let trial =
            gauge.subject.answered(trial, if gauge.space.needs_answers { Haste::Patient } else { Haste::Counted })?;
        let fault = trial.fault.clone().filter(|_| !(gauge.space.needs_answers && trial.case.is_unchecked()));
        Ok(fault.map(|fault| Summit::Failure { id: reading.id, trial: trial.into(), fault }))
    };
    let is_new =
        |reading: &Reading| reading.failure.iter().flat_map(|trial| &trial.fault).all(|fault| !known.contains(fault));
    while let Some(suspect) = climb.next_suspect(deadline, u64::MAX)? {
        let again = if is_new(&suspect) { repeated(gauge, &suspect)? } else { None };
        if let Some(found) = again.filter(is_new).map(failure).transpose()?.flatten() {
            return Ok(found);
        }
    }
    let Some(slowest) = climb.slowest().map(|slowest| repeated(gauge, slowest)).transpose()?.flatten() else {
        return Ok(Summit::Pass(None));
    };
    if slowest.failure.is_some() {
        return Ok(Some(slowest).filter(is_new).map(failure).transpose()?.flatten().unwrap_or(Summit::Pass(None)));
    }
    Ok(Summit::Pass(Some(TestResult {
        name: slowest.id.to_string(),
        verdict: Verdict::Accepted,
        usage: Some(slowest.usage.into()),
        shape: Some(slowest.portrait.line),
        subtask: None,
    })))
}

fn repeated(gauge: &Gauge<'_>, earlier: &Reading) -> Result<Option<Reading>> {
    let mut latest = None;
    for _ in 0..NARROW_RUNS {
        latest = gauge.read(&earlier.blueprint.design, earlier.blueprint.size)?;
        if latest.as_ref().is_none_or(|reading| reading.failure.is_none() || reading.fails_clearly()) {
            break;
        }
    }
    Ok(latest)
}
