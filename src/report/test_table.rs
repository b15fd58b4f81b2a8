//! Shows a set of judge data as a table: each test, and each solution's verdict and time on it.

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::html::tests_page;
use super::store::new_dated_folder;
use crate::model::{Result, Strength, TestResult, TestRow, Verdict};
use crate::support::files;
use crate::support::text::{printable, table};

const BOLD: Style = Style::new().bold();
/// The columns of free text, by their indices. On a terminal they are cut to fit, but not below `MIN_WIDTH`.
const SIZES: usize = 1;
const SHAPE: usize = 2;
const MIN_WIDTH: usize = 16;

/// Renders the table for the terminal. The tests of each subtask stand under its name.
pub fn render(Strength { tests, solutions, .. }: &Strength) -> String {
    if tests.is_empty() {
        return String::new();
    }
    let numbers = (1..=solutions.len()).map(|number| number.to_string());
    let heading =
        ["test", "sizes", "shape", "answer"].map(String::from).into_iter().chain(numbers).chain(["purpose".into()]);
    let row = |(index, test): (usize, &TestRow)| {
        let sizes = if test.sizes.is_empty() { bytesize::ByteSize(test.bytes).to_string() } else { test.sizes.clone() };
        let texts = [&test.name, &sizes, &test.shape, &test.answer].map(|text| printable(text));
        texts
            .into_iter()
            .chain(solutions.iter().map(|one| cell(&one.tests[index])))
            .chain([printable(&test.purpose)])
            .collect()
    };
    let mut rows: Vec<Vec<String>> = [heading.collect()].into_iter().chain(tests.iter().enumerate().map(row)).collect();
    if let Some((_, width)) = console::Term::stdout().size_checked() {
        fit(&mut rows, width.into());
    }
    let mut lines = table(&rows).into_iter();
    let mut text: String =
        (1..).zip(solutions).map(|(number, one)| format!("{number} {}\n", printable(&one.solution))).collect();
    text += &format!("{BOLD}{}{BOLD:#}\n", lines.next().unwrap_or_default());
    for part in tests.chunk_by(|a, b| a.subtask == b.subtask) {
        text.extend(part[0].subtask.iter().map(|name| format!("{BOLD}subtask {}{BOLD:#}\n", printable(name))));
        text.extend(lines.by_ref().take(part.len()).map(|line| line + "\n"));
    }
    text + "\n"
}

/// Shows the CPU seconds of a run, with its verdict unless that is AC.
fn cell(result: &TestResult) -> String {
    let (seconds, red) = (result.usage.map_or(0.0, |usage| usage.cpu_seconds), AnsiColor::Red.on_default());
    match result.verdict {
        Verdict::Skipped => "-".to_owned(),
        Verdict::Accepted => format!("{seconds:.2}"),
        verdict => format!("{red}{verdict} {seconds:.1}{red:#}"),
    }
}

/// Cuts the purposes, then the shapes and then the sizes, until the rows fit or are as narrow as is of any use.
fn fit(rows: &mut [Vec<String>], width: usize) {
    let widest = |rows: &[Vec<String>], column: usize| {
        rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0)
    };
    let columns = rows[0].len();
    for column in [columns - 1, SHAPE, SIZES] {
        let excess = (0..columns).map(|column| widest(rows, column) + 2).sum::<usize>().saturating_sub(width + 2);
        let allowed = widest(rows, column).saturating_sub(excess).max(MIN_WIDTH);
        rows.iter_mut().for_each(|row| row[column] = console::truncate_str(&row[column], allowed, "…").into_owned());
    }
}

/// Writes the page in a new folder under `reports/`, unless that lies within `out`, which holds the set alone.
pub fn save_page(
    problem: &str,
    strength: &Strength,
    time_limit: Duration,
    notes: &[String],
    out: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let out = out.map(path::absolute).transpose()?;
    if strength.tests.is_empty()
        || path::absolute("reports").is_ok_and(|ours| out.is_some_and(|out| ours.starts_with(out)))
    {
        return Ok(None);
    }
    let path = new_dated_folder("gen")?.join("tests.html");
    files::write_new(&path, tests_page::render(problem, strength, time_limit, notes)?.as_bytes())?;
    Ok(Some(path))
}
