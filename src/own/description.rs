//! What a loader finds out about a user's problem: plain data, with nothing built or run.

use std::path::{Path, PathBuf};

use crate::model::{Limits, Rule};

/// The family of the fixed tests that are no samples.
pub const FIXED_FAMILY: &str = "fixed";

#[derive(Default)]
pub struct Description {
    pub recipe: String,
    /// The recipe with absolute paths.
    pub location: String,
    pub title: Option<String>,
    /// What a judge knows the problem by.
    pub uuid: Option<String>,
    /// In Markdown.
    pub statement: Option<PathBuf>,
    pub limits: Limits,
    /// Where there is no checker.
    pub rule: Rule,
    /// More than one answer may be right.
    pub is_special_judge: bool,
    /// The first gives the answers.
    pub references: Vec<ProgramFile>,
    pub rejected: Vec<ProgramFile>,
    pub generators: Vec<ProgramFile>,
    pub validator: Option<ProgramFile>,
    pub checker: Option<ProgramFile>,
    /// Folders of headers.
    pub includes: Vec<PathBuf>,
    /// Samples first.
    pub tests: Vec<FixedTest>,
    pub warnings: Vec<String>,
    /// It matters only where cases are drawn.
    pub warning_on_search: Option<String>,
}

#[derive(Clone, PartialEq)]
pub struct ProgramFile {
    pub path: PathBuf,
    /// Its name in messages.
    pub shown: String,
    /// In place of the extension's.
    pub language: Option<String>,
}

pub struct FixedTest {
    pub name: String,
    pub family: String,
    pub content: Content,
    pub answer: Option<PathBuf>,
}

pub enum Content {
    File(PathBuf),
    PrintedBy(ProgramFile),
    Empty,
}

impl ProgramFile {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), shown: path.display().to_string(), language: None }
    }
}

impl FixedTest {
    pub fn path(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path) | Content::PrintedBy(ProgramFile { path, .. }) => Some(path),
            Content::Empty => None,
        }
    }
}
