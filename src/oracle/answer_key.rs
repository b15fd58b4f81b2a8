//! Gets answers from the reference, and makes sure that nobody is judged by a silent or a flaky one.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;
use tracing::debug;

use super::rules::{PASS_OVER_CODE, Reply, is_passed_over, read_ending};
use crate::budgets::AnswerBudget;
use crate::inputs::Sources;
use crate::model::{
    Case, CaseData, Culprit, Effort, Ending, Error, Mode, Output, Provenance, Result, Run, SAMPLE_FAMILY,
};
use crate::problem::{Input, StatedAnswer, Supplier};
use crate::programs::{Checker, Mistake, ProblemProgram, ProgramRole, brief, generator_seed};
use crate::runner::Program;
use crate::spec::Family;

/// A reference is silent if it prints nothing on this many generated inputs.
const SILENT_INPUTS: u64 = 100;
/// Before a failure is reported, the reference runs this many more times to show that it is not flaky. Once
/// `AnswerBudget::repeat_time` is used up, it runs only once more.
const REPEATS: u32 = 8;

/// A package's reference is tried on at most this many samples.
const MAX_SAMPLES: usize = 10;

pub struct AnswerKey {
    /// The right solutions, set up to give answers.
    candidates: Vec<Arc<ProblemProgram>>,
    /// The index of the reference among them, once it is chosen.
    chosen: Mutex<Option<usize>>,
    pub checker: Checker,
    pub sources: Arc<Sources>,
    pub budget: AnswerBudget,
    has_reference_answered: AtomicBool,
    /// Once this is true, an input that the reference has not answered may break a promise.
    pub(super) has_passed_over: AtomicBool,
    /// The time spent on running the reference again.
    repeat_time: Mutex<Duration>,
}

impl AnswerKey {
    pub fn new(sources: Arc<Sources>, budget: AnswerBudget) -> Self {
        let Sources { description, setup, .. } = &*sources;
        let candidates = Vec::from_iter(
            description.references.iter().map(|file| ProblemProgram::new(file, ProgramRole::Reference, setup)),
        );
        let chosen = (!description.is_published || candidates.is_empty()).then_some(0).into();
        let checker = description.checker.as_ref().map(|file| ProblemProgram::new(file, ProgramRole::Checker, setup));
        let (checker, (has_reference_answered, has_passed_over, repeat_time)) =
            (Checker::new(checker, description), Default::default());
        Self { candidates, chosen, checker, sources, budget, has_reference_answered, has_passed_over, repeat_time }
    }

    /// Gives the solution that answers new inputs. A package may file partial solutions as accepted, so it is the first
    /// that passes the samples.
    pub fn reference(&self) -> Result<Option<&Arc<ProblemProgram>>> {
        let index = match &mut *self.chosen.lock().expect("no thread panics under the lock") {
            Some(index) => *index,
            vacant => *vacant.insert(self.choose_reference()?),
        };
        Ok(self.candidates.get(index))
    }

    /// Names the reference in messages, without running anything to choose it.
    pub fn reference_name(&self) -> &str {
        let index = self.chosen.lock().expect("no thread panics under the lock").unwrap_or(0);
        self.candidates.get(index).map_or("", |reference| reference.name())
    }

    fn choose_reference(&self) -> Result<usize> {
        let count = if self.sources.description.is_reference_chosen { 1 } else { self.candidates.len() };
        let mut first_error = None;
        for (index, candidate) in self.candidates[..count].iter().enumerate() {
            match self.require_samples_passed(candidate) {
                Ok(()) => return Ok(index),
                Err(error @ (Error::Broken(_) | Error::Usage(_))) => _ = first_error.get_or_insert(error),
                Err(error) => return Err(error),
            }
        }
        first_error.map_or(Ok(0), Err)
    }

