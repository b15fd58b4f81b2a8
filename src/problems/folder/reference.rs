//! Gets answers from the reference, and makes sure that nobody is judged by a silent or a flaky one.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Folder;
use super::checker::{Mistake, evidence};
use super::helper::{Helper, brief};
use super::input::{EDITED, Input};
use super::sources::generator_seed;
use crate::model::{CaseData, Culprit, Ending, Error, Output, Result, Run};

/// A reference is silent if it prints nothing on this many generated inputs.
const SILENT_INPUTS: u64 = 100;
/// Runs of the reference that confirm a failure, until they have taken this long in all. After that, one does.
const REPEATS: u32 = 8;
const REPEATS_MILLISECONDS: u64 = 2_000;

impl Folder {
    pub(super) fn require_reference(&self) -> Result<&Helper> {
        self.reference.as_deref().ok_or_else(|| {
            Error::Usage(format!("{} has no reference: add one such as correct.cpp, or use --reference", self.name))
        })
    }

    pub(super) fn answer_to(&self, input: &Input) -> Result<Output> {
        if let Some(answer) = input.answer.get() {
            return Ok(answer.clone());
        }
        let reference = self.require_reference()?;
        let answer = reference.output(&input.job(), &format!("on {}", input.source));
        let answer = Output::Bytes(answer.map_err(|error| error.on(&input.bytes))?);
        self.soundness.has_reference_answered.fetch_or(!answer.is_blank(), Relaxed);
        Ok(input.answer.get_or_init(|| answer).clone())
    }

    /// As `answer_to`, but an empty answer counts only from a reference that answers some input.
    pub(super) fn trusted_answer(&self, input: &Input) -> Result<Output> {
        let answer = self.answer_to(input)?;
        let has_answered = || self.soundness.has_reference_answered.load(Relaxed);
        let Some(reference) = self.reference.as_ref().filter(|_| !has_answered()) else { return Ok(answer) };
        let fixed = self.fixed.iter().map(|fixed| self.fixed_case(fixed));
        let seeds = (0..SILENT_INPUTS).zip(self.generators.iter().cycle());
        let generated = seeds.map(|(index, generator)| self.generated_case(generator, generator_seed(0, index)));
        let mut tried: u64 = 0;
        for case in fixed.chain(generated) {
            self.answer_to(case?.data())?;
            if has_answered() {
                return Ok(answer);
            }
            tried += 1;
        }
        let inputs = if tried > 1 { format!("any of {tried} inputs") } else { input.source.clone() };
        let message =
            format!("the reference {} prints nothing on {inputs}; only its standard output is read", reference.name());
        Err(Error::broken(Culprit::Reference, message).on(&input.bytes))
    }

