//! Where and in which layout `gen` puts a set.

use std::path::Path;

use crate::export::{Destination, Format, Outcome, Package, Rights};
use crate::files;
use crate::model::{Error, Result};
use crate::problem::Problem;
use crate::run::time_limit;
use crate::testset::{self, TestCase};

/// Nobody wants a folder with such a name.
const OTHER_ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

pub struct Output {
    pub destination: Destination,
    pub format: &'static Format,
    rights: Rights,
}

impl Output {
    pub fn new(out: &Path, format: &'static Format, rights: Rights) -> Result<Self> {
        if OTHER_ARCHIVES.iter().any(|extension| files::has_extension(out, extension)) {
            return Err(Error::Usage(format!("--out {}: the only archive that is written is .zip", out.display())));
        }
        Ok(Self { destination: Destination::new(out), format, rights })
    }

    pub fn name(&self) -> String {
        self.destination.path().to_string_lossy().into_owned()
    }

    /// Also gives what the user must still do or know.
    pub fn write(&self, problem: &Problem, tests: Vec<TestCase>) -> Result<(Outcome, Vec<String>)> {
        let package = self.package(problem, tests)?;
        let outcome = self.destination.write(&self.format.files(&package, &self.destination)?)?;
        Ok((outcome, self.format.advice(&package, &self.destination)?))
    }

    fn package(&self, problem: &Problem, tests: Vec<TestCase>) -> Result<Package> {
        // Bare tests need no time limit.
        self.format.has_statement.then(|| time_limit::settle(problem)).transpose()?;
        testset::package(problem, self.format, tests, self.rights.clone())
    }

    pub fn differences(&self, problem: &Problem, tests: Vec<TestCase>) -> Result<Vec<String>> {
        let package = self.package(problem, tests)?;
        self.destination.differences(&self.format.files(&package, &self.destination)?)
    }
}
