//! All that a judge may want to know of a problem, in no judge's layout.

use std::str::FromStr;

use super::Statement;
use crate::files::Blob;
use crate::model::{Comparison, Error, Limits, PackageFlags, Result};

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
    pub comparison: Comparison,
    pub tolerance: Option<f64>,
    /// Only a problem package can hold these.
    pub flags: PackageFlags,
    pub accepted: Vec<ProgramFiles>,
    /// Each gets a wrong answer on some test.
    pub wrong: Vec<ProgramFiles>,
    pub rights: Rights,
    /// What the user should know of how it was put together.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct TestCase {
    /// Unique in its set. In a package, names sort as strings in the order of the tests.
    pub name: String,
    /// The statement shows this test.
    pub is_sample: bool,
    pub purpose: String,
    pub input: Blob,
    pub answer: Blob,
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

#[derive(Clone, Debug, Default)]
pub struct Rights {
    pub licence: Licence,
    pub owner: Option<String>,
}

impl Rights {
    /// Applies the problem package format's rules on which licences have an owner.
    pub fn new(licence: Licence, owner: Option<&str>) -> Result<Self> {
        let owner = owner.map(str::trim);
        let mistake = match (licence, owner) {
            (_, Some(owner)) if owner.is_empty() || owner.contains(char::is_control) => {
                "--rights-owner takes a name, on one line".to_owned()
            }
            (Licence::PublicDomain, Some(_)) => "a public-domain problem has no owner; drop --rights-owner".to_owned(),
            (Licence::Owned(name), None) => format!("licence `{name}` needs an owner; add --rights-owner NAME"),
            _ => return Ok(Self { licence, owner: owner.map(str::to_owned) }),
        };
        Err(Error::Usage(mistake))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Licence {
    #[default]
    Unknown,
    PublicDomain,
    Owned(&'static str),
}

impl Licence {
    const ALL: [Self; 7] = [
        Self::Unknown,
        Self::PublicDomain,
        Self::Owned("cc0"),
        Self::Owned("cc by"),
        Self::Owned("cc by-sa"),
        Self::Owned("educational"),
        Self::Owned("permission"),
    ];

    /// As `problem.yaml` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::PublicDomain => "public domain",
            Self::Owned(name) => name,
        }
    }
}

impl FromStr for Licence {
    type Err = Error;

    /// Takes `CC-BY-SA` for `cc by-sa`. A near miss is never guessed: it would be another licence.
    fn from_str(text: &str) -> Result<Self> {
        let bare = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
        Self::ALL.into_iter().find(|licence| bare(licence.name()) == bare(text)).ok_or_else(|| {
            Error::Usage(format!("problem packages take one of: {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}
