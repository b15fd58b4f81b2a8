//! The parallel search. Threads claim batches of the stream in order, and batches are counted in
//! order too, so the result depends on the seed and never on the threads.

mod ledger;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::{Subject, Trial};
use crate::model::{Case, DEFAULT_SEARCH_TIME, Error, Fault, Result, Shard, Stream};
use crate::support::interrupt;
use ledger::{Batch, Ledger, Tally};

/// A batch grows until it takes about this long, so that locking costs nothing and no thread is
/// left idle for long at the end.
const BATCH_TIME: Duration = Duration::from_millis(2);

const LOOK_PAST_CASES: usize = 2_000;
const LOOK_PAST_TIME: Duration = Duration::from_secs(10);
const LOOK_PAST_LIMITS: u32 = 3;
const SMALL_SIZE: u64 = 40;

pub struct SearchPlan {
    pub shard: Shard,
    /// The first stream index not to judge.
    pub end_index: u64,
    pub deadline: Option<Instant>,
}

impl SearchPlan {
    /// For as many cases and as long as the user says. With neither, it is a few seconds' worth.
    pub fn new(subject: Subject<'_>, stream: &dyn Stream, cases: Option<u64>, time: Option<Duration>) -> Self {
        let (cases, time) = match (cases, time) {
            (None, None) if subject.solver.is_program() => (5_000, Some(DEFAULT_SEARCH_TIME)),
            (None, None) => (50_000, None),
            _ => (cases.unwrap_or(u64::MAX), time),
        };
        let end_index = cases.min(stream.end().unwrap_or(u64::MAX));
        Self { shard: Shard::WHOLE, end_index, deadline: time.map(|time| Instant::now() + time) }
    }
}

/// The first case that fails in some way.
pub struct Hit {
    pub index: u64,
    pub trial: Trial,
    pub fault: Fault,
}

pub struct Search<'a> {
    subject: Subject<'a>,
    stream: &'a dyn Stream,
    plan: SearchPlan,
    known_faults: Vec<Fault>,
    /// Positions count this shard's indices. All before this one are judged and tallied.
    position: u64,
    tally: Tally,
}

impl<'a> Search<'a> {
    pub fn new(subject: Subject<'a>, stream: &'a dyn Stream, plan: SearchPlan) -> Self {
        Self { subject, stream, plan, known_faults: Vec::new(), position: 0, tally: Tally::default() }
    }

    pub fn known_faults(&self) -> &[Fault] {
        &self.known_faults
    }

    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.plan.deadline = deadline;
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Every index of the shard below this one has been judged.
    pub fn end_index(&self) -> u64 {
        self.plan.shard.index_at(self.position).min(self.plan.end_index)
    }

    /// Whether the deadline left no index unjudged.
    pub fn is_complete(&self) -> bool {
        self.end_index() == self.plan.end_index
    }

    /// Judges and counts a case from outside the stream, and returns it if it fails in a new way.
    pub fn try_saved(&mut self, case: Case) -> Result<Option<(Trial, Fault)>> {
        interrupt::check()?;
        let trial = self.subject.trial_of_any_size(case)?;
        self.tally.cases += 1;
        self.tally.unchecked += u64::from(trial.case.is_unchecked());
        Ok(trial.fault.clone().filter(|fault| self.admit(fault)).map(|fault| (trial, fault)))
    }

    /// Counts a failure, and says whether it is the first of a fault that is to be recorded.
    pub fn admit(&mut self, fault: &Fault) -> bool {
        let is_new = !self.tally.count_repeat(&self.known_faults, fault);
        if is_new {
            self.known_faults.push(fault.clone());
            self.tally.occurrences.push(1);
        }
        is_new
    }

