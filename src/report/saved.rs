//! Opens a saved report or repro. It may come from anywhere, so its paths are checked.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::json::read_record;
use super::repro_folder::{INPUT, RECORD, SOURCE_COPY};
use super::store::REPORT;
use crate::model::{Failure, Origin, Report, Repro, Result};
use crate::support::files;

/// The failures of a saved run. Their `input` paths are relative to `folder`, and have been checked to stay within it.
pub struct Saved {
    pub folder: PathBuf,
    pub repros: Vec<Repro>,
    /// The whole report, or `None` if a single repro was opened.
    pub report: Option<Report>,
}

impl Saved {
    /// Opens a report's or a repro's folder, given it or any file in it.
    pub fn open(path: &Path) -> Result<Self> {
        let mut saved = Self::read(path)?;
        // Records from older releases mark a flaky failure only in a note.
        for Repro { failure, .. } in &mut saved.repros {
            failure.flaky |= failure.notes.iter().any(|note| note.starts_with("flaky:"));
        }
        saved.repros.iter().try_for_each(|repro| saved.check_paths(&repro.failure))?;
        Ok(saved)
    }

    pub fn is_in(folder: &Path) -> bool {
        [REPORT, RECORD].iter().any(|name| folder.join(name).is_file())
    }

    /// Finds the newest report with a failure, in the current folder, a folder in it, or `reports/`. A report about the
    /// program `source` is preferred.
    pub fn latest(source: Option<&Path>) -> Result<PathBuf> {
        if Self::is_in(Path::new(".")) {
            return Ok(".".into());
        }
        let folders = ["", "reports"].into_iter().flat_map(|at| files::entries_in(Path::new(at)).unwrap_or_default());
        let dated = folders.filter_map(|folder| Some((folder.join(REPORT).metadata().ok()?.modified().ok()?, folder)));
        let saved = dated.sorted().rev().filter_map(|(_, folder)| Self::read(&folder).ok());
        // Audits are skipped, since the solutions that fail in them are meant to fail.
        let failed =
            saved.filter(|it| !it.repros.is_empty() && it.report.as_ref().is_none_or(|report| report.audit.is_none()));
        let source = source.map(fs_err::canonicalize).transpose()?;
        let is_its_own = |repro: &Repro| {
            source.is_none()
                || matches!(&repro.origin, Origin::Source { path, .. } if path.canonicalize().ok() == source)
        };
        failed
            .find_or_first(|saved| saved.repros.iter().any(is_its_own))
            .map(|saved| saved.folder)
            .ok_or_else(|| usage!("no failure is saved here or under reports/; name a report's folder, or a case id"))
    }

    fn read(path: &Path) -> Result<Self> {
        let folder = if fs_err::metadata(path)?.is_dir() { path } else { files::parent_of(path) }.to_owned();
        let is_json = !path.is_dir() && files::has_extension(path, "json");
        let file = |name: &str| if is_json { path.to_owned() } else { folder.join(name) };
        if folder.join(RECORD).is_file() {
            let mut repro: Repro = read_record(&file(RECORD))?;
            repro.failure.input = INPUT.to_owned();
            return Ok(Self { folder, repros: vec![repro], report: None });
        }
        if !file(REPORT).is_file() {
            bail!("{} is not a saved run: it has no {REPORT} or {RECORD}", path.display());
        }
        let report: Report = read_record(&file(REPORT))?;
        let repros = report.results.iter().flat_map(|result| result.failures.iter().map(|one| Repro::of(result, one)));
        Ok(Self { repros: repros.collect(), folder, report: Some(report) })
    }

    fn check_paths(&self, failure: &Failure) -> Result<()> {
        if failure.input.is_empty() {
            let message = format!("a failing input could not be saved; see its notes in {REPORT}");
            bail!("{}: {message}", self.folder.display());
        }
        files::file_within(&self.folder, &failure.input)?;
        let sources = format!("{}/{SOURCE_COPY}", failure.folder());
        for entry in self.folder.join(&sources).read_dir().into_iter().flatten() {
            files::file_within(&self.folder, &format!("{sources}/{}", entry?.file_name().to_string_lossy()))?;
        }
        Ok(())
    }
}
