//! Shrinks a program's time-out or memory failure. Each failing run is slow, so the work is bounded by a multiple of
//! the time limit.

use std::time::Instant;

use super::descent::{ShrinkTask, Shrunk};
use super::design;
use crate::judging::Trial;
use crate::model::{Case, Effort, Ending, Fault, Limits, Minimality, Mode, Result};

/// An input of up to this many bytes is small enough for a person to read, and so is worth editing further.
const READABLE_BYTES: usize = 2_000;
/// Edits of a time-out are first judged under the time limit divided by this.
const SHORT_LIMIT_DIVISOR: u32 = 12;
/// At most this many edits from those runs are remembered, to be tried again under the real limit.
const MAX_KEPT: usize = 32;

pub fn shrink(task: &mut ShrinkTask<'_>, best: &mut Shrunk, fault: &Fault, limits: Limits) -> Result<()> {
    let is_readable = |trial: &Trial| trial.case.text().len() <= READABLE_BYTES;
    if !is_readable(&best.trial)
        && let Some(designed) = design::shrink(task, &best.trial, fault)?
    {
        *best = designed;
        if !is_readable(&best.trial) {
            return Ok(());
        }
        best.trial = task.subject.answered(best.trial.clone(), Effort::Counted)?;
    }
    // The design's description no longer fits the input once it is edited.
    best.shape = None;
    if best.trial.run.ending == Ending::OutOfTime && under_short_limit(task, best, limits)? {
        return Ok(());
    }
    (best.trial, best.minimality) = task.by_edits(&best.trial, fault)?;
    Ok(())
}

/// Shrinks under a short time limit, which is enough for an endless loop, and then bisects the adopted edits for the
/// last one that breaks the real limit. Says whether shrinking is finished.
fn under_short_limit(task: &mut ShrinkTask<'_>, best: &mut Shrunk, limits: Limits) -> Result<bool> {
    let is_stopped = |trial: &Trial| trial.run.ending == Ending::OutOfTime && !trial.run.is_borderline();
    let (subject, end, mut adopted) = (task.subject, task.deadline, Vec::<Case>::new());
    task.deadline = end.map(|end| end - end.saturating_duration_since(Instant::now()) / 3);
    let minimality = task.descend(&best.trial.case, &mut |candidate| {
        let is_slow =
            is_stopped(&subject.unchecked_trial(candidate.clone(), Mode::Probe(limits.time / SHORT_LIMIT_DIVISOR))?);
        if is_slow && adopted.len() == MAX_KEPT {
            adopted = adopted.iter().step_by(2).cloned().collect();
        }
        if is_slow {
            adopted.push(candidate);
        }
        Ok(is_slow)
    })?;
    task.deadline = end;

    let (mut failing, mut passing, mut tried) = (0, adopted.len() + 1, adopted.len());
    while tried > failing && (tried == adopted.len() || end.is_none_or(|end| Instant::now() < end)) {
        let case = adopted[tried - 1].clone();
        let mut trial = subject.unchecked_trial(case.clone(), Mode::Probe(limits.time))?;
        task.calls_left = task.calls_left.saturating_sub(1);
        if is_stopped(&trial) && !case.is_unchecked() {
            trial = subject.reviewed(subject.answered(trial, Effort::JudgeData)?)?;
        }
        if is_stopped(&trial) && trial.fault.is_some() {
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
