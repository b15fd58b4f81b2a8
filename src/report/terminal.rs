//! Renders a finished report as coloured text: each failure, and then a summary table.

use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::{audit, class, failure, gradebook, headline, overview};
use crate::model::{Failure, Report, Score, SolutionResult, SubtaskResult, Verdict};
use crate::support::files;
use crate::support::text::{duration, memory, printable, printable_lines, table};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// Renders a report for the terminal. `folder` is where the report's repros are saved.
pub fn render(report: &Report, folder: Option<&Path>) -> String {
    if let Some(found) = &report.audit {
        return audit::render(report, found, folder.unwrap_or(Path::new("")));
    }
    let mut lines: Vec<String> = Vec::new();
    if let [only] = &report.results[..] {
        lines.extend(tests(only));
    }
    // A single failure needs no summary table, except under `judge`, where it is one test among many.
    let is_lone = report.command != "judge"
        && report.students.is_empty()
        && matches!(&report.results[..], [only] if only.failures.len() == 1 && only.message.is_none());
    for result in &report.results {
        if let Some(message) = &result.message {
            lines.push(heading(result.verdict, result, ""));
            lines.extend(indented(printable_lines(message)));
        }
        for failure in &result.failures {
            lines.push(heading(failure.verdict, result, &failure.cause));
            lines.push(String::new());
            lines.extend(indented(details(report, (result, failure), folder, is_lone)));
        }
    }
    if !is_lone {
        lines.extend(summary(report));
    }
    lines.extend(overview::notes(report).iter().map(|note| format!("note: {note}")));
    let ungraded = gradebook::left_out(report);
    if !ungraded.is_empty() && folder.is_some_and(|folder| folder.join(gradebook::GRADES).exists()) {
        lines.push(format!("note: {} has no grade for {}", gradebook::GRADES, ungraded.join(", ")));
    }
    if report.partial {
        lines.push("The run stopped early, so this report is partial.".to_owned());
    }
    if !is_lone {
        lines.extend(overview::seed(report).map(|seed| field("seed", &seed.to_string())));
    }
    for (label, name) in [("pages", class::PAGES), ("grades", gradebook::GRADES), ("upload", gradebook::FEEDBACK)] {
        let path = folder.map(|folder| folder.join(name)).filter(|path| !report.students.is_empty() && path.exists());
        lines.extend(path.map(|path| field(label, &path.to_string_lossy())));
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::Unchecked | Verdict::Skipped => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict}{style:#}")
}

/// Whether the problem was put together from command-line flags. Its label is then a file name, such as the
/// reference's, which could be mistaken for the program at fault.
fn is_made_of_flags(result: &SolutionResult) -> bool {
    result.problem_origin.is_some() && (result.problem.contains('=') || result.problem.ends_with(".spec"))
}

fn heading(outcome: Verdict, result: &SolutionResult, cause: &str) -> String {
    let problem = Some(printable(result.label())).filter(|_| !is_made_of_flags(result));
    let (problem, solution) =
        (problem.map(|label| format!(" on {label}")).unwrap_or_default(), printable(&result.solution));
    let line = format!("{}{problem}: {BOLD}{solution}{BOLD:#} {}", verdict(outcome), printable(cause));
    line.trim_end().to_owned()
}

/// Indents lines, and adds a blank line after them.
fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    let indent = |line: String| if line.is_empty() { line } else { format!("    {line}") };
    lines.into_iter().map(indent).chain([String::new()])
}

fn field(label: &str, value: &str) -> String {
    format!("{DIM}{label:<7}{DIM:#} {}", printable(value))
}

fn details(
    report: &Report,
    (result, failure): (&SolutionResult, &Failure),
    folder: Option<&Path>,
    is_lone: bool,
) -> Vec<String> {
    let folder = folder.filter(|_| !failure.input.is_empty());
    let mut lines = failure::describe(failure, failure::saved_input(failure, folder).as_deref());
    // For a problem made from flags, the case id repeats all the user's file names, so it is shown only in the repro's
    // note.
    let id = failure.case_id.as_ref().filter(|_| !is_lone || !is_made_of_flags(result));
    if is_lone && report.search.is_some() {
        let seed = overview::seed(report).map(|seed| format!(", with --seed {seed}"));
        lines.push(field("tried", &(overview::tried(result) + &seed.unwrap_or_default())));
    }
    lines.extend(id.map(|id| field("case", id)));
    if let Some(folder) = folder {
        let input = folder.join(&failure.input);
        let is_latest = is_lone && folder.starts_with("reports") && folder.iter().count() == 2;
        let repro = Some(files::parent_of(&input).to_string_lossy()).filter(|_| !is_latest);
        let replay = failure::replay_command(repro.as_deref(), &result.solution, &result.origin);
        lines.push(field("input", &input.to_string_lossy()));
        if report.command != "replay" {
            lines.push(field("replay", &replay));
        }
    }
    lines
}

fn tests(result: &SolutionResult) -> Vec<String> {
    let rows = result.tests.iter().map(|test| {
        let usage = test.usage.iter().flat_map(|usage| {
            [format!("{:>7}", duration(usage.cpu_seconds)), format!("{:>8}", memory(usage.memory_bytes))]
        });
        let score = test.score.map(|score| match score {
            Score::Points(points) => format!("score {}", overview::rounded(points)),
            Score::Share(share) => format!("score {}%", overview::rounded(100.0 * share)),
        });
        [printable(&test.name), verdict(test.verdict)].into_iter().chain(usage).chain(score).collect()
    });
    let mut lines = table(&rows.collect::<Vec<Vec<String>>>());
    let subtask = |one: &SubtaskResult| {
        let points = overview::points((one.earned, one.points));
        vec![format!("subtask {}", printable(&one.name)), verdict(one.verdict), points]
    };
    if !result.subtasks.is_empty() {
        lines.push(String::new());
        lines.extend(table(&Vec::from_iter(result.subtasks.iter().map(subtask))));
    }
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines
}

/// Renders the summary table, with a row for each student if there is a class, and otherwise for each solution.
fn summary(report: &Report) -> Vec<String> {
    let has_heading = report.results.iter().any(|result| result.message.is_some() || !result.failures.is_empty());
    let is_named = has_heading && report.results.iter().all(|result| result.problem == report.results[0].problem);
    let is_long = report.results.len().max(report.students.len()) > 2;
    let of_result = |result: &SolutionResult| {
        let problem = if is_named || is_made_of_flags(result) { String::new() } else { printable(result.label()) };
        let remark = if is_long { overview::short_remark(result) } else { overview::remark(result) };
        vec![verdict(result.verdict), problem, printable(&result.solution), overview::tried(result), remark]
    };
    let of_student = |entry: &class::Entry<'_>| {
        vec![entry.verdict().map_or_else(|| "--".to_owned(), verdict), entry.file(), entry.tried(), entry.remark()]
    };
    let rows: Vec<Vec<String>> = match &report.students[..] {
        [] => report.results.iter().map(of_result).collect(),
        _ => class::entries(report).iter().map(of_student).collect(),
    };
    table(&rows).into_iter().chain(is_long.then(|| format!("{BOLD}{}{BOLD:#}", headline::headline(report).1))).collect()
}