    fn require_samples_passed(&self, reference: &ProblemProgram) -> Result<()> {
        let (program, tests) = (reference.program()?, self.sources.description.tests.iter());
        for test in tests.filter(|test| test.family == SAMPLE_FAMILY).take(MAX_SAMPLES) {
            let case = self.sources.fixed_case(test)?;
            let input: &Input = case.data();
            let run = program.run(&input.job(), Mode::Probe(self.budget.search_time))?;
            match run.ending {
                Ending::Finished => self.require_stated_answer(reference, input, &run.output)?,
                Ending::Crashed(_) | Ending::Rejected(_) => {
                    return Err(reference.failure(&run, &format!("on {}", input.source)).on(&input.bytes));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Fails if the input has an answer file, and the reference's answer disagrees with it.
    fn require_stated_answer(&self, reference: &ProblemProgram, input: &Input, answer: &Output) -> Result<()> {
        let Some(StatedAnswer { output: stated, file, .. }) =
            input.stated.as_ref().filter(|_| !self.checker.is_missing)
        else {
            return Ok(());
        };
        let Some(mistake) = self.checker.compare(input, stated, answer)? else { return Ok(()) };
        self.require_own_answer_accepted(input, answer, &reference.title())?;
        let (printed, held, why) = (brief(answer), brief(stated), self.checker.reason(input, stated, answer, &mistake));
        let message =
            format!("{} prints `{printed}` on {}, but {file} holds `{held}`{why}", reference.title(), input.source);
        Err(input.with_evidence(Error::broken(Culprit::Answer, message), stated, answer))
    }

    /// Asks the reference for an answer, which no other function does. `reference` may be under a shortened time limit.
    ///
    /// The answer is moved from the run into `input.answer`, unless it must first be compared with an answer file.
    /// After `BrokenReference`, callers go on to `answer`, which retries under the full limits and writes the error
    /// message.
    pub fn ask(&self, reference: &Program, input: &Input, mode: Mode<'_>) -> Result<(Reply, Run)> {
        let mut run = reference.run(&input.job(), mode)?;
        let mut reply = read_ending(input.provenance, input.size_class(), &run.ending);
        if is_passed_over(input.provenance, run.exit_code) {
            reply = Reply::PassedOver;
            // An edit may be malformed, so it does not show that the problem makes a promise.
            self.has_passed_over.fetch_or(input.provenance != Provenance::Edited, Relaxed);
        } else if reply == Reply::Answered && input.stated.is_none() {
            if input.provenance == Provenance::InferredSpec && self.checker.refuses_answer(input, &run.output)? {
                reply = Reply::InvalidInput;
            } else {
                _ = input.answer.set(std::mem::replace(&mut run.output, Output::Word("")));
            }
        }
        debug!(?reply, provenance = ?input.provenance, "asked the reference");
        Ok((reply, run))
    }

    /// Gives the answer to an input. An empty answer is accepted only from a reference that prints something on some
    /// input.
    pub fn answer(&self, input: &Input) -> Result<Output> {
        if let Some(stated) = input.final_answer() {
            return Ok(stated.clone());
        }
        let (answer, description) = (self.checked_answer(input)?, &self.sources.description);
        match (&input.stated, self.reference()?) {
            (Some(stated), _) if description.interactor_decides() => return Ok(stated.output.clone()),
            (_, Some(reference)) if description.interactor.is_none() && !self.has_reference_answered.load(Relaxed) => {
                self.require_not_silent(reference, input)?;
            }
            _ => {}
        }
        Ok(answer)
    }

    /// Acts as `answer`, but gives `None` if there is no reference, or the input is invalid or too large for it.
    pub fn try_answer(&self, input: &Input, effort: Effort) -> Result<Option<Output>> {
        if input.stated.is_some() || input.answer.get().is_some() {
            return self.answer(input).map(Some);
        }
        match self.reference()? {
            None if !self.sources.description.has_answers() => return Ok(None),
            None => {}
            Some(reference) => {
                let program = reference.program()?;
                let time = match effort {
                    Effort::JudgeData => program.config.limits.time,
                    Effort::Counted => self.budget.search_time,
                    Effort::Timed(time) => time.min(program.config.limits.time),
                };
                if let (Reply::TooLarge | Reply::InvalidInput | Reply::PassedOver, _) =
                    self.ask(&program, input, Mode::Probe(time))?
                {
                    return Ok(None);
                }
            }
        }
        self.answer(input).map(Some)
    }

    /// For a test that came with an answer file, says why the reference could not answer edits of it, if it could not.
    pub fn obstacle_to_edits(&self, test: &Input) -> Result<Option<String>> {
        // An edit has no answer file, which an interactor may need.
        let is_interactive = self.sources.description.interactor.is_some();
        let has_own_answer =
            if is_interactive { !test.secrets().answer.trim_ascii().is_empty() } else { test.final_answer().is_some() };
        if !has_own_answer {
            return Ok(None);
        }
        let stated = if is_interactive { None } else { test.stated.clone() };
        let copy = Input { stated, ..test.respelled(test.bytes.clone()) };
        let tried = || {
            let reference = self.reference()?.ok_or_else(|| self.sources.lacks_reference())?;
            self.require_own_answer_accepted(&copy, &self.checked_answer(&copy)?, &reference.title())
        };
        match tried() {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            outcome => Ok(outcome.err().map(|error| error.to_string())),
        }
    }

    /// Gives the reference's answer, which must agree with the answer file if there is one. Without a reference, it
    /// gives that file's answer.
    fn checked_answer(&self, input: &Input) -> Result<Output> {
        if let Some(answer) = input.answer.get() {
            self.has_reference_answered.fetch_or(!answer.is_blank(), Relaxed);
            return Ok(answer.clone());
        }
        let Some(reference) = self.reference()? else {
            return match &input.stated {
                Some(stated) => Ok(stated.output.clone()),
                None if self.sources.description.has_answers() => Ok(Output::Bytes(Vec::new())),
                None if input.provenance == Provenance::Given => {
                    Err(usage!("{} has no answer file, and {}", input.source, self.sources.lacks_reference()))
                }
                None => Err(self.sources.lacks_reference()),
            };
        };
        let (name, source, program) = (reference.name(), &input.source, reference.program()?);
        let run = match input.stated.as_ref().filter(|stated| stated.supplier == Supplier::Contestant) {
            None => self.ask(&program, input, Mode::Warm)?.1,
            Some(stated) => match self.ask(&program, input, Mode::Probe(self.budget.search_time))? {
                (Reply::Answered, run) => run,
                (Reply::TooLarge, _) => {
                    self.sources.note(format!("{source} is too large for {name}, which was not checked on it"));
                    input.is_answer_verified.get_or_init(|| ());
                    self.has_reference_answered.store(true, Relaxed);
                    return Ok(input.answer.get_or_init(|| stated.output.clone()).clone());
                }
                _ => self.ask(&program, input, Mode::Warm)?.1,
            },
        };
        if run.ending != Ending::Finished {
            return Err(Self::failure(reference, &run, input, &format!("on {source}")));
        }
        let answer = input.answer.get().cloned().unwrap_or(Output::Bytes(run.output.into_bytes()));
        self.require_stated_answer(reference, input, &answer)?;
        // An empty answer file shows that an empty answer can be right.
        let is_meant = !answer.is_blank() || input.stated.as_ref().is_some_and(|stated| stated.output.is_blank());
        self.has_reference_answered.fetch_or(is_meant, Relaxed);
        Ok(input.answer.get_or_init(|| answer).clone())
    }

    /// Reports a failed run of the reference. A crash on a spec's input is often the fault of a rule that the spec lacks.
    pub fn failure(reference: &ProblemProgram, run: &Run, input: &Input, occasion: &str) -> Error {
        let advice = match (&run.ending, input.provenance) {
            _ if run.exit_code == Some(PASS_OVER_CODE) => {
                Some(format!("Exit code {PASS_OVER_CODE} passes over only the inputs that a search makes from a spec."))
            }
            (Ending::Crashed(_), Provenance::Spec) => Some(format!(
                "If the statement rules this input out, add that rule to the spec or to a validator, or let the reference \
                 exit with {PASS_OVER_CODE} to pass such inputs over."
            )),
            _ => None,
        };
        reference.failure_with(run, occasion, advice).on(&input.bytes)
    }

    /// Tries the fixed tests and some generated inputs, and fails if the reference prints nothing on all of them.
    fn require_not_silent(&self, reference: &ProblemProgram, input: &Input) -> Result<()> {
        let sources = &*self.sources;
        let fixed = sources.description.tests.iter().map(|test| sources.fixed_case(test));
        let seeds = (0..SILENT_INPUTS).zip(sources.generators.iter().cycle());
        let generated = seeds.map(|(index, generator)| sources.generated_case(generator, generator_seed(0, index)));
        let small = sources.spec().into_iter().cartesian_product(0..SILENT_INPUTS);
        let small =
            small.filter_map(|(spec, index)| sources.drawn(spec, (Family::Tiny, Some(6)), 0, index).transpose());
        let mut tried: u64 = 0;
        for case in fixed.chain(generated).chain(small.map_ok(|drawn| Case::new(drawn.input))) {
            let case = case?;
            let is_drawn = case.provenance() == Provenance::Spec;
            if is_drawn && self.ask(&*reference.program()?, case.data(), Mode::Screen)?.0 == Reply::PassedOver {
                continue;
            }
            self.checked_answer(case.data())?;
            if self.has_reference_answered.load(Relaxed) {
                return Ok(());
            }
            tried += 1;
        }
        let inputs = if tried > 1 { format!("any of {tried} inputs") } else { input.source.clone() };
        let message =
            format!("the reference {} prints nothing on {inputs}; only its standard output is read", reference.name());
        Err(Error::broken(Culprit::Source, message).on(&input.bytes))
    }

    /// Fails if the checker rejects an answer when it is given as the output too, since its verdict on any other output
    /// then means nothing. `author` names where the answer comes from.
    pub(super) fn require_own_answer_accepted(&self, input: &Input, answer: &Output, author: &str) -> Result<()> {
        let Some(checker) = &self.checker.program else { return Ok(()) };
        let Some(Mistake { comment, .. }) = self.checker.compare(input, answer, answer)? else { return Ok(()) };
        let message = format!("{} rejects the answer of {author} on {}: {comment}", checker.title(), input.source);
        Err(input.with_evidence(Error::broken(Culprit::Answer, message), answer, answer))
    }

    /// Runs the reference again, so that nobody is blamed by a flaky one or by a checker that rejects everything.
    pub(super) fn verify(&self, input: &Input, expected: &Output) -> Result<()> {
        let Some(reference) = self.reference()? else {
            let is_output = |_: &&StatedAnswer| self.sources.description.interactor.is_none();
            let stated = input.stated.as_ref().filter(is_output);
            return stated.map_or(Ok(()), |stated| self.require_own_answer_accepted(input, expected, &stated.file));
        };
        // Shrinking adopts many edits, and only the last one is verified.
        if input.is_edit || input.is_answer_verified.get().is_some() {
            return Ok(());
        }
        self.require_same_answer(reference, input, expected)?;
        let spent = || self.repeat_time.lock().expect("no thread panics under the lock");
        for _ in (1..REPEATS).take_while(|_| *spent() < self.budget.repeat_time) {
            let began = Instant::now();
            self.require_same_answer(reference, input, expected)?;
            *spent() += began.elapsed();
        }
        input.is_answer_verified.get_or_init(|| ());
        Ok(())
    }

    pub fn require_same_answer(&self, reference: &ProblemProgram, input: &Input, expected: &Output) -> Result<Run> {
        let (name, occasion) = (reference.name(), format!("on {}", input.source));
        let run = reference.run(&input.job(), Mode::Cold)?;
        if run.ending != Ending::Finished {
            return Err(reference.failure(&run, &occasion).on(&input.bytes));
        }
        if self.checker.compare(input, expected, &run.output)?.is_none() {
            return Ok(run);
        }
        self.require_own_answer_accepted(input, expected, &reference.title())?;
        let message =
            format!("the reference {name} prints `{}` and then `{}` {occasion}", brief(expected), brief(&run.output));
        Err(input.with_evidence(Error::broken(Culprit::Answer, message), expected, &run.output))
    }
}
