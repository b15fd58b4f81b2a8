//! A search goes through stages: the corpus, the start of the stream, a climb toward a slow input, the rest of the
//! stream, and a second look at the passes that came closest to a limit.

use std::time::Instant;

use rayon::ThreadPool;
use tracing::{debug, debug_span};

use super::corpus::CorpusEntry;
use super::ledger::{Counterexample, FoundIn};
use super::scan::Scan;
use crate::budgets::{CLIMB_SHARE, STREAM_SHARES, SearchBudget, ShrinkBudget};
use crate::climb::{Climb, ClimbResult, Profiler, climb};
use crate::judging::{Subject, Trial};
use crate::model::{Mode, Result, Selection, Shard, Stream, TestResult, Verdict};
use crate::support::interrupt;
use crate::support::progress::Progress;

pub struct SearchPlan<'a> {
    pub stream: &'a dyn Stream,
    /// The selection that the stream was opened with.
    pub selection: &'a Selection,
    pub budget: SearchBudget,
    pub shard: Shard,
    pub corpus: &'a [CorpusEntry],
    pub threads: &'a ThreadPool,
}

#[derive(Clone, Copy, Debug)]
enum Stage {
    Corpus,
    /// Follows the stream up to this share of the time, which leaves the rest for the climb.
    Opening(f64),
    Climb,
    Stream,
    Peaks,
}

pub struct Search<'a> {
    subject: Subject<'a>,
    plan: SearchPlan<'a>,
    pub scan: Scan<'a>,
    pub progress: Progress,
    /// The stages that are not finished, as a stack with the current one last.
    stages: Vec<Stage>,
    /// The start and the end of the search, if it is timed.
    window: Option<(Instant, Instant)>,
    profiler: Option<Profiler<'a>>,
    pub corpus_cases: usize,
    /// The slowest pass, as timed in a new process.
    pub slowest: Option<TestResult>,
}

impl<'a> Search<'a> {
    /// `label` names the search in progress lines.
    pub fn new(subject: Subject<'a>, plan: SearchPlan<'a>, label: &str) -> Self {
        let (began, (cases, time)) = (Instant::now(), plan.budget.limits(subject.solver.is_program()));
        let (window, end) = (time.map(|time| (began, began + time)), cases.min(plan.stream.end().unwrap_or(u64::MAX)));
        // `--cases` and `--family` say exactly which cases to run, and the climb would make others.
        let may_climb = time.is_some() && plan.budget.cases.is_none() && plan.selection.family.is_none();
        let profiler = if may_climb { Profiler::new(subject, plan.selection.seed) } else { None };
        let stages = match (&profiler, STREAM_SHARES.map(Stage::Opening)) {
            (Some(_), [first, second]) => vec![Stage::Peaks, Stage::Stream, Stage::Climb, second, first, Stage::Corpus],
            (None, _) => vec![Stage::Peaks, Stage::Stream, Stage::Corpus],
        };
        debug!(label, cases, ?time, may_climb, "a search begins");
        let progress = Progress::new(label, plan.shard.share_of(end), window.map(|(_, end)| end));
        let scan = Scan::new(subject, plan.stream, plan.shard, end);
        Self { subject, plan, scan, progress, stages, window, profiler, corpus_cases: 0, slowest: None }
    }

    /// Runs on to the next case that fails in a new way. Faults that it has given before are only counted.
    pub fn find_counterexample(&mut self) -> Result<Option<Counterexample>> {
        while let Some(&stage) = self.stages.last() {
            debug!(?stage, cases_so_far = self.scan.tally.cases, "the search is in this stage");
            let found = match stage {
                Stage::Corpus => self.try_corpus()?,
                // With no answers to check, the climb is the better use of the time.
                Stage::Opening(share) if share > STREAM_SHARES[0] && !self.scan.tally.has_answers() => None,
                Stage::Opening(share) => self.follow_stream(share)?,
                Stage::Climb => self.climb()?,
                Stage::Stream => self.follow_stream(1.0)?,
                Stage::Peaks => self.recheck_peaks()?,
            };
            if let Some(found) = found {
                debug!(?found.found_in, ?found.fault, "found a counterexample");
                return Ok(Some(found));
            }
            self.stages.pop();
        }
        Ok(None)
    }

