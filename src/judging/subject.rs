//! Judges one solver on one case of a problem.

use crate::model::{
    Case, Culprit, Dispute, Effort, Ending, Error, Fault, Judgement, Mode, Output, Provenance, Result, Rule, Run,
    Score, Solver, TestResult, Verdict,
};
use crate::problem::Problem;

pub const SPACING_NOTE: &str =
    "passes with other spacing than the answer's, which a judge that compares lines would reject";

const SHORT_SCORE: &str = "earns less than the full score";

/// The solver under test, with the problem that it is tested on.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub problem: &'a Problem,
    pub solver: &'a dyn Solver,
}

/// A case, with a solver's run on it and the judgement of that run.
#[derive(Clone)]
pub struct Trial {
    pub case: Case,
    pub expected: Output,
    pub run: Run,
    pub fault: Option<Fault>,
    pub score: Option<Score>,
    /// It is set where the solver failed but cannot be blamed. `fault` is then `None`.
    pub dispute: Option<Dispute>,
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    /// Turns a dispute into an error, for a command that has only this input and so cannot skip it.
    pub fn undisputed(self) -> Result<Self> {
        self.dispute.as_ref().map_or(Ok(()), |dispute| Err(dispute.error(Culprit::Jury).on(&self.case.text())))?;
        Ok(self)
    }

    pub fn named(&self, name: String) -> TestResult {
        let (verdict, usage) = (self.verdict(), self.run.usage.map(Into::into));
        TestResult { name, verdict, score: self.score, usage, ..TestResult::default() }
    }
}

