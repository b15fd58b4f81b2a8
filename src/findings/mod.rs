//! Turns a failing trial into what a report shows of it: shrunk, and with hints at the cause.

mod diagnose;
mod prompt;

use crate::budgets::ShrinkBudget;
use crate::judging::{Subject, Trial};
use crate::model::{Ending, Error, Failure, Fault, Finding, Minimality, Provenance, Result, Verdict};
use crate::problem::Problem;
use crate::shrink::shrink;
use crate::support::interrupt;

const UNVOUCHED_NOTE: &str = "Only the validator vouches for this input, so check it against the statement.";

/// Records a failing trial as it is, with none of the hints that take further runs.
pub fn bare_finding(subject: Subject<'_>, trial: &Trial, fault: &Fault) -> Finding {
    with_hint(subject.problem, trial, fault, None)
}

/// Records a failing trial without shrinking it.
pub fn finding(subject: Subject<'_>, trial: &Trial, fault: &Fault) -> Finding {
    with_hint(subject.problem, trial, fault, subject.solver.likely_cause(&trial.case, &trial.run))
}

pub fn shrunk_finding(subject: Subject<'_>, original: &Trial, fault: &Fault, budget: ShrinkBudget) -> Result<Finding> {
    let shrunk = shrink(subject, original, fault, budget)?;
    let (hint, is_flaky) = match subject.solver.likely_cause(&shrunk.trial.case, &shrunk.trial.run) {
        None if subject.solver.is_program() => match diagnose::hint(subject, &shrunk.trial, original) {
            Err(Error::Interrupted) => (None, false),
            hint => hint?,
        },
        cause => (cause, false),
    };
    let mut finding = with_hint(subject.problem, &shrunk.trial, fault, hint);
    if shrunk.trial.case.provenance() == Provenance::InferredSpec {
        finding.failure.notes.push(UNVOUCHED_NOTE.to_owned());
    }
    let failure = Failure {
        interrupted: shrunk.minimality == Minimality::CutShort && interrupt::signal().is_some(),
        flaky: is_flaky,
        original_size: original.case.size_label(),
        minimality: shrunk.minimality,
        shrink_calls: shrunk.calls,
        shape: shrunk.shape,
        growth: shrunk.growth,
        ..finding.failure
    };
    Ok(Finding { failure, original: original.case.text(), ..finding })
}

fn with_hint(
    problem: &Problem,
    Trial { case, expected, run, .. }: &Trial,
    fault: &Fault,
    hint: Option<String>,
) -> Finding {
    let (input, dialogue) = (case.text(), run.dialogue.as_deref());
    let (rule, comment) = if fault.verdict == Verdict::WrongAnswer && run.ending == Ending::Finished {
        (problem.answers.rule(case), problem.answers.comment(case, expected, &run.output))
    } else {
        (None, None)
    };
    let prompt = rule.and_then(|_| prompt::note(&expected.bytes(), &run.output.bytes()));
    let remark = dialogue.and_then(|dialogue| dialogue.remark.clone());
    Finding {
        failure: Failure {
            verdict: fault.verdict,
            cause: fault.cause.to_string(),
            unchecked: case.is_unchecked(),
            expected: expected.excerpt(),
            actual: run.output.excerpt(),
            difference: rule.and_then(|rule| rule.difference(expected, &run.output)),
            stderr: run.stderr.clone(),
            size: case.size_label(),
            original_size: case.size_label(),
            occurrences: 1,
            drawing: problem.features.as_ref().map(|features| features.draw(case)),
            sketch: problem.inputs.sketch(&input),
            dialogue: dialogue.map(|dialogue| dialogue.transcript.excerpt()),
            notes: [remark, hint, prompt, comment].into_iter().flatten().collect(),
            ..Failure::default()
        },
        original: input.clone(),
        input,
        expected: expected.bytes().into_owned(),
        actual: run.output.bytes().into_owned(),
        dialogue: dialogue.map(|dialogue| dialogue.transcript.text()),
    }
}
