//! What a loader finds out about a user's problem: plain data, with nothing built or run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::export::{Credits, SourcePackage, TypesetStatement};
use crate::model::{BRUTE_FORCE, ExpectedVerdict, Grading, Result, Rule, Subtask};
use crate::problem::Conditions;
use crate::runner::{Passes, Table};
use crate::support::files::{self, Staging};

/// The family of the fixed tests that are not samples.
pub const FIXED_FAMILY: &str = "fixed";

#[derive(Default)]
pub struct Description {
    /// The text that opens the problem again when it is given as `PROBLEM`.
    pub recipe: String,
    /// The same as `recipe`, but with absolute paths.
    pub location: String,
    /// The problem folder, or the package's folder.
    pub folder: Option<PathBuf>,
    pub title: Option<String>,
    /// The id by which a judge knows the problem.
    pub uuid: Option<String>,
    pub credits: Credits,
    pub plan: Option<PathBuf>,
    /// The file of the statement, in Markdown.
    pub statement: Option<PathBuf>,
    /// A folder's or a package's statement in any format, from which a spec may be read.
    pub own_statement: Option<ProgramFile>,
    /// The spec was read from a statement. A later release may read another, so its cases have no ids.
    pub is_spec_from_statement: bool,
    /// Why a statement gave no spec, and what the user can do about it.
    pub unsettled_statement: Option<String>,
    pub conditions: Conditions,
    /// A folder's metadata or cph's file gives the limits, so a statement's are not taken.
    pub has_stated_limits: bool,
    /// How outputs are compared if there is no checker.
    pub rule: Rule,
    /// Whether the user or the setter chose `rule`, in which case no test group overrides it.
    pub is_rule_chosen: bool,
    /// If more than one answer may be right, this says how that is known.
    pub many_answers: Option<String>,
    /// The right solutions. The first one is the reference, which gives the answers.
    pub references: Vec<ProgramFile>,
    /// Whether the user chose the reference, so that no other right solution may take its place.
    pub is_reference_chosen: bool,
    /// Every other solution, with its expected verdict if it has one.
    pub rejected: Vec<ProgramFile>,
    pub generators: Vec<ProgramFile>,
    /// The input spec, which both generates inputs and validates them.
    pub spec: Option<ProgramFile>,
    /// An input is valid only if all of these accept it.
    pub validators: Vec<ProgramFile>,
    /// The name of a package's validator that cannot run here, if it has one.
    pub unusable_validator: Option<String>,
    pub checker: Option<ProgramFile>,
    /// The output validator of a multi-pass problem counts as one too, since it has the solution run.
    pub interactor: Option<ProgramFile>,
    pub passes: Passes,
    /// The rules by which a Kattis package adds up the results of its tests.
    pub grading: Option<Grading>,
    pub grader: Option<ProgramFile>,
    /// Says which of its tests a package lacks, if it has only some of them.
    pub missing_tests: Option<String>,
    /// The files of a Kattis package, which an export carries over.
    pub source: Option<SourcePackage>,
    /// A Polygon package's statement, which an export carries over.
    pub typeset_statement: Option<TypesetStatement>,
    /// Folders in which the compiler looks for headers.
    pub includes: Vec<PathBuf>,
    /// The fixed tests, with the samples first.
    pub tests: Vec<FixedTest>,
    pub subtasks: Vec<SubtaskDefinition>,
    /// The arguments of the test groups that have no test yet.
    pub empty_groups: Vec<Arc<Arguments>>,
    /// Where a new secret test may belong, the widest group last.
    pub test_folders: Vec<TestFolder>,
    /// The minimum time limit of the jury's programs, if it is not `MIN_JURY_TIME`.
    pub min_jury_time: Option<Duration>,
    /// Whether the problem is someone else's finished work, which the user cannot mend. A new input that its right
    /// solutions disagree on is then left out without an error, and an export gives no advice on its files.
    pub is_published: bool,
    /// The tests may have been written on Windows, and a judge would have mended their line ends.
    pub mends_line_ends: bool,
    /// Folders that hold some of these files, for as long as the problem is open.
    pub temporary_folders: Vec<Staging>,
    pub warnings: Vec<String>,
    /// Why a file that looks meant for the problem is not used. The problem is not opened if there is any.
    pub unused: Vec<String>,
}

