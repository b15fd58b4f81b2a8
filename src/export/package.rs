//! All that a judge may want to know of a problem, in no judge's layout.

use super::{Credits, Rights, Statement};
use crate::model::{Comparison, Limits, PackageFlags, Subtask, TestCase, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Package {
    pub name: String,
    /// Without one, it follows from the name and the owner.
    pub uuid: Option<String>,
    pub statement: Statement,
    pub limits: Limits,
    pub samples: Vec<TestCase>,
    pub secret: Vec<TestCase>,
    /// Validators and the checker follow the problem package format: exit 42 accepts, and 43 rejects.
    pub input_validators: Vec<ProgramFiles>,
    pub answer_validator: Option<ProgramFiles>,
    /// Takes the place of the comparison and the tolerance.
    pub checker: Option<ProgramFiles>,
    /// The checker talks to the submission.
    pub is_interactive: bool,
    /// Of the samples of such a problem, by their names.
    pub dialogues: Vec<(String, Vec<u8>)>,
    pub comparison: Comparison,
    pub tolerance: Option<f64>,
    /// Only a problem package can hold these.
    pub flags: PackageFlags,
    pub accepted: Vec<ProgramFiles>,
    /// Each fails some test.
    pub wrong: Vec<(ProgramFiles, Standing)>,
    /// With the arguments that the input validators get for each.
    pub subtasks: Vec<(Subtask, Vec<String>)>,
    /// What the problem itself states. The rights follow from them and from the user's.
    pub credits: Credits,
    pub rights: Rights,
    /// What the user should know of how it was put together.
    pub notes: Vec<String>,
}

/// How a solution fares on a set of tests.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Each kind once, in the order of the tests.
    pub failures: Vec<Verdict>,
    pub earns_points: bool,
}

#[derive(Clone, Debug)]
pub struct ProgramFiles {
    pub file_name: String,
    /// A folder of its own, which otherwise only a program with headers gets.
    pub folder: Option<String>,
    pub source: Vec<u8>,
    /// The names and contents of the files that it includes.
    pub headers: Vec<(String, Vec<u8>)>,
}

impl ProgramFiles {
    pub fn new(file_name: &str, source: impl Into<Vec<u8>>) -> Self {
        Self { file_name: file_name.to_owned(), folder: None, source: source.into(), headers: Vec::new() }
    }
}

impl Package {
    /// Samples first.
    pub fn tests(&self) -> impl Iterator<Item = &TestCase> {
        self.samples.iter().chain(&self.secret)
    }

    /// A subtask's own, and those of the subtasks that it includes.
    pub fn tests_of(&self, subtask: &Subtask) -> impl Iterator<Item = &TestCase> {
        self.secret.iter().filter(|test| subtask.counts(test.subtask.as_deref()))
    }

    /// The name in lower-case letters and digits, which every judge takes as an id.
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

    /// In MiB, if a judge's `default` is too low. The judges' tools want twice the longest answer.
    pub fn output_limit(&self, default: u64) -> Option<u64> {
        let longest = self.tests().map(|test| test.answer.length).max()?;
        Some((2 * longest).div_ceil(1 << 20)).filter(|&limit| limit > default)
    }
}