impl Subject<'_> {
    /// Judges a new case. A failure never rests on a warm run, nor on an input that the oracle disputes.
    pub fn trial(self, case: Case) -> Result<Trial> {
        self.trial_in(case, Mode::Warm)
    }

    pub fn trial_in(self, case: Case, mode: Mode<'_>) -> Result<Trial> {
        let expected =
            if case.is_unchecked() { Output::Bytes(Vec::new()) } else { self.problem.answers.answer(&case)? };
        self.reviewed(self.trial_against(case, expected, mode)?)
    }

    /// Judges a test whose answer is settled, so that no second opinion is asked.
    pub fn trial_against(self, case: Case, expected: Output, mode: Mode<'_>) -> Result<Trial> {
        let run = self.solver.run(&case, mode)?;
        let trial = self.weighed(self.judge(case, expected, run)?)?;
        if trial.fault.is_none() || !trial.run.usage.is_some_and(|usage| usage.is_warm) {
            return Ok(trial);
        }
        let run = self.solver.run(&trial.case, Mode::Confirm(&trial.run))?;
        self.weighed(self.judge(trial.case, trial.expected, run)?)
    }

    /// Judges a test of a set. If its score goes into a total, the verdict is the checker's, whatever that score is.
    pub fn trial_in_set(self, case: Case, expected: Output, counts_points: bool) -> Result<Trial> {
        let run = self.solver.run(&case, Mode::Cold)?;
        let trial = self.judge(case, expected, run)?;
        if counts_points { Ok(trial) } else { self.weighed(trial) }
    }

    /// Judges a case that may be too large for the reference. The solver runs first, since a crash needs no answer.
    pub fn trial_of_any_size(self, case: Case) -> Result<Trial> {
        self.settled(self.unchecked_trial(case, Mode::Cold)?)
    }

    /// Runs a case without an answer, so that only a crash or a broken limit fails it.
    pub fn unchecked_trial(self, case: Case, mode: Mode<'_>) -> Result<Trial> {
        self.trial_against(case.unchecked_if(true), Output::Bytes(Vec::new()), mode)
    }

    /// Gets an answer for an unchecked trial if it can, and decides the blame. If the failure holds without an answer,
    /// the reference gets less time.
    pub fn settled(self, trial: Trial) -> Result<Trial> {
        let stands = trial.fault.is_some() && trial.case.provenance() != Provenance::InferredSpec;
        self.reviewed(self.answered(trial, if stands { Effort::Counted } else { Effort::JudgeData })?)
    }

    /// Judges an unchecked trial's output, if the reference can give an answer after all.
    pub fn answered(self, trial: Trial, effort: Effort) -> Result<Trial> {
        let answer =
            if trial.case.is_unchecked() { self.problem.answers.try_answer(&trial.case, effort)? } else { None };
        match answer {
            Some(expected) => self.weighed(self.judge(trial.case.unchecked_if(false), expected, trial.run)?),
            None => Ok(trial),
        }
    }

    /// Asks the oracle whether a failure is the solver's fault.
    pub fn reviewed(self, trial: Trial) -> Result<Trial> {
        let Some(fault) = &trial.fault else { return Ok(trial) };
        Ok(match self.problem.answers.dispute(&trial.case, &trial.expected, Some((self.solver, fault.verdict)))? {
            None => trial,
            dispute => Trial { fault: None, dispute, ..trial },
        })
    }

    /// Where no points are counted, a score is a fault exactly if the reference shows that the full one can be had.
    fn weighed(self, trial: Trial) -> Result<Trial> {
        let Some(score) = trial.score.filter(|_| !trial.case.is_unchecked()) else { return Ok(trial) };
        let fault = match self.problem.answers.falls_short(&trial.case, &trial.expected, score)? {
            true => trial.fault.or(Some(Fault { verdict: Verdict::WrongAnswer, cause: SHORT_SCORE.into() })),
            false => trial.fault.filter(|_| score == Score::Share(0.0)),
        };
        Ok(Trial { fault, ..trial })
    }

    /// Whether a run fails a test. It confirms nothing, so it is for callers that blame nobody. A narrow time-out
    /// passes.
    pub fn fails(self, case: &Case, expected: &Output, run: &Run) -> Result<bool> {
        match run.ending {
            Ending::Finished => Ok(self.problem.answers.rejects(case, expected, &run.output)?
                || run.score.map_or(Ok(false), |score| self.problem.answers.falls_short(case, expected, score))?),
            Ending::OutOfTime => Ok(!run.is_borderline()),
            _ => Ok(true),
        }
    }

    fn judge(self, case: Case, expected: Output, run: Run) -> Result<Trial> {
        let fault = |verdict: Verdict, cause: &'static str| Fault { verdict, cause: cause.into() };
        let mut score = run.score;
        let fault = match &run.ending {
            Ending::Finished if case.is_unchecked() => None,
            Ending::Finished => {
                let Judgement { mistake, score: checkers } =
                    self.problem.answers.judge(&case, &expected, &run.output)?;
                score = checkers.or(score.filter(|_| mistake.is_none()));
                mistake.map(|cause| fault(Verdict::WrongAnswer, cause))
            }
            Ending::Crashed(cause) => Some(Fault { verdict: Verdict::RuntimeError, cause: cause.clone().into() }),
            Ending::OutOfTime => Some(fault(Verdict::TimeLimit, "runs past the time limit")),
            Ending::Stalled => Some(fault(Verdict::TimeLimit, "sleeps or waits past the time limit")),
            Ending::OutOfMemory => Some(fault(Verdict::MemoryLimit, "runs out of memory")),
            Ending::TooMuchOutput => Some(fault(Verdict::OutputLimit, "writes too much")),
            Ending::Rejected(kind) => Some(fault(Verdict::WrongAnswer, kind)),
            Ending::Deadlocked(cause) => Some(fault(Verdict::TimeLimit, cause)),
            Ending::Unjudged(failure) => {
                let said = run.dialogue.iter().map(|it| it.transcript.excerpt()).filter(|said| !said.is_empty());
                let said: String =
                    said.map(|said| format!("\nThe dialogue:\n  {}", said.replace('\n', "\n  "))).collect();
                return Err(Error::broken(Culprit::Interactor, format!("{failure}{said}")).on(&case.text()));
            }
        };
        Ok(Trial { case, expected, run, fault, score, dispute: None })
    }

    pub fn passes_despite_spacing(self, Trial { case, expected, run, fault, .. }: &Trial) -> bool {
        let forgives = |rule: Rule| rule.forgives_spacing(expected, &run.output);
        fault.is_none()
            && !case.is_unchecked()
            && self.solver.is_program()
            && self.problem.answers.rule(case).is_some_and(forgives)
    }
}
