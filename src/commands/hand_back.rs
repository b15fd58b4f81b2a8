//! Finds the failing input that a student gets back.

use super::recorder::Recorder;
use crate::engine::Subject;
use crate::model::{Error, Fault, Result};
use crate::support::interrupt;
use crate::support::progress::Progress;
use crate::testset::TestCase;

/// Puts the smallest failing input that can be had in the place of the first test with its fault. The verdict stands.
pub fn hand_back(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    (test, fault): (&TestCase, Fault),
    budget: Option<u64>,
) -> Result<()> {
    let progress = Progress::new(&recorder.result().solution, 1, None);
    progress.remark("shrinking");
    let (case, expected) = test.load(subject.problem)?;
    let trial = subject.trial_against(case, expected).ok().filter(|trial| trial.fault.as_ref() == Some(&fault));
    let Some(trial) = trial else { return interrupt::check() };
    let can_shrink = subject.problem.has_reference() || subject.problem.interactor.is_some();
    let mut finding = match can_shrink.then(|| subject.shrunk_finding(&trial, &fault, budget)) {
        Some(Ok(shrunk)) => shrunk,
        Some(Err(error)) if !matches!(error, Error::Interrupted) => {
            let cause = error.to_string();
            subject
                .problem
                .notes
                .add(format!("warning: an input was not shrunk: {}", cause.lines().next().unwrap_or_default()));
            subject.finding(&trial, &fault)
        }
        _ => subject.finding(&trial, &fault),
    };
    let origin = if finding.input == finding.original { "This is" } else { "It was found on" };
    finding.failure.notes.insert(0, format!("{origin} test {}.", test.name));
    recorder.replace(&mut finding);
    interrupt::check()
}
