//! Finds the failing input that a student gets back.

use std::collections::HashSet;
use std::path::Path;

use super::recorder::Recorder;
use crate::findings::{finding, shrunk_finding};
use crate::judging::Subject;
use crate::model::{Error, Fault, Mode, Result, TestCase};
use crate::problem::{Problem, is_named_like_a_sample};
use crate::support::files::{self, Hash};
use crate::support::interrupt;
use crate::support::progress::Progress;

/// The tests that students must not see, by the hashes of their inputs.
pub struct SecretTests(HashSet<Hash>);

impl SecretTests {
    /// With no `folder`, the tests are the problem's judge data, which a built-in problem has published.
    pub fn of(problem: &Problem, tests: &[TestCase], folder: Option<&Path>) -> Self {
        let (are_its_own, place) = (folder.is_none(), folder.map(files::name_of).unwrap_or_default());
        let is_public = |test: &&TestCase| {
            let is_packages_sample = test.is_sample && problem.given_tests.contains_key(&test.name);
            is_named_like_a_sample(&format!("{place}/{}", test.name))
                || are_its_own && (is_packages_sample || problem.public_set.is_some())
        };
        let [all, public]: [HashSet<Hash>; 2] = [
            tests.iter().map(|test| test.input.hash).collect(),
            tests.iter().filter(is_public).map(|test| test.input.hash).collect(),
        ];
        Self(&all - &public)
    }

    pub fn holds(&self, input: Hash) -> bool {
        self.0.contains(&input)
    }
}

/// Shrinks the failing test, and records the result instead of the saved failure with the same fault. The verdict does
/// not change.
pub fn hand_back(
    recorder: &mut Recorder,
    subject: Subject<'_>,
    (test, fault): (&TestCase, Fault),
    secrets: &SecretTests,
) -> Result<()> {
    let progress = Progress::new(&recorder.result().solution, 1, None);
    progress.remark("shrinking");
    let (case, expected) = subject.problem.load(test)?;
    let trial =
        subject.trial_against(case, expected, Mode::Cold).ok().filter(|trial| trial.fault.as_ref() == Some(&fault));
    let Some(trial) = trial else { return interrupt::check() };
    let can_shrink = subject.problem.has_reference() || subject.problem.interactor.is_some();
    let mut finding = match can_shrink.then(|| shrunk_finding(subject, &trial, &fault, subject.problem.budgets.shrink))
    {
        Some(Ok(shrunk)) => shrunk,
        Some(Err(error)) if !matches!(error, Error::Interrupted) => {
            subject.problem.notes.add(format!("warning: an input was not shrunk: {}", error.first_line()));
            finding(subject, &trial, &fault)
        }
        _ => finding(subject, &trial, &fault),
    };

    let is_most_of_it = secrets.holds(test.input.hash) && finding.gives_away_original();
    finding.failure.secret = is_most_of_it || secrets.holds(files::hash(&finding.input));
    let origin = if finding.input == finding.original { "This is" } else { "This is a smaller form of" };
    finding.failure.notes.insert(0, format!("{origin} test {}.", test.name));
    recorder.replace(&mut finding);
    interrupt::check()
}
