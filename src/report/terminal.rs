//! A finished report as coloured text: each failure, then one table.

use std::path::Path;

use anstyle::{AnsiColor, Style};

use super::text::{duration, memory, printable, printable_lines, resources, table};
use super::{audit, failure, overview};
use crate::files;
use crate::model::{Failure, Report, SolutionResult, Verdict};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// `folder` is where the report's repros lie.
pub fn render(report: &Report, folder: Option<&Path>) -> String {
    if let Some(found) = &report.audit {
        return audit::render(report, found, folder.unwrap_or(Path::new("")));
    }
    let mut lines: Vec<String> = Vec::new();
    if let [only] = &report.results[..] {
        lines.extend(tests(only));
    }
    for result in &report.results {
        if let Some(message) = &result.message {
            lines.push(heading(result.verdict, result, ""));
            lines.extend(indented(printable_lines(message)));
        }
        for failure in &result.failures {
            lines.push(heading(failure.verdict, result, &failure.cause));
            lines.push(String::new());
            lines.extend(indented(details(result, failure, folder)));
        }
    }
    let has_heading = report.results.iter().any(|result| result.message.is_some() || !result.failures.is_empty());
    let is_named = has_heading && report.results.iter().all(|result| result.problem == report.results[0].problem);
    let is_class = report.results.len() > 2;
    lines.extend(table(
        &report.results.iter().map(|result| summary(result, is_class, is_named)).collect::<Vec<Vec<String>>>(),
    ));
    lines.extend(is_class.then(|| format!("{BOLD}{}{BOLD:#}", overview::headline(report).1)));
    lines.extend(overview::notes(report).iter().map(|note| format!("note: {note}")));
    if report.partial {
        lines.push("The run stopped early, so this report is partial.".to_owned());
    }
    lines.extend(overview::seed(report).map(|seed| format!("{DIM}seed{DIM:#}    {seed}")));
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Accepted => AnsiColor::Green,
        Verdict::Skipped => AnsiColor::Yellow,
        _ => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    format!("{style}{verdict}{style:#}")
}

fn heading(outcome: Verdict, result: &SolutionResult, cause: &str) -> String {
    let (problem, solution) = (printable(result.label()), printable(&result.solution));
    let line = format!("{} on {problem}: {BOLD}{solution}{BOLD:#} {}", verdict(outcome), printable(cause));
    line.trim_end().to_owned()
}

/// With a blank line after.
fn indented(lines: Vec<String>) -> impl Iterator<Item = String> {
    let indent = |line: String| if line.is_empty() { line } else { format!("    {line}") };
    lines.into_iter().map(indent).chain([String::new()])
}

fn details(result: &SolutionResult, failure: &Failure, folder: Option<&Path>) -> Vec<String> {
    let folder = folder.filter(|_| !failure.input.is_empty());
    let input_path = folder.map(|folder| folder.join(&failure.input));
    let mut lines = failure::describe(failure, failure::saved_input(failure, folder).as_deref());
    let mut field = |label: &str, value: &str| lines.push(format!("{DIM}{label:<7}{DIM:#} {}", printable(value)));
    if let Some(id) = &failure.case_id {
        field("case", id);
    }
    if let Some(path) = &input_path {
        field("input", &path.to_string_lossy());
        let folder = files::parent_of(path).to_string_lossy();
        field("replay", &failure::replay_command(&folder, &result.solution, &result.origin));
    }
    lines
}

fn tests(result: &SolutionResult) -> Vec<String> {
    let rows = result.tests.iter().map(|test| {
        let usage = test.usage.iter().flat_map(|usage| {
            [format!("{:>7}", duration(usage.cpu_seconds)), format!("{:>8}", memory(usage.memory_bytes))]
        });
        [printable(&test.name), verdict(test.verdict)].into_iter().chain(usage).collect()
    });
    let mut lines = table(&rows.collect::<Vec<Vec<String>>>());
    let subtasks = result.subtasks.iter().map(|one| {
        vec![
            format!("subtask {}", printable(&one.name)),
            verdict(one.verdict),
            overview::points(std::slice::from_ref(one)),
        ]
    });
    lines.extend((!result.subtasks.is_empty()).then(String::new).into_iter().chain(table(&Vec::from_iter(subtasks))));
    lines.extend((!lines.is_empty()).then(String::new));
    lines
}

/// A class's table leaves out the limits and the slowest case's id, to stay narrow.
fn summary(result: &SolutionResult, is_class: bool, is_problem_named: bool) -> Vec<String> {
    let (problem, solution) = (printable(result.label()), printable(&result.solution));
    let slowest =
        result.slowest.as_ref().and_then(|test| test.usage).filter(|_| is_class && result.failures.is_empty());
    let remark = slowest.map_or_else(|| overview::remark(result), |usage| format!("slowest {}", resources(usage)));
    vec![
        verdict(result.verdict),
        if is_problem_named { String::new() } else { problem },
        solution,
        overview::tried(result),
        remark,
    ]
}
