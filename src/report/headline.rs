//! Sums up a whole run in one sentence, and says whether it passed.

use super::class;
use super::overview::warning;
use crate::model::{Audit, Report, Verdict};
use crate::support::text::counted;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunStatus {
    Passed,
    Failed,
    Incomplete,
}

pub fn headline(report: &Report) -> (RunStatus, String) {
    if let Some(audit) = &report.audit {
        return audit_headline(report, audit);
    }
    let count = |holds: fn(Verdict) -> bool| report.results.iter().filter(|result| holds(result.verdict)).count();
    let (failed, skipped) = (count(Verdict::is_failure), count(|verdict| verdict == Verdict::Skipped));
    let all = counted(report.results.len() as u64, "solution");
    let cases = counted(report.results.iter().map(|result| result.cases).fold(0, u64::saturating_add), "case");
    let hardly_tried = report.results.iter().filter(|result| result.hardly_tried).count();
    let empty_handed = report.students.iter().filter(|student| student.message.is_some()).count() as u64;
    match failed {
        0 if report.partial || report.error.is_some() => (RunStatus::Incomplete, "The run did not finish".to_owned()),
        0 if skipped > 0 => (RunStatus::Incomplete, format!("{skipped} of {all} could not be judged")),
        0 if hardly_tried > 0 => {
            (RunStatus::Incomplete, format!("Nothing failed, but {hardly_tried} of {all} had too little time"))
        }
        0 if empty_handed > 0 => (
            RunStatus::Incomplete,
            format!("Nothing failed, but {} had nothing to run", counted(empty_handed, "student")),
        ),
        0 => (RunStatus::Passed, format!("Nothing failed in {cases}")),
        _ if !report.students.is_empty() => {
            let passed =
                class::entries(report).iter().filter(|entry| entry.verdict() == Some(Verdict::Accepted)).count();
            (RunStatus::Failed, format!("{passed} of {} passed", counted(report.students.len() as u64, "student")))
        }
        1 if report.results.len() == 1 => (RunStatus::Failed, "The solution failed".to_owned()),
        _ => (RunStatus::Failed, format!("{failed} of {all} failed")),
    }
}

/// Sums up an audit. An audit judges the tests, so it is good news when a wrong solution fails.
fn audit_headline(report: &Report, audit: &Audit) -> (RunStatus, String) {
    let (survivors, bad_files) =
        (audit.survivors.len(), (audit.invalid_inputs.len() + audit.wrong_answers.len()) as u64);
    let all = counted(report.results.len() as u64, "solution");
    let not_run = report.results.iter().filter(|result| result.message.is_some()).count();
    match survivors {
        1.. => (RunStatus::Failed, format!("{survivors} of {all} survived the tests")),
        0 if !audit.misfiled.is_empty() => {
            (RunStatus::Failed, format!("{} of {all} got another verdict than filed", audit.misfiled.len()))
        }
        0 if audit.strict && !audit.surviving_mutants.is_empty() => (
            RunStatus::Failed,
            format!("{} survived the tests", counted(audit.surviving_mutants.len() as u64, "mutant")),
        ),
        0 if bad_files > 0 => (RunStatus::Failed, format!("The tests have {}", counted(bad_files, "faulty file"))),
        0 if warning(report).is_some() => (RunStatus::Incomplete, "The run did not finish".to_owned()),
        0 if not_run > 0 => (RunStatus::Incomplete, format!("{not_run} of {all} could not be judged")),
        0 if !audit.surviving_mutants.is_empty() => (
            RunStatus::Incomplete,
            format!("{} survived the tests", counted(audit.surviving_mutants.len() as u64, "mutant")),
        ),
        0 if report.results.is_empty() => (RunStatus::Passed, "No gap was found in the tests".to_owned()),
        0 if report.results.iter().any(|result| result.filed_under.is_some()) => {
            (RunStatus::Passed, "Each submission is judged as filed".to_owned())
        }
        0 => (RunStatus::Passed, format!("The tests reject all {all}")),
    }
}