    /// After a broken limit, looks a little further for a wrong answer or a crash, which is easier to act on.
    pub fn look_past(&self, broken: &Counterexample, budget: ShrinkBudget) -> Result<Option<Counterexample>> {
        match broken.found_in {
            FoundIn::Stream(index) if broken.fault.verdict.is_broken_limit() && self.scan.tally.has_answers() => {
                let last_run = 2 * broken.trial.run.cpu_time();
                self.scan.look_past(
                    index,
                    &broken.trial.case,
                    budget.within_end(self.plan.budget.default_time, last_run),
                )
            }
            _ => Ok(None),
        }
    }

    pub fn climb_runs(&self) -> u64 {
        self.profiler.as_ref().map_or(0, Profiler::runs)
    }

    fn try_corpus(&mut self) -> Result<Option<Counterexample>> {
        while let Some(CorpusEntry { name, case }) = self.plan.corpus.get(self.corpus_cases) {
            interrupt::check()?;
            let trial = debug_span!("corpus", ?name).in_scope(|| self.subject.trial_of_any_size(case.clone()))?;
            self.corpus_cases += 1;
            self.scan.tally.count(&trial, false);
            if let Some(found) = self.admit(trial, FoundIn::Corpus(name.clone())) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn follow_stream(&mut self, share: f64) -> Result<Option<Counterexample>> {
        let deadline = self.window.map(|(began, end)| began + (end - began).mul_f64(share));
        self.scan.next_counterexample(self.plan.threads, deadline, &self.progress)
    }

    /// Looks for a slow input. It does so only once, and not at all if a time-out is known already.
    fn climb(&mut self) -> Result<Option<Counterexample>> {
        let Some((profiler, (began, end))) = self.profiler.as_ref().zip(self.window) else { return Ok(None) };
        if profiler.runs() > 0 || self.scan.known_faults.iter().any(|fault| fault.verdict == Verdict::TimeLimit) {
            return Ok(None);
        }
        let share = if self.scan.tally.has_answers() { CLIMB_SHARE } else { 1.0 };
        self.progress.remark("looking for a slow input");
        let start = Climb::new(profiler, Some(self.plan.threads), self.plan.selection.max_size, self.plan.shard.number);
        let result = climb(start, end.min(Instant::now() + (end - began).mul_f64(share)), &self.scan.known_faults)?;
        self.progress.remark("");
        Ok(match result {
            ClimbResult::Pass(slowest) => {
                self.slowest = slowest;
                None
            }
            ClimbResult::Failure(id, trial) => self.admit(*trial, FoundIn::Climb(id)),
        })
    }

    /// Judges the passing cases with the most time, the most memory and the largest input again, in new processes.
    fn recheck_peaks(&mut self) -> Result<Option<Counterexample>> {
        let stream = self.plan.stream;
        let end = self.window.map(|(_, end)| end + self.plan.budget.default_time);
        while let Some(index) = self.scan.unchecked_peak().filter(|_| end.is_none_or(|end| Instant::now() < end)) {
            let Some(case) = stream.case(index)? else { continue };
            let (id, trial) = (stream.id(index), self.subject.trial_in(case, Mode::Cold)?);
            let name = if stream.is_repeatable(index) { id.to_string() } else { format!("an input of {}", id.family) };
            self.slowest = TestResult::slowest([trial.named(name)].into_iter().chain(self.slowest.take()));
            if let Some(found) = self.admit(trial, FoundIn::Stream(index)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn admit(&mut self, trial: Trial, found_in: FoundIn) -> Option<Counterexample> {
        self.scan.tally.note_dispute(&trial);
        let fault = trial.fault.clone().filter(|fault| self.scan.admit(fault))?;
        Some(Counterexample { trial, fault, found_in })
    }
}
