//! Gets answers from the reference, and makes sure that nobody is judged by a silent or a flaky one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use itertools::Itertools;

use super::checker::{Checker, Mistake, evidence};
use super::generator::generator_seed;
use super::input::Input;
use super::program::{ProblemProgram, Shared, brief};
use super::sources::Sources;
use super::spec_cases::MIN_PATIENCE;
use crate::model::{Case, CaseData, Culprit, Effort, Ending, Error, Output, Rank, Result, Rule, Run};
use crate::problem::Answers;
use crate::spec::Family;

/// A reference is silent if it prints nothing on this many generated inputs.
const SILENT_INPUTS: u64 = 100;
/// Runs of the reference that confirm a failure, until they have taken this long in all. After that, one does.
const REPEATS: u32 = 8;
const REPEATS_MILLISECONDS: u64 = 2_000;
/// The other right programs that are tried on a failing input from a draft.
const SECOND_OPINIONS: usize = 2;

pub struct OwnAnswers {
    pub reference: Option<Arc<ProblemProgram>>,
    /// Every right program under the problem's limits, the reference first.
    pub right: Vec<Arc<ProblemProgram>>,
    /// The other solutions. A brute force among them confirms the answers that it can.
    pub others: Vec<Arc<ProblemProgram>>,
    pub checker: Checker,
    pub sources: Arc<Sources>,
    pub findings: Findings,
}

/// What has been found out about the programs, so that each is tested once.
#[derive(Default)]
pub struct Findings {
    has_reference_answered: AtomicBool,
    is_checker_tested: AtomicBool,
    /// Spent on running the reference again.
    repeat_milliseconds: AtomicU64,
    /// The other right programs that did not finish some test, with the least that each was too slow for.
    unfinished: Mutex<BTreeMap<PathBuf, Option<Rank>>>,
}

