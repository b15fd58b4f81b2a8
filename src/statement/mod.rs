//! Reads a problem statement: its samples, its limits, how outputs are compared, and the spec of its input.

use std::path::Path;
use std::time::Duration;

use crate::model::Result;
use crate::support::files;

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub samples: Vec<Sample>,
    pub time_limit: Option<Duration>,
    pub memory_limit_bytes: Option<u64>,
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
    /// The statement says to print any of several answers.
    pub has_many_answers: bool,
    pub is_interactive: bool,
    pub judge: Option<Judge>,
    file: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    AtCoder,
    Codeforces,
    Baekjoon,
    Kattis,
}

/// Whether the file's extension is one that statements have and inputs do not.
pub fn is_statement(path: &Path) -> bool {
    files::has_any_extension(path, &["html", "htm", "md", "markdown", "tex"])
}

impl Statement {
    /// `file` is the statement's name in messages.
    pub fn parse(file: &str, _text: &str) -> Result<Self> {
        Ok(Self { file: file.to_owned(), ..Self::default() })
    }

    /// Writes a spec that accepts the statement's samples and `more_samples`.
    pub fn spec(&self, _more_samples: &[&[u8]]) -> Result<String> {
        bail!("{}: no input section was found", self.file)
    }
}
