//! Sums up a whole run in one sentence, and says whether it passed.

use super::class;
use super::overview::warning;
use crate::model::{Audit, Report, Verdict};
use crate::support::text::counted;
use RunStatus::*;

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
    let (failed, skipped) =
        (report.results.iter().filter(|it| it.has_failed()).count(), count(|verdict| verdict == Verdict::Skipped));
    let unchecked = count(|verdict| verdict == Verdict::Unchecked);
    let all = counted(report.results.len() as u64, "solution");
    let cases = counted(report.results.iter().map(|result| result.cases).fold(0, u64::saturating_add), "case");
    let hardly_tried = report.results.iter().filter(|result| result.hardly_tried).count();
    let empty_handed = report.students.iter().filter(|student| student.message.is_some()).count() as u64;
    match failed {
        0 if report.partial || report.error.is_some() => (Incomplete, "The run did not finish".to_owned()),
        0 if skipped > 0 => (Incomplete, format!("{skipped} of {all} could not be judged")),
        0 if hardly_tried > 0 => {
            (Incomplete, format!("Nothing failed, but {hardly_tried} of {all} had too little time"))
        }
        0 if empty_handed > 0 => {
            (Incomplete, format!("Nothing failed, but {} had nothing to run", counted(empty_handed, "student")))
        }
        0 if unchecked > 0 => {
            (Incomplete, format!("Nothing failed, but the answers of {unchecked} of {all} were not checked"))
        }
        0 => (Passed, format!("Nothing failed in {cases}")),
        _ if !report.students.is_empty() => {
            let results = class::entries(report).into_iter().filter_map(|entry| Some(entry.result?.1));
            let passed = results.filter(|it| it.verdict == Verdict::Accepted && !it.has_failed()).count();
            (Failed, format!("{passed} of {} passed", counted(report.students.len() as u64, "student")))
        }
        1 if report.results.len() == 1 => (Failed, "The solution failed".to_owned()),
        _ => (Failed, format!("{failed} of {all} failed")),
    }
}

/// Sums up an audit. An audit judges the tests, so it is good news when a wrong solution fails.
fn audit_headline(report: &Report, audit: &Audit) -> (RunStatus, String) {
    let (survivors, bad_files) =
        (audit.survivors.len(), (audit.invalid_inputs.len() + audit.wrong_answers.len()) as u64);
    let all = counted(report.results.len() as u64, "solution");
    let not_run = report.results.iter().filter(|result| result.message.is_some()).count();
    let (misfiled, mutants) = (audit.misfiled.len(), audit.surviving_mutants.len() as u64);
    let mutants_survived = format!("{} survived the tests", counted(mutants, "mutant"));
    match survivors {
        1.. => (Failed, format!("{survivors} of {all} survived the tests")),
        0 if misfiled > 0 => (Failed, format!("{misfiled} of {all} got another verdict than filed")),
        0 if audit.strict && mutants > 0 => (Failed, mutants_survived),
        0 if bad_files > 0 => (Failed, format!("The tests have {}", counted(bad_files, "faulty file"))),
        0 if warning(report).is_some() => (Incomplete, "The run did not finish".to_owned()),
        0 if not_run > 0 => (Incomplete, format!("{not_run} of {all} could not be judged")),
        0 if mutants > 0 => (Incomplete, mutants_survived),
        0 if report.results.is_empty() => (Passed, "No gap was found in the tests".to_owned()),
        0 if report.results.iter().any(|result| result.filed_under.is_some()) => {
            (Passed, "Each submission is judged as filed".to_owned())
        }
        0 => (Passed, format!("The tests reject all {all}")),
    }
}
