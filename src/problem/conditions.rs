//! How a problem's judge runs a solution.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::model::{Limits, Result, RunSettings};
use crate::runner::{self, BuildOptions, Executable, Language, Refusal, Table};
use crate::support::files;

/// For a solution whose time the limit is to follow from.
const UNMEASURED: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Conditions {
    /// Its time does not count where there is a derivation.
    pub stated: Limits,
    /// A program that prints more gets OLE.
    pub output_bytes: u64,
    /// No language gets an allowance.
    pub is_exact: bool,
    pub prefers_pypy: bool,
    /// The files that a solution reads and writes.
    pub files: RunSettings,
    /// Folders whose files join each solution, by the name of its language or `default`.
    pub included: Vec<(String, PathBuf)>,
    pub derivation: Option<Derivation>,
}

/// The time limit is a multiple of the slowest right run, rounded up to a step.
#[derive(Clone)]
pub struct Derivation {
    pub factor: f64,
    pub step_seconds: f64,
    pub result: Arc<OnceLock<Duration>>,
}

impl Default for Conditions {
    fn default() -> Self {
        let (stated, files, included) = Default::default();
        Self { stated, output_bytes: 64 << 20, is_exact: false, prefers_pypy: false, files, included, derivation: None }
    }
}

impl Conditions {
    /// Before any allowance.
    pub fn limits(&self) -> Limits {
        let derived = |derivation: &Derivation| derivation.result.get().copied().unwrap_or(UNMEASURED);
        Limits { time: self.derivation.as_ref().map_or(self.stated.time, derived), ..self.stated }
    }

    /// The derivation, if it has yet to be made.
    pub fn pending(&self) -> Option<&Derivation> {
        self.derivation.as_ref().filter(|derivation| derivation.result.get().is_none())
    }

    /// Spares the measurement.
    pub fn assume_time(&self, seconds: Option<f64>) {
        if let Some((pending, time)) = self.pending().zip(seconds.and_then(Limits::saved_time)) {
            pending.result.get_or_init(|| time);
        }
    }

    /// The user's limits get no allowance.
    pub fn limits_for(&self, language: Option<&Language>, is_sanitized: bool, asked: &RunSettings) -> Limits {
        let allowed =
            language.filter(|_| !self.is_exact).map_or(self.limits(), |language| language.allow(self.limits()));
        let allowed = if is_sanitized { allowed.sanitized(10) } else { allowed };
        Limits {
            time: asked.time_limit_seconds.map_or(allowed.time, Duration::from_secs_f64),
            memory_bytes: asked.memory_limit_bytes.unwrap_or(allowed.memory_bytes),
        }
    }

    /// Builds a solution, with the files that the judge adds to it.
    pub fn build(
        &self,
        path: &Path,
        language: &'static Language,
        options: &BuildOptions,
    ) -> Result<Result<Executable, Refusal>> {
        let table = Table::get()?;
        let is_meant =
            |name: &str| name == "default" || table.named(name).is_ok_and(|one| one.extensions == language.extensions);
        let folders = self.included.iter().filter(|(name, _)| is_meant(name)).map(|(_, folder)| folder.as_path());
        if folders.clone().next().is_none() {
            return runner::build(path, language, options);
        }
        let together = tempfile::tempdir()?;
        for part in [path].into_iter().chain(folders) {
            let (home, sources) = if part.is_dir() {
                (part, files::files_under(part)?)
            } else {
                (part.parent().unwrap_or(part), vec![part.to_owned()])
            };
            for source in sources {
                let copy = together.path().join(source.strip_prefix(home).unwrap_or(&source));
                fs_err::create_dir_all(files::parent_of(&copy))?;
                fs_err::write(copy, files::read(&source)?)?;
            }
        }
        runner::build(together.path(), language, options)
    }

    /// What the judge runs a file of this language with, or the reason why that is not to be had here.
    pub fn language_for(&self, language: &'static Language) -> (&'static Language, Option<&'static str>) {
        let pypy = Table::get().ok().and_then(|table| table.languages.get("pypy"));
        match pypy.filter(|_| self.prefers_pypy && language.name == "python") {
            Some(pypy) if runner::missing_tool(pypy).is_none() => (pypy, None),
            Some(_) => {
                (language, Some("warning: Python ran on CPython, which is slower than the judge's PyPy; install pypy3"))
            }
            None => (language, None),
        }
    }
}