#[derive(Clone, Default)]
pub struct ProgramFile {
    pub path: PathBuf,
    /// The program's name in messages.
    pub shown: String,
    /// The program's language, if it is not to be taken from the extension.
    pub language: Option<String>,
    /// The file within the program's folder at which it starts, if its package names one.
    pub entry_point: Option<PathBuf>,
    /// The calling convention of a validator, a checker or an interactor. If it is `None`, the first run reveals it.
    pub convention: Option<Convention>,
    /// The arguments of a generator, other than the seed.
    pub arguments: Vec<String>,
    /// The verdicts that a solution is expected to get.
    pub expectation: Option<ExpectedVerdict>,
    /// A solution's name in reports, where its file name would not tell it from the others.
    pub solver_name: Option<String>,
    /// Whether the user gave this validator in place of a package's own, so that it must not get the test groups'
    /// arguments.
    pub ignores_groups: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Exit code 0 accepts.
    Testlib,
    /// Exit code 42 accepts, and a checker reads the output on standard input.
    Kattis,
}

/// What a test's group asks of the validators and the checker.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// The arguments of each validator, in the order of `Description::validators`.
    pub validators: Vec<Vec<String>>,
    pub checker: Vec<String>,
    /// The comparison that the checker's arguments ask for, which applies if there is no checker.
    pub rule: Option<Rule>,
    /// The score of a best output, if the checker or the interactor gives scores and that is known.
    pub worth: Option<f64>,
}

/// A folder of secret tests.
#[derive(Clone, Default)]
pub struct TestFolder {
    /// It is `None` if nothing can be added there, as in an archive.
    pub path: Option<PathBuf>,
    /// Its path from the folder that holds all secret tests.
    pub group: PathBuf,
    pub arguments: Arc<Arguments>,
    pub answer_extension: &'static str,
}

/// What a subtask asks of an input.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubtaskDefinition {
    pub subtask: Subtask,
    /// Lines to add to the spec.
    pub rules: String,
    /// What the statement says of it, in Markdown.
    pub description: Option<String>,
    pub arguments: Arc<Arguments>,
}

/// Who supplied a fixed test, which decides what it is checked against.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Supplier {
    /// The validators must accept the input, and the reference must agree with the answer.
    #[default]
    Setter,
    /// As for `Setter`, but the test is a statement's sample, and may be too large for a brute force.
    Contestant,
    /// The test is used as a judge would use it, without a check by a validator or the reference.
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
    /// The path of the answer file, and its name in messages.
    pub answer: Option<(PathBuf, String)>,
    pub arguments: Arc<Arguments>,
}

#[derive(Default)]
pub enum Content {
    File(PathBuf),
    /// The input is what this program prints when run with these arguments.
    PrintedBy(Box<ProgramFile>, Vec<String>),
    /// The input is the file of this name, among those that the program writes when run with these arguments.
    WrittenBy(Box<ProgramFile>, Vec<String>, String),
    #[default]
    Empty,
}

impl Description {
    /// Whether a new input can be judged at all.
    pub fn has_answers(&self) -> bool {
        !self.references.is_empty() || self.interactor.is_some() || self.checker.is_some()
    }

    /// Whether a spec can be drafted from the tests and a validator. Such a draft is preferred to one read from the
    /// problem's own statement, since the validator may know rules that the statement leaves to its story.
    pub fn can_draft_spec(&self) -> bool {
        let can_judge = !self.references.is_empty() && (self.checker.is_some() || self.many_answers.is_none());
        let has_inputs = self.tests.iter().any(|test| !matches!(test.content, Content::Empty));
        can_judge && has_inputs && !self.validators.is_empty()
    }

    pub fn tests_from(&self, supplier: Supplier) -> impl DoubleEndedIterator<Item = &FixedTest> + Clone {
        self.tests.iter().filter(move |test| test.supplier == supplier)
    }

    pub fn programs(&self) -> impl Iterator<Item = &ProgramFile> {
        let Self { references, rejected, generators, validators, checker, interactor, grader, .. } = self;
        let solutions = references.iter().chain(rejected);
        solutions.chain(generators).chain(validators).chain(checker).chain(interactor).chain(grader)
    }

    /// Whether the interactor alone gives the verdict, so that no answer is needed.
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

