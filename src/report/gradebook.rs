//! Writes what goes back to Moodle or Canvas: the grades to import, and a zip of feedback to upload.

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::time::SystemTime;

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
    let Some(site) = site_of(&entries) else { return Ok(()) };
    if let Some(best) = class::best_score(report).filter(|&best| best > 0.0) {
        let graded = Vec::from_iter(entries.iter().filter(|entry| is_graded(entry, site)));
        files::write_atomically(&folder.join(GRADES), &grades(report, site, &graded, best)?)?;
    }
    let settled = entries.iter().filter(|entry| is_known(entry, site) && entry.is_settled);
    let pages = settled.map(|entry| feedback(entry, site, &Page::of(report, entry, folder)));
    let pages: Vec<_> = pages.collect::<io::Result<_>>()?;
    files::write_atomically(&folder.join(FEEDBACK), &zipped(pages.into_iter().flatten())?)
}

/// Names the students whom the teacher must grade by hand.
pub fn left_out(report: &Report) -> Vec<String> {
    let entries = class::entries(report);
    let Some(site) = site_of(&entries) else { return Vec::new() };
    entries.iter().filter(|entry| !is_graded(entry, site)).map(Entry::name).collect()
}

fn site_of(entries: &[Entry<'_>]) -> Option<Site> {
    entries.iter().find_map(|entry| entry.student.site.filter(|&site| is_known(entry, site)))
}

/// Under anonymous grading, Canvas gives ids that it does not take back.
fn is_known(Entry { student, .. }: &Entry<'_>, site: Site) -> bool {
    student.site == Some(site) && student.id.as_ref().is_some_and(|id| id.parse::<u64>().is_ok())
}

/// Work that was not judged, such as a typed text, may still be right.
fn is_graded(entry: &Entry<'_>, site: Site) -> bool {
    is_known(entry, site) && entry.is_settled && entry.result.is_some()
}

/// The grades are percentages, since the assignment's own maximum is not known.
fn grades(report: &Report, site: Site, entries: &[&Entry<'_>], best: f64) -> io::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let assignment = text(report.results.first().map_or("", |result| result.label()));
    // Moodle passes over a row if the grade that it has is newer.
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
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
                writer.write_record([&format!("Participant {id}"), &*name, &percent.to_string(), "100", &now])?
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