    /// A stated answer tests the reference, and stands in for a missing one.
    pub(super) fn require_agreement(&self, input: &Input, stated: Output, file: &Path) -> Result<()> {
        let stated = input.stated.get_or_init(|| stated);
        let Some(reference) = &self.reference else {
            input.answer.get_or_init(|| stated.clone());
            return Ok(());
        };
        let answer = self.answer_to(input)?;
        let mistake = if self.lacks_checker() { None } else { self.compare(input, stated, &answer)? };
        let Some(mistake) = mistake else {
            // The setter has said that an empty answer can be right.
            self.soundness.has_reference_answered.fetch_or(stated.is_blank(), Relaxed);
            return Ok(());
        };
        self.require_own_answer_accepted(input, &answer)?;
        let (name, file, source) = (reference.name(), file.display(), &input.source);
        let (printed, held, why) = (brief(&answer), brief(stated), self.reason(input, stated, &answer, &mistake));
        let message = format!("the reference {name} prints `{printed}` on {source}, but {file} holds `{held}`{why}");
        Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, stated, &answer)))
    }

    /// Nobody is convicted by a checker that rejects everything, or by a flaky reference.
    pub(super) fn require_sound_answer(&self, input: &Input, expected: &Output) -> Result<()> {
        let Some(reference) = self.reference.as_ref().filter(|_| input.is_answer_sound.get().is_none()) else {
            return Ok(());
        };
        let spent = &self.soundness.repeat_milliseconds;
        self.require_same_answer(reference, input, expected)?;
        for _ in (1..REPEATS).take_while(|_| input.source != EDITED && spent.load(Relaxed) < REPEATS_MILLISECONDS) {
            let began = Instant::now();
            self.require_same_answer(reference, input, expected)?;
            spent.fetch_add(began.elapsed().as_millis() as u64 + 1, Relaxed);
        }
        input.is_answer_sound.get_or_init(|| ());
        Ok(())
    }

    /// Every `correct*` program must agree, and the reference with itself. An answer that the setter wrote is kept.
    pub(super) fn answer_for_judge(&self, input: &Input, test: &str) -> Result<Output> {
        let answer = self.trusted_answer(input)?;
        let Some(reference) = &self.reference else { return Ok(answer) };
        let run = self.require_same_answer(reference, input, &answer)?;
        let limits = reference.language()?.allow(self.metadata.limits);
        if run.usage.is_some_and(|usage| usage.cpu_time > limits.time) {
            self.note(format!(
                "warning: {} passes the time limit on some tests, so a judge would reject it",
                reference.name()
            ));
        }
        for other in self.references().skip(1) {
            let Some(printed) = self.second_opinion(other, input)? else { continue };
            if let Some(mistake) = self.compare(input, &answer, &printed)?.filter(|_| !self.lacks_checker()) {
                let (first, second, why) =
                    (reference.name(), other.name(), self.reason(input, &answer, &printed, &mistake));
                let message = format!(
                    "test {test} has no agreed answer: {first} prints `{}`, but {second} prints `{}`{why}",
                    brief(&answer),
                    brief(&printed)
                );
                return Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, &answer, &printed)));
            }
        }
        match input.stated.get() {
            Some(stated) if self.lacks_checker() || self.compare(input, &answer, stated)?.is_none() => {
                Ok(stated.clone())
            }
            _ => Ok(answer),
        }
    }

    /// `None` where the program does not finish, as a brute force does not on a large test.
    fn second_opinion(&self, program: &Helper, input: &Input) -> Result<Option<Output>> {
        let unfinished = || self.soundness.unfinished.lock().expect("no thread panics under the lock");
        if unfinished().get(program.path()).copied().flatten().is_some_and(|too_large| input.rank() >= too_large) {
            return Ok(None);
        }
        let run = program.program()?.run_cold(&input.job())?.0;
        let (what, too_large) = match run.ending {
            Ending::Finished => return Ok(Some(run.output)),
            Ending::Crashed(cause) => (cause, None),
            _ => ("passes a limit".to_owned(), Some(input.rank())),
        };
        let mut unfinished = unfinished();
        let least = unfinished.entry(program.path().to_owned()).or_default();
        *least = least.iter().copied().chain(too_large).min();
        self.note(format!(
            "warning: {} {what} on some tests, so it confirms only the others, and a package leaves it out",
            program.name()
        ));
        Ok(None)
    }

    /// Those that a judge would accept, as far as is known.
    pub(super) fn accepted_references(&self) -> Vec<&Helper> {
        let unfinished = self.soundness.unfinished.lock().expect("no thread panics under the lock");
        self.references().filter(|program| !unfinished.contains_key(program.path())).collect()
    }

    fn require_same_answer(&self, reference: &Helper, input: &Input, expected: &Output) -> Result<Run> {
        let (name, occasion) = (reference.name(), format!("on {}", input.source));
        let run = reference.program()?.run_cold(&input.job())?.0;
        if run.ending != Ending::Finished {
            return Err(reference.failure(&run, &occasion).on(&input.bytes));
        }
        if self.compare(input, expected, &run.output)?.is_none() {
            return Ok(run);
        }
        self.require_own_answer_accepted(input, expected)?;
        let message =
            format!("the reference {name} prints `{}` and then `{}` {occasion}", brief(expected), brief(&run.output));
        Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, expected, &run.output)))
    }

    /// Completes a sentence that quotes only the start of two outputs.
    fn reason(&self, input: &Input, expected: &Output, actual: &Output, mistake: &Mistake) -> String {
        if let Some(checker) = &self.checker {
            return format!("; the checker {} says: {}", checker.name(), mistake.comment);
        }
        let difference =
            self.comparison_rule().and_then(|(how, tolerance)| how.difference(expected, actual, tolerance));
        let place = difference
            .filter(|at| at.line + at.token > 2)
            .map(|at| format!("; they part at line {}, token {}", at.line, at.token));
        place.unwrap_or_default()
            + &self.comment_on(input, expected, actual).map(|hint| format!("\n{hint}")).unwrap_or_default()
    }
}