impl Answers for OwnAnswers {
    /// An empty answer counts only from a reference that answers some input.
    fn answer(&self, case: &Case) -> Result<Output> {
        let input: &Input = case.data();
        if let Some(stated) = self.final_answer(input) {
            return Ok(stated.clone());
        }
        let answer = self.answer_to(input)?;
        if self.sources.interactor.is_some() {
            let stated = input.stated.as_ref().filter(|_| self.shared().description.interactor_decides());
            return Ok(stated.map_or(answer, |(stated, _)| stated.clone()));
        }
        let has_answered = || self.findings.has_reference_answered.load(Relaxed);
        let Some(reference) = self.reference.as_ref().filter(|_| !has_answered()) else { return Ok(answer) };
        let fixed = self.shared().description.tests.iter().map(|test| self.sources.fixed_case(test));
        let seeds = (0..SILENT_INPUTS).zip(self.sources.generators.iter().cycle());
        let generated =
            seeds.map(|(index, generator)| self.sources.generated_case(generator, generator_seed(0, index)));
        let small = self.sources.spec().into_iter().cartesian_product(0..SILENT_INPUTS);
        let small =
            small.filter_map(|(spec, index)| self.sources.drawn(spec, (Family::Tiny, Some(6)), 0, index).transpose());
        let mut tried: u64 = 0;
        for case in fixed.chain(generated).chain(small.map_ok(|(input, _)| Case::new(input))) {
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

    /// With no spec, the reference is excused only for running out of time on an input that is not small.
    fn try_answer(&self, case: &Case, effort: Effort) -> Result<Option<Output>> {
        let input: &Input = case.data();
        match &self.reference {
            _ if input.stated.is_some() || input.answer.get().is_some() => {}
            None if self.sources.has_answers() => {}
            None => return Ok(None),
            Some(_) if self.sources.spec().is_none() && input.is_small() => {}
            Some(reference) => {
                let program = reference.program()?;
                let time = if effort == Effort::JudgeData { program.terms.limits.time } else { MIN_PATIENCE };
                let run = program.run_within(&input.job(), time)?;
                match run.ending {
                    Ending::Finished
                        if self.sources.is_drafted() && self.checker.refuses_answer(input, &run.output)? =>
                    {
                        return Ok(None);
                    }
                    Ending::Finished => _ = input.answer.set(run.output),
                    Ending::Rejected(_) | Ending::Unjudged(_) if !self.sources.is_drafted() => {}
                    ending if ending == Ending::OutOfTime || self.sources.spec().is_some() => return Ok(None),
                    _ => {}
                }
            }
        }
        self.answer(case).map(Some)
    }

    /// Every right program must agree, and the reference with itself. An answer that the setter wrote is kept.
    fn confirmed_answer(&self, case: &Case, test: &str) -> Result<Output> {
        let (input, answer) = (case.data::<Input>(), self.answer(case)?);
        let Some(reference) = self.reference.as_ref().filter(|_| self.final_answer(input).is_none()) else {
            return Ok(answer);
        };
        let run = self.require_same_answer(reference, input, &answer)?;
        let limits = self.shared().description.conditions.limits_for(reference.language().ok(), false, &<_>::default());
        if run.usage.is_some_and(|usage| usage.cpu_time > limits.time) {
            self.shared().notes.add(format!(
                "warning: {} passes the time limit on some tests, so a judge would reject it",
                reference.name()
            ));
        }
        let others = self.right.iter().skip(1).chain(self.others.iter().filter(|other| other.is_brute_force()));
        for other in others.filter(|_| !self.shared().description.are_tests_final) {
            let Some(printed) = self.second_opinion(other, input)? else { continue };
            if let Some(mistake) = self.checker.compare(input, &answer, &printed)?.filter(|_| !self.checker.is_missing)
            {
                let (first, second, why) =
                    (reference.name(), other.name(), self.checker.reason(input, &answer, &printed, &mistake));
                let message = format!(
                    "test {test} has no agreed answer: {first} prints `{}`, but {second} prints `{}`{why}",
                    brief(&answer),
                    brief(&printed)
                );
                return Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, &answer, &printed)));
            }
        }
        match &input.stated {
            Some((stated, _)) if self.checker.is_missing || self.checker.compare(input, &answer, stated)?.is_none() => {
                Ok(stated.clone())
            }
            _ => Ok(answer),
        }
    }

    fn verify_answer(&self, case: &Case, expected: &Output) -> Result<()> {
        self.require_sound_answer(
            &Input { source: "the shrunk input".into(), ..case.data::<Input>().respelled(case.text()) },
            expected,
        )
    }

    fn rule(&self, case: &Case) -> Option<Rule> {
        self.checker.rule(&case.data::<Input>().arguments)
    }

    fn mistake(&self, case: &Case, expected: &Output, actual: &Output) -> Result<Option<&'static str>> {
        let (input, Shared { label, notes, .. }) = (case.data::<Input>(), self.shared());
        let mistake = match self.checker.compare(input, expected, actual) {
            Err(error) if error.culprit() == Some(Culprit::ReferenceByChecker) => {
                return self.require_own_answer_accepted(input, expected).and(Err(error));
            }
            compared => compared?,
        };
        if mistake.is_none() {
            if !expected.is_blank() && !self.findings.is_checker_tested.swap(true, Relaxed) {
                self.checker.test(input, expected)?.into_iter().for_each(|warning| notes.add(warning));
            }
            return Ok(None);
        } else if self.checker.is_missing {
            return Err(Error::Usage(format!(
                "{label} sets isSpecialJudge, so an answer that differs from the reference's may be right; add a checker, or a --tolerance"
            )));
        }
        let is_from_reference = !self.shared().description.are_tests_final || input.answer.get().is_some();
        if is_from_reference {
            self.require_sound_answer(input, expected)?;
        }
        if let [first, _, ..] = &self.right[..]
            && is_from_reference
        {
            notes.add(format!("the expected answers come from {}; --reference chooses another", first.name()));
        }
        Ok(mistake.map(|mistake| mistake.kind))
    }

    fn rejects(&self, case: &Case, expected: &Output, actual: &Output) -> Result<bool> {
        if expected.bytes() == actual.bytes() {
            return Ok(false);
        }
        match self.checker.compare(case.data(), expected, actual) {
            // A judge accepts no output that its checker fails on.
            Err(Error::Broken(_)) => Ok(true),
            compared => Ok(compared?.is_some()),
        }
    }

    fn comment(&self, case: &Case, expected: &Output, actual: &Output) -> Option<String> {
        self.checker.comment(case.data(), expected, actual)
    }

    fn doubt(&self, case: &Case, expected: &Output) -> Option<String> {
        let input: &Input = case.data();
        if !self.sources.is_drafted() || input.stated.is_some() {
            return None;
        }
        let fails = |other: &ProblemProgram| {
            let run = other.program().ok()?.run_cold(&input.job()).ok()?.0;
            Some(match run.ending {
                Ending::Finished => self.checker.compare(input, expected, &run.output).ok()?.is_some(),
                ending => matches!(ending, Ending::Crashed(_) | Ending::Rejected(_)),
            })
        };
        Some(match self.right.iter().skip(1).take(SECOND_OPINIONS).find(|other| fails(other) == Some(true)) {
            Some(other) => format!(
                "{} is filed as right and fails on this input. Either it or the reference is wrong, or the input breaks \
                 a rule that the validator does not check.",
                other.name()
            ),
            None => "Only the validator vouches for this input, so check it against the statement.".to_owned(),
        })
    }
}

