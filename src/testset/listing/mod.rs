//! Finds the tests in anyone's folder, in the layouts that judges, contestants' tools and olympiads write.

pub mod cph;
mod marks;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::files::{self, Staging};
use crate::model::{Error, Limits, Result};

/// In a problem package these hold files that are not tests.
const NOT_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

#[derive(Default)]
pub struct Listing {
    /// In natural order: `2` before `10`.
    pub tests: Vec<TestFiles>,
    /// Each with the reason.
    pub passed_over: Vec<(String, &'static str)>,
    /// Where the layout states them.
    pub limits: Option<Limits>,
    /// Holds the files of tests that have none of their own.
    pub staged: Option<Staging>,
}

pub struct TestFiles {
    /// The input's path within the folder, without what marks it as an input.
    pub name: String,
    pub input: TestFile,
    pub answer: Option<TestFile>,
}

pub struct TestFile {
    pub path: PathBuf,
    /// Its name in messages.
    pub shown: String,
}

impl From<PathBuf> for TestFile {
    fn from(path: PathBuf) -> Self {
        Self { shown: path.display().to_string(), path }
    }
}

impl Listing {
    /// `place` is a folder, which is read to any depth, one input, or a file of cph's.
    pub fn at(place: &Path) -> Result<Self> {
        let shown = place.display();
        if cph::is_one(place) {
            return cph::list(place);
        } else if place.is_file() {
            let mut tests = Self::directly_in(place.parent().unwrap_or(place))?.tests;
            tests.retain(|test| test.input.path.file_name() == place.file_name());
            let hint = if files::has_extension(place, "zip") { "unpack it first" } else { "name the folder of tests" };
            let listing = Some(Self { tests, ..Self::default() }).filter(|listing| !listing.tests.is_empty());
            return listing.ok_or_else(|| Error::Usage(format!("{shown} is not a folder; {hint}")));
        }
        let listing = Self::under(place)?;
        match &cph::files_in(place)[..] {
            _ if !listing.tests.is_empty() => Ok(listing),
            [only] => cph::list(only),
            [a, b, ..] => Err(Error::Usage(format!(
                "{shown} holds the tests of several programs, such as {} and {}; name one of those files",
                a.display(),
                b.display()
            ))),
            [] => {
                let example = listing.passed_over.first().map(|(path, cause)| format!("\n{path} {cause}"));
                Err(Error::Usage(format!(
                    "{shown} holds no tests; a test is a pair of files, such as 1.in and 1.out, in1.txt and ans1.txt, \
                     or 01 and 01.a{}",
                    example.unwrap_or_default()
                )))
            }
        }
    }

    /// At any depth. There may be none.
    pub fn under(folder: &Path) -> Result<Self> {
        let is_wanted = |path: &PathBuf| {
            let folders = path.strip_prefix(folder).ok().and_then(Path::parent).unwrap_or(Path::new(""));
            !folders.starts_with("reports") && !folders.iter().any(|part| NOT_TESTS.iter().any(|name| part == *name))
        };
        Ok(Self::among(folder, files::entries_under(folder)?.into_iter().filter(is_wanted)))
    }

    /// An empty path is the current folder.
    pub fn directly_in(folder: &Path) -> Result<Self> {
        Ok(Self::among(folder, files::entries_in(folder)?.into_iter()))
    }

    fn among(folder: &Path, paths: impl Iterator<Item = PathBuf>) -> Self {
        let name_of =
            |path: &Path| path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy()).join("/");
        let is_answer = |path: &Path| ["out", "ans"].iter().any(|ending| files::has_extension(path, ending));
        let is_test_file = |path: &Path| files::has_extension(path, "in") || is_answer(path);
        let (paths, dead): (Vec<_>, Vec<_>) = paths.filter(|path| !path.is_dir()).partition(|path| path.exists());
        let (inputs, mut others): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| files::has_extension(path, "in"));
        // Beside an `.ans` file, an `.out` file is some program's output.
        let answers =
            others.iter().filter(|path| is_answer(path)).sorted_by_key(|path| files::has_extension(path, "ans"));
        let lower = |path: &Path| path.with_extension("").to_string_lossy().to_lowercase();
        let exact: BTreeMap<PathBuf, &PathBuf> = answers.clone().map(|path| (path.with_extension(""), path)).collect();
        let taken: BTreeSet<PathBuf> = inputs.iter().map(|path| path.with_extension("")).collect();
        // What is left may differ in letter case.
        let free = answers.filter(|path| !taken.contains(&path.with_extension("")));
        let mut loose: BTreeMap<String, &PathBuf> = free.map(|path| (lower(path), path)).collect();
        let mut tests = Vec::from_iter(inputs.iter().map(|input| {
            let stem = input.with_extension("");
            let answer = exact.get(&stem).copied().or_else(|| loose.remove(&lower(input)));
            TestFiles { name: name_of(&stem), input: input.clone().into(), answer: answer.cloned().map(Into::into) }
        }));
        let stems: BTreeSet<String> = inputs.iter().map(|path| lower(path)).collect();
        others.retain(|path| !is_answer(path) || !stems.contains(&lower(path)));
        let (marked, unused) = marks::pair(others.into_iter().map(|path| (name_of(&path), path)), tests.is_empty());
        tests.extend(marked);
        tests.sort_by_cached_key(|test| natural_key(&test.name));
        let cause = |path: &Path| match files::has_extension(path, "txt") {
            _ if !path.exists() => is_test_file(path).then_some("is a link that leads nowhere"),
            true => {
                is_test_file(&path.with_extension("")).then_some("is not read, since its name has one ending too many")
            }
            false => is_answer(path).then_some("has no input file"),
        };
        let passed_over =
            unused.iter().chain(&dead).filter_map(|path| Some((path.display().to_string(), cause(path)?)));
        Self { tests, passed_over: passed_over.collect(), ..Self::default() }
    }

    /// For a problem that has no other source of answers.
    pub fn keep_answered(&mut self) {
        let unanswered = self.tests.extract_if(.., |test| test.answer.is_none());
        self.passed_over.extend(unanswered.map(|test| (test.input.shown, "is not run, since it has no answer")));
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.passed_over.iter().map(|(path, cause)| format!("warning: {path} {cause}"))
    }
}

/// Pads every number, so that text order becomes numeric order.
fn natural_key(name: &str) -> Vec<u8> {
    const DIGITS: usize = 20;
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + DIGITS.saturating_sub(run.len()), b'0');
        }
        key.extend(run.to_ascii_lowercase());
    }
    key
}
