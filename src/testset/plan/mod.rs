//! A plan is a TOML file that describes a set of tests as named groups of cases, each with its purpose.

mod builder;
mod read;
mod replay;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::toml_file::TomlFile;
use crate::export::{Credits, Format};
use crate::model::{Case, CaseId, Error, Result, SAMPLE_FAMILY};
use crate::problem::{FIXED_FAMILY, Problem};
use crate::spec::InputSpec;
use crate::support::files::{self, Blob};
use crate::support::text::shell_command;
pub use builder::PlanBuilder;
pub use write::{PlanFiles, files as plan_files};

/// The newest version of the file format that this release reads and writes.
const VERSION: u64 = 3;

/// The limit on the tests of one set. It is far more than any judge takes, and few enough to hold in memory.
pub const MAX_TESTS: u64 = 10_000;

const MAX_NAME_LENGTH: usize = 60;

pub struct Plan {
    pub file: TomlFile,
    version: u64,
    pub heading: Heading,
    /// The folder from which the paths of the plan's files and generators start.
    pub folder: PathBuf,
    /// The groups, with samples first and otherwise in the file's order.
    pub groups: Vec<Group>,
    /// The specs that its cases were made from, which the problem may no longer have.
    pub specs: Vec<InputSpec>,
}

/// The settings that a plan stores, so that they need not be given again.
#[derive(Clone, Default)]
pub struct Heading {
    pub format: Option<&'static Format>,
    pub credits: Credits,
    pub seed: Option<u64>,
    pub max_tests: Option<u64>,
    pub max_bytes: Option<u64>,
}

#[derive(Default)]
pub struct Group {
    pub name: String,
    pub purpose: String,
    pub is_sample: bool,
    /// The subtask of the group's cases. If there is none, each case joins the first subtask that allows it.
    pub subtask: Option<String>,
    /// Why `gen` chose the group's tests. It is `None` if the setter did.
    pub kind: Option<Kind>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A large test that was made by design.
    Breadth,
    /// It rejects a mutant or a wrong solution, or reaches a bound, as no test before it did.
    Evidence,
    /// It only adds variety, so it is the first to go when room is needed.
    Variety,
}

/// An entry's place in the plan's file: the index of its group, the key of its list, and its index there.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    group: usize,
    key: &'static str,
    index: usize,
}

pub struct Entry {
    /// The entry's byte offset in the plan's text, for error messages.
    pub offset: usize,
    pub place: Place,
    pub source: Source,
}

pub enum Source {
    Fixed(Case),
    /// An input that `gen` chose, which has yet to be checked.
    Text(Blob),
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

    /// Before version 3, a plan did not say which groups `gen` chose. They are taken to be those of generated cases.
    pub fn with_chosen_marked(mut self, problem: &Problem) -> Self {
        let is_generated = |entry: &Entry| matches!(&entry.source, Source::Id(id) if !is_of_fixed_test(problem, id));
        for group in self.groups.iter_mut().filter(|group| self.version < 3 && group.entries.iter().all(is_generated)) {
            group.kind = group.kind.or((!group.is_sample).then_some(Kind::Evidence));
        }
        self
    }

    pub fn is_of_an_earlier_spec(&self, problem: &Problem) -> bool {
        let versions = Vec::from_iter(self.specs.iter().map(|spec| spec.version));
        let has =
            |subtask: Option<&str>| problem.inputs.spec(subtask).is_none_or(|spec| versions.contains(&spec.version));
        !versions.is_empty() && !problem.subtask_names().all(has)
    }

    pub fn update_advice(&self, problem: &Problem) -> String {
        let is_named = problem.plan.as_ref().is_some_and(|path| path.display().to_string() == self.file.name);
        let plan = if is_named { vec![] } else { vec!["--plan", &self.file.name] };
        let command = shell_command([vec!["gridstress", "gen", &problem.recipe], plan, vec!["--update"]].concat());
        format!("`{command}` keeps the tests that still fit, and adds what is missing")
    }

    /// Returns the path of the folder of long inputs that lies beside the plan at `path`.
    pub fn inputs_path(path: &Path) -> PathBuf {
        Self::lock_path(path).with_extension("inputs")
    }

    /// Returns the path of the lock file that lies beside the plan at `path`.
    pub fn lock_path(path: &Path) -> PathBuf {
        match files::has_extension(path, "toml") {
            true => path.with_extension("lock"),
            false => path.with_added_extension("lock"),
        }
    }
}

/// A family that the problem no longer has may have been one of fixed tests, which only its name still shows.
fn is_of_fixed_test(problem: &Problem, id: &CaseId) -> bool {
    [SAMPLE_FAMILY, FIXED_FAMILY].contains(&&*id.family)
        || problem.families().iter().any(|family| family.is_fixed && family.name == id.family)
}

impl Kind {
    const ALL: [Self; 3] = [Self::Breadth, Self::Evidence, Self::Variety];

    fn name(self) -> &'static str {
        match self {
            Self::Breadth => "breadth",
            Self::Evidence => "evidence",
            Self::Variety => "variety",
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

    /// Gives a usable name that is not among `names`, and adds it to them.
    pub fn new_name(wanted: &str, names: &mut HashSet<String>) -> String {
        let usable = Self::usable_name(wanted);
        let numbered = (2_u32..).map(|number| format!("{}-{number}", &usable[..usable.len().min(MAX_NAME_LENGTH - 6)]));
        [usable.clone()].into_iter().chain(numbered).find(|name| names.insert(name.clone())).unwrap_or_default()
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
