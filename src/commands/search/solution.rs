//! The search for one solution's failures: the corpus first, then the stream.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::commands::recorder::Recorder;
use crate::engine::{
    Climb, ClimbResult, Hit, Profiler, SPACING_NOTE, Search, SearchPlan, Subject, Trial, climb, coverage,
    shrink_checker_failure,
};
use crate::model::{CaseId, Error, Fault, Finding, Result, SAMPLE_FAMILY, SearchSettings, Stream, TestResult, Verdict};
use crate::report::{Corpus, CorpusEntry};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// Fewer cases than this do not get past the samples and the first small ones.
const FEW_CASES: u64 = 30;
const LATENT_FAULT_CASES: usize = 4;
/// Shares of a timed search. The stream has the first before the climb, or the second if it checks answers,
const BEFORE_CLIMB: [f64; 2] = [0.1, 0.3];
/// and then the climb has only this.
const CLIMB: f64 = 0.4;

pub struct SolutionSearch<'a> {
    pub recorder: &'a mut Recorder,
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    pub settings: &'a SearchSettings,
    pub seed: u64,
    pub corpus: Option<&'a Corpus>,
    pub threads: &'a ThreadPool,
}

impl SolutionSearch<'_> {
    pub fn run(mut self, saved: &[CorpusEntry], time: Option<Duration>) -> Result<()> {
        let began = Instant::now();
        let SearchSettings { cases, shard, exhaustive, shrink_budget, .. } = self.settings;
        let (cases, shard) = (cases.or(exhaustive.as_ref().map(|_| u64::MAX)), *shard);
        let plan = SearchPlan { shard, ..SearchPlan::new(self.subject, self.stream, cases, time) };
        let label = format!("{} {}", self.subject.problem.label, self.recorder.result().solution);
        let progress = Progress::new(&label, shard.share_of(plan.end_index), plan.deadline);
        let (deadline, mut search) = (plan.deadline, Search::new(self.subject, self.stream, plan));
        let outcome = self.find_failures(saved, &mut search, deadline, &progress);
        let outcome = outcome.map_err(|error| shrink_checker_failure(self.subject, error, *shrink_budget));
        self.copy_counts(&search);
        let result = self.recorder.result();
        result.seconds = began.elapsed().as_secs_f64();
        result.notes.extend(self.subject.solver.notes());
        result.notes.extend(search.tally().differs_in_spacing.then(|| SPACING_NOTE.to_owned()));
        let notes = self.stream.notes();
        let outcome = match outcome {
            Ok(()) if result.cases == 0 && !notes.is_empty() => {
                Err(Error::Usage(format!("no case could be tried: {}", notes.join("; "))))
            }
            outcome => outcome,
        };
        result.notes.extend(notes.into_iter().filter(|_| result.failures.is_empty() && outcome.is_ok()));
        result.hardly_tried =
            outcome.is_ok() && result.failures.is_empty() && !search.is_complete() && result.cases < FEW_CASES;
        if matches!(outcome, Err(Error::Interrupted)) && result.failures.is_empty() && result.cases > 0 {
            result.notes.push("was interrupted, so its verdict covers only the cases so far".to_owned());
        }
        let coverage = coverage::measure(self.subject.problem, self.stream, shard, search.end_index());
        outcome.and(coverage.map(|coverage| result.coverage = Some(coverage)))
    }

    fn find_failures(
        &mut self,
        saved: &[CorpusEntry],
        search: &mut Search<'_>,
        deadline: Option<Instant>,
        progress: &Progress,
    ) -> Result<()> {
        let SearchSettings { cases, family, exhaustive, .. } = self.settings;
        // These name the cases that are to run.
        let may_climb = cases.is_none() && family.is_none() && exhaustive.is_none();
        let profiler = Profiler::new(self.subject, self.seed).filter(|_| may_climb);
        self.try_corpus(saved, search)?;
        if let Some((profiler, end)) = profiler.zip(deadline) {
            let time = end.saturating_duration_since(Instant::now());
            for share in BEFORE_CLIMB {
                search.set_deadline(Some(end - time.mul_f64(1.0 - share)));
                self.follow_stream(search, progress)?;
                if !search.tally().has_answers() {
                    break;
                }
            }
            let share = if search.tally().has_answers() { end.min(Instant::now() + time.mul_f64(CLIMB)) } else { end };
            self.climb(&profiler, search, share, progress)?;
            search.set_deadline(deadline);
        }
        self.follow_stream(search, progress)?;
        if self.is_over() {
            self.recorder.result().slowest = None;
            return Ok(());
        }
        self.recheck_peaks(search)?;
        self.look_for_latent_fault(search);
        match &self.settings.exhaustive {
            Some(size) if !search.is_complete() => {
                Err(Error::Usage(format!("--time ran out before every case of --exhaustive {size} was tried")))
            }
            _ => Ok(()),
        }
    }

    fn is_over(&mut self) -> bool {
        !self.settings.keep_going && !self.recorder.result().failures.is_empty()
    }

    fn try_corpus(&mut self, saved: &[CorpusEntry], search: &mut Search<'_>) -> Result<()> {
        for entry in saved {
            let failed = search.try_saved(entry.case.clone())?;
            self.recorder.result().corpus_cases += 1;
            let Some((trial, fault)) = failed else { continue };
            self.copy_counts(search);
            let label = |found: &mut Finding| found.failure.notes.push(format!("From the corpus: {}", entry.name));
            let budget = self.settings.shrink_budget;
            self.recorder.record_shrunk(self.subject, (&trial, &fault), budget, label)?;
            interrupt::check()?;
            if self.is_over() {
                break;
            }
        }
        Ok(())
    }

    fn follow_stream(&mut self, search: &mut Search<'_>, progress: &Progress) -> Result<()> {
        while !self.is_over()
            && let Some(hit) = search.next_hit(self.threads, &|done, cases| progress.reach_with(done, cases))?
        {
            self.copy_counts(search);
            progress.remark("shrinking");
            self.record_hit(&hit)?;
            progress.remark("");
            if self.is_over() && hit.fault.verdict.is_broken_limit() && search.tally().has_answers() {
                search.look_past(&hit)?.map(|hidden| self.record_hit(&hidden)).transpose()?;
            }
        }
        Ok(())
    }

    fn climb(
        &mut self,
        profiler: &Profiler<'_>,
        search: &mut Search<'_>,
        deadline: Instant,
        progress: &Progress,
    ) -> Result<()> {
        if self.is_over() || search.known_faults().iter().any(|fault| fault.verdict == Verdict::TimeLimit) {
            return Ok(());
        }
        progress.remark("looking for a slow input");
        let start = Climb::new(profiler, Some(self.threads), self.settings.max_size, self.settings.shard.number);
        let result = climb(start, deadline, search.known_faults());
        self.recorder.result().climb_runs = profiler.runs();
        match result? {
            ClimbResult::Pass(slowest) => self.recorder.result().slowest = slowest,
            ClimbResult::Failure { id, trial, fault } if search.admit(&fault) => {
                self.copy_counts(search);
                progress.remark("shrinking");
                self.record((&trial, &fault), id, None)?;
            }
            ClimbResult::Failure { .. } => {}
        }
        progress.remark("");
        Ok(())
    }

    fn recheck_peaks(&mut self, search: &mut Search<'_>) -> Result<()> {
        let peaks = search.recheck_peaks()?;
        let name = |index: u64| match self.stream.id(index) {
            id if self.stream.is_repeatable(index) => id.to_string(),
            id => format!("an input of {}", id.family),
        };
        let named = peaks.iter().map(|(index, trial)| trial.named(name(*index)));
        let slowest = &mut self.recorder.result().slowest;
        *slowest = TestResult::slowest(named.chain(slowest.take()));
        for (index, trial) in peaks {
            if let Some(fault) = trial.fault.clone().filter(|fault| !self.is_over() && search.admit(fault)) {
                self.record_hit(&Hit { index, trial, fault })?;
            }
        }
        Ok(())
    }

    /// On the first cases, and on those that asked most of the program.
    fn look_for_latent_fault(&mut self, search: &Search<'_>) {
        let first = self.settings.shard.indices_below(search.end_index()).take(LATENT_FAULT_CASES);
        let indices: BTreeSet<u64> =
            first.chain(search.tally().peaks.iter().flatten().map(|&(_, index)| index)).collect();
        if self.recorder.result().failures.is_empty() {
            let mut cases = indices.into_iter().filter_map(|index| self.stream.case(index).ok()?);
            self.recorder.result().notes.extend(self.subject.solver.latent_fault(&mut cases));
        }
    }

    fn copy_counts(&mut self, search: &Search<'_>) {
        let (result, tally) = (self.recorder.result(), search.tally());
        (result.cases, result.unchecked_cases, result.unlisted_failures) =
            (tally.cases, tally.unchecked, tally.unlisted);
        for (failure, &occurrences) in result.failures.iter_mut().zip(&tally.occurrences) {
            failure.occurrences = occurrences;
        }
    }

    fn record_hit(&mut self, hit: &Hit) -> Result<()> {
        self.record((&hit.trial, &hit.fault), self.stream.id(hit.index), Some(hit.index))
    }

    fn record(&mut self, failed: (&Trial, &Fault), id: CaseId, index: Option<u64>) -> Result<()> {
        let test = index.and_then(|index| self.stream.test_name(index));
        let is_repeatable = index.is_none_or(|index| self.stream.is_repeatable(index));
        let label = |finding: &mut Finding| {
            (finding.failure.case_id, finding.failure.index) = (is_repeatable.then(|| id.to_string()), index);
            finding.failure.notes.extend(match (&test, id.family == SAMPLE_FAMILY) {
                (Some(name), true) => Some(format!("It was found on test {name}, a sample.")),
                (Some(name), false) => Some(format!("It was found on test {name}.")),
                (None, is_sample) => is_sample.then(|| "It fails a sample of the statement too.".to_owned()),
            });
        };
        let budget = self.settings.shrink_budget;
        let shrunk = self.recorder.record_shrunk(self.subject, failed, budget, label)?;
        if let Some(corpus) = self.corpus {
            self.recorder.written(corpus.add(&self.subject.problem.recipe, &shrunk.input));
        }
        interrupt::check()
    }
}
