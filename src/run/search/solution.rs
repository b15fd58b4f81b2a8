//! The search for one solution's failures: the corpus first, then the stream.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::engine::{Hit, SPACING_NOTE, Search, SearchPlan, Subject, coverage, shrink_checker_failure};
use crate::interrupt;
use crate::model::{Error, Finding, Result, SearchSettings, Stream};
use crate::report::progress::Progress;
use crate::report::{Corpus, CorpusEntry};
use crate::run::recorder::Recorder;

/// Fewer cases than this do not get past the samples and the first small ones.
const FEW_CASES: u64 = 30;
const LATENT_FAULT_CASES: usize = 4;

pub struct SolutionSearch<'a> {
    pub recorder: &'a mut Recorder,
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    pub settings: &'a SearchSettings,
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
        let mut search = Search::new(self.subject, self.stream, plan);
        let outcome = self.find_failures(saved, &mut search, &progress);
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

    fn find_failures(&mut self, saved: &[CorpusEntry], search: &mut Search<'_>, progress: &Progress) -> Result<()> {
        for entry in saved {
            let failed = search.try_saved(entry.case.clone())?;
            self.recorder.result().corpus_cases += 1;
            let Some((trial, fault)) = failed else { continue };
            self.copy_counts(search);
            let label = |found: &mut Finding| found.failure.notes.push(format!("From the corpus: {}", entry.name));
            let budget = self.settings.shrink_budget;
            self.recorder.record_shrunk(self.subject, (&trial, &fault), budget, label)?;
            interrupt::check()?;
            if !self.settings.keep_going {
                return Ok(());
            }
        }
        while let Some(hit) = search.next_hit(self.threads, &|done, cases| progress.reach_with(done, cases))? {
            self.copy_counts(search);
            progress.remark("shrinking");
            self.record(&hit)?;
            progress.remark("");
            if !self.settings.keep_going {
                let hidden = if hit.fault.verdict.is_broken_limit() { search.look_past(&hit)? } else { None };
                return hidden.map_or(Ok(()), |hit| self.record(&hit));
            }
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

    fn recheck_peaks(&mut self, search: &mut Search<'_>) -> Result<()> {
        let peaks = search.recheck_peaks()?;
        let slowest = peaks.iter().max_by_key(|(_, trial)| trial.run.usage.map(|usage| usage.cpu_time));
        self.recorder.result().slowest = slowest.map(|(index, trial)| trial.named(self.stream.id(*index).to_string()));
        for (index, trial) in peaks {
            let is_wanted = self.settings.keep_going || self.recorder.result().failures.is_empty();
            if let Some(fault) = trial.fault.clone().filter(|fault| is_wanted && search.admit(fault)) {
                self.record(&Hit { index, trial, fault })?;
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
        (result.cases, result.unlisted_failures) = (tally.cases, tally.unlisted);
        for (failure, &occurrences) in result.failures.iter_mut().zip(&tally.occurrences) {
            failure.occurrences = occurrences;
        }
    }

    fn record(&mut self, hit: &Hit) -> Result<()> {
        let (id, test) = (self.stream.id(hit.index), self.stream.test_name(hit.index));
        let label = |finding: &mut Finding| {
            (finding.failure.case_id, finding.failure.index) = (Some(id.to_string()), Some(hit.index));
            let sample = (id.family == "sample").then(|| "It fails a sample of the statement too.".to_owned());
            finding
                .failure
                .notes
                .extend(test.as_ref().map(|name| format!("It was found on test {name}.")).into_iter().chain(sample));
        };
        let budget = self.settings.shrink_budget;
        let shrunk = self.recorder.record_shrunk(self.subject, (&hit.trial, &hit.fault), budget, label)?;
        if let Some(corpus) = self.corpus {
            self.recorder.written(corpus.add(&self.subject.problem.recipe, &shrunk.input));
        }
        interrupt::check()
    }
}
