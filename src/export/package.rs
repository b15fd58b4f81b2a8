//! Holds all that a judge may need to know of a problem, independently of any export format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Credits, Rights, Statement, TypesetStatement};
use crate::model::{Comparison, Limits, PackageFlags, Subtask, TestCase, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub name: String,
    /// The problem's UUID. If it is `None`, one is derived from the name, the owner and `identity`.
    pub uuid: Option<String>,
    /// A hash of the problem's files, unless its name alone tells it from all others.
    pub identity: Option<String>,
    /// The Kattis package whose files are carried over. They take the place of the statement and the programs here.
    pub source: Option<SourcePackage>,
    pub statement: Statement,
    /// It takes the place of all but the title of `statement`, where the format has a place for it.
    pub typeset_statement: Option<TypesetStatement>,
    pub limits: Limits,
    pub samples: Vec<TestCase>,
    pub secret: Vec<TestCase>,
    /// Validators and the checker follow the problem package format: exit 42 accepts, and 43 rejects.
    pub input_validators: Vec<ProgramFiles>,
    pub answer_validator: Option<ProgramFiles>,
    /// If there is a checker, it replaces `comparison` and `tolerance`.
    pub checker: Option<ProgramFiles>,
    /// The problem is interactive, and `checker` is its interactor.
    pub is_interactive: bool,
    /// The name and the transcript of each sample of an interactive problem.
    pub dialogues: Vec<(String, Vec<u8>)>,
    pub comparison: Comparison,
    pub tolerance: Option<f64>,
    /// Flags for the default output validator, which only the problem package formats can hold.
    pub flags: PackageFlags,
    pub accepted: Vec<ProgramFiles>,
    /// The wrong solutions, each of which fails some test.
    pub wrong: Vec<(ProgramFiles, SolutionVerdicts)>,
    /// How the solutions fare in the source, by their names in the export. One that could not be run is missing.
    pub judged: BTreeMap<String, SolutionVerdicts>,
    /// The subtasks, each with the arguments that the input validators get for its tests.
    pub subtasks: Vec<(Subtask, Vec<String>)>,
    /// The credits as the problem states them. `rights` is derived from these and from the user's flags.
    pub credits: Credits,
    pub rights: Rights,
    /// Notes for the user on how the package was put together.
    pub notes: Vec<String>,
}

/// What an export needs to know of the Kattis package that it is made from.
#[derive(Clone, Debug, Default)]
pub struct SourcePackage {
    pub root: PathBuf,
    pub is_legacy: bool,
    pub has_scores: bool,
    /// Whether a program of the package gives scores or grades.
    pub has_own_scoring: bool,
    /// Whether its output validator is in use.
    pub has_checker: bool,
    /// A part of it that DOMjudge would read otherwise than the format says.
    pub misread_by_domjudge: Option<&'static str>,
    /// Whether it limits the languages or the size of a submission.
    pub limits_submissions: bool,
    pub stated_seconds: Option<f64>,
    /// The names of its tests, such as `secret/1`.
    pub tests: Vec<String>,
    /// The group that takes a new test which belongs to no subtask.
    pub widest_group: String,
}

/// How a solution fares on a set of tests.
#[derive(Clone, Debug, Default)]
pub struct SolutionVerdicts {
    /// Each distinct failing verdict, in the order in which the tests first give it.
    pub failures: Vec<Verdict>,
    /// The points, if the problem has subtasks.
    pub points: Option<f64>,
    /// The subtasks that it passes. One of them may be worth no points.
    pub passed: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct ProgramFiles {
    pub file_name: String,
    /// The name of a folder to hold the program. Without one, only a program that has headers gets its own folder.
    pub folder: Option<String>,
    pub source: Vec<u8>,
    /// The names and contents of the other files that the program includes or imports.
    pub headers: Vec<(String, Vec<u8>)>,
}

impl ProgramFiles {
    pub fn new(file_name: &str, source: impl Into<Vec<u8>>) -> Self {
        Self { file_name: file_name.to_owned(), folder: None, source: source.into(), headers: Vec::new() }
    }

    pub fn has_subfolder(&self) -> bool {
        self.headers.iter().any(|(name, _)| name.contains('/'))
    }

    /// Gives the name of the program's own folder, if it needs one.
    pub fn folder_name(&self) -> Option<&str> {
        let stem = self.file_name.split('.').next().unwrap_or_default();
        self.folder.as_deref().or((!self.headers.is_empty()).then_some(stem))
    }
}

impl Package {
    /// Returns all tests, the samples first.
    pub fn tests(&self) -> impl Iterator<Item = &TestCase> {
        self.samples.iter().chain(&self.secret)
    }

    /// Returns a subtask's own tests, and those of the subtasks that it includes. In Polygon, a sample may be one.
    pub fn tests_of(&self, subtask: &Subtask) -> impl Iterator<Item = &TestCase> {
        self.tests().filter(|test| subtask.counts(test.subtask.as_deref()))
    }

    /// Returns the index of a test's own subtask. A sample's is left out of the package if it has no points.
    pub fn home_of(&self, test: &TestCase) -> Option<usize> {
        self.subtasks.iter().position(|(subtask, _)| Some(&subtask.name) == test.subtask.as_ref())
    }

    /// Returns the name reduced to lower-case letters and digits, which every judge accepts as an id.
    pub fn short_name(&self) -> String {
        let name: String = self.name.chars().filter(char::is_ascii_alphanumeric).collect();
        if name.is_empty() { "problem".to_owned() } else { name.to_ascii_lowercase() }
    }

    pub fn seconds(&self) -> f64 {
        self.limits.time.as_secs_f64()
    }

    pub fn mebibytes(&self) -> u64 {
        self.limits.memory_bytes.div_ceil(1 << 20)
    }

    /// The length of the longest answer, in bytes.
    pub fn longest_answer(&self) -> u64 {
        self.tests().map(|test| test.answer.length).max().unwrap_or(0)
    }

    /// Returns the output limit to set in MiB, or `None` if the judge's `default` is enough. The judges' tools want
    /// twice the length of the longest answer.
    pub fn output_limit(&self, default: u64) -> Option<u64> {
        Some((2 * self.longest_answer()).div_ceil(1 << 20)).filter(|&limit| limit > default)
    }
}
