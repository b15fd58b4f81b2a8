//! A plan is a TOML file that describes a set of tests as named groups of cases, each with its purpose.

mod builder;
mod read;

use std::path::{Path, PathBuf};

use super::toml_file::TomlFile;
use crate::export::{Credits, Format};
use crate::model::{Case, CaseId, Error, Result};
use crate::problem::Problem;
use crate::support::files;
pub use builder::PlanBuilder;

/// The newest version of the file format that this release reads and writes.
const VERSION: u64 = 2;

/// The limit on the tests of one set. It is far more than any judge takes, and few enough to hold in memory.
pub const MAX_TESTS: u64 = 10_000;

const MAX_NAME_LENGTH: usize = 60;

pub struct Plan {
    pub file: TomlFile,
    pub heading: Heading,
    /// The folder from which the paths of the plan's files and generators start.
    pub folder: PathBuf,
    /// The groups, with samples first and otherwise in the file's order.
    pub groups: Vec<Group>,
}

/// The export settings that a plan stores, so that they need not be given again.
#[derive(Clone, Default)]
pub struct Heading {
    pub format: Option<&'static Format>,
    pub credits: Credits,
}

pub struct Group {
    pub name: String,
    pub purpose: String,
    pub is_sample: bool,
    /// The subtask of the group's cases. If there is none, each case joins the first subtask that allows it.
    pub subtask: Option<String>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// The entry's byte offset in the plan's text, for error messages.
    pub offset: usize,
    pub source: Source,
}

pub enum Source {
    Fixed(Case),
    /// A generator's name, and its arguments.
    Command(Vec<String>),
    Id(CaseId),
    /// The first `count` cases of a family, starting at `first`, that are not in the set yet.
    Family {
        first: CaseId,
        count: u64,
    },
}

impl Plan {
    /// Opens the plan at `path`. With no path, it opens the problem's published plan or the one that its setter names.
    pub fn find(problem: &Problem, path: Option<&Path>) -> Result<Option<Self>> {
        if path.is_none()
            && let Some([text, _]) = problem.public_set
        {
            let file = TomlFile::decode(&format!("gen/{}/plan.toml", problem.label), text.as_bytes())?;
            return read::plan(problem, file, Path::new(".")).map(Some);
        }
        let Some(path) = path.or(problem.plan.as_deref()) else { return Ok(None) };
        let file = TomlFile::decode(&path.display().to_string(), &files::read_large(path)?)?;
        read::plan(problem, file, files::parent_of(path)).map(Some)
    }

    /// Makes an error about a case point at the line of the plan that asked for it.
    pub fn blame(&self, entry: &Entry, error: Error) -> Error {
        match error {
            Error::Usage(message) => self.file.error_at(entry.offset, message),
            Error::Input { error, .. } => self.file.error_at(entry.offset, error.message),
            error => error,
        }
    }

    /// Returns the path of the lock file that lies beside the plan at `path`.
    pub fn lock_path(path: &Path) -> PathBuf {
        match files::has_extension(path, "toml") {
            true => path.with_extension("lock"),
            false => path.with_added_extension("lock"),
        }
    }
}

impl Entry {
    fn size(&self) -> u64 {
        if let Source::Family { count, .. } = self.source { count } else { 1 }
    }
}

impl Group {
    /// Returns the number of tests that the group gives.
    pub fn size(&self) -> u64 {
        self.entries.iter().map(Entry::size).fold(0, u64::saturating_add)
    }

    /// Turns `name` into the nearest name that every judge accepts as part of a file name.
    fn usable_name(name: &str) -> String {
        let name = name.to_ascii_lowercase();
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && letter != '-');
        let mut usable = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        usable.truncate(MAX_NAME_LENGTH);
        if usable.is_empty() { "cases".to_owned() } else { usable }
    }
}