impl OwnAnswers {
    pub fn shared(&self) -> &Shared {
        &self.sources.shared
    }

    fn final_answer<'a>(&self, input: &'a Input) -> Option<&'a Output> {
        Some(&input.stated.as_ref().filter(|_| self.shared().description.are_tests_final)?.0)
    }

    /// Why the reference cannot answer edits of a test whose own answer is final, if it cannot.
    pub fn obstacle_to_edits(&self, test: &Input) -> Result<Option<String>> {
        // An edit has no answer file, which an interactor may need.
        let is_interactive = self.sources.interactor.is_some();
        let has_own_answer = if is_interactive {
            !test.secrets().answer.trim_ascii().is_empty()
        } else {
            self.final_answer(test).is_some()
        };
        if !has_own_answer {
            return Ok(None);
        }
        let copy =
            Input { stated: test.stated.clone().filter(|_| !is_interactive), ..test.respelled(test.bytes.clone()) };
        let tried =
            self.reference.as_ref().map_or_else(|| Err(self.shared().lacks_reference()), |_| self.answer_to(&copy));
        match tried.and_then(|answer| self.require_own_answer_accepted(&copy, &answer)) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            outcome => Ok(outcome.err().map(|error| error.to_string())),
        }
    }

    /// A stated answer tests the reference, and stands in for a missing one.
    fn answer_to(&self, input: &Input) -> Result<Output> {
        if let Some(answer) = input.answer.get() {
            self.findings.has_reference_answered.fetch_or(!answer.is_blank(), Relaxed);
            return Ok(answer.clone());
        }
        let Some(reference) = &self.reference else {
            let unneeded = self.sources.has_answers().then(|| Output::Bytes(Vec::new()));
            let stated = input.stated.clone().map(|(stated, _)| stated);
            return stated.or(unneeded).ok_or_else(|| self.shared().lacks_reference());
        };
        if let Some((stated, _)) = input.stated.as_ref().filter(|_| self.shared().description.has_brought_samples)
            && let run = reference.program()?.run_within(&input.job(), MIN_PATIENCE)?
            && matches!(run.ending, Ending::OutOfTime | Ending::OutOfMemory)
        {
            let (name, sample) = (reference.name(), &input.source);
            self.shared().notes.add(format!("{sample} is too large for {name}, which was not checked on it"));
            input.is_answer_sound.get_or_init(|| ());
            self.findings.has_reference_answered.store(true, Relaxed);
            return Ok(input.answer.get_or_init(|| stated.clone()).clone());
        }
        let answer = reference.output(&input.job(), &format!("on {}", input.source));
        let answer = Output::Bytes(answer.map_err(|error| error.on(&input.bytes))?);
        if let Some((stated, file)) = input.stated.as_ref().filter(|_| !self.checker.is_missing)
            && let Some(mistake) = self.checker.compare(input, stated, &answer)?
        {
            self.require_own_answer_accepted(input, &answer)?;
            let (name, source, why) =
                (reference.name(), &input.source, self.checker.reason(input, stated, &answer, &mistake));
            let (printed, held) = (brief(&answer), brief(stated));
            let message =
                format!("the reference {name} prints `{printed}` on {source}, but {file} holds `{held}`{why}");
            return Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, stated, &answer)));
        }
        // The setter may have said that an empty answer can be right.
        let is_meant = !answer.is_blank() || input.stated.as_ref().is_some_and(|(stated, _)| stated.is_blank());
        self.findings.has_reference_answered.fetch_or(is_meant, Relaxed);
        Ok(input.answer.get_or_init(|| answer).clone())
    }

    /// A checker that fails this says nothing of any other output.
    fn require_own_answer_accepted(&self, input: &Input, answer: &Output) -> Result<()> {
        let Some((checker, reference)) = self.checker.program.as_ref().zip(self.reference.as_ref()) else {
            return Ok(());
        };
        let Some(Mistake { comment, .. }) = self.checker.compare(input, answer, answer)? else { return Ok(()) };
        let (checker, reference, source) = (checker.name(), reference.name(), &input.source);
        let message =
            format!("the checker {checker} rejects the answer of the reference {reference} on {source}: {comment}");
        Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, answer, answer)))
    }

    /// Nobody is convicted by a checker that rejects everything, or by a flaky reference.
    fn require_sound_answer(&self, input: &Input, expected: &Output) -> Result<()> {
        let Some(reference) = self.reference.as_ref().filter(|_| input.is_answer_sound.get().is_none()) else {
            return Ok(());
        };
        let spent = &self.findings.repeat_milliseconds;
        self.require_same_answer(reference, input, expected)?;
        for _ in (1..REPEATS).take_while(|_| !input.is_edit && spent.load(Relaxed) < REPEATS_MILLISECONDS) {
            let began = Instant::now();
            self.require_same_answer(reference, input, expected)?;
            spent.fetch_add(began.elapsed().as_millis() as u64 + 1, Relaxed);
        }
        input.is_answer_sound.get_or_init(|| ());
        Ok(())
    }

    /// `None` where the program does not finish, as a brute force does not on a large test.
    fn second_opinion(&self, program: &ProblemProgram, input: &Input) -> Result<Option<Output>> {
        let unfinished = || self.findings.unfinished.lock().expect("no thread panics under the lock");
        if unfinished().get(program.path()).copied().flatten().is_some_and(|too_large| input.rank() >= too_large) {
            return Ok(None);
        }
        let run = program.program()?.run_cold(&input.job())?.0;
        let (what, too_large) = match run.ending {
            Ending::Finished => return Ok(Some(run.output)),
            Ending::Crashed(cause) => (cause, None),
            Ending::Rejected(cause) => (cause.to_owned(), None),
            _ => ("passes a limit".to_owned(), Some(input.rank())),
        };
        let mut unfinished = unfinished();
        let least = unfinished.entry(program.path().to_owned()).or_default();
        *least = least.iter().copied().chain(too_large).min();
        if !program.is_brute_force() {
            let name = program.name();
            self.shared().notes.add(format!("warning: {name} {what} on some tests, so it confirms only the others"));
        }
        Ok(None)
    }

    fn require_same_answer(&self, reference: &ProblemProgram, input: &Input, expected: &Output) -> Result<Run> {
        let (name, occasion) = (reference.name(), format!("on {}", input.source));
        let run = reference.program()?.run_cold(&input.job())?.0;
        if run.ending != Ending::Finished {
            return Err(reference.failure(&run, &occasion).on(&input.bytes));
        }
        if self.checker.compare(input, expected, &run.output)?.is_none() {
            return Ok(run);
        }
        self.require_own_answer_accepted(input, expected)?;
        let message =
            format!("the reference {name} prints `{}` and then `{}` {occasion}", brief(expected), brief(&run.output));
        Err(Error::broken(Culprit::Answer, message).shown_by(|| evidence(input, expected, &run.output)))
    }
}
