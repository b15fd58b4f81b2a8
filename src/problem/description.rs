//! What a loader finds out about a user's problem: plain data, with nothing built or run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::export::Credits;
use crate::model::{ExpectedVerdict, Rule, Subtask};
use crate::problem::Conditions;
use crate::runner::Table;
use crate::support::files::Staging;

/// The family of the fixed tests that are no samples.
pub const FIXED_FAMILY: &str = "fixed";
/// The filing of a solution that is right, but slow.
pub const BRUTE_FORCE: &str = "brute-force";

#[derive(Default)]
pub struct Description {
    pub recipe: String,
    /// The recipe with absolute paths.
    pub location: String,
    pub title: Option<String>,
    /// What a judge knows the problem by.
    pub uuid: Option<String>,
    pub credits: Credits,
    pub plan: Option<PathBuf>,
    /// In Markdown.
    pub statement: Option<PathBuf>,
    pub conditions: Conditions,
    /// Where there is no checker.
    pub rule: Rule,
    /// The user or the setter asked for that rule, so no test brings another.
    pub is_rule_chosen: bool,
    /// More than one answer may be right.
    pub is_special_judge: bool,
    /// The first gives the answers.
    pub references: Vec<ProgramFile>,
    /// Every other solution, with its filing if it has one.
    pub rejected: Vec<ProgramFile>,
    pub generators: Vec<ProgramFile>,
    /// It makes inputs, and must accept each as a validator does.
    pub spec: Option<ProgramFile>,
    /// Each must accept an input.
    pub validators: Vec<ProgramFile>,
    pub checker: Option<ProgramFile>,
    pub interactor: Option<ProgramFile>,
    /// Folders of headers.
    pub includes: Vec<PathBuf>,
    /// Samples first.
    pub tests: Vec<FixedTest>,
    pub subtasks: Vec<SubtaskDefinition>,
    /// Those of groups that have no test yet.
    pub empty_groups: Vec<Arc<Arguments>>,
    /// The least time limit of the programs that are not judged, if it is not the usual one.
    pub min_jury_time: Option<Duration>,
    /// It is someone's finished work. So a new input that its right solutions disagree on is left out, where a setter
    /// would be asked to mend them, and an export gives no advice on its files.
    pub is_published: bool,
    /// The tests may have been written on Windows, and a judge would have mended their line ends.
    pub mends_line_ends: bool,
    /// Folders that hold some of these files, for as long as the problem is open.
    pub temporary_folders: Vec<Staging>,
    pub warnings: Vec<String>,
    /// It matters only where cases are drawn.
    pub warning_on_search: Option<String>,
}

#[derive(Clone, Default)]
pub struct ProgramFile {
    pub path: PathBuf,
    /// Its name in messages.
    pub shown: String,
    /// In place of the extension's.
    pub language: Option<String>,
    /// Of a validator, a checker or an interactor. Without one, its first run tells.
    pub convention: Option<Convention>,
    /// Of a generator.
    pub arguments: Vec<String>,
    /// The verdicts that a solution is expected to get.
    pub expectation: Option<ExpectedVerdict>,
    /// A solution's name in reports, where its file name would not tell it from the others.
    pub solver_name: Option<String>,
    /// The user named this validator in the place of a package's, so it knows nothing of that package's groups.
    pub ignores_groups: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// Exit code 0 accepts.
    Testlib,
    /// Exit code 42 accepts, and a checker reads the output on standard input.
    Kattis,
}

/// What a test's group asks of the validators and the checker.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// For each validator in turn.
    pub validators: Vec<Vec<String>>,
    pub checker: Vec<String>,
    /// What those mean where there is no checker.
    pub rule: Option<Rule>,
}

/// What a subtask asks of an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubtaskDefinition {
    pub subtask: Subtask,
    /// Lines to add to the spec.
    pub rules: String,
    pub arguments: Arc<Arguments>,
    /// It only depends on the subtasks that it includes, so their inputs need not obey its rules.
    pub only_depends: bool,
}

/// Who supplied a fixed test, which decides what it is checked against.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Supplier {
    /// The validators rule on its input, and the reference must agree with its answer.
    #[default]
    Setter,
    /// The same, but it is a statement's sample, and may be too large for a brute force.
    Contestant,
    /// A judge takes it as it stands, so neither a validator nor the reference rules on it.
    Judge,
}

#[derive(Default)]
pub struct FixedTest {
    pub supplier: Supplier,
    pub name: String,
    /// The name of its input in messages.
    pub shown: String,
    pub family: String,
    pub subtask: Option<String>,
    pub content: Content,
    /// With its name in messages.
    pub answer: Option<(PathBuf, String)>,
    pub arguments: Arc<Arguments>,
}

#[derive(Default)]
pub enum Content {
    File(PathBuf),
    /// With these arguments.
    PrintedBy(Box<ProgramFile>, Vec<String>),
    #[default]
    Empty,
}

impl Description {
    /// Whether a new input can be judged at all.
    pub fn has_answers(&self) -> bool {
        !self.references.is_empty() || self.interactor_decides()
    }

    pub fn tests_from(&self, supplier: Supplier) -> impl DoubleEndedIterator<Item = &FixedTest> + Clone {
        self.tests.iter().filter(move |test| test.supplier == supplier)
    }

    /// No output is left to judge, so no answer is needed.
    pub fn interactor_decides(&self) -> bool {
        self.interactor.is_some() && self.checker.is_none()
    }
}

impl ProgramFile {
    pub fn is_brute_force(&self) -> bool {
        self.expectation.as_ref().is_some_and(|expectation| expectation.name == BRUTE_FORCE)
    }

    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), shown: path.display().to_string(), ..Self::default() }
    }

    /// A file's name, or else a command with one in it, such as `python3 gen.py 5`. We choose the interpreter.
    pub fn commanded(typed: &Path) -> Self {
        let words = typed.to_str().filter(|_| !typed.exists()).and_then(shlex::split).unwrap_or_default();
        match words.iter().position(|word| is_named_like_a_source(Path::new(word))) {
            Some(index) => Self { arguments: words[index + 1..].to_vec(), ..Self::at(Path::new(&words[index])) },
            None => Self::at(typed),
        }
    }
}

impl FixedTest {
    pub fn path(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path) => Some(path),
            Content::PrintedBy(program, _) => Some(&program.path),
            Content::Empty => None,
        }
    }
}

pub fn is_named_like_a_source(path: &Path) -> bool {
    Table::get().is_ok_and(|table| table.of_file(path).is_some())
}
