//! A solver on a problem: judging one case, and turning a failing one into a finding.

use std::time::Duration;

use super::{diagnose, shrink};
use crate::model::{
    Case, Culprit, Effort, Ending, Error, Failure, Fault, Finding, Minimality, Output, Result, Rule, Run, Solver,
    TestResult, Verdict,
};
use crate::problem::Problem;
use crate::support::interrupt;

pub const SPACING_NOTE: &str =
    "passes with other spacing than the answer's, which a judge that compares lines would reject";

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub problem: &'a Problem,
    pub solver: &'a dyn Solver,
}

/// One case, judged.
#[derive(Clone)]
pub struct Trial {
    pub case: Case,
    pub expected: Output,
    pub run: Run,
    pub fault: Option<Fault>,
}

impl Trial {
    pub fn verdict(&self) -> Verdict {
        self.fault.as_ref().map_or(Verdict::Accepted, |fault| fault.verdict)
    }

    pub fn named(&self, name: String) -> TestResult {
        TestResult { name, verdict: self.verdict(), usage: self.run.usage.map(Into::into), ..TestResult::default() }
    }
}

impl Subject<'_> {
    /// Judges a case. A failure never rests on a warm run.
    pub fn trial(self, case: Case) -> Result<Trial> {
        let expected =
            if case.is_unchecked() { Output::Bytes(Vec::new()) } else { self.problem.answers.answer(&case)? };
        self.trial_against(case, expected)
    }

    pub fn trial_against(self, case: Case, expected: Output) -> Result<Trial> {
        let run = self.solver.run(&case)?;
        let trial = self.judge(case, expected, run)?;
        if trial.fault.is_some() { self.confirm(trial) } else { Ok(trial) }
    }

    /// For a case that may be beyond the reference. The solver goes first, since a crash needs no answer.
    pub fn trial_of_any_size(self, case: Case) -> Result<Trial> {
        let trial = self.confirm(self.trial(case.unchecked_if(true))?)?;
        let effort = if trial.fault.is_some() { Effort::Counted } else { Effort::JudgeData };
        self.answered(trial, effort)
    }

    /// One unchecked run in a new process, under this time limit.
    pub fn probe(self, case: Case, time: Duration) -> Result<Trial> {
        let run = self.solver.probe(&case, time)?;
        self.judge(case.unchecked_if(true), Output::Bytes(Vec::new()), run)
    }

    /// Judges an unchecked trial by its answer, if one can be had after all.
    pub fn answered(self, trial: Trial, effort: Effort) -> Result<Trial> {
        let answer =
            if trial.case.is_unchecked() { self.problem.answers.try_answer(&trial.case, effort)? } else { None };
        match answer {
            Some(expected) => self.judge(trial.case.unchecked_if(false), expected, trial.run),
            None => Ok(trial),
        }
    }

    /// Judges a warm trial again, in a new process.
    pub fn confirm(self, trial: Trial) -> Result<Trial> {
        if !trial.run.usage.is_some_and(|usage| usage.is_warm) {
            return Ok(trial);
        }
        let run = self.solver.confirm(&trial.case, trial.run)?;
        self.judge(trial.case, trial.expected, run)
    }

    pub fn judge(self, case: Case, expected: Output, run: Run) -> Result<Trial> {
        let fault = |verdict: Verdict, cause: &'static str| Fault { verdict, cause: cause.into() };
        let fault = match &run.ending {
            Ending::Finished if case.is_unchecked() => None,
            Ending::Finished => {
                let mistake = self.problem.answers.mistake(&case, &expected, &run.output)?;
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
        Ok(Trial { case, expected, run, fault })
    }

    pub fn passes_despite_spacing(self, Trial { case, expected, run, fault }: &Trial) -> bool {
        let forgives = |rule: Rule| rule.forgives_spacing(expected, &run.output);
        fault.is_none()
            && !case.is_unchecked()
            && self.solver.is_program()
            && self.problem.answers.rule(case).is_some_and(forgives)
    }

    /// Calls for shrinking one failure. With its checks, a program then runs at most 500 times.
    pub fn default_shrink_budget(self) -> u64 {
        if self.solver.is_program() { 400 } else { 200_000 }
    }

    /// Records a failing trial as it stands.
    pub fn finding(self, trial: &Trial, fault: &Fault) -> Finding {
        self.finding_with(trial, fault, self.solver.likely_cause(&trial.case, &trial.run))
    }

    fn finding_with(self, trial: &Trial, fault: &Fault, hint: Option<String>) -> Finding {
        let Trial { case, expected, run, .. } = trial;
        let (input, is_wrong) = (case.text(), fault.verdict == Verdict::WrongAnswer && run.ending == Ending::Finished);
        let remark = run.dialogue.as_ref().and_then(|dialogue| dialogue.remark.clone());
        let rule = self.problem.answers.rule(case).filter(|_| is_wrong);
        let comment = is_wrong.then(|| self.problem.answers.comment(case, expected, &run.output)).flatten();
        Finding {
            failure: Failure {
                verdict: fault.verdict,
                cause: fault.cause.to_string(),
                unchecked: case.is_unchecked(),
                expected: trial.expected.excerpt(),
                actual: trial.run.output.excerpt(),
                difference: rule.and_then(|rule| rule.difference(expected, &run.output)),
                stderr: trial.run.stderr.clone(),
                size: trial.case.size_label(),
                original_size: trial.case.size_label(),
                occurrences: 1,
                drawing: self.problem.insight.as_ref().map(|insight| insight.draw(case)),
                sketch: self.problem.inputs.sketch(&input),
                dialogue: run.dialogue.as_ref().map(|dialogue| dialogue.transcript.excerpt()),
                notes: remark.into_iter().chain(hint).chain(comment).collect(),
                ..Failure::default()
            },
            original: input.clone(),
            input,
            expected: trial.expected.bytes().into_owned(),
            actual: trial.run.output.bytes().into_owned(),
            dialogue: run.dialogue.as_ref().map(|dialogue| dialogue.transcript.text()),
        }
    }

    /// Shrinks a failing trial with at most `budget` calls of the solver, or the default.
    pub fn shrunk_finding(self, original: &Trial, fault: &Fault, budget: Option<u64>) -> Result<Finding> {
        let mut shrunk = shrink::shrink(self, original, fault, budget)?;
        if interrupt::signal().is_none() {
            shrunk.trial = self.answered(shrunk.trial, Effort::Counted)?;
        }
        let Trial { case, expected, run, .. } = &shrunk.trial;
        if fault.verdict == Verdict::WrongAnswer && shrunk.calls > 0 && interrupt::signal().is_none() {
            self.problem.answers.verify_answer(case, expected)?;
        }
        let (hint, is_flaky) = match self.solver.likely_cause(case, run) {
            None if self.solver.is_program() => match diagnose::hint(self, &shrunk.trial, original) {
                Err(Error::Interrupted) => (None, false),
                hint => hint?,
            },
            cause => (cause, false),
        };
        let mut finding = self.finding_with(&shrunk.trial, fault, hint);
        finding.failure.interrupted = shrunk.minimality == Minimality::CutShort && interrupt::signal().is_some();
        finding.failure.flaky = is_flaky;
        finding.failure.notes.extend(self.problem.answers.doubt(case, expected));
        finding.original = original.case.text();
        finding.failure.original_size = original.case.size_label();
        finding.failure.minimality = shrunk.minimality;
        finding.failure.shrink_calls = shrunk.calls;
        (finding.failure.shape, finding.failure.growth) = (shrunk.shape, shrunk.growth);
        Ok(finding)
    }
}
