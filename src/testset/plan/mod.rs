//! A plan: named groups of cases, each with its purpose.

mod draft;
mod read;

use std::path::{Path, PathBuf};

use super::toml_file::TomlFile;
use crate::files;
use crate::model::{Case, CaseId, Result};
use crate::problem::Problem;
pub use draft::Draft;

/// The newest version of the format.
const VERSION: u64 = 1;

/// Far more than any judge takes, and few enough to hold in memory.
pub const MOST_TESTS: u64 = 10_000;

const LONGEST_NAME: usize = 60;

pub struct Plan {
    pub file: TomlFile,
    /// Samples first, and otherwise in the file's order.
    pub groups: Vec<Group>,
}

pub struct Group {
    pub name: String,
    pub purpose: String,
    pub is_sample: bool,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// Where the plan's text asks for it.
    pub offset: usize,
    pub source: Source,
}

pub enum Source {
    Fixed(Case),
    Id(CaseId),
    /// The first `count` cases from this id on that the set does not hold yet.
    Family {
        first: CaseId,
        count: u64,
    },
}

impl Plan {
    pub fn open(problem: &Problem, path: &Path) -> Result<Self> {
        let file = TomlFile::decode(&path.display().to_string(), &files::read(path)?)?;
        read::plan(problem, file, files::parent_of(path))
    }

    pub fn public(problem: &Problem) -> Result<Option<Self>> {
        let Some([text, _]) = problem.public_set else { return Ok(None) };
        let file = TomlFile::decode(&format!("gen/{}/plan.toml", problem.label), text.as_bytes())?;
        read::plan(problem, file, Path::new(".")).map(Some)
    }

    /// A plan's lock lies beside it.
    pub fn lock_path(path: &Path) -> PathBuf {
        match files::has_extension(path, "toml") {
            true => path.with_extension("lock"),
            false => path.with_added_extension("lock"),
        }
    }
}

impl Group {
    /// How many tests it gives.
    fn size(&self) -> u64 {
        let size = |entry: &Entry| if let Source::Family { count, .. } = entry.source { count } else { 1 };
        self.entries.iter().map(size).fold(0, u64::saturating_add)
    }

    /// The nearest name that every judge takes as part of a file name.
    fn usable_name(name: &str) -> String {
        let name = name.to_ascii_lowercase();
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_' && letter != '-');
        let mut usable = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        usable.truncate(LONGEST_NAME);
        if usable.is_empty() { "cases".to_owned() } else { usable }
    }
}
