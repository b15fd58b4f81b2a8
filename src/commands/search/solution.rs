//! Runs the search for one solution. It records each counterexample as it is found, and at the end which cases were
//! covered.

use std::time::Instant;

use crate::budgets::ShrinkBudget;
use crate::commands::recorder::Recorder;
use crate::judging::{SPACING_NOTE, Subject, Trial};
use crate::model::{
    Compared, Culprit, DisputeKind, Error, Evidence, Finding, Origin, Result, Role, SAMPLE_FAMILY, SearchSettings,
    Stream,
};
use crate::problem::{Input, is_named_like_a_sample};
use crate::search::{Corpus, Counterexample, FoundIn, Search, SearchPlan, coverage, with_check};
use crate::shrink::shrink_checker_failure;
use crate::support::interrupt;

/// A search of fewer cases than this has tried only the samples and the first small inputs, so its pass means little.
const FEW_CASES: u64 = 30;

pub struct SolutionSearch<'a> {
    pub recorder: &'a mut Recorder,
    pub subject: Subject<'a>,
    pub stream: &'a dyn Stream,
    pub settings: &'a SearchSettings,
    pub shrink_budget: ShrinkBudget,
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
        let outcome = outcome.and_then(|()| self.require_grounds(&search, &notes));
        let result = self.recorder.result();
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
                let hidden = search.look_past(&found, self.shrink_budget)?;
                return hidden.map_or(Ok(()), |hidden| self.record(search, &hidden));
            }
        }
        self.recorder.result().slowest = search.slowest.take();
        if self.recorder.result().failures.is_empty() {
            self.stream.require_sound()?;
            self.report_dispute(search)?;
        }
        match &self.settings.exhaustive {
            Some(size) if !search.scan.is_complete() => {
                Err(usage!("--time ran out before every case of --exhaustive {size} was tried"))
            }
            _ => Ok(()),
        }
    }

    /// Fails if a pass would rest on the samples alone although answers were to be checked, or on nothing at all.
    fn require_grounds(&mut self, search: &Search<'_>, notes: &[String]) -> Result<()> {
        let (Subject { problem, solver }, tally, result) = (self.subject, &search.scan.tally, self.recorder.result());
        if !result.failures.is_empty() {
            return Ok(());
        } else if result.cases == 0 && !notes.is_empty() {
            bail!("no case could be tried: {}", notes.join("; "));
        } else if !solver.is_program()
            || !tally.compared.has_only_samples()
            || tally.unchecked > 0 && !problem.has_reference()
        {
            return Ok(());
        }
        let SearchSettings { shard, family, .. } = self.settings;
        if shard.indices_below(search.scan.end_index()).any(|index| !self.stream.is_sample(index)) {
            let causes = notes.join("; ");
            return Err(Error::Unjudgeable(format!(
                "no answer could be checked, other than those of any samples: {causes}"
            )));
        } else if family.is_none() && self.stream.end().is_some() && !problem.makes_cases() {
            if let Some(advice) = &problem.unsettled_statement {
                bail!("only the samples could be run, since {advice}");
            }
            bail!(
                "{} has only samples, so there is nothing to search; describe its inputs in input.spec, or add a generator. \
                 `gridstress judge` runs the samples alone",
                problem.label
            );
        }
        Ok(())
    }

    /// Reports a failure on a disputed input. The program is not blamed, but passes only if that input has no answer.
    fn report_dispute(&mut self, search: &Search<'_>) -> Result<()> {
        let Some(Trial { case, expected, run, dispute: Some(dispute), .. }) = &search.scan.tally.disputed else {
            return Ok(());
        };
        if dispute.kind != DisputeKind::Invalid {
            let [expected, actual] = [expected, &run.output].map(|output| Some(output.bytes().into_owned()));
            return Err(dispute.error(Culprit::Jury).shown_by(|| Evidence { input: case.text(), expected, actual }));
        }
        self.recorder.result().notes.push(format!(
            "inputs with no agreed answer were passed over, as they most likely break a rule that the validator does not \
             check. One is {}. On it, {}",
            case.data::<Input>().quoted(),
            dispute.reason
        ));
        Ok(())
    }

    /// Whether the solver is the problem's only right solution, and so is compared with itself.
    fn is_own_reference(&mut self) -> bool {
        let mut right = self.subject.problem.solvers.iter().filter(|entry| entry.role == Role::Optimized);
        let result = self.recorder.result();
        let is_only = right.next().is_some_and(|only| only.name == result.solution) && right.next().is_none();
        let has_one_answer = result.problem_origin.as_ref().is_some_and(|origin| origin.has_one_answer);
        is_only && has_one_answer && result.origin == Origin::Solver
    }

    fn copy_counts(&mut self, search: &Search<'_>) {
        let (is_own_reference, result, tally) = (self.is_own_reference(), self.recorder.result(), &search.scan.tally);
        (result.cases, result.unchecked_cases, result.unlisted_failures) =
            (tally.cases, tally.unchecked, tally.unlisted);
        if is_own_reference {
            result.unchecked_cases = tally.cases - tally.compared.samples;
            result.notes =
                vec!["is the reference itself, so it was run only for its time, its memory and crashes".to_owned()];
        }
        let has_passed = self.subject.solver.is_program() && search.scan.known_faults.is_empty();
        result.compared = (has_passed && tally.cases > 0).then(|| tally.compared.clone());
        if let Some(compared) = result.compared.as_mut().filter(|_| is_own_reference) {
            *compared = Compared { answers: compared.samples, samples: compared.samples, ..Compared::default() };
        }
        result.explored_cases = search.explored_cases();
        (result.corpus_cases, result.climb_runs) = (search.corpus_cases as u64, search.climb_runs());
        for (failure, &occurrences) in result.failures.iter_mut().zip(&tally.occurrences) {
            failure.occurrences = occurrences;
        }
    }

    fn record(&mut self, search: &Search<'_>, counterexample: &Counterexample) -> Result<()> {
        let Counterexample { trial, fault, found_in, check } = counterexample;
        self.copy_counts(search);
        let (case_id, index, note) = match found_in {
            FoundIn::Corpus(name) if name.is_empty() => {
                (None, None, Some("It failed before the last save too.".to_owned()))
            }
            FoundIn::Corpus(name) => (None, None, Some(format!("From the corpus: {name}"))),
            FoundIn::Exploration => (None, None, None),
            FoundIn::Climb(id) => (
                self.subject.problem.designs.iter().all(|designs| designs.are_repeatable()).then(|| id.to_string()),
                None,
                None,
            ),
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
        let is_secret =
            index.and_then(|index| self.stream.test_name(index)).is_some_and(|name| !is_named_like_a_sample(&name));
        let label = |finding: &mut Finding| {
            finding.failure.secret = is_secret && finding.gives_away_original();
            let failure = &mut finding.failure;
            (failure.case_id, failure.index) = (case_id.clone(), index);
            (failure.check, failure.explored) = (*check, matches!(found_in, FoundIn::Exploration));
            failure.notes.extend(note.clone());
        };
        search.progress.remark("shrinking");
        let mut shrink =
            |subject: Subject<'_>| self.recorder.record_shrunk(subject, (trial, fault), self.shrink_budget, label);
        let shrunk = match *check {
            Some(check) => with_check(self.subject, check, shrink)?.expect("the check was made a moment ago"),
            None => shrink(self.subject)?,
        };
        search.progress.remark("");
        if let (Some(corpus), FoundIn::Stream(_) | FoundIn::Climb(_) | FoundIn::Exploration) = (self.corpus, found_in) {
            self.recorder.written(corpus.add(&self.subject.problem.recipe, &shrunk.input));
        }
        interrupt::check()
    }
}
