//! Shrinks a program's broken limit. Each failing run is slow, so all of this is bounded in time limits.

use std::time::{Duration, Instant};

use super::{Allowance, Shrunk, by_edits, descend, design};
use crate::engine::{Subject, Trial};
use crate::model::{Case, Effort, Ending, Error, Fault, Limits, Minimality, Result};

/// In time limits. The run that is under way at the end takes up to three more.
const TIME: u32 = 24;
const MIN_TIME: Duration = Duration::from_secs(4);
/// Up to this many bytes, an input is read as it stands, and so it is worth editing.
const READABLE_BYTES: usize = 2_000;
/// Edits of a time-out are first judged under a limit so many times shorter.
const HASTE: u32 = 12;
/// Of the edits that were adopted in haste.
const MAX_KEPT: usize = 32;

pub fn shrink(subject: Subject<'_>, original: &Trial, fault: &Fault, limits: Limits, budget: u64) -> Result<Shrunk> {
    let usual = limits.time.saturating_mul(TIME).max(MIN_TIME);
    let mut allowance = Allowance::new(subject, budget, usual);
    let mut shrunk = Shrunk::of(original.clone(), Minimality::CutShort, 0);
    let outcome = improve(subject, &mut shrunk, fault, limits, &mut allowance);
    shrunk.calls = budget - allowance.calls;
    match outcome {
        Ok(()) | Err(Error::Interrupted) => Ok(shrunk),
        Err(error) => Err(error),
    }
}

fn improve(
    subject: Subject<'_>,
    best: &mut Shrunk,
    fault: &Fault,
    limits: Limits,
    allowance: &mut Allowance,
) -> Result<()> {
    let is_readable = |trial: &Trial| trial.case.text().len() <= READABLE_BYTES;
    if let Some(deadline) = allowance.deadline.filter(|_| !is_readable(&best.trial)) {
        let (designed, runs) = design::shrink(subject, (&best.trial, fault), allowance.calls, deadline)?;
        allowance.calls = allowance.calls.saturating_sub(runs);
        if let Some(design::Designed { trial, shape, growth }) = designed {
            *best = Shrunk { shape: Some(shape), growth, ..Shrunk::of(trial, Minimality::LocallyMinimal, 0) };
            if !is_readable(&best.trial) {
                return Ok(());
            }
            best.trial = subject.answered(best.trial.clone(), Effort::Counted)?;
        }
    }
    // What is edited has the shape no more.
    best.shape = None;
    if best.trial.run.ending == Ending::OutOfTime && in_haste(subject, best, limits, allowance)? {
        return Ok(());
    }
    (best.trial, best.minimality) = by_edits(subject, &best.trial, fault, allowance)?;
    Ok(())
}

/// An endless loop is as endless under a short limit. A program that is only slow passes the real one somewhere along
/// the edits, and bisection finds the place. Says whether the last edit still fails.
fn in_haste(subject: Subject<'_>, best: &mut Shrunk, limits: Limits, allowance: &mut Allowance) -> Result<bool> {
    let is_stopped = |trial: &Trial| {
        trial.run.ending == Ending::OutOfTime && trial.run.usage.is_some_and(|usage| !usage.is_borderline)
    };
    let (end, mut adopted): (_, Vec<Case>) = (allowance.deadline, Vec::new());
    allowance.deadline = end.map(|end| end - end.saturating_duration_since(Instant::now()) / 3);
    let minimality = descend(subject, &best.trial.case, allowance, &mut |candidate| {
        let is_slow = is_stopped(&subject.probe(candidate.clone(), limits.time / HASTE)?);
        if is_slow && adopted.len() == MAX_KEPT {
            adopted = adopted.iter().step_by(2).cloned().collect();
        }
        adopted.extend(is_slow.then_some(candidate));
        Ok(is_slow)
    })?;
    allowance.deadline = end;

    let (mut failing, mut passing, mut tried) = (0, adopted.len() + 1, adopted.len());
    while tried > failing && (tried == adopted.len() || end.is_none_or(|end| Instant::now() < end)) {
        let case = adopted[tried - 1].clone();
        let trial = subject.probe(case.clone(), limits.time)?;
        allowance.calls = allowance.calls.saturating_sub(1);
        if is_stopped(&trial) {
            let trial = if case.is_unchecked() { trial } else { subject.answered(trial, Effort::JudgeData)? };
            (failing, best.trial) = (tried, trial);
        } else {
            passing = tried;
        }
        tried = (failing + passing) / 2;
    }
    let is_done = failing == adopted.len();
    best.minimality = if is_done { minimality } else { Minimality::CutShort };
    Ok(is_done && minimality != Minimality::CutShort)
}
