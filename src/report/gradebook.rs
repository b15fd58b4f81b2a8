//! Writes what goes back to Moodle or Canvas: the grades to import, and a zip of feedback to upload.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::class::{self, Entry};
use super::html::student::Page;
use super::overview::rounded;
use super::spreadsheet::text;
use crate::model::{Report, Site};
use crate::support::files;

pub const GRADES: &str = "gradebook.csv";
pub const FEEDBACK: &str = "feedback.zip";

pub fn save(report: &Report, folder: &Path) -> io::Result<()> {
    let entries = class::entries(report);
    // Under anonymous grading, Canvas gives ids that it does not take back.
    let is_known = |entry: &&Entry<'_>| entry.student.id.as_ref().is_some_and(|id| id.parse::<u64>().is_ok());
    let Some(site) = entries.iter().filter(is_known).find_map(|entry| entry.student.site) else { return Ok(()) };
    // A grade or a page for a program that could not be judged would blame the student.
    let settled = entries.iter().filter(is_known).filter(|entry| entry.student.site == Some(site) && entry.is_settled);
    let settled = Vec::from_iter(settled);
    if let Some(best) = class::best_score(report).filter(|&best| best > 0.0) {
        files::write_atomically(&folder.join(GRADES), &grades(report, site, &settled, best)?)?;
    }
    let pages = settled.iter().map(|entry| feedback(entry, site, &Page::of(report, entry, folder)));
    let pages: Vec<_> = pages.collect::<io::Result<_>>()?;
    files::write_atomically(&folder.join(FEEDBACK), &zipped(pages.into_iter().flatten())?)
}

/// The grades are percentages, since the assignment's own maximum is not known.
fn grades(report: &Report, site: Site, entries: &[&Entry<'_>], best: f64) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let assignment = text(report.results.first().map_or("", |result| result.label()));
    match site {
        Site::Moodle => {
            writer.write_record(["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"])?
        }
        Site::Canvas => writer.write_record(["Student", "ID", "Section", &assignment])?,
    }
    for Entry { student, result, .. } in entries {
        let earned = result.and_then(|(_, result)| class::score(result)).map_or(0.0, |(earned, _)| earned);
        let (name, id, percent) =
            (text(&student.name), student.id.as_deref().unwrap_or_default(), rounded(100.0 * earned / best));
        match site {
            Site::Moodle => {
                writer.write_record([&format!("Participant {id}"), &*name, &percent.to_string(), "100", "-"])?
            }
            Site::Canvas => writer.write_record([&*name, id, "", &format!("{percent}%")])?,
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// Gives a student's file of feedback, under the name by which the site finds them.
fn feedback(entry: &Entry<'_>, site: Site, page: &Page) -> io::Result<Option<(String, Vec<u8>)>> {
    let Some(name) = entry.student.downloaded_as.clone() else { return Ok(None) };
    // Canvas shows the feedback under the name of the file that was handed in, so it must open as such a file does.
    Ok(Some(match site {
        Site::Moodle => (format!("{name}/feedback.html"), page.html()?.into()),
        Site::Canvas if files::has_extension(name.as_ref(), "zip") => {
            (name, zipped([("feedback.html".to_owned(), page.html()?.into())])?)
        }
        Site::Canvas => (name, page.text()?.into()),
    }))
}

fn zipped(all: impl IntoIterator<Item = (String, Vec<u8>)>) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in all {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
