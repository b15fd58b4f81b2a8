//! Writes a class's results as CSV, with a row for each student.

use std::io;
use std::path::Path;

use super::{class, overview};
use crate::model::Report;
use crate::support::files;
use crate::support::text::printable;

/// The file starts with this mark, since Excel otherwise reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spreadsheet keeps only this many digits of a number.
const MAX_DIGITS: usize = 15;

pub fn save(report: &Report, path: &Path) -> io::Result<()> {
    let subtasks =
        report.results.iter().map(|result| &result.subtasks[..]).max_by_key(|all| all.len()).unwrap_or_default();
    let most = class::best_score(report);
    let has_scores = report.results.iter().any(|result| class::score(result).is_some());
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    let heading = ["student", "verdict", "score", "out of"].map(String::from).into_iter();
    let heading = heading.chain(subtasks.iter().map(|subtask| text(&format!("subtask {}", subtask.name))));
    let has_ids = report.students.iter().any(|student| student.id.is_some());
    writer.write_record(heading.chain(["remark", "file"].map(String::from)).chain(has_ids.then(|| "id".to_owned())))?;
    for entry in class::entries(report) {
        let result = entry.result.map(|(_, result)| result);
        // The score is left empty if judging did not finish, since a zero would be no fault of the student's.
        let is_marked = has_scores && entry.is_settled;
        let mark = |earned: Option<f64>| {
            if is_marked { overview::rounded(earned.unwrap_or(0.0)).to_string() } else { String::new() }
        };
        let parts = (0..subtasks.len()).map(|index| mark(result.and_then(|it| Some(it.subtasks.get(index)?.earned))));
        let start = [
            text(&entry.student.name),
            entry.verdict().map_or_else(|| "NONE".to_owned(), |verdict| verdict.to_string()),
            mark(result.and_then(class::score).map(|(earned, _)| earned)),
            most.map(|most| most.to_string()).unwrap_or_default(),
        ];
        let id = has_ids.then(|| text(entry.student.id.as_deref().unwrap_or_default()));
        writer.write_record(
            start.into_iter().chain(parts).chain([text(&entry.remark()), text(&entry.file())]).chain(id),
        )?;
    }
    std::fs::create_dir_all(files::parent_of(path))?;
    files::write_new(path, &writer.into_inner().map_err(|error| error.into_error())?)
}

/// Prepares text for a cell. An apostrophe is put before anything that a spreadsheet would take for a formula, a date,
/// or a number that it would change.
pub fn text(cell: &str) -> String {
    let cell = printable(cell);
    let start = cell.trim_start();
    let is_kept = cell.len() <= MAX_DIGITS && !cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
    let is_numeric = start.contains(|letter: char| letter.is_ascii_digit())
        && !start.contains(|letter: char| letter.is_alphabetic() && !"eE".contains(letter));
    if start.starts_with(['=', '+', '-', '@']) || is_numeric && !is_kept { format!("'{cell}") } else { cell }
}
