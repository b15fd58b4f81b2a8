//! Creates a report's folder, and writes the report and its repros into it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::json::json;
use super::repro_folder::{INPUT, ReproFolder};
use super::{class, gradebook, html, markdown};
use crate::model::{Failure, Origin, Report, Result, SolutionResult};
use crate::support::files::{self, slug};

pub const REPORT: &str = "report.json";
pub const PAGE: &str = "report.html";
const SUMMARY: &str = "summary.md";

pub struct Store {
    folder: PathBuf,
}

impl Store {
    /// Creates the report's folder at `out`, which must be absent or empty. By default it is a new folder under
    /// `reports/`.
    pub fn claim(out: Option<&Path>, report: &Report) -> Result<Self> {
        let folder = match out {
            Some(out) => {
                files::require_vacant(out)?;
                fs_err::create_dir_all(out)?;
                out.to_owned()
            }
            None => new_dated_folder(&report.command)?,
        };
        // Of two runs that were given the same folder, only one can create this file.
        match files::write_new(&folder.join(REPORT), &json(report)?) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(files::occupied(&folder)),
            written => Ok(written.map(|()| Self { folder })?),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn save_report(&self, report: &Report) -> io::Result<()> {
        files::write_atomically(&self.folder.join(REPORT), &json(report)?)
    }

    /// Writes the HTML pages and the Markdown summary. They quote the repros' inputs, so those must be saved first.
    pub fn save_views(&self, report: &Report) -> io::Result<()> {
        files::write_atomically(&self.folder.join(SUMMARY), markdown::render(report, &self.folder).as_bytes())?;
        for entry in class::entries(report) {
            fs_err::create_dir_all(self.folder.join(class::PAGES))?;
            let page = html::student::Page::of(report, &entry, &self.folder).html()?;
            files::write_atomically(&self.folder.join(&entry.page), page.as_bytes())?;
        }
        gradebook::save(report, &self.folder)?;
        files::write_atomically(&self.folder.join(PAGE), html::render(report, &self.folder)?.as_bytes())
    }

    /// Writes a repro's folder atomically, and returns its input's path within the report. A repro that was not saved
    /// before gets a new folder.
    pub fn save_repro(&self, result: &SolutionResult, mut repro: ReproFolder<'_>) -> io::Result<String> {
        let failure = &mut repro.record.failure;
        if failure.input.is_empty() {
            failure.input = format!("{}/{INPUT}", self.vacant_repro_folder(result));
        }
        repro.write(&self.folder.join(repro.record.failure.folder()))?;
        Ok(repro.record.failure.input)
    }

    pub fn remove_repro(&self, failure: &Failure) -> io::Result<()> {
        if failure.input.is_empty() { Ok(()) } else { fs_err::remove_dir_all(self.folder.join(failure.folder())) }
    }

    fn vacant_repro_folder(&self, result: &SolutionResult) -> String {
        let solution = match result.origin {
            Origin::Command { .. } => "command".to_owned(),
            _ => slug(Path::new(&result.solution).file_stem()),
        };
        let problem = slug(Path::new(result.label()).file_name());
        let mut names = (1_u64..).map(|number| format!("{problem}/{solution}-{number}"));
        names.find(|name| !self.folder.join(name).exists()).expect("the numbers do not run out")
    }
}

pub(super) fn new_dated_folder(command: &str) -> io::Result<PathBuf> {
    fs_err::create_dir_all("reports")?;
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let time = time.replace([':', 'Z'], "").replace('T', "-");
    let mut folder = format!("reports/{time}-{command}");
    for number in 2_u64.. {
        match fs_err::create_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                folder = format!("reports/{time}-{command}-{number}")
            }
            created => return created.map(|()| folder.into()),
        }
    }
    unreachable!("the numbers do not run out")
}
