//! Makes a failing input that the user already has as small as possible.

use std::time::Instant;

use super::recorder::Recorder;
use super::{Finished, ReportPaths, Submissions, time_limit};
use crate::judging::{Subject, Trial};
use crate::model::{Case, Report, Result};
use crate::problem::Problem;
use crate::shrink::shrink_checker_failure;
use crate::support::interrupt;

pub fn run(
    problem: &Problem,
    submissions: &Submissions,
    solver: Option<&str>,
    case: Case,
    report_paths: &ReportPaths,
) -> Result<Finished> {
    let problem = &time_limit::resolve(problem)?;
    let submission = submissions.build_one(problem, solver)?;
    let submission = submission.ok_or_else(|| usage!("name the program that fails"))?;
    let mut recorder =
        Recorder::begin(Report { notes: submissions.notes(problem), ..Report::new("shrink", None) }, report_paths)?;
    recorder.examine(&submission, |recorder, subject| {
        let began = Instant::now();
        let outcome = shrink(recorder, subject, case);
        recorder.result().seconds = began.elapsed().as_secs_f64();
        outcome
    });
    Ok(recorder.finish())
}

fn shrink(recorder: &mut Recorder, subject: Subject<'_>, case: Case) -> Result<()> {
    let trial = subject.trial_of_any_size(case).and_then(Trial::undisputed);
    let trial = trial.map_err(|error| shrink_checker_failure(subject, error))?;
    (recorder.result().cases, recorder.result().unchecked_cases) = (1, trial.case.is_unchecked().into());
    match &trial.fault {
        Some(fault) => _ = recorder.record_shrunk(subject, (&trial, fault), subject.problem.budgets.shrink, |_| {})?,
        None => recorder.result().notes.push("passes this input, so there is nothing to shrink".to_owned()),
    }
    recorder.result().notes.extend(subject.solver.notes());
    interrupt::check()
}
