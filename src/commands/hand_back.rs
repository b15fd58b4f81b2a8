//! Finds the failing input that a student gets back.

use super::recorder::Recorder;
use crate::findings::{finding, shrunk_finding};
use crate::judging::Subject;
use crate::model::{Error, Fault, Mode, Result, TestCase};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// Shrinks the failing test, and records the result instead of the saved failure with the same fault. The verdict does
/// not change.
pub fn hand_back(recorder: &mut Recorder, subject: Subject<'_>, (test, fault): (&TestCase, Fault)) -> Result<()> {
    let progress = Progress::new(&recorder.result().solution, 1, None);
    progress.remark("shrinking");
    let (case, expected) = subject.problem.load(test)?;
    let trial =
        subject.trial_against(case, expected, Mode::Cold).ok().filter(|trial| trial.fault.as_ref() == Some(&fault));
    let Some(trial) = trial else { return interrupt::check() };
    let can_shrink = subject.problem.has_reference() || subject.problem.interactor.is_some();
    let mut finding = match can_shrink.then(|| shrunk_finding(subject, &trial, &fault)) {
        Some(Ok(shrunk)) => shrunk,
        Some(Err(error)) if !matches!(error, Error::Interrupted) => {
            subject.problem.notes.add(format!("warning: an input was not shrunk: {}", error.first_line()));
            finding(subject, &trial, &fault)
        }
        _ => finding(subject, &trial, &fault),
    };
    let origin = if finding.input == finding.original { "This is" } else { "It was found on" };
    finding.failure.notes.insert(0, format!("{origin} test {}.", test.name));
    recorder.replace(&mut finding);
    interrupt::check()
}
