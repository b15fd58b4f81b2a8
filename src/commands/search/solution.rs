//! Runs the search for one solution. It records each counterexample as it is found, and at the end which cases were
//! covered.

use std::time::Instant;

use crate::commands::recorder::Recorder;
use crate::judging::{SPACING_NOTE, Subject};
use crate::model::{Culprit, Dispute, Error, Finding, Result, SAMPLE_FAMILY, SearchSettings, Stream};
use crate::problem::Input;
use crate::search::{Corpus, Counterexample, FoundIn, Search, SearchPlan, coverage};
use crate::shrink::shrink_checker_failure;
use crate::support::interrupt;

/// A search of fewer cases than this has tried only the samples and the first small inputs, so its pass means little.
const FEW_CASES: u64 = 30;
const LATENT_FAULT_CASES: usize = 4;

pub struct SolutionSearch<'a> {
    pub recorder: &'a mut Recorder,
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    pub settings: &'a SearchSettings,
    /// The corpus to which new failing inputs are added.
    pub corpus: Option<&'a Corpus>,
}

impl SolutionSearch<'_> {
    pub fn run(mut self, plan: SearchPlan<'_>) -> Result<()> {
        let label = format!("{} {}", self.subject.problem.label, self.recorder.result().solution);
        let (began, mut search) = (Instant::now(), Search::new(self.subject, plan, &label));
        let outcome = self.find_failures(&mut search).map_err(|error| shrink_checker_failure(self.subject, error));
        self.copy_counts(&search);
        let result = self.recorder.result();
        result.seconds = began.elapsed().as_secs_f64();
        result.notes.extend(self.subject.solver.notes());
        if search.scan.tally.differs_in_spacing {
            result.notes.push(SPACING_NOTE.to_owned());
        }
        let notes = self.stream.notes();
        let outcome = match outcome {
            Ok(()) if result.cases == 0 && !notes.is_empty() => {
                Err(usage!("no case could be tried: {}", notes.join("; ")))
            }
            outcome => outcome,
        };
        match &outcome {
            _ if !result.failures.is_empty() => {}
            Ok(()) => {
                result.notes.extend(notes);
                result.hardly_tried = !search.scan.is_complete() && result.cases < FEW_CASES;
            }
            Err(Error::Interrupted) if result.cases > 0 => {
                result.notes.push("was interrupted, so its verdict covers only the cases so far".to_owned());
            }
            Err(_) => {}
        }
        let coverage =
            coverage::measure(self.subject.problem, self.stream, self.settings.shard, search.scan.end_index());
        outcome.and(coverage.map(|coverage| result.coverage = Some(coverage)))
    }

    fn find_failures(&mut self, search: &mut Search<'_>) -> Result<()> {
        while let Some(found) = search.find_counterexample()? {
            self.record(search, &found)?;
            if !self.settings.keep_going {
                return search.look_past(&found)?.map_or(Ok(()), |hidden| self.record(search, &hidden));
            }
        }
        self.recorder.result().slowest = search.slowest.take();
        if self.recorder.result().failures.is_empty() {
            self.report_dispute(search)?;
            self.look_for_latent_fault(search);
        }
        match &self.settings.exhaustive {
            Some(size) if !search.scan.is_complete() => {
                Err(usage!("--time ran out before every case of --exhaustive {size} was tried"))
            }
            _ => Ok(()),
        }
    }

    /// Reports failures on inputs that the right solutions disagree on. The program is not blamed, but if those inputs
    /// are known to be valid it does not pass either.
    fn report_dispute(&mut self, search: &Search<'_>) -> Result<()> {
        match &search.scan.tally.disputed {
            Some((case, dispute)) if dispute.is_jury_at_fault => return Err(dispute.error(Culprit::Jury).on(&case.text())),
            Some((case, Dispute { reason, .. })) => self.recorder.result().notes.push(format!(
                "warning: it fails on inputs that were passed over, since only the validator vouches for them. Check this \
                 one against the statement: {}. On it, {reason}",
                case.data::<Input>().quoted()
            )),
            None => {}
        }
        Ok(())
    }

    /// Looks for a fault that left the answers right, on the first cases and on those that used the most time or
    /// memory.
    fn look_for_latent_fault(&mut self, search: &Search<'_>) {
        let mut indices = search.scan.tally.peak_indices();
        indices.extend(self.settings.shard.indices_below(search.scan.end_index()).take(LATENT_FAULT_CASES));
        let mut cases = indices.into_iter().filter_map(|index| self.stream.case(index).ok()?);
        self.recorder.result().notes.extend(self.subject.solver.latent_fault(&mut cases));
    }

    fn copy_counts(&mut self, search: &Search<'_>) {
        let (result, tally) = (self.recorder.result(), &search.scan.tally);
        (result.cases, result.unchecked_cases, result.unlisted_failures) =
            (tally.cases, tally.unchecked, tally.unlisted);
        (result.corpus_cases, result.climb_runs) = (search.corpus_cases as u64, search.climb_runs());
        for (failure, &occurrences) in result.failures.iter_mut().zip(&tally.occurrences) {
            failure.occurrences = occurrences;
        }
    }

    fn record(&mut self, search: &Search<'_>, counterexample: &Counterexample) -> Result<()> {
        let Counterexample { trial, fault, found_in } = counterexample;
        self.copy_counts(search);
        let (case_id, index, note) = match found_in {
            FoundIn::Corpus(name) => (None, None, Some(format!("From the corpus: {name}"))),
            FoundIn::Climb(id) => (Some(id.to_string()), None, None),
            &FoundIn::Stream(index) => {
                let id = self.stream.id(index);
                let note = match (self.stream.test_name(index), id.family == SAMPLE_FAMILY) {
                    (Some(name), true) => Some(format!("It was found on test {name}, a sample.")),
                    (Some(name), false) => Some(format!("It was found on test {name}.")),
                    (None, is_sample) => is_sample.then(|| "It fails a sample of the statement too.".to_owned()),
                };
                (self.stream.is_repeatable(index).then(|| id.to_string()), Some(index), note)
            }
        };
        let label = |Finding { failure, .. }: &mut Finding| {
            (failure.case_id, failure.index) = (case_id.clone(), index);
            failure.notes.extend(note.clone());
        };
        search.progress.remark("shrinking");
        let shrunk = self.recorder.record_shrunk(self.subject, (trial, fault), label)?;
        search.progress.remark("");
        if let (Some(corpus), FoundIn::Stream(_) | FoundIn::Climb(_)) = (self.corpus, found_in) {
            self.recorder.written(corpus.add(&self.subject.problem.recipe, &shrunk.input));
        }
        interrupt::check()
    }
}
