//! Goes through a stream in parallel. Threads claim batches of it in order, and batches are counted in
//! order too, so the result depends on the seed and never on the threads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use tracing::debug_span;

use super::ledger::{Batch, Counterexample, FoundIn, Ledger, Tally};
use crate::judging::Subject;
use crate::model::{Case, Error, Fault, Result, Shard, Stream};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// A batch grows until it takes about this long, so that locking costs nothing and no thread is
/// left idle for long at the end.
const BATCH_TIME: Duration = Duration::from_millis(2);

/// After a broken limit, the look for a wrong answer ends after this many cases, or `LOOK_PAST_LIMITS` more broken
/// limits.
pub const LOOK_PAST_CASES: usize = 2_000;
const LOOK_PAST_LIMITS: u32 = 3;
/// A case of up to this many tokens or cells is cheap to run, whatever broke the limit.
pub const SMALL_SIZE: u64 = 40;

pub struct Scan<'a> {
    subject: Subject<'a>,
    stream: &'a dyn Stream,
    shard: Shard,
    /// The first stream index not to judge.
    end: u64,
    pub known_faults: Vec<Fault>,
    /// How many of this shard's indices have been judged and tallied.
    position: u64,
    pub tally: Tally,
    rechecked: BTreeSet<u64>,
    /// While this is set, the scan pauses before a case that the reference could not answer.
    pub pauses_at_unanswered: bool,
}

impl<'a> Scan<'a> {
    pub fn new(subject: Subject<'a>, stream: &'a dyn Stream, shard: Shard, end: u64) -> Self {
        let (known_faults, position, tally, rechecked) = Default::default();
        Self { subject, stream, shard, end, known_faults, position, tally, rechecked, pauses_at_unanswered: false }
    }

    /// Every index of the shard below this one has been judged.
    pub fn end_index(&self) -> u64 {
        self.shard.index_at(self.position).min(self.end)
    }

    /// Whether the scan reached its end, and was not cut short by the deadline.
    pub fn is_complete(&self) -> bool {
        self.end_index() == self.end
    }

    /// Gives the index of one of `Tally::peaks` that it has not given before.
    pub fn unchecked_peak(&mut self) -> Option<u64> {
        self.tally.peak_indices().into_iter().find(|&index| self.rechecked.insert(index))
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

    /// Runs on to the lowest index below `end` that fails in a new way. Known faults are only counted.
    pub fn next_counterexample(
        &mut self,
        threads: &ThreadPool,
        (deadline, end): (Option<Instant>, u64),
        progress: &Progress,
    ) -> Result<Option<Counterexample>> {
        let unclaimed = AtomicU64::new(self.position);
        let limit = AtomicU64::new(self.shard.share_of(self.end.min(end)));
        let counted = Batch { end: self.position, tally: std::mem::take(&mut self.tally), halt: None };
        let ledger = Mutex::new(Ledger { counted, waiting: BTreeMap::new() });
        threads.broadcast(|_| {
            let mut size: u64 = 1;
            loop {
                let began = Instant::now();
                // However short the time, the first case is judged: a pass must have tried something.
                if deadline.is_some_and(|deadline| began >= deadline) && unclaimed.load(Relaxed) > 0 {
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
                progress.reach_with(ledger.counted.end, ledger.counted.tally.cases);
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
        Ok(halt.transpose()?.filter(|found| self.admit(&found.fault)))
    }

    /// Looks for a wrong answer or a crash from `start` on, after a case that broke a limit. It takes no notice of the
    /// shard, so that every shard would find the same.
    pub fn look_past(&self, start: u64, broken: &Case, time: Duration) -> Result<Option<Counterexample>> {
        let (began, mut max_rank, mut broken_limits) = (Instant::now(), broken.rank(), 0);
        for index in (start..self.end).take(LOOK_PAST_CASES) {
            interrupt::check()?;
            if began.elapsed() >= time || broken_limits == LOOK_PAST_LIMITS {
                break;
            }
            // Breaking a limit is slow, so a case is run only if it is small, or smaller than all that broke one.
            let is_promising = |case: &Case| case.rank() < max_rank || case.rank().size <= SMALL_SIZE;
            let Some(case) = self.stream.case(index)?.filter(is_promising) else { continue };
            let trial = self.subject.trial(case)?;
            let Some(fault) = trial.fault.clone() else { continue };
            if !fault.verdict.is_broken_limit() {
                return Ok(Some(Counterexample { trial, fault, found_in: FoundIn::Stream(index), check: None }));
            }
            (max_rank, broken_limits) = (max_rank.min(trial.case.rank()), broken_limits + 1);
        }
        Ok(None)
    }

    /// Judges the positions from `start` to `end`. A failure or an error lowers `limit`, so that other threads skip the
    /// positions after it.
    fn judge_batch(&self, start: u64, end: u64, limit: &AtomicU64) -> Batch {
        let tally = Tally { occurrences: vec![0; self.known_faults.len()], ..Tally::default() };
        let mut batch = Batch { end: start, tally, halt: None };
        while batch.halt.is_none() && batch.end < end.min(limit.load(Relaxed)) {
            let index = self.shard.index_at(batch.end);
            let _span = debug_span!("case", id = ?self.stream.id(index).to_string()).entered();
            batch.halt = match interrupt::check().and_then(|()| self.stream.case(index)) {
                Ok(Some(case)) if self.pauses_at_unanswered && case.is_unchecked() && index > 0 => {
                    limit.fetch_min(batch.end, Relaxed);
                    break;
                }
                Ok(Some(case)) => self.judge_one(index, case, &mut batch.tally).transpose(),
                Ok(None) => None,
                Err(error) => Some(Err(error)),
            };
            batch.end += u64::from(!matches!(batch.halt, Some(Err(_))));
        }
        if batch.halt.is_some() {
            limit.fetch_min(batch.end, Relaxed);
        }
        batch
    }

    fn judge_one(&self, index: u64, case: Case, tally: &mut Tally) -> Result<Option<Counterexample>> {
        let trial = self.subject.trial(case)?;
        tally.count(&trial, self.stream.is_sample(index));
        if trial.case.is_unchecked() {
            self.stream.charge(trial.run.cpu_time());
        }
        let Some(fault) = trial.fault.clone() else {
            if let (Some(usage), None) = (trial.run.usage, &trial.dispute) {
                let measures = [usage.cpu_time.as_micros() as u64, usage.memory_bytes, trial.case.rank().size];
                tally.differs_in_spacing |= self.subject.passes_despite_spacing(&trial);
                tally.raise_peaks(measures.map(|measure| Some((measure, index))));
            }
            return Ok(None);
        };
        let is_new = !tally.count_repeat(&self.known_faults, &fault);
        Ok(is_new.then_some(Counterexample { trial, fault, found_in: FoundIn::Stream(index), check: None }))
    }
}