    /// Runs on to the lowest index that fails in a new way; known faults are only counted.
    /// `progress` hears how many of the shard's indices are done, and how many cases they held.
    pub fn next_hit(&mut self, threads: &ThreadPool, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<Option<Hit>> {
        let unclaimed = AtomicU64::new(self.position);
        let limit = AtomicU64::new(self.plan.shard.share_of(self.plan.end_index));
        let ledger = Mutex::new(Ledger {
            counted: Batch { end: self.position, tally: std::mem::take(&mut self.tally), halt: None },
            waiting: BTreeMap::new(),
        });
        threads.broadcast(|_| {
            let mut size: u64 = 1;
            loop {
                let began = Instant::now();
                // However short the time, the first case is judged: a pass must have tried something.
                if self.plan.deadline.is_some_and(|deadline| began >= deadline) && unclaimed.load(Relaxed) > 0 {
                    break;
                }
                let start = unclaimed.fetch_add(size, Relaxed);
                if start >= limit.load(Relaxed) {
                    break;
                }
                let batch = self.judge_batch(start, start.saturating_add(size), &limit);
                size = if began.elapsed() < BATCH_TIME { size * 2 } else { size.div_ceil(2) };
                let mut ledger = ledger.lock().expect("no thread panics under the lock");
                ledger.enter(start, batch);
                progress(ledger.counted.end, ledger.counted.tally.cases);
            }
        });
        let Ledger { counted, waiting } = ledger.into_inner().expect("no thread panicked");
        (self.position, self.tally) = (counted.end, counted.tally);
        let halt = match counted.halt {
            // A failure beyond the interrupted case is still a failure, and must not be lost.
            Some(Err(Error::Interrupted)) => {
                let beyond = waiting.into_values().find_map(|batch| batch.halt?.ok());
                Some(beyond.ok_or(Error::Interrupted))
            }
            halt => halt,
        };
        Ok(halt.transpose()?.filter(|hit| self.admit(&hit.fault)))
    }

    /// Judges a program's slowest, hungriest and largest passes again, in new processes.
    pub fn recheck_peaks(&self) -> Result<Vec<(u64, Trial)>> {
        let indices: BTreeSet<u64> = self.tally.peaks.iter().flatten().map(|&(_, index)| index).collect();
        let mut trials = Vec::new();
        for index in indices {
            if let Some(case) = self.stream.case(index)? {
                trials.push((index, self.subject.confirm(self.subject.trial(case)?)?));
            }
        }
        Ok(trials)
    }

    /// After a broken limit, looks a little further for a wrong answer or a crash, which is easier to act on.
    /// It takes no notice of the shard, so that every shard would find the same.
    pub fn look_past(&self, broken: &Hit) -> Result<Option<Hit>> {
        let (began, mut bar, mut broken_limits) = (Instant::now(), broken.trial.case.rank(), 0);
        for index in (broken.index + 1..self.plan.end_index).take(LOOK_PAST_CASES) {
            interrupt::check()?;
            if began.elapsed() > LOOK_PAST_TIME || broken_limits == LOOK_PAST_LIMITS {
                break;
            }
            // Each broken limit is slow, so only cases smaller than those, or small in any case, are run.
            let is_promising = |case: &Case| case.rank() < bar || case.rank().size <= SMALL_SIZE;
            let Some(case) = self.stream.case(index)?.filter(is_promising) else { continue };
            let trial = self.subject.trial(case)?;
            match trial.fault.clone() {
                Some(fault) if !fault.verdict.is_broken_limit() => return Ok(Some(Hit { index, trial, fault })),
                Some(_) => (bar, broken_limits) = (bar.min(trial.case.rank()), broken_limits + 1),
                None => {}
            }
        }
        Ok(None)
    }

    /// A halt lowers `limit`, so that other threads drop the positions after it.
    fn judge_batch(&self, start: u64, end: u64, limit: &AtomicU64) -> Batch {
        let mut batch = Batch {
            end: start,
            tally: Tally { occurrences: vec![0; self.known_faults.len()], ..Tally::default() },
            halt: None,
        };
        while batch.halt.is_none() && batch.end < end.min(limit.load(Relaxed)) {
            batch.halt = self.judge_one(self.plan.shard.index_at(batch.end), &mut batch.tally).transpose();
            batch.end += u64::from(!matches!(batch.halt, Some(Err(_))));
        }
        if batch.halt.is_some() {
            limit.fetch_min(batch.end, Relaxed);
        }
        batch
    }

    fn judge_one(&self, index: u64, tally: &mut Tally) -> Result<Option<Hit>> {
        interrupt::check()?;
        let Some(case) = self.stream.case(index)? else {
            return Ok(None);
        };
        let trial = self.subject.trial(case)?;
        tally.cases += 1;
        if trial.case.is_unchecked() {
            tally.unchecked += 1;
            self.stream.charge(trial.run.usage.unwrap_or_default().cpu_time);
        }
        let Some(fault) = trial.fault.clone() else {
            if let Some(usage) = trial.run.usage {
                let measures = [usage.cpu_time.as_micros() as u64, usage.memory_bytes, trial.case.rank().size];
                tally.differs_in_spacing |= self.subject.passes_despite_spacing(&trial);
                tally.raise_peaks(measures.map(|measure| Some((measure, index))));
            }
            return Ok(None);
        };
        Ok((!tally.count_repeat(&self.known_faults, &fault)).then_some(Hit { index, trial, fault }))
    }
}
