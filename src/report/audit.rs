//! Renders an audit as text: first what is wrong with the tests, and then a short summary.

use std::collections::BTreeSet;
use std::path::Path;

use anstyle::Style;
use itertools::Itertools;

use crate::model::{Audit, FileFault, Offer, Origin, Report, SolutionResult, Verdict};
use crate::report::{overview, strength};
use crate::support::text::{counted, duration, printable, printable_lines, table};

const BOLD: Style = Style::new().bold();

/// One section of an audit: its heading, and its rows of plain text.
type Section = (&'static str, Vec<Vec<String>>);

/// Renders an audit for the terminal. `folder` is where the report is saved.
pub fn render(report: &Report, audit: &Audit, folder: &Path) -> String {
    let mut lines: Vec<String> = Vec::new();
    for (heading, rows) in sections(report, audit).into_iter().filter(|(_, rows)| !rows.is_empty()) {
        let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        lines.push(format!("{BOLD}{heading}{BOLD:#}"));
        lines.extend(table(&rows).iter().map(|line| format!("    {line}")));
        lines.push(String::new());
    }
    lines.extend(summary(report, audit).iter().map(|line| printable(line)));
    lines.extend(report.notes.iter().map(|note| format!("note: {}", printable(note))));
    if report.partial {
        lines.push("The run stopped early, so this report is partial.".to_owned());
    }
    let offers =
        audit.survivors.iter().map(|one| &one.offer).chain(audit.surviving_mutants.iter().map(|one| &one.offer));
    let of_bounds = audit.missing_situations.iter().flat_map(|one| &one.offered);
    let offers = offers.flatten().map(|offer| &offer.input).chain(of_bounds).collect::<BTreeSet<_>>().len() as u64;
    if offers > 0 {
        let place = folder.join("offered");
        lines.push(printable(&format!("offered {} in {}", counted(offers, "test"), place.display())));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// Returns an audit's findings as lists of sentences, each under its heading, for the HTML and Markdown reports.
pub fn findings(report: &Report) -> Vec<(&'static str, Vec<String>)> {
    let Some(audit) = &report.audit else { return Vec::new() };
    let sentence = |row: &Vec<String>| printable(&row.iter().filter(|cell| !cell.is_empty()).join("; "));
    let lists = sections(report, audit).map(|(heading, rows)| (heading, rows.iter().map(sentence).collect()));
    let summary = summary(report, audit).into_iter().chain(report.notes.clone()).map(|line| printable(&line));
    [("Summary", Vec::from_iter(summary))].into_iter().chain(lists).filter(|(_, list)| !list.is_empty()).collect()
}

/// Rewrites an audit's report as checks for a CI server. A wrong solution that survives fails its check, as does a
/// faulty file, and one that is rejected passes.
pub fn as_checks(report: &Report, audit: &Audit) -> Report {
    let mut checks = report.clone();
    for check in &mut checks.results {
        (check.verdict, check.message) = match audit.survivors.iter().find(|one| one.solution == check.solution) {
            Some(survivor) => (Verdict::WrongAnswer, Some(format!("survives; {}", remedy(&survivor.offer)))),
            None if check.did_not_run() => (Verdict::Skipped, check.message.take()),
            None => (Verdict::Accepted, None),
        };
        if let Some(fault) = audit.misfiled.iter().find(|fault| fault.path == check.solution) {
            (check.verdict, check.message) = (Verdict::WrongAnswer, Some(fault.message.clone()));
        }
        check.solution = match check.filed_under {
            Some(_) => format!("{} is judged as filed", check.solution),
            None => format!("the tests reject {}", check.solution),
        };
        (check.tests, check.failures) = Default::default();
    }
    let mut fail = |problem: &str, solution: String, message: String| {
        let (problem, verdict, message) = (problem.to_owned(), Verdict::WrongAnswer, Some(message));
        checks.results.push(SolutionResult { problem, solution, verdict, message, ..SolutionResult::default() });
    };
    for fault in audit.invalid_inputs.iter().chain(&audit.wrong_answers) {
        fail("files", fault.path.clone(), fault.message.clone());
    }
    if audit.strict {
        for mutant in &audit.surviving_mutants {
            fail("mutants", strength::mutant(mutant).join(" "), format!("survives; {}", remedy(&mutant.offer)));
        }
    }
    checks
}

fn remedy(offer: &Option<Offer>) -> String {
    let none = "no case found that rejects it, so it may be right; `stress` searches further";
    offer.as_ref().map_or(none.to_owned(), |offer| format!("{} on {} ({})", offer.verdict, offer.input, offer.size))
}

fn sections(report: &Report, audit: &Audit) -> [Section; 14] {
    let files =
        |faults: &[FileFault]| faults.iter().map(|fault| vec![fault.path.clone(), fault.message.clone()]).collect();
    let survivors =
        audit.survivors.iter().map(|one| vec![one.solution.clone(), remedy(&one.offer), one.description.clone()]);
    let mutants = audit.surviving_mutants.iter().map(|one| [strength::mutant(one), vec![remedy(&one.offer)]].concat());
    let missing = audit.missing_situations.iter().map(|missing| {
        let example = missing.offered.clone().or(missing.case_id.as_ref().map(|id| format!("gridstress replay {id}")));
        [missing.name.clone()].into_iter().chain(example).collect()
    });
    let (solvers, programs) = solvers_and_programs(report);
    let narrow = solvers.into_iter().filter(|result| rejections(result).len() == 1).map(rejection);
    let rejected = programs.iter().filter(|result| !result.failures.is_empty()).map(|result| rejection(result));
    let not_run = report.results.iter().filter(|result| result.did_not_run()).map(|result| {
        let lines = printable_lines(result.message.as_deref().unwrap_or_default());
        let cause = lines.iter().find(|line| line.to_lowercase().contains("error:") || line.contains("error["));
        let cause = cause.cloned().unwrap_or_else(|| lines.iter().take(2).join(" "));
        vec![result.solution.clone(), result.verdict.to_string(), cause]
    });
    [
        ("Submissions", filed(report).filter(|result| !result.did_not_run()).map(submission).collect()),
        ("Invalid inputs", files(&audit.invalid_inputs)),
        ("Wrong answer files", files(&audit.wrong_answers)),
        ("Unpaired files", files(&audit.unpaired)),
        ("Rules that the validator does not check", files(&audit.unchecked_rules)),
        ("Duplicates", files(&audit.duplicates)),
        ("Situations and bounds that no test reaches", missing.collect()),
        ("Rejected by one test only", narrow.collect()),
        ("Rejected programs", rejected.collect()),
        ("Programs that did not run", not_run.collect()),
        ("Not as filed", files(&audit.misfiled)),
        ("Surviving mutants", mutants.collect()),
        ("Survivors", survivors.collect()),
        ("Added tests", audit.added.iter().map(|path| vec![path.clone()]).collect()),
    ]
}

fn solvers_and_programs(report: &Report) -> (Vec<&SolutionResult>, Vec<&SolutionResult>) {
    let unfiled = report.results.iter().filter(|result| result.filed_under.is_none());
    unfiled.partition(|result| result.origin == Origin::Solver)
}

fn filed(report: &Report) -> impl Iterator<Item = &SolutionResult> {
    report.results.iter().filter(|result| result.filed_under.is_some())
}

fn submission(result: &SolutionResult) -> Vec<String> {
    let slowest = result.tests.iter().filter_map(|test| Some(test.usage?.cpu_seconds)).reduce(f64::max);
    let slowest = slowest.map(|seconds| format!("slowest {}", duration(seconds)));
    let failed = result.tests.iter().find(|test| test.verdict.is_failure() && test.verdict == result.verdict);
    let remark = failed.map(|test| format!("on {}", test.name)).or(slowest).unwrap_or_default();
    let points = result.points().map(overview::points).unwrap_or_default();
    vec![result.solution.clone(), result.verdict.to_string(), points, remark]
}

/// Returns the names of the tests that a solution fails.
fn rejections(result: &SolutionResult) -> Vec<&str> {
    result.tests.iter().filter(|test| test.verdict.is_failure()).map(|test| test.name.as_str()).collect()
}

fn rejection(result: &SolutionResult) -> Vec<String> {
    let tests = match rejections(result).as_slice() {
        [first, others @ ..] if !others.is_empty() => format!("{first} and {} more", others.len()),
        only => only.concat(),
    };
    vec![result.solution.clone(), format!("{} on {tests}", result.verdict)]
}

fn summary(report: &Report, audit: &Audit) -> Vec<String> {
    let source = audit.folder.as_deref().unwrap_or("the default judge data");
    let mut lines = vec![format!("Audited {} in {source}", counted(audit.tests as u64, "test"))];
    let (solvers, programs) = solvers_and_programs(report);
    for (results, noun) in [(solvers, "faulty solver"), (programs, "program")] {
        let rejected = results.iter().filter(|result| !result.failures.is_empty()).count();
        if !results.is_empty() {
            lines.push(format!("Rejected {rejected} of {}", counted(results.len() as u64, noun)));
        }
    }
    let is_as_filed = |result: &&SolutionResult| {
        let mut others =
            audit.misfiled.iter().map(|one| &one.path).chain(audit.survivors.iter().map(|one| &one.solution));
        result.verdict != Verdict::Skipped && !others.contains(&result.solution)
    };
    let (right, all) = (filed(report).filter(is_as_filed).count(), filed(report).count() as u64);
    if all > 0 {
        lines.push(format!("Judged as filed: {right} of {}", counted(all, "submission")));
    }
    let (survivors, unknown) = (audit.surviving_mutants.len(), audit.perhaps_equivalent.len());
    if audit.mutants > 0 {
        let rejected = audit.mutants.saturating_sub(survivors + unknown);
        let rest = format!("; {unknown} more, which --json lists, may be equivalent");
        let rest = if unknown > 0 { &rest } else { "" };
        lines.push(format!("Rejected {rejected} of {}{rest}", counted(audit.mutants as u64, "mutant")));
    }
    let reached = audit.situations - audit.missing_situations.len();
    if audit.situations > 0 {
        lines.push(format!("Reached {reached} of {} situations and bounds", audit.situations));
    }
    lines
}
