//! Where and in which layout `gen` puts a set.

use std::path::Path;

use super::Args;
use crate::export::{Destination, Format, Outcome, Rights};
use crate::files;
use crate::judge_data::{self, TestCase};
use crate::model::{Error, Problem, Result};

/// Nobody wants a folder with such a name.
const OTHER_ARCHIVES: [&str; 8] = ["7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst"];

pub struct Output {
    pub destination: Destination,
    pub format: &'static Format,
    rights: Rights,
}

impl Output {
    pub fn of(args: &Args) -> Result<Option<Self>> {
        let is_archive = |out: &&Path| OTHER_ARCHIVES.iter().any(|extension| files::has_extension(out, extension));
        if let Some(out) = args.out.as_deref().filter(is_archive) {
            return Err(Error::Usage(format!("--out {}: the only archive that is written is .zip", out.display())));
        }
        let rights = Rights::new(args.licence.unwrap_or_default(), args.rights_owner.as_deref())?;
        Ok(args.out.as_deref().map(|out| Self { destination: Destination::new(out), format: args.format, rights }))
    }

    pub fn name(&self) -> String {
        self.destination.path().to_string_lossy().into_owned()
    }

    /// Also gives what the user must still do or know.
    pub fn write(&self, problem: &dyn Problem, tests: Vec<TestCase>) -> Result<(Outcome, Vec<String>)> {
        let package = judge_data::package(problem, self.format, tests, self.rights.clone())?;
        let outcome = self.destination.write(&self.format.files(&package, &self.destination)?)?;
        Ok((outcome, self.format.advice(&package, &self.destination)?))
    }

    pub fn differences(&self, problem: &dyn Problem, tests: Vec<TestCase>) -> Result<Vec<String>> {
        let package = judge_data::package(problem, self.format, tests, self.rights.clone())?;
        self.destination.differences(&self.format.files(&package, &self.destination)?)
    }
}