    /// Finds the source that the first word of a generator's command names, with or without its extension. It is
    /// looked for in each of `folders`, and then among the `known` programs.
    pub fn named(name: &str, folders: &[&Path], known: &[Self]) -> Result<Option<Self>> {
        let wanted = PathBuf::from(name.replace('\\', "/"));
        let sources_in = |folder: &&Path| {
            let paths = files::entries_in(files::parent_of(&folder.join(&wanted))).unwrap_or_default().into_iter();
            Vec::from_iter(paths.filter(|path| is_named_like_a_source(path)).map(|path| Self::at(&path)))
        };
        let is_named = |file: &Self| {
            let mut names = [file.path.file_name(), file.path.file_stem()].into_iter().flatten();
            names.any(|actual| wanted.file_name().is_some_and(|name| name.eq_ignore_ascii_case(actual)))
        };
        let places = folders.iter().map(sources_in).chain([known.to_vec()]);
        let found =
            places.map(|files| Vec::from_iter(files.into_iter().filter(is_named))).find(|found| !found.is_empty());
        match found.as_deref() {
            Some([a, b, ..]) => Err(usage!("`{name}` may be {} or {}; add its extension", a.shown, b.shown)),
            found => Ok(found.and_then(<[Self]>::first).cloned()),
        }
    }

    /// Reads a file name, or else a command that contains one, such as `python3 gen.py 5`. Words before the file name
    /// are dropped, since we choose the interpreter.
    pub fn commanded(typed: &Path) -> Self {
        let words = typed.to_str().filter(|_| !typed.exists()).and_then(shlex::split).unwrap_or_default();
        let source = words.iter().position(|word| is_named_like_a_source(Path::new(word)));
        let Some(index) = source else { return Self::at(typed) };
        Self { arguments: words[index + 1..].to_vec(), ..Self::at(Path::new(&words[index])) }
    }
}

impl Content {
    /// The arguments of the generator, if there is one.
    pub fn arguments(&self) -> &[String] {
        match self {
            Self::PrintedBy(_, arguments) | Self::WrittenBy(_, arguments, _) => arguments,
            Self::File(_) | Self::Empty => &[],
        }
    }
}

impl FixedTest {
    /// The files of the input and the answer.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.path().into_iter().chain(self.answer.iter().map(|(path, _)| &**path))
    }

    pub fn path(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path) => Some(path),
            Content::PrintedBy(program, _) | Content::WrittenBy(program, ..) => Some(&program.path),
            Content::Empty => None,
        }
    }
}

/// Splits a generator's command as a shell would. No shell runs it, so redirections are refused.
pub fn command_words(line: &str) -> Result<Vec<String>, &'static str> {
    match shlex::split(line).ok_or("this command has an unclosed quote")? {
        words if words.is_empty() => Err("this command is empty"),
        words if words.iter().any(|word| word.starts_with('>') || ["<", "|"].contains(&&**word)) => {
            Err("what the generator prints is the test, so leave out `>` and the like")
        }
        words => Ok(words),
    }
}

/// Whether a test's name says that it is a sample, as `sample2` and `sample/big` do and `downsample_big` does not. A
/// sample is published, so any other word in the name keeps the test secret.
pub fn is_named_like_a_sample(name: &str) -> bool {
    let is_sample = |text: &str| {
        let words = Vec::from_iter(text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.len() > 1));
        let others = ["test", "tests", "case", "cases", "testcase", "in", "input", "txt", "data"];
        let says_sample = |word: &str| ["sample", "samples"].contains(&word);
        words.iter().any(|word| says_sample(word))
            && words.iter().all(|word| says_sample(word) || others.contains(word))
    };
    let name = name.to_lowercase();
    !name.split('/').any(|part| ["secret", "hidden"].contains(&part)) && name.split('/').any(is_sample)
}

pub fn is_named_like_a_source(path: &Path) -> bool {
    Table::get().is_ok_and(|table| table.of_file(path).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_has_no_other_word_in_its_name() {
        for name in ["sample", "Sample2", "01-sample", "testcase_sample_1.txt", "sample-a", "data/sample/big"] {
            assert!(is_named_like_a_sample(name), "{name}");
        }
        for name in ["1", "anti_sample", "downsample_big", "sample_killer", "sampler", "secret/sample", "not-sample/1"]
        {
            assert!(!is_named_like_a_sample(name), "{name}");
        }
    }
}
