//! Runs a fixed list of tests, as a judge does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::ThreadPool;

use super::{Subject, Trial};
use crate::model::{Case, Error, Fault, Output, Result, Run, Usage, Verdict};
use crate::support::files::Blob;
use crate::support::interrupt;

/// What is kept of a test's trial, which may be large.
#[derive(Clone)]
pub struct Judged {
    pub fault: Option<Fault>,
    pub usage: Option<Usage>,
    pub differs_in_spacing: bool,
    /// Of the first failures of each fault: the run, and its output apart.
    run: Option<(Run, Blob)>,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    /// The whole trial again, for the first test that fails in some way.
    pub fn trial(&self, (case, expected): (Case, Output)) -> Result<Trial> {
        let (run, output) = self.run.as_ref().expect("the first failure of each fault keeps its run");
        let run = Run { output: Output::Bytes(output.bytes()?.into_owned()), ..run.clone() };
        Ok(Trial { case, expected, run, fault: self.fault.clone() })
    }
}

/// When a solution has failed enough.
#[derive(Clone, Copy)]
pub struct StopRule<'a> {
    pub counted: &'a [Verdict],
    pub most: usize,
    /// The count starts afresh with each subtask.
    pub is_for_each_subtask: bool,
}

impl StopRule<'_> {
    pub const ENDLESS: Self = Self { counted: &[], most: 1, is_for_each_subtask: false };
    /// Each takes the whole time limit.
    pub const FEW_TIME_OUTS: Self = Self { counted: &[Verdict::TimeLimit], most: 3, is_for_each_subtask: true };
}

/// Judges a first part of `count` tests, in order, and gives the error that cut it short, if one did.
pub fn judge_all(
    subject: Subject<'_>,
    count: usize,
    load: impl Fn(usize) -> Result<(Case, Output)> + Sync,
    patience: StopRule<'_>,
    threads: &ThreadPool,
    progress: &(dyn Fn() + Sync),
) -> (Vec<Judged>, Option<Error>) {
    let (unclaimed, strikes) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let finished = Mutex::new(Vec::new());
    let seen: Mutex<Vec<(usize, Fault)>> = Mutex::default();
    let is_first = |place: usize, fault: &Fault| {
        let mut seen = seen.lock().expect("no thread panics under the lock");
        let is_first = !seen.iter().any(|(earlier, other)| *earlier < place && other == fault);
        seen.extend(is_first.then(|| (place, fault.clone())));
        is_first
    };
    let judge = |place: usize| -> Result<Judged> {
        interrupt::check()?;
        let (case, expected) = load(place)?;
        let run = subject.solver.run(&case)?;
        let trial = subject.judge(case, expected, run)?;
        let differs_in_spacing = subject.passes_despite_spacing(&trial);
        let Trial { mut run, fault, .. } = trial;
        let (usage, output) = (run.usage, std::mem::replace(&mut run.output, Output::Word("")));
        let output = fault.iter().find(|fault| is_first(place, fault)).map(|_| Blob::keep(&output.bytes()));
        Ok(Judged { fault, usage, differs_in_spacing, run: output.transpose()?.map(|output| (run, output)) })
    };
    threads.broadcast(|_| {
        while strikes.load(Relaxed) < patience.most
            && let place = unclaimed.fetch_add(1, Relaxed)
            && place < count
        {
            let judged = judge(place);
            match &judged {
                Ok(judged) => _ = strikes.fetch_add(usize::from(patience.counted.contains(&judged.verdict())), Relaxed),
                Err(_) => unclaimed.store(count, Relaxed),
            }
            finished.lock().expect("no thread panics under the lock").push((place, judged));
            progress();
        }
    });
    let mut finished = finished.into_inner().expect("no thread panicked");
    finished.sort_by_key(|&(place, _)| place);
    let (mut all, mut strikes): (Vec<Judged>, usize) = (Vec::new(), 0);
    for (_, judged) in finished {
        match judged {
            _ if strikes == patience.most => break,
            Ok(judged) => {
                strikes += usize::from(patience.counted.contains(&judged.verdict()));
                all.push(judged);
            }
            Err(error) => return (all, Some(error)),
        }
    }
    (all, None)
}
