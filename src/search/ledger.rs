//! What the threads of a search have judged, counted in the order of the stream.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::judging::Trial;
use crate::model::{CaseId, Check, Compared, Fault, MAX_FAULTS, Result};

/// The first case that fails in some way.
pub struct Counterexample {
    pub trial: Trial,
    pub fault: Fault,
    pub found_in: FoundIn,
    /// The check that failed, if the program's ordinary run did not.
    pub check: Option<Check>,
}

#[derive(Debug)]
pub enum FoundIn {
    /// It is the corpus entry with this name.
    Corpus(String),
    /// It is the case at this index of the stream.
    Stream(u64),
    Climb(CaseId),
    /// It was made outside the stream, and has no id.
    Exploration,
}

/// The counts from judging a range of the stream.
#[derive(Default)]
pub struct Tally {
    pub cases: u64,
    /// How many of the cases had no answer.
    pub unchecked: u64,
    /// How often each known fault occurred, in the order in which the faults were found.
    pub occurrences: Vec<u64>,
    /// How many cases failed in further ways once `MAX_FAULTS` faults were known.
    pub unlisted: u64,
    /// What a program's passing cases with an answer add up to.
    pub compared: Compared,
    /// The smallest of the cases with the most serious kind of dispute.
    pub disputed: Option<Trial>,
    /// Whether some passing output was spaced differently from its answer.
    pub differs_in_spacing: bool,
    /// The passing cases with the most time, the most memory and the largest input, each as that measure and its stream
    /// index.
    pub peaks: [Option<(u64, u64)>; 3],
}

impl Tally {
    /// Whether most of the cases had an answer to compare with.
    pub fn has_answers(&self) -> bool {
        2 * self.unchecked < self.cases
    }

    /// Counts a judged case. A disputed one is remembered, but not counted.
    pub fn count(&mut self, trial: &Trial, is_sample: bool) {
        self.note_dispute(trial);
        self.cases += u64::from(trial.dispute.is_none());
        self.unchecked += u64::from(trial.dispute.is_none() && trial.case.is_unchecked());
        // Only a program's run has a usage. A built-in solver's cases are too many to describe.
        if trial.run.usage.is_some() && trial.dispute.is_none() && !trial.case.is_unchecked() {
            self.compared.add(&Compared::of(&trial.case, is_sample));
        }
    }

    pub fn note_dispute(&mut self, trial: &Trial) {
        let weight = |trial: &Trial| trial.dispute.as_ref().map(|dispute| (dispute.kind, Reverse(trial.case.rank())));
        if weight(trial) > self.disputed.as_ref().and_then(weight) {
            self.disputed = Some(trial.clone());
        }
    }

    pub fn peak_indices(&self) -> BTreeSet<u64> {
        self.peaks.iter().flatten().map(|&(_, index)| index).collect()
    }

    fn add(&mut self, later: Tally) {
        later.disputed.iter().for_each(|trial| self.note_dispute(trial));
        self.compared.add(&later.compared);
        self.cases += later.cases;
        self.unchecked += later.unchecked;
        self.unlisted += later.unlisted;
        self.differs_in_spacing |= later.differs_in_spacing;
        self.raise_peaks(later.peaks);
        for (total, more) in self.occurrences.iter_mut().zip(later.occurrences) {
            *total += more;
        }
    }

    /// Counts a failure and gives true, unless its fault is new and fewer than `MAX_FAULTS` are known.
    pub fn count_repeat(&mut self, known_faults: &[Fault], fault: &Fault) -> bool {
        match known_faults.iter().position(|known| known == fault) {
            Some(known) => self.occurrences[known] += 1,
            None if known_faults.len() >= MAX_FAULTS => self.unlisted += 1,
            None => return false,
        }
        true
    }

    pub fn raise_peaks(&mut self, others: [Option<(u64, u64)>; 3]) {
        for (peak, other) in self.peaks.iter_mut().zip(others) {
            *peak = other.max(*peak);
        }
    }
}

pub struct Batch {
    pub end: u64,
    pub tally: Tally,
    /// The failure or error that ended the batch early, and with it the scan.
    pub halt: Option<Result<Counterexample>>,
}

/// Adds up finished batches in stream order, as far as the first one that ended early.
pub struct Ledger {
    pub counted: Batch,
    pub waiting: BTreeMap<u64, Batch>,
}

impl Ledger {
    pub fn enter(&mut self, start: u64, batch: Batch) {
        self.waiting.insert(start, batch);
        while self.counted.halt.is_none()
            && let Some(next) = self.waiting.remove(&self.counted.end)
        {
            self.counted.tally.add(next.tally);
            (self.counted.end, self.counted.halt) = (next.end, next.halt);
        }
    }
}
