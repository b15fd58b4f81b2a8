//! The search for one solution's failures: the corpus first, then the stream.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use crate::cli::options::SearchOptions;
use crate::cli::progress::Progress;
use crate::cli::session::Session;
use crate::engine::{Hit, SPACING_NOTE, Search, SearchPlan, Subject, coverage, shrink_checker_failure};
use crate::interrupt;
use crate::model::{Case, Error, Finding, Result, Stream};
use crate::report::{Corpus, CorpusEntry};

/// With no `--cases`, `--time` or `--exhaustive`.
const DEFAULT_SOLVER_CASES: u64 = 50_000;
const DEFAULT_PROGRAM_CASES: u64 = 5_000;
const DEFAULT_PROGRAM_TIME: Duration = Duration::from_secs(10);

/// Fewer cases than this do not get past the samples and the first small ones.
const FEW_CASES: u64 = 30;
const LATENT_FAULT_CASES: usize = 4;

pub struct Hunt<'a> {
    pub session: &'a mut Session,
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    pub options: &'a SearchOptions,
    pub corpus: Option<&'a Corpus>,
    pub threads: &'a ThreadPool,
}

impl Hunt<'_> {
    pub fn run(mut self, saved: &[CorpusEntry], time: Option<Duration>) -> Result<()> {
        let began = Instant::now();
        let (cases, time) = match (self.options.cases, time, &self.options.exhaustive) {
            (None, None, None) if self.subject.solver.is_program() => {
                (DEFAULT_PROGRAM_CASES, Some(DEFAULT_PROGRAM_TIME))
            }
            (None, None, None) => (DEFAULT_SOLVER_CASES, None),
            (cases, time, _) => (cases.map_or(u64::MAX, u64::from), time),
        };
        let (shard, deadline) = (self.options.stream.shard(), time.map(|time| began + time));
        let end_index = cases.min(self.stream.end().unwrap_or(u64::MAX));
        let result = self.session.result();
        let progress =
            Progress::new(&format!("{} {}", result.problem, result.solution), shard.share_of(end_index), deadline);
        let mut search = Search::new(self.subject, self.stream, SearchPlan { shard, end_index, deadline });
        let outcome = self.find_failures(saved, &mut search, &progress);
        let budget = self.options.shrinking.shrink_budget.unwrap_or_else(|| self.subject.default_shrink_budget());
        let outcome = outcome.map_err(|error| shrink_checker_failure(self.subject, error, budget));
        self.copy_counts(&search);
        let result = self.session.result();
        result.seconds = began.elapsed().as_secs_f64();
        result.notes.extend(self.subject.solver.notes());
        result.notes.extend(search.tally().differs_in_spacing.then(|| SPACING_NOTE.to_owned()));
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
            self.session.result().corpus_cases += 1;
            let Some((trial, fault)) = failed else { continue };
            self.copy_counts(search);
            let label = |found: &mut Finding| found.failure.notes.push(format!("From the corpus: {}", entry.name));
            let budget = self.options.shrinking.shrink_budget;
            self.session.shrink_and_record(self.subject, (&trial, &fault), budget, label)?;
            if !self.options.keep_going {
                return Ok(());
            }
        }
        while let Some(hit) = search.next_hit(self.threads, &|done, cases| progress.reach_with(done, cases))? {
            self.copy_counts(search);
            progress.remark("shrinking");
            self.record(&hit)?;
            progress.remark("");
            if !self.options.keep_going {
                let hidden = if hit.fault.verdict.is_broken_limit() { search.look_past(&hit)? } else { None };
                return hidden.map_or(Ok(()), |hit| self.record(&hit));
            }
        }
        self.recheck_peaks(search)?;
        self.look_for_latent_fault(search)?;
        match &self.options.exhaustive {
            Some(size) if !search.is_complete() => {
                Err(Error::Usage(format!("--time ran out before every case of --exhaustive {size} was tried")))
            }
            _ => Ok(()),
        }
    }

    fn recheck_peaks(&mut self, search: &mut Search<'_>) -> Result<()> {
        let peaks = search.recheck_peaks()?;
        let slowest = peaks.iter().max_by_key(|(_, trial)| trial.run.usage.map(|usage| usage.cpu_time));
        self.session.result().slowest = slowest.map(|(index, trial)| trial.named(self.stream.id(*index).to_string()));
        for (index, trial) in peaks {
            let is_wanted = self.options.keep_going || self.session.result().failures.is_empty();
            if let Some(fault) = trial.fault.clone().filter(|fault| is_wanted && search.admit(fault)) {
                self.record(&Hit { index, trial, fault })?;
            }
        }
        Ok(())
    }

    /// On the first cases, and on those that asked most of the program.
    fn look_for_latent_fault(&mut self, search: &Search<'_>) -> Result<()> {
        if self.subject.solver.is_program() && self.session.result().failures.is_empty() {
            let first = self.options.stream.shard().indices_below(search.end_index()).take(LATENT_FAULT_CASES);
            let indices: BTreeSet<u64> =
                first.chain(search.tally().peaks.iter().flatten().map(|&(_, index)| index)).collect();
            let cases = indices.into_iter().filter_map(|index| self.stream.case(index).transpose());
            let note = self.subject.solver.latent_fault(&cases.collect::<Result<Vec<Case>>>()?);
            self.session.result().notes.extend(note);
        }
        Ok(())
    }

    fn copy_counts(&mut self, search: &Search<'_>) {
        let (result, tally) = (self.session.result(), search.tally());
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
        let budget = self.options.shrinking.shrink_budget;
        let shrunk = self.session.record_shrunk(self.subject, (&hit.trial, &hit.fault), budget, label)?;
        if let Some(corpus) = self.corpus {
            self.session.written(corpus.add(self.subject.problem.name(), &shrunk.input));
        }
        interrupt::check()
    }
}
